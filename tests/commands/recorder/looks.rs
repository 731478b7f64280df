//! What the player would see of water that is recorded alone.

use super::*;

#[test]
#[ignore = "needs gcc and the EGL and GL headers"]
fn water_with_the_right_state_and_the_wrong_look_differs() {
    let desk = build(C, "tests/recorder/looks.c -lEGL -lGL");
    let compare = |mode: &str| {
        launch(&desk, &format!("{mode} {mode}")).exits(0);
        desk.run(&format!("compare {mode}"))
    };
    for mode in ["plain", "far-boxed"] {
        assert_mentions(compare(mode).exits(0).stdout, &["4 frames", "4 state arrays"]);
    }
    let kept = desk.list("plain/Waves1DNode/frames");
    assert_eq!(kept, ["0000.ppm", "0011.ppm", "0020.ppm", "0031.ppm"]);
    for mode in ["additive", "straight-stated", "unblended", "fainter", "far-boxed-additive"] {
        assert_mentions(compare(mode).exits(1).stdout, &["frame 0", "arrays: bit for bit"]);
    }
    assert_mentions(compare("flickering").exits(1).stdout, &["first at frame 11"]);
}

#[test]
#[ignore = "needs gcc and the EGL and GL headers"]
fn water_that_is_never_seen_is_named_and_does_not_pass() {
    let desk = build(C, "tests/recorder/looks.c -lEGL -lGL");
    for (mode, words) in [("far", "call cw_watch_box"), ("hidden", "the node is hidden")] {
        assert_mentions(launch(&desk, &format!("{mode} {mode}")).exits(0).stderr, &[words]);
        let ran = desk.run(&format!("compare {mode}")).exits(2);
        assert_mentions(ran.stdout + &ran.stderr, &["Waves1DNode", words]);
    }
    assert_mentions(launch(&desk, "idle idle").exits(0).stderr, &["first step of Waves1DNode"]);
}

#[test]
#[ignore = "needs gcc and the EGL and GL headers"]
fn waves_that_never_splash_are_still_and_no_error() {
    let desk = build(C, "tests/recorder/looks.c -lEGL -lGL");
    launch(&desk, "cap calm").exits(0);
    assert_mentions(desk.run("compare cap --allow-still").exits(0).stdout, &["still    "]);
}

#[test]
#[ignore = "needs gcc and the EGL and GL headers"]
fn a_format_is_not_read_past_its_end() {
    let desk = build(C, "tests/recorder/looks.c -lEGL -lGL");
    assert_mentions(launch(&desk, "cap percent").exits(0).stderr, &["can stand for a value"]);
}

#[test]
#[ignore = "needs gcc and the EGL and GL headers"]
fn an_app_keeps_the_framebuffer_that_it_reads_from() {
    let desk = build(C, "tests/recorder/looks.c -lEGL -lGL");
    // The app exits with 5 if either of its bindings has changed.
    launch(&desk, "cap reading").exits(0);
    assert_mentions(desk.run("compare cap").exits(0).stdout, &["4 frames"]);
}

#[test]
#[ignore = "needs gcc and the EGL and GL headers"]
fn waves_that_blend_with_their_alpha_are_logged_in_the_colour_that_they_show() {
    let desk = build(C, "-DWAVES_ALPHA=0.6F tests/recorder/looks.c -lEGL -lGL");
    launch(&desk, "stated stated").exits(0);
    assert!(!desk.run("compare stated").stdout.contains("left out: the colour"));

    launch(&desk, "cap straight").exits(0);
    assert_mentions(desk.run("compare cap").exits(0).stdout, &["left out: the colour"]);
    // The stand-in gives GL (105, 193, 212) times its alpha, which is here a straight colour.
    let waves = &scene(&desk, "cap/Waves1DNode")["node"][0];
    let logged = [&waves["color"][0], &waves["color"][1], &waves["color"][2], &waves["opacity"]];
    for (logged, drawn) in logged.into_iter().zip([63, 116, 127, 153]) {
        assert!(logged.as_integer().unwrap().abs_diff(drawn) <= 1, "{waves}");
    }
}
