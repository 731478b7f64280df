//! cocos2d-x's `Ripple3D` action.

use super::grid::{GRID_SIZE, Grid3D};
use cocos_water::{Limit, Result, Vec2};
use std::f32::consts::PI;

pub(super) const DURATION: Limit = Limit::new("duration", 0.0, 1e9);
pub(super) const AT: Limit = Limit::new("at", -1e9, 1e9);
pub(super) const RADIUS: Limit = Limit::new("radius", -1e9, 1e9);
pub(super) const WAVES: Limit = Limit::new("waves", 0.0, 1e9);
pub(super) const AMPLITUDE: Limit = Limit::new("amplitude", -1e9, 1e9);

/// Rings that rise and fall inside a circle, for [`NodeGrid::run_action`](super::NodeGrid::run_action).
#[derive(Clone, Debug)]
pub struct Ripple3D {
    duration: f32,
    pub(super) grid_size: [usize; 2],
    position: Vec2,
    radius: f32,
    waves: u32,
    amplitude: f32,
    /// `None` before the first tick.
    elapsed: Option<f32>,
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
        WAVES.check_count(waves as usize)?;
        Ok(Self {
            duration: if DURATION.check(duration)? == 0.0 { f32::EPSILON } else { duration },
            grid_size: [GRID_SIZE.check_count(grid_size[0])?, GRID_SIZE.check_count(grid_size[1])?],
            position: AT.check_pair(position)?,
            radius: RADIUS.check(radius)?,
            waves,
            amplitude: AMPLITUDE.check(amplitude)?,
            elapsed: None,
        })
    }

    /// One tick; the first ignores `dt`. Returns whether there will be another.
    pub(super) fn step(&mut self, dt: f32, grid: &mut Grid3D) -> bool {
        let elapsed = self.elapsed.map_or(0.0, |elapsed| elapsed + dt);
        self.elapsed = Some(elapsed);
        self.update((elapsed / self.duration).clamp(0.0, 1.0), grid);
        elapsed < self.duration
    }

    fn update(&self, time: f32, grid: &mut Grid3D) {
        for i in 0..=self.grid_size[0] {
            for j in 0..=self.grid_size[1] {
                // A newer action may have brought a smaller grid, which the engine would overrun.
                let Some(vertex) = grid.vertices.get_mut(i * (grid.size[1] + 1) + j) else {
                    return;
                };
                let distance = self.position.distance(vertex.truncate());
                vertex.z = 0.0;
                if distance < self.radius {
                    let inside = self.radius - distance;
                    let rate = (inside / self.radius) * (inside / self.radius);
                    vertex.z += (time * PI * self.waves as f32 * 2.0 + inside * 0.1).sin()
                        * self.amplitude
                        * rate;
                }
            }
        }
    }
}
