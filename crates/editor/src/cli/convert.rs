use std::path::PathBuf;

use clap::ValueHint;
use pluck_core::camera::UpAxis;
use pluck_core::format;

use super::output::Output;
use super::shot::positive;
use super::terminal;
use crate::text::{byte_size, file_name};
use crate::units::{self, Unit};
use crate::workspace;

#[derive(clap::Args)]
pub struct Arguments {
    /// The files to read; several are merged into one scene
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    pub(super) files: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
    /// Multiply all coordinates, for example by 0.001 for millimetres to metres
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

fn unit(symbol: &str) -> Result<Unit, &'static str> {
    Unit::ALL
        .into_iter()
        .find(|unit| unit.symbol.eq_ignore_ascii_case(symbol))
        .ok_or("expected mm, cm, m, km, in or ft")
}

fn up_axis(letter: &str) -> Result<UpAxis, &'static str> {
    match letter {
        "y" | "Y" => Ok(UpAxis::Y),
        "z" | "Z" => Ok(UpAxis::Z),
        _ => Err("expected y or z"),
    }
}

pub fn run(Arguments { files, output, scale, unit, up, z_up_to_y_up }: &Arguments) -> anyhow::Result<()> {
    let (options, output) = (output.options()?, &output.path);
    let remember = workspace::is_project(output);
    let mut models =
        terminal::with_progress("Reading", |progress| workspace::read_each(files, remember, progress))?;
    if unit.is_some() && models.iter().all(|model| model.metres_per_unit.is_some()) {
        terminal::remark("warning: --unit has no effect, since every file states its own; see --scale");
    }
    for (model, file) in models.iter_mut().zip(files) {
        let Some(unit) = unit.filter(|_| model.metres_per_unit.is_none()) else { continue };
        let stated = up.or(z_up_to_y_up.then_some(UpAxis::Z));
        let up = stated.unwrap_or_else(|| workspace::up_axis(model));
        (model.metres_per_unit, model.up, model.viewpoint) = (Some(unit.metres()), Some(up), None);
        if stated.is_none() {
            terminal::remark(format_args!("note: {} is taken to be {up:?} up; see --up", file_name(file)));
        }
    }
    let merged = workspace::merge(models);
    merged
        .warning()
        .iter()
        .for_each(|warning| terminal::remark(format_args!("warning: {warning}; see --unit")));
    let mut model = merged.model;
    terminal::warn_of_problems(&model);
    if files.len() > 1 {
        workspace::far_files(&model).iter().for_each(|far| terminal::remark(format_args!("warning: {far}")));
    }
    if scale.is_some() || *z_up_to_y_up {
        let from = if *z_up_to_y_up { UpAxis::Z } else { UpAxis::Y };
        model.up = Some(if *z_up_to_y_up { UpAxis::Y } else { workspace::up_axis(&model) });
        model.viewpoint = None;
        model.transform_roots(units::conversion(scale.unwrap_or(1.0), from, UpAxis::Y));
    }
    let written = terminal::with_progress(&file_name(output), |progress| {
        format::write_with(&model, output, &options, progress)
    })?;
    written.notes.iter().for_each(|note| terminal::remark(format_args!("note: {note}")));
    if options != format::ExportOptions::default() {
        let [total, meshes, images] =
            [written.sizes.total(), written.sizes.meshes, written.sizes.images].map(byte_size);
        terminal::remark(format_args!("note: {total} written, of which meshes {meshes} and images {images}"));
    }
    std::mem::forget(model);
    Ok(())
}
