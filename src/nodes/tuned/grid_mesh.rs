//! The mesh that the tuned kernels draw. It holds each vertex once, whereas the listings' strips hold
//! the inner ones twice. The triangles are the same.

use crate::base::{Mat4, Result, Texture, Vec2};
use crate::render::{Attribute, Indices, Painter, Primitive, Program};
use std::ops::Range;

/// A fine mesh is drawn in a few batches, so that llvmpipe can rasterise one while it sets up the next.
const QUADS_IN_A_BATCH: usize = 2000;
const MOST_BATCHES: usize = 12;

/// The shape of a grid of vertices, stored row by row from the bottom.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    pub(crate) columns: usize,
    pub(crate) rows: usize,
}

impl Grid {
    pub(crate) fn of_quads(quad_count_x: usize, quad_count_y: usize) -> Self {
        Self { columns: quad_count_x + 1, rows: quad_count_y + 1 }
    }

    /// Picks each vertex once from an array in strip order.
    pub(crate) fn rows_of(self, strips: &[Vec2]) -> impl Iterator<Item = Vec2> {
        // A strip zigzags between two rows. Take the lower row of each strip, then the upper row of the
        // last.
        let last_strip = &strips[strips.len() - 2 * self.columns..];
        let top_row = last_strip.iter().skip(1).step_by(2);
        strips.iter().step_by(2).chain(top_row).copied()
    }

    /// The reverse of [`Self::rows_of`].
    pub(crate) fn to_strips(self, grid: &[Vec2]) -> Vec<Vec2> {
        let mut strips = Vec::with_capacity(2 * self.columns * (self.rows - 1));
        strips.extend(
            grid.iter().zip(&grid[self.columns..]).flat_map(|(&below, &above)| [below, above]),
        );
        strips
    }

    /// The indices that join these rows' strips into one strip. Repeating the vertices at each join
    /// adds only triangles of no area.
    fn indices(self, rows: Range<usize>) -> Indices {
        let columns = self.columns as u32;
        let mut indices = Vec::with_capacity((2 * self.columns + 2) * rows.len());
        for start in rows.map(|row| row as u32 * columns) {
            // Each strip starts at an even position in the list. Its triangles then have their corners in
            // the listing's order, and so the driver rounds them to the same pixels.
            if !indices.is_empty() {
                indices.push(start);
            }
            indices.extend((start..start + columns).flat_map(|below| [below, below + columns]));
            indices.push(start + 2 * columns - 1);
        }
        Indices::new(indices)
    }

    /// Splits the rows into batches, and returns the indices of each batch.
    fn batches(self) -> Vec<Indices> {
        let quad_rows = self.rows - 1;
        let count =
            (self.columns * quad_rows / QUADS_IN_A_BATCH).clamp(1, MOST_BATCHES.min(quad_rows));
        (0..count)
            .map(|batch| self.indices(batch * quad_rows / count..(batch + 1) * quad_rows / count))
            .collect()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct GridMesh {
    pub(super) grid: Grid,
    pub(crate) vertices: Vec<Vec2>,
    batches: Vec<Indices>,
}

impl GridMesh {
    pub(super) fn new(grid: Grid, vertices: Vec<Vec2>) -> Self {
        Self { grid, vertices, batches: grid.batches() }
    }

    pub(crate) fn draw(
        &self,
        painter: &mut Painter<'_>,
        transform: Mat4,
        texture: &Texture,
        tex_coords: &[Vec2],
    ) -> Result<()> {
        let mut gl = painter.use_program(&Program::POSITION_TEXTURE)?;
        gl.set_uniforms_for_builtins(&transform);
        gl.bind_texture_2d(texture)?;
        gl.vertex_attrib_pointer(Attribute::Position, &self.vertices);
        gl.vertex_attrib_pointer(Attribute::TexCoord, tex_coords);
        for (number, batch) in self.batches.iter().enumerate() {
            if number > 0 {
                gl.let_rasteriser_start();
            }
            gl.draw_elements(Primitive::TriangleStrip, batch)?;
        }
        Ok(())
    }
}
