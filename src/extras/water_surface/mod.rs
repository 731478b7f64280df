//! Water from the side, as a platform game would show it.

mod draw;
mod drops;
mod floater;
mod look;
mod mesh;
mod node_type;

pub use floater::Floater;
pub use look::WaterLook;

use cocos_water::{
    Children, Director, Limit, Node, NodeBase, Painter, Rect, Result, Texture, Vec2, Waves1DNode,
};
use std::f32::consts::TAU;

const SWELL: Limit = Limit::new("swell", 0.0, 1000.0);
const SPRAY: Limit = Limit::new("spray", 0.0, 10.0);
const X: Limit = Limit::finite("x");
const AMOUNT: Limit = Limit::new("amount", -1e6, 1e6);
const WIDTH: Limit = Limit::new("width", 0.0, 1e9);

const DAMPING: f32 = 0.99;
const DIFFUSION: f32 = 0.85;
const STEP_RATE: f32 = 60.0;
/// Every wave in the shader and the swell repeats after this many seconds.
const PERIOD: f32 = 20.0;
/// The swell's waves: each one's share of the height, its length, and its cycles in a `PERIOD`.
const SWELL_WAVES: [[f32; 3]; 3] = [[0.6, 430.0, 7.0], [0.28, 237.0, 10.0], [0.12, 113.0, -13.0]];
/// Points a second, each second.
const GRAVITY: f32 = 700.0;
/// What falls does not catch up on a longer stall than this many seconds.
const LONGEST_STEP: f32 = 0.25;

/// Side-view water that refracts and mirrors its children. It moves as a [`Waves1DNode`] does.
///
/// Make the level its children. They are drawn into a live texture each frame, which is shown as it
/// is above the surface. Below, it is bent, tinted and overlaid with its own mirror image. Nodes that
/// come after the water, such as a score, are drawn on top and are not mirrored. A [`Floater`] among
/// its descendants rides the waves. For a second pool, make one the child of the other, and the
/// level the children of the inner one.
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
    /// The children. It is made again when the size of the view changes.
    scene: Option<Texture>,
    swell: f32,
    spray: f32,
    drops: Vec<drops::Drop>,
    /// The waves' heights as the last update left them. It is empty without spray.
    unsplashed: Vec<f32>,
}

impl WaterSurface {
    /// Makes calm water that fills `bounds`, with `count` columns. One for every 6 points is plenty.
    ///
    /// Its waves take 60 steps a second at any frame rate, and a splash's `x` is in node space.
    pub fn create(bounds: Rect, count: usize) -> Result<Self> {
        let mut waves = Waves1DNode::init_with_bounds(bounds, count, DAMPING, DIFFUSION)?;
        waves.set_step_rate(Some(STEP_RATE))?;
        waves.set_fix_quirks(true);
        let (base, look) = Default::default();
        Ok(Self {
            base,
            waves,
            look,
            time: 0.0,
            scene: None,
            swell: 0.0,
            spray: 0.0,
            drops: Vec::new(),
            unsplashed: Vec::new(),
        })
    }

    /// The simulation. Its heights leave out the swell, which [`height_at`](Self::height_at) adds.
    pub fn waves(&self) -> &Waves1DNode {
        &self.waves
    }

    /// The simulation, to make a splash or change how it moves.
    pub fn waves_mut(&mut self) -> &mut Waves1DNode {
        &mut self.waves
    }

    /// Its colours and strengths.
    pub fn look(&self) -> WaterLook {
        self.look
    }

    /// Sets its colours and strengths.
    pub fn set_look(&mut self, look: WaterLook) -> Result<()> {
        self.look = look.checked()?;
        Ok(())
    }

    /// The most that idle water rises and falls, in points.
    pub fn swell(&self) -> f32 {
        self.swell
    }

    /// Keeps idle water rolling. It starts as 0.
    pub fn set_swell(&mut self, points: f32) -> Result<()> {
        self.swell = SWELL.check(points)?;
        Ok(())
    }

    /// How many droplets a splash throws.
    pub fn spray(&self) -> f32 {
        self.spray
    }

    /// Makes splashes throw droplets, with the scene's random numbers. It starts as 0, and 1 is natural.
    pub fn set_spray(&mut self, spray: f32) -> Result<()> {
        self.spray = SPRAY.check(spray)?;
        if self.unsplashed.is_empty() {
            self.note_heights();
        }
        Ok(())
    }

    /// Lets a raindrop fall, which makes [this splash](Waves1DNode::make_splash) half a second later.
    pub fn make_raindrop(&mut self, x: f32, amount: f32, width: f32) -> Result<()> {
        self.add_raindrop(X.check(x)?, AMOUNT.check(amount)?, WIDTH.check(width)?);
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
        let [left, right] = [x - 0.5, x + 0.5].map(|x| self.swell_at(x.clamp(low.x, high.x)));
        Ok(self.waves.slope_at(x)? + (right - left))
    }

    fn surface_at(&self, x: f32) -> f32 {
        self.height_at(x).unwrap_or(self.corners()[1].y)
    }

    fn swell_at(&self, x: f32) -> f32 {
        let wave = |&[share, length, cycles]: &[f32; 3]| {
            share * (TAU * (x / length - cycles * self.time / PERIOD)).sin()
        };
        if self.swell == 0.0 { 0.0 } else { self.swell * SWELL_WAVES.iter().map(wave).sum::<f32>() }
    }

    /// Each column's height over the rest level, swell included.
    fn heights(&self) -> impl Iterator<Item = f32> {
        let (left, dx) = (self.waves.bounds().origin.x, self.waves.dx());
        let columns = self.waves.heights().iter().enumerate();
        columns.map(move |(i, height)| height + self.swell_at(left + i as f32 * dx))
    }

    /// The left end of the floor, and the right end of the surface at rest.
    fn corners(&self) -> [Vec2; 2] {
        let Rect { origin, size } = self.waves.bounds();
        [origin + Vec2::X * size.x.min(0.0), origin + size.with_x(size.x.max(0.0))]
    }

    fn note_heights(&mut self) {
        self.unsplashed.clear();
        if self.spray > 0.0 {
            self.unsplashed.extend(self.waves.heights());
        }
    }

    fn reset(&mut self) {
        self.waves.reset();
        self.drops.clear();
        self.note_heights();
    }
}

impl Node for WaterSurface {
    fn base(&self) -> &NodeBase {
        &self.base
    }

    fn base_mut(&mut self) -> &mut NodeBase {
        &mut self.base
    }

    fn update(&mut self, dt: f32, director: &mut Director) -> Result<()> {
        self.move_drops(super::DT.check(dt)?.min(LONGEST_STEP))?;
        self.throw_spray(director.random());
        self.waves.update(dt, director)?;
        self.note_heights();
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
