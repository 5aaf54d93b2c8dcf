//! A working copy of a mesh, in which faces are dropped and added. Those that are left alone come
//! out as they were and in their order, and the new ones follow.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3};
use pluck_model::asset::{Array, Attribute, ComponentType, CornerIndices, FaceRun, Mesh, MeshData};
use pluck_model::lists::push_indexed;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::extract::Piece;

const ABSENT: u32 = CornerIndices::ABSENT;

/// Indices into a mesh's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Corner {
    pub position: u32,
    uv: u32,
    normal: u32,
}

pub(super) type Polygon = SmallVec<[Corner; 4]>;

pub(super) struct MeshEdit {
    /// Its faces keep their numbers until the edit is finished.
    pub data: MeshData,
    is_dropped: Vec<bool>,
    /// Corners that were made from others, so that neighbouring faces share them.
    variants: FxHashMap<(Corner, Difference), Corner>,
}

/// How a variant differs from its corner, with the bits of the new value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Difference {
    Uv([u32; 2]),
    Normal([u32; 3]),
}

impl MeshEdit {
    pub fn new(mesh: &Mesh) -> Self {
        let data = mesh.data().clone();
        Self { is_dropped: vec![false; data.face_count()], data, variants: FxHashMap::default() }
    }

    /// `None` if nothing is left.
    pub fn finish(mut self) -> Option<Arc<Mesh>> {
        let faces =
            (0..self.is_dropped.len() as u32).filter(|&face| !self.is_dropped[face as usize]).collect();
        let (lines, points) = (std::mem::take(&mut self.data.lines), std::mem::take(&mut self.data.points));
        Mesh::new(Piece { faces, lines, points }.extract(&self.data)).ok().map(Arc::new)
    }

    pub fn corner(&self, corner: usize) -> Corner {
        let index = |indices: &CornerIndices| indices.get(corner, &self.data.corners).unwrap_or(ABSENT);
        let (uv, normal) = (index(&self.data.corner_uvs), index(&self.data.corner_normals));
        Corner { position: self.data.corners[corner], uv, normal }
    }

    pub fn polygon(&self, face: usize) -> Polygon {
        self.data.face(face).map(|corner| self.corner(corner)).collect()
    }

    pub fn position(&self, corner: Corner) -> DVec3 {
        self.data.positions[corner.position as usize]
    }

    pub fn uv(&self, corner: Corner) -> Option<Vec2> {
        self.data.uvs.get(corner.uv as usize).copied()
    }

    pub fn normal(&self, corner: Corner) -> Option<Vec3> {
        self.data.normals.get(corner.normal as usize).copied()
    }

    pub fn drop_face(&mut self, face: usize) {
        self.is_dropped[face] = true;
    }

    /// It gets the material and the smoothing of `like`.
    pub fn add_face(&mut self, corners: &[Corner], like: FaceRun) {
        if let CornerIndices::Own(indices) = &mut self.data.corner_uvs {
            indices.extend(corners.iter().map(|corner| corner.uv));
        }
        if let CornerIndices::Own(indices) = &mut self.data.corner_normals {
            indices.extend(corners.iter().map(|corner| corner.normal));
        }
        let positions: SmallVec<[_; 4]> = corners.iter().map(|corner| corner.position).collect();
        self.data.push_face(&positions, like.material, like.smoothing);
        self.is_dropped.push(false);
    }

    /// Turns a face over where it stands. Its normals end up on the side that it then faces.
    pub fn flip(&mut self, face: usize) {
        let (corners, mut polygon) = (self.data.face(face), self.polygon(face));
        let old_way = self.data.face_normal(corners.clone()).normalize_or_zero().as_vec3();
        // The first corner stays first, so that a quad is still cut along the same diagonal.
        polygon[1..].reverse();
        if polygon.iter().filter_map(|&corner| self.normal(corner)).sum::<Vec3>().dot(old_way) > 0.0 {
            for corner in &mut polygon {
                *corner = self.with_normal(*corner, 0.0 - self.normal(*corner).unwrap_or_default());
            }
        }
        for (place, corner) in corners.zip(polygon) {
            self.data.corners[place] = corner.position;
            if let CornerIndices::Own(indices) = &mut self.data.corner_uvs {
                indices[place] = corner.uv;
            }
            if let CornerIndices::Own(indices) = &mut self.data.corner_normals {
                indices[place] = corner.normal;
            }
        }
    }

