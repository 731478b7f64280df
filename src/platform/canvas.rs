//! The texture that our own contexts draw into. A window shows a copy of it, so it shows the pixels
//! that a capture holds, and can repaint without stepping the scene.

use crate::base::decode::png_of;
use crate::base::{Result, TargetFormat, Texture};
use crate::render::{DriverInfo, Renderer, refuse_inside_frame};
use crate::scene::Scene;
use image::RgbImage;
use std::ffi::{CStr, c_void};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Takes the global lock (the "turn") that lets one thread at a time use our contexts. Returns `None`
/// inside a frame, where this thread may hold the lock already.
///
/// llvmpipe (seen in Mesa 22.3) sometimes crashes when one thread binds a texture while another is
/// drawing in its own context. So on llvmpipe, every turn that draws ends with `glFinish`.
pub(super) fn take_turn() -> Option<MutexGuard<'static, ()>> {
    static TURN: Mutex<()> = Mutex::new(());
    if refuse_inside_frame().is_err() {
        return None;
    }
    Some(TURN.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Whether anyone will look at a frame.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Audience {
    Seen,
    /// The scene advances as if it were drawn, but the frame is skipped.
    Unseen,
}

/// A renderer and the texture that it draws into. The owner must make the context current before every call.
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
        let renderer = unsafe { Renderer::load(get_proc_address) }.map_err(super::no_driver)?;
        let driver =
            renderer.driver().cloned().ok_or_else(|| super::no_driver("it did not load"))?;
        Ok(Self { renderer, driver, texture: None })
    }

    pub(super) fn draw(&mut self, scene: &mut Scene, audience: Audience) -> Result<()> {
        let unseen = audience == Audience::Unseen;
        let [width, height] = scene.director().stage().size_in_pixels();
        if self.texture.as_ref().is_none_or(|texture| texture.size_in_pixels() != [width, height]) {
            self.texture = Some(Texture::target(width, height, TargetFormat::Rgba8)?);
        }
        let _turn = take_turn();
        self.renderer.forget_errors();
        let drawn = scene.draw_on(&mut self.renderer, self.texture.as_ref(), unseen);
        // Finish even if the draw failed, since llvmpipe must be idle when the lock is released.
        let finished = if unseen { self.renderer.finish_unseen() } else { self.renderer.finish() };
        drawn.and(finished)
    }

    pub(super) fn read(&mut self) -> Result<Frame> {
        let texture =
            self.texture.as_ref().ok_or_else(|| invalid!("no frame has been drawn yet"))?;
        let _turn = take_turn();
        self.renderer.forget_errors();
        let pixels = self.renderer.read_canvas(texture)?;
        self.renderer.finish()?;
        Ok(Frame(pixels))
    }
}

/// One frame in 8-bit RGB, top row first.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Frame(pub(crate) RgbImage);

impl Frame {
    /// Width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.0.dimensions().into()
    }

    /// Three bytes a pixel, row by row.
    pub fn pixels(&self) -> &[u8] {
        &self.0
    }

    /// The pixel `x` from the left and `y` from the top, if there is one.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 3]> {
        self.0.get_pixel_checked(x, y).map(|pixel| pixel.0)
    }

    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        png_of(&self.0.clone().into())
    }
}

impl std::fmt::Debug for Frame {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Frame({} x {})", self.0.width(), self.0.height())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Rect, Stage};
    use crate::nodes::Waves1DNode;
    use crate::platform::OffscreenContext;

    /// Water in the lower half, and black above it.
    fn open() -> (OffscreenContext, Canvas, Scene) {
        let _turn = take_turn();
        let context = OffscreenContext::new().unwrap();
        // SAFETY: a new context is current, and a test keeps it so.
        let canvas = unsafe { Canvas::new(|name| context.get_proc_address(name)) }.unwrap();
        let mut scene = Scene::new(Stage::new([8.0, 8.0], 1.0).unwrap());
        let water = Waves1DNode::init_with_bounds(Rect::new(0.0, 0.0, 8.0, 4.0), 8, 0.99, 0.8);
        scene.add(water.unwrap()).unwrap();
        (context, canvas, scene)
    }

    #[test]
    fn an_error_left_between_frames_is_not_the_scenes() {
        let (_context, mut canvas, mut scene) = open();
        // SAFETY: the context is current. With no program in use, the call only sets the error.
        let blunder = || unsafe { gl::Uniform1f(0, 0.0) };
        blunder();
        canvas.draw(&mut scene, Audience::Seen).unwrap();
        blunder();
        canvas.read().unwrap();
    }

    #[test]
    fn a_multisampled_window_shows_the_frame() {
        let (_context, mut canvas, mut scene) = open();
        canvas.draw(&mut scene, Audience::Seen).unwrap();
        let frame = canvas.read().unwrap();
        let _turn = take_turn();
        let mut shown = [[[0_u8; 3]; 16]; 16];
        // SAFETY: the context is current, and `shown` holds all that is read.
        unsafe {
            let [resolved, window] = [0, 4].map(|samples| {
                let mut framebuffer = 0;
                let mut color = 0;
                gl::GenFramebuffers(1, &mut framebuffer);
                gl::BindFramebuffer(gl::FRAMEBUFFER, framebuffer);
                gl::GenRenderbuffers(1, &mut color);
                gl::BindRenderbuffer(gl::RENDERBUFFER, color);
                gl::RenderbufferStorageMultisample(gl::RENDERBUFFER, samples, gl::RGBA8, 16, 16);
                gl::FramebufferRenderbuffer(
                    gl::FRAMEBUFFER,
                    gl::COLOR_ATTACHMENT0,
                    gl::RENDERBUFFER,
                    color,
                );
                framebuffer
            });
            canvas
                .renderer
                .present(canvas.texture.as_ref().unwrap(), [0, 0, 16, 16], None)
                .unwrap();
            gl::BindFramebuffer(gl::READ_FRAMEBUFFER, window);
            gl::BindFramebuffer(gl::DRAW_FRAMEBUFFER, resolved);
            gl::BlitFramebuffer(0, 0, 16, 16, 0, 0, 16, 16, gl::COLOR_BUFFER_BIT, gl::NEAREST);
            gl::BindFramebuffer(gl::READ_FRAMEBUFFER, resolved);
            gl::ReadPixels(0, 0, 16, 16, gl::RGB, gl::UNSIGNED_BYTE, shown.as_mut_ptr().cast());
        }
        assert_ne!(frame.pixel(4, 7), frame.pixel(4, 0));
        assert_eq!([Some(shown[0][8]), Some(shown[15][8])], [frame.pixel(4, 7), frame.pixel(4, 0)]);
    }
}
