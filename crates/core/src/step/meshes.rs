//! The steps that fix meshes, and those that select and edit faces.

use std::fmt::{self, Display, Formatter};
use std::ops::RangeInclusive;

use super::MaterialName;
use super::annotations::{cut_text, parse_cut};
use super::arguments::{Arguments, Parsed};
use super::print::{optional, vector};
use crate::camera::{Cut, CutShape};
use crate::document::{MeshFix, TriangleBudget};
use crate::face_set::{FaceSet, Spread};
use crate::syntax::{self, quote};

/// How far a face may lean and still be part of a flat region, unless that is set.
pub const FLAT_DEGREES: f64 = 5.0;

#[derive(Clone, Debug, PartialEq)]
pub enum MeshStep {
    Fix(MeshFix),
    Instance,
    SelectSameShape,
    /// One for all selected objects, or one for each in hierarchy order.
    SelectFaces(Vec<FaceNumbers>),
    SpreadFaces(Spread),
    Faces(FaceStep),
}

/// An edit of the selected faces.
#[derive(Clone, Debug, PartialEq)]
pub enum FaceStep {
    Delete,
    Separate,
    Flip,
    Material(MaterialName),
    NewMaterial(String),
}

/// Faces and points of one object, counted from 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FaceNumbers {
    pub faces: Vec<RangeInclusive<u32>>,
    pub points: Vec<RangeInclusive<u32>>,
}

impl MeshStep {
    /// For a fix whose one argument is a size that may be left out.
    pub(super) fn sized(words: &mut Arguments, fix: fn(Option<f64>) -> MeshFix) -> Parsed<Self> {
        Ok(Self::Fix(fix((!words.is_empty()).then(|| words.length()).transpose()?)))
    }

    pub(super) fn crop(words: &mut Arguments) -> Parsed<Self> {
        let wrong =
            words.expected("a box as X0,Y0,Z0,X1,Y1,Z1, or a plane such as y<2.5 or plane:X,Y,Z,NX,NY,NZ");
        let text = words.until(|word| word.is("open")).optional_text().unwrap_or_default();
        let mut cut = parse_cut(&text).or_else(|_| parse_cut(&format!("box:{text}"))).map_err(|_| wrong)?;
        cut.is_filled = !words.keyword("open");
        Ok(Self::Fix(MeshFix::Crop(cut)))
    }

    pub(super) fn simplify(words: &mut Arguments) -> Parsed<Self> {
        let wrong = words
            .expected("a share above 0 and up to 1, such as 0.1 or 10%, or a count, as in 5000 triangles");
        let budget = if words.len() == 2 {
            let count = words.count().ok().filter(|_| words.keyword("triangles"));
            count.map(|count| TriangleBudget::Count(count as usize))
        } else {
            let share = words.optional(|word| match word.text().strip_suffix('%') {
                Some(percent) => syntax::number(percent).map(|percent| percent / 100.0),
                None => syntax::number(&word.text()),
            });
            share.filter(|&share| share > 0.0 && share <= 1.0).map(TriangleBudget::Share)
        };
        Ok(Self::Fix(MeshFix::Simplify(budget.ok_or(wrong)?)))
    }

    pub(super) fn select_faces(words: &mut Arguments) -> Parsed<Self> {
        let mut lists = Vec::new();
        while lists.is_empty() || words.keyword("and") {
            let faces = ranges(words)?;
            lists.push(FaceNumbers { faces, points: words.after("points", ranges)?.unwrap_or_default() });
        }
        Ok(Self::SelectFaces(lists))
    }

    pub(super) fn spread_faces(words: &mut Arguments) -> Parsed<Self> {
        let flat = Spread::FlatRegions(FLAT_DEGREES);
        let ways = [
            ("parts", Spread::Parts),
            ("flat", flat),
            ("grow", Spread::Grow),
            ("shrink", Spread::Shrink),
            ("invert", Spread::Invert),
        ];
        let spread = words.choice(&ways)?;
        if spread != flat || words.is_empty() {
            return Ok(Self::SpreadFaces(spread));
        }
        let wrong = words.expected("degrees from 0 to 90");
        let degrees = words.number().ok().filter(|degrees| (0.0..=90.0).contains(degrees)).ok_or(wrong)?;
        Ok(Self::SpreadFaces(Spread::FlatRegions(degrees)))
    }
}

