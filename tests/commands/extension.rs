//! A node type from outside the crate gets every command, and the docs show its real code.

use crate::support::*;
use crate::{Desk, Ran, example};
use std::fs::read_to_string;

#[test]
fn the_custom_node_renders_compares_and_is_listed() {
    let (desk, program) = (Desk::new(), example("custom_node"));
    let run = |arguments| Ran::of(&mut desk.program(&program, arguments)).exits(0);
    Ran::of(
        desk.program(&program, "render --out out --frames 9,10 --state")
            .arg(project("examples/whirlpool.toml")),
    )
    .exits(0);
    let [before, after] =
        ["0009", "0010"].map(|frame| open_picture(desk.path(&format!("out/frames/{frame}.png"))));
    assert!(pixels_over(&before, &after, 20).len() > 10_000);

    assert_mentions(run("compare out --exact").stdout, &["2 state arrays: bit for bit"]);
    assert_mentions(run("nodes").stdout, &["Whirlpool", "radius*", "= 150", "call stir"]);
    assert!(run("bench out --json --update-only").json()["update_ms_per_frame"].is_f64());
    desk.run("compare out").fails_with(&["unknown type `Whirlpool`"]);
}

#[test]
fn a_subclass_has_the_keys_calls_and_arrays_of_its_superclass() {
    let (desk, program) = (Desk::with_capture("pge-reset-inverse"), example("rain"));
    let run = |arguments| Ran::of(&mut desk.program(&program, arguments));
    desk.edit("cap/scene.toml", "\"PgeRippleSprite\"", "\"RainPge\"\nrain = 0");
    assert_mentions(run("compare cap").exits(0).stdout, &["state arrays"]);
    desk.edit("cap/scene.toml", "rain = 0", "rain = 0\nquad_count = [7, 45]");
    assert_mentions(run("compare cap").exits(1).stdout, &["matches with `quad_count = [32, 16]`"]);
    desk.edit("cap/scene.toml", "rain = 0\nquad_count = [7, 45]", "rain = 9");
    run("compare cap").exits(1);
    assert_mentions(run("nodes RainPge").stdout, &["quad_count*", "rain*", "call set_inverse"]);
    assert_mentions(run("trace cap").stdout, &["(RainPge)", "GL_TRIANGLE_STRIP, 66, 66"]);
}

#[test]
fn a_copy_of_the_physics_file_is_updated_and_ripples() {
    let desk = Desk::new();
    let mut render = desk.program(example("own_copy"), "render --out out --frames 11,40");
    Ran::of(render.arg(project("examples/own_copy.toml"))).exits(0);
    let early = open_picture(desk.path("out/frames/0011.png"));
    let late = open_picture(desk.path("out/frames/0040.png"));
    assert!(pixels_over(&early, &late, 20).len() > 1000);
}

/// The page's Rust is also a doctest, which is the cheap half of this.
#[test]
#[cfg(target_os = "linux")]
#[ignore = "builds the dependencies again, and needs Xvfb, xdotool and ImageMagick"]
fn the_first_lesson_is_a_crate_of_its_own_that_fills_its_window() {
    use crate::window::display::OpenWindow;
    let page = read_to_string(project("docs/first-node.md")).unwrap();
    let desk = Desk::new();
    let here = env!("CARGO_MANIFEST_DIR");
    desk.write("Cargo.toml", first_block(&page, "toml").replace("../cocos-water", here));
    desk.write("src/main.rs", first_block(&page, "rust,no_run"));
    // With our lock file, it needs only the crates that have been fetched already.
    desk.write("Cargo.lock", read_to_string(project("Cargo.lock")).unwrap());

    // The folder is kept, so that only the first run is slow.
    let target = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("first-lesson");
    let mut cargo = desk.program(env!("CARGO"), "build --offline --message-format=json");
    cargo.env("CARGO_TARGET_DIR", target).env("CARGO_PROFILE_DEV_DEBUG", "false");
    let said = Ran::of(&mut cargo).exits(0).stdout;
    let parts: Vec<serde_json::Value> = said.lines().flat_map(serde_json::from_str).collect();
    let program = parts.iter().rev().find_map(|part| part["executable"].as_str()).unwrap();

    for scale in [1, 2] {
        let mut command = desk.program(program, "");
        command.env("WINIT_X11_SCALE_FACTOR", scale.to_string());
        let window = OpenWindow::on("1000x1000", &mut command, &desk);
        let first = window.shot();
        assert_eq!(first.dimensions(), (400 * scale, 400 * scale));
        assert!(first.pixels().all(|pixel| pixel[2] > 200), "the rings fill the window");
        window.wait_until("the rings to move", |shot| *shot != first);
        assert_eq!(window.close(), Some(0));
        assert_eq!(desk.read("stderr"), "");
    }
}

#[cfg(target_os = "linux")]
fn first_block<'a>(page: &'a str, language: &str) -> &'a str {
    let (_, rest) = page.split_once(&format!("```{language}\n")).unwrap();
    rest.split("```").next().unwrap()
}

