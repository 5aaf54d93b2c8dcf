//! Some damaged files end the process that reads them. Those of such a kind are first read by a
//! child process, so that they can't take the open scene along.

use std::path::Path;
use std::process::{ExitCode, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use anyhow::bail;
use pluck_core::format::{self, Progress};
use pluck_core::model::Model;

/// The hidden subcommand that the child runs.
pub const SUBCOMMAND: &str = "trial-read";
/// The child may use this much memory, and [`MEMORY_FOR_EACH_BYTE`] more for each byte that it opens.
const BASE_MEMORY: u64 = 1500 << 20;
const MEMORY_FOR_EACH_BYTE: u64 = 250;
const OUT_OF_MEMORY: i32 = 75;
const POLL: Duration = Duration::from_millis(5);

/// [`format::read`], after a trial if the file needs one.
pub fn read_file(path: &Path, progress: &Progress) -> anyhow::Result<Model> {
    // In a test, this program is the test harness.
    if !cfg!(test) && format::may_abort(path) {
        match run_child(path, progress) {
            Some(status) if status.code() == Some(OUT_OF_MEMORY) => bail!(
                "{}: it is damaged or too complex: reading it takes more memory than the limit for its size",
                path.display()
            ),
            Some(status) if !status.success() => {
                bail!("{}: it is damaged in a way that stops its reader ({status})", path.display())
            }
            _ => {}
        }
    }
    Ok(format::read(path, progress)?)
}

/// `None` if there can be no trial, or it was cancelled.
fn run_child(path: &Path, progress: &Progress) -> Option<ExitStatus> {
    let mut command = crate::own_process::command().ok()?;
    command
        .args([SUBCOMMAND, "--"])
        .arg(path)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut child = command.spawn().ok()?;
    while !progress.is_cancelled() {
        if let Some(status) = child.try_wait().ok()? {
            return Some(status);
        }
        std::thread::sleep(POLL);
    }
    _ = child.kill();
    _ = child.wait();
    None
}

/// What the child does. It succeeds if the reader returns, be it with an error.
pub fn run_as_child(path: &Path) -> ExitCode {
    let progress = Arc::new(Progress::default());
    let watched = progress.clone();
    std::thread::spawn(move || {
        loop {
            let used = memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem as u64);
            if used > BASE_MEMORY + watched.bytes_opened() * MEMORY_FOR_EACH_BYTE {
                std::process::exit(OUT_OF_MEMORY);
            }
            std::thread::sleep(POLL * 4);
        }
    });
    // The pipe closes when the parent ends.
    std::thread::spawn(|| {
        _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        std::process::exit(0);
    });
    std::mem::forget(format::read(path, &progress));
    ExitCode::SUCCESS
}
