//! `GpuRippleSprite`.

use crate::support::*;
use cocos_water::extras::GpuRippleSprite;
use cocos_water::scene_file::Player;
use cocos_water::*;

/// 120 x 80 cells of 4 points, inside a border.
const COLUMNS: usize = 122;
const DROP: &str = "frame = 0, node = 'n', call = 'add_ripple', at = [242, 162], radius = 20";

fn water(keys: &str, events: &[&str], hertz: u32) -> Player {
    let node = format!(
        "name = 'n', type = 'GpuRippleSprite', image = 'pool.png', position = [240, 160], resolution = 120, read_back = true {keys}"
    );
    Player::new(
        &parse(&format!("dt = {}\n{}", 1.0 / f64::from(hertz), scene_text(&[&node], events)))
            .unwrap(),
        Kernel::Tuned,
    )
    .unwrap()
}

fn heights_after(keys: &str, frames: u32, headless: &mut Headless) -> Vec<f32> {
    let mut player = water(keys, &[DROP], 60);
    render(&mut player, frames, headless);
    array(&player, "heights")
}

#[test]
fn with_matching_settings_the_heights_are_physics_ripple_sprites() {
    let (rate, loss, cell) = (60.0_f32, 1.0_f32 / 32.0, 4.0_f32);
    let (speed, damping, spring) =
        (cell * rate / 2.0_f32.sqrt(), -rate / 2.0 * (1.0 - loss).ln(), rate * loss.sqrt());
    let keys = format!(", rebounds = 0, speed = {speed}, damping = {damping}, spring = {spring}");
    let units_a_point = 512.0 / (4.0 * speed / rate);
    let ours: Vec<f32> = heights_after(&keys, 200, &mut headless())
        .iter()
        .map(|height| height * units_a_point)
        .collect();

    let physics = "name = 'n', type = 'PhysicsRippleSprite', image = 'pool.png', quad_count = [120, 80], update_interval = 0.016666668";
    let mut physics = player(
        &[physics],
        &["frame = 0, node = 'n', call = 'add_ripple', at = [242, 162]"],
        Kernel::Literal,
    );
    run(&mut physics, 200);
    let theirs = array(&physics, "heights");
    // Another driver may fuse or reorder the arithmetic of the 200 steps.
    let share = if is_mesa(&headless()) { 0.002 } else { 0.01 };
    assert!(
        largest_gap(&ours, &theirs) < share * peak(&theirs),
        "{} of {}",
        largest_gap(&ours, &theirs),
        peak(&theirs)
    );
}

#[test]
fn the_frame_rate_changes_nothing() {
    let mut headless = headless();
    let [slow, usual, fast] =
        [30, 60, 144].map(|hertz| render(&mut water("", &[DROP], hertz), hertz, &mut headless));
    assert!(slow == usual && fast == usual);
    assert!(usual != render(&mut water("", &[], 60), 60, &mut headless));
}

#[test]
fn rings_are_round_and_travel_at_the_speed() {
    let heights = heights_after(", speed = 100, spring = 0, rebounds = 0", 60, &mut headless());
    let front = |step: usize| {
        (0..40)
            .rev()
            .find(|cells| heights[41 * COLUMNS + 61 + cells * step].abs() > 0.2 * peak(&heights))
            .unwrap() as f32
    };
    let [across, up, diagonal] =
        [front(1), front(COLUMNS), front(COLUMNS + 1) * 2.0_f32.sqrt()].map(|cells| 4.0 * cells);
    assert!(
        across == up && (diagonal - across).abs() < 6.0 && (100.0..120.0).contains(&across),
        "{across} {up} {diagonal}"
    );
}

#[test]
fn no_setting_is_unstable() {
    let mut headless = headless();
    for keys in [
        "speed = 10000, spring = 100",
        "speed = 169.7, spring = 0",
        "speed = 1, spring = 100",
        "speed = 169.7, spring = 100, edges = 'absorb'",
    ] {
        let [early, late] = [30, 240].map(|frames| {
            peak(&heights_after(
                &format!(", damping = 0, rebounds = 0, {keys}"),
                frames,
                &mut headless,
            ))
        });
        assert!(late < 100.0 && late < 20.0 * early, "{keys}: from {early} to {late}");
    }
}

#[test]
fn a_setting_that_swings_pumps_no_waves_up() {
    let mut headless = headless();
    let keys = ", damping = 0, rebounds = 0";
    let mut peak_after = |key: &str, values: [f32; 2], period: usize| {
        let set = |turn: usize| {
            format!(
                "frame = {}, node = 'n', call = 'set', {key} = {}",
                10 + turn * period,
                values[turn % 2]
            )
        };
        let sets: Vec<String> = (0..290 / period).map(set).collect();
        let events: Vec<&str> = sets.iter().map(String::as_str).chain([DROP]).collect();
        let mut player = water(keys, &events, 60);
        render(&mut player, 300, &mut headless);
        peak(&array(&player, "heights"))
    };
    let steady = peak_after("speed", [110.0; 2], 5);
    for (key, values, period) in [
        ("speed", [120.0, 100.0], 5),
        ("speed", [169.7, 150.0], 1),
        ("speed", [400.0, 20.0], 7),
        ("spring", [30.0, 10.0], 5),
    ] {
        let swung = peak_after(key, values, period);
        assert!(swung < 2.0 * steady, "{key} {values:?}: {swung} against {steady}");
    }
    assert!(
        peak_after("speed", [120.0; 2], 200) > 0.5 * steady,
        "one small change keeps the waves"
    );
}

