//! `Waves1DNode`, after Scott Lembcke's class for cocos2d-iphone.

mod options;
mod tuned;

pub(crate) use options::{AMOUNT, OPACITY, WIDTH};

use crate::limit::FAR;
use crate::render::Primitive;
use crate::{BlendFunc, Director, Limit, Node, NodeBase, Painter, Random, Rect, Result};
use glam::Vec2;
use options::Options;
use tuned::Tuned;

pub(crate) const BOUNDS: Limit = Limit::new("bounds", -FAR, FAR);
pub(crate) const COUNT: Limit = Limit::new("count", 2.0, 4_194_304.0);
pub(crate) const SPLASH_X: Limit = Limit::finite("x");

/// Water seen from the side: a row of columns that pull on their neighbours.
///
/// It steps once each time it is drawn, whatever the time, unless given a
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
    bounds: Rect,
    diffusion: f32,
    damping: f32,
    count: usize,
    /// The heights one step ago. Their difference from `h2` is each column's speed.
    h1: Vec<f32>,
    /// The heights now, from the rest level.
    h2: Vec<f32>,
    /// A stack array in the listing, which a large `count` overflows.
    verts: Vec<[Vec2; 2]>,
    options: Options,
    tuned: Option<Tuned>,
}

impl Waves1DNode {
    /// Water that fills `bounds`, whose top is the rest level, in `count` columns.
    ///
    /// `damping` is the share of each height that survives a step; 0.99 is usual. `diffusion` is
    /// the share that a column keeps for itself, so lower values spread faster; 0.6 to 0.98 are
    /// usual. A pair that would grow without bound is refused.
    pub fn init_with_bounds(
        bounds: Rect,
        count: usize,
        damping: f32,
        diffusion: f32,
    ) -> Result<Self> {
        BOUNDS.check_pair(bounds.origin)?;
        BOUNDS.check_pair(bounds.size)?;
        COUNT.check_count(count)?;
        options::check_stable(damping, diffusion)?;
        Ok(Self {
            base: NodeBase::default(),
            bounds,
            diffusion,
            damping,
            count,
            h1: vec![0.0; count],
            h2: vec![0.0; count],
            verts: Vec::new(),
            options: Options::default(),
            tuned: None,
        })
    }

    /// Lets each column move as far again as it did in the last step.
    pub fn verlet(&mut self) {
        for (h1, &h2) in self.h1.iter_mut().zip(&self.h2) {
            // The listing's 2.0 is a double.
            *h1 = (2.0 * f64::from(h2) - f64::from(*h1)) as f32;
        }
        std::mem::swap(&mut self.h1, &mut self.h2);
    }

    /// Draws each column towards its neighbours. After [`verlet`](Self::verlet), that change of
    /// height is also a change of speed, which is what carries a wave along.
    pub fn diffuse(&mut self) {
        let (diffusion, damping, count) = (self.diffusion, self.damping, self.count);
        let h2 = &mut self.h2[..count];

        // An end column stands in for its missing neighbour, so waves bounce back upright.
        let (mut prev, mut curr, mut next) = (h2[0], h2[0], h2[1]);
        h2[0] = diffuse(diffusion, damping, prev, curr, next);

        for i in 1..count - 1 {
            (prev, curr, next) = (curr, next, h2[i + 1]);
            h2[i] = diffuse(diffusion, damping, prev, curr, next);
        }

        (prev, curr) = (curr, next);
        h2[count - 1] = diffuse(diffusion, damping, prev, curr, next);
    }

    /// The distance between two columns, in points.
    pub fn dx(&self) -> f32 {
        self.bounds.size.x / (self.count - 1) as f32
    }

    /// Takes one step, then draws the water as one translucent strip.
    pub fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        if self.tuned.is_some() {
            return self.draw_tuned(painter);
        }
        if self.options.steps_in_draw() {
            self.verlet();
            self.diffuse();
            self.recover_from_overflow();
        }

        let dx = self.dx();
        let top = self.bounds.size.y;
        self.verts.clear();
        self.verts.extend((0..self.count as i32).zip(&self.h2).map(|(i, h2)| {
            let x = i as f32 * dx;
            [Vec2::new(x, 0.0), Vec2::new(x, top + h2)]
        }));

        // The scope stands for the listing's disabling and enabling of cocos2d's default arrays.
        let content_scale = painter.stage().content_scale();
        let mut gl = painter.fixed_function();
        gl.blend_func(BlendFunc::ALPHA_PREMULTIPLIED);

        // (105, 193, 212) at 0.3 unless changed, premultiplied to suit that blend function.
        let [r, g, b, a] = self.options.rgba();
        gl.color4f(r * a, g * a, b * a, a);

        gl.vertex_pointer(self.verts.as_flattened());

        gl.push_matrix()?;
        // cocos2d-iphone projects pixels, and the vertices are in points.
        gl.scalef(content_scale, content_scale, 1.0);
        gl.translatef(self.bounds.origin.x, self.bounds.origin.y, 0.0);
        gl.draw_arrays(Primitive::TriangleStrip, 0, self.count * 2)?;
        gl.pop_matrix();
        Ok(())
    }

    /// Moves the column at `x` by a random amount, up to 20 points either way.
    ///
    /// `x` counts from the left of the bounds, not from the node's origin, and a splash beyond
    /// either end lands on that end.
    pub fn make_splash_at(&mut self, x: f32, random: &mut Random) -> Result<()> {
        let x = self.splash_x(SPLASH_X.check(x)?);
        // The cast saturates, where C's is undefined for a far `x` or a zero width.
        let index = ((x / self.dx()) as usize).min(self.count - 1);
        self.raise(index, f64::from(random.minus1_1()) * 20.0);
        Ok(())
    }
}

/// A blend of a column and the mean of its neighbours, shrunk towards the rest level.
#[inline(always)]
fn diffuse(diff: f32, damp: f32, prev: f32, curr: f32, next: f32) -> f32 {
    (curr * diff + ((prev + next) * 0.5) * (1.0 - diff)) * damp
}

impl Node for Waves1DNode {
    fn base(&self) -> &NodeBase {
        &self.base
    }

    fn base_mut(&mut self) -> &mut NodeBase {
        &mut self.base
    }

    fn on_enter(&mut self, director: &Director) {
        self.use_kernel(director.kernel());
    }

    fn update(&mut self, dt: f32, director: &mut Director) -> Result<()> {
        self.update(dt, director)
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        self.draw(painter)
    }
}
