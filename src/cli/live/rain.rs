//! When and where the drops fall.

use crate::base::{Limit, Random, Result, Vec2};
use crate::cli::args::{DemoName, RainOptions};

const RATE: Limit = Limit::new("--rain-rate", 0.1, 100.0);
const SIZE: Limit = Limit::new("--drop-size", 0.25, 4.0);
const USUAL_SECONDS_BETWEEN_DROPS: f32 = 0.35;

#[derive(Clone, Default)]
pub(crate) struct Rain {
    pub(crate) is_on: bool,
    /// The demo that the rain falls on, or `None` for a scene file.
    pub(crate) demo: Option<DemoName>,
    /// The values of `--drop-size` and `--rain-rate`, if they were given.
    drop_size: Option<f32>,
    rate: Option<f32>,
    /// The rain has its own generator. Using the scene's would change the random numbers that a replay gets.
    random: Random,
    /// In seconds.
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
        // The demo `four` shows its panels at half size, where the usual drop would hardly be seen.
        self.drop_size.unwrap_or(if self.falls_on_four() { 3.0 } else { 1.0 })
    }

    /// Advances by `dt` seconds, and returns where drops land, as fractions of the stage's size. `waters`
    /// is the number of nodes that take touches.
    pub(crate) fn fall(&mut self, dt: f32, waters: usize) -> Vec<Vec2> {
        // The clamp keeps drops from piling up while the rain is off, or during a very long frame.
        self.until_next_drop = (self.until_next_drop - dt).max(-dt.min(1.0));
        let mut drops = Vec::new();
        while self.is_on && self.until_next_drop <= 0.0 {
            self.schedule_next_drop(waters);
            let off_middle = Vec2::new(self.random.minus1_1(), self.random.minus1_1());
            if self.falls_on_four() {
                // Each of its panels gets the same drop, so that none of them is ever still.
                for panel in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
                    // The drop lands in the middle half of its panel.
                    drops.push((panel + 0.5 + 0.25 * off_middle) / 2.0);
                }
            } else {
                // The drop keeps 5% away from the stage's edges.
                drops.push(0.5 + 0.45 * off_middle);
            }
        }
        drops
    }

    fn schedule_next_drop(&mut self, waters: usize) {
        let unevenness = if self.falls_on_four() { 0.3 } else { 0.7 };
        let spread = 1.0 + unevenness * self.random.minus1_1();
        self.until_next_drop = match self.rate {
            // Adding keeps the time that is overdue, so that the rate comes out as asked.
            Some(rate) => self.until_next_drop + spread / rate,
            None if self.falls_on_four() => 1.5 * USUAL_SECONDS_BETWEEN_DROPS * spread,
            // Several water nodes side by side share the drops, so more drops fall.
            None => USUAL_SECONDS_BETWEEN_DROPS / (waters.clamp(2, 6) as f32 / 2.0) * spread,
        };
    }

    /// Whether the demo is the one that shows all four classes at once.
    fn falls_on_four(&self) -> bool {
        self.demo == Some(DemoName::Four)
    }
}
