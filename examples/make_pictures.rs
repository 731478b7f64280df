//! Paints the pictures in `assets/pictures`, at 1x and 2x: `cargo run --release --example make_pictures`.
//! An argument names another folder to write to.

use cocos_water::{Random, Vec2, Vec3, Vec4};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, RgbImage, Rgba, RgbaImage};
use std::{error::Error, f32::consts::PI, fs::File, path::Path, path::PathBuf};

const STAGE: Vec2 = Vec2::new(720.0, 480.0);
/// Where the lake mirrors the sun.
const SUN: Vec2 = Vec2::new(390.0, 186.0);

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).map_or(PathBuf::from("assets/pictures"), PathBuf::from);
    normals().save(folder.join("normals.png"))?;
    for (suffix, scale) in [("", 1.0), ("@2x", 2.0)] {
        save_flat(&folder.join(format!("grid{suffix}.png")), scale, grid)?;
        save_flat(&folder.join(format!("night{suffix}.png")), scale, night)?;
    }
    let pebbles = scatter_pebbles();
    for (suffix, scale) in [("", 1.0), ("@2x", 2.0)] {
        let save_jpeg = |name: &str, picture: RgbaImage| -> Result<(), Box<dyn Error>> {
            let file = File::create(folder.join(format!("{name}{suffix}.jpg")))?;
            Ok(JpegEncoder::new_with_quality(file, 84)
                .encode_image(&DynamicImage::from(picture).into_rgb8())?)
        };
        save_jpeg("pool", paint(STAGE, scale, |at| pool(at).extend(1.0)))?;
        save_jpeg("tiles", paint(STAGE, scale, |at| tiles(at).extend(1.0)))?;
        save_jpeg("pond", paint(STAGE, scale, |at| pond(&pebbles, at).extend(1.0)))?;
        save_jpeg("lake", paint(STAGE, scale, |at| lake(at).extend(1.0)))?;
        save_jpeg("shore", paint(STAGE, scale, |at| shore(at).extend(1.0)))?;
        paint(Vec2::new(128.0, 64.0), scale, fish)
            .save(folder.join(format!("fish{suffix}.png")))?;
        paint(Vec2::new(216.0, 112.0), scale, sheet)
            .save(folder.join(format!("sheet{suffix}.png")))?;
    }
    Ok(())
}

/// Saves a stage of flat colours, which a PNG holds sharply and in few bytes.
fn save_flat(path: &Path, scale: f32, color: fn(Vec2) -> Vec3) -> Result<(), Box<dyn Error>> {
    let picture = DynamicImage::from(paint(STAGE, scale, |at| color(at).extend(1.0))).into_rgb8();
    let file = File::create(path)?;
    let encoder = PngEncoder::new_with_quality(file, CompressionType::Best, FilterType::Adaptive);
    Ok(picture.write_with_encoder(encoder)?)
}

/// Samples `color`, a function of a place in points with y down, three by three times a point.
fn paint(size: Vec2, scale: f32, color: impl Fn(Vec2) -> Vec4) -> RgbaImage {
    let side = (3.0 / scale).ceil() as u32;
    RgbaImage::from_fn((size.x * scale) as u32, (size.y * scale) as u32, |x, y| {
        let within = |sample| {
            (Vec2::new((sample % side) as f32, (sample / side) as f32) + 0.5) / side as f32
        };
        let samples = (0..side * side)
            .map(|sample| color((Vec2::new(x as f32, y as f32) + within(sample)) / scale));
        let mean = samples.sum::<Vec4>() / (side * side) as f32;
        Rgba(mean.to_array().map(|channel| (channel * 255.0).round() as u8))
    })
}

fn rgb(hex: u32) -> Vec3 {
    Vec3::from([16, 8, 0].map(|shift| ((hex >> shift) & 255) as f32 / 255.0))
}

/// 0 at `from`, 1 at `to`, and smooth between.
fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn hash(cell: Vec2) -> f32 {
    let seed = (cell.x as i32)
        .wrapping_mul(374_761_393)
        .wrapping_add((cell.y as i32).wrapping_mul(668_265_263));
    let mixed = (seed.cast_unsigned() ^ (seed.cast_unsigned() >> 13)).wrapping_mul(1_274_126_177);
    (mixed ^ (mixed >> 16)) as f32 / u32::MAX as f32
}

