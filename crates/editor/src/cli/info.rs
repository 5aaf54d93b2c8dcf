use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::ValueHint;
use pluck_core::asset::Primitive;
use pluck_core::component::{FindingKind, Findings, Measurement, SavedView, SceneCamera};
use pluck_core::document::Document;
use pluck_core::format::{self, printable};
use pluck_core::geometry::Aabb;
use pluck_core::list::{Choice, Hidden, Layout, Subjects, Table};
use pluck_core::measurement::{Reading, Readings};
use pluck_core::model::{Model, Node};
use pluck_core::query::Query;
use pluck_core::scene::IdSet;
use pluck_core::text::{counted, decimal, grouped, lineage, triple};
use pluck_core::units::{Lengths, Unit};
use pluck_core::workspace::Reader;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::pose::PoseArguments;
use super::reading::{parse_query, read_model};
use super::terminal;
use crate::failure::WrongUsage;

#[derive(clap::Args)]
pub struct Arguments {
    /// The files to look into
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    pub(super) files: Vec<PathBuf>,
    /// Also list every object, in hierarchy order
    #[arg(long)]
    list: bool,
    /// List only what a query finds, such as 'chair size>2' (see `pluck edit --help`)
    #[arg(long = "where", value_name = "QUERY", allow_hyphen_values = true)]
    query: Option<String>,
    /// Count hidden objects too, such as coarser levels of detail
    #[arg(long)]
    hidden: bool,
    /// Exit with status 1 if any file has a problem
    #[arg(long)]
    strict: bool,
    /// Print one line of JSON for each file
    #[arg(long)]
    json: bool,
    /// Print a table of the objects of all files, with their sizes, areas, volumes and properties
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// With --csv, these columns and properties, or `all` [default: those that suit the objects]
    #[arg(long, value_name = "NAME,...", requires = "csv", value_delimiter = ',')]
    columns: Vec<String>,
    /// With --csv, a row of totals for each material, class, storey, or value of any column or property.
    /// Several give subtotals, and with --list the objects keep their rows
    #[arg(long, value_name = "NAME,...", requires = "csv", value_delimiter = ',')]
    totals: Vec<String>,
    #[command(flatten)]
    pose: PoseArguments,
}

#[derive(Serialize)]
struct Clip {
    name: String,
    seconds: f32,
}

#[derive(Serialize)]
struct Issue<'a> {
    id: &'a str,
    kind: FindingKind,
    title: &'a str,
    status: &'a str,
}

#[derive(Serialize)]
struct Facts<'a> {
    file: String,
    objects: usize,
    /// All that the file hides, be they counted or not.
    #[serde(skip_serializing_if = "is_zero")]
    hidden_objects: usize,
    triangles: usize,
    points: usize,
    min: [f64; 3],
    max: [f64; 3],
    area: f64,
    metres_per_unit: Option<f64>,
    textures_found: usize,
    animations: Vec<Clip>,
    issues: Vec<Issue<'a>>,
    problems: Vec<Problem<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    views: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    measurements: Vec<Measured>,
    #[serde(skip_serializing_if = "Option::is_none")]
    items: Option<Vec<Item<'a>>>,
}

#[derive(Serialize)]
struct Measured {
    name: Arc<str>,
    reading: String,
}

#[derive(Serialize)]
struct Problem<'a> {
    file: String,
    line: Option<u64>,
    message: &'a str,
    count: u64,
}

#[derive(Serialize)]
struct Item<'a> {
    name: &'a str,
    path: Vec<&'a str>,
    triangles: usize,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    hidden: bool,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

