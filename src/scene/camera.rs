//! Panning and zooming a whole scene.

use crate::base::{FAR, Limit, Mat4, Result, Stage, Vec2, Vec3};

const CENTER: Limit = Limit::new("center", -FAR, FAR);
const ZOOM: Limit = Limit::new("zoom", 1e-3, 1e3);

/// Which part of a scene is on the stage; see [`Scene::set_camera`](crate::Scene::set_camera).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    center: Vec2,
    zoom: f32,
}

impl Camera {
    /// Shows the scene point `center` in the middle of the stage, `zoom` times its usual size.
    ///
    /// # Errors
    /// Each coordinate must be from -1e9 to 1e9, and the zoom from 0.001 to 1,000.
    pub fn new(center: impl Into<Vec2>, zoom: f32) -> Result<Self> {
        Ok(Self { center: CENTER.check_pair(center)?, zoom: ZOOM.check(zoom)? })
    }

    /// The scene point that is in the middle of the stage.
    pub fn center(&self) -> Vec2 {
        self.center
    }

    /// How many times larger than usual things look.
    pub fn zoom(&self) -> f32 {
        self.zoom
    }

    pub(super) fn scene_to_stage(&self, stage: &Stage) -> Mat4 {
        let shift = stage.size() / 2.0 - self.center * self.zoom;
        Mat4::from_translation(shift.extend(0.0))
            * Mat4::from_scale(Vec3::new(self.zoom, self.zoom, 1.0))
    }

    pub(super) fn stage_to_scene(&self, stage: &Stage, point: Vec2) -> Vec2 {
        self.center + (point - stage.size() / 2.0) / self.zoom
    }
}
