//! One step over the grid: heights and texture coordinates in a single pass, in bands of rows.

use super::reach::Reach;
use crate::nodes::physics_ripple::OFFSET_FACTOR;
use glam::Vec2;
use multiversion::multiversion;
use rayon::prelude::*;
use std::ops::Range;

/// Reached cells. Below this, waking other threads costs more than it saves.
const THREADS_FROM: usize = 400_000;
const ROWS_IN_A_BAND: usize = 64;
/// Cells in one go: an AVX-512 register, or two or four smaller ones.
const LANES: usize = 16;

/// What a step reads.
pub(super) struct Sweep<'a> {
    pub(super) source: &'a [f32],
    pub(super) reach: &'a Reach,
    pub(super) still_s: &'a [f32],
    pub(super) still_t: &'a [f32],
    pub(super) loss: f32,
    pub(super) along_slope: bool,
}

impl Sweep<'_> {
    pub(super) fn run(&self, dest: &mut [f32], tex_coords: &mut [Vec2]) {
        let (rows, stride, vertices) = (self.still_t.len() - 1, self.stride(), self.still_s.len());
        let inner = &mut dest[stride..][..rows * stride];
        let band_rows = if self.reach.cells() >= THREADS_FROM { ROWS_IN_A_BAND } else { rows };
        if band_rows < rows {
            let bands = inner
                .par_chunks_mut(band_rows * stride)
                .zip(tex_coords.par_chunks_mut(band_rows * vertices));
            bands.enumerate().for_each(|(band, (dest, tex_coords))| {
                sweep_band(self, band * band_rows, dest, tex_coords)
            });
        } else {
            sweep_band(self, 0, inner, tex_coords);
        }
        finish_seams(self, band_rows, dest, tex_coords);
    }

    fn columns(&self) -> usize {
        self.still_s.len() - 1
    }

    fn stride(&self) -> usize {
        self.columns() + 2
    }

    /// The reached cells of a row, rounded outwards to whole vectors.
    #[inline(always)]
    fn cells_of(&self, y: usize) -> Range<usize> {
        let reached = self.reach.row(y);
        reached.start / LANES * LANES..reached.end.next_multiple_of(LANES).min(self.columns())
    }

    /// `dest` is row `y` with its border.
    #[inline(always)]
    fn step_row(&self, y: usize, dest: &mut [f32]) {
        let cells = self.cells_of(y);
        let around = Around::new(&self.source[y * self.stride()..], self.stride(), &cells);
        let (vectors, rest) = dest[1..][cells].as_chunks_mut::<LANES>();
        let step = |[a, b, c, d]: [f32; 4], past: f32| {
            let result = (a + b + c + d) / 2.0 - past;
            result - result * self.loss
        };
        for (dest, [a, b, c, d]) in vectors.iter_mut().zip(around.vectors()) {
            let mut next = *dest;
            for lane in 0..LANES {
                next[lane] = step([a[lane], b[lane], c[lane], d[lane]], next[lane]);
            }
            *dest = next;
        }
        for (dest, around) in rest.iter_mut().zip(around.rest()) {
            *dest = step(around, *dest);
        }
    }

    /// Shifts the vertices of row `vertex_y` by the slopes of cell row `y`. `heights` starts at
    /// the row below that one.
    #[inline(always)]
    fn shift_row(&self, y: usize, vertex_y: usize, heights: &[f32], tex_coords: &mut [Vec2]) {
        let (cells, columns, t) = (self.cells_of(y), self.columns(), self.still_t[vertex_y]);
        let mut around = Around::new(heights, self.stride(), &cells);
        if self.along_slope {
            let [a, b, c, d] = around.0;
            around.0 = [d, c, b, a];
        }
        let shift = |[a, b, c, d]: [f32; 4], s: f32| {
            Vec2::new(
                s + ((b - a) / OFFSET_FACTOR).clamp(-0.5, 0.5),
                t + ((c - d) / OFFSET_FACTOR).clamp(-0.5, 0.5),
            )
        };
        if cells.end == columns && !cells.is_empty() {
            let [a, b, c, d] = around.0;
            let last = cells.len() - 1;
            tex_coords[columns] = shift([a[last], b[last], c[last], d[last]], 1.0);
        }

        let (still, still_rest) = self.still_s[cells.clone()].as_chunks::<LANES>();
        let (vectors, rest) = tex_coords[cells].as_chunks_mut::<LANES>();
        for ((out, s), [a, b, c, d]) in vectors.iter_mut().zip(still).zip(around.vectors()) {
            shift_vector(out, [a, b, c, d], s, &shift);
        }
        for ((out, &s), around) in rest.iter_mut().zip(still_rest).zip(around.rest()) {
            *out = shift(around, s);
        }
    }
}

