//! What can be wrong in an OBJ file, and the words for it.

use pluck_model::model::{Problem, ProblemKind};

use crate::Error;
use crate::read::limits::MAX_POLYGON_CORNERS;
use crate::read::problems::Problems;
use crate::read::{SourceFile, zeros};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    BadPosition,
    ShortPosition,
    BadUv,
    BadNormal,
    DecimalComma,
    BadElement,
    ShortElement,
    HugePolygon,
    MissingPosition,
    MissingUv,
    MissingNormal,
    CountsFromZero,
    Truncated,
    ZeroTail,
    ZeroRun,
    NoFaces,
    FreeForm,
    Command,
    UnknownStatement,
}

impl Fault {
    pub(super) const COUNT: usize = Self::UnknownStatement as usize + 1;

    /// Whether a sound line has this fault when its end is cut off.
    pub(super) fn may_be_a_cut(self) -> bool {
        !matches!(self, Self::FreeForm | Self::Command | Self::HugePolygon)
    }

    /// `subject` is the line at fault or, for a missing entry, says which one.
    fn message(self, subject: &str) -> String {
        match self {
            Self::BadPosition => format!("{subject} is not a usable position; what uses it is left out"),
            Self::ShortPosition => {
                format!("{subject} has fewer than three coordinates; what uses it is left out")
            }
            Self::BadUv => format!("{subject} is not a usable texture coordinate and is ignored"),
            Self::BadNormal => format!("{subject} is not a usable normal; one is computed instead"),
            Self::DecimalComma => format!(
                "{subject} has commas in its numbers; they are read as decimal commas, or as thousands beside a point"
            ),
            Self::BadElement => format!("{subject} has an index that is not a whole number and is left out"),
            Self::ShortElement => format!("{subject} has too few vertices and is left out"),
            Self::HugePolygon => format!(
                "a polygon has more than {MAX_POLYGON_CORNERS} corners, which is the limit, and is left out"
            ),
            Self::MissingPosition => format!("a face, line or point names {subject}; it is left out"),
            Self::MissingUv => format!("a face names {subject}; it is shown without one"),
            Self::MissingNormal => format!("a face names {subject}; one is computed instead"),
            Self::CountsFromZero => "indices count from 0 instead of 1, and are read that way".into(),
            Self::Truncated => format!("the file ends in the middle of {subject}; it seems to be cut off"),
            Self::ZeroTail => zeros::ZERO_TAIL.into(),
            Self::ZeroRun => zeros::ZERO_RUN.into(),
            Self::NoFaces => {
                "the file has normals or texture coordinates for faces, but no faces; it seems to be cut off"
                    .into()
            }
            Self::FreeForm => "free-form curves and surfaces are not drawn; export them as polygons".into(),
            Self::Command => format!("{subject} is not carried out"),
            Self::UnknownStatement => format!("{subject} is not an OBJ statement and is ignored"),
        }
    }
}

/// The first occurrence and the number of each fault.
#[derive(Default)]
pub(super) struct Faults([Option<Tally>; Fault::COUNT]);

struct Tally {
    fault: Fault,
    line: u64,
    subject: String,
    part: u32,
    count: u64,
}

impl Faults {
    /// Counts `count` more. `subject` is called only for the first.
    pub(super) fn add(
        &mut self,
        fault: Fault,
        count: u64,
        line: u64,
        part: u32,
        subject: impl FnOnce() -> String,
    ) {
        let first = || Tally { fault, line, subject: subject(), part, count: 0 };
        self.0[fault as usize].get_or_insert_with(first).count += count;
    }

    pub(super) fn has(&self, fault: Fault) -> bool {
        self.0[fault as usize].is_some()
    }

    /// Ties a fault in a vertex to the part that uses the vertex.
    pub(super) fn blame(&mut self, fault: Fault, part: u32) {
        if let Some(tally) = &mut self.0[fault as usize] {
            tally.part = part;
        }
    }

    pub(super) fn report(&self, source: &SourceFile, node_of_part: &[Option<u32>], problems: &mut Problems) {
        for tally in self.0.iter().flatten() {
            let kind = match tally.fault {
                Fault::FreeForm | Fault::Command | Fault::HugePolygon => ProblemKind::Unsupported,
                Fault::DecimalComma | Fault::CountsFromZero => ProblemKind::Repaired,
                _ => ProblemKind::Malformed,
            };
            problems.add(Problem {
                count: tally.count,
                node: node_of_part[tally.part as usize].map(|node| node as usize),
                ..Problem::new(kind, source.path, Some(tally.line), tally.fault.message(&tally.subject))
            });
        }
    }

    /// Why nothing is left to show, if the file is an OBJ file at all.
    pub(super) fn refusal(&self, source: &SourceFile) -> Option<Error> {
        let foreign = self.has(Fault::UnknownStatement);
        let telling = self.0.iter().flatten().filter(|tally| match tally.fault {
            Fault::UnknownStatement | Fault::DecimalComma => false,
            Fault::Truncated => tally.line > 1 && !foreign,
            Fault::MissingPosition => true,
            _ => !foreign,
        });
        let first = telling.min_by_key(|tally| tally.line)?;
        let message = format!("there is nothing to show: {}", first.fault.message(&first.subject));
        Some(Error { line: Some(first.line), ..source.invalid(message) })
    }
}
