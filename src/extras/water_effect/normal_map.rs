//! The built-in normal map: a sum of sine waves, each a whole number of times across, so it tiles.

use cocos_water::{Random, Result, Sampling, Texture, Vec2};
use std::f32::consts::{PI, TAU};
use std::sync::OnceLock;

const SIDE: u32 = 96;
const WAVES: usize = 28;
/// The refraction formula moves the image by 0.15 of the slope, so the swell must be gentle.
const SLOPE_OF_A_WAVE: f32 = 0.017;

pub(super) fn built_in() -> Result<Texture> {
    static MAP: OnceLock<Texture> = OnceLock::new();
    if let Some(map) = MAP.get() {
        return Ok(map.clone());
    }
    let map = Texture::from_rgb(SIDE, SIDE, &pixels())?.with_sampling(Sampling::Repeating);
    Ok(MAP.get_or_init(|| map).clone())
}

fn pixels() -> Vec<u8> {
    let mut random = Random::new(2015);
    // Per wave: crests across the tile, slope and phase. Shorter waves are flatter.
    let waves: [(Vec2, Vec2, f32); WAVES] = std::array::from_fn(|index| {
        let length = 3.0 + 0.33 * index as f32;
        let crests = (Vec2::from_angle(index as f32 * 2.4) * length).round();
        (
            crests,
            crests.normalize() * SLOPE_OF_A_WAVE * (4.0 / length).powf(0.8),
            random.minus1_1() * PI,
        )
    });
    let pixel = |index: u32| {
        let place = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) / SIDE as f32;
        let slope: Vec2 = waves
            .iter()
            .map(|&(crests, slope, phase)| slope * (TAU * crests.dot(place) + phase).cos())
            .sum();
        (-slope).extend(1.0).normalize().to_array().map(|axis| ((axis + 1.0) * 127.5).round() as u8)
    };
    (0..SIDE * SIDE).flat_map(pixel).collect()
}
