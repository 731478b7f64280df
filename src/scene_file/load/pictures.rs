//! Finding and decoding a scene's pictures, each file once.

use super::table::Item;
use super::text::Source;
use crate::error::{Error, Result};
use crate::files;
use crate::render::Program;
use crate::scene_file::picture::{Carried, Picture};
use crate::scene_file::value::Data;
use crate::stage::Stage;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_SHADER_BYTES: u64 = 1 << 20;
const MAX_PIXELS_IN_ALL: u64 = 1 << 28;

pub(super) struct Pictures<'a> {
    /// Pictures that need no file, by name.
    given: &'a [(&'a str, Vec<u8>)],
    stage: Stage,
    loaded: BTreeMap<PathBuf, Picture>,
    shaders: BTreeMap<PathBuf, Data>,
    pixels: u64,
    /// Where file names stand in the text, in order.
    spans: Vec<Range<usize>>,
}

impl<'a> Pictures<'a> {
    pub(super) fn new(given: &'a [(&'a str, Vec<u8>)], stage: Stage) -> Self {
        Self {
            given,
            stage,
            loaded: BTreeMap::new(),
            shaders: BTreeMap::new(),
            pixels: 0,
            spans: Vec::new(),
        }
    }

    pub(super) fn load(
        &mut self,
        source: &Source<'_>,
        item: &Item<'_>,
        name: &str,
    ) -> Result<Picture> {
        if let Some((_, bytes)) = self.given.iter().find(|(given, _)| *given == name) {
            return Picture::decode(Path::new(name), Arc::new(bytes.clone()), &self.stage);
        }
        let path = self.find(source, item, name);
        if let Some(picture) = self.loaded.get(&path) {
            return Ok(picture.clone());
        }

        let picture = Picture::open(&path, &self.stage)?;
        self.pixels += picture.texture.size_in_pixels().map(u64::from).iter().product::<u64>();
        if self.pixels > MAX_PIXELS_IN_ALL {
            let pixels = self.pixels;
            return Err(Error::invalid(format!(
                "the scene's pictures have {pixels} pixels, but the limit is {MAX_PIXELS_IN_ALL}"
            )));
        }
        self.loaded.insert(path, picture.clone());
        Ok(picture)
    }

    pub(super) fn load_shader(
        &mut self,
        source: &Source<'_>,
        item: &Item<'_>,
        name: &str,
    ) -> Result<Data> {
        let path = self.find(source, item, name);
        if !self.shaders.contains_key(&path) {
            let bytes = files::read(&path, MAX_SHADER_BYTES)?;
            // Only comments can be in another encoding, and those never reach the driver.
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            let program = Program::owned_for_sprite(&path.display().to_string(), &text);
            let shader = Box::new((program, Carried::new(&path, "frag", Arc::new(bytes))));
            self.shaders.insert(path.clone(), Data::Shader(shader));
        }
        Ok(self.shaders[&path].clone())
    }

    fn find(&mut self, source: &Source<'_>, item: &Item<'_>, name: &str) -> PathBuf {
        self.spans.push(item.span());
        let as_typed = source.text.get(item.span()).unwrap_or(name).trim_matches(['"', '\'']);
        locate(source.path.parent().unwrap_or(Path::new("")), name, as_typed)
    }

    /// The files that were read, and a test for whether an offset in the text is in a file name.
    pub(super) fn finish(mut self) -> (Vec<PathBuf>, impl Fn(usize) -> bool) {
        self.spans.sort_by_key(|span| span.start);
        let spans = self.spans;
        let is_in_a_name = move |offset| {
            spans
                .get(spans.partition_point(|span| span.end <= offset))
                .is_some_and(|span| span.contains(&offset))
        };
        (self.loaded.into_keys().chain(self.shaders.into_keys()).collect(), is_in_a_name)
    }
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
