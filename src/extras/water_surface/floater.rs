//! A node that floats.

use super::{GRAVITY, LONGEST_STEP, WaterSurface, moved};
use cocos_water::scene_file::{Key, NodeType};
use cocos_water::{Director, Limit, Mat4, Node, NodeBase, Result, Vec2, inherit};

const HULL: Limit = Limit::new("hull", 1.0, 1e6);
const DENSITY: Limit = Limit::new("density", 0.05, 100.0);
const VELOCITY: Limit = Limit::new("velocity", -1e5, 1e5);
/// The rate at which water slows a floater along x and y, per second.
const DRAG: Vec2 = Vec2::new(4.0, 10.0);
/// The longest integration step, in seconds. Even the lightest and thinnest hull is stable with it.
const STEP: f32 = 1.0 / 120.0;
/// The farthest that a node may be placed.
const FAR: Vec2 = Vec2::splat(1e9);
/// The cap on the speed that makes waves, in points a second.
const FASTEST_FELT: Vec2 = Vec2::splat(800.0);
/// How far the hull's bottom must rise above the water before it can splash again, in points.
const CLEARANCE: f32 = 10.0;
/// The fraction of its speed that a floater keeps when it hits the water.
const KEPT_IN_A_SPLASH: f32 = 0.6;
/// The rate at which a wet hull turns to lie along the surface, per second.
const RIGHTING: f32 = 14.0;
/// A splash's amount for each point a second of falling speed, and how much wider it is than the hull.
const SPLASH_PER_SPEED: f32 = 0.009;
const SPLASH_MARGIN: f32 = 24.0;
/// A bow wave's amount for each point travelled, and its width in points.
const BOW_WAVE_PER_POINT: f32 = 0.03;
const BOW_WAVE_WIDTH: f32 = 40.0;
/// How far the bow and the stern are from the hull's middle, as a fraction of its width.
const TO_THE_BOW: f32 = 0.4;

/// Carries its children on a [`WaterSurface`] that it is a descendant of. It falls, splashes,
/// bobs, tilts and is slowed by the water, so it sets its own position and rotation.
///
/// ```
/// use cocos_water::extras::{Floater, WaterSurface};
/// use cocos_water::{Node, Rect, Scene, Stage};
///
/// let mut scene = Scene::new(Stage::new([720.0, 480.0], 1.0)?);
/// let water = scene.add(WaterSurface::create(Rect::new(0.0, 0.0, 720.0, 280.0), 120)?)?;
/// let barrel = scene.add_child(water, Floater::create([40.0, 40.0], 0.5)?)?;
/// scene[barrel].base_mut().set_position([300.0, 400.0])?;
///
/// for _ in 0..900 {
///     scene.update(1.0 / 60.0)?;
/// }
/// assert_eq!(scene[barrel].base().position().y.round(), 280.0);
/// # Ok::<(), cocos_water::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Floater {
    base: NodeBase,
    hull: Vec2,
    density: f32,
    velocity: Vec2,
    /// The rotation from its parent's space to one in which the water is level, as a unit vector.
    upright: Vec2,
    /// The water that it is in or over in this frame.
    pool: Option<Pool>,
    /// Whether it has been well clear of the water since it last splashed.
    will_splash: bool,
}

/// The water around a floater. It is measured in the parent's space, rotated by `upright`.
#[derive(Clone, Copy, Debug)]
struct Pool {
    level: f32,
    /// Degrees, clockwise.
    tilt: f32,
    floor: f32,
    left_wall: f32,
    right_wall: f32,
}

impl Floater {
    /// Makes a floater. `hull` is the width and height of what displaces water, centred on the node's
    /// origin and scaled with it. `density` is the fraction of the hull that lies under the surface.
    /// Above 1 the floater sinks to the floor.
    pub fn create(hull: impl Into<Vec2>, density: f32) -> Result<Self> {
        Ok(Self {
            base: NodeBase::default(),
            hull: HULL.check_pair(hull)?,
            density: DENSITY.check(density)?,
            velocity: Vec2::ZERO,
            upright: Vec2::X,
            pool: None,
            will_splash: true,
        })
    }

    /// Its velocity in its parent's space, in points a second.
    pub fn velocity(&self) -> Vec2 {
        self.velocity
    }

