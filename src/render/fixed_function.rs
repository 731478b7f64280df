//! The OpenGL ES 1.1 calls that `Waves1DNode` makes.

use super::arrays::{Enabled, Layout, kind_of};
use super::host_state::MATRIX_DEPTH;
use super::trace::{Array, call};
use super::{Attribute, BlendFunc, Indices, Painter, Primitive, compat};
use crate::error::{Error, Result};
use crate::limit::Limit;
use glam::{Mat4, Vec2, Vec3};
use std::marker::PhantomData;

/// A scope of fixed-function drawing, with no texture and no colour array.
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
        self.enabled.set(self.painter, Attribute::Position, vertices);
        let array = Array(vertices.as_ptr().cast(), vertices.len(), &|i| vertices[i].numbers());
        // SAFETY: a live painter has no array buffer, and the slice stays borrowed for as long as
        // this scope can draw.
        unsafe {
            call!(self.painter, compat::VertexPointer(2_i32, kind_of::<Vec2>(), 0_i32, array));
            if self.painter.is_live() {
                compat::EnableClientState(gl::VERTEX_ARRAY);
            }
        }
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

    /// `glDrawArrays`. A range past the end of the array is an error.
    pub fn draw_arrays(&mut self, mode: Primitive, first: usize, count: usize) -> Result<()> {
        // SAFETY: the scope opened with every array disabled and still borrows the one it enabled.
        unsafe { self.enabled.draw_arrays(self.painter, mode, first, count) }
    }

    /// `glDrawElements`. An index past the end of the array is an error.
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
