//! The original's oddities are kept, and `fix_quirks` removes the accidents among them.

use crate::support::*;
use cocos_water::scene_file::Player;
use cocos_water::*;

const WAVES: &str = "type = 'Waves1DNode', count = 48, damping = 0.99, diffusion = 0.8";
const PGE: &str = "type = 'PgeRippleSprite', image = 'pool.png'";
const PHYSICS: &str = "type = 'PhysicsRippleSprite', image = 'pool.png', quad_count = [48, 32]";

/// The same scene as the original has it and with `fix_quirks`, after some frames, under each kernel.
fn both_ways(node: &str, events: &[&str], frames: u32, check: impl Fn(&mut Player, &mut Player)) {
    let events: Vec<String> = events.iter().map(|event| format!("node = 'n', {event}")).collect();
    let events: Vec<&str> = events.iter().map(String::as_str).collect();
    for kernel in KERNELS {
        let [mut kept, mut fixed] = [false, true].map(|fix| {
            player(&[&format!("name = 'n', fix_quirks = {fix}, {node}")], &events, kernel)
        });
        run(&mut kept, frames);
        run(&mut fixed, frames);
        check(&mut kept, &mut fixed);
    }
}

fn highest(player: &Player) -> usize {
    let heights = array(player, "heights");
    heights.iter().position(|height| height.abs() == peak(&heights)).unwrap()
}

/// How far the coordinates of a 2D mesh are from still water, in strip order.
fn shifts(player: &Player, node: &str) -> Vec<Vec2> {
    let still = array(
        &crate::support::player(&[&format!("name = 'n', {node}")], &[], Kernel::Literal),
        "tex_coords",
    );
    array(player, "tex_coords")
        .chunks(2)
        .zip(still.chunks(2))
        .map(|(a, b)| Vec2::from_slice(a) - Vec2::from_slice(b))
        .collect()
}

#[test]
fn a_splash_ignores_the_origin_of_the_bounds() {
    let node = format!("{WAVES}, bounds = [100, 0, 480, 160]");
    both_ways(&node, &["frame = 0, call = 'make_splash_at', x = 100"], 1, |kept, fixed| {
        assert_eq!((highest(kept), highest(fixed)), (9, 0));
    });
}

#[test]
fn hidden_waves_stand_still() {
    let node = format!("{WAVES}, bounds = [0, 0, 480, 160], visible = false");
    both_ways(&node, &["frame = 0, call = 'make_splash_at', x = 479"], 9, |kept, _| {
        assert_eq!(
            (highest(kept), array(kept, "heights").iter().filter(|height| **height != 0.0).count()),
            (46, 1)
        );
    });
}

#[test]
fn the_ring_is_an_ellipse() {
    let node =
        "type = 'RippleEffectSprite', image = 'pool.png', position = [240, 160], range = 0.05";
    both_ways(node, &[], 60, |kept, fixed| {
        let mut headless = headless();
        let [kept, fixed] = [kept, fixed].map(|player| {
            let frame = render(player, 1, &mut headless);
            let moved =
                pixels_over(frame.pixels(), &open_picture(project("captures/images/pool.png")), 8);
            let reach = |offset: &dyn Fn(usize) -> usize| {
                moved.iter().map(|&index| offset(index)).max().unwrap() as f32
            };
            reach(&|index| (index % 480).abs_diff(240))
                / reach(&|index| (index / 480).abs_diff(160))
        });
        assert!(
            (kept - 1.5).abs() < 0.08 && (fixed - 1.0).abs() < 0.05,
            "{kept} and {fixed} times as wide as high"
        );
    });
}

#[test]
fn the_ring_plays_once() {
    both_ways("type = 'RippleEffectSprite', image = 'pool.png'", &[], 300, |kept, _| {
        assert!(largest_gap(&array(kept, "uniforms"), &[1.004, -0.00008]) < 2e-4);
    });
}

#[test]
fn a_touch_on_a_vertex_shows_the_far_corner() {
    both_ways(PGE, &["frame = 0, call = 'add_ripple', at = [240, 160]"], 20, |kept, fixed| {
        let middle = 8 * 66 + 2 * 16;
        assert_eq!(
            (shifts(kept, PGE)[middle], shifts(fixed, PGE)[middle]),
            (Vec2::splat(0.5), Vec2::ZERO)
        );
    });
}

#[test]
fn an_inverted_ripple_slides() {
    let events = [
        "frame = 0, call = 'set_inverse', inverse = true",
        "frame = 0, call = 'add_ripple', at = [240, 60.01], ripple_type = 'gel'",
    ];
    both_ways(PGE, &events, 20, |kept, fixed| {
        // The vertex beside the centre, which a ring should push sideways.
        let push = |player: &Player| {
            Vec2::from_slice(&array(player, "tex_coords")[2 * (3 * 66 + 2 * 17)..])
                - Vec2::new(17.0 / 32.0, 3.0 / 16.0)
        };
        assert!(
            push(kept).y.abs() > 10.0 * push(kept).x.abs()
                && push(fixed).x.abs() > 10.0 * push(fixed).y.abs()
        );
    });
}

#[test]
fn a_ripple_runs_twice_when_it_reflects() {
    both_ways(
        &format!("{PGE}, reflections = true"),
        &["frame = 0, call = 'add_ripple', at = [20, 160]"],
        0,
        |kept, fixed| {
            let [kept, fixed] = [kept, fixed].map(|player| {
                let pge = player.find::<PgeRippleSprite>("n").unwrap();
                let mut counts = Vec::new();
                for _ in 0..220 {
                    run(player, 1);
                    counts.push(player.scene()[pge].ripple_count());
                }
                counts.iter().rposition(|&count| count == 5).unwrap()
            });
            assert_eq!(kept + 1, fixed, "the parent is a frame older");
        },
    );
}

