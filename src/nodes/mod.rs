//! The four translated classes, and the cocos2d nodes around them.
//!
//! In each class's folder, `mod.rs` is the translation, in the listing's order. `options.rs` holds
//! what the listing lacks, and `tuned.rs` the fast kernel.

mod grid_mesh;
pub(crate) mod pge_ripple;
pub(crate) mod physics_ripple;
mod render_texture;
pub(crate) mod ripple_effect;
mod settling;
mod sprite;
mod textured;
pub(crate) mod waves_1d;

pub use pge_ripple::{PgeRippleSprite, RippleShape, RippleType};
pub use physics_ripple::{PhysicsRippleSprite, PhysicsRippleSpriteConfig};
pub use render_texture::RenderTexture;
pub use ripple_effect::RippleEffectSprite;
pub use sprite::Sprite;
pub use textured::Textured;
pub use waves_1d::Waves1DNode;

pub(crate) use grid_mesh::{Grid, QUAD_COUNT, check_quad_count};
