//! `render`, and the small commands.

use crate::support::*;
use crate::{Desk, Ran, copy_folder};
use std::fs;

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
fn a_capture_of_format_version_1_with_every_key_still_matches() {
    let desk = Desk::new();
    copy_folder(&project("tests/formats/version-1"), &desk.path("old"));
    desk.run("compare old").exits(0);
    desk.run("render old --out new --frames 11 --state").exits(0);
    desk.run("compare new --exact --kernel tuned").exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn state_needs_no_driver_and_frames_say_which_to_install() {
    let desk = Desk::with_capture("physics-default");
    let without_driver = |arguments| {
        Ran::of(desk.command(arguments).env("__EGL_VENDOR_LIBRARY_FILENAMES", "/nonexistent"))
    };
    without_driver("render cap --out out --state-only --frames 3 --kernel literal").exits(0);
    let name = "state/0003.pool.heights.f32";
    assert_eq!(
        fs::read(desk.path("out").join(name)).unwrap(),
        fs::read(desk.path("cap").join(name)).unwrap()
    );
    without_driver("compare out").exits(0);
    assert!(without_driver("bench cap --json").exits(0).json()["frame_ms"].is_null());

    for arguments in ["render cap --out other", "info", "compare cap"] {
        without_driver(arguments).fails_with(&["no usable OpenGL driver", "libegl-mesa0"]);
    }
    assert!(!desk.path("other").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn without_float_targets_the_gpu_node_says_so() {
    let desk = Desk::new();
    let mut command = desk.command("render --out out");
    command
        .arg(project("assets/scenes/gpu.toml"))
        .env("LIBGL_ALWAYS_SOFTWARE", "1")
        .env("MESA_GL_VERSION_OVERRIDE", "2.1");
    Ran::of(command.env("MESA_EXTENSION_OVERRIDE", "-GL_ARB_texture_float"))
        .fails_with(&["GpuRippleSprite", "float render targets"]);
}

#[test]
fn bad_input_is_found_before_anything_is_written() {
    let desk = Desk::with_capture("pge-gel");
    desk.run("render cap --out out --frames 91").fails_with(&["--frames", "91", "0 to 90"]);
    desk.run("render nowhere.toml --out out").fails_with(&["nowhere.toml"]);
    desk.run("render cap --out x.webm").fails_with(&[".gif, .apng or .mp4"]);
    desk.run("demo --content-scale NaN").fails_with(&["`content_scale` is NaN"]);
    desk.run("demo --image cap/scene.toml").fails_with(&["scene.toml", "not a PNG"]);
    desk.edit("cap/scene.toml", "strength", "strenght");
    desk.run("render cap --out out").fails_with(&[
        "scene.toml:",
        "node `pool`",
        "did you mean `strength`",
    ]);
    assert_eq!(desk.list(""), ["cap", "images"]);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_plain_run_writes_a_gif_and_a_named_demo_fails() {
    let desk = Desk::new();
    desk.run("demo pge").fails_with(&["no display", "DISPLAY"]);
    desk.write("cocos-water.gif", "mine");
    assert_mentions(desk.run("").exits(0).stderr, &["no display"]);
    assert_eq!(desk.read("cocos-water.gif"), "mine");
    assert_eq!(image::image_dimensions(desk.path("cocos-water-2.gif")).unwrap(), (720, 480));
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
