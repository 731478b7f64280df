//! An image that a scene refers to. It keeps its file's bytes, so a saved scene can take it along.

use crate::base::{ImageOptions, Result, Stage, Texture, decode, files};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::Path;
use std::sync::Arc;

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
    /// The original name, made safe for any system, and a hash of the content. Two different files
    /// never share it.
    pub(crate) name: Arc<str>,
    /// The path as the scene or the user gave it.
    pub(crate) given_name: Arc<str>,
}

impl SourceFile {
    pub(super) fn new(
        given: &str,
        extension: &str,
        bytes: Arc<Vec<u8>>,
        content: impl Hash,
    ) -> Self {
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(content);
        let safe = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '-' };
        let stem = Path::new(given.rsplit('\\').next().unwrap_or_default()).file_stem();
        let stem = stem.unwrap_or_default().to_string_lossy();
        // A file that has been carried before has a hash already.
        let hashed = stem.rsplit_once('-').filter(|(_, end)| end.len() == 16);
        let stem = hashed.map_or(&*stem, |(start, _)| start);
        let stem: String = stem.chars().take(40).map(safe).collect();
        let name = format!("{stem}-{hash:016x}.{extension}").into();
        Self { bytes, name, given_name: given.into() }
    }

    /// What an output holds of it. An image is only its pixels, since a photo's file may say where
    /// it was taken.
    pub(crate) fn to_share(&self) -> Result<Vec<u8>> {
        if !self.name.ends_with(".png") {
            // A scene that someone sent could pass off any file as a shader, where no driver sees it.
            let text = encoding_rs::UTF_8.decode(&self.bytes).0;
            let words: Vec<_> =
                text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
            let is_shader = words.windows(2).any(|pair| pair == ["void", "main"])
                && words.iter().any(|word| ["gl", "vec4", "discard"].contains(word));
            if !is_shader {
                let refusal = invalid!("it is not a shader, as it has no `void main` that draws");
                return Err(refusal.at(&self.given_name));
            }
            return Ok(self.bytes.to_vec());
        }
        let image = decode::decode(&self.bytes)?;
        let has_alpha = image.color().has_alpha();
        decode::png_of(&if has_alpha {
            image.into_rgba8().into()
        } else {
            image.into_rgb8().into()
        })
    }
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
        let content = (image.width(), image.color(), image.as_bytes());
        let file = SourceFile::new(given_name, "png", bytes, content);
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
        write!(f, "{} ({} bytes)", self.name, self.bytes.len())
    }
}
