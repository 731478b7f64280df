//! The verdict on one capture.

use super::{ArrayDifference, FrameDifference, Water};
use crate::base::error::one_line;
use crate::base::{Error, Result};
use image::RgbImage;
use std::fmt::{self, Display, Formatter};
use std::path::{Path, PathBuf};

/// Counts for more than all values being off, so that the right size alone is a step forward.
const WRONG_SIZE: f64 = 2.0;

/// What a comparison found. Printed, it says what differed, what was left out, and the likely cause.
#[derive(Clone, Default)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
#[must_use]
pub struct Report {
    pub(crate) capture: String,
    pub(super) frames_compared: usize,
    pub(super) arrays_compared: usize,
    state_bit_for_bit: Option<bool>,
    first_differing_frame: Option<u32>,
    worst_frame: Option<FrameDifference>,
    worst_array: Option<ArrayDifference>,
    pub(super) water: Water,
    pub(super) not_compared: Option<&'static str>,
    /// The capture's frames that are of one colour.
    pub(super) blank_frames: usize,
    /// The sum of the shares of each frame and array that are off. It is 0 only if none differs.
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(super) distance: f64,
    /// Whether moving water had matched before the first difference.
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(super) began_well: bool,
    pub(super) left_out: Vec<String>,
    pub(super) hints: Vec<String>,
    /// The original, the port and their difference in the worst frame.
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(crate) images: Option<[RgbImage; 3]>,
}

impl Report {
    /// Whether every frame and every array is within the limits, and that says something of the water.
    pub fn matches(&self) -> bool {
        self.first_differing_frame.is_none() && self.not_compared.is_none()
    }

    /// How much water was checked.
    pub fn water(&self) -> &Water {
        &self.water
    }

    /// If nothing differs but no water was checked: why, and the remedy.
    pub fn not_compared(&self) -> Option<&str> {
        self.not_compared
    }

    /// What was kept out of the comparison, with the warnings that the recorder stored.
    pub fn left_out(&self) -> &[String] {
        &self.left_out
    }

    /// The first frame whose pixels or state are over the limits.
    pub fn first_differing_frame(&self) -> Option<u32> {
        self.first_differing_frame
    }

    /// Whether every array has the capture's very bits. It is `None` if there are no arrays.
    pub fn state_bit_for_bit(&self) -> Option<bool> {
        self.state_bit_for_bit
    }

    /// The frame that is furthest from the capture's.
    pub fn worst_frame(&self) -> Option<&FrameDifference> {
        self.worst_frame.as_ref()
    }

    /// The state array that is furthest from the capture's.
    pub fn worst_array(&self) -> Option<&ArrayDifference> {
        self.worst_array.as_ref()
    }

    /// Changes to the scene that were tried, and made it match or come much closer.
    pub fn hints(&self) -> &[String] {
        &self.hints
    }

    /// Writes the worst frame into `folder` as `original.png`, `port.png` and `difference.png`, and
    /// returns their paths. A capture without frames has none.
    pub fn save_images(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let folder = folder.as_ref();
        std::fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        let save = |(image, name): (&RgbImage, &str)| {
            let path = folder.join(name);
            image.save(&path).map_err(std::io::Error::other).map_err(Error::io("write", &path))?;
            Ok(path)
        };
        self.images
            .iter()
            .flatten()
            .zip(["original.png", "port.png", "difference.png"])
            .map(save)
            .collect()
    }

    #[cfg(feature = "cli")]
    pub(crate) fn new(folder: &Path) -> Self {
        Self { capture: folder.display().to_string(), ..Self::default() }
    }

    /// Returns whether it is the worst so far.
    pub(super) fn add_frame(&mut self, difference: &FrameDifference) -> bool {
        self.frames_compared += usize::from(difference.differs || difference.pixels_compared > 0);
        let share = if difference.differs { difference.percent_over / 100.0 } else { 0.0 };
        self.note(difference.frame, difference.wrong_size.map_or(share, |_| WRONG_SIZE));
        let is_worst =
            self.worst_frame.as_ref().is_none_or(|worst| difference.rank() > worst.rank());
        if is_worst {
            self.worst_frame = Some(difference.clone());
        }
        is_worst
    }

    pub(super) fn add_array(&mut self, difference: &ArrayDifference, length: usize) {
        self.arrays_compared += 1;
        let share = difference.values_over as f64 / length.max(1) as f64;
        self.note(difference.frame, difference.wrong_size.map_or(share, |_| WRONG_SIZE));
        *self.state_bit_for_bit.get_or_insert(true) &= difference.bit_for_bit;
        if self.worst_array.as_ref().is_none_or(|worst| difference.rank() > worst.rank()) {
            self.worst_array = Some(difference.clone());
        }
    }

    fn note(&mut self, frame: u32, distance: f64) {
        self.distance += distance;
        if distance > 0.0 {
            self.first_differing_frame.get_or_insert(frame);
        }
    }

    /// A line for the frames, one for the state, one for the water, and the remarks.
    pub(crate) fn details(&self) -> Vec<String> {
        let line = |count, noun, frame, is_perfect: bool, worst: &dyn Display| {
            let place =
                if is_perfect { String::new() } else { format!(", worst in frame {frame}") };
            format!("{}{place}: {worst}", counted(count, noun))
        };
        let frames = self.worst_frame.iter().map(|worst| {
            let is_perfect = !worst.differs && worst.largest_difference == 0;
            match self.frames_compared {
                0 => "no pixel compared: only the state was".to_owned(),
                count => line(count, "frame", worst.frame, is_perfect, worst),
            }
        });
        let arrays = self.worst_array.iter().map(|worst| {
            line(self.arrays_compared, "state array", worst.frame, worst.bit_for_bit, worst)
        });
        let blank = (self.blank_frames > 0)
            .then(|| format!("blank in the capture: {}", counted(self.blank_frames, "frame")));
        let water = (self.water.frames + self.water.arrays > 0).then(|| self.water.to_string());
        frames.chain(arrays).chain(blank).chain(water).chain(self.remarks()).collect()
    }

    /// A line for each omission and each hint.
    pub(crate) fn remarks(&self) -> impl Iterator<Item = String> {
        let left_out = self.left_out.iter().map(|what| format!("left out: {what}"));
        left_out.chain(self.hints.iter().map(|hint| format!("hint: {hint}")))
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = one_line(&self.capture);
        match self.first_differing_frame {
            Some(frame) => write!(f, "DIFFERS  {name}: first at frame {frame}")?,
            None => match self.not_compared {
                Some(why) => write!(f, "ERROR    {name}: not compared: {why}")?,
                None if self.water.is_checked() => write!(f, "match    {name}")?,
                None if self.water.present => write!(f, "match    {name}: only at rest")?,
                None => write!(f, "match    {name}: no water")?,
            },
        }
        self.details().iter().try_for_each(|line| write!(f, "\n           {line}"))
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// `1 frame` or `2 frames`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
