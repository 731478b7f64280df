//! Animated files play the right pictures at the right speed.

use crate::support::*;
use crate::{Desk, Ran};
use image::codecs::{gif::GifDecoder, png::PngDecoder};
use image::{AnimationDecoder, DynamicImage, RgbImage};
use std::io::Cursor;
use std::time::Duration;

/// Each frame with its seconds.
pub fn frames(desk: &Desk, name: &str) -> Vec<(RgbImage, f64)> {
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
        let desk = Desk::with_opening_of("film-pge", 0);
        desk.edit("cap/scene.toml", "frames = 125\ndt = 0.04", &format!("frames = 45\ndt = {dt}"));
        desk.run("render cap --out still --frames 44").exits(0);
        let last = open_picture(desk.path("still/frames/0044.png"));

        for (name, shortest, levels) in [("x.gif", 0.02, 40), ("x.apng", 0.011, 0)] {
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
    let desk = Desk::with_opening_of("film-pge", 2);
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

#[test]
#[ignore = "needs ffmpeg"]
fn an_mp4_repeats_its_edge_and_says_what_its_colours_mean() {
    let desk = Desk::new();
    desk.write("s.toml", "version = 1\nsize = [33, 21]\nframes = 2\nclear_color = [1, 1, 1, 1]");
    desk.run("render s.toml --out x.mp4").exits(0);
    Ran::of(&mut desk.program("ffmpeg", "-v error -i x.mp4 -frames:v 1 x.png")).exits(0);
    assert!(open_picture(desk.path("x.png")).iter().all(|&level| level > 250));
    let probed = Ran::of(&mut desk.program("ffprobe", "-v error -show_streams x.mp4")).stdout;
    assert_mentions(probed, &["color_primaries=bt709", "color_transfer=iec61966-2-1"]);
}

#[test]
#[cfg(unix)]
fn an_ffmpeg_without_libx264_is_named_as_the_cause() {
    use std::os::unix::fs::PermissionsExt;
    let desk = Desk::with_capture("waves-still");
    desk.write("bin/ffmpeg", "#!/bin/sh\necho \"Unrecognized option 'mbtree'.\" >&2\nexit 1\n");
    std::fs::set_permissions(desk.path("bin/ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    Ran::of(desk.command("render cap --out x.mp4").env("PATH", desk.path("bin")))
        .fails_with(&["no libx264"]);
}

#[test]
fn a_gif_keeps_the_colour_of_a_small_object_that_comes_late() {
    let desk = Desk::new();
    desk.run("new water").exits(0);
    RgbImage::from_pixel(6, 6, image::Rgb([255, 20, 20])).save(desk.path("water/red.png")).unwrap();
    let red = "[[node]]\nname = 'red'\ntype = 'Sprite'\nimage = 'red.png'\nposition = [99, 99]\nadded = 5\n";
    desk.write("water/scene.toml", desk.read("water/scene.toml") + red);
    desk.run("render water --out x.gif --frames 0,3,6").exits(0);
    let shown = frames(&desk, "x.gif").pop().unwrap().0[(99, 480 - 99)].0;
    assert!(shown.iter().zip([255, 20, 20]).all(|(a, b)| a.abs_diff(b) <= 8), "{shown:?}");
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_gif_is_no_larger_and_no_worse_than_ffmpegs() {
    for demo in ["gpu --rain", "water", "waves"] {
        let desk = Desk::new();
        for name in ["true.apng", "ours.gif"] {
            desk.run(&format!("render {demo} --seconds 1 --fps 25 --width 360 --out {name}"))
                .exits(0);
        }
        let two_passes = "-v error -i true.apng -vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none theirs.gif";
        Ran::of(&mut desk.program("ffmpeg", two_passes)).exits(0);
        let [ours, theirs] = ["ours.gif", "theirs.gif"].map(|name| {
            let pairs = frames(&desk, name).into_iter().zip(frames(&desk, "true.apng"));
            let error = pairs.map(|(a, b)| squared_error(&a.0, &b.0)).sum::<u64>();
            (desk.path(name).metadata().unwrap().len(), error)
        });
        assert!(ours.0 <= theirs.0 && ours.1 <= theirs.1, "{demo}: {ours:?} against {theirs:?}");
    }
}

pub fn squared_error(a: &RgbImage, b: &RgbImage) -> u64 {
    a.iter().zip(b.iter()).map(|(a, b)| u64::from(a.abs_diff(*b)).pow(2)).sum()
}
