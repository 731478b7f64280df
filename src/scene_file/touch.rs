//! Touches in the viewer, as a node type gets them.

use crate::base::Vec2;

/// Why the water is being touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TouchKind {
    /// The button went down.
    Press,
    /// The pointer moved with the button down.
    Drag,
    /// The viewer's rain picked this place.
    Rain,
    /// The pointer moved with the button up. Only a node with a [`wake`](super::NodeType::wake) gets
    /// this kind of touch, and only in a built-in demo.
    Hover,
}

/// A touch on a node; see [`NodeType::on_touch`](super::NodeType::on_touch).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Touch {
    /// The place in the node's own space.
    pub at: Vec2,
    /// The same place in scene points.
    pub in_scene: Vec2,
    /// What kind it is.
    pub kind: TouchKind,
    /// The size of a raindrop, as a multiple of the usual size, from 0.25 to 4. It is 1 for the pointer.
    pub size: f32,
}
