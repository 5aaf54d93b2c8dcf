//! Lays an outline and some markers over a picture, against the depth of the scene.

use pluck_model::camera::PixelRect;
use pluck_scene::scene::NodeId;

use super::composite::CopyPass;
use super::lines::{DepthMode, LinePass, Sketch};
use super::mesh::{MeshPass, Purpose};
use super::outline::{OutlinePass, OutlineStyle};
use super::outlined::{MOST_REDRAWN, Outlined, OutlinedPass};
use crate::Gpu;
use crate::layouts::Layouts;
use crate::stage::Stage;
use crate::targets::{CLEAR, Target, Targets, scissor};

pub(crate) struct Layer<'a> {
    /// Those that get the outline.
    pub nodes: &'a [NodeId],
    pub outlined: &'a Outlined,
    pub picture: PictureContent,
    pub style: OutlineStyle,
    pub sketches: Vec<(&'a Sketch, DepthMode)>,
}

/// What the picture under a layer holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PictureContent {
    Everything,
    LevelsOfDetail,
    /// All is see-through, so no slots are left to find an outline from.
    NoSolids,
}

pub(crate) struct LayerPasses {
    pub lines: LinePass,
    pub copy: CopyPass,
    outline: Option<OutlinePass>,
    outlined: OutlinedPass,
}

impl LayerPasses {
    pub fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        Self {
            lines: LinePass::new(gpu, layouts),
            copy: CopyPass::default(),
            outline: None,
            outlined: OutlinedPass::default(),
        }
    }

    pub fn lay(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        stage: &Stage,
        targets: &Targets,
        meshes: &mut MeshPass,
        layer: Layer,
        [source, target]: [Target; 2],
    ) {
        let &Stage { gpu, layouts, view, view_bindings, .. } = stage;
        let area = self.mask(encoder, stage, targets, meshes, &layer);
        let mut pass = targets.overlay_pass(encoder, "overlays", &targets.get(target), CLEAR);
        self.copy.draw(&mut pass, stage, &targets.get(source));
        if let Some((area, outline)) = area.zip(self.outline.as_ref()) {
            let mask = layouts.bind_source(gpu, &targets.get(Target::Mask));
            let style = layouts.bind_uniform(gpu, "outline", &layer.style.uniform(view));
            let whole = PixelRect { min: glam::IVec2::ZERO, max: targets.size.as_ivec2() - 1 };
            outline.draw(&mut pass, [&mask, &style], area, whole);
        }
        pass.set_bind_group(0, view_bindings, &[]);
        for (sketch, depth_mode) in layer.sketches {
            self.lines.draw(&mut pass, sketch, depth_mode);
        }
    }

    /// Draws the mask of the layer's objects, and returns the area that their outline covers, if any.
    fn mask(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        stage: &Stage,
        targets: &Targets,
        meshes: &mut MeshPass,
        &Layer { nodes, outlined, picture, .. }: &Layer,
    ) -> Option<PixelRect> {
        let &Stage { gpu, layouts, scene, mirror, view_bindings, .. } = stage;
        let most_redrawn =
            if picture == PictureContent::LevelsOfDetail { MOST_REDRAWN / 10 } else { MOST_REDRAWN };
        let is_redrawn = outlined.primitives <= most_redrawn || picture == PictureContent::NoSolids;
        let redraws_glass = picture == PictureContent::Everything && mirror.materials.has_glass();
        let mut draws =
            if is_redrawn || redraws_glass { mirror.draws_of(nodes, &stage.frustum()) } else { Vec::new() };
        draws.retain(|draw| is_redrawn || mirror.is_glass(draw.style));
        if nodes.is_empty() || (is_redrawn && draws.is_empty() && stage.cut.is_none()) {
            return None;
        }

        let area = stage.area_of(if nodes.len() > 1000 { scene.bounds() } else { scene.bounds_of(nodes) })?;
        let mut pass = targets.overlay_pass(encoder, "silhouette", &targets.get(Target::Mask), CLEAR);
        pass.set_bind_group(0, view_bindings, &[]);
        pass.set_stencil_reference(1);
        meshes.recorder(stage, Purpose::Silhouette).draw(&mut pass, &draws);
        for &node in nodes.iter().filter(|_| is_redrawn && stage.cut.is_some()) {
            meshes.cut.label_fills(&mut pass, stage, Purpose::Silhouette, Some(node));
        }
        scissor(&mut pass, area);
        let outline = self.outline.get_or_insert_with(|| OutlinePass::new(gpu, layouts));
        if is_redrawn || !draws.is_empty() {
            outline.mark(&mut pass);
        }
        // A level of detail may cover the very surface that it stands for.
        if !is_redrawn || picture == PictureContent::LevelsOfDetail {
            self.outlined.mark(&mut pass, stage, targets, outlined, nodes);
        }
        Some(area)
    }
}
