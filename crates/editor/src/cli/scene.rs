//! What `render`, `pick` and `section` share: a file, one of its views, a section and what is hidden.

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use clap::ValueHint;
use pluck_core::building::{self, Storey};
use pluck_core::camera::{Cut, UpAxis, Viewpoint};
use pluck_core::colouring::Colouring;
use pluck_core::format::{Originals, printable};
use pluck_core::query::fold;
use pluck_core::scene::{NodeId, Scene};
use pluck_core::step::parse_cut;
use pluck_core::steps::{ColourBy, GoToView, Visibility};
use pluck_core::views::{self, NamedView};
use pluck_core::workspace::{Reader, Session, Transport, Workspace};

use super::batch::Kept;
use super::pose::PoseArguments;
use super::reading::read_model;
use super::terminal;

#[derive(Clone, clap::Args)]
pub struct SceneArguments {
    /// The scene
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: PathBuf,
    /// Use a project's named view or a file's camera; 'saved' is how the project was left
    #[arg(long, value_name = "NAME", help_heading = "What is shown")]
    pub view: Option<String>,
    /// Keep one side of a plane ('y<2.5', 'x>0' or plane:X,Y,Z,NX,NY,NZ), or a box (box:X0,Y0,Z0,X1,Y1,Z1)
    #[arg(long, value_name = "CUT", value_parser = parse_cut, help_heading = "What is shown")]
    section: Option<Cut>,
    /// Cut a building 1.2 m above the floor of the storey with this name
    #[arg(long, value_name = "NAME", conflicts_with = "section", help_heading = "What is shown")]
    pub storey: Option<String>,
    /// Colour objects by a property or a column of `info --csv`, such as class, storey or volume
    #[arg(long, alias = "color-by", value_name = "NAME", help_heading = "What is shown")]
    colour_by: Option<String>,
    /// Show a building's rooms
    #[arg(long, help_heading = "What is shown")]
    rooms: bool,
    /// Leave closed objects hollow where they are cut
    #[arg(long, help_heading = "What is shown")]
    no_fill: bool,
    /// Hide the objects and groups with this name or path (repeatable)
    #[arg(long, value_name = "NAME", help_heading = "What is shown")]
    hide: Vec<String>,
    #[command(flatten)]
    pub pose: PoseArguments,
}

pub struct LoadedScene {
    pub workspace: Kept<Workspace>,
    pub up: UpAxis,
    /// The one that `--view` names.
    pub view: Option<NamedView>,
    /// The one that `--storey` names.
    pub storey: Option<Storey>,
    pub originals: Originals,
}

impl SceneArguments {
    pub fn load(&self, reader: &Reader) -> anyhow::Result<LoadedScene> {
        let model = read_model(&self.file, reader)?;
        terminal::warn_of_problems(&model);
        let (left_as, up, originals) = (model.viewpoint, model.up_axis(), Originals::of(&model));
        let mut workspace = Kept::new(Workspace::from_model(model));
        let moment = self.pose.moment(|| workspace.session.playback().clips().to_vec(), &self.file)?;
        workspace.transport(Transport::Show(moment));
        let (scene, file) = (workspace.session.scene(), self.file.display());
        let (node, view) = match (self.view.as_deref(), left_as) {
            (None, _) => (None, None),
            (Some("saved"), Some(Viewpoint { camera, cut, .. })) => {
                let colour_by = workspace.session.colour_by.clone();
                (None, Some(NamedView { camera, cut, mode: None, hidden: None, colour_by }))
            }
            (Some("saved"), None) if views::named(scene, "saved").is_err() => {
                bail!("{file}: it has no saved view; a project that the editor has saved has one")
            }
            (Some(name), _) => {
                let node = views::named(scene, name).with_context(|| file.to_string())?;
                (Some(node), NamedView::at(scene, node))
            }
        };
        workspace.session.colour_by = view.as_ref().and_then(|view| view.colour_by.clone());
        self.hide(&mut workspace, node)?;
        let storey = self.storey.as_deref().map(|name| storey_named(&workspace, name)).transpose();
        Ok(LoadedScene { storey: storey.with_context(|| file.to_string())?, workspace, up, view, originals })
    }

    /// Starts from the file as it was read, and hides what the flags name and what `view` hides.
    pub fn hide(&self, workspace: &mut Workspace, view: Option<NodeId>) -> anyhow::Result<()> {
        workspace.go_to(0);
        if let Some(view) = view {
            workspace.run_on(&[view], GoToView(None));
        }
        if !self.hide.is_empty() {
            workspace.run_on(&named(workspace.session.scene(), &self.hide)?, Visibility::Hide);
        }
        if self.rooms {
            workspace.run(Visibility::Rooms(true));
        }
        if self.colour_by.is_some() {
            workspace.run(ColourBy(self.colour_by.clone()));
        }
        workspace.wait().map(drop)
    }

    /// The one that the flags ask for, or else a storey's or a view's.
    pub fn cut(&self, storey: Option<&Storey>, view: Option<&NamedView>) -> Option<Cut> {
        let mut cut = self.section.or(storey.map(|storey| storey.cut)).or(view.and_then(|view| view.cut))?;
        cut.is_filled &= !self.no_fill;
        Some(cut)
    }
}

/// The colouring that the flags or the view have asked for.
pub fn colouring(session: &Session) -> Option<Colouring> {
    let (name, up) = (session.colour_by.as_ref()?, session.viewpoint.up);
    Some(Colouring::of_view(name, session.document(), session.findings(), up, session.lengths(), None))
}

/// Gives a frame that colouring, and the ghosts that go with it.
pub fn colour(session: &Session, frame: &mut pluck_render::Frame) -> Option<Colouring> {
    let colouring = colouring(session)?;
    frame.colors = Some(colouring.colours.clone());
    if let Some(list) = &colouring.changes {
        frame.highlights = std::iter::once(crate::finding_pictures::ghosts(list)).collect();
    }
    Some(colouring)
}

fn storey_named(workspace: &Workspace, name: &str) -> anyhow::Result<Storey> {
    let mut storeys = building::storeys(workspace.session.document(), workspace.session.viewpoint.up);
    let names: Vec<_> = storeys.iter().map(|storey| format!("\"{}\"", printable(&storey.name))).collect();
    let known = if names.is_empty() { "none".into() } else { names.join(", ") };
    let found = storeys.iter().position(|storey| fold(&storey.name) == fold(name));
    let missing = || format!("no storey is named \"{}\"; the scene has {known}", printable(name));
    Ok(storeys.swap_remove(found.with_context(missing)?))
}

/// The nodes with one of these names, or whose path ends so, as in `Table/Leg`.
pub fn named(scene: &Scene, wishes: &[String]) -> anyhow::Result<Vec<NodeId>> {
    let mut found = Vec::new();
    for wish in wishes {
        let before = found.len();
        let tail = format!("/{wish}");
        scene.walk(|id, _, name, _| {
            if name == wish
                || (wish.ends_with(name) && format!("/{}", scene.path(id).join("/")).ends_with(&tail))
            {
                found.push(id);
            }
            true
        });
        ensure!(
            found.len() > before,
            "no object or group is named \"{wish}\" (`pluck info --list` shows the names)"
        );
    }
    Ok(found)
}
