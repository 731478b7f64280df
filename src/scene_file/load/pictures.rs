//! Finding and decoding a scene's images and shaders. A file is read once, however it is spelt.

use super::table::{Item, read_as};
use super::text::Source;
use crate::base::files;
use crate::base::spelling::unknown;
use crate::base::texture::{ImageOptions, Wrap, decode};
use crate::base::{Error, Result, Sampling, Stage, TargetFormat, Texture};
use crate::render::Program;
use crate::scene_file::picture::{Picture, SourceFile};
use crate::scene_file::value::Data;
use crate::scene_file::{Choice, Key};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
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
    paths: BTreeSet<PathBuf>,
    pixels: u64,
    bytes: u64,
    /// Where file names stand in the text.
    spans: Vec<Range<usize>>,
}

impl<'a> Pictures<'a> {
    pub(super) fn new(given: &'a [(&'a str, Vec<u8>)], stage: Stage) -> Self {
        let (loaded, counted, shaders, paths, spans) = Default::default();
        Self {
            given,
            stage,
            decodes: false,
            loaded,
            counted,
            shaders,
            paths,
            pixels: 0,
            bytes: 0,
            spans,
        }
    }

    /// The same for a second reading, if there are images to decode.
    pub(super) fn for_decoding(self) -> Option<Self> {
        (!self.loaded.is_empty()).then(|| Self { decodes: true, loaded: BTreeMap::new(), ..self })
    }

    /// `item` is a file's name, or a table with one.
    pub(super) fn load(&mut self, source: &Source<'_>, item: &Item<'_>) -> Result<Picture> {
        let (item, options) = read_options(item)?;
        let name = item
            .get_ref()
            .as_str()
            .ok_or_else(|| Error::invalid("`file` must be text in quotes"))?;
        if let Some((_, bytes)) = self.given.iter().find(|(given, _)| *given == name) {
            return self.once(name.into(), options, |this| match this.decodes {
                true => Picture::decode(name, Arc::new(bytes.clone()), &this.stage, options),
                false => this.stand_in(decode::size_of(bytes)?, 0),
            });
        }
        let (path, real) = self.find(source, item, name);
        self.once(real, options, |this| {
            if this.decodes {
                return Picture::open(&path, name, &this.stage, options);
            }
            let (size, file_bytes) = decode::measure(&path)?;
            this.stand_in(size, file_bytes)
        })
    }

    fn once(
        &mut self,
        path: PathBuf,
        options: ImageOptions,
        load: impl FnOnce(&mut Self) -> Result<Picture>,
    ) -> Result<Picture> {
        let key = (path, options.is_raw());
        if !self.loaded.contains_key(&key) {
            let picture = load(self)?;
            self.loaded.insert(key.clone(), picture);
        }
        let picture = self.loaded[&key].with_options(options);
        let size = picture.texture.padded_size();
        if self.counted.insert((picture.texture.identity(), size)) {
            self.bytes += Texture::bytes_for(size);
        }
        Ok(picture)
    }

    fn stand_in(&mut self, [width, height]: [u32; 2], file_bytes: u64) -> Result<Picture> {
        self.pixels += u64::from(width) * u64::from(height);
        if self.pixels > MAX_PIXELS_IN_ALL {
            let pixels = self.pixels;
            return Err(Error::invalid(format!(
                "the scene's pictures have {pixels} pixels, but the limit is {MAX_PIXELS_IN_ALL}"
            )));
        }
        self.bytes += file_bytes;
        let texture = Texture::target(width, height, TargetFormat::Rgba8)?
            .with_content_scale(self.stage.content_scale())?
            .made_for(self.stage.engine());
        Ok(Picture {
            texture,
            options: ImageOptions::default(),
            file: SourceFile::new("", "", Arc::default(), ()),
        })
    }

    pub(super) fn load_shader(
        &mut self,
        source: &Source<'_>,
        item: &Item<'_>,
        name: &str,
        is_vertex: bool,
    ) -> Result<Data> {
        let (path, real) = self.find(source, item, name);
        let real = (real, is_vertex);
        if !self.shaders.contains_key(&real) {
            let bytes = files::read(&path, MAX_SHADER_BYTES)?;
            self.bytes += 2 * bytes.len() as u64;
            // Only comments can be in another encoding, and those never reach the driver.
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            let title = path.display().to_string();
            let (program, extension) = match is_vertex {
                true => (Program::owned(&title, &text, ""), "vert"),
                false => (Program::owned_for_sprite(&title, &text), "frag"),
            };
            let shader = Box::new((
                program,
                SourceFile::new(name, extension, Arc::new(bytes.clone()), &bytes),
            ));
            self.shaders.insert(real.clone(), Data::Shader(shader));
        }
        Ok(self.shaders[&real].clone())
    }

    /// The path as the scene spells it, and the real one.
    fn find(&mut self, source: &Source<'_>, item: &Item<'_>, name: &str) -> (PathBuf, PathBuf) {
        self.spans.push(source.start + item.span().start..source.start + item.span().end);
        let as_typed = source.text.get(item.span()).unwrap_or(name).trim_matches(['"', '\'']);
        let path = locate(source.path.parent().unwrap_or(Path::new("")), name, as_typed);
        self.paths.insert(path.clone());
        (path.clone(), path.canonicalize().unwrap_or(path))
    }

    pub(super) fn paths(&self) -> Vec<PathBuf> {
        self.paths.iter().cloned().collect()
    }

    /// What the files take in memory, with their textures.
    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The first of these offsets in the text that is not in a file's name.
    pub(super) fn first_outside_a_name(&mut self, offsets: &[usize]) -> Option<usize> {
        self.spans.sort_by_key(|span| span.start);
        offsets.iter().copied().find(|offset| {
            let next = self.spans.partition_point(|span| span.end <= *offset);
            self.spans.get(next).is_none_or(|span| !span.contains(offset))
        })
    }
}

/// The item with the file's name, and what a table says beside it.
fn read_options<'a>(item: &'a Item<'a>) -> Result<(&'a Item<'a>, ImageOptions)> {
    fn choice<T: Choice>(key: &'static str, item: &Item<'_>) -> Result<T> {
        read_as(&Key::one_of::<T>(key), item)
    }
    let (mut file, mut options) = (None, ImageOptions::default());
    let Some(entries) = item.get_ref().as_table() else { return Ok((item, options)) };
    for (key, item) in entries {
        match key.get_ref().as_ref() {
            "file" => file = Some(item),
            "filter" => options.nearest = choice::<Sampling>("filter", item)? == Sampling::Nearest,
            "wrap" => {
                options.wrap = match item.get_ref().as_array().map(|items| &items[..]) {
                    Some([s, t]) => [choice("wrap", s)?, choice("wrap", t)?],
                    _ => [choice::<Wrap>("wrap", item)?; 2],
                }
            }
            "premultiplied" => {
                options.premultiplied = Some(read_as(&Key::flag("premultiplied"), item)?)
            }
            "padded" => options.padded = Some(read_as(&Key::flag("padded"), item)?),
            "node" => return Err(Error::invalid("`node` takes no other keys beside it")),
            other => {
                return Err(unknown(
                    "key",
                    other,
                    ["file", "filter", "wrap", "premultiplied", "padded", "node"],
                ));
            }
        }
    }
    Ok((file.ok_or_else(|| Error::invalid("`file` is missing"))?, options))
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
