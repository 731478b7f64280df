//! The tuned kernels against the literal ones, on random scenes.

use crate::support::*;
use cocos_water::Kernel;
use cocos_water::scene_file::Player;
use proptest::prelude::*;

/// Heights below this are rounded to zero when the water settles.
const TOO_SMALL_TO_MATTER: f32 = 1e-22;

fn build(node: &str, events: &[String], dt: &[f32], kernel: Kernel) -> Player {
    let events: Vec<String> = events.iter().map(|event| format!("node = 'n', {event}")).collect();
    let text = scene_text(
        &[&format!("name = 'n', {node}")],
        &events.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    // Each case gets one engine or the other, by a number that is random already.
    let engine = ["cocos2d-x", "cocos2d-iphone"][events.len() % 2];
    Player::new(&parse(&format!("engine = '{engine}'\ndt = {dt:?}\n{text}")).unwrap(), kernel)
        .unwrap()
}

/// Compares every frame. A third player changes its kernel every few frames.
fn agree(node: &str, events: &[String], dt: &[f32], frames: u32, tolerance: f32) {
    let [mut literal, mut tuned, mut fickle] = [Kernel::Literal, Kernel::Tuned, Kernel::Tuned]
        .map(|kernel| build(node, events, dt, kernel));
    for frame in 0..frames {
        fickle.scene_mut().director_mut().set_kernel(KERNELS[frame as usize / 7 % 2]);
        [&mut literal, &mut tuned, &mut fickle].into_iter().for_each(|player| run(player, 1));
        for (expected, ours) in
            literal.state().zip(tuned.state()).chain(literal.state().zip(fickle.state()))
        {
            let gap = largest_gap(expected.sheet.values(), ours.sheet.values());
            assert!(gap <= tolerance, "{} is {gap} off in frame {frame}", ours.name);
        }
    }
}

fn dts() -> impl Strategy<Value = Vec<f32>> {
    prop::collection::vec(0.004_f32..0.08, 1..4)
}

/// Anywhere in and around the picture, or on what is a vertex of many meshes.
fn place() -> impl Strategy<Value = [f32; 2]> {
    prop_oneof![3 => [-60.0_f32..540.0, -60.0_f32..380.0], 1 => Just([240.0, 160.0]), 1 => Just([0.0, 320.0])]
}

fn events(call: impl Strategy<Value = String>) -> impl Strategy<Value = Vec<String>> {
    prop::collection::vec(
        (0..50_u32, call).prop_map(|(frame, call)| format!("frame = {frame}, {call}")),
        1..14,
    )
}

fn either(calls: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::sample::select(calls).prop_map(str::to_owned)
}

fn ripple() -> impl Strategy<Value = String> {
    let shapes = &["", ", radius = 100, lifespan = 0.5", ", cycle = 0.03"];
    (place(), either(&["water", "gel", "rubber"]), -3.0_f32..6.0, either(shapes)).prop_map(|(at, kind, strength, shape)| {
        format!("call = 'add_ripple', at = {at:?}, ripple_type = '{kind}', strength = {strength:?} {shape}")
    })
}

fn drop() -> impl Strategy<Value = String> {
    (place(), -1.0_f32..4.0, either(&["", ", depth = -77.7"])).prop_map(|(at, strength, depth)| {
        format!("call = 'add_ripple', at = {at:?}, strength = {strength:?} {depth}")
    })
}

fn splash() -> impl Strategy<Value = String> {
    (-50.0_f32..550.0, either(&["", ", amount = 3.3", ", width = 70"]))
        .prop_map(|(x, more)| format!("call = 'make_splash_at', x = {x:?} {more}"))
}

const MESH_CHANGES: &[&str] = &[
    "call = 'reset'",
    "call = 'set', image = 'odd.png'",
    "call = 'set', quad_count = [9, 17]",
    "call = 'set', fix_quirks = true",
];
const FLIPS: &[&str] =
    &["call = 'set_inverse', inverse = true", "call = 'set_inverse', inverse = false"];

proptest! {
    #![proptest_config(crate::seeded(96))]

    #[test]
    fn waves_agree(
        count in 2..300_u32, damping in 0.5_f32..=1.0, diffusion in 0.4_f32..=1.0, rate in either(&["0", "60", "200"]),
        fix: bool, dt in dts(), events in events(prop_oneof![9 => splash(), 1 => either(&["call = 'reset'"])]),
    ) {
        let node = format!("type = 'Waves1DNode', bounds = [7, 0, 480, 160], count = {count}, damping = {damping:?}, \
            diffusion = {diffusion:?}, step_rate = {rate}, fix_quirks = {fix}");
        agree(&node, &events, &dt, 150, TOO_SMALL_TO_MATTER);
    }

    #[test]
    fn physics_agrees(
        cells in [1..70_u32, 1..50_u32], radius in 1..7, loss in either(&["0.03125", "0", "0.3"]), fix: bool,
        dt in dts(), events in events(prop_oneof![4 => drop(), 1 => either(MESH_CHANGES)]),
    ) {
        let node = format!("type = 'PhysicsRippleSprite', image = 'pool.png', quad_count = {cells:?}, touch_radius = {radius}, \
            loss = {loss}, fix_quirks = {fix}");
        agree(&node, &events, &dt, 80, TOO_SMALL_TO_MATTER);
    }

    #[test]
    fn pge_agrees(
        cells in prop_oneof![[1..40_u32, 1..30_u32], Just([32, 16])], reflections: bool, fix: bool,
        dt in dts(), events in events(prop_oneof![8 => ripple(), 1 => either(MESH_CHANGES), 1 => either(FLIPS)]),
    ) {
        let node = format!("type = 'PgeRippleSprite', image = 'pool.png', quad_count = {cells:?}, reflections = {reflections}, fix_quirks = {fix}");
        agree(&node, &events, &dt, 80, 1e-4);
    }
}

proptest! {
    #![proptest_config(crate::seeded(3))]

    #[test]
    fn threads_change_nothing(cells in [400..460_u32, 380..460_u32], drops in events(drop()), ripples in prop::collection::vec(ripple(), 12)) {
        let flood = "frame = 0, call = 'add_ripple', at = [250, 150], strength = 70".to_owned();
        let ripples = ripples.iter().map(|call| format!("frame = 0, {call}")).collect();
        for (kind, cells, events, tolerance) in [
            ("PhysicsRippleSprite", cells, [drops, vec![flood]].concat(), 0.0),
            ("PgeRippleSprite", cells.map(|cells| cells / 4), ripples, 1e-4),
        ] {
            let node = format!("type = '{kind}', image = 'pool.png', quad_count = {cells:?}");
            agree(&node, &events, &[0.1], 12, tolerance);
            let [one, five] = [1, 5].map(|threads| {
                let mut player = build(&node, &events, &[0.1], Kernel::Tuned);
                rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| run(&mut player, 12));
                array(&player, "tex_coords")
            });
            prop_assert!(one == five);
        }
    }
}

