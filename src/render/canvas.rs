//! Getting a finished frame out of its texture: into memory, or onto the screen.
//!
//! That texture is called the canvas. The null renderer has no `objects`, and makes no GL call.

use super::compat;
use super::renderer::Renderer;
use crate::base::{Error, Result, Texture};
use gl::COLOR_BUFFER_BIT;
use gl::types::{GLenum, GLint, GLsizei, GLuint};
use image::RgbImage;

impl Renderer {
    /// Runs `use_it` with `canvas` as the framebuffer to read from, and passes it the texture's GL
    /// name. GL is then in the baseline state, which is the known state that `enter` sets.
    fn reading<T>(&mut self, canvas: &Texture, use_it: impl FnOnce(GLuint) -> T) -> Result<T> {
        // Dropping this guard restores the host's GL state.
        let _host = self.enter()?;
        let objects =
            self.objects.as_mut().ok_or_else(|| invalid!("there are no pixels without GL"))?;
        // SAFETY: `enter` succeeded, so the context is current and in the baseline state.
        let texture = unsafe {
            let names = objects.texture(canvas)?;
            gl::BindFramebuffer(gl::READ_FRAMEBUFFER, names.framebuffer);
            names.texture
        };
        Ok(use_it(texture))
    }

    /// The pixels of `canvas`, top row first.
    pub(crate) fn read_canvas(&mut self, canvas: &Texture) -> Result<RgbImage> {
        let [width, height] = canvas.size_in_pixels();
        // Each pixel is held twice: as RGBA, and as RGB.
        crate::base::check_memory("a frame", width as usize * height as usize * (4 + 3))?;

        // RGBA is the format that drivers read without converting pixel by pixel.
        let mut rgba = vec![0_u8; width as usize * height as usize * 4];
        let buffer = rgba.as_mut_ptr().cast();
        // SAFETY: `reading` has the context current with tight packing; the buffer holds it all.
        self.reading(canvas, |_| unsafe {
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
            let pixels = row.as_chunks_mut().0;
            for (pixel, &[red, green, blue, _]) in pixels.iter_mut().zip(source.as_chunks().0) {
                *pixel = [red, green, blue];
            }
        }
        Ok(frame)
    }

    /// Copies `canvas` to the rectangle `[x, y, width, height]` of the window, y up. If `within`
    /// is given, the copy is clipped to that width and height from the window's bottom-left corner.
    pub(crate) fn present(
        &mut self,
        canvas: &Texture,
        [x, y, shown_width, shown_height]: [GLint; 4],
        within: Option<[GLint; 2]>,
    ) -> Result<()> {
        let [width, height] = canvas.size_in_pixels().map(|side| side as GLint);
        let filter =
            if [shown_width, shown_height] == [width, height] { gl::NEAREST } else { gl::LINEAR };
        // A driver with `flip_y` stores the canvas top row first. Reads and blits hide that, but a quad does not.
        let top_row_first = self.objects.as_ref().is_some_and(|objects| objects.extras.flip_y);
        self.forget_errors();
        // SAFETY: `reading` has the context current and in the baseline state.
        self.reading(canvas, |texture| unsafe {
            if let Some([clip_width, clip_height]) = within {
                gl::Enable(gl::SCISSOR_TEST);
                gl::Scissor(0, 0, clip_width.max(0), clip_height.max(0));
            }
            // When the frame is not scaled, llvmpipe blits it many times faster than it draws a quad.
            let right = x + shown_width;
            let top = y + shown_height;
            gl::BlitFramebuffer(0, 0, width, height, x, y, right, top, COLOR_BUFFER_BIT, filter);
            // A driver's own settings can make a window multisampled, and a blit to such a window may fail.
            if gl::GetError() != gl::NO_ERROR {
                gl::Viewport(x, y, shown_width, shown_height);
                fill_viewport(texture, top_row_first, filter);
            }
            gl::Disable(gl::SCISSOR_TEST);
        })
    }

    /// Fills rectangles of the window, y up, with a dark grey. For a context of our own, where no
    /// state needs saving.
    pub(crate) fn clear_window(&mut self, rectangles: &[[GLint; 4]]) {
        if self.objects.is_none() {
            return;
        }
        for &[x, y, width, height] in rectangles {
            // SAFETY: `from_loader`'s caller keeps the context current.
            unsafe {
                gl::Enable(gl::SCISSOR_TEST);
                gl::Scissor(x, y, width.max(0), height.max(0));
                gl::ClearColor(0.06, 0.06, 0.06, 1.0);
                gl::Clear(COLOR_BUFFER_BIT);
                gl::Disable(gl::SCISSOR_TEST);
            }
        }
    }

    /// Discards the GL errors that the window system or the viewer's panel has left. Use it
    /// only in a context of our own: in a host's context, the host may still want to read them.
    pub(crate) fn forget_errors(&mut self) {
        // A driver stores at most one error of each kind, but a lost context may report errors for ever.
        const KINDS_OF_ERROR: usize = 8;
        for _ in 0..KINDS_OF_ERROR {
            // SAFETY: `from_loader`'s caller keeps the context current.
            if self.objects.is_none() || unsafe { gl::GetError() } == gl::NO_ERROR {
                break;
            }
        }
    }

    /// Waits for the driver, and reports any GL error since [`forget_errors`](Self::forget_errors).
    pub(crate) fn finish(&mut self) -> Result<()> {
        if self.objects.is_some() {
            // SAFETY: `from_loader`'s caller keeps the context current.
            unsafe { gl::Finish() };
        }
        self.report_errors()
    }

    /// Like [`finish`](Self::finish), for a frame that nobody looks at. It waits for a software
    /// driver but not for a GPU, where each wait is long if other programs share the card.
    pub(crate) fn finish_unseen(&mut self) -> Result<()> {
        let is_software = self.objects.as_ref().is_some_and(|objects| objects.extras.software);
        if is_software { self.finish() } else { self.report_errors() }
    }

    fn report_errors(&mut self) -> Result<()> {
        if self.objects.is_none() {
            return Ok(());
        }
        // SAFETY: `from_loader`'s caller keeps the context current.
        let error = unsafe { gl::GetError() };
        let problem = match error {
            gl::NO_ERROR => return Ok(()),
            gl::OUT_OF_MEMORY => "the GL driver ran out of memory".to_owned(),
            gl::INVALID_OPERATION => format!(
                "the GL driver reported error {error:#06x}; is a uniform set with the wrong type?"
            ),
            _ => format!("the GL driver reported error {error:#06x}"),
        };
        Err(Error::Driver(problem))
    }
}

/// Draws `texture` on a quad that fills the viewport.
///
/// # Safety
/// The context is current and in the baseline state.
unsafe fn fill_viewport(texture: GLuint, top_row_first: bool, filter: GLenum) {
    // SAFETY: the caller's promise; no pointers are involved.
    unsafe {
        for matrix in [compat::PROJECTION, compat::MODELVIEW] {
            compat::MatrixMode(matrix);
            compat::LoadIdentity();
        }
        gl::Disable(gl::BLEND);
        gl::Enable(gl::TEXTURE_2D);
        gl::BindTexture(gl::TEXTURE_2D, texture);
        for (name, value) in [
            (gl::TEXTURE_MIN_FILTER, filter),
            (gl::TEXTURE_MAG_FILTER, filter),
            (gl::TEXTURE_WRAP_S, gl::CLAMP_TO_EDGE),
            (gl::TEXTURE_WRAP_T, gl::CLAMP_TO_EDGE),
        ] {
            gl::TexParameteri(gl::TEXTURE_2D, name, value as GLint);
        }

        // The corners in clip space, each with the corner of the texture that it shows.
        compat::Begin(gl::TRIANGLE_STRIP);
        for (x, y, s, t) in [(-1, -1, 0, 0), (1, -1, 1, 0), (-1, 1, 0, 1), (1, 1, 1, 1)] {
            compat::TexCoord2i(s, if top_row_first { 1 - t } else { t });
            compat::Vertex2i(x, y);
        }
        compat::End();
    }
}
