//! `compare --out`: the film of the original beside the port.

use crate::animations::frames;
use crate::support::*;
use crate::{Desk, Ran, copy_folder};
use image::{Rgb, RgbImage, imageops};
use std::fs;

/// The height of the labels, and the pixels between the two sides.
const BAR: u32 = 24;
const GAP: u32 = 4;

fn part(film: &RgbImage, [left, top]: [u32; 2], [width, height]: [u32; 2]) -> RgbImage {
    imageops::crop_imm(film, left, top, width, height).to_image()
}

fn is_marked(film: &RgbImage) -> bool {
    let Rgb([red, green, _]) = film[(film.width() - 1, 0)];
    red > 150 && green < 80
}

/// With a capture in `own` that keeps every third of the first 36 frames: 0.6 s.
fn with_film() -> Desk {
    let desk = Desk::with_capture("pge-gel");
    desk.run("render cap --out own --frames 0,3,6,9,12,15,18,21,24,27,30,33").exits(0);
    desk
}

#[test]
fn each_side_keeps_its_pixels_and_a_frame_that_differs_is_marked() {
    let desk = Desk::with_capture("pge-gel");
    desk.run("render cap --out own --frames 30,90 --kernel literal").exits(0);
    let right = open_picture(desk.path("own/frames/0030.png"));
    let port = open_picture(desk.path("own/frames/0090.png"));
    let wrong = imageops::flip_horizontal(&port);
    wrong.save(desk.path("own/frames/0090.png")).unwrap();

    let ran = desk.run("compare own --out pair.apng --json --no-hints").exits(1);
    assert_eq!(ran.json()["verdict"], "differs");
    assert_mentions(ran.stderr, &["wrote pair.apng"]);
    let film = frames(&desk, "pair.apng");
    let [(first, 1.0), (second, 1.0)] = &film[..] else { panic!("not two stills of a second") };
    assert_eq!(first.dimensions(), (480 + GAP + 480, BAR + 320));
    assert!(part(first, [0, BAR], [480, 320]) == right);
    assert!(part(second, [0, BAR], [480, 320]) == wrong);
    assert!(part(second, [480 + GAP, BAR], [480, 320]) == port);
    assert!(!is_marked(first) && is_marked(second));

    // "original", the frame's number and "port" are written, and only the number changes.
    for left in [0, 380, 480 + GAP] {
        assert!(part(first, [left, 0], [100, BAR]).pixels().any(|pixel| pixel[1] > 200));
    }
    assert!(part(first, [0, 0], [380, BAR]) == part(second, [0, 0], [380, BAR]));
    assert!(part(first, [380, 0], [100, BAR]) != part(second, [380, 0], [100, BAR]));
}

#[test]
fn a_frame_whose_state_alone_differs_is_marked() {
    let desk = Desk::with_capture("pge-gel");
    desk.run("render cap --out own --frames 30,90 --state --kernel literal").exits(0);
    desk.write("own/state/0090.pool.tex_coords.f32", [0; 8]);
    desk.run("compare own --out pair.apng --no-hints").exits(1);
    let marks = frames(&desk, "pair.apng").into_iter().map(|(picture, _)| is_marked(&picture));
    assert_eq!(Vec::from_iter(marks), [false, true]);
}

