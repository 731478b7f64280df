//! Our contexts take turns, across all threads.
//!
//! Whenever a texture is bound, llvmpipe (seen in Mesa 22.3) crashes now and then if another thread
//! is drawing in a context of its own. Every turn that draws ends with `glFinish`.

use crate::render::refuse_inside_frame;
use std::sync::{Mutex, MutexGuard, PoisonError};

static TURN: Mutex<()> = Mutex::new(());

/// Waits for this thread's turn. Inside a frame it has one already.
pub(super) fn take_turn() -> Option<MutexGuard<'static, ()>> {
    refuse_inside_frame().is_ok().then(|| TURN.lock().unwrap_or_else(PoisonError::into_inner))
}
