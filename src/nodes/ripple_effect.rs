//! The public `RippleEffectSprite`, which wraps the translation for programs and scene files.

use super::fix_quirks_key;
use super::probes::Ring;
use crate::base::{DT, FAR, Limit, Rect, Result, Texture, Vec2, Vec4};
use crate::render::Painter;
use crate::scene::{Director, Node, Sprite, Textured};
use crate::scene_file::{Call, Key, NodeType, Sheet, Touch, TouchKind};
use crate::translation::ripple_effect_sprite::{
    self as translation, MAX_RIPPLE_DISTANCE, RIPPLE_RANGE, RIPPLE_SPEED,
};
use std::path::Path;

const CENTER: Limit = Limit::new("center", -FAR, FAR);
const SPEED: Limit = Limit::new("speed", 0.0, 1000.0);
const RANGE: Limit = Limit::new("range", 0.0, 1.0);
/// The cap on one update's time, in seconds. It only keeps the ring's radius from overflowing.
const LONGEST_FRAME: f32 = 1e30;

/// A sprite with one ring that runs out from its centre, once, drawn by a fragment shader.
///
/// ```
/// use cocos_water::{RippleEffectSprite, Scene, Stage, Texture, Textured};
///
/// let mut scene = Scene::new(Stage::new([480.0, 320.0], 1.0)?);
/// let image = Texture::from_rgb(2, 1, &[0, 80, 160, 200, 230, 255])?;
/// let ring = scene.add(RippleEffectSprite::create_with_texture(image))?;
/// scene.update(5.0)?;
/// assert!(scene[ring].is_at_rest());
/// scene[ring].fire();
/// assert!(!scene[ring].is_at_rest());
/// # Ok::<(), cocos_water::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RippleEffectSprite {
    /// The shader does all the work, so there is no tuned kernel.
    translation: translation::RippleEffectSprite,
    center: Option<Vec2>,
    fix_quirks: bool,
}

/// The listing's methods.
impl RippleEffectSprite {
    /// Loads an image for the director's engine and content scale.
    pub fn create(file_name: impl AsRef<Path>, director: &Director) -> Result<Self> {
        director.add_image(file_name).map(Self::create_with_texture)
    }

    /// Makes a ring that is about to start, on the whole texture.
    #[doc(alias("createWithTexture", "initWithTexture"))]
    pub fn create_with_texture(texture: Texture) -> Self {
        Self::of(Sprite::create_with_texture(texture))
    }

    /// Shows only `rect` of the texture; see [`Sprite::set_texture_rect`]. The ring is still centred
    /// on the whole image, and measured across it, unless [`fix_quirks`](Self::set_fix_quirks) is on.
    #[doc(alias = "initWithTexture")]
    pub fn create_with_texture_rect(texture: Texture, rect: Rect) -> Result<Self> {
        Sprite::create_with_texture_rect(texture, rect).map(Self::of)
    }

    fn of(sprite: Sprite) -> Self {
        let translation = translation::RippleEffectSprite::init_with_texture(sprite);
        Self { translation, center: None, fix_quirks: false }
    }

    /// Grows the ring's radius and thins its band, until the band has no width left.
    pub fn update(&mut self, delta: f32) -> Result<()> {
        DT.check(delta)?;
        if self.translation.update_scheduled {
            self.translation.update(delta.min(LONGEST_FRAME));
        }
        Ok(())
    }

    /// Draws the sprite through the ring's shader.
    pub fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        self.translation.u_center = self.center_coordinate();
        self.translation.u_stretch = self.stretch();
        self.translation.u_bounds = self.readable_bounds();
        self.translation.draw(painter)
    }
}

/// Methods that the listing does not have.
impl RippleEffectSprite {
    crate::inherit!(Sprite from translation.sprite);

    /// `u_rippleDistance` and `u_rippleRange`, as the next draw will set them.
    pub fn uniforms(&self) -> [f32; 2] {
        [self.translation.u_ripple_distance, self.translation.u_ripple_range]
    }

    /// Starts the ring again from its centre.
    #[doc(alias = "initGLProgram")]
    pub fn fire(&mut self) {
        self.translation.ripple_distance = 0.0;
        self.translation.ripple_range = self.range();
        self.translation.init_gl_program();
    }

    /// Moves the ring's centre to a point in node space. `None` is the middle of the image.
    ///
    /// # Errors
    /// Each coordinate must be from -1e9 to 1e9.
    pub fn set_center(&mut self, center: Option<Vec2>) -> Result<()> {
        self.center = center.map(|center| CENTER.check_pair(center)).transpose()?;
        Ok(())
    }

    /// Sets half of the ring's width at its start, which is also its strength, from 0 to 1. The
    /// default is the original's 0.02.
    pub fn set_range(&mut self, range: f32) -> Result<()> {
        let translation = &mut self.translation;
        translation.first_range = RANGE.check(range)?;
        if translation.update_scheduled {
            translation.ripple_range =
                (1.0 - translation.ripple_distance / MAX_RIPPLE_DISTANCE) * range;
        }
        Ok(())
    }

    /// Whether [`set_fix_quirks`](Self::set_fix_quirks) is on.
    pub fn fix_quirks(&self) -> bool {
        self.fix_quirks
    }

    /// With `true`, the ring is round, stays inside the sprite's rectangle, and ends at its farthest
    /// corner. The default is `false`.
    pub fn set_fix_quirks(&mut self, fix_quirks: bool) {
        self.fix_quirks = fix_quirks;
    }

    /// The ring's centre in node space, or `None` for the middle of the image.
    pub fn center(&self) -> Option<Vec2> {
        self.center
    }

