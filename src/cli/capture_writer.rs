//! Writing a capture that can be moved and played again.

use crate::capture::names::{self, SCENE};
use crate::cli::output::PendingFolder;
use crate::error::Result;
use crate::platform::Frame;
use crate::scene_file::{SceneFile, StateArray};
use std::path::Path;

pub(super) struct CaptureWriter(PendingFolder);

impl CaptureWriter {
    /// Starts with the scene and copies of its pictures.
    pub(super) fn create(path: &Path, file: &SceneFile) -> Result<Self> {
        let mut folder = PendingFolder::create(path, "capture")?;
        folder.write(SCENE, file.to_toml("images/").as_bytes())?;
        for carried in file.carried_files() {
            folder.write(&format!("images/{}", carried.name), &carried.bytes)?;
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
