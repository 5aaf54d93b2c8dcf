//! What the pointer snaps to, and the mark that shows it.

use egui::{Align2, Color32, Painter, Pos2, Shape, Stroke, vec2};
use glam::DVec3;
use pluck_core::camera::View;
use pluck_core::pick::{Picker, Snap, SnapKind};
use pluck_core::scene::NodeId;

use super::Screen;
use crate::action::{ActionContext, Tool};
use crate::theme;

/// In points.
const RADIUS: f64 = 10.0;
const MARK: Color32 = Color32::from_rgb(96, 226, 255);

#[derive(Clone, Copy, PartialEq)]
pub struct Target {
    pub point: DVec3,
    pub kind: TargetKind,
    pub object: Option<NodeId>,
    /// For a surface, on the side that is seen. For a line of the section, in its plane.
    pub normal: Option<DVec3>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TargetKind {
    On(SnapKind),
    Grid,
    Free,
}

#[derive(Clone, Copy)]
pub struct Snapper<'a> {
    pub state: &'a ActionContext<'a>,
    pub screen: &'a Screen,
    pub view: &'a View,
    pub is_on: bool,
}

impl Snapper<'_> {
    /// A vertex or a midpoint as the settings allow, or else with `or_surface` what is under the pointer.
    pub fn on_object(&self, at: Pos2, or_surface: bool, accept: impl Fn(NodeId) -> bool) -> Option<Target> {
        let settings = self.state.settings.snapping;
        let kinds = [
            (SnapKind::Vertex, self.is_on && settings.vertices),
            (SnapKind::Midpoint, self.is_on && settings.midpoints),
            (SnapKind::Centre, self.is_on && settings.vertices),
            (SnapKind::Axis, self.is_on && self.state.tool == Tool::Measure),
            (SnapKind::CutLine, self.is_on && self.state.tool == Tool::Measure),
            (SnapKind::Surface, or_surface),
        ];
        let kinds: Vec<_> =
            kinds.into_iter().filter(|&(_, is_wanted)| is_wanted).map(|(kind, _)| kind).collect();
        let picker = Picker::new(self.state.session.scene(), self.view);
        let snap = picker.snap(self.screen.pixel(at), RADIUS * self.view.scale_factor(), &kinds, accept)?;
        let Snap { point, kind, object, normal, .. } = snap;
        let target = Target { point, kind: TargetKind::On(kind), object: Some(object), normal };
        Some(self.near_grid_point(target).unwrap_or(target))
    }

    /// On a level surface, a point of the grid that is near. A measurement is of the object alone.
    fn near_grid_point(&self, target: Target) -> Option<Target> {
        let height = self.state.session.viewpoint.up.axis().index();
        let is_wanted = self.is_on && self.state.settings.snapping.grid && self.state.tool != Tool::Measure;
        target.normal.filter(|normal| {
            is_wanted && target.kind == TargetKind::On(SnapKind::Surface) && normal[height].abs() > 1.0 - 1e-9
        })?;
        let point = self.state.level_on_grid(target.point, self.state.snap_step(target.point));
        let [here, there] = [target.point, point].map(|point| self.screen.place(self.view, point));
        let is_near = f64::from(here?.distance(there?)) <= RADIUS;
        is_near.then_some(Target { point, kind: TargetKind::Grid, ..target })
    }

    /// A point of the selection that is not behind something else.
    pub fn on_selection(&self, at: Pos2) -> Option<Target> {
        let target = self.on_object(at, true, |id| self.is_selected(id))?;
        let front = Picker::new(self.state.session.scene(), self.view).ray(self.screen.pixel(at));
        let depth = self.view.depth_of(target.point);
        let slack = self.view.pixel_size_at(depth) * RADIUS * self.view.scale_factor() * 3.0;
        let covers = |point| self.view.depth_of(point) < depth - slack;
        front.is_none_or(|hit| self.is_selected(hit.object) || !covers(hit.point)).then_some(target)
    }

    /// On the level plane through a point; or in a level view, on the plane that faces the viewer.
    pub fn on_plane(&self, at: Pos2, through: DVec3) -> Option<Target> {
        let (sky, forward) = (self.state.session.viewpoint.up.unit(), self.view.axes()[2]);
        let normal =
            if forward.dot(sky).abs() > 0.1 { sky } else { DVec3::AXES[forward.abs().max_position()] };
        let ray = self.view.ray(self.screen.position(at));
        let distance = Some((through - ray.origin).dot(normal) / ray.direction.dot(normal));
        let mut point = ray.at(distance.filter(|distance| distance.is_finite() && *distance > 0.0)?);
        let snaps = self.is_on && self.state.settings.snapping.grid;
        if snaps {
            point = rounded_to(point, self.state.snap_step(through));
        }
        point[normal.max_position()] = through[normal.max_position()];
        let kind = if snaps { TargetKind::Grid } else { TargetKind::Free };
        Some(Target { kind, ..Target::on_grid(point) })
    }

    /// The move that takes a piece's `origin` to the grid, for a level drag of its point `from`.
    pub fn along_grid(&self, origin: DVec3, from: DVec3, at: Pos2) -> Option<(DVec3, Target)> {
        let way = Self { is_on: false, ..*self }.on_plane(at, from)?.point - from;
        let point = self.state.level_on_grid(origin + way, self.state.snap_step(origin));
        Some((point - origin, Target::on_grid(point)))
    }

    pub fn is_selected(&self, id: NodeId) -> bool {
        let (scene, selection) = (self.state.session.scene(), self.state.session.document().selection());
        selection.contains(id) || scene.ancestors(id).any(|above| selection.contains(above))
    }
}

