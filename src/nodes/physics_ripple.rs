//! `PhysicsRippleSprite` as programs and scene files see it.

use super::fix_quirks_key;
use super::mesh::{self, AT};
use super::running::{Running, check_room_for, simulated_node};
use super::triangles::TriangleMesh;
use crate::clock::StepClock;
use crate::error::{Error, Result};
use crate::limit::{DT, Limit};
use crate::render::{BlendFunc, Painter};
use crate::scene::{Director, Node, NodeBase, Textured};
use crate::scene_file::{Call, Key, NodeType, Sheet, TouchKind};
use crate::texture::Texture;
use crate::translation::physics_ripple_sprite::{
    self as listing, HALF_DEPTH, MAX_OFFSET, OFFSET_FACTOR, PhysicsRippleSpriteConfig as Config,
};
use crate::tuned::grid_mesh::Grid;
use crate::tuned::physics::{Dent, Drops, LARGEST_TABLE_RADIUS, Physics};
use glam::Vec2;
use std::borrow::Cow;
use std::path::Path;

const TOUCH_RADIUS: Limit = Limit::new("touch_radius", -16_384.0, 16_384.0);
const UPDATE_INTERVAL: Limit = Limit::new("update_interval", -1e6, 1e6);
const STRENGTH: Limit = Limit::new("strength", -16_384.0, 16_384.0);
const LOSS: Limit = Limit::new("loss", 0.0, 1.0);
const DEPTH: Limit = Limit::new("depth", -1e6, 1e6);
const ORIGINAL_DEPTH: f32 = 2.0 * HALF_DEPTH;
/// Heights below this shift the image by under 1/20,000 of its width.
const AT_REST: f32 = 0.1;

/// Reaches a field or method that both kernels have under the same name.
macro_rules! either {
    ($running:expr, $water:ident => $body:expr) => {
        match $running {
            Running::Literal($water) => $body,
            Running::Tuned($water) => $body,
        }
    };
}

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
    water: Running<listing::PhysicsRippleSprite, Physics>,
    drops: Drops,
    depth: f32,
    blend_func: Option<BlendFunc>,
    fix_quirks: bool,
    /// From a `reset` until the next step, the heights are flat but the image is not.
    left_bent: bool,
}

simulated_node!(PhysicsRippleSprite);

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
        // `init` tabulates a drop of this radius, which could take gigabytes.
        let touch_radius = check(config)?.touch_radius.clamp(1, LARGEST_TABLE_RADIUS as i32);
        check_room_for(config.quad_count_x * config.quad_count_y)?;
        let mut listing =
            listing::PhysicsRippleSprite::init(texture, Config { touch_radius, ..config });
        listing.config = config;
        Ok(Self {
            base,
            water: Running::Literal(listing),
            drops: Drops::default(),
            depth: ORIGINAL_DEPTH,
            blend_func: None,
            fix_quirks: false,
            left_bent: false,
        })
    }

    /// Flattens the water. The image stays bent until the next step.
    pub fn reset(&mut self) {
        self.left_bent = !self.fix_quirks && !self.is_at_rest();
        either!(&mut self.water, water => water.reset());
        match &mut self.water {
            _ if !self.fix_quirks => {}
            Running::Literal(listing) => listing.init_ripple_mesh(),
            Running::Tuned(tuned) => tuned.straighten(),
        }
    }

    /// Draws the mesh.
    #[doc(alias = "onDraw")]
    pub fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        let blend_func = mesh::blend_func(self.blend_func, self.fix_quirks, self.texture());
        painter.with_blend_func(
            blend_func,
            |painter| either!(&self.water, water => water.draw(painter)),
        )
    }

    /// Takes one step if an interval has passed. It never takes two, so a slow frame rate gives
    /// slow water, unless [`set_fix_quirks`](Self::set_fix_quirks) is on.
    pub fn update(&mut self, delta_time: f32, director: &Director) -> Result<()> {
        let waited = *self.elapse_time() + DT.check(delta_time)?;
        let interval = self.config().update_interval;
        self.water.choose(director.kernel(), self.cells())?;
        self.run(delta_time);
        if waited < interval {
            return Ok(());
        }
        self.left_bent = false;

        // The listing's `int` overflows after a very long frame.
        let intervals = waited / interval;
        if intervals.abs() >= i32::MAX as f32 {
            *self.elapse_time() = 0.0;
        }
        if self.fix_quirks { self.catch_up(intervals as u32) } else { Ok(()) }
    }

    /// Dents the water at `pos` in node space. `strength` scales the radius, in whole cells, and
    /// not the depth. A radius that comes to less than one cell does nothing.
    #[doc(alias = "addRipple")]
    pub fn add_ripple(&mut self, pos: impl Into<Vec2>, strength: f32) -> Result<()> {
        self.add_ripple_with_depth(pos, strength, self.depth)
    }
}

