//! Exports, and what they would lose.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use pluck_core::camera::UpAxis;
use pluck_core::document::State;
use pluck_core::format::{self, Progress, Written};
use pluck_core::model::{Convention, Model};

use super::{FileState, job_label};
use crate::text::{counted, file_name};
use crate::units::Unit;
use crate::workspace::{Lane, Outcome, Report, ReportList, Session, Workspace, is_project};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExportOptions {
    pub ending: &'static str,
    pub selection_only: bool,
    /// Whether a scene of no stated unit is turned to the up axis that the format fixes. For a format
    /// that fixes none, whether a scene that states its unit is turned to Z up.
    pub turns_upright: bool,
    /// For a format that fixes its unit, what a scene that states none is in. For any other format,
    /// what a scene that states one is converted to.
    pub unit: Option<Unit>,
    pub gltf: format::ExportOptions,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self {
            ending: "obj",
            selection_only: false,
            turns_upright: false,
            unit: None,
            gltf: Default::default(),
        }
    }
}

impl ExportOptions {
    fn model(self, session: &Session) -> Model {
        let scene = session.scene();
        let part = scene.visible_part(&if self.selection_only {
            session.document.selected_subtrees()
        } else {
            scene.nodes()
        });
        let (mut model, up) = (session.with_convention(part), session.viewpoint.up);
        match (self.unit, format::fixed_convention(self.ending)) {
            (Some(unit), Some(fixed)) if model.metres_per_unit.is_none() => {
                model.metres_per_unit = Some(unit.metres());
                model.up = Some(if self.turns_upright { up } else { fixed.up });
            }
            (Some(unit), None) => model
                .convert_to(Convention::new(unit.metres(), if self.turns_upright { UpAxis::Z } else { up })),
            _ => {}
        }
        model
    }
}

/// What an export would come to.
pub struct ExportPreview {
    pub options: ExportOptions,
    state: State,
    pub objects: usize,
    /// Those that were to be exported, but are left out as hidden.
    pub hidden_objects: usize,
    /// `None` while it is being worked out. The error is in words for the user.
    pub result: Option<Result<Written, String>>,
}

/// Whether an export with this ending is glTF, in either form.
pub fn is_gltf(ending: &str) -> bool {
    ending.starts_with("gl")
}

/// How many of the model's objects a file with this ending gets. Only glTF can hold hidden ones.
fn object_count(model: &Model, ending: &str) -> usize {
    let mut is_left_out: Vec<bool> = Vec::with_capacity(model.nodes.len());
    for node in &model.nodes {
        is_left_out
            .push(!is_gltf(ending) && (node.hidden || node.parent.is_some_and(|parent| is_left_out[parent])));
    }
    model
        .nodes
        .iter()
        .zip(is_left_out)
        .filter(|(node, is_left_out)| node.shape.is_some() && !is_left_out)
        .count()
}

impl Session {
    /// The model files that the scene was read from.
    pub fn source_paths(&self) -> Vec<PathBuf> {
        let opened = self.path().filter(|path| !is_project(path)).map(Path::to_owned);
        let mut imported: Vec<_> =
            self.scene().sources().iter().map(|source| source.path().to_owned()).collect();
        imported.sort();
        opened.into_iter().chain(imported).collect()
    }

    /// How many hidden objects an export with this ending leaves out.
    pub fn hidden_from_export(&self, ending: &str) -> usize {
        let scene = self.scene();
        let hidden = scene.totals().objects - scene.octree().len();
        if hidden == 0 {
            0
        } else {
            scene.totals().objects - object_count(&scene.visible_part(&scene.nodes()), ending)
        }
    }
}

impl Workspace {
    pub fn export_preview(&self) -> Option<&ExportPreview> {
        self.export_preview.as_ref().filter(|preview| preview.state == self.session.document.state())
    }

    /// Starts to work out what an export would lose, in place of any earlier such work.
    pub fn preview_export(&mut self, options: ExportOptions) {
        self.jobs.cancel(Lane::Preview);
        let (session, model) = (&self.session, options.model(&self.session));
        let wanted = if options.selection_only {
            session.selected().objects.len()
        } else {
            session.scene().totals().objects
        };
        let objects = object_count(&model, options.ending);
        let hidden_objects = wanted.saturating_sub(objects);
        self.export_preview = Some(ExportPreview {
            options,
            state: session.document.state(),
            objects,
            hidden_objects,
            result: None,
        });
        let path = Path::new("export").with_extension(options.ending);
        let work = move |progress: &Progress| {
            let cause =
                |error: format::Error| error.message.split("; ").next().unwrap_or_default().to_owned();
            Ok(format::preview(&model, &path, &options.gltf, progress).map_err(cause))
        };
        self.jobs.add(Lane::Preview, "", work, |workspace, result| {
            if let Some(preview) = &mut workspace.export_preview {
                preview.result = Some(result.unwrap_or_else(|error| Err(error.to_string())));
            }
        });
    }

    /// Asks first if the file is one that the scene came from, and the export would lose any of it.
    pub(super) fn export_or_confirm(&mut self, options: ExportOptions, path: PathBuf) {
        self.jobs.cancel(Lane::Preview);
        let sources = self.session.source_paths();
        if !sources.iter().any(|source| file_name(source).eq_ignore_ascii_case(&file_name(&path))) {
            return self.export(options, path);
        }
        let (model, target) = (options.model(&self.session), path.clone());
        let left_out = self.session.scene().totals().objects - object_count(&model, options.ending);
        let work = move |progress: &Progress| {
            let real = target.canonicalize().ok();
            if real.is_none() || !sources.iter().any(|source| source.canonicalize().ok() == real) {
                return Ok(Vec::new());
            }
            let objects = (left_out > 0).then(|| format!("{} left out", counted(left_out, "object")));
            // If it can't be written, the export itself says why.
            let notes =
                format::preview(&model, &target, &options.gltf, progress).map(|written| written.notes);
            Ok(objects.into_iter().chain(notes.unwrap_or_default()).collect())
        };
        self.jobs.add(Lane::Foreground, job_label("Checking", &[&path]), work, move |workspace, losses| {
            match losses {
                Ok(losses) if losses.is_empty() => workspace.export(options, path),
                Ok(losses) => workspace.state = FileState::AskingToReplaceSource { options, path, losses },
                Err(error) => workspace.fail("The file could not be written", &error),
            }
        });
    }

    pub(super) fn export(&mut self, options: ExportOptions, path: PathBuf) {
        let (model, label) = (options.model(&self.session), job_label("Exporting", &[&path]));
        let previewed = self
            .export_preview()
            .filter(|preview| preview.options == options)
            .and_then(|preview| preview.result.clone());
        let known = previewed.and_then(Result::ok).map(|written| written.notes).unwrap_or_default();
        let work = move |progress: &Progress| {
            ensure!(!model.nodes.is_empty(), "{}: there is nothing visible to export", path.display());
            let mut notes = format::write_with(&model, &path, &options.gltf, progress)?.notes;
            notes.retain(|note| !known.contains(note));
            let title = format!("Exported {}", file_name(&path));
            if notes.is_empty() {
                return Ok(Outcome::Notice(title));
            }
            let lists = vec![ReportList { heading: "Notes", lines: notes, needs_attention: true }];
            Ok(Outcome::Report(Report { title, summary: "The file was written.".into(), lists }))
        };
        self.jobs.add(Lane::Write, label, work, Self::finish_write);
    }
}
