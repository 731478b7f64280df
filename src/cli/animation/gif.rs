//! GIF. Delays are whole centiseconds, and browsers play one under 2 as 10. So each frame ends at
//! the nearest centisecond, and one that would be too short is dropped: the speed stays right.

use super::palette::{Palette, UNCHANGED};
use super::{Encoder, Plan};
use crate::platform::Frame;
use std::fs::File;
use std::io::{self, BufWriter, Write};

const SHORTEST_DELAY: u64 = 2;

pub(super) struct Gif {
    encoder: gif::Encoder<BufWriter<File>>,
    palette: Option<Palette>,
    /// The last frame written, to find the pixels that have not changed.
    shown: Option<Frame>,
    /// The frame that is waiting to learn its delay.
    waiting: Option<Frame>,
    /// In centiseconds: where the written frames end, and where the added ones do.
    written_until: u64,
    added_until: u64,
}

impl Gif {
    pub(super) fn start(file: File, plan: &Plan) -> io::Result<Self> {
        let [width, height] = plan.size.map(|side| side as u16);
        let mut encoder =
            gif::Encoder::new(BufWriter::new(file), width, height, &[]).map_err(to_io)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(to_io)?;
        Ok(Self {
            encoder,
            palette: None,
            shown: None,
            waiting: None,
            written_until: 0,
            added_until: 0,
        })
    }

    fn write_waiting(&mut self) -> io::Result<()> {
        let Some(frame) = self.waiting.take() else { return Ok(()) };
        let palette = match self.palette.take().and_then(|palette| palette.if_it_suits(&frame)) {
            Some(palette) => self.palette.insert(palette),
            None => self.palette.insert(Palette::train(&frame)),
        };

        let pixels = frame.pixels().as_chunks::<3>().0;
        let before = self.shown.as_ref().map_or(&[][..], |shown| shown.pixels().as_chunks().0);
        let index = |(at, &pixel)| {
            if before.get(at) == Some(&pixel) { UNCHANGED } else { palette.index_of(pixel) }
        };
        let indices: Vec<u8> = pixels.iter().enumerate().map(index).collect();

        let [width, height] = frame.size().map(|side| side as u16);
        let mut image = gif::Frame::from_palette_pixels(
            width,
            height,
            indices,
            palette.colors(),
            Some(UNCHANGED),
        );
        image.dispose = gif::DisposalMethod::Keep;
        image.delay =
            (self.added_until - self.written_until).clamp(SHORTEST_DELAY, u16::MAX.into()) as u16;
        (self.written_until, self.shown) = (self.added_until, Some(frame));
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
