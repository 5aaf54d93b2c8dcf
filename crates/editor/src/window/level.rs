//! What the window adds to the steps that build a level.

use glam::DVec3;
use pluck_core::camera::Camera;
use pluck_core::geometry::Aabb;
use pluck_core::steps::{AddLevelObject, LevelObject, Move};
use pluck_core::workspace::{FileRequest, Purpose};

use super::editor::Editor;
use super::placing;
use crate::action::{ActionContext, NudgeDirection, Tool};

impl Editor {
    /// Without a piece, it opens the shelf.
    pub(super) fn take_up_stamp(&mut self) {
        let session = &mut self.workspace.session;
        let Some(piece) = session.held_piece() else {
            self.settings.panels.remove("shelf");
            return self.settings.toggle_panel("shelf");
        };
        // An empty scene gets a view with room for a few of them.
        let reach = piece.bounds.transformed(&session.conversion_of(piece)).size().max_element() * 3.0;
        if session.scene().is_empty() && reach > 0.0 {
            let up = session.viewpoint.up;
            let ground = Aabb::around(DVec3::ZERO, (DVec3::ONE - up.unit()) * reach);
            session.viewpoint.camera = Camera::framing(ground, up, self.viewport.aspect());
        }
        self.viewport.set_tool(Tool::Stamp);
    }

    pub(super) fn add_camera(&mut self) {
        let viewpoint = self.workspace.session.viewpoint;
        let Camera { eye, target, projection, .. } = viewpoint.camera;
        self.workspace.run(AddLevelObject {
            kind: LevelObject::Camera,
            at: eye,
            towards: Some(target),
            projection: Some(projection),
            intensity: None,
            up: Some(viewpoint.up),
        });
    }

    /// All of one press of the key is one undo step.
    pub(super) fn nudge_on(&mut self, way: NudgeDirection) {
        let state = ActionContext::new(&self.workspace, &self.settings, self.viewport.tool());
        if let Some(&Move(so_far)) = state.session.last_step().and_then(|step| step.get()) {
            self.workspace.amend(Move(so_far + placing::nudge(way, &state).0).into());
        }
    }

    pub(super) fn export_again(&mut self) {
        match self.workspace.session.last_export() {
            Some((options, path)) => {
                self.workspace.request(FileRequest::Use(Purpose::Export(options), vec![path.into()]))
            }
            None => self.dialogs.open_export(&self.workspace.session, &self.settings, false),
        }
    }
}
