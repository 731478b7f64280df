//! A small game: `cargo run --release --example crates`.
//!
//! Steer the boat with the arrow keys, or A and D, to collect the crates. Drag and let go to throw a
//! stone, and turn the wheel to zoom. Q quits.

use cocos_water::extras::{Floater, WaterSurface};
use cocos_water::{
    Camera, Handle, Input, KeyCode, Node, Projection, Rect, Result, Scene, Sprite, Stage, Texture,
    Vec2, Window,
};

const VIEW: Vec2 = Vec2::new(720.0, 480.0);
const LEVEL: Vec2 = Vec2::new(3.0 * VIEW.x, VIEW.y);
const SEA_LEVEL: f32 = 280.0;

/// A part of the sprite sheet, the y of its anchor, its hull and its density.
type Kind = (Rect, f32, [f32; 2], f32);
const BOAT: Kind = (Rect::new(0.0, 0.0, 128.0, 112.0), 0.14, [110.0, 24.0], 0.4);
const CRATE: Kind = (Rect::new(132.0, 0.0, 48.0, 48.0), 0.5, [44.0, 44.0], 0.45);
const STONE: Kind = (Rect::new(132.0, 56.0, 24.0, 24.0), 0.5, [18.0, 18.0], 2.5);

fn add_sea(scene: &mut Scene) -> Result<Handle<WaterSurface>> {
    let mut sea = WaterSurface::create(Rect::new(0.0, 0.0, LEVEL.x, SEA_LEVEL), 360)?;
    sea.set_swell(7.0)?;
    sea.set_spray(1.0)?;
    let sea = scene.add(sea)?;

    // The whole picture comes once. After it, only the half without the sun repeats.
    let shore = Texture::from_encoded(include_bytes!("../assets/pictures/shore.jpg"))?;
    let mut left = 0.0;
    for (index, width) in [720.0, 360.0, 360.0, 360.0, 360.0].into_iter().enumerate() {
        let part = Rect::new(0.0, 0.0, width, VIEW.y);
        let mut backdrop = Sprite::create_with_texture_rect(shore.clone(), part)?;
        backdrop.set_flipped_x(index % 2 == 0);
        backdrop.base_mut().set_position([left + width / 2.0, VIEW.y / 2.0])?;
        scene.add_child(sea, backdrop)?;
        left += width;
    }
    Ok(sea)
}

fn main() -> Result<()> {
    let mut scene = Scene::new(Stage::new(VIEW, 1.0)?.with_projection(Projection::Orthographic));
    let sea = add_sea(&mut scene)?;
    let sheet = Texture::from_encoded(include_bytes!("../assets/pictures/sheet@2x.png"))?
        .with_content_scale(2.0)?;
    let add =
        move |scene: &mut Scene, (rect, anchor, hull, density): Kind, at: Vec2| -> Result<_> {
            let floater = scene.add_child(sea, Floater::create(hull, density)?)?;
            scene[floater].base_mut().set_position(at)?;
            let mut sprite = Sprite::create_with_texture_rect(sheet.clone(), rect)?;
            sprite.base_mut().set_anchor_point([0.5, anchor])?;
            Ok((floater, scene.add_child(floater, sprite)?))
        };

    let (boat, sails) = add(&mut scene, BOAT, Vec2::new(200.0, SEA_LEVEL))?;
    let mut loose = Vec::new();
    for number in 1..=6 {
        let at = Vec2::new(280.0, 400.0) + Vec2::new(280.0, 90.0) * number as f32;
        loose.push(add(&mut scene, CRATE, at)?.0);
    }
    let (mut zoom, mut grip) = (1.0, Vec2::ZERO);

    Window::new("crates").run_with_controls(scene, |scene, input, controls| {
        match input {
            Input::Frame(dt) => {
                let held = |arrow, letter| {
                    f32::from(controls.is_held(arrow) || controls.is_held(KeyCode::Letter(letter)))
                };
                let helm = held(KeyCode::Right, 'd') - held(KeyCode::Left, 'a');
                if helm != 0.0 {
                    let velocity = scene[boat].velocity() + Vec2::X * 420.0 * helm * dt;
                    scene[boat].set_velocity(velocity)?;
                    scene[sails].set_flipped_x(helm < 0.0);
                }

                // Things go when the boat reaches them, or when they reach the sea bed.
                let boat = scene[boat].base().position();
                loose.retain(|&thing| {
                    let at = scene[thing].base().position();
                    !((at.distance(boat) < 50.0 || at.y < 30.0) && scene.remove(thing))
                });

                let half = VIEW / 2.0 / zoom;
                let center = boat.with_y(SEA_LEVEL).clamp(half, LEVEL - half);
                scene.set_camera(Some(Camera::new(center, zoom)?));
            }
            Input::Press(at) => grip = at,
            Input::Release(at) => {
                let (stone, _) = add(scene, STONE, at)?;
                scene[stone].set_velocity(3.0 * (at - grip))?;
                loose.push(stone);
            }
            Input::Wheel(turn) => zoom = (zoom * 1.1_f32.powf(turn.y)).clamp(1.0, 3.0),
            Input::KeyDown(KeyCode::Letter('q')) => controls.quit(),
            _ => {}
        }
        Ok(())
    })
}
