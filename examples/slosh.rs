//! The translation of `slosh.h`. Record that class, and then check this one against it:
//! `cargo run --release --example slosh -- compare water`.

use cocos_water::render::{Attribute, Primitive, Program};
use cocos_water::scene_file::{Key, NodeType, Registry, Sheet};
use cocos_water::{Director, Limit, Node, NodeBase, Painter, Result, Texture, Vec2, cli, inherit};

const COLUMNS: usize = 17;
const STIFFNESS: f32 = 30.0;
const FRICTION: f32 = 0.8;

struct Vertex {
    at: Vec2,
    color: [u8; 4],
    tex_coord: Vec2,
}

struct Slosh {
    base: NodeBase,
    texture: Texture,
    tilt: f32,
    speed: f32,
    heights: [f32; COLUMNS],
}

impl Node for Slosh {
    inherit!(Node from base);

    fn update(&mut self, dt: f32, _: &mut Director) -> Result<()> {
        self.speed -= (STIFFNESS * self.tilt + FRICTION * self.speed) * dt;
        self.tilt += self.speed * dt;
        for i in 0..COLUMNS {
            let u = 2.0 * i as f32 / (COLUMNS - 1) as f32 - 1.0;
            self.heights[i] = self.tilt * u * (1.5 - 0.5 * u * u);
        }
        Ok(())
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        let (tank, transform) = (self.texture.content_size(), painter.transform());
        let strip: [[Vertex; 2]; COLUMNS] = std::array::from_fn(|i| {
            let s = i as f32 / (COLUMNS - 1) as f32;
            let vertex = |y, color, t| Vertex {
                at: Vec2::new(s * tank.x, y),
                color,
                tex_coord: Vec2::new(s, t),
            };
            [
                vertex(0.0, [60, 90, 160, 255], 1.0),
                vertex(0.7 * tank.y + self.heights[i], [255; 4], 0.0),
            ]
        });
        let strip = strip.as_flattened();
        let mut gl = painter.use_program(&Program::POSITION_TEXTURE_COLOR)?;
        gl.set_uniforms_for_builtins(&transform);
        gl.bind_texture_2d(&self.texture)?;
        gl.interleaved_pointer(Attribute::Position, strip, |vertex| &vertex.at)?;
        gl.interleaved_pointer(Attribute::Color, strip, |vertex| &vertex.color)?;
        gl.interleaved_pointer(Attribute::TexCoord, strip, |vertex| &vertex.tex_coord)?;
        gl.draw_arrays(Primitive::TriangleStrip, 0, 2 * COLUMNS)
    }
}

fn main() -> Result<std::process::ExitCode> {
    let slosh = NodeType::new("Slosh", "Water in a tank.", |args, _| {
        let (base, texture) = (NodeBase::default(), args.get("image")?);
        Ok(Slosh { base, texture, tilt: 0.0, speed: 0.0, heights: [0.0; COLUMNS] })
    })
    .setter(Key::picture("image"), |node, texture| node.texture = texture)
    .call("push", [Key::number(Limit::finite("speed"))], |node, args, _| {
        args.get("speed").map(|speed: f32| node.speed += speed)
    })
    .array("heights", |node| Some(Sheet::row(node.heights.to_vec())))
    .still_until_called();

    let mut registry = Registry::builtin();
    registry.register(slosh).map(|()| cli::run(registry))
}
