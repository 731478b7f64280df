//! An output holds only what it needs.

use crate::support::*;
use crate::{Desk, Ran};
use std::fs;
use std::path::Path;

const SECRET: &str = "SECRETGPS";

fn holds(path: &Path, text: &str) -> bool {
    match fs::read_dir(path) {
        Ok(mut entries) => entries.any(|entry| holds(&entry.unwrap().path(), text)),
        Err(_) => String::from_utf8_lossy(&fs::read(path).unwrap()).contains(text),
    }
}

/// A scene in `sent`, whose one node has these keys and a photo from outside that folder.
fn with_scene(keys: &str) -> Desk {
    let desk = Desk::new();
    fs::copy(project("tests/faults/located.jpg"), desk.path("photo.jpg")).unwrap();
    assert!(holds(&desk.path("photo.jpg"), SECRET));
    let node = format!("name = 'w', image = '../photo.jpg', {keys}");
    desk.write("sent/scene.toml", scene_text(&[&node], &[]));
    desk
}

#[test]
fn a_capture_has_an_images_pixels_and_nothing_else_of_it() {
    let desk = with_scene("type = 'RippleEffectSprite', position = [240, 160]");
    let said = desk.run("render sent --out out --frames 30").exits(0).stderr;
    assert_mentions(said, &["outside the scene's folder", "photo.jpg"]);
    assert!(!holds(&desk.path("out"), SECRET));
    desk.run("compare out --exact").exits(0);
    assert_eq!(desk.run("render out --out again --frames 30").exits(0).stderr, "");
}

#[test]
fn only_a_shader_is_carried_as_one() {
    let desk = with_scene("type = 'ShaderSprite', shader = '../notes.txt'");
    desk.write("notes.txt", "the main thing is private");
    let ran = desk.run("render sent --out out --state-only --frames 0").exits(2);
    assert_mentions(&ran.stderr, &["notes.txt", "not a shader"]);
    assert!(!desk.path("out").exists() && !ran.stderr.contains("private"));
}

#[test]
#[cfg(unix)]
fn no_link_leads_out_of_a_captures_frames() {
    let desk = with_scene("type = 'Sprite'");
    fs::create_dir(desk.path("sent/frames")).unwrap();
    std::os::unix::fs::symlink("../../photo.jpg", desk.path("sent/frames/0000.png")).unwrap();
    desk.run("compare sent --report report").fails_with(&["0000.png", "leads out"]);
    assert!(!desk.path("report").exists());
}

#[test]
fn a_report_holds_no_absolute_path() {
    let desk = Desk::new();
    desk.run("render waves --frames 60 --out some-one/games/water").exits(0);
    desk.write("some-one/games/notes.txt", "");
    let scene = desk.read("some-one/games/water/scene.toml");
    let note = "\n[[frame]]\nnumber = 0\nleft_out = 'the font /home/some-one/big.ttf'\n";
    desk.write("some-one/games/water/scene.toml", scene + note);
    let lost =
        format!("name = 'n', type = 'Sprite', image = '{}'", desk.path("some-one/x.png").display());
    desk.write("some-one/games/broken/scene.toml", scene_text(&[&lost], &[]));
    Ran::of(desk.command("compare --report report").arg(desk.path("some-one/games"))).exits(2);
    let page = desk.read("report/index.html").replace("\\\\", "/");
    assert_mentions(&page, &[r#""name":"games/water""#, "games/notes.txt", "x.png", "big.ttf"]);
    assert!(!page.contains("some-one"));
}

#[test]
fn captures_that_differ_only_in_a_hidden_folder_have_different_names() {
    let desk = Desk::with_capture("pge-gel");
    let mut compare = desk.command("compare --report report cap");
    for owner in ["one", "two", "three"] {
        desk.write(&format!("{owner}/water/scene.toml"), "not a scene");
        compare.arg(desk.path(owner).join("water"));
    }
    Ran::of(&mut compare).exits(2);
    let names = [r#""name":"water""#, r#""name":"water (2)""#, r#""name":"water (3)""#];
    assert_mentions(desk.read("report/index.html"), &names);
}
