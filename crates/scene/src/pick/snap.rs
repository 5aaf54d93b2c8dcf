//! Points to snap to: vertices, the middles of edges, centres, axes and surfaces.

use glam::{DVec3, IVec2};
use pluck_model::asset::Mesh;
use pluck_model::geometry::{Frustum, normal_matrix};

use super::{Picker, cast};
use crate::scene::NodeId;

/// On a dense mesh most points near the cursor are covered, and each costs a ray.
const MAX_TRIES: usize = 300;

/// A point of an object near the cursor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snap {
    pub object: NodeId,
    /// In the world.
    pub point: DVec3,
    /// What the point is.
    pub kind: SnapKind,
    /// For a surface, its unit normal on the side that is seen. For a line of the section, the one in its plane.
    pub normal: Option<DVec3>,
}

/// What a point can snap to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SnapKind {
    /// A vertex, or a corner of the section's lines.
    Vertex,
    /// The middle of a polygon's edge, or of one of those lines.
    Midpoint,
    /// The centre of a CAD model's circle or sphere.
    Centre,
    /// Any point on the axis of a CAD model's round face.
    Axis,
    /// Any point of the section's lines.
    CutLine,
    /// Whatever is exactly under the pixel.
    Surface,
}

pub(super) struct Candidate {
    pub point: DVec3,
    /// The point that the cursor must be near, and that must be in view. A circle's rim stands for its centre.
    pub handle: DVec3,
    pub kind: SnapKind,
    pub is_on_cut: bool,
    pub normal: Option<DVec3>,
}

impl Candidate {
    pub fn at(point: DVec3, kind: SnapKind) -> Self {
        Self { point, handle: point, kind, is_on_cut: false, normal: None }
    }
}

