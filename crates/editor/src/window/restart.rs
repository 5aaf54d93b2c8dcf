//! Starting again after the graphics device was lost, since only a new process gets a new one.

use std::io;
use std::path::Path;
use std::time::Duration;

use pluck_render::GpuError;

/// These tell a restarted process what happened to those before it.
const CAUSE: &str = "PLUCK_RESTARTED_AFTER";
const QUICK_LOSSES: &str = "PLUCK_QUICK_LOSSES";

/// A device that keeps being lost this soon after the start would otherwise restart Pluck for ever.
const QUICK: Duration = Duration::from_secs(30);
const MAX_QUICK_LOSSES: u32 = 3;

/// Why this process was started, if it is a restart.
pub fn cause() -> Option<String> {
    std::env::var(CAUSE).ok()
}

/// Starts Pluck on the file at `path`, unless that has stopped helping, and says whether it did.
pub fn restart(cause: &GpuError, path: Option<&Path>, uptime: Duration) -> io::Result<bool> {
    let before = std::env::var(QUICK_LOSSES).ok().and_then(|count| count.parse().ok()).unwrap_or(0);
    let Some(count) = quick_losses(before, uptime) else { return Ok(false) };
    let mut command = crate::own_process::command()?;
    command.args(path).env(CAUSE, cause.to_string()).env(QUICK_LOSSES, count.to_string()).spawn()?;
    Ok(true)
}

/// How many quick losses in a row there have been with this one; `None` if they are too many.
fn quick_losses(before: u32, uptime: Duration) -> Option<u32> {
    let count = if uptime < QUICK { before.saturating_add(1) } else { 0 };
    (count <= MAX_QUICK_LOSSES).then_some(count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_quick_losses_in_a_row_end_the_restarts() {
        let (soon, later) = (Duration::from_secs(2), Duration::from_secs(600));
        assert_eq!([0, 1, 2, 3].map(|before| quick_losses(before, soon)), [Some(1), Some(2), Some(3), None]);
        assert_eq!(quick_losses(3, later), Some(0));
    }
}
