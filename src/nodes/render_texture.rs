//! A subtree drawn into a texture.

use crate::render::Pass;
use crate::scene::CLEAR_COLOR;
use crate::{Children, Node, NodeBase, Painter, Result, Stage, TargetFormat, Texture};

/// Draws its children into a texture each frame, for any [`Textured`](crate::Textured) node to show.
///
/// It puts nothing on the screen itself, and its own transform is ignored: children are laid out
/// on its stage. Its z-order starts at the lowest possible, so that it draws before the siblings
/// that show it. A node that draws earlier still shows the frame before.
///
/// ```
/// use cocos_water::{PgeRippleSprite, RenderTexture, Renderer, Scene, Sprite, Stage, Texture};
///
/// let stage = Stage::new([480.0, 320.0], 1.0)?;
/// let mut scene = Scene::new(stage);
/// let pond = scene.add(RenderTexture::create(stage)?)?;
/// scene.add_child(pond, Sprite::create_with_texture(Texture::from_rgb(1, 1, &[255, 128, 0])?))?;
/// let live = scene[pond].texture().clone();
/// scene.add(PgeRippleSprite::create_with_texture(live.clone()))?;
/// scene.draw(&mut Renderer::null())?;
///
/// scene.add_child(pond, PgeRippleSprite::create_with_texture(live))?;
/// assert!(scene.draw(&mut Renderer::null()).is_err(), "it would draw into its own texture");
/// # Ok::<(), cocos_water::Error>(())
/// ```
#[derive(Debug)]
pub struct RenderTexture {
    base: NodeBase,
    stage: Stage,
    texture: Texture,
    clear_color: [f32; 4],
}

impl RenderTexture {
    /// A texture of the stage's size and content scale, drawn under its projection.
    pub fn create(stage: Stage) -> Result<Self> {
        let [width, height] = stage.size_in_pixels();
        let texture = Texture::target(width, height, TargetFormat::Rgba8)?
            .with_content_scale(stage.content_scale())?;
        let mut base = NodeBase::default();
        base.set_z_order(i32::MIN);
        Ok(Self { base, stage, texture, clear_color: [0.0; 4] })
    }

    /// The live picture, the right way up.
    pub fn texture(&self) -> &Texture {
        &self.texture
    }

    /// The RGBA colour that each frame starts from. The default is transparent.
    pub fn set_clear_color(&mut self, color: [f32; 4]) -> Result<()> {
        color.iter().try_for_each(|&channel| CLEAR_COLOR.check(channel).map(drop))?;
        let [red, green, blue, alpha] = color;
        self.clear_color = [red * alpha, green * alpha, blue * alpha, alpha];
        Ok(())
    }
}

impl Node for RenderTexture {
    fn base(&self) -> &NodeBase {
        &self.base
    }

    fn base_mut(&mut self) -> &mut NodeBase {
        &mut self.base
    }

    fn visit(&mut self, painter: &mut Painter<'_>, children: &mut Children<'_>) -> Result<()> {
        let pass = Pass::onto(&self.texture).layer(self.stage).clear(self.clear_color);
        painter.draw_into(pass, |painter| children.draw_rest(painter))
    }
}
