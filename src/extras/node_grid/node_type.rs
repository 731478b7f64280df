//! `NodeGrid` in scene files.

use super::actions::{AMPLITUDE, AT, DURATION, RADIUS, WAVES};
use super::{GRID_SIZE, Liquid, NodeGrid, Ripple3D, Waves, Waves3D};
use cocos_water::scene_file::{Args, Call, Choice, Key, NodeType, Sheet, Touch, TouchKind};
use cocos_water::{BYTES_A_CELL, Result, Texture, Vec2, Vec3, settings};

settings! {
    /// The action that a click in the viewer starts.
    pub(super) struct Click in NodeGrid.click {
        /// What a click in the viewer starts.
        action: Action = Action::Ripple3D;
        /// Seconds that a click's action lasts.
        duration: f32 = 3.0, range DURATION, slider 0.1..=10.0;
        /// Cells across and up, for a click.
        grid_size: [usize; 2] = [128, 64], range GRID_SIZE, slider 1.0..=256.0;
        /// Crests that pass, for a click.
        waves: usize = 4, range WAVES, slider 0.0..=20.0;
        /// Points, for a click.
        amplitude: f32 = 40.0, range AMPLITUDE, slider 0.0..=160.0;
        /// Points, for a click.
        radius: f32 = 240.0, range RADIUS, slider 0.0..=600.0;
        /// A wave that travels across, for a click.
        horizontal: bool = true;
        /// A wave that travels up, for a click.
        vertical: bool = true;
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    Ripple3D,
    Waves3D,
    Waves,
    Liquid,
}

impl Choice for Action {
    const NAMES: &[(&str, Self)] = &[
        ("ripple_3d", Self::Ripple3D),
        ("waves_3d", Self::Waves3D),
        ("waves", Self::Waves),
        ("liquid", Self::Liquid),
    ];
}

impl NodeGrid {
    /// Its description for scene files. To give it an action of your own, add a
    /// [`call`](NodeType::call) to this and pass it to
    /// [`Registry::replace`](cocos_water::scene_file::Registry::replace).
    pub fn node_type() -> NodeType<Self> {
        let swell = [
            Key::number(DURATION).help("seconds"),
            Key::numbers(GRID_SIZE, 2).whole().help("cells across and up"),
            Key::number(WAVES).whole().help("crests in that time"),
            Key::number(AMPLITUDE).help("points"),
        ];
        let with = |more: &[Key]| [&swell, more].concat();
        let circle =
            [Key::numbers(AT, 2).help("in scene points"), Key::number(RADIUS).help("points")];
        let horizontal = Key::flag("horizontal").help("a wave that travels across");
        let vertical = Key::flag("vertical").help("a wave that travels up");
        let fix_quirks = Key::flag("fix_quirks").default(false);

        NodeType::new("NodeGrid", "Warps its children with cocos2d-x's grid actions.", |_, _| {
            Ok(Self::default())
        })
        .setter(Key::blend_func(), Self::set_blend_func)
        .setter(fix_quirks.help("the effect without the engine's accidents"), Self::set_fix_quirks)
        .settings(Click::keys)
        .call("ripple_3d", with(&circle), |node, args, director| {
            let (at, radius) = (args.get::<Vec2>("at")?, args.get("radius")?);
            let create = |duration, size, waves, amplitude| {
                Ripple3D::create(duration, size, at, radius, waves, amplitude)
            };
            node.run_action(from_swell(args, create)?, director.stage())
        })
        .call("waves_3d", with(&[]), |node, args, director| {
            node.run_action(from_swell(args, Waves3D::create)?, director.stage())
        })
        .call("waves", with(&[horizontal, vertical]), |node, args, director| {
            let (across, up) = (args.get("horizontal")?, args.get("vertical")?);
            let create = |duration, size, waves, amplitude| {
                Waves::create(duration, size, waves, amplitude, across, up)
            };
            node.run_action(from_swell(args, create)?, director.stage())
        })
        .call("liquid", with(&[]), |node, args, director| {
            node.run_action(from_swell(args, Liquid::create)?, director.stage())
        })
        .command("reset", Self::reset)
        .call_memory(|args, stage| {
            let Some([across, up]) = args.optional::<[usize; 2]>("grid_size")? else {
                return Ok(0);
            };
            let texture =
                Texture::bytes_for(stage.win_size_in_pixels().map(u32::next_power_of_two));
            Ok(texture + (across * up * BYTES_A_CELL) as u64)
        })
        .array("vertices", |node| {
            let mesh = &node.grid.as_ref()?.mesh;
            let values = mesh.vertices.iter().flat_map(Vec3::to_array).collect();
            Some(Sheet::new(3 * (mesh.grid_size()[1] + 1), values))
        })
        .wireframe(|node| {
            let mesh = &node.grid.as_ref()?.mesh;
            let to_node = node.base.node_to_parent_transform().inverse();
            Some(mesh.by_rows(|vertex| to_node.transform_point3(vertex).truncate()))
        })
        .height_field(|node| {
            Some(node.grid.as_ref()?.mesh.by_rows(|vertex| vertex.z).with_unit("points"))
        })
        .on_touch(on_touch)
    }
}

fn from_swell<T>(
    args: &Args,
    create: impl Fn(f32, [usize; 2], u32, f32) -> Result<T>,
) -> Result<T> {
    let (duration, grid_size) = (args.get("duration")?, args.get("grid_size")?);
    create(duration, grid_size, args.get("waves")?, args.get("amplitude")?)
}

fn on_touch(node: &NodeGrid, touch: &Touch) -> Option<Call> {
    let (click, is_press) = (node.click, touch.kind == TouchKind::Press);
    let (name, _) = Action::NAMES.iter().find(|(_, action)| *action == click.action)?;
    let call = Call::new(name)
        .with("duration", click.duration)
        .with("grid_size", click.grid_size)
        .with("waves", click.waves)
        .with("amplitude", click.amplitude);
    (is_press || touch.kind == TouchKind::Rain && node.is_at_rest()).then(|| match click.action {
        Action::Ripple3D => call.with("at", touch.in_scene).with("radius", click.radius),
        Action::Waves => call.with("horizontal", click.horizontal).with("vertical", click.vertical),
        Action::Waves3D | Action::Liquid => call,
    })
}
