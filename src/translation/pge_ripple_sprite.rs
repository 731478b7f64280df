//! `pgeRippleSprite`, translated from the article's cocos2d-x 3 version of Lars Birkemose's class. Its
//! lesson is `docs/lessons/pge.md`.
//!
//! Birkemose's own class, for cocos2d-iphone, differs in the places that are marked "iPhone".
//!
//! The wrapper, [`cocos_water::PgeRippleSprite`], makes this struct a node of a scene. It checks the
//! arguments, and rebuilds the mesh when a count or the image changes. It adds a shape for each
//! ripple, a blend function, `fix_quirks` and a faster kernel.

use cocos_water::render::{Attribute, Painter, Primitive, Program};
use cocos_water::translation::{ccp_clamp, ccp_distance};
use cocos_water::{Engine, Mat4, Result, Texture, Vec2, Vec3};
use std::f64::consts::PI;

/// The number of quads across.
pub const RIPPLE_DEFAULT_QUAD_COUNT_X: usize = 32;
/// The number of quads up.
pub const RIPPLE_DEFAULT_QUAD_COUNT_Y: usize = 16;
/// The largest shift that a ripple of strength 1 causes, in texture coordinates.
pub const RIPPLE_BASE_GAIN: f32 = 0.1;
/// How far a ripple's front travels, in points.
pub const RIPPLE_DEFAULT_RADIUS: f32 = 500.0;
/// The seconds from one crest to the next.
pub const RIPPLE_DEFAULT_RIPPLE_CYCLE: f32 = 0.25;
/// The seconds that a ripple lasts.
pub const RIPPLE_DEFAULT_LIFESPAN: f32 = 3.6;
/// A reflection is this many times as strong as its parent.
pub const RIPPLE_CHILD_MODIFIER: f32 = 2.0;
/// Whether ripples are reflected from the window's sides. The listing comments that code out.
pub const RIPPLE_BOUNCE: bool = false;

/// iPhone: the number of quads across and up.
pub const IPHONE_QUAD_COUNT: [usize; 2] = [60, 40];
/// iPhone: the size of the window, which that class hard-codes.
pub const IPHONE_WIN_SIZE: Vec2 = Vec2::new(480.0, 320.0);

/// How a ripple moves the image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RippleType {
    /// The whole disc swells and shrinks in phase.
    Rubber,
    /// Rings of equal strength travel outwards.
    Gel,
    /// Rings travel outwards, and only the leading ones are strong.
    Water,
}

/// The side that a ripple is reflected from.
#[derive(Clone, Copy, Debug)]
pub enum RippleChildType {
    /// The wall at x = 0.
    Left,
    /// The wall at the window's height.
    Top,
    /// The wall at the window's width.
    Right,
    /// The wall at y = 0.
    Bottom,
}

/// One running ripple.
#[derive(Clone, Copy, Debug)]
pub struct RippleData {
    /// True for a touch and false for a reflection, which makes no reflections of its own.
    pub parent: bool,
    /// Whether it has been reflected yet, for each [`RippleChildType`].
    pub child_created: [bool; 4],
    /// Which formula it follows.
    pub ripple_type: RippleType,
    /// The ripple's centre, in points.
    pub center: Vec2,
    /// The ripple's centre, in texture coordinates.
    pub center_coordinate: Vec2,
    /// How far the front travels during the lifespan, in points.
    pub radius: f32,
    /// Scales how far the ripple shifts the image.
    pub strength: f32,
    /// The ripple's age, in seconds.
    pub runtime: f32,
    /// The distance from the centre to the front, in points.
    pub current_radius: f32,
    /// Seconds from one crest to the next.
    pub ripple_cycle: f32,
    /// The age at which it is removed, in seconds.
    pub lifespan: f32,
}

/// An image on a mesh, whose texture coordinates each ripple pushes in and out.
#[derive(Clone, Debug)]
pub struct PgeRippleSprite {
    /// Whether the image is upside down.
    pub inverse: bool,
    /// The image.
    pub texture: Texture,
    /// The number of quads across.
    pub quad_count_x: usize,
    /// The number of quads up, which is the number of strips.
    pub quad_count_y: usize,
    /// The number of vertices in each strip.
    pub vertices_pr_strip: usize,
    /// The number of vertices in all strips.
    pub buffer_size: usize,
    /// The vertices, one strip after another. They never move.
    pub vertice: Vec<Vec2>,
    /// The texture coordinates with no ripples.
    pub texture_coordinate: Vec<Vec2>,
    /// The texture coordinates after this frame's ripples.
    pub ripple_coordinate: Vec<Vec2>,
    /// Whether each vertex is on the border, where no ripple acts.
    pub edge_vertice: Vec<bool>,
    /// The running ripples, oldest first.
    pub ripple_list: Vec<RippleData>,

