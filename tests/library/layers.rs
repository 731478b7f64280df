//! A node looks the same whether it is drawn directly or by way of a texture.

use crate::support::*;
use cocos_water::render::Program;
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
