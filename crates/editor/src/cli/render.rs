use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use anyhow::ensure;
use clap::ValueHint;
use glam::IVec2;
use pluck_core::document::Combine;
use pluck_core::drawing;
use pluck_core::measurement::Readings;
use pluck_core::pick::{Method, Picker};
use pluck_core::steps::Variant;
use pluck_core::views::{self, NamedView};
use pluck_core::workspace::{Reader, ground_height, has_ending, save_png};
use pluck_render::{Frame, Gpu, Overlay, Photograph, Renderer};
use rustc_hash::FxHashSet;

use super::batch::{self, Batch};
use super::film::FilmArguments;
use super::look::LookArguments;
use super::output::Force;
use super::shot::{self, Shot, ShotArguments};
use super::terminal;
use super::values::one_of;
use crate::dimensions::Stamp;
use crate::failure::WrongUsage;
use crate::statistics::{PickCost, Statistics};

#[derive(Clone, clap::Args)]
pub struct Arguments {
    /// The PNG to write. For a clip or a turntable: a GIF, or PNGs with their number for ###. With FOLDER/, a PNG for each input
    #[arg(short, long, value_name = "OUT.png", value_hint = ValueHint::FilePath)]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
    /// Show the objects and groups with this name or path as selected (repeatable)
    #[arg(long, value_name = "NAME")]
    select: Vec<String>,
    /// Turn on a debug overlay (repeatable)
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = one_of(Overlay::ALL.iter().map(|&own| (own.name(), own))))]
    overlay: Vec<Overlay>,
    /// Where the cursor is: a ray pick there feeds the ray, visited and hit overlays
    #[arg(long, value_name = "X,Y", value_parser = shot::pixel, allow_hyphen_values = true)]
    at: Option<IVec2>,
    /// Draw the ground grid, the axes and the frame of a section plane
    #[arg(long)]
    grid: bool,
    /// Leave them out, which is the default
    #[arg(long, overrides_with = "grid")]
    no_grid: bool,
    /// Draw this many times as large, and scale down, for smoother edges
    #[arg(long, value_name = "1-4", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=4))]
    supersample: u32,
    /// Show this glTF material variant
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// Draw every named view and camera, each to the output's name with its own added
    #[arg(long, conflicts_with_all = ["view", "storey", "eye", "target", "up", "fov", "ortho"], help_heading = "Camera")]
    all_views: bool,
    /// Leave out a project's measurements
    #[arg(long)]
    no_measurements: bool,
    #[command(flatten)]
    shot: ShotArguments,
    /// With an output folder, more files or folders
    #[arg(value_name = "MORE", value_hint = ValueHint::AnyPath)]
    more_files: Vec<PathBuf>,
    #[command(flatten)]
    look: LookArguments,
    #[command(flatten)]
    film: FilmArguments,
}

pub fn run(arguments: &Arguments, reader: &Reader) -> anyhow::Result<ExitCode> {
    let mut arguments = arguments.clone();
    let more_files = std::mem::take(&mut arguments.more_files);
    let is_batch = batch::is_folder(&arguments.output);
    if !is_batch {
        ensure!(
            more_files.is_empty(),
            WrongUsage("several files need an output folder, such as -o thumbnails/".into())
        );
        check_ending(&arguments)?;
    }
    arguments.at.map(|pixel| arguments.shot.check_inside(pixel)).transpose()?;
    let mut frame = arguments.look.frame()?;
    frame.ground = arguments.grid.then_some(0.0);
    arguments.shot.shadows_of = frame.shadows.then(|| frame.lighting.clone());
    if is_batch {
        return draw_each(arguments, more_files, &frame, reader);
    }
    let stand_in = frame.clone();
    let (mut shot, renderer) =
        arguments.shot.load_with_renderer(reader, move |renderer| renderer.warm_up(&stand_in))?;
    // A driver that is still warming up may not survive an exit.
    write_what_is_asked(&arguments, &mut shot, frame, renderer)
        .inspect_err(|_| _ = renderer.gpu().finish())?;
    Ok(ExitCode::SUCCESS)
}

