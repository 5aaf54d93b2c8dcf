//! Making plain meshes of the pose that is shown.

use std::sync::Arc;

use pluck_model::asset::{Material, Shape};
use pluck_model::component::{Animation, GltfNode, Light, MorphWeights, SceneCamera, Skin};
use pluck_model::model::Node;
use rustc_hash::FxHashMap;

use super::{Planned, unlocked};
use crate::document::Document;
use crate::scene::{Edit, Flags, IdSet, NodeId, Scene};

impl Document {
    /// Freezes the figures that the selection is part of, or without one the whole scene. Joints that hold
    /// nothing are removed.
    pub fn plan_freeze(&self) -> Planned {
        let scene = self.scene();
        let ids = self.tops().map_or_else(|_| scene.nodes(), |tops| whole_figures(scene, tops));
        let (mut locals, mut flags, mut components) = (Vec::new(), Vec::new(), Vec::new());
        for &id in &ids {
            let (own, before) = (scene.flags(id), scene.components(id));
            let mut node = Node {
                local: scene.local(id),
                hidden: own.hidden,
                components: before.clone(),
                ..Node::new("", None, None)
            };
            scene.moment().inspect(|&moment| node.fix_at(moment));
            node.components.remove::<Animation>();
            node.components.remove::<Skin>();
            node.components.remove::<MorphWeights>();
            if let Some(mut details) = node.components.get::<GltfNode>().cloned() {
                details.forget_target_names();
                node.components.insert(details);
            }
            if node.components != before {
                locals.push((id, node.local));
                flags.push((id, Flags { hidden: node.hidden, ..own }));
                components.push((id, node.components));
            }
        }
        let shapes = frozen_shapes(scene, &ids);
        let changed = locals.iter().map(|&(id, _)| id).chain(shapes.iter().map(|&(id, _)| id));
        unlocked(scene, &Vec::from_iter(changed))?;
        let gone = bare_joints(scene, &ids);
        let is_gone: IdSet = scene.subtrees(&gone).into_iter().collect();
        let left = self.selection.ids().iter().copied().filter(|&id| !is_gone.contains(id)).collect();
        let edits = [
            Edit::Locals(locals),
            Edit::Flags(flags),
            Edit::Components(components),
            Edit::Shapes(shapes),
            Edit::Detach(gone.clone()),
            Edit::Despawn(gone),
        ];
        Ok(self.plan("Freeze pose", edits).selecting(left))
    }
}

/// `tops` with all that moves them, and all that this moves, in hierarchy order.
fn whole_figures(scene: &Scene, mut tops: Vec<NodeId>) -> Vec<NodeId> {
    let (skins, mut count) = (scene.skins(), 0);
    loop {
        let is_animated = |&id: &NodeId| scene.has::<Animation>(id);
        let movers = scene
            .with_joints(&tops)
            .into_iter()
            .map(|id| scene.ancestors(id).filter(is_animated).last().unwrap_or(id));
        tops = scene.outermost(&movers.collect());
        let all = scene.subtrees(&tops);
        if std::mem::replace(&mut count, all.len()) == all.len() {
            return all;
        }
        let is_in: IdSet = all.into_iter().collect();
        let on_these_joints =
            skins.iter().filter(|(_, skin)| skin.joints.iter().any(|&joint| is_in.contains(joint)));
        tops.extend(on_these_joints.map(|&(id, _)| id));
    }
}

/// What was shared stays shared.
fn frozen_shapes(scene: &Scene, ids: &[NodeId]) -> Vec<(NodeId, Option<Shape>)> {
    let (mut meshes, mut materials, mut shapes) = (FxHashMap::default(), FxHashMap::default(), Vec::new());
    scene.for_objects(ids.iter().copied(), |id, shape, _| {
        let is_deformed = shape.mesh.is_posed() || !shape.mesh.data().morph_targets.is_empty();
        if !is_deformed && shape.materials.iter().all(|material| material.channels.is_empty()) {
            return;
        }
        let mut frozen = shape.clone();
        if is_deformed {
            frozen.mesh =
                meshes.entry(Arc::as_ptr(&shape.mesh)).or_insert_with(|| shape.mesh.frozen()).clone();
        }
        for material in frozen.materials.iter_mut().filter(|material| !material.channels.is_empty()) {
            let shown = || scene.shown_material(material).unwrap_or_else(|| Material::clone(material));
            let still = || Arc::new(Material { channels: Vec::new(), ..shown() });
            *material = materials.entry(Arc::as_ptr(material)).or_insert_with(still).clone();
        }
        shapes.push((id, Some(frozen)));
    });
    shapes
}

/// The outermost bones among `ids` that hold nothing but bones.
fn bare_joints(scene: &Scene, ids: &[NodeId]) -> Vec<NodeId> {
    let (bones, mut bare): (IdSet, _) =
        (scene.bones().iter().map(|bone| bone.joint).collect(), IdSet::default());
    for &id in ids.iter().rev().filter(|&&id| bones.contains(id) && scene.totals().objects > 0) {
        let is_seen = scene.has::<Light>(id) || scene.has::<SceneCamera>(id);
        if !is_seen && scene.children(Some(id)).iter().all(|&child| bare.contains(child)) {
            bare.insert(id);
        }
    }
    scene.outermost(&bare)
}
