//! A long run, with nodes and textures coming and going.

use crate::context::Host;
use crate::support::allocator::tally;
use crate::support::*;
use cocos_water::extras::{GpuRippleSprite, NodeGrid, Ripple3D};
use cocos_water::*;

fn resident_kilobytes() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:")?.trim().strip_suffix(" kB")?.parse().ok())
        .unwrap()
}

/// A group of every kind of node, with textures of its own.
fn add_group(scene: &mut Scene) -> Result<Handle<NodeGrid>> {
    let stage = *scene.director().stage();
    let group = scene.add(NodeGrid::default())?;
    scene[group].run_action(Ripple3D::create(1.0, [2, 2], [9.0, 9.0], 20.0, 1, 1.0)?, &stage)?;
    let live = scene.add_child(group, RenderTexture::create(stage)?)?;
    scene.add_child(live, RippleEffectSprite::create_with_texture(plain(16, 16, [9; 3])))?;
    let mut pge = PgeRippleSprite::create_with_texture(scene[live].texture().clone());
    pge.set_quad_count(3, 3)?;
    pge.add_ripple([5.0, 5.0], RippleType::Water, 1.0)?;
    scene.add_child(group, pge)?;
    let config = PhysicsRippleSpriteConfig::new(3, 3, 1, DT);
    scene.add_child(
        group,
        PhysicsRippleSprite::create_with_texture(plain(16, 16, [7; 3]), config)?,
    )?;
    scene.add_child(
        group,
        Waves1DNode::init_with_bounds(Rect::new(0.0, 0.0, 16.0, 8.0), 4, 0.99, 0.8)?,
    )?;
    let mut gpu = GpuRippleSprite::create_with_texture(plain(16, 2, [5; 3]))?;
    gpu.set_resolution(64)?;
    gpu.set_speed(9.0)?;
    gpu.add_ripple([5.0, 1.0], 1.0, None)?;
    scene.add_child(group, gpu)?;
    Ok(group)
}

#[test]
#[ignore = "draws 100,000 frames, which takes a minute or two"]
fn a_soak_leaves_memory_and_gl_objects_flat() {
    let _turn = crate::take_turn();
    let (host, mut renderer) = Host::new(16, 16);
    let mut scene = Scene::new(Stage::new([16.0, 16.0], 1.0).unwrap());
    let mut group = add_group(&mut scene).unwrap();
    let mut soak = |frames: u32| {
        for frame in 0..frames {
            if frame % 20 == 0 {
                scene.remove(group);
                group = add_group(&mut scene).unwrap();
            }
            scene.update(DT).and_then(|()| scene.draw(&mut renderer)).unwrap();
        }
        // SAFETY: the host's context is current.
        unsafe { gl::Finish() };
    };
    soak(10_000);
    let (objects, resident) = (host.count_objects(100_000), resident_kilobytes());
    let growth = tally(|| soak(90_000)).bytes;
    println!(
        "{objects} GL objects; heap grew by {growth} bytes; resident from {resident} to {} kB",
        resident_kilobytes()
    );
    assert_eq!(host.count_objects(100_000), objects);
    assert!(growth < 4096, "{growth} bytes");
    assert!(resident_kilobytes() < resident + 16_000);
}
