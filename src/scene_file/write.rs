//! A scene as TOML. Every number reads back with the same bits.

use super::file::{NodeEntry, VERSION};
use super::key::{BLEND_FACTORS, BLEND_PRESETS};
use super::picture::SourceFile;
use super::value::Data;
use super::{Args, Key, SceneFile, Value};
use crate::base::{ImageOptions, Rect};
use crate::render::BlendFunc;
use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

impl SceneFile {
    /// The text of the scene. Each file that it carries is named by `prefix` and its own name.
    pub(crate) fn to_toml(&self, prefix: &str) -> String {
        fmt::from_fn(|f| self.write(f, Some(prefix))).to_string()
    }

    /// One node's table with these keys. Its files are named as the scene named them.
    pub(crate) fn node_to_toml(&self, index: usize, args: &Args) -> String {
        fmt::from_fn(|f| self.write_node(f, &self.nodes[index], args, None)).to_string()
    }

    /// The values of all keys of all nodes and events.
    fn values(&self) -> impl Iterator<Item = &Value> {
        let of_nodes = self.nodes.iter().map(|node| &node.args);
        let all_args = of_nodes.chain(self.events.iter().map(|event| &event.args));
        all_args.flat_map(|args| &args.values).flat_map(|(_, value)| value.parts())
    }

    /// Every file that the text names, once.
    pub(crate) fn carried_files(&self) -> Vec<&SourceFile> {
        let pictures = self.values().filter_map(|value| match &value.0 {
            Data::Picture(picture) => Some((picture.file.name(), &picture.file)),
            Data::Shader(shader) => Some((shader.1.name(), &shader.1)),
            _ => None,
        });
        pictures.collect::<BTreeMap<_, _>>().into_values().collect()
    }

    fn write(&self, f: &mut Formatter<'_>, prefix: Option<&str>) -> fmt::Result {
        let SceneFile { stage, clear_color, frames, dt, seed, nodes, events, .. } = self;
        let floats = |value: Value| value.to_toml(false, None);
        let whole = |value: Value| value.to_toml(true, None);
        let dt: Vec<String> = dt.iter().map(|&dt| floats(dt.into())).collect();
        let dt = if let [only] = &dt[..] { only.clone() } else { format!("[{}]", dt.join(", ")) };

        writeln!(f, "version = {VERSION}")?;
        writeln!(f, "size = {}", Value::from(stage.size()).to_toml(true, None))?;
        writeln!(f, "content_scale = {}", floats(stage.content_scale().into()))?;
        writeln!(f, "projection = {}", whole(stage.projection().into()))?;
        writeln!(f, "engine = {}", whole(stage.engine().into()))?;
        if let Some(z_eye) = stage.own_z_eye {
            writeln!(f, "z_eye = {}", floats(z_eye.into()))?;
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
        writeln!(f, "clear_color = {}", floats((*clear_color).into()))?;
        writeln!(f, "frames = {frames}\ndt = {dt}\nseed = {seed}")?;

        for node in nodes.iter() {
            writeln!(f)?;
            self.write_node(f, node, &node.args, prefix)?;
        }
        for event in events.iter() {
            let node = &nodes[event.node];
            let call = &node.description.calls[event.call];
            writeln!(f, "\n[[event]]\nframe = {}", event.frame)?;
            writeln!(f, "node = {}\ncall = \"{}\"", quoted(&node.name), call.name)?;
            write_args(f, &event.args, &call.keys, prefix)?;
        }
        for (number, entry) in self.frame_entries.iter() {
            writeln!(f, "\n[[frame]]\nnumber = {number}")?;
            if let Some(dt) = entry.dt {
                writeln!(f, "dt = {}", floats(dt.into()))?;
            }
            write_ignore(f, &entry.ignore)?;
        }
        for (number, text) in self.left_out.iter() {
            writeln!(f, "\n[[frame]]\nnumber = {number}\nleft_out = {}", quoted(text))?;
        }
        Ok(())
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
    for (key, value) in keys.iter().filter_map(|key| Some((key, args.value(key.name)?))) {
        writeln!(f, "{} = {}", key.name, value.to_toml(key.is_whole(), prefix))?;
    }
    Ok(())
}

impl Value {
    /// With `whole`, a number that has no fraction is written without one. With no `prefix`, a file
    /// keeps the name that it was given.
    pub(crate) fn to_toml(&self, whole: bool, prefix: Option<&str>) -> String {
        let name = |file: &SourceFile| match prefix {
            Some(prefix) => quoted(&format!("{prefix}{}", file.name())),
            None => quoted(&file.given_name),
        };
        let number = |number: &f64| if whole { number.to_string() } else { format!("{number:?}") };
        match &self.0 {
            Data::Flag(flag) => flag.to_string(),
            Data::Number(single) => number(single),
            Data::Numbers(numbers) => {
                format!("[{}]", numbers.iter().map(number).collect::<Vec<_>>().join(", "))
            }
            Data::Text(text) => quoted(text),
            Data::Blend(blend_func) => blend_to_toml(*blend_func),
            Data::Picture(picture) => with_options(name(&picture.file), picture.options),
            Data::Shader(shader) => name(&shader.1),
            Data::Uniforms(uniforms, images) => {
                let numbers = uniforms.iter().map(|(name, numbers)| match numbers[..] {
                    [single] => (name, format!("{single:?}")),
                    _ => (name, format!("{numbers:?}")),
                });
                let images =
                    images.iter().map(|(name, image)| (name, image.to_toml(false, prefix)));
                let entries = numbers.chain(images).map(|(name, value)| {
                    let is_bare = name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
                    format!(" {} = {value}", if is_bare { name.clone() } else { quoted(name) })
                });
                format!("{{{} }}", entries.collect::<Vec<_>>().join(","))
            }
            Data::Output(name) => format!("{{ node = {} }}", quoted(name)),
            Data::Texture(texture) => quoted(&format!("{texture:?}")),
        }
    }
}

/// A preset's name, or else the two factors.
fn blend_to_toml(blend_func: Option<BlendFunc>) -> String {
    if let Some((name, _)) = BLEND_PRESETS.iter().find(|(_, preset)| *preset == blend_func) {
        return quoted(name);
    }
    let factors = blend_func.iter().flat_map(|blend_func| blend_func.factors());
    let known = factors.filter_map(|factor| BLEND_FACTORS.iter().find(|(_, it)| *it == factor));
    format!("[{}]", known.map(|(name, _)| quoted(name)).collect::<Vec<_>>().join(", "))
}

fn write_ignore(f: &mut Formatter<'_>, ignore: &[Rect]) -> fmt::Result {
    if ignore.is_empty() {
        return Ok(());
    }
    writeln!(f, "ignore = {:?}", ignore.iter().map(Rect::to_array).collect::<Vec<_>>())
}

/// An image's quoted name, in a table if there is more to say.
fn with_options(name: String, options: ImageOptions) -> String {
    let [s, t] = options.wrap.map(|wrap| Value::from(wrap).to_toml(false, None));
    let keys = [
        options.nearest.then(|| ", filter = \"nearest\"".to_owned()),
        options.wraps().then(|| format!(", wrap = [{s}, {t}]")),
        options.premultiplied.map(|flag| format!(", premultiplied = {flag}")),
        options.padded.map(|flag| format!(", padded = {flag}")),
        options.content_scale.map(|scale| format!(", content_scale = {scale:?}")),
    ];
    let keys: String = keys.into_iter().flatten().collect();
    if keys.is_empty() { name } else { format!("{{ file = {name}{keys} }}") }
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}
