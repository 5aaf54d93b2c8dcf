//! The `pluck` binary: the editor window and the command line.

mod action;
mod allocator;
mod cli;
mod dialogs;
mod dimensions;
mod failure;
mod finding_pictures;
mod input;
mod job;
mod lettering;
mod own_process;
mod panels;
mod panorama;
mod settings;
mod signals;
mod statistics;
mod theme;
mod viewport;
mod widgets;
mod window;

#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand, ValueHint};
use pluck_core::format::{Fineness, ReadOptions};
use pluck_core::workspace;

use crate::cli::values::one_of;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

const EXAMPLES: &str = "\
Examples:
  pluck house.obj                          open the editor
  pluck info --strict models/*.obj         fail if any file has a problem
  pluck render house.obj -o view.png       draw the whole scene
  pluck pick house.obj --at 640,360        name the object under a pixel
  pluck section house.ifc --section 'z<1' -o plan.svg
                                           draw a plan at scale
  pluck info house.ifc --csv --totals material
                                           add up the quantities
  pluck check house.ifc --clash            list the objects that run into each other
  pluck convert house.obj -o house.glb     write another format
  pluck edit house.obj -o bare.glb --do 'select chair' --do delete

Exit status: 0 done, 1 a file was refused or a job failed, 2 wrong usage.";

/// A 3D scene editor that opens large scenes at once and selects exactly what you point at.
#[derive(Parser)]
#[command(name = "pluck", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES, max_term_width = 100)]
struct Arguments {
    /// Files to open in the editor: OBJ, glTF, FBX, IFC, STEP, 3MF, COLLADA, USD, STL, PLY, point clouds, BCF, zip or .pluck
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// Let scenes use the files in this folder, though it is not their own (repeatable)
    #[arg(long, global = true, value_name = "FOLDER", value_parser = folder, value_hint = ValueHint::DirPath)]
    trust: Vec<PathBuf>,
    /// How finely the curved faces of STEP models are divided
    #[arg(long, global = true, default_value = "normal", value_parser = one_of(Fineness::ALL.map(|own| (own.name(), own))))]
    fineness: Fineness,
    #[command(subcommand)]
    task: Option<Task>,
}

#[derive(Subcommand)]
enum Task {
    #[command(flatten)]
    CommandLine(Box<cli::Task>),
    /// Time the editor's own code on a file, for scripts/bench
    #[command(hide = true)]
    Bench(window::bench::Arguments),
    /// Read a file, only to see whether the process survives that
    #[command(hide = true, name = own_process::TRIAL)]
    TrialRead { file: PathBuf },
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

fn main() -> ExitCode {
    let Arguments { mut files, trust, fineness, task } = Arguments::parse();
    cli::wildcards::expand(&mut files);
    silence_caught_panics();
    allocator::fit_threads_to_limit();
    let reader = own_process::reader(ReadOptions { trusted: trust, fineness });
    let result = match task {
        Some(Task::TrialRead { file }) => Ok(workspace::trial::run_as_child(&file, &reader.options.trusted)),
        None => window::run(files, reader).map(|()| ExitCode::SUCCESS),
        Some(Task::CommandLine(task)) => cli::run(*task, &reader, Arguments::command),
        Some(Task::Bench(arguments)) => window::bench::run(&arguments)
            .and_then(|figures| cli::print_json(&figures))
            .map(|()| ExitCode::SUCCESS),
    };
    result.unwrap_or_else(|error| cli::complain(&error))
}

/// A reader's panic reaches the user as an error about the file.
fn silence_caught_panics() {
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().name() != Some(pluck_core::format::GUARDED_THREAD) {
            print(panic);
        }
    }));
}
