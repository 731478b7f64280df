//! A folder of results. Its marker lists each file with a hash of its content, and a later run only
//! replaces the folder while it holds nothing else.

use super::paths::MARKER;
use super::staging::{Staging, hold_off_exit};
use crate::base::{Error, Result};
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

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
        let started =
            fs::create_dir(this.staging.result()).and_then(|()| this.staging.inherit_permissions());
        started.map_err(Error::io("write into", path)).map(|()| this)
    }

    /// `name` is relative, with `/` after a folder.
    pub(crate) fn create_file(&self, name: &str) -> Result<File> {
        let (_whole, path) = (hold_off_exit(), self.staging.result().join(name));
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
            for_each_file(&self.staging.result(), "", &mut |path, name| {
                marker += &format!("{}\n", entry_for(path, name)?);
                Ok(())
            })
            .map_err(Error::io("write into", &self.path))?;
            self.write(MARKER, marker.as_bytes())?;
        }
        // Something may have been edited while this run worked.
        self.check_replaceable()?;
        self.staging.swap().map_err(Error::io("replace", &self.path))
    }

    fn check_replaceable(&self) -> Result<()> {
        let old = &self.staging.destination;
        let marker = fs::read_to_string(old.join(MARKER)).unwrap_or_default();
        let is_ours = self.kind.is_some_and(|kind| marker.lines().next() == Some(&heading(kind)));
        let written: HashSet<_> = marker.lines().collect();
        let mut check = |path: &Path, name: &str| {
            let problem = match self.kind {
                _ if is_ours && written.contains(&*entry_for(path, name)?) => return Ok(()),
                None => format!("it is not empty, as it has {name}"),
                Some(kind) if !is_ours => format!(
                    "it is not empty, as it has {name}, and is not a {kind} that this release wrote"
                ),
                Some(_) => {
                    format!("{name} has been added or changed since cocos-water wrote the folder")
                }
            };
            Err(io::Error::other(format!("{problem}. Choose a new folder, or delete this one")))
        };
        let checked = if !old.exists() {
            Ok(())
        } else if is_fixed(old) {
            Err(io::Error::other(
                "it is the current folder or a mount point; name a folder inside it",
            ))
        } else {
            for_each_file(old, "", &mut check)
        };
        checked.map_err(Error::io("replace", &self.path))
    }
}

fn heading(kind: &str) -> String {
    format!("cocos-water {kind}: the next run replaces this folder, if it holds only these files.")
}

/// A link is never ours, and is not followed.
fn entry_for(path: &Path, name: &str) -> io::Result<String> {
    let is_plain = path.symlink_metadata()?.is_file();
    Ok(format!("{:016x} {name}", if is_plain { hash(File::open(path)?)? } else { 0 }))
}

/// At any depth. It leaves out the marker, and the thumbnails that a file manager makes by itself.
fn for_each_file(
    folder: &Path,
    prefix: &str,
    act: &mut dyn FnMut(&Path, &str) -> io::Result<()>,
) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.file_type()?.is_dir() {
            for_each_file(&entry.path(), &format!("{prefix}{name}/"), act)?;
        } else if ![MARKER, ".DS_Store", "Thumbs.db"].contains(&name.as_str()) {
            act(&entry.path(), &format!("{prefix}{name}"))?;
        }
    }
    Ok(())
}

/// A mount point cannot be renamed, and a shell in the current folder would be left in the old one.
fn is_fixed(folder: &Path) -> bool {
    #[cfg(unix)]
    let device =
        |path: &Path| path.metadata().ok().map(|it| std::os::unix::fs::MetadataExt::dev(&it));
    #[cfg(not(unix))]
    let device = |_: &Path| Some(0);
    folder.is_dir() && folder.parent().and_then(device) != device(folder)
        || Path::new(".").canonicalize().is_ok_and(|current| current == folder)
}

/// FNV-1a. Unlike the standard hasher, it is the same in every release.
fn hash(content: impl Read) -> io::Result<u64> {
    io::BufReader::new(content).bytes().try_fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        Ok((hash ^ u64::from(byte?)).wrapping_mul(0x100_0000_01b3))
    })
}

#[cfg(test)]
#[test]
fn two_results_never_share_a_file() {
    let place = tempfile::tempdir().unwrap();
    let folder = PendingFolder::create(&place.path().join("out"), None).unwrap();
    // Where case is ignored, `Pool` and `pool` come to this.
    let [first, second] = [(); 2].map(|()| folder.write("state/pool", b"1"));
    assert!(first.is_ok() && second.unwrap_err().to_string().contains("only in case"));
}
