//! The three simulations, drawn by macroquad. cocos-water makes no GL call here.
//!
//! Run `cargo run --release` in this folder, and click. With `--check` it disturbs each water by
//! itself, and fails unless each of them then moves on the screen.

use cocos_water::{
    Director, PgeRippleSprite, PhysicsRippleSprite, PhysicsRippleSpriteConfig, Rect, Result,
    RippleType, Stage, Texture, TriangleMesh, Waves1DNode,
};
use macroquad::prelude::*;

/// Each water gets a panel of this size, from left to right.
const PANEL: [f32; 2] = [360.0, 240.0];

struct Waters {
    director: Director,
    pge: PgeRippleSprite,
    physics: PhysicsRippleSprite,
    waves: Waves1DNode,
}

impl Waters {
    fn new(image: Texture) -> Result<Self> {
        let mut pge = PgeRippleSprite::create_with_texture(image.clone());
        pge.set_quad_count(60, 40)?;
        let config = PhysicsRippleSpriteConfig::new(90, 60, 3, 1.0 / 30.0);
        let mut waves = Waves1DNode::init_with_bounds(
            Rect::new(0.0, 0.0, PANEL[0], PANEL[1] / 2.0),
            60,
            0.99,
            0.85,
        )?;
        waves.set_step_rate(Some(60.0))?;
        let physics = PhysicsRippleSprite::create_with_texture(image, config)?;
        Ok(Self { director: Director::new(Stage::new(PANEL, 1.0)?), pge, physics, waves })
    }

    /// Takes a place in the window, whose y runs down.
    fn touch(&mut self, (x, y): (f32, f32)) -> Result<()> {
        let at = [x % PANEL[0], PANEL[1] - y];
        match (x / PANEL[0]) as usize {
            0 => self.pge.add_ripple(at, RippleType::Water, 2.0),
            1 => self.physics.add_ripple(at, 1.0),
            _ => self.waves.make_splash(at[0], -6.0, 40.0),
        }
    }

    fn update(&mut self, dt: f32, meshes: &mut [TriangleMesh; 3]) -> Result<()> {
        self.pge.update(dt, &self.director)?;
        self.physics.update(dt, &self.director)?;
        self.waves.update(dt, &self.director)?;
        self.pge.write_mesh(&mut meshes[0]);
        self.physics.write_mesh(&mut meshes[1]);
        self.waves.write_mesh(&mut meshes[2]);
        Ok(())
    }
}

/// Copies the water into macroquad's own mesh, whose buffers are used again in every frame.
fn draw_water(water: &TriangleMesh, panel: usize, mesh: &mut Mesh) {
    mesh.vertices.clear();
    mesh.vertices.extend(water.vertices().iter().zip(water.tex_coords()).map(|(at, uv)| {
        Vertex::new(panel as f32 * PANEL[0] + at.x, PANEL[1] - at.y, 0.0, uv.x, uv.y, WHITE)
    }));
    mesh.indices.clear();
    mesh.indices.extend(water.indices().iter().map(|&index| index as u16));
    draw_mesh(mesh);
}

/// How many pixels of each panel differ between two frames.
fn changed_pixels(before: &Image, after: &Image) -> [usize; 3] {
    let mut changed = [0; 3];
    for (index, (a, b)) in before.get_image_data().iter().zip(after.get_image_data()).enumerate() {
        changed[3 * (index % before.width()) / before.width()] += usize::from(a != b);
    }
    changed
}

async fn run(is_check: bool) -> Result<()> {
    let image = Texture::from_encoded(include_bytes!("../../../assets/pictures/pool.jpg"))?
        .with_content_scale(2.0)?;
    let [width, height] = image.size_in_pixels().map(|side| side as u16);
    let texture = image.pixels().map(|pixels| Texture2D::from_rgba8(width, height, pixels));
    let mut mesh = Mesh { vertices: Vec::new(), indices: Vec::new(), texture };
    let (mut waters, mut meshes, mut earlier) = (Waters::new(image)?, Default::default(), None);

    for frame in 0.. {
        if is_mouse_button_pressed(MouseButton::Left) {
            waters.touch(mouse_position())?;
        }
        if is_check && frame == 0 {
            [0.47, 1.47, 2.47]
                .into_iter()
                .try_for_each(|panel| waters.touch((panel * PANEL[0], 111.0)))?;
        }
        waters.update(if is_check { 1.0 / 60.0 } else { get_frame_time() }, &mut meshes)?;

        clear_background(DARKBLUE);
        meshes.iter().enumerate().for_each(|(panel, water)| draw_water(water, panel, &mut mesh));

        if is_check
            && frame % 20 == 19
            && let Some(before) = earlier.replace(get_screen_data())
        {
            let changed = changed_pixels(&before, &get_screen_data());
            println!("pixels that moved in each panel: {changed:?}");
            let all_move = changed.iter().all(|&pixels| pixels > 1000);
            return if all_move {
                Ok(())
            } else {
                Err(cocos_water::Error::invalid("some water stands still"))
            };
        }
        next_frame().await;
    }
    Ok(())
}

fn window() -> macroquad::conf::Conf {
    let miniquad_conf = Conf {
        window_title: "cocos-water in macroquad".to_owned(),
        window_width: 3 * PANEL[0] as i32,
        window_height: PANEL[1] as i32,
        ..Default::default()
    };
    // The default capacities are too small for a fine mesh.
    macroquad::conf::Conf {
        miniquad_conf,
        draw_call_vertex_capacity: 20_000,
        draw_call_index_capacity: 60_000,
        ..Default::default()
    }
}

#[macroquad::main(window)]
async fn main() {
    if let Err(error) = run(std::env::args().any(|word| word == "--check")).await {
        eprintln!("error: {error}");
        std::process::exit(1);
    }
}
