//! Where a shell's faces meet: turning them to agree, and parting the sides that more than two triangles have.

use glam::DVec3;
use pluck_model::asset::open_edges::undirected;
use pluck_model::geometry::sides_of;
use rustc_hash::FxHashMap;

use super::MeshedShell;
use crate::cad::Precision;

/// One triangle's side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Side {
    /// The lower point, and the higher.
    ends: [u32; 2],
    face: u32,
    is_rising: bool,
}

impl MeshedShell {
    pub(super) fn match_sides(&mut self) {
        let mut sides = Vec::new();
        for (face, mesh) in (0..).zip(&self.faces) {
            // The points within a face are its alone.
            let has_rims = mesh.vertices.iter().any(|&point| point < mesh.first_own);
            let may_be_shared = |&[from, to]: &[u32; 2]| !has_rims || from.max(to) < mesh.first_own;
            for corners in mesh.corners() {
                for [from, to] in sides_of(&corners).filter(may_be_shared) {
                    sides.push(Side { ends: undirected([from, to]), face, is_rising: from < to });
                }
            }
        }
        sides.sort_unstable();

        self.is_closed = true;
        let mut neighbours = vec![Vec::new(); self.faces.len()];
        for together in sides.chunk_by(|one, next| one.ends == next.ends) {
            self.is_closed &= together.len() % 2 == 0;
            match together {
                [one, other] if one.face != other.face => {
                    let is_opposed = one.is_rising == other.is_rising;
                    neighbours[one.face as usize].push((other.face as usize, is_opposed));
                    neighbours[other.face as usize].push((one.face as usize, is_opposed));
                }
                [_, _, _, ..] => {
                    // A face may cut a corner along a line that its neighbour has too.
                    let mut spare = (together.len() - 1) / 2;
                    for own in together.chunk_by(|one, next| one.face == next.face) {
                        let rising = own.iter().filter(|side| side.is_rising).count();
                        for _ in 0..rising.min(own.len() - rising).min(spare) {
                            self.split(own[0], 1.0 / (spare as f64 + 1.1));
                            spare -= 1;
                        }
                    }
                }
                _ => {}
            }
        }
        self.turn_to_agree(&neighbours);
    }

    /// Sinks some points by a hair. Programs join a mesh by its positions, and would otherwise find four faces
    /// at an edge where the solid touches itself.
    pub(super) fn part<'a>(&mut self, points: impl Iterator<Item = &'a u32>, precision: Precision) {
        let mut outwards: FxHashMap<_, _> = points.map(|&point| (point, DVec3::ZERO)).collect();
        if outwards.is_empty() {
            return;
        }
        for face in &self.faces {
            for (point, normal) in face.vertices.iter().zip(face.normals.iter().cycle()) {
                outwards.entry(*point).and_modify(|sum| *sum += normal.as_dvec3());
            }
        }
        for (point, outward) in outwards {
            self.points[point as usize] -= outward.normalize_or(DVec3::ONE) * precision.gap;
        }
    }

    /// Gives two triangles of a face a new point, at a share of the side between them. It is raised to the surface.
    fn split(&mut self, Side { ends, face, .. }: Side, share: f64) {
        let face = &mut self.faces[face as usize];
        // A triangle, and the place in it at which the side starts.
        let find = |[from, to]: [u32; 2]| {
            face.corners().enumerate().find_map(|(index, corners)| {
                Some((index, (0..3).find(|&place| corners[place] == from && corners[(place + 1) % 3] == to)?))
            })
        };
        let (Some(there), Some(back)) = (find(ends), find([ends[1], ends[0]])) else { return };
        let ends_of_face = [there, back].map(|(triangle, place)| face.triangles[triangle][place]);
        let middle = face.vertices.len() as u32;
        for (triangle, place) in [there, back] {
            let mut half = face.triangles[triangle];
            half[place] = middle;
            face.triangles[triangle][(place + 1) % 3] = middle;
            face.triangles.push(half);
        }
        let [start, end] = ends.map(|end| self.points[end as usize]);
        let mut position = start.lerp(end, share);
        if face.normals.len() > 1 {
            let [first, last] = ends_of_face.map(|vertex| face.normals[vertex as usize]);
            let normal = (first + last).normalize_or(first);
            position +=
                normal.as_dvec3() * (last - first).as_dvec3().dot(end - start) * share * (1.0 - share) / 2.0;
            face.normals.push(normal);
        }
        face.vertices.push(self.points.len() as u32);
        self.points.push(position);
    }

    /// `neighbours` has those of each face, and whether they look the other way. The most faces decide.
    fn turn_to_agree(&mut self, neighbours: &[Vec<(usize, bool)>]) {
        let mut is_turned = vec![None; neighbours.len()];
        for first in 0..neighbours.len() {
            if is_turned[first].is_some() {
                continue;
            }
            is_turned[first] = Some(false);
            let (mut joined, mut done) = (vec![first], 0);
            while let Some(&face) = joined.get(done) {
                for &(other, is_opposed) in &neighbours[face] {
                    if is_turned[other].is_none() {
                        is_turned[other] = is_turned[face].map(|turned| turned != is_opposed);
                        joined.push(other);
                    }
                }
                done += 1;
            }
            let most =
                joined.iter().filter(|&&face| is_turned[face] == Some(true)).count() * 2 > joined.len();
            for face in joined.into_iter().filter(|&face| is_turned[face] != Some(most)) {
                self.faces[face].flip();
            }
        }
    }
}
