//! A tree of ever simpler clusters of a mesh's triangles.
//!
//! The leaves are the mesh itself, cut up in space. Each parent is its four children, simplified with
//! the vertices that it shares with the rest of the mesh held still. So any cut through the tree fits
//! together without cracks. Above the root, a chain of levels goes on down to a few dozen triangles.

use std::ops::Range;

use glam::Vec3;
use pluck_model::asset::{Mesh, ShadedMesh};
use rayon::prelude::*;

use super::collapse::{Collapsed, Patch, position_of};
use super::parts::{LooseParts, PartBox};
use super::simplifier;
use super::spatial::{bounds_of, halves};
use crate::mirror::pack::{self, Packed, Triangle};

const LEAF_TRIANGLES: usize = 4096;
const FEWEST_TRIANGLES: usize = 48;
const ROUGH_TRIANGLES: usize = 60_000;

/// `T` is a simplified surface: on its way to the GPU, or there.
pub(super) struct Cluster<T> {
    /// Of a sphere round the triangles that it stands for, from the centre of the mesh's bounds.
    pub center: Vec3,
    pub radius: f32,
    pub content: Content<T>,
}

pub(super) enum Content<T> {
    /// Runs of the mesh's own primitives.
    Exact { runs: Vec<Range<u32>>, triangles: usize },
    /// `error` is in the mesh's units.
    Simplified { surface: T, boxes: Vec<PartBox>, error: f32, children: Vec<Cluster<T>> },
}

impl<T> Cluster<T> {
    pub fn map<U>(self, convert: &mut impl FnMut(T) -> U) -> Cluster<U> {
        let content = match self.content {
            Content::Exact { runs, triangles } => Content::Exact { runs, triangles },
            Content::Simplified { surface, boxes, error, children } => Content::Simplified {
                surface: convert(surface),
                boxes,
                error,
                children: children.into_iter().map(|child| child.map(convert)).collect(),
            },
        };
        Cluster { center: self.center, radius: self.radius, content }
    }

    fn boxes(&self) -> &[PartBox] {
        match &self.content {
            Content::Exact { .. } => &[],
            Content::Simplified { boxes, .. } => boxes,
        }
    }

    fn error(&self) -> f32 {
        match self.content {
            Content::Exact { .. } => 0.0,
            Content::Simplified { error, .. } => error,
        }
    }
}

/// One level, made in a twentieth of the time that the tree takes.
pub(super) fn rough(mesh: &Mesh) -> Cluster<Packed> {
    let shaded = ShadedMesh::new(mesh, true);
    let positions: Vec<_> =
        (0..shaded.vertices.len() as u32).map(|at| position_of(mesh, &shaded, at)).collect();
    let mut indices = Vec::with_capacity(mesh.triangle_count() as usize * 3);
    let mut materials = vec![0; positions.len()];
    for number in 0..mesh.triangle_count() {
        let Triangle { vertices, material } = triangle_of(mesh, &shaded, number);
        indices.extend(vertices);
        vertices.into_iter().for_each(|vertex| materials[vertex as usize] = material);
    }
    let (kept, error) =
        simplifier::merge_vertices(&indices, &positions, &vec![false; positions.len()], ROUGH_TRIANGLES);
    let triangle = |&vertices: &[u32; 3]| Triangle { vertices, material: materials[vertices[0] as usize] };
    let mut triangles: Vec<_> = kept.as_chunks().0.iter().map(triangle).collect();

    let (center, radius, all) = (Vec3::ZERO, mesh.bounds().diagonal() as f32 / 2.0, 0..mesh.triangle_count());
    let whole = Cluster { center, radius, content: Content::Exact { triangles: all.len(), runs: vec![all] } };
    let surface = pack::pack_triangles(mesh, &shaded, &mut triangles);
    let content = Content::Simplified { surface, boxes: Vec::new(), error, children: vec![whole] };
    Cluster { center, radius, content }
}

