//! `--loop`: frames that end where they begin. They wait in a nameless file, so that memory stays flat.

use crate::base::{Error, Result};
use crate::platform::Frame;
use image::RgbImage;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

/// Takes `length` frames of this `size`, and `fade` more, which are faded into the first ones.
pub(in crate::cli) fn close_loop(
    frames: impl Iterator<Item = Result<Frame>>,
    size: [u32; 2],
    [length, fade]: [u32; 2],
    folder: &Path,
) -> Result<impl Iterator<Item = Result<Frame>>> {
    let failed = |error| Error::io("keep the loop's frames in", folder)(error);
    let file = tempfile::tempfile_in(folder).map_err(failed)?;
    for (number, frame) in (0..).zip(frames) {
        let mut frame = frame?;
        if number >= length {
            let share = (number - length + 1) as f32 / (fade + 1) as f32;
            let early = read(&file, size, number - length).map_err(failed)?;
            for (late, &early) in frame.0.iter_mut().zip(early.pixels()) {
                *late = (f32::from(*late) * (1.0 - share) + f32::from(early) * share + 0.5) as u8;
            }
        }
        seek(&file, &frame, number % length).map_err(failed)?;
        (&file).write_all(frame.pixels()).map_err(failed)?;
    }
    let start = calmest(&file, size, length).map_err(failed)?;
    Ok((start..length).chain(0..start).map(move |number| read(&file, size, number).map_err(failed)))
}

/// The frame that differs least from the one before it. The file starts there, so a player that
/// hesitates as it starts again does so where that shows least.
fn calmest(file: &File, size: [u32; 2], length: u32) -> io::Result<u32> {
    let (mut before, mut calmest) = (read(file, size, length - 1)?, (u64::MAX, 0));
    for number in 0..length {
        let frame = read(file, size, number)?;
        let pairs = before.pixels().iter().zip(frame.pixels());
        calmest = calmest.min((pairs.map(|(a, b)| u64::from(a.abs_diff(*b))).sum(), number));
        before = frame;
    }
    Ok(calmest.1)
}

fn read(mut file: &File, [width, height]: [u32; 2], number: u32) -> io::Result<Frame> {
    let mut frame = Frame(RgbImage::new(width, height));
    seek(file, &frame, number)?;
    file.read_exact(&mut frame.0).map(|()| frame)
}

fn seek(mut file: &File, frame: &Frame, number: u32) -> io::Result<u64> {
    file.seek(SeekFrom::Start(u64::from(number) * frame.pixels().len() as u64))
}
