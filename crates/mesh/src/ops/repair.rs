//! Fixes for what [`Faults`](crate::faults::Faults) finds. Each returns the mesh itself if there is
//! nothing to do, and `None` if nothing is left.

use std::sync::Arc;

use pluck_model::asset::topology::{Border, EdgeKind, Sheets, Topology};
use pluck_model::asset::{Mesh, MeshData};
use pluck_model::geometry::Aabb;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Tally;
use super::edit::MeshEdit;
use super::fill::{Wanted, fill};
use super::seams::{close_seams, close_seams_and_drop_degenerates};
use super::solids::{GoesOn, untangle_parts};
use crate::crossing::crossing_faces;
use crate::faults::specks;

/// A fin has at most this many faces, and this share of the mesh's area.
const FIN_FACES: usize = 4;
const FIN_AREA: f64 = 0.005;

/// All fixes that lose nothing that shows: specks stay.
pub fn repair(mesh: &Arc<Mesh>, goes_on: GoesOn, tally: &mut Tally) -> Option<Arc<Mesh>> {
    let mesh = without_surplus(mesh, tally)?;
    let (dangling, count) = (tally.dangling_faces, mesh.data().face_count());
    // Only once it is closed does a sheet have an outside.
    let mesh = orient(&fill(&mesh, Wanted::All, tally)?, tally)?;
    let first_new = (count - (tally.dangling_faces - dangling)) as u32;

    let crossing_in = |mesh: &Mesh| crossing_faces(mesh, &mesh.topology(), &|| goes_on(0.5));
    let crossing = crossing_in(&mesh);
    let new_crossing = &crossing[crossing.partition_point(|&face| face < first_new)..];
    let mended = untangle_parts(&mesh, new_crossing, goes_on, tally)?;
    tally.crossing_faces =
        if Arc::ptr_eq(&mended, &mesh) { crossing.len() } else { crossing_in(&mended).len() };
    let topology = mended.topology();
    tally.non_manifold_edges = topology.non_manifold_edges().count();
    tally.open_holes = match topology.open_edges().next() {
        Some(_) => Border::all(mended.data(), &topology, &Sheets::by_majority(&mended, &topology)).len(),
        None => 0,
    };
    Some(mended)
}

/// With its seams closed, and without the faces that no solid needs.
pub(super) fn without_surplus(mesh: &Arc<Mesh>, tally: &mut Tally) -> Option<Arc<Mesh>> {
    drop_fins(&without_inner_walls(&close_seams_and_drop_degenerates(mesh, tally)?, tally)?, tally)
}

/// Without duplicates, and without the walls at which its solids touch.
pub(super) fn without_inner_walls(mesh: &Arc<Mesh>, tally: &mut Tally) -> Option<Arc<Mesh>> {
    drop_opposed_flat_sheets(&drop_duplicates(mesh, tally)?, tally)
}

/// Drops the scraps that stand on an edge which has its two faces without them, as a scanner leaves them.
fn drop_fins(mesh: &Arc<Mesh>, tally: &mut Tally) -> Option<Arc<Mesh>> {
    let (data, topology) = (mesh.data(), mesh.topology());
    if !topology.has_non_manifold_edges() || !topology.has_open_edges() {
        return Some(mesh.clone());
    }
    let sheets = Sheets::by_majority(mesh, &topology);
    let mut faces_of = vec![Vec::new(); sheets.list.len()];
    for face in topology.proper_faces() {
        faces_of[sheets.number_of(face)].push(face);
    }
    let area: f64 = sheets.list.iter().map(|sheet| sheet.area).sum();
    let is_small =
        |&sheet: &usize| faces_of[sheet].len() <= FIN_FACES && sheets.list[sheet].area < area * FIN_AREA;
    let (mut small, large): (Vec<_>, Vec<_>) = (0..faces_of.len()).partition(is_small);
    let body: Aabb = large.iter().map(|&sheet| sheets.list[sheet].bounds).collect();
    let reach = body.grown(body.diagonal() * 0.015);
    small.retain(|&sheet| reach.encloses(&sheets.list[sheet].bounds));
    small.sort_by(|&a, &b| sheets.list[a].area.total_cmp(&sheets.list[b].area));

    let mut fins = FxHashSet::<usize>::default();
    for sheet in small {
        let is_left = |&other: &usize| !fins.contains(&topology.face_of(other));
        let corners = faces_of[sheet].iter().flat_map(|&face| data.face(face));
        let neighbours: Vec<_> = corners
            .filter(|&corner| matches!(topology.edge_kind(corner), EdgeKind::Open | EdgeKind::NonManifold))
            .map(|corner| topology.others_on_edge(corner).filter(is_left).count())
            .collect();
        if neighbours.contains(&0) && !neighbours.contains(&1) && neighbours.iter().any(|&count| count > 1) {
            fins.extend(&faces_of[sheet]);
        }
    }
    tally.dangling_faces += fins.len();
    without_faces(mesh, fins.into_iter().map(|face| face as u32).collect())
}

