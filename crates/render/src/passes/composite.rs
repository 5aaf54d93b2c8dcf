//! Copies the kept picture under the overlays, and smooths edges that have no samples.

use super::pipeline::{PipelineSpec, SCREEN};
use super::screen::{Input, ScreenDraw};
use crate::stage::Stage;
use crate::targets;

pub(crate) fn copy(
    pass: &mut wgpu::RenderPass,
    stage @ &Stage { gpu, layouts, .. }: &Stage,
    source: &wgpu::TextureView,
) {
    let spec = || {
        let sources = [SCREEN, include_str!("composite.wgsl")];
        let spec = PipelineSpec::new(gpu, &sources, ("cover_screen", "copy_fragment"));
        PipelineSpec { targets: vec![targets::COLOR.into()], ..spec }.binding(&[None, Some(&layouts.source)])
    };
    let Some(pipeline) = stage.pipeline("copy", spec) else { return };
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(1, &layouts.bind_source(gpu, source), &[]);
    pass.draw(0..3, 0..1);
}

/// With the optical depth of glass, only the pixels at glass are filtered.
pub(crate) fn smooth(
    encoder: &mut wgpu::CommandEncoder,
    stage: &Stage,
    [source, target]: [&wgpu::TextureView; 2],
    only_glass: Option<&wgpu::TextureView>,
) {
    let glass = only_glass.unwrap_or(&stage.layouts.blank);
    let inputs = [Input::Filtered(source), Input::Sampler, Input::Filtered(glass)];
    let draw = ScreenDraw::new(&[include_str!("smooth.wgsl")], "smooth_fragment", &inputs);
    ScreenDraw { switches: &[("ONLY_GLASS", only_glass.is_some())], ..draw }.draw(encoder, stage, target);
}
