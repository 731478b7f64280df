//! cocos2d-x's `NodeGrid`.

mod actions;
mod grid;
mod node_type;

pub use actions::{Liquid, Ripple3D, Waves, Waves3D};
pub use grid::GridVertices;

use cocos_water::{
    BlendFunc, Children, Director, Limit, Node, NodeBase, Painter, Result, Stage, Vec3, inherit,
};
use grid::Grid3D;
use node_type::Click;
use std::panic::{RefUnwindSafe, UnwindSafe};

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
pub trait GridAction: Send + Sync + 'static {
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

// A panic in an action can only leave vertices half moved, and the next update moves them again.
impl UnwindSafe for RunningAction {}
impl RefUnwindSafe for RunningAction {}

impl RunningAction {
    /// The first step ignores `dt`. Returns whether there will be another.
    fn step(&mut self, dt: f32, grid: &mut GridVertices) -> bool {
        let duration =
            Some(self.action.duration()).filter(|&seconds| seconds > 0.0).unwrap_or(f32::EPSILON);
        let elapsed = *self.elapsed.insert(self.elapsed.map_or(0.0, |elapsed| elapsed + dt));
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
    /// In the order started.
    actions: Vec<RunningAction>,
    click: Click,
    blend_func: Option<BlendFunc>,
    fix_quirks: bool,
}

impl NodeGrid {
    /// Starts the action on a new, flat grid that covers `stage`. Older actions go on running.
    #[doc(alias = "runAction")]
    pub fn run_action(&mut self, action: impl GridAction, stage: &Stage) -> Result<()> {
        RUNNING_ACTIONS.check_count(self.actions.len() + 1)?;
        actions::DURATION.check(action.duration())?;
        let [across, up] = action.grid_size().map(|cells| GRID_SIZE.check_count(cells));
        self.grid = Some(Grid3D::new([across?, up?], stage, self.grid.take())?);
        self.actions.push(RunningAction { action: Box::new(action), elapsed: None });
        Ok(())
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

    /// The blend function that has been set, if any.
    pub fn blend_func(&self) -> Option<BlendFunc> {
        self.blend_func
    }

    /// Whether [`set_fix_quirks`](Self::set_fix_quirks) is on.
    pub fn fix_quirks(&self) -> bool {
        self.fix_quirks
    }

    /// Sets the grid's blend function. With `None` it inherits the last sprite's.
    pub fn set_blend_func(&mut self, blend_func: Option<BlendFunc>) {
        self.blend_func = blend_func;
    }

    /// With `true`, the grid blends as the premultiplied image that it is, and loses no part of its
    /// children at a content scale below 1.
    pub fn set_fix_quirks(&mut self, fix_quirks: bool) {
        self.fix_quirks = fix_quirks;
    }
}

impl Node for NodeGrid {
    inherit!(Node from base);

    fn update(&mut self, dt: f32, _: &mut Director) -> Result<()> {
        super::DT.check(dt)?;
        if let Some(grid) = &mut self.grid {
            // Nothing is undone when an action ends: the grid keeps its last shape.
            self.actions.retain_mut(|action| action.step(dt, &mut grid.mesh));
        }
        Ok(())
    }

    fn visit(&mut self, painter: &mut Painter<'_>, children: &mut Children<'_>) -> Result<()> {
        let Some(grid) = &mut self.grid else { return children.draw_rest(painter) };
        painter.draw_into(grid.pass(self.fix_quirks), |painter| children.draw_rest(painter))?;
        grid.blit(
            painter,
            self.blend_func.or(self.fix_quirks.then_some(BlendFunc::ALPHA_PREMULTIPLIED)),
        )
    }
}
