//! The part of a scene that an export gets.

use pluck_model::component::GltfFile;
use pluck_model::model::Model;

use super::{IdSet, NodeId, NodeView, Scene};

impl Scene {
    /// What an export writes: the visible ones among `objects`, under their ancestors.
    ///
    /// It also holds the joints that those need and, if they are among `objects`, cameras, lights,
    /// colliders, empty nodes and what a glTF file itself hid.
    pub fn visible_part(&self, objects: &[NodeId]) -> Model {
        let mut wanted = self.exported_among(&objects.iter().copied().collect());
        let chosen: IdSet = wanted.iter().copied().collect();
        for (_, skin) in self.skins().into_iter().filter(|&(id, _)| chosen.contains(id)) {
            wanted.extend(self.joints_of(&skin));
        }
        let ids = self.with_ancestors(wanted);
        let mut model = self.model_of(&ids);
        for (node, id) in model.nodes.iter_mut().zip(ids) {
            node.shape.take_if(|_| !chosen.contains(id));
        }
        model
    }

    fn exported_among(&self, candidates: &IdSet) -> Vec<NodeId> {
        let mut exported = Vec::new();
        // For each ancestor of the node at hand, whether it is part of a glTF file.
        let mut in_gltf_file = Vec::new();
        self.walk_nodes(|NodeView { id, depth, shape, placement, has_children, .. }| {
            if placement.flags.hidden && self.flags(id).hidden && !self.components(id).is_hidden_by_file() {
                return false;
            }
            if has_children || shape.is_none() {
                in_gltf_file.truncate(depth as usize);
                in_gltf_file.push(in_gltf_file.last() == Some(&true) || self.has::<GltfFile>(id));
            }
            let counts = match shape {
                Some(_) if !placement.flags.hidden => placement.visible,
                _ if self.set_aside.as_ref().is_some_and(|aside| aside.contains(id)) => false,
                Some(_) => true,
                None if in_gltf_file.last() == Some(&true) || !self.components(id).is_empty() => true,
                None => {
                    !has_children
                        && !self.is_annotation(id)
                        && !self.origin(id).is_some_and(|origin| origin.is_root())
                }
            };
            if counts && candidates.contains(id) {
                exported.push(id);
            }
            true
        });
        exported
    }
}
