//! `compare` says how much water it checked, and passes nothing that it did not check.

use crate::hints::change_frames;
use crate::support::*;
use crate::{Desk, Ran, copy_folder};
use cocos_water::capture::{Capture, Limits};
use cocos_water::scene_file::Registry;
use std::fs;

/// A capture of frames 5, 20 and 35: a drifting sprite on the right, and `water` in the left half.
fn capture_of(water: &str, events: &[&str], flags: &str) -> Desk {
    let desk = Desk::with_capture("pge-gel");
    let boat = "name = 'boat', type = 'Sprite', image = 'images/small.png', position = [400, 90]";
    let water = format!("name = 'w', scale = [0.5, 1], anchor_point = [0, 0], {water}");
    let drift = "frame = 10, node = 'boat', call = 'set', position = [400, 200]";
    desk.write("s.toml", scene_text(&[&water, boat], &[&[drift], events].concat()));
    fs::remove_dir_all(desk.path("cap")).unwrap();
    desk.run(&format!("render s.toml --out cap --frames 5,20,35 {flags}")).exits(0);
    desk
}

const MESH: &str = "type = 'PgeRippleSprite', image = 'images/pool.png'";
const RIPPLE: &str = "frame = 12, node = 'w', call = 'add_ripple', at = [200, 130], strength = 2";

fn add_key(desk: &Desk, line: &str) {
    desk.write("cap/scene.toml", format!("{line}\n{}", desk.read("cap/scene.toml")));
}

#[test]
fn the_moving_water_is_counted_and_a_moving_sprite_is_not() {
    let desk = capture_of(MESH, &[RIPPLE], "");
    let said = desk.run("compare cap").exits(0).stdout;
    assert_mentions(said, &["it moved in 2 of 3 frames; 100% of its moving pixels were compared"]);

    add_key(&desk, "ignore = [[0, 0, 100, 320]]");
    let water = &desk.run("compare cap --json").exits(0).json()["captures"][0]["water"];
    let [all, compared] =
        ["moving_pixels", "moving_pixels_compared"].map(|key| water[key].as_f64());
    assert!((0.4..0.6).contains(&(compared.unwrap() / all.unwrap())), "{water}");
}

#[test]
fn water_of_any_type_that_is_wholly_ignored_is_not_compared() {
    for (water, events) in [
        (MESH, &[RIPPLE][..]),
        ("type = 'RippleEffectSprite', image = 'images/pool.png'", &[]),
        ("type = 'WaterEffectSprite', image = 'images/pool.png'", &[]),
    ] {
        let desk = capture_of(water, events, "");
        add_key(&desk, "ignore = [[0, 0, 242, 320]]");
        assert_mentions(desk.run("compare cap").exits(2).stdout, &["not compared", "ignore less"]);
        let capture = Capture::open(desk.path("cap"), &Registry::builtin()).unwrap();
        let report = capture.compare(Limits::default()).unwrap();
        assert!(!report.matches() && report.not_compared().is_some());
        assert_eq!(report.water().moving_pixels_compared, 0);
    }
}

#[test]
fn only_moving_water_matches() {
    let desk = capture_of(MESH, &[], "--state");
    copy_folder(&project("tests/faults"), &desk.path(""));
    for still in ["cap", "never-touched", "hollow-match"] {
        let said = desk.run(&format!("compare {still}")).exits(2).stdout;
        assert_mentions(&said, &["still    ", "0 of 1 captures match", "--allow-still"]);
        assert!(
            !desk
                .run(&format!("compare {still} --allow-still"))
                .exits(0)
                .stdout
                .contains("match  ")
        );
        let capture = Capture::open(desk.path(still), &Registry::builtin()).unwrap();
        assert!(!capture.compare(Limits::default()).unwrap().matches());
        assert!(capture.compare(Limits::default().allow_still()).unwrap().matches());
    }
    let moving = capture_of(MESH, &[RIPPLE], "");
    assert_mentions(moving.run("compare cap --percent 90").exits(2).stdout, &["lower the limits"]);
    copy_folder(&desk.path("cap"), &moving.path("still"));
    let said = moving.run("compare cap still").exits(0).stdout;
    assert_mentions(said, &["1 of 2 captures match, 1 with no moving water"]);

    // The recorder stopped before the ripple.
    moving.run("render s.toml --out early --frames 5 --state").exits(0);
    let said = moving.run("compare cap early --allow-still").exits(2).stdout;
    assert_mentions(
        said,
        &["ERROR    early: not compared", "1 of 2 captures match, 1 not compared"],
    );
}

