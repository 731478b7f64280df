//! The water that never stops, from part one of the article.

use super::DT;
use cocos_water::render::Program;
use cocos_water::scene_file::{Call, Choice, Key, NodeType, TouchKind};
use cocos_water::{
    Director, Limit, Node, Painter, Random, Result, Sampling, Sprite, Texture, Textured, Vec2,
    inherit, settings,
};
use std::f32::consts::PI;
use std::f64::consts::TAU;
use std::sync::OnceLock;

const CIRCLING: Program =
    Program::for_sprite("water_circling", include_str!("../../shaders/extras/water_circling.frag"));
const RADIAL: Program =
    Program::for_sprite("water_radial", include_str!("../../shaders/extras/water_radial.frag"));
const REFRACTION: Program = Program::for_sprite(
    "water_refraction",
    include_str!("../../shaders/extras/water_refraction.frag"),
);

const CENTER: Limit = Limit::new("center", -1e9, 1e9);

/// How a [`WaterEffectSprite`] bends its image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WaterMethod {
    /// Every point sways on a small circle.
    Circling,
    /// Rings around the centre.
    Radial,
    /// The same rings, lit from one side.
    RadialLit,
    /// The image is seen through a drifting normal map.
    #[default]
    Refraction,
}

impl Choice for WaterMethod {
    const NAMES: &[(&str, Self)] = &[
        ("circling", Self::Circling),
        ("radial", Self::Radial),
        ("radial_lit", Self::RadialLit),
        ("refraction", Self::Refraction),
    ];
}

/// A sprite under water that never stops. It follows the article's formulas as readers copied
/// them, and has not been checked against the original.
///
/// ```
/// use cocos_water::extras::{WaterEffectSprite, WaterMethod};
/// use cocos_water::{Scene, Stage, Texture};
///
/// let mut scene = Scene::new(Stage::new([480.0, 320.0], 1.0)?);
/// let water = scene.add(WaterEffectSprite::create_with_texture(Texture::from_rgb(1, 1, &[0, 90, 160])?)?)?;
/// scene[water].set_method(WaterMethod::RadialLit);
/// scene[water].set_speed(0.5)?;
/// scene.update(2.0)?;
/// assert_eq!(scene[water].time(), 1.0);
/// # Ok::<(), cocos_water::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct WaterEffectSprite {
    sprite: Sprite,
    settings: Settings,
    center: Option<Vec2>,
    normal_map: Texture,
    /// A double, so that it still counts single frames after days.
    time: f64,
}

settings! {
    struct Settings in WaterEffectSprite.settings {
        /// The formula.
        method, set_method: WaterMethod = WaterMethod::default();
        /// What time is scaled by. A negative speed runs it backwards.
        speed, set_speed: f32 = 1.0, range -1000.0..=1000.0, slider -4.0..=4.0;
        /// What the image's movement is scaled by.
        amplitude, set_amplitude: f32 = 1.0, range 0.0..=100.0, slider 0.0..=4.0;
    }
}

impl WaterEffectSprite {
    inherit!(Sprite from sprite);

    /// Refraction through the built-in normal map, at the formulas' own speed and strength.
    pub fn create_with_texture(texture: Texture) -> Result<Self> {
        Ok(Self {
            sprite: Sprite::create_with_texture(texture),
            settings: Settings::default(),
            center: None,
            normal_map: built_in_normal_map()?,
            time: 0.0,
        })
    }

    /// The `t` of the formulas: seconds so far, times the speed.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The rings' centre in node space, or `None` for the middle.
    pub fn center(&self) -> Option<Vec2> {
        self.center
    }

    /// Moves the rings' centre and the eye to a point in node space. `None` is the middle.
    pub fn set_center(&mut self, center: Option<Vec2>) -> Result<()> {
        self.center = center.map(|center| CENTER.check_pair(center)).transpose()?;
        Ok(())
    }

    /// The normal map in use.
    pub fn normal_map(&self) -> &Texture {
        &self.normal_map
    }

    /// Replaces the normal map: x, y and z as red, green and blue. It should tile.
    pub fn set_normal_map(&mut self, normal_map: Texture) {
        self.normal_map = normal_map.with_sampling(Sampling::Repeating);
    }

