//! Drawing into a texture in place of the view, so that the texture can be laid over the view afterwards.
//!
//! A texel's alpha can only hide the background, but a blend function can also tint, brighten
//! or invert it. Such a draw is repeated into a second texture, the transmission, which holds
//! the factor to multiply the background by.

use super::driver;
use super::frag_coord::PixelMap;
use super::painter::{InPlace, Painter, Pass};
use crate::base::{Result, TargetFormat, Texture, Vec2, check_memory};
use gl::types::{GLenum, GLuint};
use std::ops::Range;

impl Painter<'_> {
    /// Like [`draw_into`](Self::draw_into), for a [premultiplied](Pass::premultiplied) target that
    /// stands in for the view. The target may be taller than the view, and `rows` says which of its rows
    /// line up with it. Shaders get the `gl_FragCoord` that they would get in the view.
    ///
    /// If a draw tints what is behind it, as multiplying does, `transmission` becomes a texture of the
    /// target's size. Otherwise it becomes `None`. Over a colour `behind`, the right picture is then
    /// `target.rgb + (1 - target.a) * transmission.rgb * behind`.
    /// Pass the same `transmission` in each frame, so that its texture is reused.
    pub fn draw_in_place(
        &mut self,
        pass: Pass<'_>,
        rows: Range<u32>,
        transmission: &mut Option<Texture>,
        draw: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let size = pass.target.size_in_pixels();
        ensure!(
            !rows.is_empty() && rows.end <= size[1],
            "`rows` is {rows:?}, but must be some of the target's {} rows",
            size[1]
        );

        // The target's `rows` stand for the viewport that is in force now.
        let [x, y, width, height] = self.surface.viewport.map(|pixels| pixels as f32);
        let scale = Vec2::new(width / size[0] as f32, height / rows.len() as f32);
        let shift = Vec2::new(x, y - rows.start as f32 * scale.y);
        let pixel_map = PixelMap::new(scale, shift).then(self.surface.pixel_map);
        let spare = transmission.take().filter(|spare| spare.size_in_pixels() == size);

        self.draw_into(pass.premultiplied(), |painter| {
            painter.surface.pixel_map = pixel_map;
            painter.in_place = Some(InPlace { size, spare, transmission: None });
            let drawn = draw(painter);
            *transmission = painter.in_place.take().and_then(|it| it.transmission);
            drawn
        })
    }

    /// Whether draws go to the target of a [`draw_in_place`](Self::draw_in_place). There,
    /// [`DISABLE`](super::BlendFunc::DISABLE) needs a transmission, so it costs more than blending does.
    pub fn is_in_place(&self) -> bool {
        self.in_place.is_some()
    }

    /// Makes the latest draw again, into the transmission, if its blend function calls for that.
    pub(super) fn transmit(&mut self, draw_again: impl FnOnce()) -> Result<()> {
        let blend_func = self.applied_blend_func;
        let Some((equation, [src, dst])) = blend_func.for_transmission() else { return Ok(()) };
        let Some((framebuffer, is_new)) = self.transmission_framebuffer()? else { return Ok(()) };
        // SAFETY: a framebuffer comes from the driver, so the context is current.
        unsafe {
            gl::BindFramebuffer(gl::DRAW_FRAMEBUFFER, framebuffer);
            if is_new {
                gl::ClearColor(1.0, 1.0, 1.0, 1.0);
                gl::Clear(gl::COLOR_BUFFER_BIT);
            }
            gl::Enable(gl::BLEND);
            gl::BlendEquation(equation);
            gl::BlendFunc(src as GLenum, dst as GLenum);
            draw_again();
            gl::BlendEquation(gl::FUNC_ADD);
            gl::BindFramebuffer(gl::DRAW_FRAMEBUFFER, self.surface.framebuffer);
        }
        self.apply_blend_func_untraced(blend_func);
        Ok(())
    }

    /// Returns the transmission's framebuffer, and whether this is its first use in the pass.
    /// Returns `None` outside `draw_in_place`, and under the null renderer.
    fn transmission_framebuffer(&mut self) -> Result<Option<(GLuint, bool)>> {
        let Some(in_place) = &mut self.in_place else { return Ok(None) };
        let Some(objects) = &mut self.objects else { return Ok(None) };
        let is_new = in_place.transmission.is_none();
        let texture = match in_place.transmission.take().or(in_place.spare.take()) {
            Some(texture) => texture,
            None => new_transmission(in_place.size, objects.info.float_targets)?,
        };
        // SAFETY: with `objects`, the context is current and in the baseline state.
        let names = unsafe {
            // Making a texture binds it, and the draw still needs its own.
            let bound = driver::get(gl::TEXTURE_BINDING_2D);
            let names = objects.texture(in_place.transmission.insert(texture));
            gl::BindTexture(gl::TEXTURE_2D, bound);
            names?
        };
        Ok(Some((names.framebuffer, is_new)))
    }
}

/// Makes a transmission texture, of floats if the driver has them: brightening takes its values
/// above 1, and inverting below 0. Without floats, it can only darken.
fn new_transmission([width, height]: [u32; 2], has_floats: bool) -> Result<Texture> {
    const BYTES_A_PIXEL: usize = size_of::<[f32; 4]>();
    check_memory("a render target", width as usize * height as usize * BYTES_A_PIXEL)?;
    let format = if has_floats { TargetFormat::Rgba32F } else { TargetFormat::Rgba8 };
    Texture::target(width, height, format)
}
