//! The types from the header of `pgeRippleSprite`.

use glam::Vec2;

/// How a ripple moves the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RippleType {
    /// The whole disc swells and shrinks in step.
    Rubber,
    /// Rings of equal strength travel outwards.
    Gel,
    /// As gel, but only the leading rings are strong.
    Water,
}

/// The side that a ripple has bounced off.
#[derive(Clone, Copy, Debug)]
pub(super) enum RippleChildType {
    Left,
    Top,
    Right,
    Bottom,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct RippleData {
    /// Made by a touch, not by a reflection. Only these reflect.
    pub(super) parent: bool,
    /// By [`RippleChildType`].
    pub(super) child_created: [bool; 4],
    pub(super) ripple_type: RippleType,
    /// In points.
    pub(super) center: Vec2,
    /// The same place on the texture.
    pub(super) center_coordinate: Vec2,
    /// How far the front gets in a lifespan.
    pub(super) radius: f32,
    pub(super) strength: f32,
    /// Seconds so far.
    pub(super) runtime: f32,
    /// Where the front is.
    pub(super) current_radius: f32,
    /// Seconds from one crest to the next.
    pub(super) ripple_cycle: f32,
    pub(super) lifespan: f32,
}

/// `ccpDistance`. `hypot` would round differently.
#[inline(always)]
pub(super) fn ccp_distance(a: Vec2, b: Vec2) -> f32 {
    let d = a - b;
    (d.x * d.x + d.y * d.y).sqrt()
}

/// One component of `ccpClamp`. NaN fails both tests and so becomes `high`, which can be seen.
#[inline(always)]
pub(super) fn clampf(value: f32, low: f32, high: f32) -> f32 {
    let at_most_high = if value < high { value } else { high };
    if at_most_high < low { low } else { at_most_high }
}

pub(super) fn ccp_clamp(point: Vec2, low: Vec2, high: Vec2) -> Vec2 {
    Vec2::new(clampf(point.x, low.x, high.x), clampf(point.y, low.y, high.y))
}
