//! As much of cocos2d's scene graph as the water needs.

mod base;
mod camera;
mod director;
mod graph;
mod handle;
mod node;
mod sprite;
mod subclass;

pub use base::NodeBase;
pub use camera::Camera;
pub use director::{Director, Kernel};
pub use graph::Scene;
pub use handle::Handle;
pub use node::{Children, Node, Textured};
pub use sprite::Sprite;
pub use subclass::Subclass;

pub(crate) use base::{ANCHOR_POINT, POSITION, ROTATION, SCALE};
pub(crate) use graph::{CLEAR_COLOR, MAX_NODES, NESTING};
pub(crate) use node::{upcast, upcast_mut};
pub(crate) use sprite::RECT;
