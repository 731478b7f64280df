//! `WaterSurface`: each of its effects on its own.

use crate::support::*;
use cocos_water::extras::{Floater, WaterLook, WaterSurface};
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

/// A lake of 720 x 280 points under a sky that is red at the water and green 200 points up.
fn lake() -> (Scene, Handle<WaterSurface>) {
    let stage = Stage::new([720.0, 480.0], 1.0).unwrap().with_projection(Projection::Orthographic);
    let mut scene = Scene::new(stage);
    let water = WaterSurface::create(Rect::new(0.0, 0.0, 720.0, 280.0), 120).unwrap();
    let water = scene.add(water).unwrap();
    let rows = (0..480_u32).flat_map(|row| [row.min(200) as u8, 200 - row.min(200) as u8, 0]);
    let mut sky =
        Sprite::create_with_texture(Texture::from_rgb(1, 480, &Vec::from_iter(rows)).unwrap());
    sky.base_mut().set_anchor_point(Vec2::ZERO).unwrap();
    sky.base_mut().set_scale([720.0, 1.0]).unwrap();
    scene.add_child(water, sky).unwrap();
    (scene, water)
}

fn pass(scene: &mut Scene, frames: u32) {
    (0..frames).for_each(|_| scene.update(DT).unwrap());
}

/// The pixels in the air that have blue in them, which the sky has not.
fn drops_in(scene: &mut Scene) -> Vec<(u32, u32)> {
    let frame = headless().render(scene).unwrap();
    let air = (0..180).flat_map(|y| (0..720).map(move |x| (x, y)));
    air.filter(|&(x, y)| frame.pixel(x, y).unwrap()[2] > 60).collect()
}

#[test]
fn a_swell_keeps_idle_water_rolling_and_is_where_height_at_says() {
    let (mut scene, water) = lake();
    pass(&mut scene, 30);
    assert_eq!(scene[water].height_at(300.0).unwrap(), 280.0);

    scene[water].set_swell(10.0).unwrap();
    pass(&mut scene, 3000);
    let rises = Vec::from_iter((0..1200).map(|_| {
        pass(&mut scene, 1);
        scene[water].height_at(300.0).unwrap() - 280.0
    }));
    assert!(rises.iter().any(|&rise| rise > 5.0) && rises.iter().any(|&rise| rise < -5.0));
    assert!(peak(&rises) <= 10.0 && largest_gap(&rises[1..], &rises[..1199]) < 1.0);

    let frame = headless().render(&mut scene).unwrap();
    for x in 0..720 {
        let first = (0..480).find(|&y| frame.pixel(x, y).unwrap()[2] > 100).unwrap();
        let surface = 480.0 - scene[water].height_at(x as f32 + 0.5).unwrap();
        assert!((first as f32 - surface).abs() <= 1.0, "at {x}");
    }
}

#[test]
fn spray_flies_from_a_splash_falls_back_and_replays() {
    let splashed = |spray| {
        let (mut scene, water) = lake();
        scene[water].set_spray(spray).unwrap();
        scene[water].waves_mut().make_splash(300.0, -5.0, 54.0).unwrap();
        pass(&mut scene, 22);
        let flying = drops_in(&mut scene);
        pass(&mut scene, 120);
        assert_eq!(drops_in(&mut scene), []);
        flying
    };
    let [none, some, again, more] = [0.0, 1.0, 1.0, 3.0].map(splashed);
    assert!(none.is_empty() && some.len() > 30 && more.len() > 2 * some.len(), "{some:?}");
    assert!(some == again && some.iter().all(|&(x, _)| x.abs_diff(300) < 100));
}

#[test]
fn a_raindrop_is_seen_to_fall_and_then_splashes() {
    let (mut scene, water) = lake();
    scene[water].make_raindrop(300.0, -2.0, 30.0).unwrap();
    pass(&mut scene, 24);
    assert!(drops_in(&mut scene).len() > 15 && scene[water].waves().is_at_rest());
    pass(&mut scene, 12);
    assert!(drops_in(&mut scene).is_empty() && scene[water].height_at(300.0).unwrap() < 276.0);
}

fn float(scene: &mut Scene, on: Handle<WaterSurface>, density: f32, y: f32) -> Handle<Floater> {
    let floater = scene.add_child(on, Floater::create([60.0, 40.0], density).unwrap()).unwrap();
    scene[floater].base_mut().set_position([300.0, y]).unwrap();
    floater
}

