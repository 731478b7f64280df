//! Writing a capture that can be moved and played again.

use crate::base::{Error, Result};
use crate::capture::names::{self, SCENE};
use crate::cli::output::PendingFolder;
use crate::platform::Frame;
use crate::scene_file::{SceneFile, StateArray};
use std::collections::HashSet;
use std::path::Path;

const LONGEST_FILE_NAME: usize = 255;

pub(super) struct CaptureWriter(PendingFolder);

impl CaptureWriter {
    /// Starts with the scene and copies of its images.
    pub(super) fn create(path: &Path, file: &SceneFile, with_state: bool) -> Result<Self> {
        let folder = PendingFolder::create(path, Some("capture"))?;
        if with_state {
            check_names(file, folder.ignores_case())?;
        }
        folder.write(SCENE, file.to_toml("images/").as_bytes())?;
        for carried in file.carried_files() {
            folder.write(&format!("images/{}", carried.name), &carried.to_share()?)?;
        }
        Ok(Self(folder))
    }

    pub(super) fn add_frame(&mut self, number: u32, frame: &Frame) -> Result<()> {
        self.0.write(&names::frame_file(number), &frame.to_png()?)
    }

    pub(super) fn add_array(&mut self, frame: u32, array: &StateArray<'_>) -> Result<()> {
        let bytes: Vec<u8> =
            array.sheet.values().iter().flat_map(|value| value.to_le_bytes()).collect();
        self.0.write(&names::array_file(frame, array.node, array.name), &bytes)
    }

    pub(super) fn finish(self) -> Result<()> {
        self.0.finish()
    }
}

/// Refuses a node whose arrays would have no file name of their own.
fn check_names(file: &SceneFile, ignores_case: bool) -> Result<()> {
    let mut taken = HashSet::new();
    for node in file.nodes.iter() {
        for (array, _) in &node.description.arrays {
            let path = names::array_file(file.frames() - 1, &node.name, array);
            let problem = if path.len() - "state/".len() > LONGEST_FILE_NAME {
                "is too long for a file name, in which each of / \\ : * ? \" < > | % takes three bytes"
            } else if ignores_case && !taken.insert(path.to_lowercase()) {
                "differs from another only in case, which file names here do not keep apart"
            } else {
                continue;
            };
            let error = Error::invalid(format!("its state cannot be saved: the name {problem}"));
            return Err(file.blame(node, node.line, error));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene_file::Registry;

    #[test]
    fn names_that_differ_in_case_are_refused_only_where_files_do_not() {
        let node = |name| format!("{{ name = '{name}', type = 'NodeGrid' }}");
        let text = format!(
            "version = 1\nsize = [8, 8]\nframes = 1\nnode = [{}, {}]",
            node("Pool"),
            node("pool")
        );
        let file = SceneFile::parse(&text, "s.toml", &Registry::builtin()).unwrap();
        assert!(check_names(&file, false).is_ok());
        assert!(check_names(&file, true).unwrap_err().to_string().contains("only in case"));
    }
}