fn ranges(words: &mut Arguments) -> Parsed<Vec<RangeInclusive<u32>>> {
    let range = |text: &str| {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        Some(first.parse().ok()?..=last.parse().ok()?).filter(|range| !range.is_empty())
    };
    let list = words.optional(|word| {
        if word.is("none") { Some(Vec::new()) } else { word.text().split(',').map(range).collect() }
    });
    list.ok_or_else(|| words.expected("numbers from 0 without spaces, as in 0,4-7, or the word none"))
}

impl FaceNumbers {
    pub fn of(set: &FaceSet) -> Self {
        let ranges = |numbers: &[u32]| {
            numbers.chunk_by(|one, next| one + 1 == *next).map(|run| run[0]..=run[run.len() - 1]).collect()
        };
        Self { faces: ranges(set.faces()), points: ranges(set.points()) }
    }
}

impl Display for FaceNumbers {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let text = |ranges: &[RangeInclusive<u32>]| {
            let one = |range: &RangeInclusive<u32>| match (range.start(), range.end()) {
                (first, last) if first == last => first.to_string(),
                (first, last) => format!("{first}-{last}"),
            };
            (!ranges.is_empty()).then(|| ranges.iter().map(one).collect::<Vec<_>>().join(","))
        };
        write!(f, "{}{}", text(&self.faces).unwrap_or("none".into()), optional("points ", text(&self.points)))
    }
}

impl Display for MeshStep {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fix(MeshFix::Repair) => write!(f, "repair"),
            Self::Fix(MeshFix::Weld(distance)) => write!(f, "weld{}", optional("", *distance)),
            Self::Fix(MeshFix::Orient) => write!(f, "orient"),
            Self::Fix(MeshFix::FillHoles(size)) => write!(f, "fill-holes{}", optional("", *size)),
            Self::Fix(MeshFix::DropSpecks(size)) => write!(f, "drop-specks{}", optional("", *size)),
            Self::Fix(MeshFix::Crop(cut)) => {
                let shape = match cut.shape {
                    CutShape::Box { min, max } => format!("{},{}", vector(min), vector(max)),
                    shape => cut_text(Cut::filled(shape)),
                };
                write!(f, "crop {shape}{}", optional("", (!cut.is_filled).then_some("open")))
            }
            Self::Fix(MeshFix::Simplify(TriangleBudget::Share(share))) => write!(f, "simplify {share}"),
            Self::Fix(MeshFix::Simplify(TriangleBudget::Count(count))) => {
                write!(f, "simplify {count} triangles")
            }
            Self::Instance => write!(f, "instance"),
            Self::SelectSameShape => write!(f, "select-same-shape"),
            Self::SelectFaces(lists) => {
                write!(
                    f,
                    "select-faces {}",
                    lists.iter().map(FaceNumbers::to_string).collect::<Vec<_>>().join(" and ")
                )
            }
            Self::SpreadFaces(Spread::Parts) => write!(f, "spread-faces parts"),
            Self::SpreadFaces(Spread::FlatRegions(degrees)) => write!(f, "spread-faces flat {degrees}"),
            Self::SpreadFaces(Spread::Grow) => write!(f, "spread-faces grow"),
            Self::SpreadFaces(Spread::Shrink) => write!(f, "spread-faces shrink"),
            Self::SpreadFaces(Spread::Invert) => write!(f, "spread-faces invert"),
            Self::Faces(FaceStep::Delete) => write!(f, "delete-faces"),
            Self::Faces(FaceStep::Separate) => write!(f, "separate-faces"),
            Self::Faces(FaceStep::Flip) => write!(f, "flip-faces"),
            Self::Faces(FaceStep::Material(name)) => write!(f, "face-material {name}"),
            Self::Faces(FaceStep::NewMaterial(name)) => write!(f, "new-face-material {}", quote(name)),
        }
    }
}
