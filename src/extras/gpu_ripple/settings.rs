//! What can be set on a `GpuRippleSprite`.

use super::{Edges, GpuRippleSprite};
use cocos_water::scene_file::Sheet;
use cocos_water::{Error, Limit, Result, Texture, Vec3, settings};

pub(super) const RADIUS: Limit = Limit::new("radius", 0.01, 10_000.0);
pub(super) const LIGHT: Limit = Limit::new("light", -1000.0, 1000.0);
pub(super) const DEFAULT_LIGHT: Vec3 = Vec3::new(-0.35, 0.45, 1.0);
pub(super) const LIVE_MASK: &str = "`mask` must be a picture, not another node's live texture";

settings! {
    pub(super) struct Settings in GpuRippleSprite.settings {
        /// Cells along the image's longer side. They are square, so rings are round. A change calms
        /// the water.
        resolution, set_resolution: usize = 352, range 64.0..=4096.0, slider 64.0..=1024.0, then drop_field;
        /// How fast waves travel, in points a second. No value can make the water unstable, and no
        /// change: that takes a little out of the waves that there are, and never adds to them.
        speed, set_speed: f32 = 110.0, range 1.0..=10_000.0, slider 1.0..=400.0;
        /// How fast waves die, per second. They shrink by a factor of e in `1 / damping` seconds.
        damping, set_damping: f32 = 0.6, range 0.0..=100.0, slider 0.0..=5.0;
        /// How fast the surface swings back to level, in radians a second.
        spring, set_spring: f32 = 8.0, range 0.0..=100.0, slider 0.0..=40.0;
        /// The radius of a drop that is given none, in points.
        radius, set_radius: f32 = 12.0, range RADIUS, slider 0.01..=50.0;
        /// How many times a drop bounces; two make one more ring. It goes up and down by turns.
        rebounds, set_rebounds: usize = 6, range 0.0..=16.0, slider 0.0..=16.0;
        /// How many points a slope of 1 shifts the image by.
        refraction, set_refraction: f32 = 36.0, range -1000.0..=1000.0, slider 0.0..=200.0;
        /// The strength of glints and shading. 0 leaves refraction alone.
        highlight, set_highlight: f32 = 1.0, range 0.0..=10.0, slider 0.0..=3.0;
        /// What the image's sides and the mask's outline do to a wave.
        edges, set_edges: Edges = Edges::default(), then drop_shore;
        /// Keeps the heights for the viewer and for captures, slowly. Each draw then copies them back
        /// for [`heights`](GpuRippleSprite::heights).
        read_back, set_read_back: bool = false, then drop_heights;
    }
}

impl GpuRippleSprite {
    /// The direction towards the light.
    pub fn light(&self) -> Vec3 {
        self.light
    }

    /// The pool's shape, if it has one.
    pub fn mask(&self) -> Option<&Texture> {
        self.mask.as_ref()
    }

    /// Sets the direction towards the light, in node space with z towards the eye.
    pub fn set_light(&mut self, direction: impl Into<Vec3>) -> Result<()> {
        let direction = direction.into();
        for axis in direction.to_array() {
            LIGHT.check(axis)?;
        }
        if direction.try_normalize().is_none() {
            return Err(Error::out_of_range("light", direction, "a direction, so not all zero"));
        }
        self.light = direction;
        Ok(())
    }

    /// Gives the pool a shape. The mask is stretched over the image; water is where it is white,
    /// or, if any of it is transparent, where it is opaque. It cannot be a render target.
    pub fn set_mask(&mut self, mask: Option<Texture>) -> Result<()> {
        if mask.as_ref().is_some_and(|mask| mask.pixels().is_none()) {
            return Err(Error::invalid(LIVE_MASK));
        }
        (self.mask, self.shore) = (mask, None);
        Ok(())
    }

    /// The heights in points after the last draw, laid out as those of a `PhysicsRippleSprite`.
    pub fn heights(&self) -> Option<&Sheet<f32>> {
        self.heights.as_ref()
    }

    pub(super) fn drop_field(&mut self) {
        (self.field, self.shore) = (None, None);
    }

    fn drop_shore(&mut self) {
        self.shore = None;
    }

    fn drop_heights(&mut self) {
        self.heights = None;
    }
}
