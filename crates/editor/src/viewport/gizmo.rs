//! The move, rotate and scale handles, by transform-gizmo.
//!
//! That crate is given a small world of its own, with the pivot at the origin and the camera ten
//! units away, so map coordinates and tiny parts look alike to it. Its result becomes one step
//! in the real world, relative to the start of the drag.

use egui::{Painter, Pos2};
use glam::{DMat3, DQuat, DVec3};
use pluck_core::step::{About, Step};
use pluck_core::steps::{Move, Rotate, Scale};
use transform_gizmo::math::{self, Transform};
use transform_gizmo::{
    GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation, GizmoResult, GizmoVisuals,
};

use super::snapping::{Snapper, Target, rounded_to};
use crate::action::{ActionContext, Tool};
use crate::theme;

const DISTANCE: f64 = 10.0;
/// Within this many points of the pivot, a drag moves across the view or scales evenly.
const HUB: f32 = 15.0;
const SNAP_SCALE: f64 = 0.1;

#[derive(Default)]
pub struct Gizmo {
    handles: transform_gizmo::Gizmo,
    /// `None` while there are no handles to show.
    placement: Option<HandlePlacement>,
    drag: Option<Drag>,
}

#[derive(Clone, Copy)]
struct HandlePlacement {
    pivot: DVec3,
    axes: DQuat,
    /// Scene units to one of the gizmo's.
    unit: f64,
    tool: Tool,
    /// Where the pivot shows.
    hub: Pos2,
    /// The way through the scene of one point to the right, and of one down.
    per_point: [DVec3; 2],
}

struct Drag {
    /// Where the press was, if on the hub. The crate would give that to whichever axis points at the viewer.
    from_hub: Option<Pos2>,
    pose: Transform,
    about: About,
}

impl Gizmo {
    /// Puts the handles on the selection. During a drag they stay as they were.
    pub fn place(&mut self, &Snapper { state, screen, view, is_on: snaps }: &Snapper) {
        let tool = state.tool;
        let selected = state.session.selected();
        let is_fixed = selected.is_locked || selected.is_annotation;
        let modes = match tool {
            _ if is_fixed || state.session.document().selection().is_empty() => None,
            Tool::Move => Some(GizmoMode::all_translate()),
            Tool::Rotate => Some(GizmoMode::all_rotate()),
            Tool::Scale => Some(GizmoMode::all_scale()),
            _ => None,
        };
        let axes = if state.settings.local_axes { selected.axes } else { DQuat::IDENTITY };
        let held = self.placement.filter(|_| self.drag.is_some());
        let (pivot, axes) = held.map_or((selected.pivot, axes), |held| (held.pivot, held.axes));
        let (camera, depth) = (view.camera(), view.depth_of(pivot));
        let Some(modes) = modes.filter(|_| depth > 0.0) else {
            *self = Self::default();
            return;
        };
        let height = camera.height_at(depth);
        let unit = if camera.is_orthographic() { height } else { depth } / DISTANCE;
        let hub = screen.place(view, pivot).unwrap_or_default();
        let per_point =
            [view.axes()[0], -view.axes()[1]].map(|way| way * height / f64::from(screen.rect.height()));
        self.placement = Some(HandlePlacement { pivot, axes, unit, tool, hub, per_point });

        let [_, up, forward] = view.axes().map(|axis| math::DVec3::from(axis.to_array()));
        let eye =
            math::DVec3::from(((camera.eye - pivot) / unit).to_array()) + forward * (depth / unit - DISTANCE);
        let (aspect, half) = (f64::from(screen.rect.aspect_ratio()), height / unit / 2.0);
        let projection = if camera.is_orthographic() {
            math::DMat4::orthographic_rh_gl(-half * aspect, half * aspect, -half, half, 0.1, 1000.0)
        } else {
            math::DMat4::perspective_rh_gl(2.0 * (half / DISTANCE).atan(), aspect, 0.1, 1000.0)
        };
        let [x_color, y_color, z_color] =
            pluck_render::AXIS_COLORS.map(|[r, g, b]| transform_gizmo::Color32::from_rgb(r, g, b));
        let [min, max] = [screen.rect.min, screen.rect.max].map(|corner| math::Pos2::new(corner.x, corner.y));
        self.handles.update_config(GizmoConfig {
            view_matrix: math::DMat4::look_to_rh(eye, forward, up).into(),
            projection_matrix: projection.into(),
            viewport: math::Rect { min, max },
            modes,
            orientation: GizmoOrientation::Local,
            // Only for the marks on a ring: amounts are rounded here, in double precision.
            snapping: snaps && tool == Tool::Rotate,
            snap_angle: snap_degrees(state).to_radians() as f32,
            visuals: GizmoVisuals {
                x_color,
                y_color,
                z_color,
                inactive_alpha: 0.9,
                stroke_width: 3.0,
                gizmo_size: 84.0,
                ..Default::default()
            },
            pixels_per_point: view.scale_factor() as f32,
            ..Default::default()
        });
        self.hover(None);
    }

