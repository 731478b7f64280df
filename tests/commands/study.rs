//! What the study guide promises a student.

use crate::support::*;
use crate::{Desk, Ran, built};
use serde_json::Value;
use std::collections::BTreeSet;
use std::fs::read_to_string;
use std::path::Path;

/// The last node's calls, without their `gl`.
fn calls(desk: &Desk, arguments: &str) -> Vec<String> {
    let trace = desk.run(&format!("trace {arguments}")).exits(0).stdout;
    let mut lines: Vec<_> = trace.lines().rev().map_while(|line| line.strip_prefix("  ")).collect();
    lines.reverse();
    lines.iter().map(|line| line.trim_start_matches("gl").to_owned()).collect()
}

#[track_caller]
fn assert_start_with(calls: &[String], starts: &[&str]) {
    assert_eq!(calls.len(), starts.len(), "{calls:#?}");
    for (call, start) in calls.iter().zip(starts) {
        assert!(call.starts_with(start), "{call} is not {start}");
    }
}

#[test]
fn the_trace_has_each_listings_own_sequence() {
    let waves = [
        "DisableClientState(GL_COLOR_ARRAY)",
        "DisableClientState(GL_TEXTURE_COORD_ARRAY)",
        "Disable(GL_TEXTURE_2D)",
        "Color4f(0.124, 0.227, 0.249, 0.3)",
        "VertexPointer(2, GL_FLOAT, 0, ",
        "PushMatrix()",
        "Scalef(1, 1, 1)",
        "Translatef(",
        "/* in force: glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA) */",
        "DrawArrays(GL_TRIANGLE_STRIP, 0, 96)",
        "PopMatrix()",
        "EnableClientState(GL_COLOR_ARRAY)",
        "EnableClientState(GL_TEXTURE_COORD_ARRAY)",
        "Enable(GL_TEXTURE_2D)",
        "Color4f(1, 1, 1, 1)",
    ];
    assert_start_with(&calls(&Desk::with_capture("waves-splash"), "cap"), &waves);
    for (capture, folded) in
        [("pge-gel", "... 14 more of glDraw"), ("physics-default", "... 8 more of glDraw")]
    {
        let mesh = [
            "UseProgram(",
            "UniformMatrix4fv(CC_PMatrix",
            "UniformMatrix4fv(CC_MVPMatrix",
            "BindTexture(GL_TEXTURE_2D",
            "EnableVertexAttribArray(a_position)",
            "EnableVertexAttribArray(a_texCoord)",
            "BindBuffer(GL_ARRAY_BUFFER, 0)",
            "VertexAttribPointer(a_position, 2, GL_FLOAT, GL_FALSE, 0, ",
            "VertexAttribPointer(a_texCoord, 2, GL_FLOAT, GL_FALSE, 0, ",
            "/* in force: glBlendFunc(",
            "DrawArrays(GL_TRIANGLE_STRIP, 0, ",
            "DrawArrays(GL_TRIANGLE_STRIP, ",
            folded,
        ];
        assert_start_with(&calls(&Desk::with_capture(capture), "cap"), &mesh);
    }
}

#[test]
fn the_trace_follows_its_flags() {
    let desk = Desk::with_capture("waves-splash");
    for scene in ["cap", "waves"] {
        let [usual, retina] =
            ["", "--content-scale 2"].map(|flag| calls(&desk, &format!("{scene} {flag}")));
        let changed: Vec<_> = retina.iter().filter(|call| !usual.contains(call)).collect();
        assert_eq!(changed, ["Scalef(2, 2, 1)"]);
    }
    assert_mentions(calls(&desk, "pge --engine cocos2d-iphone").concat(), &["0.9"]);
    let [calm, rippling] =
        [0, 60].map(|frame| calls(&desk, &format!("pge --whole --frame {frame}")));
    assert!(calm.len() == rippling.len() && calm != rippling && !calm.concat().contains("..."));
    let passes = calls(&desk, "gpu --frame 1").concat();
    assert_mentions(passes, &["target 1, ", "target 2, ", "image 3, ", "target 4, "]);
}

#[test]
fn the_trace_of_the_ring_has_short_numbers() {
    let desk = Desk::with_capture("waves-splash");
    assert_mentions(calls(&desk, "effect").concat(), &["(u_bounds, -1e30, -1e30, 1e30, 1e30)"]);
}

#[test]
fn render_takes_a_content_scale_for_a_file_and_for_a_demo() {
    let desk = Desk::with_capture("waves-splash");
    for (scene, size) in [("cap", (960, 640)), ("waves", (1440, 960))] {
        desk.run(&format!("render {scene} --out out --frames 0 --content-scale 2")).exits(0);
        assert_eq!(open_picture(desk.path("out/frames/0000.png")).dimensions(), size);
    }
    desk.run("render cap --out out --content-scale 0").exits(2);
}

/// Runs `command` on one of the lessons' scenes.
fn run_on_lesson_scene(desk: &Desk, command: &str, scene: &Path) {
    let program = env!("CARGO_BIN_EXE_cocos-water");
    Ran::of(desk.program(program, command).arg(scene)).exits(0);
}

