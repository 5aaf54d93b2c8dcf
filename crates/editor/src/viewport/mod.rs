//! The 3D viewport: it turns pointer input into actions, and shows the renderer's picture.

mod axis_widget;
mod context_menu;
mod gesture;
mod gizmo;
mod labels;
mod measure;
mod navigate;
mod picking;
mod screen;
mod section_bar;
mod statistics;
mod surface;
mod welcome;

pub use statistics::Statistics;

use std::sync::Arc;

use egui::{Align2, Ui};
use glam::DVec3;
use pluck_core::geometry::{Aabb, Containment};
use pluck_core::pick::Picker;
use pluck_core::scene::{NodeId, Revision};
use pluck_render::{Frame, Gpu, GpuError, Overlay, Pending, Renderer};

use crate::action::{Action, Standing};
use crate::session::Session;
use crate::settings::Settings;
use context_menu::ContextMenu;
use gesture::{Gesture, Intent};
use gizmo::Gizmo;
use measure::Measure;
use picking::Picking;
use screen::Screen;
use surface::Surface;

/// What the left button does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Box,
    Lasso,
    Move,
    Rotate,
    Scale,
    Measure,
}

pub struct Viewport {
    tool: Tool,
    screen: Screen,
    surface: Surface,
    gesture: Gesture,
    picking: Picking,
    gizmo: Gizmo,
    measure: Measure,
    menu: Option<ContextMenu>,
    /// The entry of the context menu under the pointer.
    menu_hover: Option<NodeId>,
    /// The hovered node, with the objects that it lights up.
    highlight: (Option<(NodeId, Revision)>, Arc<Vec<NodeId>>),
    wants_framing: bool,
    /// egui closes a menu on a press, which must not also select.
    menu_was_open: bool,
}

impl Viewport {
    pub fn new(graphics: &egui_wgpu::RenderState) -> Self {
        Self {
            tool: Tool::default(),
            screen: Screen::default(),
            surface: Surface::new(graphics),
            gesture: Gesture::default(),
            picking: Picking::default(),
            gizmo: Gizmo::default(),
            measure: Measure::default(),
            menu: None,
            menu_hover: None,
            highlight: Default::default(),
            wants_framing: false,
            menu_was_open: false,
        }
    }

    /// Forgets all that belonged to the scene before.
    pub fn start_afresh(&mut self, renderer: Renderer, wants_framing: bool) {
        self.surface.renderer = renderer;
        (self.gesture, self.picking, self.gizmo, self.measure) = Default::default();
        (self.menu, self.wants_framing) = (None, wants_framing);
    }

