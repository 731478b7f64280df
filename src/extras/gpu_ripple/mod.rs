//! Ripples that are simulated and refracted on the GPU.

mod field;
mod node_type;
mod pace;
mod rain;
mod settings;
mod shore;

pub use shore::Edges;

use super::DT;
use cocos_water::render::Program;
use cocos_water::scene_file::Sheet;
use cocos_water::{
    BlendFunc, Director, Limit, Node, Painter, Result, Sprite, StepClock, Texture, Textured, Vec2,
    Vec3, inherit,
};
use field::Field;
use pace::Pace;
use rain::{Drop, Rain};
use settings::{DEFAULT_LIGHT, RADIUS, Settings};

const PROGRAM: Program =
    Program::for_sprite("gpu_ripple", include_str!("../../../shaders/extras/gpu_ripple.frag"));

const AT: Limit = Limit::new("at", -1e9, 1e9);
const STRENGTH: Limit = Limit::new("strength", -1000.0, 1000.0);

/// An image under a height field that lives in float textures. Each pixel is refracted along the
/// slope and lit, and the water behaves the same at any frame rate.
///
/// `update` only counts the steps that are due; `draw` runs them. The heights are lost with the
/// context, so the water is calm in a new one.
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
    /// Made at the next draw, whenever what it is made from has changed.
    field: Option<Field>,
    shore: Option<Texture>,
    clock: StepClock,
    /// Steps since the start: those that time has asked for, and those that have run.
    steps_due: u64,
    steps_run: u64,
    rain: Rain,
    /// The drops' strengths, decaying as their waves do. It saves reading the heights back.
    unrest: f32,
    heights: Option<Sheet<f32>>,
}

impl GpuRippleSprite {
    inherit!(Sprite from sprite);

    /// Calm water over the texture, anchored at its centre like any sprite.
    pub fn create_with_texture(texture: Texture) -> Result<Self> {
        Ok(Self {
            sprite: Sprite::create_with_texture(texture),
            settings: Settings::default(),
            light: DEFAULT_LIGHT,
            mask: None,
            field: None,
            shore: None,
            clock: StepClock::new(Pace::BASE_RATE)?,
            steps_due: 0,
            steps_run: 0,
            rain: Rain::default(),
            unrest: 0.0,
            heights: None,
        })
    }

    /// A drop at `at` in node space. It knocks the surface down at `4 * strength` times the wave
    /// speed, over `radius` points or the node's own radius.
    pub fn add_ripple(
        &mut self,
        at: impl Into<Vec2>,
        strength: f32,
        radius: Option<f32>,
    ) -> Result<()> {
        let (at, strength) = (AT.check_pair(at)?, STRENGTH.check(strength)?);
        let radius = RADIUS.check(radius.unwrap_or(self.settings.radius))?;
        let drop = Drop { at, radius, strength };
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

    /// Runs the steps that are due, each after its drops.
    fn simulate(
        &mut self,
        field: &mut Field,
        shore: &Texture,
        painter: &mut Painter<'_>,
    ) -> Result<()> {
        let pace = self.pace();
        field.carry_over(painter, shore, &pace)?;
        while self.steps_run < self.steps_due {
            field.add_drops(painter, shore, &pace, self.rain.take_before(self.steps_run + 1))?;
            field.step(painter, shore, &pace)?;
            self.steps_run += 1;
        }
        if self.read_back() {
            self.heights = field.read_heights(painter)?;
        }
        field.find_slopes(painter, shore)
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
        // A hidden node is not drawn; it forgets all but the last second of what it owes.
        self.steps_run = self.steps_run.max(self.steps_due.saturating_sub(rate as u64));
        self.rain.take_before(self.steps_run);
        self.steps_due += u64::from(self.clock.advance(dt)?);
        Ok(())
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        let (cells, size) = (self.cells(), self.texture().content_size());
        let shore = match self.shore.take() {
            Some(shore) => shore,
            None => shore::build(cells, self.edges(), self.mask.as_ref())?,
        };
        let mut field = self.field.take().map_or_else(|| Field::new(cells, size), Ok)?;
        let simulated = self.simulate(&mut field, &shore, painter);
        self.shore = Some(shore);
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
            gl.bind_texture_2d_n(1, field.slopes())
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
        self.unrest < 0.005
    }
}
