//! Writing results so that nothing is ever lost. A result is made beside its place and renamed into
//! it, and only a file that the user names, or what we wrote and nobody changed, is replaced.

mod folder;
mod paths;
mod staging;

pub(super) use folder::PendingFolder;
pub(super) use paths::{first_unused, spare_inputs};
pub(super) use staging::{PendingFile, abandon};
