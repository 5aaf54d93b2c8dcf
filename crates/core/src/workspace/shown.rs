//! The figures of all that is drawn, for the status bar and the inspector's overview.

use std::cell::OnceCell;

use glam::DVec3;

use super::Session;
use crate::camera::View;
use crate::geometry::Aabb;
use crate::objects::{self, Counts};
use crate::scene::{Revision, Scene};

/// In screen points. Wider dots than this are only blots.
const MOST_AUTOMATIC: f64 = 7.0;

/// Each is worked out when it is first asked for after a change.
#[derive(Default)]
pub(super) struct Shown {
    revision: Revision,
    triangles: OnceCell<usize>,
    size: OnceCell<DVec3>,
    has_storeys: OnceCell<bool>,
    /// The box of each cloud, and the distance between its points.
    clouds: OnceCell<Vec<(Aabb, f64)>>,
}

impl Shown {
    pub(super) fn refresh(&mut self, scene: &Scene) {
        if self.revision != scene.settled_revision() {
            *self = Self { revision: scene.settled_revision(), ..Self::default() };
        }
    }
}

impl Session {
    pub fn shown_objects(&self) -> usize {
        self.scene().octree().len()
    }

    pub fn shown_triangles(&self) -> usize {
        let scene = self.scene();
        if self.shown_objects() == scene.totals().objects {
            return scene.totals().triangles;
        }
        *self.shown.triangles.get_or_init(|| Counts::of(scene, objects::visible(scene)).triangles)
    }

    pub fn has_storeys(&self) -> bool {
        *self
            .shown
            .has_storeys
            .get_or_init(|| !crate::building::storeys(self.document(), self.viewpoint.up).is_empty())
    }

    pub fn shows_a_cloud(&self) -> bool {
        !self.clouds().is_empty()
    }

    fn clouds(&self) -> &[(Aabb, f64)] {
        let scene = self.scene();
        self.shown.clouds.get_or_init(|| {
            let mut clouds = Vec::new();
            let nodes = if scene.totals().strokes > 0 { scene.nodes() } else { Vec::new() };
            scene.for_objects(nodes, |_, shape, placement| {
                if placement.visible && shape.mesh.is_cloud() {
                    let scale = placement.world.matrix3.determinant().abs().cbrt();
                    clouds.push((placement.bounds, shape.mesh.point_spacing() * scale));
                }
            });
            clouds
        })
    }

    /// The view with the size of points that is set. Without one, they are wide enough to close the
    /// gaps between them at the camera's target, so that a cloud doesn't thin out as one comes closer.
    pub fn with_point_size(&self, view: View) -> View {
        let wanted = |&(bounds, spacing): &(Aabb, f64)| {
            let depth = view.camera().focus_distance().max(bounds.distance_to(view.camera().eye));
            (spacing / view.pixel_size_at(depth) / view.scale_factor()).floor().min(MOST_AUTOMATIC)
        };
        let frustum = view.frustum(view.rect());
        let in_view = self.clouds().iter().filter(|(bounds, _)| frustum.touches(bounds));
        // The densest counts, since wide dots for all of its points would take long and blur it.
        view.with_point_size(self.point_size.or_else(|| in_view.map(wanted).reduce(f64::min)).unwrap_or(1.0))
    }

    pub fn shown_size(&self) -> DVec3 {
        *self.shown.size.get_or_init(|| {
            objects::tight_bounds(self.scene().assembled(), objects::visible(self.scene())).size()
        })
    }
}