#[test]
fn neither_a_flipped_image_nor_a_flat_grid_is_moving_water() {
    let flat = "frame = 0, node = 'w', call = 'waves_3d', duration = 9, grid_size = [4, 4], waves = 2, amplitude = 0";
    capture_of("type = 'NodeGrid'", &[flat], "--state-only").run("compare cap").exits(2);
    let flip = "frame = 12, node = 'w', call = 'set_inverse', inverse = true";
    capture_of(MESH, &[flip], "--state").run("compare cap").exits(2);
}

#[test]
fn waves_that_only_follow_their_logged_splashes_are_no_match() {
    let mut compare = Desk::new().command("compare --allow-still");
    let compare = compare.current_dir(project("tests/faults")).arg("waves-extra-physics");
    assert_mentions(Ran::of(compare).exits(2).stdout, &["not compared: 250 splashes"]);
}

#[test]
fn a_small_pool_on_a_large_noisy_screen_is_judged_by_its_own_water() {
    let desk = Desk::with_capture("pge-gel");
    let pool =
        "name = 'w', type = 'PgeRippleSprite', image = 'images/pool.png', scale = [0.1667, 0.1875]";
    let far = format!("{}, position = [900, 600]", pool.replace("'w'", "'far'"));
    let faint = RIPPLE.replace("strength = 2", "strength = 0.3");
    let scene = scene_text(&[pool, &far], &[&faint, &faint.replace("'w'", "'far'")]);
    desk.write("s.toml", scene.replace("[480, 320]", "[1920, 1080]"));
    fs::remove_dir_all(desk.path("cap")).unwrap();
    desk.run("render s.toml --out cap --frames 30,40").exits(0);
    // More than the moving pixels of a pool, and less than the limit of the frame.
    change_frames(&desk, |frame| (0..600).for_each(|x| frame[(x, 9)][0] ^= 64));
    desk.run("compare cap").exits(0);
    for _ripples_lost in 1..=2 {
        let scene = desk.read("cap/scene.toml");
        desk.write("cap/scene.toml", &scene[..scene.rfind("[[event]]").unwrap()]);
        let said = desk.run("compare cap --no-hints").exits(1).stdout;
        assert_mentions(said, &["first at frame 30", "of the moving water is wrong"]);
    }
}

#[test]
fn a_small_splash_that_is_lost_beside_large_waves_differs() {
    let desk = Desk::with_capture("waves-retina");
    fs::remove_dir_all(desk.path("cap/state")).unwrap();
    let scene = desk.read("cap/scene.toml");
    desk.write("cap/scene.toml", &scene[..scene.rfind("[[event]]").unwrap()]);
    assert_mentions(
        desk.run("compare cap --no-hints").exits(1).stdout,
        &["(0.0221%); 34 solid blocks of 2 x 2"],
    );
}

#[test]
fn the_states_limit_grows_with_its_values_unless_one_is_given() {
    let deep = "type = 'PhysicsRippleSprite', image = 'images/pool.png', depth = 3000";
    let desk = capture_of(deep, &[RIPPLE], "--state");
    let name = "cap/state/0020.w.heights.f32";
    let bytes = fs::read(desk.path(name)).unwrap();
    for (factor, flags, code) in
        [(1.000001, "", 0), (1.000001, "--state-limit 1e-4", 1), (1.0001, "", 1)]
    {
        let values = bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes) * factor);
        desk.write(name, values.flat_map(f32::to_le_bytes).collect::<Vec<_>>());
        desk.run(&format!("compare cap --no-hints {flags}")).exits(code);
    }
}

