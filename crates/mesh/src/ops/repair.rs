//! Fixes for what [`Faults`](crate::faults::Faults) finds. Each returns the mesh itself if there is
//! nothing to do, and `None` if nothing is left.

use std::sync::Arc;

use pluck_model::asset::topology::{EdgeKind, Sheets, Topology};
use pluck_model::asset::{Mesh, MeshData};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Tally;
use super::edit::MeshEdit;
use super::fill::{Wanted, fill};
use super::seams::{close_seams, close_seams_and_drop_degenerates};
use crate::faults::specks;

/// All fixes that lose nothing that shows: specks stay.
pub fn repair(mesh: &Arc<Mesh>, tally: &mut Tally) -> Option<Arc<Mesh>> {
    let mesh = drop_duplicates(&close_seams_and_drop_degenerates(mesh, tally)?, tally)?;
    let mesh = drop_opposed_flat_sheets(&mesh, tally)?;
    // Only once it is closed does a sheet have an outside.
    let mesh = orient(&fill_holes(&mesh, None, tally)?, tally)?;
    tally.non_manifold_edges = mesh.topology().non_manifold_edges().count();
    Some(mesh)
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

/// Those that are at most `largest` across.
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
    if topology.non_manifold_edges().next().is_none() {
        return Some(mesh.clone());
    }
    let sheets = Sheets::by_majority(mesh, &topology);
    let faces = || (0..data.face_count()).filter(|&face| topology.is_proper[face]);
    let (mut rims, mut needed) = (vec![Vec::new(); sheets.list.len()], FxHashSet::default());
    for face in faces().filter(|&face| sheets.sheet_of(face).is_flat()) {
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
    let sides: Vec<_> =
        faces().filter(|&face| walls.contains(&sheets.number_of(face))).map(|face| face as u32).collect();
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
