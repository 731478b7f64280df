//! A sprite under a fragment shader of the user's own.

use super::DT;
use cocos_water::render::OwnedProgram;
use cocos_water::scene_file::{Call, Key, NodeType, TouchKind, Uniforms};
use cocos_water::{
    Director, Error, Limit, Mat4, Node, Painter, Random, Result, Sprite, Texture, Textured, Vec2,
    Vec4, inherit,
};
use std::collections::BTreeMap;

const AT: Limit = Limit::new("at", -1e9, 1e9);
/// What `u_touch` gives as the age before there has been a click.
const LONG_AGO: f32 = 1e4;
/// What a program is given only if it declares it so. The last three are cocos2d 2.0's.
const OFFERED: [(&str, &str); 7] = [
    ("u_touch", "vec3"),
    ("CC_NormalMatrix", "mat3"),
    ("CC_MultiViewPMatrix", "mat4[]"),
    ("CC_MultiViewMVPMatrix", "mat4[]"),
    ("u_PMatrix", "mat4"),
    ("u_MVMatrix", "mat4"),
    ("u_MVPMatrix", "mat4"),
];

/// A sprite that is drawn by shaders that were written for a cocos2d-x sprite.
///
/// The shader gets `v_texCoord` and `v_fragmentColor`. It can use `CC_Texture0`, `CC_Time`,
/// `CC_SinTime`, `CC_CosTime` and `CC_Random01` without declaring them. If it declares
/// `uniform vec3 u_touch`, that is the last [touch](Self::touch): s, t, and its age in seconds.
///
/// ```
/// use cocos_water::{Texture, extras::ShaderSprite, render::Program};
///
/// let source = "uniform float u_amount; void main() { gl_FragColor = vec4(u_amount * CC_Time.y); }";
/// let program = Program::owned_for_sprite("fade", source);
/// let mut sprite = ShaderSprite::create_with_texture(Texture::from_rgb(1, 1, &[0; 3])?, program);
/// sprite.set_uniform("u_amount", &[0.5])?;
/// assert_eq!(sprite.uniform("u_amount"), Some(&[0.5][..]));
/// # Ok::<(), cocos_water::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ShaderSprite {
    sprite: Sprite,
    program: OwnedProgram,
    uniforms: Uniforms,
    images: BTreeMap<String, Texture>,
    /// Which of `OFFERED` the program declares.
    wants: [bool; OFFERED.len()],
    /// Whether `CC_MVMatrix` is the node's transform, as the engine has it for a vertex shader, although
    /// the corners are in world space already.
    has_vertex_shader: bool,
    /// A double, so that it still counts single frames after days.
    time: f64,
    /// The texture coordinates and the time of the last touch.
    touch: Option<(Vec2, f64)>,
    /// Its own sequence, so that the scene's splashes stay as they are.
    random: Random,
    random_01: Vec4,
}

impl ShaderSprite {
    /// Takes a program from [`Program::owned_for_sprite`](cocos_water::render::Program::owned_for_sprite).
    pub fn create_with_texture(texture: Texture, program: OwnedProgram) -> Self {
        Self {
            sprite: Sprite::create_with_texture(texture),
            wants: wants(&program),
            program,
            uniforms: BTreeMap::new(),
            images: BTreeMap::new(),
            has_vertex_shader: false,
            time: 0.0,
            touch: None,
            random: Random::default(),
            random_01: Vec4::ZERO,
        }
    }

    inherit!(Sprite from sprite);

    /// The program that draws it.
    pub fn program(&self) -> &OwnedProgram {
        &self.program
    }

    /// The seconds that it has been updated by, which is the `t` of `CC_Time`.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Swaps the program, and forgets the values of the old one's uniforms. Time goes on.
    pub fn set_program(&mut self, program: OwnedProgram) {
        (self.wants, self.program) = (wants(&program), program);
        self.uniforms.clear();
        self.images.clear();
    }

    /// The value that a uniform has been given. One that has none keeps its initialiser, or is zero.
    pub fn uniform(&self, name: &str) -> Option<&[f32]> {
        self.uniforms.get(name).map(Vec::as_slice)
    }

    /// Sets a uniform from as many finite numbers as its type has, or an array from a flat list. If
    /// the shader has no such uniform, the next draw is an error.
    pub fn set_uniform(&mut self, name: &str, numbers: &[f32]) -> Result<()> {
        if !numbers.iter().all(|number| number.is_finite()) {
            return Err(Error::invalid(format!("`{name}` must be finite")));
        }
        self.uniforms.insert(name.to_owned(), numbers.to_vec());
        Ok(())
    }

