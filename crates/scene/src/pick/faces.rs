//! The face or the point of an object that a hit is on.

use std::sync::Arc;

use glam::{DVec3, IVec2};
use pluck_mesh::face_set::FaceSet;
use pluck_model::asset::Primitive;
use pluck_model::geometry::{Aabb, Frustum, area_vector, distance_to_triangle, normal_matrix};

use super::{Hit, Picker, cast};
use crate::scene::NodeId;

/// A polygon that was pointed at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FaceHit {
    /// Its place among the object's faces, from 0, in the order of the file.
    pub face: u32,
    /// Its unit normal in the world, on the side that it faces.
    pub normal: DVec3,
}

/// Some of one object's faces and points.
#[derive(Clone, Debug, PartialEq)]
pub struct ObjectFaces {
    pub object: NodeId,
    /// Which of them.
    pub set: Arc<FaceSet>,
}

impl Picker<'_> {
    /// The face that a hit at `pixel` is on. A line, a point and the fill of a section are on none.
    pub fn face_at(&self, pixel: IVec2, hit: &Hit) -> Option<FaceHit> {
        let (primitive, shape) = (self.primitive_at(pixel, hit)?, self.scene.shape(hit.object)?);
        let (mesh, world) = (&shape.mesh, self.scene.placement(hit.object).world);
        let face = (primitive < mesh.triangle_count()).then(|| mesh.face_of(primitive))?;
        let normal = normal_matrix(&world.matrix3) * mesh.data().face_normal(mesh.data().face(face));
        Some(FaceHit { face: face as u32, normal: normal.normalize_or_zero() + 0.0 })
    }

    /// That face, or the point of a cloud, as a set. On a CAD model it is the model's whole face.
    pub fn face_or_point_at(&self, pixel: IVec2, hit: &Hit) -> Option<ObjectFaces> {
        let (primitive, shape) = (self.primitive_at(pixel, hit)?, self.scene.shape(hit.object)?);
        let set = match shape.mesh.part_of(primitive).primitive {
            Primitive::Triangle => FaceSet::new(vec![shape.mesh.face_of(primitive) as u32], Vec::new()),
            Primitive::Point => FaceSet::new(Vec::new(), vec![shape.mesh.primitive_indices(primitive)[0]]),
            Primitive::Line => return None,
        };
        Some(ObjectFaces { object: hit.object, set: Arc::new(set.with_whole_faces(&shape.mesh)) })
    }

    fn primitive_at(&self, pixel: IVec2, hit: &Hit) -> Option<u32> {
        let (ray, slack) = (self.view.pixel_ray(pixel), self.view.pixel_size_at(hit.distance) / 100.0);
        let span = self.span(&ray);
        if span.is_some_and(|span| self.fill_hit(hit.object, &ray, span).is_some()) {
            return None;
        }
        let on_ray = span.and_then(|span| cast::surface_hit(self.scene, hit.object, &ray, span));
        if let Some(exact) = on_ray.filter(|on_ray| ray.at(on_ray.distance).distance(hit.point) <= slack) {
            return Some(exact.triangle);
        }

        // A line, a point or a near miss is beside the ray. The hit of a box is on no primitive.
        let (shape, world) = (self.scene.shape(hit.object)?, self.scene.placement(hit.object).world);
        let (mesh, near) = (&shape.mesh, Frustum::of_box(&Aabb::of_points([hit.point]).grown(slack)));
        let mut touched = Vec::new();
        mesh.for_ranges_in(0..mesh.primitive_count(), &near.in_local(&world), 1, |range| {
            for primitive in range {
                let corners =
                    mesh.primitive_positions(primitive).map(|corner| world.transform_point3(corner));
                let is_touched = Aabb::of_points(corners).distance_to(hit.point) <= slack
                    && distance_to_triangle(hit.point, corners) <= slack;
                let lean =
                    area_vector(corners).try_normalize().map_or(-2.0, |normal| normal.dot(ray.direction));
                if is_touched {
                    touched.push((primitive, lean));
                }
            }
        });
        let most_facing = touched.into_iter().min_by(|a, b| a.1.total_cmp(&b.1));
        let Some((primitive, _)) = most_facing else { return on_ray.map(|on_ray| on_ray.triangle) };
        let in_front = (primitive < mesh.triangle_count()).then(|| self.triangle_just_beyond(pixel, hit));
        Some(in_front.flatten().unwrap_or(primitive))
    }

    /// An object's outline may be that of a face at its back. This is what shows just within it.
    fn triangle_just_beyond(&self, pixel: IVec2, hit: &Hit) -> Option<u32> {
        let edge = self.view.project(hit.point)?;
        let ray = self.view.ray(edge + (edge - pixel.as_dvec2() - 0.5).normalize_or_zero() * 0.1);
        Some(cast::surface_hit(self.scene, hit.object, &ray, self.span(&ray)?)?.triangle)
    }
}
