//! `PhysicsRippleSprite`, after the article's class, which follows Apple's GLCameraRipple sample.

mod config;
mod options;
mod tuned;

pub use config::PhysicsRippleSpriteConfig;
pub(crate) use config::{TOUCH_RADIUS, UPDATE_INTERVAL};
pub(crate) use options::{DEPTH, LOSS};

use super::textured::add_image;
use crate::limit::DT;
use crate::render::{Attribute, Primitive, Program};
use crate::{Director, Limit, Node, NodeBase, Painter, Result, Texture};
use glam::{Mat4, Vec2};
use options::Options;
use std::collections::BTreeMap;
use std::f64::consts::PI;
use std::path::Path;
use tuned::Tuned;

pub(crate) const AT: Limit = Limit::finite("at");
pub(crate) const STRENGTH: Limit = Limit::new("strength", -16_384.0, 16_384.0);

/// A slope of this many units shifts the picture by its whole width.
const OFFSET_FACTOR: f32 = 4096.0;
/// The listing keeps a table for every radius for good, and a large one takes gigabytes.
const LARGEST_TABLE_RADIUS: i64 = 64;

/// A picture under a grid of heights that obey the wave equation. Its slopes shift the texture
/// coordinates, so any number of drops costs the same. Its anchor is its bottom-left corner.
///
/// ```
/// use cocos_water::{PhysicsRippleSprite, PhysicsRippleSpriteConfig, Scene, Stage, Texture, Textured};
///
/// let mut scene = Scene::new(Stage::new([480.0, 320.0], 1.0)?);
/// let picture = Texture::from_rgb(480, 320, &vec![90; 480 * 320 * 3])?;
/// let config = PhysicsRippleSpriteConfig::new(120, 80, 5, 1.0 / 60.0);
/// let pool = scene.add(PhysicsRippleSprite::create_with_texture(picture, config)?)?;
///
/// scene[pool].add_ripple([200.0, 130.0], 1.0)?;
/// scene.update(1.0 / 60.0)?;
/// assert!(!scene[pool].is_at_rest());
/// # Ok::<(), cocos_water::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PhysicsRippleSprite {
    base: NodeBase,
    config: PhysicsRippleSpriteConfig,
    texture: Texture,
    buffer_size: usize,
    vertices: Vec<Vec2>,
    tex_coords: Vec<Vec2>,
    ripple_coeffs: BTreeMap<i64, Vec<f32>>,
    /// The heights now, row by row from the bottom, inside a border of zeros.
    ripple_source: Vec<f32>,
    /// The heights one step ago, which a step overwrites with the next.
    ripple_dest: Vec<f32>,
    elapse_time: f32,
    options: Options,
    /// While this is there, it holds the mesh in place of `vertices` and `tex_coords`.
    tuned: Option<Tuned>,
}

impl PhysicsRippleSprite {
    /// Loads a picture at the director's content scale.
    pub fn create(
        filename: impl AsRef<Path>,
        config: PhysicsRippleSpriteConfig,
        director: &Director,
    ) -> Result<Self> {
        Self::init_with_file(filename.as_ref(), config, director)
    }

    /// Still water over a texture.
    pub fn create_with_texture(
        texture: Texture,
        config: PhysicsRippleSpriteConfig,
    ) -> Result<Self> {
        Self::init_with_texture(texture, config)
    }

    fn init_with_file(
        filename: &Path,
        config: PhysicsRippleSpriteConfig,
        director: &Director,
    ) -> Result<Self> {
        Self::init_with_texture(add_image(filename, director)?, config)
    }

    fn init_with_texture(texture: Texture, config: PhysicsRippleSpriteConfig) -> Result<Self> {
        let mut node = Self {
            base: NodeBase::sized(texture.content_size(), Vec2::ZERO),
            config: config.checked()?,
            texture,
            buffer_size: 0,
            vertices: Vec::new(),
            tex_coords: Vec::new(),
            ripple_coeffs: BTreeMap::new(),
            ripple_source: Vec::new(),
            ripple_dest: Vec::new(),
            elapse_time: 0.0,
            options: Options::default(),
            tuned: None,
        };
        node.init_ripple_buffer();
        node.init_ripple_coeff();
        node.init_ripple_mesh();
        Ok(node)
    }

    /// Flattens the water. The picture stays bent until the next step.
    pub fn reset(&mut self) {
        self.ripple_source.fill(0.0);
        self.ripple_dest.fill(0.0);
        self.elapse_time = 0.0;
        if self.options.fix_quirks {
            self.straighten();
        }
    }

    fn init_ripple_buffer(&mut self) {
        // The border spares the step any test for the edge, and is a wall that inverts a wave.
        let cells = (self.config.quad_count_x + 2) * (self.config.quad_count_y + 2);
        self.ripple_source = vec![0.0; cells];
        self.ripple_dest = vec![0.0; cells];
    }

    fn init_ripple_coeff(&mut self) {
        self.generate_ripple_coeff(self.config.touch_radius.into());
    }

