//! What the viewport shows: the renderer's picture, and all that is painted over it.

use std::sync::Arc;

use egui::Ui;
use pluck_core::camera::Camera;
use pluck_core::scene::{NodeId, Revision, Scene};
use pluck_core::workspace::{FilePreview, Session, ground_height};
use pluck_render::{Frame, Lighting, Overlay};

use super::drag::Drag;
use super::{Viewport, labels};
use crate::action::ActionContext;
use crate::dimensions::Canvas;
use crate::settings::Settings;
use crate::statistics::Statistics;
use crate::theme;

/// What gets the hover's outline. The same `Arc` tells the renderer that nothing has changed.
#[derive(Default)]
pub(super) struct HoverOutline {
    key: Option<(NodeId, Revision)>,
    nodes: Arc<Vec<NodeId>>,
}

impl HoverOutline {
    /// `hovered`, with all that it contains.
    fn nodes_of(&mut self, scene: &Scene, hovered: Option<NodeId>) -> Arc<Vec<NodeId>> {
        let key = hovered.map(|id| (id, scene.revision()));
        if key != self.key {
            *self = Self { key, nodes: Arc::new(scene.subtrees(hovered.as_slice())) };
        }
        self.nodes.clone()
    }
}

impl Viewport {
    /// In place of [`Self::paint`].
    pub fn paint_preview(&mut self, ui: &Ui, preview: &FilePreview, settings: &Settings) {
        let (scene, up) = (preview.document.scene(), preview.up);
        let frame = Frame { up, ground: settings.grid.then(|| ground_height(scene, up)), ..Frame::default() };
        let camera = preview.camera.unwrap_or_else(|| Camera::framing(scene.bounds(), up, self.aspect()));
        let view = self.screen.view_of(scene.bounds(), camera);
        self.surface.paint_preview(&ui.painter_at(self.screen.rect), self.screen.rect, scene, &view, &frame);
    }

    pub fn paint(&mut self, ui: &Ui, state: &ActionContext, hovered_row: Option<NodeId>) {
        let (session, settings) = (state.session, state.settings);
        let (scene, screen) = (session.scene(), self.screen);
        let view = screen.view(session, session.viewpoint.camera);
        let in_viewport = self.hovered().filter(|_| !state.picks_faces() || self.picking.hovered().is_none());
        let hovered = hovered_row.or(in_viewport).filter(|&id| scene.contains(id));
        let mut frame = self.frame(session, settings);
        frame.hovered = self.hover_outline.nodes_of(scene, hovered);
        // An outline would be taken for selected faces, and boxes for the lines of faults and clashes.
        frame.outline &= !state.picks_faces();
        frame.boxes &=
            !(settings.shows("faults") || session.focused_finding().is_some()) || state.picks_faces();
        frame.highlights = self.highlighter.lasting(state);
        let under_pointer = self.highlighter.of_hover(session, &screen, &view);
        frame.hover_highlights = self.stamp.ghost().unwrap_or(under_pointer);

        let painter = ui.painter_at(screen.rect);
        self.surface.paint(&painter, screen.rect, scene, &view, frame.clone());
        self.other_version.paint(&painter, &screen, &self.surface, session, frame);
        self.highlighter.paint(&painter);
        self.markers.place(session, &screen, &view, settings);
        self.markers.paint(&painter, session, &screen, &view, hovered);
        self.gesture.paint(&painter, self.tool, settings.brush_radius);
        if let Some(at) = self.brush {
            painter.circle_stroke(at, settings.brush_radius, (3.0, egui::Color32::from_black_alpha(130)));
            painter.circle_stroke(at, settings.brush_radius, (1.2, theme::ACCENT));
        }
        let canvas = Canvas { painter: &painter, view: &view, rect: screen.rect };
        self.measurements.paint(canvas, session, hovered);
        if self.drag.as_ref().is_none_or(Drag::is_of_a_handle) {
            self.gizmo.paint(&painter);
        }
        self.points.paint(&painter, &screen, &view, state);
        if let Some(drag) = &self.drag {
            drag.paint(&painter, &screen, &view, session.lengths());
        }
        if settings.overlays.contains(Overlay::Stats) {
            let (frame_time, work) = (self.surface.frame_time(ui.ctx()), self.surface.renderer.work());
            let statistics = Statistics { frame_time, work, pick: self.picking.last_cost };
            statistics.paint(&painter, screen.rect, self.gpu().name());
        }
        labels::paint_modes(&painter, session);
        if let Some((id, prefix)) = self.hover_label().filter(|&(id, _)| scene.contains(id)) {
            labels::paint_name(&painter, prefix, &scene.name(id));
        }
    }

    /// The node to name beside the pointer, and the words before its name.
    fn hover_label(&self) -> Option<(NodeId, &'static str)> {
        if let Some(id) = self.marker_hover {
            return Some((id, ""));
        }
        if let Some(hit) = self.picking.hovered() {
            return Some((hit.object, if self.picking.is_stepping() { "Behind: " } else { "" }));
        }
        self.picking.blocked_by().map(|id| (id, "Locked: "))
    }

    /// What the viewport draws at rest, less the hover.
    pub fn frame(&self, session: &Session, settings: &Settings) -> Frame {
        Frame {
            up: session.viewpoint.up,
            ground: settings.grid.then_some(session.ground),
            grid_step: settings.snapping.step_in(session).or(self.stamp.step),
            // Round selected faces, their objects' outlines would only mislead.
            selected: if session.faces().is_empty() {
                session.selected().objects.clone()
            } else {
                Arc::default()
            },
            active: session.document().selection().active(),
            colors: session.colouring().map(|colouring| colouring.colours.clone()),
            boxes: settings.boxes,
            outline: settings.outline,
            contours: settings.contours,
            mode: settings.mode,
            occlusion: settings.occlusion,
            shadows: settings.shadows,
            lighting: Lighting {
                environment: self.environment.clone(),
                exposure: settings.exposure,
                turn_degrees: settings.light_turn,
                file_lights: settings.file_lights,
                sun_height: settings.sun_height,
                surroundings: settings.surroundings,
                metres_per_unit: session.document().metres_per_unit().unwrap_or(1.0),
            },
            overlays: settings.overlays,
            colliders: settings.colliders,
            cursor_point: self.picking.cursor_point.filter(|_| settings.overlays.contains(Overlay::Hit)),
            trace: self.picking.trace.clone(),
            ..Frame::default()
        }
    }
}
