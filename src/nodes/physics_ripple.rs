//! The public `PhysicsRippleSprite`, which wraps the translation for programs and scene files.

use super::mesh::{self, AT, TriangleMesh};
use super::probes::{self, BentMesh};
use super::tuned::grid_mesh::Grid;
use super::tuned::physics::Physics;
use super::{check_room_for, fix_quirks_key};
use crate::base::{DT, Engine, Error, Limit, Result, StepClock, Texture, Vec2};
use crate::render::{BlendFunc, Painter};
use crate::scene::{Director, Kernel, Node, NodeBase, Textured};
use crate::scene_file::{Call, Key, NodeType, Sheet, Touch, TouchKind};
use crate::translation::physics_ripple_sprite::{
    self as translation, HALF_DEPTH, PhysicsRippleSpriteConfig as Config,
};
use std::borrow::Cow;
use std::f64::consts::PI;
use std::ops::Range;
use std::path::Path;

const TOUCH_RADIUS: Limit = Limit::new("touch_radius", -16_384.0, 16_384.0);
const UPDATE_INTERVAL: Limit = Limit::new("update_interval", -1e6, 1e6);
const STRENGTH: Limit = Limit::new("strength", -16_384.0, 16_384.0);
const LOSS: Limit = Limit::new("loss", 0.0, 1.0);
const DEPTH: Limit = Limit::new("depth", -1e6, 1e6);
const ORIGINAL_DEPTH: f32 = 2.0 * HALF_DEPTH;
/// Heights below this shift the image by under 1/20,000 of its width.
const AT_REST: f32 = 0.1;

/// An image under a grid of heights that obey the wave equation. Its slopes shift the texture
/// coordinates, so any number of drops costs the same. Its anchor is its bottom-left corner.
///
/// ```
/// use cocos_water::{PhysicsRippleSprite, PhysicsRippleSpriteConfig, Scene, Stage, Texture, Textured};
///
/// let mut scene = Scene::new(Stage::new([480.0, 320.0], 1.0)?);
/// let image = Texture::from_rgb(480, 320, &vec![90; 480 * 320 * 3])?;
/// let config = PhysicsRippleSpriteConfig::new(120, 80, 5, 1.0 / 60.0);
/// let pool = scene.add(PhysicsRippleSprite::create_with_texture(image, config)?)?;
///
/// scene[pool].add_ripple([200.0, 130.0], 1.0)?;
/// scene.update(1.0 / 60.0)?;
/// assert!(!scene[pool].is_at_rest());
/// # Ok::<(), cocos_water::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PhysicsRippleSprite {
    base: NodeBase,
    translation: translation::PhysicsRippleSprite,
    /// While the tuned kernel is in use, it holds the mesh, and the listing's `vertices` and
    /// `tex_coords` are empty.
    tuned: Option<Physics>,
    depth: f32,
    blend_func: Option<BlendFunc>,
    fix_quirks: bool,
    /// Whether the heights are flat but the image is still bent, as it is from a `reset` until the next
    /// step.
    is_bent_after_reset: bool,
    /// `max_s` and `max_t` of the texture as it was given, before any padding was removed.
    given_max: Vec2,
}

impl Node for PhysicsRippleSprite {
    crate::inherit!(Node from base);

