//! The fish of the demos.

use super::DT;
use cocos_water::render::Program;
use cocos_water::scene_file::{Key, NodeType};
use cocos_water::{
    Director, Limit, Node, Painter, Result, Sprite, Texture, Textured, Vec2, inherit,
};
use std::f64::consts::TAU;

const PROGRAM: Program = program!("swimming");

const REACH: Limit = Limit::new("reach", -1e6, 1e6);
const PERIOD: Limit = Limit::new("period", 0.1, 1e6);
const START: Limit = Limit::new("start", 0.0, 1.0);
const TAIL_BEATS_A_SECOND: f64 = 1.3;

/// A sprite that swims a figure of eight around its parent's origin, and beats its tail. Its
/// image faces right. It sets its own position and rotation.
///
/// ```
/// use cocos_water::extras::SwimmingSprite;
/// use cocos_water::{Node, Scene, Stage, Texture};
///
/// let mut scene = Scene::new(Stage::new([480.0, 320.0], 1.0)?);
/// let picture = Texture::from_rgb(1, 1, &[255, 128, 0])?;
/// let fish = scene.add(SwimmingSprite::create_with_texture(picture, [200.0, 100.0], 20.0, 0.0)?)?;
/// scene.update(5.0)?;
/// assert_eq!(scene[fish].base().position().x, 200.0);
/// # Ok::<(), cocos_water::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SwimmingSprite {
    sprite: Sprite,
    reach: Vec2,
    period: f64,
    time: f64,
}

impl SwimmingSprite {
    inherit!(Sprite from sprite);

    /// Makes a fish whose lap reaches `reach` points either way from the origin, and takes `period`
    /// seconds. `start` is the fraction of a lap that it has already swum.
    pub fn create_with_texture(
        texture: Texture,
        reach: impl Into<Vec2>,
        period: f32,
        start: f32,
    ) -> Result<Self> {
        let period = f64::from(PERIOD.check(period)?);
        let time = f64::from(START.check(start)?) * period;
        let reach = REACH.check_pair(reach)?;
        Ok(Self { sprite: Sprite::create_with_texture(texture), reach, period, time })
    }

    /// Describes this node type for scene files.
    pub fn node_type() -> NodeType<Self> {
        let summary = "A fish that swims a figure of eight around its parent.";
        NodeType::new("SwimmingSprite", summary, |args, _| {
            let image = args.get("image")?;
            let reach: Vec2 = args.get("reach")?;
            Self::create_with_texture(image, reach, args.get("period")?, args.get("start")?)
        })
        .textured()
        .tinted(Self::sprite_mut)
        .not_water()
        .key(Key::numbers(REACH, 2).default([200, 100]).help("points either way"))
        .key(Key::number(PERIOD).default(20).help("seconds a lap"))
        .key(Key::number(START).default(0).help("the share of a lap already swum"))
    }
}

impl Node for SwimmingSprite {
    inherit!(Node from sprite);

    fn update(&mut self, dt: f32, _: &mut Director) -> Result<()> {
        self.time += f64::from(DT.check(dt)?);
        let angle = ((self.time / self.period).fract() * TAU) as f32;

        // It goes up and down twice in a lap, and faces along the derivative of that path.
        let heading = self.reach * Vec2::new(angle.cos(), 2.0 * (2.0 * angle).cos());
        let base = self.sprite.base_mut();
        base.set_position(self.reach * Vec2::new(angle.sin(), (2.0 * angle).sin()))?;
        // cocos2d's rotation is clockwise.
        base.set_rotation(-heading.to_angle().to_degrees())
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        self.sprite.draw_with(painter, &PROGRAM, |gl| {
            gl.set_uniform("u_beat", ((self.time * TAIL_BEATS_A_SECOND).fract() * TAU) as f32);
            Ok(())
        })
    }
}

impl Textured for SwimmingSprite {
    inherit!(Textured from sprite);

    fn is_at_rest(&self) -> bool {
        false
    }
}
