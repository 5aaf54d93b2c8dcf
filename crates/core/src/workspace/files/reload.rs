//! Reloading the models and the textures that have changed on disk, as one edit.

use std::path::PathBuf;

use anyhow::Context;

use super::job_label;
use crate::compare;
use crate::component::{FindingKind, Findings};
use crate::findings::{Diff, DiffOptions};
use crate::format::{self, Fineness, Progress};
use crate::model::{Model, Reloaded, Source};
use crate::scene::NodeId;
use crate::step::Step;
use crate::steps;
use crate::text::{counted, file_name};
use crate::workspace::history::Recording;
use crate::workspace::watch::Followed;
use crate::workspace::{Outcome, Reader, Report, ReportList, Workspace};

const FAILURE: &str = "The file could not be reloaded";

/// What has come of reading some files again.
struct Reload {
    reloaded: Reloaded,
    /// `None` if only the fineness is another.
    changes: Option<Findings>,
    read: Vec<Followed>,
    /// The files that had changed.
    changed: Vec<PathBuf>,
    /// One file that can't be read doesn't hold up the others.
    failure: Option<anyhow::Error>,
}

impl Workspace {
    /// Reloads all that has changed on disk, or only what is read from a file of this name.
    pub(crate) fn reload_changed(&mut self, name: Option<String>) {
        let mut followed = Followed::all_of(self.session.scene());
        if let Some(name) = &name {
            followed.retain(|one| one.files().any(|file| file.file_name().is_some_and(|own| own == &**name)));
            if followed.is_empty() {
                return self.refuse(format_args!("No imported file is named {name}."));
            }
        }
        let work = move |_: &Progress| {
            followed.retain(|one| one.change().is_some());
            Ok(followed)
        };
        self.in_foreground("Looking for changes", FAILURE, work, |workspace, changed| {
            if changed.is_empty() {
                return workspace.report(Outcome::Warning("No imported file has changed.".into()));
            }
            workspace.reload(changed, steps::Reload(name).into(), None);
        });
    }

    /// Without a `fineness`, each file keeps the one that it has.
    pub(super) fn reload(&mut self, followed: Vec<Followed>, step: Step, fineness: Option<Fineness>) {
        if followed.is_empty() {
            return;
        }
        let (current, revision) = (self.session.snapshot(), self.session.scene().revision());
        let first_new = self.session.scene().next_id();
        let label = job_label("Reloading", &followed.iter().map(Followed::path).collect::<Vec<_>>());
        let (reader, wanted) = (self.host.reader.clone(), followed.clone());
        let work =
            move |progress: &Progress| Reload::of(current, first_new, wanted, reader, fineness, progress);
        self.in_foreground(label, FAILURE, work, move |workspace, done| {
            // The merge is of a scene that has been edited since, so it is done again.
            if workspace.session.scene().revision() != revision {
                return workspace.reload(followed, step, fineness);
            }
            let Reload { mut reloaded, changes, read, changed, failure } = done;
            let doubtful = std::mem::take(&mut reloaded.doubtful);
            let files: Vec<_> = read.iter().map(|one| one.path().to_owned()).collect();
            // What a reload leaves selected depends on a selection that the script may not have.
            let recording = Recording { gives_its_selection: false, ..workspace.recording(&step, None) };
            let planned = workspace.session.document.plan_reload(reloaded, &files);
            if let Err(refusal) = planned.and_then(|plan| workspace.execute(plan, recording)) {
                return workspace.refuse(refusal);
            }
            match changes {
                Some(changes) => workspace.report_reload(changes, doubtful, &changed),
                None => workspace
                    .report(Outcome::Notice("Read again. Meshes that you edited stay as they are.".into())),
            }
            workspace.look_for_clashes_again();
            workspace.forget_pieces();
            workspace.watch.dismiss_offers_for(&read);
            if let Some(error) = failure {
                workspace.fail(FAILURE, &error);
            }
        });
    }
}

