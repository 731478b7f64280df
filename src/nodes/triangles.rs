//! The water as plain indexed triangles, for renderers other than ours.

use crate::nodes::tuned::grid_mesh::Grid;
use glam::Vec2;

/// A mesh that a node's `write_mesh` fills. Keep one for each node and fill it every frame: it only
/// allocates when the node's grid grows.
///
/// Each vertex is there once, row by row from the bottom, under either kernel.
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

    /// Both iterators go row by row.
    pub(super) fn fill(
        &mut self,
        grid: Grid,
        vertices: impl Iterator<Item = Vec2>,
        tex_coords: impl Iterator<Item = Vec2>,
    ) {
        if (self.columns, self.vertices.len()) != (grid.columns, grid.columns * grid.rows) {
            let (columns, rows) = (grid.columns as u32, grid.rows as u32);
            let quad = |at: u32| [at, at + 1, at + columns, at + columns, at + 1, at + columns + 1];
            let corners = (0..rows - 1).flat_map(|row| row * columns..(row + 1) * columns - 1);
            self.columns = grid.columns;
            self.indices.clear();
            self.indices.extend(corners.flat_map(quad));
        }
        self.vertices.clear();
        self.vertices.extend(vertices);
        self.tex_coords.clear();
        self.tex_coords.extend(tex_coords);
    }
}
