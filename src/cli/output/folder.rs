//! A folder of results. Its marker lists each file with a hash of its content, and a later run only
//! replaces the folder while it holds nothing else.

use super::paths::MARKER;
use super::staging::{Staging, hold_off_exit};
use crate::base::{Error, Result, files};
use crate::capture::names;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// No file of ours is larger, so one that is need not be read.
const LARGEST_FILE: u64 = 1 << 30;

/// Dropped unfinished, it changes nothing.
pub(crate) struct PendingFolder {
    staging: Staging,
    /// As the user gave it.
    path: PathBuf,
    /// What it holds, so that a report never replaces a capture. With `None` it replaces nothing.
    kind: Option<&'static str>,
}

impl PendingFolder {
    pub(crate) fn create(path: &Path, kind: Option<&'static str>) -> Result<Self> {
        let staging = Staging::open(path).map_err(Error::io("write into", path))?;
        let this = Self { staging, path: path.to_owned(), kind };
        this.check_replaceable()?;
        fs::create_dir(this.staging.result()).map_err(Error::io("write into", path))?;
        this.staging.inherit_permissions().map_err(Error::io("write into", path))?;
        Ok(this)
    }

    /// `name` is relative, with `/` after a folder.
    pub(crate) fn create_file(&self, name: &str) -> Result<File> {
        let _whole = hold_off_exit();
        let path = self.staging.result().join(name);
        let created = fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| File::create_new(&path));
        let created = created.map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => {
                io::Error::other("another name differs from it only in case")
            }
            _ => error,
        });
        created.map_err(Error::io("write", &self.path.join(name)))
    }

    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.create_file(name)?.write_all(bytes).map_err(Error::io("write", &self.path.join(name)))
    }

    pub(crate) fn finish(self) -> Result<()> {
        if let Some(kind) = self.kind {
            let mut marker = heading(kind) + "\n";
            let listed = for_each_entry(&self.staging.result(), "", &mut |path, name| {
                if path.is_file() {
                    marker += &format!("{}\n", line_for(name, fs::read(path)?));
                }
                Ok(())
            });
            listed.map_err(Error::io("write into", &self.path))?;
            self.write(MARKER, marker.as_bytes())?;
        }

        // Something may have been edited while this run worked.
        self.check_replaceable()?;
        let swapped = self.staging.swap().map_err(|error| self.staging.keep_result(&error));
        swapped.map_err(Error::io("replace", &self.path))
    }

    fn check_replaceable(&self) -> Result<()> {
        let old = &self.staging.destination;
        if !old.exists() {
            return Ok(());
        }
        self.check_old_folder(old).map_err(Error::io("replace", &self.path))
    }

    fn check_old_folder(&self, old: &Path) -> io::Result<()> {
        if is_fixed(old) {
            let problem = "it is the current folder or a mount point; name a folder inside it";
            return Err(io::Error::other(problem));
        }
        refuse_if_read_only(old, "it")?;

        let marker = fs::read_to_string(old.join(MARKER)).unwrap_or_default();
        let written: HashSet<&str> = marker.lines().collect();
        for_each_entry(old, "", &mut |path, name| self.check_entry(path, name, &written))
    }

    /// Refuses anything in the old folder that would be a loss. `written` are the lines of its marker.
    fn check_entry(&self, path: &Path, name: &str, written: &HashSet<&str>) -> io::Result<()> {
        let problem = match self.kind {
            None => format!("it is not empty, as it has {name}"),
            Some(kind) if !written.contains(&*heading(kind)) => {
                format!(
                    "it is not empty, as it has {name}, and is not a {kind} that this release wrote"
                )
            }
            Some(_) if is_as_written(path, name, written)? => {
                return refuse_if_read_only(path, name);
            }
            Some(_) => {
                format!("{name} has been added or changed since cocos-water wrote the folder")
            }
        };
        Err(io::Error::other(format!("{problem}. Choose a new folder, or delete this one")))
    }
}

fn heading(kind: &str) -> String {
    format!("cocos-water {kind}: the next run replaces this folder, if it holds only these files.")
}

/// A file's line in the marker.
fn line_for(name: &str, content: impl IntoIterator<Item = u8>) -> String {
    format!("{:016x} {name}", files::stable_hash(content))
}

/// A link is never ours, and is not followed.
fn is_as_written(path: &Path, name: &str, written: &HashSet<&str>) -> io::Result<bool> {
    let found = path.symlink_metadata()?;
    if found.is_dir() {
        // Even an empty folder is the user's, unless we put something in it.
        let inside = format!("{name}/");
        let mut names = written.iter().filter_map(|line| line.split_once(' '));
        return Ok(names.any(|(_, file)| file.starts_with(&inside)));
    }
    if !found.is_file() || found.len() > LARGEST_FILE {
        return Ok(false);
    }

    let content = fs::read(path)?;
    if written.contains(&*line_for(name, content.iter().copied())) {
        return Ok(true);
    }
    // Git may have given the lines of a text file other endings.
    let without_returns = content.into_iter().filter(|&byte| byte != b'\r');
    Ok(written.contains(&*line_for(name, without_returns)))
}

/// The user has protected it, and it could not be removed afterwards.
fn refuse_if_read_only(path: &Path, name: &str) -> io::Result<()> {
    let found = path.metadata()?;
    // On a folder, Windows uses that attribute for something else.
    if found.permissions().readonly() && (cfg!(unix) || found.is_file()) {
        return Err(io::Error::other(format!("{name} is read-only. Choose a new folder")));
    }
    Ok(())
}

/// Each file and folder at any depth, with a folder after what it holds. It leaves out the marker and litter.
fn for_each_entry(
    folder: &Path,
    prefix: &str,
    act: &mut dyn FnMut(&Path, &str) -> io::Result<()>,
) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name() == MARKER || names::is_litter(&entry.path()) {
            continue;
        }
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            for_each_entry(&entry.path(), &format!("{name}/"), act)?;
        }
        act(&entry.path(), &name)?;
    }
    Ok(())
}

/// A mount point cannot be renamed, and a shell in the current folder would be left in the old one.
fn is_fixed(folder: &Path) -> bool {
    let is_mount_point =
        folder.is_dir() && folder.parent().and_then(device_of) != device_of(folder);
    is_mount_point || Path::new(".").canonicalize().is_ok_and(|current| current == folder)
}

#[cfg(unix)]
fn device_of(path: &Path) -> Option<u64> {
    use std::os::unix::fs::MetadataExt;
    Some(path.metadata().ok()?.dev())
}

#[cfg(not(unix))]
fn device_of(_: &Path) -> Option<u64> {
    Some(0)
}

#[cfg(test)]
#[test]
fn two_results_never_share_a_file() {
    let place = tempfile::tempdir().unwrap();
    let folder = PendingFolder::create(&place.path().join("out"), None).unwrap();
    // Where case is ignored, `Pool` and `pool` come to this.
    folder.write("state/pool", b"1").unwrap();
    let error = folder.write("state/pool", b"1").unwrap_err();
    assert!(error.to_string().contains("only in case"));
}
