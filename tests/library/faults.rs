//! Each input that crashes the original, or leaves it with NaN, is refused or survived.

use crate::support::*;
use cocos_water::*;

const NOT_FINITE: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];

fn waves(count: usize, damping: f32, diffusion: f32) -> Result<Waves1DNode> {
    Waves1DNode::init_with_bounds(Rect::new(0.0, 0.0, 480.0, 160.0), count, damping, diffusion)
}

fn physics(across: usize, up: usize, radius: i32, interval: f32) -> Result<PhysicsRippleSprite> {
    PhysicsRippleSprite::create_with_texture(
        pool(),
        PhysicsRippleSpriteConfig::new(across, up, radius, interval),
    )
}

fn director() -> Director {
    Director::new(Stage::new([480.0, 320.0], 1.0).unwrap())
}

#[test]
fn waves_need_two_columns() {
    assert_refused(waves(1, 0.99, 0.8), &["`count` is 1", "from 2 to"]);
    assert_refused(waves(0, 0.99, 0.8), &["`count` is 0"]);
    assert_refused(
        parse(&scene_text(&["name = 'a', type = 'Waves1DNode', count = -1"], &[])),
        &["`count` is -1"],
    );
}

#[test]
fn many_columns_do_not_overflow_the_stack() {
    let node = "name = 'a', type = 'Waves1DNode', bounds = [0, 0, 480, 160], count = 600000, damping = 0.99, diffusion = 0.8";
    for kernel in KERNELS {
        let mut player =
            player(&[node], &["frame = 0, node = 'a', call = 'make_splash_at', x = 9"], kernel);
        run(&mut player, 2);
        assert!(peak(&array(&player, "heights")) > 1.0);
    }
}

#[test]
fn unstable_waves_are_refused() {
    assert_refused(waves(48, 0.99, 0.3), &["`diffusion` is 0.3", "between 0.3316 and 1.0051"]);
    assert_refused(waves(48, 0.99, 1.01), &["`diffusion` is 1.01"]);
    assert_refused(waves(48, 1.01, 0.8), &["`damping` is 1.01", "at most 1"]);
    for bad in NOT_FINITE {
        assert_refused(waves(48, bad, 0.8), &["damping"]);
        assert_refused(waves(48, 0.99, bad), &["diffusion"]);
    }
    assert!(waves(48, 1.0, 0.34).is_ok() && waves(48, 0.99, 1.0).is_ok());
}

#[test]
fn a_wild_splash_is_refused_or_lands_on_an_end() {
    let (mut sea, mut random) = (waves(48, 0.99, 0.8).unwrap(), Random::new(1));
    assert_refused(sea.make_splash_at(f32::NAN, &mut random), &["`x` is NaN"]);
    sea.make_splash_at(1e12, &mut random).unwrap();
    assert_eq!(sea.heights()[47], 0.680_375_46 * 20.0);

    let mut narrow =
        Waves1DNode::init_with_bounds(Rect::new(0.0, 0.0, 0.0, 9.0), 4, 0.99, 0.8).unwrap();
    narrow.make_splash_at(0.0, &mut random).unwrap();
    assert!(narrow.heights()[0] != 0.0 && narrow.height_at(0.0).unwrap().is_finite());
}

#[test]
fn the_rings_shader_compiles_and_spares_the_centre_pixel() {
    let pixels: Vec<u8> = (0..25).flat_map(|index| [10 * index, 0, 0]).collect();
    let mut scene =
        Scene::new(Stage::new([5.0, 5.0], 1.0).unwrap().with_projection(Projection::Orthographic));
    let ring = scene
        .add(RippleEffectSprite::create_with_texture(Texture::from_rgb(5, 5, &pixels).unwrap()))
        .unwrap();
    scene[ring].base_mut().set_position([2.5, 2.5]).unwrap();
    scene.update(9.0).unwrap();
    assert_eq!(headless().render(&mut scene).unwrap().pixels(), pixels);
}

#[test]
fn no_node_takes_a_dt_that_is_not_finite() {
    let mut ring = RippleEffectSprite::create_with_texture(pool());
    let mut pge = PgeRippleSprite::create_with_texture(pool());
    pge.add_ripple([9.0, 9.0], RippleType::Gel, 1.0).unwrap();
    for bad in NOT_FINITE {
        assert_refused(ring.update(bad), &["`dt`"]);
        assert_refused(pge.update(bad, &director()), &["`dt`"]);
        assert_refused(physics(16, 10, 5, 0.1).unwrap().update(bad, &director()), &["`dt`"]);
        assert_refused(Scene::new(*director().stage()).update(bad), &["`dt`"]);
    }
    ring.update(f32::MAX).unwrap();
    pge.update(f32::MAX, &director()).unwrap();
    assert!(ring.uniforms().iter().all(|uniform| uniform.is_finite()) && pge.is_at_rest());
}

