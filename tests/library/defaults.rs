//! A capture of each class, replayed through the Rust API alone, so a wrong default there shows.

use crate::support::*;
use cocos_water::scene_file::{Registry, SceneFile};
use cocos_water::*;

const POOL: &str = "captures/images/pool.png";

/// Plays up to `last`, and checks that frame and one state array against the capture's.
fn replay<T: Node>(
    (capture, engine): (&str, Engine),
    (last, array): (u32, &str),
    create: impl Fn(&Director) -> Result<T>,
    act: impl Fn(u32, &mut T, &mut Random) -> Result<()>,
    state: impl Fn(&T) -> Vec<f32>,
) {
    let (folder, mut headless) = (project("captures").join(capture), headless());
    // The file gives only the lengths of the frames.
    let clock = SceneFile::load(folder.join("scene.toml"), &Registry::builtin()).unwrap();
    for kernel in KERNELS {
        let mut scene = Scene::new(Stage::new([480.0, 320.0], 1.0).unwrap().with_engine(engine));
        scene.director_mut().set_kernel(kernel);
        let node = scene.add(create(scene.director()).unwrap()).unwrap();
        let mut random = Random::new(1);
        for frame in 0..=last {
            if frame > 0 {
                headless.skip(&mut scene).unwrap();
            }
            act(frame, &mut scene[node], &mut random).and(scene.update(clock.dt(frame))).unwrap();
        }
        let ours = headless.render(&mut scene).unwrap();
        let theirs = open_picture(folder.join(format!("frames/{last:04}.png")));
        assert!(pixels_over(ours.pixels(), &theirs, 4).len() <= 76, "{capture}");

        let bytes = std::fs::read(folder.join(format!("state/{last:04}.{array}.f32"))).unwrap();
        let theirs = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes));
        assert!(largest_gap(&state(&scene[node]), &theirs) <= 1e-4, "{capture}");
    }
}

fn flat(points: &[Vec2]) -> Vec<f32> {
    points.iter().flat_map(Vec2::to_array).collect()
}

#[test]
fn waves() {
    replay(
        ("waves-splash", Engine::Cocos2dIphone),
        (5, "sea.heights"),
        |_| Waves1DNode::init_with_bounds(Rect::new(0.0, 0.0, 480.0, 160.0), 48, 0.99, 0.8),
        |frame, sea, random| if frame == 2 { sea.make_splash_at(240.0, random) } else { Ok(()) },
        |sea| sea.heights().to_vec(),
    );
}

#[test]
fn ring() {
    replay(
        ("effect-basic", Engine::Cocos2dX),
        (85, "pool.uniforms"),
        |director| RippleEffectSprite::create(project(POOL), director),
        |_, ring, _| ring.base_mut().set_position([240.0, 160.0]),
        |ring| ring.uniforms().into(),
    );
}

#[test]
fn pge() {
    replay(
        ("pge-water-expiry", Engine::Cocos2dX),
        (50, "pool.tex_coords"),
        |director| PgeRippleSprite::create(project(POOL), director),
        |frame, pool, _| match frame {
            5 => pool.add_ripple([200.0, 130.0], RippleType::Water, 2.0),
            9 => pool.add_ripple([410.0, 250.0], RippleType::Gel, 8.0),
            _ => Ok(()),
        },
        |pool| flat(&pool.tex_coords()),
    );
}

#[test]
fn birkemoses_own() {
    replay(
        ("iphone-demo", Engine::Cocos2dIphone),
        (40, "pool.tex_coords"),
        |director| PgeRippleSprite::create(project(POOL), director),
        |frame, pool, _| {
            if frame == 8 {
                pool.add_ripple([203.0, 133.0], RippleType::Water, 2.0)
            } else {
                Ok(())
            }
        },
        |pool| flat(&pool.tex_coords()),
    );
}

#[test]
fn physics() {
    replay(
        ("physics-default", Engine::Cocos2dX),
        (24, "pool.heights"),
        |director| PhysicsRippleSprite::create(project(POOL), Default::default(), director),
        |frame, pool, _| if frame == 2 { pool.add_ripple([200.0, 130.0], 1.0) } else { Ok(()) },
        |pool| pool.heights().to_vec(),
    );
}
