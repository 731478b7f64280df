//! Handles Ctrl-C and the other termination signals. The commands need not poll for them: a background
//! thread removes unfinished output, and ends the process.

#![expect(unsafe_code, reason = "signals are set through C")]

use super::{console, output};
use libc::{SIG_DFL, SIG_IGN, SIGINT, SIGTERM, c_int, sighandler_t};
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::Relaxed};
use std::thread::{self, sleep};
use std::time::Duration;

/// What a shell reports for a command that Ctrl-C ended.
const STATUS: c_int = 130;
/// `SIGHUP`, or on Windows `SIGBREAK`, which also stands for a console that is closed.
const HANG_UP: c_int = if cfg!(windows) { 21 } else { 1 };

/// The signal that has come, or 0.
static REQUEST: AtomicI32 = AtomicI32::new(0);
static IS_PATIENT: AtomicBool = AtomicBool::new(false);

/// Installs the signal handlers, and starts the thread that acts on a signal.
pub(super) fn watch() {
    extern "C" fn request(signal: c_int) {
        REQUEST.store(signal, Relaxed);
    }
    if thread::Builder::new().spawn(end_on_request).is_err() {
        return;
    }
    for signal in [SIGINT, SIGTERM, HANG_UP] {
        // SAFETY: the handler only stores to an atomic.
        unsafe {
            // The first call returns the old handler. A signal that was ignored, as under `nohup`, stays so.
            if libc::signal(signal, SIG_IGN) != SIG_IGN {
                libc::signal(signal, request as extern "C" fn(c_int) as sighandler_t);
            }
        }
    }
}

pub(super) fn is_requested() -> bool {
    REQUEST.load(Relaxed) != 0
}

/// Makes a signal wait one second before it ends the process, so that the viewer can save its recording.
pub(super) fn be_patient() {
    IS_PATIENT.store(true, Relaxed);
}

fn end_on_request() {
    while !is_requested() {
        sleep(Duration::from_millis(50));
    }
    if IS_PATIENT.load(Relaxed) {
        sleep(Duration::from_secs(1));
    }
    end_now();
}

/// Removes unfinished output, and ends the process by raising the signal again. A shell only breaks out
/// of a loop if the command died from the signal.
pub(super) fn end_now() -> ! {
    // The lock is held until the end, so that no other thread starts or finishes an output.
    let _lock = output::abandon();
    console::note("error: interrupted");
    // SAFETY: none of these takes a pointer.
    unsafe {
        // On Windows, a process cannot report that a signal ended it.
        if cfg!(unix) {
            libc::signal(REQUEST.load(Relaxed), SIG_DFL);
            libc::raise(REQUEST.load(Relaxed));
        }
        // Plain `exit` would tear down a driver that is still drawing.
        libc::_exit(STATUS)
    }
}
