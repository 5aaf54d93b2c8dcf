//! A mesh from lists of attributes, and from faces that name entries of them. Nothing is trusted.

use std::collections::BTreeSet;

use glam::{DVec3, Vec2, Vec3};
use pluck_model::asset::{CornerIndices, Element, MeshData, Smoothing};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::limits::MAX_POLYGON_CORNERS;
use super::number;
use super::renumber::Renumbering;
use super::rigging::Rigging;

pub(super) const ABSENT: u32 = CornerIndices::ABSENT;

/// An entry of each list, or [`ABSENT`].
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Corner {
    pub position: u32,
    pub uv: u32,
    pub normal: u32,
    pub color: u32,
}

impl Corner {
    pub(super) fn at(position: u32) -> Self {
        Self { position, uv: ABSENT, normal: ABSENT, color: ABSENT }
    }
}

/// Fill the lists first, and then add what uses them.
#[derive(Default)]
pub(super) struct Polygons {
    pub positions: Vec<DVec3>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    /// sRGB and alpha.
    pub colors: Vec<[f32; 4]>,
    pub rigging: Rigging,
    /// What was wrong, in words for the user.
    pub faults: BTreeSet<&'static str>,
    data: MeshData,
    corner_uvs: Vec<u32>,
    corner_normals: Vec<u32>,
    /// The colour of each position, once something has used it.
    painted: Vec<Option<[f32; 4]>>,
    /// The copy of a position that was made for another colour.
    copies: FxHashMap<(u32, [u32; 4]), u32>,
    indices: Vec<u32>,
}

impl Polygons {
    pub(super) fn add_face(&mut self, corners: &[Corner], slot: u32, smoothing: Smoothing) {
        if !(3..=MAX_POLYGON_CORNERS).contains(&corners.len()) {
            self.faults.insert("a face has too few or too many corners; it is left out");
            return;
        }
        if !self.take_positions(corners) {
            return;
        }
        let first = self.data.corners.len();
        self.data.push_face(&self.indices, slot, smoothing);
        if !self.uvs.is_empty() {
            self.corner_uvs.resize(first, ABSENT);
            let is_sound = |uv: u32| self.uvs.get(uv as usize).is_some_and(|uv| uv.is_finite());
            if corners.iter().all(|corner| is_sound(corner.uv)) {
                self.corner_uvs.extend(corners.iter().map(|corner| corner.uv));
            } else if corners.iter().any(|corner| corner.uv != ABSENT && !is_sound(corner.uv)) {
                self.faults.insert("a face names a texture coordinate that is missing or unusable");
            }
        }
        if !self.normals.is_empty() {
            self.corner_normals.resize(first, ABSENT);
            let is_sound = |normal: u32| {
                self.normals.get(normal as usize).is_some_and(|normal| normal.length_squared().is_normal())
            };
            // Normals can be made again, so bad ones are no loss.
            if corners.iter().all(|corner| is_sound(corner.normal)) {
                self.corner_normals.extend(corners.iter().map(|corner| corner.normal));
            }
        }
    }

    pub(super) fn add_line(&mut self, corners: &[Corner], slot: u32) {
        if corners.len() >= 2 && self.take_positions(corners) {
            self.data.lines.push(Element { material: slot, positions: SmallVec::from_slice(&self.indices) });
        }
    }

    #[cfg(any(feature = "fbx", feature = "usd"))]
    pub(super) fn add_point(&mut self, corner: Corner, slot: u32) {
        if !self.take_positions(&[corner]) {
            return;
        }
        match self.data.points.last_mut() {
            Some(set) if set.material == slot => set.positions.push(self.indices[0]),
            _ => self
                .data
                .points
                .push(Element { material: slot, positions: SmallVec::from_slice(&self.indices) }),
        }
    }

    /// Without the copies that colours have made.
    pub(super) fn stated_position_count(&self) -> usize {
        self.positions.len() - self.copies.len()
    }

