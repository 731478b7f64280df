//! What games had to add to `RippleEffectSprite`.

use super::RippleEffectSprite;
use crate::limit::FAR;
use crate::{BlendFunc, Limit, Result, Sprite, Texture, Textured};
use glam::Vec2;

pub(crate) const CENTER: Limit = Limit::new("center", -FAR, FAR);
pub(crate) const SPEED: Limit = Limit::new("speed", 0.0, 1000.0);
pub(crate) const RANGE: Limit = Limit::new("range", 0.0, 1.0);

#[derive(Clone, Debug)]
pub(super) struct Options {
    center: Option<Vec2>,
    pub(super) speed: f32,
    pub(super) range: f32,
    fix_quirks: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { center: None, speed: 0.25, range: 0.02, fix_quirks: false }
    }
}

impl RippleEffectSprite {
    /// The sprite underneath.
    pub fn sprite(&self) -> &Sprite {
        &self.sprite
    }

    /// The same, to set its colour and opacity.
    pub fn sprite_mut(&mut self) -> &mut Sprite {
        &mut self.sprite
    }

    /// `u_rippleDistance` and `u_rippleRange`, as the next draw will set them.
    pub fn uniforms(&self) -> [f32; 2] {
        self.uniforms
    }

    /// Starts the ring again from its centre.
    pub fn fire(&mut self) {
        (self.ripple_distance, self.ripple_range) = (0.0, self.options.range);
        self.init_gl_program();
    }

    /// Moves the ring's centre to a point in node space. `None` is the middle of the picture.
    pub fn set_center(&mut self, center: Option<Vec2>) -> Result<()> {
        self.options.center = center.map(|center| CENTER.check_pair(center)).transpose()?;
        Ok(())
    }

    /// Sets how fast the ring grows: it lasts `1 / speed` seconds. The original's is 0.25.
    pub fn set_speed(&mut self, speed: f32) -> Result<()> {
        self.options.speed = SPEED.check(speed)?;
        Ok(())
    }

    /// Sets half of the ring's width at its start, which is also its strength. The original's is 0.02.
    pub fn set_range(&mut self, range: f32) -> Result<()> {
        self.options.range = RANGE.check(range)?;
        if self.update_scheduled {
            self.ripple_range = (1.0 - self.ripple_distance) * range;
        }
        Ok(())
    }

    /// With `true`, the ring is round on any picture, and ends as it leaves the farthest corner.
    pub fn set_fix_quirks(&mut self, fix_quirks: bool) {
        self.options.fix_quirks = fix_quirks;
    }

    pub(crate) fn center_coordinate(&self) -> Vec2 {
        let fraction = self
            .options
            .center
            .map_or(Vec2::splat(0.5), |center| center / self.texture().content_size());
        Vec2::new(fraction.x, 1.0 - fraction.y)
    }

    /// From texture coordinates to the units that the ring is measured in.
    pub(crate) fn stretch(&self) -> Vec2 {
        if !self.options.fix_quirks {
            return Vec2::ONE;
        }
        let (size, center) = (self.texture().content_size(), self.center_coordinate());
        size / (center.max(1.0 - center) * size).length()
    }
}

impl Textured for RippleEffectSprite {
    fn texture(&self) -> &Texture {
        self.sprite.texture()
    }

    fn set_texture(&mut self, texture: Texture) {
        self.sprite.set_texture(texture);
    }

    fn set_blend_func(&mut self, blend_func: Option<BlendFunc>) {
        self.sprite.set_blend_func(blend_func);
    }

    fn is_at_rest(&self) -> bool {
        !self.update_scheduled
    }
}
