//! cocos2d-x's `NodeGrid`.

mod actions;
mod grid;

pub use actions::{Liquid, Ripple3D, Waves, Waves3D};
pub use grid::GridVertices;

use actions::{AMPLITUDE, AT, DURATION, RADIUS, WAVES};
use cocos_water::scene_file::{
    Args, Call, Choice, Key, NodeType, Probe, Prober, Sheet, Touch, TouchKind,
};
use cocos_water::{
    BYTES_A_CELL, BlendFunc, Children, Director, Limit, Mat4, Node, NodeBase, Painter, Result,
    Stage, Texture, Vec2, Vec3, inherit, settings,
};
use grid::Grid3D;
use std::any::Any;

const GRID_SIZE: Limit = Limit::new("grid_size", 1.0, 2048.0);
const RUNNING_ACTIONS: Limit = Limit::new("running actions", 0.0, 10_000.0);

/// Something that moves the vertices of a [`NodeGrid`] for a while: cocos2d-x's `Grid3DAction`.
///
/// ```
/// use cocos_water::extras::{GridAction, GridVertices};
///
/// /// Leans the image further and further to the right.
/// struct Lean;
///
/// impl GridAction for Lean {
///     fn duration(&self) -> f32 { 2.0 }
///     fn grid_size(&self) -> [usize; 2] { [1, 1] }
///     fn update(&mut self, time: f32, grid: &mut GridVertices) {
///         for i in 0..=1 {
///             let flat = grid.original_vertex(i, 1);
///             grid.set_vertex(i, 1, flat.with_x(flat.x + 100.0 * time));
///         }
///     }
/// }
/// ```
///
/// An action can take the scene's random numbers from [`GridVertices::random`], and a program can
/// change a running one through [`NodeGrid::actions_mut`]. `examples/grid_action.rs` does both.
pub trait GridAction: Any + Send + Sync {
    /// The seconds that it lasts.
    fn duration(&self) -> f32;

    /// The cells across and up of the grid that it starts, each from 1 to 2048.
    fn grid_size(&self) -> [usize; 2];

    /// Shapes the grid for `time`, which is 0 in the first update and 1 in the last.
    fn update(&mut self, time: f32, grid: &mut GridVertices);
}

struct RunningAction {
    action: Box<dyn GridAction>,
    /// `None` before the first update.
    elapsed: Option<f32>,
}

impl RunningAction {
    /// Advances the action, and returns whether it is still running. The first step ignores `dt`.
    fn step(&mut self, dt: f32, grid: &mut GridVertices) -> bool {
        // The engine replaces a duration of 0 with epsilon, so as not to divide by zero.
        let duration = self.action.duration();
        let duration = if duration > 0.0 { duration } else { f32::EPSILON };
        let elapsed = self.elapsed.map_or(0.0, |elapsed| elapsed + dt);
        self.elapsed = Some(elapsed);
        self.action.update((elapsed / duration).clamp(0.0, 1.0), grid);
        elapsed < duration
    }
}

impl std::fmt::Debug for RunningAction {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "RunningAction({:?} of {} seconds)", self.elapsed, self.action.duration())
    }
}

/// Draws its children into a texture, and that texture on a grid which a [`GridAction`] bends. It is
/// a plain node until its first action. Under the 2D projection, a change of z does not show.
///
/// ```
/// use cocos_water::extras::{NodeGrid, Ripple3D};
/// use cocos_water::{Scene, Stage};
///
/// let stage = Stage::new([480.0, 320.0], 1.0)?;
/// let mut scene = Scene::new(stage);
/// let grid = scene.add(NodeGrid::default())?;
/// scene[grid].run_action(Ripple3D::create(2.0, [32, 24], [240.0, 160.0], 240.0, 4, 160.0)?, &stage)?;
/// scene.update(1.0 / 60.0)?;
/// assert!(scene[grid].vertices().unwrap().iter().any(|vertex| vertex.z != 0.0));
/// # Ok::<(), cocos_water::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct NodeGrid {
    base: NodeBase,
    grid: Option<Grid3D>,
    /// The running actions, oldest first.
    actions: Vec<RunningAction>,
    settings: Settings,
    blend_func: Option<BlendFunc>,
}

impl NodeGrid {
    /// Starts the action on a new, flat grid that covers `stage`. Older actions go on running.
    #[doc(alias = "runAction")]
    pub fn run_action(&mut self, action: impl GridAction, stage: &Stage) -> Result<()> {
        RUNNING_ACTIONS.check_count(self.actions.len() + 1)?;
        DURATION.check(action.duration())?;
        let [across, up] = action.grid_size();
        let size = [GRID_SIZE.check_count(across)?, GRID_SIZE.check_count(up)?];
        self.grid = Some(Grid3D::new(size, stage, self.grid.take())?);
        self.actions.push(RunningAction { action: Box::new(action), elapsed: None });
        Ok(())
    }

