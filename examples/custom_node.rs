//! A node type from outside the crate, with every command:
//! `cargo run --release --example custom_node -- play examples/whirlpool.toml`.

use cocos_water::render::Program;
use cocos_water::scene_file::{Call, Key, NodeType, Probe, Prober, Registry, Sheet};
use cocos_water::{Director, Limit, Node, Painter, Result, Sprite, Textured, Vec2, inherit};
use std::process::ExitCode;

/// A picture that twists around the last touch, and slowly unwinds.
struct Whirlpool {
    sprite: Sprite,
    radius: f32,
    center: Vec2,
    /// Radians, at the centre.
    twist: f32,
}

const SHADER: &str = "\
uniform sampler2D CC_Texture0;
uniform vec2 u_center, u_reach;
uniform float u_twist;
varying vec4 v_fragmentColor;
varying vec2 v_texCoord;

void main() {
    vec2 p = (v_texCoord - u_center) / u_reach;
    float angle = u_twist * (1.0 - smoothstep(0.0, 1.0, length(p)));
    vec2 turned = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * p;
    gl_FragColor = texture2D(CC_Texture0, u_center + turned * u_reach) * v_fragmentColor;
}";
const PROGRAM: Program = Program::for_sprite("whirlpool", SHADER);

impl Node for Whirlpool {
    inherit!(Node from sprite);

    fn update(&mut self, dt: f32, _: &mut Director) -> Result<()> {
        self.twist *= (-dt).exp();
        Ok(())
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        let size = self.sprite.texture().content_size();
        self.sprite.draw_with(painter, &PROGRAM, |gl| {
            // Points run up, and texture coordinates down.
            gl.set_uniform("u_center", Vec2::new(self.center.x, size.y - self.center.y) / size);
            gl.set_uniform("u_reach", self.radius / size);
            gl.set_uniform("u_twist", self.twist);
            Ok(())
        })
    }
}

fn whirlpool_type() -> NodeType<Whirlpool> {
    let radius = Key::number(Limit::new("radius", 1.0, 1000.0)).default(150).help("points");
    let at = Key::numbers(Limit::new("at", -1e6, 1e6), 2);
    let twist = Key::number(Limit::new("twist", -20.0, 20.0)).default(3).help("radians");

    NodeType::new("Whirlpool", "Twists its picture around a point.", |args, _| {
        let sprite = Sprite::create_with_texture(args.get("image")?);
        Ok(Whirlpool { sprite, radius: args.get("radius")?, center: Vec2::ZERO, twist: 0.0 })
    })
    .key(Key::picture("image"))
    .setter(radius, |node, radius| node.radius = radius)
    .call("stir", [at, twist], |node, args, _| {
        node.center = args.get("at")?;
        node.twist = args.get("twist")?;
        Ok(())
    })
    .array("twist", |node| Some(Sheet::row(vec![node.twist])))
    .on_touch(|_, touch| Some(Call::new("stir").with("at", touch.at)))
    .drag_interval(0.0)
    .still_until_called()
    .probe(read_twist)
}

/// What the viewer shows for the place under the pointer.
fn read_twist(node: &Whirlpool) -> Option<Prober> {
    let center = node.center;
    let twist = node.twist;
    Some(Box::new(move |at| {
        let probe = Probe::new("whirlpool", at).number("distance", at.distance(center));
        Some(probe.state("twist", twist, "twist", 0))
    }))
}

fn main() -> Result<ExitCode> {
    let mut registry = Registry::builtin();
    registry.register(whirlpool_type())?;
    Ok(cocos_water::cli::run(registry))
}
