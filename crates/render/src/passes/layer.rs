//! Lays an outline and some markers over a picture, against the depth of the scene.

use pluck_core::camera::PixelRect;
use pluck_core::scene::NodeId;

use super::composite::CopyPass;
use super::lines::{LinePass, Showing, Sketch};
use super::mesh::{MeshPass, Purpose};
use super::outline::{OutlinePass, OutlineStyle};
use crate::Gpu;
use crate::layouts::Layouts;
use crate::stage::Stage;
use crate::targets::{CLEAR, Target, Targets};

pub(crate) struct Layer<'a> {
    pub outlined: &'a [NodeId],
    pub style: OutlineStyle,
    pub sketches: Vec<(&'a Sketch, Showing)>,
}

pub(crate) struct LayerPasses {
    pub lines: LinePass,
    pub copy: CopyPass,
    outline: Option<OutlinePass>,
}

impl LayerPasses {
    pub fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        Self { lines: LinePass::new(gpu, layouts), copy: CopyPass::default(), outline: None }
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
        let area = self.mask(encoder, stage, targets, meshes, layer.outlined);
        let mut pass = targets.overlay_pass(encoder, "overlays", &targets.get(target), CLEAR);
        self.copy.draw(&mut pass, stage, &targets.get(source));
        if let Some((area, outline)) = area.zip(self.outline.as_ref()) {
            let mask = layouts.bind_source(gpu, &targets.get(Target::Mask));
            let style = layouts.bind_uniform(gpu, "outline", &layer.style.uniform(view));
            let whole = PixelRect { min: glam::IVec2::ZERO, max: targets.size.as_ivec2() - 1 };
            outline.draw(&mut pass, [&mask, &style], area, whole);
        }
        pass.set_bind_group(0, view_bindings, &[]);
        layer.sketches.into_iter().for_each(|(sketch, showing)| self.lines.draw(&mut pass, sketch, showing));
    }

    /// Draws the mask of `nodes`, and returns the area that their outline covers, if any.
    fn mask(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        stage: &Stage,
        targets: &Targets,
        meshes: &mut MeshPass,
        nodes: &[NodeId],
    ) -> Option<PixelRect> {
        let &Stage { gpu, layouts, scene, mirror, view_bindings, .. } = stage;
        let draws = mirror.draws_of(nodes, &stage.frustum());
        let area =
            stage.area_of(scene.bounds_of(nodes)).filter(|_| !draws.is_empty() || stage.cut.is_some())?;
        let mut pass = targets.overlay_pass(encoder, "silhouette", &targets.get(Target::Mask), CLEAR);
        pass.set_bind_group(0, view_bindings, &[]);
        pass.set_stencil_reference(1);
        meshes.recorder(stage, Purpose::Silhouette).draw(&mut pass, &draws);
        for &node in nodes.iter().filter(|_| stage.cut.is_some()) {
            meshes.cut.label_fills(&mut pass, stage, Purpose::Silhouette, Some(node));
        }
        self.outline.get_or_insert_with(|| OutlinePass::new(gpu, layouts)).mark(&mut pass, area);
        Some(area)
    }
}
