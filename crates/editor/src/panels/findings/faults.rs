//! The objects that have faults. A click on a count goes to each of those faults in turn.

use egui::{Button, Color32, Rect, RichText, Role, Sense, Ui, WidgetInfo};
use glam::DVec3;
use pluck_core::checks::{Checked, KINDS};
use pluck_core::document::Combine;
use pluck_core::format::printable;
use pluck_core::geometry::Aabb;
use pluck_core::scene::NodeId;
use pluck_core::text::grouped;
use pluck_core::workspace::Session;
use pluck_render::Overlay;

use super::{cells, heading_row, rows};
use crate::action::{Action, ActionContext, Verb};
use crate::panels::cells::{paint_row, paint_text};
use crate::theme;
use crate::viewport::optional_size;
use crate::widgets::Output;

#[derive(Default)]
pub(super) struct FaultsTab {
    visit: Option<Visit>,
}

/// The fault that was last gone to.
#[derive(Clone, Copy)]
struct Visit {
    object: NodeId,
    /// Its index in [`KINDS`].
    kind: usize,
    number: usize,
    count: usize,
}

/// From right to left.
pub(super) fn controls(ui: &mut Ui, state: &ActionContext, out: &mut Output) {
    optional_size(ui, state.session, "Least wall", state.session.least_wall(), Action::LeastWall, out);
    ui.weak("Thin below");
    state.word_button(ui, Verb::Overlay(Overlay::Backfaces), out.actions);
}

/// What can be done about the faults.
pub(super) fn fixes(ui: &mut Ui, state: &ActionContext, actions: &mut Vec<Action>) {
    let report = state.session.faults().filter(|report| !report.faulty.is_empty());
    if ui.add_enabled(report.is_some(), Button::new("Select all listed")).clicked() {
        let listed = report.iter().flat_map(|report| report.faulty_objects().map(|checked| checked.id));
        actions.push(Action::Select(listed.collect(), Combine::Replace));
    }
    ui.separator();
    for fix in ["repair", "weld", "orient", "fill-holes", "drop-specks", "solid"] {
        let (verb, label) = (Verb::Step(fix), state.label(Verb::Step(fix)));
        let button = if fix == "repair" { theme::primary_button(&label) } else { Button::new(label) };
        state.button(ui, button, verb, actions);
    }
    ui.separator();
    let keep = ui.add_enabled(report.is_some(), Button::new("Keep as findings"));
    if keep.on_hover_text("To comment on them, or to send them on").clicked() {
        actions.push(Action::run(pluck_core::steps::FindFaults(state.session.least_wall())));
    }
}

impl FaultsTab {
    pub fn summary(&self, state: &ActionContext) -> RichText {
        let text = match (state.check_progress, state.session.faults()) {
            (None, Some(report)) if report.faulty.is_empty() => report.summary(),
            (None, Some(report)) => {
                let visit =
                    self.visit.filter(|visit| state.session.document().selection().contains(visit.object));
                let place = visit.map(|Visit { kind, number, count, .. }| {
                    let (heading, number, count) = (KINDS[kind].heading, grouped(number + 1), grouped(count));
                    format!("{heading}: place {number} of {count}. Click again for the next")
                });
                let place = place.as_deref().unwrap_or("Click a count to go to each fault");
                format!("{}   ·   {place}", report.summary())
            }
            (fraction, _) => {
                format!("Checking… {:.0}%   ·   Close the panel to cancel", fraction.unwrap_or(0.0) * 100.0)
            }
        };
        RichText::new(text).weak()
    }

    pub fn table(&mut self, ui: &mut Ui, session: &Session, actions: &mut Vec<Action>) {
        let [name, counts @ .., watertight] = columns(heading_row(ui));
        paint_text(ui, name, "Object", theme::WEAK, false);
        for (info, cell) in KINDS.iter().zip(counts) {
            paint_text(ui, cell, info.heading, colour(info.colour), true);
            ui.interact(cell, ui.scope_id().with(info.key), Sense::hover()).on_hover_text(info.hint);
        }
        paint_text(ui, watertight, "Watertight", theme::WEAK, true);
        let report = session.faults();
        rows(ui, report.map_or(0, |report| report.faulty.len()), |ui, place, rect| {
            let checked = report.map(|report| &report.objects[report.faulty[place]]);
            if let Some(checked) = checked.filter(|checked| checked.is_current(session.scene())) {
                self.row(ui, rect, place, checked, session, actions);
            }
        });
    }

