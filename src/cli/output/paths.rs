//! Where an output really goes, and whether it may.

use crate::base::Result;
use crate::capture::names::{SCENE, is_named};
use std::fs;
use std::path::{Path, PathBuf};

pub(super) const MARKER: &str = ".cocos-water-output";

/// The path with every link followed, also where its end does not exist yet.
pub(super) fn real(path: &Path) -> PathBuf {
    follow(&std::path::absolute(path).unwrap_or(path.to_owned()), 32)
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
pub(crate) fn spare_inputs<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    let damage = |what: &Path, why| {
        let output = output.display();
        let what = what.display();
        Err(invalid!(
            "writing to {output} would damage {what}, which is {why}; choose another place"
        ))
    };
    let real_output = real(output);
    for input in inputs {
        if real(input).ancestors().any(|path| is_same_file(path, &real_output)) {
            return damage(input, "being read");
        }
    }
    let capture_around = |folder: &Path| {
        let parts = ["frames", "state"];
        let capture = folder.parent()?;
        // An earlier output may have been given such a name.
        let has = |part| capture.join(part).exists() && !capture.join(part).join(MARKER).exists();
        let is_capture = capture.join(SCENE).exists() && parts.into_iter().any(has);
        (is_capture && parts.iter().any(|part| is_named(folder, part))).then(|| capture.to_owned())
    };
    match [&real_output, output].into_iter().flat_map(Path::ancestors).find_map(capture_around) {
        Some(capture) => damage(&capture, "a capture"),
        None => Ok(()),
    }
}

/// Whether two real paths lead to one file or folder.
fn is_same_file(one: &Path, other: &Path) -> bool {
    // Opening anything else, such as a pipe, could wait for ever.
    let can_be_opened = |path: &Path| path.is_file() || path.is_dir();
    if !can_be_opened(other) || !can_be_opened(one) {
        return false;
    }
    if same_file::is_same_file(one, other).unwrap_or(false) {
        return true;
    }
    // Some drivers for disks that ignore case give each spelling an identity of its own.
    folded(one) == folded(other) && as_listed(one) == as_listed(other)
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

/// `path`, `name-2.ext`, `name-3.ext` and so on: the first that `is_free`.
pub(crate) fn first_unused(path: &Path, is_free: impl Fn(&Path) -> bool) -> PathBuf {
    let numbered = |number: u64| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
    };
    let mut candidates = std::iter::once(path.to_owned()).chain((2..).map(numbered));
    candidates.find(|path| path.symlink_metadata().is_err() || is_free(path)).unwrap_or_default()
}
