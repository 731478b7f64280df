//! `compare` names the cause of a difference, and only a true one.

use crate::Desk;
use crate::support::*;
use crate::verdicts::{SEA, SPLASH, held_against};

pub fn with_events_moved(scene: &str, frames: i32) -> String {
    let moved = |line: &str| match line.strip_prefix("frame = ") {
        Some(frame) => format!("frame = {}\n", frame.parse::<i32>().unwrap() + frames),
        None => format!("{line}\n"),
    };
    scene.lines().map(moved).collect()
}

/// The hint for a capture that differs.
fn hint(desk: &Desk) -> Option<String> {
    let result = desk.run("compare cap --json").exits(1).json();
    result["captures"][0]["hints"][0].as_str().map(str::to_owned)
}

pub fn change_frames(desk: &Desk, change: impl Fn(&mut image::RgbImage)) {
    for name in desk.list("cap/frames") {
        let path = desk.path("cap/frames").join(name);
        let mut frame = open_picture(&path);
        change(&mut frame);
        frame.save(path).unwrap();
    }
}

#[test]
fn a_missing_or_wrong_key_is_named() {
    for (capture, right, wrong) in [
        ("iphone-types-edges", "engine = \"cocos2d-iphone\"", ""),
        ("iphone-demo-565", "color_bits = [5, 6, 5]", ""),
        ("iphone-reflections-odd", "quad_count = [37, 23]", ""),
        ("physics-120x80", "quad_count = [120, 80]", ""),
        ("waves-splash", "count = 48", "count = 50"),
        ("pge-reflections", "reflections = true", ""),
        ("view-exact-fit", "framebuffer = [499, 400]", ""),
        ("effect-hd", "content_scale = 2", "# "),
    ] {
        let desk = Desk::with_capture(capture);
        desk.edit("cap/scene.toml", right, wrong);
        let hint = hint(&desk).unwrap_or_else(|| panic!("none for {capture}"));
        assert!(
            hint.starts_with(&format!("it matches with `{right}`")) && !hint.contains(", and"),
            "{hint}"
        );
    }
}

#[test]
fn several_causes_at_once_are_all_named() {
    let desk = Desk::with_capture("iphone-demo-565");
    desk.edit("cap/scene.toml", "engine =", "# ");
    desk.edit("cap/scene.toml", "color_bits =", "# ");
    desk.edit("cap/scene.toml", "[60, 40]", "[32, 16]");
    assert_mentions(
        hint(&desk).unwrap(),
        &["it matches", "cocos2d-iphone", "color_bits", "[60, 40]"],
    );
}

#[test]
fn events_a_frame_off_are_named() {
    for (frames, remedy) in [(1, "earlier"), (-1, "later")] {
        let desk = Desk::with_capture("iphone-demo");
        desk.write("cap/scene.toml", with_events_moved(&desk.read("cap/scene.toml"), frames));
        assert_eq!(hint(&desk).unwrap(), format!("it matches with every event one frame {remedy}"));
    }
}

#[test]
fn frames_that_are_upside_down_are_named() {
    let desk = Desk::with_capture("pge-gel");
    change_frames(&desk, image::imageops::flip_vertical_in_place);
    assert_mentions(desk.run("compare cap").exits(1).stdout, &["hint: it matches", "upside down"]);
}

#[test]
fn no_hint_compares_less_water() {
    // Its labels lie over the pool.
    let desk = Desk::with_capture("view-template");
    desk.edit("cap/scene.toml", "ignore =", "# ");
    assert_eq!(hint(&desk), None);

    // The original lacks the second pool, which hiding it would bring about.
    let pond = SEA.replace("'sea'", "'pond'").replace("[0, 0, 480, 160]", "[300, 250, 60, 20]");
    let both = scene_text(&[SEA, &pond], &[SPLASH, &SPLASH.replace("'sea'", "'pond'")]);
    let small = |scene: &str| format!("framebuffer = [240, 160]\n{scene}");
    assert_eq!(
        hint(&held_against(&small(&scene_text(&[SEA], &[SPLASH])), &small(&both), "10,20")),
        None
    );
}