    fn on_enter(&mut self, director: &Director) {
        self.use_kernel(director.kernel());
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
impl PhysicsRippleSprite {
    /// Loads an image for the director's engine and content scale.
    #[doc(alias = "init")]
    pub fn create(filename: impl AsRef<Path>, config: Config, director: &Director) -> Result<Self> {
        Self::create_with_texture(director.add_image(filename)?, config)
    }

    /// Makes still water over a texture.
    #[doc(alias("create", "init"))]
    pub fn create_with_texture(texture: Texture, config: Config) -> Result<Self> {
        let base = NodeBase::sized(texture.content_size(), Vec2::ZERO);
        let given_max = mesh::max_coordinate(&texture);
        // `init` tabulates a drop of this radius, which could take gigabytes, so it gets a clamped radius.
        let touch_radius = check(config)?.touch_radius.clamp(1, LARGEST_TABLE_RADIUS as i32);
        check_room_for(config.quad_count_x * config.quad_count_y)?;
        let mut translation = translation::PhysicsRippleSprite::init(
            as_on_cocos2d_x(texture),
            Config { touch_radius, ..config },
        );
        translation.config = config;
        Ok(Self {
            base,
            translation,
            tuned: None,
            depth: ORIGINAL_DEPTH,
            blend_func: None,
            fix_quirks: false,
            is_bent_after_reset: false,
            given_max,
        })
    }

    /// Flattens the water. The image stays bent until the next step, unless `fix_quirks` is on.
    pub fn reset(&mut self) {
        self.is_bent_after_reset = !self.is_at_rest();
        self.translation.reset();
        self.straighten_if_fixed();
    }

    /// Draws the mesh.
    #[doc(alias = "onDraw")]
    pub fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        painter.with_blend_func(self.own_blend_func(), |painter| match &self.tuned {
            Some(tuned) => tuned.mesh.draw(
                painter,
                painter.transform(),
                &self.translation.texture,
                &tuned.tex_coords,
            ),
            None => self.translation.draw(painter),
        })
    }

    /// Takes one step if an interval has passed. It never takes two, so a slow frame rate gives
    /// slow water, unless [`set_fix_quirks`](Self::set_fix_quirks) is on.
    pub fn update(&mut self, delta_time: f32, director: &Director) -> Result<()> {
        let waited = self.translation.elapse_time + DT.check(delta_time)?;
        let interval = self.config().update_interval;
        self.use_kernel(director.kernel());

        let is_due = waited >= interval;
        let intervals = waited / interval;
        match &mut self.tuned {
            None => self.translation.update(delta_time),
            Some(_) if !is_due => self.translation.elapse_time = waited,
            Some(tuned) => {
                // The listing counts whole intervals in an `int`.
                self.translation.elapse_time = waited - intervals as i32 as f32 * interval;
                // The listing takes one step, however many are due.
                let most = if self.fix_quirks { StepClock::MAX_STEPS } else { 1 };
                for _ in 0..(intervals as u32).clamp(1, most) {
                    tuned.step(&mut self.translation, self.fix_quirks);
                }
            }
        }

        if is_due {
            self.is_bent_after_reset = false;
            // The listing's `int` overflows after a very long frame.
            if intervals.abs() >= i32::MAX as f32 {
                self.translation.elapse_time = 0.0;
            }
        }
        Ok(())
    }

    /// Dents the water at `pos` in node space. `strength` scales the radius, in whole cells, and
    /// not the depth. A radius that comes to less than one cell does nothing.
    #[doc(alias = "addRipple")]
    pub fn add_ripple(&mut self, pos: impl Into<Vec2>, strength: f32) -> Result<()> {
        self.add_ripple_with_depth(pos, strength, self.depth)
    }
}

/// Methods that the listing does not have.
impl PhysicsRippleSprite {
    /// [`add_ripple`](Self::add_ripple), with a depth for this drop alone.
    pub fn add_ripple_with_depth(
        &mut self,
        pos: impl Into<Vec2>,
        strength: f32,
        depth: f32,
    ) -> Result<()> {
        let pos = AT.check_pair(pos)?;
        let depth = DEPTH.check(depth)?;
        let config = self.config();
        let radius = (STRENGTH.check(strength)? * config.touch_radius as f32) as i64;
        // At radius 0 the listing divides 0 by 0, and the NaN spreads over the whole pool.
        if radius < 1 {
            return Ok(());
        }

        let place = pos / self.texture().content_size();
        let dent = Dent::new([config.quad_count_x, config.quad_count_y], place, radius);
        self.translation.depth_scale = depth / ORIGINAL_DEPTH;
        // Far from the grid the listing's indices overflow, and a large drop's table would use up memory.
        if radius <= LARGEST_TABLE_RADIUS && place.abs().max_element() < FARTHEST_SAFE_DROP {
            self.translation.add_ripple(pos, strength);
        } else {
            dent.add_to(&mut self.translation);
        }

        if let Some(tuned) = &mut self.tuned {
            tuned.wake(dent.columns(), dent.rows());
        }
        Ok(())
    }

