//! The public `Waves1DNode`, which wraps the translation for programs and scene files.

use super::mesh::TriangleMesh;
use super::probes::{self, Splash};
use super::tuned::grid_mesh::Grid;
use super::tuned::waves::Waves;
use super::{check_room_for, fix_quirks_key};
use crate::base::{DT, Error, FAR, Limit, Random, Rect, Result, STEP_RATE, StepClock, Vec2};
use crate::render::{BlendFunc, Painter};
use crate::scene::{Director, Kernel, Node, NodeBase};
use crate::scene_file::{Args, Call, Key, NodeType, Sheet, Touch, TouchKind};
use crate::translation::waves_1d_node::{self as translation, ALPHA, COLOR, SPLASH};
use std::f64::consts::PI;

const BOUNDS: Limit = Limit::new("bounds", -FAR, FAR);
const COUNT: Limit = Limit::new("count", 2.0, 4_194_304.0);
const DIFFUSION: Limit = Limit::new("diffusion", -1e3, 1e3);
const OPACITY: Limit = Limit::new("opacity", 0.0, 255.0);
const X: Limit = Limit::finite("x");
const AMOUNT: Limit = Limit::new("amount", -1e6, 1e6);
const RANDOM: Limit = Limit::new("random", -1.0, 1.0);
const WIDTH: Limit = Limit::new("width", 0.0, FAR);
/// Below this many points, a wave cannot be seen.
const AT_REST: f32 = 0.01;
/// A pointer stirs the water from within this many points of the surface.
const HOVER_REACH: f32 = 40.0;

/// Water seen from the side: a row of columns that pull on their neighbours.
///
/// It steps once each time it is drawn, however much time has passed, unless it is given a
/// [step rate](Self::set_step_rate).
///
/// ```
/// use cocos_water::{Rect, Renderer, Scene, Stage, Waves1DNode};
///
/// let mut scene = Scene::new(Stage::new([480.0, 320.0], 1.0)?);
/// let bounds = Rect::new(0.0, 0.0, 480.0, 160.0);
/// let sea = scene.add(Waves1DNode::init_with_bounds(bounds, 48, 0.99, 0.8)?)?;
/// scene[sea].make_splash(240.0, -10.0, 40.0)?;
/// scene.draw(&mut Renderer::null())?;
/// assert!(scene[sea].height_at(240.0)? < 160.0);
/// # Ok::<(), cocos_water::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Waves1DNode {
    base: NodeBase,
    translation: translation::Waves1DNode,
    tuned: Option<Waves>,
    clock: Option<StepClock>,
    fix_quirks: bool,
    /// Only the viewer reads this.
    last_splash: Option<Splash>,
}

impl Node for Waves1DNode {
    crate::inherit!(Node from base);

    fn on_enter(&mut self, director: &Director) {
        // If memory is short, the next update reports the error.
        let _ = self.use_kernel(director.kernel());
    }

    // These two call the struct's own methods of the same names, below.
    fn update(&mut self, dt: f32, director: &mut Director) -> Result<()> {
        self.update(dt, director)
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        self.draw(painter)
    }
}

/// The listing's methods.
impl Waves1DNode {
    /// Makes water that fills `bounds` with `count` columns. The top of the bounds is the rest level.
    ///
    /// `damping` is the fraction of each height that survives a step; 0.99 is usual. `diffusion` is the
    /// fraction of its own height that a column keeps, so lower values spread faster; 0.6 to 0.98 are
    /// usual. A pair that would grow without bound is refused.
    #[doc(alias("initWithBounds", "initWithBounds:count:damping:diffusion:"))]
    pub fn init_with_bounds(
        bounds: Rect,
        count: usize,
        damping: f32,
        diffusion: f32,
    ) -> Result<Self> {
        check_bounds(bounds)?;
        check_room_for(COUNT.check_count(count)?)?;
        check_stable(damping, diffusion)?;
        let translation =
            translation::Waves1DNode::init_with_bounds(bounds, count, damping, diffusion);
        Ok(Self {
            base: NodeBase::default(),
            translation,
            tuned: None,
            clock: None,
            fix_quirks: false,
            last_splash: None,
        })
    }

