//! Adding the clips of other files to the scene's joints.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::ensure;

use super::job_label;
use crate::clips::{Joined, join};
use crate::document::Document;
use crate::format::{Progress, printable};
use crate::model::{Convention, Model, Problem, ProblemKind};
use crate::scene::{IdSet, NodeId};
use crate::step::{Effect, Target};
use crate::steps::ImportClips;
use crate::text::{counted, file_name};
use crate::workspace::{Outcome, Workspace};

impl Workspace {
    /// Each file is a step of its own.
    pub(crate) fn import_clips(&mut self, paths: Vec<PathBuf>) {
        let (label, reader, files) = (job_label("Reading", &paths), self.host.reader.clone(), paths.clone());
        let work = move |progress: &Progress| reader.read_each(&files, false, progress);
        self.in_foreground(label, "The clips could not be imported", work, |workspace, models| {
            workspace.add_clips(models, paths)
        });
    }

    pub(super) fn add_clips(&mut self, models: Vec<Model>, paths: Vec<PathBuf>) {
        for (model, path) in models.into_iter().zip(paths) {
            self.session.originals.add_files(&model);
            self.carry_out(ImportClips(path.clone()).into(), None, None, move |target| {
                plan(target, &model, path)
            });
        }
    }
}

fn plan(target: &Target, model: &Model, path: PathBuf) -> anyhow::Result<Effect> {
    let file = file_name(&path);
    ensure!(!model.clips().is_empty(), "{file} has no clips.");
    let convention = target.document.metres_per_unit().map(|metres| Convention::new(metres, target.up(None)));
    let joined = join(model, &path, target.scene(), &scope(target), convention);
    let warnings = warnings(&joined, model, &path);
    let Joined { clips, animations, between, left_out, .. } = joined;
    ensure!(
        !animations.is_empty(),
        "No joint of the scene has the name of one that {file} moves: {}.",
        listed(&left_out)
    );

    let names: Vec<_> = clips.iter().map(|clip| clip.name().into()).collect();
    let summary = format!("Added {} from {file}: {}", counted(clips.len(), "clip"), listed(&names));
    let effect = Effect::edit(target.document.plan_animations("Import clips", animations, between))
        .report(Outcome::Summary(summary))
        .report(Outcome::ClipsAdded(clips[0].id()));
    Ok(warnings.into_iter().map(Outcome::Warning).fold(effect, Effect::report))
}

fn warnings(joined: &Joined, model: &Model, path: &Path) -> Vec<String> {
    let file = file_name(path);
    let problems = model.problems.iter().filter(|own| own.message.contains("animation"));
    let mut warnings: Vec<_> = problems.map(ToString::to_string).collect();
    for (joints, lack) in [
        (&joined.left_out, format!("of {file} found no partner")),
        (&joined.unmoved, format!("of the scene found no partner in {file}")),
    ] {
        if !joints.is_empty() {
            warnings.push(format!("{} {lack}: {}", counted(joints.len(), "joint"), listed(joints)));
        }
    }
    if joined.has_other_axes {
        warnings.push(format!(
            "The joints of {file} have other axes than the scene's, so its poses will look wrong"
        ));
    }
    warnings
}

/// Gives `model` the clips of a file that was opened together with it. `document` holds the model, and
/// gets them too. Returns whether any joint found a partner.
pub(in crate::workspace) fn add_to_model(model: &mut Model, document: &mut Document, motion: &Model) -> bool {
    let path = Path::new(&*motion.nodes[0].name);
    let before = document.scene().nodes();
    let joined = join(motion, path, document.scene(), &before, model.convention());
    let warnings = warnings(&joined, motion, path);
    if joined.animations.is_empty()
        || document.execute(Ok(document.plan_animations("", joined.animations, joined.between))).is_err()
    {
        return false;
    }
    model.nodes = document.scene().to_model().nodes;
    for problem in &mut model.problems {
        let id = problem.node.and_then(|node| before.get(node)).copied();
        problem.node = id.and_then(|id| model.nodes.iter().position(|node| node.id == Some(id)));
    }
    for message in warnings {
        model.problems.push(Problem::new(ProblemKind::Unsupported, path, None, message));
    }
    model.files.0.extend(motion.files.0.iter().cloned());
    true
}

/// The figures of the selected skins, or without any the whole scene. In hierarchy order.
fn scope(target: &Target) -> Vec<NodeId> {
    let scene = target.scene();
    let selected: IdSet = target.selected.objects.iter().copied().collect();
    let skins: Vec<_> = scene.skins().into_iter().filter(|&(id, _)| selected.contains(id)).collect();
    if skins.is_empty() {
        return scene.nodes();
    }
    let tops: IdSet = skins.iter().flat_map(|(id, skin)| skin.joints.iter().chain([id])).copied().collect();
    scene.with_ancestors(scene.subtrees(&scene.outermost(&tops)))
}

fn listed(names: &[Arc<str>]) -> String {
    const MOST: usize = 12;
    let more = names.len().checked_sub(MOST).filter(|&more| more > 0).map(|more| format!(" and {more} more"));
    format!("{}{}", printable(&names[..names.len().min(MOST)].join(", ")), more.unwrap_or_default())
}
