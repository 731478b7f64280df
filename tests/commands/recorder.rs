//! The recorder's headers, from the stand-ins in `tests/recorder` through to
//! `compare`.

mod engines;
mod live;
mod looks;

use crate::support::*;
use crate::{Desk, Ran, example, wait_for};
use std::fs;
use std::process::Stdio;
use toml::{Table, Value};

const STRICT: &str = "-Wall -Wextra -Wconversion -Wshadow -Werror";
const C: &str = "-x c -std=c99 -pedantic -ffp-contract=off";
const CPP: &str = "-x c++ -std=c++11 -pedantic -Itests/recorder/cocos2dx";
const CPP_2X: &str = "-x c++ -std=c++98 -Itests/recorder/cocos2dx2 -include cocos2d.h";
const OBJC: &str = "-x objective-c -std=gnu99 -DUSE_ES1 -Itests/recorder/iphone \
    -isystem /usr/include/GNUstep -fconstant-string-class=NSConstantString";
const IPHONE_APP: &str = "tests/recorder/iphone/app.m tests/recorder/iphone/engine.m \
    -lgnustep-base -lobjc -lm -lEGL -lGLESv1_CM";

/// Runs gcc in the project's folder, and writes `program` on the desk.
fn try_to_compile(desk: &Desk, language: &str, arguments: &str, source: Option<&str>) -> Ran {
    let mut gcc = desk.program("gcc", &format!("{STRICT} -Irecorder {language} {arguments}"));
    if let Some(source) = source {
        desk.write("source", source);
        gcc.arg(desk.path("source"));
    }
    Ran::of(gcc.current_dir(project("")).arg("-o").arg(desk.path("program")))
}

fn compile(desk: &Desk, language: &str, arguments: &str, source: Option<&str>) {
    try_to_compile(desk, language, arguments, source).exits(0);
}

/// A desk with a program built under AddressSanitizer, and the two pictures that the stand-ins load.
fn build(language: &str, arguments: &str) -> Desk {
    let desk = Desk::new();
    for (name, shift) in [("tiles.ppm", 1), ("stripes.ppm", 0)] {
        let pixel = |x: u8, y: u8| [2 * x, 4 * y, (x / 8 + shift * (y / 8)) % 2 * 120];
        let pixels = (0..64).flat_map(|y| (0..128).flat_map(move |x| pixel(x, y)));
        desk.write(name, "P6\n128 64\n255\n".bytes().chain(pixels).collect::<Vec<_>>());
    }
    compile(&desk, language, &format!("-fsanitize=address {arguments}"), None);
    desk
}

fn build_demo() -> Desk {
    build(C, "tests/recorder/demo.c -lEGL -lGL")
}

fn launch(desk: &Desk, arguments: &str) -> Ran {
    // The adapters keep their memory until the process ends, and so does the driver. The check of
    // `strstr` measures the whole text in each call, which takes minutes on a long recording.
    let mut program = desk.program(desk.path("program"), arguments);
    Ran::of(program.env("ASAN_OPTIONS", "detect_leaks=0:intercept_strstr=0"))
}

/// Checks that a capture of 30 frames matches, and lacks the pictures of these frames only.
#[track_caller]
fn assert_matches(desk: &Desk, capture: &str, without_pictures: &[u32]) -> Table {
    desk.run(&format!("compare {capture}")).exits(0);
    assert_has_pictures(desk, capture, without_pictures);
    scene(desk, capture)
}

#[track_caller]
fn assert_has_pictures(desk: &Desk, capture: &str, without_pictures: &[u32]) {
    let kept = (0..30).filter(|frame| !without_pictures.contains(frame));
    let pictures: Vec<_> = kept.map(|frame| format!("{frame:04}.ppm")).collect();
    assert_eq!(desk.list(&format!("{capture}/frames")), pictures, "in {capture}");
}

/// For a capture of a sprite, whose verdict is that it has no water.
#[track_caller]
fn assert_pictures_agree(desk: &Desk, capture: &str) {
    let said = desk.run(&format!("compare {capture}")).stdout;
    assert!(said.contains(": identical") || said.contains("with 0 pixels over"), "{said}");
}

