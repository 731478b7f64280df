//! How far apart two frames or two arrays are, and whether that is too far.

use super::limits::peak;
use super::{Limits, counted};
use std::fmt::{self, Display, Formatter};

/// The wrong fraction given to a frame or an array of the wrong size. It is above 1 (all values wrong),
/// so that the search for hints sees a corrected size as progress.
const WRONG_SIZE: f64 = 2.0;

/// How one frame of the port differs from the capture's.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
#[non_exhaustive]
pub struct FrameDifference {
    /// The frame's number.
    pub frame: u32,
    /// Whether it is over the limits.
    pub differs: bool,
    /// The original's size and the port's, if they are not the same. Nothing else is then measured.
    pub wrong_size: Option<[[u32; 2]; 2]>,
    /// The largest difference in any channel, in levels (0 to 255).
    pub largest_difference: u8,
    /// The column of that difference.
    pub x: u32,
    /// Its row, from the top.
    pub y: u32,
    /// The number of pixels that are off by more than the limit.
    pub pixels_over: u64,
    /// `pixels_over` as a percentage of the pixels that are not ignored.
    pub percent_over: f64,
    /// The number of solid 2 x 2 blocks of pixels that are over the limit. The blocks may overlap.
    pub solid_blocks: u64,
    /// The number of pixels over the limit that were excused because an edge lies on their centres.
    pub pixels_tied: u64,
    /// The number of pixels that are ignored.
    pub pixels_ignored: u64,
    /// The number of pixels that are not ignored.
    pub pixels_compared: u64,
    /// The number of compared pixels at which the water moves, in the port or in the original.
    pub moving_pixels: u64,
    /// The number of moving pixels that are off by more than the limit.
    pub moving_pixels_over: u64,
    /// Whether the original's buffer had fewer than 8 bits a channel.
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(super) is_of_short_buffer: bool,
    /// The mean squared difference, where a channel's whole range is 1.
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(super) squared_error: f64,
}

impl FrameDifference {
    /// The fraction of the compared pixels that are over the limit, or `WRONG_SIZE`.
    pub(super) fn share_over(&self) -> f64 {
        if self.wrong_size.is_some() { WRONG_SIZE } else { self.percent_over / 100.0 }
    }

    pub(super) fn is_all_ignored(&self) -> bool {
        self.wrong_size.is_none() && self.pixels_compared == 0
    }

    /// A sort key for picking the worst frame: the greater, the worse.
    pub(crate) fn rank(&self) -> impl Ord + use<> {
        let share = self.percent_over.to_bits();
        let is_compared = self.pixels_compared > 0;
        (self.differs, self.wrong_size.is_some(), share, self.largest_difference, is_compared)
    }
}

/// How one state array of the port differs from the capture's.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
#[non_exhaustive]
pub struct ArrayDifference {
    /// The frame after which it was saved.
    pub frame: u32,
    /// The node's name.
    pub node: String,
    /// The array's name.
    pub array: String,
    /// Whether it is over the limit.
    pub differs: bool,
    /// Whether every value has the same bits.
    pub bit_for_bit: bool,
    /// The original's length and the port's, if they are not the same.
    pub wrong_size: Option<[usize; 2]>,
    /// The largest difference. It is infinite where one side is not a number.
    pub largest_difference: f64,
    /// The index of the value with the largest difference.
    pub index: usize,
    /// The number of values that are off by more than the limit.
    pub values_over: usize,
    /// The largest difference allowed in this array.
    pub limit: f64,
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(super) share_over: f64,
    /// The mean squared difference, divided by the square of the original's peak if that is above 1.
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(super) squared_error: f64,
}

impl ArrayDifference {
    /// Compares two arrays. `port` is `None` if the port has no such array at this frame.
    pub(super) fn between(
        frame: u32,
        [node, array]: [&str; 2],
        original: &[f32],
        port: Option<&[f32]>,
        limits: Limits,
    ) -> Self {
        let wrong_size = match port {
            Some(port) if port.len() == original.len() => None,
            Some(port) => Some([original.len(), port.len()]),
            None => Some([original.len(), 0]),
        };
        // These initial values are the result if the sizes differ.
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
            limit: limits.for_arrays(original, port.unwrap_or_default()),
            share_over: WRONG_SIZE,
            squared_error: f64::INFINITY,
        };
        let Some(port) = port.filter(|_| wrong_size.is_none()) else { return found };

        let mut squares = 0.0;
        for (index, (&original, &port)) in original.iter().zip(port).enumerate() {
            if original.to_bits() == port.to_bits() {
                continue;
            }
            let gap = (f64::from(original) - f64::from(port)).abs();
            let gap = if gap.is_nan() { f64::INFINITY } else { gap };
            if limits.exact || gap > found.limit {
                found.values_over += 1;
            }
            squares += gap * gap;
            // Note the first value whose bits differ even if its gap is zero, as between 0 and -0.
            if gap > found.largest_difference || found.bit_for_bit {
                found.largest_difference = gap;
                found.index = index;
            }
            found.bit_for_bit = false;
        }

        let count = original.len().max(1) as f64;
        found.differs = found.values_over > 0;
        found.share_over = found.values_over as f64 / count;
        found.squared_error = squares / count / f64::from(peak(original).max(1.0)).powi(2);
        found
    }

    /// A sort key for picking the worst array. Non-negative floats sort in the same order as their bits.
    pub(crate) fn rank(&self) -> impl Ord + use<> {
        let largest = self.largest_difference.to_bits();
        (self.differs, self.wrong_size.is_some(), largest, !self.bit_for_bit)
    }
}

impl Display for FrameDifference {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some([[width, height], [our_width, our_height]]) = self.wrong_size {
            return write!(
                f,
                "it is {width} x {height} pixels, but the port's is {our_width} x {our_height}"
            );
        }
        if self.is_all_ignored() {
            return write!(f, "no pixel compared");
        }
        if self.largest_difference == 0 {
            let place = if self.pixels_ignored > 0 { " outside `ignore`" } else { "" };
            return write!(f, "identical{place}");
        }

        let levels = counted(self.largest_difference.into(), "level");
        let pixels = counted(self.pixels_over as usize, "pixel");
        write!(f, "largest difference {levels} at ({}, {}), with {pixels} over", self.x, self.y)?;
        if self.is_of_short_buffer {
            write!(f, " what `color_bits` allows")?;
        }
        write!(f, " ({:.4}%)", self.percent_over)?;
        if self.pixels_tied > 0 {
            write!(
                f,
                "; {} of them are on an edge that drivers draw either way",
                self.pixels_tied
            )?;
        }
        if self.differs && self.solid_blocks > 0 {
            write!(f, "; {} of 2 x 2", counted(self.solid_blocks as usize, "solid block"))?;
        }
        if self.moving_pixels_over > 0 {
            let percent = 100.0 * self.moving_pixels_over as f64 / self.moving_pixels as f64;
            write!(f, "; {percent:.1}% of the moving water is wrong")?;
        }
        Ok(())
    }
}

impl Display for ArrayDifference {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { array, largest_difference: gap, index, values_over, .. } = self;
        let node = self.node.escape_debug();
        match self.wrong_size {
            Some([length, ours]) => {
                write!(f, "{node}.{array} has {length} values, but the port's has {ours}")
            }
            None if self.bit_for_bit => write!(f, "bit for bit"),
            None => write!(
                f,
                "not bit for bit; largest difference {} at {node}.{array}[{index}], with {} over",
                if gap.is_finite() { format!("{gap:.2e}") } else { "NaN or infinite".to_owned() },
                counted(*values_over, "value"),
            ),
        }
    }
}
