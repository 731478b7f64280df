//! cocos2d-x's `Sprite`, for a whole texture.

use super::Textured;
use crate::render::{Attribute, Primitive, Program, ProgramScope};
use crate::{BlendFunc, Node, NodeBase, Painter, Result, Texture};
use glam::{Mat4, Vec2};

const PROGRAM: Program = Program::for_sprite("sprite", include_str!("../../shaders/sprite.frag"));

/// Top left, bottom left, top right, bottom right.
const TEX_COORDS: [Vec2; 4] = [Vec2::ZERO, Vec2::Y, Vec2::X, Vec2::ONE];

/// A picture with a tint and an opacity, anchored at its centre.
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
}

impl Sprite {
    /// A sprite of the texture's size.
    pub fn create_with_texture(texture: Texture) -> Self {
        let base = NodeBase::sized(texture.content_size(), Vec2::splat(0.5));
        Self { base, texture, color: [255; 3], opacity: 255, blend_func: None }
    }

    /// The tint.
    pub fn color(&self) -> [u8; 3] {
        self.color
    }

    /// Sets the tint. It does not pass to children.
    pub fn set_color(&mut self, color: [u8; 3]) {
        self.color = color;
    }

    /// From 0, clear, to 255.
    pub fn opacity(&self) -> u8 {
        self.opacity
    }

    /// Sets the opacity. It does not pass to children.
    pub fn set_opacity(&mut self, opacity: u8) {
        self.opacity = opacity;
    }

    /// Draws the sprite through a [`Program::for_sprite`], whose own uniforms and textures
    /// `prepare` sets. This is how a node with a fragment shader of its own draws.
    pub fn draw_with(
        &self,
        painter: &mut Painter<'_>,
        program: &Program,
        prepare: impl FnOnce(&mut ProgramScope<'_, '_, '_>) -> Result<()>,
    ) -> Result<()> {
        let corners = self.corners(&painter.transform());
        // A culled sprite sets no blend function, which the mesh nodes after it can tell.
        if misses(&corners, painter.stage().size()) {
            return Ok(());
        }
        painter.set_blend_func(self.blend_func.unwrap_or(BlendFunc::for_texture(&self.texture)));
        let colors = [self.vertex_color(); 4];

        let mut gl = painter.use_program(program)?;
        gl.set_uniforms_for_builtins(&Mat4::IDENTITY);
        gl.bind_texture_2d(&self.texture)?;
        prepare(&mut gl)?;
        gl.vertex_attrib_pointer(Attribute::Position, &corners);
        gl.vertex_attrib_pointer(Attribute::Color, &colors);
        gl.vertex_attrib_pointer(Attribute::TexCoord, &TEX_COORDS);
        gl.draw_arrays(Primitive::TriangleStrip, 0, 4)
    }

    /// The engine batches sprites, so it moves their corners to world space on the CPU.
    fn corners(&self, world: &Mat4) -> [Vec2; 4] {
        TEX_COORDS.map(|Vec2 { x: s, y: t }| {
            let corner = Vec2::new(s, 1.0 - t) * self.base.content_size();
            let moved = world.x_axis * corner.x + world.y_axis * corner.y + world.w_axis;
            Vec2::new(moved.x, moved.y)
        })
    }

    fn vertex_color(&self) -> [u8; 4] {
        let fade = if self.texture.has_premultiplied_alpha() {
            f32::from(self.opacity) / 255.0
        } else {
            1.0
        };
        let [red, green, blue] = self.color.map(|channel| (f32::from(channel) * fade) as u8);
        [red, green, blue, self.opacity]
    }
}

fn misses(corners: &[Vec2; 4], window: Vec2) -> bool {
    let (low, high) = corners
        .iter()
        .fold((Vec2::MAX, Vec2::MIN), |(low, high), &corner| (low.min(corner), high.max(corner)));
    high.cmplt(Vec2::ZERO).any() || low.cmpgt(window).any()
}

impl Node for Sprite {
    fn base(&self) -> &NodeBase {
        &self.base
    }

    fn base_mut(&mut self) -> &mut NodeBase {
        &mut self.base
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        self.draw_with(painter, &PROGRAM, |_| Ok(()))
    }
}

impl Textured for Sprite {
    fn texture(&self) -> &Texture {
        &self.texture
    }

    fn set_texture(&mut self, texture: Texture) {
        self.base.resize(texture.content_size());
        self.texture = texture;
    }

    fn set_blend_func(&mut self, blend_func: Option<BlendFunc>) {
        self.blend_func = blend_func;
    }

    fn is_at_rest(&self) -> bool {
        true
    }
}
