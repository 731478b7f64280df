//! The public structs of the four classes, and the cocos2d nodes around them.
//!
//! Each class has all that its listing lacks: checks and the choice of kernel, options, `fix_quirks`,
//! and the keys and calls that scene files know it by.

mod mesh;
mod pge_ripple;
mod physics_ripple;
mod probes;
mod render_texture;
mod ripple_effect;
mod tuned;
mod waves_1d;

pub use {
    mesh::*, pge_ripple::*, physics_ripple::*, render_texture::*, ripple_effect::*, waves_1d::*,
};

use crate::base::{BYTES_A_CELL, Result, check_memory};
use crate::scene::{NodeBase, Sprite};
use crate::scene_file::{Key, NodeType};

/// The key of `fix_quirks`, with what it does to one type.
fn fix_quirks_key(help: &'static str) -> Key {
    Key::flag("fix_quirks").default(false).help(help)
}

/// Fails where building a simulation of this size would abort for lack of memory. A translation and
/// its tuned kernel are asked for in turn, and neither takes all of a cell's share of the budget.
fn check_room_for(cells: usize) -> Result<()> {
    check_memory("the mesh", cells * (BYTES_A_CELL / 8 * 7))
}

impl NodeBase {
    /// The description of the plain `Node` for scene files.
    pub fn node_type() -> NodeType<Self> {
        NodeType::new("Node", "Groups and moves its children.", |_, _| Ok(NodeBase::default()))
            .not_water()
            .still_until_called()
    }
}

impl Sprite {
    /// Its description for scene files.
    pub fn node_type() -> NodeType<Self> {
        NodeType::new("Sprite", "An image.", |args, _| {
            Ok(Sprite::create_with_texture(args.get("image")?))
        })
        .textured()
        .tinted(|sprite| sprite)
        .cropped(|sprite| sprite)
        .not_water()
        .still_until_called()
    }
}
