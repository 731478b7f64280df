//! Writing results so that nothing is ever lost: all or nothing, and never over the user's files.

mod file;
mod folder;
mod paths;
mod staging;
mod unfinished;

pub(super) use file::PendingFile;
pub(super) use folder::{PendingFolder, write_new_folder};
pub(super) use paths::{first_unused, spare_inputs};
pub(super) use unfinished::{abandon, hold_off_exit};

/// Temporary files are hidden, and say whose they are.
const TEMPORARY_PREFIX: &str = ".cocos-water-unfinished-";
