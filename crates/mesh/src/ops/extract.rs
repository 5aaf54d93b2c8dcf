//! Making a mesh of some of another's faces, lines and points.

use std::sync::Arc;

use pluck_model::asset::shading::FINE_MESH_FACES;
use pluck_model::asset::{Attribute, CornerIndices, Element, Mesh, MeshData, Shape, Smoothing};

use super::normals::creased_normals;

/// A shape that was made from another.
#[derive(Clone, Debug)]
pub struct Derived {
    pub shape: Shape,
    /// For each of its material slots, the one that it had there.
    pub slots: Vec<u32>,
}

impl Derived {
    pub fn with_same_slots(shape: Shape) -> Self {
        Self { slots: (0..shape.materials.len() as u32).collect(), shape }
    }

    /// `data` has the material slots of `whole`, and loses those that it doesn't use.
    pub(super) fn of(mut data: MeshData, whole: &Shape) -> Option<Self> {
        let elements = data.lines.iter().chain(&data.points).map(|element| element.material);
        let slots =
            Used::of(data.face_runs.iter().map(|run| run.material).chain(elements), whole.materials.len());
        data.face_runs.iter_mut().for_each(|run| run.material = slots.place(run.material));
        for element in data.lines.iter_mut().chain(&mut data.points) {
            element.material = slots.place(element.material);
        }
        let shape = Shape::new(Arc::new(Mesh::new(data).ok()?), slots.pick(&whole.materials));
        Some(Self { shape, slots: slots.indices })
    }

    /// The same mesh for another user of the one that it was made from.
    pub fn in_materials_of(&self, whole: &Shape) -> Self {
        let materials = self.slots.iter().map(|&slot| whole.material(slot).clone());
        Self { shape: Shape::new(self.shape.mesh.clone(), materials), slots: self.slots.clone() }
    }

    /// What is derived from a shape as a finished mesh, which is kept as it is if it uses all slots.
    pub fn of_mesh(mesh: Arc<Mesh>, whole: &Shape) -> Option<Self> {
        let mut is_used = vec![false; whole.materials.len()];
        mesh.parts().iter().for_each(|part| is_used[part.material as usize] = true);
        if is_used.contains(&false) {
            return Self::of(mesh.data().clone(), whole);
        }
        Some(Self::with_same_slots(whole.with_mesh(mesh)))
    }
}

/// Some of a mesh, still in its numbering.
#[derive(Default)]
pub(super) struct Piece {
    pub faces: Vec<u32>,
    pub lines: Vec<Element>,
    pub points: Vec<Element>,
}

impl Piece {
    /// Vertices keep their order, and material slots their numbers.
    pub fn extract(self, whole: &MeshData) -> MeshData {
        let corners = self.faces.iter().flat_map(|&face| whole.face(face as usize));
        let stroked =
            self.lines.iter().chain(&self.points).flat_map(|element| element.positions.iter().copied());
        let used = corners.clone().map(|corner| whole.corners[corner]).chain(stroked);
        let positions = Used::of(used, whole.positions.len());
        let targets = whole.morph_targets.iter().map(|target| positions.pick_attributes(target));
        let renumbered = |element: &Element| Element {
            material: element.material,
            positions: element.positions.iter().map(|&position| positions.place(position)).collect(),
        };
        let mut data = MeshData {
            positions: positions.pick(&whole.positions),
            colors: if whole.colors.is_empty() { Vec::new() } else { positions.pick(&whole.colors) },
            lines: self.lines.iter().map(renumbered).collect(),
            points: self.points.iter().map(renumbered).collect(),
            attributes: positions.pick_attributes(&whole.attributes),
            morph_targets: targets.collect(),
            exact: whole.exact.clone(),
            ..MeshData::default()
        };
        (data.uvs, data.corner_uvs) = attribute(&whole.uvs, &whole.corner_uvs, corners.clone(), &positions);
        (data.normals, data.corner_normals) =
            attribute(&whole.normals, &whole.corner_normals, corners, &positions);
        let mut polygon = Vec::new();
        for face in self.faces.iter().map(|&face| face as usize) {
            let run = whole.run_of(face);
            polygon.clear();
            polygon.extend(whole.corners[whole.face(face)].iter().map(|&position| positions.place(position)));
            data.push_face(&polygon, run.material, run.smoothing);
        }
        if whole.face_count() >= FINE_MESH_FACES {
            keep_smooth(&mut data);
        }
        data
    }
}

