//! The library, as a program that depends on it sees it.

mod budget;
mod defaults;
mod engines;
mod faults;
mod game;
mod gpu_ripple;
mod kernels;
mod looks;
mod manual;
mod memory;
mod options;
mod painter;
mod pictures;
mod random_calls;
mod scene_files;
mod scene_graph;
mod shader_sprite;
#[path = "../support/mod.rs"]
mod support;
mod water_effect;
mod water_surface;

/// The extras once more, compiled here, where only the public API can be reached.
#[path = "../../src/extras/mod.rs"]
#[expect(dead_code, unused_imports, reason = "only their registration is used")]
mod extras_from_outside;

#[test]
fn the_extras_need_only_the_public_api() {
    use extras_from_outside::*;
    let mut registry = cocos_water::scene_file::Registry::default();
    registry.register(NodeGrid::node_type()).unwrap();
    registry.register(WaterEffectSprite::node_type()).unwrap();
    registry.register(GpuRippleSprite::node_type()).unwrap();
    registry.register(SwimmingSprite::node_type()).unwrap();
    registry.register(ShaderSprite::node_type()).unwrap();
    registry.register(WaterSurface::node_type()).unwrap();
    registry.register(Floater::node_type()).unwrap();
    support::assert_refused(
        registry.register(NodeGrid::node_type()),
        &["NodeGrid", "already registered"],
    );
}

/// The same cases on every run.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2011);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