#[test]
fn text_in_a_files_place_is_an_error_and_no_difference() {
    for name in ["cap/state/0020.w.tex_coords.f32", "cap/frames/0020.png"] {
        let desk = capture_of(MESH, &[RIPPLE], "--state");
        desk.write(name, "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 4\n");
        desk.run("compare cap").fails_with(&["0020", "but a Git LFS pointer"]);
    }
}

#[test]
fn with_every_pixel_ignored_only_the_state_is_compared() {
    let desk = capture_of(MESH, &[RIPPLE], "--state");
    add_key(&desk, "ignore = [[0, 0, 480, 320]]");
    change_frames(&desk, image::imageops::invert);
    let said = desk.run("compare cap").exits(0).stdout;
    assert_mentions(
        &said,
        &["in its state alone", "only the state", "2 of 3 arrays", " 0% of its moving pixels"],
    );
    assert!(!said.contains("identical"), "{said}");
}

#[test]
fn a_scene_is_not_still_if_the_recorder_left_a_node_out() {
    for (water, flags) in [("type = 'Sprite', image = 'images/pool.png'", ""), (MESH, "--state")] {
        let desk = capture_of(water, &[], flags);
        desk.run("compare cap --allow-still").exits(0);
        let warning = "\n[[frame]]\nnumber = 0\nleft_out = 'FoamWaves draws'";
        desk.write("cap/scene.toml", desk.read("cap/scene.toml") + warning);
        assert_mentions(
            desk.run("compare cap --allow-still").exits(2).stdout,
            &["FoamWaves", "water alone"],
        );
    }
}

