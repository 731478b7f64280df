//! Detects that water has settled.
//!
//! Damping never takes the heights to zero: they stall as denormals, which are slow to compute
//! with. The tuned kernels round them to zero shortly before that, and stop stepping.

/// Heights below this count as zero. It is some 20 orders of magnitude below anything visible, and too
/// small to change the rounding of a later wave. Yet it is large enough that no intermediate result is
/// denormal.
const NEGLIGIBLE: f32 = 1e-25;
const STEPS_BETWEEN_CHECKS: u32 = 64;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Settling {
    steps: u32,
    pub(super) is_asleep: bool,
}

impl Settling {
    /// Call it when the heights have been disturbed.
    pub(crate) fn wake(&mut self) {
        *self = Self::default();
    }

    /// Counts a step, and returns whether the water has settled. If it has, the caller zeroes the heights.
    /// It only looks at the heights once in `STEPS_BETWEEN_CHECKS` steps.
    pub(super) fn falls_asleep(&mut self, heights: [&[f32]; 2]) -> bool {
        self.steps = (self.steps + 1) % STEPS_BETWEEN_CHECKS;
        self.is_asleep = self.steps == 0
            && heights.into_iter().flatten().all(|height| height.abs() < NEGLIGIBLE);
        self.is_asleep
    }
}
