//! An image that a scene refers to. It holds its file's bytes, so that a saved scene can include a copy.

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

/// An image or shader file, which is copied along when the scene is saved.
#[derive(Clone)]
pub(crate) struct SourceFile {
    pub(crate) bytes: Arc<Vec<u8>>,
    kind: FileKind,
    /// The path as the scene or the user gave it.
    pub(crate) given_name: Arc<str>,
    /// The cache for `name()`. It is filled lazily: the hash reads every pixel, and most runs never need it.
    name: Arc<OnceLock<Arc<str>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FileKind {
    Image,
    VertexShader,
    FragmentShader,
}

/// The number of hex digits in the hash that ends a saved file's stem.
const HASH_LETTERS: usize = 16;
const MOST_STEM_LETTERS: usize = 40;

impl SourceFile {
    pub(super) fn new(given: &str, kind: FileKind, bytes: Arc<Vec<u8>>) -> Self {
        Self { bytes, kind, given_name: given.into(), name: Arc::default() }
    }

    /// The name to save the file under: its original stem, made safe for any system, and a hash of its
    /// content. The hash gives different files different names.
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
        // A file from a saved scene already ends in a hash. Drop that hash.
        let hashed = stem.rsplit_once('-').filter(|(_, end)| end.len() == HASH_LETTERS);
        let stem = hashed.map_or(&*stem, |(start, _)| start);
        stem.chars()
            .take(MOST_STEM_LETTERS)
            .map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '-' })
            .collect()
    }

    /// Hashes the content. For an image that means the pixels, so the name does not depend on the encoder.
    fn hash(&self) -> u64 {
        if self.kind == FileKind::Image
            && let Ok(image) = decode::decode(&self.bytes)
        {
            return hash_of_pixels(&image);
        }
        files::stable_hash(self.bytes.iter().copied())
    }

    /// Returns the bytes to write into a capture or a saved scene. An image is re-encoded as a PNG with
    /// no metadata, since a photo's metadata may say where it was taken.
    pub(crate) fn to_share(&self) -> Result<Vec<u8>> {
        if self.kind != FileKind::Image {
            // An untrusted scene could name a private file as a shader, to get it copied into the
            // output. No driver would reject the file if the shader is never compiled.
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
    // Words end at an underscore, so `gl` matches `gl_FragColor`, `gl_Position` and the like.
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

    /// Decodes an image file's bytes. The picture has the stage's content scale, until
    /// [`with_options`](Self::with_options) gives it another.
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

    /// Returns a picture that shares these texels, but has other options. The old and new options must
    /// agree on [`is_raw`](ImageOptions::is_raw), since that affects decoding.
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
