//! A search for clashes between what two queries find, and its list.

use std::sync::Arc;

use anyhow::ensure;

use crate::clash::{self, Clash, ClashKind, Clashes, Search};
use crate::document::Document;
use crate::format::Progress;
use crate::list::{csv_of, number_cell};
use crate::objects::Objects;
use crate::query::Query;
use crate::scene::{IdSet, NodeId, Scene};
use crate::text::grouped;

#[derive(Clone, Default)]
pub struct ClashRequest {
    /// `None` stands for everything.
    pub sides: [Option<Query>; 2],
    pub clearance: f64,
    pub limit: Option<usize>,
}

pub struct ClashReport {
    /// As they were for the search. Clashes name them by their indices.
    pub objects: Objects,
    pub clashes: Clashes,
    pub clearance: f64,
}

impl ClashRequest {
    /// Returns the work of the search. Hidden objects take no part, and a group stands for all in it.
    pub fn work(
        &self,
        document: &Document,
    ) -> anyhow::Result<impl FnOnce(&Progress) -> ClashReport + Send + use<>> {
        let scene = document.scene();
        let objects = Objects::filtered(scene, scene.nodes(), |placement| !placement.flags.hidden);
        let members = |side: &Option<Query>| {
            let Some(query) = side else { return Ok(Vec::from_iter(0..objects.ids.len())) };
            let found: IdSet = scene.subtrees(&query.find(document).nodes).into_iter().collect();
            let members =
                Vec::from_iter((0..objects.ids.len()).filter(|&index| found.contains(objects.ids[index])));
            ensure!(!members.is_empty(), "The query {query} finds no visible object.");
            Ok(members)
        };
        let mut search = Search::default();
        (search.clearance, search.limit) = (self.clearance, self.limit.unwrap_or(search.limit));
        search.between = Some([members(&self.sides[0])?, members(&self.sides[1])?]);
        Ok(move |progress: &Progress| ClashReport {
            clashes: clash::find(&objects.meshes, &search, progress),
            clearance: search.clearance,
            objects,
        })
    }
}

impl ClashReport {
    pub fn summary(&self) -> String {
        let count = self.clashes.list.len();
        let found = if count == 1 { "1 clash".into() } else { format!("{} clashes", grouped(count)) };
        match (count, self.clashes.is_capped) {
            (_, true) => format!("The search stopped at its limit, with {found}. There may be more"),
            (0, _) => "No clashes".into(),
            _ => found,
        }
    }

    pub fn ids_of(&self, clash: &Clash) -> [NodeId; 2] {
        clash.meshes.map(|index| self.objects.ids[index])
    }

    /// Whether both of its objects still have the meshes and the places that they had.
    pub fn is_current(&self, clash: &Clash, scene: &Scene) -> bool {
        clash.meshes.iter().all(|&index| {
            let (id, then) = (self.objects.ids[index], &self.objects.meshes[index]);
            scene.contains(id)
                && scene.placement(id).world == then.world
                && scene.shape(id).is_some_and(|shape| Arc::ptr_eq(&shape.mesh, &then.mesh))
        })
    }

    /// Returns the work of writing those whose objects are still there.
    pub fn csv(&self, scene: &Scene) -> impl FnOnce() -> anyhow::Result<Vec<u8>> + Send + use<> {
        let row = |clash: &Clash| {
            let [first, second] = self.ids_of(clash).map(|id| Some(id).filter(|&id| scene.contains(id)));
            Some((*clash, [scene.path(first?), scene.path(second?)]))
        };
        let rows: Vec<_> = self.clashes.list.iter().filter_map(row).collect();
        move || {
            let headings = ["first", "second", "kind", "gap", "x", "y", "z", "first_path", "second_path"];
            let cells = rows.into_iter().map(|(clash, paths)| {
                let names =
                    paths.each_ref().map(|path| path.last().map(|name| name.to_string()).unwrap_or_default());
                let numbers = [clash.gap, clash.point.x, clash.point.y, clash.point.z].map(number_cell);
                names
                    .into_iter()
                    .chain([kind_word(&clash).into()])
                    .chain(numbers)
                    .chain(paths.map(|path| path.join("/")))
                    .collect()
            });
            csv_of(headings.map(String::from).into(), cells)
        }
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
