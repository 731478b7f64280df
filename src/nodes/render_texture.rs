//! A subtree drawn into a texture.

use crate::base::{Projection, Result, SIZE, Sampling, Stage, TargetFormat, Texture};
use crate::render::{Painter, Pass};
use crate::scene::{CLEAR_COLOR, Children, Node, NodeBase};
use crate::scene_file::{Args, Key, NodeType};

/// Draws its children into a texture each frame, for any [`Textured`](crate::Textured) node to show.
///
/// It puts nothing on the screen itself, and its own transform is ignored: its children are laid out on
/// its own stage. A node that comes earlier in the draw order sees the previous frame's texture. In a
/// `Window` the texture has the window's resolution, unless it is read with [`Sampling::Nearest`] or is
/// [bottom up](Self::create_bottom_up).
///
/// ```
/// use cocos_water::{PgeRippleSprite, Projection, RenderTexture, Renderer, Scene, Sprite, Stage, Texture};
///
/// let stage = Stage::new([480.0, 320.0], 1.0)?.with_projection(Projection::Orthographic);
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
    bottom_up: bool,
}

impl RenderTexture {
    /// Makes a texture of the stage's size and content scale, the right way up and premultiplied.
    /// Its z-order starts at the lowest possible, so that it is drawn before the siblings that show it.
    ///
    /// A Pge or Physics node sets no blend function by default. If one shows this texture, give it
    /// [`ALPHA_PREMULTIPLIED`](crate::BlendFunc::ALPHA_PREMULTIPLIED), or an additive child may hide the background.
    pub fn create(stage: Stage) -> Result<Self> {
        let [width, height] = stage.win_size_in_pixels();
        let texture = Texture::target(width, height, TargetFormat::Rgba8)?
            .with_content_scale(stage.content_scale())?
            .made_for(stage.engine());
        let mut base = NodeBase::default();
        base.set_z_order(i32::MIN);
        Ok(Self { base, stage, texture, clear_color: [0.0; 4], bottom_up: false })
    }

    /// Makes a render texture that behaves like cocos2d's own.
    ///
    /// Its bottom row comes first, so a mesh shows it upside down until it is inverted. It is not
    /// marked as premultiplied, its z-order starts at 0, and the blend function of the last sprite in
    /// it stays in force for the nodes that follow. To read it as the engine does, also choose
    /// [`Sampling::Nearest`].
    pub fn create_bottom_up(stage: Stage) -> Result<Self> {
        let mut upright = Self::create(stage)?;
        upright.texture.premultiplied = false;
        Ok(Self { base: NodeBase::default(), bottom_up: true, ..upright })
    }

    /// Returns the node with a different sampling mode for its texture.
    #[must_use]
    pub fn with_sampling(self, sampling: Sampling) -> Self {
        Self { texture: self.texture.with_sampling(sampling), ..self }
    }

    /// The texture that the children are drawn into. It changes in each frame.
    pub fn texture(&self) -> &Texture {
        &self.texture
    }

    /// The RGBA colour that each frame starts from.
    pub fn clear_color(&self) -> [f32; 4] {
        self.clear_color
    }

    /// Sets the colour that each frame starts from: red, green, blue and alpha, each from 0 to 1.
    /// The default is all zeros, which is transparent.
    pub fn set_clear_color(&mut self, clear_color: [f32; 4]) -> Result<()> {
        self.clear_color = CLEAR_COLOR.check_all(clear_color)?;
        Ok(())
    }
}

impl Node for RenderTexture {
    crate::inherit!(Node from base);

    fn visit(&mut self, painter: &mut Painter<'_>, children: &mut Children<'_>) -> Result<()> {
        let pass = Pass::onto(&self.texture);
        let pass = if self.bottom_up {
            pass.on_stage(self.stage).clear(self.clear_color)
        } else {
            let [red, green, blue, alpha] = self.clear_color;
            let premultiplied = [red * alpha, green * alpha, blue * alpha, alpha];
            pass.layer(self.stage).follow_window().clear(premultiplied)
        };
        painter.draw_into(pass, |painter| children.draw_rest(painter))
    }
}

impl RenderTexture {
    /// Describes this node type for scene files.
    pub fn node_type() -> NodeType<Self> {
        let summary =
            "Draws its children into a texture that later nodes show as { node = \"name\" }.";
        let filter = Key::one_of::<Sampling>("filter").default(Sampling::Linear);
        let bottom_up = Key::flag("bottom_up").default(false);
        let clear_color = Key::rgba("clear_color").default([0; 4]);
        NodeType::new("RenderTexture", summary, |args, director| {
            let is_bottom_up = args.get("bottom_up")?;
            let stage = own_stage(args, director.stage())?;
            let node =
                if is_bottom_up { Self::create_bottom_up(stage)? } else { Self::create(stage)? };
            Ok(node.with_sampling(args.get("filter")?))
        })
        .key(Key::numbers(SIZE, 2).optional().help("in points; the scene's if left out"))
        .key(Key::one_of::<Projection>("projection").default(Projection::Orthographic))
        .key(filter.help("the engine's is nearest"))
        .key(bottom_up.help("the engine's own kind, which is upside down"))
        .setting(clear_color.help("what each frame starts from"), Self::set_clear_color)
        .not_water()
        .still_until_called()
        .output(|node| node.texture().clone())
        .memory(|args, scene| Ok(Texture::bytes_for(own_stage(args, scene)?.win_size_in_pixels())))
    }
}

fn own_stage(args: &Args, scene: &Stage) -> Result<Stage> {
    let stage = Stage::new(args.optional("size")?.unwrap_or(scene.size()), scene.content_scale())?;
    let stage = stage.with_projection(args.get("projection")?);
    Ok(stage.with_engine(scene.engine()).with_z_eye_like(scene))
}
