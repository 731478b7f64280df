//! Turns Ctrl-C and the other requests to end into the [`interrupt`] flag, while a command runs.

use crate::interrupt;
use libc::{SIG_IGN, SIGINT, SIGTERM, c_int, sighandler_t};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// While this lives the signals are ours. Afterwards the program has them back.
pub(crate) struct Signals(Vec<(c_int, Action)>);

impl Signals {
    /// Commands that run at the same time share one.
    pub(crate) fn borrow() -> Arc<Self> {
        static SHARED: Mutex<Weak<Signals>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        shared.upgrade().unwrap_or_else(|| {
            let signals = [SIGINT, SIGTERM, HANG_UP].into_iter().filter_map(take);
            let signals = Arc::new(Self(signals.collect()));
            *shared = Arc::downgrade(&signals);
            signals
        })
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        self.0.drain(..).for_each(give_back);
        interrupt::REQUESTED.store(false, Ordering::Relaxed);
    }
}

extern "C" fn request(_: c_int) {
    interrupt::REQUESTED.store(true, Ordering::Relaxed);
}

/// Released programs outlive a Ctrl-C that comes after a command. So where the program has no
/// handler, the first one is let pass, and the second ends it.
extern "C" fn let_pass(_: c_int) {}

fn address(handler: extern "C" fn(c_int)) -> sighandler_t {
    handler as sighandler_t
}

#[cfg(unix)]
use libc::{SIGHUP as HANG_UP, sigaction as Action};

/// A signal that is ignored, as under `nohup`, is left alone.
#[cfg(unix)]
fn take(signal: c_int) -> Option<(c_int, Action)> {
    // SAFETY: zeroes are a valid action, and the handler only stores to an atomic.
    unsafe {
        let (mut theirs, mut ours): (Action, Action) = std::mem::zeroed();
        (ours.sa_sigaction, ours.sa_flags) = (address(request), libc::SA_RESTART);
        libc::sigaction(signal, std::ptr::null(), &mut theirs);
        (theirs.sa_sigaction != SIG_IGN && libc::sigaction(signal, &ours, &mut theirs) == 0)
            .then_some((signal, theirs))
    }
}

#[cfg(unix)]
fn give_back((signal, mut action): (c_int, Action)) {
    if signal == SIGINT && action.sa_sigaction == libc::SIG_DFL {
        action.sa_sigaction = address(let_pass);
        action.sa_flags = libc::SA_RESTART | libc::SA_RESETHAND;
    }
    // SAFETY: the action is the program's own, or does nothing.
    unsafe { libc::sigaction(signal, &action, std::ptr::null_mut()) };
}

/// `SIGBREAK`, which also stands for a console that is closed.
#[cfg(windows)]
const HANG_UP: c_int = 21;
#[cfg(windows)]
type Action = sighandler_t;

#[cfg(windows)]
fn take(signal: c_int) -> Option<(c_int, Action)> {
    // SAFETY: the handler only stores to an atomic.
    let theirs = unsafe { libc::signal(signal, address(request)) };
    if theirs == SIG_IGN {
        give_back((signal, theirs));
    }
    (theirs != SIG_IGN).then_some((signal, theirs))
}

/// On Windows a handler always serves once.
#[cfg(windows)]
fn give_back((signal, action): (c_int, Action)) {
    let is_unhandled = signal == SIGINT && action == libc::SIG_DFL;
    // SAFETY: the handler is the program's own, or does nothing.
    unsafe { libc::signal(signal, if is_unhandled { address(let_pass) } else { action }) };
}
