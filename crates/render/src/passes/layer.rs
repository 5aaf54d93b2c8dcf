//! Lays an outline and some markers over a picture, against the depth of the scene.

use pluck_model::asset::Primitive;
use pluck_model::camera::PixelRect;
use pluck_scene::scene::NodeId;

use super::composite;
use super::lines::{self, DepthMode, Sketch};
use super::mesh::{Purpose, Recorder, cut};
use super::outline::{self, OutlineStyle};
use super::outlined::{MOST_REDRAWN, Outlined};
use crate::recording::Recording;
use crate::stage::Stage;
use crate::targets::{Target, Targets, scissor};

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

impl Layer<'_> {
    pub fn lay(
        &self,
        recording: &mut Recording,
        stage: &Stage,
        targets: &Targets,
        [source, target]: [Target; 2],
    ) {
        let area = self.mask(recording, stage, targets);
        let mut pass = targets.overlay_pass(&mut recording.encoder, "overlays", target, true);
        composite::copy(&mut pass, stage, &targets.get(source));
        if let Some(area) = area {
            outline::draw(&mut pass, stage, targets, self.style, area);
        }
        pass.set_bind_group(0, stage.view_bindings, &[]);
        for &(sketch, depth_mode) in &self.sketches {
            lines::draw(&mut pass, stage, sketch, depth_mode);
        }
    }

    /// Draws the mask of the layer's objects, and returns the area that their outline covers, if any.
    fn mask(&self, recording: &mut Recording, stage: &Stage, targets: &Targets) -> Option<PixelRect> {
        let (&Self { nodes, outlined, picture, .. }, &Stage { scene, mirror, .. }) = (self, stage);
        let most_redrawn =
            if picture == PictureContent::LevelsOfDetail { MOST_REDRAWN / 10 } else { MOST_REDRAWN };
        // Each point before an object would be a hole in it, and get an outline of its own. So among
        // points only whole silhouettes count, which the picture can't tell.
        let has_cloud = mirror.shows_a_cloud();
        let is_redrawn = outlined.primitives <= most_redrawn
            || picture == PictureContent::NoSolids
            || (has_cloud && picture == PictureContent::Everything);
        if has_cloud && !is_redrawn {
            return None;
        }
        let redraws_glass = picture == PictureContent::Everything && mirror.materials.has_glass();
        let mut draws =
            if is_redrawn || redraws_glass { mirror.draws_of(nodes, &stage.frustum()) } else { Vec::new() };
        draws.retain(|draw| is_redrawn || mirror.is_glass(draw.style));
        draws.retain(|draw| !has_cloud || draw.style.primitive != Primitive::Point);
        if nodes.is_empty() || (is_redrawn && draws.is_empty() && stage.cut.is_none()) {
            return None;
        }

        let area = stage.area_of(if nodes.len() > 1000 { scene.bounds() } else { scene.bounds_of(nodes) })?;
        recording.draw(&draws, |encoder, portion| {
            let mut pass = targets.overlay_pass(encoder, "silhouette", Target::Mask, portion.is_first);
            pass.set_bind_group(0, stage.view_bindings, &[]);
            pass.set_stencil_reference(1);
            Recorder::new(stage, Purpose::Silhouette).draw(&mut pass, portion.draws);
            if !portion.is_last {
                return;
            }
            for &node in nodes.iter().filter(|_| is_redrawn && stage.cut.is_some()) {
                cut::label_fills(&mut pass, stage, Purpose::Silhouette, Some(node));
            }
            scissor(&mut pass, area);
            if is_redrawn || !draws.is_empty() {
                outline::mark(&mut pass, stage);
            }
            // A level of detail may cover the very surface that it stands for.
            if !has_cloud && (!is_redrawn || picture == PictureContent::LevelsOfDetail) {
                outlined.mark(&mut pass, stage, targets, nodes);
            }
        });
        Some(area)
    }
}
