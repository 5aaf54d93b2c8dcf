//! Whether a simplified mesh is still the same thing.
//!
//! The simplifier's error is a mean, so it takes little notice of a thin wall that folds flat or of a
//! tear. The less is asked of it, the less change is allowed.
//!
//! For half of the triangles, the surface may move by 1.6% of the mesh's size, and the volume that it
//! encloses may change by 6%. Both limits double each time that the share is halved, up to 15% and 40%.

use glam::{DAffine3, DVec3, IVec3};
use pluck_model::asset::Mesh;
use pluck_model::asset::topology::Sheets;
use pluck_model::geometry::{Aabb, BoxTree, distance_to_triangle, sides_of};
use pluck_model::hash::hash_point;
use pluck_model::lists::greatest_by;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::crossing::{crossing_faces, crossing_faces_near};
use crate::surface::signed_volume;

/// The most points along an edge at which a long triangle is held against the other surface.
const MOST_STEPS: f64 = 12.0;
/// A cell's side, as a share of the reach. Any two points in neighbouring cells are then within reach.
const CELL: f64 = 0.25;

/// The triangles whose corners don't answer for all of their surface, by a digest of the corners.
type LongTriangles = FxHashMap<u128, [DVec3; 3]>;

/// A surface, with one of its points for each cell that they lie in.
struct Sampled<'a> {
    mesh: &'a Mesh,
    long: LongTriangles,
    firsts: FxHashMap<IVec3, DVec3>,
}

pub(super) struct Likeness<'a> {
    old: &'a Mesh,
    /// Each surface must come this near to every point of the other.
    reach: f64,
    is_closed: bool,
    volume: f64,
    /// The volume by the way that the faces look, which is quick to add up.
    signed_volume: f64,
    volume_tolerance: f64,
}

impl<'a> Likeness<'a> {
    /// The limits for keeping `share` of the triangles.
    pub fn of(old: &'a Mesh, share: f64) -> Self {
        let (is_closed, area) = (!old.topology().has_open_edges(), old.area(&DAffine3::IDENTITY));
        let volume = enclosed_volume(old, is_closed);
        Self {
            old,
            reach: old.bounds().size().max_element() * (0.008 / share).min(0.15),
            is_closed,
            volume,
            signed_volume: signed_volume(old.triangles(), old.bounds().center()),
            volume_tolerance: volume * (0.03 / share).min(0.4) + 1e-6 * area.powf(1.5),
        }
    }

    /// About how many times its tolerance the volume of these triangles is off.
    pub fn volume_miss(&self, triangles: impl Iterator<Item = [DVec3; 3]>) -> f64 {
        let change = signed_volume(triangles, self.old.bounds().center()) - self.signed_volume;
        if self.is_closed { change.abs() / self.volume_tolerance } else { 0.0 }
    }

    pub fn keeps_the_volume(&self, new: &Mesh) -> bool {
        let has_opened = self.is_closed && new.topology().has_open_edges();
        let is_near = || (enclosed_volume(new, self.is_closed) - self.volume).abs() <= self.volume_tolerance;
        !has_opened && (self.volume == 0.0 || is_near())
    }

    /// Where one surface is too far from the other.
    pub fn spots(&self, new: &Mesh) -> Vec<Aabb> {
        let (mut of_old, mut of_new) = (self.long_triangles(self.old), self.long_triangles(new));
        // A search among long, slanting triangles is slow, and one that has stayed needs none.
        of_old.retain(|key, _| of_new.remove(key).is_none());
        let (old, new) = rayon::join(|| self.sampled(self.old, of_old), || self.sampled(new, of_new));
        let mut strays = self.strays(&old, &new);
        strays.extend(self.strays(&new, &old));
        let mut cells = FxHashSet::default();
        strays.retain(|&point| cells.insert(self.cell_of(point, self.reach)));
        strays.into_iter().map(|point| Aabb::of_points([point]).grown(2.0 * self.reach)).collect()
    }

    /// The faces that cross where the old ones didn't. An open mesh is no solid anyway, and has none.
    pub fn new_crossing_faces(&self, new: &Mesh) -> Vec<u32> {
        let mut faces =
            if self.is_closed { crossing_faces(new, &new.topology(), &|| true) } else { Vec::new() };
        let round = |mesh: &Mesh, face: u32| {
            let bounds = mesh.data().face_bounds(face as usize);
            bounds.grown(bounds.diagonal())
        };
        if !faces.is_empty() {
            let before =
                crossing_faces_near(self.old, &Vec::from_iter(faces.iter().map(|&face| round(new, face))));
            let before = BoxTree::of(&Vec::from_iter(before.into_iter().map(|face| round(self.old, face))));
            faces.retain(|&face| !before.any_near(&round(new, face), |_| true));
        }
        faces
    }