impl Picker<'_> {
    /// The point in view, of one of `kinds`, that shows nearest to a pixel within `radius` pixels. A
    /// surface comes last. Objects that `accept` refuses are as if they were not there.
    pub fn snap(
        &self,
        pixel: IVec2,
        radius: f64,
        kinds: &[SnapKind],
        accept: impl Fn(NodeId) -> bool,
    ) -> Option<Snap> {
        let wants_points = kinds.iter().any(|&kind| kind != SnapKind::Surface);
        let point = wants_points.then(|| self.snap_to_point(pixel, radius, kinds, &accept)).flatten();
        point.or_else(|| kinds.contains(&SnapKind::Surface).then(|| self.snap_to_surface(pixel, &accept))?)
    }

    fn snap_to_point(
        &self,
        pixel: IVec2,
        radius: f64,
        kinds: &[SnapKind],
        accept: &impl Fn(NodeId) -> bool,
    ) -> Option<Snap> {
        let (cursor, frustum) = self.window(pixel, radius);
        let (slices, mut found) = (self.slices(), Vec::new());
        for object in self.objects_in(&frustum).into_iter().filter(|&object| accept(object)) {
            let mut consider = |Candidate { point, handle, kind, is_on_cut, normal }| {
                let Some(at) = self.view.project(handle).filter(|at| at.distance(cursor) <= radius) else {
                    return;
                };
                if kinds.contains(&kind) && (is_on_cut || !frustum.clip(&[handle]).is_empty()) {
                    // In a plan, what is meant is the cut, and not the floor below it.
                    let below_cut = if kinds.contains(&SnapKind::CutLine) { 1.2 } else { 0.4 };
                    let handicap = match (kind, is_on_cut) {
                        (SnapKind::Vertex, true) => 0.0,
                        (SnapKind::CutLine, _) => 0.7,
                        (_, true) => 0.4,
                        (SnapKind::Vertex, _) => below_cut,
                        _ => below_cut + 0.2,
                    };
                    let rank = ((at.distance(cursor) + handicap * radius) * 16.0).round();
                    let snap = Snap { object, point, kind, normal };
                    found.push(([rank, self.view.depth_of(handle)], handle, snap));
                }
            };
            self.for_candidates_of_mesh(object, &frustum, &mut consider);
            for slice in slices.iter().flat_map(|slices| slices.of(object)) {
                let ray = self.view.ray(cursor);
                for [from, to] in slice.segments() {
                    let under =
                        ray.at((from - ray.origin).dot(slice.normal) / ray.direction.dot(slice.normal));
                    let share = (under - from).dot(to - from) / from.distance_squared(to);
                    let nearest = from.lerp(to, share.clamp(0.0, 1.0));
                    let across = (to - from).cross(slice.normal).try_normalize();
                    for (point, kind, normal) in [
                        (from, SnapKind::Vertex, None),
                        (to, SnapKind::Vertex, None),
                        (from.midpoint(to), SnapKind::Midpoint, across),
                        (nearest, SnapKind::CutLine, across),
                    ] {
                        consider(Candidate { is_on_cut: true, normal, ..Candidate::at(point, kind) });
                    }
                }
            }
        }
        found.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]).then(a.0[1].total_cmp(&b.0[1])));
        found.dedup_by_key(|(_, handle, _)| *handle);
        let nearest =
            found.into_iter().take(MAX_TRIES).find(|&(_, handle, _)| !self.is_covered(handle, accept));
        nearest
            .map(|(.., snap)| snap)
            .or_else(|| self.snap_to_axis(pixel, radius, accept).filter(|snap| kinds.contains(&snap.kind)))
    }

    fn for_candidates_of_mesh(
        &self,
        object: NodeId,
        frustum: &Frustum,
        consider: &mut impl FnMut(Candidate),
    ) {
        let Some(shape) = self.scene.shape(object) else { return };
        let (mesh, world) = (&shape.mesh, self.scene.placement(object).world);
        if mesh.is_exact() {
            return super::snap_exact::for_candidates(mesh, &world, frustum, consider);
        }
        mesh.for_ranges_in(0..mesh.primitive_count(), &frustum.in_local(&world), 1, |range| {
            for primitive in range {
                let corners =
                    mesh.primitive_positions(primitive).map(|corner| world.transform_point3(corner));
                for side in 0..3 {
                    let (from, to) = (corners[side], corners[(side + 1) % 3]);
                    consider(Candidate::at(from, SnapKind::Vertex));
                    if from != to && is_an_edge(mesh, primitive, side) {
                        consider(Candidate::at(from.midpoint(to), SnapKind::Midpoint));
                    }
                }
            }
        });
    }

    fn snap_to_surface(&self, pixel: IVec2, accept: &impl Fn(NodeId) -> bool) -> Option<Snap> {
        let ray = self.view.pixel_ray(pixel);
        let span = self.span(&ray)?;
        let hit = self.cast(&ray, span, accept)?;
        let of_face = || {
            let triangle = cast::surface_hit(self.scene, hit.object, &ray, span)?.triangle;
            let mesh = self.scene.shape(hit.object)?.mesh.clone();
            let normal = mesh.data().face_normal(mesh.data().face(mesh.face_of(triangle)));
            let normal =
                (normal_matrix(&self.scene.placement(hit.object).world.matrix3) * normal).try_normalize()?;
            Some(normal * -normal.dot(ray.direction).signum())
        };
        let normal = self.fill_hit(hit.object, &ray, span).map(|fill| fill.normal).or_else(of_face);
        Some(Snap { object: hit.object, point: hit.point, kind: SnapKind::Surface, normal })
    }
}

/// Whether a side of a primitive is an edge of its polygon or its line, and no diagonal.
fn is_an_edge(mesh: &Mesh, primitive: u32, side: usize) -> bool {
    if primitive >= mesh.triangle_count() || mesh.data().face_ends.is_empty() {
        return true;
    }
    let corners = mesh.triangle_corners(primitive);
    let apart = corners[side].abs_diff(corners[(side + 1) % 3]) as usize;
    apart == 1 || apart == mesh.data().face(mesh.face_of(primitive)).len() - 1
}
