//! Shows the renderer's offscreen picture in egui, whose own pass has no depth or stencil.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use egui::{Color32, Painter, Rect, pos2};
use pluck_core::camera::View;
use pluck_core::scene::Scene;
use pluck_render::{Frame, Gpu, GpuError, Renderer};

use crate::theme;

const UNFINISHED: u64 = u64::MAX;

pub struct Surface {
    pub renderer: Renderer,
    graphics: egui_wgpu::RenderState,
    shown: Option<(wgpu::TextureView, egui::TextureId)>,
    has_failed: bool,
    /// From the start of the last shaded frame until the GPU was seen to finish it.
    frame_micros: Arc<AtomicU64>,
    frame_time: Duration,
}

impl Surface {
    pub fn new(graphics: &egui_wgpu::RenderState) -> Self {
        let gpu = Gpu::new(&graphics.adapter, graphics.device.clone(), graphics.queue.clone());
        Self {
            renderer: Renderer::new(gpu),
            graphics: graphics.clone(),
            shown: None,
            has_failed: false,
            frame_micros: Arc::default(),
            frame_time: Duration::ZERO,
        }
    }

    pub fn take_failure(&mut self) -> Option<GpuError> {
        let failure = self.renderer.gpu().failure().filter(|_| !self.has_failed)?.clone();
        self.has_failed = true;
        // Letting go of the scene's buffers leaves egui the memory to show a message.
        self.renderer = Renderer::new(self.renderer.gpu().clone());
        self.shown.take().inspect(|(_, id)| self.graphics.renderer.write().free_texture(id));
        Some(failure)
    }

    pub fn paint(&mut self, painter: &Painter, rect: Rect, scene: &Scene, view: &View, frame: &Frame) {
        let (start, passes) = (Instant::now(), self.renderer.work().scene_passes);
        let picture = (!self.has_failed).then(|| self.renderer.draw(scene, view, frame).clone());
        // After a failure the texture may be invalid, and would take egui's whole frame with it.
        let Some(picture) = picture.filter(|_| self.renderer.gpu().failure().is_none()) else {
            painter.rect_filled(rect, 0, theme::VIEWPORT);
            return if self.has_failed {
            } else {
                painter.ctx().request_repaint()
            };
        };
        if self.renderer.work().scene_passes != passes {
            let micros = self.frame_micros.clone();
            micros.store(UNFINISHED, Ordering::Relaxed);
            self.graphics.queue.on_submitted_work_done(move || {
                micros.store(start.elapsed().as_micros() as u64, Ordering::Relaxed)
            });
        }
        let (device, filter) = (&self.graphics.device, wgpu::FilterMode::Nearest);
        let id = match &self.shown {
            Some((old, id)) if *old == picture => *id,
            Some((_, id)) => {
                self.graphics
                    .renderer
                    .write()
                    .update_egui_texture_from_wgpu_texture(device, &picture, filter, *id);
                *id
            }
            None => self.graphics.renderer.write().register_native_texture(device, &picture, filter),
        };
        self.shown = Some((picture, id));
        painter.image(id, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    }

    /// Keeps the window awake until the last frame's time is known.
    pub fn frame_time(&mut self, context: &egui::Context) -> Duration {
        _ = self.graphics.device.poll(wgpu::PollType::Poll);
        match self.frame_micros.load(Ordering::Relaxed) {
            UNFINISHED if !self.has_failed => context.request_repaint(),
            UNFINISHED => {}
            micros => self.frame_time = Duration::from_micros(micros),
        }
        self.frame_time
    }
}
