//! What client arrays may hold, and the checks that keep a draw inside them.

use super::compat;
use crate::error::{Error, Result};
use gl::types::{GLenum, GLint, GLsizei, GLuint};
use glam::{Vec2, Vec3, Vec4};
use std::ffi::CStr;

/// The `mode` of a draw call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u32)]
pub enum Primitive {
    /// `GL_POINTS`. Their size is `gl_PointSize` in a shader, or set with
    /// [`FixedFunction::point_size`](super::FixedFunction::point_size).
    Points = gl::POINTS,
    /// `GL_LINES`
    Lines = gl::LINES,
    /// `GL_LINE_STRIP`
    LineStrip = gl::LINE_STRIP,
    /// `GL_TRIANGLES`
    Triangles = gl::TRIANGLES,
    /// `GL_TRIANGLE_STRIP`
    TriangleStrip = gl::TRIANGLE_STRIP,
    /// `GL_TRIANGLE_FAN`
    TriangleFan = gl::TRIANGLE_FAN,
}

/// cocos2d's three vertex attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Attribute {
    /// `a_position`
    Position,
    /// `a_color`
    Color,
    /// `a_texCoord`
    TexCoord,
}

impl Attribute {
    pub(super) const ALL: [(Self, &CStr); 3] = [
        (Self::Position, c"a_position"),
        (Self::Color, c"a_color"),
        (Self::TexCoord, c"a_texCoord"),
    ];
}

mod sealed {
    /// Sealed, because GL reads as many bytes as these constants say.
    pub trait Layout {
        const COMPONENTS: super::GLint;
        const KIND: super::GLenum;
    }
}
pub(super) use sealed::Layout;

/// An element of a client array: `f32`, `Vec2`, `Vec3`, `Vec4`, or four normalised bytes.
pub trait VertexData: Layout {}

macro_rules! vertex_data {
    ($($element:ty => $components:literal x $kind:path),*) => {$(
        impl Layout for $element {
            const COMPONENTS: GLint = $components;
            const KIND: GLenum = $kind;
        }
        impl VertexData for $element {}
    )*};
}
vertex_data!(
    f32 => 1 x gl::FLOAT,
    Vec2 => 2 x gl::FLOAT,
    Vec3 => 3 x gl::FLOAT,
    Vec4 => 4 x gl::FLOAT,
    [u8; 4] => 4 x gl::UNSIGNED_BYTE
);

/// Vertex indices that remember their range, so that a draw can be checked without reading them.
#[derive(Clone, Debug, Default)]
pub struct Indices {
    indices: Vec<u32>,
    smallest: u32,
    vertices_needed: u64,
}

impl Indices {
    /// Takes the indices, in drawing order.
    pub fn new(indices: Vec<u32>) -> Self {
        let vertices_needed = indices.iter().max().map_or(0, |&largest| u64::from(largest) + 1);
        Self { smallest: indices.iter().copied().min().unwrap_or(0), indices, vertices_needed }
    }

    /// The indices.
    pub fn as_slice(&self) -> &[u32] {
        &self.indices
    }
}

/// The lengths of the arrays that a scope has enabled, by [`Attribute`].
pub(super) struct Enabled([usize; 3]);

impl Default for Enabled {
    /// Without positions nothing can be drawn; the other two need not be there.
    fn default() -> Self {
        Self([0, GLsizei::MAX as usize, GLsizei::MAX as usize])
    }
}

impl Enabled {
    pub(super) fn set(&mut self, attribute: Attribute, length: usize) {
        self.0[attribute as usize] = length.min(GLsizei::MAX as usize);
    }

    #[inline]
    fn check(&self, vertices_needed: u64, count: usize) -> Result<()> {
        let shortest = self.0[0].min(self.0[1]).min(self.0[2]);
        if vertices_needed > shortest as u64 || count > GLsizei::MAX as usize {
            return Err(overrun(vertices_needed, shortest));
        }
        Ok(())
    }

    /// `glDrawArrays`, if it stays inside every enabled array. Without `issue`, only the check.
    ///
    /// # Safety
    /// With `issue`, the context is current and exactly the recorded arrays are enabled and alive.
    #[inline]
    pub(super) unsafe fn draw_arrays(
        &self,
        issue: bool,
        mode: Primitive,
        first: usize,
        count: usize,
    ) -> Result<()> {
        self.check(first.saturating_add(count) as u64, count)?;
        if issue {
            // SAFETY: the range was just checked against the arrays that the caller vouches for.
            unsafe { gl::DrawArrays(mode as GLenum, first as GLint, count as GLsizei) };
        }
        Ok(())
    }

    /// `glDrawElements`, likewise.
    ///
    /// # Safety
    /// As for [`Self::draw_arrays`], and no element buffer is bound.
    pub(super) unsafe fn draw_elements(
        &self,
        issue: bool,
        mode: Primitive,
        indices: &Indices,
    ) -> Result<()> {
        let Indices { indices, smallest, vertices_needed } = indices;
        self.check(*vertices_needed, indices.len())?;
        if issue && !indices.is_empty() {
            // Giving the range spares the driver a scan for it.
            let (last, count) = ((vertices_needed - 1) as GLuint, indices.len() as GLsizei);
            let pointer = indices.as_ptr().cast();
            // SAFETY: the largest index was just checked, and `indices` outlives the call.
            unsafe {
                gl::DrawRangeElements(
                    mode as GLenum,
                    *smallest,
                    last,
                    count,
                    gl::UNSIGNED_INT,
                    pointer,
                )
            };
        }
        Ok(())
    }
}

#[cold]
fn overrun(needed: u64, shortest: usize) -> Error {
    Error::invalid(format!("a draw reads {needed} vertices, but its shortest array has {shortest}"))
}

/// Disables every array that a scope can enable. A scope does this when it opens as well as when
/// it ends, so even a leaked one cannot leave a dangling array to the next.
///
/// # Safety
/// The context is current.
pub(super) unsafe fn disable_all() {
    // SAFETY: the caller's promise; no pointers are involved.
    unsafe {
        compat::DisableClientState(gl::VERTEX_ARRAY);
        for (attribute, _) in Attribute::ALL {
            gl::DisableVertexAttribArray(attribute as GLuint);
        }
    }
}
