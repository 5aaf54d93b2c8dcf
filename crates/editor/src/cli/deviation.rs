//! `pluck deviation`: a scan against its model.

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::ValueHint;
use pluck_core::deviation::{Reading, Verdict};
use pluck_core::document::Document;
use pluck_core::findings::{Deviations, Scale, subject_of, with_scan};
use pluck_core::list::{csv_of, number_cell};
use pluck_core::model::Model;
use pluck_core::scene::NodeId;
use pluck_core::text::{grouped, lineage};
use pluck_core::units::Lengths;
use pluck_core::workspace::Reader;
use serde::Serialize;

use super::pick::Named;
use super::reading::read_model;
use super::report::ReportArguments;
use super::{shot, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// The model, whose unit counts
    #[arg(value_hint = ValueHint::FilePath)]
    model: PathBuf,
    /// A cloud of points or a mesh, in the model's place
    #[arg(value_hint = ValueHint::FilePath)]
    scan: PathBuf,
    /// An object is off if most of it is further out [default: about 1/1,000 of the model's size, and at most 20 mm]
    #[arg(long, value_name = "D", value_parser = shot::positive, allow_hyphen_values = true)]
    tolerance: Option<f64>,
    #[command(flatten)]
    report: ReportArguments,
}

#[derive(Serialize)]
struct Answer<'a> {
    items: Vec<Item>,
    tolerance: f64,
    histogram: &'a [usize],
    notes: Vec<&'a String>,
}

#[derive(Serialize)]
struct Item {
    #[serde(flatten)]
    object: Named,
    verdict: &'static str,
    offset: Option<f64>,
    seen: f64,
}

pub fn run(arguments: &Arguments, reader: &Reader) -> anyhow::Result<ExitCode> {
    let report = &arguments.report;
    report.check()?;
    let read = |path: &PathBuf| read_model(path, reader).inspect(terminal::warn_of_problems);
    let (mut both, first_of_scan, frame_note) = with_scan(read(&arguments.model)?, read(&arguments.scan)?);
    both.assign_ids(both.usable_ids());
    let scan: Vec<_> = both.nodes[first_of_scan..].iter().filter_map(|node| node.id).collect();
    let document = Document::new(both.clone());
    let found = terminal::with_progress("Measuring", |progress| {
        Deviations::of(&document, &scan, arguments.tolerance, progress)
    });
    let found = found.with_context(|| arguments.model.display().to_string())?;
    let notes: Vec<_> = frame_note.iter().chain(&found.note).collect();
    notes.iter().for_each(terminal::warn);

    let (scene, objects) = (document.scene(), found.model.ids.iter().copied().zip(&found.readings));
    if report.json {
        let item = |(id, reading): (NodeId, &Reading)| Item {
            object: Named::of(scene, id),
            verdict: reading.verdict.word(),
            offset: reading.offset,
            seen: reading.seen,
        };
        terminal::print_json(&Answer {
            items: objects.map(item).collect(),
            tolerance: found.scale.tolerance,
            histogram: &found.histogram,
            notes,
        })?;
    } else if report.csv {
        let row = |(id, reading): (NodeId, &Reading)| {
            let subject = subject_of(scene, id);
            let offset = reading.offset.map(number_cell).unwrap_or_default();
            let (verdict, seen) = (reading.verdict.word().into(), number_cell(reading.seen));
            vec![subject.name, subject.path, subject.ifc_id, verdict, offset, seen]
        };
        let headings = ["name", "path", "id", "verdict", "offset", "seen"].map(String::from);
        terminal::print(&String::from_utf8(csv_of(headings.into(), objects.map(row))?)?)?;
    } else {
        terminal::print(&describe(&found, &document)?)?;
    }
    report.write(|| (Model { viewpoint: None, ..both }, found.findings(&document)))?;
    // A scan that shows nothing of the model must not pass for one that agrees with it.
    let has_found = found.count(Verdict::Off) > 0 || found.count(Verdict::AsBuilt) == 0;
    Ok(ExitCode::from(u8::from(report.strict && has_found)))
}

fn describe(found: &Deviations, document: &Document) -> Result<String, std::fmt::Error> {
    let (mut text, lengths) = (String::new(), Lengths::of(document));
    for (&id, reading) in
        found.model.ids.iter().zip(&found.readings).filter(|(_, reading)| reading.verdict == Verdict::Off)
    {
        let path = document.scene().path(id);
        let offset = Deviations::offset_text(reading.offset.unwrap_or_default(), lengths);
        let name = lineage(&path[usize::from(path.len() > 1)..]);
        writeln!(text, "{name}: {offset}, with {:.0}% of it scanned", reading.seen * 100.0)?;
    }
    writeln!(text, "{}\nPoints", found.summary(lengths))?;
    for (label, _, bins) in Scale::bands(found.scale.tolerance, lengths) {
        writeln!(text, "  {label:<26}{:>12}", grouped(found.histogram[bins].iter().sum()))?;
    }
    Ok(text)
}
