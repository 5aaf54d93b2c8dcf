//! Puts a skinned mesh where its skeleton holds it at the moment that is shown.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use pluck_model::geometry::{inverse_of, normal_matrix};
use rustc_hash::FxHashMap;

use super::prim_at::PrimAt;
use super::transform::world_of;

pub(super) const JOINT_INDICES: &str = "primvars:skel:jointIndices";

/// What moves the points of one mesh, in the mesh's own space.
pub(super) struct Skinning {
    /// One for each point, or one for all.
    moves: Vec<DAffine3>,
}

impl Skinning {
    /// `bound` is the mesh or the ancestor that has the joint indices. `None` if the binding is faulty.
    pub(super) fn of(mesh: &PrimAt, bound: &PrimAt) -> Option<Self> {
        let skeleton = nearest_target(mesh, "skel:skeleton")?;
        let names = skeleton.texts("joints");
        let mut joints = joint_moves(&skeleton, &names)?;
        let own_order = bound.texts("skel:joints");
        if !own_order.is_empty() {
            let places = places_of(&names);
            let named =
                |name: &String| places.get(&**name).map_or(DAffine3::IDENTITY, |&place| joints[place]);
            joints = own_order.iter().map(named).collect();
        }

        let to_bind_pose = bound.matrices("primvars:skel:geomBindTransform").pop().unwrap_or_default();
        let to_mesh = inverse_of(&world_of(mesh))? * world_of(&skeleton);
        let (indices, weights) = (bound.indices(JOINT_INDICES), bound.numbers("primvars:skel:jointWeights"));
        if indices.is_empty() || indices.len() != weights.len() {
            return None;
        }
        let per_point = bound.element_size(JOINT_INDICES);
        let moves = indices.chunks(per_point).zip(weights.chunks(per_point)).map(|(indices, weights)| {
            let mut blend = DAffine3::ZERO;
            for (&index, &weight) in indices.iter().zip(weights) {
                let joint = joints.get(index as usize)?;
                blend.matrix3 += joint.matrix3 * weight;
                blend.translation += joint.translation * weight;
            }
            let has_weight = blend.matrix3 != DMat3::ZERO;
            Some(to_mesh * if has_weight { blend * to_bind_pose } else { to_bind_pose })
        });
        Some(Self { moves: moves.collect::<Option<_>>()? })
    }

    pub(super) fn fits(&self, point_count: usize) -> bool {
        self.moves.len() == 1 || self.moves.len() == point_count
    }

    pub(super) fn moved_point(&self, point: usize, position: DVec3) -> DVec3 {
        self.move_of(point).transform_point3(position)
    }

    pub(super) fn moved_normal(&self, point: usize, normal: DVec3) -> DVec3 {
        (normal_matrix(&self.move_of(point).matrix3) * normal).normalize_or_zero()
    }

    fn move_of(&self, point: usize) -> &DAffine3 {
        self.moves.get(point).unwrap_or(&self.moves[0])
    }
}

/// For each joint, the move from where it was bound to where it is, in the skeleton's space.
fn joint_moves(skeleton: &PrimAt, names: &[String]) -> Option<Vec<DAffine3>> {
    let (bound, places) = (skeleton.matrices("bindTransforms"), places_of(names));
    let mut locals: Vec<_> = skeleton.matrices("restTransforms").into_iter().map(Some).collect();
    locals.resize(names.len(), None);
    if let Some(animation) = nearest_target(skeleton, "skel:animationSource") {
        let (turns, scales) = (animation.rotations("rotations"), animation.vectors("scales"));
        let moved = animation.texts("joints").into_iter().zip(animation.vectors("translations"));
        for (index, (name, translation)) in moved.enumerate() {
            let Some(&place) = places.get(&*name) else { continue };
            let scale = scales.get(index).copied().unwrap_or(DVec3::ONE);
            let turn = turns.get(index).copied().unwrap_or(DQuat::IDENTITY);
            locals[place] = Some(DAffine3::from_scale_rotation_translation(scale, turn, translation));
        }
    }

    // A joint's name is its path, and parents come before their children.
    let mut poses = Vec::<DAffine3>::with_capacity(names.len());
    for (index, name) in names.iter().enumerate() {
        let parent = name.rmatch_indices('/').find_map(|(end, _)| poses.get(*places.get(&name[..end])?));
        let posed = locals[index].map(|local| parent.copied().unwrap_or_default() * local);
        poses.push(posed.or(bound.get(index).copied())?);
    }
    poses.iter().enumerate().map(|(index, pose)| Some(*pose * inverse_of(bound.get(index)?)?)).collect()
}

fn places_of(names: &[String]) -> FxHashMap<&str, usize> {
    names.iter().map(String::as_str).zip(0..).collect()
}

/// Bindings are inherited.
fn nearest_target(prim: &PrimAt, relationship: &str) -> Option<PrimAt> {
    prim.and_ancestors().find_map(|bound| bound.targets(relationship).pop()).map(|path| prim.at(path))
}
