//! Points to snap to on a CAD model: its own corners, and the centres and axes of what is round.

use glam::{DAffine3, DVec3, IVec2};
use pluck_model::asset::{ExactSurface, Mesh};
use pluck_model::geometry::Frustum;

use super::snap::Candidate;
use super::{Picker, Snap, SnapKind, cast};
use crate::scene::NodeId;

/// The corners of its facets are no points of the model, so only those on its edges are offered.
pub(super) fn for_candidates(
    mesh: &Mesh,
    world: &DAffine3,
    frustum: &Frustum,
    consider: &mut impl FnMut(Candidate),
) {
    let (near, positions) = (frustum.in_local(world), &mesh.data().positions);
    let mut offer = |point: DVec3, handle: DVec3, kind: SnapKind| {
        consider(Candidate {
            handle: world.transform_point3(handle),
            ..Candidate::at(world.transform_point3(point), kind)
        });
    };
    for edge in mesh.exact_edges().iter().filter(|edge| near.touches(&edge.bounds)) {
        let points: Vec<_> = edge.positions.iter().map(|&position| positions[position as usize]).collect();
        let (first, last) = (points[0], points[points.len() - 1]);
        let Some(centre) = edge.centre else {
            points.iter().for_each(|&point| offer(point, point, SnapKind::Vertex));
            if points.len() == 2 {
                offer(first.midpoint(last), first.midpoint(last), SnapKind::Midpoint);
            }
            continue;
        };
        offer(centre, centre, SnapKind::Centre);
        // All of a whole circle's rim stands for its centre.
        for &point in points.iter().filter(|_| first != last) {
            let is_an_end = point == first || point == last;
            let is_outermost = (point - centre).normalize().abs().max_element() > 1.0 - 1e-9;
            if is_an_end || is_outermost {
                offer(point, point, SnapKind::Vertex);
            }
        }
        for &[from, to] in points.array_windows() {
            if let [start, .., end] = near.clip(&[from, to])[..] {
                offer(centre, start.midpoint(end), SnapKind::Centre);
            }
        }
    }
}

impl Picker<'_> {
    /// The axis or the centre of the round face under a pixel, if that shows within `radius` pixels of it.
    pub(super) fn snap_to_axis(
        &self,
        pixel: IVec2,
        radius: f64,
        accept: &impl Fn(NodeId) -> bool,
    ) -> Option<Snap> {
        let ray = self.view.pixel_ray(pixel);
        let span = self.span(&ray)?;
        let object = self.cast(&ray, span, accept)?.object;
        let mesh = self.scene.shape(object).map(|shape| shape.mesh.clone()).filter(|mesh| mesh.is_exact())?;
        let face =
            mesh.exact_face(mesh.face_of(cast::surface_hit(self.scene, object, &ray, span)?.triangle))?;
        let (point, kind) = match face.surface.transformed(&self.scene.placement(object).world) {
            ExactSurface::Sphere { centre, .. } => (centre, SnapKind::Centre),
            surface => {
                let [origin, axis] = surface.axis()?;
                let across = axis.reject_from_normalized(ray.direction);
                // Seen from its end, an axis has no nearest point.
                let along = (across.length() > 0.1)
                    .then(|| (ray.origin - origin).dot(across) / across.length_squared())?;
                (origin + axis * along, SnapKind::Axis)
            }
        };
        let is_near = self.view.project(point)?.distance(pixel.as_dvec2() + 0.5) <= radius;
        is_near.then_some(Snap { object, point, kind, normal: None })
    }
}
