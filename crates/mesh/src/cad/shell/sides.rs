//! Where a shell's faces meet: turning them to agree, and parting the sides that more than two triangles have.

use glam::DVec3;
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
            for [a, b, c] in mesh.corners() {
                let on_rims = [[a, b], [b, c], [c, a]]
                    .into_iter()
                    .filter(|&[from, to]| !has_rims || from.max(to) < mesh.first_own);
                sides.extend(on_rims.map(|[from, to]| Side {
                    ends: [from.min(to), from.max(to)],
                    face,
                    is_rising: from < to,
                }));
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
                    let within =
                        together.chunk_by(|one, next| one.face == next.face).filter(|own| own.len() == 2);
                    within.take((together.len() - 1) / 2).for_each(|own| self.split(own[0]));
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

    /// Gives a side within a face a point at its middle, which is raised so that it lies on no other.
    fn split(&mut self, Side { ends, face, .. }: Side) {
        let face = &mut self.faces[face as usize];
        let middle = face.vertices.len() as u32;
        let mut halves = Vec::new();
        let mut ends_of_face = [0; 2];
        for triangle in &mut face.triangles {
            let [Some(from), Some(to)] =
                ends.map(|end| triangle.iter().position(|&vertex| face.vertices[vertex as usize] == end))
            else {
                continue;
            };
            ends_of_face = [triangle[from], triangle[to]];
            let mut half = *triangle;
            (half[from], triangle[to]) = (middle, middle);
            halves.push(half);
        }
        if halves.is_empty() {
            return;
        }
        let [start, end] = ends.map(|end| self.points[end as usize]);
        let mut position = start.lerp(end, 0.49);
        if face.normals.len() > 1 {
            let [first, last] = ends_of_face.map(|vertex| face.normals[vertex as usize]);
            let normal = (first + last).normalize_or(first);
            position += normal.as_dvec3() * (last - first).as_dvec3().dot(end - start) / 8.0;
            face.normals.push(normal);
        }
        face.triangles.extend(halves);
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
            joined
                .iter()
                .filter(|&&face| is_turned[face] != Some(most))
                .for_each(|&face| self.faces[face].flip());
        }
    }
}
