use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3};
use smallvec::SmallVec;

use super::{Array, Attribute, ExactShape};
use crate::geometry::Aabb;

/// Geometry as a file states it: all that an export needs to write it back.
///
/// Every position counts towards the bounds, so leave out those that nothing uses.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshData {
    /// In the file's own coordinates and order.
    pub positions: Vec<DVec3>,
    /// Empty, or sRGB and alpha from 0 to 1 for each position. [`Self::NO_COLOR`] marks a gap.
    pub colors: Vec<[f32; 4]>,
    /// Texture coordinates, with (0, 0) at the bottom left of the image.
    pub uvs: Vec<Vec2>,
    /// Normals from the file.
    pub normals: Vec<Vec3>,
    /// The position of each corner, face after face.
    pub corners: Vec<u32>,
    /// The texture coordinate of each corner.
    pub corner_uvs: CornerIndices,
    /// The normal of each corner.
    pub corner_normals: CornerIndices,
    /// Where in `corners` each face ends. Empty means that every face is a triangle.
    pub face_ends: Vec<u32>,
    /// Material and smoothing, for runs of faces that together cover them all.
    pub face_runs: SmallVec<[FaceRun; 1]>,
    /// Polylines of two or more positions.
    pub lines: Vec<Element>,
    /// Sets of points.
    pub points: Vec<Element>,
    /// All else that glTF states for each position, and a point's further fields. Texture coordinates
    /// here start at the top left.
    pub attributes: Vec<Attribute>,
    /// For each morph target, its offsets to attributes.
    pub morph_targets: Vec<Vec<Attribute>>,
    /// The surfaces of its faces, if it was made from a CAD model.
    pub exact: Option<Arc<ExactShape>>,
}

impl MeshData {
    /// Stands in `colors` for a vertex without one.
    pub const NO_COLOR: [f32; 4] = [-1.0; 4];

    /// The number of polygons.
    pub fn face_count(&self) -> usize {
        if self.face_ends.is_empty() { self.corners.len() / 3 } else { self.face_ends.len() }
    }

    /// The corners of one polygon.
    #[inline]
    pub fn face(&self, face: usize) -> Range<usize> {
        if self.face_ends.is_empty() {
            return face * 3..face * 3 + 3;
        }
        let start = face.checked_sub(1).map_or(0, |before| self.face_ends[before]);
        start as usize..self.face_ends[face] as usize
    }

    /// Each run, with the faces that it covers.
    pub fn runs(&self) -> impl Iterator<Item = (&FaceRun, Range<usize>)> {
        self.face_runs
            .iter()
            .scan(0, |start, run| Some((run, std::mem::replace(start, run.end as usize)..run.end as usize)))
    }

    /// The run that a polygon is in.
    pub fn run_of(&self, face: usize) -> &FaceRun {
        &self.face_runs[self.face_runs.partition_point(|run| run.end as usize <= face)]
    }

    /// The box round a polygon.
    pub fn face_bounds(&self, face: usize) -> Aabb {
        Aabb::of_points(self.face(face).map(|corner| self.corner_position(corner)))
    }

    /// Appends a polygon without texture coordinates or normals.
    pub fn push_face(&mut self, positions: &[u32], material: u32, smoothing: Smoothing) {
        let listed = !self.face_ends.is_empty() || positions.len() != 3;
        if listed && self.face_ends.is_empty() {
            self.face_ends.extend((1..=self.corners.len() as u32 / 3).map(|face| face * 3));
        }
        self.corners.extend_from_slice(positions);
        if listed {
            self.face_ends.push(self.corners.len() as u32);
        }
        self.extend_runs(self.face_count() as u32, material, smoothing);
    }

    /// Lets the runs cover the faces before `end`. The last run grows if it has this material and smoothing.
    #[inline]
    pub fn extend_runs(&mut self, end: u32, material: u32, smoothing: Smoothing) {
        match self.face_runs.last_mut() {
            Some(run) if run.material == material && run.smoothing == smoothing => run.end = end,
            _ => self.face_runs.push(FaceRun { end, material, smoothing }),
        }
    }

