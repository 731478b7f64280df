//! As much of cocos2d's scene graph as the water needs.

mod base;
mod camera;
mod director;
mod graph;
mod handle;
mod node;
mod sprite;
mod subclass;
mod textured;

pub use base::NodeBase;
pub use camera::Camera;
pub use director::{Director, Kernel};
pub use graph::Scene;
pub use handle::Handle;
pub use node::{Children, Node};
pub use sprite::Sprite;
pub use subclass::Subclass;
pub use textured::Textured;

pub(crate) use base::{ANCHOR_POINT, POSITION, ROTATION, SCALE};
pub(crate) use graph::{CLEAR_COLOR, MAX_DEPTH, MAX_NODES};
pub(crate) use sprite::RECT;
pub(crate) use subclass::{upcast, upcast_mut};
