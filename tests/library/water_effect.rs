//! `WaterEffectSprite`'s shaders against its formulas, computed here.

use crate::support::*;
use cocos_water::extras::{WaterEffectSprite, WaterMethod};
use cocos_water::*;

const SIDE: u32 = 256;
const AMPLITUDE: f32 = 2.0;
const CENTER: Vec2 = Vec2::new(0.375, 0.25);

fn height(p: Vec2, t: f32) -> f32 {
    0.01 * AMPLITUDE * (4.0 * t + 12.0 * p.length()).cos()
}

/// Linear and repeating.
fn normal_at(map: &Texture, uv: Vec2) -> Vec3 {
    let side = map.size_in_pixels()[0] as i32;
    let place = uv * side as f32 - 0.5;
    let texel = |dx: i32, dy: i32| {
        let (x, y) = (
            (place.x.floor() as i32 + dx).rem_euclid(side),
            (place.y.floor() as i32 + dy).rem_euclid(side),
        );
        Vec3::from([0, 1, 2].map(|channel| {
            f32::from(map.pixels().unwrap()[4 * (y * side + x) as usize + channel]) / 127.5 - 1.0
        }))
    };
    let share = place - place.floor();
    texel(0, 0)
        .lerp(texel(1, 0), share.x)
        .lerp(texel(0, 1).lerp(texel(1, 1), share.x), share.y)
        .normalize()
}

/// Where the picture is read, and how brightly.
fn formula(method: WaterMethod, uv: Vec2, t: f32, map: &Texture) -> (Vec2, f32) {
    let p = 2.0 * (uv - CENTER);
    match method {
        WaterMethod::Circling => (
            uv + 0.01 * AMPLITUDE * Vec2::new((t + 10.0 * uv.x).sin(), (t + 10.0 * uv.y).cos()),
            1.0,
        ),
        WaterMethod::Radial => (uv + p.normalize() * height(p, t), 1.0),
        WaterMethod::RadialLit => {
            let rise = |step: Vec2| 240.0 * (height(p + step, t) - height(p - step, t));
            let normal = Vec3::new(1.0, 0.0, rise(Vec2::X * 2.0 / 480.0)).cross(Vec3::new(
                0.0,
                1.0,
                rise(Vec2::Y * 2.0 / 320.0),
            ));
            (uv + p.normalize() * height(p, t), normal.normalize().element_sum().max(0.0))
        }
        _ => (
            uv + 0.5
                * AMPLITUDE
                * p.extend(-100.0)
                    .normalize()
                    .refract(normal_at(map, uv + 0.1 * t), 0.7)
                    .truncate(),
            1.0,
        ),
    }
}

#[test]
fn each_shader_follows_its_formula() {
    // Red is u and green is v, so each pixel says where it was read.
    let ramp: Vec<u8> = (0..SIDE * SIDE)
        .flat_map(|index| [(index % SIDE) as u8, (index / SIDE) as u8, 100])
        .collect();
    let own_map =
        Texture::from_rgb(2, 2, &[150, 128, 250, 110, 140, 250, 128, 100, 250, 128, 128, 255])
            .unwrap();
    let mut headless = headless();
    use WaterMethod::*;
    for (method, map) in [
        (Circling, None),
        (Radial, None),
        (RadialLit, None),
        (Refraction, None),
        (Refraction, Some(own_map)),
    ] {
        let mut water =
            WaterEffectSprite::create_with_texture(Texture::from_rgb(SIDE, SIDE, &ramp).unwrap())
                .unwrap();
        water.base_mut().set_anchor_point(Vec2::ZERO).unwrap();
        water.set_method(method);
        water.set_speed(1.5).unwrap();
        water.set_amplitude(AMPLITUDE).unwrap();
        water.set_center(Some(Vec2::new(CENTER.x, 1.0 - CENTER.y) * SIDE as f32)).unwrap();
        map.into_iter().for_each(|map| water.set_normal_map(map));
        let map = water.normal_map().clone();

        let mut scene = Scene::new(
            Stage::new([SIDE as f32; 2], 1.0).unwrap().with_projection(Projection::Orthographic),
        );
        scene.add(water).unwrap();
        scene.update(9.0).unwrap();
        let frame = headless.render(&mut scene).unwrap();

        let expected = |index: u32| {
            let uv = (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32;
            let (read_at, light) = formula(method, uv, 13.5, &map);
            let texel =
                (read_at * SIDE as f32 - 0.5).clamp(Vec2::ZERO, Vec2::splat(255.0)).extend(100.0);
            (texel * light).round().to_array().map(|channel| channel as u8)
        };
        let expected: Vec<u8> = (0..SIDE * SIDE).flat_map(expected).collect();
        assert_eq!(pixels_amiss(frame.pixels(), &expected, 2), 0, "{method:?}");
        assert!(
            pixels_over(frame.pixels(), &ramp, 2).len() > 20_000,
            "{method:?} must move the picture"
        );
    }
}
