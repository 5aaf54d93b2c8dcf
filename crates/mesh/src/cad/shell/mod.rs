//! A boundary representation: faces on surfaces, which share their edges.
//!
//! Each edge is sampled once, and both of its faces use those points, so a closed shell makes a closed mesh.
//! Where rims cross because they are sampled coarsely, their edges are sampled finer and their faces made again.

mod sewing;
mod sides;

use glam::{DVec2, DVec3};
use pluck_model::geometry::Aabb;
use pluck_model::progress::Progress;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::surface::corners_of;
use super::{Curve, Face, FaceMesh, Form, Outcome, Precision, Surface};

/// How often the edges of a tangled face get twice the points.
const MAX_REFINEMENTS: i32 = 3;

#[derive(Default)]
pub struct Shell {
    pub vertices: Vec<DVec3>,
    pub edges: Vec<Edge>,
    pub faces: Vec<ShellFace>,
}

pub struct Edge {
    pub ends: [u32; 2],
    /// It runs from the first end to the second. Without one the edge is straight.
    pub curve: Option<Curve>,
}

#[derive(Clone, Copy)]
pub struct EdgeUse {
    pub edge: u32,
    pub is_forward: bool,
}

impl EdgeUse {
    /// Makes a rim run the other way round.
    pub fn reverse_all(rim: &mut [Self]) {
        rim.reverse();
        for used in rim {
            used.is_forward ^= true;
        }
    }
}

pub struct ShellFace {
    /// Without one the face is flat.
    pub surface: Option<Surface>,
    pub has_same_sense: bool,
    /// The face lies on their left.
    pub rims: Vec<Vec<EdgeUse>>,
    /// The part of its surface that a face without rims covers, if that is not all of it.
    pub ranges: Option<[[f64; 2]; 2]>,
}

#[derive(Default)]
pub struct MeshedShell {
    /// Some may be unused.
    pub points: Vec<DVec3>,
    /// One for each of the shell's faces. They agree on which side is out.
    pub faces: Vec<FaceMesh>,
    /// Whether every side of a triangle has another triangle beyond it.
    pub is_closed: bool,
}

impl Shell {
    /// A box round most of it.
    pub fn rough_bounds(&self) -> Aabb {
        let mut points = self.vertices.clone();
        for curve in self.edges.iter().flat_map(|edge| &edge.curve) {
            points.extend([0.25, 0.5, 0.75].map(|share| curve.at_share(share)));
        }
        for face in &self.faces {
            // The rims of these may be small holes, or missing.
            let is_large =
                |surface: &&Surface| face.rims.is_empty() || (surface.is_closed() && self.faces.len() < 8);
            if let Some(surface) = face.surface.as_ref().filter(is_large) {
                let [low, high] = corners_of(face.ranges.unwrap_or(surface.ranges));
                let share = |node: i32| DVec2::new(f64::from(node % 5), f64::from(node / 5));
                points.extend((0..25).map(|node| surface.at(low + (high - low) * share(node) / 4.0)));
            }
        }
        Aabb::of_points(points)
    }

    /// On all cores. After a cancel, faces are left empty.
    pub fn mesh(mut self, precision: Precision, progress: &Progress) -> MeshedShell {
        self.sew(precision);
        let touching = self.touching_edges(precision);
        let mut points = self.vertices.clone();
        let mut chains = vec![Vec::new(); self.edges.len()];
        let mut faces = vec![FaceMesh::default(); self.faces.len()];
        let mut edges: Vec<_> = (0..self.edges.len()).collect();
        let mut pending: Vec<_> = (0..self.faces.len()).collect();
        for round in 0..=MAX_REFINEMENTS {
            let sample = |&edge: &usize| {
                let sides = match round {
                    0 => 1 + usize::from(touching.contains(&edge)),
                    _ => 2 * (chains[edge].len() - 1),
                };
                self.inner_points(&self.edges[edge], precision, round, sides)
            };
            let sampled: Vec<_> = edges.par_iter().with_min_len(16).map(sample).collect();
            for (&edge, inner) in edges.iter().zip(sampled) {
                let ([start, end], first) = (self.edges[edge].ends, points.len() as u32);
                points.extend(inner);
                chains[edge] = [start].into_iter().chain(first..points.len() as u32).chain([end]).collect();
            }
            let mesh = |&face: &usize| {
                if progress.is_cancelled() {
                    FaceMesh::default()
                } else {
                    self.faces[face].mesh(&points, &chains, precision)
                }
            };
            let meshed: Vec<_> = pending.par_iter().map(mesh).collect();
            pending.iter().zip(meshed).for_each(|(&face, mesh)| faces[face] = mesh);

            let crossing = self.crossing_edges(&pending, &faces, &chains);
            let has_one = |face: &usize| self.faces[*face].edges().any(|edge| crossing.contains(&edge));
            pending = (0..faces.len()).filter(has_one).collect();
            edges = crossing.into_iter().collect();
            if edges.is_empty() {
                break;
            }
        }
        faces.iter_mut().for_each(|face| face.hand_points_to(&mut points));
        let mut meshed = MeshedShell { points, faces, is_closed: false };
        meshed.match_sides();
        meshed.part(touching.iter().flat_map(|&edge| &chains[edge][1..chains[edge].len() - 1]), precision);
        meshed
    }

