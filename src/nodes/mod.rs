//! The public structs of the four classes, and the cocos2d nodes around them.
//!
//! A class's file has all that its listing lacks: the checks, the options, `fix_quirks`, the choice
//! of kernel, and the keys and calls that scene files know it by.

mod mesh;
pub(crate) mod pge_ripple;
pub(crate) mod physics_ripple;
pub(crate) mod plain;
pub(crate) mod render_texture;
pub(crate) mod ripple_effect;
mod running;
pub(crate) mod triangles;
pub(crate) mod waves_1d;

use crate::scene_file::Key;

fn fix_quirks_key() -> Key {
    Key::flag("fix_quirks").default(false).help("the effect without the original's accidents")
}