    /// The grid size, the drop radius and the step interval.
    pub fn config(&self) -> Config {
        self.translation.config
    }

    /// The heights, row by row from the bottom, inside a border of one cell.
    #[doc(alias = "m_rippleSource")]
    pub fn heights(&self) -> &[f32] {
        &self.translation.ripple_source
    }

    /// The fraction that a step takes off each new height.
    pub fn loss(&self) -> f32 {
        self.translation.loss
    }

    /// Sets the fraction that a step takes off each new height, from 0 to 1. The default is the
    /// original's 1/32. A wave shrinks to about `sqrt(1 - loss)` of its size in each step.
    pub fn set_loss(&mut self, loss: f32) -> Result<()> {
        self.translation.loss = LOSS.check(loss)?;
        Ok(())
    }

    /// How deep a drop dents the water.
    pub fn depth(&self) -> f32 {
        self.depth
    }

    /// Sets how deep later drops dent the water, up to a million either way. A negative depth raises
    /// the water. The default is the original's 512.
    pub fn set_depth(&mut self, depth: f32) -> Result<()> {
        self.depth = DEPTH.check(depth)?;
        Ok(())
    }

    /// The blend function that has been set, if any.
    pub fn blend_func(&self) -> Option<BlendFunc> {
        self.blend_func
    }

    /// Changes the config. A different grid size calms the water.
    ///
    /// # Errors
    /// Each count must be from 1 to 65,536. The grid may have at most 16,777,216 cells, and must fit in memory.
    /// The radius must be from -16,384 to 16,384, and the interval from -1,000,000 to 1,000,000. Neither may be 0.
    pub fn set_config(&mut self, config: Config) -> Result<()> {
        let old = self.config();
        let new = check(config)?;
        if old.quad_count_x == new.quad_count_x && old.quad_count_y == new.quad_count_y {
            self.translation.config = new;
            return Ok(());
        }
        check_room_for(new.quad_count_x * new.quad_count_y)?;
        self.is_bent_after_reset = false;
        self.tuned = None;
        self.translation.config = new;
        self.translation.init_ripple_buffer();
        self.translation.init_ripple_mesh();
        Ok(())
    }

    /// The vertices in node space: one triangle strip of `2 * (quad_count_x + 1)` after another.
    pub fn vertices(&self) -> Cow<'_, [Vec2]> {
        match &self.tuned {
            None => Cow::Borrowed(&self.translation.vertices),
            Some(tuned) => Cow::Owned(self.grid().to_strips(&tuned.mesh.vertices)),
        }
    }

