//! A loose octree of object boxes.
//!
//! An object sinks by its centre until it is wider than the next cell. Each cell also keeps a box
//! round all that it and its children hold, and queries test only that box. So an object can be
//! put anywhere, even outside the root cube, and answers stay right while the tree goes stale.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use glam::DVec3;
use pluck_model::geometry::{Aabb, Containment, Frustum, Ray};
use pluck_model::node_id::NodeId;

const LEAF_OBJECTS: usize = 16;
const MAX_DEPTH: u32 = 40;
const NOWHERE: (u32, u32) = (u32::MAX, 0);

type Entry = (NodeId, Aabb);

/// The visible objects of a scene, sorted in space.
#[derive(Clone, Debug, Default)]
pub struct Octree {
    cells: Vec<Cell>,
    /// For each node, its cell and its place there.
    homes: Vec<(u32, u32)>,
    len: usize,
    updates_since_build: usize,
    bounds: Aabb,
}

#[derive(Clone, Debug)]
struct Cell {
    center: DVec3,
    half_side: f64,
    reach: Aabb,
    /// Zero where there is no child, since the root is nobody's child.
    children: [u32; 8],
    entries: Vec<Entry>,
}

impl Octree {
    /// The number of objects.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The smallest box round all objects' boxes.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The cube of each cell.
    pub fn cubes(&self) -> impl Iterator<Item = Aabb> {
        self.cells.iter().map(Cell::cube)
    }

    /// Every object with its box, in no particular order.
    pub fn objects(&self) -> impl Iterator<Item = (NodeId, Aabb)> {
        self.cells.iter().flat_map(|cell| cell.entries.iter().copied())
    }

    /// Calls `visit` with each object whose box may touch `frustum`, and whether it is wholly inside.
    pub fn for_each_in(&self, frustum: &Frustum, mut visit: impl FnMut(NodeId, bool)) {
        let mut pending: Vec<_> = self.cells.first().map(|root| (root, false)).into_iter().collect();
        while let Some((cell, known_inside)) = pending.pop() {
            let test = |inside, bounds| if inside { Containment::Inside } else { frustum.classify(bounds) };
            let inside = match test(known_inside, &cell.reach) {
                Containment::Outside => continue,
                containment => containment == Containment::Inside,
            };
            for (id, bounds) in &cell.entries {
                match test(inside, bounds) {
                    Containment::Outside => {}
                    containment => visit(*id, containment == Containment::Inside),
                }
            }
            pending.extend(cell.child_indices().map(|child| (&self.cells[child], inside)));
        }
    }

    /// Offers objects to `test` in the order in which `ray` enters their boxes, between two
    /// distances. `test` returns a new far limit. `on_cell` gets the cube of each cell that is opened.
    /// Every box is grown on each side by `growth` times its diagonal.
    pub(crate) fn walk(
        &self,
        ray: &Ray,
        (near, mut far): (f64, f64),
        growth: f64,
        mut on_cell: impl FnMut(Aabb),
        mut test: impl FnMut(NodeId) -> f64,
    ) {
        let stop = |bounds: &Aabb, next: Next, far: f64| {
            let margin = if growth > 0.0 { growth * bounds.diagonal() } else { 0.0 };
            let (enter, leave) = Aabb { min: bounds.min - margin, max: bounds.max + margin }
                .ray_span(ray)
                .filter(|_| !bounds.is_empty())?;
            (leave >= near && enter <= far).then_some(Stop { enter, next })
        };
        let mut queue = BinaryHeap::with_capacity(64);
        queue.extend(self.cells.first().and_then(|root| stop(&root.reach, Next::Cell(0), far)));
        while let Some(Stop { next, .. }) = queue.pop().filter(|stop| stop.enter <= far) {
            match next {
                Next::Object(id) => far = far.min(test(id)),
                Next::Cell(index) => {
                    let cell = &self.cells[index];
                    on_cell(cell.cube());
                    queue.extend(
                        cell.entries.iter().filter_map(|(id, bounds)| stop(bounds, Next::Object(*id), far)),
                    );
                    queue.extend(
                        cell.child_indices().filter_map(|i| stop(&self.cells[i].reach, Next::Cell(i), far)),
                    );
                }
            }
        }
    }

    /// Gives each node, named at most once, a new box. An empty box takes it out.
    pub(crate) fn update(&mut self, mut changes: Vec<Entry>) {
        if changes.is_empty() {
            return;
        }
        let needed = changes.iter().map(|(id, _)| id.index() + 1).max().unwrap_or(0);
        self.homes.resize(self.homes.len().max(needed), NOWHERE);
        self.updates_since_build += changes.len();
        if self.updates_since_build > self.len / 4 {
            changes.iter().for_each(|(id, _)| self.homes[id.index()] = NOWHERE);
            changes.retain(|(_, bounds)| !bounds.is_empty());
            changes.extend(self.objects().filter(|(id, _)| self.homes[id.index()] != NOWHERE));
            return self.build(changes);
        }
        let (before, mut may_shrink) = (self.bounds, false);
        for (id, bounds) in changes {
            may_shrink |= self
                .remove(id)
                .is_some_and(|old| (old.min.cmpeq(before.min) | old.max.cmpeq(before.max)).any());
            if !bounds.is_empty() {
                self.insert((id, bounds));
                self.bounds = self.bounds.union(bounds);
            }
        }
        if may_shrink {
            self.bounds = self.tight_bounds();
        }
    }

