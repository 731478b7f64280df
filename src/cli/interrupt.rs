//! Ctrl-C as an ordinary error, so that temporary files are cleaned up on the way out.

use crate::{Error, Result};
use std::sync::atomic::{AtomicBool, Ordering};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// A second Ctrl-C ends the process at once.
pub(super) fn watch() {
    let _the_program_may_have_its_own = ctrlc::set_handler(|| {
        if REQUESTED.swap(true, Ordering::Relaxed) {
            std::process::exit(super::INTERRUPTED.into());
        }
    });
}

pub(super) fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

pub(super) fn check() -> Result<()> {
    if requested() { Err(Error::invalid("interrupted")) } else { Ok(()) }
}
