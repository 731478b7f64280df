//! The basic types that every other module uses. Nothing here calls GL.

#[macro_use]
mod error;
mod accessors;
mod clock;
pub(crate) mod files;
mod geometry;
mod limit;
mod random;
mod spelling;
mod stage;
mod texture;

pub use glam::{Mat4, Vec2, Vec3, Vec4};
pub use {clock::*, error::*, geometry::*, limit::*, random::*, stage::*, texture::*};

pub(crate) use spelling::*;
