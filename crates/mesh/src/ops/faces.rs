//! Edits of some of a mesh's faces and points.

use std::sync::Arc;

use pluck_model::asset::{Element, Material, MeshData, Shape};
use pluck_model::lists::push_indexed;

use super::edit::MeshEdit;
use super::extract::{Derived, Piece};
use crate::face_set::FaceSet;

/// `None` if the set is empty.
pub fn extract_chosen(shape: &Shape, set: &FaceSet) -> Option<Derived> {
    let data = shape.mesh.at_rest().data();
    let piece =
        Piece { faces: set.faces().to_vec(), lines: Vec::new(), points: points_where(data, set, true) };
    Derived::of(piece.extract(data), shape)
}

/// `None` if nothing is left.
pub fn delete_chosen(shape: &Shape, set: &FaceSet) -> Option<Derived> {
    let data = shape.mesh.at_rest().data();
    let faces =
        FaceSet::new((0..data.face_count() as u32).collect(), Vec::new()).without(set).faces().to_vec();
    let piece = Piece { faces, lines: data.lines.clone(), points: points_where(data, set, false) };
    Derived::of(piece.extract(data), shape)
}

/// Faces keep their numbers.
pub fn flip_chosen(shape: &Shape, set: &FaceSet) -> Option<Derived> {
    let mut edit = MeshEdit::new(shape.mesh.at_rest());
    set.faces().iter().for_each(|&face| edit.flip(face as usize));
    Some(Derived::with_same_slots(shape.with_mesh(edit.finish()?)))
}

/// Faces and points keep their numbers.
pub fn assign_material(shape: &Shape, set: &FaceSet, material: &Arc<Material>) -> Option<Derived> {
    let (old, mut materials) = (shape.mesh.at_rest().data(), shape.materials.to_vec());
    let known = materials.iter().position(|used| Arc::ptr_eq(used, material));
    let slot = known.map_or_else(|| push_indexed(&mut materials, material.clone()), |slot| slot as u32);

    let mut data = old.clone();
    data.face_runs.clear();
    let mut chosen = set.faces().iter().peekable();
    for (run, faces) in old.runs() {
        for face in faces.map(|face| face as u32) {
            let material = if chosen.next_if_eq(&&face).is_some() { slot } else { run.material };
            data.extend_runs(face + 1, material, run.smoothing);
        }
    }
    let in_slot = points_where(old, set, true).into_iter().map(|set| Element { material: slot, ..set });
    data.points = points_where(old, set, false).into_iter().chain(in_slot).collect();
    Derived::of(data, &Shape { mesh: shape.mesh.clone(), materials: materials.into() })
}

fn points_where(data: &MeshData, set: &FaceSet, is_member: bool) -> Vec<Element> {
    let mut is_in_set = vec![false; if data.points.is_empty() { 0 } else { data.positions.len() }];
    for &point in set.points().iter().filter(|_| !data.points.is_empty()) {
        is_in_set[point as usize] = true;
    }
    let is_kept = |&point: &u32| is_in_set[point as usize] == is_member;
    let filtered = data.points.iter().map(|Element { material, positions }| Element {
        material: *material,
        positions: positions.iter().copied().filter(is_kept).collect(),
    });
    filtered.filter(|element| !element.positions.is_empty()).collect()
}