    // The listing has these as constants.
    /// The `radius` of new ripples. It starts as [`RIPPLE_DEFAULT_RADIUS`].
    pub radius: f32,
    /// The `ripple_cycle` of new ripples. It starts as [`RIPPLE_DEFAULT_RIPPLE_CYCLE`].
    pub ripple_cycle: f32,
    /// The `lifespan` of new ripples. It starts as [`RIPPLE_DEFAULT_LIFESPAN`].
    pub lifespan: f32,
    /// Whether ripples are reflected. It starts as [`RIPPLE_BOUNCE`].
    pub bounce: bool,

    /// Chooses between the article's class and Birkemose's own.
    pub engine: Engine,
}

impl PgeRippleSprite {
    /// Calms the water at once.
    pub fn reset(&mut self) {
        self.clear_ripples();
    }

    /// The constructor and `initWithTexture`.
    pub fn init_with_texture(texture: Texture) -> Self {
        let engine = texture.engine();
        let [quad_count_x, quad_count_y] = match engine {
            Engine::Cocos2dX => [RIPPLE_DEFAULT_QUAD_COUNT_X, RIPPLE_DEFAULT_QUAD_COUNT_Y],
            Engine::Cocos2dIphone => IPHONE_QUAD_COUNT,
        };
        let mut this = Self {
            // A `Texture` needs no null check and no `retain`.
            texture,

            // There are no old arrays to delete.
            vertice: Vec::new(),
            texture_coordinate: Vec::new(),
            ripple_coordinate: Vec::new(),
            edge_vertice: Vec::new(),
            quad_count_x,
            quad_count_y,

            inverse: false,

            vertices_pr_strip: 0,
            buffer_size: 0,
            ripple_list: Vec::new(),
            radius: RIPPLE_DEFAULT_RADIUS,
            ripple_cycle: RIPPLE_DEFAULT_RIPPLE_CYCLE,
            lifespan: RIPPLE_DEFAULT_LIFESPAN,
            bounce: RIPPLE_BOUNCE,
            engine,
        };
        this.tesselate();

        // Three calls need no translation here. `scheduleUpdate`: a scene updates every node.
        // `setContentSize`: the wrapper calls `content_size`. `setGLProgram`: `on_draw` picks the
        // program.
        this
    }

    /// The size of the node, in points. Its anchor point is a fraction of this size.
    pub fn content_size(&self) -> Vec2 {
        match self.engine {
            Engine::Cocos2dX => self.texture.content_size(),
            // iPhone: no size is ever set, so the anchor does nothing.
            Engine::Cocos2dIphone => Vec2::ZERO,
        }
    }

    /// The transform that the mesh is drawn with.
    pub fn mesh_transform(&self, painter: &Painter<'_>) -> Mat4 {
        match self.engine {
            Engine::Cocos2dX => painter.transform(),
            // iPhone: that engine draws in pixels, and the class hands it points without scaling them.
            // The painter draws in points, so dividing by the content scale gives the same picture.
            Engine::Cocos2dIphone => {
                let pixel = 1.0 / painter.stage().content_scale();
                painter.transform() * Mat4::from_scale(Vec3::new(pixel, pixel, 1.0))
            }
        }
    }

    /// Returns the x of the right wall and the y of the top wall, in a window of `win_size` points.
    pub fn walls(&self, win_size: Vec2) -> Vec2 {
        match self.engine {
            Engine::Cocos2dX => win_size,
            // iPhone: the real size of the window is ignored.
            Engine::Cocos2dIphone => IPHONE_WIN_SIZE,
        }
    }

    /// Draws the strips. No blend function is set here, so the last sprite's stays in force.
    fn on_draw(&self, painter: &mut Painter<'_>, transform: &Mat4) -> Result<()> {
        let mut gl = painter.use_program(&Program::POSITION_TEXTURE)?;
        gl.set_uniforms_for_builtins(transform);
        gl.bind_texture_2d(&self.texture)?;
        gl.enable_vertex_attribs(&[Attribute::Position, Attribute::TexCoord]);
        gl.bind_no_buffer();

        let coord_source = if self.ripple_list.is_empty() {
            &self.texture_coordinate
        } else {
            &self.ripple_coordinate
        };

        // A `Vec2` is two floats, so the branch that copies the points into floats is never taken.
        gl.vertex_attrib_pointer(Attribute::Position, &self.vertice);
        gl.vertex_attrib_pointer(Attribute::TexCoord, coord_source);

        for strip in 0..self.quad_count_y {
            let first = strip * self.vertices_pr_strip;
            gl.draw_arrays(Primitive::TriangleStrip, first, self.vertices_pr_strip)?;
        }
        Ok(())
    }

