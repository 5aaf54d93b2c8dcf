//! Picking on the GPU: the stencil pass for one pixel, and the id pass for a region.
//!
//! Both draw into a target no larger than the pixels wanted, with the picture's own projection and
//! its viewport shifted. So edges, lines and ties in depth fall exactly as they do in the picture.

mod ids;
mod stencil;

pub use ids::IdImage;
pub(crate) use ids::render_ids;
pub use stencil::Picked;
pub(crate) use stencil::StencilPass;

use pluck_model::camera::{PixelRect, View};

fn shift_viewport(pass: &mut wgpu::RenderPass, view: &View, crop: PixelRect) {
    let (corner, size) = (-crop.min, view.size().as_vec2());
    pass.set_viewport(corner.x as f32, corner.y as f32, size.x, size.y, 0.0, 1.0);
}
