//! A clear end when the memory runs out.

use std::alloc::{GlobalAlloc, Layout};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use mimalloc::MiMalloc;
use pluck_core::memory::{EXHAUSTED, process_limit};

/// mimalloc, since a scene of 100,000 objects is a million small allocations, made on every core.
/// Rust would abort when one fails, which looks like a crash and leaves half-written files.
pub struct Allocator;

#[expect(unsafe_code)]
// SAFETY: each call goes to mimalloc unchanged, and its result is returned as it is or not at all.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        or_end(unsafe { MiMalloc.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        or_end(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        or_end(unsafe { MiMalloc.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}

#[inline]
fn or_end(block: *mut u8) -> *mut u8 {
    if block.is_null() { end() } else { block }
}

#[cold]
fn end() -> ! {
    static IS_ENDING: AtomicBool = AtomicBool::new(false);
    if IS_ENDING.swap(true, Ordering::Relaxed) {
        // The first thread to fail does the talking. If that is this one again, it is done with that.
        std::thread::sleep(std::time::Duration::from_secs(1));
    } else {
        _ = match process_limit() {
            Some(limit) => writeln!(std::io::stderr(), "{EXHAUSTED}: the job needs more than {limit}"),
            None => {
                writeln!(std::io::stderr(), "{EXHAUSTED}: the job needs more than the system's limit allows")
            }
        };
        pluck_core::format::abandon_writes();
    }
    crate::signals::end_at_once(1)
}

/// Each thread reserves address space for its stacks and its heaps, which counts towards a limit on the
/// process. Call it before any parallel work.
pub fn fit_threads_to_limit() {
    const BYTES_FOR_A_THREAD: u64 = 600_000_000;
    let Some(limit) = process_limit() else { return };
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
    let wanted = asked.or(std::thread::available_parallelism().ok()).map_or(1, std::num::NonZero::get);
    let fitting = (limit.bytes / BYTES_FOR_A_THREAD).max(1) as usize;
    _ = rayon::ThreadPoolBuilder::new().num_threads(wanted.min(fitting)).build_global();
}