    /// Where a corner is.
    #[inline]
    pub fn corner_position(&self, corner: usize) -> DVec3 {
        self.positions[self.corners[corner] as usize]
    }

    /// A corner's texture coordinate, if it has one.
    #[inline]
    pub fn corner_uv(&self, corner: usize) -> Option<Vec2> {
        self.corner_uvs.get(corner, &self.corners).map(|index| self.uvs[index as usize])
    }

    /// The texture coordinate of each position in a further set, if the mesh has that set.
    #[inline]
    pub fn further_uvs(&self, set: u32) -> Option<impl Fn(u32) -> Vec2 + Sync> {
        let uvs =
            Attribute::find(&self.attributes, &format!("TEXCOORD_{set}")).filter(|uvs| uvs.width >= 2)?;
        Some(|position: u32| {
            uvs.get(position as usize).map_or(Vec2::ZERO, |uv| Vec2::new(uv[0], 1.0 - uv[1]))
        })
    }

    /// The further attributes, and those of the morph targets.
    pub fn all_attributes(&self) -> impl Iterator<Item = &Attribute> {
        self.attributes.iter().chain(self.morph_targets.iter().flatten())
    }

    /// The file's tangents. Each has a direction, and the sign of its bitangent.
    pub fn tangents_mut(&mut self) -> Option<&mut Array> {
        Attribute::find_mut(&mut self.attributes, "TANGENT").filter(|array| array.width == 4)
    }

    /// A copy without morph targets, joints and weights.
    pub fn without_deformers(&self) -> Self {
        let attributes = self.attributes.iter().filter(|attribute| !attribute.is_for_skin());
        Self {
            positions: self.positions.clone(),
            colors: self.colors.clone(),
            uvs: self.uvs.clone(),
            normals: self.normals.clone(),
            corners: self.corners.clone(),
            corner_uvs: self.corner_uvs.clone(),
            corner_normals: self.corner_normals.clone(),
            face_ends: self.face_ends.clone(),
            face_runs: self.face_runs.clone(),
            lines: self.lines.clone(),
            points: self.points.clone(),
            attributes: attributes.cloned().collect(),
            morph_targets: Vec::new(),
            exact: self.exact.clone(),
        }
    }

    /// A corner's normal, if the file gave one.
    #[inline]
    pub fn corner_normal(&self, corner: usize) -> Option<Vec3> {
        self.corner_normals.get(corner, &self.corners).map(|index| self.normals[index as usize])
    }

    /// A polygon's normal, twice as long as its area.
    #[inline]
    pub fn face_normal(&self, corners: Range<usize>) -> DVec3 {
        let first = self.corner_position(corners.start);
        let arm = |corner: usize| self.corner_position(corner) - first;
        (corners.start + 1..corners.end - 1).map(|corner| arm(corner).cross(arm(corner + 1))).sum()
    }

