//! `PgeRippleSprite` in scene files.

use super::shape::{CYCLE, LIFESPAN, RADIUS};
use super::{PgeRippleSprite, RippleShape, STRENGTH};
use crate::base::Result;
use crate::nodes::fix_quirks_key;
use crate::nodes::mesh::{self, AT};
use crate::scene::{Director, Textured};
use crate::scene_file::{Args, Call, Choice, Key, NodeType, Sheet, TouchKind};
use crate::translation::pge_ripple_sprite::{self as listing, RippleType};
use glam::Vec2;

impl Choice for RippleType {
    const NAMES: &[(&str, Self)] =
        &[("water", Self::Water), ("gel", Self::Gel), ("rubber", Self::Rubber)];
}

impl PgeRippleSprite {
    /// Its description for scene files.
    pub fn node_type() -> NodeType<Self> {
        let quad_count = mesh::quad_count_key([
            listing::RIPPLE_DEFAULT_QUAD_COUNT_X,
            listing::RIPPLE_DEFAULT_QUAD_COUNT_Y,
        ])
        .default_on_iphone(listing::IPHONE_QUAD_COUNT);
        let reflections = Key::flag("reflections")
            .default(listing::RIPPLE_BOUNCE)
            .help("from the window's sides");
        let radius = Key::number(RADIUS).slider(20.0, 1000.0).help("points that a ripple travels");
        let cycle = Key::number(CYCLE).slider(0.05, 1.0).help("seconds from crest to crest");
        let lifespan = Key::number(LIFESPAN).slider(0.2, 8.0).help("seconds that a ripple lasts");
        let ripple = [
            Key::numbers(AT, 2),
            Key::one_of::<RippleType>("ripple_type").default(RippleType::Water),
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
        .setting(quad_count, |node, [across, up]: [usize; 2]| node.set_quad_count(across, up))
        .setter(reflections, PgeRippleSprite::set_reflections)
        .setter(radius.default(usual.radius()), |node, radius| node.listing.radius = radius)
        .setter(cycle.default(usual.cycle()), |node, cycle| node.listing.ripple_cycle = cycle)
        .setter(lifespan.default(usual.lifespan()), |node, span| node.listing.lifespan = span)
        .setter(fix_quirks_key(), PgeRippleSprite::set_fix_quirks)
        .call("add_ripple", ripple, add_ripple)
        .call("set_inverse", [Key::flag("inverse")], |node, args, _| {
            args.get("inverse").map(|inverse| node.set_inverse(inverse))
        })
        .command("reset", PgeRippleSprite::reset)
        .array("tex_coords", |node| Some(mesh::tex_coord_array(&node.tex_coords(), node.grid())))
        // The vertices never move, so the wireframe shows where the image under each has gone.
        .wireframe(|node| Some(shifts(node, |place, shift| (place - shift) / units_a_point(node))))
        .height_field(|node| Some(pushes(node)))
        .cells(mesh::cells)
        .on_touch(|node, touch| {
            // Strength 2 is that of Birkemose's demo.
            let strength = if touch.kind == TouchKind::Rain { 0.6 * touch.size } else { 2.0 };
            let at = touch.at * units_a_point(node);
            let call =
                Call::new("add_ripple").with("at", at).with("ripple_type", RippleType::Water);
            let is_inside = at == at.clamp(Vec2::ZERO, node.texture().content_size());
            is_inside.then(|| call.with("strength", strength))
        })
    }
}

fn add_ripple(node: &mut PgeRippleSprite, args: &Args, _: &mut Director) -> Result<()> {
    let usual = node.ripple_shape();
    let shape = RippleShape::new(
        args.optional("radius")?.unwrap_or(usual.radius()),
        args.optional("cycle")?.unwrap_or(usual.cycle()),
        args.optional("lifespan")?.unwrap_or(usual.lifespan()),
    )?;
    let at: Vec2 = args.get("at")?;
    node.add_ripple_with_shape(at, args.get("ripple_type")?, args.get("strength")?, shape)
}

fn units_a_point(node: &PgeRippleSprite) -> f32 {
    if node.is_birkemoses() { node.texture().content_scale() } else { 1.0 }
}

/// How far from itself each vertex reads the image. It is positive away from a ripple's centre, and
/// where several ripples overlap, the one most in line with the shift decides.
fn pushes(node: &PgeRippleSprite) -> Sheet<f32> {
    let push = |place: Vec2, shift: Vec2| {
        let outwards = (node.listing.ripple_list.iter())
            .filter(|ripple| place.distance(ripple.center) <= ripple.current_radius)
            .map(|ripple| (place - ripple.center).normalize_or_zero().dot(shift))
            .max_by(|a, b| a.abs().total_cmp(&b.abs()));
        outwards.map_or(0.0, |outwards| shift.length().copysign(outwards) / units_a_point(node))
    };
    shifts(node, push).with_unit("points of outward push")
}

fn shifts<T>(node: &PgeRippleSprite, show: impl Fn(Vec2, Vec2) -> T) -> Sheet<T> {
    mesh::shifts(node.grid(), &node.tex_coords(), node.texture(), node.get_inverse(), show)
}
