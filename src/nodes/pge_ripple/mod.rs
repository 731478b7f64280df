//! `pgeRippleSprite`, after Lars Birkemose's class as the article brought it to cocos2d-x 3.

mod options;
mod ripple;
mod tuned;

pub use options::RippleShape;
pub(crate) use options::{CYCLE, LIFESPAN, RADIUS};
pub use ripple::RippleType;

use super::grid_mesh::check_quad_count;
use super::textured::add_image;
use crate::limit::DT;
use crate::render::{Attribute, Primitive, Program};
use crate::{Director, Kernel, Limit, Node, NodeBase, Painter, Result, Texture};
use glam::{Mat4, Vec2};
use options::Options;
use ripple::{RippleChildType, RippleData, ccp_clamp, ccp_distance};
use std::f64::consts::PI;
use std::path::Path;
use tuned::Tuned;

const RIPPLE_DEFAULT_QUAD_COUNT_X: usize = 32;
const RIPPLE_DEFAULT_QUAD_COUNT_Y: usize = 16;
const RIPPLE_BASE_GAIN: f32 = 0.1;
const RIPPLE_DEFAULT_RADIUS: f32 = 500.0;
const RIPPLE_DEFAULT_RIPPLE_CYCLE: f32 = 0.25;
const RIPPLE_DEFAULT_LIFESPAN: f32 = 3.6;
const RIPPLE_CHILD_MODIFIER: f32 = 2.0;

pub(crate) const AT: Limit = Limit::finite("at");
pub(crate) const STRENGTH: Limit = Limit::finite("strength");
const LIVE_RIPPLES: Limit = Limit::new("live ripples", 0.0, 131_072.0);

/// A picture on a mesh, with any number of ripples that each push its texture coordinates in and
/// out along a sine. The vertices never move. Its anchor is its bottom-left corner.
///
/// ```
/// use cocos_water::{Director, PgeRippleSprite, RippleType, Stage, Texture};
///
/// // A simulation needs neither a scene nor GL.
/// let director = Director::new(Stage::new([480.0, 320.0], 1.0)?);
/// let picture = Texture::from_rgb(480, 320, &vec![90; 480 * 320 * 3])?;
/// let mut pool = PgeRippleSprite::create_with_texture(picture);
/// let still = pool.tex_coords().into_owned();
///
/// pool.add_ripple([200.0, 130.0], RippleType::Water, 2.0)?;
/// for _ in 0..30 {
///     pool.update(1.0 / 60.0, &director)?;
/// }
/// assert_ne!(pool.tex_coords(), still);
/// # Ok::<(), cocos_water::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PgeRippleSprite {
    base: NodeBase,
    inverse: bool,
    texture: Texture,
    quad_count_x: usize,
    quad_count_y: usize,
    vertices_pr_strip: usize,
    buffer_size: usize,
    vertice: Vec<Vec2>,
    /// The coordinates of still water.
    texture_coordinate: Vec<Vec2>,
    /// The same after this frame's ripples.
    ripple_coordinate: Vec<Vec2>,
    edge_vertice: Vec<bool>,
    /// Oldest first.
    ripple_list: Vec<RippleData>,
    options: Options,
    tuned: Option<Tuned>,
}

impl PgeRippleSprite {
    /// Loads a picture at the director's content scale.
    pub fn create(filename: impl AsRef<Path>, director: &Director) -> Result<Self> {
        Self::init_with_file(filename.as_ref(), director)
    }

    /// Still water on a mesh of 32 by 16 quads.
    pub fn create_with_texture(texture: Texture) -> Self {
        Self::init_with_texture(texture)
    }

    fn init_with_file(filename: &Path, director: &Director) -> Result<Self> {
        Ok(Self::init_with_texture(add_image(filename, director)?))
    }

