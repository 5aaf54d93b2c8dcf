//! Which of a mesh's connected pieces are closed, which way is out, and the volume within.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Mesh;
use super::open_edges::{Edge, OpenEdges, edges_of, undirected};
use super::union_find::UnionFind;
use crate::geometry::Aabb;

#[derive(Debug)]
pub(super) struct Shells {
    /// For each face, 1 if it looks out of a solid, -1 if it looks into one, and 0 if it repeats another
    /// face. `None` if it is part of an open shell.
    pub windings: Vec<Option<i8>>,
    /// `None` if any shell is open.
    pub volume: Option<f64>,
}

/// Faces that hang together by their vertices.
#[derive(Default)]
struct Shell {
    faces: Vec<u32>,
    has_open_edge: bool,
    /// Whether neighbours disagree about which way is out.
    has_flipped_face: bool,
}

struct ClosedShell {
    faces: Vec<u32>,
    bounds: Aabb,
    /// Negative if the faces look inward.
    volume: f64,
    /// Whether the file's faces say which way is out.
    is_oriented: bool,
}

impl Shells {
    pub fn of(mesh: &Mesh) -> Self {
        let edges = OpenEdges::of(mesh);
        let (shells, mut windings) = (find_shells(mesh, &edges), vec![None; mesh.data().face_count()]);
        let (count, face_volumes) = (shells.len(), face_volumes(mesh));
        let mut closed: Vec<_> = shells
            .into_iter()
            .filter_map(|shell| shell.close(mesh, &edges.vertex_of, &face_volumes, &mut windings))
            .collect();
        closed.sort_by(|a, b| b.volume.abs().total_cmp(&a.volume.abs()));
        let is_mixed = closed.iter().any(|shell| shell.volume.signum() != closed[0].volume.signum());
        let mut volume = 0.0;
        for (index, shell) in closed.iter().enumerate() {
            let is_cavity = is_mixed && closed[..index].iter().any(|larger| shell.is_cavity_in(larger));
            let sign = if is_cavity { -shell.volume.signum() } else { shell.volume.signum() };
            for &face in &shell.faces {
                windings[face as usize] = windings[face as usize].map(|winding| winding * sign as i8);
            }
            volume += shell.volume * sign;
        }
        Self { windings, volume: (count > 0 && closed.len() == count).then_some(volume.abs()) }
    }
}

impl Shell {
    /// Gives its faces windings that agree with each other, unless it is open or encloses nothing.
    fn close(
        self,
        mesh: &Mesh,
        vertex_of: &[u32],
        face_volumes: &[f64],
        windings: &mut [Option<i8>],
    ) -> Option<ClosedShell> {
        if self.has_open_edge {
            return None;
        }
        let (data, faces) = (mesh.data(), self.faces);
        let corners = faces.iter().flat_map(|&face| data.face(face as usize));
        let bounds = Aabb::of_points(corners.map(|corner| data.corner_position(corner)));
        let volume_with = |signs: &[i8]| {
            let parts = faces.iter().zip(signs);
            let volume: f64 = parts.map(|(&face, &sign)| face_volumes[face as usize] * f64::from(sign)).sum();
            Some(volume).filter(|volume| volume.abs() > bounds.diagonal().powi(3) * 1e-10)
        };
        let mut signs = vec![1; faces.len()];
        // A shell whose faces all have backs seems closed, and has no volume as it stands.
        let is_oriented = !self.has_flipped_face && volume_with(&signs).is_some();
        if !is_oriented {
            signs = agreeing_signs(mesh, vertex_of, &faces)?;
        }
        let volume = volume_with(&signs)?;
        faces.iter().zip(signs).for_each(|(&face, sign)| windings[face as usize] = Some(sign));
        Some(ClosedShell { faces, bounds, volume, is_oriented })
    }
}

impl ClosedShell {
    fn is_cavity_in(&self, larger: &Self) -> bool {
        self.is_oriented
            && larger.is_oriented
            && self.volume.signum() != larger.volume.signum()
            && larger.bounds.encloses(&self.bounds)
    }
}

fn find_shells(mesh: &Mesh, OpenEdges { vertex_of, surplus }: &OpenEdges) -> Vec<Shell> {
    let data = mesh.data();
    let mut islands = UnionFind::new(vertex_of.len());
    for [from, to] in (0..data.face_count()).flat_map(|face| edges_of(data, vertex_of, face)) {
        islands.union(from, to);
    }
    let mut shells = FxHashMap::<u32, Shell>::default();
    for face in 0..data.face_count() {
        // A face that has shrunk to a line or a point is part of nothing.
        if let Some([vertex, _]) = edges_of(data, vertex_of, face).nth(2) {
            shells.entry(islands.find(vertex)).or_default().faces.push(face as u32);
        }
    }
    for (&[vertex, _], faces) in surplus {
        if let Some(shell) = shells.get_mut(&islands.find(vertex)) {
            shell.has_open_edge |= faces % 2 != 0;
            shell.has_flipped_face = true;
        }
    }
    shells.into_values().collect()
}

/// The signed volume of the cone from the middle of the mesh to each face.
fn face_volumes(mesh: &Mesh) -> Vec<f64> {
    let (mut volumes, middle) = (vec![0.0; mesh.data().face_count()], mesh.bounds().center());
    for triangle in 0..mesh.triangle_count() {
        let [a, b, c] = mesh.primitive_positions(triangle);
        volumes[mesh.face_of(triangle)] += (a - middle).dot((b - a).cross(c - a)) / 6.0;
    }
    volumes
}

/// For each face, 1 or -1 so that all agree, or 0 if it repeats another. `None` unless every edge
/// then has just two faces.
fn agreeing_signs(mesh: &Mesh, vertex_of: &[u32], faces: &[u32]) -> Option<Vec<i8>> {
    struct Use {
        face: usize,
        runs_upwards: bool,
    }
    let edges = |face: usize| edges_of(mesh.data(), vertex_of, faces[face] as usize);
    let (mut seen, mut uses) = (FxHashSet::default(), FxHashMap::<Edge, SmallVec<[Use; 2]>>::default());
    for face in 0..faces.len() {
        let mut vertices: SmallVec<[u32; 4]> = edges(face).map(|[from, _]| from).collect();
        vertices.sort_unstable();
        if seen.insert(vertices) {
            for edge in edges(face) {
                uses.entry(undirected(edge)).or_default().push(Use { face, runs_upwards: edge[0] < edge[1] });
            }
        }
    }
    let (mut signs, mut pending) = (vec![0; faces.len()], vec![0]);
    signs[0] = 1;
    while let Some(face) = pending.pop() {
        for edge in edges(face) {
            let [one, other] = &uses[&undirected(edge)][..] else { return None };
            let neighbour = if one.face == face { other.face } else { one.face };
            let sign = if one.runs_upwards == other.runs_upwards { -signs[face] } else { signs[face] };
            match std::mem::replace(&mut signs[neighbour], sign) {
                0 => pending.push(neighbour),
                before if before != sign => return None,
                _ => {}
            }
        }
    }
    (signs.iter().filter(|&&sign| sign != 0).count() == seen.len()).then_some(signs)
}