    /// Throws or steers the floater. The velocity is in its parent's space, in points a second, up to
    /// 100,000 either way along each axis. It starts at zero.
    pub fn set_velocity(&mut self, velocity: impl Into<Vec2>) -> Result<()> {
        self.velocity = VELOCITY.check_pair(velocity)?;
        Ok(())
    }

    /// Describes this node type for scene files.
    pub fn node_type() -> NodeType<Self> {
        let density = Key::number(DENSITY).default(0.5).slider(0.05, 2.0);
        let velocity = Key::numbers(VELOCITY, 2).default([0, 0]).help("points a second");
        let summary = "Floats its children on the WaterSurface that it descends from.";
        NodeType::new("Floater", summary, |args, _| {
            Self::create(args.get::<Vec2>("hull")?, args.get("density")?)
        })
        .key(Key::numbers(HULL, 2).help("width and height of what displaces water"))
        .setter(density.help("the share that is under water; above 1 it sinks"), |node, it| {
            node.density = it
        })
        .setter(velocity, |node, it| node.velocity = it)
        .not_water()
    }

    /// The hull's size in its parent's space.
    fn scaled_hull(&self) -> Vec2 {
        (self.hull * self.base.scale().abs()).max(Vec2::ONE)
    }

    /// Records the water under the hull for the next update, and makes splashes and waves in it.
    /// `to_water` maps the parent's space to the water's.
    pub(super) fn meet(&mut self, water: &mut WaterSurface, to_water: Mat4, dt: f32) -> Result<()> {
        let at = moved(to_water, self.base.position());
        let hull =
            self.scaled_hull() * Vec2::new(to_water.x_axis.length(), to_water.y_axis.length());
        let to_parent = to_water.inverse();
        let [low, high] = water.corners();
        // Swapping x and y of the water's up direction gives the rotation that turns that direction to +y.
        self.upright = Vec2::new(to_parent.y_axis.y, to_parent.y_axis.x).normalize_or(Vec2::X);
        let is_over = (low.x..=high.x).contains(&at.x) && at.y > low.y - hull.y;
        if !is_over || !to_parent.is_finite() || !hull.cmplt(FAR).all() {
            return Ok(());
        }

        // The surface under the hull, and the pool around it, as the floater's parent sees them.
        let left = surface_under_half(water, at.x, -hull.x);
        let right = surface_under_half(water, at.x, hull.x);
        let slope = moved(to_parent, right) - moved(to_parent, left);
        let tilt = tilt_along(slope, to_parent.y_axis.truncate().truncate());
        let [stern, bow, low_corner, high_corner] =
            [left, right, low, high].map(|point| self.upright.rotate(moved(to_parent, point)));

        // Where pools lie one above another, the highest one holds the floater.
        if self.pool.is_some_and(|other| other.floor > low_corner.y) || !tilt.is_finite() {
            return Ok(());
        }
        self.pool = Some(Pool {
            level: stern.y.midpoint(bow.y),
            tilt,
            floor: low_corner.y,
            left_wall: low_corner.x.min(high_corner.x),
            right_wall: low_corner.x.max(high_corner.x),
        });

        // From here on, everything is in the water's space.
        let level = left.y.midpoint(right.y);
        let keel = at.y - hull.y / 2.0;
        let velocity = to_water.transform_vector3(self.velocity.extend(0.0)).truncate();
        let velocity = velocity.clamp(-FASTEST_FELT, FASTEST_FELT);

        // A splash pulls the water from under the hull, which must not count as leaving it.
        if keel > level.max(high.y) + CLEARANCE {
            self.will_splash = true;
        }
        if keel < level && self.will_splash {
            self.will_splash = false;
            // A floater that first appears deep under water has not crossed the surface, so it makes no
            // splash.
            if keel + 2.0 * hull.y > level {
                let amount = f64::from(SPLASH_PER_SPEED * velocity.y);
                let width = hull.x.min(HULL.max()) + SPLASH_MARGIN;
                water.waves.make_splash(at.x, amount, width)?;
                self.velocity *= KEPT_IN_A_SPLASH;
            }
        }

        // Whatever moves along the surface pushes a wave ahead and leaves a trough behind.
        if (keel..keel + hull.y).contains(&level) && velocity.x.abs() > 1.0 {
            let push = f64::from(BOW_WAVE_PER_POINT * velocity.x * dt.min(LONGEST_STEP));
            water.waves.make_splash(at.x + TO_THE_BOW * hull.x, push, BOW_WAVE_WIDTH)?;
            water.waves.make_splash(at.x - TO_THE_BOW * hull.x, -push, BOW_WAVE_WIDTH)?;
        }
        Ok(())
    }

