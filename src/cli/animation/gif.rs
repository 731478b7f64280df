//! GIF. Each frame holds the least that must be drawn over what the file shows so far.

use super::Shot;
use crate::platform::Frame;
use quantizr::{Image, Options, QuantizeResult};
use rayon::prelude::*;
use std::fs::File;
use std::io::{self, BufWriter, Write};

/// Delays are whole centiseconds, and browsers play one under 2 as 10.
const SHORTEST_DELAY: u64 = 2;
/// The first palette is chosen from this much of the first frames.
const OPENING_BYTES: usize = 32 << 20;
/// The index that no colour has, for pixels that stay as they were.
const UNCHANGED: u8 = 255;
/// A pixel stays as it is, or takes the index of the one before it, if that adds no more than this
/// share of the palette's mean error. Both compress well.
const SLACK: f32 = 0.9;

type Color = [u8; 3];

pub(super) fn write(
    file: &File,
    [width, height]: [u32; 2],
    mut shots: impl Iterator<Item = io::Result<Shot>>,
) -> io::Result<()> {
    let count = OPENING_BYTES.div_ceil(3 * width as usize * height as usize);
    let opening = shots.by_ref().take(count).collect::<io::Result<Vec<_>>>()?;
    let mut canvas = Canvas::new(&opening)?;
    // This is the file's own palette, which a frame need not repeat.
    let first_colors = canvas.colors();
    let mut encoder =
        gif::Encoder::new(BufWriter::new(file), width as u16, height as u16, &first_colors)
            .map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;

    let (mut shots, mut written_until) = (opening.into_iter().map(Ok).chain(shots).peekable(), 0);
    while let Some((frame, end)) = shots.next().transpose()? {
        let delay = (end * 100.0).round() as u64 - written_until;
        // A frame that is too brief is left out, so that the speed stays right.
        if delay >= SHORTEST_DELAY || shots.peek().is_none() {
            let mut image = canvas.draw(&frame)?;
            image.palette = Some(canvas.colors()).filter(|colors| *colors != first_colors);
            image.delay = delay.clamp(SHORTEST_DELAY, u16::MAX.into()) as u16;
            encoder.write_frame(&image).map_err(io::Error::other)?;
            written_until += delay;
        }
    }
    encoder.into_inner().map_err(io::Error::other)?.flush()
}

struct Canvas {
    palette: Palette,
    /// The last frame, its nearest colours in the palette, and what the GIF shows.
    wanted: Vec<Color>,
    nearest: Vec<u8>,
    shown: Vec<Color>,
}

impl Canvas {
    /// The first palette is made from a few of the opening frames, and so seldom has to change.
    fn new(opening: &[Shot]) -> io::Result<Self> {
        let samples = opening.iter().rev().step_by(opening.len().div_ceil(6));
        let samples: Vec<_> = samples.map(|(frame, _)| frame.pixels().as_chunks().0).collect();
        let palette = Palette::train(&samples)?;
        let wanted = opening[0].0.pixels().as_chunks().0.to_vec();
        Ok(Self { nearest: palette.indices_of(&wanted)?, palette, wanted, shown: Vec::new() })
    }

    /// All 256 colours of the current palette.
    fn colors(&self) -> Vec<u8> {
        self.palette.colors.as_flattened().to_vec()
    }

    /// The part of `frame` that has changed, in indices of the current palette.
    fn draw(&mut self, frame: &Frame) -> io::Result<gif::Frame<'static>> {
        let pixels = frame.pixels().as_chunks().0;
        self.find_nearest(pixels)?;
        let (Palette { colors, slack, .. }, mut last) = (&self.palette, UNCHANGED);
        let is_first = self.shown.is_empty();
        self.shown.resize(self.wanted.len(), [0; 3]);

