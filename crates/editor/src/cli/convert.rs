use std::path::PathBuf;
use std::process::ExitCode;

use clap::ValueHint;
use pluck_core::camera::UpAxis;
use pluck_core::format::{self, ExportOptions, Originals, Written};
use pluck_core::model::{Convention, Model};
use pluck_core::text::{byte_size, counted, file_name};
use pluck_core::units::{self, Unit};
use pluck_core::workspace::{self, Reader};

use super::batch::{self, Kept};
use super::output::{Output, unit, up_axis};
use super::shot::positive;
use super::terminal;

#[derive(Clone, clap::Args)]
pub struct Arguments {
    /// The files to read; several are merged into one scene, unless the output is a folder
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    pub(super) files: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
    /// Make the scene this many times as large
    #[arg(long, value_name = "FACTOR", value_parser = positive)]
    scale: Option<f64>,
    /// The unit of the files that state none: mm, cm, m, km, in or ft. They are then converted as others are
    #[arg(long, value_name = "UNIT", value_parser = unit)]
    unit: Option<Unit>,
    /// With --unit, the up axis of those files, which is otherwise guessed: y or z
    #[arg(long, value_name = "AXIS", requires = "unit", value_parser = up_axis)]
    up: Option<UpAxis>,
    /// Turn a scene whose Z axis points up so that its Y axis does, as glTF expects
    #[arg(long)]
    z_up_to_y_up: bool,
}

pub fn run(arguments: &Arguments, reader: &Reader) -> anyhow::Result<ExitCode> {
    let Some(batch) = arguments.output.batch(&arguments.files)? else {
        return convert(arguments, reader).map(|()| ExitCode::SUCCESS);
    };
    let for_all = Arguments { files: Vec::new(), ..arguments.clone() };
    Ok(batch.run("converted", |task| {
        let (files, output) = (vec![task.input.clone()], arguments.output.at(task.output.clone()));
        convert(&Arguments { files, output, ..for_all.clone() }, reader)
    }))
}

fn convert(arguments: &Arguments, reader: &Reader) -> anyhow::Result<()> {
    let (output, path) = (&arguments.output, &arguments.output.path);
    let mut options = output.options()?;
    let mut model = read_merged(arguments, reader)?;
    output.check_unit(model.metres_per_unit.is_some(), "say what it is in with --unit")?;
    scale_and_turn(&mut model, arguments, &mut options);

    let hidden = |written: &Written| {
        let count = written.hidden_objects;
        (count > 0).then(|| format!("{} left out", counted(count, "hidden object")))
    };
    output.force.check(path, &Originals::of(&model), || {
        // If it can't be written, the export itself says why.
        let written =
            terminal::with_progress("Checking", |progress| format::preview(&model, path, &options, progress));
        written
            .map(|written| hidden(&written).into_iter().chain(written.losses).collect())
            .unwrap_or_default()
    })?;
    let model = Kept::new(super::report::ready_to_send(model, output.ending())?);
    let written = terminal::with_progress(&file_name(path), |progress| {
        format::write(&model, path, &options, progress)
    })?;
    let notes = written.notes.iter().filter(|note| !workspace::repeats_a_problem(note, &model.problems));
    notes.chain(&hidden(&written)).for_each(terminal::note);
    if options.are_for_gltf() && batch::current_file().is_none() {
        let [total, meshes, images] =
            [written.sizes.total(), written.sizes.meshes, written.sizes.images].map(byte_size);
        terminal::note(format_args!("{total} written, of which meshes {meshes} and images {images}"));
        for texture in written.textures.iter().take(10) {
            terminal::note(format_args!("{:>10}  {}", byte_size(texture.bytes), texture.name));
        }
    }
    Ok(())
}

fn read_merged(
    Arguments { files, output, unit, up, z_up_to_y_up, .. }: &Arguments,
    reader: &Reader,
) -> anyhow::Result<Model> {
    let remember = workspace::is_project(&output.path);
    let mut models =
        terminal::with_progress("Reading", |progress| reader.read_each(files, remember, progress))?;
    if unit.is_some() && models.iter().all(|model| model.metres_per_unit.is_some()) {
        terminal::remark("warning: --unit has no effect, since every file states its own; see --scale");
    }
    for (model, file) in models.iter_mut().zip(files) {
        let Some(unit) = unit.filter(|_| model.metres_per_unit.is_none()) else { continue };
        let stated = up.or(z_up_to_y_up.then_some(UpAxis::Z));
        let up = stated.unwrap_or_else(|| model.up_axis());
        model.set_convention(Convention::new(unit.metres(), up));
        if stated.is_none() {
            terminal::note(format_args!("{} is taken to be {up:?} up; see --up", file_name(file)));
        }
    }
    let merged = workspace::merge(models);
    for warning in &merged.warnings {
        terminal::warn(format_args!("{warning}; see --unit"));
    }
    terminal::warn_of_problems(&merged.model);
    if files.len() > 1 {
        workspace::far_files(&merged.model).iter().for_each(terminal::warn);
    }
    Ok(merged.model)
}

fn scale_and_turn(
    model: &mut Model,
    Arguments { output, scale, z_up_to_y_up, .. }: &Arguments,
    options: &mut ExportOptions,
) {
    if scale.is_none() && !z_up_to_y_up {
        return;
    }
    let (from, scale) = (if *z_up_to_y_up { UpAxis::Z } else { UpAxis::Y }, scale.unwrap_or(1.0));
    model.up = Some(if *z_up_to_y_up { UpAxis::Y } else { model.up_axis() });
    model.viewpoint = None;
    model.transform_roots(units::conversion(scale, from, UpAxis::Y));

    // Someone who gives the factor between STL's numbers and metres doesn't want it twice.
    let (to_stl, millimetre) = (output.ending() == "stl", Unit::MILLIMETRES.metres());
    let new_unit = match model.metres_per_unit {
        Some(1.0) if to_stl && options.metres_per_unit.is_none() && scale == 1000.0 => Some(millimetre),
        None if model.is_from("stl") && workspace::is_gltf(output.ending()) && scale < 1.0 => {
            Unit::of_length(scale).map(|_| 1.0)
        }
        _ => None,
    };
    if new_unit.is_some() {
        terminal::note(format_args!("--scale {scale} is taken as the change of unit, and not on top of it"));
        model.metres_per_unit = new_unit;
    }
    if to_stl && *z_up_to_y_up {
        options.up.get_or_insert(UpAxis::Y);
    }
}
