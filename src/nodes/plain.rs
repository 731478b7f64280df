//! `Node` and `Sprite` in scene files.

use crate::scene::{NodeBase, Sprite};
use crate::scene_file::NodeType;

pub(crate) fn node() -> NodeType<NodeBase> {
    NodeType::new("Node", "Groups and moves its children.", |_, _| Ok(NodeBase::default()))
}

pub(crate) fn sprite() -> NodeType<Sprite> {
    NodeType::new("Sprite", "An image.", |args, _| {
        Ok(Sprite::create_with_texture(args.get("image")?))
    })
    .textured()
    .tinted(|sprite| sprite)
    .cropped(|sprite| sprite)
}
