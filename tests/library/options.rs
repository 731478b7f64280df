//! What the nodes can do beyond their listings.

use crate::support::*;
use cocos_water::scene_file::{Call, Player};
use cocos_water::*;

const SEA: &str = "name = 'n', type = 'Waves1DNode', bounds = [0, 0, 480, 160], count = 49, damping = 0.99, diffusion = 0.8";
const TEXTURED: [&str; 7] = [
    "Sprite",
    "RippleEffectSprite",
    "PgeRippleSprite",
    "PhysicsRippleSprite",
    "WaterEffectSprite",
    "GpuRippleSprite",
    "SwimmingSprite",
];

fn sea() -> Waves1DNode {
    Waves1DNode::init_with_bounds(Rect::new(100.0, 20.0, 480.0, 160.0), 49, 0.99, 0.8).unwrap()
}

fn one(node: &str, calls: &[&str], frames: u32) -> Player {
    let events: Vec<String> =
        calls.iter().map(|call| format!("frame = 0, node = 'n', {call}")).collect();
    let mut player =
        player(&[node], &events.iter().map(String::as_str).collect::<Vec<_>>(), Kernel::Tuned);
    run(&mut player, frames);
    player
}

#[test]
fn waves_have_the_originals_colour_until_told_otherwise() {
    let mut headless = headless();
    for (keys, expected) in
        [("", [32, 58, 64]), (", color = [200, 100, 0], opacity = 127.5", [100, 50, 0])]
    {
        let frame = render(&mut one(&format!("{SEA}{keys}"), &[], 0), 1, &mut headless);
        assert_eq!(pixels_amiss(&frame.pixel(240, 300).unwrap(), &expected, 1), 0);
    }
}

#[test]
fn an_exact_splash_has_its_shape_and_takes_no_random_number() {
    let mut sea = sea();
    sea.make_splash(240.0, -8.0, 40.0).unwrap();
    assert!(largest_gap(&sea.heights()[21..28], &[0.0, 0.0, -4.0, -8.0, -4.0, 0.0, 0.0]) < 1e-6);

    let random = "call = 'make_splash_at', x = 240";
    let after_exact = one(SEA, &["call = 'make_splash_at', x = 9, amount = 0", random], 3);
    assert_eq!(array(&after_exact, "heights"), array(&one(SEA, &[random], 3), "heights"));
}

#[test]
fn the_surface_has_a_height_and_a_slope_everywhere() {
    let mut sea = sea();
    sea.make_splash(240.0, 10.0, 0.0).unwrap();
    assert_eq!(
        [340.0, 335.0, -1e9, 1e9].map(|x| sea.height_at(x).unwrap()),
        [190.0, 185.0, 180.0, 180.0]
    );
    assert_eq!([335.0, 345.0, 1e9].map(|x| sea.slope_at(x).unwrap()), [1.0, -1.0, 0.0]);
    assert_eq!(sea.vertices()[48..50], [Vec2::new(340.0, 20.0), Vec2::new(340.0, 190.0)]);
}

#[test]
fn a_step_rate_gives_the_60_hz_waves_at_any_frame_rate() {
    let splash = ["frame = 0, node = 'n', call = 'make_splash_at', x = 240"];
    let expected = array(&one(SEA, &["call = 'make_splash_at', x = 240"], 60), "heights");
    for hertz in [30, 144] {
        let text = format!(
            "dt = {}\n{}",
            1.0 / f64::from(hertz),
            scene_text(&[&format!("{SEA}, step_rate = 60")], &splash)
        );
        let mut player = Player::new(&parse(&text).unwrap(), Kernel::Tuned).unwrap();
        run(&mut player, hertz);
        assert_eq!(array(&player, "heights"), expected, "at {hertz} Hz");
    }
}

