//! Fewer triangles, by meshoptimizer's edge collapses. The vertices that stay don't move, so they
//! keep their texture coordinates, colours and weights.
//!
//! Where collapses would make the faces of a closed mesh cross, more faces are kept or the fold is cut
//! away.

mod collapse;
mod flip;
mod likeness;
mod restore;
mod wedges;

use std::sync::Arc;

use collapse::Collapser;
use likeness::Likeness;
use pluck_model::asset::Mesh;
use rustc_hash::{FxHashMap, FxHashSet};
use wedges::Wedges;

use super::edit::MeshEdit;
use super::repair::{orient, without_faces, without_inner_walls};
use super::seams::close_seams;
use super::solids::untangle_parts;
use super::untangle::Untangler;
use super::{GoesOn, Tally};

/// A triangle, by its wedges.
type Triangle = [u32; 3];

/// No fewer triangles are aimed at than a box has.
const FEWEST: usize = 12;
const MOST_ATTEMPTS: usize = 16;
const MOST_REFINEMENTS: usize = 6;
const MOST_REFUSALS_FOR_CROSSING: usize = 3;

/// Keeps about `share` of the triangles, or more if the shape needs them. `goes_on` is told how far the
/// work is, and stops it by returning false. Returns `mesh` itself if it can't be made simpler.
pub fn simplify(mesh: &Arc<Mesh>, share: f64, goes_on: GoesOn) -> Option<Arc<Mesh>> {
    let count = mesh.triangle_count() as usize;
    let target = ((count as f64 * share).round() as usize).max(FEWEST);
    if target >= count {
        return Some(mesh.clone());
    }
    let closed = close_seams(mesh, &mut Tally::default())?;
    let topology = closed.topology();
    // Dropping one side of a wall between two solids would leave neither closed.
    let has_walls = !topology.has_open_edges() && topology.has_non_manifold_edges();
    let closed = if has_walls { without_inner_walls(&closed, &mut Tally::default())? } else { closed };
    let closed = without_unseen_duplicates(&closed)?;
    let wedges = Wedges::of(&closed, &closed.topology());
    let mut collapser = Collapser::new(&closed, &wedges, target, goes_on);
    let likeness = Likeness::of(&closed, share);
    let mut refusals_for_crossing = 0;
    for _ in 0..MOST_ATTEMPTS {
        let mut triangles = collapser.next_attempt(goes_on);
        if triangles.len() >= count || !goes_on(0.9) {
            break;
        }
        let position = |wedge| wedges.position(wedge);
        let miss = likeness.volume_miss(triangles.iter().map(|triangle| triangle.map(position)));
        // Polishing and rebuilding take most of the time, and mend only a near miss.
        if miss < 1.2 {
            collapser.polish(&mut triangles);
            if let Some(simpler) = within_limits(&closed, &wedges, triangles, &collapser, &likeness) {
                // A few are folds, which are cut away. Many are thin walls, which need more triangles.
                let crossing = likeness.new_crossing_faces(&simpler);
                let are_few = crossing.len() * 500 <= simpler.triangle_count() as usize;
                if crossing.is_empty() {
                    return Some(simpler);
                }
                if are_few || refusals_for_crossing == MOST_REFUSALS_FOR_CROSSING {
                    return untangle_parts(&simpler, &crossing, &|_| goes_on(0.95), &mut Tally::default());
                }
                refusals_for_crossing += 1;
            }
        }
        collapser.allow_less(miss);
    }
    Some(mesh.clone())
}

/// The mesh of `triangles`, with old vertices put back where it is too far off. `None` if that doesn't help.
fn within_limits(
    closed: &Mesh,
    wedges: &Wedges,
    mut triangles: Vec<Triangle>,
    collapser: &Collapser,
    likeness: &Likeness,
) -> Option<Arc<Mesh>> {
    for round in 0..MOST_REFINEMENTS {
        let simpler = rebuilt(closed, wedges, triangles.clone())
            .filter(|simpler| likeness.keeps_the_volume(simpler))?;
        let spots = likeness.spots(&simpler);
        if spots.is_empty() {
            return Some(simpler);
        }
        if !collapser.refine(&mut triangles, &spots, round) {
            break;
        }
    }
    None
}

