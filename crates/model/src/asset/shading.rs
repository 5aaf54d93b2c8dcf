//! One index for each corner, as GPUs and glTF want, with normals made where the file has none.
//!
//! The variants of a position hang from it in a short chain, so nothing is hashed.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::tangents::{corner_tangents, stated_tangents};
use super::{CornerIndices, Mesh, MeshData, Smoothing, three_of};

/// Below this many faces, the facets are taken to be the intended shape.
pub const FINE_MESH_FACES: usize = 200;
/// The cosine of the angle (35 degrees) beyond which an edge is a crease.
pub const CREASE_COSINE: f32 = 0.819;
/// Chains are searched this far, which keeps the hub of a huge fan from taking quadratic time.
const CHAIN_SEARCH: usize = 24;
const END: u32 = u32::MAX;

/// A mesh's vertices for drawing. Vertex `i` lies at position `i`; further variants follow.
#[derive(Clone, Debug)]
pub struct ShadedMesh {
    pub vertices: Vec<ShadedVertex>,
    /// Empty when every corner uses the vertex of its position.
    corner_vertices: Vec<u32>,
}

/// A position with one set of attributes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShadedVertex {
    /// The index of the position, and of its colour.
    pub position: u32,
    /// A unit normal, or zero for "flat: use the triangle's own".
    pub normal: Vec3,
    /// The texture coordinate, zero where there is none.
    pub uv: Vec2,
}

impl ShadedMesh {
    /// Takes time in line with the number of corners. Without `with_uvs`, seams split no vertices.
    pub fn new(mesh: &Mesh, with_uvs: bool) -> Self {
        let data = mesh.data();
        let uvs = if with_uvs { &data.corner_uvs } else { &CornerIndices::None };
        let (shared_uvs, shared_normals) =
            (*uvs == CornerIndices::SameAsPosition, data.corner_normals == CornerIndices::SameAsPosition);
        let mut vertices: Vec<_> = (0..data.positions.len())
            .map(|i| ShadedVertex {
                position: i as u32,
                normal: if shared_normals { data.normals[i].normalize_or_zero() } else { Vec3::ZERO },
                uv: if shared_uvs { data.uvs[i] } else { Vec2::ZERO },
            })
            .collect();
        let all_flat = data.corner_normals == CornerIndices::None
            && data.face_runs.iter().all(|run| !is_smoothed(run.smoothing, data));
        if !matches!(uvs, CornerIndices::Own(_)) && (shared_normals || all_flat) {
            return Self { vertices, corner_vertices: Vec::new() };
        }

        let made = MadeNormals::new(data);
        let mut newest = vec![END; vertices.len()];
        let mut older = vec![END; vertices.len()];
        let mut corner_vertices = Vec::with_capacity(data.corners.len());
        for corners in (0..data.face_count()).map(|face| data.face(face)) {
            let stated = has_normals(data, corners.clone());
            for corner in corners {
                let position = data.corners[corner];
                let normal = data.corner_normal(corner).filter(|_| stated).unwrap_or_else(|| made.at(corner));
                let uv = data.corner_uv(corner).filter(|_| with_uvs).unwrap_or_default();
                let vertex = ShadedVertex { position, normal: normal.normalize_or_zero(), uv };
                let head = &mut newest[position as usize];
                let known = chain(*head, &older).find(|&index| vertices[index as usize] == vertex);
                corner_vertices.push(known.unwrap_or_else(|| {
                    if *head == END {
                        vertices[position as usize] = vertex;
                        *head = position;
                    } else {
                        older.push(std::mem::replace(head, vertices.len() as u32));
                        vertices.push(vertex);
                    }
                    *head
                }));
            }
        }
        Self { vertices, corner_vertices }
    }

    /// Returns a tangent for each vertex, with the handedness in `w`: the file's own, or else by
    /// MikkTSpace along a set of texture coordinates, which repeats the vertices where triangles
    /// disagree. A vertex without a tangent gets zero, and the list is empty for a mesh of over
    /// 300,000 triangles that has none of its own, since making them would take seconds.
    pub fn add_tangents(&mut self, mesh: &Mesh, uv_set: u32) -> Vec<Vec4> {
        let data = mesh.data();
        if let Some(stated) = stated_tangents(data) {
            return self.vertices.iter().map(|vertex| stated(vertex.position)).collect();
        }
        if mesh.triangle_count() > 300_000 {
            return Vec::new();
        }
        if self.corner_vertices.is_empty() {
            self.corner_vertices = data.corners.clone();
        }
        let corners: Vec<_> =
            (0..mesh.triangle_count()).flat_map(|triangle| mesh.triangle_corners(triangle)).collect();
        let indices: Vec<_> = corners.iter().map(|&corner| self.corner_vertices[corner as usize]).collect();
        let of_corners = corner_tangents(data, uv_set, &self.vertices, &indices);

        let (mut tangents, mut repeats) = (vec![Vec4::ZERO; self.vertices.len()], FxHashMap::default());
        for ((corner, index), tangent) in corners.into_iter().zip(indices).zip(of_corners) {
            let known = &mut tangents[index as usize];
            if *known == Vec4::ZERO || known.to_array() == tangent {
                *known = tangent.into();
                continue;
            }
            let repeat = repeats.entry((index, tangent.map(f32::to_bits))).or_insert_with(|| {
                self.vertices.push(self.vertices[index as usize]);
                tangents.push(tangent.into());
                tangents.len() as u32 - 1
            });
            self.corner_vertices[corner as usize] = *repeat;
        }
        tangents
    }

