//! GLSL ES programs as nodes hold them: source text only. The renderer owns the compiled GL objects.

use super::glsl::{self, Declarations};
use crate::base::{Mat4, Vec2, Vec3, Vec4};
use std::sync::{Arc, Weak};

const COLOR_VERTEX: &str = include_str!("../../shaders/position_color.vert");
const SPRITE_VERTEX: &str = include_str!("../../shaders/sprite.vert");

/// A vertex and a fragment shader in GLSL ES 1.00, which need no `#version` or `precision` lines.
///
/// Each renderer compiles it on first use, with `highp` throughout. The attributes are
/// `a_position`, `a_color` and `a_texCoord`. It gets cocos2d-x's built-in uniforms, such as
/// `CC_MVPMatrix`, `CC_Time` and `CC_Texture0`, and need not declare them. `CC_Time.y` is the scene's
/// time in seconds. `docs/node-reference.md` lists them all.
///
/// A plain `Program` is static text, and can be a constant. An [`OwnedProgram`] holds text that
/// was made or read while running.
#[derive(Clone, Copy, Debug)]
pub struct Program<Text = &'static str> {
    pub(super) name: Text,
    /// What errors call the vertex shader, which may have a file of its own.
    pub(super) vertex_name: Text,
    pub(super) vertex: Text,
    pub(super) fragment: Text,
}

/// A [`Program`] that owns its source. Clones share it, and a renderer frees what it compiled when
/// the last of them has gone.
pub type OwnedProgram = Program<Arc<str>>;

mod sealed {
    pub trait Text: AsRef<str> {
        /// Tells the renderer when the text has been freed. It is `None` for static text, which never is.
        fn owner(&self) -> Option<super::Weak<str>> {
            None
        }
    }
}

/// What a [`Program`] can keep its source in: `&'static str` or `Arc<str>`.
pub trait Source: sealed::Text {}

impl Source for &'static str {}
impl sealed::Text for &'static str {}

impl Source for Arc<str> {}
impl sealed::Text for Arc<str> {
    fn owner(&self) -> Option<Weak<str>> {
        Some(Arc::downgrade(self))
    }
}

impl Program {
    /// A texture with no tint, on a mesh in node space: cocos2d's `SHADER_NAME_POSITION_TEXTURE`.
    pub const POSITION_TEXTURE: Self = Self::new(
        "position_texture",
        include_str!("../../shaders/position_texture.vert"),
        include_str!("../../shaders/position_texture.frag"),
    );

    /// The colours of the vertices alone: `SHADER_NAME_POSITION_COLOR`.
    pub const POSITION_COLOR: Self = Self::new(
        "position_color",
        COLOR_VERTEX,
        include_str!("../../shaders/position_color.frag"),
    );

    /// Texels times the colours of the vertices: `SHADER_NAME_POSITION_TEXTURE_COLOR`.
    pub const POSITION_TEXTURE_COLOR: Self = Self::new(
        "position_texture_color",
        COLOR_VERTEX,
        include_str!("../../shaders/sprite.frag"),
    );

    /// A program from two sources. Errors call it `name`.
    pub const fn new(name: &'static str, vertex: &'static str, fragment: &'static str) -> Self {
        Self { name, vertex_name: name, vertex, fragment }
    }

    /// A program for [`Sprite::draw_with`](crate::Sprite::draw_with). The fragment shader gets
    /// `v_texCoord`, with t = 0 at the top, and `v_fragmentColor`.
    pub const fn for_sprite(name: &'static str, fragment: &'static str) -> Self {
        Self::new(name, SPRITE_VERTEX, fragment)
    }
}

impl OwnedProgram {
    /// A program with copies of two sources. The driver's log gets `name` in front of its line
    /// numbers, so a file's path is a good name.
    pub fn owned(name: &str, vertex: &str, fragment: &str) -> Self {
        Self {
            name: name.into(),
            vertex_name: name.into(),
            vertex: vertex.into(),
            fragment: fragment.into(),
        }
    }

    /// [`Program::for_sprite`], with a copy of the source.
    pub fn owned_for_sprite(name: &str, fragment: &str) -> Self {
        Self::owned(name, SPRITE_VERTEX, fragment)
    }

    pub(crate) fn with_vertex_shader_of(self, other: Self) -> Self {
        Self { vertex_name: other.vertex_name, vertex: other.vertex, ..self }
    }
}

impl<Text: Source> Program<Text> {
    /// Returns the type that the shaders declare a uniform with, such as `vec3` or `float[]`. A
    /// built-in uniform counts if it is used. Macros are not expanded, so the answer may be wrong
    /// for a shader that declares its uniforms through them.
    pub fn uniform_type(&self, name: &str) -> Option<String> {
        self.uniforms().remove(name)
    }

    pub(super) fn uniforms(&self) -> Declarations {
        [&self.vertex, &self.fragment].iter().flat_map(|it| glsl::uniforms(it.as_ref())).collect()
    }

    /// Identifies the program by the address and length of each source. The text never moves while it lives.
    pub(super) fn identity(&self) -> [usize; 4] {
        let vertex = self.vertex.as_ref();
        let fragment = self.fragment.as_ref();
        [vertex.as_ptr().addr(), vertex.len(), fragment.as_ptr().addr(), fragment.len()]
    }
}

/// The value of a uniform. It converts from each of the types it can hold.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Uniform {
    Int(i32),
    Float(f32),
    Vec2(Vec2),
    Vec3(Vec3),
    Vec4(Vec4),
    Mat4(Mat4),
}

macro_rules! uniform_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Uniform {
            fn from(value: $source) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}
uniform_from!(i32 => Int, f32 => Float, Vec2 => Vec2, Vec3 => Vec3, Vec4 => Vec4, Mat4 => Mat4);