    /// The first half of a step: each column moves by the same distance as in the last step.
    pub fn verlet(&mut self) {
        self.disturbed().verlet();
    }

    /// The second half of a step: each column is pulled towards its neighbours, and damped.
    pub fn diffuse(&mut self) {
        self.disturbed().diffuse();
    }

    /// The distance between two columns, in points.
    pub fn dx(&self) -> f32 {
        self.translation.dx()
    }

    /// Takes one step, unless there is a step rate, and draws the water as one translucent strip.
    pub fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        // The listing counts on cocos2d-iphone to have left this blend function in force.
        let drawn = painter.with_blend_func(Some(BlendFunc::ALPHA_PREMULTIPLIED), |painter| {
            // The translation always steps as it draws, so it cannot serve when `update` takes the steps.
            if self.tuned.is_none() && self.clock.is_none() {
                return self.translation.draw(painter);
            }
            let tuned = self.tuned.get_or_insert_with(|| Waves::enter(&self.translation));
            // With a step rate, `update` has taken this frame's steps already.
            if self.clock.is_none() {
                tuned.step(&mut self.translation);
            }
            tuned.draw(&self.translation, painter)
        });
        self.recover_from_overflow();
        if let Some(splash) = &mut self.last_splash {
            splash.frames_drawn = splash.frames_drawn.saturating_add(1);
        }
        drawn
    }

    /// Moves the column at `x` by a random amount, up to 20 points either way.
    ///
    /// `x` counts from the left of the bounds, and not from the node's origin, unless
    /// [`set_fix_quirks`](Self::set_fix_quirks) is on. A splash beyond either end lands on that end.
    #[doc(alias("makeSplashAt", "makeSplashAt:"))]
    pub fn make_splash_at(&mut self, x: f32, random: &mut Random) -> Result<()> {
        let x = self.splash_x(X.check(x)?);
        // A clone of the generator gives the random number that the listing will get, for the viewer to
        // show.
        let amount = f64::from(random.clone().minus1_1()) * SPLASH;
        self.last_splash = Some(Splash::new(self.column_at(x), amount));
        self.disturbed().make_splash_at(x, random);
        Ok(())
    }
}

/// Methods that the listing does not have.
impl Waves1DNode {
    /// Takes the steps that are due, if there is a [step rate](Self::set_step_rate).
    pub fn update(&mut self, dt: f32, director: &Director) -> Result<()> {
        DT.check(dt)?;
        self.use_kernel(director.kernel())?;
        let Some(clock) = &mut self.clock else {
            return Ok(());
        };
        for _ in 0..clock.advance(dt)? {
            self.step();
        }
        Ok(())
    }

    /// Takes one step without drawing.
    pub fn step(&mut self) {
        if let Some(tuned) = &mut self.tuned {
            tuned.step(&mut self.translation);
        } else {
            self.translation.verlet();
            self.translation.diffuse();
        }
        self.recover_from_overflow();
    }

