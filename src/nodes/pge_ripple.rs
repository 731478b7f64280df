//! The public `PgeRippleSprite`, which wraps the translation for programs and scene files.

use super::mesh::{self, AT, TriangleMesh};
use super::probes::{self, BentMesh};
use super::tuned::grid_mesh::Grid;
use super::tuned::pge::{Pge, Rules};
use super::{check_room_for, fix_quirks_key};
use crate::base::{DT, Engine, Limit, Result, Stage, Texture, Vec2, warn};
use crate::render::{BlendFunc, Painter};
use crate::scene::{Director, Kernel, Node, NodeBase, Textured};
use crate::scene_file::{Args, Call, Choice, Key, NodeType, Sheet, Touch, TouchKind};
use crate::translation::pge_ripple_sprite::{self as translation, RippleType};
use std::borrow::Cow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const STRENGTH: Limit = Limit::finite("strength");
const LIVE_RIPPLES: Limit = Limit::new("live ripples", 0.0, 131_072.0);

/// An image on a mesh, with any number of ripples that each push its texture coordinates in and
/// out along a sine. The vertices never move. Its anchor is its bottom-left corner.
///
/// Made with a texture for [`Engine::Cocos2dIphone`], it is Lars Birkemose's own class. That one
/// has a finer mesh and no content size, so its anchor does nothing. It also takes its vertices,
/// and the places of its ripples, as pixels: at content scale 2 it is half as wide as a sprite.
///
/// ```
/// use cocos_water::{Director, PgeRippleSprite, RippleType, Stage, Texture};
///
/// // A simulation needs neither a scene nor GL.
/// let director = Director::new(Stage::new([480.0, 320.0], 1.0)?);
/// let image = Texture::from_rgb(480, 320, &vec![90; 480 * 320 * 3])?;
/// let mut pool = PgeRippleSprite::create_with_texture(image);
/// let still = pool.tex_coords().into_owned();
///
/// pool.add_ripple([200.0, 130.0], RippleType::Water, 2.0)?;
/// for _ in 0..30 {
///     pool.update(1.0 / 60.0, &director)?;
/// }
/// assert_ne!(pool.tex_coords(), still);
/// # Ok::<(), cocos_water::Error>(())
/// ```
#[doc(alias = "pgeRippleSprite")]
#[derive(Clone, Debug)]
pub struct PgeRippleSprite {
    base: NodeBase,
    translation: translation::PgeRippleSprite,
    tuned: Option<Pge>,
    blend_func: Option<BlendFunc>,
    fix_quirks: bool,
}

impl Node for PgeRippleSprite {
    crate::inherit!(Node from base);

