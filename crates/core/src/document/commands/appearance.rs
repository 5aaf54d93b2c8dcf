//! Commands that change materials, eyes and locks.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Plan;
use crate::asset::{Material, Shape};
use crate::document::{Document, SceneProblem};
use crate::model::ProblemKind;
use crate::scene::{Edit, Flags, NodeId, Scene};

pub(super) fn flag(scene: &Scene, ids: Vec<NodeId>, change: impl Fn(&mut Flags)) -> Plan {
    let changes = ids.into_iter().filter_map(|id| {
        let mut flags = scene.flags(id);
        change(&mut flags);
        (flags != scene.flags(id)).then_some((id, flags))
    });
    Plan::of([Edit::Flags(changes.collect())])
}

/// `replacement` is asked once for each distinct material, so what was shared stays shared.
pub(super) fn swap(
    scene: &Scene,
    nodes: Vec<NodeId>,
    replacement: impl Fn(&Arc<Material>) -> Option<Arc<Material>>,
) -> Plan {
    let (mut answers, mut changes) = (FxHashMap::default(), Vec::new());
    scene.for_objects(nodes, |id, shape, _| {
        let materials = shape.materials.iter().map(|old| {
            answers
                .entry(Arc::as_ptr(old))
                .or_insert_with(|| replacement(old).unwrap_or_else(|| old.clone()))
                .clone()
        });
        let new = Shape { mesh: shape.mesh.clone(), materials: materials.collect() };
        if !new.materials.iter().zip(&shape.materials).all(|(new, old)| Arc::ptr_eq(new, old)) {
            changes.push((id, Some(new)));
        }
    });
    Plan::of([Edit::Shapes(changes)])
}

pub(super) fn alter(
    scene: &Scene,
    nodes: Vec<NodeId>,
    only: Option<Arc<Material>>,
    change: impl Fn(&mut Material),
) -> Plan {
    swap(scene, nodes, |old| {
        let mut new =
            Material::clone(Some(old).filter(|old| only.as_ref().is_none_or(|only| Arc::ptr_eq(only, old)))?);
        change(&mut new);
        if new == **old {
            return None;
        }
        if new.name.is_empty() {
            new.name = "Custom".into();
        }
        Some(Arc::new(new))
    })
}

pub(super) fn repair(document: &Document, pairs: &[(Arc<Material>, Arc<Material>)]) -> Plan {
    let repaired: FxHashMap<_, _> = pairs.iter().map(|(old, new)| (Arc::as_ptr(old), new)).collect();
    let maps = pairs.iter().flat_map(|(old, new)| old.maps().zip(new.maps()));
    let found: Vec<_> = maps
        .filter(|(old, new)| old.image.is_none() && new.image.is_some())
        .map(|(old, _)| &old.path)
        .collect();
    let is_solved = |SceneProblem { problem, .. }: &SceneProblem| {
        problem.kind == ProblemKind::MissingTexture
            && found.iter().any(|path| problem.message.contains(&format!(" {path} ")))
    };
    let scene = document.scene();
    Plan {
        problems: Some(document.problems().iter().filter(|problem| !is_solved(problem)).cloned().collect()),
        ..swap(scene, scene.nodes(), |old| repaired.get(&Arc::as_ptr(old)).copied().cloned())
    }
}
