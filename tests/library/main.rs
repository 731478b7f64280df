//! The library, as a program that depends on it sees it.

mod budget;
mod defaults;
mod engines;
mod faults;
mod game;
mod gpu_ripple;
#[path = "../support/imports.rs"]
mod imports;
mod kernels;
mod layers;
mod looks;
mod manual;
mod memory;
mod mistakes;
mod options;
mod painter;
mod pictures;
mod porting;
mod random_calls;
mod scene_files;
mod scene_graph;
mod shader_sprite;
#[path = "../support/mod.rs"]
mod support;
mod water_effect;
mod water_surface;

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
