//! A sprite under a fragment shader of the user's own.

use super::{DT, base_of_sprite};
use cocos_water::render::{OwnedProgram, Uniform};
use cocos_water::scene_file::{Call, Key, NodeType, TouchKind, Uniforms};
use cocos_water::{
    BlendFunc, Director, Limit, Mat4, Node, Painter, Random, Result, Sprite, Texture, Textured,
    Vec2, Vec4,
};
use std::collections::BTreeMap;

const AT: Limit = Limit::new("at", -1e9, 1e9);
/// What `u_touch` gives as the age before there has been a click.
const LONG_AGO: f32 = 1e4;

/// A sprite that is drawn by any fragment shader that was written for a cocos2d-x sprite.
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
/// assert!(sprite.set_uniform("u_amuont", &[0.5]).is_err());
/// # Ok::<(), cocos_water::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ShaderSprite {
    sprite: Sprite,
    program: OwnedProgram,
    /// Each of the program's own uniforms, with a zero of its type.
    zeros: Vec<(String, Uniform)>,
    uniforms: BTreeMap<String, Uniform>,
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
            zeros: zeros(&program),
            program,
            uniforms: BTreeMap::new(),
            time: 0.0,
            touch: None,
            random: Random::new(1),
            random_01: Vec4::ZERO,
        }
    }

    /// The sprite underneath.
    pub fn sprite(&self) -> &Sprite {
        &self.sprite
    }

    /// The sprite underneath, to set its colour, opacity, rectangle or flips.
    pub fn sprite_mut(&mut self) -> &mut Sprite {
        &mut self.sprite
    }

    /// The blend function that has been set, if any.
    pub fn blend_func(&self) -> Option<BlendFunc> {
        self.sprite.blend_func()
    }

    /// The program that draws it.
    pub fn program(&self) -> &OwnedProgram {
        &self.program
    }

    /// Swaps the program, and forgets the values of the old one's uniforms. Time goes on.
    pub fn set_program(&mut self, program: OwnedProgram) {
        (self.zeros, self.program) = (zeros(&program), program);
        self.uniforms.clear();
    }

    /// The value that a uniform has been given. One that has none is zero.
    pub fn uniform(&self, name: &str) -> Option<Uniform> {
        self.uniforms.get(name).copied()
    }

    /// Sets a uniform from as many numbers as its type has. The shader must declare it.
    pub fn set_uniform(&mut self, name: &str, numbers: &[f32]) -> Result<()> {
        self.uniforms.insert(name.to_owned(), self.program.uniform_from(name, numbers)?);
        Ok(())
    }

    /// The seconds that it has been updated by, which is the `t` of `CC_Time`.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Puts `u_touch` at a point in node space, with an age of 0.
    pub fn touch(&mut self, at: impl Into<Vec2>) -> Result<()> {
        self.touch = Some((self.sprite.tex_coord_at(AT.check_pair(at)?), self.time));
        Ok(())
    }

    /// Its description for scene files.
    pub fn node_type() -> NodeType<Self> {
        NodeType::new("ShaderSprite", "An image under a fragment shader from a file.", |args, _| {
            Ok(Self::create_with_texture(args.get("image")?, args.get("shader")?))
        })
        .textured()
        .tinted(Self::sprite_mut)
        .cropped(Self::sprite_mut)
        .setter(
            Key::shader("shader").help("a fragment shader for a cocos2d-x sprite"),
            Self::set_program,
        )
        .setting(
            Key::uniforms("uniforms", "shader").help("the shader's own"),
            |node, uniforms: Uniforms| {
                uniforms.iter().try_for_each(|(name, numbers)| node.set_uniform(name, numbers))
            },
        )
        .call("touch", [Key::numbers(AT, 2)], |node, args, _| node.touch(args.get::<Vec2>("at")?))
        .command("reset", |node| (node.time, node.touch) = (0.0, None))
        .on_touch(|_, touch| {
            matches!(touch.kind, TouchKind::Press | TouchKind::Rain)
                .then(|| Call::new("touch").with("at", touch.at))
        })
    }
}

fn zeros(program: &OwnedProgram) -> Vec<(String, Uniform)> {
    let zero = |name: &str| {
        (1..=16).find_map(|length| program.uniform_from(name, &[0.0; 16][..length]).ok())
    };
    let own = program.uniform_names().into_iter().filter(|name| !name.starts_with("CC_"));
    own.filter_map(|name| zero(&name).map(|zero| (name, zero))).collect()
}

impl Node for ShaderSprite {
    base_of_sprite!();

    fn update(&mut self, dt: f32, _: &mut Director) -> Result<()> {
        self.time += f64::from(DT.check(dt)?);
        self.random_01 = Vec4::from([(); 4].map(|()| (self.random.minus1_1() + 1.0) / 2.0));
        Ok(())
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        let t = self.time as f32;
        self.sprite.draw_with(painter, &self.program, |gl| {
            // Nodes share a program, so another may have left values in it.
            self.zeros.iter().for_each(|(name, zero)| gl.set_uniform(name, *zero));
            gl.set_uniform("CC_MVMatrix", Mat4::IDENTITY);
            gl.set_uniform("CC_Time", Vec4::new(t / 10.0, t, 2.0 * t, 4.0 * t));
            gl.set_uniform("CC_SinTime", Vec4::new(t / 8.0, t / 4.0, t / 2.0, t.sin()));
            gl.set_uniform("CC_CosTime", Vec4::new(t / 8.0, t / 4.0, t / 2.0, t.cos()));
            gl.set_uniform("CC_Random01", self.random_01);
            if self
                .zeros
                .iter()
                .any(|zero| matches!(zero, (name, Uniform::Vec3(_)) if name == "u_touch"))
            {
                let (at, age) = self.touch.map_or((Vec2::splat(0.5), LONG_AGO), |(at, then)| {
                    (at, (self.time - then) as f32)
                });
                gl.set_uniform("u_touch", at.extend(age));
            }
            self.uniforms.iter().for_each(|(name, &value)| gl.set_uniform(name, value));
            Ok(())
        })
    }
}

impl Textured for ShaderSprite {
    fn texture(&self) -> &Texture {
        self.sprite.texture()
    }

    fn set_texture(&mut self, texture: Texture) {
        self.sprite.set_texture(texture);
    }

    fn set_blend_func(&mut self, blend_func: Option<BlendFunc>) {
        self.sprite.set_blend_func(blend_func);
    }

    fn is_at_rest(&self) -> bool {
        false
    }
}