/// A small piece of a fine mesh would be drawn flat, so a curved one gets normals.
fn keep_smooth(data: &mut MeshData) {
    let unstated = data.face_runs.iter().all(|run| run.smoothing == Smoothing::Unstated);
    if !unstated || data.face_count() >= FINE_MESH_FACES || data.corner_normals != CornerIndices::None {
        return;
    }
    let (normals, indices) = creased_normals(data);
    let curved = (0..data.face_count()).map(|face| data.face(face)).any(|mut corners| {
        let flat = data.face_normal(corners.clone()).normalize_or_zero().as_vec3();
        corners.any(|corner| {
            indices.get(corner, &data.corners).is_some_and(|i| normals[i as usize].dot(flat) < 0.9999)
        })
    });
    if curved {
        data.normals = normals;
        data.corner_normals = indices;
    }
}

/// The entries of an attribute that `corners` use, and the corners' new indices.
fn attribute<T: Clone>(
    entries: &[T],
    indices: &CornerIndices,
    corners: impl Iterator<Item = usize> + Clone,
    positions: &Used,
) -> (Vec<T>, CornerIndices) {
    let indices = match indices {
        CornerIndices::None => return (Vec::new(), CornerIndices::None),
        CornerIndices::SameAsPosition => return (positions.pick(entries), CornerIndices::SameAsPosition),
        CornerIndices::Own(indices) => corners.map(|corner| indices[corner]),
    };
    let used = Used::of(indices.clone().filter(|&index| index != CornerIndices::ABSENT), entries.len());
    if used.indices.is_empty() {
        return (Vec::new(), CornerIndices::None);
    }
    let placed = indices.map(|index| if index == CornerIndices::ABSENT { index } else { used.place(index) });
    (used.pick(entries), CornerIndices::Own(placed.collect()))
}

/// The indices that a piece uses, in order.
struct Used {
    indices: Vec<u32>,
    /// For each entry, its place among them. Only a large piece is worth that.
    places: Vec<u32>,
}

impl Used {
    fn of(indices: impl Iterator<Item = u32>, entries: usize) -> Self {
        let mut indices: Vec<_> = indices.collect();
        if indices.len() < entries / 8 {
            indices.sort_unstable();
            indices.dedup();
            return Self { indices, places: Vec::new() };
        }
        let mut places = vec![u32::MAX; entries];
        indices.iter().for_each(|&index| places[index as usize] = 0);
        let indices: Vec<_> = (0..entries as u32).filter(|&index| places[index as usize] == 0).collect();
        indices.iter().zip(0..).for_each(|(&index, place)| places[index as usize] = place);
        Self { indices, places }
    }

    fn place(&self, index: u32) -> u32 {
        let searched = || self.indices.partition_point(|&used| used < index) as u32;
        self.places.get(index as usize).copied().unwrap_or_else(searched)
    }

    fn pick_attributes(&self, attributes: &[Attribute]) -> Vec<Attribute> {
        let picked = |Attribute { name, array }: &Attribute| Attribute {
            name: name.clone(),
            array: array.select(self.indices.iter().map(|&index| index as usize)),
        };
        attributes.iter().map(picked).collect()
    }

    fn pick<T: Clone>(&self, entries: &[T]) -> Vec<T> {
        self.indices.iter().map(|&index| entries[index as usize].clone()).collect()
    }
}
