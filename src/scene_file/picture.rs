//! An image that a scene refers to. It keeps its file's bytes, so a saved scene can take it along.

use crate::base::{ImageOptions, Result, Stage, Texture, decode, files};
use image::DynamicImage;
use std::path::Path;
use std::sync::{Arc, OnceLock};

#[derive(Clone, Debug)]
pub(crate) struct Picture {
    pub(crate) texture: Texture,
    pub(crate) options: ImageOptions,
    pub(crate) file: SourceFile,
}

/// A file that a saved scene takes along.
#[derive(Clone)]
pub(crate) struct SourceFile {
    pub(crate) bytes: Arc<Vec<u8>>,
    kind: FileKind,
    /// The path as the scene or the user gave it.
    pub(crate) given_name: Arc<str>,
    /// It takes a look at every pixel, and most runs never ask for it.
    name: Arc<OnceLock<Arc<str>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FileKind {
    Image,
    VertexShader,
    FragmentShader,
}

/// The hex digits of a hash.
const HASH_LETTERS: usize = 16;
const MOST_STEM_LETTERS: usize = 40;

impl SourceFile {
    pub(super) fn new(given: &str, kind: FileKind, bytes: Arc<Vec<u8>>) -> Self {
        Self { bytes, kind, given_name: given.into(), name: Arc::default() }
    }

    /// The original name, made safe for any system, and a hash of the content. Two different files
    /// never share it.
    pub(crate) fn name(&self) -> &Arc<str> {
        self.name.get_or_init(|| {
            let extension = match self.kind {
                FileKind::Image => "png",
                FileKind::VertexShader => "vert",
                FileKind::FragmentShader => "frag",
            };
            format!("{}-{:016x}.{extension}", self.safe_stem(), self.hash()).into()
        })
    }

    fn safe_stem(&self) -> String {
        let file_name = self.given_name.rsplit('\\').next().unwrap_or_default();
        let stem = Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy();
        // A file that has been carried before has a hash already.
        let hashed = stem.rsplit_once('-').filter(|(_, end)| end.len() == HASH_LETTERS);
        let stem = hashed.map_or(&*stem, |(start, _)| start);
        stem.chars()
            .take(MOST_STEM_LETTERS)
            .map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '-' })
            .collect()
    }

    /// An image goes by its pixels, so that it keeps its name when it is carried as a PNG.
    fn hash(&self) -> u64 {
        if self.kind == FileKind::Image
            && let Ok(image) = decode::decode(&self.bytes)
        {
            return hash_of_pixels(&image);
        }
        files::stable_hash(self.bytes.iter().copied())
    }

    /// What an output holds of it. An image is only its pixels, since a photo's file may say where
    /// it was taken.
    pub(crate) fn to_share(&self) -> Result<Vec<u8>> {
        if self.kind != FileKind::Image {
            // A scene that someone sent could pass off any file as a shader, where no driver sees it.
            if !is_shader(&self.bytes) {
                let refusal = invalid!("it is not a shader, as it has no `void main` that draws");
                return Err(refusal.at(&self.given_name));
            }
            return Ok(self.bytes.to_vec());
        }
        let image = decode::decode(&self.bytes)?;
        let image: DynamicImage = if image.color().has_alpha() {
            image.into_rgba8().into()
        } else {
            image.into_rgb8().into()
        };
        decode::png_of(&image)
    }
}

fn hash_of_pixels(image: &DynamicImage) -> u64 {
    let color = image.color();
    let shape = [image.width(), color.bytes_per_pixel().into(), color.channel_count().into()];
    let shape = shape.into_iter().flat_map(u32::to_le_bytes);
    files::stable_hash(shape.chain(image.as_bytes().iter().copied()))
}

fn is_shader(bytes: &[u8]) -> bool {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let words: Vec<_> =
        text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let has_main = words.windows(2).any(|pair| pair == ["void", "main"]);
    // Words end at an underscore, so `gl` stands for `gl_FragColor` and its kin.
    let draws = words.iter().any(|word| ["gl", "vec4", "discard"].contains(word));
    has_main && draws
}

impl Picture {
    pub(crate) fn open(
        path: &Path,
        name: &str,
        stage: &Stage,
        options: ImageOptions,
    ) -> Result<Self> {
        let bytes = Arc::new(files::read(path, decode::MAX_FILE_BYTES)?);
        Self::decode(name, bytes, stage, options).map_err(|error| error.at(path.display()))
    }

    /// It has the stage's content scale, until [`with_options`](Self::with_options) gives another.
    pub(crate) fn decode(
        given_name: &str,
        bytes: Arc<Vec<u8>>,
        stage: &Stage,
        options: ImageOptions,
    ) -> Result<Self> {
        let image = decode::decode(&bytes)?;
        let file = SourceFile::new(given_name, FileKind::Image, bytes);
        let texture = Texture::from_image(stage.engine(), image, options)
            .with_content_scale(stage.content_scale())?;
        Ok(Self { texture, options, file })
    }

    /// The same texels under options that are as [raw](ImageOptions::is_raw) as this one's.
    pub(crate) fn with_options(&self, options: ImageOptions) -> Self {
        let texture = self.texture.clone().with_options(options);
        Self { texture, options, file: self.file.clone() }
    }
}

impl std::fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({} bytes)", self.given_name, self.bytes.len())
    }
}
