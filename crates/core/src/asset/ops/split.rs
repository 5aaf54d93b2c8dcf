//! One shape into several. Pieces keep their coordinates and the order of their vertices and faces.

use std::sync::Arc;

use rayon::prelude::*;

use super::normals::creased_normals;
use crate::asset::shading::FINE_MESH_FACES;
use crate::asset::weld::{Islands, first_twins};
use crate::asset::{Attribute, CornerIndices, Element, FaceRun, Mesh, MeshData, Shape, Smoothing};

/// The parts that don't touch each other. Positions with equal coordinates count as touching, and
/// points that touch no face or line stay together.
pub fn split_loose(shape: &Shape) -> Vec<Shape> {
    loose_pieces(shape).into_iter().map(|piece| piece.shape).collect()
}

/// A shape that was made from another.
#[derive(Clone, Debug)]
pub(crate) struct Derived {
    pub shape: Shape,
    /// For each of its material slots, the one that it had there.
    pub slots: Vec<u32>,
}

impl Derived {
    pub fn with_same_slots(shape: Shape) -> Self {
        Self { slots: (0..shape.materials.len() as u32).collect(), shape }
    }
}

pub(crate) fn loose_pieces(shape: &Shape) -> Vec<Derived> {
    let data = shape.mesh.at_rest().data();
    let mut islands = Islands(first_twins(&data.positions));
    let faces = (0..data.face_count()).map(|face| &data.corners[data.face(face)]);
    let chains = faces.chain(data.lines.iter().map(|line| &line.positions[..]));
    for chain in chains.clone() {
        chain[1..].iter().for_each(|&position| islands.connect(chain[0], position));
    }
    let mut solid = vec![false; data.positions.len()];
    chains.for_each(|chain| solid[islands.root(chain[0]) as usize] = true);
    let cloud = data.positions.len();
    split_by(shape, cloud + 1, |position, _| {
        Some(islands.root(position) as usize).filter(|&root| solid[root]).unwrap_or(cloud)
    })
}

/// One shape for each material in use. Slots that wear the same material stay together.
pub fn split_by_material(shape: &Shape) -> Vec<Shape> {
    material_pieces(shape).into_iter().map(|piece| piece.shape).collect()
}

pub(crate) fn material_pieces(shape: &Shape) -> Vec<Derived> {
    let mut firsts = rustc_hash::FxHashMap::default();
    let slots = shape.materials.iter().enumerate();
    let keys: Vec<_> = slots.map(|(slot, worn)| *firsts.entry(Arc::as_ptr(worn)).or_insert(slot)).collect();
    split_by(shape, keys.len(), |_, slot| keys[slot as usize])
}

/// Sorts faces, lines and points into pieces by `key(position, slot)`, which is below `keys`.
fn split_by(shape: &Shape, keys: usize, mut key: impl FnMut(u32, u32) -> usize) -> Vec<Derived> {
    let data = shape.mesh.at_rest().data();
    let mut pieces: Vec<Piece> = Vec::new();
    let mut numbers = vec![u32::MAX; keys];
    let mut number = |pieces: &mut Vec<Piece>, position, slot| {
        let number = &mut numbers[key(position, slot)];
        if *number == u32::MAX {
            *number = pieces.len() as u32;
            pieces.push(Piece::default());
        }
        *number as usize
    };
    for (run, faces) in data.runs() {
        for face in faces {
            let piece = number(&mut pieces, data.corners[data.face(face).start], run.material);
            pieces[piece].faces.push((face, run));
        }
    }
    for line in &data.lines {
        let piece = number(&mut pieces, line.positions[0], line.material);
        pieces[piece].lines.push(line.clone());
    }
    for set in &data.points {
        for &position in &set.positions {
            let piece = number(&mut pieces, position, set.material);
            match pieces[piece].points.last_mut().filter(|last| last.material == set.material) {
                Some(last) => last.positions.push(position),
                None => {
                    let positions = [position].into_iter().collect();
                    pieces[piece].points.push(Element { material: set.material, positions });
                }
            }
        }
    }
    let shapes = (pieces.len() > 1).then(|| pieces.into_par_iter().map(|piece| piece.cut(shape)).collect());
    shapes.flatten().unwrap_or_else(|| vec![Derived::with_same_slots(shape.clone())])
}

