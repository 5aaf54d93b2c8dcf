//! What the actions for faces, fixes and checks do.

use glam::DVec3;
use pluck_core::camera::Cut;
use pluck_core::document::{MeshFix, Select};
use pluck_core::face_set::Spread;
use pluck_core::geometry::Aabb;
use pluck_core::steps::{EditFaces, Fix, Halve, SelectBy, SpreadFaces};

use super::editor::Editor;
use crate::action::{Tool, Verb};
use crate::settings::Level;

impl Editor {
    /// Below the level of objects, some of the usual verbs are about faces. Returns whether `verb` was one.
    pub(super) fn handle_on_faces(&mut self, verb: Verb) -> bool {
        if self.settings.level == Level::Objects {
            return false;
        }
        let session = &mut self.workspace.session;
        let has_faces = !session.faces().is_empty();
        match verb {
            Verb::Step("delete") if session.selected().is_annotation => return false,
            Verb::Step("delete") => self.workspace.run(EditFaces::Delete),
            Verb::Step("flip") if has_faces => self.workspace.run(EditFaces::Flip),
            Verb::FrameSelection if has_faces => self.frame(self.workspace.session.faces().bounds),
            Verb::SelectNone if self.viewport.cancel() => {}
            Verb::SelectNone if has_faces => session.clear_faces(),
            Verb::SelectNone => self.set_level(Level::Objects),
            Verb::SelectAll | Verb::Step("select-others") => {
                if verb == Verb::SelectAll {
                    session.clear_faces();
                }
                if session.selected().objects.is_empty() {
                    self.workspace.run(SelectBy(Select::All));
                }
                self.workspace.run(SpreadFaces(Spread::Invert));
            }
            _ => return false,
        }
        true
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

    /// Crops or splits the selection, or else all.
    pub(super) fn cut_at_the_section(&mut self, keeps_both_sides: bool) {
        let Some(cut) = self.workspace.session.viewpoint.cut else { return };
        if self.workspace.session.document().selection().is_empty() {
            self.workspace.run(SelectBy(Select::All));
        }
        if keeps_both_sides {
            self.run_or_confirm(Halve(Cut::filled(cut.shape)));
        } else {
            self.run_or_confirm(Fix(MeshFix::Crop(cut)));
        }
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
            camera.eye = camera.target + (from + slant * 0.3).normalize() * camera.focus_distance();
            camera.up = up;
        }
        self.frame(bounds);
    }
}
