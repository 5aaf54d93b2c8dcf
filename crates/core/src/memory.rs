//! How much memory the program may use.

use std::sync::LazyLock;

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
pub fn process_limit() -> Option<Limit> {
    use rustix::process::{Resource, getrlimit};
    let bytes =
        [Resource::As, Resource::Data].into_iter().filter_map(|kind| getrlimit(kind).current).min()?;
    Some(Limit { bytes, whose: "that is set for this process" })
}

#[cfg(not(unix))]
pub fn process_limit() -> Option<Limit> {
    None
}
