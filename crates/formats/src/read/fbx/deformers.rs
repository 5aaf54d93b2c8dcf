//! Skins and blend shapes.

use glam::DAffine3;

use super::{affine, vector};
use crate::lists::KeyedList;
use crate::read::rigging::{Rigging, in_between_weights};

/// The first skin is the one that counts.
pub(super) fn skin_of(mesh: &ufbx::Mesh) -> Option<&ufbx::SkinDeformer> {
    mesh.skin_deformers
        .first()
        .map(|skin| &**skin)
        .filter(|skin| skin.clusters.iter().any(|own| own.bone_node.is_some()))
}

/// A joint, as the file names it.
pub(super) struct StatedJoint<'a> {
    pub bone: &'a ufbx::Node,
    pub inverse_bind: DAffine3,
}

/// The joints of a skin, and for each cluster the number of its joint. A bone is listed once.
pub(super) fn joints_of(skin: &ufbx::SkinDeformer) -> (Vec<StatedJoint<'_>>, Vec<Option<usize>>) {
    let mut joints = KeyedList::default();
    let mut numbers = Vec::new();
    for cluster in &skin.clusters {
        numbers.push(cluster.bone_node.as_deref().map(|bone| {
            let inverse_bind = affine(&cluster.geometry_to_bone);
            joints.index_with(bone.element.typed_id, |_| StatedJoint { bone, inverse_bind })
        }));
    }
    (joints.values, numbers)
}

/// Whether some vertex has no joint. It stays with the mesh's own node, which is then the last joint.
pub(super) fn add_skin(skin: &ufbx::SkinDeformer, position_count: usize, rigging: &mut Rigging) -> bool {
    let (joints, numbers) = joints_of(skin);
    rigging.start_skin(position_count);
    for (position, vertex) in skin.vertices.iter().enumerate() {
        for weight in skin.weights.iter().skip(vertex.weight_begin as usize).take(vertex.num_weights as usize)
        {
            if let Some(&Some(joint)) = numbers.get(weight.cluster_index as usize) {
                rigging.add_influence(position, joint, weight.weight);
            }
        }
    }
    rigging.dual_shares = skin.vertices.iter().map(|vertex| vertex.dq_weight as f32).collect();
    rigging.tie_the_rest_to(joints.len())
}

/// The sliders of a mesh's blend shapes. Each shape of each, in-betweens too, is a morph target.
pub(super) fn sliders_of(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels)
}

/// `transform` is baked in.
pub(super) fn add_targets(mesh: &ufbx::Mesh, transform: &DAffine3, rigging: &mut Rigging) {
    for shape in sliders_of(mesh).flat_map(|slider| &slider.keyframes).map(|key| &key.shape) {
        let offsets = shape.offset_vertices.iter().zip(&shape.position_offsets).enumerate();
        let weighted = offsets.map(|(index, (&position, &offset))| {
            let weight = shape.offset_weights.get(index).copied().unwrap_or(1.0);
            (position, transform.transform_vector3(vector(offset) * weight).as_vec3())
        });
        rigging.targets.push(weighted.collect());
    }
}

pub(super) fn target_names(mesh: &ufbx::Mesh) -> Vec<String> {
    let mut names = Vec::new();
    for slider in sliders_of(mesh) {
        // Maya puts the deformer's name in front.
        let name = slider.element.name.rsplit_once('.').filter(|(_, own)| own.parse::<u32>().is_err());
        let name = name.map_or(&*slider.element.name, |(_, own)| own);
        for key in &slider.keyframes {
            let is_in_between = slider.keyframes.len() > 1 && key.target_weight != 1.0;
            names.push(if is_in_between {
                format!("{name} at {:.0}%", key.target_weight * 100.0)
            } else {
                name.into()
            });
        }
    }
    names
}

/// One for each morph target. `value_of` gives a slider's value, which is 1 at its end.
pub(super) fn weights(mesh: &ufbx::Mesh, value_of: impl Fn(&ufbx::BlendChannel) -> f64) -> Vec<f64> {
    let of_slider = |slider: &ufbx::BlendChannel| {
        let stops: Vec<_> = slider.keyframes.iter().map(|key| key.target_weight).collect();
        in_between_weights(&stops, value_of(slider))
    };
    sliders_of(mesh).flat_map(of_slider).collect()
}
