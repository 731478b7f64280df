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

/// The frames a second of a film whose frames are of uneven length.
const USUAL_RATE: f64 = 60.0;
const HIGHEST_RATE: f64 = 240.0;

struct Shot {
    frame: Frame,
    /// The seconds from the start until which it is shown.
    end: f64,
}

#[derive(Clone, Copy)]
pub(super) enum Format {
    Gif,
    Apng,
    Mp4,
}

impl Format {
    /// `None` for a folder.
    pub(super) fn of(path: &Path) -> Result<Option<Self>> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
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

/// The frames a second for a format that cannot vary them. `even_seconds` is the length of every
/// frame, if all have the same.
pub(super) fn rate(even_seconds: Option<f64>) -> f64 {
    match even_seconds {
        Some(seconds) => (1.0 / seconds).clamp(1.0, HIGHEST_RATE),
        None => USUAL_RATE,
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
        Ok(Shot { frame, end })
    });
    let written = match format {
        Format::Gif => gif::write(&file, size, shots),
        Format::Apng => apng::write(&file, size, shots),
        Format::Mp4 => mp4::write(&temporary_path, size, rate, shots),
    };
    // The scene's own error is passed on as it was.
    written.map_err(|error| error.downcast().unwrap_or_else(Error::io("write", &output.path)))?;
    output.finish(file)?;
    Ok(())
}
