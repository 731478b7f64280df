//! The water's triangles.
//!
//! A software renderer shades blocks of pixels, so a tall triangle that is one column wide costs
//! several times its area. Only a band at the surface has every column, and the body has a few.

use cocos_water::{Vec2, Vec3, Vec4};

/// The points between two of the body's columns.
const BODY_SPACING: f32 = 36.0;
/// The mirror lies at the mean height over this many points either way. One that followed every
/// wave would bend a hull's image twice as much as the wave.
const MIRROR_REACH: f32 = 150.0;
/// Foam is as thick as the water is steep, so it would pinch at the flat bottom of a sharp trough.
/// There it takes the steepness of the flanks, which are looked for this many points either way.
const FOAM_REACH: f32 = 20.0;
/// The slopes between which a trough's flanks go from gentle to sharp.
const SHARP: [f32; 2] = [0.2, 0.35];

/// A triangle strip, with the attributes that `surface.vert` explains.
#[derive(Default)]
pub(super) struct Strip {
    pub(super) positions: Vec<Vec2>,
    pub(super) surface: Vec<Vec4>,
    pub(super) mirror_and_flanks: Vec<Vec2>,
}

impl Strip {
    fn add_column(&mut self, x: f32, ends: [f32; 2], surface: Vec3, smooth: Vec3) {
        self.positions.extend(ends.map(|y| Vec2::new(x, y)));
        self.surface.extend([Vec4::new(surface.x, surface.y, smooth.x, smooth.y); 2]);
        self.mirror_and_flanks.extend([Vec2::new(smooth.z, surface.z); 2]);
    }
}

/// The body and the band, for columns that are `dx` apart from `origin` and reach up to `tops`.
///
/// The band is `band` points deep at least. It has a `pixel` more at each end, to soften the
/// surface and to leave no crack over the body.
pub(super) fn strips(origin: Vec2, dx: f32, tops: &[f32], band: f32, pixel: f32) -> [Strip; 2] {
    let last = tops.len() - 1;
    let columns = |points: f32| ((points / dx.abs()).round() as usize).clamp(1, last);
    let around = |i: usize, reach: usize| &tops[i.saturating_sub(reach)..=(i + reach).min(last)];
    let mean = |tops: &[f32]| {
        (tops.iter().map(|&top| f64::from(top)).sum::<f64>() / tops.len() as f64) as f32
    };
    let stride = columns(BODY_SPACING);
    let smooth = |i: usize| {
        let near = around(i, stride.div_ceil(2));
        let slope = (near[near.len() - 1] - near[0]) / ((near.len() - 1) as f32 * dx);
        Vec3::new(mean(near), slope, mean(around(i, columns(MIRROR_REACH))))
    };
    let slope = |i: usize| (tops[(i + 1).min(last)] - tops[i.saturating_sub(1)]) / (2.0 * dx);
    let flanks = |i: usize| {
        let reach = columns(FOAM_REACH).min(16);
        let [left, right] = [i.saturating_sub(reach)..=i, i..=(i + reach).min(last)]
            .map(|side| side.map(|i| slope(i).abs()).fold(0.0, f32::max));
        let both = left.min(right);
        both * ((both - SHARP[0]) / (SHARP[1] - SHARP[0])).clamp(0.0, 1.0)
    };

    let hem = (tops.iter().copied().fold(f32::MAX, f32::min) - band).max(origin.y);
    let knots: Vec<_> = (0..last).step_by(stride).chain([last]).map(|i| (i, smooth(i))).collect();
    let [mut body, mut surface] = [Strip::default(), Strip::default()];
    for &(i, smooth) in &knots {
        let x = origin.x + i as f32 * dx;
        body.add_column(x, [origin.y, hem], Vec3::X * (hem + band), smooth);
    }
    for (i, &top) in tops.iter().enumerate() {
        let knot = (i / stride).min(knots.len() - 2);
        let [(from, left), (to, right)] = [knots[knot], knots[knot + 1]];
        surface.add_column(
            origin.x + i as f32 * dx,
            [hem - pixel, top + pixel].map(|y| y.max(origin.y)),
            Vec3::new(top, slope(i), flanks(i)),
            left.lerp(right, (i - from) as f32 / (to - from) as f32),
        );
    }
    [body, surface]
}
