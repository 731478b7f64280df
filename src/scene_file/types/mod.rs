//! The descriptions of the translated classes and of the cocos2d nodes around them.

pub(crate) mod effect;
mod mesh;
pub(crate) mod pge;
pub(crate) mod physics;
pub(crate) mod waves;

use super::{Args, Key, NodeType};
use crate::scene::CLEAR_COLOR;
use crate::stage::SIZE;
use crate::{NodeBase, Projection, RenderTexture, Result, Sprite, Stage};

pub(crate) fn node() -> NodeType<NodeBase> {
    NodeType::new("Node", "Groups and moves its children.", |_, _| Ok(NodeBase::default()))
}

pub(crate) fn sprite() -> NodeType<Sprite> {
    NodeType::new("Sprite", "A picture.", |args, _| {
        Ok(Sprite::create_with_texture(args.get("image")?))
    })
    .textured()
    .tinted(|sprite| sprite)
}

pub(crate) fn render_texture() -> NodeType<RenderTexture> {
    let summary = "Draws its children into a picture that later nodes show as { node = \"name\" }.";
    NodeType::new("RenderTexture", summary, |args, director| {
        let scene = director.stage();
        let stage =
            Stage::new(args.optional("size")?.unwrap_or(scene.size()), scene.content_scale())?;
        RenderTexture::create(stage.with_projection(projection_of(args)?))
    })
    .key(Key::numbers(SIZE, 2).optional().help("in points; the scene's if left out"))
    .key(projection_key().default("2d"))
    .setting(Key::numbers(CLEAR_COLOR, 4).default([0; 4]), RenderTexture::set_clear_color)
    .output(|node| node.texture().clone())
}

pub(super) fn projection_key() -> Key {
    Key::choice("projection", &["3d", "2d"])
}

pub(super) fn projection_of(args: &Args) -> Result<Projection> {
    Ok(if args.get::<String>("projection")? == "2d" {
        Projection::Orthographic
    } else {
        Projection::Perspective
    })
}

fn fix_quirks_key() -> Key {
    Key::flag("fix_quirks").default(false).help("the effect without the original's accidents")
}
