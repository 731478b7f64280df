//! cocos2d-x's `NodeGrid`.

mod grid;
mod ripple_3d;

pub use ripple_3d::Ripple3D;

use cocos_water::scene_file::{Call, Key, NodeType, Sheet, TouchKind};
use cocos_water::{
    BlendFunc, Children, Director, Limit, Node, NodeBase, Painter, Result, Vec2, Vec3,
};
use grid::{GRID_SIZE, Grid3D};
use ripple_3d::{AMPLITUDE, AT, DURATION, RADIUS, WAVES};

const RUNNING_ACTIONS: Limit = Limit::new("running actions", 0.0, 10_000.0);

/// Draws its children into a texture, and that texture on a grid which [`Ripple3D`] lifts towards
/// the eye. It is a plain node until its first action, and shows nothing of it under the 2D
/// projection.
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
    actions: Vec<Ripple3D>,
    blend_func: Option<BlendFunc>,
    fix_quirks: bool,
}

impl NodeGrid {
    /// Starts the action on a new, flat grid that covers `stage`. Older actions go on running.
    pub fn run_action(&mut self, action: Ripple3D, stage: &cocos_water::Stage) -> Result<()> {
        RUNNING_ACTIONS.check_count(self.actions.len() + 1)?;
        self.grid = Some(Grid3D::new(action.grid_size, stage, self.grid.as_ref())?);
        self.actions.push(action);
        Ok(())
    }

    /// Stops the actions and drops the grid, which the engine would keep in its last shape.
    pub fn reset(&mut self) {
        self.actions.clear();
        self.grid = None;
    }

    /// The grid's vertices in scene points, column by column. There are none before an action.
    pub fn vertices(&self) -> Option<&[Vec3]> {
        self.grid.as_ref().map(|grid| &grid.vertices[..])
    }

    /// Whether every action has ended.
    pub fn is_at_rest(&self) -> bool {
        self.actions.is_empty()
    }

    /// Sets the grid's blend function. With `None` it inherits the last sprite's.
    pub fn set_blend_func(&mut self, blend_func: Option<BlendFunc>) {
        self.blend_func = blend_func;
    }

    /// With `true`, the grid blends as the premultiplied picture that it is.
    pub fn set_fix_quirks(&mut self, fix_quirks: bool) {
        self.fix_quirks = fix_quirks;
    }

    /// Its description for scene files.
    pub fn node_type() -> NodeType<Self> {
        let ripple_3d = [
            Key::number(DURATION).help("seconds"),
            Key::numbers(GRID_SIZE, 2).whole(),
            Key::numbers(AT, 2).help("in scene points"),
            Key::number(RADIUS),
            Key::number(WAVES).whole(),
            Key::number(AMPLITUDE),
        ];
        NodeType::new("NodeGrid", "Warps its children with cocos2d-x's Ripple3D.", |_, _| {
            Ok(Self::default())
        })
        .setter(Key::blend_func(), Self::set_blend_func)
        .setter(
            Key::flag("fix_quirks").default(false).help("sets its own blend function"),
            Self::set_fix_quirks,
        )
        .call("ripple_3d", ripple_3d, |node, args, director| {
            let (at, radius) = (args.get::<Vec2>("at")?, args.get("radius")?);
            let (waves, amplitude) = (args.get("waves")?, args.get("amplitude")?);
            let action = Ripple3D::create(
                args.get("duration")?,
                args.get("grid_size")?,
                at,
                radius,
                waves,
                amplitude,
            )?;
            node.run_action(action, director.stage())
        })
        .command("reset", Self::reset)
        .array("vertices", |node| {
            let Grid3D { vertices, size, .. } = node.grid.as_ref()?;
            Some(Sheet::new(3 * (size[1] + 1), vertices.iter().flat_map(Vec3::to_array).collect()))
        })
        .wireframe(|node| {
            let to_node = node.base.node_to_parent_transform().inverse();
            Some(node.grid.as_ref()?.by_rows(|vertex| to_node.transform_point3(vertex).truncate()))
        })
        .height_field(|node| Some(node.grid.as_ref()?.by_rows(|vertex| vertex.z)))
        .on_touch(|node, touch| {
            let starts = touch.kind == TouchKind::Press
                || touch.kind == TouchKind::Rain && node.is_at_rest();
            let call = Call::new("ripple_3d")
                .with("duration", 3)
                .with("grid_size", [128, 64])
                .with("at", touch.in_scene);
            starts.then(|| call.with("radius", 240).with("waves", 4).with("amplitude", 40))
        })
    }
}

impl Node for NodeGrid {
    fn base(&self) -> &NodeBase {
        &self.base
    }

    fn base_mut(&mut self) -> &mut NodeBase {
        &mut self.base
    }

    fn update(&mut self, dt: f32, _: &mut Director) -> Result<()> {
        super::DT.check(dt)?;
        if let Some(grid) = &mut self.grid {
            // Nothing is undone when an action ends: the grid keeps its last shape.
            self.actions.retain_mut(|action| action.step(dt, grid));
        }
        Ok(())
    }

    fn visit(&mut self, painter: &mut Painter<'_>, children: &mut Children<'_>) -> Result<()> {
        let Some(grid) = &self.grid else { return children.draw_rest(painter) };
        painter.draw_into(grid.pass(), |painter| children.draw_rest(painter))?;
        grid.blit(
            painter,
            self.blend_func.or(self.fix_quirks.then_some(BlendFunc::ALPHA_PREMULTIPLIED)),
        )
    }
}