fn draw_each(
    mut arguments: Arguments,
    mut files: Vec<PathBuf>,
    frame: &Frame,
    reader: &Reader,
) -> anyhow::Result<ExitCode> {
    files.insert(0, arguments.shot.scene.file.clone());
    super::wildcards::expand(&mut files);
    arguments.shot.fit = true;
    let ending =
        if arguments.film.is_wanted(Path::new(""), &arguments.shot.scene.pose) { "gif" } else { "png" };
    let (batch, gpu) = (Batch::new(&files, &arguments.output, ending)?, Gpu::headless()?);
    Ok(batch.run_with(
        "drew",
        || Renderer::new(gpu.clone()),
        |task, renderer| {
            let mut own = Arguments { output: task.output.clone(), ..arguments.clone() };
            own.shot.scene.file = task.input.clone();
            write_what_is_asked(&own, &mut own.shot.load(reader)?, frame.clone(), renderer)
        },
    ))
}

fn check_ending(arguments: &Arguments) -> anyhow::Result<()> {
    let output = &arguments.output;
    let is_picture = has_ending(output, if arguments.all_views { &["png"] } else { &["png", "gif"] });
    let advice = if has_ending(output, &drawing::ENDINGS) { "; `pluck section` writes drawings" } else { "" };
    let rule = "the output's name must end in .png, or for a clip or a turntable in .gif";
    ensure!(is_picture, WrongUsage(format!("{}: {rule}{advice}", output.display())));
    Ok(())
}

fn write_what_is_asked(
    arguments: &Arguments,
    shot: &mut Shot,
    frame: Frame,
    renderer: &mut Renderer,
) -> anyhow::Result<()> {
    let output = &arguments.output;
    if arguments.all_views {
        write_all_views(arguments, shot, &frame, renderer)
    } else if arguments.film.is_wanted(output, &arguments.shot.scene.pose) {
        let draw = |shot: &mut Shot| picture(arguments, shot, frame.clone(), renderer);
        arguments.film.write(&arguments.shot, shot, (output, arguments.force), draw)
    } else {
        write(arguments, shot, frame, renderer, output)
    }
}

fn write_all_views(
    arguments: &Arguments,
    shot: &mut Shot,
    frame: &Frame,
    renderer: &mut Renderer,
) -> anyhow::Result<()> {
    let scene = shot.workspace.session.scene();
    let views: Vec<_> =
        views::all(scene).into_iter().filter_map(|id| Some((id, NamedView::at(scene, id)?))).collect();
    ensure!(
        !views.is_empty(),
        "{}: it has no named views and no cameras",
        arguments.shot.scene.file.display()
    );
    let mut taken = FxHashSet::default();
    let paths: Vec<_> =
        views.iter().map(|(id, _)| path_for_view(&arguments.output, &scene.name(*id), &mut taken)).collect();
    paths.iter().try_for_each(|path| arguments.force.check_picture(path, &shot.originals))?;
    for ((id, view), path) in views.into_iter().zip(paths) {
        arguments.shot.scene.hide(&mut shot.workspace, Some(id))?;
        let scene = shot.workspace.session.scene();
        shot.ground = ground_height(scene, shot.up);
        let cut = arguments.shot.scene.cut(None, Some(&view));
        shot.view = arguments.shot.view(&shot.workspace.session, view.camera.clear_of(scene.bounds()), cut);
        shot.mode = view.mode;
        write(arguments, shot, frame.clone(), renderer, &path)?;
        terminal::print(&format!("{}\n", path.display()))?;
    }
    Ok(())
}

