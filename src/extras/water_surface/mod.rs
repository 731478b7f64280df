//! Water from the side, as a platform game would show it.

mod look;
mod node_type;

pub use look::WaterLook;

use cocos_water::render::{Attribute, Pass, Primitive, Program};
use cocos_water::{
    BlendFunc, Children, Director, Mat4, Node, NodeBase, Painter, Rect, Result, TargetFormat,
    Texture, Vec2, Vec3, Vec4, Waves1DNode,
};

const SCENE: Program = Program::new(
    "surface_scene",
    include_str!("../../../shaders/extras/surface_scene.vert"),
    include_str!("../../../shaders/position_texture.frag"),
);
const WATER: Program = Program::new(
    "surface",
    include_str!("../../../shaders/extras/surface.vert"),
    include_str!("../../../shaders/extras/surface.frag"),
);
const WHOLE_VIEW: [Vec2; 4] =
    [Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0), Vec2::ONE];

const DAMPING: f32 = 0.99;
const DIFFUSION: f32 = 0.85;
const STEP_RATE: f32 = 60.0;
/// Every wave in the shader repeats after this many seconds.
const PERIOD: f32 = 20.0;

/// Side-view water that refracts and mirrors its children. It moves as a [`Waves1DNode`] does.
///
/// Make the level its children. They are drawn into a live texture each frame, which is shown as it
/// is above the surface. Below, it is bent, tinted and overlaid with its own mirror image. Nodes that
/// come after the water, such as a score, are drawn on top and are not mirrored.
///
/// ```
/// use cocos_water::extras::WaterSurface;
/// use cocos_water::{Rect, Scene, Sprite, Stage, Texture};
///
/// let mut scene = Scene::new(Stage::new([720.0, 480.0], 1.0)?);
/// let water = scene.add(WaterSurface::create(Rect::new(0.0, 0.0, 720.0, 280.0), 120)?)?;
/// scene.add_child(water, Sprite::create_with_texture(Texture::from_file("assets/pictures/shore.jpg")?))?;
///
/// scene[water].waves_mut().make_splash(300.0, -8.0, 40.0)?;
/// scene.update(1.0 / 60.0)?;
/// assert!(scene[water].waves().height_at(300.0)? < 280.0);
/// # Ok::<(), cocos_water::Error>(())
/// ```
#[derive(Debug)]
pub struct WaterSurface {
    base: NodeBase,
    waves: Waves1DNode,
    look: WaterLook,
    time: f32,
    /// The children. It is made again when the size of the view changes.
    scene: Option<Texture>,
    /// The strip, and for each of its vertices the surface's y and slope. Kept to save allocations.
    vertices: Vec<Vec2>,
    surface: Vec<Vec2>,
}

impl WaterSurface {
    /// Makes calm water that fills `bounds`, with `count` columns. One for every 6 points is plenty.
    ///
    /// Its waves take 60 steps a second at any frame rate, and a splash's `x` is in node space.
    pub fn create(bounds: Rect, count: usize) -> Result<Self> {
        let mut waves = Waves1DNode::init_with_bounds(bounds, count, DAMPING, DIFFUSION)?;
        waves.set_step_rate(Some(STEP_RATE))?;
        waves.set_fix_quirks(true);
        let (base, look) = Default::default();
        Ok(Self {
            base,
            waves,
            look,
            time: 0.0,
            scene: None,
            vertices: Vec::new(),
            surface: Vec::new(),
        })
    }

    /// The simulation, to ask for the surface's height and slope.
    pub fn waves(&self) -> &Waves1DNode {
        &self.waves
    }

    /// The simulation, to make a splash or change how it moves.
    pub fn waves_mut(&mut self) -> &mut Waves1DNode {
        &mut self.waves
    }

    /// Its colours and strengths.
    pub fn look(&self) -> WaterLook {
        self.look
    }

    /// Sets its colours and strengths.
    pub fn set_look(&mut self, look: WaterLook) -> Result<()> {
        self.look = look.checked()?;
        Ok(())
    }

