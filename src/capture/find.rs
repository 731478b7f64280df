//! Finding the captures under a path, and the files there that belong to no capture.

use super::Capture;
use super::names::{self, SCENE, all_entries, entries, file_name, is_named};
use crate::base::{Error, Result};
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

const FROM_A_CLIP: &str =
    "To make one from a video or a screenshot, put its pictures beside a scene:
  cocos-water new pge clip      (or waves, effect or physics)
  mkdir clip/frames
  ffmpeg -i VIDEO -vf fps=60 -frames:v 240 -start_number 0 clip/frames/%04d.png
  cocos-water compare clip --window
For a screenshot, copy it to clip/frames/0030.png in place of the third command";

impl Capture {
    /// Returns the folder of each capture at `path` or under it, at any depth.
    pub fn find(path: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let path = path.as_ref();
        if path.ends_with(SCENE) && path.is_file() {
            // `parent` would give an empty path for a bare `scene.toml`, and this gives `.`.
            let folder = path.with_file_name(".").components().collect();
            return Ok(vec![folder]);
        }
        let name = path.display();
        ensure!(!path.is_file(), "{name} is a file, but a capture is a folder. {FROM_A_CLIP}");
        path.read_dir().map_err(Error::io("read the capture", path))?;

        let mut found = Vec::new();
        let mut waiting = vec![path.to_owned()];
        let mut seen = HashSet::new();
        while let Some(folder) = waiting.pop() {
            // A symbolic link may lead back to a folder that has been searched.
            if !seen.insert(folder.canonicalize().map_err(Error::io("read", &folder))?) {
                continue;
            }
            let mut is_capture = false;
            // The last to be pushed is searched first, so this keeps the folders in order.
            for entry in entries(&folder)?.into_iter().rev() {
                if is_part(&entry) {
                    is_capture = true;
                } else if entry.is_dir() {
                    waiting.push(entry);
                }
            }
            if is_capture {
                found.push(folder);
            }
        }
        ensure!(!found.is_empty(), "{name} is not a capture and holds none: there is no {SCENE}");
        Ok(found)
    }
}

/// Lists the files and folders under `root` that no capture uses. `used` holds the canonical paths of
/// the scenes and of the files that they name.
pub(crate) fn passed_over(root: &Path, used: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in all_entries(root).unwrap_or_default() {
        if is_part(&entry) || !is_worth_a_word(&entry) {
            continue;
        }
        if !holds_any(&entry, used) {
            found.push(entry);
        } else if entry.is_dir() && !entry.is_symlink() && !is_named(&entry, "images") {
            // Spare images are harmless, so a folder of images is not searched for them.
            found.extend(passed_over(&entry, used));
        }
    }
    found
}

/// Whether the entry is one of these canonical paths, or a folder above one. A broken link is neither.
fn holds_any(entry: &Path, paths: &BTreeSet<PathBuf>) -> bool {
    let Ok(real) = entry.canonicalize() else { return false };
    // Paths sort by their components, so anything under `real` comes straight after it.
    paths.range(real.clone()..).next().is_some_and(|path| path.starts_with(&real))
}

/// Whether an unused entry should be reported. Hidden files are not reported, but hidden folders are, since
/// they could hold captures that the search skipped.
fn is_worth_a_word(entry: &Path) -> bool {
    match entry.read_dir() {
        // A folder, unless it is empty or one of this program's own.
        Ok(mut inside) => inside.next().is_some() && !file_name(entry).starts_with(".cocos-water-"),
        // A file.
        Err(_) => !names::is_clutter(entry),
    }
}

/// Whether the entry marks its folder as a capture. A capture that lacks its scene is found too, so that
/// it gets an error.
fn is_part(entry: &Path) -> bool {
    [SCENE, "frames", "state"].iter().any(|part| is_named(entry, part))
}
