//! Walking through a building: the eye stays above the floor, climbs stairs and stops at walls.

use glam::DVec3;

use crate::building;
use crate::camera::{Camera, Projection, UpAxis};
use crate::component::Properties;
use crate::document::Document;
use crate::geometry::Ray;
use crate::pick::{Obstacle, obstacle};

// All in metres.
const EYE_HEIGHT: f64 = 1.65;
/// What is lower is stepped onto, and what is higher is in the way.
const HIGHEST_STEP: f64 = 0.45;
/// A deeper one stops the walk, be there a railing or not.
const DEEPEST_DROP: f64 = 1.0;
const RADIUS: f64 = 0.18;
/// The longest way that is gone without looking for the floor again.
const STRIDE: f64 = 0.05;
/// In metres a second.
pub const SPEED: f64 = 1.6;

pub struct Walker<'a> {
    document: &'a Document,
    sky: DVec3,
    /// A metre, in the scene's unit. A scene that states none counts as metres.
    pub metre: f64,
}

impl<'a> Walker<'a> {
    pub fn new(document: &'a Document, up: UpAxis) -> Self {
        Self { document, sky: up.unit(), metre: document.metres_per_unit().unwrap_or(1.0).recip() }
    }

    /// The camera of someone who stands at a point, or on the floor below it, and looks level the way that `before` does.
    pub fn standing_at(&self, point: DVec3, before: &Camera) -> Camera {
        let [_, top, forward] = before.axes();
        let heading = forward.reject_from_normalized(self.sky);
        let heading =
            if heading.length() > 0.05 { heading } else { top.reject_from_normalized(self.sky) }.normalize();
        let above = point + self.sky * 0.01 * self.metre;
        let feet = self
            .hit(above, -self.sky, f64::INFINITY)
            .map_or(point, |floor| above - self.sky * floor.distance);
        let eye = feet + self.sky * EYE_HEIGHT * self.metre;
        Camera {
            eye,
            target: eye + heading * 3.0 * self.metre,
            up: self.sky,
            projection: Projection::Perspective { fov_degrees: 65.0 },
        }
    }

    /// Where the eye is after trying to go a level `way`. At a wall it slides along.
    pub fn walk(&self, eye: DVec3, way: DVec3) -> DVec3 {
        let strides = (way.length() / (STRIDE * self.metre)).ceil().clamp(1.0, 200.0);
        let mut feet = eye - self.sky * EYE_HEIGHT * self.metre;
        for _ in 0..strides as u32 {
            let mut stride = way / strides;
            if let Some(wall) = self.wall_ahead(feet, stride) {
                stride = stride.reject_from_normalized(wall);
            }
            if self.wall_ahead(feet, stride).is_none() {
                let next = self.on_the_floor(feet + stride);
                if (feet - next).dot(self.sky) < DEEPEST_DROP * self.metre {
                    feet = next;
                }
            }
        }
        feet + self.sky * EYE_HEIGHT * self.metre
    }

    /// The level normal of what a stride would run into.
    fn wall_ahead(&self, feet: DVec3, stride: DVec3) -> Option<DVec3> {
        let ahead = stride.try_normalize()?;
        let aside = ahead.cross(self.sky);
        // The slanting rays keep the shoulders clear of a wall that is met at an angle.
        let ways = [ahead, (ahead + aside).normalize(), (ahead - aside).normalize()];
        let rays =
            ways.into_iter().flat_map(|way| [HIGHEST_STEP + 0.15, 1.1, 1.55].map(|height| (way, height)));
        let hits = rays.filter_map(|(way, height)| {
            self.hit(feet + self.sky * height * self.metre, way, stride.length() + RADIUS * self.metre)
        });
        let mut normals = hits.filter_map(|hit| hit.normal.reject_from_normalized(self.sky).try_normalize());
        normals.find(|normal| normal.dot(ahead) < -1e-6)
    }

    /// On the highest tread under the feet. With nothing below at all, they stay level.
    fn on_the_floor(&self, feet: DVec3) -> DVec3 {
        let (knee, (x, y)) = (feet + self.sky * HIGHEST_STEP * self.metre, self.sky.any_orthonormal_pair());
        // Several rays, since one could fall between two treads.
        let under = [DVec3::ZERO, x, -x, y, -y]
            .map(|side| self.hit(knee + side * 0.08 * self.metre, -self.sky, f64::INFINITY));
        under
            .into_iter()
            .flatten()
            .map(|floor| floor.distance)
            .reduce(f64::min)
            .map_or(feet, |drop| knee - self.sky * drop)
    }

    /// Doors open, and rooms are air.
    fn hit(&self, origin: DVec3, direction: DVec3, reach: f64) -> Option<Obstacle> {
        let scene = self.document.scene();
        let gives_way = |properties: &Properties| properties.is_room() || building::is_door(properties);
        obstacle(scene, &Ray { origin, direction }, reach, |id| !building::node_is(scene, id, gives_way))
    }
}
