//! What the viewer tells a node type about the pointer.

use glam::Vec2;

/// Why the water is being touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TouchKind {
    /// The button went down.
    Press,
    /// The pointer moved with the button down.
    Drag,
    /// The viewer's rain picked this place.
    Rain,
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
}
