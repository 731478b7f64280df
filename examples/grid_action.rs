//! Two grid actions of one's own: `cargo run --release --example grid_action`.
//!
//! A lens follows the pointer, and a click shakes the picture.

use cocos_water::extras::{GridAction, GridVertices, NodeGrid};
use cocos_water::{Input, Node, Result, Scene, Sprite, Stage, Texture, Vec2, Vec3, Window};

const CELLS: [usize; 2] = [64, 32];

/// Moves each vertex by a random number of points, as the engine's `Shaky3D` does.
struct Shaky {
    range: u32,
}

impl Shaky {
    fn shift(&self, grid: &mut GridVertices) -> f32 {
        (grid.random().integer() % (2 * self.range)) as f32 - self.range as f32
    }
}

impl GridAction for Shaky {
    fn duration(&self) -> f32 {
        0.4
    }

    fn grid_size(&self) -> [usize; 2] {
        CELLS
    }

    fn update(&mut self, _time: f32, grid: &mut GridVertices) {
        for i in 0..=CELLS[0] {
            for j in 0..=CELLS[1] {
                let shift = Vec3::new(self.shift(grid), self.shift(grid), 0.0);
                grid.set_vertex(i, j, grid.original_vertex(i, j) + shift);
            }
        }
    }
}

/// Lifts a circle of the grid towards the eye, in the manner of the engine's `Lens3D`.
struct Lens {
    position: Vec2,
    radius: f32,
}

impl GridAction for Lens {
    fn duration(&self) -> f32 {
        1e9
    }

    fn grid_size(&self) -> [usize; 2] {
        CELLS
    }

    fn update(&mut self, _time: f32, grid: &mut GridVertices) {
        for i in 0..=CELLS[0] {
            for j in 0..=CELLS[1] {
                let flat = grid.original_vertex(i, j);
                let share = (self.position.distance(flat.truncate()) / self.radius).min(1.0);
                grid.set_vertex(i, j, flat.with_z(0.6 * self.radius * (1.0 - share * share)));
            }
        }
    }
}

fn main() -> Result<()> {
    let picture = Texture::from_encoded(include_bytes!("../assets/pictures/pool.jpg"))?;
    let size = picture.content_size();
    // A change of z needs the 3D projection. With the eye at this distance, that blurs nothing.
    let stage = Stage::new(size, 1.0)?.with_z_eye(size.y / 1.154_700_5)?;
    let mut scene = Scene::new(stage);

    let grid = scene.add(NodeGrid::default())?;
    let sprite = scene.add_child(grid, Sprite::create_with_texture(picture))?;
    scene[sprite].base_mut().set_position(size / 2.0)?;
    scene[grid].run_action(Lens { position: size / 2.0, radius: 120.0 }, &stage)?;

    Window::new("grid action").run(scene, |scene, input| {
        match input {
            Input::Hover(at) | Input::Drag(at) => {
                for lens in scene[grid].actions_mut::<Lens>() {
                    lens.position = at;
                }
            }
            Input::Press(_) => scene[grid].run_action(Shaky { range: 4 }, &stage)?,
            _ => {}
        }
        Ok(())
    })
}
