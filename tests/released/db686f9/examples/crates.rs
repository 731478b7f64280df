//! A small game: `cargo run --release --example crates`.
//!
//! Steer the boat with the arrow keys, or A and D, to collect the crates. Drag and let go to throw a
//! stone, and turn the wheel to zoom. Q quits.

use cocos_water::extras::WaterSurface;
use cocos_water::{
    Camera, Controls, Handle, Input, KeyCode, Node, Rect, Result, Scene, Sprite, Stage, Texture,
    Vec2, Window,
};

const VIEW: Vec2 = Vec2::new(720.0, 480.0);
const LEVEL_WIDTH: f32 = 3.0 * VIEW.x;
const SEA_LEVEL: f32 = 280.0;
const GRAVITY: f32 = 700.0;

/// A part of the sprite sheet. It floats if its density is below 1, with that share of `draught`
/// under the surface.
struct Kind {
    rect: Rect,
    anchor: [f32; 2],
    draught: f32,
    density: f32,
}

const BOAT: Kind = Kind {
    rect: Rect::new(0.0, 0.0, 128.0, 112.0),
    anchor: [0.5, 0.14],
    draught: 24.0,
    density: 0.4,
};
const CRATE: Kind = Kind {
    rect: Rect::new(132.0, 0.0, 48.0, 48.0),
    anchor: [0.5, 0.5],
    draught: 44.0,
    density: 0.45,
};
const STONE: Kind = Kind {
    rect: Rect::new(132.0, 56.0, 24.0, 24.0),
    anchor: [0.5, 0.5],
    draught: 18.0,
    density: 2.5,
};

struct Body {
    kind: &'static Kind,
    sprite: Handle<Sprite>,
    velocity: Vec2,
    has_landed: bool,
}

impl Body {
    fn position(&self, scene: &Scene) -> Vec2 {
        scene[self.sprite].base().position()
    }

    fn update(&mut self, scene: &mut Scene, water: Handle<WaterSurface>, dt: f32) -> Result<()> {
        let (at, waves) = (self.position(scene), scene[water].waves_mut());
        let slope = waves.slope_at(at.x)?;
        let under = ((waves.height_at(at.x)? - at.y) / self.kind.draught + 0.5).clamp(0.0, 1.0);

        // Only once: a splash pulls the water from under the body, which would splash again.
        if under > 0.0 && !self.has_landed {
            waves.make_splash(at.x, f64::from(self.velocity.y) * 0.009, 60.0)?;
            (self.velocity, self.has_landed) = (self.velocity * 0.5, true);
        }
        // Whatever moves along the surface pushes a wave ahead and leaves a trough behind.
        if 0.0 < under && under < 1.0 {
            let (push, reach) =
                (f64::from(self.velocity.x * dt) * 0.04, self.kind.rect.size.x * 0.4);
            waves.make_splash(at.x + reach, push, 40.0)?;
            waves.make_splash(at.x - reach, -push, 40.0)?;
        }

        // Buoyancy acts along the surface's normal, so a body also slides down a wave.
        let buoyancy = Vec2::new(-0.2 * slope, 1.0) * GRAVITY * under / self.kind.density;
        self.velocity += (buoyancy - Vec2::Y * GRAVITY) * dt;
        self.velocity *= 1.0 - Vec2::new(4.0, 10.0) * under * dt;

        let base = scene[self.sprite].base_mut();
        let lean = -slope.atan().to_degrees() - base.rotation();
        base.set_rotation(base.rotation() + lean * 8.0 * under * dt)?;
        let moved = at + self.velocity * dt;
        base.set_position(moved.with_x(moved.x.clamp(64.0, LEVEL_WIDTH - 64.0)))
    }
}

struct Game {
    water: Handle<WaterSurface>,
    sheet: Texture,
    /// The boat comes first.
    bodies: Vec<Body>,
    zoom: f32,
    /// Where the drag began.
    grip: Vec2,
}

