use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::ValueHint;
use pluck_core::building;
use pluck_core::camera::Side;
use pluck_core::drawing::{self, Drawing, ENDINGS, Paper, Sheet, SheetOptions, Subject, parse_scale};
use pluck_core::format;
use pluck_core::measurement::Readings;
use pluck_core::text::file_name;
use pluck_core::units::{Lengths, System, Unit};
use pluck_core::workspace::{Reader, has_ending};

use super::output::Force;
use super::render::path_for_view;
use super::scene::{LoadedScene, SceneArguments, colouring};
use super::terminal;
use super::values::one_of;
use crate::failure::WrongUsage;
use crate::lettering::lettering;

#[derive(clap::Args)]
pub struct Arguments {
    /// The .svg, .dxf or .pdf file to write
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
    /// Such as 1:100. A DXF is at full size, and takes only the size of its text from this [default: to fit A3]
    #[arg(long, value_parser = parse_scale)]
    scale: Option<f64>,
    /// A4 to A0, Letter, Tabloid or Arch-D [default: A3, or the smallest that holds the drawing at --scale]
    #[arg(long, value_parser = Paper::named)]
    paper: Option<Paper>,
    /// The title on the sheet [default: the name of the view or the storey, or what is drawn]
    #[arg(long)]
    title: Option<String>,
    /// Draw a plan of every storey: as the pages of a PDF, or each to the output's name with its own added
    #[arg(long, conflicts_with_all = ["section", "storey", "view", "elevation", "title"])]
    storeys: bool,
    /// Draw the building from outside, square to its own axes
    #[arg(long, value_name = "SIDE", conflicts_with_all = ["section", "storey", "no_beyond"])]
    elevation: Option<Elevation>,
    /// Leave out what is seen beyond the cut
    #[arg(long)]
    no_beyond: bool,
    /// Keep the file's own axes and map coordinates, and don't turn a plan square to its building
    #[arg(long)]
    world_axes: bool,
    /// Give each class its own layers in a DXF, such as CUT-IFCWALL, as an SVG and a PDF have
    #[arg(long)]
    class_layers: bool,
    /// What the file is in, if it doesn't say [default: m, or mm for an STL]
    #[arg(long, value_parser = one_of(Unit::ALL.map(|unit| (unit.symbol, unit))))]
    unit: Option<Unit>,
    /// Leave out a project's measurements
    #[arg(long)]
    no_measurements: bool,
    #[command(flatten)]
    scene: SceneArguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Elevation {
    Front,
    Back,
    Left,
    Right,
    Top,
}

pub fn run(arguments: &Arguments, reader: &Reader) -> anyhow::Result<()> {
    let (output, file) = (&arguments.output, &arguments.scene.file);
    let ending = ENDINGS.into_iter().find(|ending| has_ending(output, &[ending]));
    let ending = ending.ok_or_else(|| {
        WrongUsage(format!("{}: the output's name must end in .svg, .dxf or .pdf", output.display()))
    })?;
    let LoadedScene { workspace, up, view, storey, originals } = arguments.scene.load(reader)?;
    let cut = arguments.scene.cut(storey.as_ref(), view.as_ref()).filter(|_| arguments.elevation.is_none());
    let is_elevation =
        arguments.elevation.is_some() || view.as_ref().is_some_and(|view| view.camera.is_orthographic());
    let what =
        "say what to draw: --section 'z<1.2', --storeys, --elevation front, or a --view that has a section";
    ensure!(cut.is_some() || arguments.storeys || is_elevation, WrongUsage(what.into()));

    let document = workspace.session.document();
    let metres_per_unit =
        document.metres_per_unit().or(arguments.unit.map(Unit::metres)).unwrap_or_else(|| {
            let unit = Unit::assumed(has_ending(file, &["stl"]));
            terminal::warn(format_args!(
                "{} states no unit, and is taken to be in {} (see --unit)",
                file.display(),
                unit.symbol
            ));
            unit.metres()
        });
    let (scene, colouring) = (document.scene(), colouring(&workspace.session));
    let side = arguments
        .elevation
        .map(|side| [Side::Front, Side::Back, Side::Left, Side::Right, Side::Top][side as usize]);
    let forward = side.map(|side| building::turn(scene, up) * -side.direction(up));
    let subject = Subject {
        scene,
        readings: &if arguments.no_measurements { Readings::default() } else { Readings::of(scene) },
        cut,
        up,
        forward: forward.or(view.map(|view| view.camera.axes()[2])).unwrap_or(-up.unit()),
        lengths: Lengths::new(Some(metres_per_unit), System::Scene),
        metres_per_unit,
        colouring: colouring.as_ref(),
        shows_beyond: !arguments.no_beyond,
        keeps_world_axes: arguments.world_axes,
    };
    let in_file = || file.display().to_string();
    let drawings = if arguments.storeys {
        let mut storeys = building::storeys(document, up);
        storeys
            .iter_mut()
            .for_each(|storey| storey.cut = arguments.scene.cut(Some(storey), None).unwrap_or(storey.cut));
        Drawing::of_storeys(subject, &storeys).with_context(in_file)?
    } else {
        let mut drawing = Drawing::of(subject).with_context(in_file)?;
        let named = arguments.scene.view.clone().filter(|name| name != "saved");
        drawing.title =
            arguments.title.clone().or(storey.map(|storey| storey.name)).or(named).unwrap_or(drawing.title);
        vec![drawing]
    };
    let options = SheetOptions {
        scale: arguments.scale,
        paper: arguments.paper,
        project: building::project_name(scene).unwrap_or(file_name(file)),
        has_class_layers: arguments.class_layers || ending != "dxf",
    };
    let sheets = Sheet::of_all(&drawings, &options).map_err(|error| WrongUsage(error.to_string()))?;
    let mut files = vec![(output.clone(), &sheets[..])];
    if arguments.storeys && ending != "pdf" {
        let mut taken = Default::default();
        let paths = drawings.iter().map(|drawing| path_for_view(output, &drawing.title, &mut taken));
        files = paths.zip(sheets.chunks(1)).collect();
    }
    files.iter().try_for_each(|(path, _)| arguments.force.check_picture(path, &originals))?;
    for (path, sheets) in files {
        format::write_bytes(&drawing::to_bytes(sheets, ending, &lettering())?, &path)?;
        if path != *output {
            terminal::print(&format!("{}\n", path.display()))?;
        }
    }
    Ok(())
}