    /// The texture coordinates that the next draw uses, in the order of [`vertices`](Self::vertices).
    /// Under the tuned kernel this allocates, and [`write_mesh`](Self::write_mesh) does not.
    pub fn tex_coords(&self) -> Cow<'_, [Vec2]> {
        match &self.tuned {
            None => Cow::Borrowed(&self.translation.tex_coords),
            Some(tuned) => Cow::Owned(self.grid().to_strips(&tuned.tex_coords)),
        }
    }

    /// Writes the water into `mesh` as indexed triangles, for drawing it some other way.
    pub fn write_mesh(&self, mesh: &mut TriangleMesh) {
        let grid = self.grid();
        let translation = &self.translation;
        match &self.tuned {
            None => mesh.fill(
                grid,
                grid.rows_of(&translation.vertices),
                grid.rows_of(&translation.tex_coords),
            ),
            Some(tuned) => mesh.fill(
                grid,
                tuned.mesh.vertices.iter().copied(),
                tuned.tex_coords.iter().copied(),
            ),
        }
    }

    /// The texture coordinates as a capture stores them. On cocos2d-x, they are the ones that are drawn.
    /// On cocos2d-iphone, this node draws an unpadded texture, but the capture format counts on a padded
    /// one. So each vertex's shift is added to the place that it would have on the padded texture.
    fn saved_tex_coords(&self) -> Cow<'_, [Vec2]> {
        let padding = mesh::max_coordinate(self.texture()) - self.given_max;
        if padding == Vec2::ZERO {
            return self.tex_coords();
        }
        let size = self.texture().content_size();
        let mut tex_coords = self.tex_coords().into_owned();
        for (coordinate, &vertex) in tex_coords.iter_mut().zip(self.vertices().iter()) {
            let place = vertex / size;
            *coordinate -= padding * Vec2::new(place.x, 1.0 - place.y);
        }
        Cow::Owned(tex_coords)
    }

    fn use_kernel(&mut self, kernel: Kernel) {
        // The translation has the quirks, so only the tuned kernel can do without them.
        if kernel == Kernel::Literal && !self.fix_quirks {
            self.leave_tuned_kernel();
        } else if self.tuned.is_none() {
            // No memory check is needed: the kernel is smaller than the strips that it frees.
            self.tuned = Some(Physics::enter(&mut self.translation));
        }
    }

    /// Leaves the tuned kernel and returns the translation, so that its mesh can be changed. The next
    /// update enters the kernel again.
    fn leave_tuned_kernel(&mut self) -> &mut translation::PhysicsRippleSprite {
        if let Some(tuned) = self.tuned.take() {
            tuned.leave(&mut self.translation);
        }
        &mut self.translation
    }

    fn grid(&self) -> Grid {
        Grid::of_quads(self.config().quad_count_x, self.config().quad_count_y)
    }
}

/// Removes the padding from a cocos2d-iphone texture. The class never ran on that engine. It does not
/// clamp its coordinates, so it would read the transparent padding.
fn as_on_cocos2d_x(texture: Texture) -> Texture {
    if texture.engine() == Engine::Cocos2dIphone { texture.unpadded() } else { texture }
}

/// Validates a config. A negative radius or interval is pointless but harmless in the original, so it
/// is accepted.
fn check(config: Config) -> Result<Config> {
    mesh::check_quad_count(config.quad_count_x, config.quad_count_y)?;
    check_not_zero(TOUCH_RADIUS, config.touch_radius as f32)?;
    check_not_zero(UPDATE_INTERVAL, config.update_interval)?;
    Ok(config)
}

fn check_not_zero(limit: Limit, value: f32) -> Result<()> {
    if limit.check(value)? == 0.0 {
        let allowed = format!("{}, and not 0", limit.allowed());
        return Err(Error::out_of_range(limit.name(), 0, allowed));
    }
    Ok(())
}

impl Textured for PhysicsRippleSprite {
    fn texture(&self) -> &Texture {
        &self.translation.texture
    }

    fn set_texture(&mut self, texture: Texture) {
        self.given_max = mesh::max_coordinate(&texture);
        let old = std::mem::replace(&mut self.translation.texture, as_on_cocos2d_x(texture));
        if !mesh::same_shape(&old, self.texture()) {
            self.base.resize(self.texture().content_size());

            // The vertices are new, but the image stays bent as it was.
            let translation = self.leave_tuned_kernel();
            let stretch = mesh::max_coordinate(&translation.texture) / mesh::max_coordinate(&old);
            let bent = std::mem::take(&mut translation.tex_coords);
            translation.init_ripple_mesh();
            translation.tex_coords =
                bent.into_iter().map(|coordinate| coordinate * stretch).collect();
        }
    }

    fn set_blend_func(&mut self, blend_func: Option<BlendFunc>) {
        self.blend_func = blend_func;
    }

    fn is_at_rest(&self) -> bool {
        let past = &self.translation.ripple_dest;
        !self.is_bent_after_reset
            && self.heights().iter().chain(past).all(|height| height.abs() < AT_REST)
    }
}

/// What `fix_quirks` changes, apart from the number of steps in `update`.
impl PhysicsRippleSprite {
    /// Whether [`set_fix_quirks`](Self::set_fix_quirks) is on.
    pub fn fix_quirks(&self) -> bool {
        self.fix_quirks
    }