    pub fn is_under(&self, at: Pos2) -> bool {
        self.placement
            .is_some_and(|placement| placement.is_on_hub(at) || self.handles.pick_preview((at.x, at.y)))
    }

    pub fn hover(&mut self, at: Option<Pos2>) {
        if let Some(placement) = self.placement.filter(|_| self.drag.is_none()) {
            let cursor_pos = at.map_or((0.0, 0.0), |at| (at.x, at.y));
            let hovered = at.is_some_and(|at| !placement.is_on_hub(at));
            let interaction = GizmoInteraction { cursor_pos, hovered, drag_started: false, dragging: false };
            self.handles.update(interaction, &[placement.pose()]);
        }
    }

    pub fn grab(&mut self, at: Pos2, &Snapper { state, is_on, .. }: &Snapper) {
        if let Some(placement) = self.placement {
            let (pose, from_hub) = (placement.pose(), placement.is_on_hub(at).then_some(at));
            let (cursor_pos, hovered) = ((at.x, at.y), from_hub.is_none());
            let interaction = GizmoInteraction { cursor_pos, hovered, drag_started: true, dragging: true };
            self.handles.update(interaction, &[pose]);
            // The centre is what a step takes anyway, so a script then suits moved objects too.
            let is_centre = || {
                placement.pivot.distance(state.session.selected().centre(state.session.scene()))
                    <= placement.unit * 1e-6
            };
            let is_one = state.session.document().selection().ids().len() == 1;
            let wanted =
                if placement.tool == Tool::Rotate { state.turning_about(is_on) } else { state.about() };
            let about = match wanted {
                About::Point(_) => wanted,
                About::Pivots if !is_one => About::Pivots,
                _ if placement.tool == Tool::Move || is_centre() => About::Centre,
                About::Pivots => About::Pivots,
                _ => About::Point(placement.pivot),
            };
            self.drag = Some(Drag { from_hub, pose, about });
        }
    }

    /// The whole drag so far, and what it has snapped to. `origin` is the point that the grid holds.
    pub fn drag(
        &mut self,
        at: Pos2,
        origin: Option<DVec3>,
        snapper: &Snapper,
    ) -> Option<(Step, Option<Target>)> {
        let (placement, drag) = self.placement.zip(self.drag.as_mut())?;
        let interaction =
            GizmoInteraction { cursor_pos: (at.x, at.y), hovered: true, drag_started: false, dragging: true };
        let (result, pose) = match drag.from_hub {
            Some(from) => placement.hub_result(at - from),
            None => {
                self.handles.update(interaction, &[drag.pose]).map(|(result, poses)| (result, poses[0]))?
            }
        };
        drag.pose = pose;
        Some(match result {
            GizmoResult::Translation { .. } if let Some(origin) = origin.filter(|_| snapper.is_on) => {
                // The ring round the hub moves across the view too, which would take a piece off its floor.
                let offset = (placement.axes.inverse() * DVec3::from_array(pose.translation.into())).abs();
                let (way, target) =
                    if drag.from_hub.is_some() || offset.min_element() > offset.length() * 1e-4 {
                        snapper.along_grid(origin, placement.pivot, at)?
                    } else {
                        placement.along_grid(origin, pose, snapper)
                    };
                (Move(way).into(), Some(target))
            }
            GizmoResult::Translation { .. } => {
                placement.translation(pose, at, drag.from_hub.is_some(), snapper)
            }
            GizmoResult::Scale { total } => {
                (placement.scale(DVec3::from_array(total.into()), drag.about, snapper), None)
            }
            _ => (placement.rotation(pose, drag.about, snapper), None),
        })
    }

    pub fn release(&mut self) {
        self.drag = None;
    }

    pub fn paint(&self, painter: &Painter) {
        let Some(placement) = self.placement else { return };
        let drawn = self.handles.draw();
        let mut mesh = egui::Mesh { indices: drawn.indices, ..Default::default() };
        for (at, [r, g, b, a]) in drawn.vertices.into_iter().zip(drawn.colors) {
            mesh.colored_vertex(at.into(), egui::Rgba::from_rgba_premultiplied(r, g, b, a).into());
        }
        if self.drag.as_ref().is_none_or(|drag| drag.from_hub.is_none()) {
            painter.add(mesh);
        }
        if placement.tool != Tool::Rotate && self.drag.is_none() {
            painter.circle(placement.hub, 4.5, egui::Color32::WHITE, (1.0, theme::BAR));
        }
    }
}

