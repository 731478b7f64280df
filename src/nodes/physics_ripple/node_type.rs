//! `PhysicsRippleSprite` in scene files.

use super::{
    DEPTH, LOSS, ORIGINAL_DEPTH, PhysicsRippleSprite, STRENGTH, TOUCH_RADIUS, UPDATE_INTERVAL,
    check,
};
use crate::nodes::fix_quirks_key;
use crate::nodes::mesh::{self, AT};
use crate::scene::Textured;
use crate::scene_file::{Call, Key, NodeType, Sheet, TouchKind};
use crate::translation::physics_ripple_sprite::{
    self as listing, PhysicsRippleSpriteConfig as Config,
};
use glam::Vec2;

impl PhysicsRippleSprite {
    /// Its description for scene files.
    pub fn node_type() -> NodeType<Self> {
        let usual = Config::default();
        let quad_count = mesh::quad_count_key([usual.quad_count_x, usual.quad_count_y]);
        let touch_radius =
            Key::number(TOUCH_RADIUS).whole().default(usual.touch_radius).slider(1.0, 20.0);
        let interval =
            Key::number(UPDATE_INTERVAL).default(usual.update_interval).slider(0.004, 0.1);
        let loss = Key::number(LOSS)
            .default(listing::LOSS)
            .slider(0.0, 0.2)
            .help("a step shrinks a wave to about sqrt(1 - loss) of its size");
        let depth = Key::number(DEPTH).slider(0.0, 2048.0).help("how deep a drop dents the water");
        let ripple = [
            Key::numbers(AT, 2),
            Key::number(STRENGTH).default(1).help("scales the radius"),
            depth.clone().optional(),
        ];
        let heights = |node: &PhysicsRippleSprite| {
            Some(Sheet::new(node.config().quad_count_x + 2, node.heights().to_vec()))
        };

        NodeType::new(
            "PhysicsRippleSprite",
            "A grid of heights under the wave equation.",
            |args, _| {
                PhysicsRippleSprite::create_with_texture(args.get("image")?, Config::default())
            },
        )
        .textured()
        .setting(quad_count, |node, [quad_count_x, quad_count_y]: [usize; 2]| {
            node.set_config(Config { quad_count_x, quad_count_y, ..node.config() })
        })
        .setting(touch_radius.help("cells, at strength 1; not 0"), |node, touch_radius| {
            node.set_config(Config { touch_radius, ..node.config() })
        })
        .setting(interval.help("seconds between steps; not 0"), |node, update_interval| {
            node.set_config(Config { update_interval, ..node.config() })
        })
        .setting(loss, PhysicsRippleSprite::set_loss)
        .setting(depth.default(ORIGINAL_DEPTH), PhysicsRippleSprite::set_depth)
        .setter(fix_quirks_key(), PhysicsRippleSprite::set_fix_quirks)
        .call("add_ripple", ripple, |node, args, _| {
            let depth = args.optional("depth")?.unwrap_or(node.depth);
            node.add_ripple_with_depth(args.get::<Vec2>("at")?, args.get("strength")?, depth)
        })
        .command("reset", PhysicsRippleSprite::reset)
        .array("tex_coords", |node| Some(mesh::tex_coord_array(&node.tex_coords(), node.grid())))
        .array("heights", heights)
        .height_field(|node| {
            // Without the border of zeros, a cell has the listing's own `x` and `y`.
            let Config { quad_count_x, quad_count_y, .. } = node.config();
            let rows = node.heights().chunks(quad_count_x + 2).skip(1).take(quad_count_y);
            let cells = rows.flat_map(|row| &row[1..=quad_count_x]).copied().collect();
            Some(Sheet::new(quad_count_x, cells).with_unit("the units of depth"))
        })
        .wireframe(|node| {
            Some(mesh::shifts(
                node.grid(),
                &node.tex_coords(),
                node.texture(),
                false,
                |place, shift| place - shift,
            ))
        })
        .cells(mesh::cells)
        .check(|args| {
            let (touch_radius, update_interval) =
                (args.get("touch_radius")?, args.get("update_interval")?);
            check(Config { touch_radius, update_interval, ..Config::default() }).map(drop)
        })
        .on_touch(|node, touch| {
            // The listing's deep dent folds the image over itself. Only a click makes that one.
            let share = match touch.kind {
                TouchKind::Press => 1.0,
                TouchKind::Drag => 0.12,
                TouchKind::Rain => 0.2 * touch.size,
                TouchKind::Hover => 0.025,
            };
            let strength = if touch.kind == TouchKind::Rain { 1.7 } else { 1.0 };
            let call = Call::new("add_ripple").with("at", touch.at).with("strength", strength);
            Some(call.with("depth", share * node.depth))
        })
        .wake(8.0)
    }
}