/// To whole steps. Dividing by ten is exact where multiplying by a tenth is not.
pub fn rounded_to(vector: DVec3, step: f64) -> DVec3 {
    let (steps, per_unit) = ((vector / step).round(), step.recip());
    if (per_unit - per_unit.round()).abs() < 1e-9 && step < 1.0 {
        steps / per_unit.round()
    } else {
        steps * step
    }
}

impl Target {
    pub fn on_grid(point: DVec3) -> Self {
        Self { point, kind: TargetKind::Grid, object: None, normal: None }
    }

    /// A square for a vertex, a triangle for a midpoint, a target for a centre, a cross for the grid, and otherwise a ring.
    pub fn paint(&self, painter: &Painter, screen: &Screen, view: &View, is_named: bool) {
        let Some(at) = screen.place(view, self.point) else { return };
        let outline = |corners: &[[f32; 2]], stroke| {
            Shape::closed_line(corners.iter().map(|&[x, y]| at + vec2(x, y)).collect(), stroke)
        };
        for stroke in [Stroke::new(4.0, Color32::from_black_alpha(170)), Stroke::new(1.75, MARK)] {
            match self.kind {
                TargetKind::On(SnapKind::Vertex) => {
                    painter.add(outline(&[[-5.0, -5.0], [5.0, -5.0], [5.0, 5.0], [-5.0, 5.0]], stroke))
                }
                TargetKind::On(SnapKind::Midpoint) => {
                    painter.add(outline(&[[0.0, -7.0], [6.5, 4.5], [-6.5, 4.5]], stroke))
                }
                TargetKind::On(SnapKind::Centre | SnapKind::Axis) => {
                    painter.circle_stroke(at, 1.0, stroke);
                    painter.circle_stroke(at, 7.0, stroke)
                }
                TargetKind::Grid => {
                    painter.hline(at.x - 7.0..=at.x + 7.0, at.y, stroke);
                    painter.vline(at.x, at.y - 7.0..=at.y + 7.0, stroke)
                }
                _ => painter.circle_stroke(at, 3.5, stroke),
            };
        }
        let name = match self.kind {
            TargetKind::On(SnapKind::Vertex) => "Vertex",
            TargetKind::On(SnapKind::Midpoint) => "Midpoint",
            TargetKind::On(SnapKind::Centre) => "Centre",
            TargetKind::On(SnapKind::Axis) => "Axis",
            TargetKind::On(SnapKind::CutLine) => "On the cut",
            TargetKind::On(_) => "Surface",
            TargetKind::Grid => "Grid",
            TargetKind::Free => return,
        };
        if is_named {
            theme::paint_tag(painter, at + vec2(12.0, -10.0), Align2::LEFT_BOTTOM, name.into());
        }
    }
}