/// Smooth noise from 0 to 1, with features about one unit wide.
fn noise(at: Vec2) -> f32 {
    let (cell, within) = (at.floor(), (at - at.floor()).map(|t| ramp(0.0, 1.0, t)));
    let row = |y: f32| {
        hash(cell + Vec2::new(0.0, y)) * (1.0 - within.x)
            + hash(cell + Vec2::new(1.0, y)) * within.x
    };
    row(0.0) * (1.0 - within.y) + row(1.0) * within.y
}

fn rough(at: Vec2) -> f32 {
    (4.0 * noise(at) + 2.0 * noise(at * 2.1 + 7.0) + noise(at * 4.3 + 19.0)) / 7.0
}

struct Pebble {
    center: Vec2,
    axis: Vec2,
    radii: Vec2,
    color: Vec3,
}

/// Largest first, each where it hardly overlaps an earlier one.
fn scatter_pebbles() -> Vec<Pebble> {
    const COLORS: [u32; 9] =
        [0xe6dcc8, 0xc9b79a, 0x9fa8ab, 0x6d7b84, 0xd9a877, 0xf2efe6, 0xb58a6a, 0x8d9c8a, 0xd8cfbf];
    const TRIES: usize = 60_000;
    let mut random = Random::new(11);
    let mut unit = || (random.minus1_1() + 1.0) / 2.0;
    let mut pebbles: Vec<Pebble> = Vec::new();
    for attempt in 0..TRIES {
        let radius =
            5.0 + 25.0 * (1.0 - attempt as f32 / TRIES as f32).powi(6) * (0.5 + 0.5 * unit());
        let center = Vec2::new(unit(), unit()) * (STAGE + 40.0) - 20.0;
        let is_clear = |other: &Pebble| {
            other.center.distance(center) > 0.94 * (other.radii.element_sum() / 2.0 + radius)
        };
        if pebbles.iter().all(is_clear) {
            let (stretch, color) = (1.05 + 0.22 * unit(), rgb(COLORS[(unit() * 8.99) as usize]));
            let radii = Vec2::new(radius * stretch, radius / stretch);
            pebbles.push(Pebble { center, axis: Vec2::from_angle(unit() * PI), radii, color });
        }
    }
    pebbles
}

/// Pebbles on sand, under clear water that brings its own light.
fn pond(pebbles: &[Pebble], at: Vec2) -> Vec3 {
    let light = Vec3::new(-0.45, -0.55, 0.7);
    let (mut shadow, mut top) = (1.0_f32, None);
    for pebble in pebbles
        .iter()
        .filter(|pebble| pebble.center.distance_squared(at) < (pebble.radii.x + 12.0).powi(2))
    {
        let local = |at: Vec2| {
            Vec2::new(pebble.axis.dot(at - pebble.center), pebble.axis.perp_dot(at - pebble.center))
                / pebble.radii
        };
        let inside = local(at) * (0.92 + 0.16 * noise(at / pebble.radii.x + pebble.center));
        if inside.length() < 1.0 && top.is_none() {
            let normal = pebble
                .axis
                .rotate(inside)
                .extend(1.25 * (1.0 - inside.length_squared()).sqrt())
                .normalize();
            let grain = 0.84 + 0.2 * rough(at / 7.0 + pebble.center) + 0.1 * noise(at * 0.9);
            top = Some(
                pebble.color * grain * (0.45 + 0.68 * normal.dot(light).max(0.0)) * shadow.sqrt(),
            );
        }
        shadow *= 0.62
            + 0.38
                * ramp(0.8, 1.0 + 5.0 / pebble.radii.x, local(at - Vec2::new(2.0, 2.5)).length());
    }
    let floor = top.unwrap_or(rgb(0xb8a888) * (0.6 + 0.3 * noise(at * 0.7)) * shadow);

    let depth = 0.16 + 0.2 * (at / STAGE).element_sum() / 2.0 + 0.1 * noise(at / 190.0);
    (floor * Vec3::new(0.62, 0.9, 0.96)).lerp(rgb(0x0b809e), depth + 0.12)
}

