//! Solids: making one of any mesh, joining and cutting them, and hollowing them.
//!
//! All go one way. Faces are cut exactly where they meet ([`arrange`]), which divides space into cells.
//! The walls between the cells inside and those outside are kept ([`cells`]), and are then made fit for
//! a file's rounding ([`settle`]). Faces that meet nothing pass through untouched.

mod arrange;
mod cells;
mod grid;
mod offset;
mod pinch;
mod settle;
mod sheets;
mod soup;
mod tidy;

pub use offset::hollow;

use std::ops::Range;
use std::sync::Arc;

use glam::DAffine3;
use pluck_model::asset::open_edges::OpenEdges;
use pluck_model::asset::topology::islands_of_faces;
use pluck_model::asset::{Mesh, Shape};
use pluck_model::geometry::{Aabb, Plane};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::cells::Rule;
use self::pinch::Pinches;
use self::settle::{settle, settle_or_shake};
use self::soup::Soup;
use super::fill::{Wanted, fill};
use super::repair::{orient, without_surplus};
use super::{Tally, crop, join};

/// Is told how far the work is, from 0 to 1, or 0 if that is not known. It stops the work by returning false.
pub type GoesOn<'a> = &'a (dyn Fn(f32) -> bool + Sync);

/// What a sheet gets if no thickness is given, as a share of the mesh's longest side.
const USUAL_THICKNESS: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boolean {
    /// What lies in any.
    Union,
    /// What lies in the first and in no other.
    Subtract,
    /// What lies in all.
    Intersect,
}

/// Why there is no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoSolid {
    /// A mesh has holes, or is a sheet.
    Open,
    /// Nothing would be left.
    Empty,
    /// Too many faces cross, or lie too near each other.
    Tangled,
    /// There is no room for a cavity.
    TooThin,
    Cancelled,
}

/// The part `range` of some work, as work of its own.
fn stage(goes_on: GoesOn, range: Range<f32>) -> impl Fn(f32) -> bool + Sync {
    move |done| goes_on(if done > 0.0 { range.start + done * (range.end - range.start) } else { 0.0 })
}

/// One closed surface that looks outward and doesn't touch itself, round all that `mesh` encloses. Sheets
/// get `thickness`. It is `mesh` itself if that is such a solid already.
pub fn make_solid(
    mesh: &Arc<Mesh>,
    thickness: Option<f64>,
    goes_on: GoesOn,
    tally: &mut Tally,
) -> Result<Arc<Mesh>, NoSolid> {
    let thickness = thickness.unwrap_or(mesh.bounds().size().max_element() * USUAL_THICKNESS);
    let mut close = || {
        let mesh = orient(&without_surplus(mesh, tally)?, tally)?;
        let mesh = goes_on(0.2).then(|| sheets::with_skirt(&mesh, thickness, tally))??;
        let mesh = goes_on(0.3).then(|| fill(&mesh, Wanted::All, tally))??;
        if is_closed(&mesh) {
            Some((mesh, false))
        } else {
            Some((sheets::thickened(&mesh, thickness, tally)?, true))
        }
    };
    let (closed, may_have_cracks) =
        close().ok_or(if goes_on(0.4) { NoSolid::Empty } else { NoSolid::Cancelled })?;
    let start = || {
        let mut soup = Soup::of(&closed);
        if may_have_cracks {
            tidy::close_cracks(&mut soup);
        }
        soup
    };
    // What is closed but flat has no inside, and would vanish.
    let is_whole = |soup: &Soup| {
        let before: Aabb =
            (0..closed.data().face_count()).map(|face| closed.data().face_bounds(face)).collect();
        let reached = Aabb::of_points(soup.faces.iter().flat_map(|face| soup.positions(face)))
            .grown(before.diagonal() * 0.015);
        reached.encloses(&before)
    };
    let goes_on = &stage(goes_on, 0.4..1.0);
    let soup = match settle_or_shake(start, Rule::Enclosed { keeps_cavities: true }, goes_on) {
        Ok((mut soup, moved)) if is_whole(&soup) => {
            soup.drop_crumbs(&closed);
            tally.moved = moved;
            soup
        }
        Err(NoSolid::Cancelled) => return Err(NoSolid::Cancelled),
        _ => offset::wrap(&closed, goes_on, tally)?,
    };
    tally.pieces = soup.piece_count();
    soup.into_mesh(&closed, |_| true).ok_or(NoSolid::Empty)
}

/// The boolean of closed shapes, each with its transform baked in. Every face keeps its looks.
pub fn combine(
    parts: &[(Shape, DAffine3)],
    boolean: Boolean,
    goes_on: GoesOn,
    tally: &mut Tally,
) -> Result<Shape, NoSolid> {
    if let (Boolean::Intersect, [others @ .., last], 3..) = (boolean, parts, parts.len()) {
        let others = combine(others, boolean, &stage(goes_on, 0.0..0.5), tally)?;
        let pair = [(others, DAffine3::IDENTITY), last.clone()];
        return combine(&pair, boolean, &stage(goes_on, 0.5..1.0), tally);
    }
    let with_meshes = |prepare: fn(&Arc<Mesh>) -> Result<Arc<Mesh>, NoSolid>| {
        let part =
            |(shape, transform): &(Shape, DAffine3)| Ok((shape.with_mesh(prepare(&shape.mesh)?), *transform));
        parts.par_iter().map(part).collect::<Result<Vec<_>, NoSolid>>()
    };
    // Most meshes have no seam, and the work itself shows if one has.
    let unseamed = with_meshes(|mesh| if looks_outward(mesh) { Ok(mesh.clone()) } else { operand(mesh) })?;
    match combine_closed(&unseamed, boolean, goes_on, tally) {
        Err(NoSolid::Open) => combine_closed(&with_meshes(operand)?, boolean, goes_on, tally),
        result => result,
    }
}

