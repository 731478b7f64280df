//! The listing's inner loop on a tile of vertices at a time, written so that it vectorises.
//!
//! Ripples feed each other's output, and near a centre that magnifies an error many times over.
//! So every `f32` operation is the listing's, in its order, and the sine is still a double: only
//! libm's call is replaced, by a polynomial that almost always rounds to the same `f32`.

use crate::nodes::grid_mesh::Grid;
use crate::nodes::pge_ripple::RIPPLE_BASE_GAIN;
use crate::nodes::pge_ripple::ripple::{RippleData, RippleType, ccp_distance, clampf};
use glam::Vec2;
use multiversion::multiversion;
use std::array::from_fn;
use std::f64::consts::PI;

const TILE_WIDTH: usize = 8;
pub(super) const TILE_HEIGHT: usize = 8;
const LANES: usize = TILE_WIDTH * TILE_HEIGHT;

type Lanes = [f32; LANES];

/// Inner vertices, row by row. Lanes past the mesh's edge repeat the last one inside it.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(super) struct Tile {
    x: Lanes,
    y: Lanes,
    still_s: Lanes,
    still_t: Lanes,
}

impl Tile {
    pub(super) fn cover(grid: Grid, vertices: &[Vec2], still: &[Vec2]) -> Vec<Vec<Self>> {
        let tile = |column: usize, row: usize| {
            let index = |lane: usize| {
                (row + lane / TILE_WIDTH).min(grid.rows - 2) * grid.columns
                    + (column + lane % TILE_WIDTH).min(grid.columns - 2)
            };
            Self {
                x: from_fn(|lane| vertices[index(lane)].x),
                y: from_fn(|lane| vertices[index(lane)].y),
                still_s: from_fn(|lane| still[index(lane)].x),
                still_t: from_fn(|lane| still[index(lane)].y),
            }
        };
        let band = |row| {
            (1..grid.columns - 1).step_by(TILE_WIDTH).map(|column| tile(column, row)).collect()
        };
        (1..grid.rows - 1).step_by(TILE_HEIGHT).map(band).collect()
    }

    /// Rounding is monotonic, so no vertex's computed distance is less than the box's.
    #[inline(always)]
    fn is_within(&self, ripple: &RippleData) -> bool {
        let nearest = Vec2::new(
            clampf(ripple.center.x, self.x[0], self.x[LANES - 1]),
            clampf(ripple.center.y, self.y[0], self.y[LANES - 1]),
        );
        ccp_distance(ripple.center, nearest) <= ripple.current_radius
    }
}

/// One ripple in one frame, with what is the same for all vertices worked out once.
#[derive(Clone, Debug)]
pub(super) struct Push {
    ripple: RippleData,
    rubber_sine: f32,
    half_turns_per_point: f64,
    wavelength: f32,
    youth: f32,
    /// A vertex at exactly this distance from the centre is left alone: 0 under `fix_quirks`.
    spared: f32,
}

impl Push {
    pub(super) fn new(ripple: &RippleData, fix_quirks: bool) -> Self {
        let [radius, cycle, lifespan] =
            [ripple.radius, ripple.ripple_cycle, ripple.lifespan].map(f64::from);
        let is_rubber = ripple.ripple_type == RippleType::Rubber;
        Self {
            ripple: *ripple,
            rubber_sine: if is_rubber {
                (2.0 * PI * f64::from(ripple.runtime) / cycle).sin() as f32
            } else {
                0.0
            },
            half_turns_per_point: 2.0 * lifespan / (radius * cycle),
            wavelength: ripple.radius * ripple.ripple_cycle / ripple.lifespan,
            youth: 1.0 - ripple.runtime / ripple.lifespan,
            spared: if fix_quirks { 0.0 } else { -1.0 },
        }
    }

