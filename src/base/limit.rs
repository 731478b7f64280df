//! Named ranges. A setter and the scene key of the same name check against the same [`Limit`].
//! The limits on the size of an image and on memory are here too.

use crate::base::error::{Error, Result};
use glam::Vec2;

/// The inclusive range that a named number must lie in. NaN and infinity are never in range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limit {
    name: &'static str,
    min: f32,
    max: f32,
}

impl Limit {
    /// A number called `name`, from `min` to `max`.
    pub const fn new(name: &'static str, min: f32, max: f32) -> Self {
        Self { name, min: min.max(f32::MIN), max: max.min(f32::MAX) }
    }

    /// Any finite number.
    pub const fn finite(name: &'static str) -> Self {
        Self::new(name, f32::MIN, f32::MAX)
    }

    /// The name that errors use.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// The smallest allowed value.
    pub const fn min(self) -> f32 {
        self.min
    }

    /// The largest allowed value.
    pub const fn max(self) -> f32 {
        self.max
    }

    /// Returns `value` if it is in range.
    pub fn check(self, value: f32) -> Result<f32> {
        let is_within = (self.min..=self.max).contains(&value);
        if is_within { Ok(value) } else { Err(self.refuse(show(value))) }
    }

    /// Returns `pair` if both of its numbers are in range.
    pub fn check_pair(self, pair: impl Into<Vec2>) -> Result<Vec2> {
        self.check_all(pair.into().into()).map(Vec2::from)
    }

    /// Returns `numbers` if all of them are in range.
    pub fn check_all<const N: usize>(self, numbers: [f32; N]) -> Result<[f32; N]> {
        for number in numbers {
            self.check(number)?;
        }
        Ok(numbers)
    }

    /// Returns `count` if it is in range.
    pub fn check_count(self, count: usize) -> Result<usize> {
        let range = f64::from(self.min)..=f64::from(self.max);
        if range.contains(&(count as f64)) { Ok(count) } else { Err(self.refuse(count)) }
    }

    /// The range in words.
    pub(crate) fn allowed(self) -> String {
        match (self.min == f32::MIN, self.max == f32::MAX) {
            (true, true) => "a finite number".to_owned(),
            (false, true) => format!("finite and at least {}", show(self.min)),
            _ => format!("from {} to {}", show(self.min), show(self.max)),
        }
    }

    #[cold]
    pub(crate) fn refuse(self, value: impl std::fmt::Display) -> Error {
        Error::out_of_range(self.name, value, self.allowed())
    }
}

/// Formats a number for an error message. Very large and very small numbers get an exponent.
fn show(value: f32) -> String {
    let unwieldy = value != 0.0 && !(1e-4..1e9).contains(&value.abs());
    if unwieldy { format!("{value:e}") } else { value.to_string() }
}

/// How far from the origin anything may be placed, in points.
pub(crate) const FAR: f32 = 1e9;

/// The longest side of an image or a framebuffer, in pixels.
pub(crate) const MAX_SIDE: u32 = 16_384;
/// The most pixels in an image or a framebuffer.
pub(crate) const MAX_PIXELS: u64 = 1 << 26;

/// The most bytes that one cell of a mesh, or one column of the waves, takes. Use it to estimate sizes
/// for a scene's memory budget and for [`check_memory`].
pub const BYTES_A_CELL: usize = 64;

/// The length of a frame, in seconds.
pub(crate) const DT: Limit = Limit::new("dt", 0.0, f32::MAX);
pub(crate) const CONTENT_SCALE: Limit = Limit::new("content_scale", 0.01, 64.0);

/// Refuses an image that is empty or too large, before anything is allocated for it.
pub(crate) fn check_pixels(what: &str, width: u32, height: u32) -> Result<()> {
    let sides_fit = [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side));
    ensure!(
        sides_fit && u64::from(width) * u64::from(height) <= MAX_PIXELS,
        "the {what} is {width} x {height} pixels, but the limit is 1 to {MAX_SIDE} a side and {MAX_PIXELS} in all"
    );
    Ok(())
}

/// Returns an error if this many bytes cannot be allocated now. Call it before a large allocation,
/// because a failed allocation aborts the process. It is no guarantee: Linux may grant more memory than
/// it has, as in a container, and then kill the process when the memory is used.
pub fn check_memory(what: &str, bytes: usize) -> Result<()> {
    const TOO_SMALL_TO_FAIL: usize = 1 << 22;

    ensure!(
        bytes < TOO_SMALL_TO_FAIL || can_reserve(bytes),
        "there is not enough memory for {what}, which takes {} MiB",
        bytes >> 20
    );
    Ok(())
}

fn can_reserve(bytes: usize) -> bool {
    // Without `black_box`, the optimiser may remove an allocation that is never used.
    std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_names_the_value_and_the_range() {
        let error = Limit::new("loss", 0.0, 1.0).check(1.5).unwrap_err();
        assert_eq!(error.to_string(), "`loss` is 1.5, but must be from 0 to 1");
    }

    #[test]
    fn no_range_admits_nan_or_infinity() {
        let widest = Limit::new("x", f32::NEG_INFINITY, f32::INFINITY);
        for value in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            assert!(widest.check(value).is_err());
        }
    }
}
