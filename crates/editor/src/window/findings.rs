//! What the actions for findings do.

use pluck_core::camera::{Camera, Cut, CutShape};
use pluck_core::component::FindingKind;
use pluck_core::document::Combine;
use pluck_core::finding::{Finding, FindingView};
use pluck_core::findings::{self, List};
use pluck_core::pick::Picker;
use pluck_core::scene::{IdSet, NodeId};
use pluck_core::steps::EditFinding;
use pluck_core::workspace::{ExportOptions, FileRequest, Purpose};

use super::editor::Editor;
use crate::panels::tab_of;

impl Editor {
    pub(super) fn open_findings(&mut self, kind: FindingKind) {
        self.settings.open_panel(tab_of(kind));
    }

    pub(super) fn show_finding(&mut self, id: String, isolates: bool) {
        self.leave_finding();
        let session = &mut self.workspace.session;
        session.focus_on(Some(id));
        // The other version is drawn whole, and would cover it.
        session.other_share = 0.0;
        let Some((list, finding)) = session.focused_finding() else { return };
        let (list, finding) = (list.clone(), finding.clone());
        let nodes = findings::nodes_of(session.scene(), &finding.subjects);
        let shown = match finding.views_in(&list.world, session.viewpoint.up).first() {
            Some(view) if !finding.views.is_empty() => self.go_to_view(view, &nodes),
            Some(view) => self.go_to_place(view, &finding, &list, &nodes).filter(|_| isolates),
            None => None,
        };
        if let Some(shown) = shown {
            self.workspace.select(shown, Combine::Replace);
            self.workspace.isolate(true);
        }
        if let Some(&first) = nodes.first() {
            self.hierarchy.reveal(first);
        }
        self.workspace.select(nodes, Combine::Replace);
    }

    /// Returns the objects that the view leaves in sight, if it hides any.
    fn go_to_view(&mut self, view: &FindingView, nodes: &[NodeId]) -> Option<Vec<NodeId>> {
        let session = &mut self.workspace.session;
        let (scene, mut camera) = (session.scene(), view.camera.unwrap_or(session.viewpoint.camera));
        let (cut, own) = (view.cut(scene.bounds()), scene.bounds_of(&scene.subtrees(nodes)));
        let shown = findings::shown_in(scene, view);
        let shown: Vec<_> = scene.nodes().into_iter().filter(|&id| shown.contains(id)).collect();
        let hides_some = !shown.is_empty() && shown.len() < scene.totals().objects;
        // An orbit then goes round what it is about.
        let depth = (own.center() - camera.eye).dot(camera.axes()[2]);
        if !own.is_empty() && depth > 0.0 {
            camera.focus_at(depth);
        }
        session.viewpoint.camera = camera;
        session.viewpoint.cut = cut;
        if view.camera.is_none() && !own.is_empty() {
            self.frame(own);
        }
        hides_some.then_some(shown)
    }

    /// Returns what should show alone, if anything is in the way.
    fn go_to_place(
        &mut self,
        view: &FindingView,
        finding: &Finding,
        list: &List,
        nodes: &[NodeId],
    ) -> Option<Vec<NodeId>> {
        let place = finding.place?;
        let session = &mut self.workspace.session;
        if place.from != glam::DVec3::ZERO {
            session.viewpoint.camera =
                Camera { projection: session.viewpoint.camera.projection, ..view.camera? };
        }
        let around = place.bounds().transformed(&list.world);
        self.frame(around);

        let (scene, seen, point) =
            (self.workspace.session.scene(), self.viewport_view(), list.world.transform_point3(place.point));
        let own: IdSet =
            scene.subtrees(nodes).into_iter().chain(list.findings.scan.iter().copied()).collect();
        let hit = Picker::new(scene, &seen).ray(seen.project(point)?.as_ivec2());
        let is_covered = hit
            .is_some_and(|hit| !own.contains(hit.object) && seen.depth_of(hit.point) < seen.depth_of(point));
        let is_always_covered = matches!(list.findings.kind, FindingKind::Clash | FindingKind::Deviation);
        if list.findings.kind == FindingKind::Deviation {
            // The rest of the scan would cover it too.
            let slab = scene.bounds_of(nodes).grown(around.diagonal() * 0.03);
            let shape = CutShape::Box { min: slab.min, max: slab.max };
            self.workspace.session.viewpoint.cut = Some(Cut::filled(shape));
            self.finding_has_cut = true;
        }
        ((is_covered || is_always_covered) && !nodes.is_empty())
            .then(|| nodes.iter().chain(&list.findings.scan).copied().collect())
    }

    /// The wipe is between whole versions, so it steps back from a change that is shown alone.
    pub(super) fn wipe_to(&mut self, share: f32) {
        let session = &mut self.workspace.session;
        session.other_share = share;
        if session.focused_finding().is_some() && session.scene().is_isolating() {
            self.leave_finding();
            self.frame(self.workspace.session.scene().framed_bounds());
        }
    }

    pub(super) fn leave_finding(&mut self) {
        let session = &mut self.workspace.session;
        if session.focused_finding().is_none() {
            return;
        }
        session.focus_on(None);
        if std::mem::take(&mut self.finding_has_cut) {
            session.viewpoint.cut = None;
        }
        if session.scene().is_isolating() {
            self.workspace.isolate(false);
        }
    }

    pub(super) fn edit_finding(&mut self, step: EditFinding) {
        let is_passing = |list: &List| {
            list.node.is_none() && list.findings.list.iter().any(|finding| finding.id == step.finding)
        };
        if self.workspace.session.findings().iter().any(is_passing) {
            self.workspace.keep_passing_findings();
        }
        self.workspace.run(step);
    }

    pub(super) fn send_findings(&mut self, ending: &'static str, lists: Vec<List>) {
        self.workspace.session.choose_findings(lists);
        let options = ExportOptions { ending, only_chosen_findings: true, ..ExportOptions::default() };
        self.workspace.request(FileRequest::Choose(Purpose::Export(options)));
    }
}
