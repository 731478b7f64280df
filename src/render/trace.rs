//! A record of the GL calls that nodes make, and of the vertices that they draw.

use super::arrays::{Attribute, Column, Indices, Primitive, VertexData};
use super::blend::{BlendFactor, BlendFunc};
use crate::base::{Mat4, Texture, Vec4};
use gl::types::{GLboolean, GLenum};
use std::ffi::c_void;
use std::fmt::{Debug, Display};
use std::sync::Arc;

/// How many numbers of a client array are printed, unless `has_whole_arrays` is set.
const SHOWN: usize = 8;

/// One call, as C would spell it.
#[derive(Clone, Debug)]
pub(crate) struct TracedCall {
    /// The id of the node that made the call.
    pub(crate) node: u64,
    pub(crate) text: String,
    pub(crate) draw: Option<Draw>,
}

/// What a draw call drew.
#[derive(Clone, Debug)]
pub(crate) struct Draw {
    pub(crate) mode: Primitive,
    /// The indices of the vertices, in drawing order.
    pub(crate) indices: Vec<u32>,
    /// The whole arrays, which the draws of a scope share. `tex_coords` is empty if the scope gave none.
    pub(crate) positions: Arc<[Vec4]>,
    pub(crate) tex_coords: Arc<[Vec4]>,
    /// The matrix from a position to clip space. It ignores anything else that the vertex shader does.
    pub(crate) to_clip: Mat4,
    /// Whether it went into a texture, and not into the frame.
    pub(crate) is_offscreen: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Trace {
    pub(crate) calls: Vec<TracedCall>,
    pub(crate) node: u64,
    /// Whether to print every number of a client array, at full precision.
    pub(crate) has_whole_arrays: bool,
    /// The identities of the textures named so far, in order of first use.
    textures: Vec<usize>,
    /// The open scope's arrays, by attribute, and its stack of matrices.
    pub(super) arrays: [Arc<[Vec4]>; 3],
    pub(super) to_clip: Vec<Mat4>,
    /// The blend function that the open scope inherited, until it sets its own or draws.
    pub(super) inherited_blend_func: Option<BlendFunc>,
}

impl Trace {
    pub(super) fn add(&mut self, function: &str, arguments: &[String]) {
        let text = format!("gl{function}({})", arguments.join(", "));
        self.calls.push(TracedCall { node: self.node, text, draw: None });
    }

    /// A scope starts with no arrays and one matrix.
    pub(super) fn open_scope(&mut self, inherited: BlendFunc) {
        self.inherited_blend_func = Some(inherited);
        self.arrays = Default::default();
        self.to_clip = vec![Mat4::IDENTITY];
    }

    pub(super) fn push_matrix(&mut self) {
        if let Some(&top) = self.to_clip.last() {
            self.to_clip.push(top);
        }
    }

    /// Returns a name such as `image 1, 64 x 64`. Textures are numbered from 1, in order of first use.
    pub(super) fn name_of(&mut self, texture: &Texture) -> String {
        let number = match self.textures.iter().position(|&known| known == texture.identity()) {
            Some(index) => index + 1,
            None => {
                self.textures.push(texture.identity());
                self.textures.len()
            }
        };
        let [width, height] = texture.size_in_pixels();
        let kind = if texture.is_target() { "target" } else { "image" };
        format!("{kind} {number}, {width} x {height}")
    }

    pub(super) fn set_array<V>(
        &mut self,
        attribute: Attribute,
        column: &Column<'_, V, impl VertexData>,
    ) {
        self.arrays[attribute as usize] =
            column.numbers().map(|numbers| padded(&numbers)).collect();
    }

    /// Attaches the drawn vertices to the latest call, which must be a draw.
    pub(super) fn drew(&mut self, mode: Primitive, indices: Vec<u32>, is_offscreen: bool) {
        let positions = self.arrays[Attribute::Position as usize].clone();
        let tex_coords = self.arrays[Attribute::TexCoord as usize].clone();
        let to_clip = self.to_clip.last().copied().unwrap_or_default();
        if let Some(call) = self.calls.last_mut() {
            call.draw = Some(Draw { mode, indices, positions, tex_coords, to_clip, is_offscreen });
        }
        self.note_inherited_blend_func();
    }

    /// Puts a comment before the latest call that names the inherited blend function. Without
    /// it, a reader would assume that the last `glBlendFunc` in the trace is in force, but the
    /// engine may have restored another.
    fn note_inherited_blend_func(&mut self) {
        let Some(blend_func) = self.inherited_blend_func.take() else { return };
        let [src, dst] = blend_func.factors().map(gl_name);
        let text = format!("/* in force: glBlendFunc({src}, {dst}) */");
        let before_draw = self.calls.len().saturating_sub(1);
        self.calls.insert(before_draw, TracedCall { node: self.node, text, draw: None });
    }

    pub(super) fn transform(&mut self, by: Mat4) {
        if let Some(matrix) = self.to_clip.last_mut() {
            *matrix *= by;
        }
    }
}

/// Pads a vertex to four numbers. As in GL, the missing ones come from (0, 0, 0, 1).
fn padded(numbers: &[f32]) -> Vec4 {
    let mut whole = Vec4::W;
    whole.as_mut()[..numbers.len()].copy_from_slice(numbers);
    whole
}

/// An argument of a GL call: `raw` is the value for GL, and `spelt` is the text for a trace.
pub(super) trait Argument {
    type Raw;
    fn raw(&self) -> Self::Raw;
    /// With `is_whole`, a client array shows all of its numbers, at full precision.
    fn spelt(&self, is_whole: bool) -> String;
}

/// A number that means nothing to a reader, such as a constant or a uniform's location, and its name.
#[derive(Clone, Copy)]
pub(super) struct Named<'a, T>(pub(super) T, pub(super) &'a dyn Display);

