//! The verdict on one capture.

use super::detail::Detail;
use super::{ArrayDifference, FrameDifference, Limits, Water, counted};
use crate::base::{Error, Result, one_line};
use image::RgbImage;
use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};
use std::path::{Path, PathBuf};

/// Starts each line of detail under the verdict.
pub(crate) const INDENT: &str = "           ";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize), serde(rename_all = "lowercase"))]
pub(crate) enum Verdict {
    Match,
    /// Nothing differs, but the scene never disturbs its water.
    Still,
    Differs,
    #[default]
    Error,
}

/// What a comparison found. Printed, it says what differed, what was left out, and the likely cause.
#[derive(Clone, Default)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
#[must_use]
pub struct Report {
    pub(crate) capture: String,
    pub(crate) verdict: Verdict,
    frames_compared: usize,
    arrays_compared: usize,
    state_bit_for_bit: Option<bool>,
    first_differing_frame: Option<u32>,
    worst_frame: Option<FrameDifference>,
    worst_array: Option<ArrayDifference>,
    pub(super) water: Water,
    pub(super) not_compared: Option<String>,
    /// The number of the capture's pictures that are all one colour.
    pub(super) blank_frames: usize,
    pub(super) left_out: Vec<String>,
    pub(super) hints: Vec<String>,
    /// Advice on where to look, for when there is no hint.
    pub(crate) notes: Vec<String>,
    #[cfg_attr(feature = "cli", serde(skip))]
    allows_still: bool,
    /// How much differs in all. Each frame or array that differs adds the fraction of it that is wrong.
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(super) wrong: f64,
    /// Whether any of the capture's pictures differs from the port's with its water standing still.
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(super) has_movement_in_capture: bool,
    /// The first array to differ, with the index of its node.
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(super) first_differing_array: Option<(usize, ArrayDifference)>,
    /// The frames whose picture or state differs.
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(crate) differing_frames: BTreeSet<u32>,
    /// The indices of the water nodes that were seen to move.
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(super) checked: BTreeSet<usize>,
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(crate) frames: Vec<FrameDifference>,
    /// The original, the port and their difference in the worst frame.
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(crate) images: Option<[RgbImage; 3]>,
}

impl Report {
    /// Whether every frame and every array is within the limits, and moving water was among them. A
    /// still scene needs [`Limits::allow_still`].
    pub fn matches(&self) -> bool {
        match self.verdict {
            Verdict::Match => true,
            Verdict::Still => self.allows_still,
            Verdict::Differs | Verdict::Error => false,
        }
    }

    crate::accessors! {
        /// How much water was checked.
        water: &Water = water;
        /// What was kept out of the comparison, with the warnings that the recorder stored.
        left_out: &[String] = left_out;
        /// The first frame whose pixels or state are over the limits.
        first_differing_frame: Option<u32> = first_differing_frame;
        /// Whether every array equals the capture's bit for bit. It is `None` if there are no arrays.
        state_bit_for_bit: Option<bool> = state_bit_for_bit;
        /// Changes to the scene that were tried, and made it match or come much closer.
        hints: &[String] = hints;
    }

    /// Why the capture does not match although nothing differs. It is `None` in any other case.
    pub fn not_compared(&self) -> Option<&str> {
        self.not_compared.as_deref().filter(|_| !self.matches())
    }

    /// The frame that is furthest from the capture's.
    pub fn worst_frame(&self) -> Option<&FrameDifference> {
        self.worst_frame.as_ref()
    }

    /// The state array that is furthest from the capture's.
    pub fn worst_array(&self) -> Option<&ArrayDifference> {
        self.worst_array.as_ref()
    }

    /// Writes the worst frame into `folder` as `original.png`, `port.png` and `difference.png`, and
    /// returns their paths. A capture without frames has none.
    pub fn save_images(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let folder = folder.as_ref();
        std::fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        let Some(images) = &self.images else { return Ok(Vec::new()) };

        let mut paths = Vec::new();
        for (image, name) in images.iter().zip(["original.png", "port.png", "difference.png"]) {
            let path = folder.join(name);
            image.save(&path).map_err(std::io::Error::other).map_err(Error::io("write", &path))?;
            paths.push(path);
        }
        Ok(paths)
    }

