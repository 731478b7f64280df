//! cocos2d's `Sprite`.

use super::Textured;
use crate::base::{Engine, FAR, Limit, Mat4, Rect, Result, Texture, Vec2};
use crate::render::{Attribute, BlendFunc, Painter, Primitive, Program, ProgramScope, Source};
use crate::scene::{Node, NodeBase};

const PROGRAM: Program = Program::for_sprite("sprite", include_str!("../../shaders/sprite.frag"));

pub(crate) const RECT: Limit = Limit::new("rect", -FAR, FAR);

/// Top left, bottom left, top right, bottom right.
const CORNERS: [Vec2; 4] = [Vec2::Y, Vec2::ZERO, Vec2::ONE, Vec2::X];

/// An image with a tint and an opacity, anchored at its centre.
///
/// ```
/// use cocos_water::{Node, Renderer, Scene, Sprite, Stage, Texture};
///
/// let mut scene = Scene::new(Stage::new([480.0, 320.0], 1.0)?);
/// let red = scene.add(Sprite::create_with_texture(Texture::from_rgb(1, 1, &[255, 0, 0])?))?;
/// scene[red].base_mut().set_position([240.0, 160.0])?;
/// scene.draw(&mut Renderer::null())?;
/// # Ok::<(), cocos_water::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sprite {
    base: NodeBase,
    texture: Texture,
    color: [u8; 3],
    opacity: u8,
    blend_func: Option<BlendFunc>,
    rect: Option<Rect>,
    flipped_x: bool,
    flipped_y: bool,
}

impl Sprite {
    /// A sprite of the texture's size.
    pub fn create_with_texture(texture: Texture) -> Self {
        let base = NodeBase::sized(texture.content_size(), Vec2::splat(0.5));
        Self {
            base,
            texture,
            color: [255; 3],
            opacity: 255,
            blend_func: None,
            rect: None,
            flipped_x: false,
            flipped_y: false,
        }
    }

    /// A sprite that shows a part of the texture, such as one frame of a sprite sheet; see
    /// [`set_texture_rect`](Self::set_texture_rect).
    pub fn create_with_texture_rect(texture: Texture, rect: Rect) -> Result<Self> {
        let mut sprite = Self::create_with_texture(texture);
        sprite.set_texture_rect(Some(rect))?;
        Ok(sprite)
    }

    /// The tint. It does not pass to children.
    pub fn color(&self) -> [u8; 3] {
        self.color
    }

    /// Multiplies the image by this red, green and blue, each from 0 to 255. It starts as white,
    /// which changes nothing, and does not pass to children.
    pub fn set_color(&mut self, color: [u8; 3]) {
        self.color = color;
    }

    /// The opacity, from 0 (transparent) to 255 (opaque). It does not pass to children.
    pub fn opacity(&self) -> u8 {
        self.opacity
    }

    /// Sets the opacity, from 0 (transparent) to 255 (opaque, the default). It does not pass to children.
    pub fn set_opacity(&mut self, opacity: u8) {
        self.opacity = opacity;
    }

    /// Whether left and right are exchanged.
    pub fn is_flipped_x(&self) -> bool {
        self.flipped_x
    }

    /// Exchanges left and right. Unlike a negative scale, that moves neither the anchor nor the children.
    pub fn set_flipped_x(&mut self, flipped_x: bool) {
        self.flipped_x = flipped_x;
    }

    /// Whether top and bottom are exchanged.
    pub fn is_flipped_y(&self) -> bool {
        self.flipped_y
    }

    /// Exchanges top and bottom. Unlike a negative scale, that moves neither the anchor nor the children.
    pub fn set_flipped_y(&mut self, flipped_y: bool) {
        self.flipped_y = flipped_y;
    }

    /// The blend function that has been set, if any.
    pub fn blend_func(&self) -> Option<BlendFunc> {
        self.blend_func
    }

    /// The part of the texture that is shown, or `None` for all of it.
    pub fn texture_rect(&self) -> Option<Rect> {
        self.rect
    }

    /// Shows only `rect`, and resizes the sprite to it. Unlike other rectangles, it is measured in points from
    /// the image's **top-left** corner, with y down. Past the image's sides, the edge pixels repeat.
    /// Setting another texture shows the whole of it again.
    ///
    /// # Errors
    /// Each coordinate must be from -1e9 to 1e9, and each side from 0 to 1e9.
    #[doc(alias = "setTextureRect")]
    pub fn set_texture_rect(&mut self, rect: Option<Rect>) -> Result<()> {
        self.rect = rect.map(|rect| rect.checked("rect")).transpose()?;
        self.base.resize(rect.map_or(self.texture.content_size(), |rect| rect.size));
        Ok(())
    }

