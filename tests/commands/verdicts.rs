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
        &["0.7% of the moving water"],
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
        let mut image = image::open(&path).unwrap().into_rgb8();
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