    /// Removes every ripple.
    fn clear_ripples(&mut self) {
        self.ripple_list.clear();
    }

    /// Builds one triangle strip for each row of quads, so every inner vertex is stored twice.
    pub fn tesselate(&mut self) {
        self.vertices_pr_strip = 2 * (self.quad_count_x + 1);
        self.buffer_size = self.vertices_pr_strip * self.quad_count_y;

        self.vertice = vec![Vec2::ZERO; self.buffer_size];
        self.texture_coordinate = vec![Vec2::ZERO; self.buffer_size];
        self.ripple_coordinate = vec![Vec2::ZERO; self.buffer_size];
        self.edge_vertice = vec![false; self.buffer_size];

        let mut vertex_pos = 0;
        let mut normalized = Vec2::ZERO;
        let content_size = self.texture.content_size();
        let (max_s, max_t) = (self.texture.max_s(), self.texture.max_t());

        for y in 0..self.quad_count_y {
            for x in 0..self.quad_count_x + 1 {
                for yy in 0..2 {
                    normalized.x = x as f32 / self.quad_count_x as f32;
                    normalized.y = (y + yy) as f32 / self.quad_count_y as f32;

                    self.vertice[vertex_pos] =
                        Vec2::new(normalized.x * content_size.x, normalized.y * content_size.y);

                    // y runs up, but an image's rows run down.
                    self.texture_coordinate[vertex_pos] =
                        Vec2::new(normalized.x * max_s, max_t - (normalized.y * max_t));

                    // The border is pinned, so the image's edges stay in place.
                    self.edge_vertice[vertex_pos] = (x == 0)
                        || (x == self.quad_count_x)
                        || ((y == 0) && (yy == 0))
                        || ((y == self.quad_count_y - 1) && (yy > 0));

                    vertex_pos += 1;
                }
            }
        }
    }

    /// Starts a ripple at `pos`. Nothing shifts until its front has grown.
    pub fn add_ripple(&mut self, pos: Vec2, ripple_type: RippleType, strength: f32) {
        let content_size = self.texture.content_size();
        let (max_s, max_t) = (self.texture.max_s(), self.texture.max_t());

        let new_ripple = RippleData {
            parent: true,
            child_created: [false; 4],
            ripple_type,
            center: pos,
            center_coordinate: Vec2::new(
                pos.x / content_size.x * max_s,
                max_t - (pos.y / content_size.y * max_t),
            ),
            radius: self.radius,
            strength,
            runtime: 0.0,
            current_radius: 0.0,
            ripple_cycle: self.ripple_cycle,
            lifespan: self.lifespan,
        };

        self.ripple_list.push(new_ripple);
    }

    /// Adds the reflection of the ripple at index `parent`: its mirror image beyond the wall, at the
    /// same age.
    pub fn add_ripple_child(&mut self, parent: usize, child_type: RippleChildType, win_size: Vec2) {
        let content_size = self.texture.content_size();
        let (max_s, max_t) = (self.texture.max_s(), self.texture.max_t());

        let mut new_ripple = self.ripple_list[parent];

        new_ripple.parent = false;

        let center = self.ripple_list[parent].center;
        let pos = match child_type {
            RippleChildType::Left => Vec2::new(-center.x, center.y),
            RippleChildType::Top => Vec2::new(center.x, win_size.y + (win_size.y - center.y)),
            RippleChildType::Right => Vec2::new(win_size.x + (win_size.x - center.x), center.y),
            RippleChildType::Bottom => Vec2::new(center.x, -center.y),
        };

        new_ripple.center = pos;
        new_ripple.center_coordinate =
            Vec2::new(pos.x / content_size.x * max_s, max_t - (pos.y / content_size.y * max_t));
        new_ripple.strength *= RIPPLE_CHILD_MODIFIER;

        self.ripple_list[parent].child_created[child_type as usize] = true;

        self.ripple_list.push(new_ripple);
    }

