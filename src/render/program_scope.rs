//! The OpenGL ES 2 calls that the cocos2d-x nodes make.

use super::arrays::Enabled;
use super::host_state::TEXTURE_UNITS;
use super::{
    Attribute, BlendFunc, Indices, Painter, Primitive, Program, Source, Uniform, VertexData,
};
use crate::error::{Error, Result};
use crate::geometry::multiply;
use crate::texture::{Texture, Wrap};
use gl::types::{GLenum, GLint, GLuint};
use glam::Mat4;
use std::marker::PhantomData;

const SAMPLERS: [&str; TEXTURE_UNITS] =
    ["CC_Texture0", "CC_Texture1", "CC_Texture2", "CC_Texture3"];

/// A scope of drawing with one [`Program`]. It borrows its arrays until it ends, so this does not
/// compile:
///
/// ```compile_fail,E0505
/// # use cocos_water::{Painter, Result, Vec2, render::{Attribute, Primitive, Program}};
/// # fn draw(painter: &mut Painter<'_>) -> Result<()> {
/// let vertices = vec![Vec2::ZERO; 3];
/// let mut gl = painter.use_program(&Program::POSITION_TEXTURE)?;
/// gl.vertex_attrib_pointer(Attribute::Position, &vertices);
/// drop(vertices);
/// gl.draw_arrays(Primitive::Triangles, 0, 3)
/// # }
/// ```
pub struct ProgramScope<'painter, 'frame, 'arrays> {
    painter: &'painter mut Painter<'frame>,
    /// The program's identity.
    program: [usize; 4],
    enabled: Enabled,
    arrays: PhantomData<&'arrays ()>,
}

impl<'painter, 'frame, 'arrays> ProgramScope<'painter, 'frame, 'arrays> {
    #[inline]
    pub(super) fn open(
        painter: &'painter mut Painter<'frame>,
        program: &Program<impl Source>,
    ) -> Result<Self> {
        if let Some(objects) = &mut painter.objects {
            // SAFETY: with `objects`, the context is current and in the baseline state.
            unsafe { gl::UseProgram(objects.program(program)?.name) };
        }
        painter.begin_scope();
        Ok(Self {
            painter,
            program: program.identity(),
            enabled: Enabled::default(),
            arrays: PhantomData,
        })
    }

    /// Sets `CC_PMatrix` to the projection, and `CC_MVPMatrix` to the projection times `transform`.
    #[inline]
    pub fn set_uniforms_for_builtins(&mut self, transform: &Mat4) {
        if self.painter.is_live() {
            let projection = self.painter.projection;
            self.set_uniform("CC_PMatrix", projection);
            self.set_uniform("CC_MVPMatrix", multiply(&projection, transform));
        }
    }

    /// `glUniform`. A name that the program does not use is ignored, as in GL. If it does not even
    /// declare the name, a debug build prints one warning.
    pub fn set_uniform(&mut self, name: &str, value: impl Into<Uniform>) {
        let Some(objects) = &mut self.painter.objects else { return };
        // SAFETY: the context is current with this program in use; a matrix is 16 floats.
        unsafe {
            let Some(linked) = objects.programs.get_mut(&self.program) else { return };
            let location = linked.location(name);
            match value.into() {
                Uniform::Int(x) => gl::Uniform1i(location, x),
                Uniform::Float(x) => gl::Uniform1f(location, x),
                Uniform::Vec2(v) => gl::Uniform2f(location, v.x, v.y),
                Uniform::Vec3(v) => gl::Uniform3f(location, v.x, v.y, v.z),
                Uniform::Vec4(v) => gl::Uniform4f(location, v.x, v.y, v.z, v.w),
                Uniform::Mat4(m) => {
                    gl::UniformMatrix4fv(location, 1, gl::FALSE, m.as_ref().as_ptr())
                }
            }
        }
    }

    /// `glBlendFunc`, until the scope ends. Without it the scope blends as the last sprite did.
    pub fn blend_func(&mut self, blend_func: BlendFunc) {
        self.painter.apply_blend_func(blend_func);
    }