#[test]
fn nothing_is_passed_over_in_silence() {
    let desk = capture_of(MESH, &[RIPPLE], "--state");
    for copy in ["set/a", "set/a/inner", "set/sub/b"] {
        copy_folder(&desk.path("cap"), &desk.path(copy));
    }
    fs::rename(desk.path("set/sub/b/frames"), desk.path("set/sub/b/Frames")).unwrap();
    fs::copy(desk.path("cap/frames/0005.png"), desk.path("set/sub/b/Frames/0020.png")).unwrap();
    desk.write("set/a/shots/0001.png", "");
    desk.write("set/c.zip", "");
    desk.write("set/__MACOSX/a/frames/._0005.png", "");
    copy_folder(&desk.path("cap"), &desk.path("set/.hidden"));
    fs::create_dir(desk.path("set/sub/images")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", desk.path("set/sub/up")).unwrap();
    let said = desk.run("compare set --no-hints").exits(1).stdout.replace('\\', "/");
    assert_mentions(&said, &["2 of 3 captures match", "DIFFERS  set/sub/b"]);
    let named = Vec::from_iter(said.lines().filter_map(|line| line.strip_prefix("passed over: ")));
    assert_eq!(named, ["set/.hidden", "set/__MACOSX", "set/a/shots", "set/c.zip"]);
}

#[test]
fn the_worst_frame_has_the_largest_share_over() {
    let desk = capture_of(MESH, &[RIPPLE], "");
    let spoil = |frame: &str, change: fn(&mut [u8])| {
        let path = desk.path("cap/frames").join(frame);
        let mut image = open_picture(&path);
        change(&mut image);
        image.save(path).unwrap();
    };
    spoil("0005.png", |levels| levels[..1440].fill(255));
    spoil("0035.png", |levels| levels.iter_mut().for_each(|level| *level ^= 16));
    assert_mentions(desk.run("compare cap --no-hints").exits(1).stdout, &["worst in frame 35"]);
}

#[test]
fn one_moving_node_does_not_vouch_for_another() {
    let desk = Desk::with_capture("pge-gel");
    let pool = format!("name = 'w', {MESH}");
    let fish = "name = 'fish', type = 'SwimmingSprite', image = 'images/small.png', position = [240, 160], period = 2";
    let ring = "name = 'ring', type = 'RippleEffectSprite', image = 'images/small.png', position = [400, 90], speed = 1, range = 0.2";
    let compare = |nodes: &[&str], frames: &str| {
        desk.write("s.toml", scene_text(nodes, &[RIPPLE]));
        desk.run(&format!("render s.toml --out out --frames {frames}")).exits(0);
        desk.run("compare out")
    };
    let unchecked = "left out: `w`, which moves in nothing that was kept";
    assert_mentions(compare(&[&pool, fish], "5,10").exits(2).stdout, &["not compared", unchecked]);
    assert!(!compare(&[&pool, fish, ring], "5,35").exits(0).stdout.contains("left out"));
    let said = compare(&[&pool, ring], "5,10").exits(0).stdout;
    assert!(said.contains(unchecked) && !said.contains("`ring`"), "{said}");
}

#[test]
fn a_flat_pool_that_changes_its_size_has_not_moved() {
    let pool =
        "type = 'GpuRippleSprite', image = 'images/pool.png', resolution = 64, read_back = true";
    let finer = "frame = 12, node = 'w', call = 'set', resolution = 100";
    capture_of(pool, &[finer], "--state").run("compare cap").exits(2);
}

/// A capture that the port draws from `original`, with `port` as its scene.
pub fn held_against(original: &str, port: &str, frames: &str) -> Desk {
    let desk = Desk::new();
    copy_folder(&project("captures/images"), &desk.path("images"));
    desk.write("original.toml", original);
    desk.run(&format!("render original.toml --out cap --kernel literal --frames {frames}"))
        .exits(0);
    desk.write("cap/scene.toml", port.replace("'images/", "'../images/"));
    desk
}

pub const SEA: &str = "name = 'sea', type = 'Waves1DNode', bounds = [0, 0, 480, 160], count = 120, damping = 0.99, diffusion = 0.8";
const BACKDROP: &str = "name = 'sky', type = 'Sprite', image = 'images/pool.png', position = [240, 160], scale = [2, 2]";
pub const SPLASH: &str = "frame = 1, node = 'sea', call = 'make_splash_at', x = 100, amount = 15";

#[test]
fn a_lost_splash_differs_over_a_backdrop_that_scrolls_and_however_low_it_is() {
    let scroll = |frame: u32| {
        format!("frame = {frame}, node = 'sky', call = 'set', position = [{}, 160]", 240 + frame)
    };
    let scrolls = [10, 20, 30].map(scroll);
    let sea = format!("{SEA}, opacity = 255");
    for (lost, is_solid) in [("amount = 9", true), ("amount = 0.6, width = 60", false)] {
        let lost = format!("frame = 30, node = 'sea', call = 'make_splash_at', x = 380, {lost}");
        let kept = [SPLASH, &scrolls[0], &scrolls[1], &scrolls[2]];
        let original = scene_text(&[BACKDROP, &sea], &[&kept[..], &[&lost]].concat());
        for frames in ["10,20,30", "30"] {
            let desk = held_against(&original, &scene_text(&[BACKDROP, &sea], &kept), frames);
            let worst = desk.run("compare cap --no-hints --json").exits(1).json()["captures"][0]["worst_frame"].take();
            assert_eq!(worst["solid_blocks"] != 0, is_solid, "{worst}");
            assert!(
                worst["percent_over"].as_f64().unwrap() < 0.05,
                "the frame's limit alone would pass it"
            );
        }
    }
}

#[test]
fn one_solid_block_differs_unless_the_percentage_is_raised() {
    let desk = capture_of(MESH, &[RIPPLE], "");
    change_frames(&desk, |frame| (0..40).for_each(|step| frame[(300 + step, 9 + step)][0] ^= 64));
    desk.run("compare cap").exits(0);
    change_frames(&desk, |frame| {
        [(301, 9), (300, 10)].into_iter().for_each(|at| frame[at][0] ^= 64)
    });
    assert_mentions(
        desk.run("compare cap --no-hints").exits(1).stdout,
        &["1 solid block of 2 x 2"],
    );
    desk.run("compare cap --percent 0.1").exits(0);
}

#[test]
fn an_edge_on_pixel_centres_may_fall_either_way_and_no_other_edge_may() {
    let at_level = |level: f32| {
        scene_text(&[BACKDROP, &SEA.replace("480, 160", &format!("480, {level}"))], &[SPLASH])
    };
    // A driver that breaks the tie its own way draws as if the water were a hair higher or lower.
    let mut tied = 0;
    for hair in [-0.004, 0.004] {
        let desk = held_against(&at_level(160.5 + hair), &at_level(160.5), "10,20");
        let result = desk.run("compare cap --json").exits(0).json();
        tied += result["captures"][0]["worst_frame"]["pixels_tied"].as_u64().unwrap();
    }
    assert!(tied > 200, "{tied}");
    held_against(&at_level(160.6), &at_level(160.4), "10,20")
        .run("compare cap --no-hints")
        .exits(1);
}

/// Stores a picture as an RGB565 buffer would, with or without an ordered dither.
pub fn store_in_565(picture: &mut image::RgbImage, dithers: bool) {
    const PATTERN: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        let threshold =
            if dithers { f32::from(PATTERN[y as usize % 4][x as usize % 4]) / 16.0 } else { 0.5 };
        for (level, most) in pixel.0.iter_mut().zip([31.0, 63.0, 31.0]) {
            let stored = (f32::from(*level) / 255.0 * most + threshold).floor();
            *level = (stored / most * 255.0).round() as u8;
        }
    }
}

