//! The hidden folder in which a new result is made, under a lock, and then swapped with the old one.
//!
//! The swap is one rename. Where that cannot be, as on Windows or for a mount point, the folder's few
//! entries are moved one by one. The scene goes out first and comes in last, so that a half-moved
//! capture is no capture, and the next run completes the move or takes it back.

use super::TEMPORARY_PREFIX;
use super::paths::inherit;
use super::unfinished::{Unfinished, hold_off_exit};
use crate::capture::names::SCENE;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The result that is being made, the old one on its way out, and the new one on its way in.
const NEW: &str = "new";
const OLD: &str = "old";
const READY: &str = "ready";
const LOCK: &str = "lock";

pub(super) struct Staging {
    path: PathBuf,
    destination: PathBuf,
    /// It is only `None` while being dropped.
    lock: Option<File>,
    _unfinished: Unfinished,
}

impl Staging {
    /// `destination` has no links in it.
    pub(super) fn open(destination: &Path) -> io::Result<Self> {
        let name = destination.file_name().unwrap_or_default().to_string_lossy();
        let name = format!("{TEMPORARY_PREFIX}{}", &name[..name.floor_char_boundary(200)]);
        let path = if can_be_renamed(destination) {
            destination.with_file_name(name)
        } else {
            destination.join(name)
        };
        if path.is_symlink() {
            return Err(io::Error::other(format!("{} is in the way", path.display())));
        }
        fs::create_dir_all(&path)?;

        let _guard = hold_off_exit();
        let lock = File::options().append(true).read(true).create(true).open(path.join(LOCK))?;
        // A file system that has no locks is used without one.
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) || lock.metadata()?.len() > 0 {
            return Err(io::Error::other("another run of cocos-water is writing there"));
        }
        let this = Self {
            _unfinished: Unfinished::new(&path),
            path,
            destination: destination.to_owned(),
            lock: Some(lock),
        };
        this.tidy()?;
        fs::create_dir(this.result())?;
        // A private result is private while it is made, too.
        if let Ok(old) = fs::metadata(destination) {
            inherit(&this.result(), &old)?;
        }
        Ok(this)
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn result(&self) -> PathBuf {
        self.path.join(NEW)
    }

    pub(super) fn swap(self) -> io::Result<()> {
        if !self.destination.exists() {
            return fs::rename(self.result(), &self.destination);
        }
        // A shell that stands in the folder would be left in the old one.
        let is_current = std::env::current_dir().is_ok_and(|current| current == self.destination);
        if is_current || !exchange(&self.result(), &self.destination) {
            fs::create_dir(self.path.join(OLD))?;
            self.move_all(&self.destination, &self.path.join(OLD))?;
            fs::rename(self.result(), self.path.join(READY))?;
        }
        self.tidy()
    }

    /// Brings the destination to a whole result, and deletes the other.
    fn tidy(&self) -> io::Result<()> {
        let [ready, old] = [READY, OLD].map(|name| self.path.join(name));
        if let Some(whole) = [&ready, &old].into_iter().find(|folder| folder.exists()) {
            fs::create_dir_all(&self.destination)?;
            self.move_all(whole, &self.destination)?;
        }
        [old, self.result(), ready]
            .iter()
            .filter(|folder| folder.exists())
            .try_for_each(fs::remove_dir_all)
    }

    fn move_all(&self, from: &Path, to: &Path) -> io::Result<()> {
        let mut entries = fs::read_dir(from)?.collect::<io::Result<Vec<_>>>()?;
        entries.retain(|entry| entry.path() != self.path);
        entries.sort_by_key(|entry| (entry.file_name() == SCENE) == (to == self.destination));
        entries.iter().try_for_each(|entry| fs::rename(entry.path(), to.join(entry.file_name())))
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // The next run copes with whatever is left.
        let _ = self.tidy().and_then(|()| {
            fs::remove_file(self.path.join(LOCK))?;
            // A run that has just opened the lock must not take one that has lost its name.
            self.lock.take().map_or(Ok(()), |mut lock| lock.write_all(b"gone"))?;
            fs::remove_dir(&self.path)
        });
    }
}

/// Whether a file can pass from the folder to its parent, which a mount point or a parent of
/// someone else's does not allow.
fn can_be_renamed(folder: &Path) -> bool {
    let probe = || {
        let inside =
            tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempfile_in(folder)?.into_temp_path();
        let beside = folder.with_file_name(inside.file_name().unwrap_or_default());
        fs::rename(&inside, &beside).and_then(|()| fs::remove_file(beside))
    };
    !folder.exists() || folder.parent().is_some() && probe().is_ok()
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange(a: &Path, b: &Path) -> bool {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE).is_ok()
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange(_: &Path, _: &Path) -> bool {
    false
}
