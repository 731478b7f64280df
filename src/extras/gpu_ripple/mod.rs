//! Ripples that are simulated and refracted on the GPU.

mod field;
mod pace;
mod probe;
mod rain;
mod shore;

pub use shore::Edges;

use super::DT;
use cocos_water::render::Program;
use cocos_water::scene_file::{Call, Choice, Key, NodeType, Sheet, Touch, TouchKind};
use cocos_water::{
    BlendFunc, Director, Error, Limit, Node, Painter, Result, Sprite, StepClock, Texture, Textured,
    Vec2, Vec3, inherit, settings,
};
use field::Field;
use pace::Pace;
use rain::{Rain, Raindrop};

const PROGRAM: Program = program!("gpu_ripple");

const AT: Limit = Limit::new("at", -1e9, 1e9);
const STRENGTH: Limit = Limit::new("strength", -1000.0, 1000.0);
/// With less `unrest` than this, the water counts as calm.
const AT_REST: f32 = 0.005;

/// An image under a height field that lives in float textures. Each pixel is refracted along the
/// slope and lit, and the water behaves the same at any frame rate.
///
/// `update` only counts the steps that are due; `draw` runs them. The heights are lost with the GL
/// context, so the water is calm in a new context.
///
/// ```
/// use cocos_water::extras::GpuRippleSprite;
/// use cocos_water::{Scene, Stage, Texture, Textured};
///
/// let mut scene = Scene::new(Stage::new([480.0, 320.0], 1.0)?);
/// let picture = Texture::from_rgb(480, 320, &vec![90; 480 * 320 * 3])?;
/// let pool = scene.add(GpuRippleSprite::create_with_texture(picture)?)?;
/// scene[pool].add_ripple([200.0, 130.0], 1.0, None)?;
/// assert!(!scene[pool].is_at_rest());
/// # Ok::<(), cocos_water::Error>(())
/// ```
#[derive(Debug)]
pub struct GpuRippleSprite {
    sprite: Sprite,
    settings: Settings,
    light: Vec3,
    mask: Option<Texture>,
    /// The water on the GPU. If it is `None`, the next draw makes it.
    field: Option<Field>,
    /// `mask` or `edges` has changed, so the next draw rebuilds the field's shore.
    has_new_shore: bool,
    clock: StepClock,
    /// The number of steps that have fallen due since the start. `steps_run` of them have been run or
    /// skipped.
    steps_due: u64,
    steps_run: u64,
    rain: Rain,
    /// An estimate of how disturbed the water is: the sum of the drops' strengths, decaying as their
    /// waves do. It saves reading the heights back.
    unrest: f32,
    heights: Option<Sheet<f32>>,
}

impl GpuRippleSprite {
    inherit!(Sprite from sprite);

    /// Makes calm water over the texture, anchored at its centre like any sprite.
    pub fn create_with_texture(texture: Texture) -> Result<Self> {
        Ok(Self {
            sprite: Sprite::create_with_texture(texture),
            settings: Settings::default(),
            light: DEFAULT_LIGHT,
            mask: None,
            field: None,
            has_new_shore: false,
            clock: StepClock::new(Pace::BASE_RATE)?,
            steps_due: 0,
            steps_run: 0,
            rain: Rain::default(),
            unrest: 0.0,
            heights: None,
        })
    }

    /// Adds a drop at `at` in node space. It knocks the surface down at `4 * strength` times the wave
    /// speed, over `radius` points or the node's own radius.
    pub fn add_ripple(
        &mut self,
        at: impl Into<Vec2>,
        strength: f32,
        radius: Option<f32>,
    ) -> Result<()> {
        let at = AT.check_pair(at)?;
        let strength = STRENGTH.check(strength)?;
        let radius = RADIUS.check(radius.unwrap_or(self.settings.radius))?;
        let drop = Raindrop { at, radius, strength };
        self.rain.add(drop, self.steps_due, self.rebounds(), self.pace().points_a_step)?;
        self.unrest += strength.abs();
        Ok(())
    }

    /// Calms the water at once.
    pub fn reset(&mut self) {
        self.field = None;
        self.rain = Rain::default();
        self.unrest = 0.0;
    }

    fn cells(&self) -> [u32; 2] {
        let size = self.texture().content_size();
        let cells = (size / size.max_element() * self.resolution() as f32).round();
        cells.to_array().map(|cells| (cells as u32).max(1))
    }

    fn pace(&self) -> Pace {
        let cell_size = self.texture().content_size().max_element() / self.resolution() as f32;
        Pace::new(&self.settings, cell_size)
    }

    /// Takes the field out of the node, with its shore up to date, or makes one.
    fn take_field(&mut self) -> Result<Field> {
        let cells = self.cells();
        let edges = self.edges();
        if self.has_new_shore
            && let Some(field) = &mut self.field
        {
            field.shore = shore::build(cells, edges, self.mask.as_ref())?;
        }
        self.has_new_shore = false;

        if let Some(field) = self.field.take() {
            return Ok(field);
        }
        let shore = shore::build(cells, edges, self.mask.as_ref())?;
        Field::new(cells, self.texture().content_size(), shore)
    }