    fn on_enter(&mut self, director: &Director) {
        // If memory is short, the next update reports the error.
        let _ = self.use_kernel(director.kernel());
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
impl PgeRippleSprite {
    /// Loads an image for the director's engine and content scale.
    #[doc(alias = "initWithFile")]
    pub fn create(filename: impl AsRef<Path>, director: &Director) -> Result<Self> {
        director.add_image(filename).map(Self::create_with_texture)
    }

    /// Makes still water on a mesh of 32 by 16 quads, or 60 by 40 on cocos2d-iphone.
    #[doc(alias("create", "initWithTexture"))]
    pub fn create_with_texture(texture: Texture) -> Self {
        let base = NodeBase::default();
        let translation = translation::PgeRippleSprite::init_with_texture(texture);
        let mut node = Self { base, translation, tuned: None, blend_func: None, fix_quirks: false };
        node.fit_content_size();
        node
    }

    /// Removes every ripple.
    #[doc(alias = "clearRipples")]
    pub fn reset(&mut self) {
        self.translation.reset();
    }

    /// Draws the mesh.
    #[doc(alias = "onDraw")]
    pub fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        warn_of_another_engine(painter.stage().engine(), self.texture().engine());
        painter.with_blend_func(self.own_blend_func(), |painter| match &self.tuned {
            Some(tuned) => tuned.draw(&self.translation, painter),
            None => self.translation.draw(painter),
        })
    }

    /// Recomputes the texture coordinates, and ages the ripples by `dt` seconds.
    pub fn update(&mut self, dt: f32, director: &Director) -> Result<()> {
        DT.check(dt)?;
        self.use_kernel(director.kernel())?;
        let rules = self.rules(director.stage());
        match &mut self.tuned {
            Some(tuned) => tuned.update(&mut self.translation, dt, rules),
            None => self.translation.update(dt, rules.walls),
        }
        Ok(())
    }

    /// Starts a ripple at `pos` in node space. A `strength` of 1 or 2 is usual.
    #[doc(alias = "addRipple")]
    pub fn add_ripple(
        &mut self,
        pos: impl Into<Vec2>,
        ripple_type: RippleType,
        strength: f32,
    ) -> Result<()> {
        let pos = AT.check_pair(pos)?;
        let strength = STRENGTH.check(strength)?;
        LIVE_RIPPLES.check_count(self.ripple_count() + 1)?;
        self.translation.add_ripple(pos, ripple_type, strength);
        Ok(())
    }

    /// Whether the image is upside down.
    #[doc(alias = "getInverse")]
    pub fn get_inverse(&self) -> bool {
        self.translation.inverse
    }

    /// The number of quads across.
    #[doc(alias = "getQuadCountX")]
    pub fn get_quad_count_x(&self) -> usize {
        self.translation.quad_count_x
    }

    /// The number of quads up, which is the number of strips.
    #[doc(alias = "getQuadCountY")]
    pub fn get_quad_count_y(&self) -> usize {
        self.translation.quad_count_y
    }

    /// The number of vertices in each strip.
    #[doc(alias = "getVerticesPrStrip")]
    pub fn get_vertices_pr_strip(&self) -> usize {
        self.translation.vertices_pr_strip
    }

    /// The number of vertices in all strips.
    #[doc(alias = "getBuffSize")]
    pub fn get_buff_size(&self) -> usize {
        self.translation.buffer_size
    }

    /// Turns the image upside down, or back. The ripples' centres on the texture stay where they are.
    #[doc(alias = "setInverse")]
    pub fn set_inverse(&mut self, inverse: bool) {
        if inverse != self.get_inverse() {
            self.leave_tuned_kernel().set_inverse(inverse);
        }
    }

    /// Sets the number of quads across. Unlike the listing's setter, it rebuilds the mesh to match.
    ///
    /// # Errors
    /// The limits are those of [`set_quad_count`](Self::set_quad_count).
    #[doc(alias = "setQuadCountX")]
    pub fn set_quad_count_x(&mut self, count: usize) -> Result<()> {
        self.set_quad_count(count, self.get_quad_count_y())
    }

    /// Sets the number of quads up, and rebuilds the mesh.
    ///
    /// # Errors
    /// The limits are those of [`set_quad_count`](Self::set_quad_count).
    #[doc(alias = "setQuadCountY")]
    pub fn set_quad_count_y(&mut self, count: usize) -> Result<()> {
        self.set_quad_count(self.get_quad_count_x(), count)
    }

    /// Sets both counts, and rebuilds the mesh once.
    ///
    /// # Errors
    /// Each count must be from 1 to 65,536. The mesh may have at most 16,777,216 quads, and must fit in memory.
    #[doc(alias = "tesselate")]
    pub fn set_quad_count(&mut self, count_x: usize, count_y: usize) -> Result<()> {
        mesh::check_quad_count(count_x, count_y)?;
        check_room_for(count_x * count_y)?;
        let translation = self.leave_tuned_kernel();
        translation.quad_count_x = count_x;
        translation.quad_count_y = count_y;
        tesselate_again(translation);
        Ok(())
    }

    /// The vertices in node space, as one triangle strip after another.
    #[doc(alias = "getVertice")]
    pub fn vertices(&self) -> Cow<'_, [Vec2]> {
        Cow::Borrowed(&self.translation.vertice)
    }

