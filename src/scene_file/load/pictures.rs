//! Finding and decoding a scene's images and shaders. A file is read once, however it is spelt.

use super::table::{Item, read_as};
use super::text::Source;
use crate::base::{
    CONTENT_SCALE, ImageOptions, Result, Sampling, Stage, TargetFormat, Texture, Wrap, decode,
    files, unknown,
};
use crate::render::Program;
use crate::scene_file::Key;
use crate::scene_file::picture::{FileKind, Picture, SourceFile};
use crate::scene_file::value::Data;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_SHADER_BYTES: u64 = 1 << 20;
const MAX_PIXELS_IN_ALL: u64 = 1 << 28;

pub(super) struct Pictures<'a> {
    /// Images that need no file, by name.
    given: &'a [(&'a str, Vec<u8>)],
    stage: Stage,
    /// Until this is set, an image is a stand-in of the right size.
    decodes: bool,
    /// By their real paths, and whether the texels are taken as they are.
    loaded: BTreeMap<(PathBuf, bool), Picture>,
    /// The driver has a texture for each size that an image is padded to.
    counted: BTreeSet<(usize, [u32; 2])>,
    /// By their real paths, and whether they are vertex shaders.
    shaders: BTreeMap<(PathBuf, bool), Data>,
    pub(super) paths: BTreeSet<PathBuf>,
    pixels: u64,
    /// What the files take in memory, with their textures.
    pub(super) bytes: u64,
}

impl<'a> Pictures<'a> {
    pub(super) fn new(given: &'a [(&'a str, Vec<u8>)], stage: Stage) -> Self {
        Self {
            given,
            stage,
            decodes: false,
            loaded: BTreeMap::new(),
            counted: BTreeSet::new(),
            shaders: BTreeMap::new(),
            paths: BTreeSet::new(),
            pixels: 0,
            bytes: 0,
        }
    }

    /// For tables that are read only once, as they are appended to a scene.
    pub(super) fn decoding(stage: Stage) -> Self {
        Self { decodes: true, ..Self::new(&[], stage) }
    }

    /// The same for a second reading, if there are images to decode.
    pub(super) fn for_decoding(self) -> Option<Self> {
        (!self.loaded.is_empty()).then(|| Self { decodes: true, loaded: BTreeMap::new(), ..self })
    }

    /// `value` is a file's name, or a table with one.
    pub(super) fn load(&mut self, source: &Source<'_>, value: &Item<'_>) -> Result<Picture> {
        let (item, options) = read_options(value, self.stage.content_scale())?;
        // Both files of a pair are inputs, whichever is used.
        for item in ["file", "hd"].iter().filter_map(|&key| value.get_ref().get(key)) {
            self.find(source, item);
        }
        let name = item.get_ref().as_str().unwrap_or_default();
        let given = self.given.iter().find(|(given, _)| *given == name).map(|(_, bytes)| bytes);
        let (path, real) =
            given.map_or_else(|| self.find(source, item), |_| (name.into(), name.into()));
        let key = (real, options.is_raw());
        if !self.loaded.contains_key(&key) {
            let picture = match (given, self.decodes) {
                (Some(bytes), true) => {
                    Picture::decode(name, bytes.clone().into(), &self.stage, options)
                }
                (Some(bytes), false) => self.stand_in((decode::size_of(bytes)?, 0)),
                (None, true) => Picture::open(&path, name, &self.stage, options),
                (None, false) => self.stand_in(decode::measure(&path)?),
            };
            self.loaded.insert(key.clone(), picture?);
        }
        let picture = self.loaded[&key].with_options(options);
        let size = picture.texture.padded_size();
        if self.counted.insert((picture.texture.identity(), size)) {
            self.bytes += Texture::bytes_for(size);
        }
        Ok(picture)
    }

    fn stand_in(&mut self, ([width, height], file_bytes): ([u32; 2], u64)) -> Result<Picture> {
        self.pixels += u64::from(width) * u64::from(height);
        let pixels = self.pixels;
        ensure!(
            pixels <= MAX_PIXELS_IN_ALL,
            "the scene's pictures have {pixels} pixels, but the limit is {MAX_PIXELS_IN_ALL}"
        );
        self.bytes += file_bytes;
        let texture = Texture::target(width, height, TargetFormat::Rgba8)?
            .with_content_scale(self.stage.content_scale())?
            .made_for(self.stage.engine());
        let file = SourceFile::new("", FileKind::Image, Arc::default());
        Ok(Picture { texture, options: ImageOptions::default(), file })
    }

    pub(super) fn load_shader(
        &mut self,
        source: &Source<'_>,
        item: &Item<'_>,
        name: &str,
        is_vertex: bool,
    ) -> Result<Data> {
        let (path, real) = self.find(source, item);
        let real = (real, is_vertex);
        if !self.shaders.contains_key(&real) {
            let bytes = files::read(&path, MAX_SHADER_BYTES)?;
            self.bytes += 2 * bytes.len() as u64;
            // Only comments can be in another encoding, and those never reach the driver.
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            let title = path.display().to_string();
            let (program, kind) = if is_vertex {
                (Program::owned(&title, &text, ""), FileKind::VertexShader)
            } else {
                (Program::owned_for_sprite(&title, &text), FileKind::FragmentShader)
            };
            let file = SourceFile::new(name, kind, Arc::new(bytes));
            self.shaders.insert(real.clone(), Data::Shader(Box::new((program, file))));
        }
        Ok(self.shaders[&real].clone())
    }

    /// The path as `item` spells it, and the real one.
    fn find(&mut self, source: &Source<'_>, item: &Item<'_>) -> (PathBuf, PathBuf) {
        let name = item.get_ref().as_str().unwrap_or_default();
        let as_typed = source.text.get(item.span()).unwrap_or(name).trim_matches(['"', '\'']);
        let path = locate(source.path.parent().unwrap_or(Path::new("")), name, as_typed);
        self.paths.insert(path.clone());
        (path.clone(), path.canonicalize().unwrap_or(path))
    }
}