    fn cell_of(&self, point: DVec3, side: f64) -> IVec3 {
        ((point - self.old.bounds().min) / side).floor().as_ivec3()
    }

    fn long_triangles(&self, mesh: &Mesh) -> LongTriangles {
        let is_long = |corners: &[DVec3; 3]| {
            sides_of(corners).any(|[from, to]| from.distance_squared(to) > self.reach * self.reach)
        };
        mesh.triangles().filter(is_long).map(|corners| (key_of(corners), corners)).collect()
    }

    /// Points in rows that run beside the triangle's shortest side. A sliver has one in each.
    fn samples_of(&self, [a, b, c]: [DVec3; 3]) -> impl Iterator<Item = DVec3> {
        let turns = [[a, b, c], [b, c, a], [c, a, b]];
        let [tip, left, right] =
            greatest_by(turns, |[_, left, right]| -left.distance_squared(right)).unwrap_or(turns[0]);
        let steps_for = |length: f64| (2.0 * length / self.reach).ceil().clamp(1.0, MOST_STEPS) as u32;
        let rows = steps_for(tip.distance(left).max(tip.distance(right)));
        (1..=rows).flat_map(move |row| {
            let [from, to] = [left, right].map(|end| tip.lerp(end, f64::from(row) / f64::from(rows)));
            let steps = steps_for(from.distance(to));
            let count = if from.distance(to) < self.reach * CELL { 1 } else { steps + 1 };
            (0..count).map(move |step| from.lerp(to, f64::from(step) / f64::from(steps)))
        })
    }

    fn sampled<'m>(&self, mesh: &'m Mesh, long: LongTriangles) -> Sampled<'m> {
        let mut firsts = FxHashMap::default();
        for point in self.points_of(mesh, &long) {
            firsts.entry(self.cell_of(point, self.reach * CELL)).or_insert(point);
        }
        Sampled { mesh, long, firsts }
    }

    fn points_of(&self, mesh: &Mesh, long: &LongTriangles) -> impl Iterator<Item = DVec3> {
        vertices_of(mesh).chain(long.values().flat_map(|&corners| self.samples_of(corners)))
    }

    /// The points of `own` that `other` doesn't come near.
    fn strays(&self, own: &Sampled, other: &Sampled) -> Vec<DVec3> {
        let is_touched = |cell: IVec3| other.firsts.contains_key(&cell);
        let round = |cell: IVec3| (0..27).map(move |at| cell + IVec3::new(at % 3, at / 3 % 3, at / 9) - 1);
        let apart: Vec<_> = own
            .firsts
            .iter()
            .filter(|&(&cell, _)| !is_touched(cell) && !round(cell).any(is_touched))
            .collect();
        if !apart.is_empty() {
            other.mesh.prepare_for_rays();
        }
        // Nearly always, one point that is well within reach answers for all of its cell.
        let is_within = |point: DVec3, share: f64| comes_near(other.mesh, point, self.reach * share);
        let doubtful =
            apart.into_par_iter().filter(|&(_, &point)| !is_within(point, 0.01) && !is_within(point, 0.5));
        let doubtful: FxHashSet<_> = doubtful.map(|(&cell, _)| cell).collect();
        if doubtful.is_empty() {
            return Vec::new();
        }
        let is_doubtful = |&point: &DVec3| doubtful.contains(&self.cell_of(point, self.reach * CELL));
        let points: Vec<_> = self.points_of(own.mesh, &own.long).filter(is_doubtful).collect();
        points.into_par_iter().filter(|&point| !is_within(point, 0.97)).collect()
    }
}

/// The positions that its faces use.
fn vertices_of(mesh: &Mesh) -> impl Iterator<Item = DVec3> {
    let data = mesh.data();
    let mut is_seen = vec![false; data.positions.len()];
    let firsts = data
        .corners
        .iter()
        .filter(move |&&position| !std::mem::replace(&mut is_seen[position as usize], true));
    firsts.map(|&position| data.positions[position as usize])
}

fn key_of(corners: [DVec3; 3]) -> u128 {
    corners.map(hash_point).into_iter().fold(0, u128::wrapping_add)
}

fn comes_near(mesh: &Mesh, point: DVec3, reach: f64) -> bool {
    let is_near = |triangle| distance_to_triangle(point, mesh.primitive_positions(triangle)) <= reach;
    mesh.any_triangle_in(&Aabb::of_points([point]).grown(reach), is_near)
}

/// The volume within. For an open mesh, only the sheets that are nearly closed count.
fn enclosed_volume(mesh: &Mesh, is_closed: bool) -> f64 {
    is_closed.then(|| mesh.volume(&DAffine3::IDENTITY)).flatten().unwrap_or_else(|| {
        let sheets = Sheets::by_majority(mesh, &mesh.topology()).list;
        sheets.iter().filter(|sheet| sheet.is_solid()).map(|sheet| sheet.volume.abs()).sum()
    })
}
