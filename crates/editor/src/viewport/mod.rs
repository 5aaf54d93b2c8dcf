//! The 3D viewport: it turns pointer input into actions, and shows the renderer's picture.

mod amount;
mod axis_widget;
mod context_menu;
mod dimension;
mod drag;
mod face_options;
mod fix_options;
mod gesture;
mod gizmo;
mod highlights;
mod hover;
mod labels;
mod legend;
mod markers;
mod measurements;
mod navigate;
mod options_bar;
mod other_version;
mod overlay_legend;
mod pace;
mod paint;
mod picking;
mod pointer;
mod points;
mod screen;
mod section_bar;
mod section_handles;
mod snapping;
mod stamp;
mod surface;
mod throttle;
mod walking;

pub use fix_options::optional_size;
pub use snapping::rounded_to;
pub use throttle::Throttle;

use std::sync::Arc;

use context_menu::ContextMenu;
use drag::Drag;
use egui::{Pos2, Ui};
use gesture::Gesture;
use gizmo::Gizmo;
use glam::DVec3;
use highlights::Highlighter;
use markers::Markers;
use measurements::Measurements;
use paint::HoverOutline;
use picking::Picking;
use pluck_core::geometry::{Aabb, Containment};
use pluck_core::pick::Picker;
use pluck_core::scene::NodeId;
use pluck_core::workspace::Session;
use pluck_render::{Environment, Gpu, Renderer};
use points::Points;
use screen::Screen;
use surface::Surface;
pub use walking::KEYS as WALKING_KEYS;

use crate::action::{Action, ActionContext, Tool, Verb, entry};
use crate::input::Owner;
use crate::widgets::Output;

pub struct Viewport {
    /// `None` for the studio.
    pub environment: Option<Arc<Environment>>,
    tool: Tool,
    /// The one to go back to from a tool that takes a few clicks.
    tool_before: Tool,
    screen: Screen,
    surface: Surface,
    other_version: other_version::OtherVersionView,
    gesture: Gesture,
    scrolling: navigate::Scrolling,
    picking: Picking,
    gizmo: Gizmo,
    drag: Option<Drag>,
    points: Points,
    stamp: stamp::Stamp,
    measurements: Measurements,
    markers: Markers,
    highlighter: Highlighter,
    /// Where the brush is, while the pointer is in the viewport.
    brush: Option<Pos2>,
    /// The marker or the measurement under the pointer.
    marker_hover: Option<NodeId>,
    menu: Option<ContextMenu>,
    /// The entry of the context menu under the pointer.
    menu_hover: Option<NodeId>,
    hover_outline: HoverOutline,
}

impl Viewport {
    pub fn new(graphics: &egui_wgpu::RenderState) -> Self {
        Self {
            environment: None,
            tool: Tool::default(),
            tool_before: Tool::default(),
            screen: Screen::default(),
            surface: Surface::new(graphics),
            other_version: Default::default(),
            gesture: Gesture::default(),
            scrolling: Default::default(),
            picking: Picking::default(),
            gizmo: Gizmo::default(),
            drag: None,
            points: Points::default(),
            stamp: Default::default(),
            measurements: Measurements::default(),
            markers: Markers::default(),
            highlighter: Highlighter::default(),
            brush: None,
            marker_hover: None,
            menu: None,
            menu_hover: None,
            hover_outline: HoverOutline::default(),
        }
    }

    /// Forgets all that belonged to the scene before.
    pub fn start_afresh(&mut self, renderer: Option<Renderer>) {
        self.surface.start_afresh(renderer);
        self.gesture = Gesture::Idle;
        self.picking = Picking::default();
        self.gizmo = Gizmo::default();
        self.points = Points::default();
        self.markers = Markers::default();
        self.drag = None;
        self.measurements = Measurements::default();
        self.highlighter = Highlighter::default();
        self.stamp = Default::default();
        self.leave_tool();
        if self.tool == Tool::Stamp {
            self.set_tool(Tool::Box);
        }
        self.menu = None;
        self.marker_hover = None;
    }