    pub fn id() -> egui::Id {
        egui::Id::unique("viewport")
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

    /// The GPU's failure, the first time that it is asked for.
    pub fn take_failure(&mut self) -> Option<GpuError> {
        self.surface.take_failure()
    }

    pub fn tool(&self) -> Tool {
        self.tool
    }

    pub fn set_tool(&mut self, tool: Tool) {
        (self.tool, self.measure) = (tool, Measure::default());
    }

    pub fn aspect(&self) -> f64 {
        self.screen.rect.aspect_ratio().clamp(0.05, 20.0).into()
    }

    /// What a click would select now.
    pub fn hovered(&self) -> Option<NodeId> {
        self.menu_hover.or(self.picking.hovered().map(|hit| hit.object))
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
        if self.tool == Tool::Measure { self.measure.last_point } else { self.picking.last_point }
    }

    /// Whether all of `bounds` is in view.
    pub fn shows(&self, session: &Session, bounds: &Aabb) -> bool {
        let view = self.screen.view(session, session.viewpoint.camera).with_section(None);
        view.frustum(view.rect()).classify(bounds) == Containment::Inside
    }

    pub fn middle_point(&self, session: &Session) -> Option<DVec3> {
        let view = self.screen.view(session, session.viewpoint.camera);
        Picker::new(session.scene(), &view).ray(view.size().as_ivec2() / 2).map(|hit| hit.point)
    }

    /// Whether keys belong to a drag, to flying or to a measurement, and so are no shortcuts.
    pub fn holds_keys(&self, context: &egui::Context) -> bool {
        let (starts_flying, escapes) =
            context.input(|input| (input.pointer.secondary_down(), input.key_pressed(egui::Key::Escape)));
        self.gesture.is_dragging() || starts_flying || (escapes && self.measure.has_begun())
    }

    pub fn interact(&mut self, ui: &mut Ui, standing: &Standing, is_modal: bool, actions: &mut Vec<Action>) {
        let &Standing { session, settings, .. } = standing;
        let (scene, context) = (session.scene(), ui.ctx().clone());
        self.screen = Screen::new(ui, self.gpu().max_side());
        let screen = self.screen;
        let response = ui.interact(screen.rect, Self::id(), egui::Sense::CLICK | egui::Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Pane, true, "Viewport"));
        let mut camera = session.viewpoint.camera;
        if std::mem::take(&mut self.wants_framing) {
            camera.frame(scene.bounds(), self.aspect());
        }
        let mut view = screen.view(session, camera);
        self.gizmo.stand(self.tool, standing, &screen, &view, ui.input(|input| input.modifiers.command));

        // The panels' resize handles reach a little way into the viewport.
        let is_free = !is_modal && !self.menu_was_open;
        let is_ours = |at| {
            is_free
                && screen.rect.shrink(4.0).contains(at)
                && context.layer_id_at(at).is_none_or(|layer| layer == ui.layer_id())
        };
        for event in ui.input(|input| input.events.clone()) {
            let Some(intent) = self.gesture.handle(&event, self.tool, is_ours, |at| self.gizmo.is_under(at))
            else {
                continue;
            };
            match intent {
                Intent::Click(at, _) if self.tool == Tool::Measure => {
                    self.measure.click(scene, &view, screen.pixel(at))
                }
                Intent::Click(at, adds) => {
                    self.picking.click(view, screen.pixel(at), adds || settings.multi_select)
                }
                Intent::Region(path, how) => {
                    self.picking.region(view, gesture::region(&path, self.tool, &screen, &view), how)
                }
                Intent::Menu(at) => {
                    self.menu = Some(ContextMenu::open(standing, &view, at, screen.pixel(at), actions))
                }
                Intent::Grab(at) => self.gizmo.grab(at),
                Intent::Drag(at) => self.gizmo.drag(at),
                Intent::Release => actions.extend(
                    self.gizmo
                        .take_change()
                        .map(Action::Preview)
                        .into_iter()
                        .chain(self.gizmo.release().then_some(Action::Commit)),
                ),
                Intent::Cancel => {
                    actions.extend(self.gizmo.release().then_some(Action::Abort));
                    self.measure = Measure::default();
                }
                Intent::Navigate(motion) => navigate::apply(motion, &mut camera, session, &screen),
            }
            view = screen.view(session, camera);
        }
        actions.extend(self.gizmo.take_change().map(Action::Preview));
        let pointer = context.pointer_hover_pos().filter(|&at| is_ours(at));
        navigate::zoom_and_fly(&context, pointer, &mut self.gesture, &mut camera, session, &screen);
        axis_widget::show(ui, &mut camera, standing, actions);
        let is_still = camera == session.viewpoint.camera;
        if !is_still {
            actions.push(Action::SetCamera(camera));
        }

        // Hovering waits for the camera to stop, so as not to slow the frames that move it.
        let resting = pointer.filter(|&at| {
            is_still
                && !self.gesture.is_dragging()
                && !self.gizmo.is_under(at)
                && context.dragged_id().is_none_or(|id| id == response.id)
        });
        let resting = resting.map(|at| screen.pixel(at));
        self.gizmo.hover(pointer.filter(|_| !self.gesture.is_dragging()));
        self.measure.hover(scene, &view, resting.filter(|_| self.tool == Tool::Measure));
        let adds = settings.multi_select || ui.input(|input| gesture::adds(input.modifiers));
        let (hovered, cursor) = (self.hovered(), resting.filter(|_| self.tool != Tool::Measure));
        if self.gpu().failure().is_some() {
            // A pick would upload the scene again.
            self.picking = Picking::default();
        }
        let cursor = cursor.filter(|_| self.gpu().failure().is_none());
        self.picking.advance(
            &mut self.surface.renderer,
            standing,
            cursor.map(|pixel| (view, pixel, adds)),
            actions,
        );
        if resting.is_some() && matches!(self.tool, Tool::Measure | Tool::Lasso) {
            context.set_cursor_icon(egui::CursorIcon::Crosshair);
        }

        self.menu_hover = None;
        self.menu.take_if(|menu| !menu.show(ui, standing, &mut self.menu_hover, actions));
        self.menu_was_open = self.menu.is_some() || egui::Popup::is_any_open(&context);
        section_bar::show(ui, session, actions);
        welcome::show(ui, standing, is_modal, actions);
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

    pub fn paint(&mut self, ui: &Ui, session: &Session, settings: &Settings, hovered_row: Option<NodeId>) {
        let (scene, screen) = (session.scene(), self.screen);
        let view = screen.view(session, session.viewpoint.camera);
        let hovered = hovered_row.or(self.hovered()).filter(|&id| scene.contains(id));
        let key = hovered.map(|id| (id, scene.revision()));
        if key != self.highlight.0 {
            self.highlight = (key, Arc::new(scene.subtrees(hovered.as_slice())));
        }
        let mut frame = self.frame(session, settings);
        frame.hovered = self.highlight.1.clone();

        let painter = ui.painter_at(screen.rect);
        self.surface.paint(&painter, screen.rect, scene, &view, &frame);
        self.gesture.paint(&painter, self.tool);
        self.measure.paint(&painter, &screen, &view);
        self.gizmo.paint(&painter);
        if settings.overlays.contains(Overlay::Stats) {
            let (frame_time, work) = (self.surface.frame_time(ui.ctx()), self.surface.renderer.work());
            Statistics { frame_time, work, pick: self.picking.last_cost }.paint(
                &painter,
                screen.rect,
                self.gpu().name(),
            );
        }
        labels::paint_modes(&painter, session);
        let named = self
            .picking
            .hovered()
            .map(|hit| (hit.object, if self.picking.is_stepping() { "Behind: " } else { "" }));
        if let Some((id, prefix)) = named
            .or(self.picking.blocked_by().map(|id| (id, "Locked: ")))
            .filter(|&(id, _)| scene.contains(id))
        {
            labels::paint_name(&painter, prefix, &scene.name(id));
        }
    }

    /// The picture as it shows, less the hover.
    pub fn capture(&mut self, session: &Session, settings: &Settings) -> Pending<image::RgbaImage> {
        let frame = self.frame(session, settings);
        self.surface.renderer.capture(
            session.scene(),
            &self.screen.view(session, session.viewpoint.camera),
            &frame,
        )
    }

    fn frame(&self, session: &Session, settings: &Settings) -> Frame {
        let mut frame = Frame::default();
        frame.up = session.viewpoint.up;
        frame.ground = settings.grid.then_some(session.ground);
        frame.selected = session.selected().objects.clone();
        frame.active = session.document.selection().active();
        (frame.hide_boxes, frame.hide_outline) = (!settings.boxes, !settings.outline);
        frame.hide_contours = !settings.contours;
        frame.overlays = settings.overlays;
        frame.cursor_point = self.picking.cursor_point.filter(|_| settings.overlays.contains(Overlay::Hit));
        frame.trace = self.picking.trace.clone();
        frame
    }
}

/// Shows widgets over the viewport, on a layer of their own so that their clicks pick nothing.
pub fn float<R>(
    ui: &Ui,
    name: &str,
    align: Align2,
    offset: egui::Vec2,
    content: impl FnOnce(&mut Ui) -> R,
) -> R {
    let area = egui::Area::new(ui.scope_id().with(name))
        .pivot(align)
        .fixed_pos(align.pos_in_rect(&ui.max_rect()) + offset);
    area.order(egui::Order::Middle).fade_in(false).show(ui.ctx(), content).inner
}
