//! `PhysicsRippleSprite` in scene files.

use super::{fix_quirks_key, mesh};
use crate::nodes::Grid;
use crate::nodes::physics_ripple::{AT, DEPTH, LOSS, STRENGTH, TOUCH_RADIUS, UPDATE_INTERVAL};
use crate::scene_file::{Args, Call, Key, NodeType, Sheet, TouchKind};
use crate::{Director, Node, PhysicsRippleSprite, PhysicsRippleSpriteConfig as Config, Result};
use glam::Vec2;

pub(crate) fn node_type() -> NodeType<PhysicsRippleSprite> {
    let touch_radius = Key::number(TOUCH_RADIUS)
        .whole()
        .default(5)
        .slider(1.0, 20.0)
        .help("cells, at strength 1; not 0");
    let interval = Key::number(UPDATE_INTERVAL)
        .default(1.0_f32 / 30.0)
        .slider(0.004, 0.1)
        .help("seconds between steps; not 0");
    let depth = Key::number(DEPTH).slider(0.0, 2048.0).help("how deep a drop dents the water");
    let drop = [
        Key::numbers(AT, 2),
        Key::number(STRENGTH).default(1).help("scales the radius"),
        depth.clone().optional(),
    ];

    NodeType::new("PhysicsRippleSprite", "A grid of heights under the wave equation.", |args, _| {
        PhysicsRippleSprite::create_with_texture(args.get("image")?, Config::default())
    })
    .textured()
    .setting(mesh::quad_count_key([16, 10]), |node, [quad_count_x, quad_count_y]: [usize; 2]| {
        node.set_config(Config { quad_count_x, quad_count_y, ..node.config() })
    })
    .setting(touch_radius, |node, touch_radius| {
        node.set_config(Config { touch_radius, ..node.config() })
    })
    .setting(interval, |node, update_interval| {
        node.set_config(Config { update_interval, ..node.config() })
    })
    .setting(
        Key::number(LOSS)
            .default(0.03125)
            .slider(0.0, 0.2)
            .help("the share of a height that a step loses"),
        PhysicsRippleSprite::set_loss,
    )
    .setting(depth.default(512), PhysicsRippleSprite::set_depth)
    .setter(fix_quirks_key(), PhysicsRippleSprite::set_fix_quirks)
    .call("add_ripple", drop, add_ripple)
    .command("reset", PhysicsRippleSprite::reset)
    .array("tex_coords", |node| {
        Some(mesh::tex_coord_array(&node.tex_coords(), node.config().quad_count_x))
    })
    .array("heights", heights)
    .height_field(heights)
    .wireframe(|node| {
        let grid = Grid::of_quads(node.config().quad_count_x, node.config().quad_count_y);
        Some(mesh::wireframe(
            grid,
            mesh::shifts(grid, &node.tex_coords(), node.base().content_size(), false),
        ))
    })
    .cells(mesh::cells)
    .on_touch(|node, touch| {
        // A light touch is narrower, unless that would leave it less than two cells wide.
        let light = touch.kind != TouchKind::Press && node.config().touch_radius >= 3;
        Some(
            Call::new("add_ripple")
                .with("at", touch.at)
                .with("strength", if light { 0.7 } else { 1.0 }),
        )
    })
    .drag_interval(0.03)
}

fn add_ripple(node: &mut PhysicsRippleSprite, args: &Args, _: &mut Director) -> Result<()> {
    let (at, strength) = (args.get::<Vec2>("at")?, args.get("strength")?);
    match args.optional("depth")? {
        Some(depth) => node.add_ripple_with_depth(at, strength, depth),
        None => node.add_ripple(at, strength),
    }
}

fn heights(node: &PhysicsRippleSprite) -> Option<Sheet<f32>> {
    Some(Sheet::new(node.config().quad_count_x + 2, node.heights().to_vec()))
}
