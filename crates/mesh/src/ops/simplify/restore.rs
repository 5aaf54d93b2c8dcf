//! Puts back the dropped vertices that are farthest from the new surface.
//!
//! Collapses keep the mean error low, but leave a few spots that are ten times as far off. A hundredth of
//! the triangles is spent there.

use glam::Vec3;
use pluck_model::geometry::{Aabb, BoxTree, sides_of};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Triangle;
use super::wedges::Wedges;

const MOST_SAMPLES_PER_TRIANGLE: usize = 6;
/// A wedge in the boxes of more triangles than this lies among long ones, and is passed over.
const MOST_TRIED: usize = 48;

/// A dropped wedge, over the triangle that is nearest to it.
#[derive(Clone, Copy)]
pub(super) struct Stray {
    wedge: u32,
    triangle: usize,
    distance: f32,
    /// The weights of the triangle's corners, for the point under the wedge.
    weights: Vec3,
}

pub(super) struct Restorer<'a> {
    pub wedges: &'a Wedges<'a>,
    /// One for each wedge.
    pub positions: &'a [Vec3],
}

impl Restorer<'_> {
    /// Each of up to `count` vertices adds two triangles. `error` is what the simplifier reported.
    pub fn run(&self, triangles: &mut Vec<Triangle>, count: usize, error: f32) {
        let step = self.positions.len().div_ceil(triangles.len().max(1) * MOST_SAMPLES_PER_TRIANGLE).max(1);
        let mut samples: Vec<_> = (0..self.positions.len() as u32).step_by(step).collect();
        // The second round is for the spots that one vertex didn't mend.
        for count in [count - count / 4, count / 4] {
            let strays = self.strays(triangles, &samples, error);
            self.insert(triangles, &strays, count);
            samples = strays.iter().take(count * 40).map(|stray| stray.wedge).collect();
        }
    }

    pub fn insert(&self, triangles: &mut Vec<Triangle>, strays: &[Stray], count: usize) {
        let mut used: FxHashSet<_> =
            triangles.iter().flatten().map(|&wedge| self.wedges.vertex(wedge)).collect();
        let mut left_of = FxHashMap::with_capacity_and_hasher(triangles.len() * 3, rustc_hash::FxBuildHasher);
        for (number, &[a, b, c]) in triangles.iter().enumerate() {
            left_of.extend([[a, b], [b, c], [c, a]].map(|edge| (edge, number)));
        }
        let (mut is_split, limit) = (vec![false; triangles.len()], triangles.len() + 2 * count);
        for stray in strays {
            if triangles.len() >= limit {
                break;
            }
            if is_split[stray.triangle] || used.contains(&self.wedges.vertex(stray.wedge)) {
                continue;
            }
            // The triangle beyond the nearest edge is split too, or that edge would stay as far off as it was.
            let apex = stray.weights.min_position();
            let [a, b, c] = [1, 2, 0].map(|step| triangles[stray.triangle][(apex + step) % 3]);
            let beyond = left_of.get(&[b, a]).copied().filter(|&other| !is_split[other]);
            let with_beyond = beyond.and_then(|other| {
                let far = *triangles[other].iter().find(|&&wedge| wedge != a && wedge != b)?;
                Some((vec![stray.triangle, other], vec![a, far, b, c]))
            });
            let is_at_the_edge = stray.weights[apex] < 0.15 && left_of.contains_key(&[b, a]);
            let alone = (!is_at_the_edge).then(|| (vec![stray.triangle], vec![a, b, c]));
            let mut choices = with_beyond.into_iter().chain(alone);
            let Some((old, ring)) = choices.find(|(_, ring)| self.fits(stray.wedge, ring, [a, b, c])) else {
                continue;
            };
            let mut new = fan(stray.wedge, &ring);
            for (number, triangle) in old.into_iter().zip(&mut new) {
                triangles[number] = triangle;
                is_split[number] = true;
            }
            triangles.extend(new);
            used.insert(self.wedges.vertex(stray.wedge));
        }
    }

    fn corners(&self, triangle: Triangle) -> [Vec3; 3] {
        triangle.map(|wedge| self.positions[wedge as usize])
    }

    /// Those of `samples` that are farther off than `error`, the farthest first.
    pub fn strays(&self, triangles: &[Triangle], samples: &[u32], error: f32) -> Vec<Stray> {
        let bounds = |&triangle: &Triangle| Aabb::of_points(self.corners(triangle).map(|at| at.as_dvec3()));
        let tree = BoxTree::of(&triangles.iter().map(bounds).collect::<Vec<_>>());
        let stray = |&wedge: &u32| {
            let (point, mut nearest) = (self.positions[wedge as usize], None::<Stray>);
            let is_near = |stray: &Stray| stray.distance <= error;
            let mut tried = 0;
            let near = Aabb::of_points([point.as_dvec3()]).grown(f64::from(error) * 4.0);
            tree.for_each_near(&near, |triangle| {
                let found = self.over(wedge, triangle as usize, triangles);
                nearest = nearest.into_iter().chain(found).min_by(|a, b| a.distance.total_cmp(&b.distance));
                tried += 1;
                !nearest.as_ref().is_some_and(is_near) && tried < MOST_TRIED
            });
            nearest.filter(|stray| tried < MOST_TRIED && !is_near(stray) && stray.distance < error * 20.0)
        };
        let mut strays: Vec<_> = samples.par_iter().filter_map(stray).collect();
        strays.par_sort_unstable_by(|a, b| b.distance.total_cmp(&a.distance).then(a.wedge.cmp(&b.wedge)));
        strays
    }

    /// `None` unless the wedge is over the triangle, or nearly so.
    fn over(&self, wedge: u32, triangle: usize, triangles: &[Triangle]) -> Option<Stray> {
        let [a, b, c] =
            self.corners(triangles[triangle]).map(|corner| corner - self.positions[wedge as usize]);
        let normal = (b - a).cross(c - a);
        let weights = Vec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|part| part.dot(normal)))
            / normal.length_squared();
        let is_over = weights.is_finite() && weights.min_element() > -0.1;
        is_over.then(|| Stray { wedge, triangle, distance: a.dot(normal).abs() / normal.length(), weights })
    }

    /// Whether a fan from `wedge` to `ring` has no fold, and keeps to the material and the texture of `old`.
    fn fits(&self, wedge: u32, ring: &[u32], old: Triangle) -> bool {
        let normal = |triangle: Triangle| {
            let [a, b, c] = self.corners(triangle);
            (b - a).cross(c - a).normalize_or_zero()
        };
        let uv = |wedge: u32| self.wedges.list[wedge as usize].uv.unwrap_or_default();
        let uv_reach = ring.iter().map(|&other| uv(other).distance(uv(ring[0]))).fold(0.0, f32::max);
        fan(wedge, ring).all(|triangle| normal(triangle).dot(normal(old)) > 0.5)
            && self.wedges.run_of([wedge; 3]).material == self.wedges.run_of(old).material
            && uv(wedge).distance(uv(ring[0])) <= uv_reach * 1.1
    }
}

fn fan(middle: u32, ring: &[u32]) -> impl Iterator<Item = Triangle> {
    sides_of(ring).map(move |[from, to]| [from, to, middle])
}
