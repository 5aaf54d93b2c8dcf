//! What lies under a pixel or inside a region, worked out on the CPU.
//!
//! The stencil method is in `pluck-render`. It names an object, and [`Picker::on_object`] turns
//! that into the same [`Hit`] that the other methods return.

mod cast;
mod cuts;
mod face_region;
mod faces;
mod nearby;
mod region;
mod snap;
mod snap_exact;

pub(crate) use cast::shape_distance;
pub use cast::{Obstacle, obstacle};
pub use faces::{FaceHit, ObjectFaces};
pub use region::Region;
pub use snap::{Snap, SnapKind};

use glam::{DVec3, IVec2};
use pluck_model::asset::Mesh;
use pluck_model::camera::View;
use pluck_model::geometry::{Aabb, Ray};
use serde::{Deserialize, Serialize};

use crate::scene::{NodeId, Scene};

/// An object that was pointed at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub object: NodeId,
    /// Where on it, in the world.
    pub point: DVec3,
    /// How far that is from the eye.
    pub distance: f64,
}

/// The ways to find the object under a pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// The GPU draws the objects near the pixel, each with its own stencil value.
    #[default]
    Stencil,
    /// A ray against exact triangles.
    Ray,
    /// A ray against oriented boxes.
    Obb,
    /// A ray against world-aligned boxes.
    Aabb,
}

/// How a ray pick went, for the debug overlays.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    pub ray: Ray,
    /// The cubes of the octree cells that were opened.
    pub cells: Vec<Aabb>,
    /// How many objects were tested.
    pub candidates: usize,
    /// What was hit.
    pub hit: Option<Hit>,
}

/// Answers questions about one view of one scene. It is free to make.
///
/// Hidden objects, holes in cut-outs, the backs of one-sided faces and what a section cuts away are
/// never hit. Locked objects are, since they block the view: [`Picker::settle`] applies the lock.
/// The fill of a section is hit as its object.
#[derive(Clone, Copy)]
pub struct Picker<'a> {
    scene: &'a Scene,
    view: &'a View,
}

impl<'a> Picker<'a> {
    /// A picker for `scene` as `view` shows it.
    pub fn new(scene: &'a Scene, view: &'a View) -> Self {
        Self { scene, view }
    }

    /// The nearest surface, line or point under a pixel.
    pub fn ray(&self, pixel: IVec2) -> Option<Hit> {
        self.first(pixel, Method::Ray)
    }

    /// The nearest hit by `method`. The stencil method needs a GPU, so here it stands for the ray.
    pub fn first(&self, pixel: IVec2, method: Method) -> Option<Hit> {
        self.search(pixel, method, false, |_| {}).0.into_iter().next()
    }

    /// Every object under a pixel, once each, nearest first.
    pub fn all(&self, pixel: IVec2, method: Method) -> Vec<Hit> {
        self.search(pixel, method, true, |_| {}).0
    }

    /// `front`, then the other selectable objects under a pixel, nearest first: the order in which
    /// repeated clicks step through them.
    pub fn stack(&self, front: Hit, pixel: IVec2, method: Method) -> Vec<Hit> {
        let others = self
            .all(pixel, method)
            .into_iter()
            .filter(|hit| hit.object != front.object && self.is_selectable(hit.object));
        std::iter::once(front).chain(others).collect()
    }

    /// Like [`Self::first`], with an account of the work.
    pub fn trace(&self, pixel: IVec2, method: Method) -> Trace {
        let mut cells = Vec::new();
        let (hits, candidates) = self.search(pixel, method, false, |cube| cells.push(cube));
        Trace { ray: self.view.pixel_ray(pixel), cells, candidates, hit: hits.into_iter().next() }
    }

    /// Where an object that is known to cover a pixel does so. At an edge, where a GPU and a ray may
    /// disagree, it is the object's nearest point on the screen.
    pub fn on_object(&self, pixel: IVec2, object: NodeId) -> Hit {
        let ray = self.view.pixel_ray(pixel);
        let exact = self.span(&ray).and_then(|span| self.surface_distance(object, &ray, span));
        let mut hits: Vec<_> =
            exact.map(|distance| Hit { object, point: ray.at(distance), distance }).into_iter().collect();
        if self.scene.totals().strokes > 0 {
            self.merge_strokes(pixel, &mut hits);
        }
        let hit = hits.into_iter().find(|hit| hit.object == object);
        hit.or_else(|| self.closest_point(pixel, object)).unwrap_or_else(|| {
            let distance = (self.scene.placement(object).bounds.center() - ray.origin).dot(ray.direction);
            Hit { object, point: ray.at(distance), distance }
        })
    }

