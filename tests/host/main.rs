//! The library in a context that it does not own. This is a program of its own, whose tests take
//! turns, because llvmpipe can crash when two threads draw at once.

#![cfg(target_os = "linux")]
#![expect(unsafe_code, reason = "a host calls GL itself")]

mod context;
mod guest;
mod sharing;
mod soak;
#[path = "../support/mod.rs"]
mod support;

fn take_turn() -> std::sync::MutexGuard<'static, ()> {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    TURN.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