    /// Says what is inconsistent, if anything is.
    pub(super) fn check(&self) -> Result<(), &'static str> {
        let require = |holds: bool, fault| if holds { Ok(()) } else { Err(fault) };
        let placed =
            |indices: &[u32]| indices.iter().max().is_none_or(|&i| (i as usize) < self.positions.len());
        let vertices = self.corners.len().max(self.positions.len());
        require(vertices < u32::MAX as usize, "it has too many vertices")?;
        require(self.positions.iter().copied().all(Self::is_in_range), "a position is not a usable number")?;
        let colors_fit = self.colors.is_empty() || self.colors.len() == self.positions.len();
        require(colors_fit, "colours and positions differ in number")?;
        let covers_positions = |Attribute { array, .. }: &Attribute| {
            (1..=4).contains(&array.width) && array.values.len() == array.width * self.positions.len()
        };
        let attributes_fit = self.all_attributes().all(covers_positions);
        require(attributes_fit, "an attribute and the positions differ in number")?;
        require(placed(&self.corners), "a face names a missing position")?;
        require(self.corner_uvs.fits(self.uvs.len(), self), "a face names a missing texture coordinate")?;
        require(self.corner_normals.fits(self.normals.len(), self), "a face names a missing normal")?;
        let covered =
            self.face_ends.iter().try_fold(0, |start, &end| (end.checked_sub(start)? >= 3).then_some(end));
        let whole = if self.face_ends.is_empty() {
            self.corners.len().is_multiple_of(3)
        } else {
            covered == Some(self.corners.len() as u32)
        };
        require(whole, "a face has fewer than three corners")?;
        let covered = self.face_runs.iter().try_fold(0, |start, run| (run.end > start).then_some(run.end));
        require(covered == Some(self.face_count() as u32), "the runs of faces don't cover the faces")?;
        let is_sound =
            |element: &Element, fewest| element.positions.len() >= fewest && placed(&element.positions);
        require(self.lines.iter().all(|line| is_sound(line, 2)), "a line is broken")?;
        require(self.points.iter().all(|set| is_sound(set, 1)), "a point is broken")?;
        let elements = self.lines.iter().chain(&self.points).map(|element| element.material);
        let mut slots = self.face_runs.iter().map(|run| run.material).chain(elements);
        require(slots.all(|slot| slot < Self::MAX_MATERIAL_SLOTS), "it has too many materials")
    }

    /// Whether each coordinate is a number within [`Self::MAX_COORDINATE`].
    #[inline]
    pub(crate) fn is_in_range(point: DVec3) -> bool {
        point.abs().cmple(DVec3::splat(Self::MAX_COORDINATE)).all()
    }

    /// No coordinate is larger, so that squares of distances still fit an `f32`.
    pub const MAX_COORDINATE: f64 = 1e15;

    /// The most materials that one mesh can use.
    pub(crate) const MAX_MATERIAL_SLOTS: u32 = 1 << 22;
}

/// Which entry of an attribute list each corner uses.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum CornerIndices {
    /// No corner has the attribute.
    #[default]
    None,
    /// The list runs parallel to the positions.
    SameAsPosition,
    /// One for each corner; [`Self::ABSENT`] where it has none.
    Own(Vec<u32>),
}

impl CornerIndices {
    /// Marks a corner without the attribute.
    pub const ABSENT: u32 = u32::MAX;

    /// The entry for `corner`, given the mesh's `corners`.
    #[inline]
    pub fn get(&self, corner: usize, corners: &[u32]) -> Option<u32> {
        match self {
            Self::None => None,
            Self::SameAsPosition => Some(corners[corner]),
            Self::Own(indices) => Some(indices[corner]).filter(|&index| index != Self::ABSENT),
        }
    }

    fn fits(&self, entries: usize, data: &MeshData) -> bool {
        match self {
            Self::None => true,
            Self::SameAsPosition => entries == data.positions.len(),
            Self::Own(indices) => {
                let needed = indices.iter().map(|index| index.wrapping_add(1)).max().unwrap_or(0);
                indices.len() == data.corners.len() && needed as usize <= entries
            }
        }
    }
}

/// Faces that follow each other and share a material and a smoothing group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FaceRun {
    /// One past the last face.
    pub end: u32,
    /// The material slot.
    pub material: u32,
    /// How normals are made for faces that have none.
    pub smoothing: Smoothing,
}

/// How normals are made where the file gives none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Smoothing {
    /// The file doesn't say: a fine mesh is smooth except at creases, and a coarse one is flat.
    #[default]
    Unstated,
    /// Flat.
    Off,
    /// Smooth across faces with the same number.
    Group(u32),
}

impl Smoothing {
    /// The kind and the group's number, as project files and digests hold them.
    pub fn to_words(self) -> [u32; 2] {
        match self {
            Self::Unstated => [0, 0],
            Self::Off => [1, 0],
            Self::Group(number) => [2, number],
        }
    }

    /// The reverse of [`Self::to_words`].
    pub fn from_words([kind, number]: [u32; 2]) -> Option<Self> {
        [Self::Unstated, Self::Off, Self::Group(number)].get(kind as usize).copied()
    }
}

/// A polyline or a set of points.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Element {
    /// The material slot.
    pub material: u32,
    /// Indices of positions.
    pub positions: SmallVec<[u32; 4]>,
}