#[test]
fn a_ripple_must_be_finite() {
    let (mut pge, mut physics) =
        (PgeRippleSprite::create_with_texture(pool()), physics(16, 10, 5, 0.1).unwrap());
    for bad in NOT_FINITE {
        assert_refused(pge.add_ripple([9.0, 9.0], RippleType::Water, bad), &["`strength`"]);
        assert_refused(pge.add_ripple([bad, 9.0], RippleType::Water, 1.0), &["`at`"]);
        assert_refused(physics.add_ripple([9.0, 9.0], bad), &["`strength`"]);
        assert_refused(physics.add_ripple([9.0, bad], 1.0), &["`at`"]);
    }
    physics.add_ripple([1e12, 1e12], 1.0).unwrap();
    assert!(pge.is_at_rest() && physics.is_at_rest());
}

#[test]
fn a_quad_count_setter_rebuilds_the_mesh() {
    let mut scene = Scene::new(*director().stage());
    let pge = scene.add(PgeRippleSprite::create_with_texture(pool())).unwrap();
    scene[pge].set_inverse(true);
    scene[pge].set_quad_count_y(32).unwrap();
    assert_eq!([scene[pge].vertices().len(), scene[pge].get_buff_size()], [2 * 33 * 32; 2]);
    assert_eq!(scene[pge].tex_coords()[0], Vec2::ZERO, "the flip is kept");
    scene.draw(&mut Renderer::null()).unwrap();
}

#[test]
fn a_second_texture_replaces_the_first_ones_mesh() {
    let mut pge = PgeRippleSprite::create_with_texture(pool());
    pge.set_texture(plain(10, 20, [0; 3]));
    assert_eq!(
        (pge.vertices().len(), pge.vertices().last()),
        (2 * 33 * 16, Some(&Vec2::new(10.0, 20.0)))
    );
}

#[test]
fn empty_and_huge_meshes_are_refused() {
    let mut pge = PgeRippleSprite::create_with_texture(pool());
    for (across, up, value) in [(0, 9, "is 0"), (9, 0, "is 0"), (50_000, 50_000, "50000 x 50000")] {
        assert_refused(pge.set_quad_count(across, up), &["`quad_count`", value]);
        assert_refused(physics(across, up, 5, 0.1), &["`quad_count`", value]);
    }
    assert_eq!((pge.get_quad_count_x(), pge.get_quad_count_y()), (32, 16));
}

#[test]
fn a_drop_under_one_cell_does_nothing() {
    let mut pool = physics(16, 10, 5, 0.1).unwrap();
    for strength in [0.1, 0.0, -0.19] {
        pool.add_ripple([200.0, 130.0], strength).unwrap();
    }
    assert_eq!(peak(pool.heights()), 0.0);
    assert_refused(physics(16, 10, 0, 0.1), &["`touch_radius` is 0", "not 0"]);
}

#[test]
fn a_huge_drop_needs_no_huge_table() {
    let mut pool = physics(16, 10, 5, 0.1).unwrap();
    for strength in [3000.0, 10_000.0] {
        pool.add_ripple([200.0, 130.0], strength).unwrap();
    }
    assert_eq!(peak(pool.heights()), 1024.0);
    assert_refused(pool.add_ripple([200.0, 130.0], 1e9), &["`strength` is 1e9", "16384"]);
}

#[test]
fn the_step_clock_cannot_overflow() {
    for interval in [0.0, f32::NAN] {
        assert_refused(physics(16, 10, 5, interval), &["`update_interval`"]);
    }
    let [mut hasty, mut pool] =
        [1e-12, 1.0 / 30.0].map(|interval| physics(16, 10, 5, interval).unwrap());
    for pool in [&mut hasty, &mut pool] {
        pool.add_ripple([200.0, 130.0], 1.0).unwrap();
    }
    hasty.update(DT, &director()).unwrap();
    pool.update(1e8, &director()).unwrap();
    let after_the_long_frame = pool.heights().to_vec();
    assert_eq!(hasty.heights(), after_the_long_frame, "each took one step");
    pool.update(DT, &director()).unwrap();
    assert_eq!(pool.heights(), after_the_long_frame, "half an interval is no step");
    pool.update(DT, &director()).unwrap();
    assert_ne!(pool.heights(), after_the_long_frame);
}

#[test]
fn an_old_action_survives_a_smaller_grid() {
    let ripple = |frame, cells| {
        format!(
            "frame = {frame}, node = 'g', call = 'ripple_3d', duration = 1, grid_size = [{cells}, {cells}], at = [200, 200], radius = 400, waves = 2, amplitude = 9"
        )
    };
    let mut player =
        player(&["name = 'g', type = 'NodeGrid'"], &[&ripple(0, 32), &ripple(2, 3)], Kernel::Tuned);
    run(&mut player, 5);
    assert_eq!(array(&player, "vertices").len(), 4 * 4 * 3);
}
