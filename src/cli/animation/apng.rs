//! Animated PNG: every frame, with every pixel exact.

use super::{Encoder, Plan};
use crate::platform::Frame;
use std::fs::File;
use std::io;

/// Delays are fractions of two 16-bit numbers. This denominator is exact for the usual frame rates.
const TICKS_A_SECOND: u16 = 7200;

pub(super) struct Apng {
    writer: png::Writer<File>,
    written_until: f64,
}

impl Apng {
    pub(super) fn start(file: File, [width, height]: [u32; 2], plan: &Plan) -> io::Result<Self> {
        let mut encoder = png::Encoder::new(file, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_animated(plan.frames, 0)?;
        Ok(Self { writer: encoder.write_header()?, written_until: 0.0 })
    }
}

impl Encoder for Apng {
    fn add(&mut self, frame: Frame, end: f64) -> io::Result<()> {
        let seconds = end - self.written_until;
        let denominator = if seconds < 9.0 { TICKS_A_SECOND } else { 10 };
        let ticks = (seconds * f64::from(denominator)).round().max(1.0) as u16;
        self.written_until += f64::from(ticks) / f64::from(denominator);
        self.writer.set_frame_delay(ticks, denominator)?;
        Ok(self.writer.write_image_data(frame.pixels())?)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        Ok(self.writer.finish()?)
    }
}
