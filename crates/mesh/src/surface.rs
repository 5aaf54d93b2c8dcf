//! Primitives in the world, and the point of them that is nearest to any other.

use std::sync::OnceLock;

use glam::DVec3;
use pluck_model::geometry::{Aabb, BoxTree, area_of, nearest_on_triangle};
use pluck_model::lists::one_in_each;

use crate::measure::PlacedMesh;

/// Up to this many primitives, looking at each is quicker than a tree.
const FEW: usize = 24;
/// Building a tree takes some 250 bytes for each box, so beyond this many primitives neighbours share one.
const MOST_BOXES: usize = 500_000;

pub(crate) struct Surface {
    /// A segment repeats its end, and a point itself.
    pub triangles: Vec<[DVec3; 3]>,
    tree: OnceLock<Tree>,
}

struct Tree {
    boxes: BoxTree,
    /// The primitives of each box in turn.
    members: Vec<u32>,
    members_per_box: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Nearest {
    pub triangle: u32,
    pub point: DVec3,
    pub distance: f64,
}

/// The volume of the cones from `middle` to the triangles. It is negative if they look inward.
pub(crate) fn signed_volume(triangles: impl Iterator<Item = [DVec3; 3]>, middle: DVec3) -> f64 {
    triangles.map(|[a, b, c]| (a - middle).dot((b - a).cross(c - a)) / 6.0).sum()
}

impl Surface {
    pub fn new(triangles: Vec<[DVec3; 3]>) -> Self {
        Self { triangles, tree: OnceLock::new() }
    }

    pub fn of(placed: &PlacedMesh) -> Self {
        Self::new((0..placed.mesh.primitive_count()).map(|primitive| placed.corners(primitive)).collect())
    }

    /// `None` if nothing is within `reach`.
    #[inline]
    pub fn nearest(&self, point: DVec3, reach: f64) -> Option<Nearest> {
        let mut best = None;
        self.for_each_within(point, reach, |found| {
            best = Some(found);
            found.distance
        });
        best
    }

    /// Offers each primitive within `reach` to `visit`, which returns the reach from then on.
    #[inline]
    pub fn for_each_within(&self, point: DVec3, mut reach: f64, mut visit: impl FnMut(Nearest) -> f64) {
        let first_reach = reach;
        let mut consider = |triangle: u32| {
            let found = self.on_triangle(triangle, point);
            if found.distance <= reach {
                reach = visit(found);
            }
            reach
        };
        if self.triangles.len() <= FEW {
            return (0..self.triangles.len() as u32).for_each(|triangle| _ = consider(triangle));
        }
        let Tree { boxes, members, members_per_box } = self.tree.get_or_init(|| Tree::of(&self.triangles));
        boxes.for_each_within(point, first_reach, |number| match *members_per_box {
            1 => consider(number),
            count => {
                members[number as usize * count..].iter().take(count).fold(0.0, |_, &member| consider(member))
            }
        });
    }

    #[inline]
    pub fn on_triangle(&self, triangle: u32, point: DVec3) -> Nearest {
        let on_it = nearest_on_triangle(point, self.triangles[triangle as usize]);
        Nearest { triangle, point: on_it, distance: on_it.distance(point) }
    }
}

impl Tree {
    fn of(triangles: &[[DVec3; 3]]) -> Self {
        let bounds = Aabb::of_points(triangles.as_flattened().iter().copied());
        if triangles.len() <= MOST_BOXES {
            let boxes = BoxTree::new(bounds, triangles.iter().copied().map(Aabb::of_points));
            return Self { boxes, members: Vec::new(), members_per_box: 1 };
        }
        let (mut members, members_per_box) = (Vec::from_iter(0..triangles.len() as u32), 8);
        members.sort_by_cached_key(|&member| bounds.z_order(triangles[member as usize][0]));
        let round =
            |group: &[u32]| Aabb::of_points(group.iter().flat_map(|&member| triangles[member as usize]));
        let boxes = BoxTree::new(bounds, members.chunks(members_per_box).map(round));
        Self { boxes, members, members_per_box }
    }
}

/// About `count` points of `meshes`, spread evenly over their triangles, or taken from their points and lines.
pub(crate) fn samples(meshes: &[PlacedMesh], count: usize) -> Vec<DVec3> {
    let (surfaces, clouds): (Vec<_>, Vec<_>) =
        meshes.iter().partition(|placed| placed.mesh.triangle_count() > 0);
    let mut samples = Vec::new();
    let step =
        clouds.iter().map(|placed| placed.mesh.data().positions.len()).sum::<usize>().div_ceil(count).max(1);
    for placed in clouds {
        let taken = one_in_each(&placed.mesh.data().positions, step);
        samples.extend(taken.map(|position| placed.world.transform_point3(position)));
    }
    let each = surfaces.iter().map(|placed| placed.mesh.area(&placed.world)).sum::<f64>() / count as f64;
    let mut owed = 0.5;
    for placed in surfaces.into_iter().filter(|_| each > 0.0) {
        for corners @ [a, b, c] in placed.triangles() {
            owed += area_of(corners) / each;
            while owed >= 1.0 {
                // Multiples of these two numbers fill a square evenly, and its far half is folded back.
                let [u, v] = [0.754_877_666_246_7, 0.569_840_290_998]
                    .map(|step| (step * samples.len() as f64 + 0.5).fract());
                let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
                samples.push(a + (b - a) * u + (c - a) * v);
                owed -= 1.0;
            }
        }
    }
    samples
}