#[test]
fn the_guide_quotes_the_example() {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let sources = [
        "examples/custom_node.rs",
        "examples/grid_action.rs",
        "examples/own_copy.rs",
        "examples/own_mesh.rs",
        "examples/rain.rs",
        "examples/slosh.rs",
        "examples/slosh.h",
        "src/capture/mod.rs",
        "examples/shader.toml",
        "tests/library/porting.rs",
    ];
    let example = squeezed(
        &sources.map(|path| read_to_string(project(path)).unwrap().replace("//!", "")).concat(),
    );
    let pages = ["docs/new-node.md", "docs/porting.md", "docs/node-reference.md"];
    let guide = pages.map(|page| read_to_string(project(page)).unwrap()).concat();
    let blocks: Vec<&str> = guide
        .split("```rust")
        .skip(1)
        .chain(guide.split("```cpp").skip(1))
        .chain(guide.split("```toml").skip(1))
        .map(|rest| rest.split("```").next().unwrap())
        .collect();
    let statements: Vec<_> = guide.split('`').filter(|span| span.ends_with(';')).collect();
    assert!(blocks.len() >= 4 && statements.len() > 25);
    for code in blocks.iter().chain(&statements) {
        assert!(example.contains(&squeezed(code)), "not compiled anywhere: {code}");
    }
}

#[test]
fn a_capture_carries_its_shader_and_a_broken_one_is_found_before_frame_0() {
    let desk = Desk::new();
    Ran::of(desk.command("render --out out --frames 30").arg(project("examples/shader.toml")))
        .exits(0);
    assert_mentions(desk.run("compare out --exact").exits(0).stdout, &["identical"]);

    let shader = desk.list("out/images").into_iter().find(|name| name.ends_with(".frag")).unwrap();
    desk.edit(&format!("out/images/{shader}"), "float sway", "flaot sway");
    desk.edit("out/scene.toml", "type =", "added = 5\ntype =");
    desk.run("render out --out again --frames 0").fails_with(&[&shader, "fragment shader"]);
}

/// The warning is a library's own, so it can only be seen from outside the process.
#[test]
fn a_misspelt_uniform_gets_one_warning_and_the_built_in_nodes_none() {
    use cocos_water::{Scene, Sprite, Stage, render::Program};
    if std::env::var_os("DRAW_IT").is_some() {
        struct Misspelt(Sprite);
        impl cocos_water::Node for Misspelt {
            fn base(&self) -> &cocos_water::NodeBase {
                self.0.base()
            }
            fn base_mut(&mut self) -> &mut cocos_water::NodeBase {
                self.0.base_mut()
            }
            fn draw(&mut self, painter: &mut cocos_water::Painter<'_>) -> cocos_water::Result<()> {
                const PROGRAM: Program = Program::for_sprite(
                    "mine",
                    "uniform float u_unused, u_gain; void main() { gl_FragColor = vec4(u_gain); }",
                );
                self.0.draw_with(painter, &PROGRAM, |gl| {
                    ["u_unused", "u_gian"].into_iter().for_each(|name| gl.set_uniform(name, 1.0));
                    Ok(())
                })
            }
        }
        let (mut scene, mut headless) =
            (Scene::new(Stage::new([8.0, 8.0], 1.0).unwrap()), headless());
        scene.add(Misspelt(Sprite::create_with_texture(plain(4, 4, [0; 3])))).unwrap();
        return (0..3).for_each(|_| headless.draw(&mut scene).unwrap());
    }
    let desk = Desk::new();
    let mut again = desk.program(std::env::current_exe().unwrap(), "a_misspelt_uniform");
    let warnings = Ran::of(again.env("DRAW_IT", "1")).exits(0).stderr;
    assert_eq!(
        warnings,
        "cocos-water: warning: node `Misspelt #1` in frame 0: program `mine`: \
         unknown uniform `u_gian`; did you mean `u_gain`?\n"
    );
    assert_eq!(
        Ran::of(desk.command("compare").arg(project("tests/stored/512c42d/every-key")))
            .exits(0)
            .stderr,
        ""
    );
}

#[test]
fn a_texture_of_the_other_engine_gets_one_warning() {
    use cocos_water::{Engine, PgeRippleSprite, Scene, Stage, Texture, render::Renderer};
    if let Ok(made_for) = std::env::var("MADE_FOR") {
        let engine = if made_for == "iphone" { Engine::Cocos2dIphone } else { Engine::default() };
        let texture = Texture::from_rgb_for(engine, 4, 4, &[0; 48]).unwrap();
        let mut scene =
            Scene::new(Stage::new([8.0, 8.0], 1.0).unwrap().with_engine(Engine::Cocos2dIphone));
        scene.add(PgeRippleSprite::create_with_texture(texture)).unwrap();
        return (0..3).for_each(|_| scene.draw(&mut Renderer::null()).unwrap());
    }
    let desk = Desk::new();
    let [wrong, right] = ["x", "iphone"].map(|made_for| {
        let mut again = desk.program(std::env::current_exe().unwrap(), "a_texture_of_the_other");
        Ran::of(again.env("MADE_FOR", made_for)).exits(0).stderr
    });
    assert_eq!(wrong.matches("from_file_for(Engine::Cocos2dIphone").count(), 1, "{wrong}");
    assert_eq!(right, "");
}
