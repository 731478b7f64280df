//! Turns frames of any length into steps of one length.

use crate::base::error::Result;
use crate::base::limit::{DT, Limit};

/// In steps a second. Any rate above 0 is allowed, so the minimum is the smallest positive float.
pub(crate) const STEP_RATE: Limit = Limit::new("step_rate", f32::from_bits(1), 1e6);

/// Counts the fixed steps that fall into each frame.
#[derive(Clone, Copy, Debug)]
pub struct StepClock {
    rate: f64,
    steps_owed: f64,
}

impl StepClock {
    /// The most steps in one frame. The rest are dropped, so one long stall does not cause another.
    pub const MAX_STEPS: u32 = 1024;

    /// A tolerance, in steps. A `dt` such as 1/144 is rounded, so the sum can fall just short of a whole step.
    const SLACK: f64 = 1e-3;

    /// A clock that takes `rate` steps a second.
    pub fn new(rate: f32) -> Result<Self> {
        Ok(Self { rate: STEP_RATE.check(rate)?.into(), steps_owed: 0.0 })
    }

    /// Steps a second.
    pub fn rate(&self) -> f32 {
        self.rate as f32
    }

    /// Lets `dt` seconds pass and returns the number of steps now due.
    pub fn advance(&mut self, dt: f32) -> Result<u32> {
        self.steps_owed += f64::from(DT.check(dt)?) * self.rate;
        let due = (self.steps_owed + Self::SLACK).floor();
        self.steps_owed -= due;
        Ok((due as u32).min(Self::MAX_STEPS))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_has_the_same_steps_at_any_frame_rate() {
        for frames in [20, 30, 50, 60, 75, 144, 240] {
            let mut clock = StepClock::new(60.0).unwrap();
            let steps: u32 = (0..frames).map(|_| clock.advance(1.0 / frames as f32).unwrap()).sum();
            assert_eq!(steps, 60, "at {frames} Hz");
        }
    }
}