/// The mesh that has these triangles of wedges for its faces.
fn rebuilt(closed: &Mesh, wedges: &Wedges, mut triangles: Vec<Triangle>) -> Option<Arc<Mesh>> {
    let (topology, vertex) = (closed.topology(), |wedge| wedges.vertex(wedge));
    if topology.duplicates.is_empty() {
        drop_back_to_back(&mut triangles, vertex);
    }
    if topology.duplicates.is_empty() && !topology.has_non_manifold_edges() {
        let position = |wedge| wedges.position(wedge);
        Untangler { vertex: &vertex, position: &position, is_taken: &|_| false }.run(&mut triangles);
    }

    let (data, mut edit) = (closed.data(), MeshEdit::new(closed));
    let is_whole = take_whole_polygons(closed, wedges, &mut triangles);
    (0..data.face_count()).filter(|face| !is_whole.contains(face)).for_each(|face| edit.drop_face(face));
    let chooser = wedges.corner_chooser(&triangles);
    triangles.sort_by_key(|&triangle| wedges.run_of(triangle).material);
    for triangle in triangles {
        let corners = chooser.corners_of(triangle).map(|corner| edit.corner(corner));
        edit.add_face(&corners, wedges.run_of(triangle));
    }
    edit.finish()
}

/// Duplicates would hold their edges still, or tear the surface. A back that may show stays.
fn without_unseen_duplicates(mesh: &Arc<Mesh>) -> Option<Arc<Mesh>> {
    let (data, topology) = (mesh.data(), mesh.topology());
    let is_closed = !topology.has_open_edges();
    let material = |face: u32| data.run_of(face as usize).material;
    let unseen = topology
        .duplicates
        .iter()
        .filter(|copy| !copy.is_reversed || (is_closed && material(copy.face) == material(copy.original)));
    let (is_any, unseen) = (!topology.duplicates.is_empty(), unseen.map(|copy| copy.face).collect());
    let mesh = without_faces(mesh, unseen)?;
    // Of a face and its back, the one that came first may have been the back.
    if is_any && is_closed { orient(&mesh, &mut Tally::default()) } else { Some(mesh) }
}

/// Where a thin spike or a small part has collapsed, two triangles lie on each other.
fn drop_back_to_back(triangles: &mut Vec<Triangle>, vertex: impl Fn(u32) -> u32) {
    let key = |triangle: &[u32; 3]| {
        let mut vertices = triangle.map(&vertex);
        vertices.sort_unstable();
        vertices
    };
    let mut counts = FxHashMap::<_, u32>::default();
    triangles.iter().for_each(|triangle| *counts.entry(key(triangle)).or_default() += 1);
    triangles.retain(|triangle| counts[&key(triangle)] != 2);
}

/// The polygons all of whose triangles are still there. Those are taken out of `triangles`.
fn take_whole_polygons(mesh: &Mesh, wedges: &Wedges, triangles: &mut Vec<Triangle>) -> FxHashSet<usize> {
    let data = mesh.data();
    if data.face_ends.is_empty() {
        return FxHashSet::default();
    }
    let mut left: FxHashSet<_> = triangles.iter().copied().collect();
    let is_whole = |&face: &usize| {
        let own: Vec<_> = mesh.face_triangles(face).map(|corners| wedges.of_corners(corners)).collect();
        own.iter().all(|triangle| left.contains(triangle)) && own.iter().all(|triangle| left.remove(triangle))
    };
    let whole = (0..data.face_count()).filter(is_whole).collect();
    triangles.retain(|triangle| left.contains(triangle));
    whole
}
