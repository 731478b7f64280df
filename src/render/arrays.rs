//! What client arrays may hold, and how GL is to read them.

use crate::base::{Result, Vec2, Vec3, Vec4};
use gl::types::{GLint, GLsizei};
use std::ffi::{CStr, c_void};
use std::ptr::from_ref;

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
        /// Whether the components are normalised bytes. Otherwise they are floats.
        const IS_BYTES: bool;
        fn numbers(&self) -> Vec<f32>;
    }
}
use sealed::Layout;

/// An element of a client array: `f32`, `Vec2`, `Vec3`, `Vec4`, or four normalised bytes.
pub trait VertexData: Layout {}

/// An element of a fixed-function vertex array: a `Vec2` or a `Vec3`.
pub trait PositionData: VertexData {}
impl PositionData for Vec2 {}
impl PositionData for Vec3 {}

/// An element of a colour array: four bytes, or a `Vec4` of floats from 0 to 1.
pub trait ColorData: VertexData {}
impl ColorData for [u8; 4] {}
impl ColorData for Vec4 {}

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
    pub(super) elements: &'a [V],
    field: fn(&V) -> &T,
    offset: usize,
}

impl<'a, T: VertexData> Column<'a, T, T> {
    pub(super) fn whole(elements: &'a [T]) -> Self {
        Self { elements, field: |element| element, offset: 0 }
    }
}

impl<'a, V, T: VertexData> Column<'a, V, T> {
    /// Selects one field of each element. GL steps by a fixed stride, so it is an error unless
    /// the field has the same offset inside every element.
    pub(super) fn of(elements: &'a [V], field: fn(&V) -> &T) -> Result<Self> {
        /// In bytes. This is the lowest limit on a stride that GL allows a driver to have.
        const LONGEST_STRIDE: usize = 2048;
        let offset_in = |it: &V| from_ref(field(it)).addr().wrapping_sub(from_ref(it).addr());
        let offset = elements.first().map_or(0, offset_in);
        let is_inside = offset.checked_add(size_of::<T>()).is_some_and(|end| end <= size_of::<V>());
        let is_same = elements.iter().all(|element| offset_in(element) == offset);
        ensure!(
            is_inside && is_same && size_of::<V>() <= LONGEST_STRIDE,
            "an interleaved array needs the same field of each vertex, and vertices of at most {LONGEST_STRIDE} bytes"
        );
        Ok(Self { elements, field, offset })
    }

    pub(super) fn start(&self) -> *const c_void {
        self.elements.as_ptr().wrapping_byte_add(self.offset).cast()
    }

    /// The stride in bytes, or 0, which tells GL that the array is tightly packed.
    pub(super) fn stride(&self) -> GLsizei {
        if size_of::<V>() == size_of::<T>() { 0 } else { size_of::<V>() as GLsizei }
    }

    /// The numbers of each element.
    pub(super) fn numbers(&self) -> impl Iterator<Item = Vec<f32>> {
        self.elements.iter().map(|element| (self.field)(element).numbers())
    }
}

/// Vertex indices that remember their range, so that a draw can be checked without reading them.
#[derive(Clone, Debug, Default)]
pub struct Indices {
    indices: Vec<u32>,
    pub(super) smallest: u32,
    /// The largest index plus 1, or 0 if there are no indices.
    pub(super) vertices_needed: u64,
}

impl Indices {
    /// Takes the indices, in drawing order.
    pub fn new(indices: Vec<u32>) -> Self {
        let vertices_needed = indices.iter().max().map_or(0, |&largest| u64::from(largest) + 1);
        let smallest = indices.iter().copied().min().unwrap_or(0);
        Self { indices, smallest, vertices_needed }
    }

    /// The indices.
    pub fn as_slice(&self) -> &[u32] {
        &self.indices
    }
}
