//! An image that a scene refers to. It keeps its file's bytes, so a saved scene can take it along.

use crate::base::files;
use crate::base::texture::{Look, decode};
use crate::base::{Result, Stage, Texture};
use std::path::Path;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct Picture {
    pub(crate) texture: Texture,
    #[cfg_attr(not(feature = "platform"), expect(dead_code, reason = "only captures need it"))]
    pub(crate) look: Look,
    pub(crate) file: Carried,
}

/// A file that a saved scene takes along.
#[derive(Clone)]
pub(crate) struct Carried {
    pub(crate) bytes: Arc<Vec<u8>>,
    /// The original name, made safe for any system, and a hash of the content. Two different files
    /// never share it.
    pub(crate) name: Arc<str>,
    /// The path as the scene or the user gave it.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the commands write scenes"))]
    pub(crate) given_name: Arc<str>,
}

impl Carried {
    pub(super) fn new(given_name: &str, extension: &str, bytes: Arc<Vec<u8>>) -> Self {
        let hash = format!("-{:016x}", fnv1a(&bytes));
        let safe = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '-' };
        let stem = Path::new(given_name.rsplit('\\').next().unwrap_or_default()).file_stem();
        let stem = stem.unwrap_or_default().to_string_lossy();
        let stem: String = stem.trim_end_matches(&hash).chars().take(40).map(safe).collect();
        Self {
            bytes,
            name: format!("{stem}{hash}.{extension}").into(),
            given_name: given_name.into(),
        }
    }
}

impl Picture {
    pub(crate) fn open(path: &Path, given_name: &str, stage: &Stage, look: Look) -> Result<Self> {
        let bytes = Arc::new(files::read(path, decode::MAX_FILE_BYTES)?);
        Self::decode(given_name, bytes, stage, look).map_err(|error| error.at(path.display()))
    }

    pub(crate) fn decode(
        given_name: &str,
        bytes: Arc<Vec<u8>>,
        stage: &Stage,
        look: Look,
    ) -> Result<Self> {
        let texture = Texture::from_image(stage.engine(), decode::decode(&bytes)?, look)
            .with_content_scale(stage.content_scale())?;
        let extension = decode::format_of(&bytes)?.extensions_str().first().unwrap_or(&"img");
        Ok(Self { texture, look, file: Carried::new(given_name, extension, bytes) })
    }

    /// The same texels under a look that is as [raw](Look::is_raw) as this one's.
    pub(crate) fn with_look(&self, look: Look) -> Self {
        Self { texture: self.texture.clone().with_look(look), look, file: self.file.clone() }
    }
}

/// Unlike the standard hasher, this one is the same in every release.
fn fnv1a(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

impl std::fmt::Debug for Carried {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({} bytes)", self.name, self.bytes.len())
    }
}
