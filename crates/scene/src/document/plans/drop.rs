//! Lowering nodes until they rest on a surface.
//!
//! The objects that stay get an octree of their own. In the scene's, each ray would have to pass
//! all the falling objects under it, and dropping many would take quadratic time.

use std::ops::Range;

use glam::{DAffine3, DVec3, UVec3};
use pluck_model::asset::Shape;
use pluck_model::camera::UpAxis;
use pluck_model::geometry::{Aabb, Ray};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Planned;
use crate::document::{Document, Refusal};
use crate::pick::shape_distance;
use crate::scene::{IdSet, NodeId, Placement};
use crate::spatial::Octree;

/// A footprint is divided into this many squares each way.
const SQUARES: usize = 12;

impl Document {
    /// Lowers each selected node until it rests on a surface.
    pub fn plan_drop(&self, up: UpAxis) -> Planned {
        self.plan_places("Drop", Fall::of(self, up)?.moves()?)
    }
}

struct Fall {
    up: UpAxis,
    /// Each selected node, with its part of `falling`.
    tops: Vec<(NodeId, Range<usize>)>,
    falling: Vec<Object>,
    /// The visible objects that stay, as far as they are in line with what falls.
    staying: FxHashMap<NodeId, Object>,
}

struct Object {
    shape: Shape,
    world: DAffine3,
    bounds: Aabb,
}

impl Object {
    fn of(shape: &Shape, placement: &Placement) -> Self {
        Self { shape: shape.clone(), world: placement.world, bounds: placement.bounds }
    }
}

impl Fall {
    fn of(document: &Document, up: UpAxis) -> Result<Self, Refusal> {
        let scene = document.scene();
        let (mut tops, mut falling, mut is_falling) = (Vec::new(), Vec::new(), IdSet::default());
        for top in document.tops()? {
            let start = falling.len();
            scene.for_objects(scene.subtrees(&[top]), |id, shape, placement| {
                is_falling.insert(id);
                falling.push(Object::of(shape, placement));
            });
            tops.push((top, start..falling.len()));
        }

        let mut column: Aabb = falling.iter().map(|object| object.bounds).collect();
        column.min[up.axis().index()] = f64::NEG_INFINITY;
        let in_line = scene
            .octree()
            .objects()
            .filter(|&(id, bounds)| !is_falling.contains(id) && bounds.overlaps(&column));
        let mut staying = FxHashMap::default();
        scene.for_objects(in_line.map(|(id, _)| id), |id, shape, placement| {
            staying.insert(id, Object::of(shape, placement));
        });
        Ok(Self { up, tops, falling, staying })
    }

    /// A move in the world for each node that has something below it.
    fn moves(self) -> Result<Vec<(NodeId, DAffine3)>, Refusal> {
        let mut octree = Octree::default();
        octree.update(self.staying.iter().map(|(&id, object)| (id, object.bounds)).collect());
        let fall = |(id, objects): &(NodeId, Range<usize>)| {
            let clearance = self.clearance(&self.falling[objects.clone()], &octree)?;
            Some((*id, DAffine3::from_translation(-self.up.unit() * clearance)))
        };
        let moves: Vec<_> = self.tops.par_iter().filter_map(fall).collect();
        if moves.is_empty() { Err(Refusal::NothingBelow) } else { Ok(moves) }
    }

    /// How far objects can fall together; negative if they have sunk into a floor by less than half
    /// their height. A ray goes down past the lowest vertex of each square of their footprint.
    fn clearance(&self, objects: &[Object], octree: &Octree) -> Option<f64> {
        let height = self.up.axis().index();
        let vertices = || {
            objects.iter().flat_map(|Object { shape, world, .. }| {
                shape.mesh.data().positions.iter().map(|&vertex| world.transform_point3(vertex))
            })
        };
        let bounds = Some(Aabb::of_points(vertices())).filter(|bounds| !bounds.is_empty())?;
        let mut lowest: [Option<DVec3>; SQUARES * SQUARES] = [None; _];
        for vertex in vertices() {
            let square = ((vertex - bounds.min) / bounds.size() * SQUARES as f64).as_uvec3();
            let square = square.min(UVec3::splat(SQUARES as u32 - 1));
            let index = square[(height + 1) % 3] as usize * SQUARES + square[(height + 2) % 3] as usize;
            if lowest[index].is_none_or(|held| vertex[height] < held[height]) {
                lowest[index] = Some(vertex);
            }
        }

        let middle = bounds.center()[height];
        let gap_under = |foot: DVec3| {
            let mut origin = foot;
            origin[height] = middle;
            let ray = Ray { origin, direction: -self.up.unit() };
            Some(foot[height] - ray.at(self.distance_to_surface(&ray, octree)?)[height])
        };
        let mut under_the_centre = bounds.center();
        under_the_centre[height] = bounds.min[height];
        let gaps = lowest.into_iter().flatten().filter_map(gap_under);
        gaps.min_by(f64::total_cmp).or_else(|| gap_under(under_the_centre))
    }

    fn distance_to_surface(&self, ray: &Ray, octree: &Octree) -> Option<f64> {
        let mut nearest = f64::INFINITY;
        let test = |id| {
            let Object { shape, world, .. } = &self.staying[&id];
            nearest = shape_distance(shape, world, ray, (0.0, nearest)).unwrap_or(nearest);
            nearest
        };
        octree.walk(ray, (0.0, f64::INFINITY), 0.0, |_| {}, test);
        nearest.is_finite().then_some(nearest)
    }
}
