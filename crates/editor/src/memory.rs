//! How much memory the program may use, and a clear end when that runs out.

use std::alloc::{GlobalAlloc, Layout};
use std::io::Write;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use mimalloc::MiMalloc;
use sysinfo::{MemoryRefreshKind, System};

/// What the program says when it has run out, before the limit. A parent process goes by it.
pub const EXHAUSTED: &str = "pluck: there is not enough memory";

#[derive(Clone, Copy)]
pub struct Limit {
    pub bytes: u64,
    /// Who sets it, in words that follow its size.
    whose: &'static str,
}

impl std::fmt::Display for Limit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the limit of {:.1} GB {}", self.bytes as f64 / 1e9, self.whose)
    }
}

/// The least of the machine's memory, its container's share and the process's own limits.
pub fn limit() -> Limit {
    static OF_MACHINE: LazyLock<Limit> = LazyLock::new(|| Limit {
        bytes: machines_memory().unwrap_or(u64::MAX),
        whose: "that this machine has",
    });
    process_limit().filter(|own| own.bytes < OF_MACHINE.bytes).unwrap_or(*OF_MACHINE)
}

fn machines_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::everything());
    let total = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    (total > 0).then(|| total + system.total_swap())
}

/// It allocates nothing.
#[cfg(unix)]
fn process_limit() -> Option<Limit> {
    use rustix::process::{Resource, getrlimit};
    let bytes =
        [Resource::As, Resource::Data].into_iter().filter_map(|kind| getrlimit(kind).current).min()?;
    Some(Limit { bytes, whose: "that is set for this process" })
}

#[cfg(not(unix))]
fn process_limit() -> Option<Limit> {
    None
}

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
    std::process::exit(1)
}
