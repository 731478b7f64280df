//! A node that draws a mesh of its own, in a window: `cargo run --release --example own_mesh`.

use cocos_water::render::{Attribute, Primitive, Program};
use cocos_water::{
    Director, Node, NodeBase, Painter, Projection, Result, Scene, Stage, Texture, Vec2, Window,
    inherit,
};

/// An image on a strip that sways more and more towards its foot, like a waterfall.
struct Waterfall {
    base: NodeBase,
    texture: Texture,
    time: f32,
    vertices: Vec<Vec2>,
    tex_coords: Vec<Vec2>,
}

impl Node for Waterfall {
    inherit!(Node from base);

    fn update(&mut self, dt: f32, _: &mut Director) -> Result<()> {
        self.time += dt;
        self.vertices.clear();
        self.tex_coords.clear();
        for down in (0..=40).map(|row| row as f32 / 40.0) {
            let sway = 0.02 * down * (20.0 * down - 6.0 * self.time).sin();
            for across in [0.0, 1.0] {
                self.vertices
                    .push(Vec2::new(across + sway, 1.0 - down) * self.texture.content_size());
                self.tex_coords
                    .push(Vec2::new(across * self.texture.max_s(), down * self.texture.max_t()));
            }
        }
        Ok(())
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        let transform = painter.transform();
        let mut gl = painter.use_program(&Program::POSITION_TEXTURE)?;
        gl.set_uniforms_for_builtins(&transform);
        gl.bind_texture_2d(&self.texture)?;
        gl.vertex_attrib_pointer(Attribute::Position, &self.vertices);
        gl.vertex_attrib_pointer(Attribute::TexCoord, &self.tex_coords);
        gl.draw_arrays(Primitive::TriangleStrip, 0, self.vertices.len())
    }
}

fn main() -> Result<()> {
    let texture = Texture::from_encoded(include_bytes!("../assets/pictures/pool.jpg"))?;
    let stage = Stage::new(texture.content_size(), 1.0)?;
    let mut scene = Scene::new(stage.with_projection(Projection::Orthographic));
    let (base, time, vertices, tex_coords) = Default::default();
    scene.add(Waterfall { base, texture, time, vertices, tex_coords })?;
    Window::new("own mesh").run(scene, |_, _| Ok(()))
}
