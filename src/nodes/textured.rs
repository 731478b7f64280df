//! What all nodes that show a picture have in common.

use crate::{BlendFunc, Director, Node, Result, Texture};
use std::path::Path;

/// A node that shows a picture.
pub trait Textured: Node {
    /// The picture.
    fn texture(&self) -> &Texture;

    /// Swaps the picture. The node takes the new one's size, and the water keeps moving.
    fn set_texture(&mut self, texture: Texture);

    /// Overrides the blend function. `None` goes back to what the node does in cocos2d.
    fn set_blend_func(&mut self, blend_func: Option<BlendFunc>);

    /// Whether the picture will stay as it is until something disturbs it.
    fn is_at_rest(&self) -> bool;
}

/// The texture cache's `addImage`: a file at the director's content scale.
pub(super) fn add_image(path: &Path, director: &Director) -> Result<Texture> {
    Texture::from_file(path)?.with_content_scale(director.stage().content_scale())
}

/// The function that a mesh node sets, if any. The listings set none and inherit a sprite's.
pub(super) fn mesh_blend_func(
    chosen: Option<BlendFunc>,
    fix_quirks: bool,
    texture: &Texture,
) -> Option<BlendFunc> {
    chosen.or_else(|| fix_quirks.then(|| BlendFunc::for_texture(texture)))
}
