//! `--record`: saving what was done in the window.

use crate::cli::console;
use crate::cli::output::{PendingFile, spare_inputs};
use crate::error::{Error, Result};
use crate::scene_file::SceneFile;
use std::path::{Path, PathBuf};

/// A take lasts from one start of a scene to the next. The named file gets the last take, and each
/// earlier one that the user touched gets a new file beside it.
pub(super) struct Recorder {
    path: PathBuf,
}

impl Recorder {
    /// Fails now, and not after the session, if the file cannot be written.
    pub(super) fn new(path: &Path, inputs: Vec<&Path>) -> Result<Self> {
        spare_inputs(path, inputs)?;
        PendingFile::create(path)?;
        Ok(Self { path: path.to_owned() })
    }

    pub(super) fn save(&self, take: &SceneFile, is_last: bool) -> Result<PathBuf> {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy().replace('\\', "-");
        let output = if is_last {
            PendingFile::create(&self.path)?
        } else {
            PendingFile::create_new(&self.path.with_file_name(format!("{stem}-take.toml")))?
        };
        let folder = format!("{stem}-images/");
        for picture in take.carried_files() {
            let path = output.destination().with_file_name(&folder).join(&*picture.name);
            match std::fs::read(&path) {
                Ok(bytes) if bytes == *picture.bytes => {}
                Ok(_) => {
                    return Err(Error::invalid(format!(
                        "{} is in the way of the recording's picture",
                        path.display()
                    )));
                }
                Err(_) => drop(PendingFile::create(&path)?.finish_with(&picture.bytes)?),
            }
        }
        let path = output.finish_with(take.to_toml(&folder).as_bytes())?;
        console::print(format_args!(
            "recorded {} to {}",
            crate::capture::report::counted(take.frames() as usize, "frame"),
            path.display()
        ))?;
        Ok(path)
    }
}