impl Reload {
    /// One file after the other, since each is merged into the result of the one before.
    fn of(
        current: Model,
        first_new: NodeId,
        followed: Vec<Followed>,
        mut reader: Reader,
        fineness: Option<Fineness>,
        progress: &Progress,
    ) -> anyhow::Result<Self> {
        let mut reloaded = Reloaded::unchanged(current.clone());
        let (mut read, mut changed, mut failure) = (Vec::new(), Vec::new(), None);
        let is_as_before = fineness.is_some() && followed.iter().all(|one| one.change().is_none());
        let usual = reader.options.fineness;
        for one in followed {
            if let Followed::Source(source) = &one {
                reader.options.fineness = fineness.or(source.file.fineness).unwrap_or(usual);
            }
            let changed_file = one.changed_file().to_owned();
            match &one {
                Followed::Source(source) => match reader.read_source(source.path(), progress) {
                    Ok(fresh) => {
                        let next = compare::reload(&reloaded.model, source, fresh);
                        reloaded = reloaded.then(next);
                    }
                    Err(error) => {
                        failure.get_or_insert(error);
                        continue;
                    }
                },
                Followed::Image(file) => match format::read_texture(&file.path) {
                    Ok(image) => reloaded.replace_image(&image),
                    Err(error) => {
                        failure.get_or_insert(error.into());
                        continue;
                    }
                },
            }
            if !changed.contains(&changed_file) {
                changed.push(changed_file);
            }
            read.push(one);
        }
        if let Some(error) = failure.take_if(|_| read.is_empty() || progress.is_cancelled()) {
            return Err(error);
        }
        let changes =
            (!is_as_before).then(|| changes_of(current, &reloaded, first_new, progress)).transpose()?;
        Ok(Self { reloaded, changes, read, changed, failure })
    }
}

impl Workspace {
    fn report_reload(&mut self, changes: Findings, doubtful: Vec<String>, files: &[PathBuf]) {
        let title = match files {
            [only] => format!("Reloaded {}", file_name(only)),
            several => format!("Reloaded {}", counted(several.len(), "file")),
        };
        let summary = format!("{title}: {}", changes.summary);
        let is_empty = changes.list.is_empty();
        self.session
            .set_passing_findings((!is_empty).then(|| Findings { summary: summary.clone(), ..changes }));
        self.outcomes.push(if is_empty {
            Outcome::Notice(summary)
        } else {
            Outcome::Found(FindingKind::Change, summary)
        });
        if !doubtful.is_empty() {
            let lists = vec![ReportList { heading: "Worth a look", lines: doubtful, needs_attention: true }];
            let summary = "Your edits were kept. Undo takes the reload back.".into();
            self.outcomes.push(Outcome::Report(Report { title, summary, lists }));
        }
    }
}

/// What a reload changes in the scene. New nodes get the ids from `first_new` on, as they will in it.
fn changes_of(
    before: Model,
    reloaded: &Reloaded,
    first_new: NodeId,
    progress: &Progress,
) -> anyhow::Result<Findings> {
    let (mut after, mut new_ids) = (reloaded.model.clone(), first_new.onwards());
    for (node, kept) in after.nodes.iter_mut().zip(&reloaded.kept) {
        node.id = kept.map_or_else(|| new_ids.next(), |old| before.nodes[old].id);
    }
    let knew_less = before.sources().iter().any(|source| source.readers < Source::READERS);
    let diff = Diff::between([before, after], &DiffOptions::of_reload(&reloaded.kept), progress);
    let diff = diff.context("cancelled")?;
    let mut summary = diff.summary().replacen("No object", "no object", 1);
    if knew_less && !diff.changes.is_empty() {
        summary += ". Some of that may be what the older Pluck that made the project didn't read";
    }
    Ok(Findings { summary, ..diff.findings() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Document;

    #[test]
    fn a_source_without_a_fineness_does_not_get_that_of_the_one_before() {
        let (folder, progress) = (tempfile::tempdir().unwrap(), Progress::default());
        let imports = [("a.step", Some(Fineness::Fine)), ("b.step", None)].map(|(name, fineness)| {
            let path = folder.path().join(name);
            std::fs::write(&path, include_str!("../../../tests/samples/hinge.step")).unwrap();
            let mut model = format::read(&path, &progress).unwrap();
            model.files.0[0].fineness = fineness;
            model.remember_source();
            model
        });
        let document = Document::new(Model::merged(imports.into()));
        let (model, first_new) = (document.scene().to_model(), document.scene().next_id());
        let followed = model.sources().into_iter().cloned().map(Followed::Source).collect();

        let done = Reload::of(model, first_new, followed, Reader::default(), None, &progress).unwrap();
        let now: Vec<_> = done.reloaded.model.sources().iter().map(|source| source.file.fineness).collect();
        assert_eq!(now, [Some(Fineness::Fine), Some(Fineness::Normal)]);
    }
}