    /// Its description for scene files.
    pub fn node_type() -> NodeType<Self> {
        let summary = "Water that never stops, from a fragment shader.";
        let center = Key::numbers(CENTER, 2).optional().help("in points; the middle if left out");
        NodeType::new("WaterEffectSprite", summary, |args, _| {
            Self::create_with_texture(args.get("image")?)
        })
        .textured()
        .tinted(Self::sprite_mut)
        .settings(Settings::keys)
        .setting(center, |node, center| node.set_center(Some(center)))
        .getter("center", |node| node.center.map(Into::into))
        .setter(
            Key::picture("normal_map").optional().help("for refraction; built in if left out"),
            Self::set_normal_map,
        )
        .command("reset", |node| node.time = 0.0)
        .on_touch(|_, touch| {
            (touch.kind != TouchKind::Rain).then(|| Call::new("set").with("center", touch.at))
        })
        .drag_interval(0.0)
    }
}

impl Node for WaterEffectSprite {
    inherit!(Node from sprite);

    fn update(&mut self, dt: f32, _: &mut Director) -> Result<()> {
        self.time += f64::from(DT.check(dt)?) * f64::from(self.speed());
        Ok(())
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        // Each formula repeats, so the shader only needs the time within one period.
        let (program, period) = match self.method() {
            WaterMethod::Circling => (&CIRCLING, TAU),
            WaterMethod::Radial | WaterMethod::RadialLit => (&RADIAL, TAU),
            WaterMethod::Refraction => (&REFRACTION, 10.0),
        };
        let center =
            self.center.map_or(Vec2::splat(0.5), |center| self.sprite.tex_coord_at(center));
        self.sprite.draw_with(painter, program, |gl| {
            gl.set_uniform("u_time", self.time.rem_euclid(period) as f32);
            gl.set_uniform("u_amplitude", self.amplitude());
            if self.method() == WaterMethod::Circling {
                return Ok(());
            }
            gl.set_uniform("u_center", center);
            if self.method() != WaterMethod::Refraction {
                gl.set_uniform("u_lit", f32::from(self.method() == WaterMethod::RadialLit));
                return Ok(());
            }
            gl.set_uniform(
                "u_mapSize",
                Vec2::from(self.normal_map.size_in_pixels().map(|side| side as f32)),
            );
            gl.bind_texture_2d_n(1, &self.normal_map)
        })
    }
}

impl Textured for WaterEffectSprite {
    inherit!(Textured from sprite);

    fn is_at_rest(&self) -> bool {
        self.speed() == 0.0 || self.amplitude() == 0.0
    }
}

/// Of the built-in normal map.
const SIDE: u32 = 96;
const WAVES: usize = 28;
/// The refraction formula moves the image by 0.15 of the slope, so the swell must be gentle.
const SLOPE_OF_A_WAVE: f32 = 0.017;

/// A sum of sine waves, each a whole number of times across, so it tiles.
fn built_in_normal_map() -> Result<Texture> {
    static MAP: OnceLock<Texture> = OnceLock::new();
    if let Some(map) = MAP.get() {
        return Ok(map.clone());
    }
    let map =
        Texture::from_rgb(SIDE, SIDE, &normal_map_pixels())?.with_sampling(Sampling::Repeating);
    Ok(MAP.get_or_init(|| map).clone())
}

fn normal_map_pixels() -> Vec<u8> {
    let mut random = Random::new(2015);
    // Per wave: crests across the tile, slope and phase. Shorter waves are flatter.
    let waves: [(Vec2, Vec2, f32); WAVES] = std::array::from_fn(|index| {
        let length = 3.0 + 0.33 * index as f32;
        let crests = (Vec2::from_angle(index as f32 * 2.4) * length).round();
        (
            crests,
            crests.normalize() * SLOPE_OF_A_WAVE * (4.0 / length).powf(0.8),
            random.minus1_1() * PI,
        )
    });
    let pixel = |index: u32| {
        let place = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) / SIDE as f32;
        let slope: Vec2 = waves
            .iter()
            .map(|&(crests, slope, phase)| slope * (2.0 * PI * crests.dot(place) + phase).cos())
            .sum();
        (-slope).extend(1.0).normalize().to_array().map(|axis| ((axis + 1.0) * 127.5).round() as u8)
    };
    (0..SIDE * SIDE).flat_map(pixel).collect()
}
