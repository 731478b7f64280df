//! `Waves1DNode`, translated from Scott Lembcke's class for cocos2d-iphone. Its lesson is
//! `docs/lessons/waves.md`.
//!
//! The wrapper, [`cocos_water::Waves1DNode`], makes this struct a node of a scene. It checks the
//! arguments, and sets the blend function that cocos2d-iphone would have left in force. It adds a
//! step rate, splashes of a chosen size, `fix_quirks` and a faster kernel.

use cocos_water::render::{Attribute, Painter, Primitive};
use cocos_water::{Random, Rect, Result, Vec2};

/// The water's red, green and blue, from 0 to 255.
pub const COLOR: [f32; 3] = [105.0, 193.0, 212.0];
/// The water's opacity, from 0 to 1.
pub const ALPHA: f32 = 0.3;
/// The most that a splash moves a column, in points.
pub const SPLASH: f64 = 20.0;

/// Water seen from the side, as a row of columns.
#[derive(Clone, Debug)]
pub struct Waves1DNode {
    /// The water at rest, in points. Its top is the rest level.
    pub bounds: Rect,

    /// The fraction of its own height that a column keeps in a step. The rest comes from its neighbours.
    pub diffusion: f32,
    /// The fraction of each height that survives a step.
    pub damping: f32,

    /// The number of columns.
    pub count: usize,
    /// The heights one step ago. Their difference from `h2` is each column's speed.
    pub h1: Vec<f32>,
    /// The heights now, measured from the rest level.
    pub h2: Vec<f32>,

    // The listing has these three inside `draw`.
    /// The triangle strip of the latest draw.
    pub verts: Vec<Vec2>,
    /// The water's red, green and blue, from 0 to 255. It starts as [`COLOR`].
    pub color: [f32; 3],
    /// The water's opacity, from 0 to 1. It starts as [`ALPHA`].
    pub alpha: f32,
}

impl Waves1DNode {
    /// Makes still water.
    ///
    /// Lembcke advises a column for every 10 to 20 pixels, a `damping` of 0.99, and a `diffusion` from
    /// 0.6 to 0.9. With that damping, any `diffusion` from about 1/3 to 1 is in fact stable.
    pub fn init_with_bounds(bounds: Rect, count: usize, damping: f32, diffusion: f32) -> Self {
        Self {
            bounds,
            count,
            damping,
            diffusion,

            h1: vec![0.0; count],
            h2: vec![0.0; count],

            verts: vec![Vec2::ZERO; count * 2],
            color: COLOR,
            alpha: ALPHA,
        }
    }

    /// Moves each column by the same distance as in the last step (Verlet integration).
    pub fn verlet(&mut self) {
        // The new heights overwrite the oldest ones, and then the two arrays change places.
        for i in 0..self.count {
            self.h1[i] = (2.0 * self.h2[i] as f64 - self.h1[i] as f64) as f32;
        }
        std::mem::swap(&mut self.h1, &mut self.h2);
    }
}

/// A blend of a column and the mean of its neighbours, shrunk towards the rest level.
#[inline]
pub fn diffuse(diff: f32, damp: f32, prev: f32, curr: f32, next: f32) -> f32 {
    (curr * diff + ((prev + next) * 0.5) * (1.0 - diff)) * damp
}

impl Waves1DNode {
    /// Pulls each column towards its neighbours, and damps it. Only `h2` changes, so a column's speed
    /// changes with its height. That carries a wave along.
    pub fn diffuse(&mut self) {
        // An end column stands in for its missing neighbour, so waves bounce back upright.
        let mut prev = self.h2[0];
        let mut curr = self.h2[0];
        let mut next = self.h2[1];

        self.h2[0] = diffuse(self.diffusion, self.damping, prev, curr, next);

        for i in 1..self.count - 1 {
            prev = curr;
            curr = next;
            next = self.h2[i + 1];

            self.h2[i] = diffuse(self.diffusion, self.damping, prev, curr, next);
        }

        prev = curr;
        curr = next;
        self.h2[self.count - 1] = diffuse(self.diffusion, self.damping, prev, curr, next);
    }

    /// The distance between two columns, in points.
    pub fn dx(&self) -> f32 {
        self.bounds.size.x / (self.count - 1) as f32
    }

    /// Takes one step, however much time has passed, and draws the water.
    pub fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        // Lembcke remarks here that a fixed time step would be the better way.
        self.verlet();
        self.diffuse();

        let dx = self.dx();
        let top = self.bounds.size.y;

        // Each column has one vertex on the floor and one on the surface.
        for i in 0..self.count {
            let x = i as f32 * dx;
            self.verts[2 * i + 0] = Vec2::new(x, 0.0);
            self.verts[2 * i + 1] = Vec2::new(x, top + self.h2[i]);
        }

        let content_scale_factor = painter.stage().content_scale();

        // No blend function is set here. cocos2d-iphone has left its premultiplied-alpha one in force.
        let mut gl = painter.fixed_function();

        // The engine keeps these on for its sprites.
        gl.disable_client_state(Attribute::Color);
        gl.disable_client_state(Attribute::TexCoord);
        gl.disable_texture_2d();

        let r = self.color[0] / 255.0;
        let g = self.color[1] / 255.0;
        let b = self.color[2] / 255.0;
        let a = self.alpha;
        // That blend function adds the colour as it is, so it is multiplied by its alpha here.
        gl.color4f(r * a, g * a, b * a, a);

        gl.vertex_pointer(&self.verts);

        gl.push_matrix()?;
        // cocos2d-iphone draws in pixels, and the vertices are in points.
        gl.scalef(content_scale_factor, content_scale_factor, 1.0);
        gl.translatef(self.bounds.origin.x, self.bounds.origin.y, 0.0);
        gl.draw_arrays(Primitive::TriangleStrip, 0, self.count * 2)?;
        gl.pop_matrix();

        gl.enable_client_state(Attribute::Color);
        gl.enable_client_state(Attribute::TexCoord);
        gl.enable_texture_2d();

        gl.color4f(1.0, 1.0, 1.0, 1.0);
        Ok(())
    }

    /// Moves the column at `x` up or down at random. `h1` stays, so the column gains that speed too.
    pub fn make_splash_at(&mut self, x: f32, random: &mut Random) {
        // Lembcke kicks a single column, and suggests a smooth kick to several as an improvement.
        let index = 0.max(((x / self.dx()) as i32).min(self.count as i32 - 1)) as usize;
        self.h2[index] = (self.h2[index] as f64 + random.minus1_1() as f64 * SPLASH) as f32;
    }
}