    pub(crate) fn new(folder: &Path, limits: Limits) -> Self {
        let capture = folder.display().to_string();
        Self { capture, allows_still: limits.allow_still, ..Self::default() }
    }

    /// Records a frame's result. Returns whether that frame is the worst so far.
    pub(super) fn add_frame(&mut self, difference: &FrameDifference) -> bool {
        if difference.differs || difference.pixels_compared > 0 {
            self.frames_compared += 1;
        }
        self.frames.push(difference.clone());
        if difference.differs {
            self.first_differing_frame.get_or_insert(difference.frame);
            self.differing_frames.insert(difference.frame);
            self.wrong += difference.share_over();
        }
        let is_worst =
            self.worst_frame.as_ref().is_none_or(|worst| difference.rank() > worst.rank());
        if is_worst {
            self.worst_frame = Some(difference.clone());
        }
        is_worst
    }

    pub(super) fn add_array(&mut self, difference: &ArrayDifference, node: usize) {
        self.arrays_compared += 1;
        if difference.differs {
            self.first_differing_frame.get_or_insert(difference.frame);
            self.differing_frames.insert(difference.frame);
            self.first_differing_array.get_or_insert_with(|| (node, difference.clone()));
            self.wrong += difference.share_over;
        }
        let was_bit_for_bit = self.state_bit_for_bit.unwrap_or(true);
        self.state_bit_for_bit = Some(was_bit_for_bit && difference.bit_for_bit);
        if self.worst_array.as_ref().is_none_or(|worst| difference.rank() > worst.rank()) {
            self.worst_array = Some(difference.clone());
        }
    }

    /// A line for the frames, one for the state, one for the water, and the remarks.
    pub(crate) fn details(&self) -> Vec<Detail> {
        let mut lines = Vec::new();
        if let Some(worst) = &self.worst_frame {
            let is_perfect = !worst.differs && worst.largest_difference == 0;
            let frames = counted(self.frames_compared, "frame");
            lines.push(if self.frames_compared == 0 {
                Detail::plain("no pixel compared: only the state was".to_owned())
            } else if is_perfect {
                Detail::plain(format!("{frames}: {worst}"))
            } else {
                Detail::with_worst(&frames, worst.frame, worst)
            });
        }
        if let Some(worst) = &self.worst_array {
            let arrays = counted(self.arrays_compared, "state array");
            lines.push(if worst.bit_for_bit {
                Detail::plain(format!("{arrays}: {worst}"))
            } else {
                Detail::with_worst(&arrays, worst.frame, worst)
            });
        }
        if self.blank_frames > 0 {
            let frames = counted(self.blank_frames, "frame");
            lines.push(Detail::plain(format!("blank in the capture: {frames}")));
        }
        if self.water.frames + self.water.arrays > 0 {
            lines.push(Detail::plain(self.water.to_string()));
        }
        lines.extend(self.omissions().map(Detail::plain));
        lines.extend(self.explanations().map(Detail::advice));
        lines
    }

    /// A line for each thing that was left out.
    pub(crate) fn omissions(&self) -> impl Iterator<Item = String> {
        self.left_out.iter().map(|what| format!("left out: {what}"))
    }

    /// The hints and the notes.
    pub(crate) fn explanations(&self) -> impl Iterator<Item = String> {
        let hints = self.hints.iter().map(|hint| format!("hint: {hint}"));
        hints.chain(self.notes.iter().map(|note| format!("note: {note}")))
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = one_line(&self.capture);
        if self.verdict == Verdict::Match {
            write!(f, "match    {name}")?;
            if self.water.frames_checked == 0 {
                write!(f, ": in its state alone, as no picture shows moving water")?;
            }
        } else if let Some(frame) = self.first_differing_frame {
            write!(f, "DIFFERS  {name}: first at frame {frame}")?;
        } else if let Some(why) = &self.not_compared {
            let word = if self.verdict == Verdict::Still { "still" } else { "ERROR" };
            write!(f, "{word}    {name}: not compared: {why}")?;
        } else {
            write!(f, "ERROR    {name}: could not compare")?;
        }

        for line in self.details() {
            write!(f, "\n{INDENT}{line}")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
