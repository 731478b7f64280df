//! The registry of every node type in the crate.

use crate::extras::{GpuRippleSprite, NodeGrid, SwimmingSprite, WaterEffectSprite};
use crate::scene_file::{Registry, types};

impl Registry {
    /// The four translated classes, the cocos2d nodes around them, and the [extras](crate::extras).
    pub fn builtin() -> Self {
        let mut registry = Self::default();
        registry.insert(types::waves::node_type());
        registry.insert(types::effect::node_type());
        registry.insert(types::pge::node_type());
        registry.insert(types::physics::node_type());
        registry.insert(types::node());
        registry.insert(types::sprite());
        registry.insert(types::render_texture());
        registry.insert(NodeGrid::node_type());
        registry.insert(WaterEffectSprite::node_type());
        registry.insert(GpuRippleSprite::node_type());
        registry.insert(SwimmingSprite::node_type());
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
