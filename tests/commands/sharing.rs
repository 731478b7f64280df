//! From a demo and a photo to a file that can be shared or edited.

use crate::Desk;
use crate::animations::{frames, squared_error};
use crate::support::*;
use image::RgbImage;

/// The steps from each frame to the next, and the one from the last to the first.
fn steps_and_seam(frames: &[(RgbImage, f64)]) -> (Vec<u64>, u64) {
    let steps = frames.windows(2).map(|pair| squared_error(&pair[0].0, &pair[1].0)).collect();
    (steps, squared_error(&frames[0].0, &frames[frames.len() - 1].0))
}

fn loops(frames: &[(RgbImage, f64)]) -> bool {
    let (steps, seam) = steps_and_seam(frames);
    steps.iter().any(|&step| step > 0 && step >= seam)
}

#[test]
fn a_portrait_in_the_rain_is_one_command() {
    let desk = Desk::new();
    RgbImage::from_fn(100, 400, |x, y| image::Rgb([(x * 16) as u8, (y * 16) as u8, 200]))
        .save(desk.path("photo.png"))
        .unwrap();
    let ran = desk.run("render physics --image photo.png --rain --seconds 2 --loop --width 60 --fps 25 --out rain.gif").exits(0);
    let bytes = desk.path("rain.gif").metadata().unwrap().len();
    assert_eq!(ran.stdout, format!("wrote rain.gif ({:.2} kB)\n", bytes as f64 / 1e3));

    let frames = frames(&desk, "rain.gif");
    assert_eq!((frames.len(), frames[0].0.dimensions(), frames[0].1), (50, (60, 240), 0.04));
    assert!(frames[0].0.pixels().all(|pixel| pixel[2] > 150), "the photo fills the frame");
    assert!(loops(&frames));
    assert_eq!(desk.list(""), ["photo.png", "rain.gif"]);
}

#[test]
#[ignore = "renders every demo, which takes a minute"]
fn every_demo_loops() {
    let desk = Desk::new();
    for demo in "waves effect pge physics ripple3d water gpu fish surface four".split(' ') {
        // At a lower rate, the usual step is as large as a cut.
        for flag in ["", "--loop"] {
            desk.run(&format!("render {demo} --seconds 0.9 --width 240 --out x.apng {flag}"))
                .exits(0);
            assert_eq!(loops(&frames(&desk, "x.apng")), flag == "--loop", "{demo} {flag}");
        }
    }
}

#[test]
fn a_loop_of_the_grids_demo_hides_the_restart_of_its_action() {
    let desk = Desk::new();
    desk.run("render ripple3d --seconds 1 --loop --width 120 --out x.apng").exits(0);
    let (steps, seam) = steps_and_seam(&frames(&desk, "x.apng"));
    assert!(steps.iter().all(|&step| step < 2 * seam), "{steps:?} and {seam}");
}

#[test]
fn the_rate_and_the_length_change_nothing_in_the_simulation() {
    let desk = Desk::new();
    desk.run("render pge --rain --seconds 0.3 --out cap --frames 0,6,12").exits(0);
    desk.run("compare cap --exact").exits(0);
    desk.run("render cap --seconds 0.25 --fps 20 --out x.apng").exits(0);
    let frames = frames(&desk, "x.apng");
    assert!(frames.len() == 5 && frames[0].0 != frames[4].0);
    for (shot, name) in [(0, "0000"), (2, "0006"), (4, "0012")] {
        assert!(frames[shot].0 == open_picture(desk.path(&format!("cap/frames/{name}.png"))));
    }
}

#[test]
fn a_bad_flag_is_named_and_nothing_is_written() {
    let desk = Desk::new();
    for (flags, named) in [
        ("--width 0", "--width"),
        ("--width -3", "--width"),
        ("--width 16000", "16000 x 10667"),
        ("--fps nan", "--fps"),
        ("--fps 10 --frames 1", "--fps"),
        ("--seconds -1", "--seconds"),
        ("--seconds 900000", "--seconds"),
        ("--loop --seconds 0.01", "at least 3 frames"),
        ("--rain-rate 0", "--rain-rate"),
        ("--drop-size nan", "--drop-size"),
        ("--image none.jpg", "none.jpg"),
    ] {
        desk.run(&format!("render waves --out new/x.gif {flags}")).fails_with(&[named]);
    }
    desk.run("render waves --out new --loop").fails_with(&["need a .gif"]);
    desk.run("render wvaes --out x.gif")
        .fails_with(&["no such file, folder or demo", "waves, effect"]);
    assert!(desk.list("").is_empty());
}