#[test]
fn the_ring_has_a_centre_a_speed_and_a_range_and_fires_again() {
    let node = "name = 'n', type = 'RippleEffectSprite', image = 'pool.png', anchor_point = [0, 0], speed = 0.5, range = 0.04";
    let mut player = one(node, &[], 200);
    player.call("n", Call::new("fire").with("at", [100, 250])).unwrap();
    let frame = render(&mut player, 13, &mut headless());
    assert!(largest_gap(&array(&player, "uniforms"), &[0.1, 0.036]) < 1e-6);

    let moved = pixels_over(frame.pixels(), &open_picture(project("captures/images/pool.png")), 8);
    let middle = moved
        .iter()
        .map(|index| Vec2::new((index % 480) as f32, (index / 480) as f32))
        .sum::<Vec2>()
        / moved.len() as f32;
    assert!(middle.distance(Vec2::new(100.0, 70.0)) < 25.0, "{middle}");
}

#[test]
fn a_ripples_shape_comes_from_the_node_or_the_call() {
    let (node, ripple) = (
        "name = 'n', type = 'PgeRippleSprite', image = 'pool.png'",
        "call = 'add_ripple', at = [201, 133]",
    );
    let shape = "radius = 100, cycle = 0.2, lifespan = 1.4";
    let mut by_node = one(&format!("{node}, {shape}"), &[ripple], 40);
    assert_eq!(
        array(&by_node, "tex_coords"),
        array(&one(node, &[&format!("{ripple}, {shape}")], 40), "tex_coords")
    );
    assert_ne!(array(&by_node, "tex_coords"), array(&one(node, &[ripple], 40), "tex_coords"));

    let pge = by_node.find::<PgeRippleSprite>("n").unwrap();
    assert!(!by_node.scene()[pge].is_at_rest());
    run(&mut by_node, 45);
    assert!(by_node.scene()[pge].is_at_rest());
}

#[test]
fn a_drop_has_a_depth_and_a_step_a_loss() {
    let (node, drop) = (
        "name = 'n', type = 'PhysicsRippleSprite', image = 'pool.png'",
        "call = 'add_ripple', at = [201, 133]",
    );
    assert_eq!(peak(&array(&one(node, &[&format!("{drop}, depth = 64")], 1), "heights")), 64.0);
    assert_eq!(peak(&array(&one(&format!("{node}, depth = 32"), &[drop], 1), "heights")), 32.0);
    let at_rest_with = |loss: f32| {
        let player = one(&format!("{node}, loss = {loss}"), &[drop], 300);
        player.scene()[player.find::<PhysicsRippleSprite>("n").unwrap()].is_at_rest()
    };
    assert!(at_rest_with(0.2) && !at_rest_with(0.01));
}

#[test]
fn a_refused_value_changes_nothing() {
    let [mut refused, mut untouched] =
        [(); 2].map(|()| one(SEA, &["call = 'make_splash_at', x = 240"], 2));
    assert_refused(
        refused.call("n", Call::new("set").with("diffusion", 0.1)),
        &["`diffusion` is 0.1", "between"],
    );
    assert_refused(
        refused.call("n", Call::new("set").with("damping", 0.5).with("opacity", 300)),
        &["from 0 to 255"],
    );
    assert_refused(
        refused.call("n", Call::new("set").with("damping", 0.5).with("diffusion", 9)),
        &["`diffusion` is 9"],
    );
    assert_refused(
        refused.call("n", Call::new("make_splash_at").with("x", f32::NAN)),
        &["`x` is NaN"],
    );
    [&mut refused, &mut untouched].into_iter().for_each(|player| run(player, 9));
    assert_eq!(array(&refused, "heights"), array(&untouched, "heights"));
}

#[test]
fn every_textured_node_swaps_its_picture_and_its_blend_function() {
    let mut headless = headless();
    for kind in TEXTURED {
        let node = |keys: &str| format!("name = 'n', type = '{kind}', {keys}");
        let back = "name = 'back', type = 'Sprite', image = 'pool.png', anchor_point = [0, 0]";
        let mut frame = |keys, events: &[&str]| {
            render(&mut player(&[back, &node(keys)], events, Kernel::Tuned), 3, &mut headless)
        };
        let odd = frame("image = 'odd.png'", &[]);
        assert!(
            frame(
                "image = 'small.png'",
                &["frame = 1, node = 'n', call = 'set', image = 'odd.png'"]
            ) == odd,
            "{kind}"
        );
        assert!(frame("image = 'odd.png', blend_func = 'additive'", &[]) != odd, "{kind}");
    }
}

