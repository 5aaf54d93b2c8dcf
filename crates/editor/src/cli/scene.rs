//! What `render`, `pick` and `section` share: a file, one of its views, a section and what is hidden.

use std::path::PathBuf;

use anyhow::{Context, anyhow, ensure};
use clap::ValueHint;
use pluck_core::camera::{Cut, UpAxis};
use pluck_core::document::{Command, Document};
use pluck_core::format::Originals;
use pluck_core::scene::{NodeId, Scene};
use pluck_core::step::parse_cut;
use pluck_core::views::{self, NamedView};
use pluck_core::workspace::Reader;

use super::reading::read_model;
use super::terminal;

#[derive(clap::Args)]
pub struct SceneArguments {
    /// The scene
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: PathBuf,
    /// Use a project's named view or a file's camera; 'saved' is how the project was left
    #[arg(long, value_name = "NAME", help_heading = "What is shown")]
    view: Option<String>,
    /// Keep one side of a plane ('y<2.5', 'x>0' or plane:X,Y,Z,NX,NY,NZ), or a box (box:X0,Y0,Z0,X1,Y1,Z1)
    #[arg(long, value_name = "CUT", value_parser = parse_cut, help_heading = "What is shown")]
    section: Option<Cut>,
    /// Leave closed objects hollow where they are cut
    #[arg(long, help_heading = "What is shown")]
    no_fill: bool,
    /// Hide the objects and groups with this name or path (repeatable)
    #[arg(long, value_name = "NAME", help_heading = "What is shown")]
    hide: Vec<String>,
}

pub struct LoadedScene {
    /// Never freed: the process ends first, and sooner without it.
    pub document: &'static mut Document,
    pub up: UpAxis,
    /// The one that `--view` names.
    pub view: Option<NamedView>,
    pub originals: Originals,
}

impl SceneArguments {
    pub fn load(&self, reader: &Reader) -> anyhow::Result<LoadedScene> {
        let model = read_model(&self.file, reader)?;
        terminal::warn_of_problems(&model);
        let (left_as, up, originals) = (model.viewpoint, model.up_axis(), Originals::of(&model));
        let document = Box::leak(Box::new(Document::new(model)));
        let find = |name: &str| match (left_as, views::named(document.scene(), name)) {
            (Some(left), _) if name == "saved" => {
                Ok(Some(NamedView { camera: left.camera, cut: left.cut, mode: None, hidden: None }))
            }
            (_, Err(_)) if name == "saved" => {
                Err(anyhow!("it has no saved view; a project that the editor has saved has one"))
            }
            (_, found) => found.map(|id| NamedView::at(document.scene(), id)),
        };
        let view = self
            .view
            .as_deref()
            .map(find)
            .transpose()
            .with_context(|| self.file.display().to_string())?
            .flatten();
        self.hide(document, view.as_ref().and_then(|view| view.hidden.clone()))?;
        Ok(LoadedScene { document, up, view, originals })
    }

    /// Hides what the flags name, and with `only` nothing else but that.
    pub fn hide(&self, document: &mut Document, only: Option<Vec<NodeId>>) -> anyhow::Result<()> {
        if let Some(hidden) = only {
            document.execute(Command::HideOnly(hidden))?;
        }
        Ok(document.execute(Command::SetHidden(named(document.scene(), &self.hide)?, true))?)
    }

    pub fn cut(&self, view: Option<&NamedView>) -> Option<Cut> {
        let mut cut = self.section.or(view.and_then(|view| view.cut))?;
        cut.is_filled &= !self.no_fill;
        Some(cut)
    }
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
