//! Text STL, with any number of solids. Numbers keep all their digits, as map coordinates need.

use std::io::Read;

use glam::DVec3;
use pluck_model::model::{Problem, ProblemKind};

use super::{Solid, UNUSABLE_FACET};
use crate::Error;
use crate::read::blocks::for_each_line;
use crate::read::limits::{MAX_NODES, MAX_POLYGON_CORNERS};
use crate::read::problems::Problems;
use crate::read::text::{first_word, trim, words};
use crate::read::{SourceFile, number, zeros};

pub(super) fn read(
    input: impl Read,
    ends_in_zeros: bool,
    source: &SourceFile,
    problems: &mut Problems,
) -> Result<Vec<Solid>, Error> {
    let mut reader = Reader {
        source,
        problems,
        finished: Vec::new(),
        solid: Solid::default(),
        facet: Vec::new(),
        is_open: false,
        line: 0,
    };
    for_each_line(input, 1, source, |text, line| reader.take(text, line))?;
    if reader.is_open {
        let message = "the file ends without \"endsolid\"; it seems to be cut off";
        reader.report(if ends_in_zeros { zeros::ZERO_TAIL } else { message });
    }
    reader.end_solid()?;
    Ok(reader.finished)
}

struct Reader<'a> {
    source: &'a SourceFile<'a>,
    problems: &'a mut Problems,
    finished: Vec<Solid>,
    solid: Solid,
    facet: Vec<DVec3>,
    /// Whether a solid has begun, or there was a vertex, since the last `endsolid`.
    is_open: bool,
    /// The line of the latest vertex, or of the start of its solid.
    line: u64,
}

impl Reader<'_> {
    fn take(&mut self, text: &[u8], line: u64) -> Result<(), Error> {
        if zeros::has_run(text) {
            self.line = line;
            self.report(zeros::ZERO_RUN);
        }
        let text = trim(text);
        let mut words = words(text);
        let mut follows_end = false;
        while let Some(word) = words.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
            // A name takes the rest of the line, unless the whole file is on it.
            let names_the_rest = || {
                text.len() < 1024 && !text.windows(10).any(|part| part.eq_ignore_ascii_case(b"outer loop"))
            };
            if is("vertex") {
                let numbers: [_; 3] =
                    std::array::from_fn(|_| words.next().map_or(f64::NAN, number::parse_or_nan));
                self.facet.push(numbers.into());
                self.is_open = true;
                self.line = line;
                if self.facet.len() > MAX_POLYGON_CORNERS {
                    return Err(self.source.past_limit(MAX_POLYGON_CORNERS, "corners in one facet"));
                }
            } else if is("endloop") || is("endfacet") || is("facet") {
                self.end_facet()?;
            } else if is("solid") || is("endsolid") {
                self.end_facet()?;
                self.end_solid()?;
                // Some exporters write "end solid".
                let starts = is("solid") && !follows_end;
                if starts {
                    self.is_open = true;
                    self.line = line;
                }
                if names_the_rest() {
                    self.solid.name = if starts { first_word(text).1.to_vec() } else { Vec::new() };
                    break;
                }
            }
            follows_end = is("end");
        }
        Ok(())
    }

    fn end_facet(&mut self) -> Result<(), Error> {
        match self.facet.len() {
            0 => {}
            1 | 2 => self.report("a facet has fewer than three vertices; it is left out"),
            _ if self.solid.push(&self.facet, self.source)? => {}
            _ => self.report(UNUSABLE_FACET),
        }
        self.facet.clear();
        Ok(())
    }

    fn end_solid(&mut self) -> Result<(), Error> {
        let solid = std::mem::take(&mut self.solid);
        self.is_open = false;
        if !solid.data.corners.is_empty() {
            self.finished.push(Solid { welds: Default::default(), ..solid });
        }
        if self.finished.len() > MAX_NODES {
            Err(self.source.past_limit(MAX_NODES, "solids"))
        } else {
            Ok(())
        }
    }

    fn report(&mut self, message: &str) {
        let node = (!self.solid.data.corners.is_empty()).then_some(self.finished.len() + 1);
        let problem = Problem::new(ProblemKind::Malformed, self.source.path, Some(self.line), message);
        self.problems.add(Problem { node, ..problem });
    }
}
