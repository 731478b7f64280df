//! What can be set on a `GpuRippleSprite`.

use super::{Edges, GpuRippleSprite};
use cocos_water::scene_file::Sheet;
use cocos_water::{BlendFunc, Error, Limit, Result, Sprite, Texture, Vec3};

pub(super) const RESOLUTION: Limit = Limit::new("resolution", 64.0, 4096.0);
pub(super) const SPEED: Limit = Limit::new("speed", 1.0, 10_000.0);
pub(super) const DAMPING: Limit = Limit::new("damping", 0.0, 100.0);
pub(super) const SPRING: Limit = Limit::new("spring", 0.0, 100.0);
pub(super) const REBOUNDS: Limit = Limit::new("rebounds", 0.0, 16.0);
pub(super) const REFRACTION: Limit = Limit::new("refraction", -1000.0, 1000.0);
pub(super) const HIGHLIGHT: Limit = Limit::new("highlight", 0.0, 10.0);
pub(super) const LIGHT: Limit = Limit::new("light", -1000.0, 1000.0);
pub(super) const RADIUS: Limit = Limit::new("radius", 0.01, 10_000.0);

/// The numbers that can change without calming the water.
#[derive(Clone, Copy, Debug)]
pub(super) struct Settings {
    pub(super) speed: f32,
    pub(super) damping: f32,
    pub(super) spring: f32,
    pub(super) radius: f32,
    pub(super) rebounds: usize,
    pub(super) refraction: f32,
    pub(super) highlight: f32,
    pub(super) light: Vec3,
}

pub(super) const DEFAULT_RESOLUTION: usize = 352;
pub(super) const DEFAULTS: Settings = Settings {
    speed: 110.0,
    damping: 0.6,
    spring: 8.0,
    radius: 12.0,
    rebounds: 6,
    refraction: 36.0,
    highlight: 1.0,
    light: Vec3::new(-0.35, 0.45, 1.0),
};

impl GpuRippleSprite {
    /// The sprite underneath, to set its colour and opacity.
    pub fn sprite_mut(&mut self) -> &mut Sprite {
        &mut self.sprite
    }

    /// The sprite underneath.
    pub fn sprite(&self) -> &Sprite {
        &self.sprite
    }

    /// The blend function that has been set, if any.
    pub fn blend_func(&self) -> Option<BlendFunc> {
        self.sprite.blend_func()
    }

    /// The number of cells along the image's longer side.
    pub fn resolution(&self) -> usize {
        self.resolution
    }

    /// How fast waves travel, in points a second.
    pub fn speed(&self) -> f32 {
        self.settings.speed
    }

    /// How fast waves die.
    pub fn damping(&self) -> f32 {
        self.settings.damping
    }

    /// How fast the surface swings back to level.
    pub fn spring(&self) -> f32 {
        self.settings.spring
    }

    /// The radius of a drop that is given none.
    pub fn radius(&self) -> f32 {
        self.settings.radius
    }

    /// How many times a drop bounces.
    pub fn rebounds(&self) -> usize {
        self.settings.rebounds
    }

    /// How many points a slope of 1 shifts the image by.
    pub fn refraction(&self) -> f32 {
        self.settings.refraction
    }

    /// The strength of glints and shading.
    pub fn highlight(&self) -> f32 {
        self.settings.highlight
    }

    /// The direction towards the light.
    pub fn light(&self) -> Vec3 {
        self.settings.light
    }

    /// What the edges do to a wave.
    pub fn edges(&self) -> Edges {
        self.edges
    }

    /// The pool's shape, if it has one.
    pub fn mask(&self) -> Option<&Texture> {
        self.mask.as_ref()
    }

    /// Whether each draw copies the heights back.
    pub fn read_back(&self) -> bool {
        self.read_back
    }

    /// Sets the cells along the image's longer side, from 64 to 4096. Cells are square, so rings
    /// are round. A change calms the water.
    pub fn set_resolution(&mut self, cells: usize) -> Result<()> {
        if std::mem::replace(&mut self.resolution, RESOLUTION.check_count(cells)?) != cells {
            (self.field, self.shore) = (None, None);
        }
        Ok(())
    }

    /// Sets how fast waves travel, in points a second. No value can make the water unstable, and
    /// no change: that takes a little out of the waves that there are, and never adds to them.
    pub fn set_speed(&mut self, speed: f32) -> Result<()> {
        SPEED.check(speed).map(|speed| self.settings.speed = speed)
    }

    /// Sets how fast waves die: they shrink by a factor of e in `1 / damping` seconds.
    pub fn set_damping(&mut self, damping: f32) -> Result<()> {
        DAMPING.check(damping).map(|damping| self.settings.damping = damping)
    }

    /// Sets how fast the surface swings back to level, in radians a second.
    pub fn set_spring(&mut self, spring: f32) -> Result<()> {
        SPRING.check(spring).map(|spring| self.settings.spring = spring)
    }

    /// Sets the radius of a drop that is given none, in points.
    pub fn set_radius(&mut self, radius: f32) -> Result<()> {
        RADIUS.check(radius).map(|radius| self.settings.radius = radius)
    }

    /// Sets how many times a drop bounces, up and down by turns. Two bounces make one more ring.
    pub fn set_rebounds(&mut self, rebounds: usize) -> Result<()> {
        REBOUNDS.check_count(rebounds).map(|rebounds| self.settings.rebounds = rebounds)
    }

    /// Sets how many points a slope of 1 shifts the image by.
    pub fn set_refraction(&mut self, refraction: f32) -> Result<()> {
        REFRACTION.check(refraction).map(|refraction| self.settings.refraction = refraction)
    }

    /// Sets the strength of glints and shading. 0 leaves refraction alone.
    pub fn set_highlight(&mut self, highlight: f32) -> Result<()> {
        HIGHLIGHT.check(highlight).map(|highlight| self.settings.highlight = highlight)
    }

    /// Sets the direction towards the light, in node space with z towards the eye.
    pub fn set_light(&mut self, direction: impl Into<Vec3>) -> Result<()> {
        let direction = direction.into();
        direction.to_array().into_iter().try_for_each(|axis| LIGHT.check(axis).map(drop))?;
        direction.try_normalize().ok_or_else(|| {
            Error::out_of_range("light", direction, "a direction, so not all zero")
        })?;
        self.settings.light = direction;
        Ok(())
    }

    /// Sets what the image's sides and the mask's outline do to a wave.
    pub fn set_edges(&mut self, edges: Edges) {
        (self.edges, self.shore) = (edges, None);
    }

    /// Gives the pool a shape. The mask is stretched over the image; water is where it is white,
    /// or, if any of it is transparent, where it is opaque. It cannot be a render target.
    pub fn set_mask(&mut self, mask: Option<Texture>) -> Result<()> {
        if mask.as_ref().is_some_and(|mask| mask.pixels().is_none()) {
            return Err(Error::invalid(
                "`mask` must be a picture, not another node's live texture",
            ));
        }
        (self.mask, self.shore) = (mask, None);
        Ok(())
    }

    /// With `true`, each draw copies the heights back for [`heights`](Self::heights). That is slow.
    pub fn set_read_back(&mut self, read_back: bool) {
        (self.read_back, self.heights) = (read_back, None);
    }

    /// The heights in points after the last draw, laid out as those of a `PhysicsRippleSprite`.
    pub fn heights(&self) -> Option<&Sheet<f32>> {
        self.heights.as_ref()
    }
}
