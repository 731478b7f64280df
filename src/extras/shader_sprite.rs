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
/// The age in `u_touch` before the first touch, in seconds.
const LONG_AGO: f32 = 1e4;

/// A uniform that a program is given only if it declares it, and with this type.
#[derive(Clone, Copy, Debug)]
struct Offer {
    name: &'static str,
    kind: &'static str,
    value: Offered,
}

#[derive(Clone, Copy, Debug)]
enum Offered {
    Touch,
    NormalMatrix,
    Projection,
    ToClip,
    Identity,
}

const OFFERS: [Offer; 7] = [
    Offer { name: "u_touch", kind: "vec3", value: Offered::Touch },
    Offer { name: "CC_NormalMatrix", kind: "mat3", value: Offered::NormalMatrix },
    Offer { name: "CC_MultiViewPMatrix", kind: "mat4[]", value: Offered::Projection },
    Offer { name: "CC_MultiViewMVPMatrix", kind: "mat4[]", value: Offered::ToClip },
    // The names of cocos2d 2.0. The corners are in world space, so these have only the projection to apply.
    Offer { name: "u_PMatrix", kind: "mat4", value: Offered::Projection },
    Offer { name: "u_MVMatrix", kind: "mat4", value: Offered::Identity },
    Offer { name: "u_MVPMatrix", kind: "mat4", value: Offered::Projection },
];

#[derive(Clone, Copy, Debug)]
struct LastTouch {
    tex_coord: Vec2,
    time: f64,
}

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
    /// The entries of `OFFERS` that the program declares.
    wanted: Vec<Offer>,
    /// Whether a custom vertex shader is set. As in the engine, `CC_MVMatrix` is then the node's
    /// transform, although the corners are in world space already.
    has_vertex_shader: bool,
    /// A double, so that it still counts single frames after days.
    time: f64,
    touch: Option<LastTouch>,
    /// A generator of its own, so that the shader does not use up the scene's random numbers.
    random: Random,
    random_01: Vec4,
}

impl ShaderSprite {
    /// Makes a sprite that is drawn by `program`, which comes from
    /// [`Program::owned_for_sprite`](cocos_water::render::Program::owned_for_sprite).
    pub fn create_with_texture(texture: Texture, program: OwnedProgram) -> Self {
        Self {
            sprite: Sprite::create_with_texture(texture),
            wanted: wanted_by(&program),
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

    /// The sum of its updates' `dt`, in seconds. This is the `t` of `CC_Time`.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Swaps the program, and forgets the values of the old one's uniforms. Time goes on.
    pub fn set_program(&mut self, program: OwnedProgram) {
        self.wanted = wanted_by(&program);
        self.program = program;
        self.uniforms.clear();
        self.images.clear();
    }

    /// The value that has been set for a uniform, if any. An unset uniform keeps its initialiser, or is
    /// zero.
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
        let tex_coord = self.sprite.tex_coord_at(AT.check_pair(at)?);
        self.touch = Some(LastTouch { tex_coord, time: self.time });
        Ok(())
    }

    /// The value of `u_touch`: s, t and the age.
    fn touch_uniform(&self) -> [f32; 3] {
        match self.touch {
            Some(LastTouch { tex_coord, time }) => {
                [tex_coord.x, tex_coord.y, (self.time - time) as f32]
            }
            None => [0.5, 0.5, LONG_AGO],
        }
    }

    fn reset(&mut self) {
        self.time = 0.0;
        self.touch = None;
    }

    /// Describes this node type for scene files.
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
        .setter(uniforms, |node, (numbers, images)| {
            node.uniforms = numbers;
            node.images = images;
        })
        .call("touch", [Key::numbers(AT, 2)], |node, args, _| node.touch(args.get::<Vec2>("at")?))
        .command("reset", Self::reset)
        .on_touch(|_, touch| {
            matches!(touch.kind, TouchKind::Press | TouchKind::Rain)
                .then(|| Call::new("touch").with("at", touch.at))
        })
    }
}

fn wanted_by(program: &OwnedProgram) -> Vec<Offer> {
    OFFERS
        .into_iter()
        .filter(|offer| program.uniform_type(offer.name).as_deref() == Some(offer.kind))
        .collect()
}

impl Node for ShaderSprite {
    inherit!(Node from sprite);

    fn update(&mut self, dt: f32, _: &mut Director) -> Result<()> {
        self.time += f64::from(DT.check(dt)?);
        for component in self.random_01.as_mut() {
            *component = (self.random.minus1_1() + 1.0) / 2.0;
        }
        Ok(())
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        // As in the engine, only the last component of `CC_SinTime` and `CC_CosTime` is a sine or cosine.
        let t = self.time as f32;
        let model_view = if self.has_vertex_shader { painter.transform() } else { Mat4::IDENTITY };
        let to_clip = painter.projection() * model_view;

        // The values of the uniforms in `OFFERS`.
        let touch = self.touch_uniform();
        let turned = model_view.inverse().transpose();
        let normal = [0, 1, 2].map(|column| turned.col(column).truncate().to_array());
        let projection = painter.projection().to_cols_array();
        let clip = to_clip.to_cols_array();
        let identity = Mat4::IDENTITY.to_cols_array();
        let given = self.wanted.iter().map(|offer| {
            let numbers: &[f32] = match offer.value {
                Offered::Touch => &touch,
                Offered::NormalMatrix => normal.as_flattened(),
                Offered::Projection => &projection,
                Offered::ToClip => &clip,
                Offered::Identity => &identity,
            };
            (offer.name, numbers)
        });

        self.sprite.draw_with(painter, &self.program, |gl| {
            gl.set_uniform("CC_MVMatrix", model_view);
            gl.set_uniform("CC_MVPMatrix", to_clip);
            gl.set_uniform("CC_Time", Vec4::new(t / 10.0, t, 2.0 * t, 4.0 * t));
            gl.set_uniform("CC_SinTime", Vec4::new(t / 8.0, t / 4.0, t / 2.0, t.sin()));
            gl.set_uniform("CC_CosTime", Vec4::new(t / 8.0, t / 4.0, t / 2.0, t.cos()));
            gl.set_uniform("CC_Random01", self.random_01);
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
