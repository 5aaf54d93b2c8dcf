//! `pluck check`: faults of meshes, or clashes between objects.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use clap::ValueHint;
use pluck_core::checks::{Checked, ClashReport, ClashRequest, FaultReport, KINDS, amount_text, kind_word};
use pluck_core::clash::Clash;
use pluck_core::document::Document;
use pluck_core::format::printable;
use pluck_core::list::csv_of;
use pluck_core::model::Model;
use pluck_core::objects::{Objects, in_hierarchy_order};
use pluck_core::scene::Scene;
use pluck_core::text::{lineage, triple};
use pluck_core::units::Lengths;
use pluck_core::workspace::Reader;
use serde::Serialize;
use serde::ser::SerializeMap;

use super::pick::Named;
use super::pose::PoseArguments;
use super::reading::{parse_query, read_model};
use super::report::{self, ReportArguments};
use super::terminal;
use crate::failure::WrongUsage;

#[derive(clap::Args)]
pub struct Arguments {
    /// The files to check, each on its own
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    pub(super) files: Vec<PathBuf>,
    /// Check only what a query finds (see `pluck edit --help`)
    #[arg(long = "where", value_name = "QUERY", allow_hyphen_values = true)]
    query: Option<String>,
    /// Also count the faces of walls that are thinner than this, in the scene's unit
    #[arg(long, value_name = "D", value_parser = report::length, allow_hyphen_values = true, conflicts_with = "clash")]
    thin: Option<f64>,
    /// List the objects that cross or share some volume, in place of the faults of meshes
    #[arg(long)]
    clash: bool,
    /// With --clash, hold those against what this query finds, and not against everything
    #[arg(long, value_name = "QUERY", allow_hyphen_values = true, requires = "clash")]
    with: Option<String>,
    /// With --clash, also list objects that touch or are nearer than this, in the scene's unit
    #[arg(long, value_name = "D", value_parser = report::length, allow_hyphen_values = true, requires = "clash")]
    clearance: Option<f64>,
    /// With --clash, leave out overlaps that are shallower than this
    #[arg(long, value_name = "D", value_parser = report::length, allow_hyphen_values = true, requires = "clash")]
    tolerance: Option<f64>,
    /// With --clash, stop at this many [default: 100000]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u32).range(1..), requires = "clash")]
    limit: Option<u32>,
    #[command(flatten)]
    report: ReportArguments,
    #[command(flatten)]
    pose: PoseArguments,
}

#[derive(Serialize)]
struct FaultAnswer<'a> {
    file: &'a str,
    items: Vec<Item<'a>>,
}

struct Item<'a> {
    checked: &'a Checked,
    path: Vec<Arc<str>>,
}

#[derive(Serialize)]
struct ClashAnswer<'a> {
    file: &'a str,
    clashes: Vec<[Named; 2]>,
    /// One for each clash.
    details: Vec<Detail>,
    capped: bool,
}

#[derive(Serialize)]
struct Detail {
    kind: &'static str,
    point: [f64; 3],
    gap: f64,
    depth: f64,
}

pub fn run(arguments: &Arguments, reader: &Reader) -> anyhow::Result<ExitCode> {
    for (flag, is_given) in [("--csv", arguments.report.csv), ("--output", arguments.report.output.is_some())]
    {
        if is_given && arguments.files.len() > 1 {
            return Err(WrongUsage(format!("{flag} takes one file")).into());
        }
    }
    arguments.report.check()?;
    let request = ClashRequest {
        sides: [
            parse_query("--where", arguments.query.as_deref())?,
            parse_query("--with", arguments.with.as_deref())?,
        ],
        clearance: arguments.clearance.unwrap_or(0.0),
        tolerance: arguments.tolerance.unwrap_or(0.0),
        limit: arguments.limit.map(|limit| limit as usize),
    };
    let mut failed = false;
    for (index, path) in arguments.files.iter().enumerate() {
        match check_file(arguments, &request, path, reader, index + 1 == arguments.files.len()) {
            Ok(has_found) => failed |= has_found && arguments.report.strict,
            Err(error) => {
                terminal::remark(format_args!("{error:#}"));
                failed = true;
            }
        }
    }
    Ok(ExitCode::from(u8::from(failed)))
}

