//! GIF. Each frame holds only the pixels that must change from what the earlier frames left on the screen.

use super::Shot;
use super::palette::{Color, Palette, UNCHANGED, distance};
use crate::platform::Frame;
use rayon::prelude::*;
use std::fs::File;
use std::io::{self, BufWriter, Write};

/// In centiseconds. Browsers play a delay of under 2 as 10.
const SHORTEST_DELAY: u64 = 2;
/// The opening frames are buffered up to this many bytes, to choose the first palette from.
const OPENING_BYTES: usize = 32 << 20;
/// The first palette is made from this many of the opening frames.
const SAMPLES: usize = 6;
/// A pixel whose source colour has not changed is only redrawn if that cuts its error by more than this
/// many times `Palette::slack`.
const PATIENCE: u32 = 4;

pub(super) fn write(
    file: &File,
    [width, height]: [u32; 2],
    mut shots: impl Iterator<Item = io::Result<Shot>>,
) -> io::Result<()> {
    let count = OPENING_BYTES.div_ceil(3 * width as usize * height as usize);
    let opening = shots.by_ref().take(count).collect::<io::Result<Vec<_>>>()?;
    let mut canvas = Canvas::new(&opening)?;

    // This is the GIF's global palette. A frame that uses it needs no palette of its own.
    let first_colors = canvas.colors();
    let mut encoder =
        gif::Encoder::new(BufWriter::new(file), width as u16, height as u16, &first_colors)
            .map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;

    let mut shots = opening.into_iter().map(Ok).chain(shots).peekable();
    let mut written_until = 0;
    let mut waiting = None;
    while let Some(Shot { frame, end }) = shots.next().transpose()? {
        let delay = (end * 100.0).round() as u64 - written_until;
        // A frame that is too brief is left out, so that the speed stays right.
        if delay < SHORTEST_DELAY && shots.peek().is_some() {
            continue;
        }
        // Compression uses one core, so the others draw the next image meanwhile.
        let (compressed, image) =
            rayon::join(|| compress(&mut encoder, waiting.take()), || canvas.draw(&frame));
        compressed?;

        let mut image = image?;
        let colors = canvas.colors();
        if colors != first_colors {
            image.palette = Some(colors);
        }
        image.delay = delay.clamp(SHORTEST_DELAY, u16::MAX.into()) as u16;
        waiting = Some(image);
        written_until += delay;
    }
    compress(&mut encoder, waiting)?;
    encoder.into_inner().map_err(io::Error::other)?.flush()
}

fn compress(
    encoder: &mut gif::Encoder<impl Write>,
    image: Option<gif::Frame<'_>>,
) -> io::Result<()> {
    let Some(image) = image else { return Ok(()) };
    encoder.write_frame(&image).map_err(io::Error::other)
}

/// What the file shows so far.
struct Canvas {
    palette: Palette,
    rows: Vec<Row>,
}

#[derive(Clone, Default)]
struct Row {
    /// This row of the previous source frame. It is empty until the row is first drawn.
    wanted: Vec<Color>,
    /// The colours that the GIF shows in this row so far.
    shown: Vec<Color>,
    /// The index of the nearest palette colour to each pixel of the current frame.
    nearest: Vec<u8>,
    /// The sum of `Palette::misfit` over those pixels.
    misfit: u64,
}

impl Canvas {
    /// The first palette is made from a few of the opening frames, and so seldom has to change.
    fn new(opening: &[Shot]) -> io::Result<Self> {
        let samples = opening.iter().rev().step_by(opening.len().div_ceil(SAMPLES));
        let samples: Vec<_> = samples.map(|shot| shot.frame.pixels().as_chunks().0).collect();
        let height = opening[0].frame.size()[1] as usize;
        Ok(Self { palette: Palette::train(&samples)?, rows: vec![Row::default(); height] })
    }

    /// All 256 colours of the current palette.
    fn colors(&self) -> Vec<u8> {
        self.palette.colors.as_flattened().to_vec()
    }

    /// The part of `frame` that has changed, in indices of the current palette.
    fn draw(&mut self, frame: &Frame) -> io::Result<gif::Frame<'static>> {
        let pixels = frame.pixels().as_chunks().0;
        let width = frame.size()[0] as usize;

