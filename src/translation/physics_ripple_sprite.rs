//! `PhysicsRippleSprite`, translated from the article's class, which follows Apple's GLCameraRipple
//! sample. Its lesson is `docs/lessons/physics.md`.
//!
//! The wrapper, [`cocos_water::PhysicsRippleSprite`], makes this struct a node of a scene, and gives it
//! the image's size. It checks the arguments, and guards against drops of radius 0 and huge ones. It
//! adds a depth for each drop, a blend function, `fix_quirks` and a faster kernel.

use cocos_water::render::{Attribute, Painter, Primitive, Program};
use cocos_water::{Mat4, Result, Texture, Vec2};
use std::collections::BTreeMap;
use std::f64::consts::PI;

/// Half of a drop's depth at its centre.
pub const HALF_DEPTH: f32 = 256.0;
/// The fraction that is taken off each new height. The listing divides by 32, which gives the same bits.
pub const LOSS: f32 = 1.0 / 32.0;
/// A height difference of this size would shift the image by its whole width.
pub const OFFSET_FACTOR: f32 = 4096.0;
/// The furthest that a slope can shift a texture coordinate.
pub const MAX_OFFSET: f32 = 0.5;

/// The grid size, drop radius and step interval of a
/// [`PhysicsRippleSprite`](cocos_water::PhysicsRippleSprite).
///
/// The default is the listing's, and is very coarse. 120 by 80 cells look like water.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PhysicsRippleSpriteConfig {
    /// The number of cells across.
    pub quad_count_x: usize,
    /// The number of cells up.
    pub quad_count_y: usize,
    /// The radius of a drop of strength 1, in cells.
    pub touch_radius: i32,
    /// The seconds between two steps.
    pub update_interval: f32,
}

impl Default for PhysicsRippleSpriteConfig {
    fn default() -> Self {
        Self { quad_count_x: 16, quad_count_y: 10, touch_radius: 5, update_interval: 1.0 / 30.0 }
    }
}

impl PhysicsRippleSpriteConfig {
    /// Takes the four fields in order. They are checked when a node is made from them.
    pub const fn new(count_x: usize, count_y: usize, radius: i32, interval: f32) -> Self {
        Self {
            quad_count_x: count_x,
            quad_count_y: count_y,
            touch_radius: radius,
            update_interval: interval,
        }
    }
}

/// An image on a mesh, shifted by the slopes of a grid of heights.
#[derive(Clone, Debug)]
pub struct PhysicsRippleSprite {
    /// The grid size, the drop radius and the step interval.
    pub config: PhysicsRippleSpriteConfig,

    /// The image.
    pub texture: Texture,
    /// The number of vertices in all strips.
    pub buffer_size: usize,
    /// The vertices in points, one strip after another. They never move.
    pub vertices: Vec<Vec2>,
    /// Where each vertex reads the image.
    pub tex_coords: Vec<Vec2>,

    /// The shape of a drop, for each radius that has been used.
    pub ripple_coeffs: BTreeMap<i32, Vec<f32>>,
    /// The heights now, row by row from the bottom, inside a border of zeros.
    pub ripple_source: Vec<f32>,
    /// The heights one step ago, which a step overwrites with the next heights.
    pub ripple_dest: Vec<f32>,

    /// The time accumulated towards the next step, in seconds.
    pub elapse_time: f32,

    /// The fraction that is taken off each new height. It starts as [`LOSS`], a constant in the listing.
    pub loss: f32,
    /// Scales the depth of new drops. The listing has no such factor, so it starts as 1.
    pub depth_scale: f32,
}

impl PhysicsRippleSprite {
    /// Makes still water: the two grids, the shape of a drop and the mesh.
    pub fn init(texture: Texture, config: PhysicsRippleSpriteConfig) -> Self {
        let mut this = Self {
            // A `Texture` needs no null check and no `retain`.
            texture,
            config,

            buffer_size: 0,
            vertices: Vec::new(),
            tex_coords: Vec::new(),
            ripple_coeffs: BTreeMap::new(),
            ripple_source: Vec::new(),
            ripple_dest: Vec::new(),
            elapse_time: 0.0,
            loss: LOSS,
            depth_scale: 1.0,
        };

        this.init_ripple_buffer();
        this.init_ripple_coeff();
        this.init_ripple_mesh();

        // Three calls need no translation here. `setContentSize`: the wrapper has the size.
        // `setGLProgram`: `on_draw` picks the program. `scheduleUpdate`: a scene updates every node.
        this
    }

    /// Flattens the water. `tex_coords` is left as it is, so the image stays bent until the next step.
    pub fn reset(&mut self) {
        self.ripple_source.fill(0.0);
        self.ripple_dest.fill(0.0);

        self.elapse_time = 0.0;
    }

