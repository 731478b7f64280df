//! What the two engines do around the nodes, through the Rust API and the keys for it.

use crate::support::*;
use cocos_water::scene_file::{Call, Player};
use cocos_water::*;

fn on(header: &str, nodes: &[&str], events: &[&str]) -> Result<Player> {
    Player::new(&parse(&format!("{header}\n{}", scene_text(nodes, events)))?, Kernel::Tuned)
}

#[test]
fn cocos2d_iphone_pads_and_rounds_its_own_way() {
    let pixels = [200, 200, 200, 30].repeat(3 * 5);
    let [x, iphone] = [Engine::Cocos2dX, Engine::Cocos2dIphone]
        .map(|engine| Texture::from_rgba_for(engine, 3, 5, &pixels).unwrap());
    assert_eq!([x.max_s(), x.max_t(), iphone.max_s(), iphone.max_t()], [1.0, 1.0, 0.75, 0.625]);
    assert_eq!((iphone.size_in_pixels(), iphone.pixels().unwrap().len()), ([3, 5], 60));
    let half = |engine| {
        Texture::from_rgba_for(engine, 1, 1, &[1, 0, 0, 128]).unwrap().pixels().unwrap()[0]
    };
    assert_eq!((half(Engine::Cocos2dX), half(Engine::Cocos2dIphone)), (0, 1));
}

#[test]
fn classes_that_never_ran_on_cocos2d_iphone_look_as_they_do_elsewhere() {
    let mut headless = headless();
    for kind in [
        "RippleEffectSprite",
        "PhysicsRippleSprite",
        "WaterEffectSprite",
        "GpuRippleSprite",
        "SwimmingSprite",
    ] {
        let node = format!("name = 'n', type = '{kind}', image = 'odd.png', anchor_point = [0, 0]");
        let [x, iphone] = ["cocos2d-x", "cocos2d-iphone"].map(|engine| {
            render(
                &mut on(&format!("engine = '{engine}'"), &[&node], &[]).unwrap(),
                40,
                &mut headless,
            )
        });
        assert!(pixels_amiss(x.pixels(), iphone.pixels(), 4) < 20, "{kind}");
    }
}

#[test]
fn a_click_allows_for_the_viewport() {
    let stage = Stage::new([480.0, 320.0], 1.0).unwrap().with_projection(Projection::Orthographic);
    let stage =
        stage.with_framebuffer([600, 320]).unwrap().with_viewport([0, -40, 600, 400]).unwrap();
    assert!(stage.point_at(Vec2::ZERO).abs_diff_eq(Vec2::new(0.0, 288.0), 1e-3));
    assert!(stage.fraction_of(Vec2::new(480.0, 32.0)).abs_diff_eq(Vec2::ONE, 1e-5));
    assert_eq!((stage.size_in_pixels(), stage.win_size_in_pixels()), ([600, 320], [480, 320]));
}

#[test]
fn a_rectangle_and_flips_can_change_while_the_scene_runs() {
    let mut headless = headless();
    let sprite = "name = 'n', type = 'Sprite', image = 'pool.png', position = [240, 160]";
    let keys = "rect = [30, 40, 100, 50], flipped_x = true";
    let mut frame = |node: &str, events: &[&str]| {
        render(&mut on("", &[node], events).unwrap(), 3, &mut headless)
    };
    let (whole, part) = (frame(sprite, &[]), frame(&format!("{sprite}, {keys}"), &[]));
    assert!(
        whole != part
            && part == frame(sprite, &[&format!("frame = 1, node = 'n', call = 'set', {keys}")])
    );
    let new_image = "frame = 1, node = 'n', call = 'set', image = 'pool.png', flipped_x = false";
    assert!(whole == frame(&format!("{sprite}, {keys}"), &[new_image]));
}

#[test]
fn a_node_is_there_only_from_added_to_removed() {
    let nodes = [
        "name = 'group', type = 'Node', added = 2, removed = 4",
        "name = 'n', type = 'RippleEffectSprite', image = 'small.png', parent = 'group'",
    ];
    let mut player = on("", &nodes, &[]).unwrap();
    assert_refused(player.call("n", Call::new("fire")), &["only added in frame 2"]);
    let there = [(); 5].map(|()| {
        run(&mut player, 1);
        (player.state().count(), player.handle("n").is_some())
    });
    assert_eq!(there, [(0, false), (0, false), (1, true), (1, true), (0, false)]);
    assert_refused(
        on("", &nodes, &["frame = 4, node = 'n', call = 'fire'"]),
        &["test.toml:11", "removed in frame 4"],
    );
}

#[test]
fn each_new_key_is_checked() {
    for (header, parts) in [
        ("engine = 'cocos2d-iphon'", &["did you mean `cocos2d-iphone`"][..]),
        ("framebuffer = [0, 9]", &["`framebuffer` is 0"]),
        ("framebuffer = [16000, 16000]", &["16000 x 16000", "67108864"]),
        ("viewport = [0, 0, 0, 9]", &["`viewport`", "at least 1"]),
        ("viewport = [0, 0.5, 9, 9]", &["whole number"]),
        ("color_bits = [5, 6, 9]", &["`color_bits` is 9", "from 4 to 8"]),
        ("ignore = [0, 0, 9, 9]", &["list of rectangles"]),
        ("ignore = [[0, 0, -9, 9]]", &["`ignore`", "at least 0"]),
        ("ignore = [[0, nan, 9, 9]]", &["`ignore` is NaN"]),
    ] {
        assert_refused(on(header, &[], &[]), &[parts, &["test.toml:1:"]].concat());
    }
    for (keys, part) in [
        ("added = -1", "`added` is -1"),
        ("added = 3, removed = 3", "after `added`"),
        ("added = 1, parent = 'late'", "only added in frame 5"),
        ("rect = [0, 0, -1, 1]", "at least 0 wide"),
    ] {
        let node = format!("name = 'n', type = 'Sprite', image = 'small.png', {keys}");
        assert_refused(on("", &["name = 'late', type = 'Node', added = 5", &node], &[]), &[part]);
    }
}

#[test]
fn water_at_the_edges_reads_no_padding_on_cocos2d_iphone() {
    let mut headless = headless();
    let new_image = "frame = 0, node = 'n', call = 'set', image = 'pool.png'";
    for (keys, call) in [
        ("type = 'RippleEffectSprite', range = 0.06", "fire"),
        ("type = 'RippleEffectSprite', range = 0.06, fix_quirks = true", "fire"),
        ("type = 'PhysicsRippleSprite'", "add_ripple"),
        ("type = 'PhysicsRippleSprite', fix_quirks = true", "add_ripple"),
    ] {
        let touch = format!("frame = 0, node = 'n', call = '{call}', at = [455, 25]");
        for (image, events) in [("pool.png", vec![&*touch]), ("odd.png", vec![new_image, &touch])] {
            let node = format!("name = 'n', image = '{image}', anchor_point = [0, 0], {keys}");
            let [x, iphone] = ["cocos2d-x", "cocos2d-iphone"].map(|engine| {
                let header = format!("engine = '{engine}'\nclear_color = [1, 0, 1, 1]");
                render(&mut on(&header, &[&node], &events).unwrap(), 20, &mut headless)
            });
            assert_eq!(pixels_amiss(x.pixels(), iphone.pixels(), 1), 0, "{node}");
        }
    }
}
