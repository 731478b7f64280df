//! The OpenGL ES 1.1 calls that cocos2d-iphone's nodes make.

use super::arrays::{Attribute, ColorData, Column, PositionData, VertexData};
use super::compat;
use super::host_state::MATRIX_DEPTH;
use super::painter::{Painter, call};
use super::scope::{ArrayFormat, Scope};
use super::trace::{Named, constant};
use crate::base::{Limit, Mat4, Result, Texture, Vec2, Vec3};
use gl::types::GLenum;

/// A scope of fixed-function drawing. It starts with no texture and no arrays.
///
/// As in cocos2d-iphone 1.x, the modelview matrix is in **pixels**: a node that works in points
/// scales by the content scale itself. The scope borrows its arrays until it ends.
///
/// A helper method can draw a node's arrays in its caller's scope, if the arrays are fields of the node.
/// Declare it as `fn helper<'a>(&'a self, gl: &mut FixedFunction<'_, '_, 'a>)`.
pub type FixedFunction<'painter, 'frame, 'arrays> = Scope<'painter, 'frame, 'arrays, Fixed>;

#[derive(Debug)]
pub struct Fixed;

impl<'frame> Painter<'frame> {
    /// Opens a scope for fixed-function drawing, as cocos2d-iphone 1.x does it.
    pub fn fixed_function<'arrays>(&mut self) -> FixedFunction<'_, 'frame, 'arrays> {
        let scope = Scope::open(self, Fixed, None);
        if scope.painter.is_observed() {
            scope.painter.reset_fixed_function();
        }
        scope
    }

    fn reset_fixed_function(&mut self) {
        // The scope works in pixels, so the content scale moves from the projection to the modelview.
        let scale = self.stage.content_scale();
        let projection =
            self.projection * Mat4::from_scale(Vec3::new(1.0 / scale, 1.0 / scale, 1.0));
        let mut modelview = self.transform;
        modelview.w_axis.x *= scale;
        modelview.w_axis.y *= scale;
        self.record(|trace| trace.transform(projection * modelview));
        // SAFETY: the painter only calls GL while a context is current, and each matrix is 16 floats.
        self.housekeep(|| unsafe {
            gl::UseProgram(0);
            compat::MatrixMode(compat::PROJECTION);
            compat::LoadMatrixf(projection.as_ref().as_ptr());
            compat::MatrixMode(compat::MODELVIEW);
            compat::LoadMatrixf(modelview.as_ref().as_ptr());
            compat::Color4f(1.0, 1.0, 1.0, 1.0);
            gl::PointSize(1.0);
            gl::ActiveTexture(gl::TEXTURE0);
            gl::Disable(gl::TEXTURE_2D);
        });
    }
}

impl<'arrays> FixedFunction<'_, '_, 'arrays> {
    /// `glColor4f`.
    pub fn color4f(&mut self, red: f32, green: f32, blue: f32, alpha: f32) {
        // SAFETY: the painter only calls GL while a context is current, and no pointers are involved.
        unsafe { call!(self.painter, compat::Color4f(red, green, blue, alpha)) };
    }

    /// `glPointSize`, in pixels. Each scope starts with 1.
    pub fn point_size(&mut self, size: f32) -> Result<()> {
        Limit::new("point_size", 0.01, 1e4).check(size)?;
        // SAFETY: the painter only calls GL while a context is current, and no pointers are involved.
        unsafe { call!(self.painter, gl::PointSize(size)) };
        Ok(())
    }

    /// `glVertexPointer`, and enables the array.
    pub fn vertex_pointer(&mut self, vertices: &'arrays [impl PositionData]) {
        self.pointer(Attribute::Position, &Column::whole(vertices));
    }

    /// `glColorPointer`, and enables the array.
    pub fn color_pointer(&mut self, colors: &'arrays [impl ColorData]) {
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
        // GL would refuse any other format, and keep using the pointer from an earlier scope.
        let (fits, needed) = match attribute {
            Attribute::Position => (T::COMPONENTS >= 2 && !T::IS_BYTES, "2 to 4 floats"),
            Attribute::Color => (T::COMPONENTS >= 3, "3 or 4 numbers"),
            Attribute::TexCoord => (!T::IS_BYTES, "floats"),
        };
        ensure!(fits, "a fixed-function {attribute:?} takes {needed}");
        self.pointer(attribute, &Column::of(vertices, field)?);
        Ok(())
    }