    /// With `true`, the image shifts along the slope, and a long frame takes several steps.
    /// `reset` straightens the image at once, and the node sets its own blend function. It then runs
    /// on the tuned kernel, even under [`Kernel::Literal`]. The default is `false`.
    pub fn set_fix_quirks(&mut self, fix_quirks: bool) {
        self.fix_quirks = fix_quirks;
    }

    fn straighten_if_fixed(&mut self) {
        if !self.fix_quirks {
            return;
        }
        match &mut self.tuned {
            Some(tuned) => tuned.straighten(),
            None => self.translation.init_ripple_mesh(),
        }
        self.is_bent_after_reset = false;
    }

    /// The blend function to draw with. `None` leaves the last sprite's in force, as the listing does.
    fn own_blend_func(&self) -> Option<BlendFunc> {
        if self.blend_func.is_none() && self.fix_quirks {
            return Some(BlendFunc::for_texture(self.texture()));
        }
        self.blend_func
    }
}

/// The largest drop radius that is passed to the listing, in cells. The listing never frees a drop's
/// table, and a large table would take gigabytes.
const LARGEST_TABLE_RADIUS: i64 = 64;
/// A drop this many image widths or heights away is not passed to the listing, whose indices could
/// overflow.
const FARTHEST_SAFE_DROP: f32 = 1000.0;
/// Unlike Pge, this class cannot turn its image upside down.
const IS_INVERTED: bool = false;

/// The cells that one drop hits.
struct Dent {
    cells: [usize; 2],
    center: [i64; 2],
    radius: i64,
}

impl Dent {
    /// `place` is the drop's centre, as a fraction of the grid's width and height.
    fn new(cells: [usize; 2], place: Vec2, radius: i64) -> Self {
        let center = [0, 1].map(|axis| i64::from((place[axis] * cells[axis] as f32) as i32));
        Self { cells, center, radius }
    }

    fn columns(&self) -> Range<usize> {
        self.span(0)
    }

    fn rows(&self) -> Range<usize> {
        self.span(1)
    }

    /// The cells along one axis that are both in reach and on the grid.
    fn span(&self, axis: usize) -> Range<usize> {
        let cells = self.cells[axis] as i64;
        let start = (self.center[axis] - self.radius).clamp(0, cells);
        let end = (self.center[axis] + self.radius + 1).clamp(0, cells);
        start as usize..end as usize
    }

    /// Adds the same drop as the listing does, but with no table, so the size of the grid bounds the cost.
    fn add_to(&self, translation: &mut translation::PhysicsRippleSprite) {
        for y in self.rows() {
            for x in self.columns() {
                let dx = x as i64 - self.center[0];
                let dy = y as i64 - self.center[1];
                let factor = ((dx * dx + dy * dy) as f64).sqrt() as f32 / self.radius as f32;
                if factor <= 1.0 {
                    let coeff =
                        (-((f64::from(factor) * PI).cos() + 1.0) * f64::from(HALF_DEPTH)) as f32;
                    // The heights have a border of one cell.
                    let index = (y + 1) * (self.cells[0] + 2) + x + 1;
                    translation.ripple_source[index] += coeff * translation.depth_scale;
                }
            }
        }
    }
}