/// `house.png` and `Ground floor` give `house-Ground-floor.png`. Some systems ignore letter case.
pub(super) fn path_for_view(output: &Path, view: &str, taken: &mut FxHashSet<String>) -> PathBuf {
    let words = view.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let plain: String = words.collect::<Vec<_>>().join("-").chars().take(40).collect();
    let (mut name, mut number) = (plain.clone(), 1);
    while name.is_empty() || !taken.insert(name.to_lowercase()) {
        number += 1;
        name = format!("{plain}-{number}");
    }
    let mut file_name = output.file_stem().unwrap_or_default().to_owned();
    file_name.push(format!("-{name}."));
    file_name.push(output.extension().unwrap_or_default());
    output.with_file_name(file_name)
}

fn write(
    arguments: &Arguments,
    shot: &mut Shot,
    frame: Frame,
    renderer: &mut Renderer,
    path: &Path,
) -> anyhow::Result<()> {
    arguments.force.check_picture(path, &shot.originals)?;
    save_png(&picture(arguments, shot, frame, renderer)?, path)
}

/// With its measurements and its legend.
fn picture(
    arguments: &Arguments,
    shot: &mut Shot,
    mut frame: Frame,
    renderer: &mut Renderer,
) -> anyhow::Result<image::RgbaImage> {
    frame.mode = arguments.look.mode.or(shot.mode).unwrap_or_default();
    let background = frame.background;
    let colouring = super::scene::colour(&shot.workspace.session, &mut frame);
    let mut picture = draw(arguments, shot, frame, renderer)?;
    for problem in renderer.take_problems() {
        terminal::warn(problem);
    }
    let session = &shot.workspace.session;
    let readings =
        if arguments.no_measurements { Readings::default() } else { Readings::of(session.scene()) };
    Stamp::new(session, &readings, colouring.as_ref(), &shot.view, background).apply(&mut picture);
    Ok(picture)
}

fn draw(
    arguments: &Arguments,
    &mut Shot { ref mut workspace, view, up, ground, .. }: &mut Shot,
    mut frame: Frame,
    renderer: &mut Renderer,
) -> anyhow::Result<image::RgbaImage> {
    if let Some(name) = &arguments.variant {
        workspace.run(Variant(Some(name.clone())));
        workspace.wait()?;
    }
    let selected = super::scene::named(workspace.session.scene(), &arguments.select)?;
    workspace.select(selected, Combine::Replace);
    let (document, scene) = (workspace.session.document(), workspace.session.scene());

    let mut statistics = Statistics::default();
    frame.up = up;
    frame.lighting.metres_per_unit = document.metres_per_unit().unwrap_or(1.0);
    frame.ground = arguments.grid.then_some(ground);
    frame.section_frame = arguments.grid;
    frame.selected = Arc::new(document.selected_subtrees());
    frame.active = document.selection().active();
    frame.overlays = arguments.overlay.iter().copied().collect();
    if let Some(pixel) = arguments.at {
        let start = Instant::now();
        let trace = Picker::new(scene, &view).trace(pixel, Method::Ray);
        statistics.pick = Some(PickCost { time: start.elapsed(), candidates: trace.candidates });
        frame.cursor_point = trace.hit.map(|hit| hit.point);
        frame.trace = Some(Arc::new(trace));
    }
    // Finishing the upload frees its staging memory before the drawing needs its own.
    renderer.upload(scene, &view);
    // A failed upload is tried again by the drawing.
    _ = renderer.gpu().finish();
    if !frame.overlays.contains(Overlay::Stats) {
        return Ok(Photograph::new(scene, &view, frame, arguments.supersample).finish(renderer, scene)?);
    }
    // The statistics are those of one frame of the window.
    ensure!(arguments.supersample == 1, WrongUsage("--supersample doesn't go with the stats overlay".into()));
    arguments.shot.check_fits(renderer.gpu())?;
    let start = Instant::now();
    let picture = renderer.draw(scene, &view, &frame).clone();
    renderer.gpu().finish()?;
    statistics.frame_time = start.elapsed();
    statistics.work = renderer.work();
    statistics.stamp(renderer.gpu(), &picture);
    Ok(renderer.capture(scene, &view, &frame).wait()?)
}
