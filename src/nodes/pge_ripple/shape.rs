//! Ripples of another reach, pace and life than the listing's.

use super::PgeRippleSprite;
use crate::base::{Limit, Result};
use crate::translation::pge_ripple_sprite::{self as listing, RippleType};
use glam::Vec2;

pub(super) const RADIUS: Limit = Limit::new("radius", 0.001, 1e6);
pub(super) const CYCLE: Limit = Limit::new("cycle", 0.001, 1000.0);
pub(super) const LIFESPAN: Limit = Limit::new("lifespan", 0.001, 1000.0);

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
            radius: listing::RIPPLE_DEFAULT_RADIUS,
            cycle: listing::RIPPLE_DEFAULT_RIPPLE_CYCLE,
            lifespan: listing::RIPPLE_DEFAULT_LIFESPAN,
        }
    }
}

impl RippleShape {
    /// A ripple that reaches `radius` points in `lifespan` seconds, with a crest every `cycle` seconds.
    pub fn new(radius: f32, cycle: f32, lifespan: f32) -> Result<Self> {
        Ok(Self {
            radius: RADIUS.check(radius)?,
            cycle: CYCLE.check(cycle)?,
            lifespan: LIFESPAN.check(lifespan)?,
        })
    }

    /// The points that the front travels.
    pub fn radius(self) -> f32 {
        self.radius
    }

    /// The seconds from one crest to the next.
    pub fn cycle(self) -> f32 {
        self.cycle
    }

    /// The seconds until it is gone.
    pub fn lifespan(self) -> f32 {
        self.lifespan
    }
}

impl PgeRippleSprite {
    /// The shape that new ripples get.
    pub fn ripple_shape(&self) -> RippleShape {
        let listing = &self.listing;
        RippleShape {
            radius: listing.radius,
            cycle: listing.ripple_cycle,
            lifespan: listing.lifespan,
        }
    }

    /// Sets the shape that new ripples get.
    pub fn set_ripple_shape(&mut self, shape: RippleShape) {
        let listing = &mut self.listing;
        (listing.radius, listing.ripple_cycle, listing.lifespan) =
            (shape.radius, shape.cycle, shape.lifespan);
    }

    /// [`add_ripple`](Self::add_ripple), with a shape for this ripple alone.
    pub fn add_ripple_with_shape(
        &mut self,
        pos: impl Into<Vec2>,
        ripple_type: RippleType,
        strength: f32,
        shape: RippleShape,
    ) -> Result<()> {
        let usual = self.ripple_shape();
        self.set_ripple_shape(shape);
        let added = self.add_ripple(pos, ripple_type, strength);
        self.set_ripple_shape(usual);
        added
    }
}