    /// Adds `amount` to the surface's upward speed at `x`, in points a step. The kick tapers off over a
    /// span of `width` points around `x`. The surface goes on moving, so it travels several times
    /// `amount`. No random number is used.
    ///
    /// As in [`make_splash_at`](Self::make_splash_at), `x` counts from the left of the bounds unless
    /// `fix_quirks` is on, whereas the `x` of [`height_at`](Self::height_at) is always in node space.
    /// `amount` is a double because the original adds `random * 20.0` before it rounds.
    pub fn make_splash(&mut self, x: f32, amount: f64, width: f32) -> Result<()> {
        AMOUNT.check(amount as f32)?;
        let reach = f64::from(WIDTH.check(width)? / 2.0 / self.dx().abs());
        let last = self.heights().len() - 1;
        let center = self.column_at(self.splash_x(X.check(x)?));
        self.last_splash = Some(Splash::new(center, amount));

        // A raised cosine over the columns within `reach` of the centre.
        let heights = &mut self.disturbed().h2;
        let side = (reach as usize).min(last);
        let first = center.saturating_sub(side);
        let end = center + side + 1;
        for (index, height) in heights.iter_mut().enumerate().take(end).skip(first) {
            let offset = index.abs_diff(center) as f64;
            let share =
                if index == center { 1.0 } else { ((offset / reach * PI).cos() + 1.0) / 2.0 };
            *height = (f64::from(*height) + amount * share) as f32;
        }
        Ok(())
    }

    /// Calms the water at once.
    pub fn reset(&mut self) {
        let translation = self.disturbed();
        translation.h1.fill(0.0);
        translation.h2.fill(0.0);
    }

    /// Brings the mean height back to the rest level, and stops it there. The waves go on.
    pub fn restore_level(&mut self) {
        let translation = self.disturbed();
        for heights in [&mut translation.h1, &mut translation.h2] {
            let mean = heights.iter().sum::<f32>() / heights.len() as f32;
            for height in heights {
                *height -= mean;
            }
        }
    }

    /// Moves, floods or drains the water. It keeps its columns and their waves.
    ///
    /// # Errors
    /// Each of the four numbers must be from -1e9 to 1e9.
    pub fn set_bounds(&mut self, bounds: Rect) -> Result<()> {
        self.translation.bounds = check_bounds(bounds)?;
        self.tuned = None;
        Ok(())
    }

    /// Changes the number of columns. The waves keep their shape and their speed up and down.
    ///
    /// # Errors
    /// The count must be from 2 to 4,194,304, and the columns must fit in memory.
    pub fn set_count(&mut self, count: usize) -> Result<()> {
        if count == self.translation.count {
            return Ok(());
        }
        check_room_for(COUNT.check_count(count)?)?;
        let translation = &mut self.translation;
        translation.count = count;
        translation.h1 = resampled(&translation.h1, count);
        translation.h2 = resampled(&translation.h2, count);
        translation.verts = vec![Vec2::ZERO; count * 2];
        self.tuned = None;
        self.last_splash = None;
        Ok(())
    }

    /// Gives mutable access to the heights. The previous step's heights stay, so changing a height also
    /// changes that column's speed.
    pub fn heights_mut(&mut self) -> &mut [f32] {
        &mut self.disturbed().h2
    }

    /// Whether no wave is left that could be seen.
    pub fn is_at_rest(&self) -> bool {
        let translation = &self.translation;
        translation.h1.iter().chain(&translation.h2).all(|height| height.abs() < AT_REST)
    }

    /// The water's red, green and blue.
    pub fn color(&self) -> [u8; 3] {
        self.translation.color.map(|channel| channel as u8)
    }

    /// Sets the colour, which starts as (105, 193, 212).
    pub fn set_color(&mut self, color: [u8; 3]) {
        self.translation.color = color.map(f32::from);
    }

    /// The opacity, from 0 to 255.
    pub fn opacity(&self) -> f32 {
        self.translation.alpha * 255.0
    }

    /// Sets the opacity, from 0 to 255. It starts as 76.5, which is the original's 0.3.
    pub fn set_opacity(&mut self, opacity: f32) -> Result<()> {
        self.translation.alpha = OPACITY.check(opacity)? / 255.0;
        Ok(())
    }

    /// Sets the damping and the diffusion together, since what is stable for one depends on the other.
    ///
    /// # Errors
    /// Both `damping` and `damping * (2 * diffusion - 1)` must be above -1/3 and at most 1, or the waves
    /// would grow without bound. `diffusion` must also be from -1000 to 1000.
    pub fn set_damping_and_diffusion(&mut self, damping: f32, diffusion: f32) -> Result<()> {
        check_stable(damping, diffusion)?;
        let translation = self.disturbed();
        translation.damping = damping;
        translation.diffusion = diffusion;
        Ok(())
    }

