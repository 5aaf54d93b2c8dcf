//! What has changed between two versions of a scene, in any two formats.

mod findings;
mod groups;
mod looks;
mod values;
mod version;

pub use values::Value;

use glam::DVec3;
use rayon::prelude::*;

use self::groups::Groups;
use self::version::{Abilities, Version};
use super::frames::{Frame, file_of};
use crate::compare::{self, Difference, Pair, Relation};
use crate::finding::Finding;
use crate::format::Progress;
use crate::model::Model;
use crate::text::{counted, grouped};
use crate::units::{Lengths, System};

/// Differences are worked out piece by piece, and ghosts kept, for this many triangles in all.
const MOST_DETAILED: usize = 300_000;

#[derive(Clone, Default)]
pub struct DiffOptions {
    /// The default is a ten-thousandth of the scene's size, and at most a millimetre.
    pub tolerance: Option<f64>,
    /// Whether it is the old version whose unit and place count, and not the new one.
    pub is_scene_old: bool,
    /// Whether to find the pieces of surfaces that differ, which findings show.
    pub with_pieces: bool,
    /// If the two are one scene before and after a reload: the indices, old and new, of the nodes that it kept.
    pub kept: Option<Vec<[usize; 2]>>,
}

impl DiffOptions {
    /// `kept` is [`Reloaded::kept`](crate::model::Reloaded).
    pub fn of_reload(kept: &[Option<usize>]) -> Self {
        let kept = kept.iter().enumerate().filter_map(|(new, old)| Some([(*old)?, new])).collect();
        Self { with_pieces: true, kept: Some(kept), ..Self::default() }
    }
}

pub struct Diff {
    pub changes: Vec<Change>,
    /// The move that most objects share. It is no change of any of them.
    pub shift: Option<DVec3>,
    pub tolerance: f64,
    /// How many objects have no change.
    pub unchanged: usize,
    /// What a reader must know of the files as wholes.
    pub notes: Vec<String>,
    /// Whether the two differ in size by the factor between two units, and no format explains that.
    is_rescaled: bool,
    versions: [Version; 2],
    is_scene_old: bool,
}

pub struct Change {
    /// Indices into the old and the new model.
    pub nodes: [Option<usize>; 2],
    /// Such as `moved`, as in [`Finding::COLOURS`].
    pub kinds: Vec<&'static str>,
    pub relation: Relation,
    /// For one that is reshaped.
    pub difference: Option<Box<Difference>>,
    /// Names, groups, materials and properties, as they were and are.
    pub values: Vec<Value>,
}

impl Diff {
    /// `None` if the work was cancelled.
    pub fn between(models: [Model; 2], options: &DiffOptions, progress: &Progress) -> Option<Self> {
        let is_reload = options.kept.is_some();
        let able = Abilities::of(&models, is_reload);
        let own = usize::from(!options.is_scene_old);
        let (mut versions, mut notes) = Version::both(models, &able);
        let frame = if is_reload {
            Frame::stated(&versions[0].model, &versions[1].model)
        } else {
            versions[1 - own].frame_for(&versions[own])
        };
        versions[1 - own].transform(frame.transform);
        notes.extend(frame.note(file_of(&versions[1 - own].model)));
        let are_units_stated = versions.iter().all(|version| version.model.metres_per_unit.is_some());

        let size = versions.iter().map(|version| version.bounds().diagonal()).fold(0.0, f64::max);
        let millimetre = versions[own].model.metres_per_unit.map_or(f64::INFINITY, |metres| 1e-3 / metres);
        let tolerance = options
            .tolerance
            .unwrap_or((size * 1e-4).min(millimetre))
            .max(size * 1e-12)
            .max(f64::MIN_POSITIVE);
        let known = options.kept.iter().flatten().filter_map(|&[old, new]| {
            Some(Pair {
                old: versions[0].nodes.binary_search(&old).ok()?,
                new: versions[1].nodes.binary_search(&new).ok()?,
                is_guess: false,
            })
        });
        let candidates = [&versions[0].candidates[..], &versions[1].candidates[..]];
        let found = compare::compare(candidates, &known.collect::<Vec<_>>(), tolerance, progress)?;

        let mut diff = Self {
            changes: Vec::new(),
            shift: found.shift,
            tolerance,
            unchanged: 0,
            notes,
            is_rescaled: frame.factor != 1.0 && (able.is_one_format || are_units_stated),
            versions,
            is_scene_old: options.is_scene_old,
        };
        diff.list_changes(&found.pairs, &able);
        diff.measure_differences(options.with_pieces, progress);
        let has_enough = diff.versions.iter().all(|version| version.nodes.len() >= 3);
        if has_enough && !is_reload && found.pairs.iter().all(|&(_, relation)| relation == Relation::Reshaped)
        {
            diff.notes.push(
                "no object has kept its shape, so the files don't seem to be versions of one scene".into(),
            );
        }
        (!progress.is_cancelled()).then_some(diff)
    }

