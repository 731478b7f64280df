//! `compare` names the cause of a difference, and only a true one.

use crate::Desk;
use crate::support::*;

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
        let mut frame = image::open(&path).unwrap().into_rgb8();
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
fn the_ignore_line_for_labels_makes_it_match() {
    let desk = Desk::with_capture("view-template");
    desk.edit("cap/scene.toml", "ignore =", "# ");
    let hint = hint(&desk).unwrap();
    let line = hint.strip_prefix("it matches with `").unwrap().trim_end_matches('`');
    desk.write("cap/scene.toml", format!("{line}\n{}", desk.read("cap/scene.toml")));
    assert_mentions(desk.run("compare cap").exits(0).stdout, &["rectangles, by `ignore`"]);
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
        assert_eq!([hint(&port_lacks_it), hint(&capture_lacks_it)], [None, None], "{capture}");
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
    // The roundest value that matches is named.
    for (opacity, named) in [(153, 150), (40, 40)] {
        let desk = Desk::with_capture("iphone-waves-sprite");
        let key = format!("\nopacity = {opacity}");
        desk.edit("cap/scene.toml", "\ndamping", &format!("{key}\ndamping"));
        desk.run("render cap --out own --frames 20,40").exits(0);
        std::fs::remove_dir_all(desk.path("cap")).unwrap();
        std::fs::rename(desk.path("own"), desk.path("cap")).unwrap();
        desk.edit("cap/scene.toml", &format!("{key}.0"), "");
        assert_mentions(hint(&desk).unwrap(), &[&format!("it matches with `opacity = {named}`")]);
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
    change_frames(&desk, |frame| *frame = image::imageops::blur(frame, 0.7));
    assert_mentions(desk.run("compare cap").exits(1).stdout, &["only the pictures differ", "lowp"]);
}
