//! The public structs of the four classes, and the cocos2d nodes around them.
//!
//! Each struct wraps a translation, and adds what the listing lacks. It checks arguments, chooses the
//! kernel (the translation or its tuned version), has options such as `fix_quirks`, and describes
//! itself for scene files.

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

/// The scene-file key `fix_quirks`. `help` says what it does to this node type.
fn fix_quirks_key(help: &'static str) -> Key {
    Key::flag("fix_quirks").default(false).help(help)
}

/// Returns an error if there is not enough memory to build a simulation of this many cells.
///
/// `BYTES_A_CELL` is the memory for both kernels together. Each kernel has its own check, so this asks for
/// less: seven eighths of that figure is enough for either one.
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
    /// Describes this node type for scene files.
    pub fn node_type() -> NodeType<Self> {
        NodeType::new("Sprite", "An image.", |args, _| {
            Ok(Sprite::create_with_texture(args.get("image")?))
        })
        .textured()
        // These two take a function that finds the sprite in the node, and here the node is the sprite.
        .tinted(|sprite| sprite)
        .cropped(|sprite| sprite)
        .not_water()
        .still_until_called()
    }
}
