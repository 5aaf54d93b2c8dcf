//! `pluck edit`: the workspace, driven by a script in place of a window.

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{anyhow, bail};
use clap::{ArgGroup, ValueHint};
use pluck_core::query::TERMS;
use pluck_core::step::Form;
use pluck_core::text::counted;
use pluck_core::workspace::{
    ExportOptions, FileRequest, FileState, Host, ImportSummary, Lane, Outcome, Purpose, Reader, Workspace,
    far_warning, is_project,
};

use super::batch::Kept;
use super::output::{Output, refusal_to_replace};
use super::script::{self, Line};
use super::terminal;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("what").required(true)))]
pub struct Arguments {
    /// The files to read, or none for an empty scene; several are merged, unless the output is a folder
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) files: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
    /// A step to carry out (repeatable)
    #[arg(long = "do", value_name = "STEP", group = "what")]
    steps: Vec<String>,
    /// A text file with one step on each line, or - for standard input
    #[arg(long, value_name = "STEPS.txt", group = "what", value_hint = ValueHint::FilePath)]
    script: Option<PathBuf>,
}

pub fn help() -> String {
    let mut help = String::from(
        "Steps:\n  Most act on the selection, which starts empty. Axes and distances are the world's. \
         Put a name or a path with spaces in double quotes.\n",
    );
    for step in Form::all() {
        _ = write!(help, "\n  {}\n      {}\n", step.usage, step.summary);
        if step.example != step.usage {
            _ = writeln!(help, "      Example: {}", step.example);
        }
    }
    help += "\nQueries find the objects for which all terms hold:\n";
    for term in TERMS {
        _ = writeln!(help, "  {:<20}{}", term.example, term.finds);
    }
    help + "\nExit status: 1 if a step can't be carried out, 2 if it can't be understood. No file is written then."
}

pub fn run(
    Arguments { files, output, steps, script }: Arguments,
    reader: &Reader,
) -> anyhow::Result<ExitCode> {
    let batch = output.batch(&files)?;
    if batch.is_none() {
        output.options()?;
    }
    let lines = match script {
        Some(path) => script::read(&path)?,
        None => {
            script::parse(steps.iter().flat_map(|steps| steps.lines()), |number| format!("step {number}"))?
        }
    };

    let Some(batch) = batch else { return edit(files, output, &lines, reader).map(|()| ExitCode::SUCCESS) };
    Ok(batch
        .run("edited", |task| edit(vec![task.input.clone()], output.at(task.output.clone()), &lines, reader)))
}

fn edit(files: Vec<PathBuf>, output: Output, lines: &[Line], reader: &Reader) -> anyhow::Result<()> {
    let options =
        ExportOptions { ending: output.ending(), format: output.options()?, ..ExportOptions::default() };
    let mut kept = Kept::new(Workspace::new(Host {
        reader: reader.clone(),
        photographer: Some(crate::finding_pictures::photographer),
        ..Host::default()
    }));
    let workspace = &mut *kept;
    if !files.is_empty() {
        workspace.request(FileRequest::Open(files));
        finish(workspace, "")?;
    }
    workspace.keep_no_undo();
    warn_of_problems(workspace, 0);
    for Line { place, text, step } in lines {
        let known_problems = workspace.session.document().problems().len();
        let context = format!("{place}: {text:.200}: ");
        for loss in workspace.losses(step) {
            terminal::warn(format_args!("{context}{loss}"));
        }
        workspace.run(step.clone());
        finish(workspace, &context)?;
        warn_of_problems(workspace, known_problems);
    }

    if is_project(&output.path) {
        output.force.check(&output.path, &workspace.session.originals(), Vec::new)?;
        workspace.request(FileRequest::Use(Purpose::Save, vec![output.path]));
        return finish(workspace, "");
    }
    output.check_unit(workspace.session.convention().is_some(), "say what it is in with the step `unit`")?;
    let hidden = workspace.session.hidden_from_export(options.ending);
    workspace.request(if output.force.is_given {
        FileRequest::Export(options, output.path)
    } else {
        FileRequest::Use(Purpose::Export(options), vec![output.path])
    });
    finish(workspace, "")?;
    if hidden > 0 {
        terminal::note(format_args!("{} left out", counted(hidden, "hidden object")));
    }
    Ok(())
}

fn warn_of_problems(workspace: &Workspace, known: usize) {
    for found in workspace.session.document().problems().iter().skip(known) {
        terminal::warn(&found.problem);
    }
}

/// Waits for the workspace's jobs, and prints what came of them. `context` starts each message.
fn finish(workspace: &mut Workspace, context: &str) -> anyhow::Result<()> {
    for lane in [Lane::Foreground, Lane::Write] {
        while let Some(job) = workspace.jobs.first(lane) {
            let (label, progress) = (job.label.clone(), job.progress.clone());
            terminal::show_progress(&label, &progress, || workspace.finish_job(lane, Duration::MAX));
        }
    }
    if let FileState::AskingToOverwrite { path, .. } = workspace.state() {
        bail!(
            "{}: another program changed it while it was being edited, so it was left alone",
            path.display()
        );
    }
    if let FileState::AskingToReplaceSource(replacement) = workspace.state() {
        return Err(refusal_to_replace(&replacement.path, &replacement.losses));
    }
    for outcome in workspace.take_outcomes() {
        match outcome {
            Outcome::Refused(cause) | Outcome::Failed { cause, .. } => {
                return Err(anyhow!("{context}{cause}"));
            }
            Outcome::Warning(message) => terminal::warn(format_args!("{context}{message}")),
            Outcome::Summary(message) | Outcome::Found(_, message) => {
                terminal::note(format_args!("{context}{message}"))
            }
            Outcome::Imported(ImportSummary { offset_to_scene: Some(offset), .. }) => {
                terminal::warn(format_args!("{context}{}", far_warning("the import", offset)))
            }
            Outcome::Imported(ImportSummary { assumes_unit: true, into_empty_scene: false, .. }) => {
                let unit = workspace.session.nameable_convention().unit.symbol;
                terminal::warn(format_args!(
                    "{context}the scene stated no unit, and is taken to be in {unit}"
                ))
            }
            Outcome::Imported(ImportSummary { guess: Some(guess), into_empty_scene: false, .. })
                if workspace.session.convention().is_some()
                    && guess != workspace.session.nameable_convention() =>
            {
                terminal::warn(format_args!(
                    "{context}the import states no unit, and is taken to be in the scene's; \
                     it looks like {}, with {:?} up (see the step `convert`)",
                    guess.unit.symbol, guess.up
                ))
            }
            Outcome::Report(report) => {
                let lists = report.lists.iter().filter(|list| list.needs_attention);
                lists
                    .flat_map(|list| &list.lines)
                    .for_each(|line| terminal::note(format_args!("{context}{line}")));
            }
            _ => {}
        }
    }
    Ok(())
}
