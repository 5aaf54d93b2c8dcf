//! The calls of meshoptimizer.
//!
//! A large mesh is first thinned in pieces, on all cores, with the pieces' borders held still and
//! within a small error. One pass over the whole then decides where the last triangles are spent.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use glam::{Vec2, Vec3};
use meshopt::{SimplifyOptions, VertexDataAdapter};
use pluck_model::asset::Mesh;
use pluck_model::geometry::{Aabb, BoxTree, longest_axis};
use rayon::prelude::*;

use super::Triangle;
use super::flip::Flipper;
use super::restore::Restorer;
use super::wedges::Wedges;
use crate::ops::GoesOn;

const PIECE_TRIANGLES: usize = 70_000;
const FEWEST_WITH_RESTORING: usize = 2000;
/// Errors are shares of the mesh's size. Past [`LARGEST_ERROR`], a shape is no longer itself.
const PIECE_ERROR: f32 = 2e-4;
const LARGEST_ERROR: f32 = 0.15;
/// A shift across the whole image, or from black to white, costs as much as this share of the size.
const UV_WEIGHT: f32 = 0.1;
const COLOR_WEIGHT: f32 = 0.02;

/// What meshoptimizer is told of each wedge.
struct Vertices {
    /// The mesh's longest side is 1 here.
    positions: Vec<Vec3>,
    attributes: Vec<f32>,
    weights: Vec<f32>,
    locks: Vec<bool>,
}

pub(super) struct Collapser<'a> {
    wedges: &'a Wedges<'a>,
    vertices: Vertices,
    old_triangles: Vec<Triangle>,
    /// Empty unless the mesh was thinned in pieces.
    thinned: Vec<Triangle>,
    target: usize,
    largest_error: f32,
    /// The error of the last attempt.
    error: f32,
}

struct Collapsed {
    triangles: Vec<Triangle>,
    error: f32,
}

impl<'a> Collapser<'a> {
    pub fn new(mesh: &Mesh, wedges: &'a Wedges<'a>, target: usize, goes_on: GoesOn) -> Self {
        let vertices = Vertices::of(mesh, wedges);
        let mut old_triangles: Vec<_> =
            (0..mesh.triangle_count()).map(|at| wedges.of_corners(mesh.triangle_corners(at))).collect();
        let (count, done, mut thinned) = (old_triangles.len(), AtomicUsize::new(0), Vec::new());
        if count > 2 * PIECE_TRIANGLES {
            let share = (2.0 * target as f64 / count as f64).min((1.0 + target as f64 / count as f64) / 2.0);
            let thin = |piece: &mut [Triangle]| {
                if !goes_on(0.2 + 0.5 * done.fetch_add(piece.len(), Relaxed) as f32 / count as f32) {
                    return Vec::new();
                }
                let options = SimplifyOptions::LockBorder | SimplifyOptions::Sparse;
                let target = (piece.len() as f64 * share) as usize;
                vertices.simplify(piece, target, PIECE_ERROR, options).triangles
            };
            thinned =
                vertices.pieces(&mut old_triangles).into_par_iter().map(thin).collect::<Vec<_>>().concat();
        }
        Self { wedges, vertices, old_triangles, thinned, target, largest_error: LARGEST_ERROR, error: 0.0 }
    }

    /// Triangles of wedges, as near to the target as the allowed error gets them.
    pub fn next_attempt(&mut self, goes_on: GoesOn) -> Vec<Triangle> {
        if !goes_on(0.7) {
            return Vec::new();
        }
        let pass = |triangles: &[Triangle], options| {
            self.vertices.simplify(triangles, self.target - 2 * self.restored(), self.largest_error, options)
        };
        let starts_afresh = self.thinned.is_empty() || self.largest_error < PIECE_ERROR;
        let start = if starts_afresh { &self.old_triangles } else { &self.thinned };
        let Collapsed { mut triangles, mut error } = pass(start, SimplifyOptions::None);
        // A texture in many small islands leaves nothing to collapse but across its seams.
        if triangles.len() > self.target + self.target / 10 && self.wedges.has_seams() && goes_on(0.85) {
            let across = pass(&triangles, SimplifyOptions::Permissive);
            triangles = across.triangles;
            error = error.max(across.error);
        }
        self.error = error;
        triangles
    }

    /// `miss` is how many times its tolerance the last attempt was off.
    pub fn allow_less(&mut self, miss: f64) {
        self.largest_error = self.largest_error.min(self.error) * (1.3 / miss).clamp(0.15, 0.65) as f32;
    }

