//! The classic cocos2d water effects, translated to Rust and checked against the original's frames.

// Lets the extras name the crate as an outside program does.
extern crate self as cocos_water;

mod builtin;
#[cfg(feature = "cli")]
pub mod cli;
mod clock;
mod error;
pub mod extras;
mod files;
mod geometry;
mod limit;
mod nodes;
#[cfg(feature = "platform")]
mod platform;
mod random;
pub mod render;
mod scene;
pub mod scene_file;
mod stage;
mod texture;

pub use glam::{Mat4, Vec2, Vec3, Vec4};

pub use clock::StepClock;
pub use error::{Error, Result};
pub use geometry::Rect;
pub use limit::Limit;
pub use nodes::{
    PgeRippleSprite, PhysicsRippleSprite, PhysicsRippleSpriteConfig, RenderTexture,
    RippleEffectSprite, RippleShape, RippleType, Sprite, Textured, Waves1DNode,
};
#[cfg(feature = "platform")]
pub use platform::{Frame, Headless, Input, Window};
pub use random::Random;
pub use render::{BlendFunc, Painter, Renderer};
pub use scene::{Children, Director, Handle, Kernel, Node, NodeBase, Scene};
pub use stage::{Projection, Stage};
pub use texture::{Sampling, TargetFormat, Texture};
