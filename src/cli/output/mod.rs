//! Writing results so that nothing is ever lost: all or nothing, and never over the user's files.

mod file;
mod folder;

pub(super) use file::PendingFile;
pub(super) use folder::PendingFolder;

use crate::error::{Error, Result};
use std::path::Path;

/// Temporary files are hidden, and say whose they are.
const TEMPORARY_PREFIX: &str = ".cocos-water-unfinished-";

/// Refuses an output that is one of the inputs, or a folder that holds one.
pub(super) fn spare_inputs<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    let Ok(real_output) = output.canonicalize() else { return Ok(()) };
    match inputs
        .into_iter()
        .find(|input| input.canonicalize().is_ok_and(|input| input.starts_with(&real_output)))
    {
        Some(input) => Err(Error::invalid(format!(
            "writing to {} would damage {}, which is being read; choose another place",
            output.display(),
            input.display()
        ))),
        None => Ok(()),
    }
}
