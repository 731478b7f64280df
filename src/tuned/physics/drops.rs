//! Drops of any radius and depth, at a cost that is bounded by the size of the grid.

use crate::translation::physics_ripple_sprite::HALF_DEPTH;
use glam::Vec2;
use std::collections::BTreeMap;
use std::f64::consts::PI;
use std::ops::Range;

/// A table is kept for good, and a large one would take gigabytes.
pub(crate) const LARGEST_TABLE_RADIUS: i64 = 64;

/// One drop, measured in cells.
pub(crate) struct Dent {
    cells: [usize; 2],
    center: [i64; 2],
    radius: i64,
    depth_scale: f32,
}

impl Dent {
    /// `place` is a share of the grid's width and height.
    pub(crate) fn new(cells: [usize; 2], place: Vec2, radius: i64, depth: f32) -> Self {
        let center = [0, 1].map(|axis| i64::from((place[axis] * cells[axis] as f32) as i32));
        Self { cells, center, radius, depth_scale: depth / (2.0 * HALF_DEPTH) }
    }

    pub(super) fn columns(&self) -> Range<usize> {
        self.span(0)
    }

    pub(super) fn rows(&self) -> Range<usize> {
        self.span(1)
    }

    fn span(&self, axis: usize) -> Range<usize> {
        let clip = |cell: i64| cell.clamp(0, self.cells[axis] as i64) as usize;
        clip(self.center[axis] - self.radius)..clip(self.center[axis] + self.radius + 1)
    }
}

/// The shapes of the small drops so far, by radius.
#[derive(Clone, Debug, Default)]
pub(crate) struct Drops(BTreeMap<i64, Vec<f32>>);

impl Drops {
    pub(crate) fn add(&mut self, dent: &Dent, heights: &mut [f32]) {
        let radius = dent.radius;
        let table = (radius <= LARGEST_TABLE_RADIUS).then(|| {
            &*self.0.entry(radius).or_insert_with(|| {
                let row = |y| (-radius..=radius).map(move |x| ripple_coeff(x, y, radius));
                (-radius..=radius).flat_map(row).collect()
            })
        });
        for y in dent.rows() {
            for x in dent.columns() {
                let (dx, dy) = (x as i64 - dent.center[0], y as i64 - dent.center[1]);
                let coeff = match table {
                    Some(table) => table[((dy + radius) * (radius * 2 + 1) + dx + radius) as usize],
                    None => ripple_coeff(dx, dy, radius),
                };
                heights[(y + 1) * (dent.cells[0] + 2) + x + 1] += coeff * dent.depth_scale;
            }
        }
    }
}

fn ripple_coeff(dx: i64, dy: i64, radius: i64) -> f32 {
    let distance = ((dx * dx + dy * dy) as f64).sqrt() as f32;
    if distance > radius as f32 {
        return 0.0;
    }
    (-((f64::from(distance / radius as f32) * PI).cos() + 1.0) * f64::from(HALF_DEPTH)) as f32
}