    /// An edge's points between its ends, for at least this many `sides`.
    fn inner_points(&self, edge: &Edge, precision: Precision, round: i32, sides: usize) -> Vec<DVec3> {
        let evenly = |sides: usize, at: &dyn Fn(f64) -> DVec3| {
            (1..sides).map(|side| at(side as f64 / sides as f64)).collect()
        };
        let Some(curve) = &edge.curve else {
            let [start, end] = edge.ends.map(|end| self.vertices[end as usize]);
            return evenly(sides, &|share| start.lerp(end, share));
        };
        let finer = 2_f64.powi(round);
        let (chord, turn) = (precision.chord / finer / finer, precision.turn / finer);
        let points = curve.points(Precision { chord, turn, ..precision });
        let is_an_arc = matches!(curve.form, Form::Ellipse { .. });
        let sides = sides.max(if edge.ends[0] == edge.ends[1] { 3 } else { 1 + usize::from(is_an_arc) });
        if points.len() > sides {
            return points[1..points.len() - 1].to_vec();
        }
        evenly(sides, &|share| curve.at_share(share))
    }

    /// The edges that have a side which crosses another in one of these faces.
    fn crossing_edges(&self, among: &[usize], faces: &[FaceMesh], chains: &[Vec<u32>]) -> FxHashSet<usize> {
        let mut crossing = FxHashSet::default();
        for &face in among {
            let Outcome::Tangled(sides) = &faces[face].outcome else { continue };
            let sides: FxHashSet<_> = sides.iter().flat_map(|&[from, to]| [[from, to], [to, from]]).collect();
            let is_flat = self.faces[face].surface.as_ref().is_none_or(Surface::is_plane);
            let edges = self.faces[face].edges().filter(|&edge| !is_flat || self.edges[edge].curve.is_some());
            crossing
                .extend(edges.filter(|&edge| chains[edge].array_windows().any(|side| sides.contains(side))));
        }
        crossing
    }
}

impl ShellFace {
    /// Makes it look the other way.
    pub fn turn_over(&mut self) {
        self.has_same_sense ^= true;
        for rim in &mut self.rims {
            EdgeUse::reverse_all(rim);
        }
    }

    /// The edges of all its rims.
    fn edges(&self) -> impl Iterator<Item = usize> {
        self.rims.iter().flatten().map(|used| used.edge as usize)
    }

    fn mesh(&self, points: &[DVec3], chains: &[Vec<u32>], precision: Precision) -> FaceMesh {
        let rims: Vec<_> = self.rims.iter().map(|rim| chained(rim, chains)).collect();
        let Some(surface) = &self.surface else { return FaceMesh::flat(points, &rims, precision) };
        let face =
            Face { points, surface, has_same_sense: self.has_same_sense, is_sense_sure: true, precision };
        self.ranges.map_or_else(|| face.mesh(&rims), |ranges| face.mesh_between(ranges))
    }
}

/// A rim's points. Some exporters get the order or the flags wrong, so the vertices have the last word.
fn chained(rim: &[EdgeUse], chains: &[Vec<u32>]) -> Vec<u32> {
    let ends = |used: &EdgeUse| {
        let chain = &chains[used.edge as usize];
        if used.is_forward { [chain[0], chain[chain.len() - 1]] } else { [chain[chain.len() - 1], chain[0]] }
    };
    let (mut points, mut rest): (Vec<u32>, Vec<_>) = (Vec::new(), rim.iter().rev().copied().collect());
    while !rest.is_empty() {
        let with_end = |end: usize| rest.iter().rposition(|used| Some(&ends(used)[end]) == points.last());
        let mut used = rest.remove(with_end(0).or_else(|| with_end(1)).unwrap_or(rest.len() - 1));
        let [start, end] = ends(&used);
        used.is_forward ^= Some(&start) != points.last() && Some(&end) == points.last();
        let first = points.len();
        points.extend(&chains[used.edge as usize]);
        if !used.is_forward {
            points[first..].reverse();
        }
    }
    points.dedup();
    if points.len() > 1 && points.first() == points.last() {
        points.pop();
    }
    points
}

impl MeshedShell {
    /// Negative if it looks inward.
    pub fn volume(&self) -> f64 {
        let origin = self.points.first().copied().unwrap_or_default();
        let cone = |corners: [u32; 3]| {
            let [a, b, c] = corners.map(|corner| self.points[corner as usize] - origin);
            a.dot(b.cross(c)) / 6.0
        };
        self.faces.iter().flat_map(FaceMesh::corners).map(cone).sum()
    }

    pub fn flip(&mut self) {
        self.faces.iter_mut().for_each(FaceMesh::flip);
    }
}
