//! `--record`: saving what was done in the window.

use crate::base::{Error, Result};
use crate::capture::counted;
use crate::cli::console;
use crate::cli::output::{PendingFile, first_unused, hold_off_exit, spare_inputs};
use crate::scene_file::SceneFile;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

const SAVE_EVERY: Duration = Duration::from_millis(250);
/// Saving a long take may use one part in this many of the time.
const SHARE_OF_TIME: u32 = 50;

/// A take lasts from one start of a scene to the next. The named file gets the last take, and each
/// earlier one that the user touched gets a new file beside it. So does what the named file held before,
/// which only a touched take displaces.
pub(super) struct Recorder {
    path: PathBuf,
    holds_earlier_work: bool,
    /// The files of the last take that was saved, and the folder that they are in.
    carried: Option<(Vec<Arc<str>>, String)>,
    next_save: Instant,
}

impl Recorder {
    /// Fails now, and not after the session, if the file cannot be written.
    pub(super) fn new(path: &Path, inputs: Vec<&Path>) -> Result<Self> {
        spare_inputs(path, inputs)?;
        let path = PendingFile::create(path)?.destination().to_owned();
        let holds_earlier_work = path.metadata().is_ok_and(|file| file.len() > 0);
        Ok(Self { path, holds_earlier_work, carried: None, next_save: Instant::now() })
    }

    /// Frees the named file for a take that the user has touched.
    pub(super) fn make_room(&mut self) -> Result<()> {
        if !self.holds_earlier_work || !self.path.exists() {
            self.holds_earlier_work = false;
            return Ok(());
        }
        let earlier = std::fs::read(&self.path).map_err(Error::io("read", &self.path))?;
        let copy = PendingFile::create_new(&self.beside("take.toml"))?.finish_with(&earlier)?;
        self.holds_earlier_work = false;
        console::print(format_args!("kept the old {} as {}", self.path.display(), copy.display()))
    }

    /// Saves the take so far, every little while and after each click. A lost display or a kill
    /// ends the process with no chance to do so.
    pub(super) fn keep(
        &mut self,
        clicked: bool,
        take: impl FnOnce() -> Option<SceneFile>,
    ) -> Result<()> {
        let start = Instant::now();
        let is_due = !self.holds_earlier_work && (clicked || start >= self.next_save);
        let Some(take) = is_due.then(take).flatten() else {
            return Ok(());
        };
        let saved = self.write(&take, PendingFile::create(&self.path));
        self.next_save = start + SAVE_EVERY.max(start.elapsed() * SHARE_OF_TIME);
        saved.map(drop)
    }

    pub(super) fn save(&mut self, take: &SceneFile, is_last: bool) -> Result<()> {
        let output = if is_last && !self.holds_earlier_work {
            PendingFile::create(&self.path)
        } else {
            PendingFile::create_new(&self.beside("take.toml"))
        };
        let path = self.write(take, output)?;
        console::print(format_args!(
            "recorded {} to {}",
            counted(take.frames() as usize, "frame"),
            path.display()
        ))
    }

    /// Writes the take's images and shaders into a folder that has no other files of their names,
    /// and returns that folder's name.
    pub(super) fn carry_files(&mut self, take: &SceneFile) -> Result<&str> {
        let files = take.carried_files();
        let names: Vec<_> = files.iter().map(|file| file.name.clone()).collect();
        let folder = match self.carried.take() {
            Some((carried, folder)) if carried == names => folder,
            _ => {
                let is_free = |path: PathBuf, ours: &[u8]| {
                    path.symlink_metadata().is_err()
                        || std::fs::read(path).is_ok_and(|bytes| bytes == ours)
                };
                let folder = first_unused(&self.beside("images"), |folder| {
                    folder.is_dir()
                        && files.iter().all(|file| is_free(folder.join(&*file.name), &file.bytes))
                });
                for file in files.iter().filter(|file| !folder.join(&*file.name).exists()) {
                    PendingFile::create(&folder.join(&*file.name))?.finish_with(&file.bytes)?;
                }
                format!("{}/", folder.file_name().unwrap_or_default().to_string_lossy())
            }
        };
        Ok(&self.carried.insert((names, folder)).1)
    }

    fn write(&mut self, take: &SceneFile, output: Result<PendingFile>) -> Result<PathBuf> {
        let _guard = hold_off_exit();
        output?.finish_with(take.to_toml(self.carry_files(take)?).as_bytes())
    }

    fn beside(&self, suffix: &str) -> PathBuf {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy().replace('\\', "-");
        self.path.with_file_name(format!("{stem}-{suffix}"))
    }
}
