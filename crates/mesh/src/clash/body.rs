//! One object's triangles in the world, and what is inside them.

use std::sync::OnceLock;

use glam::{DAffine3, DVec3};
use pluck_model::geometry::{Aabb, Ray, area_vector, distance_to_triangle, inverse_of, normal_of};
use smallvec::SmallVec;

use super::depth::Hull;
use crate::measure::PlacedMesh;

/// A mesh of up to this many triangles is gone through whole.
pub(super) const SMALL: u32 = 128;

pub(super) struct Body<'a> {
    pub placed: &'a PlacedMesh,
    pub bounds: Aabb,
    /// How far rounding may have moved its surface.
    pub rounding: f64,
    /// `None` if it is scaled flat.
    local_from_world: Option<DAffine3>,
    samples: OnceLock<Vec<DVec3>>,
    hull: OnceLock<Option<Box<Hull>>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Triangle {
    pub number: u32,
    pub corners: [DVec3; 3],
    pub bounds: Aabb,
    /// A unit vector, or zero if it has no area.
    pub normal: DVec3,
}

impl Triangle {
    /// One that has no number.
    pub fn new(corners: [DVec3; 3]) -> Self {
        Self { number: 0, corners, bounds: Aabb::of_points(corners), normal: normal_of(corners) }
    }

    /// Off centre, so that it is on no diagonal of another mesh.
    pub fn inner_point(&self) -> DVec3 {
        self.corners[0] * 0.29 + self.corners[1] * 0.33 + self.corners[2] * 0.38
    }

    /// How far `point` is in front of its plane.
    #[inline]
    pub fn height_of(&self, point: DVec3) -> f64 {
        (point - self.corners[0]).dot(self.normal)
    }

    pub fn is_within(&self, distance: f64, point: DVec3) -> bool {
        if self.height_of(point).abs() > distance {
            return false;
        }
        distance_to_triangle(point, self.corners) <= distance
    }
}

impl<'a> Body<'a> {
    pub fn new(placed: &'a PlacedMesh) -> Self {
        // Most files hold transforms in single precision. Those in map coordinates can't.
        let offset = placed.world.translation;
        let may_be_single = offset.abs().max_element() < 1e4 || offset.as_vec3().as_dvec3() == offset;
        let of_transform =
            if may_be_single { offset.abs().max_element() * f64::from(f32::EPSILON) } else { 0.0 };
        Self {
            placed,
            bounds: placed.bounds(),
            rounding: placed.rounding() + of_transform,
            local_from_world: inverse_of(&placed.world),
            samples: OnceLock::new(),
            hull: OnceLock::new(),
        }
    }

    pub fn triangle_count(&self) -> u32 {
        self.placed.mesh.triangle_count()
    }

    pub fn is_closed(&self) -> bool {
        self.placed.mesh.volume(&self.placed.world).is_some()
    }

    /// Offers the triangles whose boxes overlap `region` to `visit`, until that returns false.
    pub fn for_triangles_in(&self, region: &Aabb, mut visit: impl FnMut(Triangle) -> bool) {
        let mesh = &self.placed.mesh;
        let local = self.local_from_world.map_or(mesh.bounds(), |inverse| region.transformed(&inverse));
        mesh.for_triangles_in(&local, |number| {
            let corners = self.placed.corners(number);
            let bounds = Aabb::of_points(corners);
            !bounds.overlaps(region)
                || visit(Triangle { number, corners, bounds, normal: normal_of(corners) })
        });
    }

    /// The first answer that `test` has for a triangle whose box overlaps `region`.
    pub fn find_in<T>(&self, region: &Aabb, test: impl Fn(Triangle) -> Option<T>) -> Option<T> {
        let mut found = None;
        self.for_triangles_in(region, |triangle| {
            found = test(triangle);
            found.is_none()
        });
        found
    }

    /// The normal that points out of the solid, if the triangle is part of one.
    pub fn outward(&self, triangle: &Triangle) -> Option<DVec3> {
        let winding = self.placed.mesh.winding_of(triangle.number)?;
        Some(triangle.normal * f64::from(winding) * self.placed.world.matrix3.determinant().signum())
    }