pub fn orient(mesh: &Arc<Mesh>, tally: &mut Tally) -> Option<Arc<Mesh>> {
    let topology = mesh.topology();
    let mut flipped = Sheets::of(mesh, &topology).wrong_faces(&topology).flipped;
    let copies = topology.duplicates.iter().filter(|copy| flipped.binary_search(&copy.original).is_ok());
    flipped.extend(copies.map(|copy| copy.face).collect::<Vec<_>>());
    if flipped.is_empty() {
        return Some(mesh.clone());
    }
    tally.flipped_faces += flipped.len();
    let mut edit = MeshEdit::new(mesh);
    flipped.into_iter().for_each(|face| edit.flip(face as usize));
    edit.finish()
}

/// Fills the holes that are at most `largest` across.
pub fn fill_holes(mesh: &Arc<Mesh>, largest: Option<f64>, tally: &mut Tally) -> Option<Arc<Mesh>> {
    fill(&close_seams(mesh, tally)?, Wanted::Holes(largest.unwrap_or(f64::INFINITY)), tally)
}

pub fn drop_specks(mesh: &Arc<Mesh>, largest: Option<f64>, tally: &mut Tally) -> Option<Arc<Mesh>> {
    let specks = specks(mesh, &mesh.topology(), largest);
    tally.specks += specks.len();
    without_faces(mesh, specks.concat())
}

fn drop_duplicates(mesh: &Arc<Mesh>, tally: &mut Tally) -> Option<Arc<Mesh>> {
    let topology = mesh.topology();
    if topology.duplicates.is_empty() {
        return Some(mesh.clone());
    }
    let sheets = Sheets::of(mesh, &topology);
    let mut surplus = sheets.wrong_faces(&topology).duplicates;
    let walls = inner_walls(mesh.data(), &topology, &sheets);
    let copies =
        topology.duplicates.iter().filter(|copy| walls.contains(&sheets.number_of(copy.original as usize)));
    surplus.extend(copies.flat_map(|copy| [copy.face, copy.original]));
    surplus.sort_unstable();
    surplus.dedup();
    tally.duplicate_faces += surplus.len();
    without_faces(mesh, surplus)
}

/// The sheets where two solids of one mesh touch. Both copies of those must go to make them one.
fn inner_walls(data: &MeshData, topology: &Topology, sheets: &Sheets) -> FxHashSet<usize> {
    let reversed = topology.duplicates.iter().filter(|copy| copy.is_reversed);
    let two_sided: FxHashSet<_> = reversed.map(|copy| copy.original as usize).collect();
    let is_one_sided = |corner: &usize| !two_sided.contains(&topology.face_of(*corner));
    let (mut walls, mut others) = (FxHashSet::default(), FxHashSet::default());
    for &face in &two_sided {
        for corner in data.face(face) {
            let one_sided = topology.others_on_edge(corner).filter(is_one_sided).count();
            match topology.edge_kind(corner) {
                EdgeKind::NonManifold if one_sided >= 2 => walls.insert(sheets.number_of(face)),
                EdgeKind::Unused | EdgeKind::Shared(_) if one_sided == 0 => continue,
                _ => others.insert(sheets.number_of(face)),
            };
        }
    }
    &walls - &others
}

/// Where two solids touch, each may divide the wall in its own way. Its sides are then flat sheets with
/// one rim, which look opposite ways.
fn drop_opposed_flat_sheets(mesh: &Arc<Mesh>, tally: &mut Tally) -> Option<Arc<Mesh>> {
    let (data, topology) = (mesh.data(), mesh.topology());
    if !topology.has_non_manifold_edges() {
        return Some(mesh.clone());
    }
    let sheets = Sheets::by_majority(mesh, &topology);
    let (mut rims, mut needed) = (vec![Vec::new(); sheets.list.len()], FxHashSet::default());
    for face in topology.proper_faces().filter(|&face| sheets.sheet_of(face).is_flat()) {
        for corner in data.face(face) {
            match topology.others_on_edge(corner).take(3).count() {
                1 => {}
                3 => rims[sheets.number_of(face)].push(topology.edge(data, corner)),
                // Dropping two of these would open the edge.
                _ => _ = needed.insert(sheets.number_of(face)),
            }
        }
    }
    needed.into_iter().for_each(|sheet| rims[sheet].clear());

    let (mut unpaired, mut walls) = (FxHashMap::default(), FxHashSet::default());
    for (sheet, mut rim) in rims.into_iter().enumerate().filter(|(_, rim)| !rim.is_empty()) {
        let mut reversed: Vec<_> = rim.iter().map(|&[from, to]| [to, from]).collect();
        reversed.sort_unstable();
        rim.sort_unstable();
        match unpaired.remove(&reversed) {
            Some(other) => walls.extend([sheet, other]),
            None => _ = unpaired.insert(rim, sheet),
        }
    }
    let sides = topology.proper_faces().filter(|&face| walls.contains(&sheets.number_of(face)));
    let sides: Vec<_> = sides.map(|face| face as u32).collect();
    tally.duplicate_faces += sides.len();
    without_faces(mesh, sides)
}

pub(super) fn without_faces(mesh: &Arc<Mesh>, faces: Vec<u32>) -> Option<Arc<Mesh>> {
    if faces.is_empty() {
        return Some(mesh.clone());
    }
    let mut edit = MeshEdit::new(mesh);
    faces.into_iter().for_each(|face| edit.drop_face(face as usize));
    edit.finish()
}
