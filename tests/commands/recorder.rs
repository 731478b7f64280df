//! The C header, from a small program on an EGL context through to `compare`.

use crate::support::*;
use crate::{Desk, Ran, wait_for};

const STRICT: &str = "-Wall -Wextra -Wconversion -Wshadow -pedantic -Werror";

fn build_demo(flags: &str) -> Desk {
    let desk = Desk::with_capture("waves-still");
    let mut compiler =
        desk.program("gcc", &format!("-std=c99 -ffp-contract=off {STRICT} -o demo -I"));
    compiler
        .args([project("recorder"), project("tests/commands/recorder_demo.c")])
        .args(flags.split(' '));
    Ran::of(&mut compiler).exits(0);
    desk
}

#[test]
#[ignore = "needs gcc and the EGL and GL headers"]
fn a_recorded_demo_matches() {
    for flags in ["-lEGL -lGL", "-DUSE_ES1 -lEGL -lGLESv1_CM"] {
        let desk = build_demo(flags);
        Ran::of(&mut desk.program(desk.path("demo"), "recorded")).exits(0);
        std::fs::remove_dir_all(desk.path("images")).unwrap();
        assert_mentions(
            desk.run("compare recorded").exits(0).stdout,
            &["30 frames", "30 state arrays: bit for bit"],
        );
        assert_mentions(
            Ran::of(&mut desk.program(desk.path("demo"), "recorded")).exits(1).stderr,
            &["scene.toml", "exists"],
        );
    }
}

#[test]
#[ignore = "needs gcc and the EGL and GL headers"]
fn a_killed_demo_leaves_a_usable_capture() {
    let desk = build_demo("-lEGL -lGL");
    for attempt in 0..5 {
        let mut demo =
            desk.program(desk.path("demo"), &format!("killed{attempt} forever")).spawn().unwrap();
        wait_for("some frames", || {
            desk.path(&format!("killed{attempt}/frames/0009.ppm")).exists().then_some(())
        });
        demo.kill().and_then(|()| demo.wait()).unwrap();
        desk.run(&format!("compare killed{attempt}")).exits(0);
    }
}

#[test]
#[ignore = "needs gcc, g++, gobjc and the GL and GLES headers"]
fn the_header_compiles_in_each_language_against_each_gl() {
    let desk = Desk::new();
    for language in ["c -std=c99", "c++ -std=c++11", "objective-c -std=c99"] {
        for gl in ["GL/gl.h", "GLES/gl.h", "GLES2/gl2.h", "GLES3/gl3.h"] {
            desk.write("source", format!("#include <{gl}>\n#include \"cocos_water_recorder.h\"\nvoid f(void) {{ cw_end_frame(cw_open(\"x\", 1, 1, 1), 1); }}\n"));
            Ran::of(
                desk.program("gcc", &format!("-x {language} {STRICT} -O2 -c source -I"))
                    .arg(project("recorder")),
            )
            .exits(0);
        }
    }
}
