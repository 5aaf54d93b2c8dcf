//! What is drawn over the finished scene and changes only with it: the grid, and lines on and round objects.

use wgpu::LoadOp;

use super::Painter;
use super::painter::{VolumesKey, WireframeKey};
use crate::mirror::Draw;
use crate::passes::grid::{self, GridPass};
use crate::passes::lines::DepthMode;
use crate::passes::mesh::Purpose;
use crate::passes::{markers, wireframe};
use crate::stage::Stage;
use crate::targets::{CLEAR, Target, Targets};
use crate::{DrawingProblem, Frame, Overlay, Overlays, ViewMode, Work};

pub(super) struct Guides<'a> {
    pub stage: &'a Stage<'a>,
    pub frame: &'a Frame,
    pub targets: &'a Targets,
    pub draws: &'a [Draw],
    /// Whether to leave out the lines of which there are as many as faces or objects.
    pub is_reduced: bool,
}

impl Guides<'_> {
    /// Leaves `source` with the guides on it in [`Target::Shaded`].
    pub fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        painter: &mut Painter,
        source: Target,
        work: &mut Work,
    ) {
        let (stage @ &Stage { gpu, layouts, scene, view, mirror, .. }, frame) = (self.stage, self.frame);
        let load = if source == Target::Shaded { LoadOp::Load } else { CLEAR };
        let mut pass = self.targets.overlay_pass(encoder, "guides", &self.targets.get(Target::Shaded), load);
        if source != Target::Shaded {
            painter.layers.copy.draw(&mut pass, stage, &self.targets.get(source));
        }
        pass.set_bind_group(0, stage.view_bindings, &[]);
        if frame.overlays.contains(Overlay::Backfaces) {
            painter
                .meshes
                .recorder(stage, Purpose::BackFaces)
                .draw(&mut pass, mirror.split_at_glass(self.draws).0);
        }
        if let Some(ground) = frame.ground {
            let placement = grid::placement(view, mirror.origin, frame, ground);
            let grid = painter.grid.get_or_insert_with(|| GridPass::new(gpu, layouts));
            grid.draw(&mut pass, &layouts.bind_uniform(gpu, "grid", &placement));
        }

        if !self.is_reduced {
            self.draw_overlays(&mut pass, painter, work);
        }
        painter.meshes.cut.draw_lines(&mut pass, stage, frame.background.is_dark());
        painter.layers.lines.draw(
            &mut pass,
            &markers::guides(gpu, mirror, scene, view, frame),
            DepthMode::InFront,
        );
    }

    fn draw_overlays(&self, pass: &mut wgpu::RenderPass, painter: &mut Painter, work: &mut Work) {
        let (&Stage { gpu, scene, mirror, .. }, frame) = (self.stage, self.frame);
        let (layout, lines) = (mirror.layout_revision, &mut painter.layers.lines);
        let color = self.wireframe_color();
        let key = color.map(|color| WireframeKey { layout, membership: mirror.membership_revision, color });
        let make = || {
            let stride = wireframe::stride(mirror);
            if stride > 1 {
                painter.problems.push(DrawingProblem::WireframeThinned(stride));
            }
            wireframe::sketch(gpu, mirror, color.unwrap_or_default())
        };
        if let Some(edges) = painter.wireframe.get_if(key, make) {
            work.wireframe_bytes = edges.bytes();
            if frame.mode == ViewMode::Wireframe {
                lines.draw(pass, edges, DepthMode::BehindAndCut);
            }
            lines.draw(pass, edges, DepthMode::InFrontAndCut);
        }
        let key = frame.overlays.contains(Overlay::Normals).then_some(layout);
        if let Some(normals) = painter.normals.get_if(key, || markers::all_normals(gpu, mirror)) {
            lines.draw(pass, normals, DepthMode::InFrontAndCut);
        }
        let is_volume = |overlay: &Overlay| matches!(overlay, Overlay::Octree | Overlay::Aabb | Overlay::Obb);
        let overlays: Overlays = frame.overlays.iter().filter(is_volume).collect();
        let key = VolumesKey { revision: scene.revision(), origin: mirror.origin, overlays };
        let volumes = painter.volumes.get(key, || markers::volumes(gpu, mirror, scene, overlays));
        lines.draw(pass, volumes, DepthMode::InFront);
    }

    fn wireframe_color(&self) -> Option<[u8; 4]> {
        match self.frame.mode {
            ViewMode::Wireframe if self.frame.background.is_dark() => Some([214, 222, 234, 220]),
            ViewMode::Wireframe => Some([16, 18, 22, 230]),
            _ => self.frame.overlays.contains(Overlay::Wireframe).then_some([16, 18, 22, 170]),
        }
    }
}
