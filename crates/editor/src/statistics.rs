//! The statistics overlay, in the viewport and on a picture.

use std::time::Duration;

use egui::{Align2, FontId, Painter, Rect, vec2};
use pluck_core::text::grouped;
use pluck_render::{Gpu, Work};

use crate::theme;

/// The figures of the statistics overlay.
#[derive(Default)]
pub struct Statistics {
    pub frame_time: Duration,
    pub work: Work,
    /// Of the last pick.
    pub pick: Option<PickCost>,
}

#[derive(Clone, Copy)]
pub struct PickCost {
    pub time: Duration,
    pub candidates: usize,
}

impl Statistics {
    pub fn paint(&self, painter: &Painter, within: Rect, adapter: &str) {
        let millis = |time: Duration| format!("{:.2} ms", time.as_secs_f64() * 1000.0);
        let rows = [
            ("Frame", millis(self.frame_time)),
            ("Draws", grouped(self.work.draws)),
            ("Triangles", grouped(self.work.triangles)),
            ("Pick", self.pick.map_or("-".into(), |pick| millis(pick.time))),
            ("Candidates", self.pick.map_or("-".into(), |pick| grouped(pick.candidates))),
        ];
        let adapter = painter.layout(adapter.into(), FontId::proportional(11.0), theme::WEAK, 180.0);
        let plate = Rect::from_min_size(
            within.min + vec2(12.0, 12.0),
            vec2(200.0, 22.0 + 18.0 * rows.len() as f32 + adapter.size().y),
        );
        painter.rect_filled(plate, 6, theme::BAR.gamma_multiply(0.92));
        let mut line = plate.shrink2(vec2(10.0, 9.0));
        for (name, value) in rows {
            painter.text(line.left_top(), Align2::LEFT_TOP, name, FontId::proportional(13.0), theme::WEAK);
            painter.text(line.right_top(), Align2::RIGHT_TOP, value, FontId::monospace(12.5), theme::TEXT);
            line.min.y += 18.0;
        }
        painter.galley(line.min + vec2(0.0, 4.0), adapter, theme::WEAK);
    }

    /// Paints them onto a picture, without a window.
    pub fn stamp(&self, gpu: &Gpu, picture: &wgpu::TextureView) {
        let (device, queue, texture) = (gpu.device(), gpu.queue(), picture.texture());
        let context = egui::Context::default();
        theme::install(&context);
        let area =
            Rect::from_min_size(egui::Pos2::ZERO, vec2(texture.width() as f32, texture.height() as f32));
        let input = egui::RawInput { screen_rect: Some(area), ..Default::default() };
        let mut output = context.run_ui(input, |ui| self.paint(ui.painter(), area, gpu.name()));
        let shapes = context.tessellate(std::mem::take(&mut output.shapes), 1.0);

        let mut painter = egui_wgpu::Renderer::new(device, texture.format(), Default::default());
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| painter.update_texture(device, queue, id, delta));
        }
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [texture.width(), texture.height()],
            pixels_per_point: 1.0,
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        painter.update_buffers(device, queue, &mut encoder, &shapes, &screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("statistics"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: picture,
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            ..Default::default()
        });
        painter.render(&mut pass.forget_lifetime(), &shapes, &screen);
        queue.submit([encoder.finish()]);
    }
}
