//! What joints and morph targets do to each vertex of a mesh.

use glam::{DAffine3, DMat3, DQuat, DVec3, Vec3};

use super::{Array, Attribute, MeshData, Pose};
use crate::component::NodeTrs;
use crate::geometry::Aabb;

/// The joints, weights and morph targets of a mesh at rest.
pub struct Deformers<'a> {
    /// Each has up to four joints for each vertex, and how much they move it.
    sets: Vec<[&'a Array; 2]>,
    dual_shares: Option<&'a Array>,
    targets: Vec<Target<'a>>,
}

struct Target<'a> {
    moves: Option<&'a Array>,
    turns: Option<&'a Array>,
}

/// What one morph target adds to one vertex, at full weight.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Offset {
    pub position: Vec3,
    pub normal: Vec3,
}

impl<'a> Deformers<'a> {
    /// The attribute that says how far each vertex follows its joints by dual quaternions, which keep a
    /// twisted limb from thinning. At 0, or without it, their matrices are mixed.
    pub const DUAL_SHARE: &'static str = "_DUAL_QUATERNION_SHARE";

    pub fn of(data: &'a MeshData) -> Self {
        let set = |number: usize| {
            let named = |stem: &str| Attribute::find(&data.attributes, &format!("{stem}_{number}"));
            Some([named("JOINTS")?, named("WEIGHTS")?])
        };
        let target = |target: &'a Vec<Attribute>| {
            let offsets = |name| Attribute::find(target, name).filter(|offsets| offsets.width == 3);
            Target { moves: offsets("POSITION"), turns: offsets("NORMAL") }
        };
        Self {
            sets: (0..).map_while(set).collect(),
            dual_shares: Attribute::find(&data.attributes, Self::DUAL_SHARE),
            targets: data.morph_targets.iter().map(target).collect(),
        }
    }

    pub fn has_joints(&self) -> bool {
        !self.sets.is_empty()
    }

    pub fn has_dual_quaternions(&self) -> bool {
        self.dual_shares.is_some()
    }

    pub fn dual_share(&self, vertex: usize) -> f32 {
        self.dual_shares.and_then(|shares| shares.get(vertex)).map_or(0.0, |share| share[0].clamp(0.0, 1.0))
    }

    /// Those of a vertex's joints that are among the first `joint_count`, with their weights as stated.
    pub fn influences(
        &self,
        vertex: usize,
        joint_count: usize,
    ) -> impl Iterator<Item = (usize, f32)> + Clone {
        let of_set = move |[joints, weights]: &[&'a Array; 2]| {
            joints.get(vertex).unwrap_or_default().iter().zip(weights.get(vertex).unwrap_or_default())
        };
        let all = self.sets.iter().flat_map(of_set).map(|(&joint, &weight)| (joint as usize, weight));
        all.filter(move |&(joint, weight)| joint < joint_count && weight > 0.0)
    }

    pub fn offset(&self, target: usize, vertex: usize) -> Offset {
        let Some(Target { moves, turns }) = self.targets.get(target) else { return Offset::default() };
        let at = |offsets: &Option<&Array>| {
            offsets.and_then(|offsets| offsets.get(vertex)).map_or(Vec3::ZERO, Vec3::from_slice)
        };
        Offset { position: at(moves), normal: at(turns) }
    }

    /// For each of `count` vertices, the sum of its weighted offsets.
    pub(super) fn offsets(&self, count: usize, weights: &[f32]) -> Vec<Offset> {
        let mut sums = vec![Offset::default(); count];
        for (target, &weight) in weights.iter().enumerate().filter(|&(_, &weight)| weight != 0.0) {
            for (vertex, sum) in sums.iter_mut().enumerate() {
                let Offset { position, normal } = self.offset(target, vertex);
                sum.position += position * weight;
                sum.normal += normal * weight;
            }
        }
        sums
    }

    /// For each of `count` vertices, the weighted mean of its joints. One that has none stays where it is.
    pub(super) fn transforms(&self, count: usize, Pose { joints, world, .. }: &Pose) -> Vec<DAffine3> {
        let world = DAffine3::from_mat3(*world);
        let with_duals = joints.iter().filter(|_| self.has_dual_quaternions());
        let duals: Vec<_> = with_duals.map(|&joint| DualQuaternion::of(&(world * joint))).collect();
        let node_from_world = world.inverse();
        let of_vertex = |vertex: usize| {
            let influences =
                self.influences(vertex, joints.len()).map(|(joint, weight)| (joint, weight.into()));
            let total: f64 = influences.clone().map(|(_, weight)| weight).sum();
            if total == 0.0 {
                return DAffine3::IDENTITY;
            }
            let shares = influences.map(|(joint, weight): (_, f64)| (joint, weight / total));
            let linear = mixed(shares.clone().map(|(joint, share)| (joints[joint], share)));
            match f64::from(self.dual_share(vertex)) {
                0.0 => linear,
                share => {
                    let dual = DualQuaternion::mixed(shares.map(|(joint, share)| (duals[joint], share)));
                    mixed([(linear, 1.0 - share), (node_from_world * dual, share)].into_iter())
                }
            }
        };
        (0..count).map(of_vertex).collect()
    }
}

