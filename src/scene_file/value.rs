//! The values that keys take, and how they convert to and from Rust types.

use super::picture::{Picture, SourceFile};
use crate::base::{Engine, Projection, Rect, Sampling, Texture, Vec2, Vec3, Wrap};
use crate::render::{BlendFunc, OwnedProgram};
use std::collections::BTreeMap;

/// The numbers of each uniform, by name; see [`Key::uniforms`](super::Key::uniforms).
pub type Uniforms = BTreeMap<String, Vec<f32>>;

#[derive(Clone, Debug)]
pub(crate) enum Data {
    Flag(bool),
    Number(f64),
    Numbers(Vec<f64>),
    Text(String),
    Blend(Option<BlendFunc>),
    Picture(Picture),
    Shader(Box<Shader>),
    /// Numbers, and the samplers' images.
    Uniforms(Uniforms, BTreeMap<String, Value>),
    /// The live texture of the node with this name. A player swaps it for a `Texture`.
    Output(String),
    Texture(Texture),
}

/// A shader key's value: the GL program, and the source file that the key names.
#[derive(Clone, Debug)]
pub(crate) struct Shader {
    pub(crate) program: OwnedProgram,
    pub(crate) file: SourceFile,
}

/// The value of a [`Key`](super::Key). It converts from numbers, arrays of them, `bool` and `&str`.
#[derive(Clone, Debug)]
pub struct Value(pub(crate) Data);

impl Value {
    /// The values in which to look for images: those of a table of uniforms, or else the value itself.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        if let Data::Uniforms(_, images) = &self.0 { images.values().collect() } else { vec![self] }
    }

    /// Whether the two values would be written as the same TOML.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.to_short_toml() == other.to_short_toml()
    }

    pub(crate) fn parts_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self(Data::Uniforms(_, images)) => images.values_mut().collect(),
            _ => vec![self],
        }
    }
}

/// Converts to `f64` through the shortest decimal that reads back as `number`, so that a saved scene
/// says 0.1 and not 0.10000000149.
fn widen(number: f32) -> f64 {
    match number.to_string().parse::<f64>() {
        Ok(short) if short as f32 == number => short,
        _ => number.into(),
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self(Data::Flag(flag))
    }
}

impl From<f32> for Value {
    fn from(number: f32) -> Self {
        Self(Data::Number(widen(number)))
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self(Data::Number(number))
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Self {
        Self(Data::Number(number.into()))
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self(Data::Number(count as f64))
    }
}

impl From<Picture> for Value {
    fn from(picture: Picture) -> Self {
        Self(Data::Picture(picture))
    }
}

impl From<Uniforms> for Value {
    fn from(uniforms: Uniforms) -> Self {
        Self(Data::Uniforms(uniforms, BTreeMap::new()))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self(Data::Text(text.to_owned()))
    }
}

impl From<Vec2> for Value {
    fn from(pair: Vec2) -> Self {
        Self(Data::Numbers(pair.to_array().map(widen).into()))
    }
}

impl From<Rect> for Value {
    fn from(rect: Rect) -> Self {
        Self(Data::Numbers(rect.to_array().map(widen).into()))
    }
}

impl<const N: usize> From<[f32; N]> for Value {
    fn from(numbers: [f32; N]) -> Self {
        Self(Data::Numbers(numbers.map(widen).into()))
    }
}

impl<const N: usize> From<[i32; N]> for Value {
    fn from(numbers: [i32; N]) -> Self {
        Self(Data::Numbers(numbers.map(f64::from).into()))
    }
}

impl<const N: usize> From<[u8; N]> for Value {
    fn from(numbers: [u8; N]) -> Self {
        Self(Data::Numbers(numbers.map(f64::from).into()))
    }
}

impl<const N: usize> From<[usize; N]> for Value {
    fn from(counts: [usize; N]) -> Self {
        Self(Data::Numbers(counts.map(|count| count as f64).into()))
    }
}

/// An enum whose variants a scene file names; see [`Key::one_of`](super::Key::one_of).
pub trait Choice: Copy + PartialEq + 'static {
    /// Each name, with the variant that it stands for.
    const NAMES: &[(&str, Self)];
}

pub(crate) fn name_of<T: Choice>(choice: T) -> &'static str {
    T::NAMES.iter().find(|(_, known)| *known == choice).map_or("", |(name, _)| name)
}

impl<T: Choice> From<T> for Value {
    fn from(choice: T) -> Self {
        name_of(choice).into()
    }
}

