//! Water in the air: spray and rain.

use super::{AMOUNT, GRAVITY, WIDTH, WaterSurface, X};
use cocos_water::render::{Attribute, Primitive, Program};
use cocos_water::{BlendFunc, Painter, Random, Result, Vec2, Vec3};

const DROPS: Program = program!("position_texture", "surface_drops");
const MOST_DROPS: usize = 2000;
/// A gentler kick than this, such as a wake's, throws nothing.
const LEAST_KICK: f32 = 0.35;
/// A drop is drawn as long as it travels in this many seconds.
const EXPOSURE: f32 = 0.016;

#[derive(Clone, Copy, Debug)]
pub(super) struct Drop {
    at: Vec2,
    velocity: Vec2,
    radius: f32,
    /// The amount and the width of the splash that it will make.
    splash: (f32, f32),
}

impl WaterSurface {
    /// Lets a raindrop fall, which makes [this splash](cocos_water::Waves1DNode::make_splash) half a second later.
    pub fn make_raindrop(&mut self, x: f32, amount: f32, width: f32) -> Result<()> {
        let (x, splash) = (X.check(x)?, (AMOUNT.check(amount)?, WIDTH.check(width)?));
        let at = Vec2::new(x + 50.0, self.surface_at(x) + 500.0);
        let velocity = Vec2::new(-100.0, -825.0);
        if self.drops.len() < MOST_DROPS {
            self.drops.push(Drop { at, velocity, radius: 1.5, splash });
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
                self.waves.make_splash(drop.at.x, drop.splash.0.into(), drop.splash.1)?;
            }
        }
        Ok(())
    }

    /// Whatever has moved a column since the last update is a splash, however it was made.
    pub(super) fn throw_spray(&mut self, random: &mut Random) {
        if self.spray() == 0.0 || self.waves.is_at_rest() {
            return;
        }
        let (heights, dx) = (self.waves.heights(), self.waves.dx());
        let kick = |i: usize| self.unsplashed.get(i).map_or(0.0, |was| (heights[i] - was).abs());
        let mut owed = 0.5;
        for i in (0..self.unsplashed.len()).filter(|&i| kick(i) > LEAST_KICK) {
            let strength = kick(i).min(12.0).sqrt();
            // The crown opens away from the middle of the splash.
            let outward = (kick(i.saturating_sub(1)) - kick(i + 1)) / kick(i) * dx.signum();
            owed += 0.42 * self.spray() * (strength - LEAST_KICK.sqrt()) * dx.abs();
            while owed >= 1.0 && self.drops.len() < MOST_DROPS {
                owed -= 1.0;
                let x = self.waves.bounds().origin.x + (i as f32 + 0.5 * random.minus1_1()) * dx;
                let lean = 0.3 * outward.clamp(-1.0, 1.0) + 0.25 * random.minus1_1();
                let speed = strength * (60.0 + 100.0 * random.zero_1());
                self.drops.push(Drop {
                    at: Vec2::new(x, self.surface_at(x) - kick(i)),
                    velocity: Vec2::new(lean, 1.0) * speed,
                    radius: 1.0 + 0.7 * strength * random.zero_1().powi(3),
                    splash: (-0.04, 18.0),
                });
            }
        }
    }

    pub(super) fn draw_drops(&self, painter: &mut Painter<'_>) -> Result<()> {
        if self.drops.is_empty() {
            return Ok(());
        }
        let quad =
            [[-1., -1.], [1., -1.], [-1., 1.], [-1., 1.], [1., -1.], [1., 1.]].map(Vec2::from);
        let corners = quad.repeat(self.drops.len());
        let stretched = |drop: &Drop| {
            let radius = drop.velocity.normalize_or(Vec2::Y) * drop.radius;
            let along = radius + drop.velocity * EXPOSURE / 2.0;
            quad.map(|corner| drop.at + along * corner.x + radius.perp() * corner.y)
        };
        let vertices: Vec<Vec2> = self.drops.iter().flat_map(stretched).collect();
        let transform = painter.transform();
        let mut gl = painter.use_program(&DROPS)?;
        gl.blend_func(BlendFunc::ALPHA_PREMULTIPLIED);
        gl.set_uniforms_for_builtins(&transform);
        gl.set_uniform("u_color", Vec3::from(self.look.foam_color.map(f32::from)) / 255.0);
        gl.vertex_attrib_pointer(Attribute::Position, &vertices);
        gl.vertex_attrib_pointer(Attribute::TexCoord, &corners);
        gl.draw_arrays(Primitive::Triangles, 0, vertices.len())
    }
}