/// `None` once `is_wanted` has returned false.
pub(super) fn tree(mesh: &Mesh, is_wanted: &(dyn Fn() -> bool + Sync)) -> Option<Cluster<Packed>> {
    let mut shaded = ShadedMesh::new(mesh, true);
    let welded = Welded::of(mesh, &mut shaded);
    let key = |triangle: u32| Key {
        place: position_of(mesh, &shaded, shaded.primitive_vertices(mesh, triangle)[0]),
        triangle,
    };
    let mut keys: Vec<_> = (0..mesh.triangle_count()).map(key).collect();
    sort_in_space(&mut keys);
    let order: Vec<_> = keys.iter().map(|key| key.triangle).collect();
    drop(keys);

    let mut users = vec![[u32::MAX, 0]; shaded.vertices.len()];
    for (place, &triangle) in (0..).zip(&order) {
        for vertex in shaded.primitive_vertices(mesh, triangle) {
            let [first, last] = &mut users[welded.position[vertex as usize] as usize];
            *first = place.min(*first);
            *last = place;
        }
    }
    let triangles = order.iter().map(|&number| triangle_of(mesh, &shaded, number));
    let parts = LooseParts::of(mesh, &shaded, &welded.position, triangles);
    let builder = TreeBuilder { mesh, shaded: &shaded, welded, parts, order, users, is_wanted };
    let all = 0..mesh.triangle_count();
    let mut top = builder.build(all.clone())?;
    while top.triangles.len() > FEWEST_TRIANGLES {
        let count = top.triangles.len();
        top = builder.parent_of(vec![top], all.clone());
        if top.triangles.len() > count * 3 / 4 {
            break;
        }
    }
    Some(top.cluster)
}

/// For each vertex, the first that is like it.
struct Welded {
    position: Vec<u32>,
    position_and_uv: Vec<u32>,
}

impl Welded {
    /// Creases would hold their vertices still. So their sides share one vertex, which is made flat.
    fn of(mesh: &Mesh, shaded: &mut ShadedMesh) -> Self {
        let count = shaded.vertices.len() as u32;
        let positions: Vec<_> = (0..count).map(|vertex| position_of(mesh, shaded, vertex)).collect();
        let position = simplifier::first_with_position(&positions);
        let mut across_seams = rustc_hash::FxHashMap::default();
        let mut position_and_uv = Vec::with_capacity(count as usize);
        for (vertex, &first) in (0..count).zip(&position) {
            let own = shaded.vertices[vertex as usize];
            let like = if own.uv == shaded.vertices[first as usize].uv {
                first
            } else {
                *across_seams.entry((first, own.uv.to_array().map(f32::to_bits))).or_insert(vertex)
            };
            let normal = &mut shaded.vertices[like as usize].normal;
            if normal.dot(own.normal) < 0.95 {
                *normal = Vec3::ZERO;
            }
            position_and_uv.push(like);
        }
        Self { position, position_and_uv }
    }
}

struct TreeBuilder<'a> {
    mesh: &'a Mesh,
    shaded: &'a ShadedMesh,
    welded: Welded,
    parts: LooseParts<'a>,
    /// The triangles, so that each cluster has a range of them.
    order: Vec<u32>,
    /// For each welded position, the first and the last place in `order` that uses it.
    users: Vec<[u32; 2]>,
    is_wanted: &'a (dyn Fn() -> bool + Sync),
}

/// A cluster, with the triangles from which its parent will be made.
struct Built {
    cluster: Cluster<Packed>,
    triangles: Vec<Triangle>,
    corners: [Vec3; 2],
}