    /// The texture coordinates that a shader of [`draw_with`](Self::draw_with) gets at a point in
    /// node space. They allow for the rectangle and the flips.
    pub fn tex_coord_at(&self, point: Vec2) -> Vec2 {
        let size = self.rect.map_or(self.texture.content_size(), |rect| rect.size);
        // An empty rectangle must not divide by 0.
        self.tex_coord_of(point / size.max(Vec2::splat(1e-9)))
    }

    /// Draws the sprite with a program made by [`Program::for_sprite`]. `prepare` sets that program's own
    /// uniforms and textures. This is how a node with a fragment shader of its own draws.
    ///
    /// The shader gets the image without padding on either engine, so the image spans coordinates 0 to 1.
    pub fn draw_with(
        &self,
        painter: &mut Painter<'_>,
        program: &Program<impl Source>,
        prepare: impl FnOnce(&mut ProgramScope<'_, '_, '_>) -> Result<()>,
    ) -> Result<()> {
        let unpadded = Self { texture: self.texture.clone().unpadded(), ..self.clone() };
        unpadded.draw_padded_with(painter, program, prepare)
    }

    /// Like [`draw_with`](Self::draw_with), but the texture keeps any power-of-two padding.
    pub fn draw_padded_with(
        &self,
        painter: &mut Painter<'_>,
        program: &Program<impl Source>,
        prepare: impl FnOnce(&mut ProgramScope<'_, '_, '_>) -> Result<()>,
    ) -> Result<()> {
        let corners = self.corners(&painter.transform());
        let engine = painter.stage().engine();
        let blend_func = self.blend_func.unwrap_or(BlendFunc::for_texture(&self.texture));

        // On cocos2d-x the blend function stays in force, and later mesh nodes draw with it. A culled sprite
        // does not set it, so culling can change how they look. cocos2d-iphone restores the function.
        if engine == Engine::Cocos2dX {
            if painter.is_out_of_view(&corners) {
                return Ok(());
            }
            painter.set_blend_func(blend_func);
        }

        let colors = [self.vertex_color(engine); 4];
        let max = Vec2::new(self.texture.max_s(), self.texture.max_t());
        let tex_coords = CORNERS.map(|corner| self.tex_coord_of(corner) * max);

        let mut gl = painter.use_program(program)?;
        gl.blend_func(blend_func);
        gl.set_uniforms_for_builtins(&Mat4::IDENTITY);
        gl.bind_texture_2d(&self.texture)?;
        prepare(&mut gl)?;
        gl.vertex_attrib_pointer(Attribute::Position, &corners);
        gl.vertex_attrib_pointer(Attribute::Color, &colors);
        gl.vertex_attrib_pointer(Attribute::TexCoord, &tex_coords);
        gl.draw_arrays(Primitive::TriangleStrip, 0, 4)
    }

    /// The corners in world space. They are transformed on the CPU, as the engine does to batch sprites.
    fn corners(&self, world: &Mat4) -> [Vec2; 4] {
        CORNERS.map(|corner| {
            let corner = corner * self.base.content_size();
            let moved = world.x_axis * corner.x + world.y_axis * corner.y + world.w_axis;
            Vec2::new(moved.x, moved.y)
        })
    }

    /// The texture coordinates at `share`, a fraction of the quad's size from its bottom-left corner.
    fn tex_coord_of(&self, share: Vec2) -> Vec2 {
        let from_top_left = Vec2::new(
            if self.is_flipped_x() { 1.0 - share.x } else { share.x },
            if self.is_flipped_y() { share.y } else { 1.0 - share.y },
        );
        let Some(Rect { origin, size }) = self.rect else { return from_top_left };
        let scale = self.texture.content_scale();
        let pixels = Vec2::from(self.texture.size_in_pixels().map(|side| side as f32));
        (origin * scale + size * scale * from_top_left) / pixels
    }

    /// The tint is premultiplied if the texture is, with the rounding of each engine.
    fn vertex_color(&self, engine: Engine) -> [u8; 4] {
        let opacity = if self.texture.has_premultiplied_alpha() { self.opacity } else { 255 };
        let [red, green, blue] = self.color.map(|channel| match engine {
            Engine::Cocos2dX => (f32::from(channel) * (f32::from(opacity) / 255.0)) as u8,
            Engine::Cocos2dIphone => (u16::from(channel) * u16::from(opacity) / 255) as u8,
        });
        [red, green, blue, self.opacity]
    }
}

impl Node for Sprite {
    crate::inherit!(Node from base);

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        self.draw_padded_with(painter, &PROGRAM, |_| Ok(()))
    }
}

impl Textured for Sprite {
    fn texture(&self) -> &Texture {
        &self.texture
    }

    fn set_texture(&mut self, texture: Texture) {
        self.base.resize(texture.content_size());
        self.texture = texture;
        self.rect = None;
    }

    fn set_blend_func(&mut self, blend_func: Option<BlendFunc>) {
        self.blend_func = blend_func;
    }

    fn is_at_rest(&self) -> bool {
        true
    }
}