/// The tiled floor of a swimming pool. Straight joints show the slightest ripple.
fn pool(at: Vec2) -> Vec3 {
    const TILE: f32 = 24.0;
    // No joint along the border, where clamping would smear it.
    let at = at.clamp(Vec2::splat(4.0), STAGE - 4.0);
    let tile = (at / TILE).floor();
    let from_middle = ((tile + 0.5) - STAGE / TILE / 2.0).abs();
    let glaze = match (
        from_middle.element_sum() as u32,
        (STAGE / TILE / 2.0 - from_middle).min_element() as u32,
    ) {
        (_, 1) | (7, _) => rgb(0x12518f),
        (1, _) => rgb(0xf2c14e),
        (2, _) => rgb(0xf08a4b),
        (3, _) => rgb(0xe6f4f1),
        (4, _) => rgb(0x1a6fae),
        _ => rgb(0x1c9cc8).lerp(rgb(0x52c6dc), hash(tile)),
    };
    let to_joint = (TILE / 2.0 - (at - (tile + 0.5) * TILE).abs()).min_element();
    let glazed = glaze
        * (0.9 + 0.08 * rough(at / 9.0) + 0.06 * hash(tile + 99.0))
        * (0.86 + 0.14 * ramp(1.0, 3.5, to_joint));
    let floor = rgb(0xc9ecef).lerp(glazed, ramp(0.7, 1.3, to_joint));

    let depth = 0.04 + 0.3 * ramp(0.2, 1.9, (at / STAGE).element_sum());
    let sunlight = 0.3 * caustic(at / 78.0) + 0.14 * caustic(at / 43.0 + 9.0);
    floor.lerp(rgb(0x07689c), depth) + rgb(0xd8ffff) * 0.75 * sunlight
}

/// Plain tiles with bright joints, for studying a ripple. Every curve that is seen on it is the water's.
fn grid(at: Vec2) -> Vec3 {
    const TILE: f32 = 24.0;
    // No joint along the border, where clamping would smear it.
    let at = at.clamp(Vec2::splat(4.0), STAGE - 4.0);
    let middle = ((at / TILE).floor() + 0.5) * TILE;
    if (at - middle).abs().max_element() > TILE / 2.0 - 1.0 {
        return rgb(0x9fdcf2);
    }
    let from_centre = (middle / STAGE - 0.5).length();
    rgb(0x0b4390).lerp(rgb(0x1c8ac6), ramp(0.05, 0.65, from_centre))
}

/// A plain night, against which one layer of waves stands out. The jetty shows that the water is clear.
fn night(at: Vec2) -> Vec3 {
    let is_moon =
        at.distance(Vec2::new(120.0, 80.0)) < 30.0 && at.distance(Vec2::new(134.0, 71.0)) > 27.0;
    let is_deck = at.x > 590.0 && (150.0..162.0).contains(&at.y);
    let is_post = at.y > 150.0 && ((at.x - 615.0).abs() < 5.0 || (at.x - 695.0).abs() < 5.0);
    let is_sand = at.y > 446.0 + 9.0 * (at.x / 70.0).sin();
    if is_moon {
        rgb(0xfff0c8)
    } else if is_sand {
        rgb(0x8a7048)
    } else if is_deck || is_post {
        rgb(0xa8703c)
    } else {
        rgb(0x0a1432)
    }
}

/// Bright along the warped borders between scattered points.
fn caustic(at: Vec2) -> f32 {
    let at = at + 0.75 * Vec2::new(noise(at * 1.4), noise(at * 1.4 + 31.0));
    let mut distances = [0, 1, 2, 3, 4, 5, 6, 7, 8].map(|neighbour| {
        let cell = at.floor() + Vec2::new((neighbour % 3) as f32, (neighbour / 3) as f32) - 1.0;
        at.distance(cell + Vec2::new(hash(cell), hash(cell + 57.0)))
    });
    distances.sort_by(f32::total_cmp);
    (-(distances[1] - distances[0]) * 11.0).exp() * (0.35 + 0.65 * noise(at * 0.8))
}

