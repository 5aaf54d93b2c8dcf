//! What edits do for skinned meshes, which lie wherever their joints put them.

use glam::DAffine3;
use pluck_model::component::{MorphWeights, Skin};
use rustc_hash::FxHashMap;

use crate::scene::{Edit, IdSet, NodeId, Scene};

/// `moves`, which are in world space, with the same for the joints of each mesh that they move.
pub(super) fn with_joints(scene: &Scene, moves: Vec<(NodeId, DAffine3)>) -> Vec<(NodeId, DAffine3)> {
    let mut deltas: FxHashMap<_, _> = moves.iter().copied().collect();
    let mut added = Vec::new();
    for (id, skin) in scene.skins() {
        let Some(&delta) = scene.self_and_ancestors(id).find_map(|id| deltas.get(&id)) else { continue };
        added.extend(scene.joints_of(&skin).map(|joint| (joint, delta)));
    }
    if added.is_empty() {
        return moves;
    }
    for (joint, delta) in added {
        deltas.entry(joint).or_insert(delta);
    }
    let moved: IdSet = deltas.keys().copied().collect();
    scene.outermost(&moved).into_iter().map(|id| (id, deltas[&id])).collect()
}

/// Makes each mesh that has lost a joint an ordinary one, in the pose that it had.
pub(in crate::document) fn freeze_broken(scene: &Scene) -> Vec<Edit> {
    let (mut shapes, mut components) = (Vec::new(), Vec::new());
    for (id, skin) in scene.skins() {
        if skin.joints().iter().all(|&joint| scene.has_joint(joint)) {
            continue;
        }
        shapes.extend(scene.shape(id).map(|shape| (id, Some(shape.with_mesh(shape.mesh.frozen())))));
        components.push((id, without_deformers(scene, id)));
    }
    if components.is_empty() { Vec::new() } else { vec![Edit::Shapes(shapes), Edit::Components(components)] }
}

pub(super) fn without_deformers(scene: &Scene, id: NodeId) -> pluck_model::component::Components {
    let mut components = scene.components(id);
    components.remove::<Skin>();
    components.remove::<MorphWeights>();
    components
}
