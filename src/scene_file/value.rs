//! The values that keys take, and those that a node hands to tools.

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
    Shader(Box<(OwnedProgram, SourceFile)>),
    /// Numbers, and the samplers' images.
    Uniforms(Uniforms, BTreeMap<String, Value>),
    /// The live texture of the node with this name. A player swaps it for a `Texture`.
    Output(String),
    Texture(Texture),
}

/// The value of a [`Key`](super::Key). It converts from numbers, arrays of them, `bool` and `&str`.
#[derive(Clone, Debug)]
pub struct Value(pub(crate) Data);

impl Value {
    /// The images in a table of uniforms, or else the value itself.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        if let Data::Uniforms(_, images) = &self.0 { images.values().collect() } else { vec![self] }
    }

    /// Whether a scene file would spell the two alike.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.to_toml(true, None) == other.to_toml(true, None)
    }

    pub(crate) fn parts_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self(Data::Uniforms(_, images)) => images.values_mut().collect(),
            _ => vec![self],
        }
    }
}

/// The shortest decimal that reads back as `number`, so a saved scene says 0.1 and not 0.10000000149.
fn widen(number: f32) -> f64 {
    let short = number.to_string().parse().ok();
    short.filter(|&short: &f64| short as f32 == number).unwrap_or(number.into())
}

macro_rules! value_from {
    ($($([$size:ident])? |$from:ident: $source:ty| $data:expr;)*) => {$(
        impl$(<const $size: usize>)? From<$source> for Value {
            fn from($from: $source) -> Self {
                Self($data)
            }
        }
    )*};
}
value_from! {
    |flag: bool| Data::Flag(flag);
    |number: f32| Data::Number(widen(number));
    |number: f64| Data::Number(number);
    |number: i32| Data::Number(number.into());
    |count: usize| Data::Number(count as f64);
    |picture: Picture| Data::Picture(picture);
    |uniforms: Uniforms| Data::Uniforms(uniforms, BTreeMap::new());
    |text: &str| Data::Text(text.to_owned());
    |pair: Vec2| Data::Numbers(pair.to_array().map(widen).into());
    |rect: Rect| Data::Numbers(rect.to_array().map(widen).into());
    [N] |numbers: [f32; N]| Data::Numbers(numbers.map(widen).into());
    [N] |numbers: [i32; N]| Data::Numbers(numbers.map(f64::from).into());
    [N] |numbers: [u8; N]| Data::Numbers(numbers.map(f64::from).into());
    [N] |counts: [usize; N]| Data::Numbers(counts.map(|count| count as f64).into());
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

macro_rules! from_value {
    ($($target:ty: $pattern:pat => $result:expr;)*) => {$(
        impl FromValue for $target {
            fn from_value(value: &Value) -> Option<Self> {
                match &value.0 {
                    $pattern => $result,
                    _ => None,
                }
            }
        }
    )*};
}
from_value! {
    bool: Data::Flag(flag) => Some(*flag);
    f64: Data::Number(number) => Some(*number);
    f32: Data::Number(number) => Some(*number as f32);
    i32: Data::Number(number) => Some(*number as i32);
    u8: Data::Number(number) => Some(*number as u8);
    u32: Data::Number(number) => Some(*number as u32);
    usize: Data::Number(number) => Some(*number as usize);
    OwnedProgram: Data::Shader(shader) => Some(shader.0.clone());
    Uniforms: Data::Uniforms(uniforms, _) => Some(uniforms.clone());
    (Uniforms, BTreeMap<String, Texture>): Data::Uniforms(uniforms, images) => {
        let images = images.iter().map(|(name, image)| Some((name.clone(), Texture::from_value(image)?)));
        Some((uniforms.clone(), images.collect::<Option<_>>()?))
    };
    String: Data::Text(text) => Some(text.clone());
    Option<BlendFunc>: Data::Blend(blend_func) => Some(*blend_func);
    Vec2: Data::Numbers(numbers) => list(numbers).map(Vec2::from_array);
    Vec3: Data::Numbers(numbers) => list(numbers).map(Vec3::from_array);
    Rect: Data::Numbers(numbers) => list(numbers).map(|[x, y, width, height]| Rect::new(x, y, width, height));
    Texture: Data::Texture(texture) | Data::Picture(Picture { texture, .. }) => Some(texture.clone());
}

impl<T: FromValue, const N: usize> FromValue for [T; N] {
    fn from_value(value: &Value) -> Option<Self> {
        if let Data::Numbers(numbers) = &value.0 { list(numbers) } else { None }
    }
}

fn list<T: FromValue, const N: usize>(numbers: &[f64]) -> Option<[T; N]> {
    let items: Option<Vec<T>> =
        numbers.iter().map(|&number| T::from_value(&number.into())).collect();
    items?.try_into().ok()
}

/// Values in rows of equal length, from the bottom. Tools plot a single row as a curve.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet<T> {
    columns: usize,
    values: Vec<T>,
    unit: Option<&'static str>,
}

impl<T> Sheet<T> {
    /// Rows of `columns` values.
    pub fn new(columns: usize, values: Vec<T>) -> Self {
        Self { columns: columns.max(1), values, unit: None }
    }

    /// One row.
    pub fn row(values: Vec<T>) -> Self {
        Self::new(values.len(), values)
    }

    /// Names what the values are measured in, such as `"points"`, for the axes of a plot.
    #[must_use]
    pub fn with_unit(self, unit: &'static str) -> Self {
        Self { unit: Some(unit), ..self }
    }

    crate::accessors! {
        /// What the values are measured in, if that is known.
        unit: Option<&'static str> = unit;
        /// The length of a row.
        columns: usize = columns;
        /// All values, row by row.
        values: &[T] = values;
    }

    /// The number of whole rows.
    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }
}
