//! Joints' weights and morph targets as formats of polygons state them, made into a mesh's attributes.

use glam::{DAffine3, DMat4, Quat, Vec3};
use pluck_model::asset::{
    Array, Attribute, ComponentType, CornerIndices, Deformers, MeshData, Reach, Storage,
};
use pluck_model::component::Skin;
use pluck_model::node_id::NodeId;
use smallvec::SmallVec;

use super::limits::{MAX_INFLUENCES, MAX_MORPH_OFFSETS};
use crate::lists::KeyedList;

/// All lists are by the file's own numbers of the positions.
#[derive(Default)]
pub(super) struct Rigging {
    /// Empty without a skin.
    influences: Vec<SmallVec<[Influence; 4]>>,
    /// See [`Deformers::DUAL_SHARE`]. Empty if all are 0.
    pub dual_shares: Vec<f32>,
    /// For each morph target, the positions that it moves, and how.
    pub targets: Vec<Vec<(u32, Vec3)>>,
}

#[derive(Clone, Copy)]
struct Influence {
    joint: u16,
    weight: f32,
}

/// A joint of a skin that is being read.
#[derive(Clone, Copy)]
pub(super) struct Joint {
    /// An index into the model's nodes.
    pub node: usize,
    /// From the mesh's space to the joint's.
    pub inverse_bind: DAffine3,
}

/// The id of the node with this index.
pub(super) fn id_of(node: usize) -> NodeId {
    NodeId(node as u32 + 1)
}

pub(super) fn skin_of(joints: &[Joint]) -> Skin {
    let matrix = |joint: &Joint| {
        let matrix = DMat4::from(joint.inverse_bind).as_mat4();
        if matrix.is_finite() { matrix } else { glam::Mat4::IDENTITY }.to_cols_array()
    };
    Skin {
        joints: joints.iter().map(|joint| id_of(joint.node)).collect(),
        inverse_binds: Array::of_floats(16, joints.iter().flat_map(matrix).collect()).into(),
        skeleton: None,
        json: Default::default(),
    }
}

impl Rigging {
    pub(super) fn is_empty(&self) -> bool {
        self.influences.is_empty() && self.targets.is_empty()
    }

    /// Call it before [`Self::add_influence`].
    pub(super) fn start_skin(&mut self, position_count: usize) {
        self.influences.resize(position_count, SmallVec::new());
    }

    /// A weight that is not above 0 counts for nothing.
    pub(super) fn add_influence(&mut self, position: usize, joint: usize, weight: f64) {
        let (weight, is_usable) = (weight as f32, joint < Reach::MAX_JOINTS - 1);
        let Some(own) =
            self.influences.get_mut(position).filter(|_| is_usable && (1e-9..1e9).contains(&weight))
        else {
            return;
        };
        match own.iter_mut().take(2 * MAX_INFLUENCES).find(|known| usize::from(known.joint) == joint) {
            Some(known) => known.weight += weight,
            None => own.push(Influence { joint: joint as u16, weight }),
        }
    }

    /// glTF wants a joint for every vertex. This gives `joint` to those without, and says whether there were any.
    pub(super) fn tie_the_rest_to(&mut self, joint: usize) -> bool {
        let mut any = false;
        for own in self.influences.iter_mut().filter(|own| own.is_empty()) {
            own.push(Influence { joint: joint as u16, weight: 1.0 });
            any = true;
        }
        any
    }

    /// What is past a limit is dropped, and named.
    pub(super) fn limit(&mut self, position_count: usize) -> Vec<&'static str> {
        let mut faults = Vec::new();
        if self.influences.iter().any(|own| own.len() > MAX_INFLUENCES) {
            faults.push("a vertex has more than 32 joints, which is the limit; the weakest are left out");
        }
        for own in &mut self.influences {
            // Engines that take only four take the first.
            own.sort_by(|a, b| b.weight.total_cmp(&a.weight));
            own.truncate(MAX_INFLUENCES);
        }
        if self.targets.len().saturating_mul(position_count) > MAX_MORPH_OFFSETS {
            faults.push(
                "its blend shapes times its vertices are past the limit of 100 million; they are left out",
            );
            self.targets.clear();
        }
        faults
    }

    /// `sources` has the file's number for each of the mesh's positions.
    pub(super) fn apply(&self, data: &mut MeshData, mut sources: Vec<u32>) {
        if self.targets.is_empty() {
            part_normals(data);
        } else {
            part_positions(data, &mut sources);
        }
        self.add_influences(data, &sources);
        let at_rest = normals_after(data, |_| Vec3::ZERO);
        let mut stated = vec![Vec3::ZERO; sources.iter().max().map_or(0, |&last| last as usize + 1)];
        for target in &self.targets {
            stated.fill(Vec3::ZERO);
            let sound = target.iter().filter(|(_, offset)| offset.abs().cmplt(Vec3::splat(1e15)).all());
            for &(position, offset) in sound {
                if let Some(sum) = stated.get_mut(position as usize) {
                    *sum += offset;
                }
            }
            let moves: Vec<_> = sources.iter().map(|&source| stated[source as usize]).collect();
            let mut attributes = vec![vectors("POSITION", moves.iter().copied())];
            // These formats state normals only at rest. Each turns as the faces round it do.
            if data.corner_normals == CornerIndices::SameAsPosition {
                let morphed = normals_after(data, |position| moves[position]);
                let turn = |((&normal, &from), &to): ((&Vec3, &Vec3), &Vec3)| {
                    let is_turned = from != to && from != Vec3::ZERO && to != Vec3::ZERO;
                    if is_turned { Quat::from_rotation_arc(from, to) * normal - normal } else { Vec3::ZERO }
                };
                attributes.push(vectors("NORMAL", data.normals.iter().zip(&at_rest).zip(&morphed).map(turn)));
            }
            data.morph_targets.push(attributes);
        }
    }

    fn add_influences(&self, data: &mut MeshData, sources: &[u32]) {
        let of = |&source: &u32| self.influences.get(source as usize).map_or(&[][..], |own| own);
        let most = sources.iter().map(|source| of(source).len()).max().unwrap_or(0);
        for set in 0..most.div_ceil(4) {
            let (mut joints, mut weights) = (Vec::new(), Vec::new());
            for own in sources.iter().map(of) {
                let total: f32 = own.iter().map(|influence| influence.weight).sum();
                for influence in (4 * set..4 * set + 4).map(|place| own.get(place)) {
                    joints.push(influence.map_or(0.0, |influence| influence.joint.into()));
                    weights.push(influence.map_or(0.0, |influence| influence.weight / total));
                }
            }
            let joints = Array { width: 4, storage: Storage::plain(ComponentType::U16), values: joints };
            data.attributes.push(Attribute { name: format!("JOINTS_{set}"), array: joints });
            data.attributes
                .push(Attribute { name: format!("WEIGHTS_{set}"), array: Array::of_floats(4, weights) });
        }
        if most > 0 && self.dual_shares.iter().any(|&share| share > 0.0) {
            let stated = |source: u32| self.dual_shares.get(source as usize).filter(|&&share| share > 0.0);
            let share = |&source: &u32| stated(source).map_or(0.0, |share| share.min(1.0));
            let array = Array::of_floats(1, sources.iter().map(share).collect());
            data.attributes.push(Attribute { name: Deformers::DUAL_SHARE.into(), array });
        }
    }
}

