//! Wedges: the corners at a vertex that have the same material, texture coordinate and colour.
//!
//! Where a vertex has several, the simplifier sees a seam, and keeps its course. Normals make no
//! seam, or a flat-shaded mesh would be nothing else.

use glam::{DVec3, Vec2, Vec3};
use pluck_model::asset::topology::Topology;
use pluck_model::asset::{FaceRun, Mesh, MeshData};
use pluck_model::geometry::normal_of;
use pluck_model::lists::greatest_by;
use rustc_hash::FxHashMap;

use crate::ops::seams::merged_positions;

const END: u32 = u32::MAX;

pub(super) struct Wedges<'a> {
    pub list: Vec<Wedge>,
    data: &'a MeshData,
    of_corner: Vec<u32>,
}

pub(super) struct Wedge {
    pub vertex: u32,
    pub position: u32,
    pub uv: Option<Vec2>,
    run: u32,
    first_corner: u32,
    has_several_normals: bool,
    /// The next at the same position.
    older: u32,
}

impl<'a> Wedges<'a> {
    pub fn of(mesh: &'a Mesh, topology: &Topology) -> Self {
        let data = mesh.data();
        let merged = merged_positions(data, &topology.vertex_of, false);
        let (mut list, mut newest) = (Vec::<Wedge>::with_capacity(merged.len()), vec![END; merged.len()]);
        let mut of_corner = Vec::with_capacity(data.corners.len());
        for ((style, faces), run) in data.runs().zip(0..) {
            for corner in data.face(faces.start).start..data.face(faces.end - 1).end {
                let (position, uv) = (merged[data.corners[corner] as usize], data.corner_uv(corner));
                let is_its = |wedge: &Wedge| {
                    wedge.uv == uv && data.face_runs[wedge.run as usize].material == style.material
                };
                let head = &mut newest[position as usize];
                let mut number = *head;
                while number != END && !is_its(&list[number as usize]) {
                    number = list[number as usize].older;
                }
                if let Some(wedge) = list.get_mut(number as usize) {
                    wedge.has_several_normals |=
                        data.corner_normal(corner) != data.corner_normal(wedge.first_corner as usize);
                } else {
                    number = list.len() as u32;
                    let (vertex, older) = (topology.vertex(data, corner), std::mem::replace(head, number));
                    list.push(Wedge {
                        vertex,
                        position,
                        uv,
                        run,
                        first_corner: corner as u32,
                        has_several_normals: false,
                        older,
                    });
                }
                of_corner.push(number);
            }
        }
        Self { list, data, of_corner }
    }

    pub fn vertex(&self, wedge: u32) -> u32 {
        self.list[wedge as usize].vertex
    }

    pub fn position(&self, wedge: u32) -> DVec3 {
        self.data.positions[self.vertex(wedge) as usize]
    }

    pub fn has_seams(&self) -> bool {
        self.list.iter().any(|wedge| wedge.older != END || wedge.position != wedge.vertex)
    }

    pub fn of_corners(&self, corners: [u32; 3]) -> [u32; 3] {
        corners.map(|corner| self.of_corner[corner as usize])
    }

    /// The run that most of a triangle's wedges are in.
    pub fn run_of(&self, triangle: [u32; 3]) -> FaceRun {
        let [a, b, c] = triangle.map(|wedge| self.data.face_runs[self.list[wedge as usize].run as usize]);
        if b.material == c.material { b } else { a }
    }

    pub fn corner_chooser(&self, triangles: &[[u32; 3]]) -> CornerChooser<'_> {
        let creased =
            triangles.iter().flatten().filter(|&&wedge| self.list[wedge as usize].has_several_normals);
        let mut choices: FxHashMap<_, _> = creased.map(|&wedge| (wedge, Vec::new())).collect();
        for (corner, wedge) in self.of_corner.iter().enumerate() {
            if self.list[*wedge as usize].has_several_normals
                && let Some(corners) = choices.get_mut(wedge)
            {
                corners.push(corner);
            }
        }
        CornerChooser { wedges: self, choices }
    }
}

/// Gives a new triangle those corners of the old mesh whose normals suit it best.
pub(super) struct CornerChooser<'a> {
    wedges: &'a Wedges<'a>,
    choices: FxHashMap<u32, Vec<usize>>,
}

impl CornerChooser<'_> {
    pub fn corners_of(&self, triangle: [u32; 3]) -> [usize; 3] {
        let Wedges { list, data, .. } = self.wedges;
        let normal = normal_of(triangle.map(|wedge| self.wedges.position(wedge))).as_vec3();
        let fit = |corner: usize| data.corner_normal(corner).unwrap_or(Vec3::ZERO).dot(normal);
        triangle.map(|wedge| {
            let choices = self.choices.get(&wedge).into_iter().flatten().copied();
            let best = greatest_by(choices, |corner| fit(corner).into());
            best.unwrap_or(list[wedge as usize].first_corner as usize)
        })
    }
}
