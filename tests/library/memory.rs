//! What the simulations allocate.

use crate::support::allocator::tally;
use crate::support::*;

#[test]
fn a_steady_frame_allocates_nothing() {
    let nodes = [
        "name = 'a', type = 'Waves1DNode', bounds = [0, 0, 480, 160], count = 99, damping = 0.99, diffusion = 0.8",
        "name = 'b', type = 'RippleEffectSprite', image = 'pool.png'",
        "name = 'c', type = 'PgeRippleSprite', image = 'pool.png', parent = 'b'",
        "name = 'd', type = 'PhysicsRippleSprite', image = 'pool.png', quad_count = [120, 80]",
    ];
    let events = [
        "frame = 0, node = 'a', call = 'make_splash_at', x = 9",
        "frame = 0, node = 'c', call = 'add_ripple', at = [99, 99]",
        "frame = 0, node = 'd', call = 'add_ripple', at = [99, 99]",
    ];
    let mut headless = headless();
    for kernel in KERNELS {
        let mut player = player(&nodes, &events, kernel);
        let mut play = |frames| {
            (0..frames).for_each(|_| {
                player.update().and_then(|()| headless.draw(player.scene_mut())).unwrap()
            })
        };
        assert!(tally(|| play(3)).allocations > 0);
        assert_eq!(tally(|| play(20)).allocations, 0, "{kernel:?}");
    }
}

#[test]
fn physics_stays_under_64_bytes_a_cell() {
    let node =
        "name = 'n', type = 'PhysicsRippleSprite', image = 'small.png', quad_count = [1024, 1024]";
    for kernel in KERNELS {
        let events = ["frame = 0, node = 'n', call = 'add_ripple', at = [99, 99], strength = 3000"];
        let peak = tally(|| run(&mut player(&[node], &events, kernel), 4)).peak;
        assert!((30..64).contains(&(peak / (1024 * 1024))), "{kernel:?}: {peak} bytes");
    }
}
