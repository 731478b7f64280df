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
    let original = open_picture(project("captures/images/pool.png"));
    for head in [
        &b""[..],
        b"#ifdef GL_ES\nprecision mediump float;\n#endif\n",
        b"\xef\xbb\xbfprecision lowp float;\nuniform sampler2D CC_Texture0;\n",
        b"// \xcb\xae\xb2\xa8, in GBK\n#extension GL_OES_standard_derivatives : enable\n",
        b"float desktop_only = 2;\n",
        b"#if 0\nprecision matters here\n#endif\n",
        b"// Old Mac\r#define ONE 1.0\rfloat one = ONE;\r",
        b"#version 120\r\nprecision\r\n  mediump float\r\n; void f() { precision lowp int; }\n",
        b"#version 100\nprecision mediump float;\n",
        b"// A title\n#version 120\nprecision mediump float; precision lowp int;\n",
        b"#ifdef GL_ES\n#extension GL_OES_standard_derivatives : require\nuniform float u_a;\n#endif\n",
        b"#ifdef GL_ES\n#extension GL_OES_standard_derivatives : require\n#endif\nfloat desktop = 2;\n",
        b"#ifndef ONCE\n#define ONCE\nconst float a = 1.0;\n#else\n#extension GL_NO_such : require\n#endif\nconst float b = a;\n",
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
    player.call("n", set("u_red")).unwrap();
    assert_shows(&mut player, 1, [0.8, 0.4, 0.6]);
    assert_shows(&mut player, 1, [0.4, 0.6, 1.0]);
    player.call("n", set("u_no")).unwrap();
    assert_refused(headless().draw(player.scene_mut()), &["unknown uniform `u_no`"]);
}

#[test]
fn a_new_shader_drops_the_values_whose_type_it_changes() {
    let a =
        b"uniform vec2 u; uniform float v[2], w; void main() { gl_FragColor = vec4(u, v[1], w); }";
    let b = b"uniform float u, v, w; void main() { gl_FragColor = vec4(u, v, w, 1.0); }";
    let events = ["frame = 1, node = 'n', call = 'set', shader = 'b.frag'"];
    let mut player =
        open([a, b], ", uniforms = { u = [1, 1], v = [1, 1], w = 0.6 }", &events).unwrap();
    assert_shows(&mut player, 2, [0.0, 0.0, 0.6]);
}

#[test]
fn a_uniform_that_is_not_declared_is_refused() {
    let source = b"// uniform float u_gone;\nstruct S { float a, idle; }; uniform S u_s; uniform float u_amount;
        void main() { gl_FragColor = vec4(u_amount + u_s.a); }";
    let open = |uniforms| open([source, b""], &format!(", uniforms = {{ {uniforms} }}"), &[]);
    assert_refused(open("u_amount = nan"), &["s.toml:7", "finite"]);
    headless().draw(open("'u_s.idle' = 1").unwrap().scene_mut()).unwrap();
    for (uniforms, problem) in [
        ("u_amuont = 1", "did you mean `u_amount`"),
        ("u_gone = 1", "unknown uniform `u_gone`"),
        ("'u_s.idel' = 1", "unknown uniform `u_s.idel`"),
        ("u_amount = [1, 2]", "declared as float"),
    ] {
        assert_refused(headless().draw(open(uniforms).unwrap().scene_mut()), &["a.frag", problem]);
    }
}

