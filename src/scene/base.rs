//! The fields that every node has.

use crate::base::{Engine, FAR, Limit, Mat4, Result, Vec2, node_to_parent};
use std::sync::atomic::{AtomicU64, Ordering};

pub(crate) const POSITION: Limit = Limit::new("position", -FAR, FAR);
pub(crate) const ANCHOR_POINT: Limit = Limit::new("anchor_point", -1e6, 1e6);
pub(crate) const SCALE: Limit = Limit::new("scale", -1e6, 1e6);
pub(crate) const ROTATION: Limit = Limit::finite("rotation");
const CONTENT_SIZE: Limit = Limit::new("content_size", 0.0, FAR);

/// Returns the next value of a counter that breaks ties in z-order: cocos2d-x's `s_globalOrderOfArrival`.
/// A node does not know its scene, so all scenes share the counter.
pub(super) fn next_arrival() -> u64 {
    static ARRIVALS: AtomicU64 = AtomicU64::new(1);
    ARRIVALS.fetch_add(1, Ordering::Relaxed)
}

/// The fields of cocos2d's `Node`. On its own it is the plain node that only groups others.
///
/// Its transform is: move to the position, rotate clockwise, scale, and step back by the anchor.
/// A child's origin is its parent's bottom-left corner.
#[derive(Clone, Debug)]
pub struct NodeBase {
    position: Vec2,
    anchor_point: Vec2,
    scale: Vec2,
    rotation: f32,
    content_size: Vec2,
    z_order: i32,
    /// The value of [`next_arrival`] when the z-order was last set, even to the same value.
    z_order_set: u64,
    /// The value of [`next_arrival`] when the z-order last changed.
    z_order_changed: u64,
    visible: bool,
    to_parent: Mat4,
}

impl Default for NodeBase {
    fn default() -> Self {
        Self {
            position: Vec2::ZERO,
            anchor_point: Vec2::ZERO,
            scale: Vec2::ONE,
            rotation: 0.0,
            content_size: Vec2::ZERO,
            z_order: 0,
            z_order_set: 0,
            z_order_changed: 0,
            visible: true,
            to_parent: Mat4::IDENTITY,
        }
    }
}

impl NodeBase {
    /// A base with this size and anchor, for a node that shows a texture.
    pub(crate) fn sized(content_size: Vec2, anchor_point: Vec2) -> Self {
        let mut base = Self { anchor_point, ..Self::default() };
        base.resize(content_size);
        base
    }

    /// Where the anchor is, in the parent's points.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// Moves the anchor to this place, in the parent's points. It starts at (0, 0).
    ///
    /// # Errors
    /// Each coordinate must be from -1e9 to 1e9.
    pub fn set_position(&mut self, position: impl Into<Vec2>) -> Result<()> {
        self.position = POSITION.check_pair(position)?;
        self.refresh();
        Ok(())
    }

    /// The point that the node is positioned by, and rotates and scales about. It is a fraction of the
    /// content size.
    pub fn anchor_point(&self) -> Vec2 {
        self.anchor_point
    }

    /// Sets the point that the node is positioned by, and rotates and scales about. It is a fraction of
    /// the content size: (0, 0) is the bottom-left corner, and (0.5, 0.5) the middle.
    ///
    /// # Errors
    /// Each fraction must be from -1,000,000 to 1,000,000.
    pub fn set_anchor_point(&mut self, anchor_point: impl Into<Vec2>) -> Result<()> {
        self.anchor_point = ANCHOR_POINT.check_pair(anchor_point)?;
        self.refresh();
        Ok(())
    }

    /// The scale along the node's own x and y. A negative one mirrors.
    pub fn scale(&self) -> Vec2 {
        self.scale
    }

    /// Scales the node and its children about the anchor, along its own x and y. A negative scale
    /// mirrors. It starts at (1, 1).
    ///
    /// # Errors
    /// Each factor must be from -1,000,000 to 1,000,000.
    pub fn set_scale(&mut self, scale: impl Into<Vec2>) -> Result<()> {
        self.scale = SCALE.check_pair(scale)?;
        self.refresh();
        Ok(())
    }

    /// Degrees, clockwise.
    pub fn rotation(&self) -> f32 {
        self.rotation
    }

    /// Turns the node and its children about the anchor, in degrees clockwise. It starts at 0.
    ///
    /// # Errors
    /// The angle must be finite.
    pub fn set_rotation(&mut self, rotation: f32) -> Result<()> {
        self.rotation = ROTATION.check(rotation)?;
        self.refresh();
        Ok(())
    }

    /// The size in points that the anchor refers to, before scaling.
    pub fn content_size(&self) -> Vec2 {
        self.content_size
    }

    /// Sets the size in points that the anchor refers to, before scaling.
    ///
    /// # Errors
    /// Each side must be from 0 to 1e9.
    pub fn set_content_size(&mut self, content_size: impl Into<Vec2>) -> Result<()> {
        self.content_size = CONTENT_SIZE.check_pair(content_size)?;
        self.refresh();
        Ok(())
    }

    /// The draw order among siblings, lowest first. A node with a negative z-order draws before its parent.
    pub fn z_order(&self) -> i32 {
        self.z_order
    }

    /// Whether the node and its children are drawn. Hidden nodes still update.
    pub fn is_visible(&self) -> bool {
        self.visible
    }

    /// Shows or hides the node and its children. Hidden nodes still update.
    pub fn set_visible(&mut self, visible: bool) {
        self.visible = visible;
    }

    /// From this node's space to its parent's.
    pub fn node_to_parent_transform(&self) -> &Mat4 {
        &self.to_parent
    }

    /// Sets the draw order among siblings. Siblings with equal z-orders draw in the order that they were
    /// added, but a node whose z-order changes goes last among them.
    ///
    /// On cocos2d-x, setting the same z-order again does nothing, as with `setLocalZOrder`. On
    /// cocos2d-iphone, which has only `reorderChild:z:`, it also moves the node last.
    pub fn set_z_order(&mut self, z_order: i32) {
        self.z_order_set = next_arrival();
        if z_order != self.z_order {
            self.z_order_changed = self.z_order_set;
        }
        self.z_order = z_order;
    }

    /// The value of [`next_arrival`] when the node was last moved to the end of the siblings with its
    /// z-order, or 0 if it never was.
    pub(super) fn reordered(&self, engine: Engine) -> u64 {
        match engine {
            Engine::Cocos2dX => self.z_order_changed,
            Engine::Cocos2dIphone => self.z_order_set,
        }
    }

    /// Sets the content size without a check. Use it for a texture's size, which is always in range.
    pub(crate) fn resize(&mut self, size: Vec2) {
        self.content_size = size;
        self.refresh();
    }

    fn refresh(&mut self) {
        let pivot = self.anchor_point * self.content_size;
        self.to_parent = node_to_parent(self.position, pivot, self.scale, self.rotation);
    }
}
