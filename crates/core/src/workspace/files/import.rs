//! The steps that read files: import, and locating textures.

use std::path::PathBuf;

use super::job_label;
use crate::component::FindingKind;
use crate::document::Combine;
use crate::findings;
use crate::format::{self, Progress};
use crate::model::{Convention, Model};
use crate::step::{Effect, Step};
use crate::steps::{Import, LocateTextures, Reload};
use crate::text::{counted, file_name};
use crate::workspace::import_summary::offset_to_scene;
use crate::workspace::running::StepJob;
use crate::workspace::watch::Followed;
use crate::workspace::{ImportSummary, Outcome, Workspace, merge};

impl Workspace {
    pub(crate) fn import(&mut self, paths: Vec<PathBuf>) {
        let (label, step) = (job_label("Importing", &paths), Import(paths.clone()).into());
        let reader = self.host.reader.clone();
        let files = paths.clone();
        let work = move |progress: &Progress| reader.read_each(&files, true, progress);
        self.in_foreground(label, "The file could not be imported", work, |workspace, models| {
            // Such a file has nothing to show, and is meant for the character that is there.
            if models.iter().all(Model::is_only_clips) && !workspace.session.scene().skins().is_empty() {
                workspace.add_clips(models, paths)
            } else {
                workspace.finish_import(models, step)
            }
        });
    }

    /// A file that states its unit is brought into the scene's. An empty scene takes the first file's.
    fn finish_import(&mut self, mut models: Vec<Model>, step: Step) {
        let (rest, scene_unit) = (self.session.scene().bounds(), self.session.document.metres_per_unit());
        if models.iter().all(Model::is_only_findings) {
            return self.import_findings(Model::merged(models), step);
        }
        let into_empty_scene = self.session.scene().is_empty();
        let is_unstated = |model: &Model| model.metres_per_unit.is_none();
        let unstated_up = models.iter().find(|model| is_unstated(model)).map(Model::up_axis);
        let states_any = !models.iter().all(is_unstated);
        let mut are_roots_unstated = Vec::new();
        for model in &models {
            are_roots_unstated
                .extend(model.nodes.iter().filter(|node| node.parent.is_none()).map(|_| is_unstated(model)));
        }

        let scenes = self.session.nameable_convention();
        let target = Convention::new(scene_unit.unwrap_or(scenes.unit.metres()), scenes.up);
        if !into_empty_scene && states_any {
            for model in &mut models {
                model.convert_to(target);
                model.set_convention(target);
            }
        }
        let model = merge(models).model;
        let up = model.up_axis();
        self.session.originals.add_files(&model);
        let summarise = move |workspace: &mut Self| {
            if into_empty_scene {
                workspace.session.set_up_axis(up);
            } else if states_any && unstated_up.is_some() && workspace.host.offers_choices {
                // The offer of a unit is for these alone.
                let roots = workspace.session.document.selection().ids().iter().zip(are_roots_unstated);
                let unstated = roots.filter(|&(_, is_unstated)| is_unstated).map(|(&id, _)| id);
                workspace.select(unstated.collect(), Combine::Replace);
            }
            workspace.outcomes.push(Outcome::Imported(ImportSummary {
                into_empty_scene,
                guess: unstated_up.map(|up| workspace.session.guess_convention(up)),
                assumes_unit: scene_unit.is_none() && states_any,
                offset_to_scene: offset_to_scene(workspace.session.selected().bounds, rest, target.up),
            }));
        };
        let job = self.are_many(model.nodes.len()).then_some(StepJob { label: "Importing", is_large: true });
        self.carry_out(step, None, job, |target| {
            Ok(Effect::edit(target.document.plan_import(model)?).then(summarise))
        });
    }

    fn import_findings(&mut self, mut model: Model, step: Step) {
        let count = |model: &Model| model.findings().iter().map(|(findings, _)| findings.list.len()).sum();
        self.session.originals.add_files(&model);
        self.carry_out(step, None, None, move |target| {
            let all: usize = count(&model);
            let answered = findings::take_answers(&mut model, target.document, target.up(None));
            let new = count(&model);
            let summary = format!("Imported {}", counted(new, "issue"));
            let plan = target.document.plan_answers(answered, (new > 0 || all == 0).then_some(model))?;
            let effect = Effect::edit(plan).report(Outcome::Found(FindingKind::Remark, summary));
            Ok(match all - new {
                0 => effect,
                known => effect.report(Outcome::Summary(format!("Updated {}", counted(known, "finding")))),
            })
        });
    }

    /// Lets scenes use the folder's files until the program ends, and reads again those that were denied one.
    pub(super) fn trust(&mut self, folder: PathBuf) {
        let mut denied = self.session.scene().sources();
        denied.retain(|source| source.file.was_denied_a_file);
        if denied.is_empty() {
            self.outcomes
                .push(Outcome::Notice(format!("Scenes may now use the files in {}", file_name(&folder))));
        }
        self.host.reader.options.trusted.push(folder);
        self.reload(denied.into_iter().map(Followed::Source).collect(), Reload(None).into(), None);
    }

    pub(super) fn set_fineness(&mut self, fineness: format::Fineness) {
        self.host.reader.options.fineness = fineness;
        let mut sources = self.session.scene().sources();
        sources.retain(|source| source.file.fineness.is_some_and(|own| own != fineness));
        self.reload(sources.into_iter().map(Followed::Source).collect(), Reload(None).into(), Some(fineness));
    }

    pub(crate) fn locate_textures(&mut self, folder: PathBuf) {
        let scene = self.session.scene();
        let (materials, outline) = (scene.materials_of(&scene.nodes()), scene.outline_revision());
        if !self.host.reader.options.trusted.contains(&folder) {
            // Or a reload would lose the textures again.
            self.host.reader.options.trusted.push(folder.clone());
        }
        let (label, searched) = (job_label("Searching", &[&folder]), folder.clone());
        let work = move |_: &Progress| Ok(format::locate_textures(&materials, &searched));
        self.in_foreground(label, "The textures could not be located", work, move |workspace, repaired| {
            // A material that was edited meanwhile is a new one, which the search has not seen.
            if workspace.session.scene().outline_revision() != outline {
                return workspace.locate_textures(folder);
            }
            if repaired.is_empty() {
                return workspace
                    .refuse(format!("None of the missing textures is in {}.", file_name(&folder)));
            }
            let notice =
                Outcome::Notice(format!("Found textures for {}", counted(repaired.len(), "material")));
            workspace.carry_out(LocateTextures(folder).into(), None, None, move |target| {
                Ok(Effect::edit(target.document.plan_found_textures(&repaired)?).report(notice))
            });
        });
    }
}