impl HandlePlacement {
    fn is_on_hub(self, at: Pos2) -> bool {
        self.tool != Tool::Rotate && at.distance(self.hub) <= HUB
    }

    /// What the crate would report if it had such a handle.
    fn hub_result(self, drag: egui::Vec2) -> (GizmoResult, Transform) {
        let offset =
            (self.per_point[0] * f64::from(drag.x) + self.per_point[1] * f64::from(drag.y)) / self.unit;
        let (translation, total) =
            (offset.to_array().into(), [f64::from((drag.x - drag.y) / 100.0).exp2(); 3].into());
        let result = if self.tool == Tool::Move {
            GizmoResult::Translation { delta: translation, total: translation }
        } else {
            GizmoResult::Scale { total }
        };
        (result, Transform { translation, ..self.pose() })
    }

    fn pose(self) -> Transform {
        Transform { rotation: self.axes.to_array().into(), ..Transform::default() }
    }

    /// Takes `origin` to the grid along the world's axes that the handle moves it on.
    fn along_grid(self, origin: DVec3, pose: Transform, snapper: &Snapper) -> (DVec3, Target) {
        let offset = DVec3::from_array(pose.translation.into()) * self.unit;
        let is_free = offset.abs().cmpgt(DVec3::splat(offset.length() * 1e-4));
        let point =
            DVec3::select(is_free, rounded_to(origin + offset, snapper.state.snap_step(origin)), origin);
        (point - origin, Target::on_grid(point))
    }

    /// The pivot comes level with what the pointer snaps to, along the axes that the handle frees.
    fn translation(
        self,
        pose: Transform,
        at: Pos2,
        is_hub: bool,
        snapper: &Snapper,
    ) -> (Step, Option<Target>) {
        let (axes, settings) = (DMat3::from_quat(self.axes), snapper.state.settings.snapping);
        let offset = axes.transpose() * DVec3::from_array(pose.translation.into()) * self.unit;
        if !snapper.is_on {
            return (Move(axes * offset.map(|part| rounded(part, self.unit))).into(), None);
        }
        let free = offset.map(|part| f64::from(part.abs() > offset.length() * 1e-6));
        if let Some(target) =
            snapper.on_object(at, is_hub && settings.surfaces, |id| !snapper.is_selected(id))
        {
            let way = target.point - self.pivot;
            let way = if is_hub { way } else { axes * (axes.transpose() * way * free) };
            return (Move(way).into(), Some(target));
        }
        let step = snapper.state.snap_step(self.pivot);
        if !settings.grid || self.axes != DQuat::IDENTITY {
            return (Move(axes * rounded_to(offset, step)).into(), None);
        }
        let way = (rounded_to(self.pivot + offset, step) - self.pivot) * free;
        (Move(way).into(), Some(Target::on_grid(self.pivot + way)))
    }

    fn scale(self, factors: DVec3, about: About, snapper: &Snapper) -> Step {
        let factors = if snapper.is_on {
            rounded_to(factors, SNAP_SCALE)
        } else {
            factors.map(|factor| rounded(factor, 1.0))
        };
        Scale { factors, local: self.axes != DQuat::IDENTITY && factors != DVec3::splat(factors.x), about }
            .into()
    }

    fn rotation(self, pose: Transform, about: About, snapper: &Snapper) -> Step {
        let turn = DQuat::from_array(pose.rotation.into()) * self.axes.inverse();
        let (axis, angle) = turn.normalize().to_axis_angle();
        // Counted about the axis's positive end, and the short way round.
        let sign = (self.axes.inverse() * axis).element_sum().signum();
        let degrees = 180.0 - (180.0 - sign * angle.to_degrees()).rem_euclid(360.0);
        let step = snap_degrees(snapper.state);
        let degrees = if snapper.is_on { (degrees / step).round() * step } else { rounded(degrees, 100.0) };
        Rotate { axis: (axis * sign).map(|part| rounded(part, 1e-8)), degrees, about }.into()
    }
}

fn snap_degrees(state: &ActionContext) -> f64 {
    state.settings.snapping.degrees.clamp(0.1, 180.0)
}

/// Drops the digits that are far finer than a pointer can aim, for values of about this `size`.
fn rounded(value: f64, size: f64) -> f64 {
    let decimals = (4.0 - size.log10()).ceil().clamp(0.0, 30.0) as usize;
    format!("{value:.decimals$}").parse().unwrap_or(value)
}
