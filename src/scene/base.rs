//! What every node has.

use crate::base::{Engine, FAR, Limit, Mat4, Vec2, node_to_parent};
use std::sync::atomic::{AtomicU64, Ordering};

pub(crate) const POSITION: Limit = Limit::new("position", -FAR, FAR);
pub(crate) const ANCHOR_POINT: Limit = Limit::new("anchor_point", -1e6, 1e6);
pub(crate) const SCALE: Limit = Limit::new("scale", -1e6, 1e6);
pub(crate) const ROTATION: Limit = Limit::finite("rotation");
const CONTENT_SIZE: Limit = Limit::new("content_size", 0.0, FAR);

/// cocos2d-x's `s_globalOrderOfArrival`. A node does not know its scene, so all scenes share it.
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
    /// When the z-order was last set, and when that last changed it; see [`next_arrival`].
    z_order_set: u64,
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
    /// For a node that shows a texture.
    pub(crate) fn sized(content_size: Vec2, anchor_point: Vec2) -> Self {
        let mut base = Self { anchor_point, ..Self::default() };
        base.resize(content_size);
        base
    }

    crate::accessors! {
        /// Where the anchor is, in the parent's points.
        position, set_position(impl Into<Vec2>): Vec2 = position, by POSITION.check_pair, then refresh;
        /// The point that is placed, turned and scaled about, as a fraction of the content size.
        anchor_point, set_anchor_point(impl Into<Vec2>): Vec2 = anchor_point,
            by ANCHOR_POINT.check_pair, then refresh;
        /// The scale along the node's own x and y. A negative one mirrors.
        scale, set_scale(impl Into<Vec2>): Vec2 = scale, by SCALE.check_pair, then refresh;
        /// Degrees, clockwise.
        rotation, set_rotation(f32): f32 = rotation, by ROTATION.check, then refresh;
        /// The size in points that the anchor refers to, before scaling.
        content_size, set_content_size(impl Into<Vec2>): Vec2 = content_size,
            by CONTENT_SIZE.check_pair, then refresh;
        /// The place among siblings. Negative ones draw before their parent.
        z_order: i32 = z_order;
        /// Whether the node and its children are drawn. Hidden ones still update.
        is_visible, set_visible: bool = visible;
        /// From this node's space to its parent's.
        node_to_parent_transform: &Mat4 = to_parent;
    }

    /// Sets the place among siblings. Ties draw in the order added, but a node whose z-order changes
    /// goes last among its equals.
    ///
    /// Setting the z-order that it has does nothing on cocos2d-x, as with `setLocalZOrder`. On
    /// cocos2d-iphone, which has only `reorderChild:z:`, that too puts it last.
    pub fn set_z_order(&mut self, z_order: i32) {
        self.z_order_set = next_arrival();
        if z_order != self.z_order {
            self.z_order_changed = self.z_order_set;
        }
        self.z_order = z_order;
    }

    /// When it last went behind its equals in the queue to be drawn, or 0.
    pub(super) fn reordered(&self, engine: Engine) -> u64 {
        match engine {
            Engine::Cocos2dX => self.z_order_changed,
            Engine::Cocos2dIphone => self.z_order_set,
        }
    }

    /// For sizes that come from a texture, which are always in range.
    pub(crate) fn resize(&mut self, size: Vec2) {
        self.content_size = size;
        self.refresh();
    }

    fn refresh(&mut self) {
        let pivot = self.anchor_point * self.content_size;
        self.to_parent = node_to_parent(self.position, pivot, self.scale, self.rotation);
    }
}
