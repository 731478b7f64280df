//! GLSL ES programs as nodes hold them: source text, with no GL name.

use glam::{Mat4, Vec2, Vec3, Vec4};

/// A vertex and a fragment shader in GLSL ES 1.00, without `#version` or `precision` lines.
///
/// Each renderer compiles it on first use, with `highp` throughout. The attributes are
/// `a_position`, `a_color` and `a_texCoord`; the built-in uniforms are `CC_PMatrix`,
/// `CC_MVPMatrix` and `CC_Texture0` to `CC_Texture3`. Declare those you use.
#[derive(Clone, Copy, Debug)]
pub struct Program {
    pub(super) name: &'static str,
    pub(super) vertex: &'static str,
    pub(super) fragment: &'static str,
}

impl Program {
    /// Bare texels on a mesh in node space: cocos2d's `SHADER_NAME_POSITION_TEXTURE`.
    pub const POSITION_TEXTURE: Self = Self::new(
        "position_texture",
        include_str!("../../shaders/position_texture.vert"),
        include_str!("../../shaders/position_texture.frag"),
    );

    /// A program from two sources. Errors call it `name`.
    pub const fn new(name: &'static str, vertex: &'static str, fragment: &'static str) -> Self {
        Self { name, vertex, fragment }
    }

    /// A program for [`Sprite::draw_with`](crate::Sprite::draw_with). The fragment shader gets
    /// `v_texCoord`, with t = 0 at the top, and `v_fragmentColor`.
    pub const fn for_sprite(name: &'static str, fragment: &'static str) -> Self {
        Self::new(name, include_str!("../../shaders/sprite.vert"), fragment)
    }

    /// Static text never moves, so its place identifies it.
    pub(super) fn identity(&self) -> [usize; 4] {
        let Self { vertex, fragment, .. } = self;
        [vertex.as_ptr().addr(), vertex.len(), fragment.as_ptr().addr(), fragment.len()]
    }
}

/// The value of a uniform. It converts from each of the types it can hold.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Uniform {
    /// `int`
    Int(i32),
    /// `float`
    Float(f32),
    /// `vec2`
    Vec2(Vec2),
    /// `vec3`
    Vec3(Vec3),
    /// `vec4`
    Vec4(Vec4),
    /// `mat4`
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