    /// The strip reaches `margin` above the surface, so that the shader can soften its edge.
    fn build_strip(&mut self, margin: f32) {
        let (Rect { origin, size }, dx, heights) =
            (self.waves.bounds(), self.waves.dx(), self.waves.heights());
        self.vertices.clear();
        self.surface.clear();
        for (i, height) in heights.iter().enumerate() {
            let (x, y) = (origin.x + i as f32 * dx, origin.y + size.y + height);
            let rise = heights[(i + 1).min(heights.len() - 1)] - heights[i.saturating_sub(1)];
            self.vertices
                .extend([Vec2::new(x, origin.y), Vec2::new(x, (y + margin).max(origin.y))]);
            self.surface.extend([Vec2::new(y, if dx == 0.0 { 0.0 } else { rise / (2.0 * dx) }); 2]);
        }
    }

    fn draw_water(&mut self, painter: &mut Painter<'_>, scene: &Texture) -> Result<()> {
        let transform = painter.transform();
        let to_clip = painter.projection() * transform;
        // The water is flat, so w is the same all over it.
        let to_scene = Mat4::from_translation(Vec3::splat(0.5))
            * Mat4::from_scale(Vec3::splat(0.5))
            * (to_clip / to_clip.w_axis.w);
        let pixels = Vec2::from(scene.size_in_pixels().map(|side| side as f32));
        let pixel = 1.0 / (to_scene.y_axis.truncate().truncate() * pixels).length().max(1e-6);
        self.build_strip(pixel);

        let (look, rgb) = (self.look, |color: [u8; 3]| Vec3::from(color.map(f32::from)) / 255.0);
        let mut gl = painter.use_program(&WATER)?;
        gl.blend_func(BlendFunc::ALPHA_PREMULTIPLIED);
        gl.set_uniforms_for_builtins(&transform);
        gl.bind_texture_2d(scene)?;
        gl.set_uniform("u_toScene", to_scene);
        gl.set_uniform("u_shallow", rgb(look.shallow_color));
        gl.set_uniform("u_deep", rgb(look.deep_color));
        gl.set_uniform("u_foamColor", rgb(look.foam_color));
        gl.set_uniform(
            "u_look",
            Vec4::new(look.visibility, look.refraction, look.reflection, look.foam),
        );
        gl.set_uniform("u_time", self.time);
        gl.set_uniform("u_pixel", pixel);
        gl.vertex_attrib_pointer(Attribute::Position, &self.vertices);
        gl.vertex_attrib_pointer(Attribute::TexCoord, &self.surface);
        gl.draw_arrays(Primitive::TriangleStrip, 0, self.vertices.len())
    }
}

impl Node for WaterSurface {
    fn base(&self) -> &NodeBase {
        &self.base
    }

    fn base_mut(&mut self) -> &mut NodeBase {
        &mut self.base
    }

    fn update(&mut self, dt: f32, director: &mut Director) -> Result<()> {
        self.waves.update(dt, director)?;
        self.time = (self.time + dt) % PERIOD;
        Ok(())
    }

    fn visit(&mut self, painter: &mut Painter<'_>, children: &mut Children<'_>) -> Result<()> {
        let [_, _, width, height] = painter.stage().viewport().map(i32::cast_unsigned);
        let scene =
            match self.scene.take().filter(|scene| scene.size_in_pixels() == [width, height]) {
                Some(scene) => scene,
                None => Texture::target(width, height, TargetFormat::Rgba8)?,
            };
        self.scene = Some(scene.clone());
        let pass =
            Pass::onto(&scene).projection(painter.projection()).premultiplied().clear([0.0; 4]);
        painter.draw_into(pass, |painter| children.draw_rest(painter))?;

        let mut gl = painter.use_program(&SCENE)?;
        gl.blend_func(BlendFunc::ALPHA_PREMULTIPLIED);
        gl.bind_texture_2d(&scene.clone().with_sampling(cocos_water::Sampling::Nearest))?;
        gl.vertex_attrib_pointer(Attribute::Position, &WHOLE_VIEW);
        gl.draw_arrays(Primitive::TriangleStrip, 0, WHOLE_VIEW.len())?;
        drop(gl);
        self.draw_water(painter, &scene)
    }
}
