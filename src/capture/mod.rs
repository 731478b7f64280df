//! Checking the port against captures. A capture is a scene, with some of the frames and state arrays
//! that a run of it produced.
//!
//! A regression test for a node of your own takes three lines. Pass a registry that has the node's type.
//!
//! ```
//! # let (folder, registry) = ("captures/pge-gel", cocos_water::scene_file::Registry::builtin());
//! use cocos_water::capture::{Capture, Limits};
//!
//! let capture = Capture::open(folder, &registry)?;
//! let report = capture.compare(Limits::default())?;
//! assert!(report.matches(), "{report}");
//! # Ok::<(), cocos_water::Error>(())
//! ```

mod check;
mod detail;
mod difference;
mod find;
mod follow;
mod hints;
mod judge;
mod limits;
pub(crate) mod names;
mod pixels;
mod read;
mod report;
mod screen;
mod splashes;
mod still;
mod water;

pub use difference::{ArrayDifference, FrameDifference};
pub use limits::*;
pub use read::Capture;
pub use report::*;
pub use water::Water;

pub(crate) use check::{Check, Comparer, Step};
pub(crate) use find::passed_over;
pub(crate) use follow::Follower;
pub(crate) use hints::{BUDGET, about_the_pictures, explain};
pub(crate) use judge::Judge;
pub(crate) use read::{MOST_SLIDES, SECONDS_PER_SLIDE};
pub(crate) use screen::Screen;

use crate::base::Result;
use crate::scene::Kernel;

impl Capture {
    /// Plays the scene under the literal kernel, and compares every frame and array.
    ///
    /// If the capture differs, this also searches for the cause, which can take up to 30 seconds; see
    /// [`Limits::without_hints`].
    ///
    /// A difference is not an error: the report describes it. The report also says when no moving water
    /// was checked; see [`Report::not_compared`]. An error means that the capture could not be played or read.
    pub fn compare(&self, limits: Limits) -> Result<Report> {
        self.compare_with_kernel(limits, Kernel::Literal)
    }

    /// Like [`compare`](Self::compare), but plays the scene under `kernel`.
    pub fn compare_with_kernel(&self, limits: Limits, kernel: Kernel) -> Result<Report> {
        let mut comparer = Comparer { limits, kernel, screen: Screen::open() };
        let mut report = comparer.judge(self, &mut |_, _| ())?;
        explain(&mut comparer, self, &mut report, &mut |_| ());
        Ok(report)
    }
}

/// Formats a count with its noun: `1 frame` or `2 frames`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
