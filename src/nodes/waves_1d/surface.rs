//! Where the surface is, for games and other renderers.

use super::{Waves1DNode, X};
use crate::base::{Rect, Result};
use crate::nodes::triangles::TriangleMesh;
use crate::nodes::tuned::grid_mesh::Grid;
use glam::Vec2;

impl Waves1DNode {
    /// The water as one triangle strip in node space, for drawing it some other way.
    pub fn vertices(&self) -> Vec<Vec2> {
        self.columns().flatten().collect()
    }

    /// Writes the water into `mesh` as indexed triangles, for drawing it some other way.
    /// The first row is the floor, with t = 1, and the second is the surface, with t = 0.
    pub fn write_mesh(&self, mesh: &mut TriangleMesh) {
        let columns = self.heights().len();
        let vertices = (0..2).flat_map(|row| self.columns().map(move |column| column[row]));
        let row = |t: f32| (0..columns).map(move |i| Vec2::new(i as f32 / (columns - 1) as f32, t));
        mesh.fill(Grid { columns, rows: 2 }, vertices, row(1.0).chain(row(0.0)));
    }

    /// The y of the surface above `x`, both in node space. Beyond an end, it is the y of that end.
    pub fn height_at(&self, x: f32) -> Result<f32> {
        let ((left, right, along), bounds) = (self.segment_at(x)?, self.bounds());
        Ok(bounds.origin.y + bounds.size.y + left + (right - left) * along.clamp(0.0, 1.0))
    }

    /// How much the surface rises for each point to the right, at `x` in node space. Beyond the
    /// ends it is 0.
    pub fn slope_at(&self, x: f32) -> Result<f32> {
        let (left, right, along) = self.segment_at(x)?;
        let slope = (right - left) / self.dx();
        Ok(if (0.0..=1.0).contains(&along) && slope.is_finite() { slope } else { 0.0 })
    }

    /// The bottom and the top of each column, in node space.
    fn columns(&self) -> impl Iterator<Item = [Vec2; 2]> + Clone {
        let (dx, Rect { origin, size }) = (self.dx(), self.bounds());
        self.heights().iter().enumerate().map(move |(i, height)| {
            [0.0, size.y + height].map(|y| origin + Vec2::new(i as f32 * dx, y))
        })
    }

    /// The heights of the two columns nearest `x`, and how far `x` is from the first to the second.
    fn segment_at(&self, x: f32) -> Result<(f32, f32, f32)> {
        let column = (X.check(x)? - self.bounds().origin.x) / self.dx();
        let (column, heights) = (if column.is_nan() { 0.0 } else { column }, self.heights());
        let left = (column as usize).min(heights.len() - 2);
        Ok((heights[left], heights[left + 1], column - left as f32))
    }
}