    /// The running actions of type `T`, oldest first. One that has ended is no longer among them.
    #[doc(alias = "getActionByTag")]
    pub fn actions_mut<T: GridAction>(&mut self) -> impl Iterator<Item = &mut T> {
        let actions =
            self.actions.iter_mut().map(|running| running.action.as_mut() as &mut dyn Any);
        actions.filter_map(|action| action.downcast_mut())
    }

    /// Stops the actions and drops the grid, which the engine would keep in its last shape.
    pub fn reset(&mut self) {
        self.actions.clear();
        self.grid = None;
    }

    /// The grid's vertices in scene points, column by column. There are none before an action.
    pub fn vertices(&self) -> Option<&[Vec3]> {
        self.grid.as_ref().map(|grid| &grid.mesh.vertices[..])
    }

    /// Whether every action has ended.
    pub fn is_at_rest(&self) -> bool {
        self.actions.is_empty()
    }

    /// The grid's blend function, if one has been set.
    pub fn blend_func(&self) -> Option<BlendFunc> {
        self.blend_func
    }

    /// Sets the blend function that the grid is drawn with. With the default, `None`, the last sprite's
    /// stays in force, unless [`fix_quirks`](Self::set_fix_quirks) is on.
    pub fn set_blend_func(&mut self, blend_func: Option<BlendFunc>) {
        self.blend_func = blend_func;
    }
}

impl Node for NodeGrid {
    inherit!(Node from base);

    fn update(&mut self, dt: f32, director: &mut Director) -> Result<()> {
        super::DT.check(dt)?;
        if let Some(grid) = &mut self.grid {
            // An action only gets the mesh, so the scene's generator is lent to it through the mesh.
            grid.mesh.random.clone_from(director.random());
            // Nothing is undone when an action ends: the grid keeps its last shape.
            self.actions.retain_mut(|action| action.step(dt, &mut grid.mesh));
            director.random().clone_from(&grid.mesh.random);
        }
        Ok(())
    }

    fn visit(&mut self, painter: &mut Painter<'_>, children: &mut Children<'_>) -> Result<()> {
        let Some(grid) = &mut self.grid else { return children.draw_rest(painter) };
        let fix_quirks = self.settings.fix_quirks;
        let pass = grid.pass(fix_quirks, painter.window_scale())?;
        painter.draw_into(pass, |painter| children.draw_rest(painter))?;

        let blend_func = match self.blend_func {
            None if fix_quirks => Some(BlendFunc::ALPHA_PREMULTIPLIED),
            chosen => chosen,
        };
        grid.blit(painter, blend_func)
    }
}