#[test]
fn a_floater_splashes_and_settles_as_deep_as_it_is_dense() {
    for (density, y) in [(0.25, 290.0), (0.75, 270.0), (3.0, 20.0)] {
        let (mut scene, water) = lake();
        let floater = float(&mut scene, water, density, 400.0);
        pass(&mut scene, 25);
        assert!(scene[water].waves().is_at_rest() && scene[floater].velocity().y < -200.0);
        pass(&mut scene, 15);
        assert!(scene[water].height_at(300.0).unwrap() < 275.0, "it splashed");
        pass(&mut scene, 900);
        assert!((scene[floater].base().position().y - y).abs() < 0.5, "{density}");
    }
}

#[test]
fn a_floater_bobs_and_tilts_with_the_swell_and_is_slowed() {
    let (mut scene, water) = lake();
    let floater = float(&mut scene, water, 0.5, 280.0);
    scene[floater].set_velocity([200.0, 0.0]).unwrap();
    scene[water].set_swell(12.0).unwrap();
    pass(&mut scene, 300);
    assert!(scene[floater].velocity().x < 1.0 && scene[floater].base().position().x > 350.0);

    let [mut rises, mut lifts, mut slopes, mut tilts] = [const { Vec::new() }; 4];
    for _ in 0..300 {
        pass(&mut scene, 1);
        let (at, water) = (scene[floater].base().position(), &scene[water]);
        rises.push(water.height_at(at.x).unwrap() - 280.0);
        lifts.push(at.y - 280.0);
        slopes.push(-water.slope_at(at.x).unwrap().atan().to_degrees());
        tilts.push(scene[floater].base().rotation());
    }
    for (of_water, of_floater) in [(rises, lifts), (slopes, tilts)] {
        let most = peak(&of_water);
        assert!(peak(&of_floater) > 0.6 * most && largest_gap(&of_water, &of_floater) < 0.7 * most);
    }
}

#[test]
fn a_scene_file_floats_a_node_on_either_of_two_pools() {
    let nodes = [
        "name = 'pond', type = 'WaterSurface', bounds = [0, 0, 200, 100]",
        "name = 'tarn', type = 'WaterSurface', parent = 'pond', bounds = [280, 150, 200, 60]",
        "name = 'level', type = 'Sprite', parent = 'tarn', image = 'pool.png', anchor_point = [0, 0]",
        "name = 'a', type = 'Floater', parent = 'level', hull = [20, 20], position = [100, 300]",
        "name = 'b', type = 'Floater', parent = 'level', hull = [20, 20], position = [380, 300]",
    ];
    let (mut wet, mut headless) = (player(&nodes, &[], Kernel::Tuned), headless());
    run(&mut wet, 1500);
    let heights = ["a", "b"].map(|name| {
        let floater = wet.find::<Floater>(name).unwrap();
        wet.scene()[floater].base().position().y.round()
    });
    assert_eq!(heights, [100.0, 210.0]);

    let level = nodes[2].replace("parent = 'tarn', ", "");
    let dry = render(&mut player(&[&level], &[], Kernel::Tuned), 1, &mut headless);
    let changed = pixels_over(render(&mut wet, 1, &mut headless).pixels(), dry.pixels(), 2);
    let within = |xs: std::ops::Range<usize>, rows: std::ops::Range<usize>| {
        changed.iter().filter(|&&i| xs.contains(&(i % 480)) && rows.contains(&(i / 480))).count()
    };
    let (pond, tarn) = (within(0..200, 218..320), within(280..480, 108..170));
    assert!(pond > 19_000 && tarn > 11_000 && pond + tarn == changed.len(), "{pond} {tarn}");
}

#[test]
fn the_foam_does_not_pinch_in_a_sharp_trough() {
    let (frame, _) =
        frame(|_, _| [0; 3], -4.0, |look| (look.foam, look.foam_color) = (2.0, [255, 0, 0]));
    let thickness = |x| (0..200).filter(|&y| red(&frame, x, y) > 200).count();
    let (bottom, flank) = (thickness(120), (100..140).map(thickness).max().unwrap());
    assert!(flank > 4 && 3 * bottom >= 2 * flank, "{bottom} {flank}");
}

#[test]
fn a_straight_hull_has_a_straight_image_under_a_wave() {
    let hull = |x: u32, y: u32| {
        if (70..170).contains(&x) && (50..56).contains(&y) { [255, 0, 0] } else { [0; 3] }
    };
    let (frame, waves) = frame(hull, -2.0, |look| look.reflection = 0.8);
    assert!(waves.height_at(75.0).unwrap() - waves.height_at(120.0).unwrap() > 6.0);
    let rows = Vec::from_iter((75..165).map(|x| (100..200).find(|&y| red(&frame, x, y) > 110)));
    let (highest, lowest) = (rows.iter().min().unwrap(), rows.iter().max().unwrap());
    assert!(lowest.unwrap() - highest.unwrap() <= 2, "{rows:?}");
}

