//! All that the command line writes. Control characters from files never get past here raw.

use std::borrow::Cow;
use std::fmt::{Display, Write as _};
use std::io::{IsTerminal, Write};
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::Duration;

use pluck_core::format::{Progress, printable};
use pluck_core::model::Model;
use pluck_core::syntax::SyntaxError;

use super::batch;
use crate::failure::{WithDetail, WrongUsage};

/// Writes results. A reader that has gone away, as `head` does, is no error.
pub fn print(text: &str) -> anyhow::Result<()> {
    match std::io::stdout().lock().write_all(text.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            anyhow::bail!("could not write the output: {error}")
        }
        _ => Ok(()),
    }
}

/// Writes one line of JSON. JSON itself lets some control characters through, so those are escaped too.
pub fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    let mut line = String::new();
    for character in serde_json::to_string(value)?.chars() {
        if character < '\x7f' || matches!(printable(character.encode_utf8(&mut [0; 4])), Cow::Borrowed(_)) {
            line.push(character);
        } else {
            character.encode_utf16(&mut [0; 2]).iter().try_for_each(|unit| write!(line, "\\u{unit:04x}"))?;
        }
    }
    print(&(line + "\n"))
}

/// Prints why the program ends, and returns its exit status.
pub fn complain(error: &anyhow::Error) -> ExitCode {
    if let Some(WithDetail { error, detail }) = error.downcast_ref() {
        let status = complain(error);
        _ = writeln!(std::io::stderr(), "{detail}");
        return status;
    }
    // Only our own advice has line breaks that are meant.
    if error.is::<pluck_render::GpuError>() {
        _ = writeln!(std::io::stderr(), "pluck: {error}");
    } else {
        remark(format_args!("{error:#}"));
    }
    ExitCode::from(if error.is::<WrongUsage>() { 2 } else { 1 })
}

/// The error for a query or a step, which shows `line` with the fault marked.
pub fn not_understood(place: &str, line: &str, error: &SyntaxError) -> anyhow::Error {
    WithDetail { error: WrongUsage(format!("{place}: {error}")).into(), detail: error.excerpt(line) }.into()
}

/// In a batch, it names the file that it is about.
pub fn remark(message: impl Display) {
    let mut message = message.to_string();
    if let Some(file) = batch::current_file().filter(|file| !message.contains(file)) {
        message = format!("{file}: {message}");
    }
    _ = writeln!(std::io::stderr(), "pluck: {}", printable(&message));
}

pub fn warn(message: impl Display) {
    remark(format_args!("warning: {message}"));
}

pub fn note(message: impl Display) {
    remark(format_args!("note: {message}"));
}

pub fn warn_of_problems(model: &Model) {
    model.problems.iter().for_each(warn);
}

/// Runs `work`, with a progress bar if it takes long and someone is watching.
pub fn with_progress<T>(label: &str, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = Progress::default();
    show_progress(label, &progress, || work(&progress))
}

/// Runs `work`, and shows its `progress` as [`with_progress`] does.
pub fn show_progress<T>(label: &str, progress: &Progress, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() || batch::current_file().is_some() {
        return work();
    }
    let (working, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let goes_on = |millis| {
                ended.recv_timeout(Duration::from_millis(millis)) == Err(mpsc::RecvTimeoutError::Timeout)
            };
            if goes_on(400) {
                let style = indicatif::ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%");
                let bar = indicatif::ProgressBar::new(1000).with_message(printable(label).into_owned());
                bar.set_style(style.unwrap_or_else(|_| indicatif::ProgressStyle::default_bar()));
                while goes_on(80) {
                    bar.set_position((progress.fraction() * 1000.0) as u64);
                }
                bar.finish_and_clear();
            }
        });
        let _working = working;
        work()
    })
}
