//! cocos2d-x's `Grid3D`: a texture of the screen, and a mesh to draw it on.

use cocos_water::render::{Attribute, Indices, Pass, Primitive, Program, orthographic};
use cocos_water::scene_file::Sheet;
use cocos_water::{
    BlendFunc, Limit, Mat4, Painter, Result, Stage, TargetFormat, Texture, Vec2, Vec3,
};

pub(super) const GRID_SIZE: Limit = Limit::new("grid_size", 1.0, 2048.0);

#[derive(Debug)]
pub(super) struct Grid3D {
    /// Cells across and up.
    pub(super) size: [usize; 2],
    /// Column by column. Only z ever changes.
    pub(super) vertices: Vec<Vec3>,
    tex_coords: Vec<Vec2>,
    indices: Indices,
    texture: Texture,
    framebuffer: [u32; 2],
}

impl Grid3D {
    /// The texture is a power of two a side, and the grid spans all of it, past the window's edge.
    pub(super) fn new(size: [usize; 2], stage: &Stage, previous: Option<&Self>) -> Result<Self> {
        let framebuffer = stage.win_size_in_pixels();
        let [width, height] = framebuffer.map(u32::next_power_of_two);
        let texture = match previous.filter(|previous| previous.framebuffer == framebuffer) {
            Some(previous) => previous.texture.clone(),
            None => Texture::target(width, height, TargetFormat::Rgba8)?,
        };

        let pixels = Vec2::new(width as f32, height as f32);
        let step = pixels / stage.content_scale() / Vec2::new(size[0] as f32, size[1] as f32);
        // The engine writes each cell's far corner as its near one plus a step; only the last stays.
        let place = |i: usize, last: usize, step: f32| {
            if i == last { (i - 1) as f32 * step + step } else { i as f32 * step }
        };
        let column = |i| {
            (0..=size[1])
                .map(move |j| Vec3::new(place(i, size[0], step.x), place(j, size[1], step.y), 0.0))
        };
        let vertices: Vec<Vec3> = (0..=size[0]).flat_map(column).collect();

        let index = |i: usize, j: usize| (i * (size[1] + 1) + j) as u32;
        let cell = |i, j| {
            [(i, j), (i + 1, j), (i, j + 1), (i + 1, j), (i + 1, j + 1), (i, j + 1)]
                .map(|(i, j)| index(i, j))
        };
        let indices =
            (0..size[1]).flat_map(|j| (0..size[0]).flat_map(move |i| cell(i, j))).collect();

        let tex_coords = vertices.iter().map(|vertex| vertex.truncate() / pixels).collect();
        Ok(Self {
            size,
            vertices,
            tex_coords,
            indices: Indices::new(indices),
            texture,
            framebuffer,
        })
    }

    /// The projection is in pixels but the children are in points, so at content scale 2 they land
    /// at half resolution, as in the engine.
    pub(super) fn pass(&self) -> Pass<'_> {
        let projection = orthographic(Vec2::from(self.framebuffer.map(|side| side as f32)), 1.0);
        Pass::onto(&self.texture)
            .viewport(self.framebuffer)
            .projection(projection)
            .cull_by_stage()
            .clear([0.0; 4])
    }

    /// Draws the grid in scene space, wherever its node is.
    pub(super) fn blit(
        &self,
        painter: &mut Painter<'_>,
        blend_func: Option<BlendFunc>,
    ) -> Result<()> {
        painter.set_projection(painter.stage().rebuilt_matrix());
        let mut gl = painter.use_program(&Program::POSITION_TEXTURE)?;
        gl.set_uniforms_for_builtins(&Mat4::IDENTITY);
        gl.bind_texture_2d(&self.texture)?;
        if let Some(blend_func) = blend_func {
            gl.blend_func(blend_func);
        }
        gl.vertex_attrib_pointer(Attribute::Position, &self.vertices);
        gl.vertex_attrib_pointer(Attribute::TexCoord, &self.tex_coords);
        gl.draw_elements(Primitive::Triangles, &self.indices)
    }

    pub(super) fn by_rows<T>(&self, pick: impl Fn(Vec3) -> T) -> Sheet<T> {
        let column_length = self.size[1] + 1;
        let row = |j| self.vertices.iter().skip(j).step_by(column_length).copied();
        Sheet::new(self.size[0] + 1, (0..column_length).flat_map(row).map(pick).collect())
    }
}