fn mixed(parts: impl Iterator<Item = (DAffine3, f64)>) -> DAffine3 {
    let (mut linear, mut translation) = (DMat3::ZERO, DVec3::ZERO);
    for (part, share) in parts {
        linear += part.matrix3 * share;
        translation += part.translation * share;
    }
    DAffine3::from_mat3_translation(linear, translation)
}

/// A turn and a move in a form that can be mixed without shrinking, and the scale that comes before them.
#[derive(Clone, Copy)]
pub struct DualQuaternion {
    pub real: DQuat,
    pub dual: DQuat,
    pub scale: DVec3,
}

impl DualQuaternion {
    pub fn of(transform: &DAffine3) -> Self {
        let NodeTrs { translation, rotation, scale } =
            NodeTrs::of(transform, None, f64::INFINITY).unwrap_or(NodeTrs::IDENTITY);
        Self { real: rotation, dual: DQuat::from_vec4(translation.extend(0.0) / 2.0) * rotation, scale }
    }

    fn mixed(parts: impl Iterator<Item = (Self, f64)>) -> DAffine3 {
        let nothing = DQuat::from_array([0.0; 4]);
        let (mut sum, mut first) = (Self { real: nothing, dual: nothing, scale: DVec3::ZERO }, None);
        for (part, share) in parts {
            // A quaternion and its negative are one turn, so each is taken on the side of the first.
            let signed = share.copysign(first.get_or_insert(part.real).dot(part.real));
            sum.real += part.real * signed;
            sum.dual += part.dual * signed;
            sum.scale += part.scale * share;
        }
        let translation = (sum.dual * sum.real.conjugate()).xyz() * 2.0 / sum.real.length_squared();
        DAffine3::from_scale_rotation_translation(sum.scale, sum.real.normalize(), translation)
    }
}

/// How far a mesh's joints and morph targets reach. It bounds any pose without visiting a vertex.
#[derive(Debug)]
pub struct Reach {
    /// For each joint, the box round the vertices at rest that it moves.
    pub joints: Vec<Aabb>,
    /// The box round the vertices that no joint moves.
    unmoved: Aabb,
    /// For each morph target, the box round its offsets.
    targets: Vec<Aabb>,
    has_dual_quaternions: bool,
}

impl Reach {
    /// Joints have 16-bit numbers.
    pub const MAX_JOINTS: usize = 1 << 16;

    pub(super) fn of(data: &MeshData) -> Self {
        let (deformers, mut joints, mut unmoved) = (Deformers::of(data), Vec::new(), Aabb::EMPTY);
        for (vertex, &position) in data.positions.iter().enumerate() {
            let (point, mut is_moved) = (Aabb::of_points([position]), false);
            for (joint, _) in deformers.influences(vertex, Self::MAX_JOINTS) {
                joints.resize(joints.len().max(joint + 1), Aabb::EMPTY);
                joints[joint] = joints[joint].union(point);
                is_moved = true;
            }
            if !is_moved {
                unmoved = unmoved.union(point);
            }
        }
        let of_target = |target| {
            let offsets = (0..data.positions.len()).map(|vertex| deformers.offset(target, vertex));
            Aabb::of_points(offsets.map(|offset| offset.position.as_dvec3()))
        };
        let targets = (0..data.morph_targets.len()).map(of_target).collect();
        Self { joints, unmoved, targets, has_dual_quaternions: deformers.has_dual_quaternions() }
    }

    /// The longest way that a morph target moves a vertex, or somewhat more.
    pub fn of_target(&self, target: usize) -> f64 {
        self.targets.get(target).map_or(0.0, |offsets| offsets.min.abs().max(offsets.max.abs()).length())
    }

    /// A mixture of transforms puts a vertex between the places that each would give it.
    pub(super) fn bounds_in(&self, pose: &Pose) -> Aabb {
        let (mut down, mut up) = (DVec3::ZERO, DVec3::ZERO);
        for (offsets, &weight) in self.targets.iter().zip(&pose.weights) {
            let (one, other) = (offsets.min * f64::from(weight), offsets.max * f64::from(weight));
            down += one.min(other);
            up += one.max(other);
        }
        let transforms = pose.joints.iter().chain(std::iter::repeat(&DAffine3::IDENTITY));
        let parts = self.joints.iter().zip(transforms).chain([(&self.unmoved, &DAffine3::IDENTITY)]);
        let bounds: Aabb = parts
            .filter(|(part, _)| !part.is_empty())
            .map(|(part, transform)| Aabb { min: part.min + down, max: part.max + up }.transformed(transform))
            .collect();
        // Dual quaternions take a vertex along an arc, which bulges by up to half of its chord.
        if self.has_dual_quaternions { bounds.grown(bounds.diagonal() / 2.0) } else { bounds }
    }
}
