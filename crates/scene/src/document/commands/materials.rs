//! Commands that change the materials of objects.

use std::sync::Arc;

use pluck_model::asset::{Material, MaterialChange, Remainder, Shape, SharedAssets};
use pluck_model::model::ProblemKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Plan;
use crate::document::{Document, Refusal, SceneProblem};
use crate::scene::{Edit, IdSet, NodeId, Scene};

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

/// Changes the materials in `only`, or all that `nodes` use.
pub(super) fn alter(
    document: &Document,
    nodes: Vec<NodeId>,
    only: Option<&[Arc<Material>]>,
    change: &MaterialChange,
) -> Result<Plan, Refusal> {
    if matches!(change, MaterialChange::Name(name) if name.trim().is_empty()) {
        return Err(Refusal::EmptyName);
    }
    let only: Option<FxHashSet<_>> = only.map(|only| only.iter().map(Arc::as_ptr).collect());
    let changed = |old: &Arc<Material>| {
        if only.as_ref().is_some_and(|only| !only.contains(&Arc::as_ptr(old))) {
            return None;
        }
        let mut new = Material::clone(old);
        new.change(change);
        if new == **old {
            return None;
        }
        if new.name.is_empty() {
            new.change(&MaterialChange::Name("Custom".into()));
        }
        Some(Arc::new(new))
    };
    let problems =
        matches!(change, MaterialChange::Map(..)).then(|| problems_after(document, &nodes, changed));
    Ok(Plan { problems, ..swap(document.scene(), nodes, changed) })
}

pub(super) fn repair(document: &Document, pairs: &[(Arc<Material>, Arc<Material>)]) -> Plan {
    let repaired: FxHashMap<_, _> = pairs.iter().map(|(old, new)| (Arc::as_ptr(old), new)).collect();
    let replacement = |old: &Arc<Material>| repaired.get(&Arc::as_ptr(old)).copied().cloned();
    let nodes = document.scene().nodes();
    Plan {
        problems: Some(problems_after(document, &nodes, replacement)),
        ..swap(document.scene(), nodes, replacement)
    }
}

/// Of materials that are the same, the first in the hierarchy stays.
pub(super) fn merge(scene: &Scene) -> Result<Plan, Refusal> {
    let (mut shared, mut firsts, mut merged) =
        (SharedAssets::default(), FxHashMap::default(), FxHashMap::default());
    for material in
        scene.materials_of(&scene.nodes()).into_iter().filter(|material| !material.name.is_empty())
    {
        let look = shared.material(&Arc::new(without_names(&material)));
        let first = firsts.entry(Arc::as_ptr(&look)).or_insert_with(|| material.clone());
        if !Arc::ptr_eq(first, &material) {
            merged.insert(Arc::as_ptr(&material), first.clone());
        }
    }
    if merged.is_empty() {
        return Err(Refusal::NothingToMerge);
    }
    Ok(swap(scene, scene.nodes(), |old| merged.get(&Arc::as_ptr(old)).cloned()))
}

fn without_names(material: &Material) -> Material {
    let mut copy = Material { name: String::new(), ..material.clone() };
    // Colours that have been edited since no longer tell two materials apart.
    if let Remainder::Phong(stated) = &mut copy.remainder {
        stated.color = [0.0; 3];
        stated.emission = [0.0; 3];
    }
    for map in &mut copy.maps {
        if let Some(image) = &map.image {
            map.path = image.digest().to_string();
        }
    }
    copy
}

/// The problems, less those of textures that are no longer missing once `nodes` use other materials.
fn problems_after(
    document: &Document,
    nodes: &[NodeId],
    replacement: impl Fn(&Arc<Material>) -> Option<Arc<Material>>,
) -> Arc<[SceneProblem]> {
    let (scene, changed) = (document.scene(), nodes.iter().copied().collect::<IdSet>());
    let missing = |material: &Material| -> Vec<_> {
        material.maps.iter().filter(|map| map.image.is_none()).map(|map| map.path.clone()).collect()
    };
    let used = scene.materials_of(nodes);
    let mut found: FxHashSet<_> = used.iter().flat_map(|material| missing(material)).collect();
    let others: Vec<_> = scene.nodes().into_iter().filter(|&id| !changed.contains(id)).collect();
    let afterwards =
        used.into_iter().map(|old| replacement(&old).unwrap_or(old)).chain(scene.materials_of(&others));
    for path in afterwards.flat_map(|material| missing(&material)) {
        found.remove(&path);
    }
    let is_solved = |SceneProblem { problem, .. }: &SceneProblem| {
        problem.kind == ProblemKind::MissingTexture
            && found.iter().any(|path| problem.message.contains(&format!(" {path} ")))
    };
    document.problems().iter().filter(|problem| !is_solved(problem)).cloned().collect()
}