    /// A new position, with all that positions have mixed from two. `share` is that of the second.
    pub fn position_between(&mut self, [from, to]: [u32; 2], share: f64) -> u32 {
        let (data, from, to, weight) = (&mut self.data, from as usize, to as usize, share as f32);
        let nearer = if share < 0.5 { from } else { to };
        data.positions.push(data.positions[from] + (data.positions[to] - data.positions[from]) * share);
        if !data.colors.is_empty() {
            let [one, other] = [from, to].map(|end| data.colors[end]);
            let has_both = one != MeshData::NO_COLOR && other != MeshData::NO_COLOR;
            let mixed =
                std::array::from_fn(|channel| one[channel] + (other[channel] - one[channel]) * weight);
            data.colors.push(if has_both { mixed } else { data.colors[nearer] });
        }
        if data.corner_uvs == CornerIndices::SameAsPosition {
            data.uvs.push(data.uvs[from].lerp(data.uvs[to], weight));
        }
        if data.corner_normals == CornerIndices::SameAsPosition {
            data.normals.push(mixed_normal(data.normals[from], data.normals[to], weight));
        }
        for attribute in data.attributes.iter_mut().chain(data.morph_targets.iter_mut().flatten()) {
            let (blends, array) = (can_be_mixed(attribute), &mut attribute.array);
            let mixed: SmallVec<[f32; 4]> = match array.get(from).zip(array.get(to)).filter(|_| blends) {
                Some((one, other)) => {
                    one.iter().zip(other).map(|(one, other)| one + (other - one) * weight).collect()
                }
                None => array.values[nearer * array.width..][..array.width].into(),
            };
            array.values.extend(mixed);
        }
        data.positions.len() as u32 - 1
    }

    /// The corner between two, at a position that [`Self::position_between`] has made from theirs.
    pub fn corner_between(&mut self, [from, to]: [Corner; 2], share: f64, position: u32) -> Corner {
        let uv = self.uv(from).zip(self.uv(to)).map(|(one, other)| one.lerp(other, share as f32));
        let normal =
            self.normal(from).zip(self.normal(to)).map(|(one, other)| mixed_normal(one, other, share as f32));
        let data = &mut self.data;
        Corner {
            position,
            uv: entry_for(uv, position, &mut data.uvs, &data.corner_uvs),
            normal: entry_for(normal, position, &mut data.normals, &data.corner_normals),
        }
    }

    /// A corner at `point`, with all that corners have mixed from a triangle's, as at its nearest point.
    pub fn corner_within(&mut self, triangle: [Corner; 3], point: DVec3) -> Corner {
        let places @ [a, b, c] = triangle.map(|corner| self.position(corner));
        if let Some(same) = places.iter().position(|&place| place == point) {
            return triangle[same];
        }
        let normal = (b - a).cross(c - a);
        let weight = |from: DVec3, to: DVec3| (from - point).cross(to - point).dot(normal);
        let weights =
            DVec3::new(weight(b, c), weight(c, a), weight(a, b)).max(DVec3::splat(f64::MIN_POSITIVE));
        let mut mixed = triangle[0];
        let shares = [weights.y / (weights.x + weights.y), weights.z / weights.element_sum()];
        for (&corner, share) in triangle[1..].iter().zip(shares) {
            let position = self.position_between([mixed.position, corner.position], share);
            mixed = self.corner_between([mixed, corner], share, position);
        }
        self.data.positions[mixed.position as usize] = point;
        mixed
    }