#[test]
fn any_number_of_the_scene_is_named() {
    let ring = "name = 'w', type = 'RippleEffectSprite', image = 'images/small.png', position = [120, 80], range = 0.06";
    let mesh = "name = 'w', type = 'PgeRippleSprite', image = 'images/small.png'";
    let ripple = |frame: u32| {
        format!(
            "frame = {frame}, node = 'w', call = 'add_ripple', at = [{frame}, 70], strength = 2"
        )
    };
    let ripples = [40, 46].map(ripple);
    let sea =
        scene_text(&[SEA], &["frame = 0, node = 'sea', call = 'set', opacity = 76.5", SPLASH]);
    let ring = scene_text(&[ring], &[]);
    let mesh = scene_text(&[mesh], &[&ripples[0], &ripples[1]]);
    for (scene, from, to, named) in [
        (&sea, "count", "color = [30, 100, 180], count", "`color = [30, 100, 180]` on `sea`"),
        // Flat pictures have few levels, as those of an RGB565 buffer do.
        (&sea, "count", "color = [130, 193, 212], count", "`color = [130, 193, 212]` on `sea`"),
        (&sea, "76.5", "153", "`opacity = 153` on `sea`, in its `set` of frame 0"),
        (&sea, "count", "scale = [0.5, 0.5], count", "`scale = [0.5, 0.5]` on `sea`"),
        (&ring, "range", "center = [100, 60], range", "`center = [100, 60]` on `w`"),
        (&mesh, "strength = 2", "strength = 1", "`strength = 1` in every `add_ripple` of `w`"),
        (&mesh, "frames", "dt = 0.02\nframes", "`dt = 0.02`"),
        (
            &mesh,
            "frames",
            "framebuffer = [300, 160]\nviewport = [30, 0, 240, 160]\nframes",
            "`viewport = [30, 0, 240, 160]`",
        ),
    ] {
        let scene = scene.replace("[480, 320]", "[240, 160]").replace("480, 160", "240, 80");
        let desk = held_against(&scene.replace(from, to), &scene, "44,52,60");
        let hint = hint(&desk).unwrap_or_default();
        assert!(hint.starts_with("it matches with") && hint.ends_with(named), "{to}: {hint}");
    }
}

#[test]
fn two_numbers_that_do_the_same_are_both_named() {
    let desk = Desk::with_opening_of("film-effect", 12);
    desk.edit("cap/scene.toml", "dt = 0.033333335", "dt = 0.04");
    let said = desk.run("compare cap").exits(1).stdout;
    assert_mentions(
        said,
        &["it matches with `speed = 0.2083", "it also matches with `dt = 0.0333"],
    );
}

#[test]
fn a_late_first_touch_costs_the_search_nothing() {
    let mesh = "name = 'w', type = 'PgeRippleSprite', image = 'images/small.png'";
    let ripple = "frame = 9000, node = 'w', call = 'add_ripple', at = [99, 70]";
    let scene = scene_text(&[mesh], &[ripple]).replace("[480, 320]", "[240, 160]");
    let desk = held_against(&scene.replace("type", "lifespan = 2, type"), &scene, "9005,9010,9030");
    assert_eq!(hint(&desk).unwrap(), "it matches with `lifespan = 2` on `w`");
}

#[test]
fn a_search_that_is_cut_short_says_so() {
    // Each trial plays 8,000 frames of moving water, which soon uses up the budget.
    let sea = SEA.replace("count = 120", "count = 8").replace("0.99", "1");
    let scene = format!("framebuffer = [48, 32]\n{}", scene_text(&[&sea], &[SPLASH]));
    let desk = held_against(&scene, &scene, "8000");
    change_frames(&desk, |frame| *frame = image::imageops::huerotate(frame, 90));
    change_frames(&desk, |frame| (**frame)[..900].fill(200));
    let said = desk.run("compare cap").exits(1).stdout;
    assert!(
        said.contains("the search for a cause was cut short") && !said.contains("found to fit"),
        "{said}"
    );
}

#[test]
fn frames_that_are_lossy_or_of_another_size_are_called_so_and_no_constant_is_blamed() {
    type Spoil = fn(&image::RgbImage) -> Vec<u8>;
    fn jpeg(frame: &image::RgbImage) -> Vec<u8> {
        let mut bytes = Vec::new();
        image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, 85)
            .encode_image(frame)
            .unwrap();
        bytes
    }
    fn png(frame: &image::DynamicImage) -> Vec<u8> {
        let mut bytes = std::io::Cursor::new(Vec::new());
        frame.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        bytes.into_inner()
    }
    let cases: [(Spoil, &str); 3] = [
        (jpeg, "in a lossy format"),
        // As when a video is taken apart.
        (|frame| png(&image::load_from_memory(&jpeg(frame)).unwrap()), "look lossy"),
        (
            |frame| {
                png(&image::DynamicImage::from(frame.clone()).resize(
                    480,
                    320,
                    image::imageops::Triangle,
                ))
            },
            "another size",
        ),
    ];
    let mesh = "name = 'w', type = 'PgeRippleSprite', image = 'images/small.png'";
    let scene = scene_text(&[mesh], &["frame = 0, node = 'w', call = 'add_ripple', at = [99, 70]"]);
    let scene = scene.replace("[480, 320]", "[240, 160]");
    for (spoil, words) in cases {
        let desk = held_against(&scene, &scene, "20");
        desk.write("cap/frames/0020.png", spoil(&open_picture(desk.path("cap/frames/0020.png"))));
        let said = desk.run("compare cap").exits(1).stdout;
        assert!(said.contains(words) && !said.contains("hint:") && !said.contains(" = "), "{said}");
    }

    let desk = Desk::new();
    desk.write("clip.mp4", "");
    desk.run("compare clip.mp4").fails_with(&["ffmpeg -i", "clip/frames/%04d.png"]);
}

