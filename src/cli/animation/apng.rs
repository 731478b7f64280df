//! Animated PNG, with every pixel exact.

use super::Encoder;
use crate::platform::Frame;
use std::fs::File;
use std::io::{self, Seek, Write};

/// Delays are fractions of two 16-bit numbers. This denominator is exact for the usual frame rates.
const TICKS_A_SECOND: u16 = 7200;
/// 1/90 s. Browsers show a frame of under 11 ms for 100.
const SHORTEST_DELAY: u16 = 80;
const END_CHUNK_BYTES: usize = 12;

pub(super) struct Apng {
    writer: png::Writer<File>,
    file: File,
    size: [u32; 2],
    frames: u32,
    written_until: f64,
}

impl Apng {
    pub(super) fn start(file: File, size: [u32; 2]) -> io::Result<Self> {
        let writer = write_header(file.try_clone()?, size, u32::MAX)?;
        Ok(Self { writer, file, size, frames: 0, written_until: 0.0 })
    }

    /// The seconds until `end`, as a fraction.
    fn delay(&self, end: f64) -> (u16, u16) {
        let seconds = end - self.written_until;
        let denominator = if seconds < 9.0 { TICKS_A_SECOND } else { 10 };
        ((seconds * f64::from(denominator)).round() as u16, denominator)
    }
}

impl Encoder for Apng {
    fn is_too_brief(&self, end: f64) -> bool {
        self.delay(end).0 < SHORTEST_DELAY
    }

    fn add(&mut self, frame: Frame, end: f64) -> io::Result<()> {
        let (ticks, denominator) = self.delay(end);
        self.frames += 1;
        self.written_until += f64::from(ticks) / f64::from(denominator);
        self.writer.set_frame_delay(ticks.max(SHORTEST_DELAY), denominator)?;
        Ok(self.writer.write_image_data(frame.pixels())?)
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.writer.finish()?;
        // The header holds the number of frames, which is only known now.
        let mut empty = Vec::new();
        drop(write_header(&mut empty, self.size, self.frames)?);
        self.file.rewind()?;
        self.file.write_all(&empty[..empty.len() - END_CHUNK_BYTES])
    }
}

fn write_header<W: Write>(to: W, size: [u32; 2], frames: u32) -> io::Result<png::Writer<W>> {
    let mut encoder = png::Encoder::new(to, size[0], size[1]);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_animated(frames, 0)?;
    Ok(encoder.write_header()?)
}