    /// The vertex of one of [`MeshData::corners`].
    #[inline]
    pub fn corner_vertex(&self, mesh: &Mesh, corner: u32) -> u32 {
        self.of_corners(mesh)[corner as usize]
    }

    #[inline]
    fn of_corners<'a>(&'a self, mesh: &'a Mesh) -> &'a [u32] {
        if self.corner_vertices.is_empty() { &mesh.data().corners } else { &self.corner_vertices }
    }

    /// The vertices of any primitive. A segment repeats its end, and a point itself.
    #[inline]
    pub fn primitive_vertices(&self, mesh: &Mesh, primitive: u32) -> [u32; 3] {
        if primitive < mesh.triangle_count() {
            three_of(self.of_corners(mesh), mesh.triangle_corners(primitive))
        } else {
            mesh.primitive_indices(primitive)
        }
    }
}

fn is_smoothed(smoothing: Smoothing, data: &MeshData) -> bool {
    match smoothing {
        Smoothing::Unstated => data.face_count() >= FINE_MESH_FACES,
        Smoothing::Off => false,
        Smoothing::Group(_) => true,
    }
}

fn has_normals(data: &MeshData, mut corners: Range<usize>) -> bool {
    corners.all(|corner| data.corner_normal(corner).is_some_and(|normal| normal.length_squared().is_normal()))
}

fn chain(head: u32, older: &[u32]) -> impl Iterator<Item = u32> {
    let link = |index: u32| (index != END).then_some(index);
    std::iter::successors(link(head), move |&index| link(older[index as usize])).take(CHAIN_SEARCH)
}

/// Sums of face normals, weighted by area, for each smooth patch that meets at a position.
#[derive(Default)]
struct MadeNormals {
    patches: Vec<(Vec3, Smoothing)>,
    corner_patches: Vec<u32>,
}

impl MadeNormals {
    fn new(data: &MeshData) -> Self {
        let mut made = Self::default();
        let (mut newest, mut older) = (Vec::new(), Vec::new());
        let mut unit_area = None;
        for (run, faces) in data.runs().filter(|(run, _)| is_smoothed(run.smoothing, data)) {
            let faces = faces.map(|face| data.face(face));
            for corners in faces.filter(|corners| !has_normals(data, corners.clone())) {
                let normal = data.face_normal(corners.clone());
                if normal == glam::DVec3::ZERO {
                    continue;
                }
                // Relative to the first face, so that tiny and huge models both suit f32.
                let normal = (normal / *unit_area.get_or_insert_with(|| normal.length())).as_vec3();
                let direction = normal.normalize_or_zero();
                if newest.is_empty() {
                    newest = vec![END; data.positions.len()];
                    made.corner_patches = vec![END; data.corners.len()];
                }
                for corner in corners {
                    let head = &mut newest[data.corners[corner] as usize];
                    let joins = |&patch: &u32| {
                        let (sum, smoothing) = made.patches[patch as usize];
                        smoothing == run.smoothing
                            && (smoothing != Smoothing::Unstated
                                || sum.dot(direction) >= CREASE_COSINE * sum.length())
                    };
                    let known = chain(*head, &older).find(joins);
                    let patch = known.unwrap_or_else(|| {
                        older.push(std::mem::replace(head, made.patches.len() as u32));
                        made.patches.push((Vec3::ZERO, run.smoothing));
                        *head
                    });
                    made.patches[patch as usize].0 += normal;
                    made.corner_patches[corner] = patch;
                }
            }
        }
        made
    }

    fn at(&self, corner: usize) -> Vec3 {
        let patch = self.corner_patches.get(corner).and_then(|&patch| self.patches.get(patch as usize));
        patch.map_or(Vec3::ZERO, |patch| patch.0)
    }
}
