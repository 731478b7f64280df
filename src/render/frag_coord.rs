//! Gives a shader the `gl_FragCoord` that it would get on the screen, when it draws into a
//! texture whose pixels are laid out differently.
//!
//! A `RenderTexture` stores its top row first, and `WaterSurface` draws its children with extra rows below the view.
//! To hide this from a shader, `glsl.rs` rewrites its source to map the coordinate through a uniform.

use crate::base::{Vec2, Vec4};

/// The name of the uniform that holds the [`PixelMap`].
pub(super) const UNIFORM: &str = "CC_PixelMap";

/// Maps a target's own pixel coordinates to the ones that a shader sees: `pixel * scale + shift`.
#[derive(Clone, Copy, Debug)]
pub(super) struct PixelMap {
    scale: Vec2,
    shift: Vec2,
}

impl Default for PixelMap {
    fn default() -> Self {
        Self { scale: Vec2::ONE, shift: Vec2::ZERO }
    }
}

impl PixelMap {
    pub(super) fn new(scale: Vec2, shift: Vec2) -> Self {
        Self { scale, shift }
    }

    /// This map, followed by `outer`.
    pub(super) fn then(self, outer: Self) -> Self {
        Self { scale: self.scale * outer.scale, shift: self.shift * outer.scale + outer.shift }
    }

    pub(super) fn upside_down(height: f32) -> Self {
        Self { scale: Vec2::new(1.0, -1.0), shift: Vec2::new(0.0, height) }
    }

    pub(super) fn to_uniform(self) -> Vec4 {
        Vec4::from((self.scale, self.shift))
    }
}