    /// Tabulates the dent of a drop.
    fn generate_ripple_coeff(&mut self, touch_radius: i64) {
        if (1..=LARGEST_TABLE_RADIUS).contains(&touch_radius) {
            self.ripple_coeffs.entry(touch_radius).or_insert_with(|| {
                let span = -touch_radius..=touch_radius;
                span.clone()
                    .flat_map(|y| span.clone().map(move |x| ripple_coeff(x, y, touch_radius)))
                    .collect()
            });
        }
    }

    /// Builds one triangle strip for each row of cells.
    fn init_ripple_mesh(&mut self) {
        let PhysicsRippleSpriteConfig { quad_count_x, quad_count_y, .. } = self.config;
        let vertices_per_strip = 2 * (quad_count_x + 1);
        self.buffer_size = vertices_per_strip * quad_count_y;

        self.tuned = None;
        self.vertices = Vec::with_capacity(self.buffer_size);
        self.tex_coords = Vec::with_capacity(self.buffer_size);

        let texture_size = self.texture.content_size();
        let (max_s, max_t) = (self.texture.max_s(), self.texture.max_t());
        for y in 0..quad_count_y {
            for x in 0..=quad_count_x {
                for z in 0..2 {
                    let normalized = Vec2::new(
                        x as f32 / quad_count_x as f32,
                        (y + z) as f32 / quad_count_y as f32,
                    );
                    self.vertices.push(normalized * texture_size);
                    // y runs up, but a picture's rows run down.
                    self.tex_coords
                        .push(Vec2::new(normalized.x * max_s, max_t - normalized.y * max_t));
                }
            }
        }
    }

    fn on_draw(&self, painter: &mut Painter<'_>, transform: &Mat4) -> Result<()> {
        let mut gl = painter.use_program(&Program::POSITION_TEXTURE)?;
        gl.set_uniforms_for_builtins(transform);
        gl.bind_texture_2d(&self.texture)?;
        // The listing sets no blend function, and so inherits the last sprite's.
        if let Some(blend_func) = self.own_blend_func() {
            gl.blend_func(blend_func);
        }

        gl.vertex_attrib_pointer(Attribute::Position, &self.vertices);
        gl.vertex_attrib_pointer(Attribute::TexCoord, &self.tex_coords);

        let vertices_per_strip = self.buffer_size / self.config.quad_count_y;
        for i in 0..self.config.quad_count_y {
            gl.draw_arrays(Primitive::TriangleStrip, i * vertices_per_strip, vertices_per_strip)?;
        }
        Ok(())
    }

    /// Takes one step if an interval has passed. It never takes two, so a slow frame rate gives
    /// slow water.
    pub fn update(&mut self, delta_time: f32, director: &Director) -> Result<()> {
        self.elapse_time += DT.check(delta_time)?;
        self.use_kernel(director.kernel());
        if self.elapse_time < self.config.update_interval {
            return Ok(());
        }
        let intervals = (self.elapse_time / self.config.update_interval).trunc();
        // The listing's `int` overflows after a very long frame.
        let fits_an_int = intervals.abs() < i32::MAX as f32;
        self.elapse_time = if fits_an_int {
            self.elapse_time - intervals * self.config.update_interval
        } else {
            0.0
        };

        for _ in 0..self.steps_for(intervals) {
            if self.tuned.is_some() {
                self.step_tuned();
            } else {
                self.update_heights();
                self.update_tex_coords();
                self.join_strips();
                std::mem::swap(&mut self.ripple_source, &mut self.ripple_dest);
            }
        }
        Ok(())
    }

    /// The first loop of the listing's `update`: the wave equation, at the fastest stable speed.
    /// There a cell's own height cancels out, leaving its neighbours and its past.
    fn update_heights(&mut self) {
        let PhysicsRippleSpriteConfig { quad_count_x, quad_count_y, .. } = self.config;
        let loss = self.options.loss;
        for y in 0..quad_count_y {
            let around = Neighbours::of_row(&self.ripple_source, y, quad_count_x);
            let dest = &mut self.ripple_dest[(y + 1) * (quad_count_x + 2) + 1..][..quad_count_x];
            for (x, dest) in dest.iter_mut().enumerate() {
                let [a, b, c, d] = around.at(x);
                let mut result = (a + b + c + d) / 2.0 - *dest;
                // The listing divides by 32, which gives the same bits as the default 1/32.
                result -= result * loss;
                *dest = result;
            }
        }
    }