#[test]
fn a_uniform_of_both_shaders_is_offered_once() {
    let fragment = b"uniform vec4 u_both; void main() { gl_FragColor = u_both; }";
    let vertex = b"uniform vec4 u_both; void main() { gl_Position = u_both; }";
    let keys = ", vertex_shader = 'b.frag', uniforms = { x = 1 }";
    let mut player = open([fragment, vertex], keys, &[]).unwrap();
    let message = headless().draw(player.scene_mut()).unwrap_err().to_string();
    assert_eq!(message.matches("u_both").count(), 1, "{message}");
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

#[test]
fn every_type_of_uniform_can_be_set_and_an_initialiser_is_kept() {
    for (declarations, color, uniforms) in [
        ("uniform float u[3];", "u[0], u[1], u[2]", "u = [0.2, 0.4, 0.6]"),
        ("#define N 9\nuniform vec2 u[N];", "u[0].y, u[1]", "u = [0, 0.2, 0.4, 0.6, 1, 1]"),
        ("uniform mat2 u;", "u[0].y, u[1]", "u = [0, 0.2, 0.4, 0.6]"),
        ("uniform mat3 u;", "u[1]", "u = [0, 0, 0, 0.2, 0.4, 0.6, 0, 0, 0]"),
        ("uniform mat2x3 u;", "u[1]", "u = [0, 0, 0, 0.2, 0.4, 0.6]"),
        ("uniform ivec3 u;", "vec3(u) / 5.0", "u = [1, 2, 3]"),
        ("uniform bvec2 u;", "0.2, vec2(u) * 0.2 + 0.4", "u = [false, true]"),
        ("#define LOWP lowp\nuniform LOWP vec3 u;", "u", "u = [0.2, 0.4, 0.6]"),
        ("#define T vec3\nuniform T u;", "u", "u = [0.2, 0.4, 0.6]"),
        ("#if 0\nuniform int u;\n#else\nuniform vec3 u;\n#endif", "u", "u = [0.2, 0.4, 0.6]"),
        ("struct S { vec3 c; }; uniform S u[2];", "u[1].c", "'u[1].c' = [0.2, 0.4, 0.6]"),
        (
            "uniform vec2 a = vec2(0.2, 0.4), u = vec2(1.0), idle;",
            "a, u.x",
            "u = [0.6, 0], idle = [1, 1]",
        ),
        ("uniform float u[3] = float[3](1.0, 0.4, 0.6);", "u[0], u[1], u[2]", "u = 0.2"),
    ] {
        let source =
            format!("{declarations}\nvoid main() {{ gl_FragColor = vec4({color}, 1.0); }}");
        let player = open([source.as_bytes(), b""], &format!(", uniforms = {{ {uniforms} }}"), &[]);
        assert_shows(&mut player.expect(declarations), 1, [0.2, 0.4, 0.6]);
    }
}

#[test]
fn a_later_version_of_glsl_is_passed_on() {
    let mut headless = headless();
    for version in
        ["130", "330 core", "300 es"].into_iter().filter(|_| is_mesa(&headless)).collect::<Vec<_>>()
    {
        let source = format!(
            "#version {version}\nin vec2 v_texCoord; out vec4 color;\nvoid main() {{ color = sen; }}"
        );
        let mut broken = open([source.as_bytes(), b""], "", &[]).unwrap();
        let log = headless.draw(broken.scene_mut()).unwrap_err().to_string();
        // An older driver refuses the version itself.
        if !log.contains("not supported") {
            assert_mentions(log, &["a.frag:3("]);
            let source = source.replace("sen", "vec4(0.2, 0.4, 0.6, 1.0)");
            assert_shows(&mut open([source.as_bytes(), b""], "", &[]).unwrap(), 1, [0.2, 0.4, 0.6]);
        }
    }
}

#[test]
fn a_node_does_not_get_the_values_of_another_with_the_same_program() {
    let source = "uniform float u_gain = 0.4; uniform sampler2D u_image;
        void main() { gl_FragColor = vec4(u_gain, texture2D(u_image, vec2(0.5)).gb, 1.0); }";
    let program = render::Program::owned_for_sprite("shared", source);
    let second = extras::ShaderSprite::create_with_texture(plain(64, 700, [0, 51, 153]), program);
    let mut first = second.clone();
    first.set_uniform("u_gain", &[1.0]).unwrap();
    first.set_sampler("u_image", plain(1, 1, [255; 3])).unwrap();
    let mut player = player(&[], &[], Kernel::Tuned);
    player.scene_mut().add(first).unwrap();
    assert_shows(&mut player, 1, [1.0; 3]);
    player.scene_mut().add(second).unwrap();
    assert_shows(&mut player, 1, [0.4, 0.2, 0.6]);
}

#[test]
fn a_value_of_the_wrong_sort_is_refused_by_the_driver() {
    let source =
        b"#define T vec2\nuniform T u_pair; uniform float u_list[2]; uniform sampler2D u_image;
        void main() { float sway = u_list[1]; gl_FragColor = texture2D(u_image, u_pair) * sway; }";
    let open = |uniforms| open([source, b""], &format!(", uniforms = {{ {uniforms} }}"), &[]);
    assert_refused(open("u_image = 'gone.png'"), &["`u_image`", "gone.png"]);
    for (uniforms, problem) in [
        ("u_list = 'p.png'", "declared as float[], and cannot be set to an image"),
        ("u_image = 1", "declared as sampler2D"),
        ("u_imag = 'p.png'", "did you mean `u_image`"),
        ("u_pair = 1", "declared as vec2"),
        ("u_pair = 'p.png'", "cannot be set to an image"),
        ("sway = 1", "unknown uniform `sway`"),
        ("'u_list[1]' = 1", "unknown uniform `u_list[1]`"),
    ] {
        assert_refused(headless().draw(open(uniforms).unwrap().scene_mut()), &["a.frag", problem]);
    }
}

#[test]
fn a_vertex_shader_gets_world_space_corners_and_the_nodes_transform() {
    let fragment = b"varying vec3 v_seen; void main() { gl_FragColor = vec4(v_seen, 1.0); }";
    let vertex = b"attribute vec4 a_position, a_color; varying vec3 v_seen; void main() {
        v_seen = vec3(CC_MVMatrix[3].x / 25.0, CC_NormalMatrix[0].x, a_color.b);
        gl_Position = CC_MVPMatrix * a_position; }";
    let keys = ", position = [5, -999], scale = [2.5, 9], color = [0, 0, 153]";
    // `CC_MVPMatrix` moves the corners a second time, as in the engine.
    let own = format!("{keys}, vertex_shader = 'b.frag'");
    assert_shows(&mut open([fragment, vertex], &own, &[]).unwrap(), 1, [0.0; 3]);

    let vertex = String::from_utf8_lossy(vertex).replace("CC_MVPMatrix", "CC_PMatrix");
    let again = ["frame = 1, node = 'n', call = 'set', shader = 'a.frag'"];
    let mut player = open([fragment, vertex.as_bytes()], &own, &again).unwrap();
    assert_shows(&mut player, 1, [0.2, 0.4, 0.6]);
    assert_shows(&mut player, 1, [0.2, 0.4, 0.6]);

    let mut without = open([fragment, b""], keys, &[]).unwrap();
    let drawn = headless().draw(without.scene_mut());
    // NVIDIA links a fragment shader that reads a varying which nothing writes.
    if drawn.is_err() || is_mesa(&headless()) {
        assert_refused(drawn, &["v_seen", "`vertex_shader`"]);
    }
    let mut broken = open([fragment, b"void main() { misspelt; }"], &own, &[]).unwrap();
    assert_refused(
        headless().draw(broken.scene_mut()),
        &["b.frag` failed", "vertex shader", "misspelt"],
    );
}

