//! Things that a ray misses: lines, points and near misses.
//!
//! Primitives are clipped to a narrow frustum and measured on the screen, so an object thinner
//! than a pixel is found as surely as a wide one.

use glam::{DVec2, DVec3, IVec2};
use pluck_model::asset::{Part, Primitive, Shape};
use pluck_model::camera::{PixelRect, View};
use pluck_model::geometry::{Frustum, Plane, sides_of};

use super::{Hit, Picker};
use crate::scene::NodeId;

/// A point of an object, and how far it shows from the cursor, in pixels.
#[derive(Clone, Copy)]
pub(super) struct Approach {
    pub object: NodeId,
    pub point: DVec3,
    pub offset: DVec2,
}

impl Picker<'_> {
    /// The view with its near plane moved out, as far as that cuts nothing off. A coarse depth
    /// buffer can then tell distant surfaces apart, even from within the scene's box.
    pub fn with_near_plane_moved_out(&self) -> View {
        let (view, camera, forward) = (self.view, self.view.camera(), self.view.axes()[2]);
        let mut near = camera.focus_distance() * 0.05;
        while near > view.near() && !camera.is_orthographic() {
            let far = Plane::through(camera.eye + forward * near * 1.1, -forward);
            let in_front = view.frustum(view.rect()).cut_by(far);
            let mut is_clear = true;
            for object in self.objects_in(&in_front) {
                self.for_primitives_in(object, &in_front, |_, _, corners| {
                    is_clear &= in_front.clip(corners).is_empty();
                    is_clear
                });
            }
            if is_clear {
                return view.with_near(near);
            }
            near /= 8.0;
        }
        *view
    }

    /// The unlocked object that shows nearest to a pixel on which nothing shows.
    pub(super) fn near_miss(&self, pixel: IVec2, radius: f64) -> Option<Hit> {
        if radius <= 0.0 || !self.view.rect().contains(pixel) {
            return None;
        }
        let (cursor, frustum) = self.window(pixel, radius);
        let (mut approaches, mut has_cutouts) = (Vec::new(), false);
        for object in self.objects_in(&frustum).into_iter().filter(|&object| self.is_selectable(object)) {
            approaches.extend(self.approach(object, cursor, &frustum, |shape, part| {
                let cutoff = shape.material(part.material).cutoff_with(shape.mesh.has_vertex_alpha());
                let cut = part.primitive == Primitive::Triangle && cutoff.is_some();
                has_cutouts |= cut;
                !cut
            }));
        }
        if has_cutouts {
            approaches.extend(self.nearest_pixel_hit(pixel, radius));
        }
        let locked = |object| !self.is_selectable(object);
        let nearest =
            self.in_order(approaches, radius).find(|approach| !self.is_covered(approach.point, locked));
        nearest.map(|approach| self.hit(approach))
    }

    /// The point of one object that shows nearest to a pixel, if it is within the largest dot.
    pub(super) fn closest_point(&self, pixel: IVec2, object: NodeId) -> Option<Hit> {
        let (cursor, frustum) = self.window(pixel, self.view.widest_dot() * self.view.scale_factor());
        self.approach(object, cursor, &frustum, |_, _| true).map(|approach| self.hit(approach))
    }

    /// Adds the lines and points that cover a pixel to `hits`, which is and stays sorted.
    pub(super) fn merge_strokes(&self, pixel: IVec2, hits: &mut Vec<Hit>) {
        let half_dot = |size: f64| if size > 1.0 { size * self.view.scale_factor() / 2.0 } else { 0.5 };
        let (cursor, widest) = self.window(pixel, half_dot(self.view.widest_dot()));
        let mut ranked: Vec<_> = hits.drain(..).map(|hit| (self.rank(&hit), hit)).collect();
        for object in self.objects_in(&widest) {
            let Some(mesh) = self.scene.shape(object).map(|shape| shape.mesh.clone()) else { continue };
            for (kind, reach) in
                [(Primitive::Line, 0.5), (Primitive::Point, half_dot(self.view.dot_size(&mesh)))]
            {
                if mesh.count(kind) == 0 {
                    continue;
                }
                let frustum = self.window(pixel, reach).1;
                self.for_primitives_in(object, &frustum, |_, part, corners| {
                    let approach = self
                        .closest_on(object, &frustum.clip(corners), cursor)
                        .filter(|_| part.primitive == kind);
                    if let Some(approach) =
                        approach.filter(|a| kind == Primitive::Point || a.offset.length() <= reach)
                    {
                        // Strokes are drawn a little in front of the faces that they lie on.
                        let hit = self.hit(approach);
                        ranked.push((self.rank(&hit) - self.view.pixel_size_at(hit.distance), hit));
                    }
                    true
                });
            }
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut seen = rustc_hash::FxHashSet::default();
        hits.extend(ranked.into_iter().map(|(_, hit)| hit).filter(|hit| seen.insert(hit.object)));
    }

    /// Calls `visit` with the world corners of an object's primitives near `frustum`, until it returns false.
    pub(super) fn for_primitives_in(
        &self,
        object: NodeId,
        frustum: &Frustum,
        mut visit: impl FnMut(&Shape, &Part, &[DVec3]) -> bool,
    ) {
        let Some(shape) = self.scene.shape(object) else { return };
        let world = self.scene.placement(object).world;
        let (mesh, mut going) = (&shape.mesh, true);
        let mut goes_on_after = |primitive| {
            let part = mesh.part_of(primitive);
            let corners = mesh.primitive_positions(primitive).map(|corner| world.transform_point3(corner));
            let count = match part.primitive {
                Primitive::Triangle => 3,
                Primitive::Line => 2,
                Primitive::Point => 1,
            };
            visit(&shape, part, &corners[..count])
        };
        mesh.for_ranges_in(0..mesh.primitive_count(), &frustum.in_local(&world), 1, |mut range| {
            going = going && range.all(&mut goes_on_after);
        });
    }

    /// The centre of a pixel, and the volume that shows within `reach` pixels of it.
    pub(super) fn window(&self, pixel: IVec2, reach: f64) -> (DVec2, Frustum) {
        let cursor = pixel.as_dvec2() + 0.5;
        let (low, high) =
            ((cursor - reach).max(DVec2::ZERO), (cursor + reach).min(self.view.size().as_dvec2()));
        (cursor, self.view.frustum_between(low, high))
    }

    pub(super) fn objects_in(&self, frustum: &Frustum) -> Vec<NodeId> {
        let mut objects = Vec::new();
        self.scene.octree().for_each_in(frustum, |object, _| objects.push(object));
        objects
    }

    fn approach(
        &self,
        object: NodeId,
        cursor: DVec2,
        frustum: &Frustum,
        mut counts: impl FnMut(&Shape, &Part) -> bool,
    ) -> Option<Approach> {
        let (mut best, toward) = (None, self.view.ray(cursor).direction);
        let handedness = self.scene.placement(object).world.matrix3.determinant().signum();
        self.for_primitives_in(object, frustum, |shape, part, corners| {
            let is_culled = match *corners {
                [a, b, c] => {
                    (b - a).cross(c - a).dot(toward) * handedness > 0.0 && shape.is_one_sided(part.material)
                }
                _ => false,
            };
            if !is_culled && counts(shape, part) {
                best =
                    closest(best.into_iter().chain(self.closest_on(object, &frustum.clip(corners), cursor)));
            }
            true
        });
        best
    }

    /// The point on the edges of a clipped primitive that shows nearest to `cursor`.
    pub(super) fn closest_on(&self, object: NodeId, corners: &[DVec3], cursor: DVec2) -> Option<Approach> {
        closest(sides_of(corners).filter_map(|[from, to]| {
            let (start, end) = (self.view.project(from)? - cursor, self.view.project(to)? - cursor);
            let along = end - start;
            let on_screen = (-start.dot(along) / along.length_squared().max(1e-30)).clamp(0.0, 1.0);
            let [near, far] = [from, to].map(|point| self.view.pixel_size_at(self.view.depth_of(point)));
            let in_space = on_screen * near / (far + on_screen * (near - far));
            Some(Approach { object, point: from.lerp(to, in_space), offset: start + along * on_screen })
        }))
    }

    /// The edge of a cut-out is in its texture, so it is looked for pixel by pixel.
    fn nearest_pixel_hit(&self, pixel: IVec2, radius: f64) -> Option<Approach> {
        let square = PixelRect::around(pixel, radius as i32).intersection(&self.view.rect())?;
        let mut pixels: Vec<_> = square.pixels().collect();
        pixels.sort_by_key(|other| other.distance_squared(pixel));
        pixels.into_iter().find_map(|other| {
            let hit = self.ray(other).filter(|hit| self.is_selectable(hit.object))?;
            Some(Approach { object: hit.object, point: hit.point, offset: (other - pixel).as_dvec2() })
        })
    }

    /// Those within `radius`, the nearest on the screen first, and of equals the nearest in depth.
    pub(super) fn in_order(
        &self,
        mut approaches: Vec<Approach>,
        radius: f64,
    ) -> impl Iterator<Item = Approach> {
        approaches.retain(|approach| approach.offset.length() <= radius);
        let key = |approach: &Approach| {
            ((approach.offset.length() * 16.0).round(), self.view.depth_of(approach.point))
        };
        approaches.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
        approaches.dedup_by_key(|approach| approach.point);
        approaches.into_iter()
    }

    /// Whether one of the objects that `blocks` names shows clearly in front of `point`.
    pub fn is_covered(&self, point: DVec3, blocks: impl Fn(NodeId) -> bool) -> bool {
        let Some(ray) = self.view.project(point).map(|at| self.view.ray(at)) else { return true };
        let far = ray.origin.distance(point) - self.view.pixel_size_at(self.view.depth_of(point)) / 2.0;
        self.span(&ray).is_some_and(|span| self.cast(&ray, (span.0, span.1.min(far)), blocks).is_some())
    }

    pub(super) fn hit(&self, Approach { object, point, .. }: Approach) -> Hit {
        let camera = self.view.camera();
        let distance =
            if camera.is_orthographic() { self.view.depth_of(point) } else { camera.eye.distance(point) };
        Hit { object, point, distance }
    }
}

fn closest(approaches: impl Iterator<Item = Approach>) -> Option<Approach> {
    approaches.min_by(|a, b| a.offset.length_squared().total_cmp(&b.offset.length_squared()))
}
