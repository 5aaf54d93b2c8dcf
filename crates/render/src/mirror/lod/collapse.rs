//! Simplifies a patch of a mesh. That drops vertices and moves none.

use glam::Vec3;
use pluck_model::asset::{Deformers, Mesh, ShadedMesh};
use rustc_hash::FxHashMap;

use super::simplifier::{self, Seams, Vertices};
use crate::mirror::pack::Triangle;

/// A shift across the whole image, or from black to white, costs as much as this share of the size.
const UV_WEIGHT: f32 = 0.1;
const COLOR_WEIGHT: f32 = 0.02;

pub(super) struct Collapsed {
    pub triangles: Vec<Triangle>,
    /// In the mesh's units.
    pub error: f32,
}

/// Some of a mesh's triangles, with their vertices numbered afresh. Materials share no vertex.
pub(super) struct Patch<'a> {
    mesh: &'a Mesh,
    shaded: &'a ShadedMesh,
    sources: Vec<MeshVertex>,
    positions: Vec<Vec3>,
    locks: Vec<bool>,
    indices: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct MeshVertex {
    vertex: u32,
    material: u32,
}

impl<'a> Patch<'a> {
    pub fn new(
        mesh: &'a Mesh,
        shaded: &'a ShadedMesh,
        triangles: &[Triangle],
        is_locked: impl Fn(u32) -> bool,
    ) -> Self {
        let (mut numbers, mut sources) = (FxHashMap::default(), Vec::new());
        let mut indices = Vec::with_capacity(triangles.len() * 3);
        for &Triangle { vertices, material } in triangles {
            indices.extend(vertices.map(|vertex| {
                let source = MeshVertex { vertex, material };
                *numbers.entry(source).or_insert_with(|| {
                    sources.push(source);
                    sources.len() as u32 - 1
                })
            }));
        }
        let positions = sources.iter().map(|source| position_of(mesh, shaded, source.vertex)).collect();
        let locks = sources.iter().map(|source| is_locked(source.vertex)).collect();
        Self { mesh, shaded, sources, positions, locks, indices }
    }

    pub fn locked_count(&self) -> usize {
        self.locks.iter().filter(|&&is_locked| is_locked).count()
    }

    /// Keeps seams if that gets near `target`, and the topology if that does.
    pub fn collapse(&self, target: usize) -> Collapsed {
        let is_far_off = |indices: &[u32]| indices.len() / 3 > target * 3 / 2;
        let (mut indices, mut error) = self.collapse_edges(&self.indices, target, Seams::Keep);
        if is_far_off(&indices) {
            let (kept, added) = self.collapse_edges(&indices, target, Seams::Cross);
            indices = kept;
            error += added;
        }
        if is_far_off(&indices) {
            let (kept, added) = simplifier::merge_vertices(&indices, &self.positions, &self.locks, target);
            indices = kept;
            error += added;
        }
        let triangle = |corners: &[u32; 3]| Triangle {
            vertices: corners.map(|corner| self.sources[corner as usize].vertex),
            material: self.sources[corners[0] as usize].material,
        };
        Collapsed { triangles: indices.as_chunks().0.iter().map(triangle).collect(), error }
    }

    fn collapse_edges(&self, indices: &[u32], target: usize, seams: Seams) -> (Vec<u32>, f32) {
        let (colors, crosses_seams) = (&self.mesh.data().colors, seams == Seams::Cross);
        let (mut weights, mut attributes) = (Vec::new(), Vec::new());
        weights.extend(crosses_seams.then_some([UV_WEIGHT; 2]).into_iter().flatten());
        weights.extend((!colors.is_empty()).then_some([COLOR_WEIGHT; 3]).into_iter().flatten());
        for source in self.sources.iter().filter(|_| !weights.is_empty()) {
            let vertex = &self.shaded.vertices[source.vertex as usize];
            let uv = if vertex.uv.is_finite() { vertex.uv.to_array() } else { [0.0; 2] };
            attributes.extend(crosses_seams.then_some(uv).into_iter().flatten());
            attributes.extend(colors.get(vertex.position as usize).into_iter().flat_map(|color| &color[..3]));
        }
        let vertices = Vertices {
            positions: &self.positions,
            attributes: &attributes,
            weights: &weights,
            locks: &self.locks,
            can_bend: Deformers::of(self.mesh.data()).has_joints(),
        };
        simplifier::collapse_edges(indices, &vertices, target, seams)
    }
}

/// From the centre of the mesh's bounds, as on the GPU.
pub(super) fn position_of(mesh: &Mesh, shaded: &ShadedMesh, vertex: u32) -> Vec3 {
    let position = mesh.data().positions[shaded.vertices[vertex as usize].position as usize];
    (position - mesh.bounds().center()).as_vec3()
}