        // The palette is only replaced when it fits badly, so that still parts do not flicker.
        let misfit = self.find_nearest(pixels, width, false)?;
        let is_new_palette = !self.palette.suits(misfit, pixels.len());
        if is_new_palette {
            self.palette = Palette::train(&[pixels])?;
            self.find_nearest(pixels, width, true)?;
        }

        let mut indices = vec![UNCHANGED; pixels.len()];
        let rows = self.rows.par_iter_mut().zip(pixels.par_chunks(width));
        rows.zip(indices.par_chunks_mut(width)).for_each(|((row, pixels), indices)| {
            if is_new_palette || !row.holds(pixels) {
                row.draw(&self.palette, pixels, indices);
            }
        });
        Ok(cropped(&indices, width))
    }

    /// Finds each pixel's nearest palette colour, and returns the misfit of the whole frame. Rows that
    /// have not changed are skipped, unless `in_all` is true.
    fn find_nearest(&mut self, pixels: &[Color], width: usize, in_all: bool) -> io::Result<u64> {
        let rows = self.rows.par_iter_mut().zip(pixels.par_chunks(width));
        let misfits = rows.map(|(row, pixels)| {
            if in_all || !row.holds(pixels) {
                row.nearest = self.palette.indices_of(pixels)?;
                row.misfit = self.palette.misfit(pixels, &row.nearest);
            }
            Ok(row.misfit)
        });
        misfits.sum()
    }
}

impl Row {
    fn holds(&self, pixels: &[Color]) -> bool {
        self.wanted.as_flattened() == pixels.as_flattened()
    }

    /// Writes the row's palette indices. A pixel stays as it is, or takes the index of the one before it,
    /// if that is nearly as good as its nearest colour. Both compress well.
    fn draw(&mut self, palette: &Palette, pixels: &[Color], indices: &mut [u8]) {
        let is_first = self.wanted.is_empty();
        self.wanted.resize(pixels.len(), [0; 3]);
        self.shown.resize(pixels.len(), [0; 3]);

        let mut index = UNCHANGED;
        for (x, &pixel) in pixels.iter().enumerate() {
            let nearest = self.nearest[x];
            let least_error = distance(pixel, palette.color(nearest));
            // A new palette alone is seldom worth drawing a pixel again.
            let patience = if self.wanted[x] == pixel { PATIENCE } else { 1 };
            if !is_first && distance(pixel, self.shown[x]) <= least_error + patience * palette.slack
            {
                index = UNCHANGED;
                continue;
            }
            if index == UNCHANGED
                || distance(pixel, palette.color(index)) > least_error + palette.slack
            {
                index = nearest;
            }
            indices[x] = index;
            self.shown[x] = palette.color(index);
        }
        self.wanted.copy_from_slice(pixels);
    }
}

/// A rectangle's first and last columns and rows.
#[derive(Default)]
struct Bounds {
    left: usize,
    top: usize,
    right: usize,
    bottom: usize,
}

/// The smallest rectangle that holds every change, if there is any.
fn bounds_of_changes(indices: &[u8], width: usize) -> Option<Bounds> {
    let mut found = None;
    for (y, row) in indices.chunks(width).enumerate() {
        let Some(left) = row.iter().position(|&index| index != UNCHANGED) else { continue };
        let right = row.iter().rposition(|&index| index != UNCHANGED).unwrap_or(left);
        let bounds = found.get_or_insert(Bounds { left, top: y, right, bottom: y });
        bounds.left = bounds.left.min(left);
        bounds.right = bounds.right.max(right);
        bounds.bottom = y;
    }
    found
}

/// An image of the part that has changed, or of one pixel if none has.
fn cropped(indices: &[u8], width: usize) -> gif::Frame<'static> {
    let Bounds { left, top, right, bottom } = bounds_of_changes(indices, width).unwrap_or_default();
    let rows: Vec<&[u8]> = (top..=bottom).map(|y| &indices[y * width..][left..=right]).collect();
    gif::Frame {
        left: left as u16,
        top: top as u16,
        width: (right + 1 - left) as u16,
        height: (bottom + 1 - top) as u16,
        buffer: rows.concat().into(),
        transparent: Some(UNCHANGED),
        dispose: gif::DisposalMethod::Keep,
        ..Default::default()
    }
}