#[test]
fn edges_reflect_or_absorb() {
    let mut headless = headless();
    let [wall, beach] = ["reflect", "absorb"].map(|edges| {
        peak(&heights_after(
            &format!(", damping = 0, spring = 0, edges = '{edges}'"),
            300,
            &mut headless,
        ))
    });
    assert!(beach < 0.15 * wall, "{beach} against {wall}");
}

#[test]
fn a_mask_keeps_the_water_in() {
    let top_left_is_wet = [
        Texture::from_rgb(2, 2, &[[255; 3], [0; 3], [0; 3], [0; 3]].concat()),
        Texture::from_rgba(2, 2, &[[0, 0, 0, 255], [0; 4], [0; 4], [0; 4]].concat()),
    ];
    let mut headless = headless();
    let still = render(&mut water("", &[], 60), 1, &mut headless);
    for mask in top_left_is_wet {
        let mut player = water(
            "",
            &["frame = 0, node = 'n', call = 'add_ripple', at = [225, 175], radius = 30"],
            60,
        );
        let node = player.find::<GpuRippleSprite>("n").unwrap();
        player.scene_mut()[node].set_mask(Some(mask.unwrap())).unwrap();
        let moved = pixels_over(render(&mut player, 50, &mut headless).pixels(), still.pixels(), 1);
        assert!(
            moved.len() > 2000 && moved.iter().all(|index| index % 480 < 243 && index / 480 < 163)
        );
    }
}

#[test]
fn the_highlight_follows_the_light() {
    let mut headless = headless();
    let [left, right] = [-1, 1].map(|side| {
        let mut player = water(
            &format!(", light = [{side}, 0, 2], rebounds = 0"),
            &[&DROP.replace("242", "240")],
            60,
        );
        let node = player.find::<GpuRippleSprite>("n").unwrap();
        player.scene_mut()[node].set_texture(plain(480, 320, [90; 3]));
        render(&mut player, 20, &mut headless)
    });
    let row = |frame: &Frame| (0..480).map(|x| frame.pixel(x, 158).unwrap()).collect::<Vec<_>>();
    assert!(pixels_over(&row(&left).concat(), &row(&right).concat(), 20).len() > 10);
    assert_eq!(
        pixels_over(
            &row(&left).concat(),
            &row(&right).into_iter().rev().collect::<Vec<_>>().concat(),
            6
        ),
        [0; 0]
    );
}

#[test]
fn caustics_brighten_the_floor_under_a_crest_and_dim_it_under_a_trough() {
    const GREY: u8 = 120;
    let mut headless = headless();
    // The height in the middle of one wide drop, and the floor there and in a corner that is still flat.
    let mut under_drop = |keys: &str, strength: f32| {
        let mut player = water(
            &format!(", highlight = 0, rebounds = 0 {keys}"),
            &[&DROP.replace("20", &format!("60, strength = {strength}"))],
            60,
        );
        let node = player.find::<GpuRippleSprite>("n").unwrap();
        player.scene_mut()[node].set_texture(plain(480, 320, [GREY; 3]));
        let frame = render(&mut player, 6, &mut headless);
        let [middle, corner] = [(242, 158), (20, 20)].map(|(x, y)| frame.pixel(x, y).unwrap()[0]);
        (array(&player, "heights")[41 * COLUMNS + 61], middle, corner)
    };
    let (height, middle, corner) = under_drop(", caustics = 100", -0.4);
    assert!(height > 0.0 && middle > GREY + 10 && corner == GREY, "{height} {middle} {corner}");
    let (_, shallower, _) = under_drop(", caustics = 50", -0.4);
    assert!(GREY < shallower && shallower < middle, "{shallower} against {middle}");
    let (height, middle, corner) = under_drop(", caustics = 100", 0.4);
    assert!(height < 0.0 && middle < GREY - 10 && corner == GREY, "{height} {middle} {corner}");
    assert_eq!(under_drop("", -0.4).1, GREY, "they are off by default");
}

#[test]
fn thousands_of_drops_all_count() {
    let mut headless = headless();
    let tiny = format!("{DROP}, strength = 0.00025");
    let mut downpour = water("", &[tiny.as_str(); 4000], 60);
    render(&mut downpour, 10, &mut headless);
    let one = heights_after("", 10, &mut headless);
    assert!(largest_gap(&array(&downpour, "heights"), &one) < 0.01 * peak(&one));
}

#[test]
fn the_water_is_calm_in_a_new_context() {
    let mut player = water(", rebounds = 0", &[DROP], 60);
    render(&mut player, 9, &mut headless());
    assert!(peak(&array(&player, "heights")) > 1.0);
    render(&mut player, 1, &mut headless());
    assert_eq!(peak(&array(&player, "heights")), 0.0);
}
