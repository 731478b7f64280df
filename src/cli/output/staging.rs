//! Staging: a result is written in a hidden, locked folder, then moved to its destination. If a run is
//! killed, the next run with the same output clears that folder.
//!
//! The folder holds the result in `new`, and a `lock` file. While an output is being replaced, it may hold the
//! previous one in `old`. A result that has a `finished` file beside it is never cleared.

use super::paths::{first_unused, real};
use crate::base::{Error, Result};
use std::cell::OnceCell;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A file of this name says that the result beside it is finished, and could not be moved.
const FINISHED: &str = "finished";

/// The most bytes of an output's name that are used in its staging folder's name. Most file systems allow 255.
const LONGEST_NAME: usize = 200;

/// Every staging folder that is open.
static OPEN: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Locks the list of open staging folders. [`abandon`] waits until the guard is dropped.
pub(super) fn hold_off_exit() -> MutexGuard<'static, Vec<PathBuf>> {
    OPEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every unfinished staging folder, before the process exits. No output can be started or
/// put in place until the returned guard is dropped.
pub(crate) fn abandon() -> impl Sized {
    let open = hold_off_exit();
    for folder in open.iter().filter(|folder| !folder.join(FINISHED).exists()) {
        let _ = fs::remove_dir_all(folder);
    }
    open
}

/// The staging folder of one output. Dropping it removes the folder, unless a finished result is
/// stuck there.
pub(super) struct Staging {
    folder: PathBuf,
    /// The output's path with its symbolic links resolved, so that we replace a link's target and
    /// not the link.
    pub(super) destination: PathBuf,
    /// The lock file. It is only `None` during `drop`.
    lock: Option<File>,
    /// The fallback path for a finished result that cannot be moved to the destination.
    refuge: OnceCell<PathBuf>,
}

impl Staging {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let destination = real(path);
        let mut open = hold_off_exit();
        let folder = folder_for(&destination);
        if folder.is_symlink() {
            return Err(io::Error::other(format!("{} is in the way", folder.display())));
        }
        if folder.join(FINISHED).exists() && folder.join("new").exists() {
            let result = folder.join("new");
            return Err(io::Error::other(format!(
                "an earlier result is still in {}; move or delete it",
                result.display()
            )));
        }

        fs::create_dir_all(&folder)?;
        let lock =
            File::options().append(true).read(true).create(true).open(folder.join("lock"))?;
        // A file system that has no locks is used without one.
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(io::Error::other("another run of cocos-water is writing there"));
        }
        open.push(folder.clone());
        // Unlock `OPEN` now, since `Staging::drop` locks it too and runs if `clear` fails below.
        drop(open);

        // We hold the lock file, so whatever is in the folder was left by a run that has ended.
        let this = Self { folder, destination, lock: Some(lock), refuge: OnceCell::new() };
        let _ = fs::remove_file(this.folder.join(FINISHED));
        this.clear()?;
        Ok(this)
    }

    /// Where the file or the folder is made.
    pub(super) fn result(&self) -> PathBuf {
        self.folder.join("new")
    }

    /// Where the previous output waits while it is being replaced.
    fn old(&self) -> PathBuf {
        self.folder.join("old")
    }

    /// Copies the permissions of the old output, if there is one, so that a private output stays private.
    pub(super) fn inherit_permissions(&self) -> io::Result<()> {
        let Ok(old) = fs::metadata(&self.destination) else { return Ok(()) };
        // The result is ours, so only a drive with no permissions refuses this, as FAT and CIFS do.
        fs::set_permissions(self.result(), old.permissions()).or_else(unless_unsupported)
    }

    /// Puts the folder that has been made in the place of the old one.
    pub(super) fn swap(&self) -> io::Result<()> {
        let _no_exit_meanwhile = hold_off_exit();
        if self.destination.exists() {
            // Where the system can exchange the two in one step, the place is never empty.
            #[cfg(any(target_os = "linux", target_os = "macos"))]
            {
                use rustix::fs::{CWD, RenameFlags, renameat_with};
                if renameat_with(CWD, self.result(), CWD, &self.destination, RenameFlags::EXCHANGE)
                    .is_ok()
                {
                    return Ok(());
                }
            }
            fs::rename(&self.destination, self.old())?;
        }
        fs::rename(self.result(), &self.destination).inspect_err(|_| {
            // Do this before the lock is released, or Ctrl-C could delete the old output.
            let _ = self.put_old_back();
        })
    }

    /// Undoes a `swap` that stopped between its two renames, if there was one.
    fn put_old_back(&self) -> io::Result<()> {
        if !self.destination.exists() && self.old().exists() {
            fs::rename(self.old(), &self.destination)?;
        }
        Ok(())
    }

    /// Saves a result whose rename failed, as happens on a bind mount or under a virus scanner. It may
    /// have taken hours to make. Returns `failure`, with the result's location added to the message.
    pub(super) fn keep_result(&self, failure: &io::Error) -> io::Error {
        let reuse_nothing = |_: &Path| false;
        let refuge = self.refuge.get_or_init(|| first_unused(&self.destination, reuse_nothing));
        let place = if fs::rename(self.result(), refuge).is_ok() {
            refuge.clone()
        } else {
            // Mark the result so that a later run spares it. If even that fails, we can do no more.
            let _ = File::create(self.folder.join(FINISHED));
            self.result()
        };
        io::Error::other(format!("{failure}. The result has been kept as {}", place.display()))
    }

    /// Deletes what a run left in the staging folder, unless that is a finished result.
    fn clear(&self) -> io::Result<()> {
        self.put_old_back()?;
        if self.folder.join(FINISHED).exists() {
            return Ok(());
        }

        for path in [self.result(), self.old()] {
            if !path.exists() {
                continue;
            }
            let removed =
                if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) };
            removed.map_err(|error| {
                io::Error::other(format!("cannot remove {}: {error}", path.display()))
            })?;
        }
        Ok(())
    }
}

