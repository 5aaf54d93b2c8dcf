//! The real `App` without a window. The viewport's picture is drawn, and egui's own pass is not.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::ensure;
use egui::{Event, RawInput, Rect, vec2};
use pluck_core::workspace::Lane;

use crate::action::Action;
use crate::window::app::App;
use crate::window::headless_graphics;
use crate::window::launch::Launch;

pub(super) struct Window {
    pub app: App,
    context: egui::Context,
    opened: Instant,
}

impl Window {
    pub fn open(file: &Path) -> anyhow::Result<Self> {
        let (context, graphics) = (egui::Context::default(), headless_graphics()?);
        let launch = Launch::new(vec![file.to_owned()], Default::default(), None);
        let app = App::new(&context, &graphics, Default::default(), Default::default(), launch);
        let mut window = Self { app, context, opened: Instant::now() };
        window.settle()?;
        let scene = window.app.editor.workspace.session.scene();
        ensure!(!scene.is_empty(), "{} did not open", file.display());
        Ok(window)
    }

    /// Returns the longest frame from the action until all that it has started is done.
    pub fn act(&mut self, action: Action) -> anyhow::Result<Duration> {
        let start = Instant::now();
        self.app.editor.perform(vec![action]);
        self.whole_frame(Vec::new())?;
        Ok(start.elapsed().max(self.settle()?))
    }

    /// Returns the longest frame. Work in the background would disturb the next timing, so it is waited for.
    fn settle(&mut self) -> anyhow::Result<Duration> {
        let mut longest = Duration::ZERO;
        loop {
            longest = longest.max(self.whole_frame(Vec::new())?);
            let editor = &mut self.app.editor;
            if editor.viewport.is_at_rest()
                && !Lane::ALL.into_iter().any(|lane| editor.workspace.jobs.is_busy(lane))
            {
                editor.viewport.renderer().wait_for_levels_of_detail();
                return Ok(longest);
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Until the GPU has finished, as a window's next frame would have to wait.
    pub fn whole_frame(&mut self, events: Vec<Event>) -> anyhow::Result<Duration> {
        let start = Instant::now();
        self.frame(events);
        self.app.editor.viewport.gpu().finish()?;
        Ok(start.elapsed())
    }

    fn frame(&mut self, events: Vec<Event>) {
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(egui::Pos2::ZERO, vec2(1280.0, 760.0))),
            time: Some(self.opened.elapsed().as_secs_f64()),
            events,
            ..Default::default()
        };
        let mut output = self.context.run_ui(input, |ui| {
            self.app.editor.poll();
            self.app.frame(ui);
        });
        output.textures_delta.clear();
        self.context.tessellate(output.shapes, 1.0);
    }

    /// The UI thread's mean time for the frame that asks what is under the pointer and the one that shows it.
    pub fn hover(&mut self, step: u8) -> anyhow::Result<Duration> {
        let (viewport, step) = (&self.app.editor.viewport, f32::from(step));
        let gpu = viewport.gpu().clone();
        let to = viewport.screen().rect.center() + egui::Vec2::angled(step) * step * 0.75;
        let mut spent = Duration::ZERO;
        for events in [vec![Event::PointerMoved(to)], Vec::new()] {
            spent += on_this_thread(|| self.frame(events));
            gpu.finish()?;
        }
        Ok(spent / 2)
    }
}

/// CPU time where the system tells it, since a software GPU competes for the same cores.
fn on_this_thread(work: impl FnOnce()) -> Duration {
    let cpu_time = || {
        // The scheduler brings the count up to date when a thread yields.
        std::thread::yield_now();
        let counts = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
        counts.split(' ').next()?.parse().ok().map(Duration::from_nanos)
    };
    let (before, start) = (cpu_time(), Instant::now());
    work();
    let elapsed = start.elapsed();
    let spent = before.zip(cpu_time()).map(|(before, after)| after - before);
    spent.filter(|spent| !spent.is_zero()).unwrap_or(elapsed)
}
