//! The two promises: programs written against a release keep working, and what it saved still opens.
//!
//! Each folder here is as that commit had it or wrote it, and must not be changed. Only the pictures
//! in `assets` are stand-ins, as the examples are compiled and not run.

#[expect(dead_code, reason = "they only have to compile")]
#[path = "512c42d"]
mod first {
    mod api;
    mod examples {
        mod crates;
        mod custom_node;
        mod host;
        mod pool;
    }
}

#[expect(dead_code, reason = "they only have to compile")]
mod db686f9 {
    mod api;
    mod examples {
        mod crates;
        mod own_mesh;
    }
}

use crate::support::*;
use crate::{Desk, Ran, copy_folder};

fn desk(release: &str) -> Desk {
    // A failed test shows this.
    println!("release {release}");
    let desk = Desk::with_capture("film-pge");
    copy_folder(&project("tests/released").join(release), &desk.path(""));
    desk
}

fn desks() -> impl Iterator<Item = Desk> {
    ["512c42d", "db686f9"].into_iter().map(desk)
}

#[test]
fn a_capture_with_every_key_still_matches() {
    for desk in desks() {
        desk.run("compare every-key").exits(0);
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
        assert_mentions(desk.run("compare output").exits(0).stdout, &["1 frame", "2 state arrays"]);
    }
}

#[test]
fn its_folders_are_still_recognised_and_replaced() {
    for desk in desks() {
        desk.write("output/notes.txt", "mine");
        desk.run("render cap --out output --frames 1").exits(0);
        assert_eq!(desk.list("output/frames"), ["0001.png"]);
        assert!(!desk.path("output/state").exists() && desk.read("output/notes.txt") == "mine");
        desk.run("compare output --report report").exits(0);
        assert_mentions(desk.read("report/index.html"), &["1 of 1 captures match"]);
    }
}

#[test]
fn its_command_lines_still_run() {
    for desk in desks() {
        for line in desk.read("command-lines.txt").lines().filter(|line| !line.starts_with('#')) {
            match line.split_once(": ") {
                // Every flag and file has been accepted by the time that these are looked for.
                Some(("window", line)) if cfg!(target_os = "linux") => {
                    desk.run(line).fails_with(&["no display"])
                }
                Some(("ffmpeg", line)) => {
                    let ran = Ran::of(desk.command(line).env("PATH", ""));
                    ran.fails_with(&["ffmpeg"]);
                }
                Some(_) => {}
                None => drop(desk.run(line).exits(0)),
            }
        }
        let result = desk.run("compare output --json").exits(0).json();
        let old: serde_json::Value = serde_json::from_str(&desk.read("compare.json")).unwrap();
        assert_has_the_keys_of(&result, &old);
    }
}

fn assert_has_the_keys_of(new: &serde_json::Value, old: &serde_json::Value) {
    assert_eq!(std::mem::discriminant(new), std::mem::discriminant(old), "{new} was {old}");
    for (key, old) in old.as_object().into_iter().flatten() {
        assert_has_the_keys_of(new.get(key).unwrap_or_else(|| panic!("`{key}` is gone")), old);
    }
    old.get(0).into_iter().for_each(|old| assert_has_the_keys_of(&new[0], old));
}

#[test]
fn a_capture_from_its_recorder_still_matches() {
    let ran = desk("db686f9").run("compare recorded").exits(0);
    assert_mentions(ran.stdout, &["3 frames", "30 state arrays"]);
}

/// Builds a release's program against today's headers and stand-in engines, and compares what it
/// records in each of its `runs`, which start with the capture's folder.
fn record(release: &str, source: &str, flags: &str, runs: &[&str]) -> Vec<String> {
    let desk = desk(release);
    for name in ["tiles.ppm", "stripes.ppm"] {
        let pixels =
            (0..64).flat_map(|y| (0..128).flat_map(move |x| [2 * x, 4 * y, x / 8 % 2 * 120]));
        desk.write(name, Vec::from_iter("P6\n128 64\n255\n".bytes().chain(pixels)));
    }
    let mut gcc =
        desk.program("gcc", "-ffp-contract=off -Wall -Werror -Irecorder -Itests/recorder -o");
    gcc.args([desk.path("program"), desk.path(source)]).args(flags.split_whitespace());
    Ran::of(gcc.current_dir(project(""))).exits(0);
    let compare = |run: &&str| {
        Ran::of(&mut desk.program(desk.path("program"), run)).exits(0);
        desk.run(&format!("compare {}", run.split(' ').next().unwrap())).exits(0).stdout
    };
    runs.iter().map(compare).collect()
}

#[test]
#[ignore = "needs gcc and the EGL and GL headers"]
fn its_calls_of_the_c_header_still_record() {
    let flags = "-std=c99 -lEGL -lGL";
    let first = record("512c42d", "recorder_demo.c", flags, &["plain"]);
    let second = record("db686f9", "recorder/demo.c", flags, &["plain", "guest guest"]);
    for verdict in first.iter().chain(&second) {
        assert_mentions(verdict, &["30 frames", "30 state arrays: bit for bit"]);
    }
}

#[test]
#[ignore = "needs g++ and the EGL and GL headers"]
fn its_cocos2dx_app_still_records() {
    let flags = "-std=c++11 -Itests/recorder/cocos2dx -lstdc++ -lm -lEGL -lGL";
    for verdict in record("db686f9", "recorder/app.cpp", flags, &["pge", "scenes"]) {
        assert_mentions(verdict, &[" frames", " state arrays"]);
    }
}

#[test]
#[ignore = "needs gobjc, GNUstep's Foundation and the EGL and GLES headers"]
fn its_iphone_app_still_records() {
    let flags = "-std=gnu99 -DUSE_ES1 -Itests/recorder/iphone -isystem /usr/include/GNUstep \
        -fconstant-string-class=NSConstantString tests/recorder/iphone/engine.m \
        -lgnustep-base -lobjc -lm -lEGL -lGLESv1_CM";
    let verdicts = record("db686f9", "recorder/app.m", flags, &["upright upright"]);
    assert_mentions(&verdicts[0], &["30 frames", "60 state arrays"]);
}
