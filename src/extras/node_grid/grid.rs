//! cocos2d-x's `Grid3D`: a texture of the screen, and a mesh to draw it on.

use cocos_water::render::{Attribute, Indices, Pass, Primitive, Program, orthographic};
use cocos_water::scene_file::Sheet;
use cocos_water::{
    BYTES_A_CELL, BlendFunc, Mat4, Painter, Random, Result, Stage, TargetFormat, Texture, Vec2,
    Vec3,
};

/// The vertices that a [`GridAction`](super::GridAction) moves, in scene points.
///
/// Vertex `(i, j)` is `i` cells from the left and `j` from the bottom, so both run from 0 up to and
/// including the grid's size. The grid spans a power-of-two texture, and so reaches past the window.
#[derive(Clone, Debug)]
pub struct GridVertices {
    /// The x of each column, when the grid is flat.
    column_x: Vec<f32>,
    /// The y of each row.
    row_y: Vec<f32>,
    /// The current vertices, column by column.
    pub(super) vertices: Vec<Vec3>,
    /// A copy of the scene's random generator. It is copied in before each update, and back after it.
    pub(super) random: Random,
}

impl GridVertices {
    /// The number of cells across and up. The newest action sets it.
    pub fn grid_size(&self) -> [usize; 2] {
        [self.column_x.len() - 1, self.row_y.len() - 1]
    }

    /// Where the vertex is when the grid is flat. For a vertex past the grid's end, it returns zero.
    #[doc(alias = "getOriginalVertex")]
    pub fn original_vertex(&self, i: usize, j: usize) -> Vec3 {
        // Because this uses the flat index, a `j` that is too large runs on into the next column, as in
        // `vertex`.
        let index = self.index(i, j);
        let rows = self.row_y.len();
        match self.column_x.get(index / rows) {
            Some(&x) => Vec3::new(x, self.row_y[index % rows], 0.0),
            None => Vec3::ZERO,
        }
    }

    /// Where the vertex is now.
    #[doc(alias = "getVertex")]
    pub fn vertex(&self, i: usize, j: usize) -> Vec3 {
        self.vertices.get(self.index(i, j)).copied().unwrap_or_default()
    }

    /// Moves the vertex. A vertex past the grid's end is ignored, since a newer action may have made
    /// the grid smaller. A `j` that is too large runs on into the next column.
    #[doc(alias = "setVertex")]
    pub fn set_vertex(&mut self, i: usize, j: usize, vertex: Vec3) {
        let index = self.index(i, j);
        if let Some(old) = self.vertices.get_mut(index) {
            *old = vertex;
        }
    }

    /// The scene's random sequence, for an action such as the engine's `Shaky3D`.
    pub fn random(&mut self) -> &mut Random {
        &mut self.random
    }

    fn index(&self, i: usize, j: usize) -> usize {
        i.saturating_mul(self.row_y.len()).saturating_add(j)
    }

    fn flat_points(&self) -> impl Iterator<Item = Vec2> {
        self.column_x.iter().flat_map(|&x| self.row_y.iter().map(move |&y| Vec2::new(x, y)))
    }

    pub(super) fn by_rows<T>(&self, pick: impl Fn(Vec3) -> T) -> Sheet<T> {
        let mut values = Vec::with_capacity(self.vertices.len());
        for j in 0..self.row_y.len() {
            for i in 0..self.column_x.len() {
                values.push(pick(self.vertex(i, j)));
            }
        }
        Sheet::new(self.column_x.len(), values)
    }
}

/// Where the lines of the grid cut a side of this length.
fn grid_lines(length: f32, cells: usize) -> Vec<f32> {
    let step = length / cells as f32;
    // The engine computes the last line as the previous one plus a step, which rounds differently.
    let last = (cells - 1) as f32 * step + step;
    (0..cells).map(|i| i as f32 * step).chain([last]).collect()
}

/// The indices of two triangles for each cell, row by row. The vertices are stored column by column.
fn triangles([across, up]: [usize; 2]) -> Indices {
    let mut indices = Vec::with_capacity(6 * across * up);
    for j in 0..up {
        for i in 0..across {
            let left = (i * (up + 1) + j) as u32;
            let right = ((i + 1) * (up + 1) + j) as u32;
            indices.extend([left, right, left + 1, right, right + 1, left + 1]);
        }
    }
    Indices::new(indices)
}

