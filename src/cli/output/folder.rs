//! A folder of results. It holds a marker file, which lists each file with a hash of its content. A later
//! run only replaces the folder if everything in it matches that list.

use super::paths::MARKER;
use super::staging::{Staging, hold_off_exit};
use crate::base::{Error, Result, files};
use crate::capture::names;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// In bytes. We never write a larger file, so a larger one counts as changed without being read.
const LARGEST_FILE: u64 = 1 << 30;

/// An output folder that is being written. If it is dropped before `finish`, the destination is unchanged.
pub(crate) struct PendingFolder {
    staging: Staging,
    /// The destination, as the user gave it.
    path: PathBuf,
    /// "capture" or "report", so that neither replaces the other. With `None`, no marker is written, and
    /// only an empty folder can be replaced.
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

    /// Creates a file in the folder. `name` is a relative path, with `/` as the separator.
    pub(crate) fn create_file(&self, name: &str) -> Result<File> {
        let _no_exit_meanwhile = hold_off_exit();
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

    /// Writes the marker if there is a `kind`, and moves the folder to its destination.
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

    /// Fails unless this entry of the old folder is safe to delete. `written` holds the old marker's lines.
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

/// Whether the entry is as the marker lists it. We never write a symbolic link, so a link gives false.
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

/// Fails on a read-only path: the user has protected it, and it could not be removed after the swap.
fn refuse_if_read_only(path: &Path, name: &str) -> io::Result<()> {
    let found = path.metadata()?;
    // On a folder, Windows uses that attribute for something else.
    if found.permissions().readonly() && (cfg!(unix) || found.is_file()) {
        return Err(io::Error::other(format!("{name} is read-only. Choose a new folder")));
    }
    Ok(())
}

/// Calls `act` on each file and folder at any depth, a folder after its contents. It skips the marker,
/// and files that the system adds, such as `.DS_Store`.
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

/// Whether the folder is a mount point, which cannot be renamed, or the current folder, where the user's
/// shell would be left in the deleted copy.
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
    // This imitates writing `Pool` and `pool` on a file system that ignores case.
    folder.write("state/pool", b"1").unwrap();
    let error = folder.write("state/pool", b"1").unwrap_err();
    assert!(error.to_string().contains("only in case"));
}
