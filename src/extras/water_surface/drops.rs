//! Water in the air: spray and rain.

use super::{AMOUNT, GRAVITY, WIDTH, WaterSurface, X, rgb};
use cocos_water::render::{Attribute, Primitive, Program};
use cocos_water::{BlendFunc, Painter, Random, Result, Vec2};

const DROPS: Program = program!("position_texture", "surface_drops");
const MOST_DROPS: usize = 2000;
/// A kick of at most this many points, such as a wake's, throws no spray.
const LEAST_KICK: f32 = 0.35;
/// A drop is stretched by the distance that it travels in this many seconds, as motion blur.
const EXPOSURE: f32 = 0.016;
/// Where a raindrop starts, in points from the place that it will hit.
const RAIN_START: Vec2 = Vec2::new(50.0, 500.0);
/// A raindrop's initial velocity, in points a second.
const RAIN_VELOCITY: Vec2 = Vec2::new(-100.0, -825.0);
/// The splash that a droplet of spray makes when it falls back.
const DROPLET_SPLASH: Splash = Splash { amount: -0.04, width: 18.0 };
/// Harder kicks than this, in points, throw no more spray.
const HARDEST_KICK: f32 = 12.0;
// The next figures only decide how the spray looks. Strength is the square root of the kick.
/// Droplets for each point of width and each unit of strength.
const DROPLETS_PER_POINT: f32 = 0.42;
/// A droplet's sideways speed, as fractions of its upward speed: away from the splash, and at random.
const OUTWARD_LEAN: f32 = 0.3;
const RANDOM_LEAN: f32 = 0.25;
/// A droplet's upward speed for each unit of strength: the least, and how much chance may add.
const LEAST_SPEED: f32 = 60.0;
const EXTRA_SPEED: f32 = 100.0;
/// The most that chance adds to a droplet's radius, for each unit of strength.
const EXTRA_RADIUS: f32 = 0.7;
/// Two triangles, from -1 to 1 along a drop's path and across it.
const QUAD: [Vec2; 6] = [
    Vec2::new(-1.0, -1.0),
    Vec2::new(1.0, -1.0),
    Vec2::new(-1.0, 1.0),
    Vec2::new(-1.0, 1.0),
    Vec2::new(1.0, -1.0),
    Vec2::new(1.0, 1.0),
];

#[derive(Clone, Copy, Debug)]
struct Splash {
    amount: f32,
    width: f32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Drop {
    at: Vec2,
    velocity: Vec2,
    radius: f32,
    /// The splash that the drop will make when it lands.
    splash: Splash,
}

impl Drop {
    /// `QUAD` in node space, stretched along the drop's path.
    fn vertices(&self) -> [Vec2; 6] {
        let forward = self.velocity.normalize_or(Vec2::Y) * self.radius;
        let along = forward + self.velocity * EXPOSURE / 2.0;
        QUAD.map(|corner| self.at + along * corner.x + forward.perp() * corner.y)
    }
}

impl WaterSurface {
    /// Lets a raindrop fall, which makes [this splash](cocos_water::Waves1DNode::make_splash) half a second later.
    pub fn make_raindrop(&mut self, x: f32, amount: f32, width: f32) -> Result<()> {
        let x = X.check(x)?;
        let splash = Splash { amount: AMOUNT.check(amount)?, width: WIDTH.check(width)? };
        let at = Vec2::new(x, self.surface_at(x)) + RAIN_START;
        if self.drops.len() < MOST_DROPS {
            self.drops.push(Drop { at, velocity: RAIN_VELOCITY, radius: 1.5, splash });
        }
        Ok(())
    }

    /// Moves the drops, and lets those that have landed disturb the water.
    pub(super) fn move_drops(&mut self, dt: f32) -> Result<()> {
        let [low, high] = self.corners();
        for mut drop in std::mem::take(&mut self.drops) {
            drop.velocity.y -= GRAVITY * dt;
            drop.at += drop.velocity * dt;
            if drop.velocity.y > 0.0 || drop.at.y > self.surface_at(drop.at.x) {
                self.drops.push(drop);
            } else if (low.x..=high.x).contains(&drop.at.x) {
                self.waves.make_splash(drop.at.x, drop.splash.amount.into(), drop.splash.width)?;
            }
        }
        Ok(())
    }

    /// Throws droplets from each column that has been kicked since the last update, whatever kicked it.
    pub(super) fn throw_spray(&mut self, random: &mut Random) {
        if self.spray() == 0.0 || self.waves.is_at_rest() {
            return;
        }
        let dx = self.waves.dx();
        // The number of droplets that are due. A fraction of one carries over to the next column.
        let mut owed = 0.5;
        for i in 0..self.last_heights.len() {
            let kick = self.kick(i);
            if kick.is_nan() || kick <= LEAST_KICK {
                continue;
            }
            let strength = kick.min(HARDEST_KICK).sqrt();
            // Droplets lean away from the middle of the splash.
            let outward = (self.kick(i.saturating_sub(1)) - self.kick(i + 1)) / kick * dx.signum();

            owed += DROPLETS_PER_POINT * self.spray() * (strength - LEAST_KICK.sqrt()) * dx.abs();
            while owed >= 1.0 && self.drops.len() < MOST_DROPS {
                owed -= 1.0;
                let x = self.waves.bounds().origin.x + (i as f32 + 0.5 * random.minus1_1()) * dx;
                let lean =
                    OUTWARD_LEAN * outward.clamp(-1.0, 1.0) + RANDOM_LEAN * random.minus1_1();
                let speed = strength * (LEAST_SPEED + EXTRA_SPEED * random.zero_1());
                self.drops.push(Drop {
                    // It starts under the surface, so that it is seen to come out of the water.
                    at: Vec2::new(x, self.surface_at(x) - kick),
                    velocity: Vec2::new(lean, 1.0) * speed,
                    radius: 1.0 + EXTRA_RADIUS * strength * random.zero_1().powi(3),
                    splash: DROPLET_SPLASH,
                });
            }
        }
    }

    /// How far a column has been moved since the last update. Past the last column it is 0.
    fn kick(&self, column: usize) -> f32 {
        match self.last_heights.get(column) {
            Some(was) => (self.waves.heights()[column] - was).abs(),
            None => 0.0,
        }
    }

    pub(super) fn draw_drops(&self, painter: &mut Painter<'_>) -> Result<()> {
        if self.drops.is_empty() {
            return Ok(());
        }
        let corners = QUAD.repeat(self.drops.len());
        let vertices: Vec<Vec2> = self.drops.iter().flat_map(Drop::vertices).collect();
        let transform = painter.transform();

        let mut gl = painter.use_program(&DROPS)?;
        gl.blend_func(BlendFunc::ALPHA_PREMULTIPLIED);
        gl.set_uniforms_for_builtins(&transform);
        gl.set_uniform("u_color", rgb(self.look.foam_color));
        gl.vertex_attrib_pointer(Attribute::Position, &vertices);
        gl.vertex_attrib_pointer(Attribute::TexCoord, &corners);
        gl.draw_arrays(Primitive::Triangles, 0, vertices.len())
    }
}