/// `constant!(gl::FLOAT)` is `GL_FLOAT`.
macro_rules! constant {
    ($module:ident::$name:ident) => {
        $crate::render::trace::Named($module::$name, &concat!("GL_", stringify!($name)))
    };
}
pub(super) use constant;

impl Argument for f32 {
    type Raw = f32;
    fn raw(&self) -> f32 {
        *self
    }
    fn spelt(&self, _: bool) -> String {
        short(*self)
    }
}

impl Argument for i32 {
    type Raw = i32;
    fn raw(&self) -> i32 {
        *self
    }
    fn spelt(&self, _: bool) -> String {
        self.to_string()
    }
}

impl Argument for u32 {
    type Raw = u32;
    fn raw(&self) -> u32 {
        *self
    }
    fn spelt(&self, _: bool) -> String {
        self.to_string()
    }
}

impl Argument for bool {
    type Raw = GLboolean;
    fn raw(&self) -> GLboolean {
        (*self).into()
    }
    fn spelt(&self, _: bool) -> String {
        gl_name(self)
    }
}

impl Argument for Attribute {
    type Raw = GLenum;
    fn raw(&self) -> GLenum {
        *self as GLenum
    }
    fn spelt(&self, _: bool) -> String {
        let (_, name) = Attribute::ALL[*self as usize];
        name.to_string_lossy().into()
    }
}

impl Argument for Primitive {
    type Raw = GLenum;
    fn raw(&self) -> GLenum {
        *self as GLenum
    }
    fn spelt(&self, _: bool) -> String {
        gl_name(self)
    }
}

impl Argument for BlendFactor {
    type Raw = GLenum;
    fn raw(&self) -> GLenum {
        *self as GLenum
    }
    fn spelt(&self, _: bool) -> String {
        gl_name(self)
    }
}

impl Argument for [f32] {
    type Raw = *const f32;
    fn raw(&self) -> *const f32 {
        self.as_ptr()
    }
    fn spelt(&self, _: bool) -> String {
        format!("{{{}}}", list(self.iter().copied()))
    }
}

impl Argument for [i32] {
    type Raw = *const i32;
    fn raw(&self) -> *const i32 {
        self.as_ptr()
    }
    fn spelt(&self, _: bool) -> String {
        format!("{{{}}}", list(self.iter().map(|&number| number as f32)))
    }
}

impl Argument for [u32] {
    type Raw = *const u32;
    fn raw(&self) -> *const u32 {
        self.as_ptr()
    }
    fn spelt(&self, _: bool) -> String {
        format!("{{{}}}", list(self.iter().map(|&number| number as f32)))
    }
}

impl Argument for Indices {
    type Raw = *const c_void;
    fn raw(&self) -> *const c_void {
        self.as_slice().as_ptr().cast()
    }
    fn spelt(&self, is_whole: bool) -> String {
        let indices = self.as_slice();
        client_array(is_whole, indices.len(), indices.iter().map(|&index| index as f32))
    }
}

impl<V, T: VertexData> Argument for Column<'_, V, T> {
    type Raw = *const c_void;
    fn raw(&self) -> *const c_void {
        self.start()
    }
    fn spelt(&self, is_whole: bool) -> String {
        client_array(is_whole, self.elements.len(), self.numbers().flatten())
    }
}

impl<T: Copy> Argument for Named<'_, T> {
    type Raw = T;
    fn raw(&self) -> T {
        self.0
    }
    fn spelt(&self, _: bool) -> String {
        self.1.to_string()
    }
}

/// `TriangleStrip` is `GL_TRIANGLE_STRIP`.
fn gl_name(value: impl Debug) -> String {
    let mut name = "GL_".to_owned();
    for (index, letter) in format!("{value:?}").char_indices() {
        if index > 0 && letter.is_ascii_uppercase() {
            name.push('_');
        }
        name.push(letter.to_ascii_uppercase());
    }
    name
}

fn client_array(is_whole: bool, length: usize, mut numbers: impl Iterator<Item = f32>) -> String {
    if is_whole {
        let numbers: Vec<_> = numbers.map(|number| number.to_string()).collect();
        return format!("[{length}]{{{}}}", numbers.join(", "));
    }
    let first = list(numbers.by_ref().take(SHOWN));
    let more = if numbers.next().is_some() { ", ..." } else { "" };
    format!("[{length}]{{{first}{more}}}")
}

fn list(numbers: impl Iterator<Item = f32>) -> String {
    numbers.map(short).collect::<Vec<_>>().join(", ")
}

/// Formats a number with three decimals, or three significant digits if it is below 1. A huge
/// number gets an exponent.
fn short(number: f32) -> String {
    if number.abs() >= 1e9 {
        return format!("{number:.2e}").replace(".00e", "e");
    }
    let text = if number.abs() < 1.0 { format!("{number:.2e}") } else { format!("{number:.3}") };
    // Parsing drops the trailing zeros, and adding 0 turns -0 into 0.
    (text.parse().unwrap_or(number) + 0.0).to_string()
}
