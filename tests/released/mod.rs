//! The two promises: programs written against a release keep working, and what it saved still opens.
//!
//! Everything else in this folder is as commit 512c42d had it or wrote it, and must not be changed.
//! Only the two pictures in `assets` are stand-ins, as the examples are compiled and not run.

#[expect(dead_code, reason = "it only has to compile")]
mod api;
#[expect(dead_code, reason = "they only have to compile")]
mod examples {
    mod crates;
    mod custom_node;
    mod host;
    mod pool;
}

use crate::support::*;
use crate::{Desk, Ran, copy_folder};

fn desk() -> Desk {
    let desk = Desk::with_capture("film-pge");
    copy_folder(&project("tests/released"), &desk.path(""));
    desk
}

#[test]
fn a_capture_with_every_key_still_matches() {
    let desk = desk();
    desk.run("compare every-key").exits(0);
    desk.run("render every-key --out new --frames 11 --state").exits(0);
    desk.run("compare new --exact --kernel tuned").exits(0);
}

#[test]
fn a_recording_still_gives_the_capture_that_it_gave() {
    let desk = desk();
    desk.run("compare output").exits(0);
    let frame = desk.list("output/frames")[0].replace(".png", "");
    desk.run(&format!("render recording/take.toml --out new --frames {frame} --state")).exits(0);
    std::fs::copy(desk.path("new/scene.toml"), desk.path("output/scene.toml")).unwrap();
    assert_mentions(desk.run("compare output").exits(0).stdout, &["1 frame", "2 state arrays"]);
}

#[test]
fn its_folders_are_still_recognised_and_replaced() {
    let desk = desk();
    desk.write("output/notes.txt", "mine");
    desk.run("render cap --out output --frames 1").exits(0);
    assert_eq!(desk.list("output/frames"), ["0001.png"]);
    assert!(!desk.path("output/state").exists() && desk.read("output/notes.txt") == "mine");
    desk.run("compare output --report report").exits(0);
    assert_mentions(desk.read("report/index.html"), &["1 of 1 captures match"]);
}

#[test]
fn its_command_lines_still_run() {
    let desk = desk();
    for line in desk.read("command-lines.txt").lines().filter(|line| !line.starts_with('#')) {
        match line.strip_prefix("window: ") {
            // Every flag and file has been accepted by the time that a display is looked for.
            Some(line) if cfg!(target_os = "linux") => desk.run(line).fails_with(&["no display"]),
            Some(_) => {}
            None => drop(desk.run(line).exits(0)),
        }
    }
    let result = desk.run("compare output --json").exits(0).json();
    let old: serde_json::Value = serde_json::from_str(&desk.read("compare.json")).unwrap();
    assert_has_the_keys_of(&result, &old);
}

fn assert_has_the_keys_of(new: &serde_json::Value, old: &serde_json::Value) {
    assert_eq!(std::mem::discriminant(new), std::mem::discriminant(old), "{new} was {old}");
    for (key, old) in old.as_object().into_iter().flatten() {
        assert_has_the_keys_of(new.get(key).unwrap_or_else(|| panic!("`{key}` is gone")), old);
    }
    old.get(0).into_iter().for_each(|old| assert_has_the_keys_of(&new[0], old));
}

#[test]
#[ignore = "needs gcc and the EGL and GL headers"]
fn its_recorder_calls_still_record() {
    let desk = desk();
    let flags = "-std=c99 -ffp-contract=off -Wall -Werror recorder_demo.c -o demo -lEGL -lGL -I";
    Ran::of(desk.program("gcc", flags).arg(project("recorder"))).exits(0);
    Ran::of(&mut desk.program(desk.path("demo"), "recorded")).exits(0);
    assert_mentions(
        desk.run("compare recorded").exits(0).stdout,
        &["30 frames", "30 state arrays: bit for bit"],
    );
}
