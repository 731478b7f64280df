//! Animated PNG, with every pixel exact.

use super::Shot;
use std::fs::File;
use std::io::{self, Seek, Write};

/// A delay is a fraction of two 16-bit numbers. This denominator is exact at the usual frame rates.
const TICKS_A_SECOND: u16 = 7200;
/// From this many seconds on, those ticks would not fit into 16 bits, so coarser ones are used.
const LONG_DELAY: f64 = 9.0;
const COARSE_TICKS_A_SECOND: u16 = 10;
/// This many ticks are 1/90 s. If a frame's delay is under 11 ms, browsers show the frame for 100 ms.
const SHORTEST_DELAY: u16 = 80;
const END_CHUNK_BYTES: usize = 12;

pub(super) fn write(
    mut file: &File,
    size: [u32; 2],
    shots: impl Iterator<Item = io::Result<Shot>>,
) -> io::Result<()> {
    // The number of frames is a placeholder, which is overwritten below.
    let mut writer = write_header(file, size, u32::MAX)?;
    let mut shots = shots.peekable();
    let mut frames = 0;
    let mut written_until = 0.0;
    while let Some(Shot { frame, end }) = shots.next().transpose()? {
        let seconds = end - written_until;
        let denominator = if seconds < LONG_DELAY { TICKS_A_SECOND } else { COARSE_TICKS_A_SECOND };
        let ticks = (seconds * f64::from(denominator)).round() as u16;
        // A frame that is too brief is left out, so that the speed stays right. A long delay has 90
        // coarse ticks or more, so it is never taken for a brief one.
        if ticks >= SHORTEST_DELAY || shots.peek().is_none() {
            writer.set_frame_delay(ticks.max(SHORTEST_DELAY), denominator)?;
            writer.write_image_data(frame.pixels())?;
            written_until += f64::from(ticks) / f64::from(denominator);
            frames += 1;
        }
    }
    writer.finish()?;

    // The header holds the number of frames, which is only known now.
    let mut header = Vec::new();
    // Dropping the writer appends the end chunk, which is cut off below.
    drop(write_header(&mut header, size, frames)?);
    file.rewind()?;
    file.write_all(&header[..header.len() - END_CHUNK_BYTES])
}

fn write_header<W: Write>(to: W, size: [u32; 2], frames: u32) -> io::Result<png::Writer<W>> {
    let mut encoder = png::Encoder::new(to, size[0], size[1]);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    // 0 plays means that it loops for ever.
    encoder.set_animated(frames, 0)?;
    Ok(encoder.write_header()?)
}
