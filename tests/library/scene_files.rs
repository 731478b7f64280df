//! Scene files as people write and save them.

use crate::support::*;
use cocos_water::Kernel;
use cocos_water::scene_file::{Player, Registry, SceneFile};
use std::fs;

const SCENE: &str = r#"version = 1
size = [480, 320]
frames = 20

[[node]]
name = "pool"
type = "PgeRippleSprite"
image = "images/badge.png"

[[event]]
frame = 2
node = "pool"
call = "add_ripple"
at = [101.0, 70.0]
ripple_type = "gel"

[[event]]
frame = 5
node = "pool"
call = "set_inverse"
inverse = true
"#;

fn load(bytes: impl AsRef<[u8]>) -> cocos_water::Result<SceneFile> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("images")).unwrap();
    for name in ["badge.png", "pool.png"] {
        fs::copy(project("captures/images/badge.png"), folder.path().join("images").join(name))
            .unwrap();
    }
    fs::write(folder.path().join("scene.toml"), bytes).unwrap();
    SceneFile::load(folder.path().join("scene.toml"), &Registry::builtin())
}

fn result(bytes: impl AsRef<[u8]>) -> Vec<f32> {
    let mut player = Player::new(&load(bytes).unwrap(), Kernel::Literal).unwrap();
    run(&mut player, 20);
    array(&player, "tex_coords")
}