    /// The steps that it takes in a second, or `None` if it takes one in each draw.
    pub fn step_rate(&self) -> Option<f32> {
        self.clock.as_ref().map(StepClock::rate)
    }

    /// With a rate, [`update`](Self::update) takes that many steps a second and `draw` takes none.
    /// 60 gives the original's speed at any frame rate.
    ///
    /// # Errors
    /// The rate must be above 0 and at most 1,000,000.
    pub fn set_step_rate(&mut self, steps_a_second: Option<f32>) -> Result<()> {
        self.clock = steps_a_second.map(StepClock::new).transpose()?;
        Ok(())
    }

    /// Whether [`set_fix_quirks`](Self::set_fix_quirks) is on.
    pub fn fix_quirks(&self) -> bool {
        self.fix_quirks
    }

    /// With `true`, a splash's `x` is in node space, as the water on the screen is. With the default,
    /// `false`, it counts from the left of the bounds.
    pub fn set_fix_quirks(&mut self, fix_quirks: bool) {
        self.fix_quirks = fix_quirks;
    }

    /// The rectangle of the water at rest.
    pub fn bounds(&self) -> Rect {
        self.translation.bounds
    }

    /// Each column's height over the rest level.
    #[doc(alias = "_h2")]
    pub fn heights(&self) -> &[f32] {
        &self.translation.h2
    }

    /// The fraction of each height that survives a step.
    pub fn damping(&self) -> f32 {
        self.translation.damping
    }

    /// The fraction of its own height that a column keeps in a step.
    pub fn diffusion(&self) -> f32 {
        self.translation.diffusion
    }

    fn use_kernel(&mut self, kernel: Kernel) -> Result<()> {
        if kernel == Kernel::Literal && self.clock.is_none() {
            self.tuned = None;
        } else if self.tuned.is_none() {
            check_room_for(self.translation.count)?;
            self.tuned = Some(Waves::enter(&self.translation));
        }
        Ok(())
    }

    /// Wakes the tuned kernel and returns the translation. Use it for any change that may move settled
    /// water.
    fn disturbed(&mut self) -> &mut translation::Waves1DNode {
        if let Some(tuned) = &mut self.tuned {
            tuned.settling.wake();
        }
        &mut self.translation
    }

    /// The column that the listing splashes, for an `x` from the left of the bounds.
    fn column_at(&self, x: f32) -> usize {
        ((x / self.dx()) as usize).min(self.heights().len() - 1)
    }

    /// Converts a splash's `x` to a distance from the left of the bounds. `fix_quirks` changes nothing
    /// else.
    fn splash_x(&self, x: f32) -> f32 {
        if self.fix_quirks { x - self.bounds().origin.x } else { x }
    }

    /// Resets the water if its heights have overflowed, which rounding can cause at the limit of
    /// stability. An overflow spreads to the first column within `count` steps, so only that column is
    /// checked.
    fn recover_from_overflow(&mut self) {
        if !self.heights()[0].is_finite() {
            self.reset();
        }
    }
}

/// Resamples `heights` to `count` columns, by linear interpolation.
fn resampled(heights: &[f32], count: usize) -> Vec<f32> {
    let last = heights.len() - 1;
    let mut resampled = Vec::with_capacity(count);
    for column in 0..count {
        let place = column as f64 * last as f64 / (count - 1) as f64;
        let left = (place as usize).min(last - 1);
        let share = (place - left as f64) as f32;
        resampled.push(heights[left] * (1.0 - share) + heights[left + 1] * share);
    }
    resampled
}

fn check_bounds(bounds: Rect) -> Result<Rect> {
    BOUNDS.check_all(bounds.to_array())?;
    Ok(bounds)
}

