//! One capture as a film: the original's frames, and the port's, made on demand.

use crate::base::{Error, Result};
use crate::capture::screen::Screen;
use crate::capture::{Capture, Judge, Limits};
use crate::platform::{Frame, GlWindow};
use crate::scene::{Kernel, Scene};
use crate::scene_file::Player;
use image::RgbImage;
use std::path::PathBuf;

pub(super) struct Replay {
    limits: Limits,
    /// The frames that the capture holds, in order. Never empty.
    shots: Vec<(u32, PathBuf)>,
    capture: Capture,
    kernel: Kernel,
    player: Option<Player>,
}

impl Replay {
    pub(super) fn new(capture: Capture, limits: Limits, kernel: Kernel) -> Result<Self> {
        let shots: Vec<_> =
            capture.pictures().map(|(frame, path)| (frame, path.to_owned())).collect();
        if shots.is_empty() {
            return Err(Error::invalid("its frames have gone").at(capture.folder.display()));
        }
        Ok(Self { limits, shots, capture, kernel, player: None })
    }

    pub(super) fn last(&self) -> usize {
        self.shots.len() - 1
    }

    pub(super) fn frame_number(&self, shot: usize) -> u32 {
        self.shots[shot].0
    }

    pub(super) fn judge(&self, shot: usize) -> Judge {
        Judge::new(&self.capture.scene, self.frame_number(shot), self.limits)
    }

    /// How long a shot stays up when playing. A sparse capture's long gaps are cut short.
    pub(super) fn seconds(&self, shot: usize) -> f32 {
        let frame = self.frame_number(shot);
        let next = self.shots.get(shot + 1).map_or(frame + 1, |(next, _)| *next);
        let is_sparse = self.shots.len() * 4 < self.capture.scene.frames() as usize;
        (frame..next)
            .map(|frame| self.capture.scene.dt(frame))
            .sum::<f32>()
            .clamp(if is_sparse { 0.5 } else { 1e-3 }, 1.0)
    }

    /// The original and the port. Going back replays the scene, so memory stays flat.
    pub(super) fn pictures(
        &mut self,
        shot: usize,
        screen: &mut dyn Screen,
    ) -> Result<[RgbImage; 2]> {
        let (frame, path) = &self.shots[shot];
        let player = match self.player.take().filter(|player| player.next_frame() <= *frame) {
            Some(player) => self.player.insert(player),
            None => self.player.insert(Player::new(&self.capture.scene, self.kernel)?),
        };
        let port = screen
            .play_to(player, *frame, true, &mut || ())?
            .ok_or_else(|| Error::invalid("the frame was not drawn"))?;
        Ok([self.capture.open_picture(path)?, port.0])
    }
}

impl Screen for GlWindow {
    fn skip(&mut self, scene: &mut Scene) -> Result<()> {
        self.draw(scene, true)
    }

    fn render(&mut self, scene: &mut Scene) -> Result<Frame> {
        self.draw(scene, false)?;
        self.read()
    }
}