    /// What a click takes, given what lies exactly under it. An exact hit always wins, and a locked
    /// one gives nothing. After a miss it is the nearest unlocked object within `radius` pixels.
    pub fn settle(&self, exact: Option<Hit>, pixel: IVec2, radius: f64) -> Option<Hit> {
        match exact {
            Some(hit) => self.is_selectable(hit.object).then_some(hit),
            None => self.near_miss(pixel, radius),
        }
    }

    /// Whether the viewport may select the object: it exists, is visible and is not locked.
    pub fn is_selectable(&self, object: NodeId) -> bool {
        self.scene.contains(object) && {
            let placement = self.scene.placement(object);
            placement.visible && !placement.flags.locked
        }
    }

    /// The hits, nearest first, and the number of objects tested.
    fn search(
        &self,
        pixel: IVec2,
        method: Method,
        all: bool,
        on_cell: impl FnMut(Aabb),
    ) -> (Vec<Hit>, usize) {
        let ray = self.view.pixel_ray(pixel);
        let (mut hits, mut candidates) = (Vec::new(), 0);
        if !self.view.rect().contains(pixel) {
            return (hits, candidates);
        }
        if let Some(span) = self.span(&ray) {
            // A fitted box pokes out of the world-aligned one that the octree has.
            let growth = if method == Method::Obb { 0.5 } else { 0.0 };
            self.scene.octree().walk(&ray, span, growth, on_cell, |object| {
                candidates += 1;
                let Some(distance) = self.distance_to(object, method, &ray, span) else {
                    return f64::INFINITY;
                };
                hits.push(Hit { object, point: ray.at(distance), distance });
                if !all {
                    distance + 2.0 * Mesh::MAX_PRECEDENCE * self.view.camera().height_at(distance)
                } else {
                    f64::INFINITY
                }
            });
        }
        hits.sort_by(|a, b| self.rank(a).total_cmp(&self.rank(b)).then(b.object.cmp(&a.object)));
        if matches!(method, Method::Ray | Method::Stencil) && self.scene.totals().strokes > 0 {
            self.merge_strokes(pixel, &mut hits);
        }
        (hits, candidates)
    }

    /// A hit's distance, with its mesh's precedence to settle ties. A ray is far more exact than a
    /// depth buffer, so a fraction of the precedence does, and any real gap still decides.
    fn rank(&self, hit: &Hit) -> f64 {
        let precedence = self.scene.shape(hit.object).map_or(0.0, |shape| shape.mesh.precedence());
        hit.distance - precedence / 64.0 * self.view.camera().height_at(hit.distance)
    }

    fn distance_to(&self, object: NodeId, method: Method, ray: &Ray, span: (f64, f64)) -> Option<f64> {
        let (enter, leave) = match method {
            Method::Stencil | Method::Ray => return self.surface_distance(object, ray, span),
            Method::Obb => self.scene.oriented_box(object)?.ray_span(ray)?,
            Method::Aabb => self.scene.placement(object).bounds.ray_span(ray)?,
        };
        let contains_camera = enter <= 0.0;
        (!contains_camera && enter <= span.1 && leave >= span.0).then_some(enter.max(span.0))
    }

    /// How far along `ray`, within `span`, it first meets one object's triangles or the fill of its cut.
    fn surface_distance(&self, object: NodeId, ray: &Ray, span: (f64, f64)) -> Option<f64> {
        let on_fill = self.fill_hit(object, ray, span).map(|hit| hit.distance);
        on_fill.or_else(|| Some(cast::surface_hit(self.scene, object, ray, span)?.distance))
    }

    /// The nearest surface on `ray` within `span`, among the objects that `accept` allows.
    fn cast(&self, ray: &Ray, span: (f64, f64), accept: impl Fn(NodeId) -> bool) -> Option<Hit> {
        let mut nearest: Option<Hit> = None;
        let test = |object| {
            let far = nearest.map_or(span.1, |hit| hit.distance);
            let distance =
                accept(object).then(|| self.surface_distance(object, ray, (span.0, far))).flatten();
            nearest = distance.map(|distance| Hit { object, point: ray.at(distance), distance }).or(nearest);
            distance.unwrap_or(far)
        };
        self.scene.octree().walk(ray, span, 0.0, |_| {}, test);
        nearest
    }

    fn span(&self, ray: &Ray) -> Option<(f64, f64)> {
        span_in(self.view, ray)
    }
}

/// The stretch of `ray` that the near plane and the section plane leave.
fn span_in(view: &View, ray: &Ray) -> Option<(f64, f64)> {
    let (mut near, mut far) = (0.0, f64::INFINITY);
    for plane in view.cutting_planes() {
        let (side, rate) = (plane.side(ray.origin), plane.normal.dot(ray.direction));
        if rate > 0.0 {
            near = f64::max(near, -side / rate);
        } else if rate < 0.0 {
            far = far.min(-side / rate);
        } else if side < 0.0 {
            return None;
        }
    }
    (near <= far).then_some((near, far))
}
