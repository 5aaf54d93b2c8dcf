//! What every shader knows about the view. `passes/common.wgsl` has the matching struct.

use glam::{DVec3, DVec4, Mat4, Vec4};
use pluck_core::camera::{UpAxis, View};

#[repr(C)]
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Globals {
    clip_from_world: Mat4,
    eye: Vec4,
    section: Vec4,
    key_light: Vec4,
    fill_light: Vec4,
    sky: Vec4,
    pixels: Vec4,
}

impl Globals {
    /// World positions on the GPU are measured from `origin`.
    pub fn new(view: &View, origin: DVec3, sky: UpAxis) -> Self {
        let [right, up, forward] = view.axes();
        let camera = view.camera();
        let eye =
            if camera.is_orthographic() { (-forward).extend(0.0) } else { (camera.eye - origin).extend(1.0) };
        let section = view.section().map(|section| section.plane());
        // The lights ride with the camera, so that no side of a model is ever in the dark.
        let light =
            |x: f64, y: f64, z: f64| (right * x + up * y - forward * z).normalize().extend(0.0).as_vec4();
        let clip_per_pixel = 2.0 / view.size().as_dvec2();
        let clip_from_world = view.clip_from_world(origin);
        let depth_rate =
            if camera.is_orthographic() { clip_from_world.row(2).truncate().length() } else { 1.0 };
        Self {
            clip_from_world: clip_from_world.as_mat4(),
            eye: eye.as_vec4(),
            section: section.map_or(DVec4::W, |plane| plane.normal.extend(plane.side(origin))).as_vec4(),
            key_light: light(-0.5, 0.55, 0.68),
            fill_light: light(0.8, -0.15, 0.45),
            sky: sky.unit().extend(camera.height_at(1.0) * depth_rate).as_vec4(),
            pixels: clip_per_pixel.extend(view.scale_factor()).extend(view.pixel_size_at(1.0)).as_vec4(),
        }
    }
}
