//! Sheets: faces that hang together by edges of just two faces. Within one, all should face one way.
//!
//! A sheet that is closed, or nearly so, should face out of what it encloses. Any other has no
//! outside, and goes by the way that most of its area faces.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::{EdgeKind, NONE, Topology};
use crate::asset::Mesh;
use crate::asset::union_find::UnionFind;
use crate::geometry::{Aabb, Ray};
use crate::lists::greatest_by;

/// A sheet is nearly closed if its gaps come to less than this share of its area. A cube without
/// one side has 0.2, and half a sphere 0.5.
const NEARLY_CLOSED: f64 = 0.3;

pub struct Sheets {
    pub list: Vec<Sheet>,
    /// For each proper face, whether it faces the wrong way.
    pub is_flipped: Vec<bool>,
    sheet_of: Vec<u32>,
}

/// Its sums are those of its faces once they agree.
#[derive(Default)]
pub struct Sheet {
    pub area: f64,
    /// The sum of its faces' normals, each as long as its face is large.
    pub area_vector: DVec3,
    /// Within the sheet and caps on its gaps.
    pub volume: f64,
    pub bounds: Aabb,
    gap_area: f64,
    /// The area of the faces that agree with the first, less that of the others.
    vote: f64,
    first_face: usize,
}

/// The faces to drop and those to turn. Of two that lie back to back, the right one stays.
pub struct WrongFaces {
    pub duplicates: Vec<u32>,
    /// In order.
    pub flipped: Vec<u32>,
}

impl Sheet {
    pub fn is_solid(&self) -> bool {
        self.gap_area < NEARLY_CLOSED * self.area && self.volume.abs() > 1e-7 * self.area.powf(1.5)
    }

    pub fn is_flat(&self) -> bool {
        self.area_vector.length() > 0.9999 * self.area
    }

    /// Whether most of a solid's area faces into it.
    fn is_inside_out(&self) -> bool {
        self.is_solid() && self.vote * self.volume < 0.0
    }
}

impl Sheets {
    pub fn of(mesh: &Mesh, topology: &Topology) -> Self {
        Self::turned_by(mesh, topology, Self::turns)
    }

    /// Each sheet goes by most of its area, solid or not. A cap must fit the faces as they are.
    pub fn by_majority(mesh: &Mesh, topology: &Topology) -> Self {
        Self::turned_by(mesh, topology, |sheets, _| {
            sheets.list.iter().map(|sheet| sheet.vote < 0.0).collect()
        })
    }

    fn turned_by(mesh: &Mesh, topology: &Topology, turns: fn(&Self, &Mesh) -> Vec<bool>) -> Self {
        let count = mesh.data().face_count();
        let mut sheets =
            Self { list: Vec::new(), is_flipped: vec![false; count], sheet_of: vec![NONE; count] };
        let rims = sheets.gather(mesh, topology);
        sheets.measure(mesh, topology);
        sheets.cover_gaps(mesh, topology, &rims);
        let turns = turns(&sheets, mesh);
        if turns.contains(&true) {
            for face in topology.proper_faces() {
                sheets.is_flipped[face] ^= turns[sheets.sheet_of[face] as usize];
            }
        }
        sheets
    }

    /// The number of a proper face's sheet.
    pub fn number_of(&self, face: usize) -> usize {
        self.sheet_of[face] as usize
    }

    pub fn sheet_of(&self, face: usize) -> &Sheet {
        &self.list[self.number_of(face)]
    }

    pub fn wrong_faces(&self, topology: &Topology) -> WrongFaces {
        let mut is_flipped = self.is_flipped.clone();
        let mut duplicates = Vec::with_capacity(topology.duplicates.len());
        for duplicate in &topology.duplicates {
            let is_better =
                duplicate.is_reversed && std::mem::take(&mut is_flipped[duplicate.original as usize]);
            duplicates.push(if is_better { duplicate.original } else { duplicate.face });
        }
        let flipped = (0..is_flipped.len() as u32).filter(|&face| is_flipped[face as usize]).collect();
        WrongFaces { duplicates, flipped }
    }

    /// Makes each sheet agree with its first face. Returns the corners of the edges where sheets end.
    fn gather(&mut self, mesh: &Mesh, topology: &Topology) -> Vec<usize> {
        let (data, mut rims, mut pending) = (mesh.data(), Vec::new(), Vec::new());
        for first_face in 0..data.face_count() {
            if !topology.is_proper[first_face] || self.sheet_of[first_face] != NONE {
                continue;
            }
            let number = self.list.len() as u32;
            self.list.push(Sheet { first_face, ..Sheet::default() });
            self.sheet_of[first_face] = number;
            pending.push(first_face);
            while let Some(face) = pending.pop() {
                for corner in data.face(face) {
                    match topology.edge_kind(corner) {
                        EdgeKind::Unused => {}
                        EdgeKind::Open | EdgeKind::NonManifold => rims.push(corner),
                        EdgeKind::Shared(other) if self.sheet_of[topology.face_of(other)] == NONE => {
                            let neighbour = topology.face_of(other);
                            let disagrees = topology.vertex(data, corner) == topology.vertex(data, other);
                            self.is_flipped[neighbour] = self.is_flipped[face] != disagrees;
                            self.sheet_of[neighbour] = number;
                            pending.push(neighbour);
                        }
                        EdgeKind::Shared(_) => {}
                    }
                }
            }
        }
        rims
    }