    /// Runs the steps that are due, each after its drops.
    fn simulate(&mut self, field: &mut Field, painter: &mut Painter<'_>) -> Result<()> {
        let pace = self.pace();
        field.carry_over(painter, &pace)?;
        while self.steps_run < self.steps_due {
            field.add_drops(painter, &pace, self.rain.take_before(self.steps_run + 1))?;
            field.step(painter, &pace)?;
            self.steps_run += 1;
        }
        self.heights = if self.read_back() { field.read_heights(painter)? } else { None };
        field.find_slopes(painter, self.caustics())
    }
}

impl Node for GpuRippleSprite {
    inherit!(Node from sprite);

    fn update(&mut self, dt: f32, _: &mut Director) -> Result<()> {
        self.unrest *= (-self.settings.damping * DT.check(dt)?).exp();
        let rate = self.pace().rate;
        if self.clock.rate() != rate {
            self.clock = StepClock::new(rate)?;
        }
        // Steps run in `draw`, so they pile up while the node is hidden. Keep only the last second's.
        self.steps_run = self.steps_run.max(self.steps_due.saturating_sub(rate as u64));
        self.rain.take_before(self.steps_run);
        self.steps_due += u64::from(self.clock.advance(dt)?);
        Ok(())
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        let size = self.texture().content_size();

        // The field goes back into the node even if a step fails.
        let mut field = self.take_field()?;
        let simulated = self.simulate(&mut field, painter);
        let field = self.field.insert(field);
        simulated.map_err(|error| error.at("GpuRippleSprite"))?;

        let Settings { refraction, highlight, .. } = self.settings;
        let light = self.light.normalize();
        self.sprite.draw_with(painter, &PROGRAM, |gl| {
            gl.set_uniform("u_toField", field.picture_to_field());
            gl.set_uniform("u_refraction", Vec2::new(refraction, -refraction) / size);
            gl.set_uniform("u_highlight", highlight);
            gl.set_uniform("u_light", light.truncate());
            // The slope whose normal lies halfway between the light and the eye.
            gl.set_uniform("u_mirrorSlope", -light.truncate() / (light.z + 1.0).max(1e-3));
            gl.bind_texture_2d_n(1, &field.slopes)
        })
    }
}

impl Textured for GpuRippleSprite {
    fn texture(&self) -> &Texture {
        self.sprite.texture()
    }

    /// An image of another shape calms the water.
    fn set_texture(&mut self, texture: Texture) {
        let cells = self.cells();
        self.sprite.set_texture(texture);
        if self.cells() != cells {
            self.drop_field();
        } else if let Some(field) = &mut self.field {
            field.size = self.sprite.texture().content_size();
        }
    }

    fn set_blend_func(&mut self, blend_func: Option<BlendFunc>) {
        self.sprite.set_blend_func(blend_func);
    }

    fn is_at_rest(&self) -> bool {
        self.unrest < AT_REST
    }
}

const RADIUS: Limit = Limit::new("radius", 0.01, 10_000.0);
const LIGHT: Limit = Limit::new("light", -1000.0, 1000.0);
const DEFAULT_LIGHT: Vec3 = Vec3::new(-0.35, 0.45, 1.0);
const LIVE_MASK: &str = "`mask` must be a picture, not another node's live texture";

settings! {
    struct Settings in GpuRippleSprite.settings {
        /// Cells along the image's longer side. They are square, so rings are round. A change calms
        /// the water.
        resolution, set_resolution: usize = 352, range 64.0..=4096.0, slider 64.0..=1024.0, then drop_field;
        /// How fast waves travel, in points a second. No value can make the water unstable. Nor can a
        /// change of value, which lowers the existing waves and never raises them.
        speed, set_speed: f32 = 110.0, range 1.0..=10_000.0, slider 1.0..=400.0;
        /// How fast waves die, per second. They shrink by a factor of e in `1 / damping` seconds.
        damping, set_damping: f32 = 0.6, range 0.0..=100.0, slider 0.0..=5.0;
        /// How fast the surface swings back to level, in radians a second.
        spring, set_spring: f32 = 8.0, range 0.0..=100.0, slider 0.0..=40.0;
        /// The radius of a drop that is given none, in points. The limit `RADIUS` is 0.01 to 10,000.
        radius, set_radius: f32 = 12.0, range RADIUS, slider 0.01..=50.0;
        /// How many times a drop bounces; every two bounces add a ring. The bounces push the water up
        /// and down in turn.
        rebounds, set_rebounds: usize = 6, range 0.0..=16.0, slider 0.0..=16.0;
        /// How many points a slope of 1 shifts the image by.
        refraction, set_refraction: f32 = 36.0, range -1000.0..=1000.0, slider 0.0..=200.0;
        /// The strength of glints and shading. At 0, only the refraction is left.
        highlight, set_highlight: f32 = 1.0, range 0.0..=10.0, slider 0.0..=3.0;
        /// The depth of the floor that the waves focus light on, in points. 0 turns these caustics off.
        caustics, set_caustics: f32 = 0.0, range 0.0..=1000.0, slider 0.0..=400.0;
        /// What the image's sides and the mask's outline do to a wave.
        edges, set_edges: Edges = Edges::default(), then renew_shore;
        /// Copies the heights from the GPU for the viewer and for captures, which is slow. Each draw
        /// then updates [`heights`](GpuRippleSprite::heights).
        read_back, set_read_back: bool = false;
    }
}

