//! A mesh in the pose that its morph targets and joints give it.
//!
//! To all who read it, it is an ordinary mesh, so picking and measuring need know nothing of poses. Its
//! vertices are worked out when they are first read. A clip that only plays never reads them.

use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DMat3, DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::mesh::Form;
use super::{Array, CornerIndices, Deformers, Mesh, MeshData, Reach};
use crate::geometry::{Aabb, normal_matrix};

/// What deforms a mesh.
#[derive(Clone, Debug, Default)]
pub struct Pose {
    /// One for each morph target.
    pub weights: Vec<f32>,
    /// For each joint, the transform from the mesh at rest to the space of the mesh's node.
    pub joints: Vec<DAffine3>,
    /// How the node is turned and stretched in the world. Dual quaternions are mixed there, where joints are rigid.
    pub world: DMat3,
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
    loose_bounds: Aabb,
    form: OnceLock<Form>,
}

impl Posed {
    pub(super) fn form(&self) -> &Form {
        self.form.get_or_init(|| self.rest.form().with_data(deformed(self.rest.data(), &self.pose)))
    }
}

impl Mesh {
    /// The mesh before its morph targets and joints deformed it.
    pub fn at_rest(self: &Arc<Self>) -> &Arc<Self> {
        self.posed.as_ref().map_or(self, |posed| &posed.rest)
    }

    pub(super) fn rest(&self) -> &Self {
        self.posed.as_ref().map_or(self, |posed| &posed.rest)
    }

    pub fn is_posed(&self) -> bool {
        self.posed.is_some()
    }

    pub fn pose(&self) -> Option<&Pose> {
        self.posed.as_ref().map(|posed| &posed.pose)
    }

    /// Whether its vertices have been worked out.
    pub fn has_vertices(&self) -> bool {
        self.posed.as_ref().is_none_or(|posed| posed.form.get().is_some())
    }

    /// Holds [`Self::bounds`], and is known without working out a pose's vertices.
    pub fn loose_bounds(&self) -> Aabb {
        self.posed.as_ref().map_or_else(|| self.bounds(), |posed| posed.loose_bounds)
    }

    /// The first call takes time in line with the number of vertices.
    pub fn reach(&self) -> &Reach {
        let rest = self.rest();
        rest.reach.get_or_init(|| Box::new(Reach::of(rest.data())))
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
        let loose_bounds = rest.reach().bounds_in(&pose);
        // A pose that sends vertices out of range is not shown.
        if !(MeshData::is_in_range(loose_bounds.min) && MeshData::is_in_range(loose_bounds.max)) {
            return rest.clone();
        }
        Arc::new(rest.in_posed_form(Posed { rest: rest.clone(), pose, loose_bounds, form: OnceLock::new() }))
    }

    /// A mesh that looks as this one does now, and can no longer be deformed.
    pub fn frozen(self: &Arc<Self>) -> Arc<Self> {
        Self::new(self.data().without_deformers()).map_or_else(|_| self.clone(), Arc::new)
    }
}

fn deformed(rest: &MeshData, pose: &Pose) -> MeshData {
    let (deformers, count, mut data) = (Deformers::of(rest), rest.positions.len(), rest.without_deformers());
    let offsets = deformers.offsets(count, &pose.weights);
    let transforms = deformers.transforms(count, pose);
    for ((position, offset), transform) in data.positions.iter_mut().zip(&offsets).zip(&transforms) {
        let moved = transform.transform_point3(*position + offset.position.as_dvec3());
        *position = if moved.is_finite() { moved } else { *position };
    }
    let mut turn = |normal: usize, vertex: usize| {
        let morphed = (rest.normals[normal] + offsets[vertex].normal).as_dvec3();
        data.normals[normal] =
            (normal_matrix(&transforms[vertex].matrix3) * morphed).normalize_or_zero().as_vec3();
    };
    match &rest.corner_normals {
        CornerIndices::None => {}
        CornerIndices::SameAsPosition => (0..count).for_each(|vertex| turn(vertex, vertex)),
        // A normal that several positions share turns with the last of them.
        CornerIndices::Own(normals) => {
            let corners =
                normals.iter().zip(&rest.corners).filter(|&(&normal, _)| normal != CornerIndices::ABSENT);
            corners.for_each(|(&normal, &vertex)| turn(normal as usize, vertex as usize));
        }
    }
    if let Some(tangents) = data.tangents_mut() {
        let all = tangents.values.chunks_exact_mut(4).zip(&transforms);
        for (tangent, transform) in all.filter(|(tangent, _)| tangent[0] != Array::ABSENT) {
            let turned = transform.matrix3 * Vec3::from_slice(tangent).as_dvec3();
            turned.normalize_or(DVec3::X).as_vec3().write_to_slice(tangent);
        }
    }
    data
}