#[test]
fn a_ripple_near_the_edge_leaves_no_hole_in_the_grids_demo() {
    for corner in ["at = [30, 60]", "at = [690, 440]"] {
        let desk = Desk::new();
        desk.run("new ripple3d pool").exits(0);
        desk.edit("pool/scene.toml", "at = [360, 240]", corner);
        desk.run("render pool/scene.toml --out out --frames 15").exits(0);
        let frame = open_picture(desk.path("out/frames/0015.png"));
        assert!(frame.pixels().all(|pixel| pixel.0 != [0; 3]), "{corner}");
    }
}

#[test]
fn new_writes_a_demo_to_edit_and_never_over_the_edits() {
    let desk = Desk::new();
    desk.run("render four --out built-in --frames 9").exits(0);
    assert_mentions(desk.run("new four").exits(0).stdout, &["cocos-water play four"]);
    let files = "lake.jpg lake@2x.jpg names.png names@2x.png scene.toml shore.jpg shore@2x.jpg";
    assert_eq!(desk.list("four").join(" "), files);
    std::fs::rename(desk.path("built-in/frames"), desk.path("four/frames")).unwrap();
    desk.run("compare four --exact --kernel tuned").exits(0);

    desk.edit("four/scene.toml", "frames = 150", "frames = 5");
    desk.run("new four").fails_with(&["not empty"]);
    // The folder now comes before the demo of its name.
    desk.run("render four --out x.gif --frames 9").fails_with(&["0 to 4"]);
    desk.run("render four --out x.gif --image four/lake.jpg").fails_with(&["is for a demo"]);
}

#[test]
fn the_rain_has_a_rate_and_a_drop_size() {
    let desk = Desk::new();
    let drops = |flags| {
        desk.run(&format!("render pge --seconds 10 --frames 0 --out cap {flags}")).exits(0);
        let scene: toml::Table = desk.read("cap/scene.toml").parse().unwrap();
        let strength = |event: &toml::Value| event["strength"].as_float().unwrap() as f32;
        Vec::from_iter(scene["event"].as_array().unwrap().iter().map(strength))
    };
    let [usual, heavy, large] = ["--rain", "--rain-rate 80", "--rain --drop-size 2"].map(drops);
    assert!(usual.len().abs_diff(28) < 5 && heavy.len().abs_diff(800) < 40, "{}", heavy.len());
    assert!(usual.iter().chain(&heavy).all(|&strength| strength == 0.6));
    assert_eq!(large, vec![1.2; usual.len()]);
}

#[test]
fn a_new_scene_is_the_same_and_sharper_at_content_scale_2() {
    for name in ["waves", "four"] {
        let desk = Desk::new();
        desk.run(&format!("new {name} s")).exits(0);
        let [plain, retina] = [1, 2].map(|scale| {
            desk.write(
                "s/at.toml",
                format!("content_scale = {scale}\n{}", desk.read("s/scene.toml")),
            );
            desk.run("render s/at.toml --out out --frames 0").exits(0);
            image::DynamicImage::from(open_picture(desk.path("out/frames/0000.png")))
        });
        assert_eq!(retina.width(), 2 * plain.width());
        let [plain, retina] = [plain, retina].map(|it| it.thumbnail_exact(36, 24).into_rgb8());
        assert!(pixels_over(&plain, &retina, 12).is_empty(), "{name}");
    }
}

#[test]
fn no_panel_of_the_opening_is_ever_still() {
    let desk = Desk::new();
    desk.run("new four still").exits(0);
    desk.write("still/scene.toml", desk.read("still/scene.toml").replace("{ frame = ", "# "));
    desk.edit("still/scene.toml", "range = 0.085", "range = 0");
    desk.run("render still --out calm --frames 0").exits(0);
    let frames: Vec<_> = (25..400).step_by(25).map(|frame| frame.to_string()).collect();
    desk.run(&format!("render four --rain --seconds 7 --out wet --frames {}", frames.join(",")))
        .exits(0);
    let calm = image::DynamicImage::from(open_picture(desk.path("calm/frames/0000.png")));
    for name in desk.list("wet/frames") {
        let wet = image::DynamicImage::from(open_picture(desk.path("wet/frames").join(&name)));
        for (x, y) in [(0, 0), (360, 0), (0, 240), (360, 240)] {
            let [calm, wet] = [&calm, &wet].map(|it| it.crop_imm(x, y, 360, 240).into_rgb8());
            let moved = calm.pixels().zip(wet.pixels()).filter(|(a, b)| a[1].abs_diff(b[1]) > 16);
            let moved = moved.count();
            assert!(moved > 400, "{moved} pixels at ({x}, {y}) in {name}");
        }
    }
}
