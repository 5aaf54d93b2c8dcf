//! The pairs of triangles whose boxes overlap, found by holding a tree of boxes against itself.
//!
//! A mesh's own tree answers one box at a time, on one core. For all pairs of a large mesh that takes
//! several times as long.

use glam::{DVec3, UVec4};
use pluck_model::asset::three_of;
use pluck_model::geometry::Aabb;
use rayon::prelude::*;

use super::fans::plain_vertices;
use super::tree::{Cube, Item, Node, SHARED_WORK, both};

/// Triangles that are numbered from 0.
pub(crate) trait Triangles: Sync {
    fn count(&self) -> u32;
    fn points(&self) -> &[DVec3];
    /// Indices of its points. `None` if it takes no part.
    fn vertices(&self, triangle: u32) -> Option<[u32; 3]>;
    /// Pairs of which neither is fresh are known already, and are passed over.
    fn is_fresh(&self, _triangle: u32) -> bool {
        true
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Numbered {
    pub number: u32,
    pub corners: [DVec3; 3],
}

/// Offers the pairs that may be within `reach` of each other to `visit`, from several threads. `bounds` holds all
/// triangles. The search ends early if `goes_on` says so.
pub(crate) fn for_each_pair(
    triangles: &impl Triangles,
    bounds: Aabb,
    reach: f64,
    goes_on: &(dyn Fn() -> bool + Sync),
    visit: impl Fn(&Numbered, &Numbered) + Sync,
) {
    let fresh = (0..triangles.count()).filter(|&triangle| triangles.is_fresh(triangle));
    if fresh.clone().next().is_none() {
        return;
    }
    let is_much = fresh.clone().count() > triangles.count() as usize / 8;
    let cube = Cube::new(triangles.points(), bounds, reach);
    let item =
        |number| Some(Item::new(number, triangles.vertices(number)?, triangles.is_fresh(number), &cube));
    let mut items = Vec::with_capacity(if is_much { triangles.count() as usize } else { 0 });
    let tree = || {
        if is_much {
            items.extend((0..triangles.count()).filter_map(item));
        } else {
            // After a small edit of a large mesh, only what is near that needs a place in the tree.
            let mut fresh: Vec<_> = fresh.filter_map(item).collect();
            let (tree, all) = (Node::of(&mut fresh, &cube), 0..triangles.count());
            let near = all.into_par_iter().with_min_len(SHARED_WORK).filter_map(item);
            items.par_extend(near.filter(|item| tree.reaches(&item.bounds, &fresh)));
        }
        Node::of(&mut items, &cube)
    };
    let plain = || if is_much { plain_vertices(triangles, reach) } else { Vec::new() };
    let (tree, is_plain) = both(triangles.count() as usize, tree, plain);
    Search { points: triangles.points(), items: &items, is_plain: &is_plain, goes_on, visit }.within(&tree);
}

struct Search<'a, F> {
    points: &'a [DVec3],
    items: &'a [Item],
    /// For each vertex, or for none.
    is_plain: &'a [bool],
    goes_on: &'a (dyn Fn() -> bool + Sync),
    visit: F,
}

impl<F: Fn(&Numbered, &Numbered) + Sync> Search<'_, F> {
    fn within(&self, node: &Node) {
        match node.halves.as_deref() {
            _ if !node.bounds.is_fresh => {}
            Some([lower, upper]) => {
                both(node.count(), || self.within(lower), || self.within(upper));
                self.between(lower, upper);
            }
            None => {
                let items = node.among(self.items);
                (0..items.len()).for_each(|at| self.compare(&items[at], &items[at + 1..]));
            }
        }
    }

    fn between(&self, one: &Node, other: &Node) {
        let (larger, smaller) = if one.count() >= other.count() { (one, other) } else { (other, one) };
        if !one.meets(other) || (larger.count() > SHARED_WORK / 4 && !(self.goes_on)()) {
            return;
        }
        if let Some([lower, upper]) = larger.halves.as_deref() {
            both(larger.count(), || self.between(lower, smaller), || self.between(upper, smaller));
        } else {
            let near = one.among(self.items).iter().filter(|item| item.bounds.meets(&other.bounds));
            near.for_each(|item| self.compare(item, other.among(self.items)));
        }
    }

