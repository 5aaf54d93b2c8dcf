//! The faces and points in a region, covered or not. The work borrows nothing, so that it can run on
//! another thread.
//!
//! A face is seen if it has a pixel of the region. On a dense mesh most faces fall between pixels,
//! so one also counts if its middle is in the region and nothing covers that.

use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, DVec2, DVec3, IVec2};
use pluck_mesh::face_set::FaceSet;
use pluck_model::asset::{Primitive, Shape};
use pluck_model::camera::{PixelRect, View};
use pluck_model::geometry::{Frustum, Ray};
use pluck_model::progress::Progress;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cast::{TriangleHit, drawn_hit};
use super::{ObjectFaces, Picker, Region, span_in};
use crate::scene::NodeId;

/// Primitives are shared out among threads in blocks of this many.
const BLOCK: u32 = 4096;

struct Object {
    id: NodeId,
    shape: Shape,
    world: DAffine3,
    is_selectable: bool,
}

struct Search {
    view: View,
    region: Region,
    frustum: Frustum,
    objects: Vec<Object>,
}

/// Triangles or points of one object, for one thread to go through.
struct Block {
    /// Its index among the objects.
    object: u32,
    kind: Primitive,
    primitives: Range<u32>,
}

/// What has been found of one object.
#[derive(Clone, Default)]
struct Found {
    faces: Vec<u32>,
    points: Vec<u32>,
}

/// What shows at a pixel.
#[derive(Clone, Copy)]
struct Sample {
    /// Its index among the objects, if there is one.
    object: Option<u32>,
    face: Option<u32>,
    /// Of the surface or the nearest point there. Outside the region it is below all others.
    distance: f32,
}

/// A sample for each pixel of the region's rectangle.
struct Samples {
    rect: PixelRect,
    list: Vec<Sample>,
}

impl Picker<'_> {
    /// Returns the work of finding all faces and points of selectable objects that reach into `region`.
    pub fn faces_through(
        &self,
        region: &Region,
    ) -> impl FnOnce(&Progress) -> Vec<ObjectFaces> + Send + use<> {
        let search = Search::new(self, region);
        move |progress| search.collect(progress, 0.0, |_, _, _, corners| search.reaches(corners))
    }

    /// The faces that are seen in a region. `object_at` says which object shows at each pixel.
    pub fn faces_seen<F: Fn(IVec2) -> Option<NodeId> + Send + Sync>(
        &self,
        region: &Region,
        object_at: F,
    ) -> impl FnOnce(&Progress) -> Vec<ObjectFaces> + Send + use<F> {
        let search = Search::new(self, region);
        move |progress| search.seen(object_at, progress)
    }
}

impl Search {
    fn new(picker: &Picker, region: &Region) -> Self {
        let frustum = picker.view.frustum(region.bounds());
        let (mut ids, mut objects) = (picker.objects_in(&frustum), Vec::new());
        ids.sort_unstable();
        picker.scene.for_objects(ids, |id, shape, placement| {
            let is_selectable = !placement.flags.locked;
            objects.push(Object { id, shape: shape.clone(), world: placement.world, is_selectable })
        });
        Self { view: *picker.view, region: region.clone(), frustum, objects }
    }

    /// What `accept` takes, given the object's index, the primitive's number and kind, and its corners
    /// in the world. Progress goes from `start` to 1.
    fn collect(
        &self,
        progress: &Progress,
        start: f32,
        accept: impl Fn(u32, u32, Primitive, &[DVec3]) -> bool + Sync,
    ) -> Vec<ObjectFaces> {
        let blocks = self.blocks();
        let mut found = vec![Found::default(); self.objects.len()];
        for (number, batch) in blocks.chunks(64).enumerate() {
            if !progress.advance_to(start + (1.0 - start) * (number * 64) as f32 / blocks.len() as f32) {
                break;
            }
            let accepted: Vec<_> = batch.par_iter().map(|block| self.accepted_in(block, &accept)).collect();
            for (block, numbers) in batch.iter().zip(accepted) {
                let Found { faces, points } = &mut found[block.object as usize];
                let list = if block.kind == Primitive::Point { points } else { faces };
                list.extend(numbers);
            }
        }
        let mut sets = Vec::new();
        for (object, Found { faces, points }) in self.objects.iter().zip(found) {
            let set = FaceSet::new(faces, points);
            if !set.is_empty() {
                sets.push(ObjectFaces { object: object.id, set: Arc::new(set) });
            }
        }
        sets
    }

