//! Nodes that are **not** among the four translated classes.
//!
//! They use only the crate's public API, as a node of yours would; `.ci/run` compiles this folder as
//! a crate of its own to keep it so.

/// Makes a `Program` from shader files. The last name is the fragment shader's, in `shaders/extras`.
/// With two names, the first is the vertex shader's, in `shaders`. With one, a sprite's vertex shader
/// is used.
macro_rules! program {
    ($name:literal) => {
        Program::for_sprite($name, program!(@read "extras/", $name, ".frag"))
    };
    ($vertex:literal, $name:literal) => {
        Program::new($name, program!(@read $vertex, ".vert"), program!(@read "extras/", $name, ".frag"))
    };
    (@read $($path:literal),+) => { include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $($path),+)) };
}

mod gpu_ripple;
mod node_grid;
mod shader_sprite;
mod swimming_sprite;
mod water_effect;
mod water_surface;

pub use gpu_ripple::{Edges, GpuRippleSprite};
pub use node_grid::{GridAction, GridVertices, Liquid, NodeGrid, Ripple3D, Waves, Waves3D};
pub use shader_sprite::ShaderSprite;
pub use swimming_sprite::SwimmingSprite;
pub use water_effect::{WaterEffectSprite, WaterMethod};
pub use water_surface::{Floater, WaterLook, WaterSurface};

/// The valid range of an update's `dt`, in seconds.
const DT: cocos_water::Limit = cocos_water::Limit::new("dt", 0.0, f32::MAX);
