//! Water from the side, as a platform game would show it.

mod draw;
mod drops;
mod floater;
mod mesh;

pub use floater::Floater;

use cocos_water::scene_file::{Args, Call, Key, NodeType, Sheet, Touch, TouchKind};
use cocos_water::{
    Children, Director, Limit, Mat4, Node, NodeBase, Painter, Rect, Result, Texture, Vec2, Vec3,
    Waves1DNode, inherit, settings,
};
use draw::MOST_VIEWS;
use std::f32::consts::TAU;

const X: Limit = Limit::finite("x");
const AMOUNT: Limit = Limit::new("amount", -1e6, 1e6);
const WIDTH: Limit = Limit::new("width", 0.0, 1e9);

const DAMPING: f32 = 0.99;
/// Above this damping, each update restores the mean level. Otherwise only damping brings the level
/// back, and a splash would move it far, or for ever.
const MOST_DAMPING_WITHOUT_DRIFT: f32 = 0.999;
const DIFFUSION: f32 = 0.85;
const STEP_RATE: f32 = 60.0;
/// Every wave in the shader and the swell repeats after this many seconds.
const PERIOD: f32 = 20.0;
const SWELL_WAVES: [SwellWave; 3] = [
    SwellWave { share: 0.6, length: 430.0, cycles: 7.0 },
    SwellWave { share: 0.28, length: 237.0, cycles: 10.0 },
    SwellWave { share: 0.12, length: 113.0, cycles: -13.0 },
];
/// In points per second squared.
const GRAVITY: f32 = 700.0;
/// The most time that drops and floaters advance in one update, in seconds, however long the frame was.
const LONGEST_STEP: f32 = 0.25;
/// A pointer stirs the water from within this many points of the surface.
const HOVER_REACH: f32 = 40.0;

/// One of the sines that add up to the swell, which is the motion of idle water.
struct SwellWave {
    /// Its amplitude, as a fraction of the swell's.
    share: f32,
    /// The distance from crest to crest, in points.
    length: f32,
    /// How often it repeats in a `PERIOD`. A negative one travels to the left.
    cycles: f32,
}

impl SwellWave {
    fn at(&self, x: f32, time: f32) -> f32 {
        self.share * (TAU * (x / self.length - self.cycles * time / PERIOD)).sin()
    }
}

/// Side-view water that refracts and mirrors its children. It moves as a [`Waves1DNode`] does.
///
/// Make the scenery its children. They are drawn into a live texture each frame, which is shown as it
/// is above the surface. Below, it is bent, tinted and overlaid with its own mirror image. Nodes that
/// come after the water, such as a score, are drawn on top and are not mirrored. A [`Floater`] among
/// its descendants rides the waves. For a second pool, make one pool the child of the other, and put
/// the scenery under the inner pool.
///
/// The live texture does not hold the background, which is whatever was drawn before the water. Most
/// blend functions still give the usual result, but there are exceptions:
///
/// - `DstAlpha` and `OneMinusDstAlpha` get the alpha of the texture, and not that of the background.
/// - As a destination factor, `DstColor` and `OneMinusDstColor` get the colour of the texture.
/// - A function that multiplies, such as `(DstColor, One)`, at most doubles the background's brightness.
///
/// ```
/// use cocos_water::extras::WaterSurface;
/// use cocos_water::{Rect, Scene, Sprite, Stage, Texture};
///
/// let mut scene = Scene::new(Stage::new([720.0, 480.0], 1.0)?);
/// let water = scene.add(WaterSurface::create(Rect::new(0.0, 0.0, 720.0, 280.0), 120)?)?;
/// scene.add_child(water, Sprite::create_with_texture(Texture::from_file("assets/pictures/shore.jpg")?))?;
///
/// scene[water].waves_mut().make_splash(300.0, -8.0, 40.0)?;
/// scene.update(1.0 / 60.0)?;
/// assert!(scene[water].height_at(300.0)? < 280.0);
/// # Ok::<(), cocos_water::Error>(())
/// ```
#[derive(Debug)]
pub struct WaterSurface {
    base: NodeBase,
    waves: Waves1DNode,
    look: WaterLook,
    time: f32,
    /// The texture that the children are drawn into. It is made again when the size of the view changes.
    scene: Option<Texture>,
    /// How the children tint what is behind the water, if any of them does.
    transmission: Option<Texture>,
    motion: Motion,
    drops: Vec<drops::Drop>,
    /// The waves' heights as the last update left them. Any change since then is a splash.
    last_heights: Vec<f32>,
    /// Whether the number of columns follows the width, as it does if a scene file gives no `count`.
    counts_by_width: bool,
}

