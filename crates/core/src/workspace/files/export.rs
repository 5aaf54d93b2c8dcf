//! Exports, and what they would lose.

use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::job_label;
use crate::document::State;
use crate::findings;
use crate::format::{self, Progress, Written};
use crate::model::{Convention, Model, Problem};
use crate::scene::{IdSet, NodeId};
use crate::text::{counted, file_name};
use crate::workspace::{Lane, Outcome, Report, ReportList, Session, Workspace, has_ending, is_project};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExportOptions {
    pub ending: &'static str,
    pub selection_only: bool,
    /// See [`Session::choose_findings`].
    pub only_chosen_findings: bool,
    /// What a scene that states no unit is taken to be in, for a format that fixes its own.
    pub assumed: Option<Convention>,
    pub format: format::ExportOptions,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self {
            ending: "obj",
            selection_only: false,
            only_chosen_findings: false,
            assumed: None,
            format: Default::default(),
        }
    }
}

/// What [`Session::last_export`] keeps.
pub(in crate::workspace) struct LastExport {
    options: ExportOptions,
    path: PathBuf,
    /// The user has seen these.
    notes: Vec<String>,
}

impl ExportOptions {
    /// A typed ending counts for more than the format that was chosen, whose options then lapse.
    pub(super) fn for_path(self, path: &Path) -> Self {
        let is_for_models = |ending: &str| !["pluck", "bcf"].contains(&ending);
        let typed =
            format::WRITE_ENDINGS.iter().find(|ending| is_for_models(ending) && has_ending(path, &[ending]));
        match typed.filter(|_| is_for_models(self.ending)) {
            Some(&ending) if is_gltf(ending) && is_gltf(self.ending) => Self { ending, ..self },
            Some(&ending) if ending != self.ending => {
                Self { ending, selection_only: self.selection_only, ..Self::default() }
            }
            _ => self,
        }
    }

    pub(super) fn plan(self, session: &Session) -> PlannedExport {
        let scene = session.scene();
        let nodes = if self.selection_only { session.document.selected_subtrees() } else { scene.nodes() };
        let mut model = session.with_convention(scene.visible_part(&nodes));
        if findings::ENDINGS.contains(&self.ending) {
            // Looking at a finding isolates its objects, which must not leave the others out of what is sent.
            let is_left_out = |id: NodeId| !self.only_chosen_findings && !scene.placement(id).visible;
            let wanted: IdSet = nodes.into_iter().filter(|&id| !is_left_out(id)).collect();
            model = session.model_with_findings(self.only_chosen_findings);
            for node in &mut model.nodes {
                node.shape.take_if(|_| !node.id.is_some_and(|id| wanted.contains(id)));
            }
        }
        // A format without clips gets the pose that is shown.
        if let Some(moment) = scene.moment().filter(|_| !is_gltf(self.ending)) {
            crate::clips::fix_at(&mut model, moment);
        }
        if let Some(assumed) = self.assumed.filter(|_| model.metres_per_unit.is_none()) {
            model.metres_per_unit = Some(assumed.metres_per_unit);
            model.up = Some(assumed.up);
        }
        PlannedExport { model, options: self, objects_in_scene: scene.totals().objects }
    }
}

/// All that an export needs of the scene.
pub(super) struct PlannedExport {
    model: Model,
    options: ExportOptions,
    objects_in_scene: usize,
}