    fn row(
        &mut self,
        ui: &Ui,
        rect: Rect,
        place: usize,
        checked: &Checked,
        session: &Session,
        actions: &mut Vec<Action>,
    ) {
        let (id, name) = (checked.id, printable(&session.scene().name(checked.id)).into_owned());
        let row = ui.interact(rect, ui.scope_id().with(place), Sense::CLICK);
        let is_selected = session.document().selection().contains(id);
        row.widget_info(|| WidgetInfo::selected(Role::Row, true, is_selected, format!("Faults of {name}")));
        paint_row(ui, rect, place, is_selected, row.contains_pointer());
        if row.clicked() {
            let adds = ui.input(|input| input.modifiers.command || input.modifiers.shift);
            actions.extend([
                Action::Select(vec![id], if adds { Combine::Toggle } else { Combine::Replace }),
                Action::Reveal(id),
            ]);
            if !adds {
                actions.push(Action::Frame(vec![id]));
            }
        }

        let [name_cell, cells @ .., watertight] = columns(rect);
        for (kind, (cell, count)) in
            cells.into_iter().zip(checked.counts).enumerate().filter(|(_, (_, count))| *count > 0)
        {
            let button = ui
                .interact(cell, ui.scope_id().with((place, kind)), Sense::CLICK)
                .on_hover_cursor(egui::CursorIcon::PointingHand);
            button.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, format!("{} of {name}", KINDS[kind].heading))
            });
            if button.hovered() {
                ui.painter().rect_filled(cell.shrink(1.0), 4, theme::HOVER);
            }
            paint_text(ui, cell, &grouped(count), colour(KINDS[kind].colour), true);
            if button.clicked() {
                actions.extend([
                    Action::Select(vec![id], Combine::Replace),
                    Action::Reveal(id),
                    self.go_to_next(checked, kind, session),
                ]);
            }
        }
        paint_text(ui, name_cell, &name, theme::TEXT, false);
        paint_text(
            ui,
            watertight,
            if checked.faults.is_watertight { "yes" } else { "no" },
            theme::WEAK,
            true,
        );
    }

    fn go_to_next(&mut self, checked: &Checked, kind: usize, session: &Session) -> Action {
        let faults = checked.faults.of_kind(KINDS[kind].kind);
        let world = session.scene().placement(checked.id).world;
        let last = self.visit.filter(|visit| visit.object == checked.id && visit.kind == kind);
        let number = last.map_or(0, |visit| (visit.number + 1) % faults.len());
        self.visit = Some(Visit { object: checked.id, kind, number, count: faults.len() });

        let bounds = faults[number].bounds.transformed(&world);
        let whole = checked.mesh.bounds().transformed(&world).diagonal();
        // A small fault needs much of its surroundings to make sense, and a large one little.
        let margin = (bounds.diagonal() * 1.5).min(whole * 0.1).max(whole * 0.002);
        let from = (world.matrix3.inverse().transpose() * faults[number].normal).normalize_or_zero();
        Action::LookAt {
            bounds: Aabb::around(bounds.center(), bounds.size() / 2.0 + DVec3::splat(margin)),
            from,
        }
    }
}

fn columns(row: Rect) -> [Rect; 10] {
    let count = ((row.width() - 200.0) / 9.0).clamp(60.0, 104.0);
    let mut widths = [count; 10];
    widths[0] = (row.width() - 9.0 * count - 8.0).min(360.0);
    cells(row, widths)
}

fn colour(of_kind: [u8; 3]) -> Color32 {
    theme::rgb(of_kind).lerp_to_gamma(Color32::WHITE, 0.2)
}
