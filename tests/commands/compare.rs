//! `compare`: it passes the port, and nothing else.

use crate::support::*;
use crate::{Desk, Ran};
use std::fs;

const FILMS: [&str; 5] =
    ["film-waves", "film-effect", "film-pge", "film-physics", "film-iphone-demo"];

/// The start of a capture without its state arrays, so that the verdict rests on the pictures.
fn pictures_of(capture: &str) -> Desk {
    let is_film = FILMS.contains(&capture);
    let desk = Desk::with_opening_of(capture, if is_film { 25 } else { u32::MAX });
    // The capture may have no state.
    let _ = fs::remove_dir_all(desk.path("cap/state"));
    desk.run("compare cap").exits(0);
    desk
}

#[test]
fn every_capture_matches() {
    let result =
        Ran::of(Desk::new().command("compare --json").arg(project("captures"))).exits(0).json();
    assert_eq!(result["captures"].as_array().unwrap().len(), 58);
    assert_eq!(
        result["limits"],
        serde_json::json!({
            "exact": false, "state": 1e-4, "state_scales": true, "levels": 4, "percent": 0.05,
            "allow_still": false, "hints": true,
        })
    );
    let others =
        result["captures"].as_array().unwrap().iter().filter(|it| it["verdict"] != "match");
    let others: Vec<_> = others.collect();
    assert!(others.len() == 1 && others[0]["verdict"] == "still", "{others:?}");
    assert_mentions(&others[0]["capture"], &["waves-still"]);
    assert_eq!(result["renderer"], headless().driver().renderer);
}

#[test]
fn frame_and_image_tables_are_rewritten_and_honoured() {
    let desk = Desk::with_opening_of("film-pge", 2);
    desk.write(
        "scene.toml",
        r#"version = 1
        size = [40, 20]
        frames = 2
        projection = "2d"
        engine = "cocos2d-iphone"
        ignore = [[0, 0, 10, 10]]
        frame = [
            { number = 1, dt = 0.25, ignore = [[20, 0, 20, 20]], left_out = "a\nlabel" },
            { number = 0, left_out = "a\nlabel" },
        ]
        [[node]]
        name = "badge"
        type = "Sprite"
        image = { file = "images/badge.png", filter = "nearest", wrap = "mirror", premultiplied = true, padded = true }
        rect = [0, 0, 999, 500]
        scale = [0.1, 0.1]
        [[node]]
        name = "swell"
        type = "WaterEffectSprite"
        image = "images/small.png"
        scale = [0.1, 0.1]
        position = [15, 10]"#,
    );
    desk.run("render scene.toml --out out").exits(0);
    assert_mentions(desk.read("out/scene.toml"), &["dt = 0.25"]);
    let result = desk.run("compare out --exact --json").exits(0).json();
    let left_out = ["up to 500 pixels (62.5%) in 2 rectangles, by `ignore`", r"a\nlabel"];
    assert_eq!(result["captures"][0]["left_out"], serde_json::json!(left_out));

    // A hint decodes the images again.
    desk.edit("out/scene.toml", "content_scale = 1.0", "content_scale = 2.0");
    assert_mentions(
        desk.run("compare out").exits(1).stdout,
        &["it matches with `content_scale = 1`"],
    );
    desk.edit("out/scene.toml", "content_scale = 2.0", "content_scale = 1.0");

    for (frame, code) in [("out/frames/0001.png", 0), ("out/frames/0000.png", 1)] {
        let mut picture = open_picture(desk.path(frame));
        picture[(30, 5)][0] ^= 128;
        picture.save(desk.path(frame)).unwrap();
        desk.run("compare out").exits(code);
    }
    desk.edit("out/scene.toml", "[20.0, 0.0, 20.0", "[0.0, 0.0, 40.0");
    desk.run("compare out --no-hints").exits(1);
    fs::remove_file(desk.path("out/frames/0000.png")).unwrap();
    desk.run("compare out").fails_with(&["covers every pixel"]);
}