/// Refuses a pair of values that would make the water unstable. A step multiplies the longest wave by
/// `damping`, and the shortest by `damping * (2 * diffusion - 1)`. With Verlet's extrapolation, a gain
/// outside (-1/3, 1] grows until it is NaN.
fn check_stable(damping: f32, diffusion: f32) -> Result<()> {
    if !is_stable(damping) {
        return Err(Error::out_of_range("damping", damping, "above -1/3 and at most 1"));
    }
    if !is_stable(damping * (2.0 * DIFFUSION.check(diffusion)? - 1.0)) {
        // The diffusions at which the shortest wave has the least and the greatest stable gain.
        let [a, b] = [-1.0 / 3.0, 1.0].map(|gain| (gain / damping + 1.0) / 2.0);
        let allowed =
            format!("between {:.4} and {:.4} when `damping` is {damping}", a.min(b), a.max(b));
        return Err(Error::out_of_range("diffusion", diffusion, allowed));
    }
    Ok(())
}

fn is_stable(gain: f32) -> bool {
    gain > -1.0 / 3.0 && gain <= 1.0
}

/// The surface between the two columns nearest to some x.
struct Segment {
    /// The height of the first column.
    left: f32,
    /// The height of the second column.
    right: f32,
    /// Where x lies: 0 at the first column and 1 at the second. Beyond an end of the water, it is
    /// outside 0 to 1.
    along: f32,
}

/// Where the surface is, for games and other renderers.
impl Waves1DNode {
    /// The water as one triangle strip in node space, for drawing it some other way.
    pub fn vertices(&self) -> Vec<Vec2> {
        self.columns().flatten().collect()
    }

    /// Writes the water into `mesh` as indexed triangles, for drawing it some other way.
    /// The first row is the floor, with t = 1, and the second is the surface, with t = 0.
    pub fn write_mesh(&self, mesh: &mut TriangleMesh) {
        let columns = self.heights().len();
        let floor = self.columns().map(|[bottom, _]| bottom);
        let surface = self.columns().map(|[_, top]| top);
        let across = (0..columns).map(|i| i as f32 / (columns - 1) as f32);
        let floor_coords = across.clone().map(|s| Vec2::new(s, 1.0));
        let surface_coords = across.map(|s| Vec2::new(s, 0.0));
        let grid = Grid { columns, rows: 2 };
        mesh.fill(grid, floor.chain(surface), floor_coords.chain(surface_coords));
    }

    /// The y of the surface above `x`, both in node space. Beyond an end, it is the y of that end.
    pub fn height_at(&self, x: f32) -> Result<f32> {
        let Segment { left, right, along } = self.segment_at(x)?;
        let bounds = self.bounds();
        Ok(bounds.origin.y + bounds.size.y + left + (right - left) * along.clamp(0.0, 1.0))
    }

    /// How much the surface rises for each point to the right, at `x` in node space. Beyond the
    /// ends it is 0.
    pub fn slope_at(&self, x: f32) -> Result<f32> {
        let Segment { left, right, along } = self.segment_at(x)?;
        let slope = (right - left) / self.dx();
        Ok(if (0.0..=1.0).contains(&along) && slope.is_finite() { slope } else { 0.0 })
    }

    /// The bottom and the top of each column, in node space.
    fn columns(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let dx = self.dx();
        let Rect { origin, size } = self.bounds();
        self.heights().iter().enumerate().map(move |(i, height)| {
            [0.0, size.y + height].map(|y| origin + Vec2::new(i as f32 * dx, y))
        })
    }

    fn segment_at(&self, x: f32) -> Result<Segment> {
        let column = (X.check(x)? - self.bounds().origin.x) / self.dx();
        // Water of no width gives 0 / 0.
        let column = if column.is_nan() { 0.0 } else { column };
        let heights = self.heights();
        let left = (column as usize).min(heights.len() - 2);
        Ok(Segment { left: heights[left], right: heights[left + 1], along: column - left as f32 })
    }
}

