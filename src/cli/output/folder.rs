//! A folder of results, which replaces an earlier run's and touches nothing else.
//!
//! The folder's marker lists every file that a run wrote. Any other file is the user's, and is kept.

use super::TEMPORARY_PREFIX;
use super::paths::{inherit, real};
use super::staging::Staging;
use super::unfinished::hold_off_exit;
use crate::base::{Error, Result};
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

const MARKER: &str = ".cocos-water-output";

/// Dropped unfinished, it changes nothing.
pub(in crate::cli) struct PendingFolder {
    // The list must be closed before the staging folder is removed, and fields drop in order.
    list: BufWriter<File>,
    staging: Staging,
    /// As the user gave it.
    path: PathBuf,
}

impl PendingFolder {
    /// `kind` says what the folder holds, so that a report never replaces a capture.
    pub(in crate::cli) fn create(path: &Path, kind: &str) -> Result<Self> {
        let heading =
            format!("cocos-water {kind}: the next run into this folder replaces the files below.");
        let staging = open(path)?;
        if marker_of(path).next().map_or(!is_empty(path), |first| first != heading) {
            return Err(Error::invalid(format!(
                "{} is not empty, and is not a {kind} that cocos-water wrote; choose a new or an empty folder",
                path.display()
            )));
        }
        let list = File::create_new(staging.result().join(MARKER)).map(BufWriter::new);
        let list = list.and_then(|mut list| writeln!(list, "{heading}").map(|()| list));
        Ok(Self {
            list: list.map_err(Error::io("write into", path))?,
            staging,
            path: path.to_owned(),
        })
    }

    /// Whether two names that differ only in case are the same file here.
    pub(in crate::cli) fn ignores_case(&self) -> bool {
        self.staging.result().join(MARKER.to_uppercase()).exists()
    }

    /// `name` is relative, with `/` after a folder.
    pub(in crate::cli) fn create_file(&mut self, name: &str) -> Result<File> {
        let (path, _whole) = (self.staging.result().join(name), hold_off_exit());
        let mut create = || {
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            writeln!(self.list, "{name}")?;
            File::create_new(&path)
        };
        create().map_err(Error::io("write", &self.path.join(name)))
    }

    pub(in crate::cli) fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.create_file(name)?.write_all(bytes).map_err(Error::io("write", &self.path.join(name)))
    }

    pub(in crate::cli) fn finish(self) -> Result<()> {
        let (Self { list, staging, path }, _whole) = (self, hold_off_exit());
        let old = real(&path);
        let ours =
            marker_of(&old).skip(1).chain([MARKER.to_owned()]).map(|name| old.join(name)).collect();
        let finish = || {
            drop(list.into_inner()?);
            if old.exists() {
                carry_over(&old, &staging.result(), &ours, staging.path())?;
            }
            staging.swap()
        };
        finish().map_err(Error::io("write into", &path))
    }
}

/// Writes files that are the user's from then on, so the folder gets no marker.
pub(in crate::cli) fn write_new_folder(path: &Path, files: &[(&str, Vec<u8>)]) -> Result<()> {
    let (staging, _whole) = (open(path)?, hold_off_exit());
    if !is_empty(path) {
        return Err(Error::invalid(format!(
            "{} is not empty; name a new folder after the demo",
            path.display()
        )));
    }
    let written =
        files.iter().try_for_each(|(name, bytes)| fs::write(staging.result().join(name), bytes));
    written.and_then(|()| staging.swap()).map_err(Error::io("write into", path))
}

fn open(path: &Path) -> Result<Staging> {
    if path.exists() {
        fs::read_dir(path).map_err(Error::io("use the folder", path))?;
    }
    Staging::open(&real(path)).map_err(Error::io("write into", path))
}

/// The lines of the folder's marker, if it has one.
fn marker_of(folder: &Path) -> impl Iterator<Item = String> + use<> {
    File::open(folder.join(MARKER))
        .into_iter()
        .flat_map(|marker| BufReader::new(marker).lines().map_while(io::Result::ok))
}

/// What a killed run left behind does not count.
fn is_empty(folder: &Path) -> bool {
    let is_leftover =
        |entry: fs::DirEntry| entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX);
    fs::read_dir(folder).into_iter().flatten().all(|entry| entry.is_ok_and(is_leftover))
}

/// Gives `new` the user's files from `old`, and the permissions that ours had there.
fn carry_over(old: &Path, new: &Path, ours: &HashSet<PathBuf>, staging: &Path) -> io::Result<()> {
    for entry in fs::read_dir(old)? {
        let entry = entry?;
        let (from, to, metadata) = (entry.path(), new.join(entry.file_name()), entry.metadata()?);
        if from == staging {
            continue;
        }
        if metadata.is_dir() && !to.is_file() {
            let held_something = fs::read_dir(&from)?.next().is_some();
            fs::create_dir_all(&to)?;
            carry_over(&from, &to, ours, staging)?;
            if held_something {
                // This fails, as it should, if the folder still holds something.
                let _ = fs::remove_dir(&to);
            }
        } else if metadata.is_file() && ours.contains(&from) {
            if to.exists() {
                inherit(&to, &metadata)?;
            }
        } else if to.exists() {
            return Err(io::Error::other(format!(
                "{} is in the way, and cocos-water did not write it",
                from.display()
            )));
        } else if fs::hard_link(&from, &to).is_err() {
            // Not `fs::copy`, which fails where permissions cannot be set.
            let mut copy = fs::File::create_new(&to)?;
            inherit(&to, &fs::metadata(&from)?)?;
            io::copy(&mut fs::File::open(&from)?, &mut copy)?;
        }
    }
    inherit(new, &fs::metadata(old)?)
}
