//! Finding and decoding a scene's images and shaders. Different paths to the same file share one copy.

use super::table::{Item, one_or_many, read_as};
use super::text::Source;
use crate::base::{
    CONTENT_SCALE, ImageOptions, Result, Sampling, Stage, TargetFormat, Texture, Wrap, decode,
    files, unknown,
};
use crate::render::Program;
use crate::scene_file::Key;
use crate::scene_file::picture::{FileKind, Picture, SourceFile};
use crate::scene_file::value::{Data, Shader};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_SHADER_BYTES: u64 = 1 << 20;
const MAX_PIXELS_IN_ALL: u64 = 1 << 28;

pub(super) struct Pictures<'a> {
    /// The bytes of images that are supplied in memory, by name.
    given: &'a [(&'a str, Vec<u8>)],
    stage: Stage,
    /// Whether images are decoded. If not, each image is a placeholder of the right size.
    decodes: bool,
    /// The images, by canonical path and `ImageOptions::is_raw`.
    loaded: BTreeMap<(PathBuf, bool), Picture>,
    /// The textures already counted in `bytes`, by identity and padded size. The driver has a separate
    /// texture for each size that an image is padded to.
    counted: BTreeSet<(usize, [u32; 2])>,
    /// The shaders, by canonical path and kind (vertex or fragment).
    shaders: BTreeMap<(PathBuf, FileKind), Data>,
    pub(super) paths: BTreeSet<PathBuf>,
    pixels: u64,
    /// What the files take in memory, with their textures.
    pub(super) bytes: u64,
}

struct Found {
    /// As the scene spells it.
    path: PathBuf,
    /// The canonical path, which is the same however the scene spells it.
    real: PathBuf,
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

    /// A loader that decodes images straight away. It is for appended tables, which get no second pass.
    pub(super) fn decoding(stage: Stage) -> Self {
        Self { decodes: true, ..Self::new(&[], stage) }
    }

    /// Returns the loader for the second pass, which decodes the images, or `None` if there are no images.
    pub(super) fn for_decoding(self) -> Option<Self> {
        if self.loaded.is_empty() {
            return None;
        }
        Some(Self { decodes: true, loaded: BTreeMap::new(), ..self })
    }

    /// Loads an image. `value` is a file name, or a table with a `file` and its options.
    pub(super) fn load(&mut self, source: &Source<'_>, value: &Item<'_>) -> Result<Picture> {
        let (item, options) = read_options(value, self.stage.content_scale())?;
        // Record both `file` and `hd` as inputs of the scene, whichever is used.
        for key in ["file", "hd"] {
            if let Some(item) = value.get_ref().get(key) {
                self.find(source, item);
            }
        }

        let name = item.get_ref().as_str().unwrap_or_default();
        let given = self.given.iter().find(|(given, _)| *given == name).map(|(_, bytes)| bytes);
        let Found { path, real } = match given {
            Some(_) => Found { path: name.into(), real: name.into() },
            None => self.find(source, item),
        };
        let key = (real, options.is_raw());
        if !self.loaded.contains_key(&key) {
            let picture = match (given, self.decodes) {
                (Some(bytes), true) => {
                    Picture::decode(name, bytes.clone().into(), &self.stage, options)
                }
                (Some(bytes), false) => self.stand_in(decode::dimensions(bytes)?, 0),
                (None, true) => Picture::open(&path, name, &self.stage, options),
                (None, false) => {
                    let measures = decode::measure(&path)?;
                    self.stand_in(measures.size, measures.file_bytes)
                }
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

    /// Counts an image against the limits, and gives a picture of its size that has no pixels.
    fn stand_in(&mut self, [width, height]: [u32; 2], file_bytes: u64) -> Result<Picture> {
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
        kind: FileKind,
    ) -> Result<Data> {
        let Found { path, real } = self.find(source, item);
        let key = (real, kind);
        if !self.shaders.contains_key(&key) {
            let bytes = files::read(&path, MAX_SHADER_BYTES)?;
            // Both the file's bytes and the program's text are kept.
            self.bytes += 2 * bytes.len() as u64;

            // Only comments can be in another encoding, and those never reach the driver.
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            let title = path.display().to_string();
            let program = if kind == FileKind::VertexShader {
                Program::owned(&title, &text, "")
            } else {
                Program::owned_for_sprite(&title, &text)
            };
            let name = item.get_ref().as_str().unwrap_or_default();
            let file = SourceFile::new(name, kind, Arc::new(bytes));
            self.shaders.insert(key.clone(), Data::Shader(Box::new(Shader { program, file })));
        }
        Ok(self.shaders[&key].clone())
    }

    /// Locates the file that `item` names, and notes it as one of the scene's inputs.
    fn find(&mut self, source: &Source<'_>, item: &Item<'_>) -> Found {
        let name = item.get_ref().as_str().unwrap_or_default();
        let as_typed = source.text.get(item.span()).unwrap_or(name).trim_matches(['"', '\'']);
        let path = locate(source.path.parent().unwrap_or(Path::new("")), name, as_typed);
        self.paths.insert(path.clone());
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        Found { path, real }
    }
}

/// Returns the item that names the file to use at this content scale, and the image's options.
fn read_options<'a>(item: &'a Item<'a>, scale: f32) -> Result<(&'a Item<'a>, ImageOptions)> {
    const KEYS: [&str; 8] =
        ["file", "hd", "content_scale", "filter", "wrap", "premultiplied", "padded", "node"];
    let mut options = ImageOptions::default();
    let Some(entries) = item.get_ref().as_table() else { return Ok((item, options)) };

    let mut file = None;
    let mut hd = None;
    for (key, item) in entries {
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
            "wrap" => options.wrap = read_wrap(item)?,
            "premultiplied" => {
                options.premultiplied = Some(read_as(&Key::flag("premultiplied"), item)?)
            }
            "padded" => options.padded = Some(read_as(&Key::flag("padded"), item)?),
            "node" => return Err(invalid!("`node` takes no other keys beside it")),
            other => return Err(unknown("key", other, KEYS)),
        }
    }
    let file = file.ok_or_else(|| invalid!("`file` is missing"))?;
    let Some(hd) = hd else { return Ok((file, options)) };

    // The `hd` file has twice as many pixels per point. Use it if the scene's scale is above that of `file`.
    let own = options.content_scale.unwrap_or(1.0);
    let (used, own) = if scale > own { (hd, 2.0 * own) } else { (file, own) };
    Ok((used, ImageOptions { content_scale: Some(CONTENT_SCALE.check(own)?), ..options }))
}

/// One wrap for both s and t, or a list of two.
fn read_wrap(item: &Item<'_>) -> Result<[Wrap; 2]> {
    let key = Key::one_of::<Wrap>("wrap");
    match one_or_many(item) {
        [s, t] => Ok([read_as(&key, s)?, read_as(&key, t)?]),
        _ => Ok([read_as(&key, item)?; 2]),
    }
}

/// Finds the file that a path refers to. A Windows path may have its backslashes escaped, or pasted as
/// they are: TOML then reads the `\b` of `images\badge.png` as a control character. So this returns the
/// first interpretation that exists, or else the path as typed.
fn locate(folder: &Path, name: &str, as_typed: &str) -> PathBuf {
    let forward = folder.join(name.replace('\\', "/"));
    if !as_typed.contains('\\') {
        return forward;
    }
    let pasted = folder.join(as_typed.replace("\\\\", "/").replace('\\', "/"));
    [folder.join(name), forward].into_iter().find(|path| path.is_file()).unwrap_or(pasted)
}
