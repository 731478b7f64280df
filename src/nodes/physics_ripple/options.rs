//! What games had to add to `PhysicsRippleSprite`.

use super::{PhysicsRippleSprite, PhysicsRippleSpriteConfig};
use crate::nodes::textured::mesh_blend_func;
use crate::{BlendFunc, Kernel, Limit, Result, StepClock, Texture, Textured};
use glam::Vec2;
use std::borrow::Cow;

pub(crate) const LOSS: Limit = Limit::new("loss", 0.0, 1.0);
pub(crate) const DEPTH: Limit = Limit::new("depth", -1e6, 1e6);

const ORIGINAL_DEPTH: f32 = 512.0;
/// Heights below this shift the picture by under 1/20,000 of its width.
const AT_REST: f32 = 0.1;

#[derive(Clone, Debug)]
pub(super) struct Options {
    pub(super) loss: f32,
    depth: f32,
    pub(super) fix_quirks: bool,
    blend_func: Option<BlendFunc>,
}

impl Default for Options {
    fn default() -> Self {
        Self { loss: 1.0 / 32.0, depth: ORIGINAL_DEPTH, fix_quirks: false, blend_func: None }
    }
}

impl Options {
    pub(super) fn depth_scale(&self) -> f32 {
        self.depth / ORIGINAL_DEPTH
    }
}

impl PhysicsRippleSprite {
    /// The grid and the pace.
    pub fn config(&self) -> PhysicsRippleSpriteConfig {
        self.config
    }

    /// Changes the grid and the pace. A different grid starts calm.
    pub fn set_config(&mut self, config: PhysicsRippleSpriteConfig) -> Result<()> {
        let old = std::mem::replace(&mut self.config, config.checked()?);
        if (old.quad_count_x, old.quad_count_y) != (config.quad_count_x, config.quad_count_y) {
            self.init_ripple_buffer();
            self.init_ripple_mesh();
        }
        Ok(())
    }

    /// The heights row by row from the bottom, with a border of one cell: `m_rippleSource`.
    pub fn heights(&self) -> &[f32] {
        &self.ripple_source
    }

    /// The vertices in node space: one triangle strip of `2 * (quad_count_x + 1)` after another.
    pub fn vertices(&self) -> Cow<'_, [Vec2]> {
        self.tuned
            .as_ref()
            .map_or(Cow::Borrowed(&self.vertices), |tuned| Cow::Owned(tuned.vertex_strips()))
    }

    /// The texture coordinates that the next draw uses, in the order of [`vertices`](Self::vertices).
    pub fn tex_coords(&self) -> Cow<'_, [Vec2]> {
        self.tuned
            .as_ref()
            .map_or(Cow::Borrowed(&self.tex_coords), |tuned| Cow::Owned(tuned.tex_coord_strips()))
    }

    /// Sets the share of each height that a step loses. The original's is 1/32.
    pub fn set_loss(&mut self, loss: f32) -> Result<()> {
        self.options.loss = LOSS.check(loss)?;
        Ok(())
    }

    /// Sets how deep a drop dents the water. The original's is 512.
    pub fn set_depth(&mut self, depth: f32) -> Result<()> {
        self.options.depth = DEPTH.check(depth)?;
        Ok(())
    }

    /// [`add_ripple`](Self::add_ripple), with a depth for this drop alone.
    pub fn add_ripple_with_depth(
        &mut self,
        pos: impl Into<Vec2>,
        strength: f32,
        depth: f32,
    ) -> Result<()> {
        let usual = std::mem::replace(&mut self.options.depth, DEPTH.check(depth)?);
        let added = self.add_ripple(pos, strength);
        self.options.depth = usual;
        added
    }

    /// With `true`: the picture shifts along the slope, a long frame takes every step it owes,
    /// `reset` straightens the picture at once, and the node sets its own blend function.
    pub fn set_fix_quirks(&mut self, fix_quirks: bool) {
        self.options.fix_quirks = fix_quirks;
    }

    pub(super) fn own_blend_func(&self) -> Option<BlendFunc> {
        mesh_blend_func(self.options.blend_func, self.options.fix_quirks, &self.texture)
    }

    pub(super) fn steps_for(&self, intervals: f32) -> u32 {
        if self.options.fix_quirks { (intervals as u32).clamp(1, StepClock::MAX_STEPS) } else { 1 }
    }

    pub(super) fn straighten(&mut self) {
        match &mut self.tuned {
            Some(tuned) => tuned.straighten(),
            None => self.init_ripple_mesh(),
        }
    }
}

impl Textured for PhysicsRippleSprite {
    fn texture(&self) -> &Texture {
        &self.texture
    }

    fn set_texture(&mut self, texture: Texture) {
        let old = std::mem::replace(&mut self.texture, texture);
        if old.content_size() != self.texture.content_size() {
            self.base.resize(self.texture.content_size());
            self.use_kernel(Kernel::Literal);
            let bent = std::mem::take(&mut self.tex_coords);
            self.init_ripple_mesh();
            self.tex_coords = bent;
        }
    }

    fn set_blend_func(&mut self, blend_func: Option<BlendFunc>) {
        self.options.blend_func = blend_func;
    }

    fn is_at_rest(&self) -> bool {
        self.ripple_source.iter().chain(&self.ripple_dest).all(|height| height.abs() < AT_REST)
    }
}
