//! Animated files. Frames stream through, so memory does not grow with their number.

mod apng;
mod gif;
mod mp4;
mod palette;

use super::output::PendingFile;
use crate::base::{Error, Result};
use crate::platform::Frame;
use std::io;
use std::panic::resume_unwind;
use std::path::Path;
use std::sync::mpsc::{IntoIter, SyncSender, sync_channel};
use std::thread::{self, Builder};

/// The frame rate to use if the scene's frames differ in length.
const USUAL_RATE: f64 = 60.0;
const HIGHEST_RATE: f64 = 240.0;

struct Shot {
    frame: Frame,
    /// When the frame stops being shown, in seconds from the start of the animation.
    end: f64,
}

#[derive(Clone, Copy)]
pub(super) enum Format {
    Gif,
    Apng,
    Mp4,
}

impl Format {
    /// The format that the path's extension names, or `None` if the path is to be a folder.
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

/// Encodes `frames` into `output`. Each item is a picture of this `size` and the seconds for which it is
/// shown, and there must be at least one. `rate` is the frames per second, for a format that cannot vary
/// it.
pub(super) fn write(
    format: Format,
    output: &PendingFile,
    size: [u32; 2],
    rate: f64,
    frames: &mut dyn Iterator<Item = Result<(Frame, f64)>>,
) -> Result<()> {
    let (file, temporary_path) = output.start()?;
    let encode = |shots: IntoIter<io::Result<Shot>>| match format {
        Format::Gif => gif::write(&file, size, shots),
        Format::Apng => apng::write(&file, size, shots),
        Format::Mp4 => mp4::write(&temporary_path, size, rate, shots),
    };

    // Frames are drawn on this thread, which has the GL context, while another encodes them.
    let (sender, receiver) = sync_channel(1);
    let written = thread::scope(|scope| {
        let encoder = Builder::new().spawn_scoped(scope, || encode(receiver.into_iter()))?;
        send_shots(frames, sender);
        encoder.join().unwrap_or_else(|panic| resume_unwind(panic))
    });

    // An error from drawing a frame is unwrapped again. Any other is reported as a write error.
    written.map_err(|error| error.downcast().unwrap_or_else(Error::io("write", &output.path)))?;
    output.finish(file)?;
    Ok(())
}

/// Sends each frame to the encoder with its end time. It stops when a frame or the encoder fails.
fn send_shots(
    frames: &mut dyn Iterator<Item = Result<(Frame, f64)>>,
    encoder: SyncSender<io::Result<Shot>>,
) {
    let mut end = 0.0;
    for frame in frames {
        let shot = frame.map_err(io::Error::other).map(|(frame, seconds)| {
            end += seconds;
            Shot { frame, end }
        });
        let has_failed = shot.is_err();
        if encoder.send(shot).is_err() || has_failed {
            return;
        }
    }
}