    /// The second loop: each cell's slope shifts the two vertices on its left side.
    fn update_tex_coords(&mut self) {
        let PhysicsRippleSpriteConfig { quad_count_x, quad_count_y, .. } = self.config;
        let (max_s, max_t) = (self.texture.max_s(), self.texture.max_t());
        let fix_quirks = self.options.fix_quirks;

        for (y, strip) in self.tex_coords.chunks_exact_mut(2 * (quad_count_x + 1)).enumerate() {
            let around = Neighbours::of_row(&self.ripple_dest, y, quad_count_x);
            let t_tc = [0, 1].map(|z| max_t - (y + z) as f32 / quad_count_y as f32 * max_t);
            let shifted = |x: usize, s_tc: f32| {
                let [a, b, c, d] = around.at(x);
                // The slope along y goes to s, and that along x to t: crossed, and part of the look.
                let s_offset = ((b - a) / OFFSET_FACTOR).clamp(-0.5, 0.5);
                let t_offset = ((c - d) / OFFSET_FACTOR).clamp(-0.5, 0.5);
                let (s_offset, t_offset) =
                    if fix_quirks { (t_offset, s_offset) } else { (s_offset, t_offset) };
                [
                    Vec2::new(s_tc + s_offset, t_tc[0] + t_offset),
                    Vec2::new(s_tc + s_offset, t_tc[1] + t_offset),
                ]
            };

            let pairs = strip.as_chunks_mut().0;
            for (x, pair) in pairs[..quad_count_x].iter_mut().enumerate() {
                *pair = shifted(x, x as i32 as f32 / quad_count_x as f32 * max_s);
            }
            // A row has one more pair of vertices than cells; the last cell serves it too.
            pairs[quad_count_x] = shifted(quad_count_x - 1, max_s);
        }
    }

    /// The third loop: the top of each strip copies the bottom of the next, or they would tear.
    fn join_strips(&mut self) {
        let stride = (self.config.quad_count_x + 1) * 2;
        for y in 1..self.config.quad_count_y {
            let (lower, upper) = self.tex_coords[(y - 1) * stride..].split_at_mut(stride);
            for ([_, top], [bottom, _]) in
                lower.as_chunks_mut().0.iter_mut().zip(upper.as_chunks().0)
            {
                *top = *bottom;
            }
        }
    }

    /// Dents the water at `pos` in node space. `strength` scales the radius, in whole cells, and
    /// not the depth. A radius that comes to less than one cell does nothing.
    pub fn add_ripple(&mut self, pos: impl Into<Vec2>, strength: f32) -> Result<()> {
        let PhysicsRippleSpriteConfig { quad_count_x, quad_count_y, .. } = self.config;
        let normalized = AT.check_pair(pos)? / self.texture.content_size();
        // These casts round towards zero as C's do, but saturate where C's are undefined.
        let x_index = i64::from((normalized.x * quad_count_x as f32) as i32);
        let y_index = i64::from((normalized.y * quad_count_y as f32) as i32);

        let touch_radius = (STRENGTH.check(strength)? * self.config.touch_radius as f32) as i64;
        // At radius 0 the listing divides 0 by 0, and the NaN spreads over the whole pool.
        if touch_radius < 1 {
            return Ok(());
        }
        self.generate_ripple_coeff(touch_radius);
        let table = self.ripple_coeffs.get(&touch_radius);
        let depth_scale = self.options.depth_scale();

        // Clipping the loops, where the listing tests inside them, bounds the cost of a huge drop.
        let inside = |index: i64, count: usize| {
            let clip = |cell: i64| cell.clamp(0, count as i64) as usize;
            clip(index - touch_radius)..clip(index + touch_radius + 1)
        };
        let (columns, rows) = (inside(x_index, quad_count_x), inside(y_index, quad_count_y));
        for y in rows.clone() {
            for x in columns.clone() {
                let (dx, dy) = (x as i64 - x_index, y as i64 - y_index);
                let coeff = match table {
                    Some(table) => {
                        table[((dy + touch_radius) * (touch_radius * 2 + 1) + dx + touch_radius)
                            as usize]
                    }
                    None => ripple_coeff(dx, dy, touch_radius),
                };
                self.ripple_source[(y + 1) * (quad_count_x + 2) + x + 1] += coeff * depth_scale;
            }
        }
        self.note_drop(columns, rows);
        Ok(())
    }

    /// Draws the mesh. The listing queues `on_draw` as a command; here it runs at once.
    pub fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        match &self.tuned {
            Some(tuned) => self.draw_tuned(tuned, painter),
            None => self.on_draw(painter, &painter.transform()),
        }
    }
}

/// One entry of a drop's table: a raised cosine, 512 deep in the middle and 0 at the rim.
fn ripple_coeff(dx: i64, dy: i64, touch_radius: i64) -> f32 {
    let distance = ((dx * dx + dy * dy) as f64).sqrt() as f32;
    if distance > touch_radius as f32 {
        return 0.0;
    }
    let factor = distance / touch_radius as f32;
    (-((f64::from(factor) * PI).cos() + 1.0) * 256.0) as f32
}

/// The listing's `a`, `b`, `c` and `d` for a row of cells: below, above, left and right.
struct Neighbours<'a>([&'a [f32]; 4]);

impl<'a> Neighbours<'a> {
    #[inline(always)]
    fn of_row(heights: &'a [f32], y: usize, quad_count_x: usize) -> Self {
        let row =
            |dy: usize, dx: usize| &heights[(y + dy) * (quad_count_x + 2) + dx..][..quad_count_x];
        Self([row(0, 1), row(2, 1), row(1, 0), row(1, 2)])
    }

    #[inline(always)]
    fn at(&self, x: usize) -> [f32; 4] {
        let [a, b, c, d] = self.0;
        [a[x], b[x], c[x], d[x]]
    }
}

impl Node for PhysicsRippleSprite {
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
