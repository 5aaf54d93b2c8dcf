//! Skinning and morphing on the GPU, while a clip is shown. `passes/mesh/deform.wgsl` reads what this writes.
//!
//! The object's vertices are those of its mesh at rest, and all else is in the table's heap, so that it
//! needs no further buffer or texture. A new pose rewrites only the object's block.
//!
//! | In the heap | Texels |
//! |---|---|
//! | A block for each object | (slot, precedence, start of the weights, start of the dual quaternions); (start of the index, 0, 0, 0); three rows for each joint; the morph weights; if the mesh uses them, its middle, three rows from the world to its node, and (real, dual, scale) for each joint |
//! | An index for each mesh | Where the record of each position starts, for the vertices of its levels of detail |
//! | A record for each position of a mesh | (pairs of joints, offsets, dual share, 0); (joint, weight, joint, weight) for each pair; (position, target) and (normal, 0) for each offset |

use std::sync::{Arc, Weak};

use glam::{DAffine3, DVec3};
use pluck_model::asset::{Deformers, DualQuaternion, Mesh, Offset, Pose};
use rustc_hash::FxHashMap;

use super::Object;
use super::table::{Table, Texel, rows_of};

/// An object that the vertex shader deforms.
#[derive(Clone)]
pub(crate) struct Deformer {
    /// Where its block starts.
    pub(super) block: u32,
    /// Where the record of each position starts.
    pub(super) records: Arc<[u32]>,
    joint_count: usize,
    pub(super) has_dual_quaternions: bool,
}

/// The records in the heap, by the address of their mesh at rest and its number of joints.
#[derive(Default)]
pub(super) struct Records(FxHashMap<(usize, usize), Stored>);

struct Stored {
    /// Keeps the address from being reused.
    _mesh: Weak<Mesh>,
    starts: Arc<[u32]>,
}

pub(super) fn can_deform(mesh: &Mesh) -> bool {
    mesh.is_posed() || !mesh.data().morph_targets.is_empty()
}

fn joint_count(mesh: &Mesh) -> usize {
    mesh.pose().map_or(0, |pose| pose.joints.len())
}

impl Records {
    /// `None` if the heap has no room.
    pub fn of(&mut self, mesh: &Arc<Mesh>, table: &mut Table) -> Option<Arc<[u32]>> {
        let (rest, joint_count) = (mesh.at_rest(), joint_count(mesh));
        let key = (Arc::as_ptr(rest).addr(), joint_count);
        if let Some(stored) = self.0.get(&key) {
            return Some(stored.starts.clone());
        }
        let (texels, starts) = records(rest, joint_count, table.heap_room())?;
        let index_length = starts.len().div_ceil(4);
        let index_start = table.allocate(index_length + texels.len())?;
        let first = index_start + index_length as u32;
        let starts: Arc<[u32]> = starts.into_iter().map(|start| first + start).collect();
        let in_index = |four: &[u32]| [0, 1, 2, 3].map(|place| *four.get(place).unwrap_or(&0) as f32);
        table.write_heap(index_start, &starts.chunks(4).map(in_index).collect::<Vec<_>>());
        table.write_heap(first, &texels);
        self.0.insert(key, Stored { _mesh: Arc::downgrade(rest), starts: starts.clone() });
        Some(starts)
    }
}

fn records(rest: &Mesh, joint_count: usize, room: usize) -> Option<(Vec<Texel>, Vec<u32>)> {
    let (data, mut texels, mut starts) = (rest.data(), Vec::new(), Vec::new());
    let (deformers, mut influences) = (Deformers::of(data), Vec::new());
    for vertex in 0..data.positions.len() {
        influences.clear();
        influences.extend(deformers.influences(vertex, joint_count));
        if influences.is_empty() {
            // The joint after the last stays where it is.
            influences.push((joint_count, 1.0));
        }
        let total: f32 = influences.iter().map(|&(_, weight)| weight).sum();
        let start = texels.len();
        texels.push([influences.len().div_ceil(2) as f32, 0.0, deformers.dual_share(vertex), 0.0]);
        for pair in influences.chunks(2) {
            let [(one, weight), (other, other_weight)] = [pair[0], *pair.get(1).unwrap_or(&(pair[0].0, 0.0))];
            texels.push([one as f32, weight / total, other as f32, other_weight / total]);
        }
        for target in 0..data.morph_targets.len() {
            let offset = deformers.offset(target, vertex);
            if offset != Offset::default() {
                texels.extend(
                    [offset.position.extend(target as f32), offset.normal.extend(0.0)].map(Texel::from),
                );
                texels[start][1] += 1.0;
            }
        }
        starts.push(start as u32);
        if texels.len() > room {
            return None;
        }
    }
    Some((texels, starts))
}

impl Deformer {
    /// `None` if the heap has no room.
    pub(super) fn new(mesh: &Arc<Mesh>, records: Arc<[u32]>, table: &mut Table) -> Option<Self> {
        let data = mesh.at_rest().data();
        let (joint_count, has_dual_quaternions) =
            (joint_count(mesh), Deformers::of(data).has_dual_quaternions());
        let per_joint = if has_dual_quaternions { 6 } else { 3 };
        let block =
            table.allocate(6 + per_joint * (joint_count + 1) + data.morph_targets.len().div_ceil(4))?;
        Some(Self { block, records, joint_count, has_dual_quaternions })
    }

    /// Whether `new` is `old` in another pose.
    pub(super) fn can_show(&self, old: &Arc<Mesh>, new: &Arc<Mesh>) -> bool {
        Arc::ptr_eq(old.at_rest(), new.at_rest()) && joint_count(new) == self.joint_count
    }

    pub(super) fn write_pose(&self, object: &Object, slot: u32, table: &mut Table) {
        let (rest, at_rest) = (object.mesh.at_rest(), Pose::default());
        let pose = object.mesh.pose().unwrap_or(&at_rest);
        // Vertices are measured from the middle of the mesh at rest, and the object's transform starts at its centre.
        let [from_middle, to_center] =
            [rest.bounds().center(), -object.center].map(DAffine3::from_translation);
        let joints = || pose.joints.iter().chain([&DAffine3::IDENTITY]);

        let index_start =
            self.records.first().map_or(0, |first| first - self.records.len().div_ceil(4) as u32);
        let mut texels =
            vec![[slot as f32, rest.precedence() as f32, 0.0, 0.0], [index_start as f32, 0.0, 0.0, 0.0]];
        texels.extend(joints().flat_map(|&joint| rows_of(to_center * joint * from_middle, DVec3::ZERO)));
        texels[0][2] = (self.block as usize + texels.len()) as f32;
        let weight = |target: usize| pose.weights.get(target).copied().unwrap_or(0.0);
        let firsts = (0..rest.data().morph_targets.len()).step_by(4);
        texels.extend(firsts.map(|first| [0, 1, 2, 3].map(|step| weight(first + step))));
        texels[0][3] = (self.block as usize + texels.len()) as f32;
        if self.has_dual_quaternions {
            // How they mix depends on the point that they scale about, so that stays the mesh's origin.
            texels.push(rest.bounds().center().as_vec3().extend(0.0).to_array());
            let world = DAffine3::from_mat3(pose.world);
            texels.extend(rows_of(world.inverse(), DVec3::ZERO));
            for DualQuaternion { real, dual, scale } in
                joints().map(|&joint| DualQuaternion::of(&(world * to_center * joint)))
            {
                texels.extend(
                    [real.into(), dual.into(), scale.extend(0.0)]
                        .map(|own: glam::DVec4| own.as_vec4().to_array()),
                );
            }
        }
        table.write_heap(self.block, &texels);
    }
}
