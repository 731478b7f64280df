//! `Node` and `Sprite` in scene files.

use crate::scene::{NodeBase, Sprite};
use crate::scene_file::NodeType;

impl NodeBase {
    /// The description of the plain `Node` for scene files.
    pub fn node_type() -> NodeType<Self> {
        NodeType::new("Node", "Groups and moves its children.", |_, _| Ok(NodeBase::default()))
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
    }
}
