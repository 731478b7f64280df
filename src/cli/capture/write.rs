//! Writing a capture that can be moved and played again.

use super::{SCENE, names};
use crate::cli::output::PendingFolder;
use crate::scene_file::{SceneFile, StateArray};
use crate::{Frame, Result};
use std::path::Path;

pub(in crate::cli) struct CaptureWriter(PendingFolder);

impl CaptureWriter {
    /// Starts with the scene and copies of its pictures.
    pub(in crate::cli) fn create(path: &Path, file: &SceneFile) -> Result<Self> {
        let mut folder = PendingFolder::create(path, "capture")?;
        folder.write(SCENE, file.to_toml("images/").as_bytes())?;
        for picture in file.pictures() {
            folder.write(&format!("images/{}", picture.file_name), &picture.bytes)?;
        }
        Ok(Self(folder))
    }

    pub(in crate::cli) fn add_frame(&mut self, number: u32, frame: &Frame) -> Result<()> {
        self.0.write(&names::frame_file(number), &frame.to_png()?)
    }

    pub(in crate::cli) fn add_array(&mut self, frame: u32, array: &StateArray<'_>) -> Result<()> {
        let bytes: Vec<u8> =
            array.sheet.values().iter().flat_map(|value| value.to_le_bytes()).collect();
        self.0.write(&names::array_file(frame, array.node, array.name), &bytes)
    }

    pub(in crate::cli) fn finish(self) -> Result<()> {
        self.0.finish()
    }
}