    fn pointer<V, T: VertexData>(&mut self, attribute: Attribute, column: &Column<'arrays, V, T>) {
        use Attribute::*;
        let ArrayFormat { size, kind, stride } = self.borrow(attribute, column);
        let painter = &mut *self.painter;
        // SAFETY: no array buffer is bound during a frame, a column gives the true layout of
        // its slice, and the slice stays borrowed for as long as this scope can draw.
        unsafe {
            match attribute {
                Position => call!(painter, compat::VertexPointer(size, kind, stride, column)),
                Color => call!(painter, compat::ColorPointer(size, kind, stride, column)),
                TexCoord => call!(painter, compat::TexCoordPointer(size, kind, stride, column)),
            }
            painter.housekeep(|| compat::EnableClientState(client_state(attribute).0));
        }
    }

    /// `glEnableClientState`. A draw is then an error until this scope has given that array's pointer.
    pub fn enable_client_state(&mut self, array: Attribute) {
        self.enabled[array as usize] = true;
        // SAFETY: a draw checks every enabled array against what this scope has borrowed.
        unsafe { call!(self.painter, compat::EnableClientState(client_state(array))) };
    }

    /// `glDisableClientState`.
    pub fn disable_client_state(&mut self, array: Attribute) {
        self.enabled[array as usize] = false;
        // SAFETY: the painter only calls GL while a context is current, and no pointers are involved.
        unsafe { call!(self.painter, compat::DisableClientState(client_state(array))) };
    }

    /// `glBindTexture`, and turns texturing on. Texels are multiplied by the colour.
    pub fn bind_texture_2d(&mut self, texture: &Texture) -> Result<()> {
        self.painter.bind_texture(0, texture)?;
        // SAFETY: the painter only calls GL while a context is current, and no pointers are involved.
        self.painter.housekeep(|| unsafe { gl::Enable(gl::TEXTURE_2D) });
        Ok(())
    }

    /// `glEnable(GL_TEXTURE_2D)`.
    pub fn enable_texture_2d(&mut self) {
        // SAFETY: the painter only calls GL while a context is current, and no pointers are involved.
        unsafe { call!(self.painter, gl::Enable(constant!(gl::TEXTURE_2D))) };
    }

    /// `glDisable(GL_TEXTURE_2D)`.
    pub fn disable_texture_2d(&mut self) {
        // SAFETY: the painter only calls GL while a context is current, and no pointers are involved.
        unsafe { call!(self.painter, gl::Disable(constant!(gl::TEXTURE_2D))) };
    }

    /// `glPushMatrix`, up to eight deep.
    pub fn push_matrix(&mut self) -> Result<()> {
        ensure!(self.pushed != MATRIX_DEPTH, "at most {MATRIX_DEPTH} matrices can be pushed");
        self.pushed += 1;
        self.painter.record(|trace| trace.push_matrix());
        // SAFETY: the painter only calls GL while a context is current, and no pointers are involved.
        unsafe { call!(self.painter, compat::PushMatrix()) };
        Ok(())
    }

    /// `glPopMatrix`. It does nothing if this scope has pushed none.
    pub fn pop_matrix(&mut self) {
        if self.pushed == 0 {
            return;
        }
        self.pushed -= 1;
        self.painter.record(|trace| trace.to_clip.truncate(self.pushed as usize + 1));
        // SAFETY: the painter only calls GL while a context is current, and no pointers are involved.
        unsafe { call!(self.painter, compat::PopMatrix()) };
    }

    /// `glScalef`.
    pub fn scalef(&mut self, x: f32, y: f32, z: f32) {
        self.painter.record(|trace| trace.transform(Mat4::from_scale([x, y, z].into())));
        // SAFETY: the painter only calls GL while a context is current, and no pointers are involved.
        unsafe { call!(self.painter, compat::Scalef(x, y, z)) };
    }

    /// `glTranslatef`.
    pub fn translatef(&mut self, x: f32, y: f32, z: f32) {
        self.painter.record(|trace| trace.transform(Mat4::from_translation([x, y, z].into())));
        // SAFETY: the painter only calls GL while a context is current, and no pointers are involved.
        unsafe { call!(self.painter, compat::Translatef(x, y, z)) };
    }

    /// `glRotatef`: anticlockwise about the axis.
    pub fn rotatef(&mut self, degrees: f32, x: f32, y: f32, z: f32) {
        let axis = Vec3::new(x, y, z).normalize_or(Vec3::Z);
        self.painter
            .record(|trace| trace.transform(Mat4::from_axis_angle(axis, degrees.to_radians())));
        // SAFETY: the painter only calls GL while a context is current, and no pointers are involved.
        unsafe { call!(self.painter, compat::Rotatef(degrees, x, y, z)) };
    }
}

fn client_state(array: Attribute) -> Named<'static, GLenum> {
    match array {
        Attribute::Position => constant!(gl::VERTEX_ARRAY),
        Attribute::Color => constant!(compat::COLOR_ARRAY),
        Attribute::TexCoord => constant!(compat::TEXTURE_COORD_ARRAY),
    }
}
