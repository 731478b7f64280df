//! One step over the grid: heights and texture coordinates in a single pass, in bands of rows.
//!
//! To step a row is to compute its new heights. To shift it is to move its texture coordinates by
//! the slopes of those heights.
//!
//! Everything under `dispatch!` is inlined into it, so that it is compiled for each SIMD level.

use super::reach::Reach;
use crate::base::Vec2;
use crate::translation::physics_ripple_sprite::{MAX_OFFSET, OFFSET_FACTOR};
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use rayon::prelude::*;
use std::ops::Range;

/// Threads are used from this many reached cells. Below that, waking them costs more than it saves.
const THREADS_FROM: usize = 120_000;
const ROWS_IN_A_BAND: usize = 64;
/// The cells in one vector, which is an AVX-512 register, or two or four smaller ones.
const LANES: usize = 16;

/// What a step reads.
pub(super) struct Sweep<'a> {
    pub(super) source: &'a [f32],
    pub(super) reach: &'a Reach,
    pub(super) still_s: &'a [f32],
    pub(super) still_t: &'a [f32],
    pub(super) loss: f32,
    /// Whether s follows the slope along x, and t the slope along y. The listing swaps the two.
    pub(super) along_slope: bool,
}

impl Sweep<'_> {
    pub(super) fn run(&self, dest: &mut [f32], tex_coords: &mut [Vec2]) {
        let rows = self.rows();
        let stride = self.stride();
        let vertices = self.still_s.len();
        let level = Level::new();

        let inner = &mut dest[stride..][..rows * stride];
        let band_rows = if self.reach.cells >= THREADS_FROM { ROWS_IN_A_BAND } else { rows };
        if band_rows < rows {
            let bands = inner
                .par_chunks_mut(band_rows * stride)
                .zip(tex_coords.par_chunks_mut(band_rows * vertices));
            bands.enumerate().for_each(|(band, (dest, tex_coords))| {
                dispatch!(level, simd => self.sweep_band(simd, band * band_rows, dest, tex_coords));
            });
        } else {
            dispatch!(level, simd => self.sweep_band(simd, 0, inner, tex_coords));
        }
        dispatch!(level, simd => self.finish_seams(simd, band_rows, dest, tex_coords));
    }

    /// Steps the rows from `first_row` that `dest` holds, and shifts all but the first and the
    /// last, whose slopes depend on other bands.
    #[inline(always)]
    fn sweep_band<S: Simd>(
        &self,
        simd: S,
        first_row: usize,
        dest: &mut [f32],
        tex_coords: &mut [Vec2],
    ) {
        let stride = self.stride();
        let vertices = self.still_s.len();
        for row in 0..dest.len() / stride {
            self.step_row(simd, first_row + row, &mut dest[row * stride..]);
            // The row below now has new heights on both sides, so it can be shifted.
            if row >= 2 {
                let y = first_row + row - 1;
                self.shift_row(
                    simd,
                    y,
                    y,
                    &dest[(row - 2) * stride..],
                    &mut tex_coords[(row - 1) * vertices..],
                );
            }
        }
    }

    /// Shifts the rows that the bands skipped, and the top row of vertices, which has no cells.
    #[inline(always)]
    fn finish_seams<S: Simd>(
        &self,
        simd: S,
        band_rows: usize,
        dest: &[f32],
        tex_coords: &mut [Vec2],
    ) {
        let rows = self.rows();
        let mut vertex_y = 0;
        let mut band_end = 0;
        while vertex_y <= rows {
            let y = vertex_y.min(rows - 1);
            self.shift_row(
                simd,
                y,
                vertex_y,
                &dest[y * self.stride()..],
                &mut tex_coords[vertex_y * self.still_s.len()..],
            );

            // From a band's first row, jump to its last.
            if vertex_y == band_end {
                band_end = (band_end + band_rows).min(rows);
            }
            vertex_y = (vertex_y + 1).max(band_end - 1);
        }
    }

    /// Computes the new heights of row `y`. `dest` starts at that row's left border cell.
    #[inline(always)]
    fn step_row<S: Simd>(&self, simd: S, y: usize, dest: &mut [f32]) {
        let cells = self.cells_of(y);
        let loss = self.loss;
        let [below, above, left, right] =
            self.neighbours(&self.source[y * self.stride()..], &cells);
        let dest = &mut dest[1..][cells];

        // Whole vectors first, and then the same sums for the cells that are left.
        let vectors = dest.len() / LANES;
        for vector in 0..vectors {
            let sum = load(simd, below, vector)
                + load(simd, above, vector)
                + load(simd, left, vector)
                + load(simd, right, vector);
            let result = sum * 0.5 - load(simd, dest, vector);
            (result - result * loss).store_array(&mut dest.as_chunks_mut().0[vector]);
        }
        for x in vectors * LANES..dest.len() {
            let result = (below[x] + above[x] + left[x] + right[x]) * 0.5 - dest[x];
            dest[x] = result - result * loss;
        }
    }

    /// Shifts the vertices of row `vertex_y` by the slopes of cell row `y`. `heights` starts at
    /// the row below that one.
    #[inline(always)]
    fn shift_row<S: Simd>(
        &self,
        simd: S,
        y: usize,
        vertex_y: usize,
        heights: &[f32],
        tex_coords: &mut [Vec2],
    ) {
        const SCALE: f32 = 1.0 / OFFSET_FACTOR;
        let cells = self.cells_of(y);
        let [below, above, left, right] = self.neighbours(heights, &cells);
        // s moves by `b - a` and t by `c - d`. The listing swaps the axes: s takes the slope along y.
        let [a, b, c, d] = if self.along_slope {
            [right, left, above, below]
        } else {
            [below, above, left, right]
        };
        let still_s = &self.still_s[cells.clone()];
        let still_t = self.still_t[vertex_y];

        let vectors = cells.len() / LANES;
        let pairs: &mut [f32] = bytemuck::cast_slice_mut(&mut tex_coords[cells.clone()]);
        // A vertex has an s and a t, so one vector of cells fills two vectors of `pairs`.
        for (vector, [low, high]) in (0..vectors).zip(pairs.as_chunks_mut().0.as_chunks_mut().0) {
            let s = ((load(simd, b, vector) - load(simd, a, vector)) * SCALE)
                .max(-MAX_OFFSET)
                .min(MAX_OFFSET);
            let t = ((load(simd, c, vector) - load(simd, d, vector)) * SCALE)
                .max(-MAX_OFFSET)
                .min(MAX_OFFSET);
            let (first, second) = (s + load(simd, still_s, vector)).interleave(t + still_t);
            first.store_array(low);
            second.store_array(high);
        }

        // The same for the cells after the last whole vector.
        let offset = |x: usize| {
            Vec2::new(b[x] - a[x], c[x] - d[x])
                .map(|slope| (slope * SCALE).clamp(-MAX_OFFSET, MAX_OFFSET))
        };
        for x in vectors * LANES..cells.len() {
            tex_coords[cells.start + x] = Vec2::new(still_s[x], still_t) + offset(x);
        }

        // The last cell also shifts the vertex at the right side.
        if cells.end == self.columns() && !cells.is_empty() {
            tex_coords[cells.end] =
                Vec2::new(self.still_s[cells.end], still_t) + offset(cells.len() - 1);
        }
    }

    /// The reached cells of a row, rounded outwards to whole vectors.
    #[inline(always)]
    fn cells_of(&self, y: usize) -> Range<usize> {
        let reached = self.reach.row(y);
        reached.start / LANES * LANES..reached.end.next_multiple_of(LANES).min(self.columns())
    }

    /// The heights below, above, left of and right of a run of cells.
    #[inline(always)]
    fn neighbours<'a>(&self, from_row_below: &'a [f32], cells: &Range<usize>) -> [&'a [f32]; 4] {
        // Rows of one known length let the compiler drop most of the bounds checks.
        let (below, rest) = from_row_below.split_at(self.stride());
        let (middle, rest) = rest.split_at(self.stride());
        let run = |row: &'a [f32], offset: usize| &row[offset..][..self.columns()][cells.clone()];
        [run(below, 1), run(&rest[..self.stride()], 1), run(middle, 0), run(middle, 2)]
    }

    fn rows(&self) -> usize {
        self.still_t.len() - 1
    }

    fn columns(&self) -> usize {
        self.still_s.len() - 1
    }

    fn stride(&self) -> usize {
        self.columns() + 2
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, run: &[f32], vector: usize) -> f32x16<S> {
    f32x16::load_array_ref(simd, &run.as_chunks().0[vector])
}
