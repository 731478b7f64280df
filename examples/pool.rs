//! A window with a picture that ripples where you click: `cargo run --release --example pool`.

use cocos_water::{
    Input, PhysicsRippleSprite, PhysicsRippleSpriteConfig, Projection, Result, Scene, Stage,
    Texture, Window,
};

fn main() -> Result<()> {
    let picture = Texture::from_encoded(include_bytes!("../assets/pictures/pool.jpg"))?;
    let stage = Stage::new(picture.content_size(), 1.0)?;
    // The default projection magnifies the picture a little, which blurs it.
    let mut scene = Scene::new(stage.with_projection(Projection::Orthographic));

    let config = PhysicsRippleSpriteConfig::new(120, 80, 3, 1.0 / 30.0);
    let pool = scene.add(PhysicsRippleSprite::create_with_texture(picture, config)?)?;
    scene[pool].add_ripple([360.0, 240.0], 1.0)?;

    Window::new("pool").run(scene, |scene, input| match input {
        Input::Press(at) | Input::Drag(at) => scene[pool].add_ripple(at, 1.0),
        _ => Ok(()),
    })
}