    /// The texture coordinates that the next draw uses, in the order of [`vertices`](Self::vertices).
    /// Under the tuned kernel this allocates, and [`write_mesh`](Self::write_mesh) does not.
    #[doc(alias("getTextureCoordinate", "getRippleCoordinate"))]
    pub fn tex_coords(&self) -> Cow<'_, [Vec2]> {
        if self.is_at_rest() {
            return Cow::Borrowed(&self.translation.texture_coordinate);
        }
        match &self.tuned {
            Some(tuned) => Cow::Owned(self.grid().to_strips(tuned.tex_coords(&self.translation))),
            None => Cow::Borrowed(&self.translation.ripple_coordinate),
        }
    }

    /// How many ripples are running, reflections included.
    #[doc(alias = "getRippleList")]
    pub fn ripple_count(&self) -> usize {
        self.translation.ripple_list.len()
    }
}

/// Methods that the listing does not have.
impl PgeRippleSprite {
    /// Writes the water into `mesh` as indexed triangles, for drawing it some other way.
    pub fn write_mesh(&self, mesh: &mut TriangleMesh) {
        let grid = self.grid();
        let vertices = grid.rows_of(&self.translation.vertice);
        match &self.tuned {
            Some(tuned) => {
                mesh.fill(grid, vertices, tuned.tex_coords(&self.translation).iter().copied())
            }
            None => mesh.fill(grid, vertices, grid.rows_of(&self.tex_coords())),
        }
    }

    /// Whether ripples are reflected from the window's sides.
    #[doc(alias("addRippleChild", "RIPPLE_BOUNCE"))]
    pub fn reflections(&self) -> bool {
        self.translation.bounce
    }

    /// With `true`, a ripple that reaches a side of the window is reflected from it. The default is
    /// `false`, because the listing comments that code out.
    pub fn set_reflections(&mut self, reflections: bool) {
        self.translation.bounce = reflections;
    }

    /// The blend function that has been set, if any.
    pub fn blend_func(&self) -> Option<BlendFunc> {
        self.blend_func
    }

    fn use_kernel(&mut self, kernel: Kernel) -> Result<()> {
        // The translation has the quirks, so only the tuned kernel can do without them.
        if kernel == Kernel::Literal && !self.fix_quirks {
            self.leave_tuned_kernel();
        } else if self.tuned.is_none() {
            // The strips hold about two vertices for each quad.
            check_room_for(self.translation.buffer_size / 2)?;
            self.tuned = Some(Pge::enter(&self.translation));
        }
        Ok(())
    }

    /// Leaves the tuned kernel and returns the translation, so that its mesh can be changed. The next
    /// update enters the kernel again.
    fn leave_tuned_kernel(&mut self) -> &mut translation::PgeRippleSprite {
        if let Some(tuned) = self.tuned.take() {
            tuned.leave(&mut self.translation);
        }
        &mut self.translation
    }

    /// Whether it is the cocos2d-iphone class, and not the article's version for cocos2d-x.
    fn is_birkemoses(&self) -> bool {
        self.translation.engine == Engine::Cocos2dIphone
    }

    fn fit_content_size(&mut self) {
        self.base.resize(self.translation.content_size());
    }

    fn grid(&self) -> Grid {
        Grid::of_quads(self.get_quad_count_x(), self.get_quad_count_y())
    }
}

fn warn_of_another_engine(stage: Engine, texture: Engine) {
    static HAS_WARNED: AtomicBool = AtomicBool::new(false);
    if stage != texture && !HAS_WARNED.swap(true, Relaxed) {
        warn(format_args!(
            "the stage is {stage:?}'s, but a PgeRippleSprite's texture makes it {texture:?}'s class. \
             Use Texture::from_file_for(Engine::{stage:?}, path)"
        ));
    }
}

