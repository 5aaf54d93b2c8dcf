//! The bar at the top of the viewport: the options of the tool, and the amounts of the last step.

use egui::{Align2, Popup, RichText, Ui, vec2};
use glam::DVec3;
use pluck_core::component::MeasurementKind;
use pluck_core::format::printable;
use pluck_core::geometry::Axis;
use pluck_core::step::Step;
use pluck_core::steps::{Array, ArrayLayout};

use super::amount::{Amount, with_amount};
use super::dimension::{Direction, faced_section};
use super::points::Points;
use super::{face_options, fix_options};
use crate::action::{Action, ActionContext, Tool, Verb};
use crate::panels::snap_buttons;
use crate::settings::Switch;
use crate::theme::{self, Icon};
use crate::widgets::{NumberField, OnText, Output, float};

const KINDS: [MeasurementKind; 5] = [
    MeasurementKind::Distance,
    MeasurementKind::Chain,
    MeasurementKind::Angle,
    MeasurementKind::Area,
    MeasurementKind::Gap,
];
const PIVOTS: [Verb; 5] = [
    Verb::Step("pivot centre"),
    Verb::Step("pivot bottom {up}"),
    Verb::Tool(Tool::SetPivot),
    Verb::Step("pivot origin"),
    Verb::Step("pivot default"),
];

/// Returns whether the user has said that the points so far are all.
pub fn show(ui: &Ui, state: &ActionContext, points: &mut Points, out: &mut Output) -> bool {
    let session = state.session;
    let has_handles = state.tool.has_handles()
        && !session.document().selection().is_empty()
        && !session.selected().is_annotation;
    let array =
        session.last_step().and_then(Step::get::<Array>).copied().filter(|_| !state.tool.takes_points());
    let fix = fix_options::adjustable(session).filter(|_| !state.tool.takes_points());
    let has_faces = state.tool == Tool::Brush || (state.picks_faces() && state.tool.only_selects());
    let tool_has_options = state.tool.has_handles() || state.tool.takes_points() || has_faces;
    if !tool_has_options && array.is_none() && fix.is_none() {
        return false;
    }
    // The axis widget has the right-hand corner.
    let width = ui.max_rect().width() - 130.0;
    float(ui, "options", Align2::LEFT_TOP, vec2(10.0, 10.0), |ui| {
        let bar = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 2.0);
            ui.spacing_mut().interact_size.y = 26.0;
            ui.set_row_height(26.0);
            match (array, fix) {
                (Some(array), _) => array_options(ui, state, array, out),
                (_, Some(fix)) => fix_options::show(ui, state, fix, out),
                _ if has_handles => handle_options(ui, state, out),
                _ if state.tool.has_handles() => snap_buttons(ui, state, out),
                _ if has_faces => face_options::show(ui, state, out),
                _ => return point_options(ui, state, points, out),
            }
            false
        };
        ui.set_max_width(width);
        let card = theme::card().inner_margin(egui::Margin::symmetric(6, 3));
        card.show(ui, |ui| ui.horizontal_wrapped(bar).inner).inner
    })
}

fn handle_options(ui: &mut Ui, state: &ActionContext, out: &mut Output) {
    snap_buttons(ui, state, out);
    state.tool_button(ui, Verb::Switch(Switch::LocalAxes), Icon::Axis3d, out.actions);
    let is_on = state.settings.each_pivot;
    let pivot = theme::icon_button(ui, Icon::Crosshair, "Pivot button", is_on).on_hover_text("Pivot");
    Popup::menu(&pivot)
        .show(|ui| state.menu_sections(ui, &[&PIVOTS, &[Verb::Switch(Switch::EachPivot)]], out.actions));
    state.tool_button(ui, Verb::Turn(90.0), Icon::RotateCcwSquare, out.actions);
    state.tool_button(ui, Verb::Turn(-90.0), Icon::RotateCwSquare, out.actions);
    state.tool_button(ui, Verb::Step("drop {up}"), Icon::ArrowDownToLine, out.actions);
    state.tool_button(ui, Verb::Tool(Tool::MatchPoints), Icon::Waypoints, out.actions);
    state.tool_button(ui, Verb::LinearArray, Icon::Columns3, out.actions);

    let lengths = state.session.lengths();
    let Some(step) = state.session.last_step().cloned() else { return };
    if let Some(Amount { name, value, suffix }) = Amount::of(&step, lengths) {
        caption(ui, name);
        let field = NumberField::new(name, value, (value.abs() / 100.0).max(1e-6), &suffix);
        // Zero would forget the way that it went.
        let amend = move |amount: f64| {
            Action::Amend(with_amount(&step, if amount == 0.0 { value } else { amount }, lengths))
        };
        out.number(ui, field, 84.0, amend);
    }
}

fn amend_array(count: u32, layout: ArrayLayout) -> Action {
    Action::Amend(Array { count, layout }.into())
}

