//! Writing a scene as TOML. Every number reads back bit for bit.

use super::file::{NodeEntry, VERSION};
use super::key::{BLEND_FACTORS, BLEND_PRESETS};
use super::picture::SourceFile;
use super::value::{Data, name_of};
use super::{Args, Key, SceneFile, Uniforms, Value};
use crate::base::{ImageOptions, Rect};
use crate::render::BlendFunc;
use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

impl SceneFile {
    /// The text of the scene. The path of each image or shader is `prefix` followed by its name.
    pub(crate) fn to_toml(&self, prefix: &str) -> String {
        fmt::from_fn(|f| self.write(f, Some(prefix))).to_string()
    }

    /// The text of one node's table, with `args` as its keys. File paths stay as the scene gave them.
    pub(crate) fn node_to_toml(&self, index: usize, args: &Args) -> String {
        fmt::from_fn(|f| self.write_node(f, &self.nodes[index], args, None)).to_string()
    }

    /// The values of all keys of all nodes and events.
    fn values(&self) -> impl Iterator<Item = &Value> {
        let of_nodes = self.nodes.iter().map(|node| &node.args);
        let all_args = of_nodes.chain(self.events.iter().map(|event| &event.args));
        all_args.flat_map(|args| &args.values).flat_map(|(_, value)| value.parts())
    }

    /// The image and shader files that the scene uses, without duplicates.
    pub(crate) fn carried_files(&self) -> Vec<&SourceFile> {
        let mut by_name = BTreeMap::new();
        for value in self.values() {
            let file = match &value.0 {
                Data::Picture(picture) => &picture.file,
                Data::Shader(shader) => &shader.file,
                _ => continue,
            };
            by_name.insert(file.name(), file);
        }
        by_name.into_values().collect()
    }

    fn write(&self, f: &mut Formatter<'_>, prefix: Option<&str>) -> fmt::Result {
        self.write_top(f)?;
        for node in self.nodes.iter() {
            writeln!(f)?;
            self.write_node(f, node, &node.args, prefix)?;
        }
        for event in self.events.iter() {
            let node = &self.nodes[event.node];
            let call = &node.description.calls[event.call];
            writeln!(f, "\n[[event]]\nframe = {}", event.frame)?;
            writeln!(f, "node = {}\ncall = \"{}\"", quoted(&node.name), call.name)?;
            write_args(f, &event.args, &call.keys, prefix)?;
        }
        for (number, entry) in self.frame_entries.iter() {
            writeln!(f, "\n[[frame]]\nnumber = {number}")?;
            if let Some(dt) = entry.dt {
                writeln!(f, "dt = {}", with_fractions(dt))?;
            }
            write_ignore(f, &entry.ignore)?;
        }
        for (number, text) in self.left_out.iter() {
            writeln!(f, "\n[[frame]]\nnumber = {number}\nleft_out = {}", quoted(text))?;
        }
        Ok(())
    }

    fn write_top(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let stage = &self.stage;
        writeln!(f, "version = {VERSION}")?;
        writeln!(f, "size = {}", Value::from(stage.size()).to_short_toml())?;
        writeln!(f, "content_scale = {}", with_fractions(stage.content_scale()))?;
        writeln!(f, "projection = {}", quoted(name_of(stage.projection())))?;
        writeln!(f, "engine = {}", quoted(name_of(stage.engine())))?;

        // These are left out where they have their defaults.
        if let Some(z_eye) = stage.own_z_eye {
            writeln!(f, "z_eye = {}", with_fractions(z_eye))?;
        }
        let [width, height] = stage.size_in_pixels().map(|side| side as i32);
        if stage.size_in_pixels() != stage.win_size_in_pixels() {
            writeln!(f, "framebuffer = [{width}, {height}]")?;
        }
        if stage.viewport() != [0, 0, width, height] {
            writeln!(f, "viewport = {:?}", stage.viewport())?;
        }
        if let Some(bits) = self.color_bits {
            writeln!(f, "color_bits = {bits:?}")?;
        }
        write_ignore(f, &self.ignore)?;

        writeln!(f, "clear_color = {}", with_fractions(self.clear_color))?;
        writeln!(f, "frames = {}", self.frames)?;
        match *self.dt {
            [only] => writeln!(f, "dt = {}", with_fractions(only))?,
            _ => writeln!(f, "dt = {}", list(self.dt.iter().map(|&dt| with_fractions(dt))))?,
        }
        writeln!(f, "seed = {}", self.seed)
    }

    fn write_node(
        &self,
        f: &mut Formatter<'_>,
        node: &NodeEntry,
        args: &Args,
        prefix: Option<&str>,
    ) -> fmt::Result {
        writeln!(f, "[[node]]\nname = {}", quoted(&node.name))?;
        writeln!(f, "type = {}", quoted(node.description.name))?;
        if let Some(parent) = node.parent {
            writeln!(f, "parent = {}", quoted(&self.nodes[parent].name))?;
        }
        if node.added > 0 {
            writeln!(f, "added = {}", node.added)?;
        }
        if let Some(removed) = node.removed {
            writeln!(f, "removed = {removed}")?;
        }
        write_args(f, args, &node.description.keys, prefix)
    }
}