    fn measure(&mut self, mesh: &Mesh, topology: &Topology) {
        let (data, middle) = (mesh.data(), mesh.bounds().center());
        for face in topology.proper_faces() {
            let (corners, sign) = (data.face(face), if self.is_flipped[face] { -1.0 } else { 1.0 });
            let normal = data.face_normal(corners.clone()) * (sign / 2.0);
            let (sheet, area) = (&mut self.list[self.sheet_of[face] as usize], normal.length());
            sheet.area += area;
            sheet.vote += area * sign;
            sheet.area_vector += normal;
            sheet.volume += normal.dot(data.corner_position(corners.start) - middle) / 3.0;
            sheet.bounds = sheet.bounds.union(data.face_bounds(face));
        }
    }

    /// Puts a flat cap on each connected stretch of a sheet's rim.
    fn cover_gaps(&mut self, mesh: &Mesh, topology: &Topology, rims: &[usize]) {
        #[derive(Default)]
        struct Cap {
            area_vector: DVec3,
            /// The sum of the rim's points, each counted for the length of its edge.
            weighted_sum: DVec3,
            length: f64,
        }
        if rims.is_empty() {
            return;
        }
        let (data, middle) = (mesh.data(), mesh.bounds().center());
        let mut islands = UnionFind::new(topology.vertex_of.len());
        for [from, to] in rims.iter().map(|&corner| topology.edge(data, corner)) {
            islands.union(from, to);
        }
        let mut caps = FxHashMap::<[u32; 2], Cap>::default();
        for &corner in rims {
            let (face, edge) = (topology.face_of(corner), topology.edge(data, corner));
            let [from, to] = edge.map(|end| data.positions[end as usize] - middle);
            let cap = caps.entry([self.sheet_of[face], islands.find(edge[0])]).or_default();
            cap.area_vector += to.cross(from) * if self.is_flipped[face] { -0.5 } else { 0.5 };
            cap.weighted_sum += from.midpoint(to) * from.distance(to);
            cap.length += from.distance(to);
        }
        for ([sheet, _], cap) in caps {
            let sheet = &mut self.list[sheet as usize];
            sheet.gap_area += cap.area_vector.length();
            sheet.volume += cap.area_vector.dot(cap.weighted_sum / cap.length) / 3.0;
        }
    }

    /// For each sheet, whether its first face is among the flipped ones.
    fn turns(&self, mesh: &Mesh) -> Vec<bool> {
        let solids = || self.list.iter().filter(|sheet| sheet.is_solid());
        let may_be_hollow = self.list.len() > 1 && solids().any(Sheet::is_inside_out);
        if may_be_hollow && solids().nth(20).is_some() {
            mesh.prepare_for_rays();
        }
        let turn = |number: usize| {
            let sheet = &self.list[number];
            match (may_be_hollow && sheet.is_solid()).then(|| self.outermost_round(mesh, number)).flatten() {
                // A cavity faces inward and a buried part outward, so only the file can tell them apart.
                Some(outer) => (sheet.vote < 0.0) != outer.is_inside_out(),
                None if sheet.is_solid() => sheet.volume < 0.0,
                None => sheet.vote < 0.0,
            }
        };
        (0..self.list.len()).map(turn).collect()
    }

    /// The largest sheet that holds a solid one. Round an open one it may be open too, as where a
    /// hollow thing has been cut.
    fn outermost_round(&self, mesh: &Mesh, number: usize) -> Option<&Sheet> {
        let inner = &self.list[number];
        let corners = mesh.face_triangles(inner.first_face).next()?;
        let [a, b, c] = corners.map(|corner| mesh.data().corner_position(corner as usize));
        // Just within it, in case it touches the other there.
        let inward = (b - a).cross(c - a).normalize_or_zero() * -inner.volume.signum();
        let (origin, is_open) =
            ((a + b + c) / 3.0 + inward * inner.bounds.diagonal() * 1e-4, inner.gap_area > 0.0);
        let holds = |outer: &&Sheet| {
            let reach = outer.bounds.grown(outer.bounds.diagonal() * 0.02);
            (outer.is_solid() || (is_open && outer.gap_area < outer.area))
                && outer.volume.abs() > inner.volume.abs()
                && reach.encloses(&inner.bounds)
        };
        // One way may lead out through a gap. A thin shell's sides may cross, but share their middle.
        let direction = DVec3::new(0.5377, 0.6142, 0.5776);
        let rays = [
            Ray { origin, direction },
            Ray { origin, direction: -direction },
            Ray { origin: inner.bounds.center(), direction },
        ];
        let outers =
            rays.iter().flat_map(|ray| self.crossed_oddly(mesh, ray)).filter(|&outer| outer != number);
        greatest_by(outers.map(|outer| &self.list[outer]).filter(holds), |outer| outer.volume.abs())
    }

    /// The sheets that a ray passes through an odd number of times.
    fn crossed_oddly(&self, mesh: &Mesh, ray: &Ray) -> impl Iterator<Item = usize> {
        let mut is_odd = FxHashMap::<u32, bool>::default();
        mesh.for_triangles_near(ray, |triangle| {
            let sheet = self.sheet_of[mesh.face_of(triangle)];
            let is_met =
                ray.meets_triangle(mesh.primitive_positions(triangle)).is_some_and(|hit| hit.0 > 0.0);
            if is_met && sheet != NONE {
                *is_odd.entry(sheet).or_default() ^= true;
            }
            None
        });
        is_odd.into_iter().filter(|&(_, is_odd)| is_odd).map(|(sheet, _)| sheet as usize)
    }
}