#[derive(Debug)]
pub(super) struct Grid3D {
    pub(super) mesh: GridVertices,
    tex_coords: Vec<Vec2>,
    indices: Indices,
    texture: Texture,
    stage: Stage,
    /// The texture's pixels per point of the children, across and up.
    density: Vec2,
}

impl Grid3D {
    /// Makes a flat grid that spans a whole texture whose sides are powers of two.
    pub(super) fn new(size: [usize; 2], stage: &Stage, previous: Option<Self>) -> Result<Self> {
        let pixels = stage.win_size_in_pixels().map(u32::next_power_of_two);
        // If the old texture has the wrong size, `Self::pass` will replace it.
        let texture = match previous {
            Some(grid) => grid.texture,
            None => Texture::target(pixels[0], pixels[1], TargetFormat::Rgba8)?,
        };
        cocos_water::check_memory("the grid", size[0] * size[1] * BYTES_A_CELL)?;

        let mut mesh = GridVertices {
            column_x: grid_lines(pixels[0] as f32 / stage.content_scale(), size[0]),
            row_y: grid_lines(pixels[1] as f32 / stage.content_scale(), size[1]),
            vertices: Vec::new(),
            random: Random::default(),
        };
        mesh.vertices = mesh.flat_points().map(|point| point.extend(0.0)).collect();
        Ok(Self {
            mesh,
            tex_coords: Vec::new(),
            indices: triangles(size),
            texture,
            stage: *stage,
            density: Vec2::ZERO,
        })
    }

    /// Returns the pass that draws the children into the texture. The engine draws them at one pixel a
    /// point, whatever the content scale. Above scale 1 that loses resolution, and below it cuts off
    /// what does not fit, unless `fix_quirks` is set. With a `window_scale`, they are drawn at the
    /// window's own pixels instead.
    pub(super) fn pass(
        &mut self,
        fix_quirks: bool,
        window_scale: Option<Vec2>,
    ) -> Result<Pass<'_>> {
        let mut viewport = self.stage.win_size_in_pixels();
        let mut pixels = viewport.map(u32::next_power_of_two);
        let mut density =
            Vec2::splat(if fix_quirks { self.stage.content_scale().min(1.0) } else { 1.0 });
        if let Some(scale) = window_scale {
            viewport =
                (self.stage.size() * scale).round().to_array().map(|side| side.max(1.0) as u32);
            // The grid reaches past the texture, where GL repeats the texture's edge. One extra row and
            // column keep that edge transparent.
            pixels = viewport.map(|side| side + 1);
            density = scale;
        }

        if self.texture.size_in_pixels() != pixels || self.density != density {
            self.fit_texture(pixels, density)?;
        }
        let projection = orthographic(Vec2::from(viewport.map(|side| side as f32)) / density, 1.0);
        let pass = Pass::onto(&self.texture).viewport(viewport).projection(projection);
        Ok(pass.cull_by_stage().clear([0.0; 4]))
    }

    fn fit_texture(&mut self, pixels: [u32; 2], density: Vec2) -> Result<()> {
        if self.texture.size_in_pixels() != pixels {
            self.texture = Texture::target(pixels[0], pixels[1], TargetFormat::Rgba8)?;
        }
        self.density = density;
        let size = Vec2::from(pixels.map(|side| side as f32));
        self.tex_coords = self.mesh.flat_points().map(|point| point * density / size).collect();
        Ok(())
    }

    /// Draws the grid on the stage, wherever its node is.
    pub(super) fn blit(
        &self,
        painter: &mut Painter<'_>,
        blend_func: Option<BlendFunc>,
    ) -> Result<()> {
        // The engine computes its projection again here, which can change the last bit.
        painter.set_projection(painter.stage().rebuilt_matrix());
        let mut gl = painter.use_program(&Program::POSITION_TEXTURE)?;
        gl.set_uniforms_for_builtins(&Mat4::IDENTITY);
        gl.bind_texture_2d(&self.texture)?;
        if let Some(blend_func) = blend_func {
            gl.blend_func(blend_func);
        }
        gl.vertex_attrib_pointer(Attribute::Position, &self.mesh.vertices);
        gl.vertex_attrib_pointer(Attribute::TexCoord, &self.tex_coords);
        gl.draw_elements(Primitive::Triangles, &self.indices)
    }
}
