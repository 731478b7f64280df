//! A picture that a scene refers to. It keeps its file's bytes, so a saved scene can take it along.

use crate::texture::decode;
use crate::{Result, Texture, files};
use std::path::Path;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Picture {
    pub(crate) texture: Texture,
    pub(crate) bytes: Arc<Vec<u8>>,
    /// The original name, made safe for any system, and a hash of the content: two different
    /// pictures never share it.
    pub(crate) file_name: Arc<str>,
}

impl Picture {
    pub(crate) fn open(path: &Path, content_scale: f32) -> Result<Self> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        Self::decode(&stem, files::read(path, decode::MAX_FILE_BYTES)?, content_scale)
            .map_err(|error| error.at(path.display()))
    }

    pub(crate) fn decode(stem: &str, bytes: Vec<u8>, content_scale: f32) -> Result<Self> {
        let texture = Texture::from_encoded(&bytes)?.with_content_scale(content_scale)?;
        let hash = format!("-{:016x}", fnv1a(&bytes));
        let safe = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '-' };
        let stem: String = stem.trim_end_matches(&hash).chars().take(40).map(safe).collect();
        let extension = decode::format_of(&bytes)?.extensions_str().first().unwrap_or(&"img");
        Ok(Self {
            texture,
            bytes: Arc::new(bytes),
            file_name: format!("{stem}{hash}.{extension}").into(),
        })
    }
}

/// Unlike the standard hasher, this one is the same in every release.
fn fnv1a(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({})", self.file_name)
    }
}
