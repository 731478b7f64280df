//! Writing results so that nothing is ever lost. A result is written beside its destination, then
//! renamed. Only two things are replaced: a file that the user names, and a folder that we wrote and
//! nobody changed.

mod folder;
mod paths;
mod staging;

pub(super) use folder::PendingFolder;
pub(super) use paths::{first_unused, protect_inputs};
pub(super) use staging::{PendingFile, abandon};
