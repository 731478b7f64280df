//! The fast kernel of `PgeRippleSprite`: each vertex once, in tiles that a ripple can skip whole.

mod tile;

use super::PgeRippleSprite;
use crate::nodes::grid_mesh::{Grid, GridMesh};
use crate::{Kernel, Painter, Result};
use fearless_simd::{Level, dispatch};
use glam::Vec2;
use rayon::prelude::*;
use tile::{Push, TILE_HEIGHT, Tile, push_band};

/// Vertices times ripples. Below this, waking other threads costs more than it saves.
const THREADS_FROM: usize = 60_000;

#[derive(Clone, Debug)]
pub(super) struct Tuned {
    mesh: GridMesh,
    still: Vec<Vec2>,
    rippled: Vec<Vec2>,
    /// The border of `rippled` is only written when this is false.
    border_is_still: bool,
    /// The inner vertices: a row of tiles for each band of `TILE_HEIGHT` rows.
    bands: Vec<Vec<Tile>>,
    /// This frame's ripples, in the order that they apply.
    pushes: Vec<Push>,
}

impl Tuned {
    pub(super) fn rippled_strips(&self) -> Vec<Vec2> {
        self.mesh.grid.to_strips(&self.rippled)
    }

    fn apply_pushes(&mut self) {
        if !std::mem::replace(&mut self.border_is_still, true) {
            self.rippled.copy_from_slice(&self.still);
        }
        let (columns, pushes) = (self.mesh.grid.columns, &self.pushes);
        let threads = self.rippled.len() * pushes.len() >= THREADS_FROM;
        let inner_rows = &mut self.rippled[columns..self.still.len() - columns];
        let run = |(rows, tiles): (&mut [Vec2], &Vec<Tile>)| {
            dispatch!(Level::new(), simd => push_band(simd, tiles, pushes, rows, columns));
        };
        if threads {
            inner_rows.par_chunks_mut(TILE_HEIGHT * columns).zip(&self.bands).for_each(run);
        } else {
            inner_rows.chunks_mut(TILE_HEIGHT * columns).zip(&self.bands).for_each(run);
        }
    }
}

impl PgeRippleSprite {
    pub(super) fn use_kernel(&mut self, kernel: Kernel) {
        match (kernel, &self.tuned) {
            (Kernel::Tuned, None) => {
                let grid = Grid::of_quads(self.quad_count_x, self.quad_count_y);
                let (vertices, still) =
                    (grid.gather(&self.vertice), grid.gather(&self.texture_coordinate));
                self.tuned = Some(Tuned {
                    bands: Tile::cover(grid, &vertices, &still),
                    mesh: GridMesh::new(grid, vertices),
                    still,
                    rippled: grid.gather(&self.ripple_coordinate),
                    border_is_still: false,
                    pushes: Vec::new(),
                });
            }
            (Kernel::Literal, Some(tuned)) => {
                self.ripple_coordinate = tuned.rippled_strips();
                self.tuned = None;
            }
            _ => {}
        }
    }

    pub(super) fn update_tuned(&mut self, dt: f32, win_size: Vec2) {
        let Some(tuned) = &mut self.tuned else { return };
        let mut pushes = std::mem::take(&mut tuned.pushes);
        pushes.clear();
        self.update_ripples(dt, win_size, |node, ripple| {
            pushes.push(Push::new(ripple, node.options.fix_quirks))
        });
        if let Some(tuned) = &mut self.tuned {
            tuned.pushes = pushes;
            tuned.apply_pushes();
        }
    }

    pub(super) fn draw_tuned(&self, tuned: &Tuned, painter: &mut Painter<'_>) -> Result<()> {
        let tex_coords = if self.ripple_list.is_empty() { &tuned.still } else { &tuned.rippled };
        tuned.mesh.draw(painter, &self.texture, self.own_blend_func(), tex_coords)
    }
}