#[test]
fn a_missing_effect_gets_no_hint() {
    for capture in [
        "effect-basic",
        "waves-splash",
        "pge-rubber",
        "iphone-alpha",
        "physics-alpha",
        "iphone-demo-565",
    ] {
        let [port_lacks_it, capture_lacks_it] = [(); 2].map(|()| Desk::with_capture(capture));
        let scene = port_lacks_it.read("cap/scene.toml");
        let still = scene.replace("RippleEffectSprite", "Sprite");
        let numbers = port_lacks_it.list("cap/frames").join(",").replace(".png", "");
        for desk in [&port_lacks_it, &capture_lacks_it] {
            std::fs::remove_dir_all(desk.path("cap/state")).unwrap();
            desk.write("cap/scene.toml", still.split("[[event]]").next().unwrap());
        }
        capture_lacks_it.run(&format!("render cap --out still --frames {numbers}")).exits(0);
        crate::copy_folder(
            &capture_lacks_it.path("still/frames"),
            &capture_lacks_it.path("cap/frames"),
        );
        capture_lacks_it.write("cap/scene.toml", scene);
        assert_eq!(hint(&port_lacks_it), None, "{capture}");
        let said = capture_lacks_it.run("compare cap").exits(1).stdout;
        assert!(said.contains("at rest in every picture") && !said.contains("hint:"), "{said}");
    }
}

#[test]
fn a_recording_from_before_z_eye_gets_it() {
    let desk = Desk::with_capture("x317-template");
    desk.edit("cap/scene.toml", "z_eye =", "# ");
    assert_mentions(hint(&desk).unwrap(), &["it matches with `z_eye = 277.128"]);
}

#[test]
fn the_opacity_of_waves_is_measured() {
    for opacity in [153, 40] {
        let desk = Desk::with_capture("iphone-waves-sprite");
        let key = format!("\nopacity = {opacity}");
        desk.edit("cap/scene.toml", "\ndamping", &format!("{key}\ndamping"));
        desk.run("render cap --out own --frames 20,40").exits(0);
        std::fs::remove_dir_all(desk.path("cap")).unwrap();
        std::fs::rename(desk.path("own"), desk.path("cap")).unwrap();
        desk.edit("cap/scene.toml", &format!("{key}.0"), "");
        assert_mentions(hint(&desk).unwrap(), &[&format!("it matches with `opacity = {opacity}`")]);
    }
}

#[test]
fn blank_frames_are_called_blank_and_no_hint_hides_the_water() {
    let desk = Desk::with_capture("pge-gel");
    std::fs::remove_dir_all(desk.path("cap/state")).unwrap();
    change_frames(&desk, |frame| frame.fill(0));
    assert_mentions(hint(&desk).unwrap(), &["frames are blank"]);
    // Shrinking the picture would bring these ever closer.
    change_frames(&desk, |frame| frame[(400, 0)].0 = [1; 3]);
    assert_eq!(hint(&desk), None);
}

#[test]
fn pictures_a_frame_off_are_named() {
    for (shift, words) in [(-1, "early"), (1, "late")] {
        let desk = Desk::with_capture("effect-basic");
        desk.run("render cap --out own --frames 20,30 --state").exits(0);
        for frame in [20, 30] {
            let [from, to] = [frame, frame + shift].map(|it| format!("own/frames/{it:04}.png"));
            std::fs::rename(desk.path(&from), desk.path(&to)).unwrap();
        }
        let hint = format!("hint: it matches if the capture's pictures are one frame {words}");
        assert_mentions(desk.run("compare own").exits(1).stdout, &[&hint]);
    }
}

#[test]
fn it_is_said_when_only_the_pictures_differ() {
    let desk = Desk::with_capture("pge-gel");
    change_frames(&desk, |frame| (**frame)[..9000].fill(255));
    let said = desk.run("compare cap").exits(1).stdout;
    assert!(
        said.contains("the state matches and only the pictures differ") && !said.contains("shader"),
        "{said}"
    );
}
