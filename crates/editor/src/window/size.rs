//! Keeps the window on a small screen, and the whole interface in a small window.

use egui::Vec2;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::window::Window;

pub const USUAL: Vec2 = Vec2::new(1280.0, 760.0);
/// What the panels and bars need, in points. It is also the smallest window, in pixels.
const SMALLEST: Vec2 = Vec2::new(900.0, 560.0);
/// For a title bar and a task bar, in points.
const DECORATIONS: f32 = 76.0;
/// Each new scale has all letters drawn again, so a drag of the window's edge passes through few.
const SCALE_STEP: f32 = 0.125;

pub fn fit_to_screen(window: &Window) {
    // Wayland names a window's monitor, and gives it that one's scale, only once the window shows.
    let monitor = window.current_monitor().or_else(|| window.available_monitors().next());
    let scale = monitor.as_ref().map_or(window.scale_factor(), |monitor| monitor.scale_factor());
    let screen = monitor.map(|monitor| in_points(monitor.size(), scale)).filter(|size| size.min_elem() > 0.0);
    let room = screen.map_or(Vec2::INFINITY, |screen| screen - Vec2::Y * DECORATIONS);
    let logical = |points: Vec2| LogicalSize::new(points.x, points.y);
    window.set_min_inner_size(Some(logical((SMALLEST / scale as f32).min(room))));
    let size = in_points(window.inner_size(), window.scale_factor());
    if size.min(room) != size && !window.is_maximized() && window.fullscreen().is_none() {
        _ = window.request_inner_size(logical(size.min(room)));
    }
}

fn in_points(size: PhysicalSize<u32>, scale: f64) -> Vec2 {
    Vec2::new(size.width as f32, size.height as f32) / scale as f32
}

/// Draws the interface smaller where it would not fit, down to one pixel for each point.
#[derive(Default)]
pub struct Zoom {
    /// What was last set, in order to notice the user's keys.
    applied: Option<f32>,
}

impl Zoom {
    /// `wanted` is the user's own zoom.
    pub fn update(&mut self, context: &egui::Context, wanted: &mut Option<f32>) {
        let (now, scale) = (context.zoom_factor(), context.native_pixels_per_point().unwrap_or(1.0));
        let fit = share_that_fits(context.viewport_rect().size() * context.pixels_per_point(), scale);
        let wanted = wanted.get_or_insert(now);
        if self.applied.is_some_and(|applied| applied != now) {
            *wanted = now / fit;
        }
        let zoom = (*wanted * fit).clamp(0.2, 5.0);
        // egui takes a new zoom on in the next pass.
        self.applied = Some(zoom);
        if zoom != now {
            context.set_zoom_factor(zoom);
        }
    }
}

fn share_that_fits(pixels: Vec2, scale: f32) -> f32 {
    let largest = ((pixels.round() / SMALLEST).min_elem() / SCALE_STEP).floor() * SCALE_STEP;
    (largest.max(1.0) / scale).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_window_that_is_too_small_for_its_scale_is_zoomed_out() {
        let share = |width, height, scale| share_that_fits(Vec2::new(width, height), scale);
        assert_eq!(share(2560.0, 1520.0, 2.0), 1.0);
        assert_eq!(share(1366.0, 690.0, 2.0), 1.125 / 2.0);
        assert_eq!(
            [share(700.0, 400.0, 2.0), share(700.0, 400.0, 1.0), share(700.0, 400.0, 0.8)],
            [0.5, 1.0, 1.0]
        );
    }
}
