//! A search for clashes between what two queries find, and its list.

use anyhow::ensure;
use glam::DVec3;

use crate::clash::{self, Clash, ClashKind, Clashes, Search};
use crate::component::{FindingKind, Findings};
use crate::document::Document;
use crate::finding::{Finding, Place};
use crate::findings::{open_finding, subject_of, with_ids};
use crate::format::Progress;
use crate::geometry::Aabb;
use crate::objects::Objects;
use crate::query::Query;
use crate::scene::{IdSet, NodeId, Scene};
use crate::text::{counted, grouped};
use crate::units::Lengths;

#[derive(Clone, Default)]
pub struct ClashRequest {
    /// `None` stands for everything.
    pub sides: [Option<Query>; 2],
    pub clearance: f64,
    /// Overlaps that are shallower are left out.
    pub tolerance: f64,
    pub limit: Option<usize>,
}

pub struct ClashReport {
    /// As they were for the search. Clashes name them by their indices.
    pub objects: Objects,
    pub clashes: Clashes,
    clearance: f64,
    tolerance: f64,
    /// The objects on either side, in the order of their ids.
    searched: Vec<NodeId>,
}

impl ClashRequest {
    /// Returns the work of the search. Hidden objects take no part, and a group stands for all in it.
    pub fn work(
        &self,
        document: &Document,
    ) -> anyhow::Result<impl FnOnce(&Progress) -> ClashReport + Send + use<>> {
        let scene = document.scene();
        let objects = Objects::unhidden(scene, scene.nodes());
        let members = |side: &Option<Query>| {
            let Some(query) = side else { return Ok(Vec::from_iter(0..objects.ids.len())) };
            let found: IdSet = scene.subtrees(&query.find(document).nodes).into_iter().collect();
            let members =
                Vec::from_iter((0..objects.ids.len()).filter(|&index| found.contains(objects.ids[index])));
            ensure!(!members.is_empty(), "The query {query} finds no visible object.");
            Ok(members)
        };
        let sides = [members(&self.sides[0])?, members(&self.sides[1])?];
        let mut searched: Vec<_> = sides.iter().flatten().map(|&index| objects.ids[index]).collect();
        searched.sort();
        searched.dedup();
        let limit = self.limit.unwrap_or(Search::default().limit);
        let search =
            Search { clearance: self.clearance, tolerance: self.tolerance, limit, between: Some(sides) };
        Ok(move |progress: &Progress| ClashReport {
            clashes: clash::find(&objects.meshes, &search, progress),
            clearance: search.clearance,
            tolerance: search.tolerance,
            searched,
            objects,
        })
    }
}

impl ClashReport {
    pub fn summary(&self) -> String {
        let count = self.clashes.list.len();
        let found = counted_clashes(count);
        match (count, self.clashes.is_capped) {
            (_, true) => format!("The search stopped at its limit, with {found}. There may be more"),
            (0, _) => "No clashes".into(),
            _ => found,
        }
    }

    pub fn ids_of(&self, clash: &Clash) -> [NodeId; 2] {
        clash.meshes.map(|index| self.objects.ids[index])
    }

    pub fn findings(&self, document: &Document) -> Findings {
        let (scene, lengths) = (document.scene(), Lengths::of(document));
        let finding = |clash: &Clash| {
            let ids = self.ids_of(clash);
            let subjects = ids.map(|id| subject_of(scene, id));
            let amount = amount_text(clash, lengths).map(|amount| format!(", {amount}"));
            let verb = match kind_word(clash) {
                "inside" => "is inside",
                "near" => "is near",
                verb => verb,
            };
            let title =
                format!("{} {verb} {}{}", subjects[0].name, subjects[1].name, amount.unwrap_or_default());
            let mut finding = open_finding(title, &[kind_word(clash)], subjects.into());
            finding.amount = Some(clash.gap.max(clash.depth));
            // Where the boxes overlap says best where they meet, and the smaller object how much to show round it.
            let [one, other] = ids.map(|id| scene.placement(id).bounds.grown(self.clearance));
            let shared = Aabb { min: one.min.max(other.min), max: one.max.min(other.max) }
                .union(Aabb::of_points([clash.point]));
            let margin = one.diagonal().min(other.diagonal()) * 0.2;
            finding.place = Some(Place::new(clash.point, shared.grown(margin), DVec3::ZERO));
            finding
        };
        Findings {
            kind: FindingKind::Clash,
            summary: format!("{} among {}", self.summary(), counted(self.searched.len(), "object")),
            list: with_ids(FindingKind::Clash, self.clashes.list.iter().map(finding).collect()),
            tolerance: self.tolerance,
            ..Findings::default()
        }
    }

    /// Whether the search would have found a clash of these objects, if there were one. Those that have
    /// gone clash no longer.
    pub fn could_find(&self, finding: &Finding, scene: &Scene) -> bool {
        let mut nodes =
            finding.subjects.iter().filter_map(|subject| subject.node.filter(|&node| scene.contains(node)));
        !self.clashes.is_capped && nodes.all(|node| self.searched.binary_search(&node).is_ok())
    }
}

pub fn counted_clashes(count: usize) -> String {
    if count == 1 { "1 clash".into() } else { format!("{} clashes", grouped(count)) }
}

/// Such as `0.03 m deep` or `gap 0.1 m`.
pub fn amount_text(clash: &Clash, lengths: Lengths) -> Option<String> {
    match clash.kind {
        ClashKind::Near => (clash.gap > 0.0).then(|| format!("gap {}", lengths.length(clash.gap))),
        _ => Some(format!("{} deep", lengths.length(clash.depth))),
    }
}

/// What the first does to the second.
pub fn kind_word(clash: &Clash) -> &'static str {
    match clash.kind {
        ClashKind::Inside => "inside",
        ClashKind::Contains => "contains",
        ClashKind::Near if clash.gap == 0.0 => "touches",
        ClashKind::Near => "near",
        _ => "overlaps",
    }
}
