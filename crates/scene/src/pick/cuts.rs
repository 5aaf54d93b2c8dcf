//! Picking what a section draws: its fills and its lines.

use std::sync::Arc;

use glam::{DVec3, IVec2};
use pluck_model::geometry::Ray;

use super::{Hit, Picker};
use crate::scene::{NodeId, Slices};

pub(super) struct FillHit {
    pub distance: f64,
    pub normal: DVec3,
}

impl Picker<'_> {
    /// The object whose cut line shows within `radius` pixels. In a plan, that is all there is of a
    /// wall that has no thickness.
    pub fn on_cut_line(&self, pixel: IVec2, radius: f64) -> Option<Hit> {
        let (slices, uncut) = (self.slices()?, self.view.with_cut(None));
        let (cursor, frustum) = Picker::new(self.scene, &uncut).window(pixel, radius);
        let mut approaches = Vec::new();
        for object in self.objects_in(&frustum) {
            let lines = slices.of(object).iter().flat_map(|slice| &slice.lines);
            for segment in lines.flat_map(|line| line.array_windows::<2>()) {
                approaches.extend(self.closest_on(object, &frustum.clip(segment), cursor));
            }
        }
        let nearest = self.in_order(approaches, radius).find(|near| !self.is_covered(near.point, |_| true));
        nearest.map(|approach| self.hit(approach))
    }

    pub(super) fn slices(&self) -> Option<Arc<Slices>> {
        Some(self.scene.slices(&self.view.cut()?))
    }

    /// A fill shows only where the ray enters what the section leaves, which is the start of `span`.
    pub(super) fn fill_hit(&self, object: NodeId, ray: &Ray, (near, far): (f64, f64)) -> Option<FillHit> {
        self.view.cut().filter(|cut| cut.is_filled && near <= far)?;
        let (slices, slack) = (self.slices()?, self.view.pixel_size_at(near) / 100.0);
        let mut facing = slices.of(object).iter().filter(|slice| slice.normal.dot(ray.direction) < 0.0);
        let met = facing.find(|slice| {
            let mut hits = slice.triangles.iter().filter_map(|&corners| ray.meets_triangle(corners));
            hits.any(|(distance, _)| distance >= near - slack)
        })?;
        Some(FillHit { distance: near, normal: met.normal })
    }
}
