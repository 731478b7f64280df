//! `--record`: saving what was done in the window.

use crate::base::{Error, Result};
use crate::capture::counted;
use crate::cli::console;
use crate::cli::output::{PendingFile, first_unused, protect_inputs};
use crate::scene_file::SceneFile;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

const SAVE_EVERY: Duration = Duration::from_millis(250);
/// Saves are at least this many times as far apart as one save takes, so a long take cannot slow the window.
const SHARE_OF_TIME: u32 = 50;

/// Saves takes. A take lasts from one start of a scene to the next, and is "touched" if the user acted in it.
///
/// The last take goes to the file that `--record` names. Each earlier touched take goes to a new file beside
/// it. If the named file holds text that this recorder did not write, only a touched take replaces that
/// text, after copying it to a new file.
pub(super) struct Recorder {
    /// Its lock keeps a second window from recording to the same name.
    output: PendingFile,
    /// The text that was last saved there.
    written: String,
    carried: Option<Carried>,
    next_save: Instant,
}

/// The images and shaders of the last take that was saved.
struct Carried {
    names: Vec<Arc<str>>,
    folder: String,
}

impl Recorder {
    /// Fails at once if the file cannot be written, or is one of the `inputs`.
    pub(super) fn new(path: &Path, inputs: Vec<&Path>) -> Result<Self> {
        protect_inputs(path, inputs)?;
        let output = PendingFile::create(path)?;
        Ok(Self { output, written: String::new(), carried: None, next_save: Instant::now() })
    }

    /// Saves the take so far, periodically and after each click. If the process is killed or loses its
    /// display, it has no chance to save at the end.
    pub(super) fn keep(
        &mut self,
        clicked: bool,
        is_touched: bool,
        take: impl FnOnce() -> Option<SceneFile>,
    ) -> Result<()> {
        let start = Instant::now();
        if !clicked && start < self.next_save {
            return Ok(());
        }
        let Some(take) = take() else { return Ok(()) };
        let saved = self.write_named(&take, is_touched);
        self.next_save = start + SAVE_EVERY.max(start.elapsed() * SHARE_OF_TIME);
        saved.map(drop)
    }

    /// Saves the last take in the named file, or in a new file if the take may not replace what is there.
    pub(super) fn save_last(&mut self, take: &SceneFile, is_touched: bool) -> Result<()> {
        if self.write_named(take, is_touched)? {
            announce(take, &self.output.path)
        } else {
            self.save_beside(take)
        }
    }

    /// Saves a take in a new file.
    pub(super) fn save_beside(&mut self, take: &SceneFile) -> Result<()> {
        let text = take.to_toml(self.carry_files(take)?);
        let path = self.write_beside(text.as_bytes())?;
        announce(take, &path)
    }

    /// Writes the take to the named file. Returns `false`, and writes nothing, if the take is untouched and
    /// the file holds someone else's text.
    fn write_named(&mut self, take: &SceneFile, is_touched: bool) -> Result<bool> {
        let path = &self.output.path;
        let held = if path.exists() {
            std::fs::read(path).map_err(Error::io("read", path))?
        } else {
            Vec::new()
        };
        let is_someone_elses = !held.is_empty() && held != self.written.as_bytes();
        if is_someone_elses {
            if !is_touched {
                return Ok(false);
            }
            let copy = self.write_beside(&held)?;
            console::print(format_args!("kept the old {} as {}", path.display(), copy.display()))?;
        }
        let text = take.to_toml(self.carry_files(take)?);
        self.output.write(text.as_bytes())?;
        self.written = text;
        Ok(true)
    }

    fn write_beside(&self, bytes: &[u8]) -> Result<PathBuf> {
        PendingFile::create_new(&self.beside("take.toml"))?.write(bytes).map(Path::to_owned)
    }

    /// Writes the take's images and shaders into a folder that has no other files of their names,
    /// and returns that folder's name.
    pub(super) fn carry_files(&mut self, take: &SceneFile) -> Result<&str> {
        let names: Vec<_> = take.carried_files().iter().map(|file| file.name().clone()).collect();
        let carried = match self.carried.take() {
            Some(carried) if carried.names == names => carried,
            _ => Carried { names, folder: self.write_files(take)? },
        };
        Ok(&self.carried.insert(carried).folder)
    }

    /// Writes the take's images and shaders, and returns the name of their folder.
    fn write_files(&self, take: &SceneFile) -> Result<String> {
        console::name_files_from_outside(take, take.folder());
        let carried = take.carried_files();
        let mut files = Vec::new();
        for file in &carried {
            files.push((&**file.name(), file.to_share()?));
        }

        // An earlier folder will do, unless it has other contents under one of these names.
        let folder = first_unused(&self.beside("images"), |folder| {
            folder.is_dir()
                && files.iter().all(|(name, bytes)| is_free_for(&folder.join(name), bytes))
        });
        for (name, bytes) in &files {
            let path = folder.join(name);
            if !path.exists() {
                PendingFile::create(&path)?.write(bytes)?;
            }
        }
        Ok(format!("{}/", folder.file_name().unwrap_or_default().to_string_lossy()))
    }

    fn beside(&self, suffix: &str) -> PathBuf {
        let stem =
            self.output.path.file_stem().unwrap_or_default().to_string_lossy().replace('\\', "-");
        self.output.path.with_file_name(format!("{stem}-{suffix}"))
    }
}

/// Whether `path` does not exist, or already holds exactly `bytes`.
fn is_free_for(path: &Path, bytes: &[u8]) -> bool {
    path.symlink_metadata().is_err() || std::fs::read(path).is_ok_and(|held| held == bytes)
}

fn announce(take: &SceneFile, path: &Path) -> Result<()> {
    let frames = counted(take.frames() as usize, "frame");
    console::print(format_args!("recorded {frames} to {}", path.display()))
}