#[test]
fn z_eye_is_needed_and_rewritten() {
    let desk = Desk::with_capture("x317-live-scene");
    desk.run("render cap --out out --frames 60").exits(0);
    desk.run("compare out --exact --kernel tuned").exits(0);
    desk.edit("cap/scene.toml", "z_eye", "# z_eye");
    desk.run("compare cap --no-hints").exits(1);
}

#[test]
fn a_port_with_the_effect_off_fails() {
    for film in FILMS {
        let desk = pictures_of(film);
        let scene = desk.read("cap/scene.toml").replace("RippleEffectSprite", "Sprite");
        desk.write("cap/scene.toml", scene.split("[[event]]").next().unwrap());
        desk.run("compare cap --no-hints").exits(1);
    }
}

#[test]
fn a_port_that_is_a_frame_late_fails() {
    for film in FILMS {
        let desk = pictures_of(film);
        for pair in desk.list("cap/frames").windows(2) {
            fs::rename(
                desk.path("cap/frames").join(&pair[1]),
                desk.path("cap/frames").join(&pair[0]),
            )
            .unwrap();
        }
        desk.run("compare cap --no-hints").exits(1);
    }
}

#[test]
fn a_port_that_is_upside_down_fails() {
    for film in FILMS {
        let desk = pictures_of(film);
        let path = desk.path("cap/frames/0020.webp");
        image::DynamicImage::from(open_picture(&path)).flipv().save(&path).unwrap();
        assert_mentions(
            desk.run("compare cap --no-hints").exits(1).stdout,
            &["DIFFERS", "first at frame 20"],
        );
    }
}

#[test]
fn a_difference_is_located_and_the_flags_move_the_limits() {
    let desk = Desk::with_capture("pge-gel");
    desk.run("render cap --out own --frames 5,9 --state --kernel literal").exits(0);
    let mut frame = open_picture(desk.path("own/frames/0009.png"));
    frame[(17, 33)][1] ^= 8;
    fs::remove_file(desk.path("own/frames/0009.png")).unwrap();
    frame.save(desk.path("own/frames/0009.bmp")).unwrap();

    desk.run("compare own").exits(0);
    desk.run("compare own --percent 0 --levels 8").exits(0);
    desk.run("compare own --percent 0 --no-hints").exits(1);
    let result =
        desk.run("compare own --exact --json --no-hints").exits(1).json()["captures"][0].take();
    assert_eq!(
        (&result["first_differing_frame"], &result["state_bit_for_bit"]),
        (&9.into(), &true.into())
    );
    assert_eq!(
        ["x", "y", "largest_difference", "pixels_over"]
            .map(|key| result["worst_frame"][key].as_u64().unwrap()),
        [17, 33, 8, 1]
    );
    desk.run("compare own --state-limit NaN").fails_with(&["--state-limit"]);
}

#[test]
fn a_wrong_size_or_a_nan_is_a_difference() {
    const ARRAY: &str = "cap/state/0030.pool.tex_coords.f32";
    let with_array = |change: fn(&mut Vec<u8>), flags: &str| {
        let desk = Desk::with_capture("pge-gel");
        let mut bytes = fs::read(desk.path(ARRAY)).unwrap();
        change(&mut bytes);
        desk.write(ARRAY, bytes);
        desk.run(&format!("compare cap --no-hints {flags}"))
    };
    assert_mentions(
        with_array(|bytes| bytes[400] ^= 1, "").exits(0).stdout,
        &["not bit for bit", "[100]"],
    );
    with_array(|bytes| bytes[400] ^= 1, "--state-limit 0").exits(1);
    assert_mentions(
        with_array(|bytes| bytes[..4].fill(255), "--state-limit 1e30").exits(1).stdout,
        &["NaN"],
    );
    assert_mentions(with_array(Vec::clear, "").exits(1).stdout, &["has 0 values"]);
    with_array(|bytes| bytes.push(0), "").exits(1);

    let desk = Desk::with_capture("pge-gel");
    fs::copy(desk.path("images/odd.png"), desk.path("cap/frames/0030.png")).unwrap();
    assert_mentions(
        desk.run("compare cap --percent 100 --no-hints").exits(1).stdout,
        &["333 x 217"],
    );
}

