//! GIF. Delays are whole centiseconds, and browsers play one under 2 as 10.

use super::Encoder;
use super::gif_canvas::Canvas;
use crate::platform::Frame;
use std::fs::File;
use std::io::{self, BufWriter, Write};

const SHORTEST_DELAY: u64 = 2;

pub(super) struct Gif {
    encoder: gif::Encoder<BufWriter<File>>,
    canvas: Canvas,
    /// The file's own palette, which a frame need not repeat.
    first_colors: Vec<u8>,
    /// In centiseconds.
    written_until: u64,
}

impl Gif {
    pub(super) fn start(file: File, opening: &[&Frame]) -> io::Result<Self> {
        let ([width, height], canvas) =
            (opening[0].size().map(|side| side as u16), Canvas::new(opening)?);
        let first_colors = canvas.colors();
        let mut encoder =
            gif::Encoder::new(BufWriter::new(file), width, height, &first_colors).map_err(to_io)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(to_io)?;
        Ok(Self { encoder, canvas, first_colors, written_until: 0 })
    }

    fn delay(&self, end: f64) -> u64 {
        (end * 100.0).round() as u64 - self.written_until
    }
}

impl Encoder for Gif {
    fn is_too_brief(&self, end: f64) -> bool {
        self.delay(end) < SHORTEST_DELAY
    }

    fn add(&mut self, frame: Frame, end: f64) -> io::Result<()> {
        let (mut image, delay) = (self.canvas.draw(&frame)?, self.delay(end));
        image.palette = Some(self.canvas.colors()).filter(|colors| *colors != self.first_colors);
        image.delay = delay.clamp(SHORTEST_DELAY, u16::MAX.into()) as u16;
        self.written_until += delay;
        self.encoder.write_frame(&image).map_err(to_io)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.encoder.into_inner().map_err(to_io)?.flush()
    }
}

fn to_io(error: gif::EncodingError) -> io::Error {
    if let gif::EncodingError::Io(error) = error { error } else { io::Error::other(error) }
}