pub fn run(arguments: &Arguments, reader: &Reader) -> anyhow::Result<ExitCode> {
    let query = parse_query("--where", arguments.query.as_deref())?;
    let (mut failed, mut listed, mut up) = (false, Vec::new(), None);
    for (index, path) in arguments.files.iter().enumerate() {
        let model = match read_model(path, reader).and_then(|model| arguments.pose.apply(model, path)) {
            Ok(model) => model,
            Err(error) => {
                terminal::remark(format_args!("{error:#}"));
                failed = true;
                continue;
            }
        };
        failed |= arguments.strict && !model.problems.is_empty();
        if arguments.csv {
            terminal::warn_of_problems(&model);
            up.get_or_insert(model.up_axis());
            listed.push(subjects(path, model, query.as_ref(), arguments.hidden));
            continue;
        }
        let items = (arguments.list || query.is_some()).then(|| items(&model, query.as_ref()));
        let facts = Facts::of(path, &model, items, arguments.hidden);
        if arguments.json {
            terminal::print_json(&facts)
        } else {
            terminal::print(&describe(&facts, &model, arguments.hidden)?)
        }?;
        if index + 1 == arguments.files.len() {
            // The process is about to end, and freeing a large scene piece by piece only delays that.
            std::mem::forget(model);
        }
    }
    if let Some(up) = up {
        let columns = match &arguments.columns[..] {
            [] => Choice::Usual,
            [only] if only == "all" => Choice::All,
            names => Choice::Named(names.to_vec()),
        };
        let layout = Layout {
            columns,
            totals: arguments.totals.clone(),
            lists_objects: arguments.list,
            is_brief: false,
            up,
        };
        let table = Table::of(&listed, &layout).map_err(|error| WrongUsage(error.to_string()))?;
        if table.properties_left_out > 0 {
            let count = grouped(table.properties_left_out);
            terminal::note(format_args!("{count} further properties have no column; see --columns"));
        }
        terminal::print(&String::from_utf8(table.to_csv(0..table.rows.len())?)?)?;
    }
    Ok(ExitCode::from(u8::from(failed)))
}

fn subjects(path: &Path, model: Model, query: Option<&Query>, counts_hidden: bool) -> Subjects {
    let document = Document::new(model);
    let nodes = query.map_or_else(|| document.scene().objects(), |query| query.find(&document).nodes);
    let hidden = if counts_hidden { Hidden::All } else { query.map_or(Hidden::None, Hidden::found_by) };
    let subjects = Subjects::of(&document, &nodes, hidden);
    if subjects.hidden_left_out > 0 {
        let count = counted(subjects.hidden_left_out, "hidden object");
        terminal::note(format_args!("{}: {count} left out; see --hidden", path.display()));
    }
    subjects
}

/// The names of the views, and each measurement's with its reading.
fn annotations(model: &Model) -> (Vec<&str>, Vec<Measured>) {
    let is_view = |node: &&Node| node.components.has::<SavedView>() || node.components.has::<SceneCamera>();
    let views = model.nodes.iter().filter(is_view).map(|node| &*node.name).collect();
    if !model.has::<Measurement>() {
        return (views, Vec::new());
    }
    let document = Document::new(model.clone());
    let lengths = Lengths::of(&document);
    let measured = |(id, reading): (_, &Reading)| Measured {
        name: document.scene().name(id),
        reading: reading.text(lengths),
    };
    (views, Readings::of(document.scene()).all().map(measured).collect())
}

fn own_triangles(node: &Node) -> usize {
    node.shape.as_ref().map_or(0, |shape| shape.mesh.triangle_count() as usize)
}

/// In hierarchy order. A group counts the triangles of all that it holds and doesn't hide.
fn items<'a>(model: &'a Model, query: Option<&Query>) -> Vec<Item<'a>> {
    let mut held: Vec<_> = model.nodes.iter().map(own_triangles).collect();
    for (index, node) in model.nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent.filter(|_| !node.hidden) {
            held[parent] += held[index];
        }
    }
    let is_found = query.map(|query| {
        let document = Document::new(model.clone());
        let found: IdSet = query.find(&document).nodes.into_iter().collect();
        Vec::from_iter(document.scene().nodes().into_iter().map(|id| found.contains(id)))
    });
    let (mut items, hidden) = (Vec::new(), model.inherited_hidden());
    for (index, node) in model.nodes.iter().enumerate() {
        if is_found.as_ref().map_or(node.shape.is_some(), |is_found| is_found[index]) {
            let triangles = if node.shape.is_some() { own_triangles(node) } else { held[index] };
            items.push(Item { name: &node.name, path: model.path(index), triangles, hidden: hidden[index] });
        }
    }
    items
}

