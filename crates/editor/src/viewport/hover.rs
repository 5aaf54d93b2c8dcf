//! What is under a pointer that is at rest: a handle, a marker, a point, an object or a face.

use egui::{Pos2, Ui};
use pluck_core::scene::NodeId;
use pluck_core::workspace::{FaceHoverRequest, Session};

use super::picking::Cursor;
use super::{Viewport, gesture, pointer};
use crate::action::{Action, ActionContext, Tool};

impl Viewport {
    /// `is_still` says that the camera has not moved in this frame.
    pub(super) fn follow_hover(
        &mut self,
        ui: &Ui,
        state: &ActionContext,
        pointer: Option<Pos2>,
        is_still: bool,
        actions: &mut Vec<Action>,
    ) {
        self.gizmo.hover(pointer.filter(|_| !self.gesture.is_dragging()));
        // Hovering waits for the camera to stop, so as not to slow the frames that move it.
        // Nor does it hurry an upload, which a pick would have to finish.
        let is_still = is_still && !self.surface.is_far_behind(state.session.scene());
        let resting =
            pointer.filter(|&at| is_still && !self.gesture.is_dragging() && !self.gizmo.is_under(at));
        let selecting = resting.filter(|_| !self.tool.takes_points());
        self.marker_hover = selecting.and_then(|at| self.marker_at(at, state.session));
        self.pick(ui, state, resting.filter(|_| self.marker_hover.is_none()), actions);
        self.marker_hover = self.marker_hover.or(self.points.hovered_gap_side(state));
    }

    pub(super) fn marker_at(&self, at: Pos2, session: &Session) -> Option<NodeId> {
        self.measurements.at(at, session).or_else(|| self.markers.at(at, session))
    }

    /// Answers clicks and regions, and finds what is under a pointer that is at rest.
    fn pick(&mut self, ui: &Ui, state: &ActionContext, resting: Option<Pos2>, actions: &mut Vec<Action>) {
        let view = self.screen.view(state.session, state.session.viewpoint.camera);
        let marks_a_point = (self.tool.takes_points() && self.tool != Tool::Stamp)
            || (self.tool == Tool::Move && !state.session.selected().objects.is_empty());
        let snapper = pointer::snapper(ui, state, &self.screen, &view);
        self.points.hover(&snapper, resting.filter(|_| marks_a_point));
        self.stamp.hover(&snapper, resting.filter(|_| self.tool == Tool::Stamp));
        let resting = resting.map(|at| self.screen.pixel(at));
        if resting.is_some() && (self.tool.takes_points() || self.tool == Tool::Lasso) {
            ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
        }
        let adds = state.settings.multi_select || ui.input(|input| gesture::adds(input.modifiers));
        // While a clip plays, each answer would be out of date before it came.
        let cursor = resting
            .filter(|_| !state.session.scene().is_moving())
            .filter(|_| !self.tool.takes_points() && self.tool != Tool::Brush)
            .map(|pixel| Cursor { view, pixel, adds });
        self.picking.advance(&mut self.surface.renderer, state, cursor, actions);
        let request = self
            .picking
            .hovered_face()
            .map(|faces| FaceHoverRequest { faces: faces.clone(), spread: state.settings.spread() });
        if request.as_ref() != state.session.face_hover_request() {
            actions.push(Action::HoverFaces(request));
        }
    }
}