    pub fn gpu(&self) -> &Gpu {
        self.surface.renderer.gpu()
    }

    pub fn renderer(&mut self) -> &mut Renderer {
        &mut self.surface.renderer
    }

    pub fn screen(&self) -> Screen {
        self.screen
    }

    /// Whether the exact picture shows.
    pub fn is_at_rest(&self) -> bool {
        self.surface.is_at_rest()
    }

    pub fn tool(&self) -> Tool {
        self.tool
    }

    pub fn set_tool(&mut self, tool: Tool) {
        if !self.tool.is_one_shot() {
            self.tool_before = self.tool;
        }
        self.tool = tool;
        self.points.clear();
        self.stamp = Default::default();
    }

    /// Goes back from a tool that takes a few clicks, and says whether one was in use.
    pub fn leave_tool(&mut self) -> bool {
        let is_one_shot = self.tool.is_one_shot();
        if is_one_shot {
            self.set_tool(self.tool_before);
        }
        is_one_shot
    }

    /// Forgets the clicked points or else leaves a tool that takes points or a walk, and says whether there was either.
    pub fn cancel(&mut self) -> bool {
        if self.points.clear() || self.leave_tool() {
            return true;
        }
        let ends = matches!(self.tool, Tool::Measure | Tool::Stamp | Tool::Walking);
        if ends {
            self.set_tool(Tool::Box);
        }
        ends
    }

    /// Forgets the last clicked point, and says whether there was one.
    pub fn take_back_point(&mut self) -> bool {
        self.points.take_back()
    }

    pub fn turn_stamp(&mut self, degrees: f64) {
        self.stamp.turn(degrees);
    }

    pub fn piece_under_stamp(&self, session: &Session) -> Option<NodeId> {
        self.stamp.piece_under_pointer(session)
    }

    /// What the next click or drag will do.
    pub fn hint(&self, state: &ActionContext) -> String {
        let ctrl = if state.settings.snapping.is_on { "Ctrl: don't snap" } else { "Ctrl: snap" };
        let things = entry(Verb::Level(state.settings.level)).label.to_lowercase();
        match self.tool {
            _ if self.drag.is_some() => format!("Type an amount, then Enter   ·   {ctrl}   ·   Esc: cancel"),
            Tool::Stamp => "Click: place   ·   Drag: a row   ·   Comma, period: turn   ·   Delete: erase   ·   Ctrl: off the grid   ·   Esc: stop".into(),
            tool if tool.takes_points() => format!("{}   ·   Esc: cancel", self.points.hint(state)),
            Tool::Walking => {
                "W, A, S, D or arrows: walk   ·   Drag: look round   ·   Shift: run   ·   Esc: stop".into()
            }
            Tool::Brush => format!("Drag: add {things}   ·   Ctrl+drag: take them out"),
            Tool::Lasso => format!("Click: select {things}   ·   Drag: lasso"),
            Tool::Box => format!("Click: select {things}   ·   Drag: box"),
            _ if state.session.document().selection().is_empty() => "Click: select   ·   Drag: box".into(),
            Tool::Move => format!("Drag a handle, or a point of the selection   ·   {ctrl}"),
            _ => format!("Drag a handle   ·   {ctrl}"),
        }
    }

    pub fn aspect(&self) -> f64 {
        self.screen.rect.aspect_ratio().clamp(0.05, 20.0).into()
    }

    /// What a click would select now.
    pub fn hovered(&self) -> Option<NodeId> {
        self.menu_hover.or(self.marker_hover).or(self.picking.hovered().map(|hit| hit.object))
    }

    /// Whether a click or a hover still waits for the GPU.
    pub fn is_picking(&self) -> bool {
        self.picking.is_busy()
    }

    /// Whether a click or a region has yet to change the selection.
    pub fn owes_a_selection(&self) -> bool {
        self.picking.owes_a_selection()
    }