    fn init_with_texture(texture: Texture) -> Self {
        let mut node = Self {
            base: NodeBase::sized(texture.content_size(), Vec2::ZERO),
            inverse: false,
            texture,
            quad_count_x: RIPPLE_DEFAULT_QUAD_COUNT_X,
            quad_count_y: RIPPLE_DEFAULT_QUAD_COUNT_Y,
            vertices_pr_strip: 0,
            buffer_size: 0,
            vertice: Vec::new(),
            texture_coordinate: Vec::new(),
            ripple_coordinate: Vec::new(),
            edge_vertice: Vec::new(),
            ripple_list: Vec::new(),
            options: Options::default(),
            tuned: None,
        };
        node.tesselate();
        node
    }

    fn on_draw(&self, painter: &mut Painter<'_>, transform: &Mat4) -> Result<()> {
        let mut gl = painter.use_program(&Program::POSITION_TEXTURE)?;
        gl.set_uniforms_for_builtins(transform);
        gl.bind_texture_2d(&self.texture)?;
        // The listing sets no blend function, and so inherits the last sprite's.
        if let Some(blend_func) = self.own_blend_func() {
            gl.blend_func(blend_func);
        }

        let coord_source = if self.ripple_list.is_empty() {
            &self.texture_coordinate
        } else {
            &self.ripple_coordinate
        };
        gl.vertex_attrib_pointer(Attribute::Position, &self.vertice);
        gl.vertex_attrib_pointer(Attribute::TexCoord, coord_source);

        for strip in 0..self.quad_count_y {
            gl.draw_arrays(
                Primitive::TriangleStrip,
                strip * self.vertices_pr_strip,
                self.vertices_pr_strip,
            )?;
        }
        Ok(())
    }

    fn clear_ripples(&mut self) {
        self.ripple_list.clear();
    }

    /// Builds one triangle strip for each row of quads, so every inner vertex is stored twice.
    fn tesselate(&mut self) {
        self.tuned = None;
        self.vertices_pr_strip = 2 * (self.quad_count_x + 1);
        self.buffer_size = self.vertices_pr_strip * self.quad_count_y;

        self.vertice = Vec::with_capacity(self.buffer_size);
        self.texture_coordinate = Vec::with_capacity(self.buffer_size);
        self.ripple_coordinate = vec![Vec2::ZERO; self.buffer_size];
        self.edge_vertice = Vec::with_capacity(self.buffer_size);

        let content_size = self.texture.content_size();
        let (max_s, max_t) = (self.texture.max_s(), self.texture.max_t());

        for y in 0..self.quad_count_y {
            for x in 0..=self.quad_count_x {
                for yy in 0..2 {
                    let normalized = Vec2::new(
                        x as f32 / self.quad_count_x as f32,
                        (y + yy) as f32 / self.quad_count_y as f32,
                    );
                    self.vertice.push(normalized * content_size);
                    // y runs up, but a picture's rows run down.
                    self.texture_coordinate
                        .push(Vec2::new(normalized.x * max_s, max_t - normalized.y * max_t));
                    // The border is pinned, so the picture keeps its frame.
                    self.edge_vertice.push(
                        x == 0
                            || x == self.quad_count_x
                            || y + yy == 0
                            || y + yy == self.quad_count_y,
                    );
                }
            }
        }
    }

    /// Starts a ripple at `pos` in node space. A `strength` of 1 or 2 is usual.
    pub fn add_ripple(
        &mut self,
        pos: impl Into<Vec2>,
        ripple_type: RippleType,
        strength: f32,
    ) -> Result<()> {
        let pos = AT.check_pair(pos)?;
        LIVE_RIPPLES.check_count(self.ripple_list.len() + 1)?;
        let shape = self.options.shape;
        self.ripple_list.push(RippleData {
            parent: true,
            child_created: [false; 4],
            ripple_type,
            center: pos,
            center_coordinate: self.coordinate_of(pos),
            radius: shape.radius(),
            strength: STRENGTH.check(strength)?,
            runtime: 0.0,
            current_radius: 0.0,
            ripple_cycle: shape.cycle(),
            lifespan: shape.lifespan(),
        });
        Ok(())
    }