settings! {
    /// The colours and the strengths of a [`WaterSurface`]. Start from the default.
    #[non_exhaustive]
    pub struct WaterLook in WaterSurface.look {
        /// The water's own colour just under the surface.
        shallow_color: [u8; 3] = [52, 168, 196];
        /// The colour of deep water.
        deep_color: [u8; 3] = [6, 34, 78];
        /// The depth in points at which half the light is left. The mirror image fades with it.
        visibility: f32 = 130.0, range 1.0..=1e6, slider 10.0..=500.0;
        /// How far the water bends what is behind it and what it mirrors, in points.
        refraction: f32 = 7.0, range 0.0..=1000.0, slider 0.0..=30.0;
        /// The strength of the mirror image at the surface.
        reflection: f32 = 0.62, range 0.0..=1.0, slider 0.0..=1.0;
        /// The width of the foam on calm water, in points.
        foam: f32 = 1.5, range 0.0..=1000.0, slider 0.0..=10.0;
        /// The colour of the foam and the drops.
        foam_color: [u8; 3] = [232, 248, 255];
        /// The least height above the water that is mirrored, in points. A value above the view's height
        /// has no more effect. Scenery that is in view without a camera is always mirrored.
        sky: f32 = 0.0, range 0.0..=1e6, slider 0.0..=500.0;
    }
}

settings! {
    struct Motion in WaterSurface.motion {
        /// The most that idle water rises and falls, in points.
        swell, set_swell: f32 = 0.0, range 0.0..=1000.0, slider 0.0..=30.0;
        /// How many droplets a splash throws; 1 is natural. They use the scene's random numbers.
        spray, set_spray: f32 = 0.0, range 0.0..=10.0, slider 0.0..=3.0;
    }
}

impl WaterSurface {
    /// Makes calm water that fills `bounds`, with `count` columns. One for every 6 points is plenty.
    ///
    /// Its waves take 60 steps a second at any frame rate, and a splash's `x` is in node space.
    pub fn create(bounds: Rect, count: usize) -> Result<Self> {
        let mut waves = Waves1DNode::init_with_bounds(bounds, count, DAMPING, DIFFUSION)?;
        waves.set_step_rate(Some(STEP_RATE))?;
        waves.set_fix_quirks(true);
        Ok(Self {
            base: NodeBase::default(),
            waves,
            look: WaterLook::default(),
            time: 0.0,
            scene: None,
            transmission: None,
            motion: Motion::default(),
            drops: Vec::new(),
            last_heights: vec![0.0; count],
            counts_by_width: false,
        })
    }

    /// The simulation. Its heights leave out the swell, which [`height_at`](Self::height_at) adds.
    pub fn waves(&self) -> &Waves1DNode {
        &self.waves
    }

    /// Its colours and strengths.
    pub fn look(&self) -> WaterLook {
        self.look
    }

    /// Gives mutable access to the simulation, for making a splash or changing how it moves.
    pub fn waves_mut(&mut self) -> &mut Waves1DNode {
        &mut self.waves
    }

    /// Sets its colours and strengths.
    ///
    /// # Errors
    /// Each strength must be within the range that its field in [`WaterLook`] gives.
    pub fn set_look(&mut self, look: WaterLook) -> Result<()> {
        self.look = look.checked()?;
        Ok(())
    }

    /// The y of the surface above `x`, swell included, both in node space. Beyond an end, it is the y
    /// of that end.
    pub fn height_at(&self, x: f32) -> Result<f32> {
        let [low, high] = self.corners();
        Ok(self.waves.height_at(x)? + self.swell_at(x.clamp(low.x, high.x)))
    }

    /// How much the surface rises for each point to the right, swell included.
    pub fn slope_at(&self, x: f32) -> Result<f32> {
        let [low, high] = self.corners();
        // The swell's rise over one point.
        let left = self.swell_at((x - 0.5).clamp(low.x, high.x));
        let right = self.swell_at((x + 0.5).clamp(low.x, high.x));
        Ok(self.waves.slope_at(x)? + (right - left))
    }

    /// Like `height_at`, but returns the rest level if `x` is not finite.
    fn surface_at(&self, x: f32) -> f32 {
        self.height_at(x).unwrap_or(self.corners()[1].y)
    }

    fn swell_at(&self, x: f32) -> f32 {
        if self.swell() == 0.0 {
            return 0.0;
        }
        self.swell() * SWELL_WAVES.iter().map(|wave| wave.at(x, self.time)).sum::<f32>()
    }

    /// Each column's height over the rest level, swell included.
    fn heights(&self) -> impl Iterator<Item = f32> {
        let left = self.waves.bounds().origin.x;
        let dx = self.waves.dx();
        let columns = self.waves.heights().iter().enumerate();
        columns.map(move |(i, height)| height + self.swell_at(left + i as f32 * dx))
    }

    fn height_row(&self) -> Option<Sheet<f32>> {
        Some(Sheet::row(self.heights().collect()).with_unit("points"))
    }

