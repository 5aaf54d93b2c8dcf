//! The shortest distance between surfaces.
//!
//! Each side is a tree of boxes that is divided only where the search goes. Pairs of boxes are opened
//! nearest first, until none can hold a nearer pair of primitives than the best so far.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use pluck_model::asset::Mesh;
use pluck_model::geometry::{Aabb, closest, nearer, normal_of, scales_of};
use pluck_model::lists::greatest_by;

/// The most primitives in a box that is not divided.
const LEAF: usize = 4;

/// A mesh at its place in the world.
#[derive(Clone, Debug)]
pub struct PlacedMesh {
    pub mesh: Arc<Mesh>,
    /// Takes its space to the world.
    pub world: DAffine3,
}

impl PlacedMesh {
    pub fn bounds(&self) -> Aabb {
        self.mesh.bounds_after(&self.world)
    }

    /// The corners of a primitive in the world.
    #[inline]
    pub fn corners(&self, primitive: u32) -> [DVec3; 3] {
        self.mesh.primitive_positions(primitive).map(|corner| self.world.transform_point3(corner))
    }

    /// The corners of each triangle, in the world.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        (0..self.mesh.triangle_count()).map(|triangle| self.corners(triangle))
    }

    /// Its positions in the world.
    pub(crate) fn positions(&self) -> impl DoubleEndedIterator<Item = DVec3> {
        self.mesh.data().positions.iter().map(|&position| self.world.transform_point3(position))
    }

    /// A triangle's unit normal: out of the solid, if it is part of one.
    pub(crate) fn outward(&self, triangle: u32) -> DVec3 {
        let turns = self.mesh.winding_of(triangle) == Some(-1);
        let sign = if turns == (self.world.matrix3.determinant() < 0.0) { 1.0 } else { -1.0 };
        normal_of(self.corners(triangle)) * sign
    }

    /// The step to which its file has rounded its coordinates, in the world.
    pub(crate) fn rounding(&self) -> f64 {
        self.mesh.rounding() * self.stretch()
    }

    /// How far its facets may lie from the CAD model that they stand for, in the world.
    pub(crate) fn chord(&self) -> f64 {
        self.mesh.data().exact.as_ref().map_or(0.0, |exact| exact.chord * self.stretch())
    }

    fn stretch(&self) -> f64 {
        scales_of(&self.world.matrix3).max_element()
    }
}

/// A point on each of two sets of meshes, such that no others are nearer. Where their surfaces touch
/// or cross, the two are the same. `None` if either set is empty.
pub fn closest_points(one: &[PlacedMesh], other: &[PlacedMesh]) -> Option<[DVec3; 2]> {
    let mut trees = [Tree::new(one)?, Tree::new(other)?];
    let mut best = [0, 1].map(|side| trees[side].corners(&trees[side].items[0])[0]);
    // Distances are not negative, so their bits sort as they do. Of equals the newest box is first,
    // which leads straight down to primitives.
    let mut pending = BinaryHeap::from([(Reverse(0), [0, 0])]);
    while let Some((Reverse(gap), pair)) = pending.pop() {
        if f64::from_bits(gap) >= best[0].distance(best[1]) * (1.0 - 1e-9) {
            break;
        }
        let nodes = [0, 1].map(|side| &trees[side].nodes[pair[side]]);
        let divisible = (0..2).filter(|&side| nodes[side].items.len() > LEAF);
        let Some(side) = greatest_by(divisible, |side| nodes[side].bounds.diagonal()) else {
            for first in &trees[0].items[nodes[0].items.clone()] {
                for second in &trees[1].items[nodes[1].items.clone()] {
                    let found = closest(trees[0].corners(first), trees[1].corners(second));
                    best = nearer(best, found);
                }
            }
            continue;
        };
        for child in trees[side].children(pair[side]) {
            let mut pair = pair;
            pair[side] = child;
            let [a, b] = [0, 1].map(|side| trees[side].nodes[pair[side]].bounds);
            let gap = a.gap_to(&b);
            pending.push((Reverse(gap.to_bits()), pair));
        }
    }
    Some(best)
}

struct Tree<'a> {
    meshes: &'a [PlacedMesh],
    items: Vec<Item>,
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
struct Item {
    mesh: u32,
    primitive: u32,
}

struct Node {
    bounds: Aabb,
    items: Range<usize>,
    children: Option<[usize; 2]>,
}

impl<'a> Tree<'a> {
    fn new(meshes: &'a [PlacedMesh]) -> Option<Self> {
        let mut tree = Self { meshes, items: Vec::new(), nodes: Vec::new() };
        for (placed, mesh) in meshes.iter().zip(0..) {
            tree.items.extend((0..placed.mesh.primitive_count()).map(|primitive| Item { mesh, primitive }));
        }
        tree.add_node(0..tree.items.len());
        (!tree.items.is_empty()).then_some(tree)
    }

    fn corners(&self, item: &Item) -> [DVec3; 3] {
        corners_in(self.meshes, item)
    }

    fn add_node(&mut self, items: Range<usize>) -> usize {
        let bounds = Aabb::of_points(self.items[items.clone()].iter().flat_map(|item| self.corners(item)));
        self.nodes.push(Node { bounds, items, children: None });
        self.nodes.len() - 1
    }

    fn children(&mut self, node: usize) -> [usize; 2] {
        if let Some(children) = self.nodes[node].children {
            return children;
        }
        let items = self.nodes[node].items.clone();
        let middle_of = |item: &Item| Aabb::of_points(corners_in(self.meshes, item)).center();
        let mut placed: Vec<_> =
            self.items[items.clone()].iter().map(|item| (middle_of(item), *item)).collect();
        // Long primitives side by side are parted across their length, and not along it.
        let axis = Aabb::of_points(placed.iter().map(|&(middle, _)| middle)).size().max_position();
        let half = placed.len() / 2;
        placed.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        self.items[items.clone()].iter_mut().zip(placed).for_each(|(slot, (_, item))| *slot = item);
        let middle = items.start + half;
        let children = [self.add_node(items.start..middle), self.add_node(middle..items.end)];
        *self.nodes[node].children.insert(children)
    }
}

fn corners_in(meshes: &[PlacedMesh], item: &Item) -> [DVec3; 3] {
    meshes[item.mesh as usize].corners(item.primitive)
}
