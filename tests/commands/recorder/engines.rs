//! The older engines, and the lines that the manual gives for the published classes.

use super::*;

#[test]
#[ignore = "needs g++ and the EGL and GL headers"]
fn cocos2dx_2_takes_the_same_lines() {
    let desk = build(CPP_2X, "tests/recorder/cocos2dx2/app.cpp -lstdc++ -lm -lEGL -lGL");
    let ran = launch(&desk, "water right").exits(0);
    assert_mentions(&ran.stderr, &["engine log: cocos-water"]);
    assert_eq!(ran.stdout, launch(&desk, "none unwatched").stdout, "the app looks as before");
    desk.run("compare water/PgeRippleSprite water/Waves1DNode").exits(0);
    assert_pictures_agree(&desk, "water/Sprite");
    launch(&desk, "wrong wrong").exits(0);
    desk.run("compare wrong/PgeRippleSprite").exits(1);
}

#[test]
#[ignore = "needs g++ and the GL headers"]
fn the_whole_scene_compiles_on_each_cocos2dx_3_and_as_cpp20() {
    let source = "#include \"cocos_water_cocos2dx.h\"\nvoid f() { cocos_water::start(); }";
    // Like the engine, its stand-in has warnings of its own as C++20.
    let cpp20 = "-std=c++20 -isystem tests/recorder/cocos2dx";
    for flags in ["-DCOCOS2D_VERSION=0x00030200", "-DCOCOS2D_VERSION=0x00030300", cpp20] {
        compile(
            &Desk::new(),
            CPP,
            &format!("-fsyntax-only -include cocos2d.h {flags}"),
            Some(source),
        );
    }
}

#[test]
#[ignore = "needs gobjc, GNUstep's Foundation and the EGL and GLES headers"]
fn cocos2d_iphone_1_0_is_recorded_both_ways() {
    // The first is 1.0.0-rc, whose nodes have no skew.
    for version in ["0x00010000", "0x00010001"] {
        let desk = build(OBJC, &format!("-DCOCOS2D_VERSION={version} {IPHONE_APP}"));
        for mode in ["upright", "alone"] {
            launch(&desk, &format!("{mode} {mode}")).exits(0);
            desk.run(&format!("compare {mode}")).exits(0);
        }
    }
}

#[test]
#[ignore = "needs g++ and the EGL and GL headers"]
fn the_lines_for_cocos2dx_give_keys_and_arrays_that_the_port_has() {
    let desk = build(CPP, "-Iexamples tests/recorder/cocos2dx/pasted.cpp -lstdc++ -lm -lEGL -lGL");
    launch(&desk, "").exits(0);
    let types = ["PgeRippleSprite", "PhysicsRippleSprite", "RippleEffectSprite", "Waves1DNode"];
    assert_eq!(desk.list("water"), types);
    let arrays = |capture: &str| {
        let size =
            |name: &str| desk.path(capture).join("state").join(name).metadata().unwrap().len();
        let names = desk.list(&format!("{capture}/state"));
        Vec::from_iter(names.into_iter().map(|name| (size(&name), name)))
    };
    for name in types {
        desk.run(&format!("render water/{name} --state-only --out {name}")).exits(0);
        assert_eq!(arrays(&format!("water/{name}")), arrays(name));
    }
    let mesh = scene(&desk, "water/PgeRippleSprite");
    assert_eq!(column(&mesh, "add_ripple", "ripple_type"), ["\"gel\""]);
    assert_eq!(column(&mesh, "PgeRippleSprite", "lifespan"), ["2"]);
    assert_eq!(column(&scene(&desk, "water/Waves1DNode"), "make_splash_at", "random"), ["0.25"]);
}

#[test]
#[ignore = "needs gobjc, GNUstep's Foundation and the GLES headers"]
fn the_lines_for_cocos2d_iphone_compile_and_have_the_same_texts() {
    let flags = "-Iexamples -Wno-unused-parameter -c tests/recorder/iphone/pasted.m";
    compile(&Desk::new(), OBJC, flags, None);
    let [objc, cpp] = ["iphone.m", "cocos2dx.cpp"]
        .map(|name| fs::read_to_string(project("examples/recording").join(name)).unwrap());
    // The first is the header's name.
    let texts = Vec::from_iter(objc.split('"').skip(3).step_by(2));
    assert_eq!(texts.len(), 7);
    assert_mentions(cpp, &texts);
}

/// Objective-C finds a message that nothing answers only at the first draw.
#[test]
fn the_lines_for_waves_name_both_spellings_of_the_step() {
    for name in ["iphone.m", "cocos2dx.cpp"] {
        let lines = fs::read_to_string(project("examples/recording").join(name)).unwrap();
        assert_mentions(lines, &["verlet", "`vertlet`"]);
    }
}
