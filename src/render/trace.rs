//! A record of the GL calls that nodes make, and of the vertices that they draw.
//!
//! [`call!`] makes a call and its record from the same arguments, so the two cannot part.

#![cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the commands read a trace"))]

use super::Primitive;
use gl::types::{GLboolean, GLenum, GLint, GLuint};
use glam::{Mat4, Vec4};
use std::ffi::c_void;
use std::sync::Arc;

/// An array shows this many of its numbers.
const SHOWN: usize = 8;

/// One call, as C would spell it.
#[derive(Clone, Debug)]
pub(crate) struct TracedCall {
    /// Tells the nodes of a scene apart.
    pub(crate) node: u64,
    pub(crate) text: String,
    pub(crate) draw: Option<Draw>,
}

/// What a draw call drew.
#[derive(Clone, Debug)]
pub(crate) struct Draw {
    pub(crate) mode: Primitive,
    /// Into the arrays, in drawing order.
    pub(crate) indices: Vec<u32>,
    /// Whole arrays, which the draws of a scope share. The second is empty if there is none.
    pub(crate) positions: Arc<[Vec4]>,
    pub(crate) tex_coords: Arc<[Vec4]>,
    /// From a position to clip space, unless the vertex shader does more than that.
    pub(crate) to_clip: Mat4,
    /// Whether it went into a texture, and not into the frame.
    pub(crate) is_offscreen: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Trace {
    pub(crate) calls: Vec<TracedCall>,
    pub(crate) node: u64,
    /// The open scope's arrays, by attribute, and its stack of matrices.
    pub(super) arrays: [Arc<[Vec4]>; 3],
    pub(super) to_clip: Vec<Mat4>,
}

impl Trace {
    #[cold]
    pub(super) fn add(&mut self, function: &str, arguments: &[String]) {
        let text = format!("gl{function}({})", arguments.join(", "));
        self.calls.push(TracedCall { node: self.node, text, draw: None });
    }

    /// Describes the latest call.
    #[cold]
    pub(super) fn drew(&mut self, mode: Primitive, indices: Vec<u32>, is_offscreen: bool) {
        let [positions, _, tex_coords] = self.arrays.clone();
        let to_clip = self.to_clip.last().copied().unwrap_or_default();
        let draw = Draw { mode, indices, positions, tex_coords, to_clip, is_offscreen };
        self.calls.last_mut().into_iter().for_each(|call| call.draw = Some(draw.clone()));
    }

    pub(super) fn transform(&mut self, by: Mat4) {
        self.to_clip.last_mut().into_iter().for_each(|matrix| *matrix *= by);
    }
}

/// Makes a GL call if `painter`'s draws reach GL, and records it if a trace is on. It must be used
/// inside `unsafe`. State that outlasts the frame is set `even_unseen`.
macro_rules! call {
    (even_unseen $painter:expr, $($call:tt)*) => { call!(if $painter.objects.is_some(); $painter, $($call)*) };
    (if $is_made:expr; $painter:expr, $module:ident::$function:ident($($argument:expr),*)) => {{
        #[allow(unused_imports, reason = "some calls have no arguments")]
        use $crate::render::trace::Argument;
        if let Some(trace) = &mut $painter.trace {
            trace.add(stringify!($function), &[$(($argument).spelt()),*]);
        }
        if $is_made {
            $module::$function($(($argument).raw()),*);
        }
    }};
    ($painter:expr, $($call:tt)*) => { call!(if $painter.is_live(); $painter, $($call)*) };
}
pub(super) use call;

/// A value as GL takes it, and as a reader would like it.
pub(super) trait Argument {
    type Raw;
    fn raw(&self) -> Self::Raw;
    fn spelt(&self) -> String;
}

macro_rules! arguments {
    ($($type:ty => $raw:ty, |$it:pat_param| $value:expr, $text:expr;)*) => {$(
        impl Argument for $type {
            type Raw = $raw;
            #[inline]
            #[allow(unused_variables, reason = "the pattern serves both")]
            fn raw(&self) -> $raw {
                let $it = self;
                $value
            }
            #[allow(unused_variables, reason = "the pattern serves both")]
            fn spelt(&self) -> String {
                let $it = self;
                $text
            }
        }
    )*};
}

/// One of GL's constants.
pub(super) struct Constant(pub(super) GLenum, pub(super) &'static str);
/// A program, a texture, a framebuffer or an attribute: its number in this context, and what it is.
pub(super) struct Object<'a>(pub(super) GLuint, pub(super) &'a dyn std::fmt::Display);
/// A uniform's location, and its name.
pub(super) struct Location<'a>(pub(super) GLint, pub(super) &'a str);
/// A client array: where it starts, its length, and its numbers.
pub(super) struct Array<'a>(
    pub(super) *const c_void,
    pub(super) usize,
    pub(super) &'a dyn Fn(usize) -> Vec<f32>,
);

arguments! {
    f32 => f32, |&number| number, short(number);
    i32 => i32, |&number| number, number.to_string();
    u32 => u32, |&number| number, number.to_string();
    bool => GLboolean, |&flag| flag.into(), if flag { "GL_TRUE" } else { "GL_FALSE" }.to_owned();
    [f32] => *const f32, |numbers| numbers.as_ptr(), format!("{{{}}}", list(numbers.iter().copied()));
    [i32] => *const i32, |numbers| numbers.as_ptr(), format!("{{{}}}", list(numbers.iter().map(|&it| it as f32)));
    [u32] => *const u32, |numbers| numbers.as_ptr(), format!("{{{}}}", list(numbers.iter().map(|&it| it as f32)));
    Constant => GLenum, |&Constant(value, name)| value, format!("GL_{name}");
    Object<'_> => GLuint, |&Object(name, what)| name, what.to_string();
    Location<'_> => GLint, |&Location(location, name)| location, name.to_owned();
    Array<'_> => *const c_void, |&Array(start, length, element)| start, {
        let first = Vec::from_iter((0..length).flat_map(element).take(SHOWN + 1));
        let more = if first.len() > SHOWN { ", ..." } else { "" };
        format!("[{length}]{{{}{more}}}", list(first.into_iter().take(SHOWN)))
    };
}

/// `constant!(gl::FLOAT)` is `GL_FLOAT`.
macro_rules! constant {
    ($module:ident::$name:ident) => {
        $crate::render::trace::Constant($module::$name, stringify!($name))
    };
}
pub(super) use constant;

fn list(numbers: impl Iterator<Item = f32>) -> String {
    Vec::from_iter(numbers.map(short)).join(", ")
}

/// Three decimals, or three digits of a number below 1.
fn short(number: f32) -> String {
    let text = if number.abs() < 1.0 { format!("{number:.2e}") } else { format!("{number:.3}") };
    (text.parse().unwrap_or(number) + 0.0).to_string()
}