impl<'a> Facts<'a> {
    fn of(path: &Path, model: &'a Model, items: Option<Vec<Item<'a>>>, counts_hidden: bool) -> Self {
        let worlds = model.world_transforms();
        let nodes = model.nodes.iter().enumerate();
        let mut objects: Vec<_> =
            nodes.filter_map(|(index, node)| Some((index, node.shape.as_ref()?))).collect();
        let maps =
            objects.iter().flat_map(|(_, shape)| &shape.materials).flat_map(|material| material.maps.iter());
        let images: FxHashSet<_> = maps.flat_map(|map| &map.image).map(Arc::as_ptr).collect();
        let hidden = model.inherited_hidden();
        let hidden_objects = objects.iter().filter(|&&(index, _)| hidden[index]).count();
        objects.retain(|&(index, _)| counts_hidden || !hidden[index]);
        let measured: Vec<_> = (objects.par_iter())
            .map(|&(index, shape)| (shape.mesh.bounds_after(&worlds[index]), shape.mesh.area(&worlds[index])))
            .collect();
        let bounds: Aabb = measured.iter().map(|&(bounds, _)| bounds).collect();
        let bounds = if bounds.is_empty() { Aabb::of_points([glam::DVec3::ZERO]) } else { bounds };
        let problems = model.problems.iter().map(|problem| Problem {
            file: problem.file.to_string_lossy().into_owned(),
            line: problem.line,
            message: &problem.message,
            count: problem.count,
        });
        let mut issues = Vec::new();
        for (Findings { kind, list, .. }, _) in model.findings() {
            for finding in list {
                issues.push(Issue {
                    id: &finding.id,
                    kind: *kind,
                    title: &finding.title,
                    status: &finding.status,
                });
            }
        }
        // Keyframes have single precision, and the digits beyond that would be noise.
        let clips = model.clips().into_iter().map(|own| Clip { name: own.name, seconds: own.seconds as f32 });
        let (views, measurements) = annotations(model);
        Self {
            animations: clips.collect(),
            views,
            measurements,
            file: path.to_string_lossy().into_owned(),
            objects: objects.len(),
            hidden_objects,
            triangles: objects.iter().map(|(_, shape)| shape.mesh.triangle_count() as usize).sum(),
            points: objects.iter().map(|(_, shape)| shape.mesh.count(Primitive::Point)).sum(),
            issues,
            min: bounds.min.to_array(),
            max: bounds.max.to_array(),
            area: measured.iter().fold(0.0, |sum, (_, area)| sum + area),
            metres_per_unit: model.metres_per_unit,
            textures_found: images.len(),
            problems: problems.collect(),
            items,
        }
    }
}

fn describe(facts: &Facts, model: &Model, counts_hidden: bool) -> Result<String, std::fmt::Error> {
    let (min, max) = (glam::DVec3::from(facts.min), glam::DVec3::from(facts.max));
    let mut text = format!("{}\n", printable(&facts.file));
    writeln!(text, "  objects    {}", grouped(facts.objects))?;
    if facts.hidden_objects > 0 {
        let state = if counts_hidden { "counted" } else { "not counted; see --hidden" };
        writeln!(text, "  hidden     {} ({state})", grouped(facts.hidden_objects))?;
    }
    writeln!(text, "  triangles  {}", grouped(facts.triangles))?;
    if facts.points > 0 {
        writeln!(text, "  points     {}", grouped(facts.points))?;
    }
    writeln!(text, "  size       {}", triple(max - min, " x "))?;
    writeln!(text, "  bounds     {}  to  {}", triple(min, ", "), triple(max, ", "))?;
    writeln!(text, "  area       {}", decimal(facts.area))?;
    if let Some(convention) = model.convention() {
        let metres = convention.metres_per_unit;
        let unit = Unit::of_length(metres).map_or(format!("{metres} m"), |unit| unit.name.to_lowercase());
        writeln!(text, "  unit       {unit}, {:?} up", convention.up)?;
    }
    writeln!(text, "  textures   {}", grouped(facts.textures_found))?;
    writeln!(text, "  problems   {}", grouped(format::count_problems(&model.problems)))?;
    for problem in &model.problems {
        writeln!(text, "    {}", printable(&problem.to_string()))?;
    }
    for Clip { name, seconds } in &facts.animations {
        writeln!(text, "  clip       {} ({} s)", printable(name), decimal((*seconds).into()))?;
    }
    if !facts.views.is_empty() {
        writeln!(text, "  views      {}", printable(&facts.views.join(", ")))?;
    }
    for Measured { name, reading } in &facts.measurements {
        writeln!(text, "  measured   {}: {reading}", printable(name))?;
    }
    for Issue { id, title, status, .. } in &facts.issues {
        writeln!(text, "  issue      {}", printable(&format!("{id:.8}  {title} ({status})")))?;
    }
    if let Some(items) = &facts.items {
        writeln!(text, "  list")?;
        for item in items {
            let state = if item.hidden { ", hidden" } else { "" };
            writeln!(text, "    {}  ({}{state})", lineage(&item.path), counted(item.triangles, "triangle"))?;
        }
    }
    Ok(text)
}
