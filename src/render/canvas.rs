//! Getting a finished frame out of its texture: into memory, or onto the screen.

use super::Renderer;
use crate::error::{Error, Result};
use crate::texture::Texture;
use gl::types::{GLint, GLsizei};
use image::RgbImage;

impl Renderer {
    /// Runs `use_it` in the baseline state, with `canvas` as the framebuffer to read from.
    fn reading<T>(&mut self, canvas: &Texture, use_it: impl FnOnce() -> T) -> Result<T> {
        let _host = self.enter()?;
        let objects = self
            .objects
            .as_mut()
            .ok_or_else(|| Error::invalid("the null renderer has no pixels"))?;
        // SAFETY: `enter` succeeded, so the context is current and in the baseline state.
        unsafe { gl::BindFramebuffer(gl::READ_FRAMEBUFFER, objects.texture(canvas)?.framebuffer) };
        Ok(use_it())
    }

    /// The pixels of `canvas`, top row first.
    pub(crate) fn read_canvas(&mut self, canvas: &Texture) -> Result<RgbImage> {
        let [width, height] = canvas.size_in_pixels();
        crate::limit::check_memory("a frame", width as usize * height as usize * 7)?;
        // RGBA is the format that drivers read without converting pixel by pixel.
        let mut rgba = vec![0_u8; width as usize * height as usize * 4];
        let buffer = rgba.as_mut_ptr().cast();
        // SAFETY: `reading` has the context current with tight packing; the buffer holds it all.
        self.reading(canvas, || unsafe {
            gl::ReadPixels(
                0,
                0,
                width as GLsizei,
                height as GLsizei,
                gl::RGBA,
                gl::UNSIGNED_BYTE,
                buffer,
            );
        })?;

        let mut frame = RgbImage::new(width, height);
        let rows_from_the_top = rgba.chunks_exact(width as usize * 4).rev();
        for (row, source) in frame.chunks_exact_mut(width as usize * 3).zip(rows_from_the_top) {
            for (pixel, source) in row.chunks_exact_mut(3).zip(source.chunks_exact(4)) {
                pixel.copy_from_slice(&source[..3]);
            }
        }
        Ok(frame)
    }

    /// Copies `canvas` to the rectangle `[x, y, width, height]` of the window, y up.
    pub(crate) fn present(&mut self, canvas: &Texture, [x, y, w, h]: [GLint; 4]) -> Result<()> {
        let [width, height] = canvas.size_in_pixels().map(|side| side as GLint);
        let filter = if [w, h] == [width, height] { gl::NEAREST } else { gl::LINEAR };
        // SAFETY: `reading` has the context current; no pointers are involved.
        self.reading(canvas, || unsafe {
            gl::BindFramebuffer(gl::DRAW_FRAMEBUFFER, 0);
            gl::BlitFramebuffer(
                0,
                0,
                width,
                height,
                x,
                y,
                x + w,
                y + h,
                gl::COLOR_BUFFER_BIT,
                filter,
            );
        })
    }

    /// Fills rectangles of the window, y up, with a dark grey. For a context of our own, where no
    /// state needs saving.
    pub(crate) fn clear_window(&mut self, rectangles: &[[GLint; 4]]) {
        for &[x, y, width, height] in rectangles.iter().filter(|_| self.objects.is_some()) {
            // SAFETY: `from_loader`'s caller keeps the context current.
            unsafe {
                gl::Enable(gl::SCISSOR_TEST);
                gl::Scissor(x, y, width.max(0), height.max(0));
                gl::ClearColor(0.06, 0.06, 0.06, 1.0);
                gl::Clear(gl::COLOR_BUFFER_BIT);
                gl::Disable(gl::SCISSOR_TEST);
            }
        }
    }

    /// Waits for the driver, and reports any GL error. Only for a context of our own: in a host's,
    /// the error might be the host's.
    pub(crate) fn finish(&mut self) -> Result<()> {
        if self.objects.is_none() {
            return Ok(());
        }
        // SAFETY: `from_loader`'s caller keeps the context current.
        let error = unsafe {
            gl::Finish();
            gl::GetError()
        };
        match error {
            gl::NO_ERROR => Ok(()),
            gl::OUT_OF_MEMORY => Err(Error::Driver("the GL driver ran out of memory".to_owned())),
            _ => Err(Error::Driver(format!(
                "the GL driver reported error {error:#06x}; is a uniform set with the wrong type?"
            ))),
        }
    }
}