fn write_args(f: &mut Formatter, args: &Args, keys: &[Key], prefix: Option<&str>) -> fmt::Result {
    for key in keys {
        if let Some(value) = args.value(key.name) {
            writeln!(f, "{} = {}", key.name, value.to_toml(key.is_whole(), prefix))?;
        }
    }
    Ok(())
}

impl Value {
    /// The value as a person would type it, for messages and labels.
    pub(crate) fn to_short_toml(&self) -> String {
        self.to_toml(true, None)
    }

    /// The value as TOML. With `whole`, a whole number is written as `1` and not `1.0`. With a
    /// `prefix`, a file's path is the prefix and its hashed name. With none, the path stays as the
    /// scene gave it.
    pub(crate) fn to_toml(&self, whole: bool, prefix: Option<&str>) -> String {
        match &self.0 {
            Data::Flag(flag) => flag.to_string(),
            Data::Number(number) => number_to_toml(*number, whole),
            Data::Numbers(numbers) => {
                list(numbers.iter().map(|&number| number_to_toml(number, whole)))
            }
            Data::Text(text) => quoted(text),
            Data::Blend(blend_func) => blend_to_toml(*blend_func),
            Data::Picture(picture) => {
                with_options(file_to_toml(&picture.file, prefix), picture.options)
            }
            Data::Shader(shader) => file_to_toml(&shader.file, prefix),
            Data::Uniforms(uniforms, images) => uniforms_to_toml(uniforms, images, prefix),
            Data::Output(name) => format!("{{ node = {} }}", quoted(name)),
            Data::Texture(texture) => quoted(&format!("{texture:?}")),
        }
    }
}

/// The value as TOML, with whole numbers written as `1.0`.
fn with_fractions(value: impl Into<Value>) -> String {
    value.into().to_toml(false, None)
}

fn number_to_toml(number: f64, whole: bool) -> String {
    if whole { number.to_string() } else { format!("{number:?}") }
}

fn file_to_toml(file: &SourceFile, prefix: Option<&str>) -> String {
    match prefix {
        Some(prefix) => quoted(&format!("{prefix}{}", file.name())),
        None => quoted(&file.given_name),
    }
}

fn uniforms_to_toml(
    uniforms: &Uniforms,
    images: &BTreeMap<String, Value>,
    prefix: Option<&str>,
) -> String {
    let mut entries = Vec::new();
    for (name, numbers) in uniforms {
        let value = match numbers[..] {
            [single] => format!("{single:?}"),
            _ => format!("{numbers:?}"),
        };
        entries.push(format!(" {} = {value}", key_to_toml(name)));
    }
    for (name, image) in images {
        entries.push(format!(" {} = {}", key_to_toml(name), image.to_toml(false, prefix)));
    }
    format!("{{{} }}", entries.join(","))
}

/// A uniform's name as a TOML key. A name such as `lights[0].color` needs quotes.
fn key_to_toml(name: &str) -> String {
    let is_bare = name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if is_bare { name.to_owned() } else { quoted(name) }
}

/// A preset's name, or else the two factors.
fn blend_to_toml(blend_func: Option<BlendFunc>) -> String {
    if let Some((name, _)) = BLEND_PRESETS.iter().find(|(_, preset)| *preset == blend_func) {
        return quoted(name);
    }
    let factors = blend_func.iter().flat_map(|blend_func| blend_func.factors());
    let known = factors.filter_map(|factor| BLEND_FACTORS.iter().find(|(_, it)| *it == factor));
    list(known.map(|(name, _)| quoted(name)))
}

fn write_ignore(f: &mut Formatter<'_>, ignore: &[Rect]) -> fmt::Result {
    if ignore.is_empty() {
        return Ok(());
    }
    writeln!(f, "ignore = {:?}", ignore.iter().map(Rect::to_array).collect::<Vec<_>>())
}

/// An image as TOML: its quoted name, or an inline table if any option differs from its default.
fn with_options(name: String, options: ImageOptions) -> String {
    let mut keys = String::new();
    if options.nearest {
        keys += ", filter = \"nearest\"";
    }
    if options.wraps() {
        let [s, t] = options.wrap.map(|wrap| quoted(name_of(wrap)));
        keys += &format!(", wrap = [{s}, {t}]");
    }
    if let Some(premultiplied) = options.premultiplied {
        keys += &format!(", premultiplied = {premultiplied}");
    }
    if let Some(padded) = options.padded {
        keys += &format!(", padded = {padded}");
    }
    if let Some(scale) = options.content_scale {
        keys += &format!(", content_scale = {scale:?}");
    }
    if keys.is_empty() { name } else { format!("{{ file = {name}{keys} }}") }
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}