#[test]
fn what_cannot_be_compared_is_an_error() {
    for (file, parts) in [
        ("frames/0007.png", &["0007.png", "not a picture"]),
        ("frames/0091.png", &["frame 91", "past the scene's end"]),
        ("frames/last.png", &["last.png", "named like"]),
        ("frames/30.ppm", &["frame 30", "also in"]),
        ("state/0030.pol.tex_coords.f32", &["unknown node `pol`", "`pool`"]),
        ("state/0030.pool.heights.f32", &["unknown array `heights`", "tex_coords"]),
    ] {
        let desk = Desk::with_capture("pge-gel");
        desk.write(&format!("cap/{file}"), "junk");
        desk.run("compare cap").fails_with(parts);
    }

    let desk = Desk::with_capture("pge-gel");
    desk.write("cap/frames/.DS_Store", "junk");
    desk.run("compare cap/scene.toml").exits(0);
    desk.run("compare images").fails_with(&["not a capture"]);
    desk.write("empty/scene.toml", desk.read("cap/scene.toml"));
    desk.run("compare empty").fails_with(&["empty"]);
    assert_mentions(
        desk.run("compare . missing").exits(2).stdout,
        &["1 of 3 captures match, 2 not compared"],
    );
}

#[test]
fn leaving_things_out_does_not_pass_a_port_with_no_effect_or_a_late_one() {
    for (capture, left_out) in
        [("view-template", "(13.6%) in 3 rectangles"), ("iphone-demo-565", "5, 6 and 5 bits")]
    {
        let desk = pictures_of(capture);
        assert_mentions(
            desk.run("compare cap --report report").exits(0).stdout,
            &["left out: ", left_out],
        );
        assert_mentions(desk.read("report/index.html"), &[left_out]);

        let scene = desk.read("cap/scene.toml");
        desk.write("cap/scene.toml", scene.split("[[event]]").next().unwrap());
        desk.run("compare cap --no-hints").exits(1);
        desk.write("cap/scene.toml", crate::hints::with_events_moved(&scene, 1));
        desk.run("compare cap --no-hints").exits(1);
    }
}

#[test]
fn only_what_is_ignored_is_left_out_and_the_share_is_of_the_rest() {
    let desk = pictures_of("view-no-border");
    // The viewport is 600 x 400 at (0, -40), so this is the left half, as far up as the frame goes.
    desk.edit("cap/scene.toml", "frames =", "ignore = [[-9, 0, 249, 320]]\nframes =");
    let path = desk.path("cap/frames").join(&desk.list("cap/frames")[0]);
    let mut frame = open_picture(&path);
    frame
        .enumerate_pixels_mut()
        .filter(|(x, ..)| *x <= 300)
        .for_each(|(.., pixel)| pixel[0] ^= 128);
    frame.save(&path).unwrap();
    let worst =
        desk.run("compare cap --json --no-hints").exits(1).json()["captures"][0]["worst_frame"]
            .take();
    assert_eq!(
        (&worst["pixels_over"], &worst["percent_over"]),
        (&320.into(), &(100.0 / 300.0).into())
    );

    desk.edit("cap/scene.toml", "249", "490");
    desk.run("compare cap").fails_with(&["`ignore` covers every pixel"]);
}

#[test]
fn a_report_has_the_comment_of_a_scene_that_was_saved_as_utf_16() {
    let desk = Desk::with_capture("pge-gel");
    let text = format!("\u{feff}# From Notepad\n{}", desk.read("cap/scene.toml"));
    desk.write("cap/scene.toml", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    desk.run("compare cap --report report").exits(0);
    assert!(desk.read("report/index.html").contains("From Notepad"));
}

#[test]
#[cfg(unix)]
fn a_broken_link_among_the_captures_is_listed() {
    let desk = Desk::new();
    desk.run("render waves --frames 60 --out all/water").exits(0);
    std::os::unix::fs::symlink("../moved-away", desk.path("all/lake")).unwrap();
    assert_mentions(desk.run("compare all").exits(0).stdout, &["passed over: all/lake"]);
}
