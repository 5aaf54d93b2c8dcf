//! The ground grid: one square under the camera's target, with lines worked out per pixel.
//!
//! Its spacing is the step times a power of ten that follows the zoom, and one level fades as the next arrives.

use glam::{DVec2, DVec3, Vec4};
use pluck_model::camera::View;
use pluck_model::geometry::Axis;

use super::pipeline::{COMMON, IN_FRONT, PipelineSpec, depth_test};
use crate::color::rgba;
use crate::stage::Stage;
use crate::{AXIS_COLORS, Frame};

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Uniform {
    center: Vec4,
    sides: [Vec4; 2],
    cells: Vec4,
    origin: Vec4,
    colors: [Vec4; 2],
}

pub(crate) fn draw(pass: &mut wgpu::RenderPass, stage: &Stage, frame: &Frame, ground: f64) {
    let &Stage { gpu, layouts, view, mirror, .. } = stage;
    let spec = || PipelineSpec {
        topology: wgpu::PrimitiveTopology::TriangleStrip,
        depth_stencil: Some(depth_test(gpu, IN_FRONT, false)),
        ..PipelineSpec::new(gpu, &[COMMON, include_str!("grid.wgsl")], ("grid_vertex", "grid_fragment"))
            .binding(&[Some(&layouts.view), Some(&layouts.uniform)])
    };
    let Some(pipeline) = stage.pipeline("grid", spec) else { return };
    let uniform = placement(view, mirror.origin, frame, ground);
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(1, &layouts.bind_uniform(gpu, "grid", &uniform), &[]);
    pass.draw(0..4, 0..1);
}

fn placement(view: &View, origin: DVec3, frame: &Frame, ground: f64) -> Uniform {
    let camera = view.camera();
    // Seen edge on, the ground would vanish, so a straight orthographic view gets a backdrop.
    let faced = Axis::ALL
        .into_iter()
        .find(|axis| camera.is_orthographic() && axis.unit().dot(view.axes()[2]).abs() > 0.9999);
    let normal = faced.unwrap_or(frame.up.axis()).index();
    let sides = [(normal + 1) % 3, (normal + 2) % 3];
    let mut center = camera.target;
    if faced.is_none() {
        center[normal] = ground;
    }
    let extent = camera.height_at(camera.focus_distance().max((camera.eye[normal] - center[normal]).abs()));
    let step = frame.grid_step.unwrap_or(1.0);
    let least_level = if frame.grid_step.is_some() { 0.0 } else { f64::MIN };
    let level = (extent / 8.0 / step).log10().max(least_level);
    let cell = step * 10_f64.powf(level.floor());
    let radius = extent * 3.0;
    let in_cells = DVec2::from(sides.map(|axis| center[axis])) / cell;
    let coarse_line = (in_cells / 100.0).round() * 100.0;
    // A floor at the grid's own height must cover it.
    let depth_scale = match faced {
        Some(_) => 1e-3,
        None if camera.is_orthographic() => 0.9999,
        None => 0.998,
    };
    let brightness = if frame.background.is_dark() { 0.84 } else { 0.1 };
    Uniform {
        center: (center - origin).extend(1.0).as_vec4(),
        sides: sides.map(|axis| (DVec3::AXES[axis] * radius).extend(0.0).as_vec4()),
        cells: (in_cells - coarse_line).extend(radius / cell).extend(1.0 - (level - level.floor())).as_vec4(),
        origin: (-coarse_line).extend(depth_scale).extend(brightness).as_vec4(),
        colors: sides.map(|axis| rgba(AXIS_COLORS[axis], 0.7)),
    }
}