impl TreeBuilder<'_> {
    fn build(&self, places: Range<u32>) -> Option<Built> {
        if places.len() <= LEAF_TRIANGLES {
            return (self.is_wanted)().then(|| self.leaf(places));
        }
        let halve = |range: Range<u32>| {
            let middle = range.start + range.len() as u32 / 2;
            [range.start..middle, middle..range.end]
        };
        let quarters = halve(places.clone()).map(halve).concat();
        let children: Option<Vec<_>> = quarters.into_par_iter().map(|quarter| self.build(quarter)).collect();
        Some(self.parent_of(children?, places))
    }

    fn leaf(&self, places: Range<u32>) -> Built {
        let mut own = self.order[places.start as usize..places.end as usize].to_vec();
        own.sort_unstable();
        let triangle = |&number: &u32| {
            let Triangle { vertices, material } = triangle_of(self.mesh, self.shaded, number);
            let vertices = vertices.map(|vertex| self.welded.position_and_uv[vertex as usize]);
            Triangle { vertices, material }
        };
        let triangles: Vec<_> = own.iter().map(triangle).collect();
        let vertices = triangles.iter().flat_map(|triangle| triangle.vertices);
        let corners = bounds_of(vertices.map(|vertex| position_of(self.mesh, self.shaded, vertex)));
        let runs = own.chunk_by(|&a, &b| a + 1 == b).map(|run| run[0]..run[0] + run.len() as u32).collect();
        Built::new(Content::Exact { runs, triangles: own.len() }, triangles, corners)
    }

    fn parent_of(&self, children: Vec<Built>, places: Range<u32>) -> Built {
        let corners = bounds_of(children.iter().flat_map(|child| child.corners));
        let finer: Vec<_> = children.iter().flat_map(|child| child.triangles.iter().copied()).collect();
        let is_shared = |vertex: u32| {
            let users = self.users[self.welded.position[vertex as usize] as usize];
            users.iter().any(|place| !places.contains(place))
        };
        let patch = Patch::new(self.mesh, self.shaded, &finer, is_shared);
        // The level just above the leaves would take more memory than all others, and is seldom drawn.
        let share = if children.len() > 1 && places.len() <= 4 * LEAF_TRIANGLES { 8 } else { 4 };
        // The border must not use up all the triangles, and leave none for the shape.
        let target = (finer.len() / share).max(patch.locked_count() * 4).min(finer.len() * 3 / 5);
        let Collapsed { mut triangles, mut error } = patch.collapse(target);
        let mut boxes = self.parts.take_shrunken(&finer, &mut triangles, &places);
        let children: Vec<_> = children.into_iter().map(|child| child.cluster).collect();
        error += children.iter().map(Cluster::error).fold(0.0, f32::max);
        error = boxes.iter().map(|part| part.error).fold(error, f32::max);
        boxes.extend(children.iter().flat_map(Cluster::boxes));
        if triangles.is_empty() && boxes.is_empty() {
            // Nothing may vanish, so this level is never good enough.
            error = f32::INFINITY;
        }
        let surface = pack::pack_triangles(self.mesh, self.shaded, &mut triangles);
        Built::new(Content::Simplified { surface, boxes, error, children }, triangles, corners)
    }
}

impl Built {
    fn new(content: Content<Packed>, triangles: Vec<Triangle>, corners: [Vec3; 2]) -> Self {
        let [low, high] = corners;
        let cluster = Cluster { center: low.midpoint(high), radius: low.distance(high) / 2.0, content };
        Self { cluster, triangles, corners }
    }
}

fn triangle_of(mesh: &Mesh, shaded: &ShadedMesh, number: u32) -> Triangle {
    let part = &mesh.parts()[mesh.parts().partition_point(|part| part.range.end <= number)];
    Triangle { vertices: shaded.primitive_vertices(mesh, number), material: part.material }
}

struct Key {
    place: Vec3,
    triangle: u32,
}

/// Halves as [`TreeBuilder::build`] will.
fn sort_in_space(keys: &mut [Key]) {
    if keys.len() > LEAF_TRIANGLES {
        let quarters = halves(keys, |key| key.place).map(|half| halves(half, |key| key.place));
        quarters.into_par_iter().flatten().for_each(sort_in_space);
    }
}
