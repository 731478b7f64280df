//! `render`, and the small commands.

use crate::support::*;
use crate::{Desk, copy_folder};

#[test]
fn a_capture_can_be_moved_and_played_again() {
    let desk = Desk::with_capture("graph-transforms");
    desk.run("render cap/scene.toml --out first --frames 0,30,45 --state").exits(0);
    assert_eq!(desk.list("first/frames"), ["0000.png", "0030.png", "0045.png"]);
    assert_eq!(desk.list("first/state").len(), 12);

    let elsewhere = Desk::new();
    copy_folder(&desk.path("first"), &elsewhere.path("moved"));
    drop(desk);
    elsewhere.run("compare moved --exact --kernel tuned").exits(0);
    elsewhere.run("render moved --out again").exits(0);
    assert_eq!(elsewhere.list("again/frames").len(), 46, "the default is all frames");
    assert_eq!(elsewhere.read("again/scene.toml"), elsewhere.read("moved/scene.toml"));
}

#[test]
fn bad_input_is_found_before_anything_is_written() {
    let desk = Desk::with_capture("pge-gel");
    desk.run("render cap --out out --frames 91").fails_with(&["--frames", "91", "0 to 90"]);
    desk.run("render nowhere.toml --out out").fails_with(&["nowhere.toml"]);
    desk.run("render cap --out x.webm").fails_with(&[".gif, .apng or .mp4"]);
    desk.run("demo --content-scale NaN").fails_with(&["`content_scale` is NaN"]);
    desk.run("demo --image cap/scene.toml").fails_with(&["scene.toml", "not a picture"]);
    desk.edit("cap/scene.toml", "strength", "strenght");
    desk.run("render cap --out out").fails_with(&[
        "scene.toml:",
        "node `pool`",
        "did you mean `strength`",
    ]);
    assert_eq!(desk.list(""), ["cap", "images"]);
}

#[test]
fn the_small_commands_say_what_they_should() {
    let desk = Desk::with_capture("waves-still");
    assert_mentions(
        desk.run("info").exits(0).stdout,
        &[&headless().driver().renderer, "compatibility", "max texture size"],
    );
    assert_mentions(
        desk.run("nodes").exits(0).stdout,
        &["PgeRippleSprite", "quad_count*", "= [32, 16]", "call set_inverse"],
    );
    desk.run("nodes Wave1DNode").fails_with(&["did you mean `Waves1DNode`"]);
    assert_mentions(desk.run("--version").exits(0).stdout, &[env!("CARGO_PKG_VERSION")]);
    assert_mentions(desk.run("--help").exits(0).stdout, &["Examples:"]);
    assert_mentions(desk.run("completions zsh").exits(0).stdout, &["--state-only"]);
    let times = desk.run("bench cap --json --kernel literal").exits(0).json();
    assert!(
        times["kernel"] == "literal"
            && times["update_ms_per_frame"].is_f64()
            && times["frame_ms"].is_f64()
    );
}

#[test]
fn nodes_says_what_fix_quirks_does_to_each_type() {
    let desk = Desk::new();
    for (name, effect) in [
        ("Waves1DNode", "a splash's x is in node space"),
        ("RippleEffectSprite", "the ring is round"),
        ("PgeRippleSprite", "a touched vertex stays still"),
        ("PhysicsRippleSprite", "the image shifts along the slope"),
        ("NodeGrid", "shows all of its children"),
    ] {
        let listed = desk.run(&format!("nodes {name}")).exits(0).stdout;
        assert_mentions(&listed, &["Settings marked * can change later"]);
        let line = listed.lines().find(|line| line.contains("fix_quirks*")).unwrap();
        assert_mentions(line, &[effect]);
    }
}

#[test]
fn too_much_rain_is_refused_before_it_is_played_and_a_clear_background_is_warned_of() {
    let desk = Desk::new();
    desk.run("render pge --seconds 100000 --rain-rate 100 --frames 0 --out c")
        .fails_with(&["would not fit"]);
    desk.write("s.toml", "version = 1\nsize = [8, 8]\nframes = 2\nclear_color = [0, 0, 0, 0]");
    assert!(desk.run("render s.toml --out a.apng").exits(0).stderr.contains("opaque"));
}
