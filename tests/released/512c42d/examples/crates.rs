//! Crates fall into a `Waves1DNode`, splash and float. Click to drop one:
//! `cargo run --release --example crates`.

use cocos_water::{
    Handle, Input, Node, Rect, Result, Scene, Sprite, Stage, Texture, Vec2, Waves1DNode, Window,
};

const SIDE: f32 = 40.0;
const GRAVITY: f32 = 700.0;
/// Of a crate, against water's. It floats with this share of it under the surface.
const DENSITY: f32 = 0.5;
const MOST_CRATES: usize = 24;

struct Crate {
    sprite: Handle<Sprite>,
    velocity: Vec2,
    has_landed: bool,
}

impl Crate {
    fn drop_at(scene: &mut Scene, picture: &Texture, at: Vec2) -> Result<Self> {
        let mut sprite = Sprite::create_with_texture(picture.clone());
        sprite.base_mut().set_position(at)?;
        Ok(Self { sprite: scene.add(sprite)?, velocity: Vec2::ZERO, has_landed: false })
    }

    fn update(&mut self, scene: &mut Scene, sea: Handle<Waves1DNode>, dt: f32) -> Result<()> {
        let at = scene[self.sprite].base().position();
        let slope = scene[sea].slope_at(at.x)?;
        let under = ((scene[sea].height_at(at.x)? - at.y) / SIDE + 0.5).clamp(0.0, 1.0);

        // Only once: a splash pulls the water from under the crate, which would splash again.
        if under > 0.0 && !self.has_landed {
            scene[sea].make_splash(at.x, f64::from(self.velocity.y) * 0.014, 1.5 * SIDE)?;
            self.velocity *= 0.5;
        }
        self.has_landed |= under > 0.0;

        // Buoyancy acts along the surface's normal, so a crate also slides down a wave.
        let buoyancy = Vec2::new(-0.3 * slope, 1.0) * GRAVITY * under / DENSITY;
        self.velocity += (buoyancy - Vec2::Y * GRAVITY) * dt;
        self.velocity *= 1.0 - 5.0 * under * dt;

        let base = scene[self.sprite].base_mut();
        let lean = -slope.atan().to_degrees() - base.rotation();
        base.set_rotation(base.rotation() + lean * 12.0 * under * dt)?;
        base.set_position(
            (at + self.velocity * dt)
                .clamp(Vec2::splat(SIDE / 2.0), Vec2::new(720.0 - SIDE / 2.0, 1000.0)),
        )
    }
}

/// Planks in a frame, with a brace across.
fn crate_picture() -> Result<Texture> {
    const PIXELS: u32 = 2 * SIDE as u32;
    let pixel = |index: u32| {
        let (x, y) = (index % PIXELS, index / PIXELS);
        let (from_edge, from_brace) = (x.min(y).min(PIXELS - 1 - x.max(y)), x.abs_diff(y));
        match (from_edge, from_brace) {
            (0..2 | 10..12, _) | (12.., 7..10) => [84, 50, 22],
            (2..10, _) | (_, 0..7) => [214, 158, 88],
            _ if x % 14 < 1 => [110, 68, 30],
            _ => [178, 122, 62],
        }
    };
    Texture::from_rgb(PIXELS, PIXELS, &(0..PIXELS * PIXELS).flat_map(pixel).collect::<Vec<_>>())?
        .with_content_scale(2.0)
}

fn main() -> Result<()> {
    let mut scene = Scene::new(Stage::new([720.0, 480.0], 1.0)?);
    let mut shore = Sprite::create_with_texture(Texture::from_encoded(include_bytes!(
        "../assets/pictures/shore.jpg"
    ))?);
    shore.base_mut().set_anchor_point(Vec2::ZERO)?;
    scene.add(shore)?;

    let mut sea = Waves1DNode::init_with_bounds(Rect::new(0.0, 0.0, 720.0, 240.0), 96, 0.99, 0.85)?;
    sea.set_step_rate(Some(60.0))?;
    sea.set_opacity(120.0)?;
    sea.base_mut().set_z_order(1);
    let sea = scene.add(sea)?;

    let picture = crate_picture()?;
    let first_places = [Vec2::new(200.0, 420.0), Vec2::new(380.0, 700.0), Vec2::new(540.0, 990.0)];
    let mut crates = first_places
        .map(|at| Crate::drop_at(&mut scene, &picture, at))
        .into_iter()
        .collect::<Result<Vec<_>>>()?;

    Window::new("crates").run(scene, |scene, input| match input {
        Input::Frame(dt) => crates.iter_mut().try_for_each(|each| each.update(scene, sea, dt)),
        Input::Press(at) => {
            if crates.len() == MOST_CRATES {
                scene.remove(crates.remove(0).sprite);
            }
            Crate::drop_at(scene, &picture, at).map(|new| crates.push(new))
        }
        _ => Ok(()),
    })
}
