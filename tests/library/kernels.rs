//! The tuned kernels against the literal ones, on random scenes.
//!
//! A step rate, and a mesh's `fix_quirks`, run the tuned kernel whichever is asked for. So those are
//! compared with a literal node that lacks them, and is driven to the same result.

use crate::support::*;
use cocos_water::scene_file::Player;
use cocos_water::{Kernel, PgeRippleSprite, PhysicsRippleSprite, StepClock, Waves1DNode};
use proptest::prelude::*;

/// Heights below this are rounded to zero when the water settles.
const TOO_SMALL_TO_MATTER: f32 = 1e-22;
const ENGINES: &[&str] = &["cocos2d-x", "cocos2d-iphone"];

/// A scene of one node, called `n`.
#[derive(Clone, Copy)]
struct Case<'a> {
    engine: &'a str,
    node: &'a str,
    events: &'a [String],
    dt: &'a [f32],
}

impl Case<'_> {
    fn player(self, kernel: Kernel) -> Player {
        let Self { engine, node, events, dt } = self;
        let events: Vec<_> = events.iter().map(|event| format!("node = 'n', {event}")).collect();
        let text = scene_text(
            &[&format!("name = 'n', {node}")],
            &events.iter().map(String::as_str).collect::<Vec<_>>(),
        );
        let file = parse(&format!("engine = '{engine}'\ndt = {dt:?}\n{text}")).unwrap();
        Player::new(&file, kernel).unwrap()
    }

    /// The tuned kernel, with more keys for the node.
    fn tuned_with(self, keys: &str) -> Player {
        Case { node: &format!("{}, {keys}", self.node), ..self }.player(Kernel::Tuned)
    }

    /// Compares every frame. A third player changes its kernel every few frames.
    fn assert_kernels_agree(self, frames: u32, tolerance: f32) {
        let mut literal = self.player(Kernel::Literal);
        let mut tuned = self.player(Kernel::Tuned);
        let mut switching = self.player(Kernel::Tuned);
        for frame in 0..frames {
            switching.scene_mut().director_mut().set_kernel(KERNELS[frame as usize / 7 % 2]);
            for player in [&mut literal, &mut tuned, &mut switching] {
                run(player, 1);
            }
            let expected = whole_state(&literal);
            assert!(!expected.is_empty());
            for player in [&tuned, &switching] {
                assert_near(&expected, &whole_state(player), tolerance, frame);
            }
        }
        assert_ran_different_kernels(&literal, &tuned);
    }
}

fn whole_state(player: &Player) -> Vec<f32> {
    player.state().map(|array| array.sheet.values().to_vec()).collect::<Vec<_>>().concat()
}

#[track_caller]
fn assert_ran_different_kernels(literal: &Player, tuned: &Player) {
    assert!(!runs_tuned_kernel(literal), "the tuned kernel ran in place of the literal one");
    assert!(runs_tuned_kernel(tuned), "the literal kernel ran in place of the tuned one");
}

/// The kernels give the same numbers and a node has no getter for this, so only its `Debug` can tell.
fn runs_tuned_kernel(player: &Player) -> bool {
    let scene = player.scene();
    let node = if let Some(waves) = player.find::<Waves1DNode>("n") {
        format!("{:?}", scene[waves])
    } else if let Some(physics) = player.find::<PhysicsRippleSprite>("n") {
        format!("{:?}", scene[physics])
    } else {
        format!("{:?}", scene[player.find::<PgeRippleSprite>("n").unwrap()])
    };
    assert!(node.contains("tuned: "), "the node has no field `tuned`");
    node.contains("tuned: Some(")
}

#[track_caller]
fn assert_near(expected: &[f32], ours: &[f32], tolerance: f32, frame: u32) {
    let gap = largest_gap(expected, ours);
    assert!(gap <= tolerance, "{gap} off in frame {frame}");
}

fn dts() -> impl Strategy<Value = Vec<f32>> {
    prop::collection::vec(0.004_f32..0.08, 1..4)
}

/// In and around the picture.
fn anywhere() -> impl Strategy<Value = [f32; 2]> {
    [-60.0_f32..540.0, -60.0_f32..380.0]
}

