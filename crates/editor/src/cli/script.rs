//! Scripts: one step a line, as any text editor saves them.

use std::io::Read;
use std::path::Path;

use anyhow::Context;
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
    let text = decode(&bytes).replace("\r\n", "\n");
    parse(text.split(['\n', '\r']), |number| format!("{name}:{number}"))
}

/// Windows PowerShell and Notepad write UTF-16, with a byte order mark.
fn decode(bytes: &[u8]) -> String {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    }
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
        if text.contains([char::REPLACEMENT_CHARACTER, '\0']) {
            return Err(WrongUsage(format!(
                "{place}: the line is not valid UTF-8; save the script as UTF-8"
            ))
            .into());
        }
        let step = text.parse().map_err(|error| terminal::not_understood(&place, text, &error))?;
        parsed.push(Line { place, text: text.into(), step });
    }
    Ok(parsed)
}
