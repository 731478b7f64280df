//! The water's triangles.
//!
//! A software renderer shades blocks of pixels, so a tall triangle that is one column wide costs
//! several times its area. So only a thin strip at the surface, the band, has every column. The strip
//! below it, the body, has only a few.

use cocos_water::{Vec2, Vec3, Vec4};
use std::ops::RangeInclusive;

/// The distance between two of the body's columns, in points.
const BODY_SPACING: f32 = 36.0;
/// Scenery is mirrored in a smoothed surface, which is averaged over this many points either way. In the
/// true surface, each wave would bend a boat's reflection by twice the wave's height.
const MIRROR_REACH: f32 = 150.0;
/// Foam is thicker on steeper water, so it would vanish at the flat bottom of a sharp trough. To avoid
/// that, it also uses the steepness of the flanks: the water within this many points on either side.
const FOAM_REACH: f32 = 20.0;
/// However close the columns are, no more than this many are looked at on each side.
const MOST_FOAM_COLUMNS: usize = 16;
/// The slopes between which a trough's flanks go from gentle to sharp.
const GENTLE: f32 = 0.2;
const SHARP: f32 = 0.35;

/// A triangle strip, with the attributes that `surface.vert` explains.
#[derive(Default)]
pub(super) struct Strip {
    pub(super) positions: Vec<Vec2>,
    pub(super) surface: Vec<Vec4>,
    pub(super) mirror_and_flanks: Vec<Vec2>,
}

impl Strip {
    fn add_column(&mut self, x: f32, ends: [f32; 2], exact: Exact, smooth: Smooth) {
        self.positions.extend(ends.map(|y| Vec2::new(x, y)));
        self.surface.extend([Vec4::new(exact.top, exact.slope, smooth.top, smooth.slope); 2]);
        self.mirror_and_flanks.extend([Vec2::new(smooth.mirror, exact.flanks); 2]);
    }
}

#[derive(Default)]
pub(super) struct Strips {
    pub(super) body: Strip,
    pub(super) band: Strip,
}

/// The surface at one column.
#[derive(Clone, Copy)]
struct Exact {
    top: f32,
    slope: f32,
    /// The steepness of the trough that the column is in; see `Surface::flanks`.
    flanks: f32,
}

/// The surface around a column, without its small waves.
#[derive(Clone, Copy)]
struct Smooth {
    top: f32,
    slope: f32,
    /// The y of the mirror.
    mirror: f32,
}

impl Smooth {
    fn lerp(self, to: Self, share: f32) -> Self {
        let from = Vec3::new(self.top, self.slope, self.mirror);
        let mixed = from.lerp(Vec3::new(to.top, to.slope, to.mirror), share);
        Self { top: mixed.x, slope: mixed.y, mirror: mixed.z }
    }
}

/// One of the body's columns.
#[derive(Clone, Copy)]
struct Knot {
    column: usize,
    smooth: Smooth,
}

/// The line through the tops of columns that are `dx` apart.
struct Surface<'a> {
    tops: &'a [f32],
    dx: f32,
}

impl Surface<'_> {
    fn last(&self) -> usize {
        self.tops.len() - 1
    }

    /// The number of columns that span this distance, and at least one.
    fn columns_in(&self, points: f32) -> usize {
        ((points / self.dx.abs()).round() as usize).clamp(1, self.last())
    }

    fn around(&self, column: usize, reach: usize) -> &[f32] {
        &self.tops[column.saturating_sub(reach)..=(column + reach).min(self.last())]
    }

    fn knot(&self, column: usize) -> Knot {
        let near = self.around(column, self.columns_in(BODY_SPACING).div_ceil(2));
        let slope = (near[near.len() - 1] - near[0]) / ((near.len() - 1) as f32 * self.dx);
        let mirror = mean(self.around(column, self.columns_in(MIRROR_REACH)));
        Knot { column, smooth: Smooth { top: mean(near), slope, mirror } }
    }

    fn slope(&self, column: usize) -> f32 {
        let left = self.tops[column.saturating_sub(1)];
        let right = self.tops[(column + 1).min(self.last())];
        (right - left) / (2.0 * self.dx)
    }

    fn steepest(&self, columns: RangeInclusive<usize>) -> f32 {
        columns.map(|column| self.slope(column).abs()).fold(0.0, f32::max)
    }

    /// The steepness of the gentler side of a column. It is 0 unless both sides are steep.
    fn flanks(&self, column: usize) -> f32 {
        let reach = self.columns_in(FOAM_REACH).min(MOST_FOAM_COLUMNS);
        let left = self.steepest(column.saturating_sub(reach)..=column);
        let right = self.steepest(column..=(column + reach).min(self.last()));
        let both = left.min(right);
        both * ((both - GENTLE) / (SHARP - GENTLE)).clamp(0.0, 1.0)
    }
}

fn mean(tops: &[f32]) -> f32 {
    (tops.iter().map(|&top| f64::from(top)).sum::<f64>() / tops.len() as f64) as f32
}

/// The body and the band, for columns that are `dx` apart from `origin` and reach up to `tops`.
///
/// The band is at least `band_depth` points deep. It reaches one `pixel` higher, to soften the surface, and
/// one `pixel` lower, to leave no crack above the body.
pub(super) fn strips(origin: Vec2, dx: f32, tops: &[f32], band_depth: f32, pixel: f32) -> Strips {
    let surface = Surface { tops, dx };
    let last = surface.last();
    let stride = surface.columns_in(BODY_SPACING);
    let knots: Vec<Knot> =
        (0..last).step_by(stride).chain([last]).map(|column| surface.knot(column)).collect();
    // The y at which the band meets the body.
    let hem = (tops.iter().copied().fold(f32::MAX, f32::min) - band_depth).max(origin.y);
    let mut strips = Strips::default();

    // To the shader, all of the body lies at least a band's depth under a flat surface.
    let flat = Exact { top: hem + band_depth, slope: 0.0, flanks: 0.0 };
    for knot in &knots {
        let x = origin.x + knot.column as f32 * dx;
        strips.body.add_column(x, [origin.y, hem], flat, knot.smooth);
    }

    // The band blends the knots on either side, as the body's triangles do, so the two agree.
    for (column, &top) in tops.iter().enumerate() {
        let knot = (column / stride).min(knots.len() - 2);
        let left = knots[knot];
        let right = knots[knot + 1];
        let share = (column - left.column) as f32 / (right.column - left.column) as f32;
        strips.band.add_column(
            origin.x + column as f32 * dx,
            [hem - pixel, top + pixel].map(|y| y.max(origin.y)),
            Exact { top, slope: surface.slope(column), flanks: surface.flanks(column) },
            left.smooth.lerp(right.smooth, share),
        );
    }
    strips
}
