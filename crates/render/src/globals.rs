//! What every shader knows about the view. `passes/common.wgsl` has the matching struct.

use glam::{DMat4, DVec2, DVec3, DVec4, Mat4, Vec4};
use pluck_model::camera::{CutShape, PixelRect, UpAxis, View};

#[repr(C)]
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Globals {
    clip_from_world: Mat4,
    eye: Vec4,
    section: Vec4,
    /// With the least size of points.
    section_box: [Vec4; 2],
    sky: Vec4,
    pixels: Vec4,
    axes: [Vec4; 3],
    camera: Vec4,
    tile: Vec4,
}

impl Globals {
    /// The target shows `area` of the view. World positions on the GPU are measured from `origin`.
    pub fn new(view: &View, area: PixelRect, origin: DVec3, sky: UpAxis) -> Self {
        let (camera, forward) = (view.camera(), view.axes()[2]);
        let eye =
            if camera.is_orthographic() { (-forward).extend(0.0) } else { (camera.eye - origin).extend(1.0) };
        let (section, section_box) = match view.cut().map(|cut| (cut, cut.shape)) {
            Some((_, CutShape::Box { min, max })) => (None, [min - origin, max - origin]),
            other => (other.map(|(cut, _)| cut.planes()[0]), [DVec3::splat(-1e30), DVec3::splat(1e30)]),
        };
        let clip_per_pixel = 2.0 / area.size().as_dvec2();
        let clip_from_world = view.clip_from_world(origin);
        let depth_row = clip_from_world.row(2);
        let depth_rate = if camera.is_orthographic() { depth_row.truncate().length() } else { 1.0 };
        let plane_depth = if camera.is_orthographic() { 1.0 / depth_rate } else { depth_row.w };
        let (corner, whole) = (area.min.as_vec2(), view.size().as_vec2());
        Self {
            clip_from_world: (crop(view, area) * clip_from_world).as_mat4(),
            eye: eye.as_vec4(),
            section: section.map_or(DVec4::W, |plane| plane.normal.extend(plane.side(origin))).as_vec4(),
            section_box: section_box.map(|corner| corner.extend(view.point_size()).as_vec4()),
            sky: sky.unit().extend(camera.height_at(1.0) * depth_rate).as_vec4(),
            pixels: clip_per_pixel.extend(view.scale_factor()).extend(view.pixel_size_at(1.0)).as_vec4(),
            axes: view.axes().map(|axis| axis.extend(0.0).as_vec4()),
            camera: (camera.eye - origin).extend(plane_depth).as_vec4(),
            tile: (corner, whole).into(),
        }
    }
}

/// Takes the part of clip space that shows in `area` to the whole of it.
fn crop(view: &View, area: PixelRect) -> DMat4 {
    let (whole, part) = (view.size().as_dvec2(), area.size().as_dvec2());
    let shift = (whole - part - 2.0 * area.min.as_dvec2()) / part * DVec2::new(1.0, -1.0);
    DMat4::from_translation(shift.extend(0.0)) * DMat4::from_scale((whole / part).extend(1.0))
}