#[test]
fn a_live_texture_shows_what_the_scene_would_the_right_way_up() {
    let mut headless = headless();
    let inside = [
        "name = 'a', type = 'Sprite', image = 'pool.png', anchor_point = [0, 0]",
        "name = 'b', type = 'SwimmingSprite', image = 'odd.png', opacity = 99",
        SEA,
    ];
    let direct = render(&mut player(&inside, &[], Kernel::Tuned), 30, &mut headless);
    let children = inside.map(|node| format!("{node}, parent = 'live'"));
    for (kind, keys) in TEXTURED.into_iter().zip(["", ", range = 0", "", "", ", amplitude = 0", ""])
    {
        let shower = format!(
            "name = 'shower', type = '{kind}', image = {{ node = 'live' }}, anchor_point = [0, 0], z_order = -5 {keys}"
        );
        let nodes = [
            "name = 'live', type = 'RenderTexture'",
            &children[0],
            &children[1],
            &children[2],
            &shower,
        ];
        let live = render(&mut player(&nodes, &[], Kernel::Tuned), 30, &mut headless);
        let off = pixels_amiss(live.pixels(), direct.pixels(), 2);
        assert!(off < 20, "{kind}: {off} pixels");
    }
}

#[test]
fn a_node_may_not_draw_into_its_own_texture() {
    let nodes = [
        "name = 'live', type = 'RenderTexture'",
        "name = 'n', type = 'Sprite', parent = 'live', image = { node = 'live' }",
    ];
    assert_refused(
        parse(&scene_text(&nodes, &[])),
        &["test.toml:7", "node `n`", "its own texture"],
    );
}

#[derive(Default)]
struct Lock {
    base: NodeBase,
    settings: LockSettings,
    changes: u32,
}

impl Lock {
    fn count_change(&mut self) {
        self.changes += 1;
    }
}

impl Node for Lock {
    inherit!(Node from base);
}

settings! {
    struct LockSettings in Lock.settings {
        /// How many gates there are.
        gates, set_gates: usize = 2, range 1.0..=8.0, then count_change;
    }
}

#[test]
fn a_row_of_settings_gives_the_setter_and_the_key_one_default_range_and_hook() {
    let mut lock = Lock::default();
    lock.set_gates(2).unwrap();
    let refusal = lock.set_gates(9).unwrap_err().to_string();
    assert_eq!(refusal, "`gates` is 9, but must be from 1 to 8");
    assert_eq!((lock.gates(), lock.changes), (2, 0));
    lock.set_gates(3).unwrap();
    assert_eq!((lock.gates(), lock.changes), (3, 1));

    let mut registry = scene_file::Registry::default();
    let node_type = scene_file::NodeType::new("Lock", "", |_, _| Ok(Lock::default()));
    registry.register(node_type.settings(LockSettings::keys)).unwrap();
    let load = |keys: &str| {
        let top = "version = 1\nsize = [8, 8]\nframes = 1";
        let text = format!("{top}\n[[node]]\nname = 'lock'\ntype = 'Lock'\n{keys}");
        let file = scene_file::SceneFile::parse(&text, "lock.toml", &registry)?;
        let player = Player::new(&file, Kernel::Tuned)?;
        let lock = &player.scene()[player.find::<Lock>("lock").unwrap()];
        Ok::<_, Error>((lock.gates(), lock.changes))
    };
    assert_eq!(load("").unwrap(), (2, 0));
    assert_eq!(load("gates = 3").unwrap(), (3, 1));
    assert!(load("gates = 9").unwrap_err().to_string().ends_with(&refusal));
}