/// A deep pool's floor, for water that lights it. The joints are dark, so all that is bright is the water's.
fn tiles(at: Vec2) -> Vec3 {
    const TILE: f32 = 48.0;
    let at = at.clamp(Vec2::splat(4.0), STAGE - 4.0);
    let tile = (at / TILE).floor();
    let from_middle = ((tile + 0.5) - STAGE / TILE / 2.0).abs();
    let glaze = match from_middle.element_sum() as u32 {
        1 | 4 => rgb(0x146ca4),
        _ => rgb(0x168cb4).lerp(rgb(0x2aa4bc), hash(tile)),
    };
    let to_joint = (TILE / 2.0 - (at - (tile + 0.5) * TILE).abs()).min_element();
    let depth = 0.45 * ramp(0.2, 1.9, (at / STAGE).element_sum());
    rgb(0x0a4c74).lerp(glaze, ramp(0.6, 1.6, to_joint)).lerp(rgb(0x075088), depth)
}

/// Sunset behind hills and firs, upside down as a lake mirrors it. A class can only move colours about.
/// Slopes from light to dark turn that into a wave's gleam and shade, and fine level lines into its
/// shape. Ragged things would hide it, so they keep to the border.
fn lake(at: Vec2) -> Vec3 {
    let mut color = sunset(at);
    // From far to near: how far each range reaches, and the colours of its foot and its ridge.
    let hills = [(118.0, 0xffc9a0, 0x5d5aa0), (74.0, 0xc98498, 0x2c3474)];
    for (reach, foot, crest) in hills {
        let peaks = |width: f32| (2.0 * ((at.x + 2.2 * reach) / width).fract() - 1.0).abs();
        let slope = reach + 40.0 - 62.0 * peaks(2.9 * reach) - 16.0 * peaks(0.83 * reach);
        if at.y < slope - 9.0 * rough(Vec2::new(at.x / 22.0, reach)) {
            let haze =
                ramp(reach + 15.0, reach - 85.0, at.y) * ramp(520.0, 0.0, (at.x - SUN.x).abs());
            color = rgb(crest).lerp(rgb(foot), haze);
        }
    }
    for (spacing, tallest, tint) in [(11.0, 62.0, 0x35356f), (29.0, 135.0, 0x1b2352)] {
        let nearest = (at.x / spacing).round();
        for place in [nearest - 1.0, nearest, nearest + 1.0] {
            let x = (place + 0.6 * hash(Vec2::new(place, 1.0))) * spacing;
            let clearing = 0.25 + 0.75 * ramp(90.0, 380.0, (x - SUN.x).abs());
            if is_fir(at, x, tallest * clearing * (0.55 + 0.45 * hash(Vec2::new(place, spacing)))) {
                color = rgb(tint);
            }
        }
    }
    let near = [(26.0, 300.0), (92.0, 205.0), (692.0, 240.0)];
    if near.into_iter().any(|(x, height)| is_fir(at, x, height)) { rgb(0x09122e) } else { color }
}

/// The sun's glow, crossed by streaks of cloud that taper at both ends.
fn sunset(at: Vec2) -> Vec3 {
    let mut light = 1.34 * (-((at - SUN) / Vec2::new(335.0, 280.0)).length()).exp() - 0.3;
    // The space between streaks, their length, and how much they catch the light.
    for (spacing, length, gleam) in [(9.0, 120.0, 0.04), (24.0, 170.0, 0.11)] {
        let row = (at.y / spacing).floor();
        let body = noise(Vec2::new(at.x / length + 9.0 * hash(Vec2::splat(row)), row));
        let thickness = (body - spacing / 100.0) * 0.42;
        light += gleam * f32::from(((at.y / spacing).fract() - 0.5).abs() < thickness);
    }
    const GLOW: [u32; 7] = [0x020822, 0x082a66, 0x1262ac, 0x62a0cc, 0xe8b0a0, 0xffd894, 0xfffbe4];
    let place = (light * 6.0).clamp(0.0, 5.999);
    let sky = rgb(GLOW[place as usize]).lerp(rgb(GLOW[place as usize + 1]), place.fract());
    sky.lerp(rgb(0xfffef4), ramp(33.0, 31.5, at.distance(SUN)))
}

/// A fir that hangs from the picture's top at `x`, in tiers that widen towards its foot.
fn is_fir(at: Vec2, x: f32, height: f32) -> bool {
    let (from_tip, off) = (height - at.y, (at.x - x).abs());
    let tiers = (from_tip - 0.35 * off).max(0.0).powf(0.75) / 4.5 + 0.4 * f32::from(at.x > x);
    let ragged = 0.85 + 0.3 * noise(at / 4.0);
    from_tip > 0.0 && off < 0.5 + 0.55 * from_tip.powf(0.8) * (0.45 + 0.55 * tiers.fract()) * ragged
}