    /// Puts back old vertices at `spots`, in each round those that are less far off. Returns whether there were any.
    pub fn refine(&self, triangles: &mut Vec<Triangle>, spots: &[Aabb], round: usize) -> bool {
        let (wedges, tree, before) = (self.wedges, BoxTree::of(spots), triangles.len());
        let is_at_a_spot = |&wedge: &u32| tree.any_near(&Aabb::of_points([wedges.position(wedge)]), |_| true);
        let samples: Vec<_> = (0..wedges.list.len() as u32).into_par_iter().filter(is_at_a_spot).collect();
        let restorer = Restorer { wedges, positions: &self.vertices.positions };
        let strays = restorer.strays(triangles, &samples, self.error * 0.7_f32.powi(round as i32));
        restorer.insert(triangles, &strays, spots.len().div_ceil(4));
        triangles.len() > before
    }

    /// Mends the worst spots of the last attempt.
    pub fn polish(&self, triangles: &mut Vec<Triangle>) {
        // One that has stopped far short of its target is kept from that by its thinnest parts, and not by spots.
        if self.restored() > 0 && self.error > 0.0 && triangles.len() < self.target + self.target / 2 {
            let (wedges, positions, error) = (self.wedges, &self.vertices.positions[..], self.error);
            let flipper = Flipper { wedges, positions, old_triangles: &self.old_triangles };
            let has_flipped = flipper.run(triangles, error);
            Restorer { wedges, positions }.run(triangles, self.restored(), error);
            // The vertices that have come back make slivers of their own, and one flip may uncover the next.
            if has_flipped && flipper.run(triangles, error) {
                flipper.run(triangles, error);
            }
        }
    }

    /// How many vertices are put back.
    fn restored(&self) -> usize {
        if self.target >= FEWEST_WITH_RESTORING { self.target / 200 } else { 0 }
    }
}

impl Vertices {
    fn of(mesh: &Mesh, wedges: &Wedges) -> Self {
        let (data, middle, size) = (mesh.data(), mesh.bounds().center(), mesh.bounds().size().max_element());
        let place = |vertex: u32| ((data.positions[vertex as usize] - middle) / size.max(1e-100)).as_vec3();
        let (has_uvs, has_colors) = (!data.uvs.is_empty(), !data.colors.is_empty());
        let mut attributes = Vec::new();
        for wedge in &wedges.list {
            if has_uvs {
                attributes.extend(wedge.uv.filter(|uv| uv.is_finite()).unwrap_or_default().to_array());
            }
            if has_colors {
                attributes.extend(&data.colors[wedge.position as usize][..3]);
            }
        }
        // A texture that repeats must not outweigh the shape.
        let [low, high] =
            data.uvs.iter().fold([Vec2::MAX, Vec2::MIN], |[low, high], &uv| [low.min(uv), high.max(uv)]);
        let uv_weights = [UV_WEIGHT / (high - low).max_element().max(1.0); 2];
        let weights =
            [&uv_weights[..usize::from(has_uvs) * 2], &[COLOR_WEIGHT; 3][..usize::from(has_colors) * 3]]
                .concat();
        let positions = wedges.list.iter().map(|wedge| place(wedge.vertex)).collect();
        Self { positions, attributes, weights, locks: vec![false; wedges.list.len()] }
    }

    fn simplify(
        &self,
        triangles: &[Triangle],
        target: usize,
        error: f32,
        options: SimplifyOptions,
    ) -> Collapsed {
        let bytes = bytemuck::cast_slice(&self.positions);
        let Ok(positions) = VertexDataAdapter::new(bytes, size_of::<Vec3>(), 0) else {
            return Collapsed { triangles: triangles.to_vec(), error: 0.0 };
        };
        let mut reached = 0.0;
        let indices = meshopt::simplify_with_attributes_and_locks(
            triangles.as_flattened(),
            &positions,
            &self.attributes,
            &self.weights,
            size_of_val(&self.weights[..]),
            &self.locks,
            target.min(triangles.len()) * 3,
            error,
            options | SimplifyOptions::ErrorAbsolute,
            Some(&mut reached),
        );
        Collapsed { triangles: indices.as_chunks().0.to_vec(), error: reached }
    }

    /// Recursive median splits along the longest axis.
    fn pieces<'a>(&self, triangles: &'a mut [Triangle]) -> Vec<&'a mut [Triangle]> {
        if triangles.len() <= PIECE_TRIANGLES {
            return vec![triangles];
        }
        let place = |triangle: &Triangle| self.positions[triangle[0] as usize];
        let axis = longest_axis(triangles.iter().step_by(61).map(place));
        let half = triangles.len() / 2;
        triangles.select_nth_unstable_by(half, |a, b| place(a)[axis].total_cmp(&place(b)[axis]));
        let (lower, upper) = triangles.split_at_mut(half);
        let (mut pieces, more) = rayon::join(|| self.pieces(lower), || self.pieces(upper));
        pieces.extend(more);
        pieces
    }
}
