//! What games had to add to `pgeRippleSprite`.

use super::ripple::RippleData;
use super::{
    PgeRippleSprite, RIPPLE_DEFAULT_LIFESPAN, RIPPLE_DEFAULT_RADIUS, RIPPLE_DEFAULT_RIPPLE_CYCLE,
    RippleType,
};
use crate::nodes::textured::mesh_blend_func;
use crate::{BlendFunc, Limit, Result, Texture, Textured};
use glam::Vec2;
use std::borrow::Cow;

pub(crate) const RADIUS: Limit = Limit::new("radius", 0.001, 1e6);
pub(crate) const CYCLE: Limit = Limit::new("cycle", 0.001, 1000.0);
pub(crate) const LIFESPAN: Limit = Limit::new("lifespan", 0.001, 1000.0);

/// How far and how long a ripple runs. The default is the original's: 500, 0.25 and 3.6.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RippleShape {
    radius: f32,
    cycle: f32,
    lifespan: f32,
}

impl Default for RippleShape {
    fn default() -> Self {
        Self {
            radius: RIPPLE_DEFAULT_RADIUS,
            cycle: RIPPLE_DEFAULT_RIPPLE_CYCLE,
            lifespan: RIPPLE_DEFAULT_LIFESPAN,
        }
    }
}

impl RippleShape {
    /// A ripple that reaches `radius` points in `lifespan` seconds, with a crest every `cycle`.
    pub fn new(radius: f32, cycle: f32, lifespan: f32) -> Result<Self> {
        Ok(Self {
            radius: RADIUS.check(radius)?,
            cycle: CYCLE.check(cycle)?,
            lifespan: LIFESPAN.check(lifespan)?,
        })
    }

    /// Points that the front travels.
    pub fn radius(self) -> f32 {
        self.radius
    }

    /// Seconds from one crest to the next.
    pub fn cycle(self) -> f32 {
        self.cycle
    }

    /// Seconds until it is gone.
    pub fn lifespan(self) -> f32 {
        self.lifespan
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Options {
    pub(super) shape: RippleShape,
    pub(super) reflections: bool,
    pub(super) fix_quirks: bool,
    blend_func: Option<BlendFunc>,
}

impl PgeRippleSprite {
    /// The vertices in node space, as one triangle strip after another.
    pub fn vertices(&self) -> Cow<'_, [Vec2]> {
        Cow::Borrowed(&self.vertice)
    }

    /// The texture coordinates that the next draw uses, in the order of [`vertices`](Self::vertices).
    pub fn tex_coords(&self) -> Cow<'_, [Vec2]> {
        match &self.tuned {
            _ if self.ripple_list.is_empty() => Cow::Borrowed(&self.texture_coordinate),
            Some(tuned) => Cow::Owned(tuned.rippled_strips()),
            None => Cow::Borrowed(&self.ripple_coordinate),
        }
    }

    /// How many ripples are running, reflections included.
    pub fn ripple_count(&self) -> usize {
        self.ripple_list.len()
    }

    /// The shape that new ripples get.
    pub fn ripple_shape(&self) -> RippleShape {
        self.options.shape
    }

    /// Sets the shape that new ripples get.
    pub fn set_ripple_shape(&mut self, shape: RippleShape) {
        self.options.shape = shape;
    }

    /// [`add_ripple`](Self::add_ripple), with a shape for this ripple alone.
    pub fn add_ripple_with_shape(
        &mut self,
        pos: impl Into<Vec2>,
        ripple_type: RippleType,
        strength: f32,
        shape: RippleShape,
    ) -> Result<()> {
        let usual = std::mem::replace(&mut self.options.shape, shape);
        let added = self.add_ripple(pos, ripple_type, strength);
        self.options.shape = usual;
        added
    }

    /// Turns on the echoes from the window's sides that the listing comments out.
    pub fn set_reflections(&mut self, reflections: bool) {
        self.options.reflections = reflections;
    }

    /// With `true`: a touch on a vertex leaves no speck, ripples stay round when inverted, echoes
    /// come from the picture's own sides and cost their parent no extra step, and the node sets
    /// its own blend function.
    pub fn set_fix_quirks(&mut self, fix_quirks: bool) {
        self.options.fix_quirks = fix_quirks;
    }

    pub(super) fn own_blend_func(&self) -> Option<BlendFunc> {
        mesh_blend_func(self.options.blend_func, self.options.fix_quirks, &self.texture)
    }

    /// The right and top walls.
    pub(super) fn walls(&self, win_size: Vec2) -> Vec2 {
        if self.options.fix_quirks { self.texture.content_size() } else { win_size }
    }

    pub(super) fn as_applied(&self, mut ripple: RippleData) -> RippleData {
        if self.options.fix_quirks && self.inverse {
            ripple.center_coordinate.y = 1.0 - ripple.center_coordinate.y;
        }
        ripple
    }

    /// A new mesh that keeps the flip, and shows still water until the next update.
    pub(super) fn rebuild(&mut self) {
        let inverse = std::mem::take(&mut self.inverse);
        self.tesselate();
        self.set_inverse(inverse);
        if !self.ripple_list.is_empty() {
            self.ripple_coordinate.copy_from_slice(&self.texture_coordinate);
        }
    }
}

impl Textured for PgeRippleSprite {
    fn texture(&self) -> &Texture {
        &self.texture
    }

    fn set_texture(&mut self, texture: Texture) {
        let old = std::mem::replace(&mut self.texture, texture);
        if old.content_size() != self.texture.content_size() {
            self.base.resize(self.texture.content_size());
            for index in 0..self.ripple_list.len() {
                self.ripple_list[index].center_coordinate =
                    self.coordinate_of(self.ripple_list[index].center);
            }
            self.rebuild();
        }
    }

    fn set_blend_func(&mut self, blend_func: Option<BlendFunc>) {
        self.options.blend_func = blend_func;
    }

    fn is_at_rest(&self) -> bool {
        self.ripple_list.is_empty()
    }
}
