//! Converts settings in points and seconds to the coefficients of one step, which are always stable.

use super::Settings;
use cocos_water::Vec2;
use std::f32::consts::FRAC_1_SQRT_2;

/// The step rate and the coefficients. One step is
/// `next = own * height + neighbours * laplacian - past * previous`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pace {
    /// Steps a second.
    pub(super) rate: f32,
    pub(super) own: f32,
    pub(super) neighbours: f32,
    pub(super) past: f32,
    /// How far a wave moves in a step, in cells and in points.
    pub(super) cells_a_step: f32,
    pub(super) points_a_step: f32,
}

impl Pace {
    /// Rates are multiples of this, so at 60 Hz every frame has the same number of steps.
    pub(super) const BASE_RATE: f32 = 60.0;
    /// The cap on the rate, which bounds a frame's cost. Waves that need a higher rate go slower than
    /// asked.
    const MAX_RATE: f32 = 16.0 * Self::BASE_RATE;

    pub(super) fn new(settings: &Settings, cell_size: f32) -> Self {
        // A wave may cross at most 1 / sqrt(2) of a cell in a step. The slack keeps a speed that
        // is exactly at that limit from being rounded into the next rate.
        let cells_a_second = settings.speed / cell_size;
        let multiple = (cells_a_second / FRAC_1_SQRT_2 / Self::BASE_RATE - 1e-3).ceil();
        let rate = (multiple * Self::BASE_RATE).clamp(Self::BASE_RATE, Self::MAX_RATE);
        let cells_a_step = (cells_a_second / rate).min(FRAC_1_SQRT_2);

        let past = (-2.0 * settings.damping / rate).exp();
        let spring = (settings.spring / rate).powi(2).min(1.0);
        // The finest wave, a chessboard, has a Laplacian of -8 times its height. It grows unless
        // `own - 8 * neighbours` stays above `-(1 + past)`.
        let neighbours =
            (past * cells_a_step.powi(2)).min((2.0 * (1.0 + past) - spring) / 8.0 - 1e-5);
        Self {
            rate,
            own: 1.0 + past - spring,
            neighbours,
            past,
            cells_a_step,
            points_a_step: cells_a_step * cell_size,
        }
    }

    /// Returns the factors for the water's level and for its motion in a step, such that no wave gains
    /// energy when the pace changes to `next`. Without them, changing a setting back and forth would
    /// pump waves up.
    pub(super) fn shares_for(&self, next: &Self) -> Vec2 {
        // Every other wave lies between the longest and the finest.
        let longest = self.shares_for_wave(next, 0.0);
        let finest = self.shares_for_wave(next, 8.0);
        longest.min(finest) * Vec2::new(1.0, self.rate / next.rate)
    }

    /// The factors for one wave, whose Laplacian is `-laplacian` times its height.
    fn shares_for_wave(&self, next: &Self, laplacian: f32) -> Vec2 {
        let old = self.energy(laplacian);
        let new = next.energy(laplacian);
        Vec2::new(share_without_gain(old.x, new.x), share_without_gain(old.y, new.y))
    }

    /// The weights of a wave's squared level and squared velocity in its energy. No step adds to that
    /// energy.
    fn energy(&self, laplacian: f32) -> Vec2 {
        let pull = (1.0 + self.past - self.own).max(0.0) + self.neighbours * laplacian;
        Vec2::new(pull * self.rate.powi(2), ((1.0 + self.past) / 2.0 - pull / 4.0).max(0.0))
    }
}

/// What to multiply a value by so that it gains no energy, when its square's weight goes from `old` to `new`.
fn share_without_gain(old: f32, new: f32) -> f32 {
    if new > old { (old / new).sqrt() } else { 1.0 }
}
