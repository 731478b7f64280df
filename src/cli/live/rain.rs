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
            is_on: options.rain || options.rain_rate.or(options.drop_size).is_some(),
            drop_size: options.drop_size.map(|size| SIZE.check(size)).transpose()?,
            rate: options.rain_rate.map(|rate| RATE.check(rate)).transpose()?,
            ..Self::default()
        })
    }

    pub(crate) fn drop_size(&self) -> f32 {
        // Its waters are shown at half their size, where the usual drop would hardly be seen.
        self.drop_size.unwrap_or(if self.demo == Some(DemoName::Four) { 3.0 } else { 1.0 })
    }

    /// Where drops land in the next `dt` seconds, as fractions of the stage.
    pub(crate) fn fall(&mut self, dt: f32, waters: usize) -> Vec<Vec2> {
        // Neither a dry spell nor a very long frame saves up a downpour.
        self.until_next_drop = (self.until_next_drop - dt).max(-dt.min(1.0));
        let mut drops = Vec::new();
        while self.is_on && self.until_next_drop <= 0.0 {
            let is_four = self.demo == Some(DemoName::Four);
            let spread = 1.0 + if is_four { 0.3 } else { 0.7 } * self.random.minus1_1();
            self.until_next_drop = match self.rate {
                Some(rate) => self.until_next_drop + spread / rate,
                None if is_four => 1.5 * USUAL_SECONDS_BETWEEN_DROPS * spread,
                // Several waters side by side share the drops, so more of them fall.
                None => USUAL_SECONDS_BETWEEN_DROPS / (waters.clamp(2, 6) as f32 / 2.0) * spread,
            };
            let off_middle = Vec2::new(self.random.minus1_1(), self.random.minus1_1());
            // Each of its panels gets the same drop, so that none of them is ever still.
            let panels = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
                .map(|it| (it + 0.5 + 0.25 * off_middle) / 2.0);
            let alone = [0.5 + 0.45 * off_middle];
            drops.extend(if is_four { &panels[..] } else { &alone });
        }
        drops
    }
}