        let pixels = pixels.iter().zip(&mut self.wanted).zip(&self.nearest).zip(&mut self.shown);
        let indices: Vec<u8> = pixels
            .map(|(((&wanted, before), &nearest), shown)| {
                let color =
                    |index| if index == UNCHANGED { *shown } else { colors[usize::from(index)] };
                let loss = |index| {
                    distance(wanted, color(index)).saturating_sub(distance(wanted, color(nearest)))
                };
                // A new palette alone is seldom worth drawing a pixel again.
                let patience = if std::mem::replace(before, wanted) == wanted { 4 } else { 1 };
                last = match last {
                    _ if !is_first && loss(UNCHANGED) <= patience * slack => UNCHANGED,
                    _ if last != UNCHANGED && loss(last) <= *slack => last,
                    _ => nearest,
                };
                *shown = color(last);
                last
            })
            .collect();
        Ok(cropped(&indices, frame.size()[0] as usize))
    }

    /// One palette serves for as long as it suits, so that still parts do not flicker.
    fn find_nearest(&mut self, pixels: &[Color]) -> io::Result<()> {
        let changed: Vec<usize> =
            (0..pixels.len()).filter(|&at| pixels[at] != self.wanted[at]).collect();
        let colors: Vec<_> = changed.iter().map(|&at| pixels[at]).collect();
        for (at, index) in changed.into_iter().zip(self.palette.indices_of(&colors)?) {
            self.nearest[at] = index;
        }
        let error = self.palette.mean_error(pixels, &self.nearest, 2);
        if error > 1.5 * self.palette.trained_error + 4.0 {
            self.palette = Palette::train(&[pixels])?;
            self.nearest = self.palette.indices_of(pixels)?;
        }
        Ok(())
    }
}

struct Palette {
    quantizer: QuantizeResult,
    colors: [Color; 256],
    slack: u32,
    /// The mean fourth power of the error in the worst frame that it was made for. Unlike the square, this
    /// grows sharply when a small object of a new colour appears.
    trained_error: f32,
}

impl Palette {
    fn train(frames: &[&[Color]]) -> io::Result<Self> {
        let mut options = Options::default();
        options.set_max_colors(UNCHANGED.into()).map_err(io::Error::other)?;
        let mut quantizer =
            with_image(&frames.concat(), |image| Ok(QuantizeResult::quantize(image, &options)))?;
        quantizer.set_dithering_level(0.0).map_err(io::Error::other)?;
        let colors = quantizer.get_palette().entries.map(|color| [color.r, color.g, color.b]);

        let mut palette = Self { quantizer, colors, slack: 0, trained_error: 0.0 };
        for pixels in frames {
            let indices = palette.indices_of(pixels)?;
            palette.slack = (SLACK * palette.mean_error(pixels, &indices, 1)) as u32;
            palette.trained_error =
                palette.mean_error(pixels, &indices, 2).max(palette.trained_error);
        }
        Ok(palette)
    }

    fn indices_of(&self, pixels: &[Color]) -> io::Result<Vec<u8>> {
        const CHUNK: usize = 4096;
        let mut indices = vec![0; pixels.len()];
        let chunks = indices.par_chunks_mut(CHUNK).zip(pixels.par_chunks(CHUNK));
        chunks.try_for_each(|(indices, pixels)| {
            with_image(pixels, |image| self.quantizer.remap_image(image, indices))
        })?;
        Ok(indices)
    }

    fn mean_error(&self, pixels: &[Color], indices: &[u8], power: u32) -> f32 {
        let error = |(&pixel, &index)| {
            u64::from(distance(pixel, self.colors[usize::from(index)])).pow(power)
        };
        pixels.iter().zip(indices).map(error).sum::<u64>() as f32 / pixels.len() as f32
    }
}

fn with_image<T>(
    pixels: &[Color],
    use_it: impl FnOnce(&Image<'_>) -> Result<T, quantizr::Error>,
) -> io::Result<T> {
    let rgba: Vec<[u8; 4]> =
        pixels.iter().map(|&[red, green, blue]| [red, green, blue, 255]).collect();
    let image = Image::new(rgba.as_flattened(), pixels.len(), 1);
    image.and_then(|image| use_it(&image)).map_err(io::Error::other)
}

/// The square of the distance between two colours.
fn distance(a: Color, b: Color) -> u32 {
    (0..3).map(|channel| u32::from(a[channel].abs_diff(b[channel])).pow(2)).sum()
}

/// The smallest rectangle that holds every change, or one pixel if there is none.
fn cropped(indices: &[u8], width: usize) -> gif::Frame<'static> {
    let is_drawn = |index: &u8| *index != UNCHANGED;
    let spans = indices.chunks(width).enumerate().filter_map(|(y, row)| {
        Some([row.iter().position(is_drawn)?, y, row.iter().rposition(is_drawn)?, y])
    });
    let [left, top, right, bottom] =
        spans.reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]]).unwrap_or_default();
    gif::Frame {
        left: left as u16,
        top: top as u16,
        width: (right + 1 - left) as u16,
        height: (bottom + 1 - top) as u16,
        buffer: (top..=bottom).flat_map(|y| &indices[y * width..][left..=right]).copied().collect(),
        transparent: Some(UNCHANGED),
        dispose: gif::DisposalMethod::Keep,
        ..Default::default()
    }
}
