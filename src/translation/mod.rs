//! The four listings, translated statement by statement. Start reading here.
//!
//! Each file has one listing's constants, fields and methods, in its order and under its names.
//! Like the listings, they trust their arguments: the public structs in `nodes` check those first.
//! A constant that users may change is a field, which starts at the listing's value.
//!
//! The arithmetic is C's. Where a literal such as `2.0` or `M_PI` makes an expression a double, it
//! is an `f64` here, and no sum is reordered. `docs/translation.md` is the lesson that goes with it.

#![expect(clippy::identity_op, reason = "the statements are those of the listings")]

pub(crate) mod pge_ripple_sprite;
pub(crate) mod physics_ripple_sprite;
pub(crate) mod ripple_effect_sprite;
pub(crate) mod waves_1d_node;