/// Rebuilds the mesh and keeps `inverse`. The new mesh shows still water until the next update.
fn tesselate_again(translation: &mut translation::PgeRippleSprite) {
    let inverse = translation.inverse;
    // A new mesh is the right way up.
    translation.inverse = false;
    translation.tesselate();
    translation.set_inverse(inverse);
    if !translation.ripple_list.is_empty() {
        translation.ripple_coordinate.copy_from_slice(&translation.texture_coordinate);
    }
}

impl Textured for PgeRippleSprite {
    fn texture(&self) -> &Texture {
        &self.translation.texture
    }

    fn set_texture(&mut self, texture: Texture) {
        let old = std::mem::replace(&mut self.translation.texture, texture);
        if mesh::same_shape(&old, self.texture()) {
            return;
        }
        self.fit_content_size();

        // The ripples stay where they are on the node, which is elsewhere on the new texture.
        let size = self.texture().content_size();
        let max = mesh::max_coordinate(self.texture());
        let translation = self.leave_tuned_kernel();
        for ripple in &mut translation.ripple_list {
            let from_bottom = ripple.center / size * max;
            ripple.center_coordinate = Vec2::new(from_bottom.x, max.y - from_bottom.y);
        }
        tesselate_again(translation);
    }

    fn set_blend_func(&mut self, blend_func: Option<BlendFunc>) {
        self.blend_func = blend_func;
    }

    fn is_at_rest(&self) -> bool {
        self.ripple_count() == 0
    }
}

/// Everything that `fix_quirks` changes.
impl PgeRippleSprite {
    /// Whether [`set_fix_quirks`](Self::set_fix_quirks) is on.
    pub fn fix_quirks(&self) -> bool {
        self.fix_quirks
    }

    /// With `true`, a touch on a vertex leaves no speck, and ripples spread normally on an inverted image.
    /// Reflections come from the image's own sides and never make their parent run twice in an update.
    /// The node also sets its own blend function, and runs on the tuned kernel even under
    /// [`Kernel::Literal`]. The default is `false`.
    pub fn set_fix_quirks(&mut self, fix_quirks: bool) {
        self.fix_quirks = fix_quirks;
    }

    fn rules(&self, stage: &Stage) -> Rules {
        let fixed = self.fix_quirks;
        let window = self.translation.walls(stage.size());
        Rules {
            walls: if fixed { self.translation.texture.content_size() } else { window },
            repeats_parent: !fixed && !self.is_birkemoses(),
            spares_centre: fixed,
            flips_centres: fixed && self.translation.inverse,
        }
    }

    /// The blend function to draw with. `None` leaves the last sprite's in force, as the listing does.
    fn own_blend_func(&self) -> Option<BlendFunc> {
        if self.blend_func.is_none() && self.fix_quirks {
            return Some(BlendFunc::for_texture(self.texture()));
        }
        self.blend_func
    }
}

const RADIUS: Limit = Limit::new("radius", 0.001, 1e6);
const CYCLE: Limit = Limit::new("cycle", 0.001, 1000.0);
const LIFESPAN: Limit = Limit::new("lifespan", 0.001, 1000.0);

/// How far and how long a ripple runs. The default is the original's: 500, 0.25 and 3.6.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RippleShape {
    radius: f32,
    cycle: f32,
    lifespan: f32,
}

impl Default for RippleShape {
    fn default() -> Self {
        Self {
            radius: translation::RIPPLE_DEFAULT_RADIUS,
            cycle: translation::RIPPLE_DEFAULT_RIPPLE_CYCLE,
            lifespan: translation::RIPPLE_DEFAULT_LIFESPAN,
        }
    }
}

