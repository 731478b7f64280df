//! `Waves1DNode` in scene files.

use super::fix_quirks_key;
use crate::nodes::waves_1d::{AMOUNT, BOUNDS, COUNT, OPACITY, SPLASH_X, WIDTH};
use crate::scene_file::{Args, Call, Key, NodeType, Sheet, Touch, TouchKind};
use crate::{Director, Limit, Result, Waves1DNode};

pub(crate) fn node_type() -> NodeType<Waves1DNode> {
    let damping = Key::number(Limit::finite("damping"))
        .slider(0.9, 1.0)
        .help("the share of a height that survives a step, up to 1");
    let diffusion = Key::number(Limit::finite("diffusion"))
        .slider(0.4, 1.0)
        .help("the share that a column keeps, from 1/3 (fast) to 1");
    let step_rate = Key::number(Limit::new("step_rate", 0.0, 1e6)).default(0).slider(0.0, 240.0);
    let splash = [
        Key::number(SPLASH_X),
        Key::number(AMOUNT).optional().help("points up; random, from -20 to 20, if left out"),
        Key::number(WIDTH).default(0).help("points to spread it over"),
    ];

    NodeType::new("Waves1DNode", "Water seen from the side.", |args, _| {
        Waves1DNode::init_with_bounds(
            args.get("bounds")?,
            args.get("count")?,
            args.get("damping")?,
            args.get("diffusion")?,
        )
    })
    .key(Key::numbers(BOUNDS, 4).help("x, y, width and height of the water at rest"))
    .key(Key::number(COUNT).whole().help("columns"))
    .setting(damping, |node, damping| node.set_damping_and_diffusion(damping, node.diffusion()))
    .setting(diffusion, |node, diffusion| node.set_damping_and_diffusion(node.damping(), diffusion))
    .setter(
        Key::numbers(Limit::new("color", 0.0, 255.0), 3).whole().default([105, 193, 212]),
        Waves1DNode::set_color,
    )
    .setting(Key::number(OPACITY).default(76.5), Waves1DNode::set_opacity)
    .setting(step_rate.help("steps a second; 0 is one step a draw"), |node, rate: f32| {
        node.set_step_rate((rate > 0.0).then_some(rate))
    })
    .setter(fix_quirks_key(), Waves1DNode::set_fix_quirks)
    .call("make_splash_at", splash, make_splash_at)
    .command("reset", Waves1DNode::reset)
    .array("heights", heights)
    .height_field(heights)
    .wireframe(|node| Some(Sheet::new(2, node.vertices())))
    .cells(|args| args.get("count"))
    .on_touch(on_touch)
    .drag_interval(0.03)
}

fn heights(node: &Waves1DNode) -> Option<Sheet<f32>> {
    Some(Sheet::row(node.heights().to_vec()))
}

fn make_splash_at(node: &mut Waves1DNode, args: &Args, director: &mut Director) -> Result<()> {
    let (x, width) = (args.get("x")?, args.get("width")?);
    match args.optional("amount")? {
        Some(amount) => node.make_splash(x, amount, width),
        None if width == 0.0 => node.make_splash_at(x, director.random()),
        None => node.make_splash(x, f64::from(director.random().minus1_1()) * 20.0, width),
    }
}

/// A random splash can be too small to see, so a touch makes an exact one.
fn on_touch(node: &Waves1DNode, touch: &Touch) -> Option<Call> {
    let (bounds, dx) = (node.bounds(), node.dx());
    let from_left = touch.at.x - bounds.origin.x;
    let amount = match touch.kind {
        TouchKind::Press => -9.0,
        TouchKind::Drag => -2.0,
        TouchKind::Rain => -3.0,
    };
    // Half a column more turns the listing's truncation into the nearest column.
    let x = from_left + dx / 2.0 - node.splash_x(0.0);
    let call = Call::new("make_splash_at")
        .with("x", x)
        .with("amount", amount)
        .with("width", 5.0 * dx.abs());
    (0.0..=1.0).contains(&(from_left / bounds.size.x)).then_some(call)
}
