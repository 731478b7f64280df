//! How far apart two frames or two arrays are, and whether that is too far.

use crate::cli::args::CompareOptions;
use crate::{Limit, Result};
use image::{Rgb, RgbImage};
use serde::Serialize;

#[derive(Clone, Copy, Serialize)]
pub(super) struct Limits {
    /// State must have the same bits, and frames the same pixels.
    pub(super) exact: bool,
    pub(super) state: f64,
    pub(super) levels: u8,
    pub(super) percent: f64,
}

impl Limits {
    pub(super) fn from_options(options: &CompareOptions) -> Result<Self> {
        let &CompareOptions { exact, state_limit: state, levels, percent, .. } = options;
        Limit::new("--state-limit", 0.0, f32::MAX).check(state as f32)?;
        Limit::new("--percent", 0.0, 100.0).check(percent as f32)?;
        Ok(if exact {
            Self { exact, state: 0.0, levels: 0, percent: 0.0 }
        } else {
            Self { exact, state, levels, percent }
        })
    }
}

#[derive(Clone, Serialize)]
pub(super) struct FrameDifference {
    pub(super) frame: u32,
    pub(super) differs: bool,
    /// The original's size and the port's, if they are not the same. Nothing else is then measured.
    pub(super) wrong_size: Option<[[u32; 2]; 2]>,
    /// In levels, at this pixel from the top-left corner.
    pub(super) largest_difference: u8,
    pub(super) x: u32,
    pub(super) y: u32,
    pub(super) pixels_over: u64,
    pub(super) percent_over: f64,
}

impl FrameDifference {
    pub(super) fn between(
        frame: u32,
        original: &RgbImage,
        port: &RgbImage,
        limits: Limits,
    ) -> Self {
        let sizes = [original, port].map(|image| <[u32; 2]>::from(image.dimensions()));
        let wrong_size = (sizes[0] != sizes[1]).then_some(sizes);
        let mut found = Self {
            frame,
            differs: true,
            wrong_size,
            largest_difference: 0,
            x: 0,
            y: 0,
            pixels_over: 0,
            percent_over: 0.0,
        };
        if wrong_size.is_some() {
            return found;
        }
        for ((x, y, original), port) in original.enumerate_pixels().zip(port.pixels()) {
            let levels = levels_between(original, port);
            found.pixels_over += u64::from(levels > limits.levels);
            if levels > found.largest_difference {
                (found.largest_difference, found.x, found.y) = (levels, x, y);
            }
        }
        found.percent_over = 100.0 * found.pixels_over as f64 / port.pixels().len() as f64;
        found.differs = found.percent_over > limits.percent;
        found
    }

    /// For picking the one to show: the greater, the worse.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        (self.differs, self.wrong_size.is_some(), self.largest_difference, self.pixels_over)
    }
}

fn levels_between(a: &Rgb<u8>, b: &Rgb<u8>) -> u8 {
    a.0.iter().zip(b.0).map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0)
}

/// Black where equal, grey within the limit, and from red to yellow over it.
pub(super) fn amplified(original: &RgbImage, port: &RgbImage, allowed_levels: u8) -> RgbImage {
    RgbImage::from_fn(port.width(), port.height(), |x, y| {
        let levels = original
            .get_pixel_checked(x, y)
            .map_or(255, |original| levels_between(original, &port[(x, y)]));
        Rgb(if levels > allowed_levels {
            [255, levels.saturating_mul(3), 0]
        } else {
            [levels.saturating_mul(40).min(160); 3]
        })
    })
}

#[derive(Clone, Serialize)]
pub(super) struct ArrayDifference {
    pub(super) frame: u32,
    pub(super) node: String,
    pub(super) array: String,
    pub(super) differs: bool,
    pub(super) bit_for_bit: bool,
    /// The original's length and the port's, if they are not the same.
    pub(super) wrong_size: Option<[usize; 2]>,
    /// Infinite, which JSON writes as null, where one side is not a number.
    pub(super) largest_difference: f64,
    pub(super) index: usize,
    pub(super) values_over: usize,
}

impl ArrayDifference {
    /// `port` is `None` if the port has no such array at this frame.
    pub(super) fn between(
        frame: u32,
        [node, array]: [&str; 2],
        original: &[f32],
        port: Option<&[f32]>,
        limits: Limits,
    ) -> Self {
        let lengths = [original.len(), port.map_or(0, <[f32]>::len)];
        let wrong_size = (port.is_none() || lengths[0] != lengths[1]).then_some(lengths);
        let mut found = Self {
            frame,
            node: node.to_owned(),
            array: array.to_owned(),
            differs: true,
            bit_for_bit: wrong_size.is_none(),
            wrong_size,
            largest_difference: 0.0,
            index: 0,
            values_over: 0,
        };
        let Some(port) = port.filter(|_| wrong_size.is_none()) else { return found };
        for (index, (&original, &port)) in original.iter().zip(port).enumerate() {
            if original.to_bits() == port.to_bits() {
                continue;
            }
            let gap = (f64::from(original) - f64::from(port)).abs();
            let gap = if gap.is_nan() { f64::INFINITY } else { gap };
            found.values_over += usize::from(limits.exact || gap > limits.state);
            if gap > found.largest_difference || found.bit_for_bit {
                (found.largest_difference, found.index) = (gap, index);
            }
            found.bit_for_bit = false;
        }
        found.differs = found.values_over > 0;
        found
    }

    /// For picking the one to show. The bits of floats that are not negative sort as they do.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        (
            self.differs,
            self.wrong_size.is_some(),
            self.largest_difference.to_bits(),
            !self.bit_for_bit,
        )
    }
}