    /// Opens only the cells that may reach beyond what has been found, which are few.
    fn tight_bounds(&self) -> Aabb {
        let (mut bounds, mut pending) = (Aabb::EMPTY, Vec::from_iter(self.cells.first()));
        while let Some(cell) = pending.pop() {
            if bounds.union(cell.reach) != bounds {
                bounds = cell.entries.iter().fold(bounds, |bounds, (_, own)| bounds.union(*own));
                pending.extend(cell.child_indices().map(|child| &self.cells[child]));
            }
        }
        bounds
    }

    fn build(&mut self, entries: Vec<Entry>) {
        let bounds: Aabb = entries.iter().map(|(_, bounds)| *bounds).collect();
        self.cells.clear();
        self.len = entries.len();
        self.updates_since_build = 0;
        self.bounds = bounds;
        if !entries.is_empty() {
            // Sorting small keys, and not whole entries, keeps the work in the cache.
            let key = |(index, (_, bounds)): (usize, &Entry)| Key {
                center: bounds.center(),
                width: bounds.size().max_element() as f32,
                index: index as u32,
            };
            let mut keys: Vec<_> = entries.iter().enumerate().map(key).collect();
            let mut spare = keys.clone();
            let root = Cell::new(bounds.center(), bounds.size().max_element() / 2.0);
            self.build_cell(root, &entries, &mut keys, &mut spare, 0);
        }
    }

    fn build_cell(
        &mut self,
        mut cell: Cell,
        entries: &[Entry],
        keys: &mut [Key],
        spare: &mut [Key],
        depth: u32,
    ) -> u32 {
        const STAYS: usize = 8;
        let index = self.cells.len();
        self.cells.push(Cell::new(cell.center, cell.half_side));
        let staying = if keys.len() <= LEAF_OBJECTS || depth == MAX_DEPTH {
            &*keys
        } else {
            let (center, half_side) = (cell.center, cell.half_side);
            let bucket =
                |key: &Key| if f64::from(key.width) > half_side { STAYS } else { octant(center, key.center) };
            let mut ends = [0; 10];
            keys.iter().for_each(|key| ends[bucket(key) + 1] += 1);
            (1..ends.len()).for_each(|i| ends[i] += ends[i - 1]);
            let starts = ends;
            for key in keys.iter() {
                let end = &mut ends[bucket(key)];
                spare[*end] = *key;
                *end += 1;
            }
            for octant in (0..8).filter(|&octant| starts[octant] < ends[octant]) {
                let range = starts[octant]..ends[octant];
                let child = self.build_cell(
                    cell.child(octant),
                    entries,
                    &mut spare[range.clone()],
                    &mut keys[range],
                    depth + 1,
                );
                cell.children[octant] = child;
                cell.reach = cell.reach.union(self.cells[child as usize].reach);
            }
            &spare[starts[STAYS]..]
        };
        cell.entries = staying.iter().map(|key| entries[key.index as usize]).collect();
        for (place, (id, bounds)) in cell.entries.iter().enumerate() {
            self.homes[id.index()] = (index as u32, place as u32);
            cell.reach = cell.reach.union(*bounds);
        }
        self.cells[index] = cell;
        index as u32
    }

    fn insert(&mut self, (id, bounds): Entry) {
        let mut index = 0;
        loop {
            let cell = &mut self.cells[index];
            cell.reach = cell.reach.union(bounds);
            let child = cell.children[octant(cell.center, bounds.center())];
            if child == 0 || bounds.size().max_element() > cell.half_side {
                self.homes[id.index()] = (index as u32, cell.entries.len() as u32);
                cell.entries.push((id, bounds));
                self.len += 1;
                return;
            }
            index = child as usize;
        }
    }

    fn remove(&mut self, id: NodeId) -> Option<Aabb> {
        let home = std::mem::replace(&mut self.homes[id.index()], NOWHERE);
        let cell = self.cells.get_mut(home.0 as usize)?;
        let (_, bounds) = cell.entries.swap_remove(home.1 as usize);
        if let Some((moved, _)) = cell.entries.get(home.1 as usize) {
            self.homes[moved.index()] = home;
        }
        self.len -= 1;
        Some(bounds)
    }
}

#[derive(Clone, Copy)]
struct Key {
    center: DVec3,
    width: f32,
    index: u32,
}

fn octant(cell_center: DVec3, point: DVec3) -> usize {
    point.cmpgt(cell_center).bitmask() as usize
}

impl Cell {
    fn new(center: DVec3, half_side: f64) -> Self {
        Self { center, half_side, reach: Aabb::EMPTY, children: [0; 8], entries: Vec::new() }
    }

    fn cube(&self) -> Aabb {
        Aabb::around(self.center, DVec3::splat(self.half_side))
    }

    fn child(&self, octant: usize) -> Self {
        Self::new(self.center.midpoint(self.cube().corners()[octant]), self.half_side / 2.0)
    }

    fn child_indices(&self) -> impl Iterator<Item = usize> {
        self.children.iter().filter(|&&child| child != 0).map(|&child| child as usize)
    }
}

/// Something that a ray will enter. The nearest is the greatest, for the heap.
struct Stop {
    enter: f64,
    next: Next,
}

#[derive(Clone, Copy)]
enum Next {
    Cell(usize),
    Object(NodeId),
}

impl Ord for Stop {
    fn cmp(&self, other: &Self) -> Ordering {
        other.enter.total_cmp(&self.enter)
    }
}

impl PartialOrd for Stop {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Stop {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Stop {}
