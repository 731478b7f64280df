//! GIF. Delays are whole centiseconds, and browsers play one under 2 as 10. So each frame ends at
//! the nearest centisecond, and one that would be too short is dropped: the speed stays right.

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
    /// The frame that is waiting to learn its delay.
    waiting: Option<Frame>,
    /// In centiseconds: where the written frames end, and where the added ones do.
    written_until: u64,
    added_until: u64,
}

impl Gif {
    pub(super) fn start(file: File, opening: &[&Frame]) -> io::Result<Self> {
        let ([width, height], canvas) =
            (opening[0].size().map(|side| side as u16), Canvas::new(opening)?);
        let first_colors = canvas.colors();
        let mut encoder =
            gif::Encoder::new(BufWriter::new(file), width, height, &first_colors).map_err(to_io)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(to_io)?;
        Ok(Self { encoder, canvas, first_colors, waiting: None, written_until: 0, added_until: 0 })
    }

    fn write_waiting(&mut self) -> io::Result<()> {
        let Some(frame) = self.waiting.take() else { return Ok(()) };
        let mut image = self.canvas.draw(&frame)?;
        image.palette = Some(self.canvas.colors()).filter(|colors| *colors != self.first_colors);
        image.delay =
            (self.added_until - self.written_until).clamp(SHORTEST_DELAY, u16::MAX.into()) as u16;
        self.written_until = self.added_until;
        self.encoder.write_frame(&image).map_err(to_io)
    }
}

impl Encoder for Gif {
    fn add(&mut self, frame: Frame, end: f64) -> io::Result<()> {
        if self.added_until - self.written_until >= SHORTEST_DELAY {
            self.write_waiting()?;
        }
        self.waiting = Some(frame);
        self.added_until = (end * 100.0).round() as u64;
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.write_waiting()?;
        self.encoder.into_inner().map_err(to_io)?.flush()
    }
}

fn to_io(error: gif::EncodingError) -> io::Error {
    if let gif::EncodingError::Io(error) = error { error } else { io::Error::other(error) }
}