/// The name of the file for a scene of this content scale, and what a table says beside it.
fn read_options<'a>(item: &'a Item<'a>, scale: f32) -> Result<(&'a Item<'a>, ImageOptions)> {
    const KEYS: [&str; 8] =
        ["file", "hd", "content_scale", "filter", "wrap", "premultiplied", "padded", "node"];
    let (mut file, mut hd, mut options) = (None, None, ImageOptions::default());
    let Some(entries) = item.get_ref().as_table() else { return Ok((item, options)) };
    for (key, item) in entries {
        let wrap = |item| read_as(&Key::one_of::<Wrap>("wrap"), item);
        let flag = |key| read_as(&Key::flag(key), item).map(Some);
        match key.get_ref().as_ref() {
            key @ ("file" | "hd") if !item.get_ref().is_str() => {
                return Err(invalid!("`{key}` must be text in quotes"));
            }
            "file" => file = Some(item),
            "hd" => hd = Some(item),
            "content_scale" => {
                options.content_scale = Some(read_as(&Key::number(CONTENT_SCALE), item)?)
            }
            "filter" => {
                let filter: Sampling = read_as(&Key::one_of::<Sampling>("filter"), item)?;
                options.nearest = filter == Sampling::Nearest;
            }
            "wrap" => {
                options.wrap = match item.get_ref().as_array().map(|items| &items[..]) {
                    Some([s, t]) => [wrap(s)?, wrap(t)?],
                    _ => [wrap(item)?; 2],
                }
            }
            "premultiplied" => options.premultiplied = flag("premultiplied")?,
            "padded" => options.padded = flag("padded")?,
            "node" => return Err(invalid!("`node` takes no other keys beside it")),
            other => return Err(unknown("key", other, KEYS)),
        }
    }
    let file = file.ok_or_else(|| invalid!("`file` is missing"))?;
    let Some(hd) = hd else { return Ok((file, options)) };
    let own = options.content_scale.unwrap_or(1.0);
    let (used, own) = if scale > own { (hd, 2.0 * own) } else { (file, own) };
    Ok((used, ImageOptions { content_scale: Some(CONTENT_SCALE.check(own)?), ..options }))
}

/// A Windows path may have its backslashes escaped, or pasted as they are: TOML then reads the
/// `\b` of `images\badge.png` as a control character. The first reading that exists is taken.
fn locate(folder: &Path, name: &str, as_typed: &str) -> PathBuf {
    let forward = folder.join(name.replace('\\', "/"));
    if !as_typed.contains('\\') {
        return forward;
    }
    let pasted = folder.join(as_typed.replace("\\\\", "/").replace('\\', "/"));
    [folder.join(name), forward].into_iter().find(|path| path.is_file()).unwrap_or(pasted)
}
