//! What all nodes that show an image have in common.

use crate::base::Texture;
use crate::render::BlendFunc;
use crate::scene::Node;

/// A node that shows an image.
pub trait Textured: Node {
    /// The image.
    #[doc(alias = "getTexture")]
    fn texture(&self) -> &Texture;

    /// Swaps the image. The node takes the new one's size, and the water keeps moving.
    #[doc(alias = "setTexture")]
    fn set_texture(&mut self, texture: Texture);

    /// Overrides the blend function. `None` goes back to what the node does in cocos2d.
    fn set_blend_func(&mut self, blend_func: Option<BlendFunc>);

    /// Whether the image will stay as it is until something disturbs it.
    fn is_at_rest(&self) -> bool;
}