    /// Gives a `sampler2D` of the shader its image. If there is none of that name, the next draw is an error.
    pub fn set_sampler(&mut self, name: &str, image: Texture) -> Result<()> {
        self.images.insert(name.to_owned(), image);
        Ok(())
    }

    /// Puts `u_touch` at a point in node space, with an age of 0.
    pub fn touch(&mut self, at: impl Into<Vec2>) -> Result<()> {
        self.touch = Some((self.sprite.tex_coord_at(AT.check_pair(at)?), self.time));
        Ok(())
    }

    /// Its description for scene files.
    pub fn node_type() -> NodeType<Self> {
        let shader = Key::shader("shader").help("a fragment shader for a cocos2d-x sprite");
        let vertex = Key::vertex_shader("vertex_shader", "shader").help("in place of the sprite's");
        let uniforms = Key::uniforms("uniforms", "shader").help("the shaders' own");
        NodeType::new("ShaderSprite", "An image under a fragment shader from a file.", |args, _| {
            Ok(Self::create_with_texture(args.get("image")?, args.get("shader")?))
        })
        .textured()
        .tinted(Self::sprite_mut)
        .cropped(Self::sprite_mut)
        .setter(shader, Self::set_program)
        .setter(vertex, |node, _: OwnedProgram| node.has_vertex_shader = true)
        .setter(uniforms, |node, values| (node.uniforms, node.images) = values)
        .call("touch", [Key::numbers(AT, 2)], |node, args, _| node.touch(args.get::<Vec2>("at")?))
        .command("reset", |node| (node.time, node.touch) = (0.0, None))
        .on_touch(|_, touch| {
            matches!(touch.kind, TouchKind::Press | TouchKind::Rain)
                .then(|| Call::new("touch").with("at", touch.at))
        })
    }
}

fn wants(program: &OwnedProgram) -> [bool; OFFERED.len()] {
    OFFERED.map(|(name, kind)| program.uniform_type(name).as_deref() == Some(kind))
}

impl Node for ShaderSprite {
    inherit!(Node from sprite);

    fn update(&mut self, dt: f32, _: &mut Director) -> Result<()> {
        self.time += f64::from(DT.check(dt)?);
        self.random_01 = Vec4::from([(); 4].map(|()| (self.random.minus1_1() + 1.0) / 2.0));
        Ok(())
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        let t = self.time as f32;
        let model_view = if self.has_vertex_shader { painter.transform() } else { Mat4::IDENTITY };
        let to_clip = painter.projection() * model_view;
        let turned = model_view.inverse().transpose();
        let normal = [0, 1, 2].map(|column| turned.col(column).truncate().to_array());
        let touch = self.touch.map(|(at, then)| (at, (self.time - then) as f32));
        let (at, age) = touch.unwrap_or((Vec2::splat(0.5), LONG_AGO));
        // The corners are in world space, so cocos2d 2.0's matrices have only the projection to apply.
        let [p, mvp, identity] =
            [painter.projection(), to_clip, Mat4::IDENTITY].map(|it| it.to_cols_array());
        let offered = [&[at.x, at.y, age], normal.as_flattened(), &p, &mvp, &p, &identity, &p];
        self.sprite.draw_with(painter, &self.program, |gl| {
            gl.set_uniform("CC_MVMatrix", model_view);
            gl.set_uniform("CC_MVPMatrix", to_clip);
            gl.set_uniform("CC_Time", Vec4::new(t / 10.0, t, 2.0 * t, 4.0 * t));
            gl.set_uniform("CC_SinTime", Vec4::new(t / 8.0, t / 4.0, t / 2.0, t.sin()));
            gl.set_uniform("CC_CosTime", Vec4::new(t / 8.0, t / 4.0, t / 2.0, t.cos()));
            gl.set_uniform("CC_Random01", self.random_01);
            let wanted = (0..OFFERED.len()).filter(|&index| self.wants[index]);
            let given = wanted.map(|index| (OFFERED[index].0, offered[index]));
            let own = self.uniforms.iter().map(|(name, numbers)| (name.as_str(), &numbers[..]));
            gl.set_uniforms(given.chain(own), &self.images)
        })
    }
}

impl Textured for ShaderSprite {
    inherit!(Textured from sprite);

    fn is_at_rest(&self) -> bool {
        false
    }
}
