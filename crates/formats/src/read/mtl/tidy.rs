//! Sorts the lines of a library into blocks, and respells the numbers.

use std::path::Path;

use pluck_model::asset::{TextureMap, Wrap};
use pluck_model::model::{Problem, ProblemKind};

use super::map;
use crate::material::phong;
use crate::read::charset::Charset;
use crate::read::number;
use crate::read::problems::{Problems, excerpt};
use crate::read::text::{self, first_word, lines, trim};

/// The lines from one `newmtl` to the next.
#[derive(Default)]
pub(super) struct Block {
    pub(super) name: String,
    pub(super) raw_name: Vec<u8>,
    /// Colours and numbers, spelled as tobj wants them.
    pub(super) standard_lines: String,
    pub(super) maps: Vec<(TextureMap, u64)>,
    pub(super) other_lines: Vec<String>,
    /// Whether its colours are linear light, as those that Blender writes are.
    pub(super) is_linear: bool,
    pub(super) is_exact: bool,
    /// Whether `illum` is its first statement, as in those that Maya writes.
    pub(super) starts_with_illum: bool,
}

/// `is_blenders` holds unless a header says otherwise.
pub(super) fn blocks(
    text: &[u8],
    charset: Charset,
    mut is_blenders: bool,
    path: &Path,
    problems: &mut Problems,
) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut lines = lines(text).map(trim).zip(1..);
    let mut has_header = false;
    while let Some((first, number)) = lines.next() {
        if matches!(first, [] | [b'#', ..]) {
            match (first, blocks.last_mut()) {
                (b"# pluck:alias", _) => _ = lines.next(),
                (b"# pluck:linear", Some(block)) => block.is_linear = true,
                (b"# pluck:exact", Some(block)) => block.is_exact = true,
                (b"# pluck:clamp", Some(block)) => {
                    if let Some((map, _)) = block.maps.last_mut() {
                        map.layout.wraps = [Wrap::Clamp; 2];
                    }
                }
                ([b'#', ..], None) if !has_header => {
                    is_blenders =
                        first.starts_with(b"# Blender") && memchr::memmem::find(first, b"MTL File").is_some();
                    has_header = true;
                }
                _ => {}
            }
            continue;
        }
        let mut raw = first.to_vec();
        // A path or a Shift-JIS name may also end in a backslash.
        while raw.ends_with(b" \\")
            && let Some((next, _)) = lines.next()
        {
            raw.pop();
            raw.extend(next);
        }
        let line = charset.decode(&raw);
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
        if keyword.eq_ignore_ascii_case("newmtl") {
            let raw_name = first_word(&raw).1.to_vec();
            blocks.push(Block {
                name: rest.trim().to_owned(),
                raw_name,
                is_linear: is_blenders,
                ..Block::default()
            });
        } else if let Some(block) = blocks.last_mut()
            && let Err((kind, cause)) = block.take(keyword, rest.trim(), number)
        {
            let problem =
                Problem::new(kind, path, Some(number), format!("{} {cause}", excerpt(line.as_bytes())));
            problems.add_under(&format!("{}{cause}", path.display()), problem);
        }
    }
    blocks
}

impl Block {
    fn take(&mut self, keyword: &str, rest: &str, line: u64) -> Result<(), (ProblemKind, &'static str)> {
        const UNREADABLE: (ProblemKind, &str) =
            (ProblemKind::Malformed, "has no readable value and is ignored");
        let lower = keyword.to_ascii_lowercase();
        let (standard, wanted) = match &*lower {
            // Exporters leave the statements of unset values empty.
            _ if rest.is_empty() => return Ok(()),
            "kd" => ("Kd", 3),
            "ks" => ("Ks", 3),
            "ke" => ("Ke", 3),
            "ns" => ("Ns", 1),
            "d" => ("d", 1),
            "tr" => ("Tr", 1),
            _ if phong::names_image(keyword) => {
                self.maps.extend(map::parse(keyword, rest).map(|map| (map, line)));
                return Ok(());
            }
            _ => {
                self.starts_with_illum |=
                    lower == "illum" && self.other_lines.is_empty() && self.standard_lines.is_empty();
                self.other_lines.push(format!("{keyword} {rest}"));
                return Ok(());
            }
        };
        if rest.starts_with("spectral") || rest.starts_with("xyz") {
            return Err((ProblemKind::Unsupported, "is not an RGB colour and is ignored"));
        }
        let words = text::data_words(rest.as_bytes()).filter(|&word| word != b"-halo");
        let values = words.take(wanted).map(|word| number::parse_finite(str::from_utf8(word).ok()?));
        self.standard_lines += &match values.collect::<Option<Vec<_>>>().ok_or(UNREADABLE)?[..] {
            [value] if wanted == 1 => format!("{standard} {value}\n"),
            [grey] => format!("{standard} {grey} {grey} {grey}\n"),
            [red, green, blue] => format!("{standard} {red} {green} {blue}\n"),
            _ => return Err(UNREADABLE),
        };
        Ok(())
    }
}
