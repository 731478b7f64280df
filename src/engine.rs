//! The two engines that the listings ran on.

/// Which cocos2d to behave like.
///
/// Give it to the stage with [`Stage::with_engine`](crate::Stage::with_engine), and load images for
/// it with [`Texture::from_file_for`](crate::Texture::from_file_for). The nodes' `create` functions
/// take it from the director.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// cocos2d-x 3.
    #[default]
    Cocos2dX,
    /// cocos2d-iphone 1. It pads textures to a power of two, no blend function passes from one node
    /// to the next, and `PgeRippleSprite` is Lars Birkemose's own class.
    Cocos2dIphone,
}
