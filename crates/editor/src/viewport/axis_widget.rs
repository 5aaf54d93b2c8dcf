//! The axes in the corner. A click on one looks along it, and a drag orbits.

use egui::{Align2, Color32, FontId, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use pluck_core::camera::{Camera, Side};

use super::navigate;
use crate::action::{Action, ActionContext, Verb};
use crate::theme;
use crate::widgets::float;

const SIDES: [Side; 6] = [Side::Front, Side::Back, Side::Right, Side::Left, Side::Top, Side::Bottom];
const ARM: f32 = 30.0;
const TIP: f32 = 9.0;

pub fn show(ui: &Ui, camera: &mut Camera, state: &ActionContext, actions: &mut Vec<Action>) {
    let sky = state.session.viewpoint.up;
    float(ui, "axes", Align2::RIGHT_TOP, vec2(-10.0, 10.0), |ui| {
        let (rect, ball) = ui.allocate_exact_size(egui::Vec2::splat(2.0 * (ARM + TIP + 3.0)), Sense::DRAG);
        ball.widget_info(|| WidgetInfo::labeled(Role::Pane, true, "Orbit"));
        if ball.dragged() && ball.drag_delta() != egui::Vec2::ZERO {
            camera.orbit(navigate::radians(ball.drag_delta()), sky);
        }
        if ball.contains_pointer() || ball.dragged() {
            ui.painter().circle_filled(rect.center(), rect.width() / 2.0, Color32::from_white_alpha(14));
        }
        let [right, up, forward] = camera.axes();
        let mut tips = SIDES.map(|side| (side, side.direction(sky)));
        tips.sort_by(|a, b| b.1.dot(forward).total_cmp(&a.1.dot(forward)));
        for (side, direction) in tips {
            let (axis, is_positive) = (direction.abs().max_position(), direction.element_sum() > 0.0);
            let at = rect.center() + vec2(direction.dot(right) as f32, -direction.dot(up) as f32) * ARM;
            let name = format!("{}{}", if is_positive { "" } else { "-" }, ["X", "Y", "Z"][axis]);
            let area = Rect::from_center_size(at, egui::Vec2::splat(2.0 * TIP));
            let tip = ui.interact(area, ui.scope_id().with(side), Sense::CLICK);
            tip.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Look from {name}")));
            let color = theme::AXES[axis]
                .lerp_to_gamma(theme::VIEWPORT, (direction.dot(forward) as f32 * 0.4).max(0.0));
            let rim = if tip.hovered() { Color32::WHITE } else { color };
            if is_positive {
                ui.painter().line_segment([rect.center(), at], (2.0, color));
                ui.painter().circle(at, TIP - 1.0, color, (1.0, rim));
                ui.painter().text(at, Align2::CENTER_CENTER, name, FontId::monospace(11.0), Color32::BLACK);
            } else {
                ui.painter().circle(at, TIP - 2.5, color.lerp_to_gamma(theme::VIEWPORT, 0.7), (1.0, rim));
            }
            if state.with_tooltip(tip, Verb::LookFrom(side)).clicked() {
                // The tip that faces the viewer covers its opposite, so a second click goes there.
                let opposite = SIDES.into_iter().find(|other| other.direction(sky) == -direction);
                let side = opposite.filter(|_| direction.dot(forward) < -0.9999).unwrap_or(side);
                actions.push(Verb::LookFrom(side).into());
            }
        }
    });
}