/// Anywhere, or on what is a vertex of many meshes.
fn place() -> impl Strategy<Value = [f32; 2]> {
    prop_oneof![3 => anywhere(), 1 => Just([240.0, 160.0]), 1 => Just([0.0, 320.0])]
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

fn ripple(place: impl Strategy<Value = [f32; 2]>) -> impl Strategy<Value = String> {
    let shapes = &["", ", radius = 100, lifespan = 0.5", ", cycle = 0.03"];
    (place, either(&["water", "gel", "rubber"]), -3.0_f32..6.0, either(shapes)).prop_map(|(at, kind, strength, shape)| {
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

const MESH_CHANGES: &[&str] =
    &["call = 'reset'", "call = 'set', image = 'odd.png'", "call = 'set', quad_count = [9, 17]"];
const FLIPS: &[&str] =
    &["call = 'set_inverse', inverse = true", "call = 'set_inverse', inverse = false"];

fn waves() -> impl Strategy<Value = String> {
    (2..300_u32, 0.5_f32..=1.0, 0.4_f32..=1.0, any::<bool>()).prop_map(|(count, damping, diffusion, fix)| {
        format!("type = 'Waves1DNode', bounds = [7, 0, 480, 160], count = {count}, damping = {damping:?}, \
            diffusion = {diffusion:?}, fix_quirks = {fix}")
    })
}

fn waves_events() -> impl Strategy<Value = Vec<String>> {
    events(prop_oneof![9 => splash(), 1 => either(&["call = 'reset'"])])
}

fn physics() -> impl Strategy<Value = String> {
    ([1..70_u32, 1..50_u32], 1..7, either(&["0.03125", "0", "0.3"])).prop_map(
        |(cells, radius, loss)| {
            format!(
                "type = 'PhysicsRippleSprite', image = 'pool.png', quad_count = {cells:?}, \
            touch_radius = {radius}, loss = {loss}"
            )
        },
    )
}

fn physics_events() -> impl Strategy<Value = Vec<String>> {
    events(prop_oneof![4 => drop(), 1 => either(MESH_CHANGES)])
}

fn pge() -> impl Strategy<Value = String> {
    prop_oneof![[1..40_u32, 1..30_u32], Just([32, 16])].prop_map(|cells| {
        format!("type = 'PgeRippleSprite', image = 'pool.png', quad_count = {cells:?}")
    })
}

proptest! {
    #![proptest_config(crate::seeded(96))]

    #[test]
    fn waves_agree(engine in either(ENGINES), node in waves(), dt in dts(), events in waves_events()) {
        Case { engine: &engine, node: &node, events: &events, dt: &dt }.assert_kernels_agree(150, TOO_SMALL_TO_MATTER);
    }

    #[test]
    fn physics_agrees(engine in either(ENGINES), node in physics(), dt in dts(), events in physics_events()) {
        Case { engine: &engine, node: &node, events: &events, dt: &dt }.assert_kernels_agree(80, TOO_SMALL_TO_MATTER);
    }

    #[test]
    fn pge_agrees(
        engine in either(ENGINES), node in pge(), reflections: bool, dt in dts(),
        events in events(prop_oneof![8 => ripple(place()), 1 => either(MESH_CHANGES), 1 => either(FLIPS)]),
    ) {
        let node = format!("{node}, reflections = {reflections}");
        Case { engine: &engine, node: &node, events: &events, dt: &dt }.assert_kernels_agree(80, 1e-4);
    }
}

proptest! {
    #![proptest_config(crate::seeded(32))]

    #[test]
    fn a_step_rate_agrees_with_as_many_literal_steps(
        engine in either(ENGINES), node in waves(), rate in 20.0_f32..200.0, dt in dts(), events in waves_events(),
    ) {
        let case = Case { engine: &engine, node: &node, events: &events, dt: &dt };
        let mut literal = case.player(Kernel::Literal);
        let mut tuned = case.tuned_with(&format!("step_rate = {rate:?}"));
        let sea = literal.find::<Waves1DNode>("n").unwrap();
        let mut clock = StepClock::new(rate).unwrap();
        for frame in 0..150 {
            run(&mut tuned, 1);
            // It is not drawn, since that would be one more step.
            literal.update().unwrap();
            for _ in 0..clock.advance(literal.file().dt(frame)).unwrap() {
                literal.scene_mut()[sea].step();
            }
            assert_near(&array(&literal, "heights"), &array(&tuned, "heights"), TOO_SMALL_TO_MATTER, frame);
        }
        assert_ran_different_kernels(&literal, &tuned);
    }

    /// The fix takes every step that is due, and uncrosses the two shifts of each vertex.
    #[test]
    fn fixed_physics_agrees_with_literal_steps_and_their_shifts_exchanged(
        engine in either(ENGINES), node in physics(), steps in prop::collection::vec(1..4_u8, 1..4), events in physics_events(),
    ) {
        // A power of two, so that no time is left over.
        const INTERVAL: f32 = 1.0 / 32.0;
        let node = format!("{node}, update_interval = {INTERVAL}");
        let dt: Vec<f32> = steps.iter().map(|&steps| f32::from(steps) * INTERVAL).collect();
        let case = Case { engine: &engine, node: &node, events: &events, dt: &dt };
        let mut literal = case.player(Kernel::Literal);
        let mut fixed = case.tuned_with("fix_quirks = true");
        let without_drops: Vec<_> = events.iter().filter(|event| !event.contains("add_ripple")).cloned().collect();
        let mut still = Case { events: &without_drops, ..case }.player(Kernel::Literal);
        for frame in 0..60 {
            for player in [&mut literal, &mut fixed, &mut still] {
                run(player, 1);
            }
            for _ in 1..steps[frame as usize % steps.len()] {
                literal.scene_mut().update(INTERVAL).unwrap();
            }
            assert_near(&array(&literal, "heights"), &array(&fixed, "heights"), TOO_SMALL_TO_MATTER, frame);

            // The coordinates alternate between s and t, so `i ^ 1` is the other one of the same vertex.
            let crossed = array(&literal, "tex_coords");
            let still = array(&still, "tex_coords");
            let expected: Vec<f32> = (0..still.len()).map(|i| still[i] + (crossed[i ^ 1] - still[i ^ 1])).collect();
            assert_near(&expected, &array(&fixed, "tex_coords"), 1e-6, frame);
        }
        assert_ran_different_kernels(&literal, &fixed);
    }

    /// Away from the vertices, the fix gives the listing's ripples, and their mirror image when inverted.
    #[test]
    fn fixed_pge_agrees_with_the_literal_one_where_that_has_no_quirk(
        engine in either(ENGINES), node in pge(), inverse: bool, dt in dts(), events in events(ripple(anywhere())),
    ) {
        // Only Birkemose's class reflects with no extra step, and its walls are this picture's sides.
        let node = format!("{node}, reflections = {}", engine == "cocos2d-iphone");
        let case = Case { engine: &engine, node: &node, events: &events, dt: &dt };
        let flipped = [&[format!("frame = 0, call = 'set_inverse', inverse = {inverse}")], &events[..]].concat();
        let mut literal = case.player(Kernel::Literal);
        let mut fixed = Case { events: &flipped, ..case }.tuned_with("fix_quirks = true");
        // The first vertex is the image's bottom-left corner.
        let max_t = array(&literal, "tex_coords")[1];
        for frame in 0..80 {
            run(&mut literal, 1);
            run(&mut fixed, 1);
            let mut expected = array(&literal, "tex_coords");
            if inverse {
                for t in expected.iter_mut().skip(1).step_by(2) {
                    *t = max_t - *t;
                }
            }
            assert_near(&expected, &array(&fixed, "tex_coords"), 1e-4, frame);
        }
        assert_ran_different_kernels(&literal, &fixed);
    }
}

proptest! {
    #![proptest_config(crate::seeded(3))]

    #[test]
    fn threads_change_nothing(engine in either(ENGINES), cells in [400..460_u32, 380..460_u32], drops in events(drop()), ripples in prop::collection::vec(ripple(place()), 12)) {
        let flood = "frame = 0, call = 'add_ripple', at = [250, 150], strength = 70".to_owned();
        let ripples = ripples.iter().map(|call| format!("frame = 0, {call}")).collect();
        for (kind, cells, events, tolerance) in [
            ("PhysicsRippleSprite", cells, [drops, vec![flood]].concat(), 0.0),
            ("PgeRippleSprite", cells.map(|cells| cells / 4), ripples, 1e-4),
        ] {
            let node = format!("type = '{kind}', image = 'pool.png', quad_count = {cells:?}");
            let case = Case { engine: &engine, node: &node, events: &events, dt: &[0.1] };
            case.assert_kernels_agree(12, tolerance);
            let [one, five] = [1, 5].map(|threads| {
                let mut player = case.player(Kernel::Tuned);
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
        let case = Case { engine: "cocos2d-x", node, events: &events, dt: &[0.04] };
        case.assert_kernels_agree(4600, TOO_SMALL_TO_MATTER);

        let mut tuned = case.player(Kernel::Tuned);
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
    let case = Case { engine: "cocos2d-iphone", node, events: &events, dt: &[0.04] };
    let [literal, tuned] =
        KERNELS.map(|kernel| render(&mut case.player(kernel), 20, &mut headless));
    assert_eq!(pixels_amiss(literal.pixels(), tuned.pixels(), 1), 0);
}
