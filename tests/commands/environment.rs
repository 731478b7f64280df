//! The commands where a driver, an extension or a display is missing.

use crate::support::*;
use crate::{Desk, Ran};
use std::fs;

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

/// Only Mesa can be told to lack a feature, and a machine with a vendor's driver may not have it.
fn has_mesa(desk: &Desk) -> bool {
    let info = Ran::of(desk.command("info").env("LIBGL_ALWAYS_SOFTWARE", "1")).exits(0);
    info.stdout.contains("Mesa")
}

#[test]
fn a_core_only_driver_gets_a_remedy_that_needs_no_code() {
    let desk = Desk::new();
    if !has_mesa(&desk) {
        return;
    }
    let mut command = desk.command("info");
    command.env("LIBGL_ALWAYS_SOFTWARE", "1").env("MESA_GL_VERSION_OVERRIDE", "3.3FC");
    let stderr = Ran::of(&mut command).exits(2).stderr;
    assert_mentions(&stderr, &["core-profile", "Install Mesa"]);
    assert!(!stderr.contains("glutin"), "{stderr}");
}

#[test]
fn without_float_targets_the_gpu_node_says_so() {
    let desk = Desk::new();
    if !has_mesa(&desk) {
        return;
    }
    let mut command = desk.command("render --out out");
    command
        .arg(project("assets/scenes/gpu.toml"))
        .env("LIBGL_ALWAYS_SOFTWARE", "1")
        .env("MESA_GL_VERSION_OVERRIDE", "2.1");
    Ran::of(command.env("MESA_EXTENSION_OVERRIDE", "-GL_ARB_texture_float"))
        .fails_with(&["GpuRippleSprite", "float render targets"]);
}

#[test]
fn with_no_display_the_plain_run_writes_a_gif_and_a_named_demo_fails() {
    let desk = Desk::new();
    desk.run("demo pge").fails_with(&["no display", "DISPLAY"]);
    desk.write("cocos-water.gif", "mine");
    assert_mentions(desk.run("").exits(0).stderr, &["no display"]);
    assert_eq!(desk.read("cocos-water.gif"), "mine");
    assert_eq!(open_picture(desk.path("cocos-water-2.gif")).dimensions(), (720, 480));
}

#[test]
#[ignore = "needs gcc"]
fn a_drive_with_no_permissions_or_links_can_be_written_again() {
    let desk = Desk::with_capture("waves-splash");
    let refuse = |name| format!("int {name}() {{ errno = EPERM; return -1; }}\n");
    desk.write(
        "fat.c",
        format!("#include <errno.h>\n{}", ["chmod", "fchmod", "linkat"].map(refuse).concat()),
    );
    Ran::of(&mut desk.program("gcc", "-shared -fPIC fat.c -o fat.so")).exits(0);
    for out in ["out", "out.gif", "out", "out.gif"] {
        let mut render = desk.command(&format!("render cap --frames 30 --out {out}"));
        Ran::of(render.env("LD_PRELOAD", desk.path("fat.so"))).exits(0);
    }
    desk.run("compare out").exits(0);
}
