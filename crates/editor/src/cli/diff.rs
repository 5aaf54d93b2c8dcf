//! `pluck diff`: what has changed between two versions.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use clap::ValueHint;
use pluck_core::compare::Relation;
use pluck_core::component::Properties;
use pluck_core::findings::{Change, Diff, DiffOptions, Value};
use pluck_core::format::printable;
use pluck_core::model::Model;
use pluck_core::text::lineage;
use pluck_core::workspace::Reader;
use serde::Serialize;

use super::reading::read_model;
use super::report::{self, ReportArguments};
use super::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    /// The older version
    #[arg(value_hint = ValueHint::FilePath)]
    old: PathBuf,
    /// The newer version, whose unit counts
    #[arg(value_hint = ValueHint::FilePath)]
    new: PathBuf,
    /// A surface that stays this close has not changed [default: 1/10,000 of the scene's size, and at most 1 mm]
    #[arg(long, value_name = "D", value_parser = report::length, allow_hyphen_values = true)]
    tolerance: Option<f64>,
    #[command(flatten)]
    report: ReportArguments,
}

#[derive(Serialize)]
struct Answer<'a> {
    old: &'a str,
    new: &'a str,
    changes: Vec<Entry<'a>>,
    shift: Option<[f64; 3]>,
    unchanged: usize,
    tolerance: f64,
    notes: &'a [String],
}

#[derive(Serialize)]
struct Entry<'a> {
    old: Option<Object<'a>>,
    new: Option<Object<'a>>,
    kinds: &'a [&'static str],
    #[serde(flatten)]
    geometry: Option<Geometry>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    values: &'a [Value],
}

#[derive(Serialize)]
#[serde(untagged)]
enum Geometry {
    Moved { distance: f64, by: [f64; 3], degrees: f64 },
    Reshaped { apart: f64, point: [f64; 3] },
}

#[derive(Serialize)]
struct Object<'a> {
    name: &'a str,
    path: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
}

pub fn run(arguments: &Arguments, reader: &Reader) -> anyhow::Result<ExitCode> {
    let report = &arguments.report;
    report.check()?;
    let (old, mut new) = (read_version(&arguments.old, reader)?, read_version(&arguments.new, reader)?);
    if report.output.is_some() {
        new.assign_ids(new.usable_ids());
    }
    let options = DiffOptions {
        tolerance: arguments.tolerance,
        with_pieces: report.output.is_some(),
        ..DiffOptions::default()
    };
    let diff = terminal::with_progress("Comparing", |progress| Diff::between([old, new], &options, progress))
        .context("cancelled")?;
    diff.notes.iter().for_each(terminal::note);
    if report.json {
        print_json(arguments, &diff)?;
    } else if report.csv {
        report::print_csv(diff.findings())?;
    } else {
        terminal::print(&describe(&diff)?)?;
    }
    let status = ExitCode::from(u8::from(report.strict && diff.has_found_anything()));
    if report.output.is_none() {
        // The process is about to end, and freeing large scenes piece by piece only delays that.
        std::mem::forget(diff);
        return Ok(status);
    }
    let found = diff.findings();
    report.write(|| (diff.into_models().0, found))?;
    Ok(status)
}

/// Git names the null device for a file that is added or removed.
fn read_version(path: &Path, reader: &Reader) -> anyhow::Result<Model> {
    if path == Path::new("/dev/null") || (cfg!(windows) && path == Path::new("nul")) {
        return Ok(Model::default());
    }
    read_model(path, reader).inspect(terminal::warn_of_problems)
}

fn id_of(model: &Model, node: usize) -> Option<&str> {
    model.nodes[node].components.get::<Properties>()?.text("GlobalId")
}

fn print_json(arguments: &Arguments, diff: &Diff) -> anyhow::Result<()> {
    fn entry<'a>(change: &'a Change, diff: &'a Diff) -> Entry<'a> {
        let [old, new] = [0, 1].map(|side| {
            let (model, index) = (diff.models()[side], change.nodes[side]?);
            Some(Object { name: &model.nodes[index].name, path: model.path(index), id: id_of(model, index) })
        });
        let geometry = match change.relation {
            Relation::Moved { by, degrees } => {
                Some(Geometry::Moved { distance: by.length(), by: by.into(), degrees })
            }
            _ => change
                .difference
                .as_ref()
                .map(|found| Geometry::Reshaped { apart: found.distance, point: found.point.into() }),
        };
        Entry { old, new, kinds: &change.kinds, geometry, values: &change.values }
    }
    terminal::print_json(&Answer {
        old: &arguments.old.to_string_lossy(),
        new: &arguments.new.to_string_lossy(),
        changes: diff.changes.iter().map(|change| entry(change, diff)).collect(),
        shift: diff.shift.map(Into::into),
        unchanged: diff.unchanged,
        tolerance: diff.tolerance,
        notes: &diff.notes,
    })
}

fn describe(diff: &Diff) -> Result<String, std::fmt::Error> {
    let (mut text, lengths) = (String::new(), diff.lengths());
    for change in &diff.changes {
        let Some((side, node)) = [1, 0].into_iter().find_map(|side| Some((side, change.nodes[side]?))) else {
            continue;
        };
        let path = diff.models()[side].path(node);
        // The first name is the file's.
        let name = lineage(&path[usize::from(path.len() > 1)..]);
        let id = id_of(diff.models()[side], node).map(|id| format!("  [{}]", printable(id)));
        writeln!(text, "{name}: {}{}", change.text(lengths), id.unwrap_or_default())?;
        for value in &change.values {
            writeln!(text, "    {}", printable(&value.text()))?;
        }
    }
    writeln!(text, "{}", diff.summary())?;
    Ok(text)
}
