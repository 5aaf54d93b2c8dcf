//! A tree of boxes round a mesh's triangles.

use std::ops::Range;

use glam::{DVec3, Vec3};
use pluck_model::asset::three_of;
use pluck_model::geometry::{Aabb, longest_axis};

use super::slivers::CloseBounds;

const LEAF: usize = 8;
/// Less work than this isn't worth another thread, or a question whether to go on.
pub(super) const SHARED_WORK: usize = 1024;
/// In the cube, well above the rounding of an `f32`.
const PADDING: f32 = 2e-7;
/// A node is crowded if its items' boxes have this many times the surface of its own. Those of an even
/// mesh have up to three times.
const CROWDED: f32 = 4.0;

/// The tree's space: a unit cube round the mesh.
pub(super) struct Cube<'a> {
    points: &'a [DVec3],
    middle: DVec3,
    scale: f64,
    /// How near two triangles must be to count, in the cube.
    pub reach: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    min: Vec3,
    max: Vec3,
    pub is_fresh: bool,
}

pub(super) struct Item {
    pub bounds: Bounds,
    pub number: u32,
    pub vertices: [u32; 3],
}

pub(super) struct Node {
    pub bounds: Bounds,
    pub halves: Option<Box<[Node; 2]>>,
    items: Range<u32>,
    /// The sum of the surfaces of its items' boxes.
    surface: f32,
    /// Only a crowded node has them.
    close: Option<Box<CloseBounds>>,
}

impl<'a> Cube<'a> {
    pub fn new(points: &'a [DVec3], bounds: Aabb, reach: f64) -> Self {
        let scale = bounds.diagonal().max(1e-100).recip();
        Self { points, middle: bounds.center(), scale, reach: reach * scale }
    }

    #[inline]
    pub fn corners(&self, vertices: [u32; 3]) -> [DVec3; 3] {
        let [a, b, c] = three_of(self.points, vertices);
        [(a - self.middle) * self.scale, (b - self.middle) * self.scale, (c - self.middle) * self.scale]
    }
}

impl Item {
    #[inline]
    pub fn new(number: u32, vertices: [u32; 3], is_fresh: bool, cube: &Cube) -> Self {
        let [a, b, c] = cube.corners(vertices);
        let margin = cube.reach as f32 + PADDING;
        let (min, max) = (a.min(b).min(c).as_vec3() - margin, a.max(b).max(c).as_vec3() + margin);
        Self { bounds: Bounds { min, max, is_fresh }, number, vertices }
    }
}

impl Bounds {
    const EMPTY: Self = Self { min: Vec3::MAX, max: Vec3::MIN, is_fresh: false };

    fn union(self, other: Self) -> Self {
        let is_fresh = self.is_fresh || other.is_fresh;
        Self { min: self.min.min(other.min), max: self.max.max(other.max), is_fresh }
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (self.is_fresh | other.is_fresh) & (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    pub fn aabb(&self) -> Aabb {
        Aabb { min: self.min.as_dvec3(), max: self.max.as_dvec3() }
    }

    /// Half of it, as only ratios matter.
    fn surface(&self) -> f32 {
        let size = self.max - self.min;
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}

impl Node {
    /// It sorts `items`, and from then on names them by their places.
    pub fn of(items: &mut [Item], cube: &Cube) -> Self {
        Self::starting_at(0, items, cube)
    }

    fn starting_at(first: u32, items: &mut [Item], cube: &Cube) -> Self {
        let count = items.len();
        let mut node = Self {
            bounds: Bounds::EMPTY,
            halves: None,
            items: first..first + count as u32,
            surface: 0.0,
            close: None,
        };
        if count <= LEAF {
            for item in &*items {
                node.bounds = node.bounds.union(item.bounds);
                node.surface += item.bounds.surface();
            }
        } else {
            let middle = split(items);
            let (lower, upper) = items.split_at_mut(middle);
            let of_upper = || Self::starting_at(first + middle as u32, upper, cube);
            let (lower, upper) = both(count, || Self::starting_at(first, lower, cube), of_upper);
            node.bounds = lower.bounds.union(upper.bounds);
            node.surface = lower.surface + upper.surface;
            node.halves = Some(Box::new([lower, upper]));
        }
        if node.surface > CROWDED * node.bounds.surface() {
            node.close = CloseBounds::of(items, cube).map(Box::new);
        }
        node
    }

    pub fn count(&self) -> usize {
        self.items.len()
    }

    /// Its own items, among those of the whole tree.
    pub fn among<'a>(&self, all: &'a [Item]) -> &'a [Item] {
        &all[self.items.start as usize..self.items.end as usize]
    }

    /// Whether a triangle of one may have more in common with a triangle of the other than a vertex.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.bounds.meets(&other.bounds)
            && match (&self.close, &other.close) {
                (None, None) => true,
                (Some(ours), Some(theirs)) => ours.meets(theirs),
                (Some(ours), None) => ours.meets(&other.bounds.aabb().into()),
                (None, Some(theirs)) => theirs.meets(&self.bounds.aabb().into()),
            }
    }

    /// Whether the box of one of its items meets `bounds`.
    pub fn reaches(&self, bounds: &Bounds, all: &[Item]) -> bool {
        self.bounds.meets(bounds)
            && match &self.halves {
                Some(halves) => halves.iter().any(|half| half.reaches(bounds, all)),
                None => self.among(all).iter().any(|item| item.bounds.meets(bounds)),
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

pub(super) fn both<A: Send, B: Send>(
    work: usize,
    one: impl FnOnce() -> A + Send,
    other: impl FnOnce() -> B + Send,
) -> (A, B) {
    if work > SHARED_WORK { rayon::join(one, other) } else { (one(), other()) }
}