settings! {
    struct Settings in NodeGrid.settings {
        /// Sets its own blend function, and shows all of its children at a content scale below 1.
        /// That function is the one for premultiplied alpha.
        fix_quirks, set_fix_quirks: bool = false;
        /// What a click in the viewer starts.
        action: Action = Action::Ripple3D;
        /// How long a click's action lasts, in seconds.
        duration: f32 = 3.0, range DURATION, slider 0.1..=10.0;
        /// The cells across and up of the grid that a click starts.
        grid_size: [usize; 2] = [128, 64], range GRID_SIZE, slider 1.0..=256.0;
        /// The number of crests that pass during a click's action.
        waves: usize = 4, range WAVES, slider 0.0..=20.0;
        /// The amplitude of a click's action, in points.
        amplitude: f32 = 40.0, range AMPLITUDE, slider 0.0..=160.0;
        /// The radius of a click's `ripple_3d` action, in points.
        radius: f32 = 240.0, range RADIUS, slider 0.0..=600.0;
        /// Whether a click's `waves` action has a wave that travels across.
        horizontal: bool = true;
        /// Whether a click's `waves` action has a wave that travels up.
        vertical: bool = true;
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
    /// Describes this node type for scene files. To give it an action of your own, add a
    /// [`call`](NodeType::call) to this and pass it to
    /// [`Registry::replace`](cocos_water::scene_file::Registry::replace).
    pub fn node_type() -> NodeType<Self> {
        let common = [
            Key::number(DURATION).help("seconds"),
            Key::numbers(GRID_SIZE, 2).whole().help("cells across and up"),
            Key::number(WAVES).whole().help("crests in that time"),
            Key::number(AMPLITUDE).help("points"),
        ];
        let circle =
            [Key::numbers(AT, 2).help("in scene points"), Key::number(RADIUS).help("points")];
        let horizontal = Key::flag("horizontal").help("a wave that travels across");
        let vertical = Key::flag("vertical").help("a wave that travels up");

        NodeType::new("NodeGrid", "Warps its children with cocos2d-x's grid actions.", |_, _| {
            Ok(Self::default())
        })
        .setter(Key::blend_func(), Self::set_blend_func)
        .settings(Settings::keys)
        .call("ripple_3d", [&common[..], &circle].concat(), |node, args, director| {
            let CommonArgs { duration, size, waves, amplitude } = CommonArgs::read(args)?;
            let at: Vec2 = args.get("at")?;
            let radius = args.get("radius")?;
            let action = Ripple3D::create(duration, size, at, radius, waves, amplitude)?;
            node.run_action(action, director.stage())
        })
        .call("waves_3d", common.clone(), |node, args, director| {
            let CommonArgs { duration, size, waves, amplitude } = CommonArgs::read(args)?;
            node.run_action(Waves3D::create(duration, size, waves, amplitude)?, director.stage())
        })
        .call("waves", [&common[..], &[horizontal, vertical]].concat(), |node, args, director| {
            let CommonArgs { duration, size, waves, amplitude } = CommonArgs::read(args)?;
            let across = args.get("horizontal")?;
            let up = args.get("vertical")?;
            let action = Waves::create(duration, size, waves, amplitude, across, up)?;
            node.run_action(action, director.stage())
        })
        .call("liquid", common, |node, args, director| {
            let CommonArgs { duration, size, waves, amplitude } = CommonArgs::read(args)?;
            node.run_action(Liquid::create(duration, size, waves, amplitude)?, director.stage())
        })
        .command("reset", Self::reset)
        .still_until_called()
        .call_memory(|args, stage| {
            let size: Option<[usize; 2]> = args.optional("grid_size")?;
            let Some([across, up]) = size else {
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
        .probe(|node| {
            Some(nearest_vertex(
                node.grid.as_ref()?.mesh.clone(),
                node.base.node_to_parent_transform(),
            ))
        })
        .on_touch(on_touch)
    }
}

/// Probes the vertex nearest to a point. The grid lies in the scene's space, and `to_parent` maps the
/// node's space to that.
fn nearest_vertex(mesh: GridVertices, to_parent: &Mat4) -> Prober {
    let to_parent = *to_parent;
    Box::new(move |at| {
        let [across, up] = mesh.grid_size();
        let last = Vec2::new(across as f32, up as f32);
        let in_scene = to_parent.transform_point3(at.extend(0.0)).truncate();
        let nearest = (in_scene / mesh.original_vertex(across, up).truncate() * last).round();
        let [i, j] = nearest.clamp(Vec2::ZERO, last).to_array().map(|index| index as usize);

        let place = to_parent.inverse().transform_point3(mesh.original_vertex(i, j)).truncate();
        let vertex = mesh.vertex(i, j);
        let first = 3 * (i * (up + 1) + j);
        let probe = Probe::new(format!("vertex {i}, {j}"), place)
            .state("z", vertex.z, "vertices", first + 2)
            .state("x", vertex.x, "vertices", first)
            .state("y", vertex.y, "vertices", first + 1);
        Some(probe)
    })
}

/// The arguments that all four calls have.
struct CommonArgs {
    duration: f32,
    size: [usize; 2],
    waves: u32,
    amplitude: f32,
}

impl CommonArgs {
    fn read(args: &Args) -> Result<Self> {
        Ok(Self {
            duration: args.get("duration")?,
            size: args.get("grid_size")?,
            waves: args.get("waves")?,
            amplitude: args.get("amplitude")?,
        })
    }
}

fn on_touch(node: &NodeGrid, touch: &Touch) -> Option<Call> {
    // Each action starts a new, flat grid, so rain waits for the last one to end.
    let starts = match touch.kind {
        TouchKind::Press => true,
        TouchKind::Rain => node.is_at_rest(),
        _ => false,
    };
    if !starts {
        return None;
    }

    let settings = node.settings;
    let (name, _) = Action::NAMES.iter().find(|(_, action)| *action == settings.action)?;
    let call = Call::new(name)
        .with("duration", settings.duration)
        .with("grid_size", settings.grid_size)
        .with("waves", settings.waves)
        .with("amplitude", settings.amplitude);
    Some(match settings.action {
        Action::Ripple3D => call.with("at", touch.in_scene).with("radius", settings.radius),
        Action::Waves => {
            call.with("horizontal", settings.horizontal).with("vertical", settings.vertical)
        }
        Action::Waves3D | Action::Liquid => call,
    })
}
