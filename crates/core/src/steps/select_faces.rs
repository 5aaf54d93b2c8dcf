//! Selecting faces and points of the selected objects by their numbers.

use std::fmt::{self, Display, Formatter};
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::face_set::FaceSet;
use crate::format::printable;
use crate::objects::Objects;
use crate::pick::ObjectFaces;
use crate::step::prelude::*;
use crate::syntax;
use crate::text::{counted, grouped};

/// One list for all selected objects, or one for each in hierarchy order.
pub struct SelectFaces(pub Vec<FaceNumbers>);

/// Faces and points of one object, counted from 0.
pub struct FaceNumbers {
    pub faces: Vec<RangeInclusive<u32>>,
    pub points: Vec<RangeInclusive<u32>>,
}

pub(super) const FORMS: &[Form] = &[Form::new("select-faces NUMBERS [points NUMBERS] [and ...]", parse)
    .summary("Select faces and points, counted from 0: one list for all selected objects, or one for each")
    .example("select-faces 0,4-7")];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    let mut lists = Vec::new();
    while lists.is_empty() || words.keyword("and") {
        let faces = ranges(words)?;
        lists.push(FaceNumbers { faces, points: words.after("points", ranges)?.unwrap_or_default() });
    }
    Ok(SelectFaces(lists).into())
}

fn ranges(words: &mut Arguments) -> Parsed<Vec<RangeInclusive<u32>>> {
    words.next("numbers from 0 without spaces, as in 0,4-7, or the word none", |word| {
        if word.is("none") { Some(Vec::new()) } else { syntax::ranges(&word.text()) }
    })
}

impl Operation for SelectFaces {
    fn line(&self) -> String {
        let lists: Vec<_> = self.0.iter().map(FaceNumbers::to_string).collect();
        format!("select-faces {}", lists.join(" and "))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Objects, Locks::Allowed).pace(Pace::Slow("Selecting faces"))
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        Ok(Effect::default().select_faces(numbered_faces(target, &self.0)?))
    }
}

fn numbered_faces(target: &Target, lists: &[FaceNumbers]) -> Result<Vec<ObjectFaces>> {
    let scene = target.scene();
    let objects = Objects::of(scene, target.selected.objects.iter().copied());
    ensure!(
        lists.len() == 1 || lists.len() == objects.ids.len(),
        "There are {} for {}.",
        counted(lists.len(), "list"),
        counted(objects.ids.len(), "selected object")
    );
    let mut found = Vec::with_capacity(objects.ids.len());
    for ((&object, placed), numbers) in objects.ids.iter().zip(&objects.meshes).zip(lists.iter().cycle()) {
        let expand = |ranges: &[RangeInclusive<u32>], count: usize, noun: &str| -> Result<Vec<u32>> {
            let highest = ranges.iter().map(|range| *range.end()).max();
            if let Some(last) = highest.filter(|&last| last as usize >= count) {
                let name = printable(&scene.name(object)).into_owned();
                bail!("{name} has no {noun} {last}: it has {}, counted from 0.", grouped(count));
            }
            Ok(ranges.iter().cloned().flatten().collect())
        };
        let data = placed.mesh.data();
        let point_count = if data.points.is_empty() { 0 } else { data.positions.len() };
        let faces = expand(&numbers.faces, data.face_count(), "face")?;
        let points = expand(&numbers.points, point_count, "point")?;
        found.push(ObjectFaces { object, set: Arc::new(FaceSet::new(faces, points)) });
    }
    Ok(found)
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