impl GpuRippleSprite {
    /// The direction towards the light.
    pub fn light(&self) -> Vec3 {
        self.light
    }

    /// The pool's shape, if it has one.
    pub fn mask(&self) -> Option<&Texture> {
        self.mask.as_ref()
    }

    /// Sets the direction towards the light, in node space with z towards the eye. Each part is from
    /// -1000 to 1000, and not all may be 0. The default is (-0.35, 0.45, 1).
    pub fn set_light(&mut self, direction: impl Into<Vec3>) -> Result<()> {
        let direction = Vec3::from(LIGHT.check_all(direction.into().to_array())?);
        if direction.try_normalize().is_none() {
            return Err(Error::out_of_range("light", direction, "a direction, so not all zero"));
        }
        self.light = direction;
        Ok(())
    }

    /// Gives the pool a shape. The mask is stretched over the image; water is where it is white,
    /// or, if any of it is transparent, where it is opaque. It cannot be a render target.
    pub fn set_mask(&mut self, mask: Option<Texture>) -> Result<()> {
        if mask.as_ref().is_some_and(|mask| mask.pixels().is_none()) {
            return Err(Error::invalid(LIVE_MASK));
        }
        self.mask = mask;
        self.has_new_shore = true;
        Ok(())
    }

    /// The heights in points after the last draw, laid out as those of a `PhysicsRippleSprite`. It is
    /// `None` unless `read_back` is on.
    pub fn heights(&self) -> Option<&Sheet<f32>> {
        if self.read_back() { self.heights.as_ref() } else { None }
    }

    fn drop_field(&mut self) {
        self.field = None;
    }

    fn renew_shore(&mut self) {
        self.has_new_shore = true;
    }
}

impl Choice for Edges {
    const NAMES: &[(&str, Self)] = &[("reflect", Self::Reflect), ("absorb", Self::Absorb)];
}

impl GpuRippleSprite {
    /// Describes this node type for scene files.
    pub fn node_type() -> NodeType<Self> {
        let summary = "Ripples simulated and refracted on the GPU.";
        let light = Key::numbers(LIGHT, 3).default(DEFAULT_LIGHT.to_array()).slider(-1.0, 1.0);
        let mask = Key::picture("mask").optional().help("water where it is white; files only");
        let drop = [
            Key::numbers(AT, 2),
            Key::number(STRENGTH).default(1),
            Key::number(RADIUS).optional().help("points"),
        ];

        NodeType::new("GpuRippleSprite", summary, |args, _| {
            Self::create_with_texture(args.get("image")?)
        })
        .textured()
        .tinted(Self::sprite_mut)
        .settings(Settings::keys)
        .setting(light.help("towards the light"), |node, direction: Vec3| node.set_light(direction))
        .setting(mask, |node, mask| node.set_mask(Some(mask)))
        .call("add_ripple", drop, |node, args, _| {
            let at: Vec2 = args.get("at")?;
            node.add_ripple(at, args.get("strength")?, args.optional("radius")?)
        })
        .command("reset", Self::reset)
        .array("heights", |node| node.heights().cloned())
        .height_field(|node| node.heights().cloned())
        .probe(|node| {
            Some(probe::pixels(
                node.heights()?.clone(),
                node.texture().content_size(),
                node.settings.refraction,
            ))
        })
        .check(|args| match args.optional::<Texture>("mask") {
            Ok(_) => Ok(()),
            Err(_) => Err(Error::invalid(LIVE_MASK)),
        })
        .cells(|args| Ok(args.get::<usize>("resolution")?.pow(2)))
        .on_touch(on_touch)
        .wake(5.0)
    }
}

fn on_touch(node: &GpuRippleSprite, touch: &Touch) -> Option<Call> {
    let (strength, size) = match touch.kind {
        TouchKind::Press => (1.3, 1.15),
        TouchKind::Drag => (0.125, 1.0),
        TouchKind::Hover => (0.02, 1.0),
        _ => (0.8, 0.9 * touch.size),
    };
    let radius = (node.settings.radius * size).clamp(RADIUS.min(), RADIUS.max());
    let call = Call::new("add_ripple").with("at", touch.at);
    Some(call.with("strength", strength).with("radius", radius))
}
