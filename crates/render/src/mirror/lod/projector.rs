//! A view in single precision, for testing and projecting many spheres. Places are from the mirror's origin.

use glam::{DVec3, Mat3A, UVec2, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4};
use pluck_model::camera::View;
use smallvec::SmallVec;

pub(super) struct Projector {
    pub size: UVec2,
    /// Pixels to a point.
    pub scale_factor: f32,
    /// View space has x to the right, y down, and the depth for z.
    pub view_from_world: Mat3A,
    eye: Vec3A,
    /// A pixel's width is `pixel_at_eye + pixel_growth * depth`. One of the two is zero.
    pixel_at_eye: f32,
    pub pixel_growth: f32,
    half_size: Vec2,
    /// How much further than its radius a sphere can be from the slanted sides and still touch them.
    slant: Vec2,
    section: SmallVec<[Vec4; 6]>,
}

impl Projector {
    pub fn new(view: &View, origin: DVec3) -> Self {
        let [right, up, forward] = view.axes().map(|axis| axis.as_vec3a());
        let pixel = view.pixel_size_at(1.0) as f32;
        let (pixel_at_eye, pixel_growth) =
            if view.camera().is_orthographic() { (pixel, 0.0) } else { (0.0, pixel) };
        let half_size = view.size().as_vec2() / 2.0;
        let planes = view.cut().into_iter().flat_map(|cut| cut.planes());
        let section =
            planes.map(|plane| (plane.normal.extend(plane.side(origin)) / plane.normal.length()).as_vec4());
        Self {
            size: view.size(),
            scale_factor: view.scale_factor() as f32,
            view_from_world: Mat3A::from_cols(right, -up, forward).transpose(),
            eye: (view.camera().eye - origin).as_vec3a(),
            pixel_at_eye,
            pixel_growth,
            half_size,
            slant: (half_size * pixel_growth).map(|slope| slope.hypot(1.0)),
            section: section.collect(),
        }
    }

    #[inline]
    pub fn to_view(&self, world: Vec3) -> Vec3A {
        self.view_from_world * (Vec3A::from(world) - self.eye)
    }

    /// The width of a pixel, in the scene's units.
    #[inline]
    pub fn pixel_at(&self, depth: f32) -> f32 {
        self.pixel_at_eye + self.pixel_growth * depth
    }

    /// The screen position of a point in view space, in front of the eye.
    #[inline]
    pub fn project(&self, point: Vec3A) -> Vec2 {
        self.half_size + point.xy() / self.pixel_at(point.z)
    }

    /// Whether the section has taken all of a sphere.
    #[inline]
    pub fn is_cut_away(&self, center: Vec3, radius: f32) -> bool {
        self.section.iter().any(|plane| plane.dot(center.extend(1.0)) < -radius)
    }

    /// `None` if nothing of the sphere can show.
    #[inline]
    pub fn visible_sphere(&self, center: Vec3, radius: f32) -> Option<VisibleSphere> {
        let point = self.to_view(center);
        let reach = self.half_size * self.pixel_at(point.z) + self.slant * radius;
        let is_in_view = point.z > -radius && point.xy().abs().cmple(reach).all();
        let nearest = point.z - radius;
        (is_in_view && !self.is_cut_away(center, radius)).then(|| VisibleSphere {
            center: point,
            nearest,
            pixel: if nearest > 0.0 { self.pixel_at(nearest) } else { self.pixel_at_eye },
        })
    }
}

/// A sphere in view.
#[derive(Clone, Copy)]
pub(super) struct VisibleSphere {
    /// In view space.
    pub center: Vec3A,
    /// The depth of its nearest point.
    pub nearest: f32,
    /// The width of a pixel there. In perspective it is 0 for a sphere that reaches the eye.
    pub pixel: f32,
}