    /// The triangles and points of selectable objects that may be in the frustum.
    fn blocks(&self) -> Vec<Block> {
        let mut blocks = Vec::new();
        for (object, index) in self.objects.iter().zip(0..).filter(|(object, _)| object.is_selectable) {
            let (mesh, local) = (&object.shape.mesh, self.frustum.in_local(&object.world));
            for part in mesh.parts().iter().filter(|part| part.primitive != Primitive::Line) {
                mesh.for_ranges_in(part.range.clone(), &local, BLOCK / 8, |range| {
                    for start in range.clone().step_by(BLOCK as usize) {
                        let primitives = start..range.end.min(start + BLOCK);
                        blocks.push(Block { object: index, kind: part.primitive, primitives });
                    }
                });
            }
        }
        blocks
    }

    /// The face of each triangle, or the position of each point, that `accept` takes.
    fn accepted_in(
        &self,
        block: &Block,
        accept: &impl Fn(u32, u32, Primitive, &[DVec3]) -> bool,
    ) -> Vec<u32> {
        let Object { shape, world, .. } = &self.objects[block.object as usize];
        let (mesh, is_face) = (&shape.mesh, block.kind == Primitive::Triangle);
        let corner_count = if is_face { 3 } else { 1 };
        let mut numbers = Vec::new();
        for primitive in block.primitives.clone() {
            let corners = mesh.primitive_positions(primitive).map(|corner| world.transform_point3(corner));
            if accept(block.object, primitive, block.kind, &corners[..corner_count]) {
                let number = if is_face {
                    mesh.face_of(primitive) as u32
                } else {
                    mesh.primitive_indices(primitive)[0]
                };
                numbers.push(number);
            }
        }
        numbers
    }

    fn reaches(&self, corners: &[DVec3]) -> bool {
        self.region.is_reached_by(corners, &self.frustum, &self.view)
    }

    fn seen(
        &self,
        object_at: impl Fn(IVec2) -> Option<NodeId> + Sync,
        progress: &Progress,
    ) -> Vec<ObjectFaces> {
        let mut samples = self.sample(object_at, progress);
        self.add_points_to(&mut samples);
        let mut has_pixel = FxHashMap::<u32, Vec<bool>>::default();
        for sample in &samples.list {
            if let Some(index) = sample.object {
                let count = self.objects[index as usize].shape.mesh.data().face_count();
                let faces = has_pixel.entry(index).or_insert_with(|| vec![false; count]);
                if let Some(face) = sample.face {
                    faces[face as usize] = true;
                }
            }
        }
        self.collect(progress, 0.4, |index, primitive, kind, corners| {
            let (Some(faces), mesh) = (has_pixel.get(&index), &self.objects[index as usize].shape.mesh)
            else {
                return false;
            };
            match kind {
                Primitive::Triangle => {
                    faces[mesh.face_of(primitive)]
                        || self.has_middle_in_view(index, primitive, corners, &samples)
                }
                _ => self.is_point_in_view(corners[0], self.view.dot_size(mesh), &samples),
            }
        })
    }

    fn sample(&self, object_at: impl Fn(IVec2) -> Option<NodeId> + Sync, progress: &Progress) -> Samples {
        self.objects.iter().for_each(|object| object.shape.mesh.prepare_for_rays());
        let index_at = |pixel| self.objects.binary_search_by_key(&object_at(pixel)?, |object| object.id).ok();
        let sample = |pixel: IVec2| {
            if !self.region.contains(pixel) {
                return Sample { object: None, face: None, distance: f32::NEG_INFINITY };
            }
            let (index, ray) = (index_at(pixel), self.view.pixel_ray(pixel));
            let object = index.map(|index| &self.objects[index]);
            let hit = object.and_then(|object| self.hit_on(object, &ray, f64::INFINITY));
            let shown = object.zip(hit).filter(|(object, hit)| self.shows(object, hit.triangle, &ray));
            Sample {
                object: index.map(|index| index as u32),
                face: shown.map(|(object, hit)| object.shape.mesh.face_of(hit.triangle) as u32),
                distance: hit.map_or(f32::INFINITY, |hit| hit.distance as f32),
            }
        };
        let (rect, mut list) = (self.region.bounds(), Vec::new());
        for row in rect.min.y..=rect.max.y {
            let goes_on = progress.advance_to(0.4 * (row - rect.min.y) as f32 / rect.size().y as f32);
            let columns = (rect.min.x..rect.max.x + 1).into_par_iter().with_min_len(64);
            list.par_extend(
                columns.map(|column| sample(if goes_on { IVec2::new(column, row) } else { IVec2::MIN })),
            );
        }
        Samples { rect, list }
    }

