//! What client arrays may hold, and the checks that keep a draw inside them.

use super::trace::{Array, Constant, call, constant};
use super::{Painter, compat};
use crate::base::{Error, Result};
use gl::types::{GLint, GLsizei, GLuint};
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

impl Primitive {
    #[inline]
    fn constant(self) -> Constant {
        match self {
            Self::Points => constant!(gl::POINTS),
            Self::Lines => constant!(gl::LINES),
            Self::LineStrip => constant!(gl::LINE_STRIP),
            Self::Triangles => constant!(gl::TRIANGLES),
            Self::TriangleStrip => constant!(gl::TRIANGLE_STRIP),
            Self::TriangleFan => constant!(gl::TRIANGLE_FAN),
        }
    }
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
        /// Normalised bytes, and not floats.
        const IS_BYTES: bool;
        fn numbers(&self) -> Vec<f32>;
    }
}
use sealed::Layout;

/// An element of a client array: `f32`, `Vec2`, `Vec3`, `Vec4`, or four normalised bytes.
pub trait VertexData: Layout {}

macro_rules! vertex_data {
    ($($element:ty => $components:literal x $number:ty),*) => {$(
        impl Layout for $element {
            const COMPONENTS: GLint = $components;
            const IS_BYTES: bool = size_of::<$number>() == 1;
            fn numbers(&self) -> Vec<f32> {
                bytemuck::cast::<_, [$number; $components]>(*self).map(f32::from).into()
            }
        }
        impl VertexData for $element {}
    )*};
}
vertex_data!(f32 => 1 x f32, Vec2 => 2 x f32, Vec3 => 3 x f32, Vec4 => 4 x f32, [u8; 4] => 4 x u8);

/// One `T` of each element of a slice: the element itself, or a field of it.
pub(super) struct Column<'a, V, T> {
    elements: &'a [V],
    field: fn(&V) -> &T,
    offset: usize,
}

impl<'a, T: VertexData> Column<'a, T, T> {
    #[inline]
    pub(super) fn whole(elements: &'a [T]) -> Self {
        Self { elements, field: |element| element, offset: 0 }
    }
}

impl<'a, V, T: VertexData> Column<'a, V, T> {
    /// GL steps by a fixed stride, so the field must lie at the same place inside every element.
    #[inline]
    pub(super) fn of(elements: &'a [V], field: fn(&V) -> &T) -> Result<Self> {
        /// The least that a driver may allow.
        const LONGEST_STRIDE: usize = 2048;
        let offset_in = |element: &V| {
            std::ptr::from_ref(field(element))
                .addr()
                .wrapping_sub(std::ptr::from_ref(element).addr())
        };
        let offset = elements.first().map_or(0, offset_in);
        let is_inside = offset.checked_add(size_of::<T>()).is_some_and(|end| end <= size_of::<V>());
        if is_inside
            && size_of::<V>() <= LONGEST_STRIDE
            && elements.iter().all(|it| offset_in(it) == offset)
        {
            return Ok(Self { elements, field, offset });
        }
        Err(Error::invalid(format!(
            "an interleaved array needs the same field of each vertex, and vertices of at most {LONGEST_STRIDE} bytes"
        )))
    }

    /// Runs `point` with the size, type, stride and pointer of a pointer call.
    #[inline]
    pub(super) fn point(&self, point: impl FnOnce(GLint, Constant, GLsizei, Array<'_>)) {
        let kind = if T::IS_BYTES { constant!(gl::UNSIGNED_BYTE) } else { constant!(gl::FLOAT) };
        let stride = if size_of::<V>() == size_of::<T>() { 0 } else { size_of::<V>() as GLsizei };
        let start = self.elements.as_ptr().wrapping_byte_add(self.offset).cast();
        let numbers = |i: usize| (self.field)(&self.elements[i]).numbers();
        point(T::COMPONENTS, kind, stride, Array(start, self.elements.len(), &numbers));
    }
}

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
    #[inline]
    pub(super) fn set<V, T: VertexData>(
        &mut self,
        painter: &mut Painter<'_>,
        attribute: Attribute,
        column: &Column<'_, V, T>,
    ) {
        self.0[attribute as usize] = column.elements.len().min(GLsizei::MAX as usize);
        if let Some(trace) = &mut painter.trace {
            let whole = |element: &V| {
                let (mut whole, numbers) = (Vec4::W, (column.field)(element).numbers());
                whole.as_mut()[..numbers.len()].copy_from_slice(&numbers);
                whole
            };
            trace.arrays[attribute as usize] = column.elements.iter().map(whole).collect();
        }
    }

    #[inline]
    fn check(&self, vertices_needed: u64, count: usize) -> Result<()> {
        let shortest = self.0[0].min(self.0[1]).min(self.0[2]);
        if vertices_needed > shortest as u64 || count > GLsizei::MAX as usize {
            return Err(overrun(vertices_needed, shortest));
        }
        Ok(())
    }

    /// `glDrawArrays`, if it stays inside every enabled array.
    ///
    /// # Safety
    /// If the painter is live, exactly the recorded arrays are enabled and alive.
    #[inline]
    pub(super) unsafe fn draw_arrays(
        &self,
        painter: &mut Painter<'_>,
        mode: Primitive,
        first: usize,
        count: usize,
    ) -> Result<()> {
        self.check(first.saturating_add(count) as u64, count)?;
        // SAFETY: the range was just checked against the arrays that the caller vouches for.
        unsafe {
            call!(painter, gl::DrawArrays(mode.constant(), first as GLint, count as GLsizei))
        };
        if let Some(trace) = &mut painter.trace {
            let indices = (first as u32..(first + count) as u32).collect();
            trace.drew(mode, indices, !painter.open_targets.is_empty());
        }
        Ok(())
    }

    /// `glDrawElements`, likewise.
    ///
    /// # Safety
    /// As for [`Self::draw_arrays`], and no element buffer is bound.
    pub(super) unsafe fn draw_elements(
        &self,
        painter: &mut Painter<'_>,
        mode: Primitive,
        indices: &Indices,
    ) -> Result<()> {
        let Indices { indices, smallest, vertices_needed } = indices;
        self.check(*vertices_needed, indices.len())?;
        if indices.is_empty() {
            return Ok(());
        }
        // Giving the range spares the driver a scan for it.
        let (last, count) = ((vertices_needed - 1) as GLuint, indices.len() as GLsizei);
        let array = Array(indices.as_ptr().cast(), indices.len(), &|i| vec![indices[i] as f32]);
        let (kind, first) = (constant!(gl::UNSIGNED_INT), *smallest);
        // SAFETY: the largest index was just checked, and `indices` outlives the call.
        unsafe {
            call!(painter, gl::DrawRangeElements(mode.constant(), first, last, count, kind, array))
        };
        if let Some(trace) = &mut painter.trace {
            trace.drew(mode, indices.clone(), !painter.open_targets.is_empty());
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
        for array in [gl::VERTEX_ARRAY, compat::COLOR_ARRAY, compat::TEXTURE_COORD_ARRAY] {
            compat::DisableClientState(array);
        }
        for (attribute, _) in Attribute::ALL {
            gl::DisableVertexAttribArray(attribute as GLuint);
        }
    }
}