    /// Makes the two grids, each with a border of zeros.
    ///
    /// With the border, a step needs no test for the edge. It also acts as a wall that reflects a wave
    /// upside down.
    pub fn init_ripple_buffer(&mut self) {
        let PhysicsRippleSpriteConfig { quad_count_x, quad_count_y, .. } = self.config;

        self.ripple_source = vec![0.0; (quad_count_x + 2) * (quad_count_y + 2)];
        self.ripple_dest = vec![0.0; (quad_count_x + 2) * (quad_count_y + 2)];
    }

    /// Tabulates the drop of strength 1.
    fn init_ripple_coeff(&mut self) {
        self.generate_ripple_coeff(self.config.touch_radius);
    }

    /// Tabulates a drop: a raised cosine, deepest in the middle and level at its rim.
    fn generate_ripple_coeff(&mut self, touch_radius: i32) {
        self.ripple_coeffs.entry(touch_radius).or_insert_with(|| {
            let mut ripple_coeff =
                vec![0.0; ((touch_radius * 2 + 1) * (touch_radius * 2 + 1)) as usize];

            for y in 0..=2 * touch_radius {
                for x in 0..=2 * touch_radius {
                    let square = (x - touch_radius).pow(2) + (y - touch_radius).pow(2);
                    let distance = (square as f64).sqrt() as f32;

                    let index = (y * (touch_radius * 2 + 1) + x) as usize;
                    if distance <= touch_radius as f32 {
                        let factor = distance / touch_radius as f32;
                        ripple_coeff[index] =
                            (-((factor as f64 * PI).cos() + 1.0) * HALF_DEPTH as f64) as f32;
                    } else {
                        ripple_coeff[index] = 0.0;
                    }
                }
            }
            ripple_coeff
        });
    }

    /// Builds one triangle strip for each row of cells.
    pub fn init_ripple_mesh(&mut self) {
        let PhysicsRippleSpriteConfig { quad_count_x, quad_count_y, .. } = self.config;
        let (max_s, max_t) = (self.texture.max_s(), self.texture.max_t());

        // The listing keeps Apple's mesh in a comment here. In Apple's mesh, s follows the rows and t
        // the columns. The mesh below has the image upright.
        let vertices_per_strip = 2 * (quad_count_x + 1);
        self.buffer_size = vertices_per_strip * quad_count_y;

        self.vertices = vec![Vec2::ZERO; self.buffer_size];
        self.tex_coords = vec![Vec2::ZERO; self.buffer_size];

        let texture_size = self.texture.content_size();
        let mut normalized = Vec2::ZERO;
        let mut index = 0;
        for y in 0..quad_count_y {
            for x in 0..quad_count_x + 1 {
                for z in 0..2 {
                    normalized.x = x as f32 / quad_count_x as f32;
                    normalized.y = (y + z) as f32 / quad_count_y as f32;

                    self.vertices[index] =
                        Vec2::new(normalized.x * texture_size.x, normalized.y * texture_size.y);

                    // y runs up, but an image's rows run down.
                    self.tex_coords[index] =
                        Vec2::new(normalized.x * max_s, max_t - (normalized.y * max_t));

                    index += 1;
                }
            }
        }
    }

    /// Draws the strips. No blend function is set here, so the last sprite's stays in force.
    fn on_draw(&self, painter: &mut Painter<'_>, transform: &Mat4) -> Result<()> {
        let mut gl = painter.use_program(&Program::POSITION_TEXTURE)?;
        gl.set_uniforms_for_builtins(transform);
        gl.bind_texture_2d(&self.texture)?;
        gl.enable_vertex_attribs(&[Attribute::Position, Attribute::TexCoord]);
        gl.bind_no_buffer();

        // A `Vec2` is two floats, as the listing asserts of its points.
        gl.vertex_attrib_pointer(Attribute::Position, &self.vertices);
        gl.vertex_attrib_pointer(Attribute::TexCoord, &self.tex_coords);

        let vertices_per_strip = self.buffer_size / self.config.quad_count_y;
        for i in 0..self.config.quad_count_y {
            gl.draw_arrays(Primitive::TriangleStrip, i * vertices_per_strip, vertices_per_strip)?;
        }
        Ok(())
    }