    /// Points hide those behind them, as far as their dots reach.
    fn add_points_to(&self, samples: &mut Samples) {
        for Object { shape, world, .. } in &self.objects {
            let reach = (self.view.dot_size(&shape.mesh) * self.view.scale_factor() / 2.0) as i32;
            for &position in shape.mesh.data().points.iter().flat_map(|set| &set.positions) {
                let point = world.transform_point3(shape.mesh.data().positions[position as usize]);
                let Some((at, ray)) = self.in_region(point) else { continue };
                for pixel in PixelRect::around(at.as_ivec2(), reach).pixels() {
                    if let Some(index) = samples.index_of(pixel) {
                        samples.list[index].distance =
                            samples.list[index].distance.min(ray.origin.distance(point) as f32);
                    }
                }
            }
        }
    }

    fn is_point_in_view(&self, point: DVec3, size: f64, samples: &Samples) -> bool {
        let Some((at, ray)) = self.in_region(point) else { return false };
        let distance = ray.origin.distance(point);
        // A surface of points that slopes away must not hide itself.
        let slack = 4.0 * size * self.view.scale_factor() * self.view.pixel_size_at(distance);
        samples.at(at.as_ivec2()).is_some_and(|sample| distance <= f64::from(sample.distance) + slack)
    }

    fn has_middle_in_view(&self, index: u32, triangle: u32, corners: &[DVec3], samples: &Samples) -> bool {
        let middle = corners.iter().sum::<DVec3>() / 3.0;
        let Some((at, ray)) = self.in_region(middle) else { return false };
        let (distance, near) = (ray.origin.distance(middle), PixelRect::around(at.as_ivec2(), 1));
        let (pixel_size, around) =
            (self.view.pixel_size_at(distance), || near.pixels().filter_map(|pixel| samples.at(pixel)));
        let deepest = around().map(|sample| sample.distance).fold(f32::NEG_INFINITY, f32::max);
        if distance > f64::from(deepest) + 2.0 * pixel_size
            || !self.shows(&self.objects[index as usize], triangle, &ray)
        {
            return false;
        }
        let mut blockers: SmallVec<[u32; 10]> =
            around().filter_map(|sample| sample.object).chain([index]).collect();
        blockers.sort_unstable();
        blockers.dedup();
        let covers = |&other: &u32| {
            self.hit_on(&self.objects[other as usize], &ray, distance - pixel_size / 100.0).is_some()
        };
        !blockers.iter().any(covers)
    }

    /// Where a point shows, and the ray to it.
    fn in_region(&self, point: DVec3) -> Option<(DVec2, Ray)> {
        let at = self.view.project(point).filter(|at| self.region.contains(at.floor().as_ivec2()))?;
        (!self.frustum.clip(&[point]).is_empty()).then(|| (at, self.view.ray(at)))
    }

    fn hit_on(&self, object: &Object, ray: &Ray, limit: f64) -> Option<TriangleHit> {
        let (near, far) = span_in(&self.view, ray)?;
        drawn_hit(&object.shape, &object.world, ray, (near, far.min(limit)))
    }

    /// Not if it is culled, nor if it is seen from within a solid, where the fill of a section hides it.
    fn shows(&self, Object { shape, world, .. }: &Object, triangle: u32, ray: &Ray) -> bool {
        let [a, b, c] = shape.mesh.primitive_positions(triangle);
        let normal = (world.matrix3 * (b - a)).cross(world.matrix3 * (c - a));
        let is_from_behind = normal.dot(ray.direction) * world.matrix3.determinant() > 0.0;
        let is_filled = self.view.cut().is_some_and(|cut| cut.is_filled);
        let is_from_within =
            is_filled && shape.mesh.winding_of(triangle) == Some(if is_from_behind { 1 } else { -1 });
        !(is_from_within || (is_from_behind && shape.is_one_sided(shape.mesh.part_of(triangle).material)))
    }
}

impl Samples {
    fn index_of(&self, pixel: IVec2) -> Option<usize> {
        let offset = self.rect.contains(pixel).then(|| (pixel - self.rect.min).as_uvec2())?;
        Some(offset.y as usize * self.rect.size().x as usize + offset.x as usize)
    }

    fn at(&self, pixel: IVec2) -> Option<Sample> {
        Some(self.list[self.index_of(pixel)?])
    }
}
