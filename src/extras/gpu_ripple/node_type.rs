//! `GpuRippleSprite` in scene files.

use super::settings::{DEFAULT_LIGHT, LIGHT, LIVE_MASK, RADIUS, Settings};
use super::{AT, Edges, GpuRippleSprite, STRENGTH};
use cocos_water::scene_file::{Call, Choice, Key, NodeType, TouchKind};
use cocos_water::{Error, Texture, Vec2, Vec3};

impl Choice for Edges {
    const NAMES: &[(&str, Self)] = &[("reflect", Self::Reflect), ("absorb", Self::Absorb)];
}

impl GpuRippleSprite {
    /// Its description for scene files.
    pub fn node_type() -> NodeType<Self> {
        let summary = "Ripples simulated and refracted on the GPU.";
        let light = Key::numbers(LIGHT, 3).default(DEFAULT_LIGHT.to_array()).slider(-1.0, 1.0);
        let mask = Key::picture("mask").optional().help("water where it is white; files only");
        let drop = [
            Key::numbers(AT, 2),
            Key::number(STRENGTH).default(1),
            Key::number(RADIUS).optional().help("points"),
        ];

        NodeType::new("GpuRippleSprite", summary, |args, _| {
            Self::create_with_texture(args.get("image")?)
        })
        .textured()
        .tinted(Self::sprite_mut)
        .settings(Settings::keys)
        .setting(light.help("towards the light"), |node, direction: Vec3| node.set_light(direction))
        .setting(mask, |node, mask| node.set_mask(Some(mask)))
        .call("add_ripple", drop, |node, args, _| {
            let at: Vec2 = args.get("at")?;
            node.add_ripple(at, args.get("strength")?, args.optional("radius")?)
        })
        .command("reset", Self::reset)
        .array("heights", |node| node.heights().cloned())
        .height_field(|node| node.heights().cloned())
        .check(|args| match args.optional::<Texture>("mask") {
            Ok(_) => Ok(()),
            Err(_) => Err(Error::invalid(LIVE_MASK)),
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
            let call = Call::new("add_ripple").with("at", touch.at);
            Some(call.with("strength", strength).with("radius", radius))
        })
        .wake(5.0)
    }
}