/// Dusk over hills, and a sea bed with weed, for water that is seen from the side.
fn shore(at: Vec2) -> Vec3 {
    let mut color = rgb(0x1b2452)
        .lerp(rgb(0x9a5b86), ramp(-20.0, 130.0, at.y))
        .lerp(rgb(0xffb277), ramp(70.0, 190.0, at.y));
    color += rgb(0xffd9b0)
        * 0.22
        * ramp(0.52, 0.8, rough(at / Vec2::new(130.0, 15.0)))
        * ramp(170.0, 60.0, at.y);
    let to_sun = at.distance(Vec2::new(520.0, 128.0));
    color = (color + rgb(0xff9c55) * 0.5 * (-to_sun / 70.0).exp())
        .lerp(rgb(0xfff3d0), ramp(25.0, 23.5, to_sun));

    for (layer, (level, tint)) in
        [(128.0, 0x7a4f78), (150.0, 0x45365f), (176.0, 0x1c2140)].into_iter().enumerate()
    {
        if at.y > level + 62.0 * rough(Vec2::new(at.x / 120.0, 5.0 * layer as f32)) - 20.0 {
            color = rgb(tint);
        }
    }
    color = color.lerp(rgb(0x02101f), ramp(200.0, 420.0, at.y));

    let swayed = at.x + 7.0 * (at.y / 21.0 + at.x / 60.0).sin();
    let stalk = Vec2::new((swayed / 11.0).floor(), 3.0);
    let tip = 480.0 - 260.0 * hash(stalk) * ramp(0.4, 0.8, noise(stalk / 5.0));
    if ((swayed / 11.0).rem_euclid(1.0) - 0.5).abs() < 0.36 * ramp(tip, tip + 70.0, at.y) {
        color = rgb(0x1f7a4a) * (0.5 + 0.6 * hash(stalk + 9.0));
    }
    let bed = 418.0 + 46.0 * rough(Vec2::new(at.x / 90.0, 40.0));
    if at.y > bed {
        color = rgb(0x9a7c50)
            * (0.62 + 0.3 * rough(at / Vec2::new(9.0, 4.0)))
            * (1.0 - (at.y - bed) / 130.0);
    }
    color
}

/// A koi from above, facing right.
fn fish(at: Vec2) -> Vec4 {
    let (along, off) = ((at.x - 26.0) / 96.0, (at.y - 32.0).abs());
    let girth = 12.5 * (along.clamp(0.0, 1.0).powf(1.55) * PI).sin().max(0.0).powf(0.55)
        + 1.6 * ramp(0.5, 0.0, along);
    if (0.0..1.0).contains(&along) && off < girth {
        let skin = rgb(0xfff4e6).lerp(rgb(0xff5a14), ramp(0.42, 0.5, noise(at / 13.0 + 3.0)));
        let eye = ramp(1.0, 2.0, Vec2::new(at.x, off).distance(Vec2::new(113.0, 5.6)));
        return (skin * (1.0 - 0.42 * (off / girth).powi(2)) * (0.15 + 0.85 * eye)).extend(1.0);
    }
    // Each fin is a fan: its root, direction, length and half angle.
    let fins =
        [(30.0, 0.0, 2.85, 27.0, 0.32), (98.0, 9.0, 2.2, 17.0, 0.42), (64.0, 7.0, 2.6, 12.0, 0.3)];
    let cover = fins.map(|(x, y, direction, length, spread): (f32, f32, f32, f32, f32)| {
        let ray = Vec2::new(at.x - x, off - y);
        let turn = (ray.to_angle() - direction) / spread;
        let inside = turn.abs() < 1.0 && ray.length() < length * (1.0 - 0.25 * turn * turn);
        f32::from(inside) * (0.72 + 0.14 * (turn * 11.0).cos() - 0.25 * ray.length() / length)
    });
    rgb(0xffd9b8).extend(cover.into_iter().fold(0.0, f32::max))
}

