//! The registry of every node type in the crate.

use crate::extras::*;
use crate::nodes::*;
use crate::scene::{NodeBase, Sprite};
use crate::scene_file::Registry;

impl Registry {
    /// The four translated classes, the cocos2d nodes around them, and the [extras](crate::extras).
    pub fn builtin() -> Self {
        let mut registry = Self::default();
        registry.insert(Waves1DNode::node_type());
        registry.insert(RippleEffectSprite::node_type());
        registry.insert(PgeRippleSprite::node_type());
        registry.insert(PhysicsRippleSprite::node_type());
        registry.insert(NodeBase::node_type());
        registry.insert(Sprite::node_type());
        registry.insert(RenderTexture::node_type());
        registry.insert(NodeGrid::node_type());
        registry.insert(WaterEffectSprite::node_type());
        registry.insert(GpuRippleSprite::node_type());
        registry.insert(SwimmingSprite::node_type());
        registry.insert(ShaderSprite::node_type());
        registry.insert(WaterSurface::node_type());
        registry.insert(Floater::node_type());
        registry
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_builtin_types_pass_the_checks_of_register() {
        for description in &Registry::builtin().types {
            Registry::check(description).unwrap();
        }
    }
}