fn array_options(ui: &mut Ui, state: &ActionContext, Array { count, layout }: Array, out: &mut Output) {
    const MOST: f64 = 10_000.0;
    let with_count = move |wanted: f64| amend_array(wanted.round().clamp(1.0, MOST) as u32, layout);
    caption(ui, "Count");
    let count_button = |ui: &mut Ui, icon, name, change: f64, out: &mut Output| {
        if theme::icon_button(ui, icon, name, false).clicked() {
            out.actions.push(with_count(f64::from(count) + change));
        }
    };
    count_button(ui, Icon::Minus, "One fewer", -1.0, out);
    out.number(ui, NumberField::new("Count", count.into(), 0.05, ""), 42.0, with_count);
    count_button(ui, Icon::Plus, "One more", 1.0, out);
    match layout {
        ArrayLayout::Row(offset) => spacing(ui, state, count, offset, out),
        ArrayLayout::Ring { axis, centre, degrees } => {
            caption(ui, "Over");
            let over = move |degrees| amend_array(count, ArrayLayout::Ring { axis, centre, degrees });
            out.number(ui, NumberField::new("Angle of the array", degrees, 1.0, "°"), 60.0, over);
            caption(ui, "About");
            for other in Axis::ALL {
                if ui.selectable_label(other == axis, format!("{other:?}")).clicked() {
                    out.actions.push(amend_array(count, ArrayLayout::Ring { axis: other, centre, degrees }));
                }
            }
        }
    }
}

fn spacing(ui: &mut Ui, state: &ActionContext, count: u32, offset: DVec3, out: &mut Output) {
    let (lengths, spaced) =
        (state.session.lengths(), move |offset| amend_array(count, ArrayLayout::Row(offset)));
    // The selection is the whole row by now.
    let own_size = state.session.selected().bounds.size() - offset.abs() * f64::from(count - 1);
    for axis in Axis::ALL {
        let (index, name) = (axis.index(), format!("Side by side along {axis:?}"));
        let letter = RichText::new(format!("{axis:?}")).color(theme::AXES[index]);
        let letter = ui.add(egui::Button::new(letter).frame_when_inactive(false));
        letter.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &name));
        if letter.on_hover_text(format!("{name}; again for the other way")).clicked() {
            out.actions.push(spaced(axis.unit() * own_size * if offset[index] > 0.0 { -1.0 } else { 1.0 }));
        }
        let with_part = move |part: f64| {
            let mut offset = offset;
            offset[index] = part / lengths.factor;
            spaced(offset)
        };
        let (label, suffix) = (format!("Spacing {axis:?}"), lengths.suffix());
        let speed = (own_size.length() * lengths.factor / 100.0).max(1e-6);
        let on_text = OnText::point(suffix.clone(), move |point| spaced(point / lengths.factor));
        let (_, rect) = ui.allocate_space(vec2(62.0, 22.0));
        let field = NumberField::new(&label, offset[index] * lengths.factor, speed, &suffix);
        let drag = field.show_with_text(ui, rect, with_part, Some(on_text), out);
        out.actions.extend(drag.map(|drag| with_part(drag.value)));
    }
}

fn point_options(ui: &mut Ui, state: &ActionContext, points: &mut Points, out: &mut Output) -> bool {
    if state.tool == Tool::Measure {
        KINDS.into_iter().for_each(|kind| state.word_button(ui, Verb::Measure(kind), out.actions));
        let is_a_length =
            matches!(state.settings.measurement, MeasurementKind::Distance | MeasurementKind::Chain);
        if is_a_length && faced_section(state.session).is_some() {
            caption(ui, "Direction");
            for (direction, name, hint) in Direction::ALL {
                ui.selectable_value(&mut points.direction, direction, name).on_hover_text(hint);
            }
        }
    } else {
        ui.add_space(4.0);
        ui.label(state.label(Verb::Tool(state.tool)));
    }
    if let Some(piece) = state.session.held_piece().filter(|_| state.tool == Tool::Stamp) {
        ui.weak(printable(&piece.model.nodes[0].name));
        state.tool_button(ui, Verb::Turn(90.0), Icon::RotateCcwSquare, out.actions);
        state.tool_button(ui, Verb::Turn(-90.0), Icon::RotateCwSquare, out.actions);
    }
    if state.tool == Tool::Stamp {
        ui.separator();
        snap_buttons(ui, state, out);
    }
    if state.tool == Tool::MatchPoints {
        caption(ui, "Pairs");
        for (count, hint) in (1..).zip(["Moves", "Moves and turns", "Moves, turns and tilts"]) {
            ui.selectable_value(&mut points.pair_count, count, count.to_string()).on_hover_text(hint);
        }
        ui.add_enabled(points.pair_count == 2, egui::Checkbox::new(&mut points.stays_upright, "Upright"));
        ui.add_enabled(points.pair_count > 1, egui::Checkbox::new(&mut points.scales, "Scale"));
        ui.add_enabled(points.pair_count > 1, egui::Checkbox::new(&mut points.stays_in_place, "In place"))
            .on_hover_text("Turns the selection where it stands, as to square it to a street");
        let mut refines = points.refines(state);
        let checkbox = ui.checkbox(&mut refines, "Refine");
        if checkbox.on_hover_text("Then fits the selection to the surfaces of all else").changed() {
            points.wants_refining = Some(refines);
        }
    }
    let is_done = points.can_finish(state) && ui.add(theme::primary_button("Done")).clicked();
    if state.tool.is_one_shot()
        && theme::icon_button(ui, Icon::X, "Leave the tool", false).on_hover_text("Cancel").clicked()
    {
        out.actions.push(Action::LeaveTool);
    }
    is_done
}

pub(super) fn caption(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.weak(text);
}