impl Waves1DNode {
    /// Describes this node type for scene files.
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
            Key::number(RANDOM)
                .optional()
                .help("the random number to use, in place of the scene's next one"),
            Key::number(WIDTH).default(0).help("points to spread it over"),
        ];

        NodeType::new("Waves1DNode", "Water seen from the side.", |args, _| {
            let bounds = args.get("bounds")?;
            let count = args.get("count")?;
            Self::init_with_bounds(bounds, count, args.get("damping")?, args.get("diffusion")?)
        })
        .key(Key::numbers(BOUNDS, 4).help("x, y, width and height of the water at rest"))
        .key(Key::number(COUNT).whole().help("columns"))
        .setting(damping, |node, damping| node.set_damping_and_diffusion(damping, node.diffusion()))
        .setting(diffusion, |node, diffusion| {
            node.set_damping_and_diffusion(node.damping(), diffusion)
        })
        .setter(color, Self::set_color)
        .setting(opacity, Self::set_opacity)
        .setting(Key { needs_tuned: true, ..step_rate }, |node, rate: f32| {
            node.set_step_rate((rate > 0.0).then_some(rate))
        })
        .setter(fix_quirks_key("a splash's x is in node space"), Self::set_fix_quirks)
        .call("make_splash_at", splash, make_splash_at)
        .command("reset", Self::reset)
        .still_until_called()
        .array("heights", height_row)
        .height_field(height_row)
        .probe(|node| Some(probes::columns(&node.translation, node.last_splash)))
        .wireframe(|node| Some(Sheet::new(2, node.vertices())))
        .cells(|args| args.get("count"))
        .check(|args| check_stable(args.get("damping")?, args.get("diffusion")?))
        .on_touch(on_touch)
        .wake(8.0)
    }
}

fn height_row(node: &Waves1DNode) -> Option<Sheet<f32>> {
    Some(Sheet::row(node.heights().to_vec()).with_unit("points"))
}

fn make_splash_at(node: &mut Waves1DNode, args: &Args, director: &mut Director) -> Result<()> {
    let x = args.get("x")?;
    let width = args.get("width")?;
    let amount: Option<f64> = args.optional("amount")?;
    let logged: Option<f32> = args.optional("random")?;
    if amount.is_none() && logged.is_none() && width == 0.0 {
        return node.make_splash_at(x, director.random());
    }
    let amount = match (amount, logged) {
        (Some(amount), _) => amount,
        (None, Some(logged)) => f64::from(logged) * SPLASH,
        (None, None) => f64::from(director.random().minus1_1()) * SPLASH,
    };
    node.make_splash(x, amount, width)
}

/// A click is the listing's own random splash. The other touches are gentler, and spread wider.
fn on_touch(node: &Waves1DNode, touch: &Touch) -> Option<Call> {
    let bounds = node.bounds();
    let from_left = touch.at.x - bounds.origin.x;
    if !(0.0..=1.0).contains(&(from_left / bounds.size.x)) {
        return None;
    }

    // The listing truncates x, so adding half a column picks the nearest one. The last term cancels the
    // offset that `fix_quirks` applies.
    let x = from_left + node.dx() / 2.0 - node.splash_x(0.0);
    let call = Call::new("make_splash_at").with("x", x);
    let amount = match touch.kind {
        TouchKind::Press => return Some(call),
        TouchKind::Drag => -0.9,
        TouchKind::Hover if is_near_surface(node, touch.at) => -0.2,
        TouchKind::Hover => return None,
        TouchKind::Rain => -3.0 * touch.size,
    };
    Some(call.with("amount", amount).with("width", 5.0 * node.dx().abs()))
}

fn is_near_surface(node: &Waves1DNode, at: Vec2) -> bool {
    node.height_at(at.x).is_ok_and(|surface| (at.y - surface).abs() < HOVER_REACH)
}
