//! What the actions for faces, fixes and checks do.

use std::sync::Arc;

use glam::DVec3;
use pluck_core::document::{Combine, MeshFix, MeshOperation, Select, TriangleBudget};
use pluck_core::face_set::Spread;
use pluck_core::geometry::Aabb;
use pluck_core::step::{FaceStep, MeshStep, Step};

use super::editor::Editor;
use crate::action::{Fix, Tool, Verb};
use crate::settings::{ChecksTab, Level};

impl Editor {
    /// Below the level of objects, some of the usual verbs are about faces. Returns whether `verb` was one.
    pub(super) fn handle_on_faces(&mut self, verb: Verb) -> bool {
        if self.settings.level == Level::Objects {
            return false;
        }
        let session = &mut self.workspace.session;
        let has_faces = !session.faces().is_empty();
        match verb {
            Verb::Delete if session.selected().is_annotation => return false,
            Verb::Delete => self.run_on_meshes(MeshStep::Faces(FaceStep::Delete)),
            Verb::Remesh(MeshOperation::FlipFaces) if has_faces => {
                self.run_on_meshes(MeshStep::Faces(FaceStep::Flip))
            }
            Verb::FrameSelection if has_faces => self.frame(self.workspace.session.faces().bounds),
            Verb::Select(Select::None) if self.viewport.cancel() => {}
            Verb::Select(Select::None) if has_faces => session.clear_faces(),
            Verb::Select(Select::None) => self.set_level(Level::Objects),
            Verb::Select(rule @ (Select::All | Select::Invert)) => {
                if rule == Select::All {
                    session.clear_faces();
                }
                if session.selected().objects.is_empty() {
                    self.workspace.run(Step::SelectBy(Select::All));
                }
                self.run_on_meshes(MeshStep::SpreadFaces(Spread::Invert));
            }
            _ => return false,
        }
        true
    }

    pub(super) fn run_on_meshes(&mut self, step: MeshStep) {
        self.run_or_confirm(Step::Mesh(step));
    }

    pub(super) fn set_level(&mut self, level: Level) {
        self.settings.level = level;
        if level == Level::Objects {
            self.workspace.session.clear_faces();
        } else if !self.viewport.tool().only_selects() {
            self.viewport.set_tool(Tool::Box);
        }
    }

    /// Handles move whole objects.
    pub(super) fn set_tool(&mut self, tool: Tool) {
        if tool.has_handles() {
            self.set_level(Level::Objects);
        }
        self.viewport.set_tool(tool);
    }

    /// A typed step or an undo can select faces at any level.
    pub(super) fn follow_faces(&mut self) {
        if self.settings.level == Level::Objects && !self.workspace.session.faces().is_empty() {
            self.set_level(Level::Faces);
        }
    }

    pub(super) fn fix(&mut self, fix: Fix) {
        let fix = match fix {
            Fix::Repair => MeshFix::Repair,
            Fix::Weld => MeshFix::Weld(None),
            Fix::Orient => MeshFix::Orient,
            Fix::FillHoles => MeshFix::FillHoles(None),
            Fix::DropSpecks => MeshFix::DropSpecks(None),
            Fix::Simplify => MeshFix::Simplify(TriangleBudget::Share(0.25)),
            Fix::Crop => {
                let Some(cut) = self.workspace.session.viewpoint.cut else { return };
                if self.workspace.session.document().selection().is_empty() {
                    self.workspace.run(Step::SelectBy(Select::All));
                }
                MeshFix::Crop(cut)
            }
        };
        self.run_on_meshes(MeshStep::Fix(fix));
    }

    pub(super) fn select_doubles(&mut self) {
        let query = "is:double".parse().expect("it is a term");
        self.workspace.run(Step::Select(query));
    }

    /// With enough round it to see where it is.
    pub(super) fn look_at(&mut self, bounds: Aabb, from: DVec3) {
        let session = &mut self.workspace.session;
        let (camera, up) = (&mut session.viewpoint.camera, session.viewpoint.up.unit());
        if let Some(from) = from.try_normalize().filter(|from| from.dot(camera.axes()[2]) > -0.5) {
            // From a little to the side, so that a level face keeps a horizon.
            let slant = if from.dot(up).abs() > 0.95 {
                -camera.axes()[2].reject_from(up).normalize_or(DVec3::X)
            } else {
                up
            };
            (camera.eye, camera.up) =
                (camera.target + (from + slant * 0.3).normalize() * camera.focus_distance(), up);
        }
        self.frame(bounds);
    }

    /// Leaving the clashes brings back what showing one had set aside.
    pub(super) fn toggle_checks(&mut self, tab: ChecksTab) {
        let before = self.settings.checks_panel;
        self.settings.checks_panel = (before != Some(tab)).then_some(tab);
        self.settings.list_panel &= self.settings.checks_panel.is_none();
        let session = &self.workspace.session;
        if before == Some(ChecksTab::Clashes)
            && session.focused_clash().is_some()
            && session.scene().is_isolating()
        {
            self.workspace.isolate(false);
        }
    }

    /// It takes turns with the checks, since both together leave little of the viewport.
    pub(super) fn toggle_list(&mut self) {
        self.settings.list_panel ^= true;
        if let (true, Some(tab)) = (self.settings.list_panel, self.settings.checks_panel) {
            self.toggle_checks(tab);
        }
    }

    /// The smaller of the two says best where they meet.
    pub(super) fn show_clash(&mut self, index: usize, isolates: bool) {
        let Some(report) = self.workspace.session.clashes().map(Arc::clone) else { return };
        let Some(clash) = report.clashes.list.get(index) else { return };
        self.workspace.session.focus_on_clash(index);
        self.workspace.select(report.ids_of(clash).into(), Combine::Replace);
        let session = &self.workspace.session;
        let boxes = session.selected().objects.iter().map(|&id| session.scene().placement(id).bounds);
        let Some(smaller) = boxes.min_by(|a, b| a.diagonal().total_cmp(&b.diagonal())) else { return };
        session.document().selection().active().into_iter().for_each(|id| self.hierarchy.reveal(id));
        if isolates || session.scene().is_isolating() {
            self.workspace.isolate(isolates);
        }
        let around = smaller.union(Aabb::of_points([clash.point]));
        self.frame(Aabb::around(around.center(), around.size() * 0.6 + around.diagonal() * 0.15));
    }
}
