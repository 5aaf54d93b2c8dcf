//! `pluck check`: faults of meshes, or clashes between objects.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use clap::ValueHint;
use pluck_core::checks::{Checked, ClashReport, ClashRequest, FaultReport, KINDS, kind_word};
use pluck_core::clash::{Clash, ClashKind};
use pluck_core::document::Document;
use pluck_core::format::printable;
use pluck_core::list::csv_of;
use pluck_core::objects::{Objects, in_hierarchy_order};
use pluck_core::scene::Scene;
use pluck_core::syntax;
use pluck_core::text::{decimal, lineage, triple};
use pluck_core::workspace::Reader;
use serde::Serialize;
use serde::ser::SerializeMap;

use super::pick::Named;
use super::reading::{parse_query, read_model};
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
    /// List the objects that cross or share some volume, in place of the faults of meshes
    #[arg(long)]
    clash: bool,
    /// With --clash, hold those against what this query finds, and not against everything
    #[arg(long, value_name = "QUERY", allow_hyphen_values = true, requires = "clash")]
    with: Option<String>,
    /// With --clash, also list objects that touch or are nearer than this, in the scene's unit
    #[arg(long, value_name = "D", value_parser = clearance, allow_hyphen_values = true, requires = "clash")]
    clearance: Option<f64>,
    /// With --clash, stop at this many [default: 100000]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u32).range(1..), requires = "clash")]
    limit: Option<u32>,
    /// Exit with status 1 if anything is found
    #[arg(long)]
    strict: bool,
    /// Print one line of JSON for each file
    #[arg(long)]
    json: bool,
    /// Print a table, of one file
    #[arg(long, conflicts_with = "json")]
    csv: bool,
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
}

pub fn run(arguments: &Arguments, reader: &Reader) -> anyhow::Result<ExitCode> {
    if arguments.csv && arguments.files.len() > 1 {
        return Err(WrongUsage("--csv takes one file".into()).into());
    }
    let request = ClashRequest {
        sides: [
            parse_query("--where", arguments.query.as_deref())?,
            parse_query("--with", arguments.with.as_deref())?,
        ],
        clearance: arguments.clearance.unwrap_or(0.0),
        limit: arguments.limit.map(|limit| limit as usize),
    };
    let mut failed = false;
    for (index, path) in arguments.files.iter().enumerate() {
        match check_file(arguments, &request, path, reader, index + 1 == arguments.files.len()) {
            Ok(has_found) => failed |= has_found && arguments.strict,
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
    let model = read_model(path, reader)?;
    terminal::warn_of_problems(&model);
    let (document, file) = (Document::new(model), path.to_string_lossy());
    let scene = document.scene();
    let has_found = if arguments.clash {
        let work = request.work(&document).with_context(|| file.to_string())?;
        let report = terminal::with_progress("Looking for clashes", work);
        print_clashes(arguments, &file, scene, &report)?;
        !report.clashes.list.is_empty() || report.clashes.is_capped
    } else {
        let nodes = match &request.sides[0] {
            Some(query) => in_hierarchy_order(scene, &scene.subtrees(&query.find(&document).nodes)),
            None => scene.nodes(),
        };
        let check =
            |progress: &_| FaultReport::of(Objects::of(scene, nodes), &FaultReport::default(), progress);
        let report = terminal::with_progress("Checking", check).unwrap_or_default();
        print_faults(arguments, &file, scene, &report)?;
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
    if arguments.json {
        return terminal::print_json(&FaultAnswer { file, items: items().collect() });
    }
    if arguments.csv {
        let headings = ["name", "path"].into_iter().chain(KINDS.map(|info| info.key)).chain(["watertight"]);
        let rows = items().map(|Item { checked, path }| {
            let watertight = if checked.faults.is_watertight { "yes" } else { "no" };
            let names = [scene.name(checked.id).to_string(), path.join("/")];
            names
                .into_iter()
                .chain(checked.counts.map(|count| count.to_string()))
                .chain([watertight.into()])
                .collect()
        });
        return terminal::print(&String::from_utf8(csv_of(headings.map(String::from).collect(), rows)?)?);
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
    scene: &Scene,
    report: &ClashReport,
) -> anyhow::Result<()> {
    let (list, capped) = (&report.clashes.list, report.clashes.is_capped);
    if capped {
        terminal::remark(format_args!("warning: {file}: {}; --limit raises the limit", report.summary()));
    }
    if arguments.json {
        let clashes = list.iter().map(|clash| report.ids_of(clash).map(|id| Named::of(scene, id))).collect();
        let detail =
            |clash: &Clash| Detail { kind: kind_word(clash), point: clash.point.into(), gap: clash.gap };
        return terminal::print_json(&ClashAnswer {
            file,
            clashes,
            details: list.iter().map(detail).collect(),
            capped,
        });
    }
    if arguments.csv {
        return terminal::print(&String::from_utf8(report.csv(scene)()?)?);
    }
    let mut text = format!("{}\n", printable(file));
    for clash in list {
        let [first, second] = report.ids_of(clash).map(|id| lineage(&scene.path(id)));
        let gap = if clash.kind == ClashKind::Near && clash.gap > 0.0 {
            format!(", gap {}", decimal(clash.gap))
        } else {
            String::new()
        };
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

fn clearance(text: &str) -> Result<f64, String> {
    syntax::number(text)
        .filter(|&length| length >= 0.0)
        .ok_or("expected a number from 0, such as 0.05".into())
}
