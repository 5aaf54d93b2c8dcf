use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow};
use clap::{ArgGroup, ValueHint};
use glam::{DVec2, IVec2};
use pluck_core::camera::{PixelRect, View};
use pluck_core::objects::in_hierarchy_order;
use pluck_core::pick::{Hit, Method, Picker, Region};
use pluck_core::scene::{NodeId, Scene};
use pluck_core::text::{decimal, lineage, triple};
use pluck_core::workspace::Reader;
use pluck_render::Renderer;
use rayon::prelude::*;
use serde::Serialize;

use super::shot::{self, Shot, ShotArguments};
use super::terminal;
use super::values::{between, one_of};
use crate::settings::METHODS;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("where").required(true)), group(ArgGroup::new("region")))]
pub struct Arguments {
    /// A pixel, counted from 0,0 at the top left (repeatable)
    #[arg(long, value_name = "X,Y", value_parser = shot::pixel, allow_hyphen_values = true, group = "where")]
    at: Vec<IVec2>,
    /// A text file with one X,Y on each line
    #[arg(long, value_name = "FILE", group = "where", value_hint = ValueHint::FilePath)]
    points: Option<PathBuf>,
    /// The objects with a visible pixel in a rectangle, which includes both corners
    #[arg(long, value_name = "X0,Y0,X1,Y1", value_parser = rect, allow_hyphen_values = true, groups = ["where", "region"])]
    rect: Option<PixelRect>,
    /// Every object that shows within a closed path through three or more pixels
    #[arg(long, value_name = "X,Y,X,Y,...", value_parser = path, allow_hyphen_values = true, groups = ["where", "region"])]
    lasso: Option<Box<[DVec2]>>,
    /// Take covered objects too: all whose geometry reaches into the region
    #[arg(long, requires = "region", conflicts_with_all = ["at", "points"])]
    through: bool,
    /// How to pick; only stencil needs a graphics adapter
    #[arg(long, default_value = "stencil", value_parser = one_of(METHODS.map(|info| (info.name, info.method))))]
    method: Method,
    /// After a miss, take the nearest object within this many pixels
    #[arg(long, value_name = "PX", default_value_t = 0.0, value_parser = between::<f64>(0.0, 1000.0), conflicts_with = "region")]
    radius: f64,
    /// Also list the objects behind each hit, nearest first
    #[arg(long, conflicts_with = "region")]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    shot: ShotArguments,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Answer {
    Hits(Vec<Option<Found>>),
    Objects(Vec<Named>),
}

#[derive(Serialize)]
pub(super) struct Named {
    name: Arc<str>,
    path: Vec<Arc<str>>,
}

#[derive(Serialize)]
struct Found {
    #[serde(flatten)]
    object: Named,
    point: [f64; 3],
    distance: f64,
    /// These are null on a line, a point or the fill of a section.
    face: Option<u32>,
    normal: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    behind: Option<Vec<Found>>,
}

pub fn run(arguments: &Arguments, reader: &Reader) -> anyhow::Result<()> {
    let pixels = arguments.points.as_deref().map_or_else(|| Ok(arguments.at.clone()), read_points)?;
    arguments.at.iter().try_for_each(|&pixel| arguments.shot.check_inside(pixel))?;
    if let Some(outside) = pixels.iter().find_map(|&pixel| arguments.shot.check_inside(pixel).err()) {
        terminal::warn(format_args!("{outside}; such pixels are misses"));
    }
    let (Shot { workspace, view, .. }, mut renderer) =
        if arguments.method == Method::Stencil && !arguments.through {
            let (shot, renderer) = arguments.shot.load_with_renderer(reader, |_| {})?;
            arguments.shot.check_fits(renderer.gpu())?;
            (shot, Some(renderer))
        } else {
            (arguments.shot.load(reader)?, None)
        };
    let scene = workspace.session.scene();
    let region = match (arguments.rect, &arguments.lasso) {
        (Some(rect), _) => Some(Region::rect(&view, rect)),
        (_, Some(path)) => Some(Region::lasso(&view, path)),
        _ => None,
    };
    let answer = match region {
        Some(Some(region)) => Answer::Objects(in_region(arguments, scene, &view, renderer, &region)?),
        Some(None) => Answer::Objects(Vec::new()),
        None => {
            let hits =
                pixels.iter().map(|&pixel| at_pixel(arguments, scene, &view, renderer.as_deref_mut(), pixel));
            Answer::Hits(hits.collect::<Result<_, _>>()?)
        }
    };
    if arguments.json { terminal::print_json(&answer) } else { terminal::print(&describe(&answer, &pixels)) }
}

