//! The OpenGL ES 1.1 calls that cocos2d-iphone's nodes make.

use super::arrays::{Column, Enabled};
use super::host_state::MATRIX_DEPTH;
use super::trace::call;
use super::{Attribute, BlendFunc, Indices, Painter, Primitive, VertexData, compat};
use crate::base::{Error, Limit, Result, Texture};
use glam::{Mat4, Vec2, Vec3};
use std::marker::PhantomData;

/// A scope of fixed-function drawing. It starts with no texture and no arrays.
///
/// As in cocos2d-iphone 1.x, the modelview matrix is in **pixels**: a node that works in points
/// scales by the content scale itself. The scope borrows its arrays until it ends.
pub struct FixedFunction<'painter, 'frame, 'arrays> {
    painter: &'painter mut Painter<'frame>,
    enabled: Enabled,
    pushed: u32,
    arrays: PhantomData<&'arrays ()>,
}

impl<'painter, 'frame, 'arrays> FixedFunction<'painter, 'frame, 'arrays> {
    #[inline]
    pub(super) fn open(painter: &'painter mut Painter<'frame>) -> Self {
        if painter.is_live() || painter.trace.is_some() {
            let scale = painter.stage.content_scale();
            let projection =
                painter.projection * Mat4::from_scale(Vec3::new(1.0 / scale, 1.0 / scale, 1.0));
            let mut modelview = painter.transform;
            modelview.w_axis.x *= scale;
            modelview.w_axis.y *= scale;
            painter.begin_scope(projection * modelview);
            Self::load(painter, projection, modelview);
        }
        Self { painter, enabled: Enabled::default(), pushed: 0, arrays: PhantomData }
    }

    fn load(painter: &Painter<'_>, projection: Mat4, modelview: Mat4) {
        if painter.is_live() {
            // SAFETY: live means that the context is current; each matrix is 16 floats.
            unsafe {
                gl::UseProgram(0);
                compat::MatrixMode(compat::PROJECTION);
                compat::LoadMatrixf(projection.as_ref().as_ptr());
                compat::MatrixMode(compat::MODELVIEW);
                compat::LoadMatrixf(modelview.as_ref().as_ptr());
                compat::Color4f(1.0, 1.0, 1.0, 1.0);
                gl::PointSize(1.0);
                gl::ActiveTexture(gl::TEXTURE0);
                gl::Disable(gl::TEXTURE_2D);
            }
        }
    }

    /// `glBlendFunc`, until the scope ends.
    pub fn blend_func(&mut self, blend_func: BlendFunc) {
        blend_func.apply(self.painter);
    }

    /// `glColor4f`.
    pub fn color4f(&mut self, red: f32, green: f32, blue: f32, alpha: f32) {
        // SAFETY: GL is called only if the painter is live, and no pointers are involved.
        unsafe { call!(self.painter, compat::Color4f(red, green, blue, alpha)) };
    }

    /// `glPointSize`, in pixels. Each scope starts with 1.
    pub fn point_size(&mut self, size: f32) -> Result<()> {
        Limit::new("point_size", 0.01, 1e4).check(size)?;
        // SAFETY: GL is called only if the painter is live, and no pointers are involved.
        unsafe { call!(self.painter, gl::PointSize(size)) };
        Ok(())
    }

    /// `glVertexPointer`, and enables the array.
    pub fn vertex_pointer(&mut self, vertices: &'arrays [Vec2]) {
        self.pointer(Attribute::Position, &Column::whole(vertices));
    }

    /// `glColorPointer`, and enables the array.
    pub fn color_pointer(&mut self, colors: &'arrays [[u8; 4]]) {
        self.pointer(Attribute::Color, &Column::whole(colors));
    }

    /// `glTexCoordPointer`, and enables the array.
    pub fn tex_coord_pointer(&mut self, tex_coords: &'arrays [Vec2]) {
        self.pointer(Attribute::TexCoord, &Column::whole(tex_coords));
    }

    /// Any of the three pointers, for one field of each vertex, as with a stride and an `offsetof`:
    /// `gl.interleaved_pointer(Attribute::Color, &vertices, |vertex| &vertex.color)`.
    pub fn interleaved_pointer<V, T: VertexData>(
        &mut self,
        attribute: Attribute,
        vertices: &'arrays [V],
        field: fn(&V) -> &T,
    ) -> Result<()> {
        // GL would refuse any other, and keep the pointer of an earlier scope.
        let (fits, needed) = match attribute {
            Attribute::Position => (T::COMPONENTS >= 2 && !T::IS_BYTES, "2 to 4 floats"),
            Attribute::Color => (T::COMPONENTS >= 3, "3 or 4 numbers"),
            Attribute::TexCoord => (!T::IS_BYTES, "floats"),
        };
        if !fits {
            return Err(Error::invalid(format!("a fixed-function {attribute:?} takes {needed}")));
        }
        Column::of(vertices, field).map(|column| self.pointer(attribute, &column))
    }

