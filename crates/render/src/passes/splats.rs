//! Lights the boxes and points that the CPU has drawn, and puts them among the solid surfaces.

use super::mesh::{Look, Purpose, color_targets};
use super::pipeline::{COMMON, IN_FRONT, PipelineSpec, SCREEN, constants, depth_test};
use crate::lighting;
use crate::mirror::Splats;
use crate::stage::Stage;
use crate::targets::{Target, Targets};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct SplatLook {
    pub look: Look,
    /// Whether the exact picture has shadows or occlusion, whose darkness they should share.
    pub is_occluded: bool,
}

/// The pass must be one of the solid scene's, with its view and its light bound.
pub(crate) fn draw(
    pass: &mut wgpu::RenderPass,
    stage: &Stage,
    targets: &Targets,
    splats: &Splats,
    look: SplatLook,
) {
    let Some(pipeline) = stage.pipeline(("splats", look), || spec(stage, look)) else { return };
    let (&Stage { gpu, layouts, .. }, image) = (stage, targets.get(Target::Splats));
    debug_assert_eq!(splats.size, targets.size);
    gpu.write_rows(image.texture(), 0, 0, &splats.texels);
    let texels = gpu.bind("splats", &layouts.integers, [wgpu::BindingResource::TextureView(&image)]);
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(1, &texels, &[]);
    pass.draw(0..3, 0..1);
}

fn spec(&Stage { gpu, layouts, .. }: &Stage, SplatLook { look, is_occluded }: SplatLook) -> PipelineSpec {
    let sources = [COMMON, SCREEN, lighting::SHADER, include_str!("splats.wgsl")];
    let switches = [
        ("LIT", matches!(look, Look::Material | Look::Clay | Look::ObjectColor)),
        ("OCCLUSION", is_occluded),
        ("CLAY", look == Look::Clay),
        ("OBJECT_COLOR", matches!(look, Look::ObjectColor | Look::FlatObjectColor)),
        ("X_RAY", look == Look::XRay),
    ];
    let groups = [Some(&layouts.view), Some(&layouts.integers), None, Some(&layouts.lighting)];
    PipelineSpec {
        constants: constants(&switches),
        targets: color_targets(Purpose::Solid),
        depth_stencil: Some(depth_test(gpu, IN_FRONT, true)),
        ..PipelineSpec::new(gpu, &sources, ("cover_screen", "splat_fragment")).binding(&groups)
    }
}
