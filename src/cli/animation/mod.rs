//! Animated files. Frames stream through, so memory does not grow with their number.

mod apng;
mod gif;
mod gif_canvas;
mod mp4;
pub(super) mod seam;

use super::output::PendingFile;
use crate::base::{Error, Result};
use crate::platform::Frame;
use std::io;
use std::path::Path;

/// A GIF's encoder sees this much of the first frames before it starts.
const OPENING_BYTES: usize = 32 << 20;

#[derive(Clone, Copy)]
pub(super) enum Format {
    Gif,
    Apng,
    Mp4,
}

impl Format {
    /// `None` for a folder.
    pub(super) fn of(path: &Path) -> Result<Option<Self>> {
        match path
            .extension()
            .map(|extension| extension.to_string_lossy().to_lowercase())
            .as_deref()
        {
            Some("gif") => Ok(Some(Self::Gif)),
            Some("apng") => Ok(Some(Self::Apng)),
            Some("mp4") => Ok(Some(Self::Mp4)),
            Some(other @ ("png" | "jpg" | "jpeg" | "webp" | "webm" | "mov" | "avi" | "mkv"))
                if !path.is_dir() =>
            {
                Err(Error::invalid(format!(
                    "cannot write a .{other} file: `--out` takes a folder, .gif, .apng or .mp4"
                )))
            }
            _ => Ok(None),
        }
    }
}

trait Encoder {
    /// Whether a browser would slow down the next frame, if it were shown until `end`. Such a frame
    /// is left out, so that the speed stays right.
    fn is_too_brief(&self, _end: f64) -> bool {
        false
    }

    /// Adds a frame that is shown until `end` seconds from the start.
    fn add(&mut self, frame: Frame, end: f64) -> io::Result<()>;

    fn finish(self: Box<Self>) -> io::Result<()>;
}

/// Writes frames of one size, each with the seconds that it is shown.
/// `rate` is the frames a second, for a format that cannot vary it.
pub(super) fn write(
    format: Format,
    output: &PendingFile,
    rate: f64,
    frames: &mut dyn Iterator<Item = Result<(Frame, f64)>>,
) -> Result<()> {
    let (file, temporary_path) = output.start()?;
    let failed = |error| Error::io("write", &output.path)(error);
    let mut room = if let Format::Gif = format { OPENING_BYTES } else { 1 };
    let mut next_that_fits = || {
        let next = (room > 0).then(|| frames.next())??;
        Some(next.inspect(|(frame, _)| room = room.saturating_sub(frame.pixels().len())))
    };
    let opening = std::iter::from_fn(&mut next_that_fits).collect::<Result<Vec<_>>>()?;
    let size = opening.first().ok_or_else(|| Error::invalid("there are no frames"))?.0.size();
    let start = || -> io::Result<Box<dyn Encoder>> {
        Ok(match format {
            Format::Gif => {
                let opening: Vec<_> = opening.iter().map(|(frame, _)| frame).collect();
                Box::new(gif::Gif::start(file.try_clone()?, &opening)?)
            }
            Format::Apng => Box::new(apng::Apng::start(file.try_clone()?, size)?),
            Format::Mp4 => Box::new(mp4::Mp4::start(&temporary_path, size, rate)?),
        })
    };
    let (mut encoder, mut end) = (start().map_err(failed)?, 0.0);
    let mut frames = opening.into_iter().map(Ok).chain(frames).peekable();
    while let Some(next) = frames.next() {
        let (frame, seconds) = next?;
        end += seconds;
        if !encoder.is_too_brief(end) || frames.peek().is_none() {
            encoder.add(frame, end).map_err(failed)?;
        }
    }
    encoder.finish().map_err(failed)?;
    output.finish(file).map(drop)
}