    #[inline]
    fn pointer<V, T: VertexData>(&mut self, attribute: Attribute, column: &Column<'arrays, V, T>) {
        self.enabled.set(self.painter, attribute, column);
        let painter = &mut *self.painter;
        // SAFETY: a live painter has no array buffer, a column describes its slice truly, and that stays
        // borrowed for as long as this scope can draw.
        column.point(|size, kind, stride, array| unsafe {
            let state = match attribute {
                Attribute::Position => {
                    call!(painter, compat::VertexPointer(size, kind, stride, array));
                    gl::VERTEX_ARRAY
                }
                Attribute::Color => {
                    call!(painter, compat::ColorPointer(size, kind, stride, array));
                    compat::COLOR_ARRAY
                }
                Attribute::TexCoord => {
                    call!(painter, compat::TexCoordPointer(size, kind, stride, array));
                    compat::TEXTURE_COORD_ARRAY
                }
            };
            if painter.is_live() {
                compat::EnableClientState(state);
            }
        });
    }

    /// `glBindTexture`, and turns texturing on until the scope ends. Texels are multiplied by the colour.
    pub fn bind_texture(&mut self, texture: &Texture) -> Result<()> {
        self.painter.bind_texture(0, texture)?;
        if self.painter.is_live() {
            // SAFETY: live means that the context is current.
            unsafe { gl::Enable(gl::TEXTURE_2D) };
        }
        Ok(())
    }

    /// `glLineWidth`, in pixels. Each scope starts with 1.
    pub fn line_width(&mut self, width: f32) -> Result<()> {
        self.painter.line_width(width)
    }

    /// `glPushMatrix`, up to eight deep.
    pub fn push_matrix(&mut self) -> Result<()> {
        if self.pushed == MATRIX_DEPTH {
            return Err(Error::invalid(format!("at most {MATRIX_DEPTH} matrices can be pushed")));
        }
        self.pushed += 1;
        self.painter
            .trace
            .iter_mut()
            .for_each(|trace| trace.to_clip.extend(trace.to_clip.last().copied()));
        // SAFETY: GL is called only if the painter is live, and no pointers are involved.
        unsafe { call!(self.painter, compat::PushMatrix()) };
        Ok(())
    }

    /// `glPopMatrix`. It does nothing if this scope has pushed none.
    pub fn pop_matrix(&mut self) {
        if self.pushed == 0 {
            return;
        }
        self.pushed -= 1;
        self.painter
            .trace
            .iter_mut()
            .for_each(|trace| trace.to_clip.truncate(self.pushed as usize + 1));
        // SAFETY: GL is called only if the painter is live, and no pointers are involved.
        unsafe { call!(self.painter, compat::PopMatrix()) };
    }

    /// `glScalef`.
    pub fn scalef(&mut self, x: f32, y: f32, z: f32) {
        self.painter
            .trace
            .iter_mut()
            .for_each(|it| it.transform(Mat4::from_scale([x, y, z].into())));
        // SAFETY: GL is called only if the painter is live, and no pointers are involved.
        unsafe { call!(self.painter, compat::Scalef(x, y, z)) };
    }

    /// `glTranslatef`.
    pub fn translatef(&mut self, x: f32, y: f32, z: f32) {
        self.painter
            .trace
            .iter_mut()
            .for_each(|it| it.transform(Mat4::from_translation([x, y, z].into())));
        // SAFETY: GL is called only if the painter is live, and no pointers are involved.
        unsafe { call!(self.painter, compat::Translatef(x, y, z)) };
    }

    /// `glRotatef`: anticlockwise about the axis.
    pub fn rotatef(&mut self, degrees: f32, x: f32, y: f32, z: f32) {
        let turn = || {
            Mat4::from_axis_angle(Vec3::new(x, y, z).normalize_or(Vec3::Z), degrees.to_radians())
        };
        self.painter.trace.iter_mut().for_each(|it| it.transform(turn()));
        // SAFETY: GL is called only if the painter is live, and no pointers are involved.
        unsafe { call!(self.painter, compat::Rotatef(degrees, x, y, z)) };
    }

    /// `glDrawArrays`. A range past the end of any array is an error.
    pub fn draw_arrays(&mut self, mode: Primitive, first: usize, count: usize) -> Result<()> {
        // SAFETY: the scope opened with every array disabled and still borrows those it enabled.
        unsafe { self.enabled.draw_arrays(self.painter, mode, first, count) }
    }

    /// `glDrawElements`. An index past the end of any array is an error.
    pub fn draw_elements(&mut self, mode: Primitive, indices: &Indices) -> Result<()> {
        // SAFETY: as in `draw_arrays`, and the frame began by unbinding the element buffer.
        unsafe { self.enabled.draw_elements(self.painter, mode, indices) }
    }
}

impl Drop for FixedFunction<'_, '_, '_> {
    fn drop(&mut self) {
        while self.pushed > 0 {
            self.pop_matrix();
        }
        self.painter.end_scope();
    }
}

impl std::fmt::Debug for FixedFunction<'_, '_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("FixedFunction").field(&self.painter).finish()
    }
}
