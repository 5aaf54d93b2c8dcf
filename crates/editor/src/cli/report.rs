//! What `diff`, `deviation` and `check` share: writing findings as a picture, an archive or a page.

use std::path::{Path, PathBuf};

use clap::ValueHint;
use glam::UVec2;
use pluck_core::camera::{Camera, View};
use pluck_core::colouring::{BY_CHANGES, BY_DEVIATIONS};
use pluck_core::component::{FindingKind, Findings};
use pluck_core::findings;
use pluck_core::format::{self, Originals};
use pluck_core::geometry::Aabb;
use pluck_core::measurement::Readings;
use pluck_core::model::{Model, Node};
use pluck_core::text::file_name;
use pluck_core::workspace::{Workspace, has_ending, save_png};
use pluck_render::{Frame, Gpu, Highlight, Photograph, Renderer};

use super::output::Force;
use super::terminal;
use crate::dimensions::Stamp;
use crate::failure::WrongUsage;
use crate::finding_pictures::photographer;

#[derive(clap::Args)]
pub struct ReportArguments {
    /// Exit with status 1 if anything is found
    #[arg(long)]
    pub strict: bool,
    /// Print one line of JSON for each answer
    #[arg(long)]
    pub json: bool,
    /// Print a table
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    /// Also write the findings as issues (.bcf), a web page (.html) or a picture (.png)
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

impl ReportArguments {
    pub fn check(&self) -> Result<(), WrongUsage> {
        let wrong = self.output.as_ref().filter(|path| !has_ending(path, &["bcf", "html", "png"]));
        let Some(path) = wrong else { return Ok(()) };
        Err(WrongUsage(format!("{}: the output's name must end in .bcf, .html or .png", path.display())))
    }

    /// Writes the output, if one is wanted. `model` has the ids that `found` names, and its other findings are left out.
    pub fn write(&self, work: impl FnOnce() -> (Model, Findings)) -> anyhow::Result<()> {
        let Some(path) = &self.output else { return Ok(()) };
        let (mut model, found) = work();
        self.force.check_picture(path, &Originals::of(&model))?;
        model.nodes.iter_mut().for_each(|node| node.components.remove::<Findings>());
        model.colour_by = match found.kind {
            FindingKind::Change => Some(BY_CHANGES.into()),
            FindingKind::Deviation => Some(BY_DEVIATIONS.into()),
            _ => None,
        };
        let mut list = Node::new(found.kind.plural(), None, None);
        list.id = model.nodes.iter().filter_map(|node| node.id).max().and_then(|last| last.onwards().nth(1));
        list.components.insert(found);
        model.nodes.push(list);
        if has_ending(path, &["png"]) {
            return draw(model, path);
        }
        let model = ready_to_send(model, if has_ending(path, &["bcf"]) { "bcf" } else { "html" })?;
        let written = terminal::with_progress(&file_name(path), |progress| {
            format::write(&model, path, &Default::default(), progress)
        })?;
        written.losses.iter().for_each(terminal::note);
        Ok(())
    }
}

pub fn ready_to_send(model: Model, ending: &str) -> anyhow::Result<Model> {
    let ready = |progress: &_| findings::ready_to_send(model, ending, Some(photographer), progress);
    let (model, notes) = terminal::with_progress("Drawing the findings", ready)?;
    notes.iter().for_each(terminal::warn);
    Ok(model)
}

/// The whole scene in the colours of its findings. Any others get a dot.
fn draw(model: Model, path: &Path) -> anyhow::Result<()> {
    let (up, size) = (model.up_axis(), UVec2::new(1280, 720));
    let workspace = Workspace::from_model(model);
    let (session, mut frame) = (&workspace.session, Frame { up, ..Frame::default() });
    let places =
        || session.findings().iter().flat_map(|list| &list.findings.list).filter_map(|finding| finding.place);
    let bounds = session.scene().bounds().union(Aabb::of_points(places().map(|place| place.point)));
    // From the side on which most of the findings are.
    let mut camera = Camera::framing(bounds, up, 16.0 / 9.0);
    let towards: glam::DVec3 = places().map(|place| place.point - bounds.center()).sum();
    let mut offset = camera.eye - camera.target;
    for axis in (0..3).filter(|&axis| up.unit()[axis] == 0.0 && towards[axis] != 0.0) {
        offset[axis] = offset[axis].copysign(towards[axis]);
    }
    camera.eye = camera.target + offset;
    camera.frame(bounds, 16.0 / 9.0);
    let view = session.with_point_size(View::new(camera, size, bounds));
    let colouring = super::scene::colour(session, &mut frame);
    if colouring.is_none() {
        let dots = places().map(|place| place.point).collect();
        let highlight = Highlight { dots, ..Highlight::new(None, [255, 56, 56, 255]) };
        frame.highlights = std::iter::once(highlight).collect();
    }
    let (background, mut renderer) = (frame.background, Renderer::new(Gpu::headless()?));
    let mut picture =
        Photograph::new(session.scene(), &view, frame, 1).finish(&mut renderer, session.scene())?;
    Stamp::new(session, &Readings::default(), colouring.as_ref(), &view, background).apply(&mut picture);
    save_png(&picture, path)
}

/// A length from 0.
pub fn length(text: &str) -> Result<f64, String> {
    pluck_core::syntax::number(text)
        .filter(|&length| length >= 0.0)
        .ok_or("expected a number from 0, such as 0.05".into())
}

pub fn print_csv(found: Findings) -> anyhow::Result<()> {
    terminal::print(&String::from_utf8(findings::csv(&[findings::List::passing(found)])?)?)
}
