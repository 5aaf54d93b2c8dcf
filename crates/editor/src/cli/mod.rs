//! The command line: one file for each subcommand.

mod bench;
mod convert;
mod info;
mod pick;
mod render;
mod shot;
mod terminal;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand, ValueHint};

const EXAMPLES: &str = "\
Examples:
  pluck house.obj                          open the editor
  pluck info --strict models/*.obj         fail if any file has a problem
  pluck render house.obj -o house.png      draw the whole scene
  pluck pick house.obj --at 640,360        name the object under a pixel
  pluck convert house.obj -o house.glb     write another format

Exit status: 0 done, 1 a file was refused or a job failed, 2 wrong usage.";

/// A 3D scene editor that opens large scenes at once and selects exactly what you point at.
#[derive(Parser)]
#[command(name = "pluck", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES, max_term_width = 100)]
struct Arguments {
    /// Files to open in the editor: OBJ, glTF, GLB, STL, PLY or .pluck
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    #[command(subcommand)]
    task: Option<Task>,
}

#[derive(Subcommand)]
enum Task {
    /// Say what is in files, and what is wrong with them
    Info(info::Arguments),
    /// Draw a file to a PNG image
    Render(render::Arguments),
    /// Name the objects under pixels or inside a region
    Pick(pick::Arguments),
    /// Merge files and write them as .pluck, .obj or .glb
    Convert(convert::Arguments),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Time the editor's own code on a file, for scripts/bench
    #[command(hide = true)]
    Bench(bench::Arguments),
}

/// A mistake in the arguments that only shows once they are all known.
#[derive(Debug)]
struct WrongUsage(String);

impl std::fmt::Display for WrongUsage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WrongUsage {}

pub fn run() -> ExitCode {
    let Arguments { files, task } = Arguments::parse();
    let done = |result: anyhow::Result<()>| result.map(|()| ExitCode::SUCCESS);
    let result = match task {
        None => done(crate::window::run(files)),
        Some(Task::Info(arguments)) => info::run(&arguments),
        Some(Task::Render(arguments)) => done(render::run(&arguments)),
        Some(Task::Pick(arguments)) => done(pick::run(&arguments)),
        Some(Task::Convert(arguments)) => done(convert::run(&arguments)),
        Some(Task::Bench(arguments)) => done(bench::run(&arguments)),
        Some(Task::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "pluck", &mut script);
            done(terminal::print(&String::from_utf8_lossy(&script)))
        }
    };
    result.unwrap_or_else(|error| {
        terminal::complain(&error);
        ExitCode::from(if error.is::<WrongUsage>() { 2 } else { 1 })
    })
}
