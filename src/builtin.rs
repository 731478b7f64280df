//! The registry of every node type in the crate.

use crate::extras::{
    GpuRippleSprite, NodeGrid, ShaderSprite, SwimmingSprite, WaterEffectSprite, WaterSurface,
};
use crate::nodes::{pge_ripple, physics_ripple, plain, render_texture, ripple_effect, waves_1d};
use crate::scene_file::Registry;

impl Registry {
    /// The four translated classes, the cocos2d nodes around them, and the [extras](crate::extras).
    pub fn builtin() -> Self {
        let mut registry = Self::default();
        registry.insert(waves_1d::node_type());
        registry.insert(ripple_effect::node_type());
        registry.insert(pge_ripple::node_type());
        registry.insert(physics_ripple::node_type());
        registry.insert(plain::node());
        registry.insert(plain::sprite());
        registry.insert(render_texture::node_type());
        registry.insert(NodeGrid::node_type());
        registry.insert(WaterEffectSprite::node_type());
        registry.insert(GpuRippleSprite::node_type());
        registry.insert(SwimmingSprite::node_type());
        registry.insert(ShaderSprite::node_type());
        registry.insert(WaterSurface::node_type());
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