#[test]
fn other_spellings_mean_the_same() {
    let (head, events) = SCENE.split_at(SCENE.find("[[event]]").unwrap());
    let (first, second) = events.split_at(events.rfind("[[event]]").unwrap());
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(unit).collect::<Vec<u8>>()
    };
    let marked = format!("\u{feff}{}", SCENE.replace('\n', "\r\n"));
    let replaced = [
        ("101.0, 70.0", "101, 7e1"),
        ("frame = 2", "frame = 2.0"),
        ("PgeRippleSprite", "pgeRippleSprite"),
        ("add_ripple", "ADD_RIPPLE"),
        ("add_ripple", "addRipple"),
        ("gel", "Gel"),
        ("[[event]]", "[[ event ]]"),
        ("\"images/badge.png\"", r#"{ file = "images\pool.png", wrap = "Clamp" }"#),
        ("image = \"images/badge.png\"", "[node.image]\nfile = 'images/badge.png'"),
        ("\"images/badge.png\"", r"'images\badge.png'"),
        ("images/badge.png", r"images\\badge.png"),
        ("images/badge.png", r"images\badge.png"),
        ("images/badge.png", r".\images\pool.png"),
    ];
    let mut variants = replaced.map(|(from, to)| SCENE.replace(from, to).into_bytes()).to_vec();
    variants.extend([utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes)]);
    variants.extend([marked.into_bytes(), format!("{head}{second}{first}").into_bytes()]);
    for variant in variants {
        assert!(result(&variant) == result(SCENE), "{}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn mistakes_are_named_with_their_line() {
    let cases: [(&str, &str, &[&str]); _] = [
        ("frames", "frams", &[":3:", "`frams`", "did you mean `frames`"]),
        ("ripple_type", "ripple_typ", &[":15:", "node `pool`", "did you mean `ripple_type`"]),
        ("image =", "Image =", &[":8:", "did you mean `image`"]),
        ("name =", "nmae =", &[":6:", "did you mean `name`"]),
        ("PgeRippleSprite", "PgeRipleSprite", &[":7:", "did you mean `PgeRippleSprite`"]),
        ("PgeRippleSprite", "PgeRipple", &[":7:", "did you mean `PgeRippleSprite`"]),
        ("add_ripple", "splash", &[":13:", "expected one of: set, add_ripple"]),
        ("\"gel\"", "\"jel\"", &[":15:", "did you mean `gel`"]),
        ("node = \"pool\"", "node = \"pol\"", &[":12:", "did you mean `pool`"]),
        ("version = 1", "version = 2\nnew_key = 1", &[":1:", "`version` 2", "up to version 1"]),
        ("101.0", "nan", &[":14:", "`at` is NaN"]),
        ("101.0", "1e39", &[":14:", "`at` is 1e39"]),
        ("101.0, 70.0", "101.0", &[":14:", "a list of 2 numbers"]),
        ("at = [101.0, 70.0]", "", &[":10:", "`at` is missing"]),
        ("frame = 2", "frame = 2.5", &[":11:", "whole number"]),
        ("frames = 20", "frames = 20\ndt = [0.1, 0]", &[":4:", "`dt` is 0"]),
        ("badge", "missing", &[":8:", "`image`", "missing.png"]),
        ("frames = 20", "frames =\u{a0}20", &[":3:", r"`frames =\u{a0}20`"]),
        ("inverse = true", "inverse = yes", &[":21:", "not valid TOML"]),
        ("\"gel\"", "\"g\\el\\q\"", &[":15:"]),
        (
            "[[event]]",
            "[[node]]\nname = 'pool'\n[[event]]",
            &[":11:", "taken by the node on line 5"],
        ),
        (
            "\"images/badge.png\"",
            "{ file = 'images/badge.png', wrap = 'miror' }",
            &[":8:", "`image`", "`mirror`"],
        ),
        (
            "\"images/badge.png\"",
            "{ file = 'images/badge.png', wrap = ['clamp'] }",
            &[":8:", "`wrap` must be"],
        ),
        ("\"images/badge.png\"", "{ fil = 'images/badge.png' }", &[":8:", "did you mean `file`"]),
        ("\"images/badge.png\"", "{ file = 'a', hd = 2 }", &[":8:", "`hd` must be text"]),
        ("\"images/badge.png\"", "{ content_scale = 0 }", &[":8:", "`content_scale` is 0"]),
        ("\"images/badge.png\"", "{ padded = true }", &[":8:", "`file` is missing"]),
        ("true", "true\n[[frame]]\ndt = 1", &[":22:", "`number` is missing"]),
        ("true", "true\n[[frame]]\nnumber = 1\ndt = 0", &[":24:", "`dt` is 0"]),
        ("true", "true\n[[frame]]\nnumber = 1\nremoved = 'pool'", &[":24:", "a list of names"]),
        (
            "true",
            "true\n[[frame]]\nnumber = 9\nremoved = ['pol']",
            &[":22:", "did you mean `pool`"],
        ),
        (
            "true",
            "true\n[[frame]]\nnumber = 5\nremoved = ['pool']",
            &[":18:", "removed in frame 5"],
        ),
        ("image =", "parent = 'pool'\nimage =", &[":8:", "unknown earlier node `pool`"]),
    ];
    for (from, to, parts) in cases {
        assert_refused(load(SCENE.replacen(from, to, 1)), &[parts, &["scene.toml"]].concat());
    }
    assert_refused(load(b"version = 1\n# caf\xe9"), &["line 2", "UTF-8"]);
    assert_refused(load(b"v\0e\0r\0"), &["line 1", "UTF-16 with a byte-order mark"]);
}

#[test]
fn a_value_that_only_its_node_can_judge_still_has_its_line() {
    let text = "version = 1\nsize = [9, 9]\nframes = 1\n[[node]]\nname = 'sea'\ntype = 'Waves1DNode'\n\
        bounds = [0, 0, 9, 9]\ncount = 9\ndamping = 0.99\ndiffusion = 0.1";
    assert_refused(parse(text), &["test.toml:10: node `sea`: `diffusion` is 0.1"]);
}

#[test]
fn an_event_after_the_end_gets_a_warning() {
    assert_eq!(load(SCENE).unwrap().warnings(), [""; 0]);
    assert_mentions(
        &load(SCENE.replace("frame = 5", "frame = 20")).unwrap().warnings()[0],
        &[":17:", "frame 20", "last frame, 19"],
    );
}

#[test]
fn frame_tables_give_a_dt_and_remove_nodes() {
    let tables = [
        "number = 9\nremoved = ['pool']",
        "number = 7\ndt = 0.5",
        "number = 7\nremoved = ['pool']",
        "number = 20\ndt = 2\nremoved = ['unfinished']",
    ];
    let file = load(format!("{SCENE}[[frame]]\n{}", tables.join("\n[[frame]]\n"))).unwrap();
    assert_eq!([6, 7, 20].map(|frame| file.dt(frame)), [1.0 / 60.0, 0.5, 2.0]);
    assert_eq!(file.warnings(), [""; 0]);
    let mut player = Player::new(&file, Kernel::Literal).unwrap();
    run(&mut player, 7);
    assert!(player.handle("pool").is_some());
    run(&mut player, 1);
    assert!(player.handle("pool").is_none());

    let late = load(format!("{SCENE}[[frame]]\nnumber = 30\nremoved = ['pool']")).unwrap();
    let mut player = Player::new(&late, Kernel::Literal).unwrap();
    run(&mut player, 31);
    assert!(player.handle("pool").is_none(), "a longer run gets to it");
}

#[test]
fn z_eye_outlasts_a_content_scale_and_scales_with_a_render_texture() {
    let nodes = [
        "name = 'live', type = 'RenderTexture', size = [120, 80], projection = '3d'",
        "name = 'inside', type = 'Sprite', parent = 'live', image = 'small.png', \
         rect = [0, 0, 80, 40], position = [60, 40], color = [0, 0, 0]",
        "name = 'shown', type = 'Sprite', image = { node = 'live' }, position = [240, 160]",
    ];
    // Twice as far as an exact fit, which halves what the texture shows.
    let text = format!("z_eye = 554.2563\nclear_color = [1, 1, 1, 1]\n{}", scene_text(&nodes, &[]));
    let file = parse(&text).unwrap();
    assert_eq!(file.stage().with_content_scale(2.0).unwrap().z_eye(), 554.2563);
    assert_refused(file.stage().with_z_eye(0.0), &["`z_eye` is 0"]);
    let frame = render(&mut Player::new(&file, Kernel::Literal).unwrap(), 1, &mut headless());
    assert_eq!((0..480).filter(|&x| frame.pixel(x, 160) != Some([255; 3])).count(), 40);
}

#[test]
fn a_long_recording_loads_in_under_a_kilobyte_an_event() {
    let event = "[[event]]\nframe = 1\nnode = 'pool'\ncall = 'set'\n\
        position = [123.456789, 123.456789]\nrotation = 123.456789\n\n";
    let text = SCENE.to_owned() + &event.repeat(10_000);
    let peak = allocator::tally(|| drop(load(&text).unwrap())).peak;
    assert!(peak < 10_000_000, "{peak} bytes");
}

#[test]
fn limits_are_refused_with_the_value_and_the_limit() {
    let head = "version = 1\nsize = [480, 320]\nframes = 1\n";
    let grid = |index| {
        format!(
            "[[node]]\nname = '{index}'\ntype = 'PgeRippleSprite'\nimage = 'small.png'\nquad_count = [4096, 4096]\n"
        )
    };
    let chain = |index: u32| {
        format!("[[node]]\nname = '{}'\ntype = 'Node'\nparent = '{index}'\n", index + 1)
    };
    let cases: [(String, &[&str]); _] = [
        (head.replace("480", "20000"), &["20000 x 320", "16384"]),
        (head.replace("frames = 1", "frames = 10000001"), &["10000001", "10000000"]),
        (format!("{head}{}", "[[event]]\n".repeat(1_000_001)), &["[[event]] tables", "1000000"]),
        (format!("{head}{}", "[[frame]]\n".repeat(1_000_001)), &["[[frame]] tables", "1000000"]),
        (format!("{head}[[event]]\nx = [{}]", "{},".repeat(400_000)), &["400001 TOML tables"]),
        (format!("{head}{}", "[[node]]\n".repeat(100_001)), &["[[node]] tables", "100000"]),
        (
            format!("{head}{}", "[[frame]]\nnumber = 0\nignore = [[0, 0, 1, 1]]\n".repeat(1001)),
            &["1001 ignored rectangles", "1000"],
        ),
        (format!("{head}dt = [{}]", "1,".repeat(7_000_000)), &["TOML tokens", "14000000"]),
        (format!("{head}x = [{}]", "{a=1},".repeat(400_001)), &["400001 TOML tables", "400000"]),
        (format!("{head}{}", "a.b.c.d.e = 1.5\n".repeat(100_001)), &["400004 TOML tables"]),
        (format!("{head}{}", "[a.b.c.d]\n".repeat(100_001)), &["400004 TOML tables"]),
        (format!("{head}{}", (0..8).map(grid).collect::<String>()), &["MiB of memory", "7168 MiB"]),
        (
            format!(
                "{head}[[node]]\nname = '0'\ntype = 'Node'\n{}",
                (0..300).map(chain).collect::<String>()
            ),
            &["`nesting` is 257"],
        ),
    ];
    cases.iter().for_each(|(text, parts)| assert_refused(parse(text), parts));
}

#[test]
fn the_built_in_scenes_play_and_move() {
    let mut headless = headless();
    for path in fs::read_dir(project("assets/scenes")).unwrap().map(|entry| entry.unwrap().path()) {
        let mut player =
            Player::new(&SceneFile::load(&path, &Registry::builtin()).unwrap(), Kernel::Tuned)
                .unwrap();
        let [early, later] = [(); 2].map(|()| render(&mut player, 15, &mut headless));
        assert!(pixels_over(early.pixels(), later.pixels(), 8).len() > 500, "{}", path.display());
    }
}
