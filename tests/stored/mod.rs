//! What each release saved still opens, and the documented command lines still run.
//!
//! Each folder here holds what the release of that commit wrote. Add a folder for a new release,
//! and never change an old one.

use crate::support::*;
use crate::{Desk, Ran, copy_folder};

fn desk(release: &str) -> Desk {
    // A failed test shows this.
    println!("release {release}");
    let desk = Desk::with_opening_of("film-pge", 2);
    copy_folder(&project("tests/stored").join(release), &desk.path(""));
    desk
}

/// Oldest first.
const RELEASES: [&str; 4] = ["512c42d", "db686f9", "51fd56b", "578a81f"];

fn desks() -> impl Iterator<Item = Desk> {
    RELEASES.into_iter().map(desk)
}

fn is_before(release: &str, later: &str) -> bool {
    RELEASES.into_iter().take_while(|&each| each != later).any(|each| each == release)
}

#[test]
fn a_capture_with_every_key_opens_and_differs_only_where_its_picture_was_wrong() {
    for release in RELEASES {
        let desk = desk(release);
        let arrays = format!("{} state arrays", desk.list("every-key/state").len());
        // A ring with `fix_quirks` on a part of a sheet took in its neighbours, so that picture was wrong.
        let has_that_ring = desk.read("every-key/scene.toml").contains("flipped_y = true\ncenter");
        if has_that_ring && is_before(release, "578a81f") {
            desk.run("compare every-key --no-hints").exits(1);
            desk.edit(
                "every-key/scene.toml",
                "ignore = [[0.0, 0.0, 20.0",
                "ignore = [[6, 96, 48, 28], [0.0, 0.0, 20.0",
            );
        }
        let ran = desk.run("compare every-key").exits(0);
        assert_mentions(ran.stdout, &["1 frame", &arrays]);
        assert_eq!(ran.stderr, "", "nothing in it is passed over with a warning");
        desk.run("render every-key --out new --frames 11 --state").exits(0);
        desk.run("compare new --exact --kernel tuned").exits(0);
    }
}

#[test]
fn a_recording_still_gives_the_capture_that_it_gave() {
    for desk in desks() {
        desk.run("compare output").exits(0);
        let frame = desk.list("output/frames")[0].replace(".png", "");
        desk.run(&format!("render recording/take.toml --out new --frames {frame} --state"))
            .exits(0);
        std::fs::copy(desk.path("new/scene.toml"), desk.path("output/scene.toml")).unwrap();
        copy_folder(&desk.path("new/images"), &desk.path("output/images"));
        assert_mentions(desk.run("compare output").exits(0).stdout, &["1 frame", "2 state arrays"]);
    }
}

#[test]
fn folders_whose_markers_cannot_tell_an_edit_are_kept() {
    for desk in RELEASES.into_iter().filter(|release| is_before(release, "578a81f")).map(desk) {
        let scene = desk.read("output/scene.toml");
        desk.run("render cap --out output --frames 1").fails_with(&["this release", "new folder"]);
        desk.run("compare output --report report").fails_with(&["this release", "new folder"]);
        assert_eq!(desk.read("output/scene.toml"), scene);
    }
}

#[test]
fn folders_whose_markers_can_tell_an_edit_are_replaced_unless_they_have_one() {
    let desk = desk("578a81f");
    desk.run("compare output --report report").exits(0);
    desk.run("render cap --out output --frames 1").exits(0);
    assert_eq!(desk.list("output/frames"), ["0001.png"]);

    desk.edit("every-key/scene.toml", "seed = 9", "seed = 8");
    desk.run("render cap --out every-key --frames 1").fails_with(&["scene.toml"]);
    assert_mentions(desk.read("every-key/scene.toml"), &["seed = 8"]);
}

#[test]
fn the_documented_command_lines_still_run() {
    let desk = desk("db686f9");
    for line in include_str!("command-lines.txt").lines().filter(|line| !line.starts_with('#')) {
        println!("cocos-water {line}");
        // Every flag and file has been accepted by the time that a display or ffmpeg is looked for.
        if let Some(line) = line.strip_prefix("window: ") {
            if cfg!(target_os = "linux") {
                desk.run(line).fails_with(&["no display"]);
            }
        } else if let Some(line) = line.strip_prefix("ffmpeg: ") {
            Ran::of(desk.command(line).env("PATH", "")).fails_with(&["ffmpeg"]);
        } else {
            desk.run(line).exits(0);
        }
    }
}

#[test]
fn the_json_of_compare_keeps_its_keys() {
    for desk in desks() {
        let new = desk.run("compare output --json").exits(0).json();
        assert_has_the_keys_of(&new, &serde_json::from_str(&desk.read("compare.json")).unwrap());
    }
}

#[test]
fn the_json_of_bench_keeps_its_keys() {
    for desk in ["51fd56b", "578a81f"].into_iter().map(desk) {
        let new = desk.run("bench every-key --json").exits(0).json();
        let mut old: serde_json::Value = serde_json::from_str(&desk.read("bench.json")).unwrap();
        if !cfg!(target_os = "linux") {
            // Only Linux tells a process its peak.
            old["update_peak_mb"] = serde_json::Value::Null;
        }
        assert_has_the_keys_of(&new, &old);
    }
}

fn assert_has_the_keys_of(new: &serde_json::Value, old: &serde_json::Value) {
    assert_eq!(std::mem::discriminant(new), std::mem::discriminant(old), "{new} was {old}");
    for (key, old) in old.as_object().into_iter().flatten() {
        assert_has_the_keys_of(new.get(key).unwrap_or_else(|| panic!("`{key}` is gone")), old);
    }
    if let Some(old) = old.get(0) {
        assert_has_the_keys_of(&new[0], old);
    }
}

#[test]
fn a_capture_from_its_recorder_still_matches() {
    let ran = desk("db686f9").run("compare recorded").exits(0);
    assert_mentions(ran.stdout, &["3 frames", "30 state arrays"]);
}

#[test]
fn water_that_its_recorder_took_alone_still_matches() {
    for desk in ["51fd56b", "578a81f"].into_iter().map(desk) {
        for class in ["PgeRippleSprite", "Waves1DNode"] {
            let verdict = desk.run(&format!("compare alone/{class}")).exits(0).stdout;
            assert_mentions(&verdict, &["2 frames", "2 state arrays", "it moved in 1 of 2 frames"]);
            // Those recorders inferred splashes from the heights, which checks no method.
            let left_out = verdict.lines().filter(|line| line.contains("left out"));
            assert!(
                left_out
                    .map(|line| line.contains("how hard"))
                    .eq((class == "Waves1DNode").then_some(true)),
                "{verdict}"
            );
        }
    }
}
