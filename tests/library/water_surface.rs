//! `WaterSurface`: each of its effects on its own.

use crate::support::*;
use cocos_water::extras::{WaterLook, WaterSurface};
use cocos_water::*;

const BOUNDS: Rect = Rect::new(0.0, 0.0, 240.0, 100.0);

/// 240 x 200 points of `scenery`, with the surface at row 100. All effects start switched off.
fn frame(
    scenery: impl Fn(u32, u32) -> [u8; 3],
    splash: f64,
    change: impl Fn(&mut WaterLook),
) -> (Frame, Waves1DNode) {
    let mut scene = Scene::new(
        Stage::new([240.0, 200.0], 1.0).unwrap().with_projection(Projection::Orthographic),
    );
    let water = scene.add(WaterSurface::create(BOUNDS, 61).unwrap()).unwrap();
    let pixels = Vec::from_iter((0..240 * 200).flat_map(|index| scenery(index % 240, index / 240)));
    let mut sprite = Sprite::create_with_texture(Texture::from_rgb(240, 200, &pixels).unwrap());
    sprite.base_mut().set_anchor_point(Vec2::ZERO).unwrap();
    scene.add_child(water, sprite).unwrap();

    let mut look = WaterLook::default();
    (look.refraction, look.reflection, look.foam) = (0.0, 0.0, 0.0);
    change(&mut look);
    scene[water].set_look(look).unwrap();
    scene[water].waves_mut().make_splash(120.0, splash, 60.0).unwrap();
    (0..12).for_each(|_| scene.update(DT).unwrap());
    (headless().render(&mut scene).unwrap(), scene[water].waves().clone())
}

fn red(frame: &Frame, x: u32, y: u32) -> u8 {
    frame.pixel(x, y).unwrap()[0]
}

#[test]
fn it_moves_as_waves_1d_node_does() {
    let mut waves = Waves1DNode::init_with_bounds(BOUNDS, 61, 0.99, 0.85).unwrap();
    waves.make_splash(120.0, -4.0, 60.0).unwrap();
    (0..12).for_each(|_| waves.step());
    assert_eq!(frame(|_, _| [0; 3], -4.0, |_| ()).1.heights(), waves.heights());
}

#[test]
fn above_the_surface_the_scene_is_as_it_was() {
    let scenery = |x: u32, y: u32| [x as u8, y as u8, (x * y) as u8];
    let (frame, _) = frame(scenery, 0.0, |look| *look = WaterLook::default());
    assert!((0..99).all(|y| (0..240).all(|x| frame.pixel(x, y) == Some(scenery(x, y)))));
}

#[test]
fn a_post_under_water_is_bent_and_more_so_under_a_wave() {
    let post = |x: u32, _| if (100..104).contains(&x) { [255, 0, 0] } else { [0; 3] };
    let sway = |splash, refraction| {
        let (frame, _) = frame(post, splash, |look| look.refraction = refraction);
        let middle = |y| {
            (0..240).max_by_key(|&x| red(&frame, x, y).saturating_sub(red(&frame, 0, y))).unwrap()
        };
        (135..195).map(|y| middle(y).abs_diff(102)).max().unwrap()
    };
    let [straight, calm, rough] = [sway(0.0, 0.0), sway(0.0, 12.0), sway(-3.0, 12.0)];
    assert!(straight <= 2 && calm > 3 && rough > calm + 3, "{straight} {calm} {rough}");
}

#[test]
fn what_is_above_is_mirrored_as_far_below() {
    let lamp = |x: u32, y: u32| {
        if (60..70).contains(&x) && (70..80).contains(&y) { [255, 0, 0] } else { [0; 3] }
    };
    let [(with, _), (without, _)] =
        [0.8, 0.0].map(|reflection| frame(lamp, 0.0, |look| look.reflection = reflection));
    let lit = (0..240 * 200).map(|index| (index % 240, index / 240));
    let lit: Vec<_> =
        lit.filter(|&(x, y)| red(&with, x, y).saturating_sub(red(&without, x, y)) > 80).collect();
    assert_eq!((lit.len(), lit[0], lit[99]), (100, (60, 120), (69, 129)));
}

#[test]
fn the_colour_deepens() {
    let colors = |look: &mut WaterLook| {
        (look.shallow_color, look.deep_color, look.visibility) = ([200, 0, 0], [0, 0, 200], 40.0)
    };
    let (frame, _) = frame(|_, _| [0; 3], 0.0, colors);
    let column = [102, 125, 150, 198].map(|y| frame.pixel(30, y).unwrap());
    assert!(
        column.windows(2).all(|pair| pair[0][0] > pair[1][0] && pair[0][2] < pair[1][2]),
        "{column:?}"
    );
    assert!(column[0][0] > 3 * column[0][2] && column[3][2] > 3 * column[3][0], "{column:?}");
}

#[test]
fn the_foam_follows_the_waves() {
    let (frame, waves) =
        frame(|_, _| [0; 3], -3.0, |look| (look.foam, look.foam_color) = (2.0, [255, 0, 0]));
    assert!(waves.height_at(120.0).unwrap() < 85.0, "there is a trough to follow");
    for x in 0..240 {
        let first = (0..200).find(|&y| red(&frame, x, y) > 150).unwrap();
        let surface = 200.0 - waves.height_at(x as f32 + 0.5).unwrap();
        assert!((first as f32 - surface).abs() <= 1.0 && red(&frame, x, first + 30) < 80, "at {x}");
    }
}
