//! cocos2d-x's four water actions. They use only the public API, as an action of yours would.

use super::{GRID_SIZE, GridAction, GridVertices};
use cocos_water::{Limit, Result, Vec2, Vec3};
use std::f32::consts::PI;

pub(super) const DURATION: Limit = Limit::new("duration", 0.0, 1e9);
pub(super) const AT: Limit = Limit::new("at", -1e9, 1e9);
pub(super) const RADIUS: Limit = Limit::new("radius", -1e9, 1e9);
pub(super) const WAVES: Limit = Limit::new("waves", 0.0, 1e9);
pub(super) const AMPLITUDE: Limit = Limit::new("amplitude", -1e9, 1e9);

/// The parameters that all four actions have.
#[derive(Clone, Debug)]
struct Swell {
    duration: f32,
    grid_size: [usize; 2],
    waves: u32,
    amplitude: f32,
}

impl Swell {
    fn new(duration: f32, grid_size: [usize; 2], waves: u32, amplitude: f32) -> Result<Self> {
        WAVES.check_count(waves as usize)?;
        for cells in grid_size {
            GRID_SIZE.check_count(cells)?;
        }
        let duration = DURATION.check(duration)?;
        let amplitude = AMPLITUDE.check(amplitude)?;
        Ok(Self { duration, grid_size, waves, amplitude })
    }

    /// The wave's height at `time`, with a phase offset of `angle` radians.
    fn at(&self, time: f32, angle: f32) -> f32 {
        (time * PI * self.waves as f32 * 2.0 + angle).sin() * self.amplitude
    }

    /// Replaces each vertex that is at least `margin` cells from the border.
    fn reshape(&self, grid: &mut GridVertices, margin: usize, shape: impl Fn(Vec3) -> Vec3) {
        for i in margin..=self.grid_size[0] - margin {
            for j in margin..=self.grid_size[1] - margin {
                grid.set_vertex(i, j, shape(grid.original_vertex(i, j)));
            }
        }
    }
}

/// Rings that rise and fall inside a circle.
#[derive(Clone, Debug)]
pub struct Ripple3D {
    swell: Swell,
    position: Vec2,
    radius: f32,
}

impl Ripple3D {
    /// `waves` crests pass in `duration` seconds. `position` and `radius` are in scene points.
    pub fn create(
        duration: f32,
        grid_size: [usize; 2],
        position: impl Into<Vec2>,
        radius: f32,
        waves: u32,
        amplitude: f32,
    ) -> Result<Self> {
        let swell = Swell::new(duration, grid_size, waves, amplitude)?;
        Ok(Self { swell, position: AT.check_pair(position)?, radius: RADIUS.check(radius)? })
    }

    /// Moves the middle of the rings, in scene points. It can be called while the action runs.
    ///
    /// # Errors
    /// Each coordinate must be from -1e9 to 1e9.
    #[doc(alias = "setPosition")]
    pub fn set_position(&mut self, position: impl Into<Vec2>) -> Result<()> {
        self.position = AT.check_pair(position)?;
        Ok(())
    }
}

impl GridAction for Ripple3D {
    fn duration(&self) -> f32 {
        self.swell.duration
    }

    fn grid_size(&self) -> [usize; 2] {
        self.swell.grid_size
    }

    fn update(&mut self, time: f32, grid: &mut GridVertices) {
        self.swell.reshape(grid, 0, |mut vertex| {
            let distance = self.position.distance(vertex.truncate());
            if distance < self.radius {
                let inside = self.radius - distance;
                let rate = (inside / self.radius) * (inside / self.radius);
                vertex.z += self.swell.at(time, inside * 0.1) * rate;
            }
            vertex
        });
    }
}

/// Waves that run diagonally across the grid, and lift it towards the eye.
#[derive(Clone, Debug)]
pub struct Waves3D {
    swell: Swell,
}

impl Waves3D {
    /// `waves` crests pass in `duration` seconds, each `amplitude` points high.
    pub fn create(duration: f32, size: [usize; 2], waves: u32, amplitude: f32) -> Result<Self> {
        Swell::new(duration, size, waves, amplitude).map(|swell| Self { swell })
    }
}

impl GridAction for Waves3D {
    fn duration(&self) -> f32 {
        self.swell.duration
    }

    fn grid_size(&self) -> [usize; 2] {
        self.swell.grid_size
    }

    fn update(&mut self, time: f32, grid: &mut GridVertices) {
        self.swell.reshape(grid, 0, |flat| {
            flat.with_z(flat.z + self.swell.at(time, (flat.y + flat.x) * 0.01))
        });
    }
}

/// Waves in the plane of the screen. They move the grid's border too.
#[derive(Clone, Debug)]
pub struct Waves {
    swell: Swell,
    horizontal: bool,
    vertical: bool,
}

impl Waves {
    /// Makes the action. The flags name the direction in which a wave travels, so `horizontal` moves
    /// vertices up and down.
    pub fn create(
        duration: f32,
        grid_size: [usize; 2],
        waves: u32,
        amplitude: f32,
        horizontal: bool,
        vertical: bool,
    ) -> Result<Self> {
        let swell = Swell::new(duration, grid_size, waves, amplitude)?;
        Ok(Self { swell, horizontal, vertical })
    }
}

impl GridAction for Waves {
    fn duration(&self) -> f32 {
        self.swell.duration
    }

    fn grid_size(&self) -> [usize; 2] {
        self.swell.grid_size
    }

    fn update(&mut self, time: f32, grid: &mut GridVertices) {
        self.swell.reshape(grid, 0, |mut vertex| {
            if self.vertical {
                vertex.x += self.swell.at(time, vertex.y * 0.01);
            }
            // This takes the x that has just been moved, as the engine does.
            if self.horizontal {
                vertex.y += self.swell.at(time, vertex.x * 0.01);
            }
            vertex
        });
    }
}

/// The image swells and shrinks in the plane of the screen, inside a border that is left alone.
#[derive(Clone, Debug)]
pub struct Liquid {
    swell: Swell,
}

impl Liquid {
    /// `waves` crests pass in `duration` seconds, and move a vertex by up to `amplitude` points.
    pub fn create(duration: f32, size: [usize; 2], waves: u32, amplitude: f32) -> Result<Self> {
        Swell::new(duration, size, waves, amplitude).map(|swell| Self { swell })
    }
}

impl GridAction for Liquid {
    fn duration(&self) -> f32 {
        self.swell.duration
    }

    fn grid_size(&self) -> [usize; 2] {
        self.swell.grid_size
    }

    fn update(&mut self, time: f32, grid: &mut GridVertices) {
        self.swell.reshape(grid, 1, |mut vertex| {
            vertex.x += self.swell.at(time, vertex.x * 0.01);
            vertex.y += self.swell.at(time, vertex.y * 0.01);
            vertex
        });
    }
}
