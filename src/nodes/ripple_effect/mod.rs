//! `RippleEffectSprite`, after the article's class for cocos2d-x 3.

mod options;

pub(crate) use options::{CENTER, RANGE, SPEED};

use super::Sprite;
use super::textured::add_image;
use crate::limit::DT;
use crate::render::Program;
use crate::{Director, Node, NodeBase, Painter, Result, Texture};
use options::Options;
use std::path::Path;

const PROGRAM: Program =
    Program::for_sprite("ripple_effect", include_str!("../../../shaders/ripple_effect.frag"));

/// A sprite with one ring that runs out from its centre, once, drawn by a fragment shader.
///
/// ```
/// use cocos_water::{RippleEffectSprite, Scene, Stage, Texture, Textured};
///
/// let mut scene = Scene::new(Stage::new([480.0, 320.0], 1.0)?);
/// let picture = Texture::from_rgb(2, 1, &[0, 80, 160, 200, 230, 255])?;
/// let ring = scene.add(RippleEffectSprite::init_with_texture(picture))?;
/// scene.update(5.0)?;
/// assert!(scene[ring].is_at_rest());
/// scene[ring].fire();
/// assert!(!scene[ring].is_at_rest());
/// # Ok::<(), cocos_water::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RippleEffectSprite {
    /// The listing's base class.
    sprite: Sprite,
    /// The ring's radius, in texture coordinates.
    ripple_distance: f32,
    /// Half of the ring's width, likewise.
    ripple_range: f32,
    /// The values that the program state holds, and the next draw uses.
    uniforms: [f32; 2],
    update_scheduled: bool,
    options: Options,
}

impl RippleEffectSprite {
    /// Loads a picture at the director's content scale.
    pub fn create(file_name: impl AsRef<Path>, director: &Director) -> Result<Self> {
        Ok(Self::init_with_texture(add_image(file_name.as_ref(), director)?))
    }

    /// A ring about to start. No listener for a lost context is needed: the node holds no GL name.
    pub fn init_with_texture(texture: Texture) -> Self {
        let options = Options::default();
        let mut node = Self {
            sprite: Sprite::create_with_texture(texture),
            ripple_distance: 0.0,
            ripple_range: options.range,
            uniforms: [0.0; 2],
            update_scheduled: false,
            options,
        };
        node.init_gl_program();
        node
    }

    /// What remains of the listing's method: the renderer compiles the program on first use.
    fn init_gl_program(&mut self) {
        self.update_ripple_params();
        self.update_scheduled = true;
    }

    /// Widens the ring and thins it, until it has no width left.
    pub fn update(&mut self, delta: f32) -> Result<()> {
        DT.check(delta)?;
        if !self.update_scheduled {
            return Ok(());
        }
        // Set before the advance, so the picture is always one update behind.
        self.update_ripple_params();

        let ripple_speed = self.options.speed;
        let max_ripple_distance = 1.0;
        // The cap keeps an absurd `delta` finite.
        self.ripple_distance = (self.ripple_distance + ripple_speed * delta).min(f32::MAX);
        self.ripple_range = (1.0 - self.ripple_distance / max_ripple_distance) * self.options.range;

        if self.ripple_distance > max_ripple_distance {
            // The range is negative now, so no pixel is in the ring.
            self.update_ripple_params();
            self.update_scheduled = false;
        }
        Ok(())
    }

    fn update_ripple_params(&mut self) {
        self.uniforms = [self.ripple_distance, self.ripple_range];
    }

    /// Draws the sprite through the ring's shader. In cocos2d the base class does this.
    pub fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        let [ripple_distance, ripple_range] = self.uniforms;
        self.sprite.draw_with(painter, &PROGRAM, |gl| {
            gl.set_uniform("u_rippleDistance", ripple_distance);
            gl.set_uniform("u_rippleRange", ripple_range);
            gl.set_uniform("u_center", self.center_coordinate());
            gl.set_uniform("u_stretch", self.stretch());
            Ok(())
        })
    }
}

impl Node for RippleEffectSprite {
    fn base(&self) -> &NodeBase {
        self.sprite.base()
    }

    fn base_mut(&mut self) -> &mut NodeBase {
        self.sprite.base_mut()
    }

    fn update(&mut self, dt: f32, _: &mut Director) -> Result<()> {
        self.update(dt)
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        self.draw(painter)
    }
}
