//! The allocator's setting for a process that lives long and mostly waits.

/// `mi_option_purge_delay`, which the crate has no name for. mimalloc keeps its options' numbers.
const PURGE_DELAY: libmimalloc_sys::mi_option_t = 15;

/// Has freed memory go back to the system at once. Call it before any thread is started.
///
/// mimalloc waits a second, and then for some further call, which an idle window never makes. On a scan
/// of two million triangles that kept 90 MB, and raised the peak by 60.
#[expect(unsafe_code)]
pub fn return_it_at_once() {
    // SAFETY: the option exists, 0 is a value that it documents, and no other thread is reading it.
    unsafe { libmimalloc_sys::mi_option_set(PURGE_DELAY, 0) };
    // Huge pages that are partly in use kept 45 MB more, and opened no file sooner.
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
}
