//! The faces and edges of the CAD model that a mesh was made from.

use std::ops::Range;

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::open_edges::undirected;
use super::{ExactSurface, Mesh, MeshData, Smoothing};
use crate::geometry::{Aabb, circle_centre, sides_of};

/// Where two of the model's faces meet, or where one ends.
#[derive(Clone, Debug)]
pub struct ExactEdge {
    /// The positions along it. A closed one ends with its first.
    pub positions: Vec<u32>,
    /// Its centre, if it is a circle or part of one.
    pub centre: Option<DVec3>,
    /// The box round it and its centre.
    pub bounds: Aabb,
}

/// One of the model's faces.
#[derive(Clone, Debug)]
pub struct ExactFace {
    /// The mesh's polygons that stand for it.
    pub polygons: Range<usize>,
    pub surface: ExactSurface,
    /// Whether it is round and looks inward, as a hole does.
    pub is_hollow: bool,
}

impl Mesh {
    /// Whether it was made from a CAD model. Asking works out no pose.
    pub fn is_exact(&self) -> bool {
        self.rest().data().exact.is_some()
    }

    /// The model's face that a polygon is part of, if the mesh is from a CAD model.
    pub fn exact_face(&self, polygon: usize) -> Option<ExactFace> {
        let data = self.data();
        let exact = data.exact.as_ref()?;
        let run = data.face_runs.partition_point(|run| run.end as usize <= polygon);
        let Smoothing::Group(group) = data.face_runs.get(run)?.smoothing else { return None };
        let start = run.checked_sub(1).map_or(0, |before| data.face_runs[before].end);
        let polygons = start as usize..data.face_runs[run].end as usize;
        let stated = *exact.surfaces.get((group as usize).checked_sub(1)?)?;

        let samples =
            || polygons.clone().step_by(polygons.len().div_ceil(16)).map(|polygon| data.face(polygon));
        // An edit may have moved it off its surface.
        let is_near = |corner| stated.height_of(data.corner_position(corner)).abs() <= 4.0 * exact.chord;
        let surface = if samples().flatten().all(is_near) { stated } else { ExactSurface::Freeform };
        let rise = |corners: Range<usize>| {
            let point = data.corner_position(corners.start);
            let step = data.face_normal(corners).normalize_or_zero() * exact.chord;
            stated.height_of(point + step) - stated.height_of(point)
        };
        let is_hollow = samples().map(rise).sum::<f64>() < 0.0;
        Some(ExactFace { polygons, surface, is_hollow })
    }

    /// None unless the mesh is from a CAD model. The first call takes time in line with its faces.
    pub fn exact_edges(&self) -> &[ExactEdge] {
        if !self.is_exact() {
            return &[];
        }
        self.exact_edges.get_or_init(|| edges_of(self.data()).into())
    }
}

impl MeshData {
    /// The positions at the ends of each side of these faces, the lower first.
    pub fn sides_of(&self, faces: impl Iterator<Item = usize>) -> impl Iterator<Item = [u32; 2]> {
        faces.flat_map(|face| sides_of(&self.corners[self.face(face)])).map(undirected)
    }
}

/// Sorts the sides of some faces, and gives their border: the sides that come only once.
pub fn unshared<T: Copy + Ord>(sides: &mut [T]) -> impl Iterator<Item = T> {
    sides.sort_unstable();
    sides.chunk_by(T::eq).filter(|same| same.len() == 1).map(|only| only[0])
}

fn edges_of(data: &MeshData) -> Vec<ExactEdge> {
    // The sides that only one polygon of a face has, with the faces that have each.
    let (mut sides, mut own) = (Vec::new(), Vec::new());
    for (face, (_, polygons)) in data.runs().enumerate() {
        own.clear();
        own.extend(data.sides_of(polygons).map(|[low, high]| u64::from(low) << 32 | u64::from(high)));
        sides.extend(unshared(&mut own).map(|side| (side, face as u32)));
    }
    sides.sort_unstable();
    let between = |same: &[(u64, u32)]| {
        ([same[0].1, same[same.len() - 1].1], [(same[0].0 >> 32) as u32, same[0].0 as u32])
    };
    let mut sides: Vec<_> = sides.chunk_by(|one, next| one.0 == next.0).map(between).collect();
    sides.sort_unstable();

    let mut edges = Vec::new();
    for together in sides.chunk_by(|one, next| one.0 == next.0) {
        for positions in chains_of(together.iter().map(|&(_, side)| side)) {
            let points: Vec<_> =
                positions.iter().map(|&position| data.positions[position as usize]).collect();
            let centre = centre_of(&points);
            let bounds = Aabb::of_points(points.into_iter().chain(centre));
            edges.push(ExactEdge { positions, centre, bounds });
        }
    }
    edges
}

/// Joins sides end to end.
fn chains_of(sides: impl Iterator<Item = [u32; 2]> + Clone) -> Vec<Vec<u32>> {
    let mut onward = FxHashMap::<u32, smallvec::SmallVec<[u32; 2]>>::default();
    for [from, to] in sides.clone() {
        onward.entry(from).or_default().push(to);
        onward.entry(to).or_default().push(from);
    }
    // Open chains are taken from their ends. What is left are rings.
    let ends: Vec<_> = sides.clone().flatten().filter(|end| onward[end].len() % 2 == 1).collect();
    let mut chains = Vec::new();
    for start in ends.into_iter().chain(sides.flatten()) {
        let (mut chain, mut last) = (Vec::new(), start);
        while let Some(next) = onward.get_mut(&last).and_then(|others| others.pop()) {
            onward.entry(next).or_default().retain(|other| *other != last);
            chain.push(last);
            last = next;
        }
        if !chain.is_empty() {
            chain.push(last);
            chains.push(chain);
        }
    }
    chains
}

/// The centre of the circle through all the points, if they are too close together for a polygon's corners.
fn centre_of(points: &[DVec3]) -> Option<DVec3> {
    let count = Some(points.len()).filter(|&count| count >= 4)?;
    // A file's vertices may be less exact than its circles, so the ends count least.
    let chosen = if count < 6 { [0, 1, count - 1] } else { [1, 1 + count / 3, 2 * count / 3] };
    let [first, second, third] = chosen.map(|index| points[index]);
    let (one, other) = (second - first, third - first);
    let normal = one.cross(other);
    let centre = first + circle_centre(one, other);
    let (radius, axis) = (centre.distance(first), normal.normalize_or_zero());
    let is_on_it = |point: &DVec3| {
        (point.distance(centre) - radius).abs().max((point - centre).dot(axis).abs())
            <= radius.min(one.length() * 4.0) * 1e-4
    };
    let is_short = |[from, to]: &[DVec3; 2]| from.distance(*to) < radius * 0.6;
    (radius < one.length() * 1e3 && points.iter().all(is_on_it) && points.array_windows().all(is_short))
        .then_some(centre)
}