    /// Whether all of it is in front of a triangle's plane or, if `sign` is -1, behind it.
    pub fn is_on_side(&self, triangle: &Triangle, sign: f64, tolerance: f64) -> bool {
        self.placed.positions().all(|position| triangle.height_of(position) * sign >= -tolerance)
    }

    /// A point on each of its loose parts.
    pub fn samples(&self) -> &[DVec3] {
        self.samples.get_or_init(|| {
            let PlacedMesh { mesh, world } = self.placed;
            let corners = mesh.first_faces_of_islands().into_iter().map(|face| mesh.data().face(face).start);
            corners.map(|corner| world.transform_point3(mesh.data().corner_position(corner))).collect()
        })
    }

    /// Whether `point` is in a closed part of it, and more than `depth` from its surface.
    pub fn holds(&self, point: DVec3, depth: f64) -> bool {
        const DIRECTIONS: [[f64; 3]; 3] =
            [[0.5377, 0.6142, 0.5776], [-0.7311, 0.2903, 0.6174], [0.3187, -0.8469, 0.4256]];
        let Some(inverse) = self.local_from_world.filter(|_| self.bounds.grown(-depth).contains(point))
        else {
            return false;
        };
        let origin = inverse.transform_point3(point);
        let mut answers = DIRECTIONS
            .iter()
            .filter_map(|&direction| self.starts_inside(&Ray { origin, direction: direction.into() }));
        let is_near = |triangle: Triangle| triangle.is_within(depth, point).then_some(());
        answers.next().unwrap_or(false)
            && self.find_in(&Aabb::of_points([point]).grown(depth), is_near).is_none()
    }

    /// `None` unless it is small and convex.
    pub fn hull(&self) -> Option<&Hull> {
        self.hull.get_or_init(|| Hull::of(self).map(Box::new)).as_deref()
    }

    /// How far it is from `point` along a unit vector to its surface.
    pub fn exit(&self, point: DVec3, direction: DVec3) -> Option<f64> {
        let (mesh, inverse) = (&self.placed.mesh, self.local_from_world?);
        let ray =
            Ray { origin: inverse.transform_point3(point), direction: inverse.transform_vector3(direction) };
        let mut least = None::<f64>;
        mesh.prepare_for_rays();
        mesh.for_triangles_near(&ray, |triangle| {
            let (distance, _) =
                ray.meets_triangle(mesh.primitive_positions(triangle)).filter(|hit| hit.0 > 0.0)?;
            least = Some(least.map_or(distance, |least| least.min(distance)));
            Some(distance)
        });
        least
    }

    /// By the crossings of a ray in the mesh's own space. `None` if it grazes an edge.
    fn starts_inside(&self, ray: &Ray) -> Option<bool> {
        struct Crossing {
            triangle: u32,
            /// 1 if the ray leaves through its front, and -1 if it enters there.
            sense: i32,
        }
        let (mesh, mut crossings, mut grazes) = (&self.placed.mesh, SmallVec::<[Crossing; 8]>::new(), false);
        mesh.prepare_for_rays();
        mesh.for_triangles_near(ray, |triangle| {
            let corners = mesh.primitive_positions(triangle);
            let (_, weights) = ray.meets_triangle(corners).filter(|&(distance, _)| distance > 0.0)?;
            grazes |= weights.min_element() < 1e-8;
            crossings
                .push(Crossing { triangle, sense: area_vector(corners).dot(ray.direction).signum() as i32 });
            None
        });
        // Most rays go in and out again, which spares finding out whether the mesh is closed.
        let passes_by =
            matches!(&crossings[..], [one, other] if one.sense != other.sense) && self.triangle_count() <= 12;
        let winding =
            |crossing: &Crossing| crossing.sense * i32::from(mesh.winding_of(crossing.triangle).unwrap_or(0));
        (!grazes).then(|| !passes_by && crossings.iter().map(winding).sum::<i32>() > 0)
    }
}
