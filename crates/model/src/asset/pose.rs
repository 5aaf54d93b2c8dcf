//! Morph targets and skinning, worked out once on the CPU.
//!
//! The result is an ordinary mesh, so drawing, picking and measuring need know nothing of either.
//! It remembers the mesh at rest, which is what a project or a glTF export holds.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::{Array, Attribute, CornerIndices, Mesh, MeshData};
use crate::geometry::normal_matrix;

/// What deforms a mesh.
#[derive(Clone, Debug, Default)]
pub struct Pose {
    /// One for each morph target.
    pub weights: Vec<f32>,
    /// For each joint, the transform from the mesh at rest to the space of the mesh's node.
    pub joints: Vec<DAffine3>,
}

impl Pose {
    fn changes_nothing(&self) -> bool {
        self.joints.is_empty() && self.weights.iter().all(|&weight| weight == 0.0)
    }

    /// A figure that moves as a whole keeps its pose, but for rounding.
    fn is_same_as(&self, other: &Self, size: f64) -> bool {
        let is_same_joint = |(ours, theirs): (&DAffine3, &DAffine3)| {
            let tolerance = 1e-8 * ours.matrix3.x_axis.length();
            ours.matrix3.abs_diff_eq(theirs.matrix3, tolerance)
                && ours.translation.abs_diff_eq(theirs.translation, tolerance * size)
        };
        self.weights == other.weights
            && self.joints.len() == other.joints.len()
            && self.joints.iter().zip(&other.joints).all(is_same_joint)
    }
}

/// Poses meshes. Nodes that share a mesh and its morph weights share the result too.
#[derive(Default)]
pub struct Poser {
    morphed: FxHashMap<MorphKey, Arc<Mesh>>,
}

#[derive(PartialEq, Eq, Hash)]
struct MorphKey {
    rest: *const Mesh,
    weights: Vec<u32>,
}

impl Poser {
    /// `None` if that is the pose that `mesh` has.
    pub fn pose(&mut self, mesh: &Arc<Mesh>, pose: Pose) -> Option<Arc<Mesh>> {
        if mesh.has_pose(&pose) {
            return None;
        }
        if !pose.joints.is_empty() {
            return Some(mesh.in_pose(pose));
        }
        let weights = pose.weights.iter().map(|weight| weight.to_bits()).collect();
        let key = MorphKey { rest: Arc::as_ptr(mesh.at_rest()), weights };
        Some(self.morphed.entry(key).or_insert_with(|| mesh.in_pose(pose)).clone())
    }
}

#[derive(Debug)]
pub(super) struct Posed {
    pub rest: Arc<Mesh>,
    pose: Pose,
}

impl Mesh {
    /// The mesh before its morph targets and joints deformed it.
    pub fn at_rest(self: &Arc<Self>) -> &Arc<Self> {
        self.posed.as_ref().map_or(self, |posed| &posed.rest)
    }

    pub fn is_posed(&self) -> bool {
        self.posed.is_some()
    }

    fn has_pose(&self, pose: &Pose) -> bool {
        match &self.posed {
            Some(posed) => posed.pose.is_same_as(pose, posed.rest.bounds().diagonal()),
            None => pose.changes_nothing(),
        }
    }

    fn in_pose(self: &Arc<Self>, pose: Pose) -> Arc<Self> {
        let rest = self.at_rest();
        if pose.changes_nothing() {
            return rest.clone();
        }
        let mut data = rest.data().without_deformers();
        morph(&mut data, &rest.data().morph_targets, &pose.weights);
        skin(&mut data, &rest.data().attributes, &pose.joints);
        // A pose that sends vertices out of range is not shown.
        let Ok(mut mesh) = Self::new(data) else { return rest.clone() };
        mesh.posed = Some(Box::new(Posed { rest: rest.clone(), pose }));
        Arc::new(mesh)
    }

    /// A mesh that looks as this one does now, and can no longer be deformed.
    pub fn frozen(self: &Arc<Self>) -> Arc<Self> {
        Self::new(self.data().without_deformers()).map_or_else(|_| self.clone(), Arc::new)
    }
}

fn morph(data: &mut MeshData, targets: &[Vec<Attribute>], weights: &[f32]) {
    for (target, &weight) in targets.iter().zip(weights).filter(|&(_, &weight)| weight != 0.0) {
        let offset = |name: &str| {
            let offsets = Attribute::find(target, name).filter(|offsets| offsets.width == 3);
            move |index| {
                offsets.and_then(|offsets| offsets.get(index)).map_or(Vec3::ZERO, Vec3::from_slice) * weight
            }
        };
        let (moves, turns) = (offset("POSITION"), offset("NORMAL"));
        for (index, position) in data.positions.iter_mut().enumerate() {
            *position += moves(index).as_dvec3();
        }
        if data.corner_normals == CornerIndices::SameAsPosition {
            for (index, normal) in data.normals.iter_mut().enumerate() {
                *normal = (*normal + turns(index)).normalize_or_zero();
            }
        }
    }
}

fn skin(data: &mut MeshData, attributes: &[Attribute], joints: &[DAffine3]) {
    let set = |number: usize| {
        let named = |stem: &str| Attribute::find(attributes, &format!("{stem}_{number}"));
        Some(Influences { joints: named("JOINTS")?, weights: named("WEIGHTS")? })
    };
    let sets: Vec<_> = (0..).map_while(set).collect();
    if joints.is_empty() || sets.is_empty() {
        return;
    }
    let transforms: Vec<_> = (0..data.positions.len()).map(|vertex| blend(&sets, joints, vertex)).collect();
    for (position, transform) in data.positions.iter_mut().zip(&transforms) {
        *position = transform.transform_point3(*position);
    }
    // A normal that several positions share turns with the last of them.
    let at_rest = data.normals.clone();
    for (corner, &position) in data.corners.iter().enumerate() {
        if let Some(index) = data.corner_normals.get(corner, &data.corners).map(|index| index as usize) {
            let turned = normal_matrix(&transforms[position as usize].matrix3) * at_rest[index].as_dvec3();
            data.normals[index] = turned.normalize_or_zero().as_vec3();
        }
    }
    if let Some(tangents) = data.tangents_mut() {
        let present = tangents
            .values
            .chunks_exact_mut(4)
            .zip(&transforms)
            .filter(|(tangent, _)| tangent[0] != Array::ABSENT);
        for (tangent, transform) in present {
            let turned = transform.matrix3 * Vec3::from_slice(tangent).as_dvec3();
            turned.normalize_or(DVec3::X).as_vec3().write_to_slice(tangent);
        }
    }
}

/// Up to four joints for each vertex, and how much each moves it.
struct Influences<'a> {
    joints: &'a Array,
    weights: &'a Array,
}

/// The weighted mean of a vertex's joints. A vertex that has none stays where it is.
fn blend(sets: &[Influences], joints: &[DAffine3], vertex: usize) -> DAffine3 {
    let (mut linear, mut translation, mut total) = (DMat3::ZERO, DVec3::ZERO, 0.0);
    for set in sets {
        let (Some(numbers), Some(weights)) = (set.joints.get(vertex), set.weights.get(vertex)) else {
            continue;
        };
        for (&number, &weight) in numbers.iter().zip(weights) {
            if let Some(joint) = joints.get(number as usize).filter(|_| weight > 0.0) {
                linear += joint.matrix3 * f64::from(weight);
                translation += joint.translation * f64::from(weight);
                total += f64::from(weight);
            }
        }
    }
    if total == 0.0 {
        return DAffine3::IDENTITY;
    }
    DAffine3::from_mat3_translation(linear / total, translation / total)
}