/// The staging folder is beside its destination, since a rename cannot leave a file system.
fn folder_for(destination: &Path) -> PathBuf {
    let name = destination.file_name().unwrap_or_default().to_string_lossy();
    let name = &name[..name.floor_char_boundary(LONGEST_NAME)];
    destination.with_file_name(format!(".cocos-water-unfinished-{name}"))
}

impl Drop for Staging {
    fn drop(&mut self) {
        let mut open = hold_off_exit();
        // An error is ignored here. The next run tries again, and reports what it cannot remove.
        let _ = self.clear();
        let _ = fs::remove_file(self.folder.join("lock"));
        self.lock = None;
        let _ = fs::remove_dir(&self.folder);
        open.retain(|folder| *folder != self.folder);
    }
}

/// Ignores an error that only says that a drive or network share does not support the operation.
fn unless_unsupported(error: io::Error) -> io::Result<()> {
    let is_unsupported =
        matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::Unsupported)
            || error.raw_os_error() == Some(libc::ENOTSUP);
    if is_unsupported { Ok(()) } else { Err(error) }
}

/// A file that is replaced in a single step, once or many times.
pub(crate) struct PendingFile {
    staging: Staging,
    /// The destination, as the user gave it.
    pub(crate) path: PathBuf,
}

impl PendingFile {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        if let Ok(old) = fs::metadata(path) {
            let name = path.display();
            ensure!(old.is_file(), "cannot replace {name}: it is not a regular file");
            ensure!(!old.permissions().readonly(), "cannot replace {name}: it is read-only");
        }
        let staging = Staging::open(path).map_err(Error::io("write", path))?;
        Ok(Self { staging, path: path.to_owned() })
    }

    /// A file with the first of the names `path`, `name-2`, `name-3`... that is free.
    pub(crate) fn create_new(path: &Path) -> Result<Self> {
        Self::create(&first_unused(path, |_| false))
    }

    /// Starts the file, and returns it with the path that it has until it is finished.
    pub(crate) fn start(&self) -> Result<(File, PathBuf)> {
        let _no_exit_meanwhile = hold_off_exit();
        let path = self.staging.result();
        let file = File::create(&path).map_err(Error::io("write", &self.path))?;
        self.staging.inherit_permissions().map_err(Error::io("write", &self.path))?;
        Ok((file, path))
    }

    /// Syncs the file from `start` to the disk, moves it to its destination, and returns that path.
    pub(crate) fn finish(&self, file: File) -> Result<&Path> {
        file.sync_all().or_else(unless_unsupported).map_err(Error::io("write", &self.path))?;
        drop(file);
        let _no_exit_meanwhile = hold_off_exit();
        let renamed = fs::rename(self.staging.result(), &self.staging.destination);
        renamed
            .map_err(|error| self.staging.keep_result(&error))
            .map_err(Error::io("replace", &self.path))?;
        Ok(&self.path)
    }

    /// Writes all of the file, and puts it in place.
    pub(crate) fn write(&self, bytes: &[u8]) -> Result<&Path> {
        let (mut file, _) = self.start()?;
        file.write_all(bytes).map_err(Error::io("write", &self.path))?;
        self.finish(file)
    }
}

#[cfg(test)]
#[test]
fn a_share_that_cannot_sync_is_no_error_and_a_full_disk_is() {
    assert!(unless_unsupported(io::Error::from_raw_os_error(libc::ENOTSUP)).is_ok());
    assert!(unless_unsupported(ErrorKind::StorageFull.into()).is_err());
}

#[cfg(test)]
#[test]
fn a_finished_result_is_kept_when_it_cannot_be_put_in_its_place() {
    let place = tempfile::tempdir().unwrap();
    let path = place.path().join("water.gif");
    let output = PendingFile::create(&path).unwrap();
    // No file can be renamed over a folder.
    fs::create_dir(&path).unwrap();
    for content in ["first", "second"] {
        let message = output.write(content.as_bytes()).unwrap_err().to_string();
        assert!(
            message.contains("has been kept as") && message.ends_with("water-2.gif"),
            "{message}"
        );
    }
    assert_eq!(fs::read(place.path().join("water-2.gif")).unwrap(), b"second");

    // If it cannot be moved at all, neither this run nor the next clears it.
    fs::remove_file(place.path().join("water-2.gif")).unwrap();
    fs::create_dir(place.path().join("water-2.gif")).unwrap();
    let stuck = output.staging.result();
    assert!(output.write(b"third").unwrap_err().to_string().ends_with(&*stuck.to_string_lossy()));
    drop(output);
    fs::remove_dir(&path).unwrap();
    assert!(PendingFile::create(&path).err().unwrap().to_string().contains("earlier result"));
    assert_eq!(fs::read(&stuck).unwrap(), b"third");
    fs::remove_file(stuck).unwrap();
    PendingFile::create(&path).unwrap().write(b"fourth").unwrap();
}
