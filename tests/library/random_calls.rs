//! Random sequences of public calls, with absurd numbers among them, never panic and never leave
//! a NaN behind.

use crate::support::*;
use cocos_water::extras::*;
use cocos_water::*;
use proptest::prelude::*;
use std::collections::BTreeSet;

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

/// Adds nodes to a scene, and keeps the names that scene files know their types by.
struct Builder {
    scene: Scene,
    types: BTreeSet<&'static str>,
}

impl Builder {
    fn note<T>(&mut self, node: T) -> T {
        let name = std::any::type_name::<T>().rsplit("::").next().unwrap();
        self.types.insert(if name == "NodeBase" { "Node" } else { name });
        node
    }

    fn add<T: Node>(&mut self, node: T) -> Result<Handle<T>> {
        let node = self.note(node);
        self.scene.add(node)
    }

    fn add_child<T: Node>(&mut self, parent: Handle<impl Node>, node: T) -> Result<Handle<T>> {
        let node = self.note(node);
        self.scene.add_child(parent, node)
    }
}

const SHADER: &str = "varying vec2 v_texCoord; uniform vec2 u_shift; uniform vec3 u_touch;
    void main() { gl_FragColor = texture2D(CC_Texture0, v_texCoord + u_shift + u_touch.xy) * CC_Time.y; }";

/// Makes the calls, whose errors are expected and ignored. Returns the types of the nodes it made.
fn play(
    calls: &[(u8, [f32; 4])],
    mut draw: impl FnMut(&mut Scene) -> Result<()>,
) -> Result<BTreeSet<&'static str>> {
    let stage = Stage::new([64.0, 48.0], 1.0)?;
    let picture = plain(64, 48, [9; 3]);
    let mut new = Builder { scene: Scene::new(stage), types: BTreeSet::new() };
    let live = new.add(RenderTexture::create(stage)?)?;
    let group = new.add_child(live, NodeBase::default())?;
    let fish = new.add_child(
        group,
        SwimmingSprite::create_with_texture(picture.clone(), [20.0, 9.0], 2.0, 0.0)?,
    )?;
    let program = render::Program::owned_for_sprite("shifted", SHADER);
    let shaded =
        new.add(ShaderSprite::create_with_texture(new.scene[live].texture().clone(), program))?;
    let surface = new.add(WaterSurface::create(Rect::new(0.0, 0.0, 64.0, 20.0), 9)?)?;
    let barrel = new.add_child(surface, Floater::create([9.0, 9.0], 0.5)?)?;
    let sprite = new.add_child(barrel, Sprite::create_with_texture(picture.clone()))?;
    let grid = new.add(NodeGrid::default())?;
    let sea =
        new.add(Waves1DNode::init_with_bounds(Rect::new(0.0, 0.0, 64.0, 9.0), 9, 0.99, 0.8)?)?;
    let ring = new.add_child(grid, RippleEffectSprite::create_with_texture(picture.clone()))?;
    let pge = new.add_child(ring, PgeRippleSprite::create_with_texture(picture.clone()))?;
    let pool =
        new.add(PhysicsRippleSprite::create_with_texture(picture.clone(), Default::default())?)?;
    let water = new.add(WaterEffectSprite::create_with_texture(picture.clone())?)?;
    let gpu = new.add(GpuRippleSprite::create_with_texture(picture.clone())?)?;
    let Builder { mut scene, types } = new;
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
            21 => WaterSurface::create(Rect::new(a, b, c, d), count(a))
                .map(|new| scene[surface] = new),
            22 => scene[surface]
                .make_raindrop(a, b, c)
                .and(scene[surface].waves_mut().make_splash(d, a.into(), b)),
            23 => scene[surface].set_swell(a).and(scene[surface].set_spray(b)),
            24 => {
                let mut look = scene[surface].look();
                look.visibility = a;
                look.refraction = b;
                look.sky = c;
                look.foam = d;
                scene[surface].set_look(look)
            }
            25 => scene[surface].height_at(a).and_then(|height| {
                assert!(height.is_finite());
                scene[surface].slope_at(b).map(|slope| assert!(slope.is_finite()))
            }),
            26 => Floater::create([a, b], c).map(|new| scene[barrel] = new),
            27 => scene[barrel]
                .set_velocity([a, b])
                .and(scene[barrel].base_mut().set_position([c, d])),
            28 => scene[surface]
                .base_mut()
                .set_scale([a, b])
                .and(scene[surface].base_mut().set_rotation(c)),
            29 => SwimmingSprite::create_with_texture(picture.clone(), [a, b], c, d)
                .map(|new| scene[fish] = new),
            30 => scene[shaded].set_uniform("u_shift", &[a, b]).and(scene[shaded].touch([c, d])),
            31 => scene[live].set_clear_color([a, b, c, d]).and(scene[group].set_scale([a, b])),
            32 => scene[sprite].set_texture_rect(Some(Rect::new(a, b, c, d))),
            33 => scene.update(a),
            _ => scene.update(0.04),
        };
        draw(&mut scene)?;

        let points =
            [scene[pge].tex_coords(), scene[pool].tex_coords(), scene[sea].vertices().into()]
                .concat();
        let numbers = [
            scene[pool].heights(),
            scene[surface].waves().heights(),
            &scene[ring].uniforms(),
            scene[gpu].heights().map_or(&[], |sheet| sheet.values()),
        ]
        .concat();
        assert!(
            points.iter().all(|point| point.is_finite())
                && numbers.iter().all(|number| number.is_finite())
        );
        let barrel = &scene[barrel];
        let fish = scene[fish].base();
        assert!(
            barrel.velocity().is_finite()
                && barrel.base().position().is_finite()
                && fish.position().is_finite()
        );
        assert!(scene[grid].vertices().unwrap_or(&[]).iter().all(|vertex| vertex.is_finite()));
    }
    Ok(types)
}

#[test]
fn every_registered_type_is_made() {
    // A registry has no public list of its types. Its `Debug` has their names, and nothing else, in quotes.
    let listing = format!("{:?}", scene_file::Registry::builtin());
    let registered: BTreeSet<&str> = listing.split('"').skip(1).step_by(2).collect();
    assert_eq!(play(&[], |_| Ok(())).unwrap(), registered);
}

fn calls() -> impl Strategy<Value = Vec<(u8, [f32; 4])>> {
    prop::collection::vec((0..42_u8, [number(), number(), number(), number()]), 120)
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
