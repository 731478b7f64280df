//! What every node has.

use crate::base::geometry::node_to_parent;
use crate::base::limit::FAR;
use crate::base::{Limit, Result};
use glam::{Mat4, Vec2};

pub(crate) const POSITION: Limit = Limit::new("position", -FAR, FAR);
pub(crate) const ANCHOR_POINT: Limit = Limit::new("anchor_point", -1e6, 1e6);
pub(crate) const SCALE: Limit = Limit::new("scale", -1e6, 1e6);
pub(crate) const ROTATION: Limit = Limit::finite("rotation");
const CONTENT_SIZE: Limit = Limit::new("content_size", 0.0, FAR);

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

    /// Where the anchor is, in the parent's points.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// Moves the node.
    pub fn set_position(&mut self, position: impl Into<Vec2>) -> Result<()> {
        self.position = POSITION.check_pair(position)?;
        self.refresh();
        Ok(())
    }

    /// The point that is placed, turned and scaled about, as a fraction of the content size.
    pub fn anchor_point(&self) -> Vec2 {
        self.anchor_point
    }

    /// Sets the anchor.
    pub fn set_anchor_point(&mut self, anchor_point: impl Into<Vec2>) -> Result<()> {
        self.anchor_point = ANCHOR_POINT.check_pair(anchor_point)?;
        self.refresh();
        Ok(())
    }

    /// The scale along the node's own x and y.
    pub fn scale(&self) -> Vec2 {
        self.scale
    }

    /// Sets the scale. A negative one mirrors.
    pub fn set_scale(&mut self, scale: impl Into<Vec2>) -> Result<()> {
        self.scale = SCALE.check_pair(scale)?;
        self.refresh();
        Ok(())
    }

    /// Degrees, clockwise.
    pub fn rotation(&self) -> f32 {
        self.rotation
    }

    /// Sets the rotation.
    pub fn set_rotation(&mut self, degrees: f32) -> Result<()> {
        self.rotation = ROTATION.check(degrees)?;
        self.refresh();
        Ok(())
    }

    /// The size in points, before scaling.
    pub fn content_size(&self) -> Vec2 {
        self.content_size
    }

    /// Sets the size that the anchor refers to.
    pub fn set_content_size(&mut self, size: impl Into<Vec2>) -> Result<()> {
        self.resize(CONTENT_SIZE.check_pair(size)?);
        Ok(())
    }

    /// For sizes that come from a texture, which are always in range.
    pub(crate) fn resize(&mut self, size: Vec2) {
        self.content_size = size;
        self.refresh();
    }

    /// The place among siblings. Ties draw in the order added; negative ones before their parent.
    pub fn z_order(&self) -> i32 {
        self.z_order
    }

    /// Sets the place among siblings.
    pub fn set_z_order(&mut self, z_order: i32) {
        self.z_order = z_order;
    }

    /// Whether the node and its children are drawn. Hidden ones still update.
    pub fn is_visible(&self) -> bool {
        self.visible
    }

    /// Shows or hides the node and its children.
    pub fn set_visible(&mut self, visible: bool) {
        self.visible = visible;
    }

    /// From this node's space to its parent's.
    pub fn node_to_parent_transform(&self) -> &Mat4 {
        &self.to_parent
    }

    fn refresh(&mut self) {
        let pivot = self.anchor_point * self.content_size;
        self.to_parent = node_to_parent(self.position, pivot, self.scale, self.rotation);
    }
}
