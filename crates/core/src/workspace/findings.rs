//! The findings that the window shows: the lists, the one that is being looked at, and the other version.

use std::sync::Arc;

use anyhow::Context;
use glam::DVec3;

use super::{Session, Workspace};
use crate::clash;
use crate::colouring::BY_CHANGES;
use crate::component::{FindingKind, Findings};
use crate::document::{Document, State};
use crate::finding::Finding;
use crate::findings::{self, Diff, DiffOptions, List};
use crate::format::Progress;
use crate::model::{Model, Node};
use crate::objects::Objects;
use crate::scene::Revision;
use crate::step::{Effect, Locks, Needs, Operation, Rules, Step, Target};
use crate::steps::{CompareWith, keeping};
use crate::text::file_name;

#[derive(Default)]
pub(super) struct ShownFindings {
    lists: Vec<List>,
    lists_of: Option<State>,
    /// What the last reload has changed. It joins the scene only once someone writes on it.
    passing: Option<(List, State)>,
    /// The id of the finding that is being looked at.
    focus: Option<String>,
    chosen: Vec<List>,
    meeting: Option<Meeting>,
    other_version: Option<Arc<OtherVersion>>,
}

/// Where the objects of a clash meet.
struct Meeting {
    finding: String,
    revision: Revision,
    lines: Arc<[[DVec3; 2]]>,
}

/// What the scene was last compared with, laid over it.
pub struct OtherVersion {
    pub document: Document,
    /// The changes, as they are seen in it.
    pub colours: crate::camera::ObjectColors,
    pub step: CompareWith,
}

impl Session {
    /// Those of the scene, and what the last reload has changed in place of any other list of changes.
    pub fn findings(&self) -> &[List] {
        &self.findings.lists
    }

    /// The list of the last search of a kind.
    pub fn findings_of(&self, kind: FindingKind) -> Option<&List> {
        self.findings().iter().find(|list| list.findings.kind == kind && !list.findings.is_in_project_space)
    }

    pub fn focused_finding(&self) -> Option<(&List, &Arc<Finding>)> {
        let id = self.findings.focus.as_ref()?;
        self.findings()
            .iter()
            .rev()
            .find_map(|list| Some((list, list.findings.list.iter().find(|finding| finding.id == *id)?)))
    }

    pub fn focus_on(&mut self, finding: Option<String>) {
        self.findings.focus = finding;
    }

    /// Where the objects of the clash that is being looked at meet, once that is known.
    pub fn meeting_lines(&self) -> Option<&Arc<[[DVec3; 2]]>> {
        let is_current = |meeting: &&Meeting| {
            Some(&meeting.finding) == self.findings.focus.as_ref()
                && meeting.revision == self.scene().revision()
        };
        self.findings.meeting.as_ref().filter(is_current).map(|meeting| &meeting.lines)
    }

    /// While the scene has the list that came of it.
    pub fn other_version(&self) -> Option<&Arc<OtherVersion>> {
        let list = self.findings_of(FindingKind::Change)?;
        self.findings.other_version.as_ref().filter(|other| list.findings.search == other.step.line())
    }

    /// Chooses the findings of an export with [`only_chosen_findings`](super::ExportOptions).
    pub fn choose_findings(&mut self, lists: Vec<List>) {
        self.findings.chosen = lists;
    }

    /// The whole scene, for a page or an archive, with all of its findings or only the chosen ones.
    pub(super) fn model_with_findings(&self, only_chosen: bool) -> Model {
        let (mut model, lists) =
            (self.snapshot(), if only_chosen { &self.findings.chosen } else { self.findings() });
        for node in model.nodes.iter_mut().filter(|node| node.components.has::<Findings>()) {
            let chosen = lists.iter().find(|list| list.node == node.id);
            node.components.insert_shared(chosen.map(|list| list.findings.clone()).unwrap_or_default());
        }
        for list in lists.iter().filter(|list| list.node.is_none()) {
            let mut node = Node::new(list.findings.kind.plural(), None, None);
            node.id = Some(self.scene().next_id());
            node.components.insert_shared(list.findings.clone());
            model.nodes.push(node);
        }
        model
    }

