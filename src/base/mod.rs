//! What every other module stands on. Nothing here calls GL.

pub(crate) mod clock;
pub(crate) mod error;
pub(crate) mod files;
pub(crate) mod geometry;
pub(crate) mod limit;
mod random;
pub(crate) mod spelling;
pub(crate) mod stage;
pub(crate) mod texture;

pub use clock::StepClock;
pub use error::{Error, Result};
pub use geometry::Rect;
pub use limit::{BYTES_A_CELL, Limit, check_memory};
pub use random::Random;
pub use stage::{Engine, Projection, Stage};
pub use texture::{Sampling, TargetFormat, Texture, Wrap};
