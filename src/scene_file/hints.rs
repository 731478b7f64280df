//! What a node type can tell the tools that show it. Loading and playing a scene read none of it.

use super::node_type::{Read, reader};
use super::{Call, NodeType, Sheet};
use crate::scene::Node;
use glam::Vec2;
use std::any::Any;

type OnTouch = Box<dyn Fn(&dyn Node, &Touch) -> Option<Call> + Send + Sync>;

pub(crate) struct Hints {
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `nodes` prints it"))]
    pub(crate) summary: &'static str,
    pub(crate) on_touch: Option<OnTouch>,
    pub(crate) drag_interval: f32,
    pub(crate) wake_spacing: Option<f32>,
    pub(crate) wireframe: Option<Read<Sheet<Vec2>>>,
    pub(crate) height_field: Option<Read<Sheet<f32>>>,
}

impl Hints {
    pub(super) fn new(summary: &'static str) -> Self {
        Self {
            summary,
            on_touch: None,
            drag_interval: 0.1,
            wake_spacing: None,
            wireframe: None,
            height_field: None,
        }
    }
}

impl<T: Node> NodeType<T> {
    /// The call that a touch in the viewer makes, if any. A node with a content size only gets
    /// the touches inside it.
    pub fn on_touch(mut self, call: fn(&T, &Touch) -> Option<Call>) -> Self {
        let on_touch: OnTouch =
            Box::new(move |node, touch| call((node as &dyn Any).downcast_ref()?, touch));
        self.description.hints.on_touch = Some(on_touch);
        self
    }

    /// The least time between two touches of a drag, in seconds. The default is 0.1.
    pub fn drag_interval(mut self, seconds: f32) -> Self {
        self.description.hints.drag_interval = seconds;
        self
    }

    /// Lets the pointer leave a wake. The node then gets a touch for every `spacing` points that the
    /// pointer travels, whatever its speed: a drag with the button down, and a hover without.
    pub fn wake(mut self, spacing: f32) -> Self {
        self.description.hints.wake_spacing = Some(spacing);
        self
    }

    /// The points of the viewer's wireframe, in node space.
    pub fn wireframe(mut self, read: fn(&T) -> Option<Sheet<Vec2>>) -> Self {
        self.description.hints.wireframe = Some(reader(read));
        self
    }

    /// What the viewer shows as the node's height field.
    pub fn height_field(mut self, read: fn(&T) -> Option<Sheet<f32>>) -> Self {
        self.description.hints.height_field = Some(reader(read));
        self
    }
}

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
    /// The pointer moved with the button up. Only a node with a [`wake`](NodeType::wake) gets these.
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
}