fn scene(desk: &Desk, capture: &str) -> Table {
    desk.read(&format!("{capture}/scene.toml")).parse().unwrap()
}

/// The values of `key` in those nodes or events that have this `type` or `call`.
fn column(scene: &Table, kind: &str, key: &str) -> Vec<String> {
    let tables = ["node", "event"].into_iter().filter_map(|name| scene.get(name)?.as_array());
    let is_kind = |table: &&Value| table.get("type").or(table.get("call")) == Some(&kind.into());
    tables.flatten().filter(is_kind).filter_map(|table| Some(table.get(key)?.to_string())).collect()
}

/// The frames whose tables have `key`, each with its value.
fn by_frame(scene: &Table, key: &str) -> Vec<(i64, Value)> {
    let value = |table: &Value| Some((table["number"].as_integer()?, table.get(key)?.clone()));
    scene["frame"].as_array().unwrap().iter().filter_map(value).collect()
}

fn frames_with(scene: &Table, key: &str) -> Vec<i64> {
    by_frame(scene, key).into_iter().map(|(frame, _)| frame).collect()
}

fn ignored_in_first_frame(scene: &Table) -> usize {
    by_frame(scene, "ignore")[0].1.as_array().unwrap().len()
}

#[test]
#[ignore = "needs gcc and the EGL and GL headers"]
fn a_recorded_demo_matches() {
    for flags in ["-lEGL -lGL", "-DUSE_ES1 -lEGL -lGLESv1_CM"] {
        let desk = build(C, &format!("tests/recorder/demo.c {flags}"));
        launch(&desk, "recorded").exits(0);
        fs::remove_file(desk.path("tiles.ppm")).unwrap();
        assert_mentions(
            desk.run("compare recorded").exits(0).stdout,
            &["30 frames", "30 state arrays: bit for bit"],
        );
    }
}

#[test]
#[ignore = "needs gcc and the EGL and GL headers"]
fn a_killed_demo_leaves_a_usable_capture() {
    let desk = build_demo();
    for attempt in 0..5 {
        let mut demo = desk
            .program(desk.path("program"), &format!("killed{attempt} forever"))
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        wait_for("some frames", || {
            desk.path(&format!("killed{attempt}/frames/0009.ppm")).exists().then_some(())
        });
        demo.kill().and_then(|()| demo.wait()).unwrap();
        desk.run(&format!("compare killed{attempt}")).exits(0);
    }
}

#[test]
#[ignore = "needs gcc and the EGL and GL headers"]
fn each_launch_takes_the_next_free_folder() {
    let desk = build_demo();
    // This launch has written nothing yet, like one that is still loading its first scene.
    launch(&desk, "cap crash").exits(5);
    desk.write("cap-3/frames/0000.ppm", "mine");
    for (asked, taken) in [("cap", "cap-2"), ("cap sparse", "cap-4"), ("cap/", "cap-5")] {
        let ran = launch(&desk, asked).exits(0);
        assert_mentions(&ran.stderr, &[&format!("recording in {taken}\n")]);
        assert_eq!(ran.stdout.trim(), taken);
    }
    assert_eq!(desk.read("cap-3/frames/0000.ppm"), "mine");
    assert_matches(&desk, "cap-2", &[]);
    desk.run("compare cap-4").exits(0);
    assert_eq!(desk.list("cap-4/frames"), ["0000.ppm", "0012.ppm", "0024.ppm"]);
    assert_mentions(launch(&desk, "no/such/folder").exits(1).stderr, &["cannot create no/such"]);
}

#[test]
#[ignore = "needs gcc and the EGL and GL headers"]
fn text_that_is_not_utf8_is_taken_for_latin1() {
    let desk = build_demo();
    launch(&desk, "cap latin1").exits(0);
    let said = desk.run("compare cap").exits(0).stdout;
    assert_mentions(said, &["30 state arrays: bit for bit"]);
    let scene = scene(&desk, "cap");
    assert_eq!(column(&scene, "Waves1DNode", "name"), ["\"café\""]);
    assert_eq!(by_frame(&scene, "left_out")[0].1, "水🌊 µ À¯ í\u{a0}¡ ô\u{a0}¡¡ æ°".into());
}