#[test]
fn settled_water_stops_and_wakes_at_a_drop() {
    let physics =
        "type = 'PhysicsRippleSprite', image = 'pool.png', quad_count = [19, 13], touch_radius = 2";
    let waves = "type = 'Waves1DNode', bounds = [0, 0, 480, 160], count = 21, damping = 0.96, diffusion = 0.8";
    for (node, call) in [
        (physics, "call = 'add_ripple', at = [200, 130]"),
        (waves, "call = 'make_splash_at', x = 99"),
    ] {
        let events = [0, 4500].map(|frame| format!("frame = {frame}, {call}"));
        agree(node, &events, &[0.04], 4600, TOO_SMALL_TO_MATTER);

        let mut tuned = build(node, &events, &[0.04], Kernel::Tuned);
        run(&mut tuned, 4500);
        assert_eq!(peak(&array(&tuned, "heights")), 0.0);
        run(&mut tuned, 5);
        assert!(peak(&array(&tuned, "heights")) > 0.1);
    }
}

#[test]
fn a_mesh_drawn_in_batches_is_the_same_picture() {
    let mut headless = headless();
    let events = ["frame = 0, call = 'add_ripple', at = [200, 130], strength = 4".to_owned()];
    let node =
        "type = 'PhysicsRippleSprite', image = 'badge.png', quad_count = [131, 97], scale = [2, 2]";
    let [literal, tuned] =
        KERNELS.map(|kernel| render(&mut build(node, &events, &[0.04], kernel), 20, &mut headless));
    assert_eq!(pixels_amiss(literal.pixels(), tuned.pixels(), 1), 0);
}
