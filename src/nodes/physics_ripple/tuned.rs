//! The fast kernel of `PhysicsRippleSprite`. It gives the literal one's bits.
//!
//! It keeps each vertex once, computes a row's coordinates while its heights are still in cache,
//! skips the cells that no wave has reached, and stops when the water has settled.

mod reach;
mod sweep;

use super::PhysicsRippleSprite;
use crate::nodes::grid_mesh::{Grid, GridMesh};
use crate::nodes::settling::Settling;
use crate::{Kernel, Painter, Result};
use glam::Vec2;
use reach::Reach;
use std::mem::take;
use std::ops::Range;
use sweep::Sweep;

#[derive(Clone, Debug)]
pub(super) struct Tuned {
    mesh: GridMesh,
    tex_coords: Vec<Vec2>,
    /// The coordinates of still water, by column and by row.
    still_s: Vec<f32>,
    still_t: Vec<f32>,
    reach: Reach,
    settling: Settling,
}

impl Tuned {
    pub(super) fn vertex_strips(&self) -> Vec<Vec2> {
        self.mesh.grid.to_strips(&self.mesh.vertices)
    }

    pub(super) fn tex_coord_strips(&self) -> Vec<Vec2> {
        self.mesh.grid.to_strips(&self.tex_coords)
    }

    /// For water whose heights are all zero.
    pub(super) fn straighten(&mut self) {
        self.tex_coords
            .iter_mut()
            .zip(still(&self.still_s, &self.still_t))
            .for_each(|(bent, still)| *bent = still);
        self.reach.clear();
    }
}

fn still<'a>(s: &'a [f32], t: &'a [f32]) -> impl Iterator<Item = Vec2> + 'a {
    t.iter().flat_map(move |&t| s.iter().map(move |&s| Vec2::new(s, t)))
}

impl PhysicsRippleSprite {
    #[inline]
    pub(super) fn use_kernel(&mut self, kernel: Kernel) {
        match (kernel, &self.tuned) {
            (Kernel::Tuned, None) => self.tuned = Some(self.take_mesh()),
            (Kernel::Literal, Some(tuned)) => {
                (self.vertices, self.tex_coords) =
                    (tuned.vertex_strips(), tuned.tex_coord_strips());
                self.tuned = None;
            }
            _ => {}
        }
    }

    /// Frees each array of strips as soon as it is converted, which keeps the peak of memory low.
    fn take_mesh(&mut self) -> Tuned {
        let (columns, rows) = (self.config.quad_count_x, self.config.quad_count_y);
        let grid = Grid::of_quads(columns, rows);
        let vertices = grid.gather(&take(&mut self.vertices));
        let tex_coords = grid.gather(&take(&mut self.tex_coords));
        let still_s: Vec<f32> = (0..=columns).map(|x| x as f32 / columns as f32).collect();
        let still_t: Vec<f32> = (0..=rows).map(|y| 1.0 - y as f32 / rows as f32).collect();

        let mut reach = Reach::new(columns, rows);
        let flat = self.ripple_source.iter().chain(&self.ripple_dest).all(|&height| height == 0.0);
        if !(flat && tex_coords.iter().copied().eq(still(&still_s, &still_t))) {
            reach.include(0..columns, 0..rows);
        }
        Tuned {
            mesh: GridMesh::new(grid, vertices),
            tex_coords,
            still_s,
            still_t,
            reach,
            settling: Settling::default(),
        }
    }

    pub(super) fn note_drop(&mut self, columns: Range<usize>, rows: Range<usize>) {
        if let Some(tuned) = &mut self.tuned {
            tuned.reach.include(columns, rows);
            tuned.settling.wake();
        }
    }

    pub(super) fn step_tuned(&mut self) {
        let Some(tuned) = self.tuned.as_mut().filter(|tuned| tuned.reach.cells() > 0) else {
            return;
        };
        tuned.reach.spread();
        let sweep = Sweep {
            source: &self.ripple_source,
            reach: &tuned.reach,
            still_s: &tuned.still_s,
            still_t: &tuned.still_t,
            loss: self.options.loss,
            along_slope: self.options.fix_quirks,
        };
        sweep.run(&mut self.ripple_dest, &mut tuned.tex_coords);
        std::mem::swap(&mut self.ripple_source, &mut self.ripple_dest);

        if tuned.settling.falls_asleep([&self.ripple_source, &self.ripple_dest]) {
            self.ripple_source.fill(0.0);
            self.ripple_dest.fill(0.0);
            tuned.straighten();
        }
    }

    pub(super) fn draw_tuned(&self, tuned: &Tuned, painter: &mut Painter<'_>) -> Result<()> {
        tuned.mesh.draw(painter, &self.texture, self.own_blend_func(), &tuned.tex_coords)
    }
}
