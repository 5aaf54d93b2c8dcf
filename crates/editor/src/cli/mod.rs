//! The command line: one file for each subcommand.

mod batch;
mod check;
mod convert;
mod deviation;
mod diff;
mod edit;
mod film;
mod info;
mod look;
mod output;
mod pick;
mod pose;
mod reading;
mod render;
mod report;
mod scene;
mod script;
mod section;
mod shot;
mod terminal;
pub mod values;
pub mod wildcards;

pub use terminal::{complain, print_json};

use std::process::ExitCode;

use pluck_core::workspace::Reader;

use crate::signals::{self, Termination};

#[derive(clap::Subcommand)]
pub enum Task {
    /// Say what is in files, and what is wrong with them
    Info(info::Arguments),
    /// Find holes and other faults of meshes, or clashes between objects
    Check(check::Arguments),
    /// List what has changed between two versions, in any two formats
    Diff(diff::Arguments),
    /// Hold a scan against its model, and say which objects are off
    Deviation(deviation::Arguments),
    /// Draw a file to a PNG image, or many to a folder of thumbnails
    Render(render::Arguments),
    /// Name the objects under pixels or inside a region
    Pick(pick::Arguments),
    /// Write where a section cuts the scene as a PDF, SVG or DXF drawing
    Section(section::Arguments),
    /// Merge files and write them as a project, glTF, OBJ, STL, 3MF, PLY, a web page or BCF
    Convert(convert::Arguments),
    /// Select, move, rename, group and more by a list of steps, and write the result
    #[command(after_help = edit::help())]
    Edit(edit::Arguments),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// `describe_program` gives all of its arguments, for the completions.
pub fn run(
    mut task: Task,
    reader: &Reader,
    describe_program: fn() -> clap::Command,
) -> anyhow::Result<ExitCode> {
    // In a test, the process is not ours to handle signals for.
    if !cfg!(test) && !matches!(task, Task::Info(_) | Task::Pick(_) | Task::Completions { .. }) {
        signals::on_termination(|termination: Termination| termination.end_process());
    }
    match &mut task {
        Task::Info(info::Arguments { files, .. })
        | Task::Check(check::Arguments { files, .. })
        | Task::Convert(convert::Arguments { files, .. })
        | Task::Edit(edit::Arguments { files, .. }) => wildcards::expand(files),
        _ => {}
    }
    match task {
        Task::Info(arguments) => return info::run(&arguments, reader),
        Task::Check(arguments) => return check::run(&arguments, reader),
        Task::Diff(arguments) => return diff::run(&arguments, reader),
        Task::Deviation(arguments) => return deviation::run(&arguments, reader),
        Task::Render(arguments) => return render::run(&arguments, reader),
        Task::Pick(arguments) => pick::run(&arguments, reader)?,
        Task::Section(arguments) => section::run(&arguments, reader)?,
        Task::Convert(arguments) => return convert::run(&arguments, reader),
        Task::Edit(arguments) => return edit::run(arguments, reader),
        Task::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut describe_program(), "pluck", &mut script);
            terminal::print(&String::from_utf8_lossy(&script))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