#[test]
fn the_sea_looks_the_same_when_the_camera_dives() {
    let (mut scene, _) = lake();
    let above = headless().render(&mut scene).unwrap();
    for dive in [120, 260] {
        scene.set_camera(Some(Camera::new([360.0, 240.0 - dive as f32], 1.0).unwrap()));
        let below = headless().render(&mut scene).unwrap();
        // The last rows are bent to show what lies under the first view's edge.
        let (kept, moved) = (&above.pixels()[dive * 720 * 3..476 * 720 * 3], below.pixels());
        assert_eq!(pixels_amiss(kept, &moved[..kept.len()], 3), 0, "{dive}");
    }
}

#[test]
fn a_floater_keeps_its_draught_and_its_pool_however_it_is_scaled_or_thrown() {
    for (parent, own) in
        [([1.0, 1.0], [2.0, 2.0]), ([-2.0, 2.0], [1.0, -1.0]), ([1.0, -1.0], [-2.0, 2.0])]
    {
        for speed in [-9000.0, 9000.0] {
            let ((mut scene, water), parent) = (lake(), Vec2::from(parent));
            let level =
                scene.add_child(water, Sprite::create_with_texture(plain(1, 1, [0; 3]))).unwrap();
            scene[level].base_mut().set_anchor_point(Vec2::ZERO).unwrap();
            scene[level].base_mut().set_scale(parent).unwrap();
            let floater =
                scene.add_child(level, Floater::create([5.0, 40.0], 0.25).unwrap()).unwrap();
            scene[floater].base_mut().set_scale(own).unwrap();
            scene[floater].base_mut().set_position(Vec2::new(300.0, 100.0) / parent).unwrap();
            scene[floater].set_velocity([speed, 0.0]).unwrap();
            pass(&mut scene, 1500);
            let at = scene[floater].base().position() * parent;
            let wall = if speed * parent.x < 0.0 { 5.0 } else { 715.0 };
            assert!(at.distance(Vec2::new(wall, 300.0)) < 0.5, "{parent} {speed}: {at}");
        }
    }
}

#[test]
fn a_floater_rights_itself_the_short_way() {
    for (from, to) in [(350.0, 360.0), (-350.0, -360.0), (730.0, 720.0)] {
        let (mut scene, water) = lake();
        let floater = float(&mut scene, water, 0.5, 280.0);
        scene[floater].base_mut().set_rotation(from).unwrap();
        pass(&mut scene, 120);
        assert!((scene[floater].base().rotation() - to).abs() < 1.0, "{from}");
    }
}

fn pool_of(keys: &str, events: &[&str]) -> scene_file::Player {
    player(&[&format!("name = 'n', type = 'WaterSurface', {keys}")], events, Kernel::Tuned)
}

#[test]
fn undamped_water_keeps_its_level() {
    let splash = "frame = 0, node = 'n', call = 'make_splash_at', x = 200, amount = -4, width = 54";
    let mut player = pool_of("bounds = [0, 0, 480, 160], damping = 1", &[splash]);
    run(&mut player, 600);
    let heights = array(&player, "heights");
    assert!((heights.iter().sum::<f32>() / 120.0).abs() < 0.01 && peak(&heights) > 0.5);
}

#[test]
fn a_wide_pool_gets_more_columns() {
    for (width, columns) in [(100, 120), (720, 120), (7200, 1200), (-7200, 1200)] {
        let player = pool_of(&format!("bounds = [0, 0, {width}, 160]"), &[]);
        assert_eq!(array(&player, "heights").len(), columns);
    }
}

#[test]
fn a_pool_can_be_flooded_and_drained() {
    for bounds in ["bounds = [0, 0, 480, 250]", "bounds = [400, 20, -300, 40]"] {
        let set = format!("frame = 3, node = 'n', call = 'set', {bounds}");
        let [changed, right] =
            [pool_of("bounds = [0, 0, 480, 160]", &[&set]), pool_of(bounds, &[])]
                .map(|mut player| render(&mut player, 5, &mut headless()));
        assert!(changed == right, "{bounds}");
    }
}

