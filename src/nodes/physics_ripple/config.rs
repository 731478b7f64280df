//! `PhysicsRippleSpriteConfig`, and the checks that the listing lacks.

use crate::nodes::grid_mesh::check_quad_count;
use crate::{Error, Limit, Result};

pub(crate) const TOUCH_RADIUS: Limit = Limit::new("touch_radius", -16_384.0, 16_384.0);
pub(crate) const UPDATE_INTERVAL: Limit = Limit::new("update_interval", -1e6, 1e6);

/// The grid and the pace of a [`PhysicsRippleSprite`](super::PhysicsRippleSprite).
///
/// The default is the class's own and very coarse. 120 by 80 cells with radius 5 looks like water.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PhysicsRippleSpriteConfig {
    /// Cells across.
    pub quad_count_x: usize,
    /// Cells up.
    pub quad_count_y: usize,
    /// The radius of a drop of strength 1, in cells.
    pub touch_radius: i32,
    /// Seconds between steps.
    pub update_interval: f32,
}

impl Default for PhysicsRippleSpriteConfig {
    fn default() -> Self {
        Self::new(16, 10, 5, 1.0 / 30.0)
    }
}

impl PhysicsRippleSpriteConfig {
    /// The four fields in order. They are checked when a node is made from them.
    pub const fn new(count_x: usize, count_y: usize, radius: i32, interval: f32) -> Self {
        Self {
            quad_count_x: count_x,
            quad_count_y: count_y,
            touch_radius: radius,
            update_interval: interval,
        }
    }

    /// A negative radius or interval is pointless but harmless in the original, so it passes.
    pub(super) fn checked(self) -> Result<Self> {
        check_quad_count(self.quad_count_x, self.quad_count_y)?;
        if TOUCH_RADIUS.check(self.touch_radius as f32)? == 0.0 {
            return Err(Error::out_of_range("touch_radius", 0, "from 1 to 16384 cells"));
        }
        if UPDATE_INTERVAL.check(self.update_interval)?.abs() < 1e-6 {
            return Err(Error::out_of_range(
                "update_interval",
                self.update_interval,
                "from 1e-6 to 1e6 seconds",
            ));
        }
        Ok(self)
    }
}
