//! An allocator that counts, for each thread apart.

#![allow(
    dead_code,
    unsafe_code,
    reason = "an allocator is unsafe to implement, and each program uses a part"
)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub allocations: usize,
    pub bytes: isize,
    pub peak: isize,
}

thread_local! {
    static TALLY: Cell<Tally> = const { Cell::new(Tally { allocations: 0, bytes: 0, peak: 0 }) };
}

struct Counting;

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Tally { allocations, bytes, peak } = TALLY.get();
        let bytes = bytes + layout.size() as isize;
        TALLY.set(Tally { allocations: allocations + 1, bytes, peak: peak.max(bytes) });
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        TALLY.set(Tally { bytes: TALLY.get().bytes - layout.size() as isize, ..TALLY.get() });
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

pub fn tally(work: impl FnOnce()) -> Tally {
    TALLY.take();
    work();
    TALLY.take()
}
