//! Shows the renderer's offscreen picture in egui, whose own pass has no depth or stencil.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use egui::{Painter, Rect};
use pluck_core::camera::View;
use pluck_core::scene::{Revision, Scene};
use pluck_render::{Frame, Gpu, Renderer};

use super::pace::{Moment, Pace, Plan};
use crate::theme;
use crate::widgets::large_shapes;

const UNFINISHED: u64 = u64::MAX;
/// Making or removing this many nodes is one frame's work, and following that on the GPU is the next one's.
const MANY_NODES: usize = 20_000;

pub struct Surface {
    pub renderer: Renderer,
    /// It leaves the open scene on the GPU, in case the opening is cancelled.
    previewer: Option<Renderer>,
    graphics: egui_wgpu::RenderState,
    pace: Pace,
    /// From the start of the last shaded frame until the GPU was seen to finish it.
    frame_micros: Arc<AtomicU64>,
    frame_time: Duration,
    shown: Option<Shown>,
}

/// The last picture, and the state of the scene in it.
struct Shown {
    picture: wgpu::TextureView,
    revision: Revision,
    outline: Revision,
    /// Whether it has stood in for a newer one.
    is_outdated: bool,
}

impl Surface {
    pub fn new(graphics: &egui_wgpu::RenderState) -> Self {
        Self::on(Gpu::new(&graphics.adapter, graphics.device.clone(), graphics.queue.clone()), graphics)
    }

    /// For a second scene.
    pub fn another(&self) -> Self {
        Self::on(self.renderer.gpu().clone(), &self.graphics)
    }

    fn on(gpu: Gpu, graphics: &egui_wgpu::RenderState) -> Self {
        let pace = Pace::new(gpu.is_software());
        let mut renderer = Renderer::new(gpu);
        renderer.serve_a_window();
        Self {
            renderer,
            previewer: None,
            graphics: graphics.clone(),
            pace,
            frame_micros: Arc::default(),
            frame_time: Duration::ZERO,
            shown: None,
        }
    }

    /// For a new scene, which `renderer` may hold already.
    pub fn start_afresh(&mut self, renderer: Option<Renderer>) {
        self.renderer = renderer.unwrap_or_else(|| Renderer::new(self.renderer.gpu().clone()));
        self.renderer.serve_a_window();
        self.shown = None;
        self.pace = Pace::new(self.renderer.gpu().is_software());
    }

    /// Whether the exact picture shows.
    pub fn is_at_rest(&self) -> bool {
        let is_outdated = self.shown.as_ref().is_some_and(|shown| shown.is_outdated);
        self.pace.is_at_rest() && !self.renderer.wants_another_frame() && !is_outdated
    }

    /// Whether much has yet to reach the GPU. A pick would have to wait for all of it.
    pub fn is_far_behind(&self, scene: &Scene) -> bool {
        self.renderer.is_uploading() || self.has_missed_a_large_edit(scene)
    }

    fn has_missed_a_large_edit(&self, scene: &Scene) -> bool {
        let Some(shown) = &self.shown else { return false };
        let changed = scene.changes_since(shown.revision).map_or(0, <[_]>::len);
        shown.outline != scene.outline_revision() && changed >= MANY_NODES
    }

    pub fn paint_preview(
        &mut self,
        painter: &Painter,
        rect: Rect,
        scene: &Scene,
        view: &View,
        frame: &Frame,
    ) {
        let previewer = self.previewer.get_or_insert_with(|| Renderer::new(self.renderer.gpu().clone()));
        let picture = previewer.draw(scene, view, frame).clone();
        if !previewer.gpu().is_lost() {
            painter.add(large_shapes::picture(rect, picture, false));
        }
    }

    pub fn paint(&mut self, painter: &Painter, rect: Rect, scene: &Scene, view: &View, frame: Frame) {
        self.previewer = None;
        let (start, work, context) = (Instant::now(), self.renderer.work(), painter.ctx());
        if self.has_missed_a_large_edit(scene)
            && let Some(shown) = self.shown.as_mut().filter(|shown| !shown.is_outdated)
        {
            shown.is_outdated = true;
            context.request_repaint();
            return show(painter, rect, shown.picture.clone(), view);
        }
        let is_loading = self.renderer.is_loading();
        let moment = Moment { context, scene, view, lighting: &frame.lighting, is_loading, work };
        let picture = match self.pace.plan(moment) {
            Plan::Exact => self.renderer.draw(scene, view, &frame).clone(),
            Plan::Draft(detail) => self.renderer.draw_draft(scene, view, &frame, detail).clone(),
            Plan::Refine(detail) => self.renderer.refine(scene, view, &frame, detail).clone(),
        };
        if self.renderer.wants_another_frame() || self.renderer.gpu().is_lost() {
            context.request_repaint();
        }
        // The texture may be invalid, and would take egui's whole frame with it.
        if self.renderer.gpu().is_lost() {
            painter.rect_filled(rect, 0, theme::VIEWPORT);
            return;
        }
        if self.renderer.work().scene_passes != work.scene_passes {
            let micros = self.frame_micros.clone();
            micros.store(UNFINISHED, Ordering::Relaxed);
            self.graphics.queue.on_submitted_work_done(move || {
                micros.store(start.elapsed().as_micros() as u64, Ordering::Relaxed)
            });
        }
        let (revision, outline) = (scene.revision(), scene.outline_revision());
        self.shown = Some(Shown { picture: picture.clone(), revision, outline, is_outdated: false });
        show(painter, rect, picture, view);
    }

    /// Keeps the window awake until the last frame's time is known.
    pub fn frame_time(&mut self, context: &egui::Context) -> Duration {
        _ = self.graphics.device.poll(wgpu::PollType::Poll);
        match self.frame_micros.load(Ordering::Relaxed) {
            UNFINISHED if !self.renderer.gpu().is_lost() => context.request_repaint(),
            UNFINISHED => {}
            micros => self.frame_time = Duration::from_micros(micros),
        }
        self.frame_time
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        self.renderer.gpu().wait_for_pipelines();
    }
}

fn show(painter: &Painter, rect: Rect, picture: wgpu::TextureView, view: &View) {
    let is_stretched = picture.texture().width() != view.size().x;
    painter.add(large_shapes::picture(rect, picture, is_stretched));
}