#[test]
#[ignore = "needs gcc and the EGL and GL headers"]
fn each_thing_that_is_left_out_is_listed_once() {
    let desk = build_demo();
    launch(&desk, "cap warnings").exits(0);
    let said = desk.run("compare cap").exits(0).stdout;
    assert_eq!(said.matches("left out: BigFish is skewed").count(), 1, "{said}");
    assert_eq!(said.matches("left out: Fish is skewed").count(), 1, "{said}");
}

#[test]
#[ignore = "needs gcc and the EGL and GL headers"]
fn the_header_records_the_view_and_the_buffer() {
    let desk = build_demo();
    for (mode, key, expected) in [
        ("rgb565", "color_bits", "[5, 6, 5]"),
        ("cropped", "viewport", "[-30, 0, 301, 140]"),
        ("cropped", "framebuffer", "[241, 140]"),
        ("cropped-blind", "framebuffer", "[240, 140]"),
    ] {
        let folder = format!("{mode}-{key}");
        launch(&desk, &format!("{folder} {mode}")).exits(0);
        assert_eq!(assert_matches(&desk, &folder, &[])[key].to_string(), expected);
    }
    assert_mentions(launch(&desk, "resized resized").exits(1).stderr, &["viewport has changed"]);
    assert_matches(&desk, "resized", &Vec::from_iter(20..30));
}

#[test]
#[ignore = "needs gcc and the EGL and GL headers"]
fn the_header_records_late_nodes_and_ignored_regions() {
    let desk = build_demo();
    launch(&desk, "guest guest").exits(0);
    let scene = assert_matches(&desk, "guest", &[]);
    assert_eq!(column(&scene, "Sprite", "added"), ["10"]);
    assert_eq!(frames_with(&scene, "removed"), [21, 21]);
    assert_eq!(scene["ignore"].to_string(), "[[190, 130, 51, 10]]");
}

#[test]
#[ignore = "needs g++ and the EGL and GL headers"]
fn the_cocos2dx_adapter_follows_a_running_app() {
    let desk = build(CPP, "tests/recorder/cocos2dx/app.cpp -lstdc++ -lm -lEGL -lGL");

    assert_mentions(launch(&desk, "sprites").exits(0).stderr, &["engine log: cocos-water"]);
    // Every picture agrees, but the label that was left out might have been the water.
    let verdict = desk.run("compare sprites").exits(2).stdout;
    assert_mentions(verdict, &["no moving water was checked", "30 frames", "with 0 pixels over"]);
    let sprites = scene(&desk, "sprites");
    assert_eq!(sprites["framebuffer"].to_string(), "[300, 240]");
    assert_eq!(ignored_in_first_frame(&sprites), 2, "the label and the frame rate");
    assert_eq!(desk.list("sprites/images").len(), 3, "two files and a white pixel, once each");

    // Calls come from a later update (2), an earlier one (6), a timer (9) and touches (12, 22).
    launch(&desk, "pge").exits(0);
    let pge = assert_matches(&desk, "pge", &[2]);
    assert_eq!(column(&pge, "add_ripple", "frame"), ["3", "6", "10", "12", "22"]);
    assert_eq!(desk.list("pge/state").len(), 29);

    let printed = launch(&desk, "timing").exits(0).stdout;
    let frames = |what| Vec::from_iter(printed.lines().filter_map(|line| line.strip_prefix(what)));
    // Its water is hidden, so agreeing pictures are no match.
    assert_mentions(desk.run("compare timing").exits(2).stdout, &["30 frames: identical"]);
    assert_has_pictures(&desk, "timing", &[]);
    let timing = scene(&desk, "timing");
    assert_eq!(frames("ripple "), ["4", "8", "14", "18"]);
    assert_eq!(column(&timing, "add_ripple", "frame"), frames("ripple "));
    assert_eq!(column(&timing, "RippleEffectSprite", "added"), frames("ring "));
    assert_eq!(column(&timing, "PhysicsRippleSprite", "quad_count"), ["[20, 12]"]);

    // The scene is replaced at once in frame 8, and through a transition in 16 to 20.
    assert_mentions(launch(&desk, "scenes").exits(0).stdout, &["2 nodes alive"]);
    let scenes = assert_matches(&desk, "scenes", &[8, 16, 17, 18, 19]);
    assert_eq!(column(&scenes, "add_ripple", "frame"), ["0", "9", "17"]);

    let log = launch(&desk, "undescribed").exits(0).stderr;
    assert_eq!(
        frames_with(&assert_matches(&desk, "undescribed", &[6, 9, 12, 28, 29]), "ignore"),
        [3]
    );
    for text in [log, desk.run("compare undescribed").stdout] {
        assert_eq!(text.matches("record the water alone").count(), 9, "{text}");
        let named =
            ["::FoamWaves draws", "physicsCreated", "is a widget", "is stretched", "is skewed"];
        assert_mentions(&text, &named);
        assert_mentions(&text, &["ParticleSystem", "grid action", "LayerGradient", "blend factor"]);
    }

    // The water is left out from its return until it is calm, and from its second update on.
    assert_mentions(launch(&desk, "covered").exits(0).stderr, &["covered by pushScene"]);
    let ignored = frames_with(&assert_matches(&desk, "covered", &[]), "ignore");
    assert_eq!(ignored, Vec::from_iter((8..12).chain(20..30)));
}

