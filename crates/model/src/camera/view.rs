use glam::{DMat4, DVec2, DVec3, DVec4, IVec2, UVec2};

use super::{Camera, Cut};
use crate::asset::Mesh;
use crate::geometry::{Aabb, Frustum, Plane, Ray};

/// A camera in front of a grid of pixels. Drawing and every way of picking go through one of these.
///
/// Screen positions count pixels from the top left corner, so the centre of pixel (0, 0) is
/// (0.5, 0.5). Depth is measured from the eye along the viewing direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    camera: Camera,
    size: UVec2,
    scale_factor: f64,
    cut: Option<Cut>,
    point_size: f64,
    axes: [DVec3; 3],
    near: f64,
    far: f64,
}

impl View {
    /// The clip planes are chosen to suit `scene_bounds` and the camera's distance to its target.
    pub fn new(camera: Camera, size: UVec2, scene_bounds: Aabb) -> Self {
        let axes = camera.axes();
        let focus = camera.focus_distance().max(1e-12);
        let (near, far) = if camera.is_orthographic() {
            let reach = scene_bounds.center().distance(camera.eye) + scene_bounds.diagonal();
            let reach = if scene_bounds.is_empty() { focus } else { reach.max(focus) };
            (0.0, 2.0 * reach + 10.0 * camera.height_at(focus))
        } else if scene_bounds.diagonal() > 0.0 {
            let gap = scene_bounds.distance_to(camera.eye).min(focus);
            ((focus.min(scene_bounds.diagonal()) * 1e-4).max(gap * 0.05), f64::INFINITY)
        } else {
            (focus * 1e-3, f64::INFINITY)
        };
        let size = size.max(UVec2::ONE);
        Self { camera, size, scale_factor: 1.0, cut: None, point_size: 1.0, axes, near, far }
    }

    /// The depth of the near plane.
    pub fn near(&self) -> f64 {
        self.near
    }

    pub fn with_near(self, near: f64) -> Self {
        Self { near, ..self }
    }

    /// This view with another section, or with none.
    pub fn with_cut(self, cut: Option<Cut>) -> Self {
        Self { cut, ..self }
    }

    /// This view with the points of every cloud at least this wide, in screen points.
    pub fn with_point_size(self, point_size: f64) -> Self {
        Self { point_size: point_size.clamp(1.0, Self::MAX_POINT_SIZE), ..self }
    }

    pub const MAX_POINT_SIZE: f64 = 12.0;

    pub fn point_size(&self) -> f64 {
        self.point_size
    }

    /// The side, in screen points, of the square that shows each of a mesh's points.
    #[inline]
    pub fn dot_size(&self, mesh: &Mesh) -> f64 {
        mesh.point_size().max(self.point_size)
    }

    /// The largest [`Self::dot_size`].
    pub fn widest_dot(&self) -> f64 {
        Mesh::MAX_POINT_SIZE.max(self.point_size)
    }

    /// This view on a screen with this many pixels to a point.
    pub fn with_scale_factor(self, scale_factor: f64) -> Self {
        Self { scale_factor, ..self }
    }

    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Pixels to a point. Dots and outlines grow with it.
    pub fn scale_factor(&self) -> f64 {
        self.scale_factor
    }

    /// The section, if there is one.
    pub fn cut(&self) -> Option<Cut> {
        self.cut
    }

    /// Unit vectors to the right, up and forward.
    pub fn axes(&self) -> [DVec3; 3] {
        self.axes
    }

    /// Every pixel.
    pub fn rect(&self) -> PixelRect {
        PixelRect { min: IVec2::ZERO, max: self.size.as_ivec2() - 1 }
    }

    /// How far in front of the eye `point` is.
    pub fn depth_of(&self, point: DVec3) -> f64 {
        (point - self.camera.eye).dot(self.axes[2])
    }

    /// The width of a pixel in scene units, at `depth`.
    pub fn pixel_size_at(&self, depth: f64) -> f64 {
        self.camera.height_at(depth) / f64::from(self.size.y)
    }

