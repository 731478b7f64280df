//! What to remove if the process must end in the middle of its work.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static FINISHING: Mutex<()> = Mutex::new(());

/// While this lives, `abandon` removes its file or folder.
pub(super) struct Unfinished(PathBuf);

impl Unfinished {
    pub(super) fn new(path: &Path) -> Self {
        lock(&PATHS).push(path.to_owned());
        Self(path.to_owned())
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        lock(&PATHS).retain(|path| *path != self.0);
    }
}

/// While this lives, `abandon` waits.
pub(in crate::cli) fn hold_off_exit() -> MutexGuard<'static, ()> {
    lock(&FINISHING)
}

/// Removes all that is unfinished. Nothing more is written while the result lives.
pub(in crate::cli) fn abandon() -> MutexGuard<'static, ()> {
    let guard = hold_off_exit();
    for path in lock(&PATHS).iter() {
        // The next run copes with whatever is left.
        let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    }
    guard
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