#[test]
fn echoes_come_from_the_windows_sides() {
    let node = "type = 'PgeRippleSprite', image = 'small.png', reflections = true";
    both_ways(node, &["frame = 0, call = 'add_ripple', at = [230, 150]"], 12, |kept, fixed| {
        let count = |player: &Player| {
            player.scene()[player.find::<PgeRippleSprite>("n").unwrap()].ripple_count()
        };
        assert_eq!((count(kept), count(fixed)), (1, 3));
    });
}

#[test]
fn a_first_ripple_before_any_update_draws_zeros() {
    both_ways(PGE, &[], 1, |kept, _| {
        let pge = kept.find::<PgeRippleSprite>("n").unwrap();
        kept.scene_mut()[pge].add_ripple([9.0, 9.0], RippleType::Gel, 1.0).unwrap();
        assert_eq!(peak(&array(kept, "tex_coords")), 0.0);
    });
}

#[test]
fn slopes_shift_the_picture_crosswise() {
    both_ways(PHYSICS, &["frame = 0, call = 'add_ripple', at = [240, 160]"], 4, |kept, fixed| {
        let beside = 16 * 98 + 2 * 27;
        let (kept, fixed) = (shifts(kept, PHYSICS)[beside], shifts(fixed, PHYSICS)[beside]);
        assert!(
            kept.x.abs() < 1e-6
                && kept.y.abs() > 0.01
                && fixed.abs_diff_eq(Vec2::new(kept.y, 0.0), 1e-6),
            "{kept} {fixed}"
        );
    });
}

#[test]
fn a_long_frame_takes_one_step() {
    let after = |fix_quirks: bool, dt: f32, frames: u32| {
        let mut pool = PhysicsRippleSprite::create_with_texture(
            pool(),
            PhysicsRippleSpriteConfig::new(16, 10, 2, 0.125),
        )
        .unwrap();
        pool.set_fix_quirks(fix_quirks);
        pool.add_ripple([200.0, 130.0], 1.0).unwrap();
        let director = Director::new(Stage::new([480.0, 320.0], 1.0).unwrap());
        (0..frames).for_each(|_| pool.update(dt, &director).unwrap());
        pool.heights().to_vec()
    };
    assert_eq!(after(false, 1.0, 1), after(false, 0.125, 1));
    assert_eq!(after(true, 1.0, 1), after(false, 0.125, 8));
}

#[test]
fn reset_leaves_the_picture_bent() {
    let events = ["frame = 0, call = 'add_ripple', at = [240, 160]", "frame = 4, call = 'reset'"];
    both_ways(PHYSICS, &events, 5, |kept, fixed| {
        let is_bent =
            |player: &Player| shifts(player, PHYSICS).iter().any(|shift| *shift != Vec2::ZERO);
        assert!(is_bent(kept) && !is_bent(fixed));
        run(kept, 1);
        assert!(!is_bent(kept));
    });
}

#[test]
fn a_mesh_inherits_the_last_sprites_blend_function() {
    let mut headless = headless();
    for kind in ["PgeRippleSprite", "PhysicsRippleSprite"] {
        let mut frame = |first: &str, extra: &str| {
            let mesh = format!(
                "name = 'n', type = '{kind}', image = 'badge.png', position = [250, 150] {extra}"
            );
            let frame = render(&mut player(&[first, &mesh], &[], Kernel::Tuned), 1, &mut headless);
            frame.pixels()[..480 * 200 * 3].to_vec()
        };
        let rgb_sprite = "name = 's', type = 'Sprite', image = 'small.png'";
        let alone = frame("name = 's', type = 'Node'", "");
        assert!(frame(rgb_sprite, "") != alone, "{kind} gets a dark fringe");
        assert!(frame(rgb_sprite, ", fix_quirks = true") == alone);
        assert!(frame(rgb_sprite, ", blend_func = ['GL_ONE', 'one_minus_src_alpha']") == alone);
        assert!(
            frame(&format!("{rgb_sprite}, position = [-900, 0]"), "") == alone,
            "a culled sprite sets none"
        );
    }
}

#[test]
fn a_fixed_ring_keeps_to_its_frame_of_a_sheet() {
    let texel = |x: u32, y: u32| [(x * 2) as u8, (y * 2) as u8, 0];
    let cut = |left: u32, top: u32, width: u32, height: u32| {
        let points = (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x, y)));
        let inside = |x, y| (60..120).contains(&x) && (10..50).contains(&y);
        let pixels = points.flat_map(|(x, y)| if inside(x, y) { texel(x, y) } else { [255; 3] });
        Texture::from_rgb(width, height, &Vec::from_iter(pixels)).unwrap()
    };
    for (center, is_flipped) in [(None, false), (Some(Vec2::new(9.0, 30.0)), true)] {
        let frame = Some(Rect::new(60.0, 10.0, 60.0, 40.0));
        let [on_sheet, alone] =
            [(cut(0, 0, 200, 90), frame), (cut(60, 10, 60, 40), None)].map(|(image, rect)| {
                let mut ring = RippleEffectSprite::create_with_texture(image);
                ring.sprite_mut().set_texture_rect(rect).unwrap();
                ring.sprite_mut().set_flipped_x(is_flipped);
                ring.base_mut().set_anchor_point(Vec2::ZERO).unwrap();
                ring.set_fix_quirks(true);
                ring.set_center(center).and(ring.set_range(0.2)).unwrap();
                let mut player = player(&[], &[], Kernel::Tuned);
                player.scene_mut().add(ring).unwrap();
                render(&mut player, 125, &mut headless())
            });
        assert_eq!(pixels_amiss(on_sheet.pixels(), alone.pixels(), 1), 0);
    }
}