    /// A corner that has no normal stays without.
    pub fn with_normal(&mut self, corner: Corner, normal: Vec3) -> Corner {
        let Some(old) = self.normal(corner).filter(|&old| old != normal) else { return corner };
        self.variant(corner, Difference::Normal(normal.to_array().map(f32::to_bits)), |data, corner| {
            let own = has_further_attributes(data).then_some(corner.normal);
            corner.normal =
                set_entry(normal, own, &mut data.normals, &mut data.corner_normals, &data.corners);
            let tangent =
                data.tangents_mut().map(|array| &mut array.values[corner.position as usize * 4..][..4]);
            if let Some(tangent) = tangent.filter(|tangent| tangent[0] != Array::ABSENT) {
                let across = Vec3::from_slice(tangent).reject_from(normal);
                let fallback = normal.normalize_or(Vec3::Z).any_orthonormal_vector();
                across.normalize_or(fallback).write_to_slice(tangent);
                tangent[3] *= old.dot(normal).signum();
            }
        })
    }

    /// A corner that has no texture coordinate stays without.
    pub fn with_uv(&mut self, corner: Corner, uv: Vec2) -> Corner {
        if self.uv(corner).is_none_or(|old| old == uv) {
            return corner;
        }
        self.variant(corner, Difference::Uv(uv.to_array().map(f32::to_bits)), |data, corner| {
            let own = has_further_attributes(data).then_some(corner.uv);
            corner.uv = set_entry(uv, own, &mut data.uvs, &mut data.corner_uvs, &data.corners);
        })
    }

    /// A mesh with further attributes keeps glTF's form, in which a variant has a position of its own.
    /// Any other keeps its positions shared, as OBJ has them.
    fn variant(
        &mut self,
        corner: Corner,
        difference: Difference,
        change: impl FnOnce(&mut MeshData, &mut Corner),
    ) -> Corner {
        if let Some(&known) = self.variants.get(&(corner, difference)) {
            return known;
        }
        let mut variant = corner;
        if has_further_attributes(&self.data) {
            let position = self.position_between([corner.position; 2], 0.0);
            variant = self.corner_between([corner; 2], 0.0, position);
        }
        change(&mut self.data, &mut variant);
        self.variants.insert((corner, difference), variant);
        variant
    }
}

pub(super) fn has_further_attributes(data: &MeshData) -> bool {
    data.all_attributes().next().is_some()
}

/// Gives each corner an index of its own, in place of its position's.
pub(super) fn detach_from_positions(indices: &mut CornerIndices, corners: &[u32]) {
    if *indices == CornerIndices::SameAsPosition {
        *indices = CornerIndices::Own(corners.to_vec());
    }
}

/// Joints, ids and unit tangents make no sense when mixed.
pub(super) fn can_be_mixed(attribute: &Attribute) -> bool {
    let storage = attribute.array.storage;
    let is_fraction = storage.normalized || storage.component_type == ComponentType::F32;
    is_fraction && !attribute.is_for_skin() && attribute.name != "TANGENT" && !attribute.name.contains("_ID")
}

fn mixed_normal(one: Vec3, other: Vec3, share: f32) -> Vec3 {
    if one == other { one } else { one.lerp(other, share).normalize_or(one) }
}

/// The index of a new corner's value. A list that runs parallel to the positions has it already.
fn entry_for<T>(value: Option<T>, position: u32, entries: &mut Vec<T>, indices: &CornerIndices) -> u32 {
    match (indices, value) {
        (CornerIndices::SameAsPosition, _) => position,
        (_, None) => ABSENT,
        (_, Some(value)) => push_indexed(entries, value),
    }
}

/// Puts `value` in an entry that no other corner has: `own`, or else a new one.
fn set_entry<T>(
    value: T,
    own: Option<u32>,
    entries: &mut Vec<T>,
    indices: &mut CornerIndices,
    corners: &[u32],
) -> u32 {
    if let Some(own) = own {
        entries[own as usize] = value;
        return own;
    }
    detach_from_positions(indices, corners);
    push_indexed(entries, value)
}
