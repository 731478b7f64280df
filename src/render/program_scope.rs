//! The OpenGL ES 2 calls that the cocos2d-x nodes make.
//!
//! The painter has `objects` only if there is a GL driver. In a frame that nobody sees, most calls are
//! skipped, except those marked `even_unseen`. Built-in uniforms are owed until a draw sends them.

use super::arrays::{Attribute, Column, VertexData};
use super::built_ins::Owed;
use super::compile::Linked;
use super::glsl::Declarations;
use super::host_state::TEXTURE_UNITS;
use super::painter::{Painter, call};
use super::program::{Program, Source, Uniform};
use super::scope::{ArrayFormat, Scope};
use super::trace::{Named, constant};
use super::uniforms::{Type, with_types};
use crate::base::{Error, Limit, Mat4, Result, Texture, multiply, warn};
use gl::types::{GLint, GLsizei, GLuint};
use std::collections::BTreeMap;

const SAMPLERS: [&str; 4] = ["CC_Texture0", "CC_Texture1", "CC_Texture2", "CC_Texture3"];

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
pub type ProgramScope<'painter, 'frame, 'arrays> = Scope<'painter, 'frame, 'arrays, WithProgram>;

#[derive(Debug)]
pub struct WithProgram {
    /// What [`Program::identity`] gives, by which the compiled program is found.
    program: [usize; 4],
    /// The uniforms that the source declares. A trace needs their types, and may have no driver to ask.
    declared: Declarations,
}

impl<'frame> Painter<'frame> {
    /// `glUseProgram`: opens a scope for drawing with `program`, compiling it on first use.
    ///
    /// The engine's built-in uniforms get their values, with the matrices of the node being drawn.
    #[inline]
    pub fn use_program<'arrays>(
        &mut self,
        program: &Program<impl Source>,
    ) -> Result<ProgramScope<'_, 'frame, 'arrays>> {
        // SAFETY: with `objects`, the context is current and in the baseline state.
        unsafe {
            let name = match &mut self.objects {
                Some(objects) => objects.program(program)?.name,
                None => 0,
            };
            call!(even_unseen self, gl::UseProgram(Named(name, &program.name.as_ref())));
        }

        let declared = if self.trace.is_some() { program.uniforms() } else { Declarations::new() };
        let owed = Owed::new(program.identity(), self.transform);
        Ok(Scope::open(self, WithProgram { program: program.identity(), declared }, Some(owed)))
    }
}

impl<'arrays> ProgramScope<'_, '_, 'arrays> {
    /// Sets the built-in matrices from `transform`, which maps vertices to stage coordinates.
    /// `CC_MVMatrix` is then `transform`, and `CC_MVPMatrix` is the projection times `transform`.
    pub fn set_uniforms_for_builtins(&mut self, transform: &Mat4) {
        if let Some(owed) = &mut self.built_ins {
            owed.set_model_view(*transform);
        }
        // The engine's own programs use these two, so they are set here, where a trace shows them.
        if self.painter.is_observed() {
            let projection = self.painter.projection;
            self.painter.record(|trace| trace.to_clip = vec![projection * *transform]);
            self.set_uniform("CC_PMatrix", projection);
            self.set_uniform("CC_MVPMatrix", multiply(&projection, transform));
        }
    }

    /// Notes that the node has set `name`. If it is a built-in uniform, it keeps the node's
    /// value for the rest of the scope.
    fn note_as_set(&mut self, name: &str) {
        if let Some(owed) = &mut self.built_ins {
            owed.leave_out(name);
        }
    }

    /// `glUniform`. A name that the program does not use is ignored, as in GL. If the shaders do not
    /// even declare it, one warning names it, with the program and the node.
    ///
    /// A value of the wrong type is an error, which the scope's next draw returns.
    pub fn set_uniform(&mut self, name: &str, value: impl Into<Uniform>) {
        self.note_as_set(name);
        let value = value.into();
        let at = match self.location_for(name, value) {
            Ok(location) => Named(location, &name),
            Err(error) => {
                self.refusal.get_or_insert(Box::new(error));
                return;
            }
        };
        let painter = &mut *self.painter;
        // SAFETY: with `objects`, this program is in use; a matrix is 16 floats.
        unsafe {
            match value {
                Uniform::Int(x) => call!(even_unseen painter, gl::Uniform1i(at, x)),
                Uniform::Float(x) => call!(even_unseen painter, gl::Uniform1f(at, x)),
                Uniform::Vec2(v) => call!(even_unseen painter, gl::Uniform2f(at, v.x, v.y)),
                Uniform::Vec3(v) => call!(even_unseen painter, gl::Uniform3f(at, v.x, v.y, v.z)),
                Uniform::Vec4(v) => {
                    call!(even_unseen painter, gl::Uniform4f(at, v.x, v.y, v.z, v.w))
                }
                Uniform::Mat4(m) => {
                    call!(even_unseen painter, gl::UniformMatrix4fv(at, 1_i32, false, m.as_ref()[..]))
                }
            }
        }
    }

