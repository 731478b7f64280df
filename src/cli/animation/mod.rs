//! Animated files. Frames stream through, so memory does not grow with their number.

mod apng;
mod gif;
mod mp4;
mod palette;

use super::output::PendingFile;
use crate::error::{Error, Result};
use crate::platform::Frame;
use std::io;
use std::path::{Path, PathBuf};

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

/// What an encoder must know before the first frame.
pub(super) struct Plan {
    pub(super) size: [u32; 2],
    pub(super) frames: u32,
    /// Frames a second, for a format that cannot vary it.
    pub(super) rate: f64,
}

trait Encoder {
    /// Adds a frame that is shown until `end` seconds from the start.
    fn add(&mut self, frame: Frame, end: f64) -> io::Result<()>;

    fn finish(self: Box<Self>) -> io::Result<()>;
}

pub(super) struct Animation {
    // The encoder goes first, so that nothing is still writing when an unfinished file is removed.
    encoder: Box<dyn Encoder>,
    file: PendingFile,
    seconds: f64,
}

impl Animation {
    pub(super) fn start(format: Format, file: PendingFile, plan: &Plan) -> Result<Self> {
        let start = || -> io::Result<Box<dyn Encoder>> {
            Ok(match format {
                Format::Gif => Box::new(gif::Gif::start(file.file().try_clone()?, plan)?),
                Format::Apng => Box::new(apng::Apng::start(file.file().try_clone()?, plan)?),
                Format::Mp4 => Box::new(mp4::Mp4::start(file.temporary_path(), plan)?),
            })
        };
        Ok(Self {
            encoder: start().map_err(Error::io("write", file.destination()))?,
            file,
            seconds: 0.0,
        })
    }

    pub(super) fn add(&mut self, frame: Frame, seconds: f64) -> Result<()> {
        self.seconds += seconds;
        self.encoder.add(frame, self.seconds).map_err(Error::io("write", self.file.destination()))
    }

    pub(super) fn finish(self) -> Result<PathBuf> {
        self.encoder.finish().map_err(Error::io("write", self.file.destination()))?;
        self.file.finish()
    }
}