fn combine_closed(
    parts: &[(Shape, DAffine3)],
    boolean: Boolean,
    goes_on: GoesOn,
    tally: &mut Tally,
) -> Result<Shape, NoSolid> {
    let joined = join(parts).ok_or(NoSolid::Tangled)?;
    let (mesh, first_faces) = (&joined.mesh, parts[0].0.mesh.data().face_count());
    let start = || {
        let mut soup = Soup::of(mesh);
        soup.faces.iter_mut().for_each(|face| face.is_second = mesh.face_of(face.source) >= first_faces);
        // Of two faces that lie on each other, the first solid's stays.
        soup.faces.sort_by_key(|face| face.is_second);
        soup
    };
    let mut soup;
    if boolean == Boolean::Union {
        (soup, tally.moved) = settle_or_shake(start, Rule::Of(boolean), goes_on)?;
    } else {
        // A huge cutter must not coarsen the result. Shaking would leave skins where it is flush.
        soup = Soup { focus: parts[0].0.mesh.bounds_after(&parts[0].1), ..start() };
        settle(&mut soup, Rule::Of(boolean), goes_on)?;
    }
    Ok(joined.with_mesh(soup.into_mesh(mesh, |_| true).ok_or(NoSolid::Empty)?))
}

/// What is on each side of a plane, with the cut closed. `None` for a side that has nothing.
pub fn halves(mesh: &Arc<Mesh>, plane: Plane, goes_on: GoesOn) -> [Option<Arc<Mesh>>; 2] {
    [plane, Plane { normal: -plane.normal, offset: -plane.offset }].map(|side| {
        let half = crop(mesh, &[side], true, &mut Tally::default())?;
        // A cut through a vertex or along an edge may leave a pinch.
        let is_cut = !Arc::ptr_eq(&half, mesh);
        if is_cut { untangle_parts(&half, &[], goes_on, &mut Tally::default()) } else { Some(half) }
    })
}

/// A mesh in its pose, with its seams closed and its faces looking outward, if it has no hole.
fn operand(mesh: &Arc<Mesh>) -> Result<Arc<Mesh>, NoSolid> {
    let mesh = if mesh.is_posed() { mesh.frozen() } else { mesh.clone() };
    if mesh.triangle_count() > 0 && is_closed(&mesh) && looks_outward(&mesh) {
        return Ok(mesh);
    }
    let unreported = &mut Tally::default();
    let mended = without_surplus(&mesh, unreported).and_then(|mesh| orient(&mesh, unreported));
    mended.filter(|mesh| mesh.triangle_count() > 0 && is_closed(mesh)).ok_or(NoSolid::Open)
}

fn looks_outward(mesh: &Mesh) -> bool {
    (0..mesh.triangle_count()).all(|triangle| mesh.winding_of(triangle) == Some(1))
}

/// Whether as many faces run along each edge one way as the other, by the very places of their corners.
fn is_closed(mesh: &Mesh) -> bool {
    let (edges, positions) = (OpenEdges::with_junctions(mesh), &mesh.data().positions);
    edges.surplus.is_empty()
        && edges.vertex_of.iter().zip(positions).all(|(&first, &own)| positions[first as usize] == own)
}

/// Makes solids of the closed loose parts that touch themselves, or that have one of `faulty` faces. The
/// others stay as they are, and so does everything if that fails.
pub(super) fn untangle_parts(
    mesh: &Arc<Mesh>,
    faulty: &[u32],
    goes_on: GoesOn,
    tally: &mut Tally,
) -> Option<Arc<Mesh>> {
    let topology = mesh.topology();
    let part_of = islands_of_faces(mesh.data(), &topology);
    let open: FxHashSet<_> = topology.open_edges().map(|corner| part_of[topology.face_of(corner)]).collect();
    let part = |face: &soup::Face| part_of[mesh.face_of(face.source)];
    let mut soup = Soup::of(mesh);
    soup.faces.retain(|face| !open.contains(&part(face)));

    let pinches = Pinches::of(&soup);
    let pinched =
        pinches.edges.iter().map(|sides| sides[0].face()).chain(pinches.corners.iter().map(|at| at.0 / 3));
    let mut chosen: FxHashSet<_> = pinched.map(|face| part(&soup.faces[face])).collect();
    chosen.extend(faulty.iter().map(|&face| part_of[face as usize]));
    // On its own, a cavity would pass for a solid.
    let mut volumes = vec![0.0; part_of.len()];
    soup.faces.iter().for_each(|face| volumes[part(face) as usize] += soup.volume_under(face));
    chosen.retain(|&part| volumes[part as usize] > 0.0);
    soup.faces.retain(|face| chosen.contains(&part(face)));
    if soup.faces.is_empty() {
        return Some(mesh.clone());
    }

    // A union keeps the rooms between solids, but takes no wall that is shared by two.
    for rule in [Rule::Of(Boolean::Union), Rule::Enclosed { keeps_cavities: true }] {
        let mut attempt = soup.clone();
        match settle(&mut attempt, rule, goes_on) {
            Ok(()) => {
                tally.untangled_parts += chosen.len();
                return attempt.into_mesh(mesh, |face| chosen.contains(&part_of[face]));
            }
            Err(NoSolid::Open) => {}
            Err(_) => break,
        }
    }
    Some(mesh.clone())
}
