//! What the window needs of one system and not of another.

#[cfg(target_os = "macos")]
mod macos;
pub mod memory;
#[cfg(windows)]
mod windows;

#[cfg(windows)]
pub use windows::on_logout;

use std::io::IsTerminal;

use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};

use super::desktop::OpenedFiles;

/// It must live as long as the window.
pub struct Platform {
    pub opened_files: OpenedFiles,
    #[cfg(target_os = "macos")]
    apple_events: macos::AppleEvents,
}

impl Platform {
    /// Call it before any thread or event loop is started.
    pub fn prepare() -> Self {
        memory::return_it_at_once();
        #[cfg(windows)]
        windows::close_own_console();
        let opened_files = OpenedFiles::default();
        Self {
            #[cfg(target_os = "macos")]
            apple_events: macos::AppleEvents::listen(opened_files.clone()),
            opened_files,
        }
    }

    #[cfg_attr(not(target_os = "macos"), expect(unused_variables))]
    pub fn note_window(&self, context: &egui::Context) {
        #[cfg(target_os = "macos")]
        self.apple_events.note_window(context);
    }
}

pub fn has_display() -> bool {
    let has = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(has)
}

/// winit has no drag and drop on Wayland.
pub fn lacks_drops(creation: &eframe::CreationContext) -> bool {
    creation.display_handle().is_ok_and(|handle| matches!(handle.as_raw(), RawDisplayHandle::Wayland(_)))
}

/// For someone who started Pluck by its icon, and so can't see what it prints.
pub fn show_failure(error: &anyhow::Error) {
    if has_display() && !std::io::stderr().is_terminal() {
        rfd::MessageDialog::new()
            .set_level(rfd::MessageLevel::Error)
            .set_title("Pluck can't go on")
            .set_description(pluck_core::text::sentence(&format!("{error:#}")))
            .show();
    }
}