    /// The left end of the floor, and the right end of the surface at rest.
    fn corners(&self) -> [Vec2; 2] {
        let Rect { origin, size } = self.waves.bounds();
        [origin + Vec2::X * size.x.min(0.0), origin + size.with_x(size.x.max(0.0))]
    }

    fn set_bounds(&mut self, bounds: Rect) -> Result<()> {
        self.waves.set_bounds(bounds)?;
        let count = columns_for(bounds);
        if self.counts_by_width && count != self.waves.heights().len() {
            self.waves.set_count(count)?;
            self.waves.heights().clone_into(&mut self.last_heights);
        }
        Ok(())
    }

    fn reset(&mut self) {
        self.waves.reset();
        self.drops.clear();
        self.last_heights.fill(0.0);
    }
}

impl Node for WaterSurface {
    inherit!(Node from base);

    fn update(&mut self, dt: f32, director: &mut Director) -> Result<()> {
        self.move_drops(super::DT.check(dt)?.min(LONGEST_STEP))?;
        self.throw_spray(director.random());
        self.waves.update(dt, director)?;
        if self.waves.damping() > MOST_DAMPING_WITHOUT_DRIFT {
            self.waves.restore_level();
        }
        self.waves.heights().clone_into(&mut self.last_heights);
        self.time = (self.time + dt) % PERIOD;
        Ok(())
    }

    fn update_descendants(&mut self, dt: f32, children: &mut Children<'_>) -> Result<()> {
        children
            .for_each_descendant(|floater: &mut Floater, to_water| floater.meet(self, to_water, dt))
    }

    fn visit(&mut self, painter: &mut Painter<'_>, children: &mut Children<'_>) -> Result<()> {
        self.draw_over(painter, children)?;
        self.draw_drops(painter)
    }
}

impl WaterSurface {
    /// Describes this node type for scene files.
    pub fn node_type() -> NodeType<Self> {
        let summary = "Side-view water that refracts and mirrors its children.";
        let bounds = Key::numbers(Limit::new("bounds", -1e9, 1e9), 4)
            .help("x, y, width and height of the water at rest");
        let count = Key::number(Limit::new("count", 2.0, 4_194_304.0)).whole().optional();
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

        NodeType::new("WaterSurface", summary, |args, _| {
            let counts_by_width = args.optional::<usize>("count")?.is_none();
            Ok(Self { counts_by_width, ..Self::create(args.get("bounds")?, columns(args)?)? })
        })
        .setting(bounds, Self::set_bounds)
        .key(count.help("columns; if left out, one for every 6 points and at least 120"))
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
        .cells(|args| Ok(2 * columns(args)?))
        .memory(|_, stage| Ok(u64::from(MOST_VIEWS) * Texture::bytes_for(stage.size_in_pixels())))
        .array("heights", Self::height_row)
        .height_field(Self::height_row)
        .wireframe(|node| {
            let mut vertices = node.waves.vertices();
            for top in vertices.iter_mut().skip(1).step_by(2) {
                top.y += node.swell_at(top.x);
            }
            Some(Sheet::new(2, vertices))
        })
        .on_touch(on_touch)
        .wake(8.0)
    }
}

fn on_touch(node: &WaterSurface, touch: &Touch) -> Option<Call> {
    let bounds = node.waves.bounds();
    let along = (touch.at.x - bounds.origin.x) / bounds.size.x;
    if !(0.0..=1.0).contains(&along) {
        return None;
    }

    let amount = match touch.kind {
        TouchKind::Press => -5.0,
        TouchKind::Rain => -1.2 * touch.size,
        TouchKind::Drag => -0.3,
        // The pointer only hovers.
        _ if is_near_surface(node, touch.at) => -0.08,
        _ => return None,
    };
    let name = if touch.kind == TouchKind::Rain { "make_raindrop" } else { "make_splash_at" };
    let width = 9.0 * node.waves.dx().abs();
    Some(Call::new(name).with("x", touch.at.x).with("amount", amount).with("width", width))
}

fn is_near_surface(node: &WaterSurface, at: Vec2) -> bool {
    node.height_at(at.x).is_ok_and(|surface| (at.y - surface).abs() < HOVER_REACH)
}

fn columns(args: &Args) -> Result<usize> {
    Ok(args.optional("count")?.unwrap_or(columns_for(args.get("bounds")?)))
}

/// The default number of columns. Waves travel by columns, so a wide pool needs more for the same splash.
fn columns_for(bounds: Rect) -> usize {
    let by_width = (bounds.size.x.abs() / 6.0) as usize;
    by_width.clamp(120, 1 << 18)
}

/// A colour as a shader takes it.
fn rgb(color: [u8; 3]) -> Vec3 {
    Vec3::from(color.map(f32::from)) / 255.0
}

fn moved(by: Mat4, point: Vec2) -> Vec2 {
    by.transform_point3(point.extend(0.0)).truncate()
}
