//! The calls for a window whose adapter can't draw the exact picture in every frame.

use pluck_model::camera::View;
use pluck_scene::scene::Scene;

use super::{MAX_RETRIES, Renderer};
use crate::mirror::Lod;
use crate::picture::Effort;
use crate::resident::{Resident, Subject, TextureWait};
use crate::{Detail, Frame, Gpu};

impl Renderer {
    /// Draws quickly, for a camera or an object that moves: a [draft](Frame::is_draft) without shadows or
    /// occlusion, and within `detail`. The texture has the draft's size, and may differ from call to call.
    ///
    /// Levels of detail are built on other threads once a draft needs them. Until they have come, large
    /// meshes are drawn in full.
    pub fn draw_draft(
        &mut self,
        scene: &Scene,
        view: &View,
        frame: &Frame,
        detail: Detail,
    ) -> &wgpu::TextureView {
        let frame = Frame { is_draft: true, ..frame.clone() };
        let budget = detail.is_too_little_for(scene).then_some(detail.primitives);
        _ = self.try_to_draw(scene, &detail.view_of_a_draft(scene, view), &frame, Effort::Draft(budget));
        self.output()
    }

    /// Goes on with the picture that [`Self::draw`] would give, by one slice. Until that is whole, it gives
    /// a draft, and [`Self::wants_another_frame`].
    pub fn refine(
        &mut self,
        scene: &Scene,
        view: &View,
        frame: &Frame,
        detail: Detail,
    ) -> &wgpu::TextureView {
        // Each try at drawing uploads a batch of new objects, and a frame has time for only one.
        if self.is_uploading() {
            self.draw_draft(scene, view, frame, detail);
            self.is_refining = self.failures_in_a_row < MAX_RETRIES;
            return self.output();
        }
        _ = self.try_to_draw(scene, view, frame, Effort::InSlices(detail.slice.max(1024)));
        if self.is_refining && !(self.is_uploading() && self.output.is_some()) {
            // A draft that succeeds says nothing of whether the slices will.
            let failures = self.failures_in_a_row;
            self.draw_draft(scene, view, frame, detail);
            self.failures_in_a_row = self.failures_in_a_row.max(failures);
            self.is_refining = self.failures_in_a_row < MAX_RETRIES;
        }
        self.output()
    }

    /// As [`Self::prepare`], with the levels of detail that a first draft within `detail` needs. For a huge mesh that
    /// is a rough one, and the rest are built on other threads from here on.
    pub fn prepare_drafts(&mut self, scene: &Scene, view: &View, detail: Detail) {
        if !detail.is_too_little_for(scene) {
            return self.prepare(scene, view);
        }
        self.with_lod(|lod, _| lod.start_early(scene));
        _ = self.update(Subject { needs_lod: true, ..self.subject(scene, view) }, TextureWait::Skip);
        self.with_lod(Lod::wait_for_rough_levels);
    }

    /// Blocks until the levels of detail that drafts have asked for are built.
    pub fn wait_for_levels_of_detail(&mut self) {
        self.with_lod(Lod::wait_for_all_levels);
    }

    fn with_lod(&mut self, task: impl FnOnce(&mut Lod, &Gpu)) {
        let gpu = &self.gpu;
        let result = gpu.attempt(|| {
            let resident = self.resident.get_or_insert_with(|| Resident::new(gpu, self.texture_budget));
            task(&mut resident.lod, gpu);
        });
        if let Err(error) = result {
            self.lose_resident(&error);
        }
    }
}
