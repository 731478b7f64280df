//! The fast kernel of `PhysicsRippleSprite`. While the water moves, it matches the translation bit for bit.
//!
//! It stores each vertex once, computes a row's coordinates while its heights are still in cache, skips
//! the cells that no wave has reached, and stops when the water has settled.

mod reach;
mod sweep;

use super::grid_mesh::{Grid, GridMesh};
use super::settling::Settling;
use crate::base::Vec2;
use crate::translation::physics_ripple_sprite::PhysicsRippleSprite;
use reach::Reach;
use std::ops::Range;
use sweep::Sweep;

#[derive(Clone, Debug)]
pub(crate) struct Physics {
    pub(crate) mesh: GridMesh,
    /// Row by row, as the mesh's vertices are.
    pub(crate) tex_coords: Vec<Vec2>,
    /// The texture coordinates of still water: s for each column, and t for each row.
    still_s: Vec<f32>,
    still_t: Vec<f32>,
    reach: Reach,
    settling: Settling,
}

impl Physics {
    /// Takes over from the literal kernel. That kernel's strips take twice the room of this one's mesh,
    /// so they are freed here, and [`leave`](Self::leave) builds them again.
    pub(crate) fn enter(translation: &mut PhysicsRippleSprite) -> Self {
        let columns = translation.config.quad_count_x;
        let rows = translation.config.quad_count_y;
        let grid = Grid::of_quads(columns, rows);
        let vertices: Vec<Vec2> =
            grid.rows_of(&std::mem::take(&mut translation.vertices)).collect();
        let tex_coords: Vec<Vec2> =
            grid.rows_of(&std::mem::take(&mut translation.tex_coords)).collect();

        // The OS maps zeroed pages only when they are first written, which would slow the first steps.
        // Copying the arrays writes every page now.
        for heights in [&mut translation.ripple_source, &mut translation.ripple_dest] {
            *heights = heights.to_vec();
        }

        let max_s = translation.texture.max_s();
        let max_t = translation.texture.max_t();
        let still_s: Vec<f32> = (0..=columns).map(|x| x as f32 / columns as f32 * max_s).collect();
        let still_t: Vec<f32> =
            (0..=rows).map(|y| max_t - y as f32 / rows as f32 * max_t).collect();

        // If the water is already disturbed, any cell may be moving.
        let mut reach = Reach::new(columns, rows);
        let flat = translation
            .ripple_source
            .iter()
            .chain(&translation.ripple_dest)
            .all(|&height| height == 0.0);
        if !(flat && tex_coords.iter().copied().eq(still(&still_s, &still_t))) {
            reach.include(0..columns, 0..rows);
        }

        let mesh = GridMesh::new(grid, vertices);
        Self { mesh, tex_coords, still_s, still_t, reach, settling: Settling::default() }
    }

    /// Gives the mesh back to `translation`, as strips.
    pub(crate) fn leave(self, translation: &mut PhysicsRippleSprite) {
        let grid = self.mesh.grid;
        translation.vertices = grid.to_strips(&self.mesh.vertices);
        // A fine mesh is large, so this array is freed before the next is made.
        drop(self.mesh.vertices);
        translation.tex_coords = grid.to_strips(&self.tex_coords);
    }

    /// Takes one step. With `along_slope`, the s and t offsets are not swapped as they are in the listing.
    pub(crate) fn step(&mut self, translation: &mut PhysicsRippleSprite, along_slope: bool) {
        if self.reach.cells == 0 {
            return;
        }
        self.reach.spread();
        let PhysicsRippleSprite { ripple_source: source, ripple_dest: dest, loss, .. } =
            translation;
        let Self { reach, still_s, still_t, .. } = self;
        let sweep = Sweep { source, reach, still_s, still_t, loss: *loss, along_slope };
        sweep.run(dest, &mut self.tex_coords);
        std::mem::swap(source, dest);

        if self.settling.falls_asleep([source, dest]) {
            source.fill(0.0);
            dest.fill(0.0);
            self.straighten();
        }
    }

    /// Resets the texture coordinates to those of still water. The heights must all be zero.
    pub(crate) fn straighten(&mut self) {
        for (bent, straight) in self.tex_coords.iter_mut().zip(still(&self.still_s, &self.still_t))
        {
            *bent = straight;
        }
        self.reach.clear();
    }

    /// Marks the cells that a drop has hit, so that the next steps cover them.
    pub(crate) fn wake(&mut self, columns: Range<usize>, rows: Range<usize>) {
        self.reach.include(columns, rows);
        self.settling.wake();
    }
}

/// The texture coordinates of still water, row by row.
fn still<'a>(s: &'a [f32], t: &'a [f32]) -> impl Iterator<Item = Vec2> + 'a {
    t.iter().flat_map(move |&t| s.iter().map(move |&s| Vec2::new(s, t)))
}
