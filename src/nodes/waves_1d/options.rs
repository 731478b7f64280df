//! What games had to add to `Waves1DNode`, and the checks that the listing lacks.

use super::{SPLASH_X, Waves1DNode};
use crate::limit::{DT, FAR};
use crate::{Director, Error, Limit, Rect, Result, StepClock};
use glam::Vec2;
use std::f64::consts::PI;

pub(crate) const OPACITY: Limit = Limit::new("opacity", 0.0, 255.0);
pub(crate) const AMOUNT: Limit = Limit::new("amount", -1e6, 1e6);
pub(crate) const WIDTH: Limit = Limit::new("width", 0.0, FAR);
const DIFFUSION: Limit = Limit::new("diffusion", -1e3, 1e3);

/// Below this many points, a wave cannot be seen.
const AT_REST: f32 = 0.01;

#[derive(Clone, Debug)]
pub(super) struct Options {
    color: [u8; 3],
    opacity: f32,
    clock: Option<StepClock>,
    fix_quirks: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { color: [105, 193, 212], opacity: 76.5, clock: None, fix_quirks: false }
    }
}

impl Options {
    pub(super) fn rgba(&self) -> [f32; 4] {
        let [red, green, blue] = self.color.map(f32::from);
        [red, green, blue, self.opacity].map(|channel| channel / 255.0)
    }

    pub(super) fn steps_in_draw(&self) -> bool {
        self.clock.is_none()
    }
}

/// A step multiplies the longest wave by `damping` and the shortest by `damping * (2 diffusion -
/// 1)`. With Verlet's extrapolation, a gain outside (-1/3, 1] grows until it is NaN.
pub(super) fn check_stable(damping: f32, diffusion: f32) -> Result<()> {
    let stable = |gain: f32| gain > -1.0 / 3.0 && gain <= 1.0;
    if !stable(damping) {
        return Err(Error::out_of_range("damping", damping, "above -1/3 and at most 1"));
    }
    if !stable(damping * (2.0 * DIFFUSION.check(diffusion)? - 1.0)) {
        let [a, b] = [-1.0 / 3.0, 1.0].map(|gain| (gain / damping + 1.0) / 2.0);
        let allowed =
            format!("between {:.4} and {:.4} when `damping` is {damping}", a.min(b), a.max(b));
        return Err(Error::out_of_range("diffusion", diffusion, allowed));
    }
    Ok(())
}

impl Waves1DNode {
    /// The rectangle of the water at rest.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Each column's height over the rest level: the listing's `_h2`.
    pub fn heights(&self) -> &[f32] {
        &self.h2
    }

    /// The water as one triangle strip in node space, for drawing it some other way.
    pub fn vertices(&self) -> Vec<Vec2> {
        let (dx, Rect { origin, size }) = (self.dx(), self.bounds);
        let column = |(i, height): (usize, &f32)| {
            [0.0, size.y + height].map(|y| origin + Vec2::new(i as f32 * dx, y))
        };
        self.h2.iter().enumerate().flat_map(column).collect()
    }

    /// Sets the colour, which starts as (105, 193, 212).
    pub fn set_color(&mut self, color: [u8; 3]) {
        self.options.color = color;
    }

    /// Sets the opacity, from 0 to 255. It starts as 76.5, the original's 0.3.
    pub fn set_opacity(&mut self, opacity: f32) -> Result<()> {
        self.options.opacity = OPACITY.check(opacity)?;
        Ok(())
    }

    /// The share of each height that survives a step.
    pub fn damping(&self) -> f32 {
        self.damping
    }

    /// The share of its height that a column keeps for itself.
    pub fn diffusion(&self) -> f32 {
        self.diffusion
    }

    /// Sets both at once, since what is stable for one depends on the other.
    pub fn set_damping_and_diffusion(&mut self, damping: f32, diffusion: f32) -> Result<()> {
        check_stable(damping, diffusion)?;
        (self.damping, self.diffusion) = (damping, diffusion);
        Ok(())
    }

    /// With a rate, [`update`](Self::update) takes that many steps a second and `draw` takes none.
    /// 60 gives the original's speed at any frame rate.
    pub fn set_step_rate(&mut self, steps_a_second: Option<f32>) -> Result<()> {
        self.options.clock = steps_a_second.map(StepClock::new).transpose()?;
        Ok(())
    }