    /// `GL::bindTexture2D`: binds `CC_Texture0`, uploading the texture on first use.
    #[inline]
    pub fn bind_texture_2d(&mut self, texture: &Texture) -> Result<()> {
        self.bind_texture_2d_n(0, texture)
    }

    /// `GL::bindTexture2DN`: binds one of `CC_Texture0` to `CC_Texture3`.
    pub fn bind_texture_2d_n(&mut self, unit: usize, texture: &Texture) -> Result<()> {
        let sampler =
            SAMPLERS.get(unit).ok_or_else(|| Error::out_of_range("unit", unit, "from 0 to 3"))?;
        self.painter.refuse_open_target(texture)?;
        let Some(objects) = &mut self.painter.objects else { return Ok(()) };
        let filter = if texture.nearest { gl::NEAREST } else { gl::LINEAR };
        let [wrap_s, wrap_t] = texture.wrap.map(|wrap| match wrap {
            Wrap::Clamp => gl::CLAMP_TO_EDGE,
            Wrap::Repeat => gl::REPEAT,
            Wrap::Mirror => gl::MIRRORED_REPEAT,
        });
        // SAFETY: with `objects`, the context is current and in the baseline state.
        unsafe {
            gl::ActiveTexture(gl::TEXTURE0 + unit as GLenum);
            gl::BindTexture(gl::TEXTURE_2D, objects.texture(texture)?.texture);
            gl::TexParameteri(gl::TEXTURE_2D, gl::TEXTURE_MIN_FILTER, filter as GLint);
            gl::TexParameteri(gl::TEXTURE_2D, gl::TEXTURE_MAG_FILTER, filter as GLint);
            gl::TexParameteri(gl::TEXTURE_2D, gl::TEXTURE_WRAP_S, wrap_s as GLint);
            gl::TexParameteri(gl::TEXTURE_2D, gl::TEXTURE_WRAP_T, wrap_t as GLint);
        }
        self.set_uniform(sampler, unit as i32);
        Ok(())
    }

    /// `glVertexAttribPointer`, and enables the array.
    #[inline]
    pub fn vertex_attrib_pointer<T: VertexData>(
        &mut self,
        attribute: Attribute,
        array: &'arrays [T],
    ) {
        self.enabled.set(attribute, array.len());
        if self.painter.is_live() {
            let (index, normalise) = (attribute as GLuint, u8::from(T::KIND == gl::UNSIGNED_BYTE));
            // SAFETY: the context is current with no array buffer, `T` is tightly packed as it
            // says, and the slice stays borrowed for as long as this scope can draw.
            unsafe {
                gl::VertexAttribPointer(
                    index,
                    T::COMPONENTS,
                    T::KIND,
                    normalise,
                    0,
                    array.as_ptr().cast(),
                );
                gl::EnableVertexAttribArray(index);
            }
        }
    }

    /// `glDrawArrays`. A range past the end of any array is an error.
    #[inline]
    pub fn draw_arrays(&mut self, mode: Primitive, first: usize, count: usize) -> Result<()> {
        // SAFETY: the scope opened with every array disabled and still borrows those it enabled.
        unsafe { self.enabled.draw_arrays(self.painter.is_live(), mode, first, count) }
    }

    /// `glDrawElements`. An index past the end of any array is an error.
    pub fn draw_elements(&mut self, mode: Primitive, indices: &Indices) -> Result<()> {
        // SAFETY: as in `draw_arrays`, and the frame began by unbinding the element buffer.
        unsafe { self.enabled.draw_elements(self.painter.is_live(), mode, indices) }
    }

    /// Lets a software renderer start filling the triangles so far, on its other threads, while this
    /// one sets up the next. A GPU needs no such nudge, and some pay for it.
    pub(crate) fn let_rasteriser_start(&mut self) {
        if self.painter.is_live()
            && self.painter.objects.as_ref().is_some_and(|objects| objects.extras.software)
        {
            // SAFETY: live means that the context is current.
            unsafe { gl::Flush() };
        }
    }
}

impl Drop for ProgramScope<'_, '_, '_> {
    #[inline]
    fn drop(&mut self) {
        self.painter.end_scope();
    }
}

impl std::fmt::Debug for ProgramScope<'_, '_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("ProgramScope").field(&self.painter).finish()
    }
}
