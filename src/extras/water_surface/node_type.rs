//! `WaterSurface` in scene files.

use super::draw::MOST_VIEWS;
use super::look::{FOAM, REFLECTION, REFRACTION, SKY, VISIBILITY};
use super::{AMOUNT, DAMPING, DIFFUSION, SPRAY, SWELL, WIDTH, WaterLook, WaterSurface, X};
use cocos_water::scene_file::{Call, Key, NodeType, Sheet, TouchKind};
use cocos_water::{Limit, Texture};

impl WaterSurface {
    /// Its description for scene files.
    pub fn node_type() -> NodeType<Self> {
        let usual = WaterLook::default();
        let color = |name, default: [u8; 3], help| {
            Key::color(name).default(default.map(i32::from)).help(help)
        };
        let number = |limit, default: f32, [least, most]: [f32; 2], help| {
            Key::number(limit).default(default).slider(least, most).help(help)
        };
        let damping = number(
            Limit::new("damping", 0.0, 1.0),
            DAMPING,
            [0.9, 1.0],
            "the share of a height that survives a step",
        );
        // Within these two ranges the waves are always stable.
        let diffusion =
            number(Limit::new("diffusion", 0.34, 1.0), DIFFUSION, [0.4, 1.0], "lower is faster");
        let splash = [
            Key::number(X).help("in node space"),
            Key::number(AMOUNT)
                .help("a kick upwards, in points a step; it travels several times as far"),
            Key::number(WIDTH).default(0).help("points to spread it over"),
        ];
        let heights = |node: &Self| Some(Sheet::row(node.heights().collect()).with_unit("points"));

        NodeType::new(
            "WaterSurface",
            "Side-view water that refracts and mirrors its children.",
            |args, _| Self::create(args.get("bounds")?, args.get("count")?),
        )
        .key(
            Key::numbers(Limit::new("bounds", -1e9, 1e9), 4)
                .help("x, y, width and height of the water at rest"),
        )
        .key(
            Key::number(Limit::new("count", 2.0, 4_194_304.0)).whole().default(120).help("columns"),
        )
        .setting(damping, |node, damping| {
            node.waves.set_damping_and_diffusion(damping, node.waves.diffusion())
        })
        .setting(diffusion, |node, diffusion| {
            node.waves.set_damping_and_diffusion(node.waves.damping(), diffusion)
        })
        .setter(
            color("shallow_color", usual.shallow_color, "just under the surface"),
            |node, it| node.look.shallow_color = it,
        )
        .setter(color("deep_color", usual.deep_color, "what it deepens to"), |node, it| {
            node.look.deep_color = it
        })
        .setter(
            number(VISIBILITY, usual.visibility, [10.0, 500.0], "points down to half the light"),
            |node, it| node.look.visibility = it,
        )
        .setter(
            number(REFRACTION, usual.refraction, [0.0, 30.0], "points of bending"),
            |node, it| node.look.refraction = it,
        )
        .setter(
            number(REFLECTION, usual.reflection, [0.0, 1.0], "the mirror image's share"),
            |node, it| node.look.reflection = it,
        )
        .setter(
            number(FOAM, usual.foam, [0.0, 10.0], "its width on calm water, in points"),
            |node, it| node.look.foam = it,
        )
        .setter(color("foam_color", usual.foam_color, "of the foam"), |node, it| {
            node.look.foam_color = it
        })
        .setter(
            number(SKY, usual.sky, [0.0, 500.0], "the least height that is mirrored"),
            |node, it| node.look.sky = it,
        )
        .setting(
            number(SWELL, 0.0, [0.0, 30.0], "points that idle water rolls by"),
            Self::set_swell,
        )
        .setting(
            number(SPRAY, 0.0, [0.0, 3.0], "droplets from a splash; 1 is natural"),
            Self::set_spray,
        )
        .call("make_splash_at", splash.clone(), |node, args, _| {
            node.waves.make_splash(args.get("x")?, args.get("amount")?, args.get("width")?)
        })
        .call("make_raindrop", splash, |node, args, _| {
            node.make_raindrop(args.get("x")?, args.get("amount")?, args.get("width")?)
        })
        .command("reset", Self::reset)
        .cells(|args| Ok(2 * args.get::<usize>("count")?))
        .memory(|_, stage| Ok(u64::from(MOST_VIEWS) * Texture::bytes_for(stage.size_in_pixels())))
        .array("heights", heights)
        .height_field(heights)
        .wireframe(|node| {
            let mut vertices = node.waves.vertices();
            vertices.iter_mut().skip(1).step_by(2).for_each(|top| top.y += node.swell_at(top.x));
            Some(Sheet::new(2, vertices))
        })
        .on_touch(|node, touch| {
            let amount = match touch.kind {
                TouchKind::Press => -5.0,
                TouchKind::Rain => -1.2 * touch.size,
                TouchKind::Drag => -0.3,
                _ if (touch.at.y - node.height_at(touch.at.x).ok()?).abs() < 40.0 => -0.08,
                _ => return None,
            };
            let (bounds, width) = (node.waves.bounds(), 9.0 * node.waves.dx().abs());
            let is_rain = touch.kind == TouchKind::Rain;
            let call = Call::new(if is_rain { "make_raindrop" } else { "make_splash_at" })
                .with("x", touch.at.x)
                .with("amount", amount)
                .with("width", width);
            (0.0..=1.0).contains(&((touch.at.x - bounds.origin.x) / bounds.size.x)).then_some(call)
        })
        .wake(8.0)
    }
}
