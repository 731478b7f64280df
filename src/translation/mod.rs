//! The four listings, translated statement by statement. A listing is the code of an original class, as
//! its article printed it. Start reading here.
//!
//! Each file has one listing's constants, fields and methods, in its order and under its names. Like
//! the listings, the methods trust their arguments, which the wrappers in `nodes` check first. A
//! constant that users may change is a field, which starts at the listing's value.
//!
//! The arithmetic is C's. Where a literal such as `2.0` or `M_PI` makes an expression a double, it
//! is an `f64` here, and no sum is reordered. `docs/translation.md` leads to a lesson on each class.
//!
//! The files use only the public API, so you can copy one into a crate of your own and change it.

#![expect(clippy::identity_op, reason = "the statements are those of the listings")]

pub mod pge_ripple_sprite;
pub mod physics_ripple_sprite;
pub mod ripple_effect_sprite;
pub mod waves_1d_node;

// The crate is named as it is from outside, so that a copy of these files needs no change.
use cocos_water::Vec2;

/// The translation of the fragment shader of `RippleEffectSprite`.
pub const RIPPLE_EFFECT_SHADER: &str = include_str!("../../shaders/ripple_effect.frag");

/// The distance between two points, as cocos2d's `ccpDistance` computes it. `hypot` would round
/// differently.
#[inline(always)]
pub fn ccp_distance(a: Vec2, b: Vec2) -> f32 {
    let d = a - b;
    (d.x * d.x + d.y * d.y).sqrt()
}

/// Clamps each component as cocos2d's `ccpClamp` does. NaN is not less than `high`, and so becomes
/// `high`. In `pgeRippleSprite`, that leaves a speck where a touch lands exactly on a vertex.
#[inline(always)]
pub fn ccp_clamp(point: Vec2, low: Vec2, high: Vec2) -> Vec2 {
    let clampf = |value: f32, low: f32, high: f32| {
        let at_most_high = if value < high { value } else { high };
        if at_most_high < low { low } else { at_most_high }
    };
    Vec2::new(clampf(point.x, low.x, high.x), clampf(point.y, low.y, high.y))
}
