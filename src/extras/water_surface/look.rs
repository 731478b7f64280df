//! How a `WaterSurface` looks.

use cocos_water::{Limit, Result};

pub(super) const VISIBILITY: Limit = Limit::new("visibility", 1.0, 1e6);
pub(super) const REFRACTION: Limit = Limit::new("refraction", 0.0, 1000.0);
pub(super) const REFLECTION: Limit = Limit::new("reflection", 0.0, 1.0);
pub(super) const FOAM: Limit = Limit::new("foam", 0.0, 1000.0);
pub(super) const SKY: Limit = Limit::new("sky", 0.0, 1e6);

/// The colours and the strengths of a [`WaterSurface`](super::WaterSurface). Start from the default.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaterLook {
    /// The water's own colour just under the surface.
    pub shallow_color: [u8; 3],
    /// The colour that it deepens to.
    pub deep_color: [u8; 3],
    /// The depth in points at which the light and the mirror image have faded to a half.
    pub visibility: f32,
    /// How far the water bends what is behind it and what it mirrors, in points.
    pub refraction: f32,
    /// How much of the mirror image shows at the surface, from 0 to 1.
    pub reflection: f32,
    /// The least height above the water that is mirrored, in points, up to one view's height. What
    /// the stage shows without a camera is always mirrored.
    pub sky: f32,
    /// The width of the foam on calm water, in points.
    pub foam: f32,
    /// The colour of the foam and the drops.
    pub foam_color: [u8; 3],
}

impl Default for WaterLook {
    fn default() -> Self {
        Self {
            shallow_color: [52, 168, 196],
            deep_color: [6, 34, 78],
            visibility: 130.0,
            refraction: 7.0,
            reflection: 0.62,
            sky: 0.0,
            foam: 1.5,
            foam_color: [232, 248, 255],
        }
    }
}

impl WaterLook {
    pub(super) fn checked(self) -> Result<Self> {
        VISIBILITY.check(self.visibility)?;
        REFRACTION.check(self.refraction)?;
        REFLECTION.check(self.reflection)?;
        SKY.check(self.sky)?;
        FOAM.check(self.foam).map(|_| self)
    }
}
