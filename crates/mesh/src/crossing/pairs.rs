//! The pairs of triangles whose boxes overlap, found by holding a tree of boxes against itself.
//!
//! A mesh's own tree answers one box at a time, on one core. For all pairs of a large mesh that takes
//! several times as long.

use glam::{DVec3, UVec4, Vec3};
use pluck_model::asset::three_of;
use pluck_model::geometry::{Aabb, longest_axis};
use rayon::prelude::*;

use super::fans::plain_vertices;

const LEAF: usize = 8;
/// Less work than this isn't worth another thread, or a question whether to go on.
const SHARED_WORK: usize = 1024;
/// In a unit cube, well above the rounding of an `f32`.
const PADDING: f32 = 2e-7;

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

#[derive(Clone, Copy)]
struct Bounds {
    min: Vec3,
    max: Vec3,
    is_fresh: bool,
}

struct Item {
    bounds: Bounds,
    number: u32,
    vertices: [u32; 3],
}

struct Node<'a> {
    bounds: Bounds,
    count: usize,
    /// Only a leaf has any.
    items: &'a [Item],
    halves: Option<Box<[Node<'a>; 2]>>,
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
    let (middle, scale) = (bounds.center(), bounds.diagonal().max(1e-100).recip());
    let item = |number: u32| {
        let vertices = triangles.vertices(number)?;
        let [a, b, c] = three_of(triangles.points(), vertices);
        let margin = (reach * scale) as f32 + PADDING;
        let in_cube = |point: DVec3| ((point - middle) * scale).as_vec3();
        let (min, max) = (in_cube(a.min(b).min(c)) - margin, in_cube(a.max(b).max(c)) + margin);
        Some(Item { bounds: Bounds { min, max, is_fresh: triangles.is_fresh(number) }, number, vertices })
    };
    let mut items = Vec::with_capacity(if is_much { triangles.count() as usize } else { 0 });
    let tree = || {
        if is_much {
            items.extend((0..triangles.count()).filter_map(item));
        } else {
            // After a small edit of a large mesh, only what is near that needs a place in the tree.
            let mut fresh: Vec<_> = fresh.filter_map(item).collect();
            let (tree, all) = (Node::of(&mut fresh), 0..triangles.count());
            let near = all.into_par_iter().with_min_len(SHARED_WORK).filter_map(item);
            items.par_extend(near.filter(|item| tree.reaches(&item.bounds)));
        }
        Node::of(&mut items)
    };
    let plain = || if is_much { plain_vertices(triangles, reach) } else { Vec::new() };
    let (tree, is_plain) = both(triangles.count() as usize, tree, plain);
    Search { points: triangles.points(), is_plain: &is_plain, goes_on, visit }.within(&tree);
}

impl Bounds {
    const EMPTY: Self = Self { min: Vec3::MAX, max: Vec3::MIN, is_fresh: false };

    fn union(self, other: Self) -> Self {
        let is_fresh = self.is_fresh || other.is_fresh;
        Self { min: self.min.min(other.min), max: self.max.max(other.max), is_fresh }
    }

    #[inline]
    fn meets(&self, other: &Self) -> bool {
        (self.is_fresh | other.is_fresh) & (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }
}

impl<'a> Node<'a> {
    fn of(items: &'a mut [Item]) -> Self {
        let count = items.len();
        if count <= LEAF {
            let bounds = items.iter().map(|item| item.bounds).fold(Bounds::EMPTY, Bounds::union);
            return Self { bounds, count, items, halves: None };
        }
        let middle = split(items);
        let (lower, upper) = items.split_at_mut(middle);
        let (lower, upper) = both(count, || Self::of(lower), || Self::of(upper));
        let bounds = lower.bounds.union(upper.bounds);
        Self { bounds, count, items: &[], halves: Some(Box::new([lower, upper])) }
    }

    fn reaches(&self, bounds: &Bounds) -> bool {
        self.bounds.meets(bounds)
            && match &self.halves {
                Some(halves) => halves.iter().any(|half| half.reaches(bounds)),
                None => self.items.iter().any(|item| item.bounds.meets(bounds)),
            }
    }
}

/// Puts about half of the items first, those that are lower along the longest axis. Returns how many.
fn split(items: &mut [Item]) -> usize {
    const SAMPLES: usize = 15;
    let (count, place) = (items.len(), |item: &Item| item.bounds.min + item.bounds.max);
    let axis = longest_axis(items.iter().step_by(count / 32 + 1).map(place));
    if count > 4 * LEAF {
        // Parting them at a sample's median takes one pass, and finding the true median about three.
        let mut sample: [f32; SAMPLES] = std::array::from_fn(|at| place(&items[at * count / SAMPLES])[axis]);
        let (_, &mut pivot, _) = sample.select_nth_unstable_by(SAMPLES / 2, f32::total_cmp);
        let mut lower = 0;
        for at in 0..count {
            let is_lower = place(&items[at])[axis] < pivot;
            items.swap(lower, at);
            lower += usize::from(is_lower);
        }
        if (count / 4..count * 3 / 4).contains(&lower) {
            return lower;
        }
    }
    items.select_nth_unstable_by(count / 2, |a, b| place(a)[axis].total_cmp(&place(b)[axis]));
    count / 2
}

fn both<A: Send, B: Send>(
    work: usize,
    one: impl FnOnce() -> A + Send,
    other: impl FnOnce() -> B + Send,
) -> (A, B) {
    if work > SHARED_WORK { rayon::join(one, other) } else { (one(), other()) }
}

struct Search<'a, F> {
    points: &'a [DVec3],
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
                both(node.count, || self.within(lower), || self.within(upper));
                self.between(lower, upper);
            }
            None => (0..node.items.len()).for_each(|at| self.compare(&node.items[at], &node.items[at + 1..])),
        }
    }

    fn between(&self, one: &Node, other: &Node) {
        let (larger, smaller) = if one.count >= other.count { (one, other) } else { (other, one) };
        if !one.bounds.meets(&other.bounds) || (larger.count > SHARED_WORK / 4 && !(self.goes_on)()) {
            return;
        }
        if let Some([lower, upper]) = larger.halves.as_deref() {
            both(larger.count, || self.between(lower, smaller), || self.between(upper, smaller));
        } else {
            let near = one.items.iter().filter(|item| item.bounds.meets(&other.bounds));
            near.for_each(|item| self.compare(item, other.items));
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
