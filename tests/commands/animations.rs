//! Animated files play the right pictures at the right speed.

use crate::support::*;
use crate::{Desk, Ran};
use image::codecs::{gif::GifDecoder, png::PngDecoder};
use image::{AnimationDecoder, DynamicImage, RgbImage};
use std::io::Cursor;
use std::time::Duration;

/// Each frame with its seconds.
fn frames(desk: &Desk, name: &str) -> Vec<(RgbImage, f64)> {
    let file = Cursor::new(std::fs::read(desk.path(name)).unwrap());
    let frames = match name.ends_with(".gif") {
        true => GifDecoder::new(file).unwrap().into_frames(),
        false => PngDecoder::new(file).unwrap().apng().unwrap().into_frames(),
    };
    let convert = |frame: image::Frame| {
        (
            DynamicImage::from(frame.buffer().clone()).into_rgb8(),
            Duration::from(frame.delay()).as_secs_f64(),
        )
    };
    frames.map(|frame| convert(frame.unwrap())).collect()
}

#[test]
fn an_animation_lasts_as_long_as_its_scene() {
    for (dt, selection, seconds) in [
        ("0.016666668", "all", 0.75),
        ("0.0069444445", "all", 0.3125),
        ("[0.01, 0.05, 0.03]", "0,9,44", 1.35),
    ] {
        let desk = Desk::with_capture("film-pge");
        desk.edit("cap/scene.toml", "0.033333335", dt);
        desk.run("render cap --out still --frames 44").exits(0);
        let last = image::open(desk.path("still/frames/0044.png")).unwrap().into_rgb8();

        for (name, shortest, levels) in [("x.gif", 0.02, 40), ("x.apng", 0.0, 0)] {
            desk.run(&format!("render cap --out {name} --frames {selection}")).exits(0);
            let frames = frames(&desk, name);
            let total: f64 = frames.iter().map(|(_, seconds)| seconds).sum();
            assert!((total - seconds).abs() < 0.002 + shortest, "{name} at {dt} lasts {total}");
            assert!(frames.iter().all(|(_, seconds)| *seconds >= shortest));
            assert!(
                pixels_over(&frames.last().unwrap().0, &last, levels).len()
                    <= 4 * usize::from(levels),
                "{name} at {dt}"
            );
        }
    }
}

#[test]
fn an_mp4_without_ffmpeg_says_so_and_spares_the_old_file() {
    let desk = Desk::with_capture("film-pge");
    desk.write("x.mp4", "old");
    Ran::of(desk.command("render cap --out x.mp4").env("PATH", ""))
        .fails_with(&["`ffmpeg` on the PATH"]);
    assert_eq!((desk.read("x.mp4").as_str(), desk.list("").len()), ("old", 3));
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_mp4_of_odd_size_and_uneven_dt_keeps_its_time() {
    let desk = Desk::with_capture("pge-overlap");
    desk.run("render cap --out=-a:b.mp4").exits(0);
    let probed =
        Ran::of(&mut desk.program("ffprobe", "-v error -of json -show_streams file:-a:b.mp4"))
            .exits(0)
            .json();
    let video = &probed["streams"][0];
    assert_eq!((&video["width"], &video["height"]), (&334.into(), &218.into()));
    assert!((video["duration"].as_str().unwrap().parse::<f64>().unwrap() - 3.84).abs() < 0.02);
}
