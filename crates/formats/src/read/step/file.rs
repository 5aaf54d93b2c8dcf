//! The records of an exchange file (ISO 10303-21). Each is parsed only when it is asked for.

use std::ops::Range;
use std::path::Path;

use pluck_model::model::{Problem, ProblemKind};
use rustc_hash::FxHashMap;

use super::entity::{Entity, Fault, Result, Value};
use crate::Error;
use crate::read::SourceFile;
use crate::read::charset::Charset;

pub(super) struct File {
    /// The records, without comments or blanks, and in capitals but for their texts.
    bytes: Vec<u8>,
    /// In the order of their ids.
    records: Vec<Record>,
    /// A record of several classes is listed under each. Points and directions are not listed.
    members: FxHashMap<Box<[u8]>, Vec<u64>>,
    pub charset: Charset,
    /// The lines of what is neither a record nor the mark of a section.
    pub stray_lines: Vec<u64>,
}

struct Record {
    id: u64,
    start: usize,
    length: u32,
    line: u32,
}

impl File {
    pub fn scan(bytes: Vec<u8>, source: &SourceFile) -> std::result::Result<Self, Error> {
        let mut records = Vec::new();
        let (mut members, mut stray_lines) = (FxHashMap::<Box<[u8]>, Vec<u64>>::default(), Vec::new());
        let mut tidier = Tidier { bytes, read: 0, written: 0, line: 1 };
        let mut has_end = false;
        while let Some((range, line)) = tidier.next_statement() {
            let statement = &tidier.bytes[range.clone()];
            if statement == b"END-ISO-10303-21" {
                has_end = true;
                break;
            }
            let Some((id, body)) = id_and_body(statement) else {
                if statement.first().is_some_and(|first| !first.is_ascii_uppercase())
                    || statement.contains(&b'#')
                {
                    stray_lines.push(line);
                }
                continue;
            };
            records.push(Record {
                id,
                start: range.end - body.len(),
                length: body.len() as u32,
                line: line as u32,
            });
            if !(body.starts_with(b"CARTESIAN_POINT(") || body.starts_with(b"DIRECTION(")) {
                for (class, _) in Value::parts_of(body) {
                    match members.get_mut(class) {
                        Some(ids) => ids.push(id),
                        None => _ = members.insert(class.into(), vec![id]),
                    }
                }
            }
            if records.len() % 50_000 == 0 {
                source.report_progress(0.15 * tidier.read as f32 / tidier.bytes.len() as f32)?;
            }
        }
        // Some programs leave out the last semicolon.
        if !has_end && !tidier.bytes[..tidier.written].ends_with(b"END-ISO-10303-21") {
            let cause = "it has no end mark, so the file seems to be cut off";
            return Err(Error { line: Some(tidier.line), ..source.invalid(cause) });
        }
        let mut bytes = tidier.bytes;
        bytes.truncate(tidier.written);
        bytes.shrink_to_fit();
        records.sort_by_key(|record| record.id);
        let texts = if bytes.is_ascii() { &[][..] } else { &bytes }.split(|&byte| byte == b'\'');
        Ok(Self { charset: Charset::guess(texts), bytes, records, members, stray_lines })
    }

    pub fn record_count(&self) -> usize {
        self.records.len()
    }

    fn record(&self, id: u64) -> Option<&Record> {
        self.records.binary_search_by_key(&id, |record| record.id).ok().map(|index| &self.records[index])
    }

    /// A fault as a problem of the file at `path`, on the line of its record.
    pub fn problem(&self, fault: Fault, path: &Path) -> Problem {
        let line = self.record(fault.entity).map(|record| record.line.into());
        Problem::new(ProblemKind::Malformed, path, line, fault.cause)
    }

    pub fn entity(&self, id: u64) -> Result<Entity<'_>> {
        let missing = || Fault { entity: id, cause: format!("#{id} is not in the file") };
        let record = self.record(id).ok_or_else(missing)?;
        Ok(Entity::new(self, id, &self.bytes[record.start..][..record.length as usize]))
    }

    /// The records of some classes, in the order of the classes and then of the file.
    pub fn all<'a>(&'a self, classes: &'a [&str]) -> impl Iterator<Item = Entity<'a>> {
        let ids = classes.iter().filter_map(|class| self.members.get(class.as_bytes())).flatten();
        ids.filter_map(|&id| self.entity(id).ok())
    }

    /// Each class, with its records.
    pub fn classes(&self) -> impl Iterator<Item = (&[u8], &[u64])> {
        self.members.iter().map(|(class, ids)| (&**class, &**ids))
    }
}

/// The two sides of `#12=…`.
fn id_and_body(statement: &[u8]) -> Option<(u64, &[u8])> {
    let equals = statement.iter().position(|&byte| byte == b'=')?;
    Some((Value(&statement[..equals]).id()?, &statement[equals + 1..]))
}

/// Rewrites a file in place, since what it writes is never longer than what it has read.
struct Tidier {
    bytes: Vec<u8>,
    read: usize,
    written: usize,
    line: u64,
}

impl Tidier {
    /// Where the next statement now lies, without its semicolon, and the line on which it began.
    fn next_statement(&mut self) -> Option<(Range<usize>, u64)> {
        let (start, mut line) = (self.written, self.line);
        while let Some(&byte) = self.bytes.get(self.read) {
            self.read += 1;
            match byte {
                b';' => return Some((start..self.written, line)),
                b'\'' => self.copy_text(),
                b'/' if self.bytes.get(self.read) == Some(&b'*') => {
                    let rest = &self.bytes[self.read + 1..];
                    let length = memchr::memmem::find(rest, b"*/").map_or(rest.len(), |end| end + 2);
                    self.line += memchr::memchr_iter(b'\n', &rest[..length]).count() as u64;
                    self.read += 1 + length;
                }
                0..=b' ' => self.line += u64::from(byte == b'\n'),
                _ => {
                    if self.written == start {
                        line = self.line;
                    }
                    self.write(byte.to_ascii_uppercase());
                }
            }
        }
        None
    }

    /// Copies a text whose opening quote has been read. A quote within it becomes [`Value::QUOTE`].
    fn copy_text(&mut self) {
        self.write(b'\'');
        while let Some(&byte) = self.bytes.get(self.read) {
            self.read += 1;
            let rest = &self.bytes[self.read..];
            match byte {
                b'\'' if rest.first() == Some(&b'\'') => {
                    self.read += 1;
                    self.write(Value::QUOTE);
                }
                // Some programs don't double the quotes in a name, so what follows decides.
                b'\'' if matches!(rest.trim_ascii_start().first(), Some(b',' | b')' | b'/' | b';')) => {
                    return self.write(byte);
                }
                b'\'' => self.write(Value::QUOTE),
                b'\n' => self.line += 1,
                b'\r' | Value::QUOTE => {}
                _ => self.write(byte),
            }
        }
    }

    fn write(&mut self, byte: u8) {
        self.bytes[self.written] = byte;
        self.written += 1;
    }
}