    /// Works out this frame's texture coordinates, and ages each ripple by `dt` seconds.
    pub fn update(&mut self, dt: f32, win_size: Vec2) {
        if self.ripple_list.is_empty() {
            return;
        }

        // Each frame starts from still water, so no error builds up.
        self.ripple_coordinate.copy_from_slice(&self.texture_coordinate);

        // `M_PI` makes each angle a double, and cocos2d-x's Linux headers turn `sinf` into `sin`.
        // iPhone: it is the true `sinf`.
        let engine = self.engine;
        let sinf = |angle: f64| match engine {
            Engine::Cocos2dX => angle.sin(),
            Engine::Cocos2dIphone => (angle as f32).sin() as f64,
        };

        let max = Vec2::new(self.texture.max_s(), self.texture.max_t());

        let win_size = self.walls(win_size);

        // The newest ripple comes first, and each ripple shifts the output of the one before.
        let mut iter_ripple = self.ripple_list.len();
        while iter_ripple > 0 {
            iter_ripple -= 1;
            let ripple = &mut self.ripple_list[iter_ripple];
            let RippleData { radius, runtime, current_radius, ripple_cycle, lifespan, .. } =
                *ripple;

            for count in 0..self.buffer_size {
                if !self.edge_vertice[count] {
                    // Birkemose remarks that testing a bounding box first would save nothing.
                    let distance = ccp_distance(ripple.center, self.vertice[count]);

                    if distance <= current_radius {
                        let mut pos = self.ripple_coordinate[count];

                        // Gel and water share this angle, which travels outwards with the front.
                        let angle = || {
                            2.0 * PI * (current_radius - distance) as f64 / radius as f64
                                * lifespan as f64
                                / ripple_cycle as f64
                        };
                        // These three are the listing's methods A, B and C.
                        let mut correction;
                        match ripple.ripple_type {
                            RippleType::Rubber => {
                                correction =
                                    sinf(2.0 * PI * runtime as f64 / ripple_cycle as f64) as f32;
                            }
                            RippleType::Gel => {
                                correction = sinf(angle()) as f32;
                            }
                            RippleType::Water => {
                                // Full strength for one wavelength behind the front, then an inverse square.
                                correction = (radius * ripple_cycle / lifespan)
                                    / (current_radius - distance);
                                if correction > 1.0 {
                                    correction = 1.0;
                                }
                                correction *= correction;
                                correction = (correction as f64 * sinf(angle())) as f32;
                            }
                        }

                        // The ripple weakens towards its front, and with age.
                        correction *= 1.0 - (distance / current_radius);
                        correction *= 1.0 - (runtime / lifespan);

                        correction *= RIPPLE_BASE_GAIN;
                        correction *= ripple.strength;

                        // The division normalises the vector from the centre. At the centre itself it
                        // gives 0/0, and the clamp turns that into the image's far corner.
                        correction /= ccp_distance(ripple.center_coordinate, pos);
                        pos += (pos - ripple.center_coordinate) * correction;

                        pos = ccp_clamp(pos, Vec2::ZERO, max);

                        self.ripple_coordinate[count] = pos;
                    }
                }
            }

            // The radius is computed before `runtime` advances, so it lags by one update.
            ripple.current_radius = ripple.radius * ripple.runtime / ripple.lifespan;

            ripple.runtime += dt;
            if ripple.runtime >= ripple.lifespan {
                self.ripple_list.remove(iter_ripple);
            } else if self.bounce && ripple.parent {
                // The article comments this block out.
                use RippleChildType::{Bottom, Left, Right, Top};
                let RippleData { child_created, current_radius, center, .. } = *ripple;
                let was_last = iter_ripple == self.ripple_list.len() - 1;

                if !child_created[Left as usize] && current_radius > center.x {
                    self.add_ripple_child(iter_ripple, Left, win_size);
                }
                if !child_created[Top as usize] && current_radius > win_size.y - center.y {
                    self.add_ripple_child(iter_ripple, Top, win_size);
                }
                if !child_created[Right as usize] && current_radius > win_size.x - center.x {
                    self.add_ripple_child(iter_ripple, Right, win_size);
                }
                if !child_created[Bottom as usize] && current_radius > center.y {
                    self.add_ripple_child(iter_ripple, Bottom, win_size);
                }

                // The listing walks the list backwards with a reverse iterator. At the last ripple,
                // that iterator refers to the list's end, so adding children moves it to the newest
                // child. The walk goes on from there: the other new children run in this frame, and
                // their parent runs a second time.
                // iPhone: an index counts down, and each ripple runs once.
                if engine == Engine::Cocos2dX && was_last {
                    iter_ripple = self.ripple_list.len() - 1;
                }
            }
        }
    }

    /// Turns the image upside down, or back. The ripples' centres are not turned with it.
    pub fn set_inverse(&mut self, inverse: bool) {
        if inverse != self.inverse {
            self.inverse = inverse;

            // The listing subtracts from 1.0, and `max_t` is always 1.0 on cocos2d-x. iPhone: the class
            // has no such method.
            let max_t = self.texture.max_t();
            for i in 0..self.vertices_pr_strip * self.quad_count_y {
                self.texture_coordinate[i].y = max_t - self.texture_coordinate[i].y;
            }
        }
    }

    /// Draws the mesh. The listing queues `on_draw` as a render command, but here it runs at once.
    pub fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.on_draw(painter, &self.mesh_transform(painter))
    }
}
