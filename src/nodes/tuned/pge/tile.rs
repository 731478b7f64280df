//! The listing's inner loop on a tile of vertices at a time, in SIMD vectors.
//!
//! Each ripple works on the previous one's output, and near a centre that magnifies an error many times
//! over. So every `f32` operation is the listing's, in its order, and the sine is still a double: only
//! libm's call is replaced, by a polynomial that almost always rounds to the same `f32`.

use super::Rules;
use crate::base::{Engine, Vec2};
use crate::nodes::tuned::grid_mesh::Grid;
use crate::translation::pge_ripple_sprite::{
    PgeRippleSprite, RIPPLE_BASE_GAIN, RippleData, RippleType,
};
use crate::translation::{ccp_clamp, ccp_distance};
use fearless_simd::{f32x16, f64x8, prelude::*};
use std::array::from_fn;
use std::f64::consts::{FRAC_1_PI, PI};

const TILE_WIDTH: usize = 8;
pub(super) const TILE_HEIGHT: usize = 8;
const LANES: usize = TILE_WIDTH * TILE_HEIGHT;

/// The number of `f32x16` vectors in a tile.
const VECTORS: usize = LANES / 16;

type Lanes = [f32; LANES];

/// A block of the mesh's inner vertices, row by row. Lanes past the mesh's edge repeat the last inner
/// vertex.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(super) struct Tile {
    x: Lanes,
    y: Lanes,
    still_s: Lanes,
    still_t: Lanes,
}

impl Tile {
    /// Covers the inner vertices with tiles: one band of tiles for every `TILE_HEIGHT` rows.
    pub(super) fn cover(grid: Grid, vertices: &[Vec2], still: &[Vec2]) -> Vec<Vec<Self>> {
        let mut bands = Vec::new();
        for row in (1..grid.rows - 1).step_by(TILE_HEIGHT) {
            let columns = (1..grid.columns - 1).step_by(TILE_WIDTH);
            bands
                .push(columns.map(|column| Self::at(column, row, grid, vertices, still)).collect());
        }
        bands
    }

    /// The tile whose bottom-left vertex is in this column and row.
    fn at(column: usize, row: usize, grid: Grid, vertices: &[Vec2], still: &[Vec2]) -> Self {
        let index: [usize; LANES] = from_fn(|lane| {
            let x = (column + lane % TILE_WIDTH).min(grid.columns - 2);
            let y = (row + lane / TILE_WIDTH).min(grid.rows - 2);
            y * grid.columns + x
        });
        Self {
            x: from_fn(|lane| vertices[index[lane]].x),
            y: from_fn(|lane| vertices[index[lane]].y),
            still_s: from_fn(|lane| still[index[lane]].x),
            still_t: from_fn(|lane| still[index[lane]].y),
        }
    }

    /// Whether the ripple reaches the tile's bounding box. Rounding is monotonic, so no vertex's
    /// computed distance is less than the box's.
    #[inline(always)]
    fn is_within(&self, ripple: &RippleData) -> bool {
        let bottom_left = Vec2::new(self.x[0], self.y[0]);
        let top_right = Vec2::new(self.x[LANES - 1], self.y[LANES - 1]);
        let nearest = ccp_clamp(ripple.center, bottom_left, top_right);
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
    /// The fraction of the lifespan that is left.
    youth: f32,
    max: Vec2,
    /// Whether the angle and the sine are rounded to `f32`, as on cocos2d-iphone.
    is_single_precision: bool,
    /// A vertex at exactly this distance from the centre, on the mesh or on the texture, is left alone. It is
    /// 0 to spare the centre, or -1 to spare nothing. A number needs no branch in the loop, as a flag would.
    spared_distance: f32,
}

impl Push {
    pub(super) fn new(translation: &PgeRippleSprite, mut ripple: RippleData, rules: Rules) -> Self {
        if rules.flips_centres {
            ripple.center_coordinate.y = translation.texture.max_t() - ripple.center_coordinate.y;
        }
        let is_single_precision = translation.engine == Engine::Cocos2dIphone;
        let radius = f64::from(ripple.radius);
        let cycle = f64::from(ripple.ripple_cycle);
        let lifespan = f64::from(ripple.lifespan);
        let angle = 2.0 * PI * f64::from(ripple.runtime) / cycle;
        Self {
            ripple,
            rubber_sine: match ripple.ripple_type {
                RippleType::Rubber if is_single_precision => (angle as f32).sin(),
                RippleType::Rubber => angle.sin() as f32,
                RippleType::Gel | RippleType::Water => 0.0,
            },
            max: Vec2::new(translation.texture.max_s(), translation.texture.max_t()),
            is_single_precision,
            half_turns_per_point: 2.0 * lifespan / (radius * cycle),
            wavelength: ripple.radius * ripple.ripple_cycle / ripple.lifespan,
            youth: 1.0 - ripple.runtime / ripple.lifespan,
            spared_distance: if rules.spares_centre { 0.0 } else { -1.0 },
        }
    }

