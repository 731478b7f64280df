//! When and where the drops fall.

use crate::base::{Limit, Random, Result, Vec2};
use crate::cli::args::{DemoName, RainOptions};

const RATE: Limit = Limit::new("--rain-rate", 0.1, 100.0);
const SIZE: Limit = Limit::new("--drop-size", 0.25, 4.0);
const USUAL_SECONDS_BETWEEN_DROPS: f32 = 0.35;

#[derive(Clone, Default)]
pub(crate) struct Rain {
    pub(crate) is_on: bool,
    /// The demo that it falls on.
    pub(crate) demo: Option<DemoName>,
    /// The size of a drop and the drops a second, if the user chose.
    drop_size: Option<f32>,
    rate: Option<f32>,
    /// Not the scene's own sequence, which a replay must find as the scene's events leave it.
    random: Random,
    until_next_drop: f32,
}

impl Rain {
    pub(crate) fn of(options: &RainOptions) -> Result<Self> {
        Ok(Self {
            is_on: options.rain || options.rain_rate.is_some() || options.drop_size.is_some(),
            drop_size: options.drop_size.map(|size| SIZE.check(size)).transpose()?,
            rate: options.rain_rate.map(|rate| RATE.check(rate)).transpose()?,
            ..Self::default()
        })
    }

    pub(crate) fn drop_size(&self) -> f32 {
        // The four waters are shown at half their size, where the usual drop would hardly be seen.
        self.drop_size.unwrap_or(if self.falls_on_four() { 3.0 } else { 1.0 })
    }

    /// Where drops land in the next `dt` seconds, as fractions of the stage.
    pub(crate) fn fall(&mut self, dt: f32, waters: usize) -> Vec<Vec2> {
        // Neither a dry spell nor a very long frame saves up a downpour.
        self.until_next_drop = (self.until_next_drop - dt).max(-dt.min(1.0));
        let mut drops = Vec::new();
        while self.is_on && self.until_next_drop <= 0.0 {
            self.schedule_next_drop(waters);
            let off_middle = Vec2::new(self.random.minus1_1(), self.random.minus1_1());
            if self.falls_on_four() {
                // Each of its panels gets the same drop, so that none of them is ever still.
                for panel in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
                    drops.push((panel + 0.5 + 0.25 * off_middle) / 2.0);
                }
            } else {
                drops.push(0.5 + 0.45 * off_middle);
            }
        }
        drops
    }

    fn schedule_next_drop(&mut self, waters: usize) {
        let unevenness = if self.falls_on_four() { 0.3 } else { 0.7 };
        let spread = 1.0 + unevenness * self.random.minus1_1();
        self.until_next_drop = match self.rate {
            Some(rate) => self.until_next_drop + spread / rate,
            None if self.falls_on_four() => 1.5 * USUAL_SECONDS_BETWEEN_DROPS * spread,
            // Several waters side by side share the drops, so more of them fall.
            None => USUAL_SECONDS_BETWEEN_DROPS / (waters.clamp(2, 6) as f32 / 2.0) * spread,
        };
    }

    /// Whether the demo is the one that shows all four classes at once.
    fn falls_on_four(&self) -> bool {
        self.demo == Some(DemoName::Four)
    }
}