/// What games have had to add.
impl PhysicsRippleSprite {
    /// [`add_ripple`](Self::add_ripple), with a depth for this drop alone.
    pub fn add_ripple_with_depth(
        &mut self,
        pos: impl Into<Vec2>,
        strength: f32,
        depth: f32,
    ) -> Result<()> {
        let (pos, depth, config) = (AT.check_pair(pos)?, DEPTH.check(depth)?, self.config());
        let radius = (STRENGTH.check(strength)? * config.touch_radius as f32) as i64;
        // At radius 0 the listing divides 0 by 0, and the NaN spreads over the whole pool.
        if radius < 1 {
            return Ok(());
        }
        let place = pos / self.texture().content_size();
        let dent = Dent::new([config.quad_count_x, config.quad_count_y], place, radius, depth);
        // Far from the grid the listing's indices overflow, and a large drop fills its memory.
        let suits_listing = depth == ORIGINAL_DEPTH
            && radius <= LARGEST_TABLE_RADIUS
            && place.abs().max_element() < 1000.0;
        match &mut self.water {
            Running::Literal(listing) if suits_listing => listing.add_ripple(pos, strength),
            Running::Literal(listing) => self.drops.add(&dent, &mut listing.ripple_source),
            Running::Tuned(tuned) => tuned.add_dent(&dent, &mut self.drops),
        }
        Ok(())
    }

    /// The grid and the pace.
    pub fn config(&self) -> Config {
        either!(&self.water, water => water.config)
    }

    /// Changes the grid and the pace. A different grid starts calm.
    pub fn set_config(&mut self, config: Config) -> Result<()> {
        let (old, new) = (self.config(), check(config)?);
        if (old.quad_count_x, old.quad_count_y) == (new.quad_count_x, new.quad_count_y) {
            either!(&mut self.water, water => water.config = new);
            return Ok(());
        }
        check_room_for(new.quad_count_x * new.quad_count_y)?;
        self.left_bent = false;
        self.water.rebuild(|listing| {
            listing.config = new;
            listing.init_ripple_buffer();
            listing.init_ripple_mesh();
        });
        Ok(())
    }

    /// The heights, row by row from the bottom, inside a border of one cell.
    #[doc(alias = "m_rippleSource")]
    pub fn heights(&self) -> &[f32] {
        either!(&self.water, water => &water.ripple_source)
    }