fn at_pixel(
    arguments: &Arguments,
    scene: &Scene,
    view: &View,
    renderer: Option<&mut Renderer>,
    pixel: IVec2,
) -> anyhow::Result<Option<Found>> {
    let picker = Picker::new(scene, view);
    let exact = match renderer {
        Some(renderer) => {
            renderer.pick(scene, view, pixel).wait()?.object.map(|object| picker.on_object(pixel, object))
        }
        None => picker.first(pixel, arguments.method),
    };
    let found = |hit: Hit| {
        let face = picker.face_at(pixel, &hit);
        Found {
            object: Named::of(scene, hit.object),
            point: hit.point.to_array(),
            distance: hit.distance,
            face: face.map(|face| face.face),
            normal: face.map(|face| face.normal.to_array()),
            behind: None,
        }
    };
    Ok(picker.settle(exact, pixel, arguments.radius).map(|hit| {
        let behind = || picker.stack(hit, pixel, arguments.method).into_iter().skip(1).map(found).collect();
        Found { behind: arguments.all.then(behind), ..found(hit) }
    }))
}

fn in_region(
    arguments: &Arguments,
    scene: &Scene,
    view: &View,
    renderer: Option<&mut Renderer>,
    region: &Region,
) -> anyhow::Result<Vec<Named>> {
    let picker = Picker::new(scene, view);
    let objects: Vec<NodeId> = match renderer {
        Some(renderer) => renderer.id_image(scene, view, region.bounds()).wait()?.objects_in(region),
        None if arguments.through => picker.through(region),
        None => {
            let pixels: Vec<_> = region.bounds().pixels().filter(|&pixel| region.contains(pixel)).collect();
            pixels
                .into_par_iter()
                .filter_map(|pixel| Some(picker.first(pixel, arguments.method)?.object))
                .collect()
        }
    };
    let in_order = in_hierarchy_order(scene, &objects).into_iter().filter(|&id| picker.is_selectable(id));
    Ok(in_order.map(|id| Named::of(scene, id)).collect())
}

impl Named {
    pub fn of(scene: &Scene, id: NodeId) -> Self {
        Self { name: scene.name(id), path: scene.path(id) }
    }
}

fn describe(answer: &Answer, pixels: &[IVec2]) -> String {
    let line = |found: &Found| {
        let (name, point) = (lineage(&found.object.path), triple(found.point.into(), ", "));
        format!("{name}  at {point}  distance {}\n", decimal(found.distance))
    };
    match answer {
        Answer::Objects(objects) => objects.iter().map(|object| lineage(&object.path) + "\n").collect(),
        Answer::Hits(hits) => {
            let mut text = String::new();
            for (hit, IVec2 { x, y }) in hits.iter().zip(pixels) {
                let Some(hit) = hit else {
                    text += &format!("{x},{y}: nothing\n");
                    continue;
                };
                text += &format!("{x},{y}: {}", line(hit));
                for found in hit.behind.iter().flatten() {
                    text += &format!("  behind it: {}", line(found));
                }
            }
            text
        }
    }
}

fn read_points(file: &Path) -> anyhow::Result<Vec<IVec2>> {
    let text = std::fs::read_to_string(file).with_context(|| file.display().to_string())?;
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..);
    let points = lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
    points
        .map(|(line, number)| {
            shot::pixel(line).map_err(|cause| anyhow!("{}:{number}: {cause}", file.display()))
        })
        .collect()
}

fn rect(text: &str) -> Result<PixelRect, String> {
    let [x0, y0, x1, y1] = shot::numbers(text, ',', "four whole numbers, such as 0,0,99,49")?;
    Ok(PixelRect::spanning(IVec2::new(x0, y0), IVec2::new(x1, y1)))
}

fn path(text: &str) -> Result<Box<[DVec2]>, String> {
    let values: Vec<i32> =
        text.split(',').map(|value| value.trim().parse()).collect::<Result<_, _>>().unwrap_or_default();
    match values.as_chunks() {
        (pixels @ [_, _, _, ..], []) => {
            Ok(pixels.iter().map(|&pixel| IVec2::from(pixel).as_dvec2() + 0.5).collect())
        }
        _ => Err("expected three or more pairs of whole numbers, such as 0,0,99,0,50,80".into()),
    }
}
