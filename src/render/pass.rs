//! The description of a pass into a texture.

use crate::base::{Stage, Texture};
use glam::Mat4;

/// Where and how [`Painter::draw_into`](super::Painter::draw_into) draws.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Pass<'a> {
    pub(super) target: &'a Texture,
    pub(super) viewport: [u32; 2],
    pub(super) projection: Mat4,
    pub(super) clear_color: Option<[f32; 4]>,
    pub(super) stage: Option<Stage>,
    pub(super) is_layer: bool,
    pub(super) culls_by_stage: bool,
}

impl<'a> Pass<'a> {
    /// A pass over the whole of a [`Texture::target`], in clip space, with no clearing.
    pub fn onto(target: &'a Texture) -> Self {
        let viewport = target.size_in_pixels();
        Self {
            target,
            viewport,
            projection: Mat4::IDENTITY,
            clear_color: None,
            stage: None,
            is_layer: false,
            culls_by_stage: false,
        }
    }

    /// Draws into this many pixels from the target's origin.
    pub fn viewport(self, viewport: [u32; 2]) -> Self {
        Self { viewport, ..self }
    }

    /// Draws under this projection.
    pub fn projection(self, projection: Mat4) -> Self {
        Self { projection, ..self }
    }

    /// Clears the whole target first.
    pub fn clear(self, color: [f32; 4]) -> Self {
        Self { clear_color: Some(color), ..self }
    }

    /// Draws a small scene of its own on `stage`, from its origin. The result is a premultiplied
    /// image, top row first, and blend functions set inside do not leak out.
    pub fn layer(self, stage: Stage) -> Self {
        self.on_stage(stage.for_texture()).premultiplied()
    }

    /// Makes the result a premultiplied image that can be blended again, and keeps the blend
    /// functions that are set inside from leaking out. [`layer`](Self::layer) does this too.
    pub fn premultiplied(self) -> Self {
        Self { is_layer: true, ..self }
    }

    /// Skips every sprite that is off the stage, as cocos2d-x does, even if the projection shows it.
    pub fn cull_by_stage(self) -> Self {
        Self { culls_by_stage: true, ..self }
    }

    /// Draws on `stage`, from its origin, as the engine's own render texture does.
    pub(crate) fn on_stage(self, stage: Stage) -> Self {
        Self { stage: Some(stage), projection: stage.matrix(), ..self }
    }
}
