//! Changes as findings, with the ghosts of what the other version has.

use glam::{DAffine3, DVec3};

use super::{Change, Diff, MOST_DETAILED};
use crate::camera::ObjectColors;
use crate::compare::Relation;
use crate::component::{FindingKind, Findings};
use crate::finding::{Finding, Place, Subject, Triangles};
use crate::findings::frames::file_of;
use crate::findings::{open_finding, subject_at, with_ids, with_surroundings};
use crate::geometry::Aabb;
use crate::text::sentence;

impl Diff {
    /// Subjects have the ids of the nodes of the version that counts.
    pub fn findings(&self) -> Findings {
        let mut budget = MOST_DETAILED;
        let whole = self.versions[usize::from(!self.is_scene_old)].bounds();
        let findings =
            self.changes.iter().map(|change| self.finding_of(change, whole, &mut budget)).collect();
        let [old, new] = self.models().map(file_of);
        let other = [old, new][usize::from(self.is_scene_old)];
        let sentences =
            [format!("From {old} to {new}: {}", self.summary())].into_iter().chain(self.notes.clone());
        let sentences =
            sentences.map(|note| if note.starts_with(other) { note + "." } else { sentence(&note) });
        Findings {
            kind: FindingKind::Change,
            summary: sentences.collect::<Vec<_>>().join(" "),
            list: with_ids(FindingKind::Change, findings),
            tolerance: self.tolerance,
            ..Findings::default()
        }
    }

    /// For the nodes of the version that doesn't count, by their ids.
    pub fn colours_of_other(&self) -> ObjectColors {
        let side = usize::from(self.is_scene_old);
        let colour_of = |change: &Change| {
            let (_, colour) = Finding::COLOURS.into_iter().find(|(kind, _)| change.kinds.contains(kind))?;
            Some((self.models()[side].nodes[change.nodes[side]?].id?, colour))
        };
        self.changes.iter().filter_map(colour_of).collect()
    }

    fn finding_of(&self, change: &Change, whole: Aabb, budget: &mut usize) -> Finding {
        let own = usize::from(!self.is_scene_old);
        let subject = |side: usize| {
            let (model, index) = (&self.versions[side].model, change.nodes[side]?);
            let named = subject_at(&model.path(index), model.nodes[index].components.get());
            Some(Subject { node: model.nodes[index].id.filter(|_| side == own), is_old: side == 0, ..named })
        };
        let subjects: Vec<_> = [1, 0].into_iter().filter_map(subject).collect();
        let title = format!("{}: {}", subjects[0].name, change.text(self.lengths()));
        let mut finding = open_finding(title, &change.kinds, subjects);
        finding.description = change.values.iter().map(|value| value.text()).collect::<Vec<_>>().join("\n");
        finding.amount = change.amount();

        let laid_over = DAffine3::from_translation(self.shift_to_scene());
        let bounds_of = |side: usize| {
            let bounds = self.versions[side].bounds_within(change.nodes[side]?);
            Some(if side == own { bounds } else { bounds.transformed(&laid_over) })
        };
        let mut bounds: Aabb = [0, 1].into_iter().filter_map(bounds_of).collect();
        let (mut point, mut from) = (bounds_of(own).unwrap_or(bounds).center(), DVec3::ZERO);
        let mut keep = |triangles: &[[DVec3; 3]]| {
            let kept = if triangles.len() <= *budget { triangles } else { &[] };
            *budget -= kept.len();
            Triangles::of(kept)
        };
        if let Some(difference) = &change.difference {
            finding.ghost = keep(&difference.pieces[1 - own]);
            finding.marks = keep(&difference.pieces[own]);
            point = difference.point;
            if !difference.bounds().is_empty() && difference.bounds().diagonal() < bounds.diagonal() / 4.0 {
                bounds = with_surroundings(difference.bounds(), bounds).grown(difference.bounds().diagonal());
                from = difference.facing();
            }
        } else if change.nodes[own].is_none() || matches!(change.relation, Relation::Moved { .. }) {
            let other = change.nodes[1 - own].and_then(|node| self.versions[1 - own].placed(node));
            if let Some(mut other) =
                other.filter(|other| other.mesh.triangle_count() as usize <= MOST_DETAILED)
            {
                other.world = laid_over * other.world;
                finding.ghost = keep(&Vec::from_iter(other.triangles()));
            }
        }
        let around = with_surroundings(bounds, if bounds.diagonal() > 0.0 { Aabb::EMPTY } else { whole });
        finding.place = (!bounds.is_empty()).then(|| Place::new(point, around, from));
        finding
    }
}