#[test]
fn rgb565_may_dither_twice_but_may_not_be_another_colour() {
    let with_bits = |scene: &str| format!("color_bits = [5, 6, 5]\n{scene}");
    let mut backdrop = image::RgbImage::from_pixel(480, 320, image::Rgb([100, 62, 141]));
    let scene =
        scene_text(&[&BACKDROP.replace("pool", "own").replace("[2, 2]", "[1, 1]"), SEA], &[SPLASH]);
    let desk = Desk::new();
    fs::create_dir(desk.path("images")).unwrap();
    backdrop.save(desk.path("images/plain.png")).unwrap();
    store_in_565(&mut backdrop, true);
    backdrop.save(desk.path("images/own.png")).unwrap();
    desk.write("s.toml", &scene);
    desk.run("render s.toml --out cap --frames 10,20").exits(0);
    change_frames(&desk, |frame| store_in_565(frame, true));
    desk.write("cap/scene.toml", with_bits(&scene).replace("images/own", "../images/plain"));
    desk.run("compare cap").exits(0);

    let coloured =
        |color: &str| scene_text(&[&format!("{SEA}, opacity = 255, color = {color}")], &[SPLASH]);
    for (port, code) in [("[101, 190, 216]", 0), ("[111, 184, 200]", 1)] {
        let desk = held_against(&coloured("[101, 190, 216]"), &with_bits(&coloured(port)), "10,20");
        change_frames(&desk, |frame| store_in_565(frame, false));
        desk.run("compare cap --no-hints").exits(code);
    }
}