impl PlannedExport {
    /// What the scene has and the file would not. If it can't be written, the export itself says why.
    pub(super) fn losses(&self, path: &Path, progress: &Progress) -> Vec<String> {
        let left_out = self.objects_in_scene - object_count(&self.model, self.options.ending);
        let objects = (left_out > 0).then(|| format!("{} left out", counted(left_out, "object")));
        let written = format::preview(&self.model, path, &self.options.format, progress).unwrap_or_default();
        objects.into_iter().chain(written.losses).collect()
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

/// Whether an export's note only says again what was left out when a file was read.
pub fn repeats_a_problem(note: &str, problems: &[Problem]) -> bool {
    note.split_once(": ")
        .is_some_and(|(_, loss)| problems.iter().any(|problem| problem.message.starts_with(loss)))
}

/// How many of the model's objects a file with this ending gets. Only glTF can hold hidden ones.
fn object_count(model: &Model, ending: &str) -> usize {
    let objects = model.nodes.iter().zip(model.inherited_hidden()).filter(|(node, _)| node.shape.is_some());
    objects.filter(|&(_, is_hidden)| is_gltf(ending) || !is_hidden).count()
}

impl Session {
    /// How and where the scene was last exported.
    pub fn last_export(&self) -> Option<(ExportOptions, &Path)> {
        self.last_export.as_ref().map(|last| (last.options, &*last.path))
    }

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
        if scene.totals().objects == scene.octree().len() {
            return 0;
        }
        scene.totals().objects - object_count(&scene.visible_part(&scene.nodes()), ending)
    }
}

impl Workspace {
    pub fn export_preview(&self) -> Option<&ExportPreview> {
        self.export_preview.as_ref().filter(|preview| preview.state == self.session.document.state())
    }

    /// Starts to work out what an export would lose, in place of any earlier such work.
    pub fn preview_export(&mut self, options: ExportOptions) {
        self.jobs.cancel(Lane::Preview);
        let (session, model) = (&self.session, options.plan(&self.session).model);
        let wanted = if options.selection_only {
            session.selected().objects.len()
        } else {
            session.scene().totals().objects
        };
        let objects = object_count(&model, options.ending);
        let hidden_objects = wanted.saturating_sub(objects);
        let state = session.document.state();
        self.export_preview = Some(ExportPreview { options, state, objects, hidden_objects, result: None });
        let path = Path::new("export").with_extension(options.ending);
        let work = move |progress: &Progress| {
            let cause =
                |error: format::Error| error.message.split("; ").next().unwrap_or_default().to_owned();
            Ok(format::preview(&model, &path, &options.format, progress).map_err(cause))
        };
        self.jobs.add(Lane::Preview, "", work, |workspace, result| {
            if let Some(preview) = &mut workspace.export_preview {
                preview.result = Some(result.unwrap_or_else(|error| Err(error.to_string())));
            }
        });
    }

    pub(super) fn export(&mut self, options: ExportOptions, path: PathBuf) {
        let (model, label) = (options.plan(&self.session).model, job_label("Exporting", &[&path]));
        let preview = self.export_preview().filter(|preview| preview.options == options);
        let mut known = preview.and_then(|preview| preview.result.clone()?.ok()).unwrap_or_default().notes;
        if let Some(last) = self.session.last_export.as_ref().filter(|last| last.path == path) {
            known.extend_from_slice(&last.notes);
        }
        let problems: Vec<_> =
            self.session.document.problems().iter().map(|found| found.problem.clone()).collect();
        let photographer = self.host.photographer;
        let work = move |progress: &Progress| {
            ensure!(!model.nodes.is_empty(), "{}: there is nothing visible to export", path.display());
            let (model, mut notes) = findings::ready_to_send(model, options.ending, photographer, progress)?;
            notes.extend(format::write(&model, &path, &options.format, progress)?.notes);
            let title = format!("Exported {}", file_name(&path));
            let last = LastExport { options, path, notes: notes.clone() };
            notes.retain(|note| !known.contains(note) && !repeats_a_problem(note, &problems));
            if notes.is_empty() {
                return Ok((Outcome::Notice(title), last));
            }
            let lists = vec![ReportList { heading: "Notes", lines: notes, needs_attention: true }];
            Ok((Outcome::Report(Report { title, summary: "The file was written.".into(), lists }), last))
        };
        self.jobs.add(Lane::Write, label, work, |workspace, result| {
            let outcome = result.map(|(outcome, last)| {
                workspace.session.last_export = Some(last);
                outcome
            });
            workspace.finish_write(outcome)
        });
    }
}
