//! A GIF's colours. One palette serves for as long as it suits, which is fast and does not flicker.

use crate::platform::Frame;
use color_quant::NeuQuant;

/// The index that no colour has, for pixels that stay as they were.
pub(super) const UNCHANGED: u8 = 255;
const BITS: usize = 6;
/// Training looks at about this many pixels.
const SAMPLES: usize = 60_000;

pub(super) struct Palette {
    quantizer: NeuQuant,
    colors: Vec<u8>,
    /// The nearest colour by the top bits of each channel, or `UNCHANGED` if not yet looked up.
    nearest: Vec<u8>,
    /// The error on the frame that it was made for.
    trained_error: f32,
}

impl Palette {
    pub(super) fn train(frame: &Frame) -> Self {
        let samples: Vec<u8> =
            samples(frame).cycle().take(SAMPLES).flat_map(|[r, g, b]| [r, g, b, 255]).collect();
        let quantizer = NeuQuant::new(1, UNCHANGED.into(), &samples);
        let mut colors = quantizer.color_map_rgb();
        colors.resize(256 * 3, 0);
        let mut palette = Self {
            quantizer,
            colors,
            nearest: vec![UNCHANGED; 1 << (3 * BITS)],
            trained_error: 0.0,
        };
        palette.trained_error = palette.error_on(frame);
        palette
    }

    pub(super) fn if_it_suits(mut self, frame: &Frame) -> Option<Self> {
        (self.error_on(frame) <= 1.3 * self.trained_error + 1.0).then_some(self)
    }

    pub(super) fn colors(&self) -> Vec<u8> {
        self.colors.clone()
    }

    pub(super) fn index_of(&mut self, [red, green, blue]: [u8; 3]) -> u8 {
        let key = [red, green, blue]
            .iter()
            .fold(0, |key, &channel| key << BITS | usize::from(channel) >> (8 - BITS));
        if self.nearest[key] == UNCHANGED {
            self.nearest[key] = self.quantizer.index_of(&[red, green, blue, 255]) as u8;
        }
        self.nearest[key]
    }

    /// The mean squared error of a pixel.
    fn error_on(&mut self, frame: &Frame) -> f32 {
        let error = |pixel: [u8; 3]| {
            let index = usize::from(self.index_of(pixel));
            pixel
                .iter()
                .zip(&self.colors[3 * index..])
                .map(|(&a, &b)| f32::from(a.abs_diff(b)).powi(2))
                .sum::<f32>()
        };
        samples(frame).map(error).sum::<f32>() / samples(frame).len() as f32
    }
}

/// Pixels from all over the frame. An odd stride keeps them out of step with its columns.
fn samples(frame: &Frame) -> impl ExactSizeIterator<Item = [u8; 3]> + Clone {
    let pixels = frame.pixels().as_chunks().0;
    pixels.iter().step_by(pixels.len().div_ceil(SAMPLES) | 1).copied()
}
