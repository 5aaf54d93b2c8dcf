//! Finding copies of a shape, however they are moved and turned and whatever the order of their
//! vertices. A mirror image is no copy, unless the shape is symmetric.
//!
//! Meshes are first told apart by their counts and by the spread of their vertices. Those that pass
//! are turned onto each other, and every vertex must then meet one of the other's to within the
//! files' rounding: at least a ten-thousandth of their radius, and at most 0.4%.

mod cloud;
mod faces;
mod fit;
mod instances;
mod shapes;

pub use instances::{Instance, instances};

use std::cell::OnceCell;
use std::sync::Arc;

use cloud::Cloud;
use glam::{DAffine3, DMat3};
use pluck_model::geometry::{Aabb, BoxTree};
use pluck_model::progress::Progress;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shapes::Vertices;

use crate::measure::PlacedMesh;

/// For each of `candidates`, whether it has the shape and the size of any of `models` in the world.
/// Materials, texture coordinates and the way in which flat faces are divided make no difference.
pub fn same_shape(models: &[PlacedMesh], candidates: &[PlacedMesh], progress: &Progress) -> Vec<bool> {
    let mut by_mesh = FxHashMap::<_, Vec<&PlacedMesh>>::default();
    for model in models {
        let users = by_mesh.entry(Arc::as_ptr(&model.mesh).addr()).or_default();
        if !users.iter().rev().take(8).any(|user| is_turned_user(user, model)) {
            users.push(model);
        }
    }
    let is_user = |candidate: &PlacedMesh| {
        let users = by_mesh.get(&Arc::as_ptr(&candidate.mesh).addr());
        users.is_some_and(|users| users.iter().any(|user| is_turned_user(user, candidate)))
    };
    let mut answers: Vec<_> = candidates.iter().map(is_user).collect();
    let models: Vec<_> = by_mesh.into_values().flatten().collect();

    for (vertices, pass) in Vertices::BOTH.into_iter().zip(0..) {
        // Cheap figures spare most meshes a closer look.
        let key = |placed: &PlacedMesh| match vertices {
            Vertices::All => counts(placed).map(i64::from),
            Vertices::Salient => [(shapes::area(placed).max(1e-100).ln() / 0.03).floor() as i64, 0],
        };
        let slack = i64::from(vertices == Vertices::Salient);
        let is_among = |keys: &FxHashSet<[i64; 2]>, [first, second]: [i64; 2]| {
            (-slack..=slack).any(|step| keys.contains(&[first + step, second]))
        };
        let of_models: FxHashSet<_> = models.par_iter().map(|model| key(model)).collect();
        let open = (0..candidates.len()).into_par_iter().filter(|&index| !answers[index]);
        let open = open.map(|index| (index, key(&candidates[index])));
        let (open, of_open): (Vec<_>, FxHashSet<_>) =
            open.filter(|&(_, key)| is_among(&of_models, key)).unzip();
        let needed = models.par_iter().filter(|model| is_among(&of_open, key(model)));
        let clouds: Vec<_> = needed.filter_map(|model| vertices.of(model)).collect();

        let tree = BoxTree::of(&clouds.iter().map(Cloud::signature).collect::<Vec<_>>());
        let is_copy = |&index: &usize| {
            let cloud = if progress.is_cancelled() { None } else { vertices.of(&candidates[index]) };
            cloud.is_some_and(|cloud| {
                tree.any_near(&cloud.signature(), |model| vertices.are_alike(&clouds[model as usize], &cloud))
            })
        };
        for (number, some) in open.chunks(4096).enumerate() {
            progress.advance_to((pass as f32 + (number * 4096) as f32 / open.len() as f32) / 2.0);
            let copies: Vec<usize> = some.par_iter().copied().filter(is_copy).collect();
            for index in copies {
                answers[index] = true;
            }
        }
    }
    answers
}

/// For each of `meshes`, whether an earlier one has the same shape in the same place.
pub fn doubles(meshes: &[PlacedMesh]) -> Vec<bool> {
    let bounds: Vec<_> = meshes.par_iter().map(PlacedMesh::bounds).collect();
    let reach =
        |index: usize| 2.0 * cloud::tolerance(meshes[index].rounding(), bounds[index].diagonal() / 2.0);
    let reaches: Vec<_> = (0..meshes.len()).into_par_iter().map(reach).collect();
    let corners: Vec<_> =
        (0..meshes.len()).map(|index| Aabb::of_points([bounds[index].min]).grown(reaches[index])).collect();
    let tree = BoxTree::of(&corners);
    let is_double = |index: usize| {
        let own_clouds = [const { OnceCell::new() }; 2];
        tree.any_near(&corners[index], |other| {
            let other = other as usize;
            let is_on_it = |vertices: Vertices| {
                let own = own_clouds[vertices as usize].get_or_init(|| vertices.of(&meshes[index]));
                let clouds = vertices.of(&meshes[other]).zip(own.as_ref());
                clouds.is_some_and(|(earlier, own)| vertices.are_in_one_place(&earlier, own))
            };
            let is_near = corners[other].overlaps(&corners[index])
                && bounds[other].max.abs_diff_eq(bounds[index].max, reaches[other] + reaches[index]);
            other < index && is_near && Vertices::BOTH.into_iter().any(is_on_it)
        })
    };
    (0..meshes.len()).into_par_iter().map(is_double).collect()
}

/// The move with the least turn that puts `one` on `other`, if they have one shape.
pub(crate) fn least_motion(one: &PlacedMesh, other: &PlacedMesh) -> Option<DAffine3> {
    Vertices::BOTH
        .into_iter()
        .find_map(|vertices| vertices.least_motion(&vertices.of(one)?, &vertices.of(other)?))
}

fn counts(placed: &PlacedMesh) -> [u32; 2] {
    [placed.mesh.triangle_count(), placed.mesh.primitive_count()]
}

/// Whether two users of one mesh differ only by a turn and a move.
fn is_turned_user(one: &PlacedMesh, other: &PlacedMesh) -> bool {
    one.world == other.world || is_a_turn(other.world.matrix3 * one.world.matrix3.inverse())
}

pub(crate) fn is_a_turn(matrix: DMat3) -> bool {
    matrix.determinant() > 0.0 && (matrix.transpose() * matrix).abs_diff_eq(DMat3::IDENTITY, 1e-5)
}