    fn step(&mut self, dt: f32) -> Result<()> {
        // The forces act in the space in which the water is level.
        let mut at = self.upright.rotate(self.base.position());
        self.velocity = self.upright.rotate(self.velocity);
        self.velocity.y = (self.velocity.y - GRAVITY * dt).max(VELOCITY.min());
        if let Some(pool) = self.pool {
            at = self.float_in(pool, at, dt)?;
        }

        // Negating y gives the opposite rotation.
        let back = self.upright.with_y(-self.upright.y);
        self.velocity = back.rotate(self.velocity);
        self.base.set_position((back.rotate(at) + self.velocity * dt).clamp(-FAR, FAR))
    }

    /// Applies buoyancy, drag and tilt. Returns the position, which a wall or the floor may have changed.
    fn float_in(&mut self, pool: Pool, mut at: Vec2, dt: f32) -> Result<Vec2> {
        let half = self.scaled_hull() / 2.0;
        // Buoyancy is proportional to the fraction of the hull that is under the surface.
        let under = ((pool.level - at.y) / (2.0 * half.y) + 0.5).clamp(0.0, 1.0);
        self.velocity.y += GRAVITY * under / self.density * dt;

        // A light hull floats high, so dividing by the density gives it as much drag as a
        // half-submerged one.
        let wet = (0.5 * under / self.density.min(0.5)).min(1.0);
        self.velocity /= 1.0 + DRAG * wet * dt;

        let turn = pool.tilt - self.base.rotation();
        let short_way = turn - 360.0 * (turn / 360.0).round();
        self.base.set_rotation(self.base.rotation() + short_way * RIGHTING * wet * dt)?;

        // However fast it is, it stops at the wall and at the floor.
        let to_wall =
            if self.velocity.x < 0.0 { at.x - pool.left_wall } else { pool.right_wall - at.x };
        let room = to_wall - half.x;
        if under > 0.0 && room < self.velocity.x.abs() * dt {
            at.x += room.max(0.0).copysign(self.velocity.x);
            self.velocity.x = 0.0;
        }
        if at.y + self.velocity.y * dt < pool.floor + half.y {
            at.y = pool.floor + half.y;
            self.velocity.y = self.velocity.y.max(0.0);
        }
        Ok(at)
    }
}

/// Returns the middle x of one half of a hull at `x`, and the surface's mean height under that half.
/// Averaging lets ripples that are shorter than the hull pass under it. `width` is the hull's, and
/// negative for its left half.
fn surface_under_half(water: &WaterSurface, x: f32, width: f32) -> Vec2 {
    let heights = [0.05, 0.15, 0.25, 0.35, 0.45].map(|share| water.surface_at(x + share * width));
    Vec2::new(x + 0.25 * width, heights.iter().sum::<f32>() / 5.0)
}

/// The degrees, clockwise, that lay a hull along `slope` with its deck towards `up`.
fn tilt_along(slope: Vec2, up: Vec2) -> f32 {
    let angle = (slope.y / slope.x).atan();
    // Two rotations, 180 degrees apart, fit a slope. Under a parent that is turned on its side, `atan`
    // alone would flip between them with every wave.
    let is_capsized = Vec2::from_angle(angle).perp().dot(up) < 0.0;
    let tilt = -angle.to_degrees();
    if is_capsized { tilt + 180.0 } else { tilt }
}

impl Node for Floater {
    inherit!(Node from base);

    fn update(&mut self, dt: f32, _: &mut Director) -> Result<()> {
        let dt = super::super::DT.check(dt)?.min(LONGEST_STEP);
        let steps = (dt / STEP).ceil();
        for _ in 0..steps as u32 {
            self.step(dt / steps)?;
        }
        self.pool = None;
        Ok(())
    }
}
