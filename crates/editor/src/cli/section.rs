use std::path::PathBuf;

use anyhow::Context;
use clap::ValueHint;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use pluck_core::drawing::{Drawing, ENDINGS, Subject, parse_scale};
use pluck_core::format;
use pluck_core::measurement::Readings;
use pluck_core::units::{Lengths, System, Unit};
use pluck_core::workspace::{Reader, has_ending};

use super::output::Force;
use super::scene::{LoadedScene, SceneArguments};
use super::terminal;
use crate::failure::WrongUsage;

#[derive(clap::Args)]
pub struct Arguments {
    /// The .svg or .dxf file to write
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
    /// Such as 1:100. A DXF is at full size, and takes only the size of its text from this [default: to fit A3]
    #[arg(long, value_parser = parse_scale)]
    scale: Option<f64>,
    /// What the file is in, if it doesn't say [default: m, or mm for an STL]
    #[arg(long, value_parser = unit_names())]
    unit: Option<Unit>,
    /// Leave out a project's measurements
    #[arg(long)]
    no_measurements: bool,
    #[command(flatten)]
    scene: SceneArguments,
}

fn unit_names() -> impl TypedValueParser<Value = Unit> {
    let named = |name: String| Unit::ALL.into_iter().find(|unit| unit.symbol == name).ok_or("no such unit");
    PossibleValuesParser::new(Unit::ALL.map(|unit| unit.symbol)).try_map(named)
}

pub fn run(arguments: &Arguments, reader: &Reader) -> anyhow::Result<()> {
    let (output, file) = (&arguments.output, &arguments.scene.file);
    let ending = ENDINGS.into_iter().find(|ending| has_ending(output, &[ending]));
    let ending = ending.ok_or_else(|| {
        WrongUsage(format!("{}: the output's name must end in .svg or .dxf", output.display()))
    })?;
    let LoadedScene { workspace, up, view, originals } = arguments.scene.load(reader)?;
    arguments.force.check_picture(output, &originals)?;
    let no_cut = || WrongUsage("say where to cut: --section 'z<1.2', or a --view that has a section".into());
    let cut = arguments.scene.cut(view.as_ref()).ok_or_else(no_cut)?;

    let document = workspace.session.document();
    let metres_per_unit =
        document.metres_per_unit().or(arguments.unit.map(Unit::metres)).unwrap_or_else(|| {
            let unit = Unit::assumed(has_ending(file, &["stl"]));
            terminal::remark(format_args!(
                "warning: {} states no unit, and is taken to be in {} (see --unit)",
                file.display(),
                unit.symbol
            ));
            unit.metres()
        });
    let scene = document.scene();
    let subject = Subject {
        scene,
        readings: &if arguments.no_measurements { Readings::default() } else { Readings::of(scene) },
        cut,
        up,
        facing: view.map_or(up.unit(), |view| -view.camera.axes()[2]),
        lengths: Lengths::new(Some(metres_per_unit), System::Scene),
        metres_per_unit,
    };
    let mut drawing = Drawing::of(subject).with_context(|| file.display().to_string())?;
    drawing.scale = arguments.scale.unwrap_or(drawing.scale);
    Ok(format::write_bytes(&drawing.to_bytes(ending)?, output)?)
}
