//! Opens the native window, and explains when that can't be done.

mod app;
pub mod bench;
mod desktop;
mod editor;
mod launch;
mod memory;
mod meshes;
mod notices;
mod perform;
mod picture;
mod placing;
mod restart;
mod sections;

#[cfg(test)]
pub use {app::App, desktop::Desktop, editor::Editor, launch::Launch};

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{anyhow, bail};
use pluck_render::{Gpu, GpuError};

use crate::dialogs::{self, Dialog};
use crate::failure::WithDetail;
use crate::signals;
use desktop::ForcedEnd;

const APP_ID: &str = "pluck";
/// How long the window gets to put unsaved work away when the system asks it to end.
const GRACE: Duration = Duration::from_secs(30);

pub fn run(files: Vec<PathBuf>) -> anyhow::Result<()> {
    let has = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(has) {
        return Err(no_window("there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set"));
    }
    memory::return_it_at_once();
    let (forced_end, start) = (Arc::new(OnceLock::new()), Instant::now());
    let launch = Cell::new(Some(launch::Launch::new(files, eframe::storage_dir(APP_ID))));
    let create = |creation: &eframe::CreationContext| {
        let launch = launch.take().ok_or("the editor has already run")?;
        let graphics = creation.wgpu_render_state.as_ref().ok_or("wgpu did not start")?;
        let context = &creation.egui_ctx;
        end_on_signal(context, &forced_end);
        #[cfg(all(unix, debug_assertions))]
        lose_device_on_signal(context, &graphics.device);
        let desktop = desktop::Desktop {
            dialogs: Some(dialogs::system_dialogs(context, creation.winit_window().cloned())),
            forced_end: forced_end.clone(),
        };
        let settings = creation.storage.and_then(|storage| eframe::get_value(storage, eframe::APP_KEY));
        let mut app = app::App::new(context, graphics, settings.unwrap_or_default(), desktop, launch);
        if let Some(cause) = restart::cause() {
            let message = format!("It had to, because {cause}. Any unsaved work is offered next.");
            app.editor.dialogs.open(Dialog::failure("Pluck was restarted", message));
        }
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    let run_with = |backends| eframe::run_native(APP_ID, options(backends), Box::new(&create));
    // Starting OpenGL takes time and memory, so it waits until it is needed.
    // egui itself may panic on a lost device. Unwinding drops the workspace, which saves the work.
    let ended = catch_unwind(AssertUnwindSafe(|| match run_with(wgpu::Backends::PRIMARY) {
        Err(eframe::Error::Wgpu(_)) => run_with(wgpu::Backends::SECONDARY),
        ended => ended,
    }));
    match (forced_end.get(), ended) {
        (Some(ForcedEnd::Terminated(termination)), _) => termination.end_process(),
        (Some(ForcedEnd::DeviceLost { cause, path }), _) => {
            restart::restart(cause, path.as_deref(), start.elapsed())?;
            bail!("{cause}. Pluck offers any autosaved work back when it starts.")
        }
        (None, Ok(Ok(()))) => Ok(()),
        (None, Ok(Err(eframe::Error::Wgpu(error)))) => Err(GpuError::NoAdapter(error.to_string()).into()),
        (None, Ok(Err(error))) => Err(no_window(error)),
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
    signals::on_termination(move |termination| {
        forced_end.get_or_init(|| ForcedEnd::Terminated(termination));
        context.request_repaint();
        std::thread::sleep(GRACE);
        termination.end_process()
    });
}

/// Lets a test of the real window lose its device, by SIGUSR1.
#[cfg(all(unix, debug_assertions))]
fn lose_device_on_signal(context: &egui::Context, device: &wgpu::Device) {
    let (context, device) = (context.clone(), device.clone());
    let Ok(mut signals) = signal_hook::iterator::Signals::new([signal_hook::consts::SIGUSR1]) else { return };
    std::thread::spawn(move || {
        signals.forever().next();
        device.destroy();
        _ = device.poll(wgpu::PollType::wait_indefinitely());
        context.request_repaint();
    });
}

fn options(backends: wgpu::Backends) -> eframe::NativeOptions {
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../icon.png")).unwrap_or_default();
    let viewport = egui::ViewportBuilder::default().with_title("Pluck").with_app_id(APP_ID).with_icon(icon);
    let mut options = eframe::NativeOptions {
        viewport: viewport
            .with_inner_size([1280.0, 760.0])
            .with_min_inner_size([900.0, 560.0])
            .with_drag_and_drop(true),
        ..Default::default()
    };
    if let egui_wgpu::WgpuSetup::CreateNew(setup) = &mut options.wgpu_options.wgpu_setup {
        setup.instance_descriptor.backends &= backends;
        setup.device_descriptor = Arc::new(Gpu::device_descriptor);
    }
    // The default menu's Cmd+Q ends the process without a request to close, so nothing could ask to save.
    #[cfg(target_os = "macos")]
    {
        use winit::platform::macos::EventLoopBuilderExtMacOS;
        options.event_loop_builder = Some(Box::new(|builder| _ = builder.with_default_menu(false)));
    }
    options
}

/// What the window would get from eframe, for running the editor without one.
pub fn headless_graphics() -> anyhow::Result<egui_wgpu::RenderState> {
    let mut setup = egui_wgpu::WgpuSetupCreateNew::without_display_handle();
    setup.device_descriptor = Arc::new(Gpu::device_descriptor);
    let configuration = egui_wgpu::WgpuConfiguration { wgpu_setup: setup.into(), ..Default::default() };
    let instance = pollster::block_on(configuration.wgpu_setup.new_instance());
    let graphics = pollster::block_on(egui_wgpu::RenderState::create(
        &configuration,
        &instance,
        None,
        Default::default(),
    ));
    Ok(graphics.map_err(|error| GpuError::NoAdapter(error.to_string()))?)
}
