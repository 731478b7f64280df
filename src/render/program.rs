//! GLSL ES programs as nodes hold them: source text, with no GL name.

use super::glsl::{self, Declared};
use super::uniforms::Type;
use crate::base::{Error, Result};
use glam::{Mat4, Vec2, Vec3, Vec4};
use std::collections::BTreeSet;
use std::sync::{Arc, Weak};

const COLOR_VERTEX: &str = include_str!("../../shaders/position_color.vert");
const SPRITE_VERTEX: &str = include_str!("../../shaders/sprite.vert");

/// A vertex and a fragment shader in GLSL ES 1.00, which need no `#version` or `precision` lines.
///
/// Each renderer compiles it on first use, with `highp` throughout. The attributes are
/// `a_position`, `a_color` and `a_texCoord`. The built-in uniforms are `CC_PMatrix`, `CC_MVPMatrix`
/// and `CC_Texture0` to `CC_Texture3`, and as in cocos2d-x a shader need not declare them.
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
        fn as_static(&self) -> Option<&'static str>;
        fn owner(&self) -> Option<super::Weak<str>>;
    }
}

/// What a [`Program`] can keep its source in: `&'static str` or `Arc<str>`.
pub trait Source: sealed::Text {}

impl Source for &'static str {}
impl sealed::Text for &'static str {
    fn as_static(&self) -> Option<&'static str> {
        Some(self)
    }

    fn owner(&self) -> Option<Weak<str>> {
        None
    }
}

impl Source for Arc<str> {}
impl sealed::Text for Arc<str> {
    fn as_static(&self) -> Option<&'static str> {
        None
    }

    fn owner(&self) -> Option<Weak<str>> {
        Some(Arc::downgrade(self))
    }
}

impl Program {
    /// Bare texels on a mesh in node space: cocos2d's `SHADER_NAME_POSITION_TEXTURE`.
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
    /// The uniforms that either shader declares, and the built-in ones that it uses.
    pub fn uniform_names(&self) -> Vec<String> {
        self.uniforms().into_iter().map(|known| known.name).collect()
    }

    /// Turns numbers into a value of the type that a shader declares `name` with. A name that is
    /// not declared, the wrong count of numbers, or a type that [`Uniform`] lacks is an error.
    /// [`ProgramScope::set_uniforms`](super::ProgramScope::set_uniforms) takes every type.
    pub fn uniform_from(&self, name: &str, numbers: &[f32]) -> Result<Uniform> {
        let uniforms = self.uniforms();
        let Some(Declared { kind, .. }) = uniforms.iter().find(|known| known.name == name) else {
            return Err(self.unknown(name));
        };
        Ok(match (kind.as_str(), numbers) {
            _ if !numbers.iter().all(|number| number.is_finite()) => {
                return Err(Error::invalid(format!("`{name}` must be finite")));
            }
            ("float", &[x]) => x.into(),
            ("int" | "bool", &[x]) if x.fract() == 0.0 => (x as i32).into(),
            ("vec2", [_, _]) => Vec2::from_slice(numbers).into(),
            ("vec3", [_, _, _]) => Vec3::from_slice(numbers).into(),
            ("vec4", [_, _, _, _]) => Vec4::from_slice(numbers).into(),
            ("mat4", _) if numbers.len() == 16 => Mat4::from_cols_slice(numbers).into(),
            _ => {
                return Err(Error::invalid(format!(
                    "`{name}` is declared as {kind}, and cannot be set to {numbers:?}"
                )));
            }
        })
    }

    /// Refuses numbers that the uniform `name` plainly cannot take, with no driver. What the text
    /// leaves in doubt is for [`ProgramScope::set_uniforms`](super::ProgramScope::set_uniforms).
    pub fn check_uniform(&self, name: &str, numbers: &[f32]) -> Result<()> {
        if !numbers.iter().all(|number| number.is_finite()) {
            return Err(Error::invalid(format!("`{name}` must be finite")));
        }
        self.check(name, Some(numbers))
    }

    /// The same for an image.
    pub fn check_sampler(&self, name: &str) -> Result<()> {
        self.check(name, None)
    }

    fn check(&self, name: &str, given: Option<&[f32]>) -> Result<()> {
        let sources = [self.vertex.as_ref(), self.fragment.as_ref()];
        // With no `main` it will not compile, and that is the fault to report.
        if !sources.iter().all(|source| glsl::mentions(source, "main")) {
            return Ok(());
        }
        let is_there = |word: &str| {
            word.parse::<u32>().is_ok() || sources.iter().any(|source| glsl::mentions(source, word))
        };
        if name.is_empty() || !glsl::words(name).all(is_there) {
            return Err(self.unknown(name));
        }
        // Under `#if` there may be several declarations, and one that fits is enough.
        let verdicts =
            self.uniforms().into_iter().filter(|known| known.name == name).map(|known| {
                Type::named(&known.kind).map_or(Ok(()), |kind| kind.check(name, known.most, given))
            });
        verdicts.reduce(Result::or).unwrap_or(Ok(()))
    }

    /// Whether a uniform is declared with a type that has no fractions.
    #[cfg(feature = "cli")]
    pub(crate) fn is_whole(&self, name: &str) -> bool {
        Type::likely(&self.uniforms(), name).is_whole()
    }

    fn unknown(&self, name: &str) -> Error {
        // Both shaders may declare a name.
        let names = BTreeSet::from_iter(self.uniform_names());
        let own = names.iter().map(String::as_str).filter(|known| !known.starts_with("CC_"));
        crate::base::spelling::unknown("uniform", name, own).at(self.name.as_ref())
    }

    pub(super) fn uniforms(&self) -> Vec<Declared> {
        [&self.vertex, &self.fragment]
            .into_iter()
            .flat_map(|source| glsl::uniforms(source.as_ref()))
            .collect()
    }

    /// The text does not move while it lives, so its place identifies it.
    pub(super) fn identity(&self) -> [usize; 4] {
        let (vertex, fragment) = (self.vertex.as_ref(), self.fragment.as_ref());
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