impl RippleShape {
    /// A ripple that reaches `radius` points in `lifespan` seconds, with a crest every `cycle` seconds.
    pub fn new(radius: f32, cycle: f32, lifespan: f32) -> Result<Self> {
        Ok(Self {
            radius: RADIUS.check(radius)?,
            cycle: CYCLE.check(cycle)?,
            lifespan: LIFESPAN.check(lifespan)?,
        })
    }

    /// How far the front travels, in points, from 0.001 to a million.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The seconds from one crest to the next, from 0.001 to 1000.
    pub fn cycle(&self) -> f32 {
        self.cycle
    }

    /// The seconds that the ripple lasts, from 0.001 to 1000.
    pub fn lifespan(&self) -> f32 {
        self.lifespan
    }
}

/// Ripples with a different radius, cycle or lifespan from the listing's.
impl PgeRippleSprite {
    /// The shape that new ripples get.
    pub fn ripple_shape(&self) -> RippleShape {
        let translation::PgeRippleSprite { radius, ripple_cycle: cycle, lifespan, .. } =
            self.translation;
        RippleShape { radius, cycle, lifespan }
    }

    /// Sets the shape that new ripples get.
    pub fn set_ripple_shape(&mut self, shape: RippleShape) {
        self.translation.radius = shape.radius;
        self.translation.ripple_cycle = shape.cycle;
        self.translation.lifespan = shape.lifespan;
    }

    /// [`add_ripple`](Self::add_ripple), with a shape for this ripple alone.
    pub fn add_ripple_with_shape(
        &mut self,
        pos: impl Into<Vec2>,
        ripple_type: RippleType,
        strength: f32,
        shape: RippleShape,
    ) -> Result<()> {
        let usual = self.ripple_shape();
        self.set_ripple_shape(shape);
        let added = self.add_ripple(pos, ripple_type, strength);
        self.set_ripple_shape(usual);
        added
    }
}

impl Choice for RippleType {
    const NAMES: &[(&str, Self)] =
        &[("water", Self::Water), ("gel", Self::Gel), ("rubber", Self::Rubber)];
}

impl PgeRippleSprite {
    /// Describes this node type for scene files.
    pub fn node_type() -> NodeType<Self> {
        let quads =
            [translation::RIPPLE_DEFAULT_QUAD_COUNT_X, translation::RIPPLE_DEFAULT_QUAD_COUNT_Y];
        let quad_count =
            mesh::quad_count_key(quads).default_on_iphone(translation::IPHONE_QUAD_COUNT);
        let reflections = Key::flag("reflections").default(translation::RIPPLE_BOUNCE);
        let radius = Key::number(RADIUS).slider(20.0, 1000.0).help("points that a ripple travels");
        let cycle = Key::number(CYCLE).slider(0.05, 1.0).help("seconds from crest to crest");
        let lifespan = Key::number(LIFESPAN).slider(0.2, 8.0).help("seconds that a ripple lasts");
        let ripple = [
            Key::numbers(AT, 2),
            Key::one_of::<RippleType>("ripple_type").default(RippleType::Water),
            Key::number(STRENGTH).default(1),
            radius.clone().optional(),
            cycle.clone().optional(),
            lifespan.clone().optional(),
        ];
        let usual = RippleShape::default();
        let fix_quirks = fix_quirks_key(
            "a touched vertex stays still; an inverted ripple spreads from the touch; reflections \
             come from the image's sides and never rerun their parent; sets its own blend function",
        );

        NodeType::new("PgeRippleSprite", "Sine ripples on a mesh.", |args, _| {
            Ok(Self::create_with_texture(args.get("image")?))
        })
        .textured()
        .setting(quad_count, |node, [across, up]: [usize; 2]| node.set_quad_count(across, up))
        .setter(reflections.help("from the window's sides"), Self::set_reflections)
        .setter(radius.default(usual.radius()), |node, radius| node.translation.radius = radius)
        .setter(cycle.default(usual.cycle()), |node, cycle| node.translation.ripple_cycle = cycle)
        .setter(lifespan.default(usual.lifespan()), |node, span| node.translation.lifespan = span)
        .setter(Key { needs_tuned: true, ..fix_quirks }, Self::set_fix_quirks)
        .call("add_ripple", ripple, add_ripple)
        .call("set_inverse", [Key::flag("inverse")], |node, args, _| {
            node.set_inverse(args.get("inverse")?);
            Ok(())
        })
        .command("reset", Self::reset)
        .still_until_called()
        .array("tex_coords", |node| Some(mesh::tex_coord_array(&node.tex_coords(), node.grid())))
        // The vertices never move, so the wireframe shows where the image under each vertex has moved to.
        .wireframe(|node| {
            Some(shifts(node, |place, shift| (place - shift) / units_per_point(node)))
        })
        .height_field(|node| Some(pushes(node)))
        .probe(|node| Some(probes::sine_mesh(bent(node), pushes(node), units_per_point(node))))
        .cells(mesh::cells)
        .on_touch(on_touch)
    }
}

