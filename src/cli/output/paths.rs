//! Resolving an output's path, and checking that writing there damages no input or capture.

use crate::base::{Error, Result};
use crate::capture::names::{SCENE, is_named};
use std::fs;
use std::path::{Path, PathBuf};

/// The file in an output folder that lists what we wrote there.
pub(super) const MARKER: &str = ".cocos-water-output";

/// The most symbolic links to follow, since they may form a cycle.
const MOST_LINKS: u32 = 32;
/// The folders of a capture.
const PARTS: [&str; 2] = ["frames", "state"];

/// The absolute path with every symbolic link resolved, even if its last parts do not exist yet.
pub(super) fn real(path: &Path) -> PathBuf {
    follow(&std::path::absolute(path).unwrap_or(path.to_owned()), MOST_LINKS)
}

fn follow(path: &Path, links_left: u32) -> PathBuf {
    if let Ok(real) = path.canonicalize() {
        return real;
    }
    let Some((parent, name)) = path.parent().zip(path.file_name()) else { return path.to_owned() };
    let parent = follow(parent, links_left);
    match fs::read_link(parent.join(name)) {
        Ok(target) if links_left > 0 => follow(&parent.join(target), links_left - 1),
        _ => parent.join(name),
    }
}

/// Refuses an output that is one of the inputs or holds one, or that would pass for part of a capture.
pub(crate) fn protect_inputs<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    let real_output = real(output);
    for input in inputs {
        if real(input).ancestors().any(|path| is_same_file(path, &real_output)) {
            return Err(damage(output, input, "being read"));
        }
    }

    // A link may lead into a capture, or out of one.
    for folder in real_output.ancestors().chain(output.ancestors()) {
        if let Some(parent) = folder.parent()
            && PARTS.iter().any(|part| is_named(folder, part))
            && is_capture(parent)
        {
            return Err(damage(output, parent, "a capture"));
        }
    }
    Ok(())
}

fn damage(output: &Path, what: &Path, why: &str) -> Error {
    let output = output.display();
    let what = what.display();
    invalid!("writing to {output} would damage {what}, which is {why}; choose another place")
}

fn is_capture(folder: &Path) -> bool {
    let parts = PARTS.map(|part| folder.join(part));
    // A `frames` or `state` folder with a marker is an earlier output of that name, not part of a capture.
    let has_part = parts.iter().any(|part| part.exists() && !part.join(MARKER).exists());
    has_part && folder.join(SCENE).exists()
}

/// Whether two real paths lead to one file or folder.
fn is_same_file(one: &Path, other: &Path) -> bool {
    if !can_be_opened(other) || !can_be_opened(one) {
        return false;
    }
    if same_file::is_same_file(one, other).unwrap_or(false) {
        return true;
    }
    // Some drivers for disks that ignore case give each spelling an identity of its own.
    folded(one) == folded(other) && as_listed(one) == as_listed(other)
}

/// Whether the path is a regular file or a folder. Opening anything else, such as a pipe, could block.
fn can_be_opened(path: &Path) -> bool {
    path.is_file() || path.is_dir()
}

/// An existing path with each name spelled as its folder lists it.
fn as_listed(path: &Path) -> PathBuf {
    let Some((parent, name)) = path.parent().zip(path.file_name()) else { return path.to_owned() };
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    let mut spellings: Vec<_> = entries.map(|entry| entry.file_name()).collect();
    spellings.retain(|listed| folded(Path::new(listed)) == folded(Path::new(name)));
    match spellings.as_slice() {
        [only] => as_listed(parent).join(only),
        // Several spellings side by side show that this disk tells them apart.
        _ => as_listed(parent).join(name),
    }
}

fn folded(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

/// Returns the first of `path`, `name-2.ext`, `name-3.ext` and so on that does not exist, or that
/// `is_free` accepts.
pub(crate) fn first_unused(path: &Path, is_free: impl Fn(&Path) -> bool) -> PathBuf {
    let mut candidate = path.to_owned();
    let mut number: u64 = 1;
    while candidate.symlink_metadata().is_ok() && !is_free(&candidate) {
        number += 1;
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        let extension = path.extension().unwrap_or_default();
        candidate = path.with_file_name(name).with_added_extension(extension);
    }
    candidate
}
