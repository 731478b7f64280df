//! A test card for a window's sharpness: `cargo run --release --example sharp`.
//!
//! A chessboard with two squares to a point is shown directly, through a `RenderTexture` and through
//! a `NodeGrid`. Each square is one pixel on a display of scale 2, or in a window of twice the size.
//! The program prints what the window tells it.

use cocos_water::extras::{NodeGrid, Waves};
use cocos_water::{
    Input, Node, Projection, RenderTexture, Result, Scene, Sprite, Stage, Texture, Window,
};

/// A third of the stage, in blue and white, with its left edge at `left`.
fn chessboard(left: f32) -> Result<Sprite> {
    let mut pixels = Vec::new();
    for y in 0..400 {
        for x in 0..200 {
            pixels.extend(if (x + y) % 2 == 0 { [255, 255, 255] } else { [0, 0, 255] });
        }
    }
    let texture = Texture::from_rgb(200, 400, &pixels)?.with_content_scale(2.0)?;
    let mut sprite = Sprite::create_with_texture(texture);
    sprite.base_mut().set_position([left + 50.0, 100.0])?;
    Ok(sprite)
}

fn main() -> Result<()> {
    let stage = Stage::new([300.0, 200.0], 1.0)?.with_projection(Projection::Orthographic);
    let mut scene = Scene::new(stage);
    scene.add(chessboard(0.0)?)?;

    let layer = scene.add(RenderTexture::create(stage)?)?;
    scene.add_child(layer, chessboard(100.0)?)?;
    let shown = scene.add(Sprite::create_with_texture(scene[layer].texture().clone()))?;
    scene[shown].base_mut().set_position(stage.size() / 2.0)?;

    // These waves have no height, so the grid stays flat.
    let grid = scene.add(NodeGrid::default())?;
    scene.add_child(grid, chessboard(200.0)?)?;
    scene[grid].set_fix_quirks(true);
    scene[grid].run_action(Waves::create(1.0, [4, 4], 1, 0.0, true, true)?, &stage)?;

    Window::new("sharp").run(scene, |_, input| {
        match input {
            Input::ContentScale(scale) => eprintln!("scale {scale}"),
            Input::Resize(pixels) => eprintln!("{} x {} pixels", pixels.x, pixels.y),
            _ => {}
        }
        Ok(())
    })
}
