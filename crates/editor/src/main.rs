//! The `pluck` binary: the editor window and the command line.

mod action;
mod app;
mod cli;
mod dialogs;
mod editor;
mod files;
mod loading;
mod notices;
mod panels;
mod session;
mod settings;
mod text;
mod theme;
mod viewport;
mod window;

#[cfg(test)]
mod tests;

// A scene of 100,000 objects is a million small allocations, made on every core.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::run()
}
