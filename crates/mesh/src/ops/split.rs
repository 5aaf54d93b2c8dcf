//! One shape into several. Pieces keep their coordinates and the order of their vertices and faces.

use std::sync::Arc;

use pluck_model::asset::union_find::UnionFind;
use pluck_model::asset::{Element, Shape};
use rayon::prelude::*;

use super::extract::{Derived, Piece};
use pluck_model::asset::weld::first_occurrences;

/// The parts that don't touch each other. Positions with equal coordinates count as touching, and
/// points that touch no face or line stay together.
pub fn loose_pieces(shape: &Shape) -> Vec<Derived> {
    let data = shape.mesh.at_rest().data();
    let mut islands = UnionFind::with_parents(first_occurrences(&data.positions));
    let faces = (0..data.face_count()).map(|face| &data.corners[data.face(face)]);
    let chains = faces.chain(data.lines.iter().map(|line| &line.positions[..]));
    for chain in chains.clone() {
        chain[1..].iter().for_each(|&position| islands.union(chain[0], position));
    }
    let mut solid = vec![false; data.positions.len()];
    chains.for_each(|chain| solid[islands.find(chain[0]) as usize] = true);
    let cloud = data.positions.len();
    split_by(shape, cloud + 1, |position, _| {
        Some(islands.find(position) as usize).filter(|&root| solid[root]).unwrap_or(cloud)
    })
}

/// One shape for each material in use. Slots that use the same material stay together.
pub fn material_pieces(shape: &Shape) -> Vec<Derived> {
    let mut firsts = rustc_hash::FxHashMap::default();
    let slots = shape.materials.iter().enumerate();
    let keys: Vec<_> = slots.map(|(slot, used)| *firsts.entry(Arc::as_ptr(used)).or_insert(slot)).collect();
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
            pieces[piece].faces.push(face as u32);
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
    let shapes = (pieces.len() > 1)
        .then(|| pieces.into_par_iter().map(|piece| Derived::of(piece.extract(data), shape)).collect());
    shapes.flatten().unwrap_or_else(|| vec![Derived::with_same_slots(shape.clone())])
}
