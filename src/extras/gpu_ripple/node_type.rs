//! `GpuRippleSprite` in scene files.

use super::settings::{
    DAMPING, DEFAULT_RESOLUTION, DEFAULTS, HIGHLIGHT, LIGHT, RADIUS, REBOUNDS, REFRACTION,
    RESOLUTION, SPEED, SPRING,
};
use super::{AT, Edges, GpuRippleSprite, STRENGTH};
use cocos_water::scene_file::{Call, Choice, Key, NodeType, TouchKind};
use cocos_water::{Error, Limit, Texture, Vec2, Vec3};

impl Choice for Edges {
    const NAMES: &[(&str, Self)] = &[("reflect", Self::Reflect), ("absorb", Self::Absorb)];
}

impl GpuRippleSprite {
    /// Its description for scene files.
    pub fn node_type() -> NodeType<Self> {
        let number = |limit: Limit, default: f32, most: f32, help| {
            Key::number(limit).default(default).slider(limit.min().max(0.0), most).help(help)
        };
        let resolution =
            number(RESOLUTION, DEFAULT_RESOLUTION as f32, 1024.0, "cells along the longer side")
                .whole();
        let light = Key::numbers(LIGHT, 3)
            .default(DEFAULTS.light.to_array())
            .slider(-1.0, 1.0)
            .help("towards the light");
        let drop = [
            Key::numbers(AT, 2),
            Key::number(STRENGTH).default(1),
            Key::number(RADIUS).optional().help("points"),
        ];

        NodeType::new(
            "GpuRippleSprite",
            "Ripples simulated and refracted on the GPU.",
            |args, _| Self::create_with_texture(args.get("image")?),
        )
        .textured()
        .tinted(Self::sprite_mut)
        .setting(resolution, Self::set_resolution)
        .setting(number(SPEED, DEFAULTS.speed, 400.0, "points a second"), Self::set_speed)
        .setting(
            number(DAMPING, DEFAULTS.damping, 5.0, "how fast waves die, per second"),
            Self::set_damping,
        )
        .setting(
            number(SPRING, DEFAULTS.spring, 40.0, "the swing back to level, in radians a second"),
            Self::set_spring,
        )
        .setting(number(RADIUS, DEFAULTS.radius, 50.0, "of a drop, in points"), Self::set_radius)
        .setting(
            number(REBOUNDS, DEFAULTS.rebounds as f32, 16.0, "of a drop; two make a ring").whole(),
            Self::set_rebounds,
        )
        .setting(
            number(REFRACTION, DEFAULTS.refraction, 200.0, "points of shift at slope 1"),
            Self::set_refraction,
        )
        .setting(
            number(HIGHLIGHT, DEFAULTS.highlight, 3.0, "the strength of glints and shading"),
            Self::set_highlight,
        )
        .setting(light, |node, direction: Vec3| node.set_light(direction))
        .setter(
            Key::one_of::<Edges>("edges").default(Edges::default()).help("what they do to a wave"),
            Self::set_edges,
        )
        .setting(
            Key::picture("mask").optional().help("water where it is white; files only"),
            |node, mask| node.set_mask(Some(mask)),
        )
        .setter(
            Key::flag("read_back")
                .default(false)
                .help("keeps the heights for the viewer and for captures, slowly"),
            Self::set_read_back,
        )
        .call("add_ripple", drop, |node, args, _| {
            node.add_ripple(
                args.get::<Vec2>("at")?,
                args.get("strength")?,
                args.optional("radius")?,
            )
        })
        .command("reset", Self::reset)
        .array("heights", |node| node.heights().cloned())
        .height_field(|node| node.heights().cloned())
        .check(|args| {
            let live =
                |_| Error::invalid("`mask` must be a picture, not another node's live texture");
            args.optional::<Texture>("mask").map(|_| ()).map_err(live)
        })
        .cells(|args| Ok(args.get::<usize>("resolution")?.pow(2)))
        .on_touch(|node, touch| {
            let (strength, size) = match touch.kind {
                TouchKind::Press => (1.3, 1.15),
                TouchKind::Drag => (0.125, 1.0),
                TouchKind::Hover => (0.02, 1.0),
                _ => (0.8, 0.9 * touch.size),
            };
            let radius = (node.settings.radius * size).clamp(RADIUS.min(), RADIUS.max());
            Some(
                Call::new("add_ripple")
                    .with("at", touch.at)
                    .with("strength", strength)
                    .with("radius", radius),
            )
        })
        .wake(5.0)
    }
}
