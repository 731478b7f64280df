//! How much of a capture's water a comparison has checked.
//!
//! No type is known by name here. The scene is played a second time with no updates and no calls
//! but `set`, and the water is whatever differs between the two runs.

use super::report::counted;
use super::screen::Screen;
use super::{ArrayDifference, Judge};
use crate::base::Result;
use crate::scene::Kernel;
use crate::scene_file::{Player, SceneFile};
use image::RgbImage;
use std::fmt::{self, Display, Formatter};

/// How much water was checked. A pixel or an array moves if it is over the limit from the same one
/// in a run where the water stands still.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Water {
    /// Whether anything moved, or a node has a state that could have.
    pub present: bool,
    /// The frames that have a picture.
    pub frames: usize,
    /// Those in which the water moved.
    pub frames_moved: usize,
    /// Those that would have been over the limits without that movement.
    pub frames_checked: usize,
    /// The moving pixels of all frames.
    pub moving_pixels: u64,
    /// Those that were not ignored.
    pub moving_pixels_compared: u64,
    /// The state arrays that were compared.
    pub arrays: usize,
    /// Those in which the water moved.
    pub arrays_moved: usize,
    #[cfg_attr(feature = "cli", serde(skip))]
    is_any_ignored: bool,
}

impl Water {
    pub(crate) fn is_checked(&self) -> bool {
        self.frames_checked + self.arrays_moved > 0
    }

    /// Why the capture proves nothing, with the remedy. Water that never moves can only be checked at
    /// rest, and where it lies is then unknown, so any ignored pixel may have hidden it.
    pub(super) fn why_unchecked(&self, scene: &SceneFile) -> Option<&'static str> {
        Some(if self.is_checked() {
            return None;
        } else if self.moving_pixels_compared < self.moving_pixels {
            "no water was checked, as `ignore` hides its movement; ignore less, or record the water alone"
        } else if !scene.left_out.is_empty() {
            "no water was checked, and the recorder left a node out; record the water alone"
        } else if self.moving_pixels > 0 {
            "no water was checked, as it moves too few pixels to pass the limits; record a larger \
             ripple or a state array, or lower the limits"
        } else if self.present && self.arrays == 0 && self.is_any_ignored {
            "no water was checked, as it is still in every frame and may be ignored; disturb it \
             while you record, and log each call"
        } else {
            return None;
        })
    }
}

impl Display for Water {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.present {
            return write!(f, "no water was checked: the scene has none");
        }
        // Rounded down, so that 100% means all.
        let share = 1000 * self.moving_pixels_compared / self.moving_pixels.max(1);
        let parts = [
            (self.frames > 0)
                .then(|| format!("{} of {}", self.frames_moved, counted(self.frames, "frame"))),
            (self.arrays > 0)
                .then(|| format!("{} of {}", self.arrays_moved, counted(self.arrays, "array"))),
        ];
        write!(
            f,
            "water: it moved in {}",
            Vec::from_iter(parts.into_iter().flatten()).join(" and ")
        )?;
        match self.moving_pixels {
            0 if self.arrays_moved == 0 => {
                write!(f, "; if the original's did, a call is not logged")
            }
            0 => Ok(()),
            _ => write!(f, "; {}% of its moving pixels were compared", share as f64 / 10.0),
        }
    }
}

/// The scene with its water standing still.
pub(super) struct Still {
    player: Player,
    /// It holds until a node comes, goes or is set.
    picture: Option<RgbImage>,
    pub(super) water: Water,
}

impl Still {
    pub(super) fn new(scene: &SceneFile, kernel: Kernel) -> Result<Self> {
        let present = scene.nodes.iter().any(|node| !node.description.arrays.is_empty());
        let water = Water { present, ..Water::default() };
        Ok(Self { player: Player::new(scene, kernel)?, picture: None, water })
    }

    pub(super) fn go_to(&mut self, frame: u32) -> Result<()> {
        if self.player.arrange_up_to(frame)? {
            self.picture = None;
        }
        Ok(())
    }

    pub(super) fn add_frame(
        &mut self,
        screen: &mut dyn Screen,
        judge: &Judge,
        port: &RgbImage,
    ) -> Result<()> {
        let still = match self.picture.take() {
            Some(still) => still,
            None => {
                // A frame inherits a blend function, and may show a texture, from the one before.
                screen.skip(self.player.scene_mut())?;
                screen.render(self.player.scene_mut())?.0
            }
        };
        let (seen, water) = (judge.compare(&still, port), &mut self.water);
        let moving = seen.pixels_over + seen.ignored_pixels_over;
        water.present |= moving > 0;
        water.is_any_ignored |= judge.ignored_pixels() > 0;
        water.frames += 1;
        water.frames_moved += usize::from(moving > 0);
        water.frames_checked += usize::from(seen.differs);
        water.moving_pixels += moving;
        water.moving_pixels_compared += seen.pixels_over;
        self.picture = Some(still);
        Ok(())
    }

    pub(super) fn add_array(&mut self, judge: &Judge, node: usize, array: usize, port: &[f32]) {
        let (_, read) = &self.player.file().nodes[node].description.arrays[array];
        let still = self.player.node(node).and_then(read);
        let still = still.as_ref().map(|sheet| sheet.values());
        let moved = ArrayDifference::between(0, ["", ""], port, still, judge.limits).differs;
        self.water.arrays += 1;
        self.water.arrays_moved += usize::from(moved);
    }
}