    fn list_changes(&mut self, pairs: &[(Pair, Relation)], able: &Abilities) {
        let [old, new] = &self.versions;
        let nodes_of = |pair: &Pair| [old.nodes[pair.old], new.nodes[pair.new]];
        let groups = Groups::of([&old.model, &new.model], pairs.iter().map(|(pair, _)| nodes_of(pair)), able);
        let materials = looks::Materials::of([&old.model, &new.model], able);
        let change_of = |&(pair, relation): &(Pair, Relation)| {
            let nodes = nodes_of(&pair);
            let mut change = Change::of(nodes.map(Some), relation);
            if able.names {
                change.note("renamed", values::names([&old.model, &new.model], nodes, able));
            }
            change.note("regrouped", groups.move_of(nodes));
            let placed = [&old.candidates[pair.old], &new.candidates[pair.new]];
            change.note("repainted", materials.changes(nodes, placed, relation));
            if able.properties {
                change.note("properties", values::properties([&old.model, &new.model], nodes));
            }
            if able.is_one_format {
                change.note("properties", values::settings([&old.model, &new.model], nodes));
            }
            (!change.kinds.is_empty()).then_some(change)
        };
        let mut changes: Vec<_> = pairs.par_iter().filter_map(change_of).collect();
        let unchanged = pairs.len() - changes.len();
        changes.extend(groups.changes(able));

        let mut is_paired = self.versions.each_ref().map(|version| vec![false; version.nodes.len()]);
        for (pair, _) in pairs {
            is_paired[0][pair.old] = true;
            is_paired[1][pair.new] = true;
        }
        let alone = |side: usize| {
            self.versions[side].nodes.iter().zip(&is_paired[side]).filter(|(_, is_paired)| !**is_paired)
        };
        changes.extend(alone(1).map(|(&node, _)| Change::of([None, Some(node)], Relation::Same)));
        changes.extend(alone(0).map(|(&node, _)| Change::of([Some(node), None], Relation::Same)));
        let rank =
            |change: &Change| Finding::COLOURS.iter().position(|(kind, _)| change.kinds.contains(kind));
        changes.sort_by_cached_key(|change| (rank(change), change.nodes[1], change.nodes[0]));
        self.changes = changes;
        self.unchanged = unchanged;
    }

    fn measure_differences(&mut self, with_pieces: bool, progress: &Progress) {
        let (mut budget, mut reshaped) = (if with_pieces { MOST_DETAILED } else { 0 }, Vec::new());
        for change in self.changes.iter_mut().filter(|change| change.relation == Relation::Reshaped) {
            let [Some(mut old), Some(mut new)] =
                [0, 1].map(|side| self.versions[side].placed(change.nodes[side]?))
            else {
                continue;
            };
            let shift = self.shift.unwrap_or_default();
            if self.is_scene_old {
                new.world.translation -= shift
            } else {
                old.world.translation += shift
            }
            // One large mesh gets its pieces, since they are mostly few.
            let has_pieces = budget > 0;
            budget =
                budget.saturating_sub(2 * (old.mesh.primitive_count() + new.mesh.primitive_count()) as usize);
            reshaped.push((change, [old, new], has_pieces));
        }
        reshaped.into_par_iter().filter(|_| !progress.is_cancelled()).for_each(
            |(change, [old, new], has_pieces)| {
                change.difference =
                    Some(Box::new(Difference::between([&old, &new], self.tolerance, has_pieces, progress)));
            },
        );
    }

