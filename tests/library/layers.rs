//! A node looks the same whether it is drawn directly or by way of a texture.

use crate::support::*;
use cocos_water::extras::WaterSurface;
use cocos_water::render::{BlendFactor, Program};
use cocos_water::*;

fn stage() -> Stage {
    Stage::new([160.0, 120.0], 1.0).unwrap().with_projection(Projection::Orthographic)
}

/// It covers the stage with each pixel's place, and the way that its image's t runs.
struct Places(Sprite);

impl Places {
    fn new() -> Self {
        let mut sprite = Sprite::create_with_texture(plain(160, 120, [0; 3]));
        sprite.base_mut().set_anchor_point(Vec2::ZERO).unwrap();
        Self(sprite)
    }
}

impl Node for Places {
    inherit!(Node from 0);

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        const SOURCE: &str = "#extension GL_OES_standard_derivatives : enable
            #define PLACE gl_FragCoord.xy
            varying vec2 v_texCoord;
            void main() {
                float my_dFdy = step(0.0, dFdy(v_texCoord.y));
                gl_FragColor = vec4(floor(PLACE) / 255.0, my_dFdy, 1.0);
            }";
        self.0.draw_with(painter, &Program::for_sprite("places", SOURCE), |_| Ok(()))
    }
}

/// Adds a `RenderTexture` and a sprite that shows it.
fn add_shown_texture(scene: &mut Scene) -> Handle {
    let live = scene.add(RenderTexture::create(stage()).unwrap()).unwrap();
    let mut sprite = Sprite::create_with_texture(scene[live].texture().clone());
    sprite.base_mut().set_anchor_point(Vec2::ZERO).unwrap();
    scene.add(sprite).unwrap();
    live.erased()
}

#[test]
fn frag_coord_counts_from_the_bottom_in_a_render_texture() {
    let mut headless = headless();
    let mut scene = Scene::new(stage());
    let live = add_shown_texture(&mut scene);
    scene.add_child(live, Places::new()).unwrap();
    let through = headless.render(&mut scene).unwrap();
    assert_eq!(through.pixel(7, 0), Some([7, 119, 0]));

    scene.add(Places::new()).unwrap();
    let direct = headless.render(&mut scene).unwrap();
    assert_eq!(pixels_amiss(through.pixels(), direct.pixels(), 0), 0);
}

/// A sky, and `pools` of water one inside the other, with the surface at row 90.
fn under_a_sky(pools: usize) -> (Scene, Handle) {
    let mut scene = Scene::new(stage());
    scene.set_clear_color(Some([0.35, 0.55, 0.8, 1.0])).unwrap();
    let mut parent = scene.add(NodeBase::default()).unwrap().erased();
    for _ in 0..pools {
        let water = WaterSurface::create(Rect::new(0.0, 0.0, 160.0, 30.0), 40).unwrap();
        parent = scene.add_child(parent, water).unwrap().erased();
    }
    (scene, parent)
}

fn above_the_water(frame: &Frame) -> &[u8] {
    &frame.pixels()[..160 * 85 * 3]
}

fn patch(at: [f32; 2], color: [u8; 4], blend_func: Option<BlendFunc>) -> Sprite {
    let texture = Texture::from_rgba(40, 30, &color.repeat(40 * 30)).unwrap();
    let mut sprite = Sprite::create_with_texture(texture);
    sprite.base_mut().set_position(at).unwrap();
    sprite.set_blend_func(blend_func);
    sprite
}

#[test]
fn a_child_of_water_blends_with_what_is_behind_the_water() {
    use BlendFactor::*;
    let mut headless = headless();
    let sources = [Zero, One, SrcColor, SrcAlpha, OneMinusSrcAlpha, DstColor, OneMinusDstColor];
    let destinations = [Zero, One, SrcColor, OneMinusSrcColor, SrcAlpha, OneMinusSrcAlpha];
    for (src, dst) in sources.into_iter().flat_map(|src| destinations.map(|dst| (src, dst))) {
        let [direct, in_one, in_two] = [0, 1, 2].map(|pools| {
            let (mut scene, parent) = under_a_sky(pools);
            for child in [
                patch([60.0, 80.0], [20, 90, 40, 160], None),
                patch([80.0, 70.0], [200, 120, 40, 200], Some(BlendFunc::new(src, dst))),
                patch([100.0, 60.0], [90, 20, 140, 100], None),
            ] {
                scene.add_child(parent, child).unwrap();
            }
            // The second frame starts from the textures of the first.
            headless.render(&mut scene).unwrap();
            headless.render(&mut scene).unwrap()
        });
        for through in [in_one, in_two] {
            let amiss = pixels_amiss(above_the_water(&direct), above_the_water(&through), 4);
            assert_eq!(amiss, 0, "{src:?}, {dst:?}");
        }
    }
}

#[test]
fn a_multiplying_child_shows_under_water_and_in_the_mirror() {
    let mut headless = headless();
    let multiply = BlendFunc::new(BlendFactor::DstColor, BlendFactor::Zero);
    let mut water_with = |y: f32, color: [u8; 4]| {
        let (mut scene, parent) = under_a_sky(1);
        scene.add_child(parent, patch([80.0, y], color, Some(multiply))).unwrap();
        headless.render(&mut scene).unwrap().pixel(80, 105).unwrap()
    };
    let clear = water_with(500.0, [0, 0, 0, 255]);
    for y in [15.0, 46.0] {
        assert_eq!(water_with(y, [255; 4]), clear, "white changes nothing");
        let [_, green, blue] = water_with(y, [255, 255, 0, 255]);
        assert!(green == clear[1] && blue < clear[2] - 30, "{green} and {blue}, from {clear:?}");
    }
}

#[test]
fn frag_coord_is_the_screens_in_a_child_of_water() {
    let mut headless = headless();
    let inset = stage().with_framebuffer([200, 150]).unwrap().with_viewport([30, 20, 160, 120]);
    for (stage, is_in_texture) in [(inset.unwrap(), false), (stage(), true)] {
        let [direct, through] = [-500.0, 0.0].map(|floor| {
            let mut scene = Scene::new(stage);
            let root = if is_in_texture {
                add_shown_texture(&mut scene)
            } else {
                scene.add(NodeBase::default()).unwrap().erased()
            };
            // Water that is out of view draws its children directly.
            let water = WaterSurface::create(Rect::new(0.0, floor, 160.0, 80.0), 40).unwrap();
            let water = scene.add_child(root, water).unwrap();
            let mut look = scene[water].look();
            look.sky = 100.0;
            scene[water].set_look(look).unwrap();
            scene.add_child(water, Places::new()).unwrap();
            headless.render(&mut scene).unwrap()
        });
        let top = ..direct.size()[0] as usize * 35 * 3;
        assert_eq!(pixels_amiss(&direct.pixels()[top], &through.pixels()[top], 0), 0);
    }
}
