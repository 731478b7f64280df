//! Random sequences of public calls, with absurd numbers among them, never panic and never leave
//! a NaN behind.

use crate::support::*;
use cocos_water::extras::*;
use cocos_water::*;
use proptest::prelude::*;

fn number() -> impl Strategy<Value = f32> {
    let edges = [
        0.0,
        -0.0,
        1.0,
        -1.0,
        0.5,
        1e-40,
        1e-7,
        0.001,
        1e3,
        1e6,
        1e9,
        1e30,
        f32::MAX,
        f32::MIN,
        f32::NAN,
        f32::INFINITY,
    ];
    prop_oneof![prop::sample::select(edges.to_vec()), -1.0_f32..1.0, -100.0_f32..600.0]
}

/// Makes the calls. Their errors are expected, and ignored.
fn play(calls: &[(u8, [f32; 4])], mut draw: impl FnMut(&mut Scene) -> Result<()>) -> Result<()> {
    let stage = Stage::new([64.0, 48.0], 1.0)?;
    let (mut scene, picture) = (Scene::new(stage), plain(64, 48, [9; 3]));
    let grid = scene.add(NodeGrid::default())?;
    let sea =
        scene.add(Waves1DNode::init_with_bounds(Rect::new(0.0, 0.0, 64.0, 9.0), 9, 0.99, 0.8)?)?;
    let ring = scene.add_child(grid, RippleEffectSprite::init_with_texture(picture.clone()))?;
    let pge = scene.add_child(ring, PgeRippleSprite::create_with_texture(picture.clone()))?;
    let pool = scene
        .add(PhysicsRippleSprite::create_with_texture(picture.clone(), Default::default())?)?;
    let water = scene.add(WaterEffectSprite::create_with_texture(picture.clone())?)?;
    let gpu = scene.add(GpuRippleSprite::create_with_texture(picture)?)?;
    scene[gpu].set_resolution(64)?;
    scene[gpu].set_read_back(true);

    for &(call, [a, b, c, d]) in calls {
        // Either small, or far past any limit: a large mesh would only be slow.
        let count = |x: f32| if x < 1e8 { x as usize % 40 } else { x as usize };
        let kind = [RippleType::Rubber, RippleType::Gel, RippleType::Water][count(d) % 3];
        // A call may be refused, but must not panic.
        let _ = match call {
            0 => Waves1DNode::init_with_bounds(Rect::new(a, b, c, d), count(a), 0.99, 0.8)
                .map(|new| scene[sea] = new),
            1 => scene[sea].make_splash_at(a, &mut Random::new(b.to_bits())),
            2 => scene[sea].make_splash(a, b.into(), c),
            3 => scene[sea].set_damping_and_diffusion(a, b),
            4 => scene[sea].set_step_rate(Some(a)).and(scene[sea].set_opacity(b)),
            5 => scene[sea]
                .height_at(a)
                .and(scene[sea].slope_at(b))
                .map(|slope| assert!(slope.is_finite())),
            6 => scene[ring]
                .set_speed(a)
                .and(scene[ring].set_range(b))
                .and(scene[ring].set_center(Some(Vec2::new(c, d)))),
            7 => scene[pge].add_ripple([a, b], kind, c),
            8 => RippleShape::new(a, b, c).map(|shape| scene[pge].set_ripple_shape(shape)),
            9 => scene[pge].set_quad_count(count(a), count(b)),
            10 => scene[pool].add_ripple([a, b], c).and(scene[pool].add_ripple_with_depth(
                [9.0, 9.0],
                d,
                a,
            )),
            11 => scene[pool].set_config(PhysicsRippleSpriteConfig::new(
                count(a),
                count(b),
                c as i32,
                d,
            )),
            12 => scene[pool].set_loss(a).and(scene[pool].set_depth(b)),
            13 => Ripple3D::create(a, [count(b), count(c)], [d, a], b, c as u32, d)
                .and_then(|action| scene[grid].run_action(action, &stage)),
            14 => scene[water].set_speed(a).and(scene[water].set_amplitude(b)),
            15 => scene[gpu].add_ripple([a, b], c, Some(d)),
            16 => {
                scene[gpu].set_speed(a).and(scene[gpu].set_damping(b)).and(scene[gpu].set_spring(c))
            }
            17 => {
                scene[ring].base_mut().set_scale([a, b]).and(scene[ring].base_mut().set_rotation(c))
            }
            18 => scene[pge]
                .base_mut()
                .set_position([a, b])
                .and(scene[pge].base_mut().set_anchor_point([c, d])),
            19 => plain(1 + count(a) as u32 % 9, 1, [0; 3]).with_content_scale(b).map(|picture| {
                scene[pge].set_texture(picture.clone());
                scene[pool].set_texture(picture.clone());
                scene[gpu].set_texture(picture);
            }),
            20 => {
                scene.director_mut().set_kernel(KERNELS[count(a) % 2]);
                scene[pge].set_inverse(a > 0.0);
                scene[pge].set_reflections(b > 0.0);
                scene[pge].set_fix_quirks(c > 0.0);
                scene[pool].set_fix_quirks(d > 0.0);
                scene[ring].fire();
                Ok(())
            }
            21 => scene.update(a),
            _ => scene.update(0.04),
        };
        draw(&mut scene)?;

        let points =
            [scene[pge].tex_coords(), scene[pool].tex_coords(), scene[sea].vertices().into()]
                .concat();
        let numbers = [
            scene[pool].heights(),
            &scene[ring].uniforms(),
            scene[gpu].heights().map_or(&[], |sheet| sheet.values()),
        ]
        .concat();
        assert!(
            points.iter().all(|point| point.is_finite())
                && numbers.iter().all(|number| number.is_finite())
        );
        assert!(scene[grid].vertices().unwrap_or(&[]).iter().all(|vertex| vertex.is_finite()));
    }
    Ok(())
}

fn calls() -> impl Strategy<Value = Vec<(u8, [f32; 4])>> {
    prop::collection::vec((0..28_u8, [number(), number(), number(), number()]), 80)
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn without_gl(calls in calls()) {
        play(&calls, |scene| scene.draw(&mut Renderer::null())).unwrap();
    }
}

proptest! {
    #![proptest_config(crate::seeded(12))]

    #[test]
    fn with_gl(calls in calls()) {
        let mut headless = headless();
        play(&calls, |scene| headless.draw(scene)).unwrap();
    }
}
