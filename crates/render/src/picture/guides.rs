//! What is drawn over the finished scene and changes only with it: the grid, and lines on and round objects.

use super::Painter;
use super::painter::{VolumesKey, WireframeKey};
use crate::mirror::Draw;
use crate::passes::lines::{self, DepthMode};
use crate::passes::mesh::{Purpose, Recorder, cut};
use crate::passes::{composite, exact_edges, grid, markers, wireframe};
use crate::recording::Recording;
use crate::stage::Stage;
use crate::targets::{Target, Targets};
use crate::{DrawingProblem, Frame, Overlay, Overlays, ViewMode};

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
    pub fn draw(&self, recording: &mut Recording, painter: &mut Painter, source: Target) {
        let (stage, mut backs) = (self.stage, &[][..]);
        if self.frame.overlays.contains(Overlay::Backfaces) {
            backs = stage.mirror.split_at_glass(self.draws).0;
        }
        recording.draw(backs, |encoder, portion| {
            let copies = portion.is_first && source != Target::Shaded;
            let mut pass = self.targets.overlay_pass(encoder, "guides", Target::Shaded, copies);
            if copies {
                composite::copy(&mut pass, stage, &self.targets.get(source));
            }
            pass.set_bind_group(0, stage.view_bindings, &[]);
            Recorder::new(stage, Purpose::BackFaces).draw(&mut pass, portion.draws);
            if portion.is_last {
                self.draw_lines(&mut pass, painter);
            }
        });
    }

    fn draw_lines(&self, pass: &mut wgpu::RenderPass, painter: &mut Painter) {
        let (stage @ &Stage { gpu, scene, view, mirror, .. }, frame) = (self.stage, self.frame);
        if let Some(ground) = frame.ground {
            grid::draw(pass, stage, frame, ground);
        }
        if !self.is_reduced {
            self.draw_overlays(pass, painter);
        }
        cut::draw_lines(pass, stage, frame.background.is_dark());
        lines::draw(pass, stage, &markers::guides(gpu, mirror, scene, view, frame), DepthMode::InFront);
        // A file of only clips has nothing else to show.
        if frame.overlays.contains(Overlay::Skeleton) || scene.totals().objects == 0 {
            let bones = painter.bones.get(scene.outline_revision(), || scene.bones());
            lines::draw(pass, stage, &markers::skeleton(gpu, mirror, scene, bones), DepthMode::Everywhere);
        }
    }

    fn draw_overlays(&self, pass: &mut wgpu::RenderPass, painter: &mut Painter) {
        let (&Stage { gpu, scene, mirror, .. }, frame) = (self.stage, self.frame);
        let layout = mirror.shapes_revision();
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
            painter.work.wireframe_bytes = edges.bytes();
            if frame.mode == ViewMode::Wireframe {
                lines::draw(pass, self.stage, edges, DepthMode::BehindAndCut);
            }
            lines::draw(pass, self.stage, edges, DepthMode::InFrontAndCut);
        }
        let key = (frame.contours && color.is_none())
            .then_some([mirror.layout_revision, mirror.membership_revision]);
        if let Some(edges) = painter.exact_edges.get_if(key, || exact_edges::sketch(gpu, mirror)) {
            lines::draw(pass, self.stage, edges, DepthMode::InFrontAndCut);
        }
        let key = frame.overlays.contains(Overlay::Normals).then_some(layout);
        if let Some(normals) = painter.normals.get_if(key, || markers::all_normals(gpu, mirror)) {
            lines::draw(pass, self.stage, normals, DepthMode::InFrontAndCut);
        }
        let key = frame.colliders.then(|| (scene.revision(), mirror.origin));
        if let Some(colliders) = painter.colliders.get_if(key, || markers::colliders(gpu, mirror, scene)) {
            lines::draw(pass, self.stage, colliders, DepthMode::BehindAndCut);
            lines::draw(pass, self.stage, colliders, DepthMode::InFrontAndCut);
        }
        let is_volume = |overlay: &Overlay| matches!(overlay, Overlay::Octree | Overlay::Aabb | Overlay::Obb);
        let overlays: Overlays = frame.overlays.iter().filter(is_volume).collect();
        let key = VolumesKey { revision: scene.revision(), origin: mirror.origin, overlays };
        let volumes = painter.volumes.get(key, || markers::volumes(gpu, mirror, scene, overlays));
        lines::draw(pass, self.stage, volumes, DepthMode::InFront);
    }

    fn wireframe_color(&self) -> Option<[u8; 4]> {
        match self.frame.mode {
            ViewMode::Wireframe if self.frame.background.is_dark() => Some([214, 222, 234, 220]),
            ViewMode::Wireframe => Some([16, 18, 22, 230]),
            _ => self.frame.overlays.contains(Overlay::Wireframe).then_some([16, 18, 22, 170]),
        }
    }
}