#[test]
fn neither_a_fish_nor_what_the_first_frame_inherits_is_moving_water() {
    let fish = "name = 'fish', type = 'SwimmingSprite', image = 'images/small.png', position = [240, 160], period = 2";
    let idle: Vec<String> =
        (0..17).map(|number| format!("name = 'w{number}', {MESH}, scale = [0.1, 0.1]")).collect();
    let crowd: Vec<&str> = idle.iter().map(String::as_str).chain([fish]).collect();
    let translucent = "name = 'w', type = 'PgeRippleSprite', image = 'images/badge.png'";
    let additive =
        "name = 's', type = 'Sprite', image = 'images/small.png', blend_func = 'additive'";
    let late_texture = "name = 'w', type = 'PgeRippleSprite', image = { node = 'pond' }";
    let pond = "name = 'pond', type = 'RenderTexture', z_order = 1, clear_color = [0, 0.5, 1, 1]";
    for nodes in [&[fish][..], &crowd, &[BACKDROP, translucent, additive], &[pond, late_texture]] {
        let scene = scene_text(nodes, &[]);
        let said = held_against(&scene, &scene, "0,1,2,15").run("compare cap").exits(2).stdout;
        assert_mentions(said, &["still    ", "it moved in 0 of 4 frames"]);
    }
}

#[test]
fn a_ring_that_has_left_the_picture_is_no_moving_water() {
    let ring = scene_text(
        &[
            "name = 'w', type = 'RippleEffectSprite', image = 'images/pool.png', position = [240, 160]",
        ],
        &[],
    );
    held_against(&ring, &ring, "300").run("compare cap").exits(2);
    held_against(&ring, &ring, "30,300").run("compare cap").exits(0);
}

#[test]
fn freezing_hidden_waves_leaves_the_others_their_random_numbers() {
    let hidden = format!("{}, visible = false", SEA.replace("'sea'", "'unseen'"));
    let splashes = ["unseen", "sea"]
        .map(|node| format!("frame = 1, node = '{node}', call = 'make_splash_at', x = 100"));
    let scene = scene_text(&[&hidden, SEA], &[&splashes[0], &splashes[1]]);
    let said = held_against(&scene, &scene, "10,20").run("compare cap").exits(0).stdout;
    assert!(said.contains("left out: `unseen`") && !said.contains("`sea`"), "{said}");
}

#[test]
fn a_splash_method_is_checked_if_its_calls_are_logged_and_is_named_if_not() {
    let splashing = |how: &str| {
        scene_text(&[SEA], &[&format!("frame = 1, node = 'sea', call = 'make_splash_at', {how}")])
    };
    let inferred = splashing("x = 100, amount = 15");
    let said = held_against(&inferred, &inferred, "10").run("compare cap").exits(0).stdout;
    assert_mentions(said, &["left out: where and how hard `sea` splashes"]);

    let logged = splashing("x = 100, random = 0.75");
    assert!(
        !held_against(&inferred, &logged, "10")
            .run("compare cap --exact")
            .exits(0)
            .stdout
            .contains("left out")
    );
    held_against(&splashing("x = 380, amount = 45"), &logged, "10")
        .run("compare cap --no-hints")
        .exits(1);
}

#[test]
fn a_short_burst_of_inferred_splashes_is_no_flood() {
    let splash = |number: u32| {
        format!(
            "frame = {}, node = 'sea', call = 'make_splash_at', x = {}, amount = 9",
            number / 2,
            50 * number
        )
    };
    let burst: Vec<String> = (0..8).map(splash).collect();
    let scene = scene_text(&[SEA], &burst.iter().map(String::as_str).collect::<Vec<_>>());
    held_against(&scene, &scene, "3,190").run("compare cap").exits(0);
    assert_mentions(
        held_against(&scene, &scene, "3").run("compare cap").exits(2).stdout,
        &["most frames"],
    );
}

#[test]
#[cfg(unix)]
fn a_report_that_cannot_be_written_leaves_the_verdict_standing() {
    let desk = Desk::with_capture("pge-gel");
    let mut shell = desk.program("sh", "-c");
    shell.args([
        "trap '' XFSZ; ulimit -f 1; exec \"$0\" compare cap --report report",
        crate::BINARY,
    ]);
    let ran = Ran::of(shell.env("MESA_SHADER_CACHE_DISABLE", "true")).exits(2);
    assert_mentions(ran.stdout, &["match    cap", "1 of 1 captures match"]);
    assert_mentions(ran.stderr, &["cannot write", "report"]);
}