#[test]
fn an_additive_child_hides_nothing_behind_it() {
    for blend_func in ["'additive'", "['one', 'one']"] {
        let lamp = format!(
            "name = 'lamp', type = 'Sprite', parent = 'n', image = 'small.png', position = [240, 240], blend_func = {blend_func}"
        );
        let back = "name = 'back', type = 'Sprite', image = 'pool.png', anchor_point = [0, 0]";
        let [wet, dry] = ["'WaterSurface', bounds = [0, 0, 480, 40]", "'Node'"].map(|parent| {
            let nodes = [back, &format!("name = 'n', type = {parent}"), &lamp];
            render(&mut player(&nodes, &[], Kernel::Tuned), 1, &mut headless())
        });
        let air = ..270 * 480 * 3;
        assert_eq!(pixels_amiss(&wet.pixels()[air], &dry.pixels()[air], 1), 0);
    }
}

#[test]
fn a_floater_finds_the_surface_under_a_tilted_parent() {
    for degrees in [30.0, 80.0, 135.0, -100.0] {
        let (mut scene, water) = lake();
        let level = scene.add_child(water, NodeBase::default()).unwrap();
        scene[level].set_position([300.0, 400.0]).unwrap();
        scene[level].set_rotation(degrees).unwrap();
        let floater = scene.add_child(level, Floater::create([40.0, 40.0], 0.5).unwrap()).unwrap();
        pass(&mut scene, 900);
        let place = scene.node_to_world_transform(floater).unwrap();
        let at = place.w_axis.truncate().truncate();
        assert!(at.distance(Vec2::new(300.0, 280.0)) < 1.0, "{degrees}: {at}");
        assert!(place.x_axis.y.abs() < 0.02, "{degrees}: it lies level");
    }
}

#[test]
fn a_floater_settles_upright_however_its_parent_is_turned() {
    for turn in [0.0, 80.0, 89.9, 90.0, -90.0, 120.0, 180.0, 270.0] {
        for scale in [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [2.0, 1.0]] {
            let mut scene = Scene::new(Stage::new([240.0, 200.0], 1.0).unwrap());
            let water = scene.add(WaterSurface::create(BOUNDS, 61).unwrap()).unwrap();
            let arm = scene.add_child(water, NodeBase::default()).unwrap();
            scene[arm].set_position([110.0, 120.0]).unwrap();
            scene[arm].set_rotation(turn).unwrap();
            scene[arm].set_scale(scale).unwrap();
            let boat = scene.add_child(arm, Floater::create([60.0, 20.0], 0.5).unwrap()).unwrap();
            (0..900).for_each(|_| scene.update(DT).unwrap());

            let world = scene.node_to_world_transform(boat).unwrap();
            let is_level = world.x_axis.normalize().y.abs() < 0.02;
            let is_afloat = (world.w_axis.y - 100.0).abs() < 1.0;
            assert!(is_level && is_afloat && world.y_axis.y > 0.0, "{turn}, {scale:?}: {world}");
        }
    }
}

/// The heights of a pool with these keys, after a splash in frame 1 and a `set` of its width.
fn heights_when_resized(keys: &str, frame: u32, width: u32) -> Vec<f32> {
    let pool = format!("name = 'n', type = 'WaterSurface', spray = 1, {keys}");
    let set = format!("frame = {frame}, node = 'n', call = 'set', bounds = [0, 0, {width}, 60]");
    let splash = "frame = 1, node = 'n', call = 'make_splash_at', x = 400, amount = -3, width = 90";
    let events = if frame == 0 { [&set, splash] } else { [splash, &set] };
    let mut player = player(&[&pool], &events, Kernel::Tuned);
    run(&mut player, 31);
    array(&player, "heights")
}

#[test]
fn a_resized_pool_has_the_waves_of_one_that_was_made_so() {
    for (from, to) in [(720, 3000), (3000, 900)] {
        let resized = heights_when_resized(&format!("bounds = [0, 0, {from}, 60]"), 0, to);
        assert_eq!(resized, heights_when_resized(&format!("bounds = [0, 0, {to}, 60]"), 0, to));
    }
    assert_eq!(heights_when_resized("bounds = [0, 0, 720, 60], count = 120", 0, 3000).len(), 120);
}

#[test]
fn waves_go_on_through_a_change_of_width() {
    let [kept, wider] =
        [720, 726].map(|to| heights_when_resized("bounds = [0, 0, 720, 60]", 20, to));
    assert_eq!((kept.len(), wider.len()), (120, 121));
    assert!((peak(&wider) / peak(&kept) - 1.0).abs() < 0.1, "{kept:?} {wider:?}");
}