fn vectors(name: &str, vectors: impl Iterator<Item = Vec3>) -> Attribute {
    Attribute { name: name.into(), array: Array::of_vectors::<3>(vectors) }
}

/// Positions that share a normal may turn apart, so each gets its own.
fn part_normals(data: &mut MeshData) {
    let CornerIndices::Own(indices) = &mut data.corner_normals else { return };
    let mut normals = KeyedList::default();
    for (index, &position) in indices.iter_mut().zip(&data.corners) {
        let Some(&normal) = data.normals.get(*index as usize) else { continue };
        *index = normals.index_with((position, normal.to_array().map(f32::to_bits)), |_| normal) as u32;
    }
    data.normals = normals.values;
}

/// A morph target has one normal for each position, so a position is repeated at a crease.
fn part_positions(data: &mut MeshData, sources: &mut Vec<u32>) {
    /// Normals that are nearer than this differ only by an exporter's rounding.
    const SAME: f32 = 0.9999;
    const MOST_COMPARED: usize = 32;
    let indices = match &data.corner_normals {
        CornerIndices::Own(indices) if !indices.contains(&CornerIndices::ABSENT) => indices,
        _ => return part_normals(data),
    };
    let mut variants = vec![SmallVec::<[u32; 2]>::new(); data.positions.len()];
    let mut normals = vec![Vec3::Y; data.positions.len()];
    for (position, &index) in data.corners.iter_mut().zip(indices) {
        let (normal, first) = (data.normals[index as usize], *position as usize);
        let mut known = variants[first].iter().rev().take(MOST_COMPARED);
        if let Some(&variant) = known.find(|&&variant| normals[variant as usize].dot(normal) > SAME) {
            *position = variant;
            continue;
        }
        if !variants[first].is_empty() {
            *position = data.positions.len() as u32;
            data.positions.push(data.positions[first]);
            data.colors.extend(data.colors.get(first).copied());
            sources.push(sources[first]);
            normals.push(normal);
        }
        normals[*position as usize] = normal;
        variants[first].push(*position);
    }
    data.normals = normals;
    data.corner_normals = CornerIndices::SameAsPosition;
}

/// The mean normal of the faces round each position, once the positions have moved.
fn normals_after(data: &MeshData, moved_by: impl Fn(usize) -> Vec3) -> Vec<Vec3> {
    if data.corner_normals != CornerIndices::SameAsPosition {
        return Vec::new();
    }
    let mut sums = vec![glam::DVec3::ZERO; data.positions.len()];
    let at = |position: u32| data.positions[position as usize] + moved_by(position as usize).as_dvec3();
    for corners in (0..data.face_count()).map(|face| &data.corners[data.face(face)]) {
        let first = at(corners[0]);
        let normal: glam::DVec3 =
            corners[1..].windows(2).map(|edge| (at(edge[0]) - first).cross(at(edge[1]) - first)).sum();
        corners.iter().for_each(|&position| sums[position as usize] += normal);
    }
    sums.into_iter().map(|sum| sum.normalize_or_zero().as_vec3()).collect()
}

/// The weights of the shapes of one slider at `value`. `stops` has the value at which each is reached, rising.
/// Between two stops, or one and 0, the shapes are mixed. Past the ends the last stretch goes on.
pub(super) fn in_between_weights(stops: &[f64], value: f64) -> Vec<f64> {
    let mut all: Vec<_> = stops.iter().copied().zip((0_usize..).map(Some)).collect();
    if !stops.contains(&0.0) {
        all.insert(stops.partition_point(|&stop| stop < 0.0), (0.0, None));
    }
    let mut weights = vec![0.0; stops.len()];
    if all.len() >= 2 {
        let next = all.partition_point(|&(stop, _)| stop <= value).clamp(1, all.len() - 1);
        let [(low, before), (high, after)] = [all[next - 1], all[next]];
        let share = if high > low { (value - low) / (high - low) } else { 1.0 };
        for (shape, weight) in [(before, 1.0 - share), (after, share)] {
            if let Some(shape) = shape {
                weights[shape] = weight;
            }
        }
    }
    weights
}