impl<T: Choice> FromValue for T {
    fn from_value(value: &Value) -> Option<Self> {
        let Data::Text(text) = &value.0 else { return None };
        T::NAMES.iter().find(|(name, _)| name == text).map(|(_, choice)| *choice)
    }
}

impl Choice for Projection {
    const NAMES: &[(&str, Self)] = &[("3d", Self::Perspective), ("2d", Self::Orthographic)];
}

impl Choice for Sampling {
    const NAMES: &[(&str, Self)] = &[("linear", Self::Linear), ("nearest", Self::Nearest)];
}

impl Choice for Wrap {
    const NAMES: &[(&str, Self)] =
        &[("clamp", Self::Clamp), ("repeat", Self::Repeat), ("mirror", Self::Mirror)];
}

impl Choice for Engine {
    const NAMES: &[(&str, Self)] =
        &[("cocos2d-x", Self::Cocos2dX), ("cocos2d-iphone", Self::Cocos2dIphone)];
}

/// A type that a [`Value`] can be read as. The key has already checked the range.
pub trait FromValue: Sized {
    /// `None` if the value is of another kind.
    fn from_value(value: &Value) -> Option<Self>;
}

impl FromValue for bool {
    fn from_value(value: &Value) -> Option<Self> {
        let Data::Flag(flag) = &value.0 else { return None };
        Some(*flag)
    }
}

impl FromValue for f64 {
    fn from_value(value: &Value) -> Option<Self> {
        let Data::Number(number) = &value.0 else { return None };
        Some(*number)
    }
}

impl FromValue for f32 {
    fn from_value(value: &Value) -> Option<Self> {
        f64::from_value(value).map(|number| number as Self)
    }
}

impl FromValue for i32 {
    fn from_value(value: &Value) -> Option<Self> {
        f64::from_value(value).map(|number| number as Self)
    }
}

impl FromValue for u8 {
    fn from_value(value: &Value) -> Option<Self> {
        f64::from_value(value).map(|number| number as Self)
    }
}

impl FromValue for u32 {
    fn from_value(value: &Value) -> Option<Self> {
        f64::from_value(value).map(|number| number as Self)
    }
}

impl FromValue for usize {
    fn from_value(value: &Value) -> Option<Self> {
        f64::from_value(value).map(|number| number as Self)
    }
}

impl FromValue for OwnedProgram {
    fn from_value(value: &Value) -> Option<Self> {
        let Data::Shader(shader) = &value.0 else { return None };
        Some(shader.program.clone())
    }
}

impl FromValue for Uniforms {
    fn from_value(value: &Value) -> Option<Self> {
        let Data::Uniforms(uniforms, _) = &value.0 else { return None };
        Some(uniforms.clone())
    }
}

impl FromValue for (Uniforms, BTreeMap<String, Texture>) {
    fn from_value(value: &Value) -> Option<Self> {
        let Data::Uniforms(uniforms, images) = &value.0 else { return None };
        let mut textures = BTreeMap::new();
        for (name, image) in images {
            textures.insert(name.clone(), Texture::from_value(image)?);
        }
        Some((uniforms.clone(), textures))
    }
}

impl FromValue for String {
    fn from_value(value: &Value) -> Option<Self> {
        let Data::Text(text) = &value.0 else { return None };
        Some(text.clone())
    }
}

impl FromValue for Option<BlendFunc> {
    fn from_value(value: &Value) -> Option<Self> {
        let Data::Blend(blend_func) = &value.0 else { return None };
        Some(*blend_func)
    }
}

impl FromValue for Vec2 {
    fn from_value(value: &Value) -> Option<Self> {
        <[f32; 2]>::from_value(value).map(Self::from_array)
    }
}

impl FromValue for Vec3 {
    fn from_value(value: &Value) -> Option<Self> {
        <[f32; 3]>::from_value(value).map(Self::from_array)
    }
}

impl FromValue for Rect {
    fn from_value(value: &Value) -> Option<Self> {
        let [x, y, width, height] = <[f32; 4]>::from_value(value)?;
        Some(Self::new(x, y, width, height))
    }
}

impl FromValue for Texture {
    fn from_value(value: &Value) -> Option<Self> {
        match &value.0 {
            Data::Texture(texture) => Some(texture.clone()),
            Data::Picture(picture) => Some(picture.texture.clone()),
            _ => None,
        }
    }
}

impl<T: FromValue, const N: usize> FromValue for [T; N] {
    fn from_value(value: &Value) -> Option<Self> {
        let Data::Numbers(numbers) = &value.0 else { return None };
        let items: Option<Vec<T>> =
            numbers.iter().map(|&number| T::from_value(&number.into())).collect();
        items?.try_into().ok()
    }
}
