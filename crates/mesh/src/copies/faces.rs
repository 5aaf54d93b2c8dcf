//! Whether two meshes whose vertices fit also have the same faces, with the same texture coordinates,
//! normals and colours. Only then can one be drawn in place of the other.

use glam::{DMat3, Vec3};
use pluck_model::asset::{Attribute, CornerIndices, Mesh, MeshData, Smoothing};
use pluck_model::geometry::normal_matrix;
use pluck_model::hash::hash_number;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cloud::Cloud;

/// Directions are the same within about 1.5 degrees.
const SAME_DIRECTION: f32 = 0.9996;

/// A digest of what no move, turn or order changes. Meshes that differ in it need no closer look.
pub(super) fn digest(mesh: &Mesh) -> u64 {
    let data = mesh.data();
    let of_floats = |values: &[f32]| {
        values.iter().fold(0, |sum, value| hash_number(sum ^ u64::from((value + 0.0).to_bits())))
    };
    let of_corner = |corner: usize| {
        let color = data.colors.get(data.corners[corner] as usize).map_or(0, |color| of_floats(color));
        color ^ data.corner_uv(corner).map_or(0, |uv| of_floats(&uv.to_array()))
    };
    (0..data.corners.len()).map(of_corner).fold(data.face_count() as u64, u64::wrapping_add)
}

/// A face, or else a segment or a point by its number among the primitives.
#[derive(Clone, Copy)]
enum Element {
    Face(usize),
    Stroke(u32),
}

pub(super) struct Comparer<'a> {
    original: &'a Cloud<'a>,
    copy: &'a Cloud<'a>,
    /// The copy's elements with their numbers, by a digest of their points.
    by_points: FxHashMap<u64, SmallVec<[(usize, Element); 1]>>,
}

/// What one comparison goes by, and has found so far.
struct Trial<'a> {
    partners: &'a [u32],
    linear: DMat3,
    for_normals: DMat3,
    slots: Vec<Option<u32>>,
    groups: FxHashMap<u32, u32>,
}

impl<'a> Comparer<'a> {
    pub fn new(original: &'a Cloud, copy: &'a Cloud) -> Self {
        let mut by_points = FxHashMap::<_, SmallVec<_>>::default();
        for (number, element) in elements(&copy.placed.mesh).enumerate() {
            let points =
                positions(&copy.placed.mesh, element).into_iter().map(|at| copy.point_of[at as usize]);
            by_points.entry(digest_of(points)).or_default().push((number, element));
        }
        Self { original, copy, by_points }
    }

    /// For each of the original's material slots the copy's, if all is the same. `linear` takes the
    /// original's space to the copy's.
    pub fn slots(&self, partners: &[u32], linear: &DMat3) -> Option<Vec<u32>> {
        let [ours, theirs] = [self.original, self.copy].map(|cloud| &cloud.placed.mesh);
        let (slots, groups) = (vec![None; ours.material_slots()], FxHashMap::default());
        let mut trial =
            Trial { partners, linear: *linear, for_normals: normal_matrix(linear), slots, groups };
        let mut is_taken = vec![false; theirs.primitive_count() as usize];
        for element in elements(ours) {
            let points = positions(ours, element).into_iter().map(|at| self.partner(&trial, at));
            let mut free =
                self.by_points.get(&digest_of(points))?.iter().filter(|&&(number, _)| !is_taken[number]);
            let (number, _) = free.find(|&&(_, other)| self.is_same(element, other, &mut trial))?;
            is_taken[*number] = true;
        }
        Some(trial.slots.into_iter().map(Option::unwrap_or_default).collect())
    }

    fn partner(&self, trial: &Trial, position: u32) -> u32 {
        trial.partners[self.original.point_of[position as usize] as usize]
    }

    fn is_same(&self, element: Element, other: Element, trial: &mut Trial) -> bool {
        let [ours, theirs] = [self.original, self.copy].map(|cloud| &*cloud.placed.mesh);
        let [our_slot, their_slot] = match (element, other) {
            (Element::Face(face), Element::Face(other)) => {
                let [run, other_run] = [ours.data().run_of(face), theirs.data().run_of(other)];
                if !(self.has_same_corners(face, other, trial)
                    && trial.is_same_smoothing(run.smoothing, other_run.smoothing))
                {
                    return false;
                }
                [run.material, other_run.material]
            }
            (Element::Stroke(stroke), Element::Stroke(other)) => {
                let [a, b, _] = ours.primitive_indices(stroke);
                let [c, d, _] = theirs.primitive_indices(other);
                let is_same = |[one, other]: [u32; 2]| {
                    self.is_same_position(one, other, trial) && self.has_same_stroke_data(one, other, trial)
                };
                let [part, other_part] = [ours.part_of(stroke), theirs.part_of(other)];
                if part.primitive != other_part.primitive
                    || !([[a, c], [b, d]].into_iter().all(is_same)
                        || [[a, d], [b, c]].into_iter().all(is_same))
                {
                    return false;
                }
                [part.material, other_part.material]
            }
            _ => return false,
        };
        *trial.slots[our_slot as usize].get_or_insert(their_slot) == their_slot
    }

