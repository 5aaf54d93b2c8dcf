//! Changing the materials of objects.

use std::sync::Arc;

use pluck_model::asset::{Material, MaterialChange, Remainder, Shape, SharedAssets};
use pluck_model::model::ProblemKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Plan, Planned};
use crate::document::{Document, Refusal, SceneProblem};
use crate::scene::{Edit, IdSet, NodeId, Scene};

/// `replacement` is asked once for each distinct material, so what was shared stays shared.
pub(super) fn swap(
    scene: &Scene,
    nodes: Vec<NodeId>,
    replacement: impl Fn(&Arc<Material>) -> Option<Arc<Material>>,
) -> [Edit; 1] {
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
    [Edit::Shapes(changes)]
}

impl Document {
    /// Changes the materials in `only` where `nodes` use them. Their other users keep the old ones.
    pub fn plan_material_change(
        &self,
        nodes: Vec<NodeId>,
        only: &[Arc<Material>],
        change: &MaterialChange,
    ) -> Planned {
        if matches!(change, MaterialChange::Name(name) if name.trim().is_empty()) {
            return Err(Refusal::EmptyName);
        }
        let only: FxHashSet<_> = only.iter().map(Arc::as_ptr).collect();
        let changed = |old: &Arc<Material>| {
            if !only.contains(&Arc::as_ptr(old)) {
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
            matches!(change, MaterialChange::Map(..)).then(|| problems_after(self, &nodes, changed));
        Ok(Plan { problems, ..self.plan(change.label(), swap(self.scene(), nodes, changed)) })
    }

    /// Gives the selection one material.
    pub fn plan_material(&self, material: Arc<Material>) -> Planned {
        let nodes = self.scene.subtrees(&self.tops()?);
        Ok(self.plan("Assign material", swap(self.scene(), nodes, |_| Some(material.clone()))))
    }

    /// Switches the whole scene to the material variant of this name, or with `None` to its default.
    pub fn plan_variant(&self, name: Option<&str>) -> Planned {
        let switched = |old: &Arc<Material>| old.switched_to(name).map(Arc::new);
        Ok(self.plan("Switch variant", swap(self.scene(), self.scene.nodes(), switched)))
    }

    /// Swaps old materials for new ones throughout the scene, after textures were located.
    pub fn plan_found_textures(&self, pairs: &[(Arc<Material>, Arc<Material>)]) -> Planned {
        let repaired: FxHashMap<_, _> = pairs.iter().map(|(old, new)| (Arc::as_ptr(old), new)).collect();
        let replacement = |old: &Arc<Material>| repaired.get(&Arc::as_ptr(old)).copied().cloned();
        let nodes = self.scene.nodes();
        let problems = Some(problems_after(self, &nodes, replacement));
        Ok(Plan { problems, ..self.plan("Locate textures", swap(self.scene(), nodes, replacement)) })
    }

    /// Makes one of the materials that differ only in their names. The first in the hierarchy stays.
    pub fn plan_merge_materials(&self) -> Plan {
        let scene = self.scene();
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
        self.plan("Merge materials", swap(scene, scene.nodes(), |old| merged.get(&Arc::as_ptr(old)).cloned()))
    }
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
