//! `--loop`: frames that end where they begin.

use crate::base::{Error, Result};
use crate::platform::Frame;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// A loop of frames. They wait in a nameless file, so that memory stays flat.
pub(in crate::cli) struct Loop {
    file: File,
    folder: PathBuf,
    /// The room that each frame is read into.
    frame: Frame,
    length: u32,
    start: u32,
}

impl Loop {
    /// Takes `length` frames, and `fade` more, which are faded into the first ones.
    pub(in crate::cli) fn close(
        mut frames: impl Iterator<Item = Result<Frame>>,
        length: u32,
        fade: u32,
        folder: &Path,
    ) -> Result<Self> {
        let file = tempfile::tempfile_in(folder).map_err(Error::io("write into", folder))?;
        let frame = frames.next().ok_or_else(|| Error::invalid("there are no frames"))??;
        let mut this =
            Self { file, folder: folder.to_owned(), frame: frame.clone(), length, start: 0 };
        for (number, frame) in (0..length + fade).zip(std::iter::once(Ok(frame)).chain(frames)) {
            let mut frame = frame?;
            if let Some(early) = number.checked_sub(length) {
                let share = (early + 1) as f32 / (fade + 1) as f32;
                for (late, &early) in frame.0.iter_mut().zip(this.read(early)?.pixels()) {
                    *late =
                        (f32::from(*late) * (1.0 - share) + f32::from(early) * share + 0.5) as u8;
                }
            }
            this.at(number % length, |file, _| file.write_all(frame.pixels()))?;
        }
        this.start = this.calmest()?;
        Ok(this)
    }

    pub(in crate::cli) fn frames(mut self) -> impl Iterator<Item = Result<Frame>> {
        (0..self.length).map(move |number| self.read((self.start + number) % self.length).cloned())
    }

    /// The frame that differs least from the one before it. The file starts there, so a player that
    /// hesitates as it starts again does so where that shows least.
    fn calmest(&mut self) -> Result<u32> {
        let (mut before, mut calmest) = (self.read(self.length - 1)?.clone(), (u64::MAX, 0));
        for number in 0..self.length {
            let pairs = before.0.iter_mut().zip(self.read(number)?.pixels());
            let step =
                pairs.map(|(old, &new)| u64::from(std::mem::replace(old, new).abs_diff(new))).sum();
            calmest = calmest.min((step, number));
        }
        Ok(calmest.1)
    }

    fn read(&mut self, number: u32) -> Result<&Frame> {
        self.at(number, |file, pixels| file.read_exact(pixels)).map(|()| &self.frame)
    }

    fn at(
        &mut self,
        number: u32,
        act: impl FnOnce(&mut File, &mut [u8]) -> io::Result<()>,
    ) -> Result<()> {
        let place = SeekFrom::Start(u64::from(number) * self.frame.pixels().len() as u64);
        let done = self.file.seek(place).and_then(|_| act(&mut self.file, &mut self.frame.0));
        done.map_err(Error::io("keep the loop's frames in", &self.folder))
    }
}
