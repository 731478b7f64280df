//! How much of the scene's time passes in a tick of the window.

use crate::scene_file::SceneFile;

/// With this limit, a scene with a tiny `dt` runs slowly instead of freezing the window.
pub(super) const MOST_FRAMES_A_TICK: u32 = 64;
const SLOW_MOTION: f32 = 0.2;
/// A frame is due once this fraction of its `dt` has passed. Without the slack, rounding could leave
/// one tick with no frame, and give two frames to the following tick.
const NEARLY_ALL: f32 = 0.999;

pub(super) struct Pace {
    pub(super) paused: bool,
    /// The playback speed, where 1 is real time.
    pub(super) speed: f32,
    /// Scene time that has passed and not been played.
    owed_seconds: f32,
    /// Frames to play in the next tick, even if paused.
    pub(super) owed_frames: u32,
}

impl Default for Pace {
    fn default() -> Self {
        Self { paused: false, speed: 1.0, owed_seconds: 0.0, owed_frames: 1 }
    }
}

impl Pace {
    pub(super) fn toggle_slow_motion(&mut self) {
        self.speed = if self.speed == 1.0 { SLOW_MOTION } else { 1.0 };
    }

    /// Resets the clock for a new run. Its first frame is played even if paused.
    pub(super) fn start_again(&mut self) {
        self.owed_seconds = 0.0;
        self.owed_frames = 1;
    }

    /// How many frames, from `first` on, fall into the next `seconds`.
    pub(super) fn frames_due(&mut self, seconds: f32, scene: &SceneFile, first: u32) -> u32 {
        let mut owed = if self.paused { 0.0 } else { self.owed_seconds + seconds * self.speed };
        let mut frames = std::mem::take(&mut self.owed_frames);
        while frames < MOST_FRAMES_A_TICK {
            let dt = scene.dt(first.wrapping_add(frames));
            if owed < NEARLY_ALL * dt {
                break;
            }
            owed -= dt;
            frames += 1;
        }
        // If the cap on frames was reached, the rest of the time is dropped, or the backlog would only grow.
        self.owed_seconds = if frames < MOST_FRAMES_A_TICK { owed } else { 0.0 };
        frames
    }
}
