//! The pairs of triangles whose boxes overlap, found by holding a tree of boxes against itself.
//!
//! A mesh's own tree answers one box at a time, on one core. For all pairs of a large mesh that takes
//! several times as long.

use glam::{DVec3, Vec3};
use pluck_model::geometry::{Aabb, longest_axis};
use rayon::prelude::*;

const LEAF: usize = 8;
/// Less work than this isn't worth another thread, or a question whether to go on.
const SHARED_WORK: usize = 1024;
/// In a unit cube, well above the rounding of an `f32`.
const PADDING: f32 = 2e-7;

/// Triangles that are numbered from 0.
pub(crate) trait Triangles: Sync {
    fn count(&self) -> u32;
    /// `None` if it takes no part.
    fn corners(&self, triangle: u32) -> Option<[DVec3; 3]>;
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
}

struct Node<'a> {
    bounds: Bounds,
    items: &'a [Item],
    halves: Option<Box<[Node<'a>; 2]>>,
}

/// Offers each pair whose boxes are within `reach` to `visit`, from several threads. `bounds` holds all
/// triangles. The search ends early if `goes_on` says so.
pub(crate) fn for_each_pair(
    triangles: &impl Triangles,
    bounds: Aabb,
    reach: f64,
    goes_on: &(dyn Fn() -> bool + Sync),
    visit: impl Fn(&Numbered, &Numbered) + Sync,
) {
    if !(0..triangles.count()).any(|triangle| triangles.is_fresh(triangle)) {
        return;
    }
    let (middle, scale) = (bounds.center(), bounds.diagonal().max(1e-100).recip());
    let item = |number: u32| {
        let [a, b, c] = triangles.corners(number)?.map(|corner| ((corner - middle) * scale).as_vec3());
        let margin = (reach * scale) as f32 + PADDING;
        let (min, max) = (a.min(b).min(c) - margin, a.max(b).max(c) + margin);
        Some(Item { bounds: Bounds { min, max, is_fresh: triangles.is_fresh(number) }, number })
    };
    let numbers = (0..triangles.count()).into_par_iter().with_min_len(SHARED_WORK);
    let mut items: Vec<_> = numbers.filter_map(item).collect();
    if items.len() > 1 {
        drop_far_from_fresh(&mut items);
        Search { triangles, goes_on, visit }.within(&Node::of(&mut items));
    }
}

/// After a small edit of a large mesh, this spares most of the work of building the tree.
fn drop_far_from_fresh(items: &mut Vec<Item>) {
    if items.iter().filter(|item| item.bounds.is_fresh).count() > items.len() / 8 {
        return;
    }
    let mut fresh: Vec<_> = items.extract_if(.., |item| item.bounds.is_fresh).collect();
    let tree = Node::of(&mut fresh);
    *items = std::mem::take(items).into_par_iter().filter(|item| tree.reaches(&item.bounds)).collect();
    items.append(&mut fresh);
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
    /// Recursive median splits along the longest axis.
    fn of(items: &'a mut [Item]) -> Self {
        fn sort(items: &mut [Item]) {
            if items.len() > LEAF {
                let place = |item: &Item| item.bounds.min + item.bounds.max;
                let axis = longest_axis(items.iter().step_by(items.len() / 32 + 1).map(place));
                let (count, half) = (items.len(), items.len() / 2);
                items.select_nth_unstable_by(half, |a, b| place(a)[axis].total_cmp(&place(b)[axis]));
                let (lower, upper) = items.split_at_mut(half);
                both(count, || sort(lower), || sort(upper));
            }
        }
        sort(items);
        Self::of_sorted(items)
    }

    fn of_sorted(items: &'a [Item]) -> Self {
        if items.len() <= LEAF {
            let bounds = items.iter().map(|item| item.bounds).fold(Bounds::EMPTY, Bounds::union);
            return Self { bounds, items, halves: None };
        }
        let (lower, upper) = items.split_at(items.len() / 2);
        let (lower, upper) = both(items.len(), || Self::of_sorted(lower), || Self::of_sorted(upper));
        Self { bounds: lower.bounds.union(upper.bounds), items, halves: Some(Box::new([lower, upper])) }
    }

    fn reaches(&self, bounds: &Bounds) -> bool {
        self.bounds.meets(bounds)
            && match &self.halves {
                Some(halves) => halves.iter().any(|half| half.reaches(bounds)),
                None => self.items.iter().any(|item| item.bounds.meets(bounds)),
            }
    }
}

fn both<T: Send>(work: usize, one: impl FnOnce() -> T + Send, other: impl FnOnce() -> T + Send) -> (T, T) {
    if work > SHARED_WORK { rayon::join(one, other) } else { (one(), other()) }
}

struct Search<'a, T, F> {
    triangles: &'a T,
    goes_on: &'a (dyn Fn() -> bool + Sync),
    visit: F,
}

impl<T: Triangles, F: Fn(&Numbered, &Numbered) + Sync> Search<'_, T, F> {
    fn within(&self, node: &Node) {
        match node.halves.as_deref() {
            _ if !node.bounds.is_fresh => {}
            Some([lower, upper]) => {
                both(node.items.len(), || self.within(lower), || self.within(upper));
                self.between(lower, upper);
            }
            None => (0..node.items.len()).for_each(|at| self.compare(&node.items[at], &node.items[at + 1..])),
        }
    }

    fn between(&self, one: &Node, other: &Node) {
        let (larger, smaller) =
            if one.items.len() >= other.items.len() { (one, other) } else { (other, one) };
        if !one.bounds.meets(&other.bounds) || (larger.items.len() > SHARED_WORK / 4 && !(self.goes_on)()) {
            return;
        }
        if let Some([lower, upper]) = larger.halves.as_deref() {
            both(larger.items.len(), || self.between(lower, smaller), || self.between(upper, smaller));
        } else {
            let near = one.items.iter().filter(|item| item.bounds.meets(&other.bounds));
            near.for_each(|item| self.compare(item, other.items));
        }
    }

    fn compare(&self, item: &Item, others: &[Item]) {
        let numbered = |number: u32| Some(Numbered { number, corners: self.triangles.corners(number)? });
        let Some(own) = numbered(item.number) else { return };
        let near = others.iter().filter(|other| other.bounds.meets(&item.bounds));
        near.filter_map(|other| numbered(other.number)).for_each(|other| (self.visit)(&own, &other));
    }
}
