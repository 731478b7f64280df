//! The cells that a drop hits, and drops that are too large for the listing's tables.

use crate::translation::physics_ripple_sprite::{HALF_DEPTH, PhysicsRippleSprite};
use glam::Vec2;
use std::f64::consts::PI;
use std::ops::Range;

/// The listing keeps a table for good, and a large one would take gigabytes.
pub(super) const LARGEST_TABLE_RADIUS: i64 = 64;

/// One drop, measured in cells.
pub(super) struct Dent {
    cells: [usize; 2],
    center: [i64; 2],
    radius: i64,
}

impl Dent {
    /// `place` is a share of the grid's width and height.
    pub(super) fn new(cells: [usize; 2], place: Vec2, radius: i64) -> Self {
        let center = [0, 1].map(|axis| i64::from((place[axis] * cells[axis] as f32) as i32));
        Self { cells, center, radius }
    }

    pub(super) fn span(&self, axis: usize) -> Range<usize> {
        let clip = |cell: i64| cell.clamp(0, self.cells[axis] as i64) as usize;
        clip(self.center[axis] - self.radius)..clip(self.center[axis] + self.radius + 1)
    }

    /// The listing's drop, at a cost that is bounded by the size of the grid.
    pub(super) fn add_to(&self, listing: &mut PhysicsRippleSprite) {
        for (y, x) in self.span(1).flat_map(|y| self.span(0).map(move |x| (y, x))) {
            let (dx, dy) = (x as i64 - self.center[0], y as i64 - self.center[1]);
            let factor = ((dx * dx + dy * dy) as f64).sqrt() as f32 / self.radius as f32;
            if factor <= 1.0 {
                let coeff =
                    (-((f64::from(factor) * PI).cos() + 1.0) * f64::from(HALF_DEPTH)) as f32;
                listing.ripple_source[(y + 1) * (self.cells[0] + 2) + x + 1] +=
                    coeff * listing.depth_scale;
            }
        }
    }
}