    pub(super) fn refresh_findings(&mut self) {
        let (state, shown) = (self.document.state(), &mut self.findings);
        if shown.lists_of.replace(state) == Some(state) {
            return;
        }
        shown.lists = List::all_of(&self.document, self.viewpoint.up);
        // It is of a scene that an undo has taken back.
        shown.passing.take_if(|(_, since)| state < *since);
        if let Some((passing, _)) = &shown.passing {
            shown.lists.insert(0, passing.clone());
        }
    }

    pub(super) fn set_passing_findings(&mut self, findings: Option<Findings>) {
        self.findings.passing = findings.map(|findings| (List::passing(findings), self.document.state()));
        self.findings.lists_of = None;
        self.refresh_findings();
    }
}

impl Workspace {
    pub(crate) fn compare_with(&mut self, step: CompareWith) {
        let (scene, revision) = (self.session.snapshot(), self.session.scene().revision());
        let (reader, asked) = (self.host.reader.clone(), step.clone());
        let has_window = self.host.prepare_to_draw.is_some();
        let work = move |progress: &Progress| {
            let mut other = reader.read(&asked.path, progress)?;
            other.assign_ids(other.usable_ids());
            let options = DiffOptions {
                tolerance: asked.tolerance,
                is_scene_old: asked.is_newer,
                with_pieces: true,
                kept: None,
            };
            let versions = if asked.is_newer { [scene, other] } else { [other, scene] };
            let diff = Diff::between(versions, &options, progress).context("cancelled")?;
            let found = Findings { search: asked.line(), ..diff.findings() };
            let other = has_window.then(|| {
                let colours = diff.colours_of_other();
                Arc::new(OtherVersion { document: Document::new(diff.into_models().1), colours, step: asked })
            });
            Ok((found, other))
        };
        let label = format!("Comparing with {}", file_name(&step.path));
        let failure = "The file could not be compared";
        self.in_foreground(label, failure, work, move |workspace, (found, other)| {
            if workspace.session.scene().revision() != revision {
                return workspace.compare_with(step);
            }
            workspace.session.set_passing_findings(None);
            workspace.session.findings.other_version = other;
            workspace.session.colour_by = Some(BY_CHANGES.into());
            workspace.carry_out(step.into(), None, None, |target| {
                keeping(target, findings::stamped(found, target.scene()), |_| true)
            });
        });
    }

    /// Puts the list of the last reload into the scene, so that it can be written on and is saved.
    pub fn keep_passing_findings(&mut self) {
        if let Some((list, _)) = self.session.findings.passing.clone() {
            self.session.set_passing_findings(None);
            self.run(KeepFindings(list.findings));
        }
    }

    /// Asks the question of the scene's list of clashes again.
    pub(super) fn look_for_clashes_again(&mut self) {
        let clashes = self.session.findings_of(FindingKind::Clash);
        if let Some(search) = clashes.and_then(|list| list.findings.search.parse::<Step>().ok()) {
            self.run(search);
        }
    }

    pub(super) fn follow_focus(&mut self) {
        let session = &self.session;
        let is_due = session.findings.focus.is_some()
            && session.meeting_lines().is_none()
            && self.is_free_to_analyse();
        let Some((list, finding)) = is_due.then(|| session.focused_finding()).flatten() else { return };
        let (id, revision) = (finding.id.clone(), session.scene().revision());
        let is_clash = list.findings.kind == FindingKind::Clash;
        let meshes = is_clash.then(|| {
            Objects::of(session.scene(), findings::nodes_of(session.scene(), &finding.subjects)).meshes
        });
        let gap = if finding.is("near") { finding.amount.unwrap_or(0.0) * list.scale() } else { 0.0 };
        self.session.findings.meeting =
            Some(Meeting { finding: id.clone(), revision, lines: Arc::default() });
        if let Some(Ok(meshes)) = meshes.map(<[_; 2]>::try_from) {
            self.analyse_later(
                move || clash::meeting_lines(&meshes, gap * 1.5),
                move |session, lines| {
                    session.findings.meeting = Some(Meeting { finding: id, revision, lines: lines.into() })
                },
            );
        }
    }
}

/// Has no line of its own, since a script has no window whose list it could keep.
struct KeepFindings(Arc<Findings>);

impl Operation for KeepFindings {
    fn line(&self) -> String {
        String::new()
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Nothing, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> anyhow::Result<Effect> {
        keeping(target, Findings::clone(&self.0), |_| false)
    }

    fn obstacle(&self, _: &Target) -> Option<&'static str> {
        Some("it kept the list of a reload")
    }
}
