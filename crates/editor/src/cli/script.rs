//! Scripts: one step a line, as any text editor saves them.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};
use pluck_core::step::Step;

use super::terminal;
use crate::failure::WrongUsage;

pub struct Line {
    /// Such as `tidy.txt:3`, or `step 2`.
    pub place: String,
    pub text: String,
    pub step: Step,
}

/// `-` is standard input.
pub fn read(path: &Path) -> anyhow::Result<Vec<Line>> {
    let is_input = path == Path::new("-");
    let name = if is_input { "standard input".into() } else { path.display().to_string() };
    let mut bytes = Vec::new();
    let read = if is_input {
        std::io::stdin().read_to_end(&mut bytes)
    } else {
        std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes))
    };
    read.with_context(|| format!("{name}: the script could not be read"))?;
    // A byte order mark makes this UTF-16, as Windows PowerShell and Notepad write it.
    let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n");
    parse(text.split(['\n', '\r']), |number| format!("{name}:{number}"))
}

/// `place` says where a line is, from its number.
pub fn parse<'a>(
    lines: impl Iterator<Item = &'a str>,
    place: impl Fn(usize) -> String,
) -> anyhow::Result<Vec<Line>> {
    let mut parsed = Vec::new();
    for (line, number) in lines.zip(1..) {
        // Scripts that were joined end to end have a byte order mark in the middle.
        let (text, place) = (line.trim_start_matches('\u{feff}').trim(), place(number));
        if text.is_empty() || text.starts_with('#') {
            continue;
        }
        ensure!(
            !text.contains([char::REPLACEMENT_CHARACTER, '\0']),
            WrongUsage(format!("{place}: the line is not valid UTF-8; save the script as UTF-8"))
        );
        let step = text.parse().map_err(|error| terminal::not_understood(&place, text, &error))?;
        parsed.push(Line { place, text: text.into(), step });
    }
    Ok(parsed)
}