    /// If a step is due, computes the next heights, and shifts the texture coordinates by their slopes.
    pub fn update(&mut self, delta_time: f32) {
        let PhysicsRippleSpriteConfig { quad_count_x, quad_count_y, update_interval, .. } =
            self.config;
        let (max_s, max_t) = (self.texture.max_s(), self.texture.max_t());

        // One step is taken however many intervals have passed, so slow frames give slow water.
        self.elapse_time += delta_time;
        if self.elapse_time < update_interval {
            return;
        } else {
            self.elapse_time -=
                (self.elapse_time / update_interval) as i32 as f32 * update_interval;
        }

        // The wave equation, on a stencil of four neighbours: `a` is the cell below, `b` above, `c` to
        // the left and `d` to the right. The listing's sketch has `a` on top, but its rows run upwards.
        for y in 0..quad_count_y {
            for x in 0..quad_count_x {
                let a = self.ripple_source[y * (quad_count_x + 2) + x + 1];
                let b = self.ripple_source[(y + 2) * (quad_count_x + 2) + x + 1];
                let c = self.ripple_source[(y + 1) * (quad_count_x + 2) + x];
                let d = self.ripple_source[(y + 1) * (quad_count_x + 2) + x + 2];

                let mut result =
                    (a + b + c + d) / 2.0 - self.ripple_dest[(y + 1) * (quad_count_x + 2) + x + 1];
                result -= result * self.loss;

                self.ripple_dest[(y + 1) * (quad_count_x + 2) + x + 1] = result;
            }
        }

        // Each cell's slope shifts the two vertices on its left side.
        let mut index = 0;
        for y in 0..quad_count_y {
            for x in 0..quad_count_x {
                let a = self.ripple_dest[y * (quad_count_x + 2) + x + 1];
                let b = self.ripple_dest[(y + 2) * (quad_count_x + 2) + x + 1];
                let c = self.ripple_dest[(y + 1) * (quad_count_x + 2) + x];
                let d = self.ripple_dest[(y + 1) * (quad_count_x + 2) + x + 2];

                // The slope along y goes to s, and that along x to t. That suited Apple's texture,
                // which was rotated by 90 degrees. The author doubts this step in a note.
                let mut s_offset = (b - a) / OFFSET_FACTOR;
                let mut t_offset = (c - d) / OFFSET_FACTOR;

                s_offset = if s_offset < -MAX_OFFSET { -MAX_OFFSET } else { s_offset };
                t_offset = if t_offset < -MAX_OFFSET { -MAX_OFFSET } else { t_offset };
                s_offset = if s_offset > MAX_OFFSET { MAX_OFFSET } else { s_offset };
                t_offset = if t_offset > MAX_OFFSET { MAX_OFFSET } else { t_offset };

                for z in 0..2 {
                    let mut s_tc = x as f32 / quad_count_x as f32;
                    s_tc *= max_s;
                    let mut t_tc = (y + z) as f32 / quad_count_y as f32;
                    t_tc = max_t - (t_tc * max_t);

                    self.tex_coords[index] = Vec2::new(s_tc + s_offset, t_tc + t_offset);

                    index += 1;
                }

                // A row has one more pair of vertices than cells, so its last cell also shifts the
                // extra pair. The author was unsure of this as well.
                if x == quad_count_x - 1 {
                    for z in 0..2 {
                        let mut s_tc = 1.0;
                        s_tc *= max_s;
                        let mut t_tc = (y + z) as f32 / quad_count_y as f32;
                        t_tc = max_t - (t_tc * max_t);

                        self.tex_coords[index] = Vec2::new(s_tc + s_offset, t_tc + t_offset);

                        index += 1;
                    }
                }
            }
        }

        // The top of each strip copies the bottom of the next, or the image would tear there. The
        // listing also has code that averages the two, but comments it out.
        for y in 1..quad_count_y {
            for x in (1..(quad_count_x + 1) * 2).step_by(2) {
                self.tex_coords[(y - 1) * (quad_count_x + 1) * 2 + x] =
                    self.tex_coords[y * (quad_count_x + 1) * 2 + x - 1];
            }
        }

        std::mem::swap(&mut self.ripple_source, &mut self.ripple_dest);
    }

    /// Dents the water at `pos`. `strength` scales the radius, in whole cells, and leaves the depth alone.
    pub fn add_ripple(&mut self, pos: Vec2, strength: f32) {
        let quad_count_x = self.config.quad_count_x as i32;
        let quad_count_y = self.config.quad_count_y as i32;

        let texture_size = self.texture.content_size();
        let x_index = ((pos.x / texture_size.x) * quad_count_x as f32) as i32;
        let y_index = ((pos.y / texture_size.y) * quad_count_y as f32) as i32;

        let touch_radius = (strength * self.config.touch_radius as f32) as i32;
        self.generate_ripple_coeff(touch_radius);

        for y in y_index - touch_radius..=y_index + touch_radius {
            for x in x_index - touch_radius..=x_index + touch_radius {
                if x >= 0 && x < quad_count_x && y >= 0 && y < quad_count_y {
                    let row = y - (y_index - touch_radius);
                    let index = row * (touch_radius * 2 + 1) + x - (x_index - touch_radius);
                    let ripple_coeff = self.ripple_coeffs[&touch_radius][index as usize];
                    self.ripple_source[((y + 1) * (quad_count_x + 2) + x + 1) as usize] +=
                        ripple_coeff * self.depth_scale;
                }
            }
        }
    }

    /// Draws the mesh. The listing queues `on_draw` as a render command, but here it runs at once.
    pub fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.on_draw(painter, &painter.transform())
    }
}