    /// The vertices in node space: one triangle strip of `2 * (quad_count_x + 1)` after another.
    pub fn vertices(&self) -> Cow<'_, [Vec2]> {
        match &self.water {
            Running::Literal(listing) => Cow::Borrowed(&listing.vertices),
            Running::Tuned(tuned) => Cow::Owned(self.grid().to_strips(tuned.vertices())),
        }
    }

    /// The texture coordinates that the next draw uses, in the order of [`vertices`](Self::vertices).
    /// Under the tuned kernel this allocates, and [`write_mesh`](Self::write_mesh) does not.
    pub fn tex_coords(&self) -> Cow<'_, [Vec2]> {
        match &self.water {
            Running::Literal(listing) => Cow::Borrowed(&listing.tex_coords),
            Running::Tuned(tuned) => Cow::Owned(self.grid().to_strips(tuned.tex_coords())),
        }
    }

    /// Writes the water into `mesh` as indexed triangles, for drawing it some other way.
    pub fn write_mesh(&self, mesh: &mut TriangleMesh) {
        let grid = self.grid();
        match &self.water {
            Running::Literal(listing) => {
                mesh.fill(grid, grid.rows_of(&listing.vertices), grid.rows_of(&listing.tex_coords))
            }
            Running::Tuned(tuned) => mesh.fill(
                grid,
                tuned.vertices().iter().copied(),
                tuned.tex_coords().iter().copied(),
            ),
        }
    }

    /// The share that a step takes off each new height.
    pub fn loss(&self) -> f32 {
        either!(&self.water, water => water.loss)
    }

    /// Sets the share that a step takes off each new height. The original's is 1/32. A wave then
    /// shrinks to about `sqrt(1 - loss)` of its size in each step.
    pub fn set_loss(&mut self, loss: f32) -> Result<()> {
        either!(&mut self.water, water => water.loss = LOSS.check(loss)?);
        Ok(())
    }

    /// How deep a drop dents the water.
    pub fn depth(&self) -> f32 {
        self.depth
    }

    /// Sets how deep a drop dents the water. The original's is 512.
    pub fn set_depth(&mut self, depth: f32) -> Result<()> {
        self.depth = DEPTH.check(depth)?;
        Ok(())
    }

    /// The blend function that has been set, if any.
    pub fn blend_func(&self) -> Option<BlendFunc> {
        self.blend_func
    }

    /// Whether [`set_fix_quirks`](Self::set_fix_quirks) is on.
    pub fn fix_quirks(&self) -> bool {
        self.fix_quirks
    }

    /// With `true`, the image shifts along the slope, and a long frame takes every step that is due.
    /// `reset` straightens the image at once, and the node sets its own blend function.
    pub fn set_fix_quirks(&mut self, fix_quirks: bool) {
        self.fix_quirks = fix_quirks;
    }

    /// Takes the steps that the listing drops, after the one that it took.
    fn catch_up(&mut self, intervals: u32) -> Result<()> {
        let (left_over, interval) = (*self.elapse_time(), self.config().update_interval);
        for _ in 1..intervals.min(StepClock::MAX_STEPS) {
            crate::interrupt::check()?;
            *self.elapse_time() = 0.0;
            self.run(interval);
        }
        if let Running::Literal(listing) = &mut self.water {
            shift_along_slope(listing);
        }
        *self.elapse_time() = left_over;
        Ok(())
    }

    #[inline(always)]
    fn run(&mut self, delta_time: f32) {
        match &mut self.water {
            Running::Literal(listing) => listing.update(delta_time),
            Running::Tuned(tuned) => tuned.update(delta_time, self.fix_quirks),
        }
    }

    fn elapse_time(&mut self) -> &mut f32 {
        either!(&mut self.water, water => &mut water.elapse_time)
    }

    #[inline]
    fn cells(&self) -> usize {
        self.config().quad_count_x * self.config().quad_count_y
    }

    fn grid(&self) -> Grid {
        Grid::of_quads(self.config().quad_count_x, self.config().quad_count_y)
    }
}

/// A negative radius or interval is pointless but harmless in the original, so it passes.
fn check(config: Config) -> Result<Config> {
    mesh::check_quad_count(config.quad_count_x, config.quad_count_y)?;
    if TOUCH_RADIUS.check(config.touch_radius as f32)? == 0.0 {
        return Err(Error::out_of_range(
            "touch_radius",
            0,
            format!("{}, and not 0", TOUCH_RADIUS.allowed()),
        ));
    }
    if UPDATE_INTERVAL.check(config.update_interval)? == 0.0 {
        return Err(Error::out_of_range(
            "update_interval",
            0,
            format!("{}, and not 0", UPDATE_INTERVAL.allowed()),
        ));
    }
    Ok(config)
}

/// Redoes the texture coordinates of a step, with the listing's two offsets uncrossed.
fn shift_along_slope(listing: &mut listing::PhysicsRippleSprite) {
    let Config { quad_count_x: across, quad_count_y: up, .. } = listing.config;
    let (heights, max) = (&listing.ripple_source, mesh::max_coordinate(&listing.texture));
    for (index, coordinate) in listing.tex_coords.iter_mut().enumerate() {
        let (x, y) = (index / 2 % (across + 1), index / 2 / (across + 1) + index % 2);
        let cell = (y.min(up - 1) + 1) * (across + 2) + x.min(across - 1) + 1;
        let slope = Vec2::new(
            heights[cell - 1] - heights[cell + 1],
            heights[cell + across + 2] - heights[cell - across - 2],
        );
        let still =
            Vec2::new(x as f32 / across as f32 * max.x, max.y - y as f32 / up as f32 * max.y);
        *coordinate =
            still + (slope / OFFSET_FACTOR).map(|offset| offset.clamp(-MAX_OFFSET, MAX_OFFSET));
    }
}