#[test]
#[ignore = "needs g++ and the EGL and GL headers"]
fn classes_of_a_cocos2dx_app_are_recorded_alone() {
    let desk = build(CPP, "tests/recorder/cocos2dx/alone.cpp -lstdc++ -lm -lEGL -lGL");
    let ran = launch(&desk, "water right").exits(0);
    assert_mentions(&ran.stdout, &["4 nodes alive"]);
    assert_eq!(ran.stdout, launch(&desk, "none unwatched").stdout, "the app looks as before");
    assert_eq!(ran.stderr.matches("records no more of them: Sprite").count(), 1);
    let verdict = desk.run("compare water/PgeRippleSprite water/Waves1DNode").exits(0).stdout;
    assert_mentions(&verdict, &["2 of 2 captures", "10 state arrays: bit for bit"]);
    // These waves do not state their colour, and nothing else goes unchecked.
    assert_mentions(&verdict, &["left out: the colour"]);
    assert_eq!(verdict.matches("left out").count(), 1, "{verdict}");
    assert_eq!(desk.list("water/PgeRippleSprite/images").len(), 2);

    launch(&desk, "water wrong").exits(0);
    desk.run("compare water-2/Waves1DNode").exits(0);
    fs::remove_dir_all(desk.path("water-2/PgeRippleSprite/state")).unwrap();
    desk.run("compare water-2/PgeRippleSprite").exits(1);

    assert_eq!(desk.list("water").len(), 9);
    assert_pictures_agree(&desk, "water/Sprite");
    assert_eq!(column(&scene(&desk, "water/Sprite"), "Sprite", "opacity"), ["140"]);
    launch(&desk, "additive additive").exits(0);
    desk.run("compare additive/Sprite").exits(1);
    // The manual's remedy is for nodes with an image. Waves have no blend function of their own.
    let blend_func = "\nblend_func = 'additive'\nanchor_point";
    desk.edit("additive/Sprite/scene.toml", "\nanchor_point", blend_func);
    assert_pictures_agree(&desk, "additive/Sprite");
    desk.edit("additive/Waves1DNode/scene.toml", "\nanchor_point", blend_func);
    let refused = desk.run("compare additive/Waves1DNode").exits(2);
    assert_mentions(refused.stdout + &refused.stderr, &["unknown key `blend_func`"]);
    launch(&desk, "invisible invisible").exits(0);
    assert_eq!(column(&scene(&desk, "invisible/Sprite"), "Sprite", "opacity"), ["0"]);
    assert_mentions(desk.run("compare invisible/Sprite").exits(2).stdout, &["picture is blank"]);
}