/// Some of a mesh, still in its numbering.
#[derive(Default)]
struct Piece<'a> {
    faces: Vec<(usize, &'a FaceRun)>,
    lines: Vec<Element>,
    points: Vec<Element>,
}

impl Piece<'_> {
    fn cut(self, shape: &Shape) -> Option<Derived> {
        let whole = shape.mesh.at_rest().data();
        let corners: Vec<usize> = self.faces.iter().flat_map(|&(face, _)| whole.face(face)).collect();
        let elements = || self.lines.iter().chain(&self.points);
        let stroked = elements().flat_map(|element| element.positions.iter().copied());
        let positions = Used::of(corners.iter().map(|&corner| whole.corners[corner]).chain(stroked));
        let face_slots = self.faces.iter().map(|(_, run)| run.material);
        let slots = Used::of(face_slots.chain(elements().map(|element| element.material)));
        let renumbered = |element: &Element| Element {
            material: slots.place(element.material),
            positions: element.positions.iter().map(|&position| positions.place(position)).collect(),
        };

        let mut data = MeshData {
            positions: positions.pick(&whole.positions),
            colors: if whole.colors.is_empty() { Vec::new() } else { positions.pick(&whole.colors) },
            lines: self.lines.iter().map(renumbered).collect(),
            points: self.points.iter().map(renumbered).collect(),
            attributes: positions.pick_attributes(&whole.attributes),
            morph_targets: whole
                .morph_targets
                .iter()
                .map(|target| positions.pick_attributes(target))
                .collect(),
            ..MeshData::default()
        };
        (data.uvs, data.corner_uvs) = attribute(&whole.uvs, &whole.corner_uvs, &corners, &positions);
        (data.normals, data.corner_normals) =
            attribute(&whole.normals, &whole.corner_normals, &corners, &positions);
        let mut polygon = Vec::new();
        for &(face, run) in &self.faces {
            polygon.clear();
            polygon.extend(whole.corners[whole.face(face)].iter().map(|&position| positions.place(position)));
            data.push_face(&polygon, slots.place(run.material), run.smoothing);
        }
        if whole.face_count() >= FINE_MESH_FACES {
            keep_smooth(&mut data);
        }
        Some(Derived {
            shape: Shape::new(Arc::new(Mesh::new(data).ok()?), slots.pick(&shape.materials)),
            slots: slots.0,
        })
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
        (data.normals, data.corner_normals) = (normals, indices);
    }
}

/// The entries of an attribute that `corners` use, and the corners' new indices.
fn attribute<T: Clone>(
    entries: &[T],
    indices: &CornerIndices,
    corners: &[usize],
    positions: &Used,
) -> (Vec<T>, CornerIndices) {
    let indices = match indices {
        CornerIndices::None => return (Vec::new(), CornerIndices::None),
        CornerIndices::SameAsPosition => return (positions.pick(entries), CornerIndices::SameAsPosition),
        CornerIndices::Own(indices) => corners.iter().map(|&corner| indices[corner]),
    };
    let used = Used::of(indices.clone().filter(|&index| index != CornerIndices::ABSENT));
    if used.0.is_empty() {
        return (Vec::new(), CornerIndices::None);
    }
    let placed = indices.map(|index| if index == CornerIndices::ABSENT { index } else { used.place(index) });
    (used.pick(entries), CornerIndices::Own(placed.collect()))
}

/// The indices that a piece uses, in order.
struct Used(Vec<u32>);

impl Used {
    fn of(indices: impl Iterator<Item = u32>) -> Self {
        let mut indices: Vec<_> = indices.collect();
        indices.sort_unstable();
        indices.dedup();
        Self(indices)
    }

    fn place(&self, index: u32) -> u32 {
        self.0.partition_point(|&used| used < index) as u32
    }

    fn pick_attributes(&self, attributes: &[Attribute]) -> Vec<Attribute> {
        let picked = |Attribute { name, array }: &Attribute| Attribute {
            name: name.clone(),
            array: array.select(self.0.iter().map(|&index| index as usize)),
        };
        attributes.iter().map(picked).collect()
    }

    fn pick<T: Clone>(&self, entries: &[T]) -> Vec<T> {
        self.0.iter().map(|&index| entries[index as usize].clone()).collect()
    }
}
