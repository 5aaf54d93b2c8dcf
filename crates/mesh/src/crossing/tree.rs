//! A tree of boxes round a mesh's triangles.

use std::ops::Range;

use glam::{DVec3, Vec3};
use pluck_model::asset::three_of;
use pluck_model::geometry::Aabb;

use super::slivers::CloseBounds;

const LEAF: usize = 8;
/// Less work than this isn't worth another thread, or a question whether to go on.
pub(super) const SHARED_WORK: usize = 1024;
/// In the cube, well above the rounding of an `f32`.
const PADDING: f32 = 2e-7;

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
        // An even mesh's boxes add up to a few times the node's surface. Each sliver's is most of it.
        let is_crowded = node.surface > (count / 2).clamp(4, 24) as f32 * node.bounds.surface();
        if is_crowded {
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

/// Parts the items by the side of their boxes that varies most, and returns how many are in the lower part.
/// Going by their centres would leave short triangles among long ones.
fn split(items: &mut [Item]) -> usize {
    let count = items.len();
    let sample = items.iter().step_by(count / 12 + 1).map(|item| item.bounds);
    let (mut outer, mut inner) = (Bounds::EMPTY, Bounds { min: Vec3::MIN, max: Vec3::MAX, is_fresh: false });
    for bounds in sample {
        outer = outer.union(bounds);
        inner.min = inner.min.max(bounds.min);
        inner.max = inner.max.min(bounds.max);
    }
    let by_min = (inner.min - outer.min).max_element() >= (outer.max - inner.max).max_element();
    let side = |bounds: &Bounds| if by_min { bounds.min } else { bounds.max };
    let axis = (side(&outer) - side(&inner)).abs().max_position();
    let place = |item: &Item| side(&item.bounds)[axis];

    // The middle of the range parts unlike triangles cleanly, and needs only one pass.
    let (middle, mut lower) = (side(&outer).midpoint(side(&inner))[axis], 0);
    for at in 0..count {
        let is_lower = place(&items[at]) < middle;
        items.swap(lower, at);
        lower += usize::from(is_lower);
    }
    if lower.min(count - lower) > count / 16 {
        return lower;
    }
    items.select_nth_unstable_by(count / 2, |a, b| place(a).total_cmp(&place(b)));
    count / 2
}

pub(super) fn both<A: Send, B: Send>(
    work: usize,
    one: impl FnOnce() -> A + Send,
    other: impl FnOnce() -> B + Send,
) -> (A, B) {
    if work > SHARED_WORK { rayon::join(one, other) } else { (one(), other()) }
}
