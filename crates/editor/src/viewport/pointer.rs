//! What presses, moves and releases in the viewport do.

use egui::{Event, Pos2, Ui};
use pluck_core::camera::{Camera, View};
use pluck_core::document::Combine;

use super::drag::{Drag, Held};
use super::gesture::{self, Gesture, Intent};
use super::snapping::Snapper;
use super::{ContextMenu, Screen, Viewport, navigate};
use crate::action::{Action, ActionContext, Tool};
use crate::input::Owner;
use crate::widgets::Output;

/// Clicked points snap, and drags do if that is switched on. Ctrl does the opposite.
pub(super) fn snapper<'a>(
    ui: &Ui,
    state: &'a ActionContext,
    screen: &'a Screen,
    view: &'a View,
) -> Snapper<'a> {
    let is_usual = state.tool.takes_points() || state.settings.snapping.is_on;
    Snapper { state, screen, view, is_on: is_usual != ui.input(|input| input.modifiers.command) }
}

impl Viewport {
    /// Acts on this frame's events, and returns the camera that they leave.
    pub(super) fn follow_pointer(
        &mut self,
        ui: &Ui,
        state: &ActionContext,
        is_ours: impl Fn(Pos2) -> bool + Copy,
        out: &mut Output,
    ) -> Camera {
        let (session, screen) = (state.session, self.screen);
        let mut camera = session.viewpoint.camera;
        let mut view = screen.view(session, camera);
        self.gizmo.place(&snapper(ui, state, &screen, &view));
        let mut is_entered = false;
        // Snapping is dear, so of several moves in one frame a point follows only the last.
        let mut dragged_to = None;
        for event in ui.input(|input| input.events.clone()) {
            let snapper = snapper(ui, state, &screen, &view);
            if let Some(drag) = &mut self.drag {
                is_entered |= drag.read_key(&event);
                if matches!(event, Event::ModifiersChanged(_)) {
                    drag.repeat(&mut self.gizmo, &snapper);
                }
            }
            let mut gesture = std::mem::take(&mut self.gesture);
            let is_handle = |at| self.gizmo.is_under(at);
            let can_pull = |at| self.tool == Tool::Stamp || self.held_at(at, &snapper).is_some();
            let intent = gesture.handle(&event, self.tool, is_ours, is_handle, can_pull);
            self.gesture = gesture;
            match intent {
                None => continue,
                Some(Intent::Navigate(motion)) => navigate::apply(motion, &mut camera, session, &screen),
                Some(Intent::Drag(at)) => dragged_to = Some(at),
                Some(intent) => self.act_on(intent, ui.input(|input| input.time), &snapper, out.actions),
            }
            view = screen.view(session, camera);
        }
        if let Some(at) = dragged_to {
            let snapper = snapper(ui, state, &screen, &view);
            if let Some(drag) = &mut self.drag {
                drag.move_to(at, &mut self.gizmo, &snapper);
            }
            self.stamp.extend_row(&snapper, at);
        }
        if matches!(self.gesture, Gesture::Idle) {
            out.actions.extend(self.stamp.take_row().map(Action::run));
        }
        self.preview_drag(is_entered, state, out);
        camera
    }

    fn act_on(&mut self, intent: Intent, time: f64, snapper: &Snapper, actions: &mut Vec<Action>) {
        let &Snapper { state, screen, view, .. } = snapper;
        match intent {
            Intent::Click(at, _) if self.tool == Tool::Stamp => {
                actions.extend(self.stamp.click(snapper, at).map(Action::run))
            }
            Intent::Pull(from, to) if self.tool == Tool::Stamp => {
                self.stamp.start_row(snapper, from);
                self.stamp.extend_row(snapper, to);
            }
            Intent::Click(at, _) if self.tool.takes_points() => {
                complete(self.points.click(snapper, at), actions)
            }
            Intent::Click(at, adds) => {
                let adds = adds || state.settings.multi_select;
                match self.marker_at(at, state.session) {
                    Some(marker) => self.picking.click_marker(marker, adds),
                    None => self.picking.click(*view, screen.pixel(at), adds, time),
                }
            }
            Intent::Region(path, how) => {
                let region = gesture::region(&path, state, screen, view);
                let markers = region.as_ref().map(|region| self.markers.within(region, screen));
                self.picking.region(*view, region, markers.unwrap_or_default(), how)
            }
            Intent::Menu(at) => {
                self.menu = Some(ContextMenu::open(state, view, at, screen.pixel(at), actions))
            }
            Intent::Grab(at) => {
                self.gizmo.grab(at, snapper);
                self.drag = Some(Drag::new(Held::Handle, at, state.grid_origin()));
            }
            Intent::Pull(from, to) => {
                if let Some(id) = self.measurements.at(from, state.session) {
                    actions.push(Action::Select(vec![id], Combine::Replace));
                }
                self.drag =
                    self.held_at(from, snapper).map(|held| Drag::new(held, from, state.grid_origin()));
                if let Some(drag) = &mut self.drag {
                    drag.move_to(to, &mut self.gizmo, snapper);
                }
            }
            Intent::Navigate(_) | Intent::Drag(_) => {}
        }
    }

    /// What a drag from here would move, other than a handle.
    fn held_at(&self, at: Pos2, snapper: &Snapper) -> Option<Held> {
        let session = snapper.state.session;
        if let Some(id) = self.measurements.at(at, session) {
            return Some(Held::Label(session.readings().get(id)?.clone(), at));
        }
        let can_move = self.tool == Tool::Move && !session.selected().is_locked;
        can_move.then(|| snapper.on_selection(at))?.map(Held::Point)
    }

    fn preview_drag(&mut self, is_entered: bool, state: &ActionContext, out: &mut Output) {
        let (lengths, is_released) = (state.session.lengths(), matches!(self.gesture, Gesture::Idle));
        out.actions
            .extend(self.drag.as_mut().and_then(|drag| drag.take_change(lengths)).map(Action::Preview));
        if let Some(drag) = self.drag.take_if(|_| is_released || is_entered) {
            if let Some(cause) = drag.fault(lengths) {
                out.actions.extend([Action::Abort, Action::Notify(format!("{cause} Nothing was changed."))]);
            } else if is_entered {
                out.actions.push(Action::Commit);
            }
            self.gesture.ignore_until_release();
        }
        if self.drag.is_none() {
            self.gizmo.release();
        }
        if !is_released {
            out.input.claim(Owner::Viewport, out.actions);
        }
    }
}

/// Hands on what the clicked points have come to.
pub(super) fn complete(action: Option<Action>, actions: &mut Vec<Action>) {
    if let Some(action) = action {
        actions.extend([action, Action::LeaveTool]);
    }
}
