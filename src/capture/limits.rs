//! How far the port may be from a capture.

use super::FrameDifference;
use crate::base::{Limit, Result};
use std::fmt::{self, Display, Formatter};

/// The limit for moving water is this many times the limit for a whole frame: 2% against 0.05%.
const WATER_OVER_FRAME: f64 = 40.0;
/// This many wrong pixels are allowed however little water moves, as drivers rasterise edges differently.
/// A `percent` of 0 takes this allowance away.
const STRAY_PIXELS: u64 = 4;
/// The default percentage of a frame that may be wrong. It only allows for differences between drivers.
const NOISE_PERCENT: f64 = 0.05;
/// The default state limit suits values up to this size. Above it, the limit grows as rounding errors do.
const USUAL_PEAK: f64 = 10.0;

/// How far the port may be from a capture. The defaults allow for another driver and another `sin`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
pub struct Limits {
    pub(crate) exact: bool,
    /// How far a value of a state array may be off.
    pub(crate) state: f64,
    /// Whether `state` grows for an array of large values.
    pub(crate) state_scales: bool,
    pub(crate) levels: u8,
    pub(crate) percent: f64,
    pub(crate) allow_still: bool,
    pub(crate) hints: bool,
}

impl Default for Limits {
    /// State within 1e-4, or 1e-5 of an array's peak if that is more. A pixel is wrong if it is off by more
    /// than 4 levels. No block of 2 x 2 may be wrong, nor more than 2% of the moving water or 0.05% of a frame.
    fn default() -> Self {
        Self {
            exact: false,
            state: 1e-4,
            state_scales: true,
            levels: 4,
            percent: NOISE_PERCENT,
            ..Self::EXACT
        }
    }
}

impl Limits {
    /// State must have the same bits, and frames the same pixels.
    pub const EXACT: Self = Self {
        exact: true,
        state: 0.0,
        state_scales: false,
        levels: 0,
        percent: 0.0,
        allow_still: false,
        hints: true,
    };

    /// Allows each value of an array to be off by `state`, however large the values are. `percent` of a
    /// frame's pixels, and 40 times that percentage of its moving water, may be off by more than `levels`
    /// in a channel. Those pixels may only form solid blocks if `percent` is above the default of 0.05.
    pub fn new(state: f64, levels: u8, percent: f64) -> Result<Self> {
        Limit::new("state", 0.0, f32::MAX).check(state as f32)?;
        Limit::new("percent", 0.0, 100.0).check(percent as f32)?;
        Ok(Self { exact: false, state, levels, percent, ..Self::EXACT })
    }

    /// Lets a scene match even though no water moves, provided that it has no call that should move any.
    #[must_use]
    pub fn allow_still(self) -> Self {
        Self { allow_still: true, ..self }
    }

    /// Leaves out the search for the cause of a difference, which can take some seconds.
    #[must_use]
    pub fn without_hints(self) -> Self {
        Self { hints: false, ..self }
    }

    /// The largest difference allowed between two arrays. It scales with the smaller of their peaks, so an
    /// array that has blown up cannot raise it.
    pub(super) fn for_arrays(&self, a: &[f32], b: &[f32]) -> f64 {
        let scale = if self.state_scales { f64::from(peak(a).min(peak(b))) } else { 0.0 };
        self.state * (scale / USUAL_PEAK).max(1.0)
    }

    pub(super) fn is_too_much_of_frame(&self, wrong: u64, compared: u64) -> bool {
        100.0 * wrong as f64 > self.percent * compared as f64
    }

    pub(super) fn is_too_much_of_water(&self, wrong: u64, moving: u64) -> bool {
        (wrong > STRAY_PIXELS || !self.allows_noise())
            && 100.0 * wrong as f64 > self.water_percent() * moving as f64
    }

    /// Whether solid blocks of wrong pixels may pass. Raising `percent` asks to allow more than noise.
    fn allows_blocks(&self) -> bool {
        self.percent > NOISE_PERCENT
    }

    pub(super) fn allows_noise(&self) -> bool {
        self.percent > 0.0
    }

    pub(super) fn is_too_solid(&self, found: &FrameDifference) -> bool {
        found.solid_blocks > 0 && !self.allows_blocks()
    }

    /// Whether a frame of `compared` pixels would differ if half of these `moving` ones were wrong.
    /// A wrong ripple still gets some pixels right by chance, so not all of them can be counted on.
    pub(super) fn would_notice(&self, moving: u64, compared: u64) -> bool {
        let half = moving.div_ceil(2);
        self.is_too_much_of_water(half, moving) || self.is_too_much_of_frame(half, compared)
    }

    fn water_percent(&self) -> f64 {
        (WATER_OVER_FRAME * self.percent).min(100.0)
    }
}

/// The largest finite magnitude.
pub(crate) fn peak(values: &[f32]) -> f32 {
    values.iter().map(|value| value.abs()).filter(|value| value.is_finite()).fold(0.0, f32::max)
}

impl Display for Limits {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { state, levels, percent, .. } = self;
        if self.exact {
            return write!(f, "exact; the same bits and the same pixels");
        }
        write!(f, "state within {state:e}")?;
        if self.state_scales {
            write!(f, ", or {:e} of its peak", state / USUAL_PEAK)?;
        }
        let water = self.water_percent() as f32;
        write!(f, "; at most {water}% of the moving water and {percent}% of a frame")?;
        write!(f, " off by more than {levels} levels")?;
        if !self.allows_blocks() {
            write!(f, ", and no block of 2 x 2")?;
        }
        Ok(())
    }
}
