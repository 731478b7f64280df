//! Animated files. Frames stream through, so memory does not grow with their number.

mod apng;
mod gif;
mod mp4;
mod palette;

use super::output::PendingFile;
use crate::base::{Error, Result};
use crate::platform::Frame;
use std::io;
use std::path::Path;

/// A frame, and the seconds from the start until which it is shown.
type Shot = (Frame, f64);

#[derive(Clone, Copy)]
pub(super) enum Format {
    Gif,
    Apng,
    Mp4,
}

impl Format {
    /// `None` for a folder.
    pub(super) fn of(path: &Path) -> Result<Option<Self>> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "gif" => Ok(Some(Self::Gif)),
            "apng" => Ok(Some(Self::Apng)),
            "mp4" => Ok(Some(Self::Mp4)),
            other @ ("png" | "jpg" | "jpeg" | "webp" | "webm" | "mov" | "avi" | "mkv")
                if !path.is_dir() =>
            {
                Err(invalid!(
                    "cannot write a .{other} file: `--out` takes a folder, .gif, .apng or .mp4"
                ))
            }
            _ => Ok(None),
        }
    }
}

/// Writes at least one frame of this `size`, each with the seconds that it is shown.
/// `rate` is the frames a second, for a format that cannot vary it.
pub(super) fn write(
    format: Format,
    output: &PendingFile,
    size: [u32; 2],
    rate: f64,
    frames: &mut dyn Iterator<Item = Result<(Frame, f64)>>,
) -> Result<()> {
    let (file, temporary_path) = output.start()?;
    let mut end = 0.0;
    let shots = frames.map(|frame| {
        let (frame, seconds) = frame.map_err(io::Error::other)?;
        end += seconds;
        Ok((frame, end))
    });
    let written = match format {
        Format::Gif => gif::write(&file, size, shots),
        Format::Apng => apng::write(&file, size, shots),
        Format::Mp4 => mp4::write(&temporary_path, size, rate, shots),
    };
    // The scene's own error is passed on as it was.
    written.map_err(|error| error.downcast().unwrap_or_else(Error::io("write", &output.path)))?;
    output.finish(file).map(drop)
}