/// A sprite sheet: a boat at (0, 0), a crate at (132, 0), a stone at (132, 56) and a buoy at (184, 0).
fn sheet(at: Vec2) -> Vec4 {
    let parts = [
        boat(at),
        wooden_crate(at - Vec2::new(156.0, 24.0)),
        stone(at - Vec2::new(144.0, 68.0)),
        buoy(at - Vec2::X * 200.0),
    ];
    // Clear pixels are a dark brown, which is what little of them the edges take in.
    parts.into_iter().flatten().next().map_or(rgb(0x553322).extend(0.0), |color| color.extend(1.0))
}

fn boat(Vec2 { x, y }: Vec2) -> Option<Vec3> {
    let deck = 84.0 - 5.0 * ((x - 58.0) / 62.0).powi(2);
    let under = (y - deck) / 24.0;
    if (0.0..1.0).contains(&under)
        && x > 4.0 + 14.0 * under.powi(2)
        && x < 124.0 - 30.0 * under.powi(2)
    {
        let plank = if (under * 4.0).fract() < 0.12 { 0.8 } else { 1.0 };
        return Some(if under < 0.2 {
            rgb(0xf6ead2)
        } else {
            rgb(0xd0452f) * plank * (1.0 - 0.3 * under)
        });
    }
    let down = (y - 6.0) / 70.0;
    let sail = |reach: f32, along: f32| {
        (0.0..reach * down.max(0.0).powf(0.8)).contains(&along) && down < 1.0
    };
    match () {
        () if (x - 62.0).abs() < 1.5 && (2.0..deck + 1.0).contains(&y) => Some(rgb(0x7a4a26)),
        () if sail(48.0, 59.0 - x) => Some(rgb(0xfff4e0) * (0.8 + 0.2 * ramp(0.0, 30.0, 59.0 - x))),
        () if sail(44.0, x - 65.0) => Some(rgb(0xffc873) * (0.8 + 0.2 * ramp(0.0, 25.0, x - 65.0))),
        () => None,
    }
}

/// Planks in a frame, with a brace across.
fn wooden_crate(at: Vec2) -> Option<Vec3> {
    let (from_edge, from_brace) = (22.0 - at.abs().max_element(), (at.x - at.y).abs());
    let color = match (from_edge as u32, from_brace as u32) {
        (0 | 6, _) | (7.., 4) => 0x543216,
        (1..6, _) | (_, 0..4) => 0xd69e58,
        _ if at.x.rem_euclid(7.5) < 0.6 => 0x6e441e,
        _ => 0xb27a3e,
    };
    (from_edge > 0.0).then(|| rgb(color))
}

fn stone(at: Vec2) -> Option<Vec3> {
    let inside = at.length() < 8.5 + 2.0 * noise(at.normalize_or_zero() * 1.5 + 5.0);
    inside.then(|| rgb(0xc4c8d0) * (0.7 + 0.2 * rough(at / 3.0) - 0.02 * at.element_sum()))
}

fn buoy(Vec2 { x, y }: Vec2) -> Option<Vec3> {
    let half_width = if y < 40.0 {
        2.0 + 0.2 * (y - 10.0)
    } else {
        14.0 * (1.0 - ((y - 48.0) / 14.0).powi(2)).max(0.0).sqrt()
    };
    match () {
        () if Vec2::new(x, y - 7.0).length() < 4.5 => Some(rgb(0xffe68a)),
        () if y > 10.0 && x.abs() < half_width => {
            let paint = if (20.0..31.0).contains(&y) { 0xf8f4ec } else { 0xe8482c };
            Some(rgb(paint) * (0.85 - 0.2 * x / half_width))
        }
        () => None,
    }
}

/// The normal map of `WaterEffectSprite`: a sum of sine waves, each a whole number of times across, so it tiles.
fn normals() -> RgbImage {
    const SIDE: u32 = 96;
    const WAVES: usize = 28;
    /// The refraction formula moves the image by 0.15 of the slope, so the swell must be gentle.
    const SLOPE_OF_A_WAVE: f32 = 0.017;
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
            .map(|&(crests, slope, phase)| slope * (2.0 * PI * crests.dot(place) + phase).cos())
            .sum();
        (-slope).extend(1.0).normalize().to_array().map(|axis| ((axis + 1.0) * 127.5).round() as u8)
    };
    RgbImage::from_fn(SIDE, SIDE, |x, y| pixel(y * SIDE + x).into())
}
