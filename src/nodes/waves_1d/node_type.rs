//! `Waves1DNode` in scene files.

use super::{AMOUNT, BOUNDS, COUNT, DIFFUSION, OPACITY, WIDTH, Waves1DNode, X, check_stable};
use crate::base::clock::STEP_RATE;
use crate::base::{Limit, Result};
use crate::nodes::fix_quirks_key;
use crate::scene::Director;
use crate::scene_file::{Args, Call, Key, NodeType, Sheet, Touch, TouchKind};
use crate::translation::waves_1d_node::{ALPHA, COLOR, SPLASH};

impl Waves1DNode {
    /// Its description for scene files.
    pub fn node_type() -> NodeType<Self> {
        let damping = Key::number(Limit::new("damping", -1.0 / 3.0, 1.0))
            .slider(0.9, 1.0)
            .help("the share of a height that survives a step");
        let diffusion = Key::number(DIFFUSION)
            .slider(0.4, 1.0)
            .help("the share that a column keeps; stable from about 1/3 (fast) to 1");
        let color = Key::color("color").default(COLOR).help("of the water");
        let opacity = Key::number(OPACITY).default(ALPHA * 255.0).help("0 is clear");
        let step_rate = Key::number(Limit::new("step_rate", 0.0, STEP_RATE.max()))
            .default(0)
            .slider(0.0, 240.0)
            .help("steps a second; 0 is one step in each draw");
        let splash = [
            Key::number(X).help("from the left of the bounds"),
            Key::number(AMOUNT).optional().help("points up; random, from -20 to 20, if left out"),
            Key::number(WIDTH).default(0).help("points to spread it over"),
        ];
        let heights =
            |node: &Waves1DNode| Some(Sheet::row(node.heights().to_vec()).with_unit("points"));

        NodeType::new("Waves1DNode", "Water seen from the side.", |args, _| {
            let (bounds, count) = (args.get("bounds")?, args.get("count")?);
            Waves1DNode::init_with_bounds(
                bounds,
                count,
                args.get("damping")?,
                args.get("diffusion")?,
            )
        })
        .key(Key::numbers(BOUNDS, 4).help("x, y, width and height of the water at rest"))
        .key(Key::number(COUNT).whole().help("columns"))
        .setting(damping, |node, damping| node.set_damping_and_diffusion(damping, node.diffusion()))
        .setting(diffusion, |node, diffusion| {
            node.set_damping_and_diffusion(node.damping(), diffusion)
        })
        .setter(color, Waves1DNode::set_color)
        .setting(opacity, Waves1DNode::set_opacity)
        .setting(step_rate, |node, rate: f32| node.set_step_rate((rate > 0.0).then_some(rate)))
        .setter(fix_quirks_key(), Waves1DNode::set_fix_quirks)
        .call("make_splash_at", splash, make_splash_at)
        .command("reset", Waves1DNode::reset)
        .array("heights", heights)
        .height_field(heights)
        .wireframe(|node| Some(Sheet::new(2, node.vertices())))
        .cells(|args| args.get("count"))
        .check(|args| check_stable(args.get("damping")?, args.get("diffusion")?))
        .on_touch(on_touch)
        .wake(8.0)
    }
}

fn make_splash_at(node: &mut Waves1DNode, args: &Args, director: &mut Director) -> Result<()> {
    let (x, width) = (args.get("x")?, args.get("width")?);
    match args.optional("amount")? {
        Some(amount) => node.make_splash(x, amount, width),
        None if width == 0.0 => node.make_splash_at(x, director.random()),
        None => node.make_splash(x, f64::from(director.random().minus1_1()) * SPLASH, width),
    }
}

/// A click is the listing's own random splash. The other touches are gentler, and spread wider.
fn on_touch(node: &Waves1DNode, touch: &Touch) -> Option<Call> {
    let (bounds, dx) = (node.bounds(), node.dx());
    let from_left = touch.at.x - bounds.origin.x;
    let amount = match touch.kind {
        TouchKind::Press => None,
        TouchKind::Drag => Some(-0.9),
        TouchKind::Hover if (touch.at.y - node.height_at(touch.at.x).ok()?).abs() < 40.0 => {
            Some(-0.2)
        }
        TouchKind::Hover => return None,
        TouchKind::Rain => Some(-3.0 * touch.size),
    };
    // Half a column more turns the listing's truncation into the nearest column.
    let x = from_left + dx / 2.0 - node.splash_x(0.0);
    let call = Call::new("make_splash_at").with("x", x);
    (0.0..=1.0).contains(&(from_left / bounds.size.x)).then(|| match amount {
        Some(amount) => call.with("amount", amount).with("width", 5.0 * dx.abs()),
        None => call,
    })
}
