//! `RippleEffectSprite` in scene files.

use super::fix_quirks_key;
use crate::nodes::ripple_effect::{CENTER, RANGE, SPEED};
use crate::scene_file::{Call, Key, NodeType, Sheet, TouchKind};
use crate::{Limit, Node, RippleEffectSprite, Textured};
use glam::Vec2;

pub(crate) fn node_type() -> NodeType<RippleEffectSprite> {
    let at = Key::numbers(Limit::new("at", CENTER.min(), CENTER.max()), 2)
        .optional()
        .help("moves the centre first");
    NodeType::new("RippleEffectSprite", "One ring from a fragment shader.", |args, _| {
        Ok(RippleEffectSprite::init_with_texture(args.get("image")?))
    })
    .textured()
    .tinted(RippleEffectSprite::sprite_mut)
    .setting(
        Key::numbers(CENTER, 2).optional().help("in points; the middle if left out"),
        |node, center| node.set_center(Some(center)),
    )
    .setting(
        Key::number(SPEED).default(0.25).slider(0.0, 2.0).help("the ring lasts 1 / speed seconds"),
        RippleEffectSprite::set_speed,
    )
    .setting(
        Key::number(RANGE)
            .default(0.02)
            .slider(0.0, 0.1)
            .help("half of the ring's width, and its strength"),
        RippleEffectSprite::set_range,
    )
    .setter(fix_quirks_key(), RippleEffectSprite::set_fix_quirks)
    .call("fire", [at], |node, args, _| {
        if let Some(at) = args.optional("at")? {
            node.set_center(Some(at))?;
        }
        node.fire();
        Ok(())
    })
    .command("reset", RippleEffectSprite::fire)
    .array("uniforms", |node| Some(Sheet::row(node.uniforms().into())))
    .wireframe(|node| {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
        Some(Sheet::new(2, corners.map(|corner| corner * node.base().content_size()).into()))
    })
    .height_field(|node| Some(ring_heights(node)))
    .on_touch(|node, touch| {
        let fires =
            touch.kind == TouchKind::Press || touch.kind == TouchKind::Rain && node.is_at_rest();
        fires.then(|| Call::new("fire").with("at", touch.at))
    })
}

/// The shader's `waveHeight` on a coarse grid.
fn ring_heights(node: &RippleEffectSprite) -> Sheet<f32> {
    const COLUMNS: usize = 192;
    const ROWS: usize = 128;
    let ([distance, range], center, stretch) =
        (node.uniforms(), node.center_coordinate(), node.stretch());
    let height = |cell: usize| {
        let coordinate = Vec2::new(
            (cell % COLUMNS) as f32 / COLUMNS as f32,
            1.0 - (cell / COLUMNS) as f32 / ROWS as f32,
        );
        let behind_ring = distance - ((coordinate - center) * stretch).length();
        (behind_ring * 2.0).cos() * (range - behind_ring.abs()).max(0.0) * 2.0
    };
    Sheet::new(COLUMNS, (0..COLUMNS * ROWS).map(height).collect())
}