    #[inline(always)]
    fn apply(&self, tile: &Tile, s: &mut Lanes, t: &mut Lanes) {
        let RippleData { center, center_coordinate, current_radius, strength, .. } = self.ripple;

        let mut distance = [0.0; LANES];
        for (lane, distance) in distance.iter_mut().enumerate() {
            *distance = ccp_distance(center, Vec2::new(tile.x[lane], tile.y[lane]));
        }

        let mut wave = [self.rubber_sine; LANES];
        let sine = |behind_front: f32| sin_pi(f64::from(behind_front) * self.half_turns_per_point);
        match self.ripple.ripple_type {
            RippleType::Rubber => {}
            RippleType::Gel => {
                for (wave, distance) in wave.iter_mut().zip(&distance) {
                    *wave = sine(current_radius - distance) as f32;
                }
            }
            RippleType::Water => {
                for (wave, distance) in wave.iter_mut().zip(&distance) {
                    let fade = self.wavelength / (current_radius - distance);
                    let fade = if fade < 1.0 { fade } else { 1.0 };
                    *wave = (f64::from(fade * fade) * sine(current_radius - distance)) as f32;
                }
            }
        }

        for lane in 0..LANES {
            let (distance, pos) = (distance[lane], Vec2::new(s[lane], t[lane]));
            let from_center = ccp_distance(center_coordinate, pos);
            let correction = wave[lane]
                * (1.0 - distance / current_radius)
                * self.youth
                * RIPPLE_BASE_GAIN
                * strength
                / from_center;
            let pushed = pos + (pos - center_coordinate) * correction;
            let moves = (distance <= current_radius)
                & (distance != self.spared)
                & (from_center != self.spared);
            s[lane] = if moves { clampf(pushed.x, 0.0, 1.0) } else { pos.x };
            t[lane] = if moves { clampf(pushed.y, 0.0, 1.0) } else { pos.y };
        }
    }
}

/// Applies every push to one band of tiles, and writes the result into its `rows` of the grid.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512vbmi2", "x86_64+avx2"))]
pub(super) fn push_band(tiles: &[Tile], pushes: &[Push], rows: &mut [Vec2], columns: usize) {
    for (tile, first) in tiles.iter().zip((1..).step_by(TILE_WIDTH)) {
        let (mut s, mut t) = (tile.still_s, tile.still_t);
        for push in pushes {
            if tile.is_within(&push.ripple) {
                push.apply(tile, &mut s, &mut t);
            }
        }

        let mut pairs = [Vec2::ZERO; LANES];
        for (lane, pair) in pairs.iter_mut().enumerate() {
            *pair = Vec2::new(s[lane], t[lane]);
        }
        for (row, pairs) in rows.chunks_exact_mut(columns).zip(pairs.as_chunks::<TILE_WIDTH>().0) {
            let inner = &mut row[first..columns - 1];
            match inner.first_chunk_mut() {
                Some(whole) => *whole = *pairs,
                None => inner.copy_from_slice(&pairs[..inner.len()]),
            }
        }
    }
}

/// `sin(pi * x)` to within 1e-13, with no branch and no fused multiply-add, so every CPU agrees.
#[inline(always)]
fn sin_pi(x: f64) -> f64 {
    // Adding this rounds to a whole number, whose parity lands in the lowest bit.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    // A Chebyshev fit of sin(pi r) / r in r squared, for r within a half of zero.
    const C: [f64; 7] = [
        3.141_592_653_589_636,
        -5.167_712_779_988_052,
        2.550_164_035_911_053,
        -0.599_264_434_009_144_2,
        0.082_144_795_239_814_27,
        -0.007_364_007_514_569_213,
        0.000_447_494_838_976_945_6,
    ];
    let rounded = x + ROUNDER;
    let r = x - (rounded - ROUNDER);
    let signed = f64::from_bits(r.to_bits() ^ (rounded.to_bits() << 63));
    let (r2, r4) = (r * r, (r * r) * (r * r));
    signed
        * ((C[0] + C[1] * r2) + r4 * ((C[2] + C[3] * r2) + r4 * ((C[4] + C[5] * r2) + r4 * C[6])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_polynomial_is_a_sine() {
        for x in (-30_000..30_000).map(|i| f64::from(i) * 0.001_037) {
            assert!((sin_pi(x) - (PI * x).sin()).abs() < 1e-13, "at {x}");
        }
    }
}
