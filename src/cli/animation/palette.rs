//! A GIF's palette of 255 colours, and the search for the nearest of them to a pixel.

use quantizr::{Image, Options, QuantizeResult};
use rayon::prelude::*;
use std::io;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// The index that no colour has, for pixels that stay as they were.
pub(super) const UNCHANGED: u8 = 255;
/// The extra error allowed in a pixel for better compression, as a fraction of the palette's mean error.
const SLACK: f32 = 0.9;
/// The number of pixels in one parallel task.
const CHUNK: usize = 4096;

pub(super) type Color = [u8; 3];

pub(super) struct Palette {
    quantizer: QuantizeResult,
    pub(super) colors: [Color; 256],
    /// A cache: for each of the 2^24 colours, its nearest palette index plus one, or 0 if that is not
    /// known yet. Water moves a picture's colours about and makes few new ones, so misses are rare.
    remembered: Box<[AtomicU8]>,
    /// The extra error, in units of `distance`, that a pixel may have for the sake of compression.
    pub(super) slack: u32,
    /// A pixel's mean misfit in the worst frame that the palette was made for.
    trained_misfit: f32,
}

impl Palette {
    pub(super) fn train(frames: &[&[Color]]) -> io::Result<Self> {
        let mut options = Options::default();
        options.set_max_colors(UNCHANGED.into()).map_err(io::Error::other)?;
        let mut quantizer =
            with_image(&frames.concat(), |image| Ok(QuantizeResult::quantize(image, &options)))?;
        quantizer.set_dithering_level(0.0).map_err(io::Error::other)?;

        let colors = quantizer.get_palette().entries.map(|color| [color.r, color.g, color.b]);
        let remembered = bytemuck::zeroed_slice_box(1 << 24);
        let mut palette = Self { quantizer, colors, remembered, slack: 0, trained_misfit: 0.0 };

        // Later frames are judged against the worst misfit of these, and get their slack from the last one.
        for pixels in frames {
            let chunks = pixels.par_chunks(CHUNK).map(|chunk| palette.indices_of(chunk));
            let indices = chunks.collect::<io::Result<Vec<_>>>()?.concat();
            let count = pixels.len() as f32;
            let mean_error = palette.errors(pixels, &indices).sum::<u64>() as f32 / count;
            let mean_misfit = palette.misfit(pixels, &indices) as f32 / count;
            palette.slack = (SLACK * mean_error) as u32;
            palette.trained_misfit = palette.trained_misfit.max(mean_misfit);
        }
        Ok(palette)
    }

    pub(super) fn color(&self, index: u8) -> Color {
        self.colors[usize::from(index)]
    }

    fn memory_of(&self, [red, green, blue]: Color) -> &AtomicU8 {
        &self.remembered[u32::from_le_bytes([blue, green, red, 0]) as usize]
    }

    /// The colour's cached index. If there is none, the stored 0 wraps round to `UNCHANGED`.
    fn recall(&self, color: Color) -> u8 {
        self.memory_of(color).load(Relaxed).wrapping_sub(1)
    }

    /// The index of the nearest palette colour to each pixel.
    pub(super) fn indices_of(&self, pixels: &[Color]) -> io::Result<Vec<u8>> {
        let mut indices: Vec<u8> = pixels.iter().map(|&pixel| self.recall(pixel)).collect();
        if !indices.contains(&UNCHANGED) {
            return Ok(indices);
        }

        // The new colours are searched for together, as one small image.
        let unknown: Vec<usize> =
            (0..pixels.len()).filter(|&at| indices[at] == UNCHANGED).collect();
        let colors: Vec<Color> = unknown.iter().map(|&at| pixels[at]).collect();
        let mut found = vec![0; colors.len()];
        with_image(&colors, |image| self.quantizer.remap_image(image, &mut found))?;
        for (at, index) in unknown.into_iter().zip(found) {
            indices[at] = index;
            self.memory_of(pixels[at]).store(index + 1, Relaxed);
        }
        Ok(indices)
    }

    /// The sum of the squares of the pixels' `distance`s. Unlike their plain sum, it grows sharply when a small object of
    /// a new colour appears.
    pub(super) fn misfit(&self, pixels: &[Color], indices: &[u8]) -> u64 {
        self.errors(pixels, indices).map(|error| error * error).sum()
    }

    /// Whether the palette fits a frame with this misfit about as well as the frames that it was made from.
    /// It may be half as bad again, plus a little, so that a perfect palette is not replaced for a trifle.
    pub(super) fn suits(&self, misfit: u64, pixels: usize) -> bool {
        misfit as f32 / pixels as f32 <= 1.5 * self.trained_misfit + 4.0
    }

    fn errors(&self, pixels: &[Color], indices: &[u8]) -> impl Iterator<Item = u64> {
        let pairs = pixels.iter().zip(indices);
        pairs.map(|(&pixel, &index)| u64::from(distance(pixel, self.color(index))))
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
pub(super) fn distance(one: Color, other: Color) -> u32 {
    let squared = |channel: usize| u32::from(one[channel].abs_diff(other[channel])).pow(2);
    squared(0) + squared(1) + squared(2)
}
