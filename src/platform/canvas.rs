//! The texture that our own contexts draw into. A window shows a copy of it, so it shows the pixels
//! that a capture holds, and can repaint without stepping the scene.

use super::Frame;
use super::turns::take_turn;
use crate::error::{Error, Result};
use crate::render::{DriverInfo, Renderer};
use crate::scene::Scene;
use crate::texture::{TargetFormat, Texture};
use std::ffi::{CStr, c_void};

/// Its owner makes the context current before every call.
pub(super) struct Canvas {
    pub(super) renderer: Renderer,
    pub(super) driver: DriverInfo,
    pub(super) texture: Option<Texture>,
}

impl Canvas {
    /// # Safety
    /// As for [`Renderer::from_loader`].
    pub(super) unsafe fn new(get_proc_address: impl FnMut(&CStr) -> *const c_void) -> Result<Self> {
        // SAFETY: the caller's promise.
        let renderer = unsafe { Renderer::from_loader(get_proc_address) }?;
        let driver =
            renderer.driver().cloned().ok_or_else(|| super::no_driver("it did not load"))?;
        Ok(Self { renderer, driver, texture: None })
    }

    /// With `unseen`, the scene advances as if drawn, but the picture is skipped.
    pub(super) fn draw(&mut self, scene: &mut Scene, unseen: bool) -> Result<()> {
        let [width, height] = scene.director().stage().size_in_pixels();
        if self.texture.as_ref().is_none_or(|texture| texture.size_in_pixels() != [width, height]) {
            self.texture = Some(Texture::target(width, height, TargetFormat::Rgba8)?);
        }
        let _turn = take_turn();
        let drawn = scene.draw_on(&mut self.renderer, self.texture.as_ref(), unseen);
        // Also after a failure, so that its GL error is not blamed on the next frame.
        drawn.and(self.renderer.finish())
    }

    pub(super) fn read(&mut self) -> Result<Frame> {
        let texture =
            self.texture.as_ref().ok_or_else(|| Error::invalid("no frame has been drawn yet"))?;
        let _turn = take_turn();
        self.renderer.read_canvas(texture).map(Frame)
    }
}