/// Returns whether anything was found.
fn check_file(
    arguments: &Arguments,
    request: &ClashRequest,
    path: &Path,
    reader: &Reader,
    is_last: bool,
) -> anyhow::Result<bool> {
    let model = arguments.pose.apply(read_model(path, reader)?, path)?;
    terminal::warn_of_problems(&model);
    let (up, files) = (Some(model.up_axis()), model.files.clone());
    let (document, file) = (Document::new(model), path.to_string_lossy());
    let whole =
        || Model { up, files, metres_per_unit: document.metres_per_unit(), ..document.scene().to_model() };
    let scene = document.scene();
    let has_found = if arguments.clash {
        let work = request.work(&document).with_context(|| file.to_string())?;
        let report = terminal::with_progress("Looking for clashes", work);
        print_clashes(arguments, &file, &document, &report)?;
        arguments.report.write(|| (whole(), report.findings(&document)))?;
        !report.clashes.list.is_empty() || report.clashes.is_capped
    } else {
        let nodes = match &request.sides[0] {
            Some(query) => in_hierarchy_order(scene, &scene.subtrees(&query.find(&document).nodes)),
            None => scene.nodes(),
        };
        let check = |progress: &_| {
            FaultReport::of(Objects::of(scene, nodes), arguments.thin, &FaultReport::default(), progress)
        };
        let report = terminal::with_progress("Checking", check).unwrap_or_default();
        print_faults(arguments, &file, scene, &report)?;
        arguments.report.write(|| (whole(), report.findings(scene)))?;
        !report.faulty.is_empty()
    };
    if is_last {
        // The process is about to end, and freeing a large scene piece by piece only delays that.
        std::mem::forget(document);
    }
    Ok(has_found)
}

fn print_faults(
    arguments: &Arguments,
    file: &str,
    scene: &Scene,
    report: &FaultReport,
) -> anyhow::Result<()> {
    let items = || report.objects.iter().map(|checked| Item { checked, path: scene.path(checked.id) });
    if arguments.report.json {
        return terminal::print_json(&FaultAnswer { file, items: items().collect() });
    }
    if arguments.report.csv {
        // Programs that count columns find this one where it has always been.
        const WATERTIGHT: usize = 8;
        let mut headings: Vec<_> =
            ["name", "path"].into_iter().chain(KINDS.map(|info| info.key)).map(String::from).collect();
        headings.insert(WATERTIGHT, "watertight".into());
        let rows = items().map(|Item { checked, path }| {
            let names = [scene.name(checked.id).to_string(), path.join("/")];
            let mut row: Vec<_> =
                names.into_iter().chain(checked.counts.map(|count| count.to_string())).collect();
            row.insert(WATERTIGHT, if checked.faults.is_watertight { "yes" } else { "no" }.into());
            row
        });
        return terminal::print(&String::from_utf8(csv_of(headings, rows)?)?);
    }
    let mut text = format!("{}\n", printable(file));
    for checked in report.faulty_objects() {
        writeln!(text, "  {}: {}", lineage(&scene.path(checked.id)), checked.text())?;
    }
    terminal::print(&format!("{text}  {}\n", report.summary()))
}

fn print_clashes(
    arguments: &Arguments,
    file: &str,
    document: &Document,
    report: &ClashReport,
) -> anyhow::Result<()> {
    let scene = document.scene();
    let (list, capped) = (&report.clashes.list, report.clashes.is_capped);
    if capped {
        terminal::warn(format_args!("{file}: {}; --limit raises the limit", report.summary()));
    }
    if arguments.report.json {
        let clashes = list.iter().map(|clash| report.ids_of(clash).map(|id| Named::of(scene, id))).collect();
        let detail = |clash: &Clash| Detail {
            kind: kind_word(clash),
            point: clash.point.into(),
            gap: clash.gap,
            depth: clash.depth,
        };
        let details = list.iter().map(detail).collect();
        return terminal::print_json(&ClashAnswer { file, clashes, details, capped });
    }
    if arguments.report.csv {
        return report::print_csv(report.findings(document));
    }
    let mut text = format!("{}\n", printable(file));
    for clash in list {
        let [first, second] = report.ids_of(clash).map(|id| lineage(&scene.path(id)));
        let gap = amount_text(clash, Lengths::BARE).map(|amount| format!(", {amount}")).unwrap_or_default();
        writeln!(text, "  {first}  {}  {second}  at {}{gap}", kind_word(clash), triple(clash.point, ", "))?;
    }
    terminal::print(&format!("{text}  {}\n", report.summary()))
}

impl Serialize for Item<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &self.path.last())?;
        map.serialize_entry("path", &self.path)?;
        for (info, count) in KINDS.iter().zip(self.checked.counts) {
            map.serialize_entry(info.key, &count)?;
        }
        map.serialize_entry("watertight", &self.checked.faults.is_watertight)?;
        map.end()
    }
}
