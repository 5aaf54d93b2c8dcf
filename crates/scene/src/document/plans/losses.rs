//! What an edit of the selection must drop beside what it is for, so that the user can be told first.
//!
//! Each sentence names the first node that it concerns.

use pluck_model::asset::{Attribute, CornerIndices, MeshData};
use pluck_model::component::{Animation, GltfNode, Properties, Skin};

use super::hierarchy::is_more_than_a_group;
use super::join;
use crate::document::Document;
use crate::scene::{IdSet, NodeId, Scene};

impl Document {
    pub fn losses_of_crop(&self) -> Vec<String> {
        let posed = self.scene.objects_where(self.selected_subtrees(), |shape, _| shape.mesh.is_posed());
        let text = "If it is cut, {} is fixed in its pose, and loses its skin and morph targets.";
        Vec::from_iter(sentence(self.scene(), posed.into_iter(), text))
    }

    pub fn losses_of_new_normals(&self) -> Vec<String> {
        let (scene, objects) = (self.scene(), self.selected_subtrees());
        let with = |has: fn(&MeshData) -> bool| {
            having(scene, &objects, move |data| !data.corners.is_empty() && has(data))
        };
        let follows_normals = |data: &MeshData| {
            Attribute::find(&data.attributes, "TANGENT").is_some()
                || data.morph_targets.iter().any(|target| Attribute::find(target, "NORMAL").is_some())
        };
        let tangents = "The tangents of {}, and any normals of its morph targets, are dropped.";
        let strokes = with(|data| has_strokes(data) && !data.normals.is_empty());
        let sentences = [
            sentence(scene, with(follows_normals), tangents),
            sentence(scene, strokes, "The normals of the lines and points of {} are dropped."),
        ];
        sentences.into_iter().flatten().collect()
    }

    pub fn losses_of_delete(&self) -> Vec<String> {
        let scene = self.scene();
        let skins = scene.skins();
        if skins.is_empty() {
            return Vec::new();
        }
        let gone: IdSet = self.selected_subtrees().into_iter().collect();
        let broken = skins.iter().filter(|(id, skin)| {
            !gone.contains(*id) && skin.joints().iter().any(|&joint| gone.contains(joint))
        });
        let text = "The skin of {} loses a joint, so the mesh is fixed in its pose.";
        Vec::from_iter(sentence(scene, broken.map(|&(id, _)| id), text))
    }

    pub fn losses_of_ungroup(&self) -> Vec<String> {
        let (scene, tops) = (self.scene(), self.selected_tops());
        let joints = scene.joints();
        let groups = || tops.iter().copied().filter(|&id| !scene.children(Some(id)).is_empty());
        let animated = groups().filter(|&id| scene.has::<Animation>(id));
        let removed = groups().filter(|&id| !is_more_than_a_group(scene, id, &joints));
        let described = removed.filter(|&id| scene.has::<Properties>(id));
        let sentences = [
            sentence(scene, animated, "What was in {} no longer follows its animation."),
            sentence(scene, described, "The properties of {} are dropped."),
        ];
        sentences.into_iter().flatten().collect()
    }

    /// Of making a solid or a union, which one object is enough for.
    pub fn losses_of_merging(&self) -> Vec<String> {
        let losses = self.losses_of_join();
        if losses.is_empty() { self.losses_of_crop() } else { losses }
    }

    pub fn losses_of_join(&self) -> Vec<String> {
        let scene = self.scene();
        let objects = scene.objects_where(self.selected_subtrees(), |_, placement| placement.visible);
        let Some(target) = join::target_among(self, &objects) else { return Vec::new() };
        let merged = || objects.iter().copied().filter(|&id| id != target);
        let mut movers = rustc_hash::FxHashMap::default();
        for id in self.selected_subtrees() {
            let known = |id: NodeId| {
                let own = scene.component::<Animation>(id).map(|_| Some(id));
                own.or_else(|| movers.get(&id).copied())
            };
            let nearest = scene.self_and_ancestors(id).find_map(known).flatten();
            movers.insert(id, nearest);
        }
        let mover = |id: NodeId| movers[&id];
        let (own_mover, own_properties) = (mover(target), scene.component::<Properties>(target));
        let has_other_properties = |&id: &NodeId| {
            scene.component::<Properties>(id).is_some_and(|properties| Some(properties) != own_properties)
        };
        let loses_details = |&id: &NodeId| {
            scene.component::<GltfNode>(id).is_some_and(|details| {
                !details.primitives.is_empty() || (details.has_custom_data() && id != target)
            })
        };
        let skinned = objects.iter().copied().filter(|&id| scene.has::<Skin>(id));
        let morphed = having(scene, &objects, |data| !data.morph_targets.is_empty());
        let animated = merged().filter(|&id| mover(id) != own_mover);
        let detailed = objects.iter().copied().filter(loses_details);
        let strokes = losing_stroke_attributes(scene, &objects);
        let sentences = [
            sentence(scene, skinned, "The skin of {} is dropped, and the mesh is fixed in its pose."),
            sentence(scene, morphed, "The morph targets of {} are dropped."),
            sentence(scene, animated, "The animation of {} gives way to that of the joined object."),
            sentence(scene, merged().filter(has_other_properties), "The properties of {} are dropped."),
            sentence(scene, detailed, "The extras and extensions of the mesh of {} are dropped."),
            sentence(scene, strokes, "The lines and points of {} lose their normals or texture coordinates."),
        ];
        sentences.into_iter().flatten().collect()
    }
}

/// Those of `ids` whose mesh at rest passes `test`.
fn having(scene: &Scene, ids: &[NodeId], test: impl Fn(&MeshData) -> bool) -> std::vec::IntoIter<NodeId> {
    scene.objects_where(ids.iter().copied(), |shape, _| test(shape.mesh.at_rest().data())).into_iter()
}

fn has_strokes(data: &MeshData) -> bool {
    !data.lines.is_empty() || !data.points.is_empty()
}

/// Lines and points have normals and texture coordinates only in a mesh that has one for each position.
fn losing_stroke_attributes(scene: &Scene, objects: &[NodeId]) -> impl Iterator<Item = NodeId> {
    let per_position = |data: &MeshData| {
        [&data.corner_normals, &data.corner_uvs].map(|indices| *indices == CornerIndices::SameAsPosition)
    };
    let all_have =
        [0, 1].map(|kind| having(scene, objects, |data| per_position(data)[kind]).len() == objects.len());
    having(scene, objects, |data| {
        has_strokes(data) && (0..2).any(|kind| per_position(data)[kind] && !all_have[kind])
    })
}

/// `text` with the nodes in place of `{}`, unless there are none.
fn sentence(scene: &Scene, mut nodes: impl Iterator<Item = NodeId>, text: &str) -> Option<String> {
    let first = scene.name(nodes.next()?);
    let subject = match nodes.count() {
        0 => first.to_string(),
        more => format!("{first} and {more} more"),
    };
    Some(text.replacen("{}", &subject, 1))
}