#[inline(always)]
fn shift_vector(
    out: &mut [Vec2; LANES],
    [a, b, c, d]: [&[f32; LANES]; 4],
    s: &[f32; LANES],
    shift: &impl Fn([f32; 4], f32) -> Vec2,
) {
    let mut shifted = [Vec2::ZERO; LANES];
    for lane in 0..LANES {
        shifted[lane] = shift([a[lane], b[lane], c[lane], d[lane]], s[lane]);
    }
    *out = shifted;
}

/// The heights below, above, left of and right of a run of cells.
struct Around<'a>([&'a [f32]; 4]);

impl<'a> Around<'a> {
    #[inline(always)]
    fn new(from_row_below: &'a [f32], stride: usize, cells: &Range<usize>) -> Self {
        let run = |offset: usize| &from_row_below[offset + cells.start..][..cells.len()];
        Self([run(1), run(2 * stride + 1), run(stride), run(stride + 2)])
    }

    #[inline(always)]
    fn vectors(&self) -> impl Iterator<Item = [&'a [f32; LANES]; 4]> {
        let [a, b, c, d] = self.0;
        let whole = |run: &'a [f32]| run.as_chunks::<LANES>().0.iter();
        whole(a).zip(whole(b)).zip(whole(c)).zip(whole(d)).map(|(((a, b), c), d)| [a, b, c, d])
    }

    #[inline(always)]
    fn rest(&self) -> impl Iterator<Item = [f32; 4]> {
        let [a, b, c, d] = self.0;
        let rest = |run: &'a [f32]| run.as_chunks::<LANES>().1.iter().copied();
        rest(a).zip(rest(b)).zip(rest(c)).zip(rest(d)).map(|(((a, b), c), d)| [a, b, c, d])
    }
}

/// Steps the rows from `first_row` that `dest` holds, and shifts all but the first and the last,
/// whose slopes depend on other bands.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512vbmi2", "x86_64+avx2"))]
fn sweep_band(sweep: &Sweep<'_>, first_row: usize, dest: &mut [f32], tex_coords: &mut [Vec2]) {
    let (stride, vertices) = (sweep.stride(), sweep.still_s.len());
    for row in 0..dest.len() / stride {
        sweep.step_row(first_row + row, &mut dest[row * stride..]);
        if row >= 2 {
            let y = first_row + row - 1;
            sweep.shift_row(
                y,
                y,
                &dest[(row - 2) * stride..],
                &mut tex_coords[(row - 1) * vertices..],
            );
        }
    }
}

/// Shifts the rows that the bands left, and the top row of vertices, which has no cells of its own.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512vbmi2", "x86_64+avx2"))]
fn finish_seams(sweep: &Sweep<'_>, band_rows: usize, dest: &[f32], tex_coords: &mut [Vec2]) {
    let (rows, stride, vertices) = (sweep.still_t.len() - 1, sweep.stride(), sweep.still_s.len());
    let seams =
        (0..rows).step_by(band_rows).flat_map(|first| [first, (first + band_rows).min(rows) - 1]);
    for vertex_y in seams.chain([rows]) {
        let y = vertex_y.min(rows - 1);
        sweep.shift_row(y, vertex_y, &dest[y * stride..], &mut tex_coords[vertex_y * vertices..]);
    }
}
