//! `RippleEffectSprite`, translated from the article's class for cocos2d-x 3. The other half of its
//! listing is the fragment shader, `shaders/ripple_effect.frag`. Its lesson is `docs/lessons/ring.md`.
//!
//! The wrapper, [`cocos_water::RippleEffectSprite`], makes this struct a node of a scene, and checks
//! the arguments. It adds `fire`, which starts the ring again. It also works out the three uniforms
//! that the listing lacks, for a ring with another centre and for `fix_quirks`.

use cocos_water::render::{Painter, Program};
use cocos_water::translation::RIPPLE_EFFECT_SHADER;
use cocos_water::{Result, Sprite, Vec2, Vec4};

/// Half of the ring's width as it starts, in texture coordinates.
pub const RIPPLE_RANGE: f32 = 0.02;
/// How much the ring's radius grows in a second, in texture coordinates.
pub const RIPPLE_SPEED: f32 = 0.25;
/// The radius at which the ring ends.
pub const MAX_RIPPLE_DISTANCE: f32 = 1.0;
/// The middle of the image, where the listing's ring starts.
pub const CENTER: Vec2 = Vec2::new(0.5, 0.5);
/// A value of `u_bounds` so wide that it clamps no coordinate.
pub const NO_BOUNDS: Vec4 = Vec4::new(-1e30, -1e30, 1e30, 1e30);

const PROGRAM: Program = Program::for_sprite("ripple_effect", RIPPLE_EFFECT_SHADER);

/// A sprite whose shader bends the image along one growing ring.
#[derive(Clone, Debug)]
pub struct RippleEffectSprite {
    /// The base class.
    pub sprite: Sprite,

    /// The ring's radius, in texture coordinates.
    pub ripple_distance: f32,
    /// Half of the ring's width.
    pub ripple_range: f32,

    // In the original, the engine holds these three in its program state and its scheduler.
    /// The radius that the shader was last given.
    pub u_ripple_distance: f32,
    /// The half width that the shader was last given.
    pub u_ripple_range: f32,
    /// Whether `update` is still to be called in each frame.
    pub update_scheduled: bool,

    // The port adds these fields. Their initial values give the listing's behaviour.
    /// How much the radius grows in a second. It starts as [`RIPPLE_SPEED`].
    pub ripple_speed: f32,
    /// Half of the ring's width at radius 0. It starts as [`RIPPLE_RANGE`].
    pub first_range: f32,
    /// The ring's centre, in texture coordinates.
    pub u_center: Vec2,
    /// Scales the two axes before a distance is measured.
    pub u_stretch: Vec2,
    /// The least and the greatest coordinates that the shader reads.
    pub u_bounds: Vec4,
}

impl RippleEffectSprite {
    /// Starts a ring on `sprite`, which stands for the result of the base class's `initWithTexture`.
    pub fn init_with_texture(sprite: Sprite) -> Self {
        let mut this = Self {
            sprite,

            ripple_distance: 0.0,
            ripple_range: RIPPLE_RANGE,

            u_ripple_distance: 0.0,
            u_ripple_range: 0.0,
            update_scheduled: false,

            ripple_speed: RIPPLE_SPEED,
            first_range: RIPPLE_RANGE,
            u_center: CENTER,
            u_stretch: Vec2::ONE,
            u_bounds: NO_BOUNDS,
        };
        // No listener for a lost context is needed, since a node holds no GL object.
        this.init_gl_program();
        this
    }

    /// Gives the shader its first uniforms, and starts the updates.
    pub fn init_gl_program(&mut self) {
        // The renderer compiles the program when `draw` first uses it, so that part is left out here.
        self.update_ripple_params();

        self.update_scheduled = true;
    }

    /// Makes the ring larger and thinner, and stops the updates once it has no width left.
    pub fn update(&mut self, delta: f32) {
        // The uniforms are set before the ring moves, so the image is always one update behind.
        self.update_ripple_params();

        // The author marks this steady growth as something to improve.
        self.ripple_distance += self.ripple_speed * delta;
        self.ripple_range = (1.0 - self.ripple_distance / MAX_RIPPLE_DISTANCE) * self.first_range;

        if self.ripple_distance > MAX_RIPPLE_DISTANCE {
            // The range is negative by now, so no pixel is in the ring.
            self.update_ripple_params();
            self.update_scheduled = false;
        }
    }

    /// Hands the ring's radius and half width to the shader.
    fn update_ripple_params(&mut self) {
        self.u_ripple_distance = self.ripple_distance;
        self.u_ripple_range = self.ripple_range;
    }

    /// The listing inherits this: the sprite's quad, drawn with the program and its uniforms.
    pub fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.sprite.draw_with(painter, &PROGRAM, |gl| {
            gl.set_uniform("u_rippleDistance", self.u_ripple_distance);
            gl.set_uniform("u_rippleRange", self.u_ripple_range);
            gl.set_uniform("u_center", self.u_center);
            gl.set_uniform("u_stretch", self.u_stretch);
            gl.set_uniform("u_bounds", self.u_bounds);
            Ok(())
        })
    }
}