    /// The old and the new one, both in the unit of the one that counts.
    pub fn models(&self) -> [&Model; 2] {
        self.versions.each_ref().map(|version| &version.model)
    }

    /// The version that counts, and the other one, laid over it.
    pub fn into_models(self) -> (Model, Model) {
        let shift = self.shift_to_scene();
        let [old, new] = self.versions.map(|version| version.model);
        let (own, mut other) = if self.is_scene_old { (old, new) } else { (new, old) };
        other.transform_roots(glam::DAffine3::from_translation(shift));
        (own, other)
    }

    /// What lays the other version over the one that counts.
    fn shift_to_scene(&self) -> DVec3 {
        self.shift.unwrap_or_default() * if self.is_scene_old { -1.0 } else { 1.0 }
    }

    pub fn has_found_anything(&self) -> bool {
        !self.changes.is_empty() || self.shift.is_some() || self.is_rescaled
    }

    pub fn lengths(&self) -> Lengths {
        Lengths::new(self.models()[usize::from(!self.is_scene_old)].metres_per_unit, System::Scene)
    }

    /// Such as `2 added, 1 moved; 80 objects unchanged`.
    pub fn summary(&self) -> String {
        let count = |kind: &str| self.changes.iter().filter(|change| change.kinds.contains(&kind)).count();
        let counts =
            Finding::COLOURS.iter().map(|&(kind, _)| (kind, count(kind))).filter(|&(_, count)| count > 0);
        let words = |(kind, count)| {
            let kind = if kind == "properties" { "with other properties" } else { kind };
            format!("{} {kind}", grouped(count))
        };
        let mut summary = counts.map(words).collect::<Vec<_>>().join(", ");
        if summary.is_empty() {
            summary = "No object has changed".into();
        } else {
            summary += &format!("; {} unchanged", counted(self.unchanged, "object"));
        }
        if let Some(shift) = self.shift {
            let parts = shift.to_array().map(|part| {
                self.lengths().length(if part.abs() < self.tolerance / 2.0 { 0.0 } else { part })
            });
            summary += &format!(". The whole is shifted by {}", parts.join(", "));
        }
        summary
    }
}

impl Change {
    fn of(nodes: [Option<usize>; 2], relation: Relation) -> Self {
        let kind = match (nodes, relation) {
            ([None, _], _) => Some("added"),
            ([_, None], _) => Some("removed"),
            (_, Relation::Moved { .. }) => Some("moved"),
            (_, Relation::Reshaped) => Some("reshaped"),
            (_, Relation::Same) => None,
        };
        Self { nodes, kinds: Vec::from_iter(kind), relation, difference: None, values: Vec::new() }
    }

    fn note(&mut self, kind: &'static str, values: impl IntoIterator<Item = Value>) {
        let before = self.values.len();
        self.values.extend(values);
        if self.values.len() > before && !self.kinds.contains(&kind) {
            self.kinds.push(kind);
        }
    }

    /// How far it has moved, or how far its surfaces are apart.
    pub fn amount(&self) -> Option<f64> {
        match self.relation {
            Relation::Moved { by, .. } => Some(by.length()),
            _ => self.difference.as_ref().map(|difference| difference.distance),
        }
    }

    /// Such as `moved 0.015 m, renamed`.
    pub fn text(&self, lengths: Lengths) -> String {
        let words =
            |&kind: &&str| match (kind, self.relation, self.amount().map(|amount| lengths.length(amount))) {
                ("moved", Relation::Moved { degrees, by }, Some(amount)) if degrees >= 0.005 => {
                    let turned = format!("turned {}°", (degrees * 100.0).round() / 100.0);
                    if by.length() * lengths.factor < 1e-4 {
                        turned
                    } else {
                        format!("moved {amount} and {turned}")
                    }
                }
                ("moved", _, Some(amount)) => format!("moved {amount}"),
                ("reshaped", _, Some(amount)) => format!("reshaped by up to {amount}"),
                ("properties", ..) => "other properties".into(),
                _ => kind.to_owned(),
            };
        self.kinds.iter().map(words).collect::<Vec<_>>().join(", ")
    }
}
