//! The captures that the window can show.

use crate::base::{Error, Result};
use crate::capture::{Capture, Follower};
use crate::cli::console;
use crate::scene_file::Registry;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// A recorder makes its folder as the app starts, and writes its first frame a little later.
const WAIT_FOR_A_FIRST_FRAME: Duration = Duration::from_secs(10);
const RETRY_EVERY: Duration = Duration::from_millis(50);
/// How often to look for new captures. A recorder that watches single nodes starts one for each new node.
const SEARCH_EVERY: Duration = Duration::from_secs(1);

pub(crate) struct Playlist {
    /// The paths on the command line.
    given: Vec<PathBuf>,
    registry: Registry,
    pub(crate) folders: Vec<PathBuf>,
    /// The index in `folders` of the displayed capture.
    pub(crate) index: usize,
    searched: Instant,
}

impl Playlist {
    /// Finds the captures, and opens the first that can be opened. Waits for a recording that has just begun.
    pub(super) fn open(given: &[PathBuf], registry: &Registry) -> Result<(Self, Follower)> {
        let start = Instant::now();
        let mut has_said_so = false;
        loop {
            let opened = Self::open_now(given, registry);
            let is_early = start.elapsed() < WAIT_FOR_A_FIRST_FRAME;
            if opened.is_ok() || !is_early || !given.iter().any(|path| is_just_begun(path)) {
                return opened;
            }
            if !has_said_so {
                console::note("waiting for the first frame of the recording");
                has_said_so = true;
            }
            std::thread::sleep(RETRY_EVERY);
        }
    }

    fn open_now(given: &[PathBuf], registry: &Registry) -> Result<(Self, Follower)> {
        let mut folders = Vec::new();
        for path in given {
            folders.extend(Capture::find(path)?);
        }
        let mut first_error = None;
        for (index, folder) in folders.iter().enumerate() {
            match Follower::open(folder, registry) {
                Ok(follower) => {
                    let given = given.to_vec();
                    let registry = registry.clone();
                    let playlist =
                        Self { given, registry, folders, index, searched: Instant::now() };
                    return Ok((playlist, follower));
                }
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(first_error.unwrap_or_else(|| Error::invalid("there is no capture to show")))
    }

    /// Opens the capture at `index`, which wraps. It is selected even on failure, so the user can skip it.
    pub(super) fn choose(&mut self, index: usize) -> Result<Follower> {
        self.index = index % self.folders.len();
        Follower::open(&self.folders[self.index], &self.registry)
    }

    /// Adds any capture that has appeared beside one that is being recorded.
    pub(super) fn search_now_and_then(&mut self) {
        if self.searched.elapsed() < SEARCH_EVERY {
            return;
        }
        self.searched = Instant::now();
        for folder in self.given.iter().flat_map(Capture::find).flatten() {
            if !self.folders.contains(&folder) {
                self.folders.push(folder);
            }
        }
    }
}

/// Whether `path` is a folder that was made or changed a moment ago.
fn is_just_begun(path: &Path) -> bool {
    let Ok(metadata) = path.metadata() else { return false };
    let Ok(changed) = metadata.modified() else { return false };
    metadata.is_dir() && changed.elapsed().is_ok_and(|age| age < WAIT_FOR_A_FIRST_FRAME)
}