    /// A reflection is the parent's mirror image beyond the wall, at the same age.
    fn add_ripple_child(&mut self, parent: usize, child_type: RippleChildType, win_size: Vec2) {
        let mut new_ripple = self.ripple_list[parent];
        new_ripple.parent = false;

        let center = new_ripple.center;
        let pos = match child_type {
            RippleChildType::Left => Vec2::new(-center.x, center.y),
            RippleChildType::Top => Vec2::new(center.x, win_size.y + (win_size.y - center.y)),
            RippleChildType::Right => Vec2::new(win_size.x + (win_size.x - center.x), center.y),
            RippleChildType::Bottom => Vec2::new(center.x, -center.y),
        };
        new_ripple.center = pos;
        new_ripple.center_coordinate = self.coordinate_of(pos);
        new_ripple.strength *= RIPPLE_CHILD_MODIFIER;

        self.ripple_list[parent].child_created[child_type as usize] = true;
        self.ripple_list.push(new_ripple);
    }

    /// The expression that both of the methods above spell out in the listing.
    fn coordinate_of(&self, pos: Vec2) -> Vec2 {
        let normalized = pos / self.texture.content_size();
        let (max_s, max_t) = (self.texture.max_s(), self.texture.max_t());
        Vec2::new(normalized.x * max_s, max_t - normalized.y * max_t)
    }

    /// Recomputes the texture coordinates and ages the ripples by `dt` seconds.
    pub fn update(&mut self, dt: f32, director: &Director) -> Result<()> {
        DT.check(dt)?;
        self.use_kernel(director.kernel());
        if self.ripple_list.is_empty() {
            return Ok(());
        }
        let win_size = self.walls(director.stage().size());
        if director.kernel() == Kernel::Tuned {
            self.update_tuned(dt, win_size);
            return Ok(());
        }

        // Each frame starts from still water, so no error builds up.
        self.ripple_coordinate.copy_from_slice(&self.texture_coordinate);
        self.update_ripples(dt, win_size, Self::update_coordinates);
        Ok(())
    }

    /// The outer loop of the listing's `update`: newest first, `apply` each ripple and then age it.
    fn update_ripples(
        &mut self,
        dt: f32,
        win_size: Vec2,
        mut apply: impl FnMut(&mut Self, &RippleData),
    ) {
        let mut index = self.ripple_list.len();
        while index > 0 {
            index -= 1;
            apply(self, &self.as_applied(self.ripple_list[index]));

            // The radius comes from the time before the advance, so it trails by one update.
            let ripple = &mut self.ripple_list[index];
            ripple.current_radius = ripple.radius * ripple.runtime / ripple.lifespan;
            ripple.runtime += dt;

            if ripple.runtime >= ripple.lifespan {
                self.ripple_list.remove(index);
            } else if self.options.reflections && ripple.parent {
                // The block that the listing comments out.
                let RippleData { center, current_radius, child_created, .. } = *ripple;
                let was_last = index + 1 == self.ripple_list.len();
                for (child_type, distance_to_wall) in [
                    (RippleChildType::Left, center.x),
                    (RippleChildType::Top, win_size.y - center.y),
                    (RippleChildType::Right, win_size.x - center.x),
                    (RippleChildType::Bottom, center.y),
                ] {
                    if !child_created[child_type as usize] && current_radius > distance_to_wall {
                        self.add_ripple_child(index, child_type, win_size);
                    }
                }
                // C++'s reverse iterator at the last element hangs on the list's end, and so moves
                // with it: all new children but one run now, and then the parent runs again.
                if was_last && !self.options.fix_quirks {
                    index = self.ripple_list.len() - 1;
                }
            }
        }
    }

