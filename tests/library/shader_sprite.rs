//! `ShaderSprite`, and the keys that give any node a shader file.

use crate::support::*;
use cocos_water::scene_file::{Call, Player, Registry, SceneFile, Uniforms};
use cocos_water::*;

/// A sprite that fills the stage, with `a.frag` and `b.frag` beside the scene.
fn open(sources: [&[u8]; 2], keys: &str, events: &[&str]) -> Result<Player> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(project("captures/images/pool.png"), folder.path().join("p.png")).unwrap();
    for (name, source) in ["a.frag", "b.frag"].into_iter().zip(sources) {
        std::fs::write(folder.path().join(name), source).unwrap();
    }
    let node = format!(
        "name = 'n', type = 'ShaderSprite', image = 'p.png', shader = 'a.frag', anchor_point = [0, 0] {keys}"
    );
    let text = format!("dt = 0.05\n{}", scene_text(&[&node], events));
    Player::new(
        &SceneFile::parse(&text, folder.path().join("s.toml"), &Registry::builtin())?,
        Kernel::Tuned,
    )
}

#[track_caller]
fn assert_shows(player: &mut Player, frames: u32, expected: [f32; 3]) {
    let pixel = render(player, frames, &mut headless()).pixel(9, 9).unwrap();
    assert!(
        pixels_amiss(&pixel, &expected.map(|share| (share * 255.0).round() as u8), 1) == 0,
        "{pixel:?}"
    );
}

#[test]
fn a_shader_for_a_cocos2d_x_sprite_runs_as_it_is() {
    const BODY: &str = "varying vec4 v_fragmentColor;\r\nvarying vec2 v_texCoord;\r\n\
        void main() { gl_FragColor = texture2D(CC_Texture0, v_texCoord) * v_fragmentColor; }";
    let original = image::open(project("captures/images/pool.png")).unwrap().into_rgb8();
    for head in [
        &b""[..],
        b"#ifdef GL_ES\nprecision mediump float;\n#endif\n",
        b"\xef\xbb\xbfprecision lowp float;\nuniform sampler2D CC_Texture0;\n",
        b"// \xcb\xae\xb2\xa8, in GBK\n#extension GL_OES_standard_derivatives : enable\n",
        b"float desktop_only = 2;\n",
    ] {
        let mut player = open([&[head, BODY.as_bytes()].concat(), b""], "", &[]).unwrap();
        assert_eq!(pixels_amiss(render(&mut player, 1, &mut headless()).pixels(), &original, 1), 0);
    }
}

#[test]
fn it_gets_its_own_time_and_the_last_touch() {
    let time = b"void main() { gl_FragColor = vec4(CC_Time.x + CC_Time.y, CC_Time.zw, 1.0); }";
    assert_shows(&mut open([time, b""], ", added = 3", &[]).unwrap(), 7, [0.22, 0.4, 0.8]);
    let touch = b"uniform vec3 u_touch; void main() { gl_FragColor = vec4(u_touch, 1.0); }";
    let mut player =
        open([touch, b""], "", &["frame = 2, node = 'n', call = 'touch', at = [120, 80]"]).unwrap();
    assert_shows(&mut player, 1, [0.5, 0.5, 1.0]);
    assert_shows(&mut player, 5, [0.25, 0.75, 0.2]);
}

#[test]
fn a_set_changes_only_the_uniforms_that_it_names() {
    let a = b"uniform float u_red; uniform vec2 u_rest; void main() { gl_FragColor = vec4(u_red, u_rest, 1.0); }";
    let b = b"uniform vec2 u_rest; uniform int u_on; void main() { gl_FragColor = vec4(u_rest, u_on, 1.0); }";
    let events =
        ["frame = 2, node = 'n', call = 'set', shader = 'b.frag', uniforms = { u_on = 1 }"];
    let mut player =
        open([a, b], ", uniforms = { u_red = 0.2, u_rest = [0.4, 0.6] }", &events).unwrap();
    assert_shows(&mut player, 1, [0.2, 0.4, 0.6]);
    let set = |name: &str| {
        Call::new("set").with("uniforms", Uniforms::from([(name.to_owned(), vec![0.8])]))
    };
    assert_refused(player.call("n", set("u_reed")), &["did you mean `u_red`"]);
    player.call("n", set("u_red")).unwrap();
    assert_shows(&mut player, 1, [0.8, 0.4, 0.6]);
    assert_shows(&mut player, 1, [0.4, 0.6, 1.0]);
}

#[test]
fn a_uniform_that_is_not_declared_is_refused_at_load() {
    let source = b"// uniform float u_gone;\nuniform float u_amount; void main() {}";
    for (keys, events, parts) in [
        (
            ", uniforms = { u_amuont = 1 }",
            &[][..],
            &["s.toml:7", "a.frag", "did you mean `u_amount`"][..],
        ),
        (", uniforms = { u_gone = 1 }", &[], &["unknown uniform `u_gone`"]),
        (", uniforms = { u_amount = [1, 2] }", &[], &["declared as float"]),
        (", uniforms = { u_amount = nan }", &[], &["finite"]),
        (
            "",
            &["frame = 900, node = 'n', call = 'set', uniforms = { x = 1 }"],
            &["s.toml:10", "unknown uniform `x`"],
        ),
    ] {
        assert_refused(open([source, b""], keys, events), parts);
    }
}

#[test]
fn a_broken_shader_gives_its_file_and_line() {
    let mut player =
        open([b"/* 1\n2 */\nvoid main() {\n    gl_FragColor = misspelt;\n}", b""], "", &[])
            .unwrap();
    let mut headless = headless();
    let log = headless.draw(player.scene_mut()).unwrap_err();
    assert_mentions(&log, &["a.frag", "misspelt"]);
    if is_mesa(&headless) {
        assert_mentions(&log, &["a.frag:4("]);
    }
}