impl Textured for PhysicsRippleSprite {
    fn texture(&self) -> &Texture {
        either!(&self.water, water => &water.texture)
    }

    fn set_texture(&mut self, texture: Texture) {
        let old = either!(&mut self.water, water => std::mem::replace(&mut water.texture, texture));
        if !mesh::same_shape(&old, self.texture()) {
            self.base.resize(self.texture().content_size());
            self.water.rebuild(|listing| {
                let padding = mesh::max_coordinate(&listing.texture) / mesh::max_coordinate(&old);
                let bent = std::mem::take(&mut listing.tex_coords);
                listing.init_ripple_mesh();
                listing.tex_coords =
                    bent.into_iter().map(|coordinate| coordinate * padding).collect();
            });
        }
    }

    fn set_blend_func(&mut self, blend_func: Option<BlendFunc>) {
        self.blend_func = blend_func;
    }

    fn is_at_rest(&self) -> bool {
        let past = either!(&self.water, water => &water.ripple_dest);
        !self.left_bent && self.heights().iter().chain(past).all(|height| height.abs() < AT_REST)
    }
}

pub(crate) fn node_type() -> NodeType<PhysicsRippleSprite> {
    let usual = Config::default();
    let quad_count = mesh::quad_count_key([usual.quad_count_x, usual.quad_count_y]);
    let touch_radius =
        Key::number(TOUCH_RADIUS).whole().default(usual.touch_radius).slider(1.0, 20.0);
    let interval = Key::number(UPDATE_INTERVAL).default(usual.update_interval).slider(0.004, 0.1);
    let loss = Key::number(LOSS)
        .default(listing::LOSS)
        .slider(0.0, 0.2)
        .help("a step shrinks a wave to about sqrt(1 - loss) of its size");
    let depth = Key::number(DEPTH).slider(0.0, 2048.0).help("how deep a drop dents the water");
    let drop = [
        Key::numbers(AT, 2),
        Key::number(STRENGTH).default(1).help("scales the radius"),
        depth.clone().optional(),
    ];
    let heights = |node: &PhysicsRippleSprite| {
        Some(Sheet::new(node.config().quad_count_x + 2, node.heights().to_vec()))
    };

    NodeType::new("PhysicsRippleSprite", "A grid of heights under the wave equation.", |args, _| {
        PhysicsRippleSprite::create_with_texture(args.get("image")?, Config::default())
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
    .setting(loss, PhysicsRippleSprite::set_loss)
    .setting(depth.default(ORIGINAL_DEPTH), PhysicsRippleSprite::set_depth)
    .setter(fix_quirks_key(), PhysicsRippleSprite::set_fix_quirks)
    .call("add_ripple", drop, |node, args, _| {
        let depth = args.optional("depth")?.unwrap_or(node.depth);
        node.add_ripple_with_depth(args.get::<Vec2>("at")?, args.get("strength")?, depth)
    })
    .command("reset", PhysicsRippleSprite::reset)
    .array("tex_coords", |node| Some(mesh::tex_coord_array(&node.tex_coords(), node.grid())))
    .array("heights", heights)
    .height_field(heights)
    .wireframe(|node| {
        Some(mesh::shifts(
            node.grid(),
            &node.tex_coords(),
            node.texture(),
            false,
            |place, shift| place - shift,
        ))
    })
    .cells(|args| {
        let (touch_radius, update_interval) =
            (args.get("touch_radius")?, args.get("update_interval")?);
        check(Config { touch_radius, update_interval, ..Config::default() }).and(mesh::cells(args))
    })
    .on_touch(|node, touch| {
        // The listing's deep dent folds the image over itself. Only a click makes that one.
        let share = match touch.kind {
            TouchKind::Press => 1.0,
            TouchKind::Drag => 0.12,
            TouchKind::Rain => 0.2,
            TouchKind::Hover => 0.025,
        };
        let strength = if touch.kind == TouchKind::Rain { 1.7 } else { 1.0 };
        let call = Call::new("add_ripple").with("at", touch.at).with("strength", strength);
        Some(call.with("depth", share * node.depth))
    })
    .wake(8.0)
}
