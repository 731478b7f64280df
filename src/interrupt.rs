//! A request to stop, which long loops turn into an ordinary error. It lasts as long as a command.

use crate::base::{Error, Result};
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) static REQUESTED: AtomicBool = AtomicBool::new(false);

#[inline]
pub(crate) fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

#[inline]
pub(crate) fn check() -> Result<()> {
    if requested() { Err(Error::invalid("interrupted")) } else { Ok(()) }
}