fn on_touch(node: &PgeRippleSprite, touch: &Touch) -> Option<Call> {
    let at = touch.at * units_per_point(node);
    let is_on_image = at == at.clamp(Vec2::ZERO, node.texture().content_size());
    if !is_on_image {
        return None;
    }
    // Birkemose's demo uses strength 2 for a touch. Rain is gentler.
    let strength = if touch.kind == TouchKind::Rain { 0.6 * touch.size } else { 2.0 };
    let call = Call::new("add_ripple").with("at", at).with("ripple_type", RippleType::Water);
    Some(call.with("strength", strength))
}

fn add_ripple(node: &mut PgeRippleSprite, args: &Args, _: &mut Director) -> Result<()> {
    let usual = node.ripple_shape();
    let shape = RippleShape::new(
        args.optional("radius")?.unwrap_or(usual.radius()),
        args.optional("cycle")?.unwrap_or(usual.cycle()),
        args.optional("lifespan")?.unwrap_or(usual.lifespan()),
    )?;
    let at: Vec2 = args.get("at")?;
    node.add_ripple_with_shape(at, args.get("ripple_type")?, args.get("strength")?, shape)
}

/// The number of mesh units in a point. Birkemose's class measures its mesh in pixels, and the
/// article's in points.
fn units_per_point(node: &PgeRippleSprite) -> f32 {
    if node.is_birkemoses() { node.texture().content_scale() } else { 1.0 }
}

/// The result of [`push_at`] for each vertex.
fn pushes(node: &PgeRippleSprite) -> Sheet<f32> {
    shifts(node, |place, shift| push_at(node, place, shift)).with_unit("points of outward push")
}

/// How far from its own place a vertex reads the image, in points. The result is positive for a shift
/// away from a ripple's centre. Where ripples overlap, the one most in line with the shift decides the
/// sign.
fn push_at(node: &PgeRippleSprite, place: Vec2, shift: Vec2) -> f32 {
    let most_in_line = node
        .translation
        .ripple_list
        .iter()
        .filter(|ripple| place.distance(ripple.center) <= ripple.current_radius)
        .map(|ripple| (place - ripple.center).normalize_or_zero().dot(shift))
        .max_by(|a, b| a.abs().total_cmp(&b.abs()));
    match most_in_line {
        Some(outwards) => shift.length().copysign(outwards) / units_per_point(node),
        None => 0.0,
    }
}

/// The mesh with its present texture coordinates, for the inspector.
fn bent(node: &PgeRippleSprite) -> BentMesh {
    BentMesh::new(node.grid(), node.tex_coords().into_owned(), node.texture(), node.get_inverse())
}

/// Calls `show` with each vertex's place, and with how far from there it reads the image.
fn shifts<T>(node: &PgeRippleSprite, show: impl Fn(Vec2, Vec2) -> T) -> Sheet<T> {
    mesh::shifts(node.grid(), &node.tex_coords(), node.texture(), node.get_inverse(), show)
}