    /// The screen position of `point`, unless it is behind the eye.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        let depth = self.depth_of(point);
        (depth > 0.0 || (self.camera.is_orthographic() && depth > -1e-9 * self.far)).then(|| {
            let offset = point - self.camera.eye;
            let across = DVec2::new(offset.dot(self.axes[0]), -offset.dot(self.axes[1]));
            self.size.as_dvec2() / 2.0 + across / self.pixel_size_at(depth)
        })
    }

    /// The point at `depth` that shows at a screen position.
    pub fn unproject(&self, position: DVec2, depth: f64) -> DVec3 {
        self.camera.eye + self.sideways(position, depth) + self.axes[2] * depth
    }

    /// The ray through a screen position, from the eye (or its plane), with a unit direction.
    pub fn ray(&self, position: DVec2) -> Ray {
        let (sideways, forward) = (self.sideways(position, 1.0), self.axes[2]);
        if self.camera.is_orthographic() {
            Ray { origin: self.camera.eye + sideways, direction: forward }
        } else {
            Ray { origin: self.camera.eye, direction: (forward + sideways).normalize() }
        }
    }

    /// The ray through the centre of a pixel.
    pub fn pixel_ray(&self, pixel: IVec2) -> Ray {
        self.ray(pixel.as_dvec2() + 0.5)
    }

    /// The planes that cut the whole view: the near plane, and the section if there is one.
    pub fn cutting_planes(&self) -> impl Iterator<Item = Plane> {
        let near = Plane::through(self.camera.eye + self.axes[2] * self.near, self.axes[2]);
        std::iter::once(near).chain(self.cut.into_iter().flat_map(|cut| cut.planes()))
    }

    /// The volume that shows in `rect`, within the [cutting planes](Self::cutting_planes).
    pub fn frustum(&self, rect: PixelRect) -> Frustum {
        self.frustum_between(rect.min.as_dvec2(), rect.max.as_dvec2() + 1.0)
    }

    pub fn frustum_between(&self, top_left: DVec2, bottom_right: DVec2) -> Frustum {
        let [right, up, _] = self.axes;
        let (first, last) = (self.ray(top_left), self.ray(bottom_right));
        let sides = [
            Plane::through(first.origin, first.direction.cross(up)),
            Plane::through(last.origin, up.cross(last.direction)),
            Plane::through(first.origin, first.direction.cross(right)),
            Plane::through(last.origin, right.cross(last.direction)),
        ];
        Frustum::new(sides.into_iter().chain(self.cutting_planes()))
    }

    /// Takes points measured from `origin` to clip space.
    ///
    /// Depth is reversed: 1 at the near plane, falling to 0 far away.
    pub fn clip_from_world(&self, origin: DVec3) -> DMat4 {
        let offset = origin - self.camera.eye;
        let [x, y, depth] = self.axes.map(|axis| axis.extend(axis.dot(offset)));
        let (z, w) = if self.camera.is_orthographic() {
            (DVec4::W - depth / self.far, DVec4::W)
        } else {
            (DVec4::W * self.near, depth)
        };
        let half = self.size.as_dvec2() / 2.0 * self.pixel_size_at(1.0);
        DMat4::from_cols(x / half.x, y / half.y, z, w).transpose()
    }

    fn sideways(&self, position: DVec2, depth: f64) -> DVec3 {
        let across = (position - self.size.as_dvec2() / 2.0) * self.pixel_size_at(depth);
        self.axes[0] * across.x - self.axes[1] * across.y
    }
}

/// A rectangle of pixels that includes both of its corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelRect {
    /// The top left pixel.
    pub min: IVec2,
    /// The bottom right pixel.
    pub max: IVec2,
}

impl PixelRect {
    /// The rectangle with these opposite corners, in any order.
    pub fn spanning(a: IVec2, b: IVec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// The square that reaches `reach` pixels to each side of `pixel`.
    pub fn around(pixel: IVec2, reach: i32) -> Self {
        let reach = IVec2::splat(reach);
        Self { min: pixel.saturating_sub(reach), max: pixel.saturating_add(reach) }
    }

    /// Width and height.
    pub fn size(&self) -> UVec2 {
        (self.max - self.min + 1).as_uvec2()
    }

    /// Its pixels, row by row.
    pub fn pixels(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..=self.max.y).flat_map(move |y| (self.min.x..=self.max.x).map(move |x| IVec2::new(x, y)))
    }

    /// Whether `pixel` is one of its pixels.
    pub fn contains(&self, pixel: IVec2) -> bool {
        self.min.cmple(pixel).all() && pixel.cmple(self.max).all()
    }

    /// The pixels in both, if there are any.
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmple(max).all().then_some(Self { min, max })
    }
}
