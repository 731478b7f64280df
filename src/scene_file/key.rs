//! The description of one key: what it may hold, and what it holds by default.

use super::value::{Choice, Data, Uniforms, Value};
use crate::base::{Engine, Error, Limit, Result, same_name, unknown};
use crate::render::{BlendFactor, BlendFunc};

pub(crate) const BLEND_PRESETS: [(&str, Option<BlendFunc>); 5] = [
    ("default", None),
    ("premultiplied", Some(BlendFunc::ALPHA_PREMULTIPLIED)),
    ("straight", Some(BlendFunc::ALPHA_NON_PREMULTIPLIED)),
    ("additive", Some(BlendFunc::ADDITIVE)),
    ("replace", Some(BlendFunc::DISABLE)),
];

pub(super) const BLEND_FACTORS: [(&str, BlendFactor); 10] = [
    ("zero", BlendFactor::Zero),
    ("one", BlendFactor::One),
    ("src_color", BlendFactor::SrcColor),
    ("one_minus_src_color", BlendFactor::OneMinusSrcColor),
    ("src_alpha", BlendFactor::SrcAlpha),
    ("one_minus_src_alpha", BlendFactor::OneMinusSrcAlpha),
    ("dst_color", BlendFactor::DstColor),
    ("one_minus_dst_color", BlendFactor::OneMinusDstColor),
    ("dst_alpha", BlendFactor::DstAlpha),
    ("one_minus_dst_alpha", BlendFactor::OneMinusDstAlpha),
];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Flag,
    /// One number, or a list of exactly `length`.
    Number {
        limit: Limit,
        whole: bool,
        length: Option<usize>,
    },
    Choice,
    Blend,
    Picture,
    Shader,
    /// A vertex shader. The string is the name of the key that holds its fragment shader.
    VertexShader(&'static str),
    /// Values for a shader's uniforms. The string is the name of the key that holds the shader.
    Uniforms(&'static str),
}

/// A key of a node or an argument of a call. It is required unless given a default or made optional.
///
/// From this one description come the checks at load time, the listing of `cocos-water nodes` and
/// the control in the viewer's panel.
#[derive(Clone, Debug)]
#[must_use]
pub struct Key {
    pub(crate) name: &'static str,
    pub(crate) kind: Kind,
    pub(crate) choices: Vec<&'static str>,
    pub(crate) default: Option<Value>,
    pub(crate) iphone_default: Option<Value>,
    pub(crate) required: bool,
    pub(crate) help: String,
    pub(crate) slider: Option<[f32; 2]>,
    pub(crate) is_color: bool,
    /// Whether this is a key that all sprites have, such as `opacity`, and not one of the effect's own.
    pub(crate) is_of_sprite: bool,
    /// Whether setting this key to `true`, or to a number other than 0, forces the tuned kernel.
    pub(crate) needs_tuned: bool,
}

impl Key {
    fn new(name: &'static str, kind: Kind) -> Self {
        Self {
            name,
            kind,
            choices: Vec::new(),
            default: None,
            iphone_default: None,
            required: true,
            help: String::new(),
            slider: None,
            is_color: false,
            is_of_sprite: false,
            needs_tuned: false,
        }
    }

    /// A number, with the limit's name and range.
    pub fn number(limit: Limit) -> Self {
        Self::new(limit.name(), Kind::Number { limit, whole: false, length: None })
    }

    /// A list of `length` numbers, each within the limit.
    pub fn numbers(limit: Limit, length: usize) -> Self {
        Self::new(limit.name(), Kind::Number { limit, whole: false, length: Some(length) })
    }

    /// `true` or `false`.
    pub fn flag(name: &'static str) -> Self {
        Self::new(name, Kind::Flag)
    }

    /// One of the names of `T`, in any letter case. It reads as a `T`.
    pub fn one_of<T: Choice>(name: &'static str) -> Self {
        let choices = T::NAMES.iter().map(|(name, _)| *name).collect();
        Self { choices, ..Self::new(name, Kind::Choice) }
    }

    /// Red, green and blue, each from 0 to 255. It reads as a `[u8; 3]`, and gets a colour picker.
    pub fn color(name: &'static str) -> Self {
        Self { is_color: true, ..Self::numbers(Limit::new(name, 0.0, 255.0), 3).whole() }
    }

    /// Red, green, blue and alpha, each from 0 to 1. It reads as a `[f32; 4]`, and gets a colour picker.
    pub fn rgba(name: &'static str) -> Self {
        Self { is_color: true, ..Self::numbers(Limit::new(name, 0.0, 1.0), 4) }
    }

    /// An image: a file name, a table with a `file` and its options, or `{ node = "name" }` for another
    /// node's live texture. It reads as a `Texture`.
    pub fn picture(name: &'static str) -> Self {
        Self::new(name, Kind::Picture)
    }

    /// The path of a fragment shader for a sprite. It reads as an
    /// [`OwnedProgram`](crate::render::OwnedProgram). `play` reloads the file when it changes, and a
    /// capture includes a copy of it.
    pub fn shader(name: &'static str) -> Self {
        Self::new(name, Kind::Shader)
    }

    /// The path of a vertex shader. `shader` names the key of the fragment shader. In that key's
    /// program, this file replaces the sprite's default vertex shader.
    pub fn vertex_shader(name: &'static str, shader: &'static str) -> Self {
        Self::new(name, Kind::VertexShader(shader)).optional()
    }

    /// A table of uniform values. `shader` names the key of the shader, which must declare these
    /// uniforms. The table reads as [`Uniforms`](super::Uniforms), or with the samplers' images as
    /// `(Uniforms, BTreeMap<String, Texture>)`. A `set` event changes only the uniforms that it names,
    /// but the node receives the whole table again.
    pub fn uniforms(name: &'static str, shader: &'static str) -> Self {
        Self::new(name, Kind::Uniforms(shader)).default(Uniforms::new())
    }

    /// `blend_func`: a preset or a pair of factors. It reads as an `Option<BlendFunc>`.
    pub fn blend_func() -> Self {
        Self::new("blend_func", Kind::Blend)
            .default(Value(Data::Blend(None)))
            .help("how it blends with what is behind")
            .of_sprite()
    }

    /// Refuses numbers with a fraction.
    pub fn whole(mut self) -> Self {
        if let Kind::Number { whole, .. } = &mut self.kind {
            *whole = true;
        }
        self
    }

    /// The value when a file gives none.
    pub fn default(self, value: impl Into<Value>) -> Self {
        Self { default: Some(value.into()), required: false, ..self }
    }

    /// Another default for scenes on cocos2d-iphone.
    pub(crate) fn default_on_iphone(self, value: impl Into<Value>) -> Self {
        Self { iphone_default: Some(value.into()), ..self }
    }

    pub(crate) fn default_on(&self, engine: Engine) -> Option<&Value> {
        if engine == Engine::Cocos2dIphone && self.iphone_default.is_some() {
            return self.iphone_default.as_ref();
        }
        self.default.as_ref()
    }

    pub(super) fn of_sprite(self) -> Self {
        Self { is_of_sprite: true, ..self }
    }

    /// Lets a file leave the key out, without giving the key a default.
    pub fn optional(self) -> Self {
        Self { required: false, ..self }
    }

    /// A few words for `cocos-water nodes` and the panel.
    pub fn help(self, help: &'static str) -> Self {
        Self { help: help.to_owned(), ..self }
    }

    /// Sets the help to the first sentence of a doc comment, for [`settings!`](crate::settings).
    #[doc(hidden)]
    pub fn help_from_doc(self, doc: &str) -> Self {
        let sentence = doc.split_once(". ").map_or(doc, |(first, _)| first);
        let mut help = sentence.trim().trim_end_matches('.').to_owned();
        if let Some(initial) = help.get_mut(..1) {
            initial.make_ascii_lowercase();
        }
        Self { help, ..self }
    }

    /// The useful part of the range, for the panel's slider.
    pub fn slider(self, min: f32, max: f32) -> Self {
        Self { slider: Some([min, max]), ..self }
    }

    pub(crate) fn is_whole(&self) -> bool {
        matches!(self.kind, Kind::Number { whole: true, .. })
    }

    /// Describes the values that the key accepts, such as "a whole number".
    pub(crate) fn expects(&self) -> String {
        match self.kind {
            Kind::Flag => "true or false".to_owned(),
            Kind::Number { limit, whole, length } => {
                let noun = if whole { "whole number" } else { "number" };
                let shape = match length {
                    Some(length) => format!("a list of {length} {noun}s"),
                    None => format!("a {noun}"),
                };
                let is_free = limit == Limit::finite(self.name);
                if is_free { shape } else { format!("{shape}, {}", limit.allowed()) }
            }
            Kind::Choice => format!("one of {}", self.choices.join(", ")),
            Kind::Blend => {
                let presets = BLEND_PRESETS.map(|(name, _)| name).join(", ");
                format!("one of {presets}, or a list of two GL factors")
            }
            Kind::Shader | Kind::VertexShader(_) => "a file name".to_owned(),
            Kind::Uniforms(_) => {
                "a table of numbers, flat lists and images, such as { u_amount = 0.5 }".to_owned()
            }
            Kind::Picture => {
                "a file name, { file = \"name\", ... } or { node = \"name\" }".to_owned()
            }
        }
    }

    pub(super) fn wrong_kind(&self) -> Error {
        invalid!("`{}` must be {}", self.name, self.expects())
    }

    /// Returns the value, in its proper spelling, if the key can hold it.
    pub(super) fn check(&self, Value(data): Value) -> Result<Value> {
        match (self.kind, &data) {
            (Kind::Flag, Data::Flag(_))
            | (Kind::Blend, Data::Blend(_))
            | (Kind::Shader | Kind::VertexShader(_), Data::Shader(..))
            | (Kind::Uniforms(_), Data::Uniforms(..))
            | (Kind::Picture, Data::Picture(_) | Data::Output(_)) => {}
            (Kind::Number { limit, whole, length: None }, Data::Number(number)) => {
                check_number(limit, whole, *number)?
            }
            (Kind::Number { limit, whole, length }, Data::Numbers(all))
                if length == Some(all.len()) =>
            {
                for &number in all {
                    check_number(limit, whole, number)?;
                }
            }
            (Kind::Choice, Data::Text(text)) => {
                let choices = self.choices.iter().map(|&choice| (choice, choice));
                return look_up(self.name, text, choices).map(Value::from);
            }
            (Kind::Blend, Data::Text(text)) => {
                return look_up(self.name, text, BLEND_PRESETS.into_iter())
                    .map(|preset| Value(Data::Blend(preset)));
            }
            _ => return Err(self.wrong_kind()),
        }
        Ok(Value(data))
    }
}

pub(super) fn check_number(limit: Limit, whole: bool, number: f64) -> Result<()> {
    if limit.check(number as f32).is_err() {
        // The message shows the `f64`, since rounding to `f32` could change the number that was typed.
        return Err(limit.refuse(format!("{number:?}").trim_end_matches(".0")));
    }
    if whole && number.fract() != 0.0 {
        return Err(Error::out_of_range(limit.name(), number, "a whole number"));
    }
    Ok(())
}

/// The entry of `table` that has this name in any letter case.
pub(crate) fn look_up<'a, T>(
    what: &str,
    name: &str,
    table: impl Iterator<Item = (&'a str, T)> + Clone,
) -> Result<T> {
    let found = table.clone().find(|(known, _)| same_name(known, name));
    found.map(|(_, item)| item).ok_or_else(|| unknown(what, name, table.map(|(known, _)| known)))
}