    /// With `true`, a splash's `x` is in node space, like the picture.
    pub fn set_fix_quirks(&mut self, fix_quirks: bool) {
        self.options.fix_quirks = fix_quirks;
    }

    /// Takes the steps that are due, if there is a [step rate](Self::set_step_rate).
    pub fn update(&mut self, dt: f32, director: &Director) -> Result<()> {
        DT.check(dt)?;
        self.use_kernel(director.kernel());
        let due = self.options.clock.as_mut().map_or(Ok(0), |clock| clock.advance(dt))?;
        (0..due).for_each(|_| self.step());
        Ok(())
    }

    /// Takes one step without drawing.
    pub fn step(&mut self) {
        if self.tuned.is_some() {
            self.step_tuned();
        } else {
            self.verlet();
            self.diffuse();
        }
        self.recover_from_overflow();
    }

    /// Moves the surface at `x` by exactly `amount` points, and less and less so over `width`
    /// points around it. It takes no random number.
    ///
    /// `amount` is a double because the original's is: `random * 20.0` is added before rounding.
    pub fn make_splash(&mut self, x: f32, amount: f64, width: f32) -> Result<()> {
        AMOUNT.check(amount as f32)?;
        let reach = f64::from(WIDTH.check(width)? / 2.0 / self.dx().abs());
        let last = self.count - 1;
        let center = ((self.splash_x(SPLASH_X.check(x)?) / self.dx()) as usize).min(last);

        self.raise(center, amount);
        for offset in 1..=(reach as usize).min(last) {
            let share = ((offset as f64 / reach * PI).cos() + 1.0) / 2.0;
            let sides =
                [center.checked_sub(offset), Some(center + offset).filter(|&right| right <= last)];
            sides.into_iter().flatten().for_each(|index| self.raise(index, amount * share));
        }
        Ok(())
    }

    /// The y of the surface above `x`, both in node space. Beyond an end it is that end's.
    pub fn height_at(&self, x: f32) -> Result<f32> {
        let (left, right, along) = self.segment_at(x)?;
        Ok(self.bounds.origin.y
            + self.bounds.size.y
            + left
            + (right - left) * along.clamp(0.0, 1.0))
    }

    /// The surface's rise per point at `x` in node space. Beyond the ends it is 0.
    pub fn slope_at(&self, x: f32) -> Result<f32> {
        let (left, right, along) = self.segment_at(x)?;
        let slope = (right - left) / self.dx();
        Ok(if (0.0..=1.0).contains(&along) && slope.is_finite() { slope } else { 0.0 })
    }

    /// Whether no wave is left that could be seen.
    pub fn is_at_rest(&self) -> bool {
        self.h1.iter().chain(&self.h2).all(|height| height.abs() < AT_REST)
    }

    /// Calms the water at once.
    pub fn reset(&mut self) {
        self.h1.fill(0.0);
        self.h2.fill(0.0);
    }

    /// The heights of the two columns nearest `x`, and how far `x` is from the first to the second.
    fn segment_at(&self, x: f32) -> Result<(f32, f32, f32)> {
        let column = (SPLASH_X.check(x)? - self.bounds.origin.x) / self.dx();
        let column = if column.is_nan() { 0.0 } else { column };
        let left = (column as usize).min(self.count - 2);
        Ok((self.h2[left], self.h2[left + 1], column - left as f32))
    }

    pub(crate) fn splash_x(&self, x: f32) -> f32 {
        if self.options.fix_quirks { x - self.bounds.origin.x } else { x }
    }

    /// Only `h2` changes, so the column gains speed as well as height.
    pub(super) fn raise(&mut self, index: usize, amount: f64) {
        self.h2[index] = (f64::from(self.h2[index]) + amount) as f32;
        self.wake();
    }

    /// At the very edge of stability, rounding can add up to an overflow. It reaches the first
    /// column within `count` steps, so watching that one is enough to keep it from lasting.
    pub(super) fn recover_from_overflow(&mut self) {
        if !self.h2[0].is_finite() {
            self.reset();
        }
    }
}