    /// Shifts the tile's texture coordinates, `pos`, by this ripple. Each short stage runs on all of
    /// the tile's vectors, so that the CPU can overlap them.
    #[inline(always)]
    fn apply<S: Simd>(&self, simd: S, tile: &Tile, pos: &mut [[f32x16<S>; 2]; VECTORS]) {
        let RippleData { center, center_coordinate, current_radius, strength, .. } = self.ripple;
        let one = f32x16::splat(simd, 1.0);

        // The distance from the centre to each vertex, in the mesh's units.
        let mut distance = [one; VECTORS];
        for (vector, distance) in distance.iter_mut().enumerate() {
            *distance = length(
                load(simd, &tile.x, vector) - center.x,
                load(simd, &tile.y, vector) - center.y,
            );
        }

        let mut correction = self.wave(simd, &distance);

        // The distance from the centre to each texture coordinate, which earlier ripples may have moved.
        let mut from_center = [one; VECTORS];
        for (from_center, [s, t]) in from_center.iter_mut().zip(&*pos) {
            *from_center = length(*s - center_coordinate.x, *t - center_coordinate.y);
        }

        // The wave fades towards its front, and with age.
        for (correction, &distance) in correction.iter_mut().zip(&distance) {
            *correction = *correction
                * (one - distance / current_radius)
                * self.youth
                * RIPPLE_BASE_GAIN
                * strength;
        }

        // Dividing by `from_center` normalises the vector from the centre, which the last loop scales.
        for ((correction, &distance), &from_center) in
            correction.iter_mut().zip(&distance).zip(&from_center)
        {
            let moves = distance.simd_le(current_radius)
                & distance.simd_ne(self.spared_distance)
                & from_center.simd_ne(self.spared_distance);
            // The other vertices get a correction of zero. Skipping them would need masked stores, which
            // are slow on some CPUs.
            *correction = moves.select(*correction / from_center, f32x16::splat(simd, 0.0));
        }

        for ([s, t], &correction) in pos.iter_mut().zip(&correction) {
            *s = clamp_to_picture(*s + (*s - center_coordinate.x) * correction, self.max.x);
            *t = clamp_to_picture(*t + (*t - center_coordinate.y) * correction, self.max.y);
        }
    }

