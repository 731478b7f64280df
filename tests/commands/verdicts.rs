//! `compare` says how much water it checked, and passes nothing that it did not check.

use crate::hints::change_frames;
use crate::support::*;
use crate::{Desk, copy_folder};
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
fn pictures_that_could_not_have_failed_are_not_compared() {
    let still = capture_of(MESH, &[], "");
    assert_mentions(still.run("compare cap").exits(0).stdout, &["only at rest", "no moving water"]);
    add_key(&still, "ignore = [[0, 0, 242, 320]]");
    assert_mentions(still.run("compare cap").exits(2).stdout, &["still in every frame"]);
    let moving = capture_of(MESH, &[RIPPLE], "");
    assert_mentions(moving.run("compare cap --percent 90").exits(2).stdout, &["lower the limits"]);
}

#[test]
fn with_every_pixel_ignored_only_the_state_is_compared() {
    let desk = capture_of(MESH, &[RIPPLE], "--state");
    add_key(&desk, "ignore = [[0, 0, 480, 320]]");
    change_frames(&desk, image::imageops::invert);
    let said = desk.run("compare cap").exits(0).stdout;
    assert_mentions(&said, &["only the state", "2 of 3 arrays", " 0% of its moving pixels"]);
    assert!(!said.contains("identical"), "{said}");
}

#[test]
fn sprites_alone_match_unless_the_recorder_left_a_node_out() {
    for (water, flags, words) in [
        ("type = 'Sprite', image = 'images/pool.png'", "", "match    cap: no water"),
        (MESH, "--state", "0 of 3 arrays"),
    ] {
        let desk = capture_of(water, &[], flags);
        assert_mentions(desk.run("compare cap").exits(0).stdout, &[words]);
        let warning = "\n[[frame]]\nnumber = 0\nleft_out = 'FoamWaves draws'";
        desk.write("cap/scene.toml", desk.read("cap/scene.toml") + warning);
        assert_mentions(desk.run("compare cap").exits(2).stdout, &["FoamWaves", "water alone"]);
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
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", desk.path("set/sub/up")).unwrap();
    let said = desk.run("compare set").exits(1).stdout.replace('\\', "/");
    assert_mentions(&said, &["2 of 3 captures match", "DIFFERS  set/sub/b"]);
    let named = Vec::from_iter(said.lines().filter_map(|line| line.strip_prefix("passed over: ")));
    assert_eq!(named, ["set/a/shots", "set/c.zip"]);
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
    assert_mentions(desk.run("compare cap").exits(1).stdout, &["worst in frame 35"]);
}
