//! The water that never stops, from part one of the ripple article's series.

use super::DT;
use cocos_water::render::Program;
use cocos_water::scene_file::{Call, Choice, Key, NodeType, TouchKind};
use cocos_water::{
    Director, Limit, Node, Painter, Result, Sampling, Sprite, Texture, Textured, Vec2, inherit,
    settings,
};
use std::f64::consts::TAU;

const CIRCLING: Program = program!("water_circling");
const RADIAL: Program = program!("water_radial");
const REFRACTION: Program = program!("water_refraction");
const NORMAL_MAP: &[u8] = include_bytes!("../../assets/pictures/normals.png");

const CENTER: Limit = Limit::new("center", -1e9, 1e9);
/// The seconds in which the normal map drifts by its own size, in `water_refraction.frag`.
const DRIFT_PERIOD: f64 = 10.0;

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
        /// The formula that bends the image.
        method, set_method: WaterMethod = WaterMethod::default();
        /// Multiplies the speed of the animation. A negative value runs it backwards.
        speed, set_speed: f32 = 1.0, range -1000.0..=1000.0, slider -4.0..=4.0;
        /// Multiplies how far the image moves.
        amplitude, set_amplitude: f32 = 1.0, range 0.0..=100.0, slider 0.0..=4.0;
    }
}

impl WaterEffectSprite {
    inherit!(Sprite from sprite);

    /// Makes a sprite that is refracted through the built-in normal map, at the formulas' own speed and
    /// strength.
    pub fn create_with_texture(texture: Texture) -> Result<Self> {
        Ok(Self {
            sprite: Sprite::create_with_texture(texture),
            settings: Settings::default(),
            center: None,
            normal_map: Texture::from_encoded(NORMAL_MAP)?.with_sampling(Sampling::Repeating),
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

    /// The normal map in use.
    pub fn normal_map(&self) -> &Texture {
        &self.normal_map
    }

    /// Moves the rings' centre and the eye to a point in node space. `None` is the middle.
    ///
    /// # Errors
    /// Each coordinate must be from -1e9 to 1e9.
    pub fn set_center(&mut self, center: Option<Vec2>) -> Result<()> {
        self.center = center.map(|center| CENTER.check_pair(center)).transpose()?;
        Ok(())
    }

    /// Replaces the normal map: x, y and z as red, green and blue. It should tile, since it is always
    /// read with a linear filter and repeated.
    pub fn set_normal_map(&mut self, normal_map: Texture) {
        self.normal_map = normal_map.with_sampling(Sampling::Repeating);
    }

    /// Describes this node type for scene files.
    pub fn node_type() -> NodeType<Self> {
        let summary = "Water that never stops, from a fragment shader.";
        let center = Key::numbers(CENTER, 2).optional().help("in points; the middle if left out");
        let normal_map = Key::picture("normal_map").optional();
        NodeType::new("WaterEffectSprite", summary, |args, _| {
            Self::create_with_texture(args.get("image")?)
        })
        .textured()
        .tinted(Self::sprite_mut)
        .settings(Settings::keys)
        .setting(center, |node, center| node.set_center(Some(center)))
        .getter("center", |node| node.center.map(Into::into))
        .setter(normal_map.help("for refraction; built in if left out"), Self::set_normal_map)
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
            WaterMethod::Refraction => (&REFRACTION, DRIFT_PERIOD),
        };
        let center =
            self.center.map_or(Vec2::splat(0.5), |center| self.sprite.tex_coord_at(center));
        self.sprite.draw_with(painter, program, |gl| {
            gl.set_uniform("u_time", self.time.rem_euclid(period) as f32);
            gl.set_uniform("u_amplitude", self.amplitude());
            match self.method() {
                WaterMethod::Circling => {}
                WaterMethod::Radial | WaterMethod::RadialLit => {
                    gl.set_uniform("u_center", center);
                    let is_lit = self.method() == WaterMethod::RadialLit;
                    gl.set_uniform("u_lit", if is_lit { 1.0_f32 } else { 0.0 });
                }
                WaterMethod::Refraction => {
                    gl.set_uniform("u_center", center);
                    let pixels = self.normal_map.size_in_pixels().map(|side| side as f32);
                    gl.set_uniform("u_mapSize", Vec2::from(pixels));
                    gl.bind_texture_2d_n(1, &self.normal_map)?;
                }
            }
            Ok(())
        })
    }
}

impl Textured for WaterEffectSprite {
    inherit!(Textured from sprite);

    fn is_at_rest(&self) -> bool {
        self.speed() == 0.0 || self.amplitude() == 0.0
    }
}