    fn has_same_corners(&self, face: usize, other: usize, trial: &Trial) -> bool {
        let [ours, theirs] = [self.original, self.copy].map(|cloud| cloud.placed.mesh.data());
        let (corners, others) = (ours.face(face), theirs.face(other));
        let (count, is_mirrored) = (corners.len(), trial.linear.determinant() < 0.0);
        let fits_from = |start: usize| {
            (0..count).all(|step| {
                let corner = corners.start + step;
                let other = others.start + (start + if is_mirrored { count - step } else { step }) % count;
                self.is_same_position(ours.corners[corner], theirs.corners[other], trial)
                    && ours.corner_uv(corner) == theirs.corner_uv(other)
                    && is_same_direction(
                        ours.corner_normal(corner),
                        theirs.corner_normal(other),
                        &trial.for_normals,
                    )
            })
        };
        // A bent polygon that starts at another corner is drawn with other triangles.
        let is_drawn_alike =
            |start: usize| count == 3 || start == 0 || (count == 4 && start == 2) || self.is_flat(face);
        others.len() == count && (0..count).any(|start| fits_from(start) && is_drawn_alike(start))
    }

    fn is_flat(&self, face: usize) -> bool {
        let (data, world) = (self.original.placed.mesh.data(), &self.original.placed.world);
        let (corners, tolerance) = (data.face(face), self.original.tolerance.max(self.copy.tolerance));
        let normal = data.face_normal(corners.clone()).normalize_or_zero();
        let first = data.corner_position(corners.start);
        let heights = corners.map(|corner| (data.corner_position(corner) - first).dot(normal));
        let mut in_world = heights.map(|height| (world.matrix3 * normal * height).length());
        in_world.all(|height| height <= 2.0 * tolerance)
    }

    fn is_same_position(&self, position: u32, other: u32, trial: &Trial) -> bool {
        let [ours, theirs] = [self.original, self.copy].map(|cloud| cloud.placed.mesh.data());
        let is_same_attribute = |Attribute { name, array }: &Attribute| {
            let Some(others) = Attribute::find(&theirs.attributes, name) else { return false };
            match (array.get(position as usize), others.get(other as usize)) {
                (Some(&[x, y, z, sign]), Some(&[a, b, c, other_sign])) if name == "TANGENT" => {
                    is_same_direction(Some(Vec3::new(x, y, z)), Some(Vec3::new(a, b, c)), &trial.linear)
                        && (sign == other_sign) == (trial.linear.determinant() > 0.0)
                }
                (one, other) => one == other,
            }
        };
        self.partner(trial, position) == self.copy.point_of[other as usize]
            && ours.colors.get(position as usize) == theirs.colors.get(other as usize)
            && ours.attributes.len() == theirs.attributes.len()
            && ours.attributes.iter().all(is_same_attribute)
    }

    /// Lines and points have a normal and a texture coordinate only where each position has one.
    fn has_same_stroke_data(&self, position: u32, other: u32, trial: &Trial) -> bool {
        let [ours, theirs] = [self.original, self.copy].map(|cloud| cloud.placed.mesh.data());
        let uv = |data: &MeshData, at: u32| {
            (data.corner_uvs == CornerIndices::SameAsPosition).then(|| data.uvs[at as usize])
        };
        let normal = |data: &MeshData, at: u32| {
            (data.corner_normals == CornerIndices::SameAsPosition).then(|| data.normals[at as usize])
        };
        uv(ours, position) == uv(theirs, other)
            && is_same_direction(normal(ours, position), normal(theirs, other), &trial.for_normals)
    }
}

impl Trial<'_> {
    /// Files number their smoothing groups through all their objects.
    fn is_same_smoothing(&mut self, ours: Smoothing, theirs: Smoothing) -> bool {
        match (ours, theirs) {
            (Smoothing::Group(ours), Smoothing::Group(theirs)) => {
                *self.groups.entry(ours).or_insert(theirs) == theirs
            }
            _ => ours == theirs,
        }
    }
}

fn is_same_direction(ours: Option<Vec3>, theirs: Option<Vec3>, turn: &DMat3) -> bool {
    let turned = ours.and_then(|ours| (*turn * ours.as_dvec3()).try_normalize());
    match (turned, theirs.and_then(Vec3::try_normalize)) {
        (Some(ours), Some(theirs)) => ours.as_vec3().dot(theirs) >= SAME_DIRECTION,
        (ours, theirs) => ours.is_none() && theirs.is_none(),
    }
}

/// A digest that is the same for any order of the points.
fn digest_of(points: impl Iterator<Item = u32>) -> u64 {
    points.map(hash_number).fold(0, u64::wrapping_add)
}

fn elements(mesh: &Mesh) -> impl Iterator<Item = Element> {
    let strokes = (mesh.triangle_count()..mesh.primitive_count()).map(Element::Stroke);
    (0..mesh.data().face_count()).map(Element::Face).chain(strokes)
}

fn positions(mesh: &Mesh, element: Element) -> SmallVec<[u32; 4]> {
    match element {
        Element::Face(face) => mesh.data().corners[mesh.data().face(face)].into(),
        Element::Stroke(stroke) => mesh.primitive_indices(stroke)[..2].into(),
    }
}