    /// The surface point that the cursor was last over.
    pub fn last_point(&self) -> Option<DVec3> {
        if self.tool.takes_points() { self.points.last_point } else { self.picking.last_point }
    }

    /// Whether all of `bounds` is in view.
    pub fn shows(&self, session: &Session, bounds: &Aabb) -> bool {
        let view = self.screen.view(session, session.viewpoint.camera).with_cut(None);
        view.frustum(view.rect()).classify(bounds) == Containment::Inside
    }

    pub fn middle_point(&self, session: &Session) -> Option<DVec3> {
        let view = self.screen.view(session, session.viewpoint.camera);
        Picker::new(session.scene(), &view).ray(view.size().as_ivec2() / 2).map(|hit| hit.point)
    }

    /// Takes the viewport's place in the window. Call it before [`Self::interact`].
    pub fn lay_out(&mut self, ui: &Ui) {
        self.screen = Screen::new(ui, self.gpu().max_side());
    }

    pub fn interact(&mut self, ui: &mut Ui, state: &ActionContext, has_dialog: bool, out: &mut Output) {
        let (session, screen, context) = (state.session, self.screen, ui.ctx().clone());
        let response =
            ui.interact(screen.rect, egui::Id::unique("viewport"), egui::Sense::CLICK | egui::Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Pane, true, "Viewport"));
        if !matches!(out.input.owner(), Owner::Viewport) {
            self.gesture = Gesture::Idle;
            self.gizmo.release();
            self.drag = None;
            self.stamp.take_row();
        }
        // The press that closes a menu must not also select.
        let is_free =
            !has_dialog && matches!(out.input.owner(), Owner::Nobody | Owner::Typing(_) | Owner::Viewport);
        // The panels' resize handles reach a little way into the viewport.
        let layer = ui.layer_id();
        let is_ours = |at| {
            is_free
                && screen.rect.shrink(4.0).contains(at)
                && context.layer_id_at(at).is_none_or(|top| top == layer)
        };

        let mut camera = self.follow_pointer(ui, state, is_ours, out);
        let pointer = context.pointer_hover_pos().filter(|&at| is_ours(at));
        if self.tool != Tool::Walking {
            self.scrolling.follow(&context, pointer, &mut camera, session, &screen);
            navigate::fly(&context, &mut self.gesture, &mut camera, session);
        } else if !has_dialog && matches!(out.input.owner(), Owner::Nobody | Owner::Viewport) {
            walking::follow_keys(&context, &mut camera, session);
        }
        axis_widget::show(ui, &mut camera, state, out.actions);
        let is_still = camera == session.viewpoint.camera;
        if !is_still {
            out.actions.push(Action::SetCamera(camera));
        }

        self.brush = pointer.filter(|_| self.tool == Tool::Brush);
        let hovered = self.hovered();
        self.follow_hover(ui, state, pointer, is_still, out.actions);
        self.menu_hover = None;
        self.menu.take_if(|menu| !menu.show(ui, state, &mut self.menu_hover, out.actions));
        section_handles::show(ui, session, &screen, &screen.view(session, camera), out.actions);
        section_bar::show(ui, state, out);
        legend::show(ui, session, out.actions);
        overlay_legend::show(ui, state);
        let is_free = matches!(out.input.owner(), Owner::Nobody) && !has_dialog;
        let enters = is_free && context.input(|input| input.key_pressed(egui::Key::Enter));
        if options_bar::show(ui, state, &mut self.points, out) || (enters && self.tool.takes_points()) {
            pointer::complete(self.points.finish(state), out.actions);
        }
        if hovered != self.hovered() {
            context.request_repaint();
        } else if self.is_picking() {
            // A read-back only completes when the device is polled.
            context.request_repaint_after(std::time::Duration::from_millis(2));
        }
    }

    pub fn has_open_menu(&self) -> bool {
        self.menu.is_some()
    }
}