impl PhysicsRippleSprite {
    /// Describes this node type for scene files.
    pub fn node_type() -> NodeType<Self> {
        let usual = Config::default();
        let quad_count = mesh::quad_count_key([usual.quad_count_x, usual.quad_count_y]);
        let touch_radius =
            Key::number(TOUCH_RADIUS).whole().default(usual.touch_radius).slider(1.0, 20.0);
        let interval =
            Key::number(UPDATE_INTERVAL).default(usual.update_interval).slider(0.004, 0.1);
        let loss = Key::number(LOSS)
            .default(translation::LOSS)
            .slider(0.0, 0.2)
            .help("a step shrinks a wave to about sqrt(1 - loss) of its size");
        let depth = Key::number(DEPTH).slider(0.0, 2048.0).help("how deep a drop dents the water");
        let fix_quirks = fix_quirks_key(
            "the image shifts along the slope; a long frame takes the steps that are due; reset \
             straightens the image; sets its own blend function",
        );
        let ripple = [
            Key::numbers(AT, 2),
            Key::number(STRENGTH).default(1).help("scales the radius"),
            depth.clone().optional(),
        ];

        let summary = "A grid of heights under the wave equation.";
        NodeType::new("PhysicsRippleSprite", summary, |args, _| {
            Self::create_with_texture(args.get("image")?, Config::default())
        })
        .textured()
        .setting(quad_count, |node, [quad_count_x, quad_count_y]: [usize; 2]| {
            node.set_config(Config { quad_count_x, quad_count_y, ..node.config() })
        })
        .setting(touch_radius.help("cells, at strength 1; not 0"), |node, touch_radius| {
            node.set_config(Config { touch_radius, ..node.config() })
        })
        .setting(interval.help("seconds between steps; not 0"), |node, update_interval| {
            node.set_config(Config { update_interval, ..node.config() })
        })
        .setting(loss, Self::set_loss)
        .setting(depth.default(ORIGINAL_DEPTH), Self::set_depth)
        .setter(Key { needs_tuned: true, ..fix_quirks }, Self::set_fix_quirks)
        .call("add_ripple", ripple, |node, args, _| {
            let depth = args.optional("depth")?.unwrap_or(node.depth);
            node.add_ripple_with_depth(args.get::<Vec2>("at")?, args.get("strength")?, depth)
        })
        .command("reset", Self::reset)
        .still_until_called()
        .array("tex_coords", |node| {
            Some(mesh::tex_coord_array(&node.saved_tex_coords(), node.grid()))
        })
        .array("heights", |node| {
            Some(Sheet::new(node.config().quad_count_x + 2, node.heights().to_vec()))
        })
        .height_field(|node| Some(inner_heights(node)))
        .wireframe(|node| {
            let bent = node.tex_coords();
            // A vertex that reads the image further right shows it moved to the left.
            let moved = |place, shift| place - shift;
            Some(mesh::shifts(node.grid(), &bent, node.texture(), IS_INVERTED, moved))
        })
        .probe(|node| {
            let mesh = BentMesh::new(
                node.grid(),
                node.tex_coords().into_owned(),
                node.texture(),
                IS_INVERTED,
            );
            Some(probes::wave_grid(mesh, node.heights().to_vec()))
        })
        .cells(mesh::cells)
        .check(|args| {
            let touch_radius = args.get("touch_radius")?;
            let update_interval = args.get("update_interval")?;
            check(Config { touch_radius, update_interval, ..Config::default() })?;
            Ok(())
        })
        .on_touch(on_touch)
        .wake(8.0)
    }
}

/// The heights without their border of zeros, so that a cell has the listing's own `x` and `y`.
fn inner_heights(node: &PhysicsRippleSprite) -> Sheet<f32> {
    let Config { quad_count_x, quad_count_y, .. } = node.config();
    let mut cells = Vec::with_capacity(quad_count_x * quad_count_y);
    for row in node.heights().chunks(quad_count_x + 2).skip(1).take(quad_count_y) {
        cells.extend_from_slice(&row[1..=quad_count_x]);
    }
    Sheet::new(quad_count_x, cells).with_unit("the units of depth")
}

fn on_touch(node: &PhysicsRippleSprite, touch: &Touch) -> Option<Call> {
    // A drop of full depth folds the image over itself, so only a click makes one.
    let share = match touch.kind {
        TouchKind::Press => 1.0,
        TouchKind::Drag => 0.12,
        TouchKind::Rain => 0.2 * touch.size,
        TouchKind::Hover => 0.025,
    };
    let strength = if touch.kind == TouchKind::Rain { 1.7 } else { 1.0 };
    let call = Call::new("add_ripple").with("at", touch.at).with("strength", strength);
    Some(call.with("depth", share * node.depth))
}
