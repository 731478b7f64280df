//! One budget covers all that a scene can allocate, and is checked before anything is.

use crate::support::*;
use cocos_water::scene_file::{Args, NodeType, Registry, SceneFile};
use cocos_water::{Limit, Result, Sprite};

fn many(count: usize, table: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| format!("{{ {} }},", table(number))).collect()
}

fn load_with(registry: &Registry, nodes: &str, events: &str) -> Result<SceneFile> {
    let text =
        format!("version = 1\nsize = [64, 48]\nframes = 999\nnode = [{nodes}]\nevent = [{events}]");
    SceneFile::parse(&text, project("captures/images/s.toml"), registry)
}

fn load(nodes: &str, events: &str) -> Result<SceneFile> {
    load_with(&Registry::builtin(), nodes, events)
}

const MESH: &str = "type = 'PhysicsRippleSprite', image = 'small.png'";

#[test]
fn whatever_grows_later_counts_from_the_start() {
    let grid = "call = 'liquid', duration = 1, waves = 1, amplitude = 1, grid_size = [2048, 2048]";
    for (count, node, event, total) in [
        (8, MESH, "call = 'set', quad_count = [4096, 4096]", "8193 MiB"),
        (
            8,
            "type = 'GpuRippleSprite', image = 'small.png'",
            "call = 'set', resolution = 4096",
            "8193 MiB",
        ),
        (40, "type = 'NodeGrid'", grid, "10243 MiB"),
        (20, "type = 'RenderTexture', size = [8192, 8192]", "call = 'set'", "10241 MiB"),
    ] {
        let nodes = many(count, |number| format!("name = 'n{number}', {node}"));
        let events = many(count, |number| format!("frame = 500, node = 'n{number}', {event}"));
        assert_refused(load(&nodes, &events), &[total, "the limit is 7168 MiB"]);
    }
}

#[test]
fn nodes_that_take_turns_count_once() {
    let meshes = |lifetime| {
        many(20, |n| {
            format!(
                "name = 'n{n}', {MESH}, quad_count = [4096, 4096], added = {n}, removed = {}",
                n + lifetime
            )
        })
    };
    assert!(load(&meshes(3), "").is_ok());
    assert_refused(load(&meshes(9), ""), &["the limit is 7168 MiB"]);
}

#[test]
fn a_custom_node_declares_its_share() {
    let mut registry = Registry::builtin();
    let hog = NodeType::new("Hog", "", |_, _| Ok(Sprite::create_with_texture(plain(1, 1, [0; 3]))));
    registry.register(hog.memory(|_, _| Ok(u64::MAX))).unwrap();
    assert_refused(
        load_with(&registry, &many(2, |n| format!("name = '{n}', type = 'Hog'")), ""),
        &["the limit is 7168 MiB"],
    );
}

#[test]
fn an_error_from_check_or_from_cells_refuses_the_first_keys_and_a_later_set() {
    fn upright(args: &Args) -> Result<()> {
        Limit::new("tilt", 0.0, 0.0).check(args.optional("rotation")?.unwrap_or(0.0)).map(drop)
    }
    let new = |name| NodeType::new(name, "", |_, _| Ok(Sprite::create_with_texture(pool())));
    let mut registry = Registry::builtin();
    registry.register(new("A").check(upright)).unwrap();
    registry.register(new("B").cells(|args| upright(args).map(|()| 1))).unwrap();
    for name in ["A", "B"] {
        let node = |rotation| format!("{{ name = 'n', type = '{name}', rotation = {rotation} }}");
        let set = "{ frame = 500, node = 'n', call = 'set', rotation = 9 }";
        assert!(load_with(&registry, &node(0), "").is_ok());
        assert_refused(load_with(&registry, &node(9), ""), &["s.toml:4", "tilt"]);
        assert_refused(load_with(&registry, &node(0), set), &["s.toml:5", "tilt"]);
    }
}

#[test]
fn a_set_that_would_fail_is_found_at_load() {
    let waves =
        "type = 'Waves1DNode', bounds = [0, 0, 9, 9], count = 4, damping = 0.9, diffusion = 0.9";
    for (node, set, named) in [
        (MESH, "quad_count = [65536, 65536]", "65536 x 65536"),
        (MESH, "touch_radius = 0", "touch_radius"),
        (waves, "diffusion = 0.1", "diffusion"),
    ] {
        let event = format!("{{ frame = 500, node = 'n', call = 'set', {set} }}");
        assert_refused(load(&format!("{{ name = 'n', {node} }}"), &event), &["s.toml:5", named]);
    }
}

/// The files have headers and no pixels, so to decode any of them would be another error.
#[test]
fn images_are_counted_from_their_headers_and_once_for_all_spellings() {
    let folder = tempfile::tempdir().unwrap();
    let sprites = |path: &dyn Fn(usize) -> String| {
        many(5, |n| {
            format!(
                "name = '{n}', type = 'Sprite', image = '{}/{}'",
                folder.path().display(),
                path(n)
            )
        })
    };
    (0..5).for_each(|n| {
        std::fs::write(folder.path().join(n.to_string()), "P6 8192 8192 255 ").unwrap()
    });
    assert_refused(load(&sprites(&|n| n.to_string()), ""), &["335544320 pixels", "268435456"]);

    let (root, shader) = (folder.path().display(), "uniform sampler2D u_1, u_2, u_3, u_4;");
    std::fs::write(folder.path().join("a.frag"), shader).unwrap();
    let samplers = (1..5).map(|n| format!("u_{n} = '{root}/{n}'")).collect::<Vec<_>>().join(", ");
    let node = format!(
        "{{ name = 'n', type = 'ShaderSprite', image = '{root}/0', shader = '{root}/a.frag', uniforms = {{ {samplers} }} }}"
    );
    assert_refused(load(&node, ""), &["335544320 pixels"]);

    std::fs::create_dir(folder.path().join("a")).unwrap();
    assert_refused(load(&sprites(&|n| "a/../".repeat(n) + "0"), ""), &["cannot decode"]);
}
