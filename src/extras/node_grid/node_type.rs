//! `NodeGrid` in scene files.

use super::actions::{AMPLITUDE, AT, DURATION, RADIUS, WAVES};
use super::{GRID_SIZE, Liquid, NodeGrid, Ripple3D, Waves, Waves3D};
use cocos_water::scene_file::{Args, Call, Choice, Key, NodeType, Sheet, Touch, TouchKind, Value};
use cocos_water::{BYTES_A_CELL, Result, Texture, Vec2, Vec3};

/// The action that a click in the viewer starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Click {
    action: Action,
    duration: f32,
    grid_size: [i32; 2],
    radius: f32,
    waves: i32,
    amplitude: f32,
    horizontal: bool,
    vertical: bool,
}

impl Default for Click {
    fn default() -> Self {
        Self {
            action: Action::Ripple3D,
            duration: 3.0,
            grid_size: [128, 64],
            radius: 240.0,
            waves: 4,
            amplitude: 40.0,
            horizontal: true,
            vertical: true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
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
        let [duration, grid_size, waves, amplitude] = [
            Key::number(DURATION).slider(0.1, 10.0).help("seconds"),
            Key::numbers(GRID_SIZE, 2).whole().slider(1.0, 256.0).help("cells across and up"),
            Key::number(WAVES).whole().slider(0.0, 20.0).help("crests in that time"),
            Key::number(AMPLITUDE).slider(0.0, 160.0).help("points"),
        ];
        let radius = Key::number(RADIUS).slider(0.0, 600.0).help("points");
        let horizontal = Key::flag("horizontal").help("a wave that travels across");
        let vertical = Key::flag("vertical").help("a wave that travels up");
        let swell = [duration.clone(), grid_size.clone(), waves.clone(), amplitude.clone()];
        let with = |more: &[Key]| [&swell, more].concat();
        let of_click = |key: &Key, default: Value| {
            key.clone().default(default).help("of the action that a click starts")
        };
        let usual = Click::default();

        NodeType::new("NodeGrid", "Warps its children with cocos2d-x's grid actions.", |_, _| {
            Ok(Self::default())
        })
        .setter(Key::blend_func(), Self::set_blend_func)
        .setter(
            Key::flag("fix_quirks")
                .default(false)
                .help("the effect without the engine's accidents"),
            Self::set_fix_quirks,
        )
        .setter(
            Key::one_of::<Action>("action")
                .default(usual.action)
                .help("what a click in the viewer starts"),
            |node, action| node.click.action = action,
        )
        .setter(of_click(&duration, usual.duration.into()), |node, it| node.click.duration = it)
        .setter(of_click(&grid_size, usual.grid_size.into()), |node, it| node.click.grid_size = it)
        .setter(of_click(&waves, usual.waves.into()), |node, it| node.click.waves = it)
        .setter(of_click(&amplitude, usual.amplitude.into()), |node, it| node.click.amplitude = it)
        .setter(of_click(&radius, usual.radius.into()), |node, it| node.click.radius = it)
        .setter(of_click(&horizontal, usual.horizontal.into()), |node, it| {
            node.click.horizontal = it
        })
        .setter(of_click(&vertical, usual.vertical.into()), |node, it| node.click.vertical = it)
        .call(
            "ripple_3d",
            with(&[Key::numbers(AT, 2).help("in scene points"), radius]),
            |node, args, director| {
                let (at, radius) = (args.get::<Vec2>("at")?, args.get("radius")?);
                let create = |duration, size, waves, amplitude| {
                    Ripple3D::create(duration, size, at, radius, waves, amplitude)
                };
                node.run_action(from_swell(args, create)?, director.stage())
            },
        )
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
            Some(Sheet::new(
                3 * (mesh.grid_size()[1] + 1),
                mesh.vertices.iter().flat_map(Vec3::to_array).collect(),
            ))
        })
        .wireframe(|node| {
            let to_node = node.base.node_to_parent_transform().inverse();
            Some(
                node.grid
                    .as_ref()?
                    .mesh
                    .by_rows(|vertex| to_node.transform_point3(vertex).truncate()),
            )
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
    create(
        args.get("duration")?,
        args.get("grid_size")?,
        args.get("waves")?,
        args.get("amplitude")?,
    )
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