    /// How fast the ring grows: it lasts `1 / speed` seconds.
    pub fn speed(&self) -> f32 {
        self.translation.ripple_speed
    }

    /// Sets how fast the ring grows, from 0 to 1000. It lasts `1 / speed` seconds, and stands still
    /// at 0. The default is the original's 0.25.
    pub fn set_speed(&mut self, speed: f32) -> Result<()> {
        self.translation.ripple_speed = SPEED.check(speed)?;
        Ok(())
    }

    /// Half of the ring's width at its start.
    pub fn range(&self) -> f32 {
        self.translation.first_range
    }

    /// The least and the greatest texture coordinates of the sprite's rectangle, if `fix_quirks`
    /// confines the ring to one.
    fn bounds(&self) -> Option<[Vec2; 2]> {
        if !self.fix_quirks {
            return None;
        }
        let Rect { origin, size } = self.sprite().texture_rect()?;
        let whole = self.texture().content_size();
        Some([origin / whole, (origin + size) / whole])
    }

    /// The least and the greatest texture coordinates that the shader may read.
    fn readable_bounds(&self) -> Vec4 {
        let Some([low, high]) = self.bounds() else {
            return translation::NO_BOUNDS;
        };
        // Stay half a pixel inside, so that filtering takes nothing from a sprite sheet's next frame.
        let pixels = Vec2::from(self.texture().size_in_pixels().map(|side| side as f32));
        let inset = (0.5 / pixels).min((high - low) / 2.0);
        Vec4::from((low + inset, high - inset))
    }

    fn center_coordinate(&self) -> Vec2 {
        if let Some(center) = self.center {
            return self.sprite().tex_coord_at(center);
        }
        match self.bounds() {
            Some([low, high]) => low.midpoint(high),
            None => translation::CENTER,
        }
    }

    /// The scale from texture coordinates to the units that the ring is measured in.
    fn stretch(&self) -> Vec2 {
        if !self.fix_quirks {
            return Vec2::ONE;
        }
        // Measured in points the ring is round. One unit is the distance to the farthest corner.
        let size = self.texture().content_size();
        let center = self.center_coordinate();
        let [low, high] = self.bounds().unwrap_or([Vec2::ZERO, Vec2::ONE]);
        let to_farthest_corner = (center - low).max(high - center) * size;
        size / to_farthest_corner.length().max(1e-9)
    }
}

impl Node for RippleEffectSprite {
    crate::inherit!(Node from translation.sprite);

    fn update(&mut self, dt: f32, _: &mut Director) -> Result<()> {
        self.update(dt)
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        self.draw(painter)
    }
}

impl Textured for RippleEffectSprite {
    crate::inherit!(Textured from translation.sprite);

    fn is_at_rest(&self) -> bool {
        !self.translation.update_scheduled
    }
}

impl RippleEffectSprite {
    /// Describes this node type for scene files.
    pub fn node_type() -> NodeType<Self> {
        let center = Key::numbers(CENTER, 2).optional().help("in points; the middle if left out");
        let speed = Key::number(SPEED).default(RIPPLE_SPEED).slider(0.0, 2.0);
        let range = Key::number(RANGE).default(RIPPLE_RANGE).slider(0.0, 0.1);
        let fix_quirks = fix_quirks_key(
            "the ring is round, keeps to the sprite's rectangle, and ends at its farthest corner",
        );
        let at =
            Key::numbers(Limit::new("at", -FAR, FAR), 2).optional().help("moves the centre first");

        NodeType::new("RippleEffectSprite", "One ring from a fragment shader.", |args, _| {
            Ok(Self::create_with_texture(args.get("image")?))
        })
        .textured()
        .tinted(Self::sprite_mut)
        .cropped(Self::sprite_mut)
        .setting(center, |node, center| node.set_center(Some(center)))
        .getter("center", |node| node.center.map(Into::into))
        .setting(speed.help("the ring lasts 1 / speed seconds"), Self::set_speed)
        .setting(range.help("half of the ring's width, and its strength"), Self::set_range)
        .setter(fix_quirks, Self::set_fix_quirks)
        .call("fire", [at], |node, args, _| {
            node.set_center(args.optional("at")?.or(node.center))?;
            node.fire();
            Ok(())
        })
        // The viewer's reset key plays the ring again.
        .command("reset", Self::fire)
        // `compare` needs the undisturbed image, and a ring of no width gives that.
        .calmed_by(|node| node.translation.u_ripple_range = 0.0)
        .array("uniforms", |node| Some(Sheet::row(node.uniforms().into())))
        .height_field(|node| Some(Ring::of(node).heights()))
        .probe(|node| Some(Ring::of(node).prober()))
        .on_touch(on_touch)
    }
}

fn on_touch(node: &RippleEffectSprite, touch: &Touch) -> Option<Call> {
    let [distance, _] = node.uniforms();
    let fires = match touch.kind {
        TouchKind::Press => true,
        // Rain restarts a ring that has ended. A large drop also restarts one that is fading.
        TouchKind::Rain => node.is_at_rest() || distance * touch.size > MAX_RIPPLE_DISTANCE,
        TouchKind::Drag | TouchKind::Hover => false,
    };
    fires.then(|| Call::new("fire").with("at", touch.at))
}

impl Ring {
    fn of(node: &RippleEffectSprite) -> Self {
        let [distance, range] = node.uniforms();
        Self {
            sprite: node.sprite().clone(),
            distance,
            range,
            center: node.center_coordinate(),
            stretch: node.stretch(),
            bounds: node.bounds().unwrap_or([Vec2::MIN, Vec2::MAX]),
        }
    }
}