    fn compare(&self, item: &Item, others: &[Item]) {
        let numbered =
            |item: &Item| Numbered { number: item.number, corners: three_of(self.points, item.vertices) };
        let plain =
            |vertex: u32| if self.is_plain.get(vertex as usize) == Some(&true) { vertex } else { u32::MAX };
        let own =
            UVec4::new(plain(item.vertices[0]), plain(item.vertices[1]), plain(item.vertices[2]), u32::MAX);
        for other in others {
            let has = |corner: usize| own.cmpeq(UVec4::splat(other.vertices[corner]));
            if other.bounds.meets(&item.bounds) & !(has(0) | has(1) | has(2)).any() {
                (self.visit)(&numbered(item), &numbered(other));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::sync::Mutex;

    use super::*;
    use crate::crossing::are_apart;

    #[derive(Default)]
    struct Listed {
        points: Vec<DVec3>,
        triangles: Vec<[u32; 3]>,
    }

    impl Triangles for Listed {
        fn count(&self) -> u32 {
            self.triangles.len() as u32
        }

        fn points(&self) -> &[DVec3] {
            &self.points
        }

        fn vertices(&self, triangle: u32) -> Option<[u32; 3]> {
            Some(self.triangles[triangle as usize])
        }
    }

    impl Listed {
        /// Side by side, and each end off by up to `shake` times their spacing.
        fn rods(count: u32, shake: f64) -> Self {
            let (mut rods, mut random) = (Self::default(), fastrand::Rng::with_seed(1));
            let mut jolt = || DVec3::new(random.f64(), random.f64(), random.f64()) * shake;
            for rod in 0..count {
                let start = DVec3::new(f64::from(rod % count.isqrt()), f64::from(rod / count.isqrt()), 0.0);
                let end = start + DVec3::new(300.0, 200.0, 300.0) + jolt();
                rods.points.extend([start + jolt(), end, end + DVec3::X / 2.0]);
                rods.triangles.push([0, 1, 2].map(|corner| 3 * rod + corner));
            }
            rods
        }

        /// From a corner of a slanting disc, with each other corner off by up to `shake` times their spacing.
        fn fan(count: u32, shake: f64) -> Self {
            let mut random = fastrand::Rng::with_seed(2);
            let on_rim = |corner: u32| {
                let angle = (f64::from(corner) + random.f64() * shake) / f64::from(count) * 6.0;
                DVec3::new(angle.cos(), angle.sin(), angle.cos())
            };
            let triangles = (1..=count).map(|corner| [0, corner, corner + 1]).collect();
            Self { points: (0..count + 2).map(on_rim).collect(), triangles }
        }

        fn offered(&self, reach: f64) -> BTreeSet<[u32; 2]> {
            let pairs = Mutex::new(BTreeSet::new());
            for_each_pair(
                self,
                Aabb::of_points(self.points.iter().copied()),
                reach,
                &|| true,
                |one, other| {
                    pairs
                        .lock()
                        .unwrap()
                        .insert([one.number.min(other.number), one.number.max(other.number)]);
                },
            );
            pairs.into_inner().unwrap()
        }
    }

    #[test]
    fn each_sliver_is_held_against_a_few_others_however_many_there_are() {
        for shape in [Listed::rods(4000, 0.0), Listed::fan(4000, 0.0)] {
            let pairs = shape.offered(0.0).len();
            assert!(pairs < 4000 * 60, "{pairs}");
        }
    }

    #[test]
    fn no_slivers_that_meet_are_passed_over() {
        for (shape, reach) in
            [(Listed::rods(400, 4.0), 0.0), (Listed::rods(400, 1.0), 0.2), (Listed::fan(400, 9.0), 1e-6)]
        {
            let corners = |triangle: u32| three_of(&shape.points, shape.triangles[triangle as usize]);
            let all = (0..400).flat_map(|other| (0..other).map(move |one| [one, other]));
            let near: BTreeSet<_> =
                all.filter(|&[one, other]| !are_apart(&corners(one), &corners(other), reach)).collect();
            let offered = shape.offered(reach);
            assert!(near.len() > 50 && offered.len() < 400 * 100, "{} of {}", near.len(), offered.len());
            assert_eq!(near.difference(&offered).next(), None);
        }
    }
}