impl Game {
    fn new(scene: &mut Scene) -> Result<Self> {
        let water =
            scene.add(WaterSurface::create(Rect::new(0.0, 0.0, LEVEL_WIDTH, SEA_LEVEL), 360)?)?;
        let shore = Texture::from_encoded(include_bytes!("../assets/pictures/shore.jpg"))?;
        for screen in 0..3 {
            let mut backdrop = Sprite::create_with_texture(shore.clone());
            backdrop.set_flipped_x(screen == 1);
            backdrop.base_mut().set_position(VIEW * Vec2::new(screen as f32 + 0.5, 0.5))?;
            scene.add_child(water, backdrop)?;
        }

        let sheet = Texture::from_encoded(include_bytes!("../assets/pictures/sheet@2x.png"))?
            .with_content_scale(2.0)?;
        let mut game = Self { water, sheet, bodies: Vec::new(), zoom: 1.0, grip: Vec2::ZERO };
        game.add(scene, &BOAT, Vec2::new(200.0, SEA_LEVEL), Vec2::ZERO)?;
        for number in 1..=6 {
            game.add(
                scene,
                &CRATE,
                Vec2::new(280.0, 90.0) * number as f32 + Vec2::new(280.0, 400.0),
                Vec2::ZERO,
            )?;
        }
        Ok(game)
    }

    fn add(
        &mut self,
        scene: &mut Scene,
        kind: &'static Kind,
        at: Vec2,
        velocity: Vec2,
    ) -> Result<()> {
        let mut sprite = Sprite::create_with_texture_rect(self.sheet.clone(), kind.rect)?;
        sprite.base_mut().set_anchor_point(kind.anchor)?;
        sprite.base_mut().set_position(at)?;
        self.bodies.push(Body {
            kind,
            sprite: scene.add_child(self.water, sprite)?,
            velocity,
            has_landed: false,
        });
        Ok(())
    }

    fn update(&mut self, scene: &mut Scene, controls: &Controls, dt: f32) -> Result<()> {
        let held = |arrow, letter| {
            f32::from(controls.is_held(arrow) || controls.is_held(KeyCode::Letter(letter)))
        };
        let (boat, helm) =
            (&mut self.bodies[0], held(KeyCode::Right, 'd') - held(KeyCode::Left, 'a'));
        boat.velocity.x += 420.0 * helm * dt;
        if helm != 0.0 {
            scene[boat.sprite].set_flipped_x(helm < 0.0);
        }
        self.bodies.iter_mut().try_for_each(|body| body.update(scene, self.water, dt))?;

        // Crates go when the boat reaches them, and stones when they reach the sea bed.
        let boat = self.bodies[0].position(scene);
        let is_done = |body: &mut Body, scene: &Scene| match body.position(scene) {
            at if body.kind.density < 1.0 => at.distance(boat) < 50.0,
            at => at.y < 30.0,
        };
        let done: Vec<Body> = self.bodies.extract_if(1.., |body| is_done(body, scene)).collect();
        for body in done {
            scene.remove(body.sprite);
        }

        let half = VIEW / 2.0 / self.zoom;
        let center = boat.with_y(SEA_LEVEL).clamp(half, Vec2::new(LEVEL_WIDTH, VIEW.y) - half);
        scene.set_camera(Some(Camera::new(center, self.zoom)?));
        Ok(())
    }
}

fn main() -> Result<()> {
    let mut scene = Scene::new(Stage::new(VIEW, 1.0)?);
    let mut game = Game::new(&mut scene)?;

    Window::new("crates").run_with_controls(scene, |scene, input, controls| {
        match input {
            Input::Frame(dt) => game.update(scene, controls, dt)?,
            Input::Press(at) => game.grip = at,
            Input::Release(at) => game.add(scene, &STONE, at, 3.0 * (at - game.grip))?,
            Input::Wheel(turn) => game.zoom = (game.zoom * 1.1_f32.powf(turn.y)).clamp(1.0, 3.0),
            Input::KeyDown(KeyCode::Letter('q')) => controls.quit(),
            _ => {}
        }
        Ok(())
    })
}
