//! The verdict on one capture.

use super::difference::{ArrayDifference, FrameDifference};
use crate::Error;
use crate::cli::console::counted;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};
use std::path::{Path, PathBuf};

/// From best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Verdict {
    Match,
    Differs,
    Error,
}

#[derive(Serialize)]
pub(super) struct Outcome {
    #[serde(skip)]
    pub(super) folder: PathBuf,
    pub(super) capture: String,
    pub(super) verdict: Verdict,
    pub(super) error: Option<String>,
    frames_compared: usize,
    arrays_compared: usize,
    /// `None` without arrays.
    state_bit_for_bit: Option<bool>,
    /// The first whose picture or state is over the limits.
    pub(super) first_differing_frame: Option<u32>,
    worst_frame: Option<FrameDifference>,
    worst_array: Option<ArrayDifference>,
}

impl Outcome {
    pub(super) fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            capture: folder.display().to_string(),
            verdict: Verdict::Match,
            error: None,
            frames_compared: 0,
            arrays_compared: 0,
            state_bit_for_bit: None,
            first_differing_frame: None,
            worst_frame: None,
            worst_array: None,
        }
    }

    pub(super) fn failed(self, error: &Error) -> Self {
        Self { verdict: Verdict::Error, error: Some(error.to_string()), ..self }
    }

    pub(super) fn add_frame(&mut self, difference: FrameDifference) {
        self.frames_compared += 1;
        self.note(difference.frame, difference.differs);
        if self.worst_frame.as_ref().is_none_or(|worst| difference.rank() > worst.rank()) {
            self.worst_frame = Some(difference);
        }
    }

    pub(super) fn add_array(&mut self, difference: ArrayDifference) {
        self.arrays_compared += 1;
        self.note(difference.frame, difference.differs);
        *self.state_bit_for_bit.get_or_insert(true) &= difference.bit_for_bit;
        if self.worst_array.as_ref().is_none_or(|worst| difference.rank() > worst.rank()) {
            self.worst_array = Some(difference);
        }
    }

    fn note(&mut self, frame: u32, differs: bool) {
        if differs {
            self.verdict = Verdict::Differs;
            self.first_differing_frame.get_or_insert(frame);
        }
    }

    /// A line for the frames and a line for the state.
    pub(super) fn details(&self) -> Vec<String> {
        let line = |count, noun, frame, is_perfect: bool, worst: &dyn Display| {
            let place =
                if is_perfect { String::new() } else { format!(", worst in frame {frame}") };
            format!("{}{place}: {worst}", counted(count, noun))
        };
        let frames = self.worst_frame.iter().map(|worst| {
            line(
                self.frames_compared,
                "frame",
                worst.frame,
                !worst.differs && worst.largest_difference == 0,
                worst,
            )
        });
        let arrays = self.worst_array.iter().map(|worst| {
            line(self.arrays_compared, "state array", worst.frame, worst.bit_for_bit, worst)
        });
        frames.chain(arrays).collect()
    }
}

impl Display for Outcome {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (self.verdict, self.first_differing_frame) {
            (Verdict::Error, _) => {
                return write!(f, "ERROR    {}: could not compare", self.capture);
            }
            (_, Some(frame)) => write!(f, "DIFFERS  {}: first at frame {frame}", self.capture)?,
            (_, None) => write!(f, "match    {}", self.capture)?,
        }
        self.details().iter().try_for_each(|line| write!(f, "\n           {line}"))
    }
}

impl Display for FrameDifference {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { largest_difference, x, y, pixels_over, percent_over, .. } = self;
        match self.wrong_size {
            Some([[width, height], [our_width, our_height]]) => {
                write!(
                    f,
                    "it is {width} x {height} pixels, but the port's is {our_width} x {our_height}"
                )
            }
            None if *largest_difference == 0 => write!(f, "identical"),
            None => write!(
                f,
                "largest difference {} at ({x}, {y}), with {} over ({percent_over:.4}%)",
                counted((*largest_difference).into(), "level"),
                counted(*pixels_over as usize, "pixel"),
            ),
        }
    }
}

impl Display for ArrayDifference {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { node, array, largest_difference: gap, index, values_over, .. } = self;
        match self.wrong_size {
            Some([length, ours]) => {
                write!(f, "{node}.{array} has {length} values, but the port's has {ours}")
            }
            None if self.bit_for_bit => write!(f, "bit for bit"),
            None => write!(
                f,
                "not bit for bit; largest difference {} at {node}.{array}[{index}], with {} over",
                if gap.is_finite() { format!("{gap:.2e}") } else { "NaN or infinite".to_owned() },
                counted(*values_over, "value"),
            ),
        }
    }
}