    /// Sets all of the program's own uniforms, by the types that the driver gives them. An array
    /// takes a flat list, and a matrix goes column by column. Up to 7 samplers take an image each.
    ///
    /// Nodes share a program, so a uniform that is not given goes back to its initialiser, or to
    /// zero. A sampler with no image reads the image of `CC_Texture0`, as in cocos2d-x. A warning
    /// is printed once for each such sampler, and for each uniform that falls back to zero.
    pub fn set_uniforms<'a>(
        &mut self,
        numbers: impl IntoIterator<Item = (&'a str, &'a [f32])>,
        images: &BTreeMap<String, Texture>,
    ) -> Result<()> {
        Limit::new("images in uniforms", 0.0, (TEXTURE_UNITS - 1) as f32)
            .check_count(images.len())?;
        let numbers = numbers.into_iter().collect();
        self.reset_all_but(&numbers, images)?;
        for (name, numbers) in numbers {
            let (location, kind) = self.find_uniform(name, Some(numbers))?;
            self.note_as_set(name);
            self.send(kind, Named(location, &name), numbers);
        }
        for (unit, (name, image)) in (1..).zip(images) {
            self.find_uniform(name, None)?;
            self.painter.bind_texture(unit, &image.clone().unpadded())?;
            self.set_uniform(name, unit as GLint);
        }
        Ok(())
    }

    /// Returns the location and type of the uniform `name`. It is an error if the driver says
    /// that the uniform cannot hold `given`, which is a list of numbers, or `None` for an image.
    pub(crate) fn find_uniform(
        &mut self,
        name: &str,
        given: Option<&[f32]>,
    ) -> Result<(GLint, Type)> {
        if let Some(linked) = self.linked()
            && let Some(active) = linked.find(name, given)?
            && let Some(kind) = active.kind
        {
            return Ok((active.location, kind));
        }
        // GL ignores this location, but a trace still shows the call that the source asks for.
        Ok((-1, Type::declared(&self.kind.declared, name)))
    }

    /// Resets each uniform that `numbers` and `images` do not fully set; see [`Self::set_uniforms`].
    fn reset_all_but(
        &mut self,
        numbers: &BTreeMap<&str, &[f32]>,
        images: &BTreeMap<String, Texture>,
    ) -> Result<()> {
        let all = self.linked().map(|linked| linked.active.clone()).unwrap_or_default();
        for active in all.iter() {
            let name = active.name.as_str();
            let has_image = name == SAMPLERS[0] || images.contains_key(name);
            if has_image {
                continue;
            }
            let Some(linked) = self.linked() else { break };
            let kind = linked.type_of(active)?;
            let given = numbers.get(name).map_or(0, |numbers| numbers.len());
            if kind.is_sampler() {
                linked.warn(format!(
                    "has no image for the sampler {name:?}, which reads the node's own instead"
                ));
                self.set_uniform(name, 0);
            } else if given < active.initial.len() && !name.starts_with("CC_") {
                if given == 0 && active.initial.iter().all(|&number| number == 0.0) {
                    linked.warn(format!("has no value for the uniform {name:?}, which is zero"));
                }
                self.send(kind, Named(active.location, &name), &active.initial);
            }
        }
        Ok(())
    }

    /// Calls the `glUniform*v` function for `kind`, with as many values as `numbers` holds.
    fn send(&mut self, kind: Type, at: Named<'_, GLint>, numbers: &[f32]) {
        macro_rules! send {
            ($($name:ident $constant:ident $size:literal $function:ident $number:ident $($turned:literal)?;)*) => {
                match kind.constant {
                    $(gl::$constant => {
                        let count = (numbers.len() / $size) as GLsizei;
                        let numbers: Vec<_> = numbers.iter().map(|&it| it as $number).collect();
                        // SAFETY: with `objects`, this program is in use; GL reads `count` values.
                        unsafe { call!(even_unseen self.painter, gl::$function(at, count, $($turned,)? numbers[..])) }
                    })*
                    _ => {}
                }
            };
        }
        with_types!(send);
    }

    fn linked(&mut self) -> Option<&mut Linked> {
        self.painter.objects.as_mut()?.programs.get_mut(&self.kind.program)
    }

    /// Returns the uniform's location, or an error if `value` has the wrong type. Without a
    /// driver, it returns -1.
    fn location_for(&mut self, uniform: &str, value: Uniform) -> Result<GLint> {
        let Painter { objects: Some(objects), node, clock, .. } = &mut *self.painter else {
            return Ok(-1);
        };
        let Some(linked) = objects.programs.get_mut(&self.kind.program) else { return Ok(-1) };
        // SAFETY: with `objects`, the context is current.
        let place = unsafe {
            linked.place_of(uniform, |misspelt| {
                warn(misspelt.in_node(node.as_deref(), clock.frame()))
            })
        };
        linked.check(uniform, place, value)?;
        Ok(place.location)
    }

    /// `GL::bindTexture2D`: binds `CC_Texture0`, uploading the texture on first use.
    pub fn bind_texture_2d(&mut self, texture: &Texture) -> Result<()> {
        self.bind_texture_2d_n(0, texture)
    }

    /// `GL::bindTexture2DN`: binds one of `CC_Texture0` to `CC_Texture3`.
    pub fn bind_texture_2d_n(&mut self, unit: usize, texture: &Texture) -> Result<()> {
        let sampler =
            SAMPLERS.get(unit).ok_or_else(|| Error::out_of_range("unit", unit, "from 0 to 3"))?;
        let location = self.location_for(sampler, Uniform::Int(unit as GLint))?;
        self.painter.bind_texture(unit, texture)?;
        if location >= 0 {
            // SAFETY: a location comes from the driver, in which this program is in use.
            unsafe { gl::Uniform1i(location, unit as GLint) };
        }
        Ok(())
    }

    /// `GL::enableVertexAttribs`: enables these arrays, and disables the others. A draw is then an
    /// error until this scope has given their pointers.
    pub fn enable_vertex_attribs(&mut self, arrays: &[Attribute]) {
        for (array, _) in Attribute::ALL {
            let is_wanted = arrays.contains(&array);
            if self.enabled[array as usize] == is_wanted {
                continue;
            }
            self.enabled[array as usize] = is_wanted;
            // SAFETY: a draw checks every enabled array against what this scope has borrowed.
            unsafe {
                if is_wanted {
                    call!(self.painter, gl::EnableVertexAttribArray(array));
                } else {
                    call!(self.painter, gl::DisableVertexAttribArray(array));
                }
            }
        }
    }

    /// `glBindBuffer(GL_ARRAY_BUFFER, 0)`. This changes nothing: a frame starts with no buffer
    /// bound, and nodes cannot bind one.
    pub fn bind_no_buffer(&mut self) {
        // SAFETY: the painter only calls GL while a context is current, and no pointers are involved.
        unsafe { call!(self.painter, gl::BindBuffer(constant!(gl::ARRAY_BUFFER), 0_u32)) };
    }

    /// `glVertexAttribPointer`, and enables the array.
    pub fn vertex_attrib_pointer<T: VertexData>(
        &mut self,
        attribute: Attribute,
        array: &'arrays [T],
    ) {
        self.pointer(attribute, &Column::whole(array));
    }

    /// Like [`vertex_attrib_pointer`](Self::vertex_attrib_pointer), for one field of each
    /// vertex. C does this with a stride and an `offsetof`. For example:
    /// `gl.interleaved_pointer(Attribute::Color, &vertices, |vertex| &vertex.color)`.
    pub fn interleaved_pointer<V, T: VertexData>(
        &mut self,
        attribute: Attribute,
        vertices: &'arrays [V],
        field: fn(&V) -> &T,
    ) -> Result<()> {
        self.pointer(attribute, &Column::of(vertices, field)?);
        Ok(())
    }

    fn pointer<V, T: VertexData>(&mut self, attribute: Attribute, column: &Column<'arrays, V, T>) {
        let ArrayFormat { size, kind, stride } = self.borrow(attribute, column);
        let painter = &mut *self.painter;
        let is_bytes = T::IS_BYTES;
        // SAFETY: no array buffer is bound during a frame, a column gives the true layout of
        // its slice, and the slice stays borrowed for as long as this scope can draw.
        unsafe {
            call!(
                painter,
                gl::VertexAttribPointer(attribute, size, kind, is_bytes, stride, column)
            );
            painter.housekeep(|| gl::EnableVertexAttribArray(attribute as GLuint));
        }
    }

    /// Flushes a software renderer, so that its other threads fill the triangles drawn so far while
    /// this thread sets up the next ones. A GPU does not need the flush, and some are slowed by it.
    pub(crate) fn let_rasteriser_start(&mut self) {
        if self.painter.objects.as_ref().is_some_and(|objects| objects.extras.software) {
            // SAFETY: the painter only calls GL while a context is current, and no pointers are involved.
            self.painter.housekeep(|| unsafe { gl::Flush() });
        }
    }
}
