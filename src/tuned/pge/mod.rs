//! The fast kernel of `PgeRippleSprite`: each vertex once, in tiles that a ripple can skip whole.

mod tile;

use super::grid_mesh::{Grid, GridMesh};
use crate::error::Result;
use crate::render::Painter;
use crate::translation::pge_ripple_sprite::{PgeRippleSprite, RippleData};
use fearless_simd::{Level, dispatch};
use glam::Vec2;
use rayon::prelude::*;
use tile::{Push, TILE_HEIGHT, Tile, push_band};

/// Vertices times ripples. Below this, waking other threads costs more than it saves.
const THREADS_FROM: usize = 60_000;

#[derive(Clone, Debug)]
pub(crate) struct Pge {
    /// The translation still keeps the list of ripples and ages them. This kernel takes the place
    /// of its inner loop and its draw.
    listing: PgeRippleSprite,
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

impl From<PgeRippleSprite> for Pge {
    fn from(listing: PgeRippleSprite) -> Self {
        let grid = Grid::of_quads(listing.quad_count_x, listing.quad_count_y);
        let (vertices, still) =
            (grid.gather(&listing.vertice), grid.gather(&listing.texture_coordinate));
        Self {
            bands: Tile::cover(grid, &vertices, &still),
            mesh: GridMesh::new(grid, vertices),
            still,
            rippled: grid.gather(&listing.ripple_coordinate),
            border_is_still: false,
            pushes: Vec::new(),
            listing,
        }
    }
}

impl From<Pge> for PgeRippleSprite {
    fn from(pge: Pge) -> Self {
        Self { ripple_coordinate: pge.mesh.grid.to_strips(&pge.rippled), ..pge.listing }
    }
}

impl AsRef<PgeRippleSprite> for Pge {
    fn as_ref(&self) -> &PgeRippleSprite {
        &self.listing
    }
}

impl AsMut<PgeRippleSprite> for Pge {
    /// For the ripples and their settings. To change the mesh, convert to the translation.
    fn as_mut(&mut self) -> &mut PgeRippleSprite {
        &mut self.listing
    }
}

impl Pge {
    /// Each ripple is applied as `adjust` returns it. With `spare_centre`, a vertex that is exactly
    /// at a ripple's centre stays where it is.
    pub(crate) fn update(
        &mut self,
        dt: f32,
        win_size: Vec2,
        spare_centre: bool,
        adjust: impl Fn(RippleData) -> RippleData,
    ) {
        if self.listing.ripple_list.is_empty() {
            return;
        }
        self.pushes.clear();
        self.listing.scan_ripples(dt, win_size, |listing, ripple| {
            self.pushes.push(Push::new(listing, adjust(ripple), spare_centre));
        });
        self.apply_pushes();
    }

    /// The coordinates that the next draw uses, row by row.
    pub(crate) fn tex_coords(&self) -> &[Vec2] {
        if self.listing.ripple_list.is_empty() { &self.still } else { &self.rippled }
    }

    pub(crate) fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.mesh.draw(painter, &self.listing.texture, self.tex_coords())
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
