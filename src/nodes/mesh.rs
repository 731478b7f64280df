//! Helpers that the mesh nodes share, and [`TriangleMesh`], which exports their water to other renderers.

use super::tuned::grid_mesh::Grid;
use crate::base::{Error, Limit, Result, Texture, Vec2};
use crate::scene_file::{Args, Key, Sheet};

const QUAD_COUNT: Limit = Limit::new("quad_count", 1.0, 65_536.0);
const MAX_CELLS: usize = 4096 * 4096;
pub(super) const AT: Limit = Limit::finite("at");

/// Checks both counts and their product. The listings do not, and crash on zero or on an overflow.
pub(super) fn check_quad_count(across: usize, up: usize) -> Result<()> {
    let cells = QUAD_COUNT.check_count(across)?.saturating_mul(QUAD_COUNT.check_count(up)?);
    if cells > MAX_CELLS {
        let value = format!("{across} x {up}");
        let allowed = format!("at most {MAX_CELLS} cells in all");
        return Err(Error::out_of_range("quad_count", value, allowed));
    }
    Ok(())
}

/// The texture coordinates of the image's bottom-right corner.
pub(super) fn max_coordinate(texture: &Texture) -> Vec2 {
    Vec2::new(texture.max_s(), texture.max_t())
}

/// Whether a mesh that was built for one texture also fits the other.
pub(super) fn same_shape(a: &Texture, b: &Texture) -> bool {
    a.content_size() == b.content_size() && max_coordinate(a) == max_coordinate(b)
}

pub(super) fn quad_count_key(default: [usize; 2]) -> Key {
    Key::numbers(QUAD_COUNT, 2).whole().default(default).slider(1.0, 256.0).help("across and up")
}

/// The number of cells that a node's `quad_count` key asks for.
pub(super) fn cells(args: &Args) -> Result<usize> {
    let [across, up] = args.get("quad_count")?;
    check_quad_count(across, up)?;
    Ok(across * up)
}

/// The texture coordinates as a state array, with one row for each strip.
pub(super) fn tex_coord_array(tex_coords: &[Vec2], grid: Grid) -> Sheet<f32> {
    // A strip has two vertices in each column, and a vertex has an s and a t.
    Sheet::new(4 * grid.columns, bytemuck::cast_slice(tex_coords).to_vec())
}

/// Makes a sheet of `show(place, shift)` for each vertex. `shift` goes from the vertex's place to where
/// it reads the image. Both are in points.
pub(super) fn shifts<T>(
    grid: Grid,
    tex_coords: &[Vec2],
    texture: &Texture,
    inverse: bool,
    show: impl Fn(Vec2, Vec2) -> T,
) -> Sheet<T> {
    let quads = Vec2::new((grid.columns - 1) as f32, (grid.rows - 1) as f32);
    let size = texture.content_size();
    let max = max_coordinate(texture);

    let mut values = Vec::with_capacity(grid.columns * grid.rows);
    for (index, coordinate) in grid.rows_of(tex_coords).enumerate() {
        // `place` and `source` are fractions of the image, from its bottom left.
        let place = Vec2::new((index % grid.columns) as f32, (index / grid.columns) as f32) / quads;
        let Vec2 { x: s, y: t } = coordinate / max;
        let source = Vec2::new(s, if inverse { t } else { 1.0 - t });
        values.push(show(place * size, (source - place) * size));
    }
    Sheet::new(grid.columns, values)
}

/// A mesh that a node's `write_mesh` fills. Keep one for each node and fill it every frame: it only
/// allocates when the node's grid grows.
///
/// It holds each vertex once, row by row from the bottom, under either kernel.
#[derive(Clone, Debug, Default)]
pub struct TriangleMesh {
    columns: usize,
    vertices: Vec<Vec2>,
    tex_coords: Vec<Vec2>,
    indices: Vec<u32>,
}

impl TriangleMesh {
    /// The vertices in node space, with y up.
    pub fn vertices(&self) -> &[Vec2] {
        &self.vertices
    }

    /// The texture coordinates of each vertex, with t = 0 at the top of the image.
    pub fn tex_coords(&self) -> &[Vec2] {
        &self.tex_coords
    }

    /// Three indices for each triangle, anticlockwise.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// Replaces the mesh's contents. Both iterators go row by row.
    pub(super) fn fill(
        &mut self,
        grid: Grid,
        vertices: impl Iterator<Item = Vec2>,
        tex_coords: impl Iterator<Item = Vec2>,
    ) {
        if self.columns != grid.columns || self.vertices.len() != grid.columns * grid.rows {
            self.fill_indices(grid);
        }
        self.vertices.clear();
        self.vertices.extend(vertices);
        self.tex_coords.clear();
        self.tex_coords.extend(tex_coords);
    }

    /// Two triangles for each quad.
    fn fill_indices(&mut self, grid: Grid) {
        self.columns = grid.columns;
        self.indices.clear();
        let columns = grid.columns as u32;
        for row in 0..grid.rows as u32 - 1 {
            for column in 0..columns - 1 {
                let below = row * columns + column;
                let above = below + columns;
                self.indices.extend([below, below + 1, above, above, below + 1, above + 1]);
            }
        }
    }
}