#[test]
#[ignore = "needs gcc and the EGL and GLES headers"]
fn water_is_recorded_alone_on_any_engine() {
    let desk = build(C, "-DUSE_ES2 tests/recorder/es2.c -lm -lEGL -lGLESv2");
    let launch = |mode: &str| {
        let mut program = desk.program(desk.path("program"), &format!("{mode} {mode}"));
        program.env("ASAN_OPTIONS", "detect_leaks=0");
        Ran::of(program.env("MESA_GLES_VERSION_OVERRIDE", "2.0")).exits(0)
    };
    for mode in ["rgb", "grey-drawn"] {
        launch(mode);
        assert_mentions(desk.run(&format!("compare {mode}")).exits(0).stdout, &["3 frames"]);
    }
    assert_mentions(launch("grey").stderr, &["cannot attach the texture"]);
    let scene = "rgb/PgeRippleSprite/scene.toml";
    assert_mentions(desk.read(scene), &[r#"["repeat", "mirror"]"#, "content_scale = 2"]);
    desk.edit(scene, "'rubber'", "'rubber'\nstrength = 1.2");
    desk.run("compare rgb").exits(1);
}

#[test]
#[ignore = "needs gcc and the GL headers"]
fn a_long_recording_only_grows_and_stops_at_the_limit() {
    let desk = build(C, "-O2 tests/recorder/crowd.c -lGL");
    launch(&desk, "50 400").exits(0);
    // Whichever page a kill cuts a write at, a scene is left.
    let text = desk.read("Zoë水/scene.toml");
    for end in (3 * 4096..text.len()).step_by(29 * 4096) {
        desk.write("Zoë水/scene.toml", &text[..end]);
        desk.run("compare Zoë水 --allow-still").exits(0);
    }
    assert_mentions(launch(&desk, "50000 30").exits(1).stderr, &["no room for more"]);
    let text = desk.read("Zoë水-2/scene.toml");
    assert_mentions(&text[..100], &["frames = 20"]);
    assert_eq!(text.matches("[[event]]").count(), 1_000_000);
}

#[test]
#[ignore = "needs gcc and the GL headers"]
fn thousands_of_ignored_rectangles_cost_little() {
    let desk = build(C, "-O2 tests/recorder/crowd.c -lGL");
    // The limit is on processor time, which a busy machine does not use up.
    Ran::of(desk.program("sh", "-c").arg("ulimit -t 10; ./program 0 30000")).exits(0);
    assert_eq!(scene(&desk, "Zoë水")["ignore"].as_array().unwrap().len(), 1000);
}

#[test]
#[ignore = "needs gcc and the GL headers"]
fn a_full_disk_leaves_a_capture() {
    let desk = build(C, "tests/recorder/crowd.c -lGL");
    let mut shell = desk.program("sh", "-c");
    let ran = Ran::of(shell.arg("trap '' XFSZ; ulimit -f 99; ./program 50 400")).exits(1);
    assert_mentions(ran.stderr, &["cannot write"]);
    desk.run("compare Zoë水 --allow-still").exits(0);
}

#[test]
#[ignore = "needs g++, gobjc, GNUstep's Foundation and the GL and GLES headers"]
fn an_unsupported_engine_gets_one_error() {
    let desk = Desk::new();
    for (language, header, version, remedy) in [
        (CPP, "cocos2dx", "0x00040000", "use cocos_water_alone.h"),
        (CPP, "cocos2dx", "0x00030100", "use cocos_water_alone.h"),
        (CPP, "alone_cocos2dx", "0x00020004", "use cocos_water_alone.h"),
        (CPP_2X, "cocos2dx", "0x00020100", "use cocos_water_alone_cocos2dx.h"),
        (OBJC, "iphone", "0x00020100", "use cocos_water_alone.h"),
        (OBJC, "iphone", "0x00009905", "use cocos_water_alone.h"),
    ] {
        let source = format!("#include \"cocos_water_{header}.h\"\n");
        let flags = format!("-c -DCOCOS2D_VERSION={version}");
        let errors = try_to_compile(&desk, language, &flags, Some(&source)).exits(1).stderr;
        assert_eq!(errors.matches("error:").count(), 1, "{errors}");
        assert_mentions(errors, &[remedy]);
    }
}

#[test]
#[ignore = "needs g++ and the GL headers"]
fn another_family_under_the_same_file_names_still_builds() {
    let desk = Desk::new();
    desk.write("pgeRippleSprite.h", "class pgeRippleSprite : public cocos2d::Sprite { int m; };");
    desk.write("RippleEffectSprite.h", "namespace mine { struct Ring {}; }");
    let source = "#include \"cocos_water_cocos2dx.h\"\nvoid f() { cocos_water::start(); }";
    compile(&desk, &format!("-I{} {CPP}", desk.path("").display()), "-c", Some(source));
}

#[test]
#[ignore = "needs gobjc, GNUstep's Foundation and the EGL and GLES headers"]
fn the_iphone_adapter_follows_a_running_app() {
    let desk = build(OBJC, IPHONE_APP);
    for (mode, key, expected) in [
        ("upright", "size", "[240, 160]"),
        ("turned", "size", "[160, 240]"),
        ("rgb565", "color_bits", "[5, 6, 5]"),
    ] {
        let swaps = launch(&desk, &format!("{mode} {mode}")).exits(0).stdout.lines().count();
        assert_eq!(swaps, 32, "the wrapped method still runs");
        let scene = assert_matches(&desk, mode, &[]);
        assert_eq!(scene[key].to_string(), expected);
        assert_eq!(ignored_in_first_frame(&scene), 2, "the caption and the frame rate");
        assert_eq!(column(&scene, "add_ripple", "frame"), ["0", "10"]);
        assert_eq!(desk.list(&format!("{mode}/state")).len(), 60);
        assert_eq!(column(&scene, "Waves1DNode", "opacity"), ["153"]);
    }

    for mode in ["skewed-x", "skewed-y"] {
        assert_mentions(launch(&desk, &format!("{mode} {mode}")).exits(0).stderr, &["is skewed"]);
    }

    launch(&desk, "water alone").exits(0);
    assert_mentions(desk.run("compare water").exits(0).stdout, &["2 of 2 captures", "32 frames"]);
    launch(&desk, "wrong alone-wrong").exits(0);
    desk.run("compare wrong/PgeRippleSprite").exits(1);
}

#[test]
#[ignore = "needs gcc, g++, gobjc and the GL and GLES headers"]
fn the_header_compiles_in_each_language_against_each_gl() {
    let desk = Desk::new();
    for language in [C, CPP, "-x objective-c -std=c99 -pedantic"] {
        for gl in ["GL/gl.h", "GLES/gl.h", "GLES2/gl2.h", "GLES3/gl3.h"] {
            let source = format!(
                "#include <{gl}>\n#include \"cocos_water_recorder.h\"\n\
                 void f(void) {{ cw_end_frame(cw_open(\"x\", 1, 1, 1), 1); }}\n"
            );
            compile(&desk, language, "-O2 -c", Some(&source));
        }
    }
}

#[test]
#[ignore = "needs gcc, g++, gobjc, GNUstep's Foundation and the GL and GLES headers"]
fn every_snippet_of_the_manual_compiles() {
    let desk = Desk::new();
    let page = fs::read_to_string(project("docs/recording.md")).unwrap();
    let mut compiled = 0;
    for block in page.split("```").skip(1).step_by(2) {
        let (tag, source) = block.split_once('\n').unwrap();
        let language = match tag {
            "c" => C,
            "cpp" => CPP,
            "objc" => OBJC,
            "sh" => continue,
            other => panic!("no compiler for a `{other}` snippet"),
        };
        compile(&desk, language, "-c", Some(source));
        compiled += 1;
    }
    assert!(compiled >= 3, "one for each language at least");
}

#[test]
#[ignore = "needs g++ and the EGL and GL headers"]
fn the_lessons_port_matches_its_class_until_a_constant_changes() {
    let (sources, port) = (Desk::new(), example("slosh"));
    let class = fs::read_to_string(project("examples/slosh.h")).unwrap();
    for (stiffness, code, words) in
        [("30.0F", 0, "12 state arrays: bit for bit"), ("31.0F", 1, "first at frame 11")]
    {
        sources.write("slosh.h", class.replace("30.0F", stiffness));
        let flags = format!("{CPP} -ffp-contract=off -I{}", sources.path("").display());
        let desk = build(&flags, "tests/recorder/cocos2dx/slosh.cpp -lstdc++ -lm -lEGL -lGL");
        launch(&desk, "").exits(0);
        let said = Ran::of(&mut desk.program(&port, "compare water")).exits(code).stdout;
        assert_mentions(said, &[words, "it moved in 11 of 12 frames"]);
    }
}