    /// `None` if nothing sound was added. Positions that nothing uses are dropped.
    pub(super) fn into_mesh(mut self) -> Option<MeshData> {
        let corner_count = self.data.corners.len();
        let own = |mut indices: Vec<u32>| {
            indices.resize(corner_count, ABSENT);
            if indices.iter().all(|&index| index == ABSENT) {
                CornerIndices::None
            } else {
                CornerIndices::Own(indices)
            }
        };
        let mut data = self.data;
        data.corner_uvs = own(self.corner_uvs);
        data.corner_normals = own(self.corner_normals);
        if data.corner_uvs != CornerIndices::None {
            data.uvs = self.uvs.into_iter().map(|uv| if uv.is_finite() { uv } else { Vec2::ZERO }).collect();
        }
        if data.corner_normals != CornerIndices::None {
            data.normals = self.normals.into_iter().map(|normal| normal.normalize_or(Vec3::Y)).collect();
        }
        if self.painted.iter().flatten().any(|&color| color != MeshData::NO_COLOR) {
            self.painted.resize(self.positions.len(), None);
            data.colors = self.painted.iter().map(|color| color.unwrap_or(MeshData::NO_COLOR)).collect();
        }
        data.positions = self.positions;
        let mut sources: Vec<_> =
            (0..data.positions.len() as u32).filter(|_| !self.rigging.is_empty()).collect();
        if !sources.is_empty() {
            self.copies.iter().for_each(|(&(source, _), &copy)| sources[copy as usize] = source);
        }
        drop_unused_positions(&mut data, &mut sources);
        if !sources.is_empty() {
            self.rigging.apply(&mut data, sources);
        }
        (!data.positions.is_empty()).then_some(data)
    }

    /// Puts the corners' positions into `indices`, and says whether all are sound.
    fn take_positions(&mut self, corners: &[Corner]) -> bool {
        let is_sound = |corner: &Corner| {
            self.positions.get(corner.position as usize).is_some_and(|&position| number::is_usable(position))
        };
        if !corners.iter().all(is_sound) {
            self.faults.insert("a face names a position that is missing or unusable; it is left out");
            return false;
        }
        self.indices.clear();
        for corner in corners {
            let index = if self.colors.is_empty() { corner.position } else { self.painted_position(corner) };
            self.indices.push(index);
        }
        true
    }

    /// A mesh has one colour for each position, so a position is repeated where colours meet.
    fn painted_position(&mut self, corner: &Corner) -> u32 {
        let in_range = |part: f32| if part.is_nan() { 1.0 } else { part.clamp(0.0, 1.0) };
        let color =
            self.colors.get(corner.color as usize).map_or(MeshData::NO_COLOR, |color| color.map(in_range));
        self.painted.resize(self.positions.len(), None);
        if *self.painted[corner.position as usize].get_or_insert(color) == color {
            return corner.position;
        }
        *self.copies.entry((corner.position, color.map(f32::to_bits))).or_insert_with(|| {
            self.positions.push(self.positions[corner.position as usize]);
            self.painted.push(Some(color));
            self.positions.len() as u32 - 1
        })
    }
}

/// The triangles of a strip, all wound as its first.
pub(super) fn strip_triangles<T: Copy>(strip: &[T]) -> impl Iterator<Item = [T; 3]> {
    strip
        .array_windows()
        .enumerate()
        .map(|(step, &[a, b, c])| if step % 2 == 0 { [a, b, c] } else { [b, a, c] })
}

/// The triangles of a fan round its first corner.
pub(super) fn fan_triangles<T: Copy>(fan: &[T]) -> impl Iterator<Item = [T; 3]> {
    fan.array_windows().skip(1).map(|&[b, c]| [fan[0], b, c])
}

/// `sources` is empty, or has a number for each position.
fn drop_unused_positions(data: &mut MeshData, sources: &mut Vec<u32>) {
    // Lines and points wait behind the faces, so that all are renumbered together.
    let face_corners = data.corners.len();
    data.corners.extend(data.lines.iter().chain(&data.points).flat_map(|element| &element.positions));
    let mut renumbering = Renumbering::default();
    renumbering.apply(&mut data.corners);
    let elements = data.lines.iter_mut().chain(&mut data.points).flat_map(|element| &mut element.positions);
    for (index, renumbered) in elements.zip(data.corners.drain(face_corners..)) {
        *index = renumbered;
    }
    data.corners.shrink_to_fit();
    renumbering.retain(&mut data.positions);
    renumbering.retain(&mut data.colors);
    renumbering.retain(sources);
}
