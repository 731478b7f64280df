//! Checking the port against captures. A capture is a scene, with some of the frames and state arrays
//! that a run of it produced.
//!
//! A regression test for a node of your own takes three lines. Pass a registry that has its type.
//!
//! ```
//! # use cocos_water::{capture::{Capture, Limits}, scene_file::Registry};
//! # let (folder, registry) = ("captures/pge-gel", Registry::builtin());
//! let capture = Capture::open(folder, &registry)?;
//! let report = capture.compare(Limits::default())?;
//! assert!(report.matches(), "{report}");
//! # Ok::<(), cocos_water::Error>(())
//! ```

mod causes;
mod compare;
pub(crate) mod difference;
pub(crate) mod find;
mod judge;
pub(crate) mod names;
mod overlays;
pub(crate) mod play;
pub(crate) mod read;
pub(crate) mod report;
pub(crate) mod screen;
mod suspects;
mod water;

pub use difference::{ArrayDifference, FrameDifference};
pub use judge::Limits;
pub use read::Capture;
pub use report::Report;
pub use water::Water;

pub(crate) use judge::Judge;
