//! Rays against triangles. The ray moves into each object's own space.
//!
//! It walks the octree from front to back, and stops once the next box is behind the nearest hit. Within an
//! object, a triangle tree proposes triangles. A large mesh's tree is built in the background, and until
//! then its range tree serves. The full-size image decides where a cut-out has its holes, at any distance
//! and as it does on the GPU.

use glam::{DAffine3, DVec3, Vec2};
use pluck_model::asset::Shape;
use pluck_model::geometry::{Ray, area_vector, inverse_of, normal_of};

use crate::scene::{NodeId, Scene};

/// A triangle that a ray meets.
#[derive(Clone, Copy)]
pub(super) struct TriangleHit {
    pub distance: f64,
    pub triangle: u32,
}

/// Where `ray`, within `span`, first meets one object's triangles.
pub(super) fn surface_hit(scene: &Scene, object: NodeId, ray: &Ray, span: (f64, f64)) -> Option<TriangleHit> {
    drawn_hit(&*scene.shape(object)?, &scene.placement(object).world, ray, span)
}

/// The nearest hit on what is drawn of a shape that `world` places.
pub(super) fn drawn_hit(shape: &Shape, world: &DAffine3, ray: &Ray, span: (f64, f64)) -> Option<TriangleHit> {
    first_hit(shape, world, ray, span, Sides::Drawn)
}

/// How far that is for a shape that `world` places, whichever way its faces look.
pub(crate) fn shape_distance(shape: &Shape, world: &DAffine3, ray: &Ray, span: (f64, f64)) -> Option<f64> {
    Some(first_hit(shape, world, ray, span, Sides::Both)?.distance)
}

#[derive(Clone, Copy, PartialEq)]
enum Sides {
    Drawn,
    Both,
}

fn first_hit(
    shape: &Shape,
    world: &DAffine3,
    ray: &Ray,
    (near, far): (f64, f64),
    sides: Sides,
) -> Option<TriangleHit> {
    let mut nearest: Option<TriangleHit> = None;
    let mut test = |ray: &Ray, triangle, corners: [DVec3; 3]| {
        let (distance, weights) = ray.meets_triangle(corners)?;
        let slot = shape.mesh.part_of(triangle).material;
        let is_culled = || {
            sides == Sides::Drawn && area_vector(corners).dot(ray.direction) > 0.0 && shape.is_one_sided(slot)
        };
        let hit = distance >= near
            && distance <= nearest.map_or(far, |hit| hit.distance)
            && !is_culled()
            && is_solid_at(shape, slot, triangle, weights);
        nearest = hit.then_some(TriangleHit { distance, triangle }).or(nearest);
        hit.then_some(distance)
    };
    let corners = |triangle| shape.mesh.primitive_positions(triangle);
    if let Some(local_from_world) = inverse_of(world) {
        let ray = ray.transformed(&local_from_world);
        shape.mesh.for_triangles_near(&ray, |triangle| test(&ray, triangle, corners(triangle)));
    } else {
        // An object that was scaled flat is still drawn, but has no space for a ray to move into.
        for triangle in 0..shape.mesh.triangle_count() {
            test(ray, triangle, corners(triangle).map(|corner| world.transform_point3(corner)));
        }
    }
    nearest
}

/// Whether a point of a triangle is outside the holes of its material.
fn is_solid_at(shape: &Shape, slot: u32, triangle: u32, weights: DVec3) -> bool {
    let (material, data) = (shape.material(slot), shape.mesh.data());
    let Some(cutoff) = material.cutoff_with(shape.mesh.has_vertex_alpha()) else { return true };
    let further_uvs = material.coverage_channel().and_then(|found| data.further_uvs(found.map.uv_set()));
    let (mut uv, mut alpha) = (Vec2::ZERO, 0.0);
    for (corner, weight) in
        shape.mesh.triangle_corners(triangle).into_iter().zip(weights.as_vec3().to_array())
    {
        let position = data.corners[corner as usize];
        let corner_uv = match &further_uvs {
            Some(uvs) => uvs(position),
            None => data.corner_uv(corner as usize).unwrap_or_default(),
        };
        let corner_alpha = match data.colors.get(position as usize) {
            Some(color) if color[3] >= 0.0 => color[3],
            _ => 1.0,
        };
        uv += weight * corner_uv;
        alpha += weight * corner_alpha;
    }
    material.coverage(uv) * if material.uses_vertex_alpha() { alpha } else { 1.0 } >= cutoff
}

/// A surface that a ray of the world meets.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    pub distance: f64,
    /// A unit vector on the side from which the ray comes.
    pub normal: DVec3,
}

/// The first surface within `reach` along a ray, of the visible objects that `accept` takes. It needs no
/// view, and so minds no section.
pub fn obstacle(scene: &Scene, ray: &Ray, reach: f64, accept: impl Fn(NodeId) -> bool) -> Option<Obstacle> {
    let mut nearest: Option<Obstacle> = None;
    let test = |object| {
        let far = nearest.map_or(reach, |obstacle| obstacle.distance);
        let (Some(shape), world) = (scene.shape(object), scene.placement(object).world) else { return far };
        let hit = first_hit(&shape, &world, ray, (0.0, far), Sides::Both).filter(|_| accept(object));
        let Some(TriangleHit { distance, triangle }) = hit else { return far };
        let normal =
            normal_of(shape.mesh.primitive_positions(triangle).map(|corner| world.transform_point3(corner)));
        nearest = Some(Obstacle { distance, normal: normal * -normal.dot(ray.direction).signum() });
        distance
    };
    scene.octree().walk(ray, (0.0, reach), 0.0, |_| {}, test);
    nearest
}