#[test]
fn every_scene_of_the_lessons_plays() {
    let desk = Desk::with_capture("waves-splash");
    for entry in std::fs::read_dir(project("docs/lessons/scenes")).unwrap() {
        run_on_lesson_scene(&desk, "trace --frame 100", &entry.unwrap().path());
    }
}

#[test]
fn the_worked_numbers_of_the_lessons_are_the_ports() {
    let desk = Desk::with_capture("waves-splash");
    // A vertex has two numbers in `tex_coords`, and the inspector gives its place in the strips.
    for (lesson, scene, frame, array, index) in [
        ("waves", "waves-splash", 0, "heights", 24),
        ("waves", "waves-splash", 1, "heights", 24),
        ("waves", "waves-splash", 2, "heights", 24),
        ("ring", "ring-pixel", 100, "uniforms", 1),
        ("pge", "pge-types", 50, "tex_coords", 2 * 2498),
        ("physics", "physics-drop", 10, "tex_coords", 2 * 9776 + 1),
    ] {
        let scene = project(&format!("docs/lessons/scenes/{scene}.toml"));
        run_on_lesson_scene(
            &desk,
            &format!("render --state-only --out out --frames {frame}"),
            &scene,
        );
        let file = desk.path(&format!("out/state/{frame:04}.water.{array}.f32"));
        let bytes = std::fs::read(file).unwrap();
        let value = f32::from_le_bytes(bytes[4 * index..][..4].try_into().unwrap());
        let page = read_to_string(project(&format!("docs/lessons/{lesson}.md"))).unwrap();
        assert_mentions(page, &[&format!("{value:.5}")]);
    }
}

#[test]
fn whatever_names_the_kernel_says_when_a_key_overrules_it() {
    let desk = Desk::with_capture("pge-gel");
    assert!(!desk.run("trace cap").exits(0).stdout.contains("tuned"));
    desk.edit("cap/scene.toml", "\nimage", "\nfix_quirks = true\nimage");
    for command in
        ["trace cap", "bench cap --update-only --kernel literal", "compare cap --no-hints"]
    {
        assert_mentions(desk.run(command).stdout, &["tuned", "`fix_quirks`"]);
    }
}

/// What rustc needs to link a program with the library as it is built. A project for Cargo would
/// build it all again. Each path is one that Cargo reports, since its layout is its own affair.
fn flags_to_use_the_library() -> Vec<String> {
    let mut flags = BTreeSet::new();
    for part in built("custom_node") {
        let texts = |key: &str| part[key].as_array().into_iter().flatten().flat_map(Value::as_str);
        for file in texts("filenames") {
            flags.insert(format!("-Ldependency={}", Path::new(file).parent().unwrap().display()));
            if part["target"]["name"] == "cocos_water" {
                flags.insert(format!("--extern=cocos_water={file}"));
            }
        }
        // Build scripts name these, such as the folder of Windows' import libraries.
        flags.extend(texts("linked_paths").map(|path| format!("-L{path}")));
    }
    Vec::from_iter(flags)
}

/// The guide's own program, around a copy of each file, with the line of the first experiment changed.
#[test]
fn a_changed_copy_of_the_translation_is_a_node_type_in_another_crate() {
    let desk = Desk::with_capture("waves-splash");
    let pages = ["docs/translation.md", "docs/lessons/waves.md"];
    let guide = pages.map(|page| read_to_string(project(page)).unwrap()).concat();
    let block = |kind| guide.split(kind).nth(1).unwrap().split("```").next().unwrap();
    let mut program = format!("#![allow(dead_code)]{}", block("```rust"));
    for name in
        ["pge_ripple_sprite", "physics_ripple_sprite", "ripple_effect_sprite", "waves_1d_node"]
    {
        let file = format!("{name}.rs");
        desk.write(&file, read_to_string(project("src/translation").join(&file)).unwrap());
        if !program.contains(&format!("mod {name};")) {
            program += &format!("mod {name};");
        }
    }
    let diff: Vec<_> = block("```diff").lines().filter_map(|line| line.get(1..)).collect();
    desk.edit("waves_1d_node.rs", diff[0], diff[1]);
    desk.write("main.rs", program);

    // They go in a file, since they may be too long for a command line on Windows.
    desk.write("flags", flags_to_use_the_library().join("\n"));
    let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    Ran::of(&mut desk.program(rustc, "main.rs --edition 2024 -o mine.exe -C strip=symbols @flags"))
        .exits(0);

    let splash = "frame = 0, node = 'sea', call = 'splash'";
    desk.write("s.toml", scene_text(&["name = 'sea', type = 'MyWaves'"], &[splash]));
    let said = Ran::of(&mut desk.program(desk.path("mine.exe"), "trace s.toml --frame 60 --whole"))
        .exits(0)
        .stdout;
    let vertices = said.split("]{").nth(1).unwrap().split('}').next().unwrap().split(", ");
    let heights: Vec<f32> =
        vertices.skip(3).step_by(4).map(|y| y.parse::<f32>().unwrap() - 160.0).collect();
    // With no speed, the spike melts where it is and sends out no wave.
    assert!(heights[23].abs() > 0.1 && peak(&heights[..8]) < 1e-3, "{heights:?}");
}
