//! A handle in the middle of each side of a section box.

use egui::{Align2, Color32, Sense, Ui, vec2};
use pluck_core::camera::{CutShape, View};
use pluck_core::geometry::Axis;
use pluck_core::workspace::Session;

use super::Screen;
use crate::action::Action;
use crate::theme;
use crate::widgets::float;

/// In points.
const RADIUS: f32 = 7.0;

pub fn show(ui: &Ui, session: &Session, screen: &Screen, view: &View, actions: &mut Vec<Action>) {
    let Some((cut, CutShape::Box { min, max })) = session.viewpoint.cut.map(|cut| (cut, cut.shape)) else {
        return;
    };
    for (axis, side) in Axis::ALL.into_iter().flat_map(|axis| [(axis, 0), (axis, 1)]) {
        let (index, mut corners, mut middle) = (axis.index(), [min, max], min.midpoint(max));
        middle[index] = corners[side][index];
        let step = view.pixel_size_at(view.depth_of(middle)) * view.scale_factor();
        let [Some(at), Some(next)] =
            [middle, middle + axis.unit() * step].map(|point| screen.place(view, point))
        else {
            continue;
        };
        // Seen end on, it could not be dragged, and would cover what is in the middle.
        let way = next - at;
        if way.length() < 0.15 || !screen.rect.shrink(RADIUS).contains(at) {
            continue;
        }
        let name = format!("{} {axis:?} of the section box", ["Lowest", "Highest"][side]);
        let offset = at - screen.rect.min - egui::Vec2::splat(RADIUS + 2.0);
        let handle = float(ui, &name, Align2::LEFT_TOP, offset, |ui| {
            let (_, handle) = ui.allocate_exact_size(vec2(2.0, 2.0) * (RADIUS + 2.0), Sense::DRAG);
            let is_behind = (view.ray(screen.position(at)).direction[index] > 0.0) == (side == 1);
            let fill = theme::AXES[index].gamma_multiply(if is_behind { 0.55 } else { 1.0 });
            let rim = if handle.hovered() || handle.dragged() { Color32::WHITE } else { theme::BAR };
            ui.painter().circle(at, RADIUS, fill, (1.5, rim));
            handle.on_hover_cursor(egui::CursorIcon::Grab)
        });
        handle.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Slider, true, &name));
        if handle.drag_delta() != egui::Vec2::ZERO {
            let moved =
                corners[side][index] + f64::from(handle.drag_delta().dot(way) / way.length_sq()) * step;
            corners[side][index] =
                if side == 0 { moved.min(max[index] - step) } else { moved.max(min[index] + step) };
            actions.push(Action::SetCut(cut.with_shape(CutShape::Box { min: corners[0], max: corners[1] })));
        }
    }
}
