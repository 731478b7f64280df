//! `gl_FragCoord` as it is on the screen, in a target that holds its pixels some other way.
//!
//! A layer has its top row first, and water draws its children with extra rows below the view. A
//! shader should not be able to tell, so its text reads the coordinate through a uniform.

use crate::base::{Vec2, Vec4};

/// It holds a [`PixelMap`].
pub(super) const UNIFORM: &str = "CC_PixelMap";

/// From a target's own pixels to those that a shader is told of.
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
