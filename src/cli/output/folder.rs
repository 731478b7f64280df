//! A folder of results, which replaces an earlier run's and touches nothing else.
//!
//! The folder's marker lists every file that a run wrote. A later run deletes only those.

use super::TEMPORARY_PREFIX;
use crate::error::{Error, Result};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
use tempfile::TempDir;

const MARKER: &str = ".cocos-water-output";

/// Files gather in a hidden folder inside the destination. Dropped unfinished, it changes nothing.
pub(in crate::cli) struct PendingFolder {
    // Fields drop in order: the list is closed, then the staging goes, then an empty destination.
    list: BufWriter<File>,
    staging: TempDir,
    destination: Destination,
}

struct Destination {
    path: PathBuf,
    we_made_it: bool,
}

impl Drop for Destination {
    fn drop(&mut self) {
        if self.we_made_it {
            let _unless_it_holds_the_result = fs::remove_dir(&self.path);
        }
    }
}

impl PendingFolder {
    /// `kind` says what the folder holds, so that a report never replaces a capture.
    pub(in crate::cli) fn create(path: &Path, kind: &str) -> Result<Self> {
        let heading =
            format!("cocos-water {kind}: the next run into this folder replaces the files below.");
        let destination = Destination { path: path.to_owned(), we_made_it: !path.exists() };
        if !destination.we_made_it
            && !is_ours_or_empty(path, &heading).map_err(Error::io("use the folder", path))?
        {
            return Err(Error::invalid(format!(
                "{} is not empty, and is not a {kind} that cocos-water wrote; choose a new or an empty folder",
                path.display()
            )));
        }
        let start = || {
            fs::create_dir_all(path)?;
            let staging = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempdir_in(path)?;
            let mut list = BufWriter::new(File::create_new(staging.path().join(MARKER))?);
            writeln!(list, "{heading}")?;
            Ok((list, staging))
        };
        let (list, staging) = start().map_err(Error::io("write into", path))?;
        Ok(Self { list, staging, destination })
    }

    /// `name` is relative, with `/` after a folder.
    pub(in crate::cli) fn create_file(&mut self, name: &str) -> Result<File> {
        let path = self.staging.path().join(name);
        let mut create = || {
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            writeln!(self.list, "{name}")?;
            File::create_new(&path)
        };
        create().map_err(Error::io("write", &self.destination.path.join(name)))
    }

    pub(in crate::cli) fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.create_file(name)?
            .write_all(bytes)
            .map_err(Error::io("write", &self.destination.path.join(name)))
    }

    pub(in crate::cli) fn finish(mut self) -> Result<()> {
        let (staging, destination) = (self.staging.path(), &self.destination.path);
        self.list
            .flush()
            .and_then(|()| swap_in(staging, destination))
            .map_err(Error::io("write into", destination))
    }
}

fn is_ours_or_empty(folder: &Path, heading: &str) -> io::Result<bool> {
    if let Ok(marker) = File::open(folder.join(MARKER)) {
        return Ok(BufReader::new(marker)
            .lines()
            .next()
            .is_some_and(|first| first.is_ok_and(|first| first == heading)));
    }
    // What a killed run left behind does not count.
    let is_leftover =
        |entry: fs::DirEntry| entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX);
    Ok(fs::read_dir(folder)?.all(|entry| entry.is_ok_and(is_leftover)))
}

/// Moves the old run aside and the new one in. If that fails, the old run is moved back.
fn swap_in(staging: &Path, destination: &Path) -> io::Result<()> {
    let (old_list, new_list, aside) =
        (destination.join(MARKER), staging.join(MARKER), staging.join(".old"));
    let mut moved_in = 0;
    let swapped = move_listed(&old_list, destination, &aside, usize::MAX, &mut 0)
        .and_then(|()| move_listed(&new_list, staging, destination, usize::MAX, &mut moved_in))
        .and_then(|()| fs::rename(&new_list, &old_list));
    if swapped.is_err() {
        move_listed(&new_list, destination, staging, moved_in, &mut 0)?;
        move_listed(&old_list, &aside, destination, usize::MAX, &mut 0)?;
    }
    swapped
}

/// Moves up to `most` of a marker's files, counting them in `done`. It overwrites nothing.
fn move_listed(
    list: &Path,
    from: &Path,
    to: &Path,
    most: usize,
    done: &mut usize,
) -> io::Result<()> {
    let list = match File::open(list) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        list => BufReader::new(list?),
    };
    for name in list.lines().skip(1).take(most) {
        let name = PathBuf::from(name?);
        let (source, target) = (from.join(&name), to.join(&name));
        if stays_inside(from, &name)
            && source.symlink_metadata().is_ok_and(|source| source.is_file())
        {
            if target.symlink_metadata().is_ok() || !stays_inside(to, &name) {
                return Err(io::Error::other(format!(
                    "{} is in the way, and cocos-water did not write it",
                    target.display()
                )));
            }
            fs::create_dir_all(target.parent().unwrap_or(to))?;
            fs::rename(&source, &target)?;
            if let Some(emptied) = source.parent().filter(|folder| *folder != from) {
                let _unless_more_is_in_it = fs::remove_dir(emptied);
            }
        }
        *done += 1;
    }
    Ok(())
}

/// A marker can be edited, and a subfolder swapped for a link to somewhere else.
fn stays_inside(folder: &Path, name: &Path) -> bool {
    let mut subfolders = name.ancestors().skip(1).filter(|subfolder| subfolder != &Path::new(""));
    name.components().all(|part| matches!(part, Component::Normal(_)))
        && subfolders.all(|subfolder| !folder.join(subfolder).is_symlink())
}
