//! What a session does when it shows a capture. The capture's pictures then set the pace, and the
//! port is played to whichever frame is wanted.

use super::{Drawn, REPLAY_PER_TICK, Session, default_selection};
use crate::base::Result;
use crate::cli::live::LiveScene;
use crate::cli::viewer::layout::Mode;
use crate::cli::viewer::source::Source;
use crate::scene::Scene;
use crate::scene_file::Value;
use egui::Key;
use std::time::Instant;

/// When the port is played to a frame, only this many frames leading up to it are stored for the pin's plot.
const FRAMES_REMEMBERED: u32 = 60;

impl Session {
    /// Advances the original's film by `seconds`, and plays the port towards the same frame.
    pub(super) fn advance_beside(
        &mut self,
        seconds: f32,
        mut draw: impl FnMut(&mut Scene, Drawn) -> Result<()>,
    ) -> Result<()> {
        let start = Instant::now();
        self.play_film(seconds);

        let Source::Capture(original) = &self.source else { return Ok(()) };
        let goal = original.goal;
        // A node cannot be rewound, so going back means replaying from frame 0. A replay is also needed
        // when the inspector opens on a paused frame that was drawn with no trace.
        let lacks_trace = self.is_inspected && self.live.player.scene().trace.is_none();
        let next_frame = self.live.player.next_frame();
        let is_past_goal = next_frame > goal + 1;
        let must_draw_again = next_frame == goal + 1 && lacks_trace && self.pace.paused;
        if is_past_goal || must_draw_again {
            self.live = LiveScene::start(&original.scene(), self.live.kernel())?;
        }
        self.live.player.catch_up_with(&original.capture().scene);

        while self.live.player.next_frame() <= goal && start.elapsed() < REPLAY_PER_TICK {
            let frames_left = goal - self.live.player.next_frame();
            // Remembering is slow, so it starts only when the goal is near.
            let is_remembered = self.is_inspected && frames_left < FRAMES_REMEMBERED;
            self.play_frame(frames_left == 0, is_remembered, &mut draw)?;
        }
        Ok(())
    }

    /// Advances the original's film by `seconds`. At the end, moves on to the next capture or rewinds.
    fn play_film(&mut self, seconds: f32) {
        let Source::Capture(original) = &mut self.source else { return };
        // The film waits while the port is on its way to a frame.
        let has_arrived = self.live.player.next_frame() == original.goal + 1;
        if !has_arrived || self.pace.paused {
            return;
        }
        let has_ended = original.play((seconds * self.pace.speed).into());
        if !has_ended {
            return;
        }
        if original.is_touring && original.playlist.folders.len() > 1 {
            let next = original.playlist.index + 1;
            let chosen = self.choose_capture(next);
            self.report(chosen);
        } else {
            original.rewind();
        }
    }

    /// Checks more frames against the original, for part of the tick that began at `start`.
    pub(crate) fn check_original(&mut self, start: Instant) {
        if let Source::Capture(original) = &mut self.source {
            original.check(start, self.pace.paused);
        }
    }

    pub(super) fn press_beside(&mut self, key: Key) -> Result<()> {
        let Source::Capture(original) = &mut self.source else { return Ok(()) };
        let count = original.playlist.folders.len();
        let index = original.playlist.index;
        let goal = original.goal;
        match key {
            Key::Num1 => self.mode = Mode::SideBySide,
            Key::Num2 => self.mode = Mode::Wipe,
            Key::Num3 => self.mode = Mode::Difference,
            Key::Home | Key::R => original.rewind(),
            Key::End => {
                original.go_near(u32::MAX);
                original.follows = original.is_recording();
                if original.follows {
                    self.pace.paused = false;
                }
            }
            Key::ArrowDown => self.choose_capture(index + 1)?,
            Key::ArrowUp => self.choose_capture(index + count - 1)?,
            Key::Space | Key::P => self.go_near(goal),
            Key::Period | Key::ArrowRight => {
                self.pace.paused = true;
                original.step_on();
            }
            Key::Comma | Key::ArrowLeft => {
                self.pace.paused = true;
                original.step_back();
            }
            Key::D => {
                let first_difference = original.verdicts.differing().first().copied();
                self.go_near(first_difference.unwrap_or(goal));
            }
            _ => {}
        }
        Ok(())
    }

    /// Stops moving on to the next capture at the end of each, since the user is looking at this one.
    pub(crate) fn stay_on_this_capture(&mut self) {
        if let Source::Capture(original) = &mut self.source {
            original.is_touring = false;
        }
    }

    /// Pauses on the original's frame that is nearest to `frame`.
    pub(crate) fn go_near(&mut self, frame: u32) {
        if let Source::Capture(original) = &mut self.source {
            original.go_near(frame);
            self.pace.paused = true;
        }
    }

    pub(crate) fn choose_capture(&mut self, index: usize) -> Result<()> {
        let Source::Capture(original) = &mut self.source else { return Ok(()) };
        original.choose(index)?;
        let is_touring = original.is_touring;
        self.restart()?;
        self.selected = default_selection(&self.live.player);
        self.pace.paused = false;
        if !is_touring {
            self.pause_if_too_short_to_play();
        }
        Ok(())
    }

    /// Pauses a capture that has only a few pictures. Played in turn, they would look like a stutter.
    pub(super) fn pause_if_too_short_to_play(&mut self) {
        let Some(original) = self.original() else { return };
        if original.stills().is_some() && !original.is_busy() {
            self.pace.paused = true;
        }
    }

    pub(super) fn replay_with(&mut self, key: &'static str, value: Option<Value>) -> Result<()> {
        let Source::Capture(original) = &mut self.source else { return Ok(()) };
        original.edit(self.selected, key, value)?;
        self.restart()
    }
}
