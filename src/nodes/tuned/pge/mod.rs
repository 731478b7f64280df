//! The fast kernel of `PgeRippleSprite`. It stores each vertex once, and skips the tiles of vertices
//! that a ripple does not reach.

mod tile;

use super::grid_mesh::{Grid, GridMesh};
use crate::base::{Result, Vec2};
use crate::render::Painter;
use crate::translation::pge_ripple_sprite::{PgeRippleSprite, RippleChildType, RippleData};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use tile::{Push, TILE_HEIGHT, Tile, push_band};

/// Threads are used if the number of vertices times the number of ripples reaches this. For less work,
/// waking them costs more than it saves.
const THREADS_FROM: usize = 60_000;

/// The ways in which an update may differ from the listing's.
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    /// The x of the right wall and the y of the top wall.
    pub(crate) walls: Vec2,
    /// Whether the newest ripple runs again after making a reflection, as it does in the listing.
    pub(crate) repeats_parent: bool,
    /// Whether a vertex that is exactly at a ripple's centre stays where it is.
    pub(crate) spares_centre: bool,
    /// Whether to flip each ripple's centre on the texture, to match an inverted image.
    pub(crate) flips_centres: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Pge {
    mesh: GridMesh,
    still: Vec<Vec2>,
    rippled: Vec<Vec2>,
    /// Whether the border of `rippled` has been copied from `still`. No ripple moves it, so once is enough.
    border_is_still: bool,
    /// The inner vertices: a row of tiles for each band of `TILE_HEIGHT` rows.
    bands: Vec<Vec<Tile>>,
    /// This frame's ripples, in the order that they apply.
    pushes: Vec<Push>,
}

impl Pge {
    /// Takes over from the literal kernel, with a copy of its mesh.
    pub(crate) fn enter(translation: &PgeRippleSprite) -> Self {
        let grid = Grid::of_quads(translation.quad_count_x, translation.quad_count_y);
        let vertices: Vec<Vec2> = grid.rows_of(&translation.vertice).collect();
        let still: Vec<Vec2> = grid.rows_of(&translation.texture_coordinate).collect();
        Self {
            bands: Tile::cover(grid, &vertices, &still),
            mesh: GridMesh::new(grid, vertices),
            still,
            rippled: grid.rows_of(&translation.ripple_coordinate).collect(),
            border_is_still: false,
            pushes: Vec::new(),
        }
    }

    /// Hands the texture coordinates back to the literal kernel.
    pub(crate) fn leave(self, translation: &mut PgeRippleSprite) {
        translation.ripple_coordinate = self.mesh.grid.to_strips(&self.rippled);
    }

    /// Ages the ripples first, and then applies them all to each tile while it is in cache.
    pub(crate) fn update(&mut self, translation: &mut PgeRippleSprite, dt: f32, rules: Rules) {
        self.pushes.clear();

        // Newest first, as in the listing. The list grows and shrinks during the loop.
        let mut next = translation.ripple_list.len();
        while next > 0 {
            let index = next - 1;
            let was_last = next == translation.ripple_list.len();
            next = index;
            self.pushes.push(Push::new(translation, translation.ripple_list[index], rules));

            let ripple = &mut translation.ripple_list[index];
            ripple.current_radius = ripple.radius * ripple.runtime / ripple.lifespan;
            ripple.runtime += dt;
            if ripple.runtime >= ripple.lifespan {
                translation.ripple_list.remove(index);
            } else if translation.bounce && ripple.parent {
                reflect(translation, index, rules.walls);
                // The listing's loop goes back to the ripple before the list's new end. If one reflection was
                // added, that is the parent again. If none was, nothing changes.
                if rules.repeats_parent && was_last {
                    next = translation.ripple_list.len() - 1;
                }
            }
        }

        if !self.pushes.is_empty() {
            self.apply_pushes();
        }
    }

    /// The coordinates that the next draw uses, row by row.
    pub(crate) fn tex_coords(&self, translation: &PgeRippleSprite) -> &[Vec2] {
        if translation.ripple_list.is_empty() { &self.still } else { &self.rippled }
    }

    pub(crate) fn draw(
        &self,
        translation: &PgeRippleSprite,
        painter: &mut Painter<'_>,
    ) -> Result<()> {
        let transform = translation.mesh_transform(painter);
        self.mesh.draw(painter, transform, &translation.texture, self.tex_coords(translation))
    }

    fn apply_pushes(&mut self) {
        if !self.border_is_still {
            self.rippled.copy_from_slice(&self.still);
            self.border_is_still = true;
        }

        let columns = self.mesh.grid.columns;
        let pushes = &self.pushes;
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

/// Makes a ripple's reflection from each wall that it has newly reached.
fn reflect(translation: &mut PgeRippleSprite, index: usize, walls: Vec2) {
    use RippleChildType::{Bottom, Left, Right, Top};
    let RippleData { child_created, current_radius, center, .. } = translation.ripple_list[index];
    let far = walls - center;
    for (side, distance) in [(Left, center.x), (Top, far.y), (Right, far.x), (Bottom, center.y)] {
        if !child_created[side as usize] && current_radius > distance {
            translation.add_ripple_child(index, side, walls);
        }
    }
}