#[test]
fn a_film_plays_at_its_true_speed_and_at_the_width_asked_for() {
    let desk = with_film();
    for name in ["pair.gif", "pair.apng"] {
        desk.run(&format!("compare own --out {name} --width 305")).exits(0);
        let film = frames(&desk, name);
        assert_eq!(film.len(), 12);
        for (picture, seconds) in film {
            assert_eq!(picture.dimensions(), (305, BAR + 100));
            assert!((seconds - 0.05).abs() < 0.001, "{name} shows a frame for {seconds} s");
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_mp4_of_the_pair_lasts_as_long_as_the_capture() {
    let desk = with_film();
    desk.run("compare own --out pair.mp4").exits(0);
    let question = "-v error -show_entries stream=width,height,duration -of csv pair.mp4";
    let answer = Ran::of(&mut desk.program("ffprobe", question)).exits(0);
    assert_mentions(answer.stdout, &["964,344,0.60"]);
}

#[test]
fn originals_of_other_sizes_are_shown_whole() {
    let desk = Desk::with_capture("pge-gel");
    let large = RgbImage::from_pixel(960, 640, Rgb([0, 200, 0]));
    let small = RgbImage::from_pixel(60, 40, Rgb([0, 0, 200]));
    large.save(desk.path("cap/frames/0030.png")).unwrap();
    small.save(desk.path("cap/frames/0090.png")).unwrap();

    desk.run("compare cap --out pair.apng --no-hints").exits(1);
    let film = frames(&desk, "pair.apng");
    assert_eq!(film[0].0.dimensions(), (960 + GAP + 480, BAR + 640));
    assert!(part(&film[0].0, [0, BAR], [960, 640]) == large);
    assert!(part(&film[1].0, [450, BAR + 300], [60, 40]) == small);

    // With a width, both fill their half.
    desk.run("compare cap --out pair.apng --no-hints --width 304").exits(1);
    let film = frames(&desk, "pair.apng");
    assert_eq!(film[0].0[(149, BAR + 99)], large[(0, 0)]);
    assert_eq!(film[1].0[(149, BAR + 99)], small[(0, 0)]);
}

#[test]
fn a_film_that_cannot_be_made_is_refused_before_comparing() {
    let desk = Desk::with_capture("pge-gel");
    copy_folder(&desk.path("cap"), &desk.path("bare"));
    fs::remove_dir_all(desk.path("bare/frames")).unwrap();
    fs::copy(desk.path("images/pool.png"), desk.path("images/pool.apng")).unwrap();
    desk.edit("cap/scene.toml", "pool.png", "pool.apng");
    // The widest film of a square stage has too many pixels.
    desk.edit("cap/scene.toml", "[480, 320]", "[480, 480]");
    fs::create_dir(desk.path("folder.gif")).unwrap();
    let before = desk.list("");

    for (arguments, reason) in [
        ("cap --out pair.png", "takes a .gif, .apng or .mp4"),
        ("cap --out pair", "takes a .gif, .apng or .mp4"),
        ("cap --width 400", "--out"),
        ("cap --out pair.gif --width 10", "--width"),
        ("cap --out pair.gif --width 16384", "the animation is 16384 x"),
        ("cap bare --out pair.gif", "one capture, but there are 2"),
        (". --out pair.gif", "one capture, but there are 2"),
        ("bare --out pair.gif", "has no pictures"),
        ("cap --out cap/frames/pair.gif", "would damage"),
        ("cap --out images/pool.apng", "would damage"),
        ("cap --out folder.gif", "not a regular file"),
        ("cap --out report/pair.gif --report report", "outside it"),
    ] {
        let ran = desk.run(&format!("compare {arguments}"));
        assert_eq!(ran.stdout, "", "{arguments}");
        ran.fails_with(&[reason]);
        assert_eq!(desk.list(""), before);
    }
}

#[test]
fn a_film_that_fails_costs_no_old_file() {
    let desk = Desk::with_capture("pge-gel");
    desk.write("pair.mp4", "old");
    let before = desk.list("");

    let without_ffmpeg = Ran::of(desk.command("compare cap --out pair.mp4").env("PATH", ""));
    assert_mentions(&without_ffmpeg.stdout, &["1 of 1 captures match"]);
    without_ffmpeg.fails_with(&["needs `ffmpeg`"]);

    desk.write("cap/frames/0090.png", "no picture");
    desk.run("compare cap --out pair.mp4").fails_with(&["0090.png", "pair.mp4 was not written"]);
    assert_eq!(desk.read("pair.mp4"), "old");
    assert_eq!(desk.list(""), before);
}
