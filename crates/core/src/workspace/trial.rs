//! Some files, damaged or too complex, end the process that reads them. Those of such a kind are first read by a
//! child process, so that they can't take the open scene along.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus, Output, Stdio};
use std::sync::Arc;
use std::time::Duration;

use anyhow::bail;

use super::Reader;
use crate::format::{self, Progress};
use crate::memory;

/// The child may use this much memory, and [`MEMORY_FOR_EACH_BYTE`] more for each byte that it opens.
const BASE_MEMORY: u64 = 1_500_000_000;
const MEMORY_FOR_EACH_BYTE: u64 = 250;
const OUT_OF_MEMORY: i32 = 75;
const POLL: Duration = Duration::from_millis(5);

/// Fails if the file needs a trial, and the child doesn't survive it.
pub(super) fn run(reader: &Reader, path: &Path, progress: &Progress) -> anyhow::Result<()> {
    if let Some(command) = reader.trial_command.filter(|_| format::may_abort(path))
        && let Some(Output { status, stderr, .. }) =
            run_child(command().ok(), path, &reader.options.trusted, progress)
        && !status.success()
    {
        bail!("{}: {}", path.display(), cause_of_failure(status, &String::from_utf8_lossy(&stderr)));
    }
    Ok(())
}

fn cause_of_failure(status: ExitStatus, last_words: &str) -> String {
    if status.code() == Some(OUT_OF_MEMORY) {
        let base = BASE_MEMORY as f64 / 1e9;
        format!(
            "reading it takes more memory than the limit for USD, which is {base} GB and \
             {MEMORY_FOR_EACH_BYTE} bytes for each byte of its layers"
        )
    } else if last_words.contains(memory::EXHAUSTED) {
        format!("reading it takes more memory than {}", memory::limit())
    } else if last_words.contains("overflowed its stack") {
        "it is nested more deeply than the limit of its reader's stack allows".into()
    } else {
        format!("its reader was stopped ({status}); it may be damaged, or need more than {}", memory::limit())
    }
}

/// `None` if there can be no trial, or it was cancelled.
fn run_child(
    command: Option<Command>,
    path: &Path,
    trusted: &[PathBuf],
    progress: &Progress,
) -> Option<Output> {
    let mut command = command?;
    for folder in trusted {
        command.arg("--trust").arg(std::path::absolute(folder).unwrap_or_default());
    }
    command.arg("--").arg(path).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = command.spawn().ok()?;
    while !progress.is_cancelled() {
        if child.try_wait().ok()?.is_some() {
            return child.wait_with_output().ok();
        }
        std::thread::sleep(POLL);
    }
    _ = child.kill();
    _ = child.wait();
    None
}

/// What the child does with its arguments, which are `--trust FOLDER`s, `--` and the file. It succeeds if the reader returns, be it with an error.
pub fn run_as_child(path: &Path, trusted: &[PathBuf]) -> ExitCode {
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
    let options = format::ReadOptions { trusted: trusted.into(), ..Default::default() };
    std::mem::forget(format::read_with(path, &options, &progress));
    ExitCode::SUCCESS
}
