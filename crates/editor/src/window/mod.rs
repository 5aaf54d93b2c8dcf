//! Opens the native window, and explains when that can't be done.

mod adapter;
mod app;
pub mod bench;
mod desktop;
mod editor;
mod findings;
mod launch;
mod level;
mod meshes;
mod notices;
mod perform;
mod picture;
mod placing;
mod platform;
mod restart;
mod samples;
mod sections;
mod size;

pub use adapter::headless_graphics;
#[cfg(test)]
pub use {app::App, desktop::Desktop, editor::Editor, launch::Launch};

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{anyhow, bail};
use desktop::ForcedEnd;
use platform::Platform;
use pluck_core::workspace::Reader;

use crate::dialogs::{self, Dialog};
use crate::failure::WithDetail;
use crate::signals;

const APP_ID: &str = "pluck";
/// How long the window gets to put unsaved work away when the system asks it to end.
const GRACE: Duration = Duration::from_secs(30);

pub fn run(files: Vec<PathBuf>, reader: Reader) -> anyhow::Result<()> {
    if !platform::has_display() {
        return Err(no_window("there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set"));
    }
    run_on(&Platform::prepare(), files, reader).inspect_err(platform::show_failure)
}

fn run_on(platform: &Platform, files: Vec<PathBuf>, reader: Reader) -> anyhow::Result<()> {
    let (forced_end, start) = (Arc::new(OnceLock::new()), Instant::now());
    let launch = Cell::new(Some(launch::Launch::new(files, reader, eframe::storage_dir(APP_ID))));
    let search = adapter::SharedSearch::default();
    let create = |creation: &eframe::CreationContext| {
        let launch = launch.take().ok_or("the editor has already run")?;
        let graphics = creation.wgpu_render_state.as_ref().ok_or("wgpu did not start")?;
        let context = &creation.egui_ctx;
        platform.note_window(context);
        if let Some(window) = creation.winit_window() {
            size::fit_to_screen(window);
        }
        end_on_signal(context, &forced_end);
        #[cfg(all(unix, debug_assertions))]
        lose_device_on_signal(context, &graphics.device);
        let desktop = desktop::Desktop {
            dialogs: Some(dialogs::system_dialogs(context, creation.winit_window().cloned())),
            forced_end: forced_end.clone(),
            opened_files: platform.opened_files.clone(),
            lacks_drops: platform::lacks_drops(creation),
        };
        let settings = creation.storage.and_then(crate::settings::Settings::load);
        let mut app = app::App::new(context, graphics, settings.unwrap_or_default(), desktop, launch);
        if let Some(cause) = restart::cause() {
            let message = format!("It had to, because {cause}. Any unsaved work is offered next.");
            app.editor.dialogs.open(Dialog::failure("Pluck was restarted", message));
        }
        app.editor.adapter_report = search.report();
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    let attempt = |configuration| match eframe::run_native(APP_ID, options(configuration), Box::new(&create))
    {
        Err(eframe::Error::Wgpu(error)) => Err(error),
        ended => Ok(ended),
    };
    // egui itself may panic on a lost device. Unwinding drops the workspace, which saves the work.
    let ended = catch_unwind(AssertUnwindSafe(|| search.try_in_turn(attempt)));
    match (forced_end.get(), ended) {
        (Some(ForcedEnd::Terminated(termination)), _) => termination.end_process(),
        (Some(ForcedEnd::DeviceLost { cause, path }), _) => {
            if restart::restart(cause, path.as_deref(), start.elapsed())? {
                // The new window explains what has happened.
                return Ok(());
            }
            bail!("{cause}. Pluck offers any autosaved work back when it starts.")
        }
        (None, Ok(ended)) => ended?.map_err(no_window),
        (None, Err(_)) => {
            bail!("the window stopped unexpectedly. Pluck offers any autosaved work back when it starts.")
        }
    }
}

fn no_window(cause: impl std::fmt::Display) -> anyhow::Error {
    let detail = "Run it in a desktop session, or under `xvfb-run`. The subcommands need no display: see `pluck --help`.";
    WithDetail { error: anyhow!("the editor could not open a window ({cause})."), detail: detail.into() }
        .into()
}

/// The window autosaves and closes. If it is stuck, the process ends all the same.
fn end_on_signal(context: &egui::Context, forced_end: &Arc<OnceLock<ForcedEnd>>) {
    let (context, forced_end) = (context.clone(), forced_end.clone());
    let end = move |termination: signals::Termination| {
        forced_end.get_or_init(|| ForcedEnd::Terminated(termination));
        context.request_repaint();
        std::thread::sleep(GRACE);
        termination.end_process()
    };
    #[cfg(windows)]
    {
        let end = end.clone();
        platform::on_logout(move || end(signals::Termination {}));
    }
    signals::on_termination(end);
}

/// Lets a test of the real window lose its device, by SIGUSR1.
#[cfg(all(unix, debug_assertions))]
fn lose_device_on_signal(context: &egui::Context, device: &wgpu::Device) {
    let (context, device) = (context.clone(), device.clone());
    let Ok(mut signals) = signal_hook::iterator::Signals::new([signal_hook::consts::SIGUSR1]) else { return };
    std::thread::spawn(move || {
        signals.forever().next();
        device.destroy();
        context.request_repaint();
    });
}

fn options(wgpu_options: egui_wgpu::WgpuConfiguration) -> eframe::NativeOptions {
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../icon.png")).unwrap_or_default();
    let viewport = egui::ViewportBuilder::default().with_title("Pluck").with_app_id(APP_ID).with_icon(icon);
    let viewport = viewport.with_inner_size(size::USUAL).with_drag_and_drop(true);
    eframe::NativeOptions { viewport, wgpu_options, ..Default::default() }
}
