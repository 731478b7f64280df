//! `WaterSurface` in scene files.

use super::draw::MOST_VIEWS;
use super::{AMOUNT, DAMPING, DIFFUSION, Motion, WIDTH, WaterLook, WaterSurface, X};
use cocos_water::scene_file::{Call, Key, NodeType, Sheet, TouchKind};
use cocos_water::{Limit, Texture};

impl WaterSurface {
    /// Its description for scene files.
    pub fn node_type() -> NodeType<Self> {
        let summary = "Side-view water that refracts and mirrors its children.";
        let bounds = Key::numbers(Limit::new("bounds", -1e9, 1e9), 4);
        let count = Key::number(Limit::new("count", 2.0, 4_194_304.0)).whole().default(120);
        // Within these two ranges the waves are always stable.
        let damping = Key::number(Limit::new("damping", 0.0, 1.0)).default(DAMPING);
        let diffusion = Key::number(Limit::new("diffusion", 0.34, 1.0)).default(DIFFUSION);
        let damping = damping.slider(0.9, 1.0).help("the share of a height that survives a step");
        let diffusion = diffusion.slider(0.4, 1.0).help("lower is faster");
        let splash = [
            Key::number(X).help("in node space"),
            Key::number(AMOUNT)
                .help("a kick upwards, in points a step; it travels several times as far"),
            Key::number(WIDTH).default(0).help("points to spread it over"),
        ];
        let heights = |node: &Self| Some(Sheet::row(node.heights().collect()).with_unit("points"));

        NodeType::new("WaterSurface", summary, |args, _| {
            Self::create(args.get("bounds")?, args.get("count")?)
        })
        .key(bounds.help("x, y, width and height of the water at rest"))
        .key(count.help("columns"))
        .setting(damping, |node, damping| {
            node.waves.set_damping_and_diffusion(damping, node.waves.diffusion())
        })
        .setting(diffusion, |node, diffusion| {
            node.waves.set_damping_and_diffusion(node.waves.damping(), diffusion)
        })
        .settings(WaterLook::keys)
        .settings(Motion::keys)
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
