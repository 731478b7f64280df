//! `PgeRippleSprite` in scene files.

use super::{fix_quirks_key, mesh};
use crate::nodes::Grid;
use crate::nodes::pge_ripple::{AT, CYCLE, LIFESPAN, RADIUS, STRENGTH};
use crate::scene_file::{Args, Call, Key, NodeType, Sheet, TouchKind};
use crate::{Director, Node, PgeRippleSprite, Result, RippleShape, RippleType};
use glam::Vec2;

pub(crate) fn node_type() -> NodeType<PgeRippleSprite> {
    let radius = Key::number(RADIUS).slider(20.0, 1000.0).help("points that a ripple travels");
    let cycle = Key::number(CYCLE).slider(0.05, 1.0).help("seconds from crest to crest");
    let lifespan = Key::number(LIFESPAN).slider(0.2, 8.0).help("seconds that a ripple lasts");
    let ripple = [
        Key::numbers(AT, 2),
        Key::choice("ripple_type", &["rubber", "gel", "water"]).default("water"),
        Key::number(STRENGTH).default(1),
        radius.clone().optional(),
        cycle.clone().optional(),
        lifespan.clone().optional(),
    ];
    let usual = RippleShape::default();

    NodeType::new("PgeRippleSprite", "Sine ripples on a mesh.", |args, _| {
        Ok(PgeRippleSprite::create_with_texture(args.get("image")?))
    })
    .textured()
    .setting(mesh::quad_count_key([32, 16]), |node, [across, up]: [usize; 2]| {
        node.set_quad_count(across, up)
    })
    .setter(
        Key::flag("reflections").default(false).help("echoes from the sides"),
        PgeRippleSprite::set_reflections,
    )
    .setting(radius.default(usual.radius()), |node, radius| {
        reshape(node, [Some(radius), None, None])
    })
    .setting(cycle.default(usual.cycle()), |node, cycle| reshape(node, [None, Some(cycle), None]))
    .setting(lifespan.default(usual.lifespan()), |node, lifespan| {
        reshape(node, [None, None, Some(lifespan)])
    })
    .setter(fix_quirks_key(), PgeRippleSprite::set_fix_quirks)
    .call("add_ripple", ripple, add_ripple)
    .call("set_inverse", [Key::flag("inverse")], |node, args, _| {
        args.get("inverse").map(|inverse| node.set_inverse(inverse))
    })
    .command("reset", PgeRippleSprite::reset)
    .array("tex_coords", |node| {
        Some(mesh::tex_coord_array(&node.tex_coords(), node.get_quad_count_x()))
    })
    .wireframe(|node| Some(mesh::wireframe(grid(node), shifts(node))))
    .height_field(|node| {
        Some(Sheet::new(
            grid(node).columns,
            shifts(node).map(|(_, shift)| shift.length()).collect(),
        ))
    })
    .cells(mesh::cells)
    .on_touch(|_, touch| {
        // Strength 2 is that of Birkemose's demo.
        let strength = if touch.kind == TouchKind::Rain { 0.6 } else { 2.0 };
        Some(
            Call::new("add_ripple")
                .with("at", touch.at)
                .with("ripple_type", "water")
                .with("strength", strength),
        )
    })
}

fn add_ripple(node: &mut PgeRippleSprite, args: &Args, _: &mut Director) -> Result<()> {
    let ripple_type = match args.get::<String>("ripple_type")?.as_str() {
        "rubber" => RippleType::Rubber,
        "gel" => RippleType::Gel,
        _ => RippleType::Water,
    };
    let shape = shape_with(
        node,
        [args.optional("radius")?, args.optional("cycle")?, args.optional("lifespan")?],
    )?;
    node.add_ripple_with_shape(args.get::<Vec2>("at")?, ripple_type, args.get("strength")?, shape)
}

fn shape_with(
    node: &PgeRippleSprite,
    [radius, cycle, lifespan]: [Option<f32>; 3],
) -> Result<RippleShape> {
    let shape = node.ripple_shape();
    RippleShape::new(
        radius.unwrap_or(shape.radius()),
        cycle.unwrap_or(shape.cycle()),
        lifespan.unwrap_or(shape.lifespan()),
    )
}

fn reshape(node: &mut PgeRippleSprite, changes: [Option<f32>; 3]) -> Result<()> {
    shape_with(node, changes).map(|shape| node.set_ripple_shape(shape))
}

fn grid(node: &PgeRippleSprite) -> Grid {
    Grid::of_quads(node.get_quad_count_x(), node.get_quad_count_y())
}

fn shifts(node: &PgeRippleSprite) -> impl Iterator<Item = (Vec2, Vec2)> {
    mesh::shifts(grid(node), &node.tex_coords(), node.base().content_size(), node.get_inverse())
}