    /// The height of the wave at each distance from the centre.
    #[inline(always)]
    fn wave<S: Simd>(&self, simd: S, distance: &[f32x16<S>; VECTORS]) -> [f32x16<S>; VECTORS] {
        let mut wave = [f32x16::splat(simd, self.rubber_sine); VECTORS];
        if self.ripple.ripple_type == RippleType::Rubber {
            return wave;
        }
        let front = f32x16::splat(simd, self.ripple.current_radius);

        // The phase behind the front, in half turns. Each vector of 16 floats becomes two of 8 doubles.
        let mut sine = [[f64x8::splat(simd, 0.0); 2]; VECTORS];
        for (sine, &distance) in sine.iter_mut().zip(distance) {
            let (low, high) = (front - distance).widen();
            let mut low = low * self.half_turns_per_point;
            let mut high = high * self.half_turns_per_point;
            if self.is_single_precision {
                (low, high) = round_to_f32(low * PI, high * PI);
                low *= FRAC_1_PI;
                high *= FRAC_1_PI;
            }
            *sine = [fold(low), fold(high)];
        }
        for sine in sine.as_flattened_mut() {
            *sine = sin_pi(*sine);
        }
        if self.is_single_precision {
            for [low, high] in &mut sine {
                (*low, *high) = round_to_f32(*low, *high);
            }
        }

        // Water fades from one wavelength behind the front. Gel does not.
        if self.ripple.ripple_type == RippleType::Water {
            for ([low, high], &distance) in sine.iter_mut().zip(distance) {
                let fade = (f32x16::splat(simd, self.wavelength) / (front - distance)).min(1.0);
                let (fade_low, fade_high) = (fade * fade).widen();
                *low *= fade_low;
                *high *= fade_high;
            }
        }

        for (wave, &[low, high]) in wave.iter_mut().zip(&sine) {
            *wave = low.narrow(high);
        }
        wave
    }
}

/// Applies every push to one band of tiles, and writes the result into its `rows` of the grid. Like all
/// that it calls, it is inlined into a `dispatch!`, which compiles it for each SIMD level.
#[inline(always)]
pub(super) fn push_band<S: Simd>(
    simd: S,
    tiles: &[Tile],
    pushes: &[Push],
    rows: &mut [Vec2],
    columns: usize,
) {
    for (tile, first) in tiles.iter().zip((1..).step_by(TILE_WIDTH)) {
        let mut pos = [[f32x16::splat(simd, 0.0); 2]; VECTORS];
        for (vector, pos) in pos.iter_mut().enumerate() {
            *pos = [load(simd, &tile.still_s, vector), load(simd, &tile.still_t, vector)];
        }
        for push in pushes {
            if tile.is_within(&push.ripple) {
                push.apply(simd, tile, &mut pos);
            }
        }

        // A vector covers two rows of the tile. Interleaving its s and t gives those rows as `Vec2`s.
        let mut tile_rows = [[Vec2::ZERO; TILE_WIDTH]; TILE_HEIGHT];
        for ([lower, upper], &[s, t]) in tile_rows.as_chunks_mut().0.iter_mut().zip(&pos) {
            let (first, second) = s.interleave(t);
            *lower = bytemuck::cast(first.to_array());
            *upper = bytemuck::cast(second.to_array());
        }
        for (row, pairs) in rows.chunks_exact_mut(columns).zip(&tile_rows) {
            // A copy of a known length is the fast one. Only the last tile can be narrower.
            let inner = &mut row[first..columns - 1];
            match inner.first_chunk_mut() {
                Some(whole) => *whole = *pairs,
                None => inner.copy_from_slice(&pairs[..inner.len()]),
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes, vector: usize) -> f32x16<S> {
    f32x16::load_array_ref(simd, &lanes.as_chunks().0[vector])
}

#[inline(always)]
fn length<S: Simd>(x: f32x16<S>, y: f32x16<S>) -> f32x16<S> {
    (x * x + y * y).sqrt()
}

/// Clamps to `0..=max`. As in `ccpClamp`, NaN becomes `max`. An unshifted coordinate is already in range.
#[inline(always)]
fn clamp_to_picture<S: Simd>(coordinate: f32x16<S>, max: f32) -> f32x16<S> {
    coordinate.simd_lt(max).select(coordinate, f32x16::splat(coordinate.simd, max)).max(0.0)
}

#[inline(always)]
fn round_to_f32<S: Simd>(low: f64x8<S>, high: f64x8<S>) -> (f64x8<S>, f64x8<S>) {
    low.narrow(high).widen()
}

/// Range reduction: returns the `r` from -0.5 to 0.5 for which `sin(pi * r)` equals `sin(pi * x)`.
#[inline(always)]
fn fold<S: Simd>(x: f64x8<S>) -> f64x8<S> {
    // Adding this rounds to a whole number, whose parity lands in the lowest bit.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    let rounded = x + ROUNDER;
    let remainder = x - (rounded - ROUNDER);
    // After an odd number of half turns the sine is negated, so the parity goes into the sign bit.
    let sign = rounded.to_bits() << 63;
    f64x8::from_bits(remainder.to_bits() ^ sign)
}

/// `sin(pi * r)` to within 1e-13, for `r` from -0.5 to 0.5.
#[inline(always)]
fn sin_pi<S: Simd>(r: f64x8<S>) -> f64x8<S> {
    // A Chebyshev fit of sin(pi r) / r in r squared. The first term is the fit's, and so not quite pi.
    const C: [f64; 7] = [
        PI - 1.572e-13,
        -5.167_712_779_988_052,
        2.550_164_035_911_053,
        -0.599_264_434_009_144_2,
        0.082_144_795_239_814_27,
        -0.007_364_007_514_569_213,
        0.000_447_494_838_976_945_6,
    ];
    let r2 = r * r;
    let mut sum = r2.mul_add(C[6], C[5]);
    for &coefficient in C[..5].iter().rev() {
        sum = sum.mul_add(r2, coefficient);
    }
    r * sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_polynomial_is_a_sine() {
        for x in (-30_000..30_000).map(|i| f64::from(i) * 0.001_037) {
            let sine = fearless_simd::dispatch!(fearless_simd::Level::new(), simd => sin_pi(fold(f64x8::splat(simd, x)))[0]);
            assert!((sine - (PI * x).sin()).abs() < 1e-13, "at {x}");
        }
    }
}