    /// The inner loop of the listing's `update`: one ripple, on top of those before it.
    fn update_coordinates(&mut self, ripple: &RippleData) {
        let max = Vec2::new(self.texture.max_s(), self.texture.max_t());
        // `M_PI` makes the phase a double, and the engine's Linux headers make the sine one too.
        let travelling_sine = |distance: f32| {
            let behind_front = f64::from(ripple.current_radius - distance);
            (2.0 * PI * behind_front / f64::from(ripple.radius) * f64::from(ripple.lifespan)
                / f64::from(ripple.ripple_cycle))
            .sin()
        };

        let vertices = self.vertice.iter().zip(&self.edge_vertice);
        for ((&vertex, &is_edge), coordinate) in vertices.zip(&mut self.ripple_coordinate) {
            if is_edge {
                continue;
            }
            let distance = ccp_distance(ripple.center, vertex);
            if distance > ripple.current_radius {
                continue;
            }
            let pos = *coordinate;

            let mut correction = match ripple.ripple_type {
                RippleType::Rubber => (2.0 * PI * f64::from(ripple.runtime)
                    / f64::from(ripple.ripple_cycle))
                .sin() as f32,
                RippleType::Gel => travelling_sine(distance) as f32,
                RippleType::Water => {
                    // Full strength for one wavelength behind the front, then an inverse square.
                    let wavelength = ripple.radius * ripple.ripple_cycle / ripple.lifespan;
                    let fade = (wavelength / (ripple.current_radius - distance)).min(1.0);
                    (f64::from(fade * fade) * travelling_sine(distance)) as f32
                }
            };
            // Weaker towards the front, and with age.
            correction *= 1.0 - distance / ripple.current_radius;
            correction *= 1.0 - ripple.runtime / ripple.lifespan;
            correction *= RIPPLE_BASE_GAIN;
            correction *= ripple.strength;

            // This makes the push a length along the ray from the centre. At the centre itself it
            // is 0/0, and the clamp turns that into the picture's far corner.
            let from_center = ccp_distance(ripple.center_coordinate, pos);
            if self.options.fix_quirks && (distance == 0.0 || from_center == 0.0) {
                continue;
            }
            correction /= from_center;
            *coordinate =
                ccp_clamp(pos + (pos - ripple.center_coordinate) * correction, Vec2::ZERO, max);
        }
    }

    /// Turns the picture upside down, or back. The ripples' centres on the texture stay put.
    pub fn set_inverse(&mut self, inverse: bool) {
        if inverse != self.inverse {
            self.use_kernel(Kernel::Literal);
            self.inverse = inverse;
            for coordinate in &mut self.texture_coordinate {
                coordinate.y = 1.0 - coordinate.y;
            }
        }
    }

    /// Draws the mesh. The listing queues `on_draw` as a command; here it runs at once.
    pub fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        match &self.tuned {
            Some(tuned) => self.draw_tuned(tuned, painter),
            None => self.on_draw(painter, &painter.transform()),
        }
    }

    // The header's inline and synthesized methods.

    /// Drops every ripple.
    pub fn reset(&mut self) {
        self.clear_ripples();
    }

    /// Whether the picture is upside down.
    pub fn get_inverse(&self) -> bool {
        self.inverse
    }

    /// Quads across.
    pub fn get_quad_count_x(&self) -> usize {
        self.quad_count_x
    }

    /// Sets the quads across. Unlike the listing's setter, it rebuilds the mesh to match.
    pub fn set_quad_count_x(&mut self, count: usize) -> Result<()> {
        self.set_quad_count(count, self.quad_count_y)
    }

    /// Quads up, which is the number of strips.
    pub fn get_quad_count_y(&self) -> usize {
        self.quad_count_y
    }

    /// Sets the quads up, and rebuilds the mesh.
    pub fn set_quad_count_y(&mut self, count: usize) -> Result<()> {
        self.set_quad_count(self.quad_count_x, count)
    }

    /// Sets both counts, and rebuilds the mesh once.
    pub fn set_quad_count(&mut self, count_x: usize, count_y: usize) -> Result<()> {
        check_quad_count(count_x, count_y)?;
        (self.quad_count_x, self.quad_count_y) = (count_x, count_y);
        self.rebuild();
        Ok(())
    }

    /// The vertices in each strip.
    pub fn get_vertices_pr_strip(&self) -> usize {
        self.vertices_pr_strip
    }

    /// The vertices in all strips.
    pub fn get_buff_size(&self) -> usize {
        self.buffer_size
    }
}

impl Node for PgeRippleSprite {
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