#[test]
fn the_drivers_log_comes_before_any_word_on_uniforms_and_has_only_true_faults() {
    let mut headless = headless();
    let meaningless = [
        ("uniform vec3 u_touch\nuniform float u_a;\nvoid main() {}", &["a.frag:2("][..]),
        ("\nunifrom float u_a;\nvoid main() {}", &["a.frag:2("]),
        ("uniform float u_a; float desktop = 1;\nvoid main() { sen; }", &["a.frag:2("]),
        ("\nvoid main() { gl_FragColor = cc_FragColor; }", &["`varying vec4 v_fragmentColor`"]),
        ("\r\rvoid main() { sen; }", &["a.frag:3("]),
        (
            "\nvoid mainImage(out vec4 c, in vec2 p) { c = vec4(iTime); }",
            &["Shadertoy", "`CC_Time.y`"],
        ),
    ];
    // These only break a rule, and NVIDIA's compiler is more lenient than Mesa's.
    let forbidden = [
        ("", &["`void main()` sets"][..]),
        ("uniform float u_a;\n#extension GL_NO_such : require\nvoid main() {}", &["a.frag:2("]),
        (
            "uniform float u_a; varying vec2 v_texCoord;\nvoid main() { v_texCoord.x += u_a; }",
            &["Copy a varying"],
        ),
    ];
    for &(source, parts) in meaningless.iter().chain(&forbidden) {
        let mut player = open([source.as_bytes(), b""], ", uniforms = { u_a = 1 }", &[]).unwrap();
        let drawn = headless.draw(player.scene_mut());
        let cause = drawn.as_ref().err().map(Error::root_cause);
        let has_compiled = !matches!(cause, Some(Error::Shader { .. }));
        if has_compiled && !is_mesa(&headless) && forbidden.contains(&(source, parts)) {
            continue;
        }
        let log = drawn.expect_err(source).to_string();
        assert_mentions(&log, &["a.frag", "failed in"]);
        assert!(!has_compiled, "{log}");
        if is_mesa(&headless) {
            assert_mentions(&log, parts);
            assert!(!log.contains("a.frag:1("), "{log}");
        }
    }
}

#[test]
fn the_matrices_of_other_releases_of_the_engine_draw_it_in_place() {
    let fragment =
        b"varying vec2 v_at; void main() { gl_FragColor = texture2D(CC_Texture0, v_at); }";
    let frame = |head: &str, matrix: &str| {
        let vertex = format!(
            "{head} attribute vec4 a_position; attribute vec2 a_texCoord; varying vec2 v_at;
            void main() {{ v_at = a_texCoord; gl_Position = {matrix} * a_position; }}"
        );
        let keys = ", vertex_shader = 'b.frag', position = [40, 9], rotation = 10";
        render(&mut open([fragment, vertex.as_bytes()], keys, &[]).unwrap(), 1, &mut headless())
    };
    let right = frame("", "CC_PMatrix");
    assert!(frame("uniform mat4 u_MVPMatrix;", "u_MVPMatrix") == right);
    assert!(frame("uniform mat4 u_PMatrix, u_MVMatrix;", "u_PMatrix * u_MVMatrix") == right);
    assert!(frame("", "CC_MultiViewPMatrix[0]") == right);
    assert!(frame("", "CC_MultiViewMVPMatrix[0]") == frame("", "CC_MVPMatrix"));
}

#[test]
fn each_sampler_of_one_file_has_its_own_look() {
    let source = b"uniform sampler2D a, b; void main() {
        vec2 at = vec2(624.5 / 480.0, 128.5 / 320.0);
        gl_FragColor = vec4(texture2D(CC_Texture0, at).g, texture2D(a, at).g, texture2D(b, at).g, 1.0); }";
    let keys = ", uniforms = { a = { file = 'p.png', wrap = 'repeat', filter = 'nearest' }, \
        b = { file = 'p.png', wrap = 'mirror', filter = 'nearest' } }";
    let image = open_picture(project("captures/images/pool.png"));
    let right = [479, 144, 335].map(|x| f32::from(image[(x, 128)][1]) / 255.0);
    assert_shows(&mut open([source, b""], keys, &[]).unwrap(), 1, right);
}
