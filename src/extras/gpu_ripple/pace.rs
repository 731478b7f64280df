//! Converts settings in points and seconds to the coefficients of one step, which are always stable.

use super::Settings;
use cocos_water::Vec2;
use std::f32::consts::FRAC_1_SQRT_2;

/// A wave's curvature is how far a crest stands above its four neighbours in total, for a height of 1.
/// The longest wave is flat. The finest is a chessboard of 1 and -1, so each neighbour is 2 lower.
const FLAT_CURVATURE: f32 = 0.0;
const CHESSBOARD_CURVATURE: f32 = 8.0;

/// The step rate and the coefficients. One step is
/// `next = own * height + neighbours * laplacian - past * previous`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pace {
    /// Steps a second.
    pub(super) rate: f32,
    /// The weight of a cell's own height.
    pub(super) own: f32,
    /// The weight of the Laplacian, which measures how far a cell is below its neighbours.
    pub(super) neighbours: f32,
    /// The weight of the cell's height a step ago. Below 1, it damps the waves.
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
        // With a greater weight than this, a chessboard of heights would grow in each step.
        let stable_limit = (2.0 * (1.0 + past) - spring) / CHESSBOARD_CURVATURE - 1e-5;
        let neighbours = (past * cells_a_step.powi(2)).min(stable_limit);
        Self {
            rate,
            own: 1.0 + past - spring,
            neighbours,
            past,
            cells_a_step,
            points_a_step: cells_a_step * cell_size,
        }
    }

    /// Returns what to multiply the water's level and its motion in a step by, when the pace changes to
    /// `next`. No wave then gains energy. Otherwise, changing a setting back and forth would pump waves up.
    pub(super) fn factors_for(&self, next: &Self) -> Vec2 {
        let mut level = 1.0_f32;
        let mut motion = 1.0_f32;
        // Every other wave lies between these two.
        for curvature in [FLAT_CURVATURE, CHESSBOARD_CURVATURE] {
            let old = self.energy(curvature);
            let new = next.energy(curvature);
            level = level.min(factor_without_gain(old.of_level, new.of_level));
            motion = motion.min(factor_without_gain(old.of_velocity, new.of_velocity));
        }
        // At a higher rate, the same velocity is less motion in each step.
        Vec2::new(level, motion * (self.rate / next.rate))
    }

    /// The energy of a wave of this curvature, defined so that no step adds to it.
    fn energy(&self, curvature: f32) -> Energy {
        // How hard one step pulls the wave back to level: the spring, plus the neighbours.
        let spring = (1.0 + self.past - self.own).max(0.0);
        let pull = spring + self.neighbours * curvature;
        Energy {
            // The pull is per step squared, and this makes it per second squared.
            of_level: pull * self.rate.powi(2),
            of_velocity: ((1.0 + self.past) / 2.0 - pull / 4.0).max(0.0),
        }
    }
}

/// A wave's energy is `of_level * level^2 + of_velocity * velocity^2`.
struct Energy {
    of_level: f32,
    of_velocity: f32,
}

/// What to multiply a value by so that it gains no energy, when its square's weight goes from `old` to `new`.
fn factor_without_gain(old: f32, new: f32) -> f32 {
    if new > old { (old / new).sqrt() } else { 1.0 }
}
