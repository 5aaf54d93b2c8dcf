//! The right-click menu: everything under the cursor, nearest first, above the usual commands.

use egui::{AtomExt, Button, Popup, Pos2, Ui};
use glam::IVec2;
use pluck_core::camera::View;
use pluck_core::document::Combine;
use pluck_core::format::printable;
use pluck_core::pick::{Hit, Picker};
use pluck_core::scene::NodeId;

use super::gesture;
use crate::action::{Action, ActionContext, Verb};
use crate::theme::{self, Icon};

const VERBS: [&[Verb]; 3] = [
    &[
        Verb::Step("select-parent"),
        Verb::Step("select-same-shape"),
        Verb::FrameSelection,
        Verb::Isolate,
        Verb::Step("hide"),
        Verb::Step("show all"),
    ],
    &[Verb::Step("duplicate"), Verb::Step("delete"), Verb::ExportSelection],
    &[Verb::CopyNames, Verb::CopyPoint],
];

const FACE_VERBS: [&[Verb]; 3] = [
    &[
        Verb::Step("spread-faces grow"),
        Verb::Step("spread-faces shrink"),
        Verb::Step("select-others"),
        Verb::FrameSelection,
    ],
    &[Verb::Step("separate-faces"), Verb::Step("flip"), Verb::Step("delete")],
    &[Verb::CopyPoint],
];

pub struct ContextMenu {
    at: Pos2,
    hits: Vec<Hit>,
    /// The click that opened it is still in this frame's input.
    is_new: bool,
}

impl ContextMenu {
    /// Unless the click is on the selection, it selects, so that the commands act on what is there.
    pub fn open(
        state: &ActionContext,
        view: &View,
        at: Pos2,
        pixel: IVec2,
        actions: &mut Vec<Action>,
    ) -> Self {
        let (picker, method) = (Picker::new(state.session.scene(), view), state.settings.method);
        let radius = state.settings.pick_radius * view.scale_factor();
        let front = picker.settle(picker.first(pixel, method), pixel, radius);
        let mut hits = picker.all(pixel, method);
        hits.extend(front.filter(|_| hits.is_empty()));
        let is_on_selection = hits.iter().any(|hit| state.session.selected().objects.contains(&hit.object));
        if let Some(hit) = front.filter(|_| !is_on_selection && state.session.faces().is_empty()) {
            select(hit.object, state.settings.multi_select, actions);
        }
        Self { at, hits, is_new: true }
    }

    /// Returns whether it stays open.
    pub fn show(
        &mut self,
        ui: &Ui,
        state: &ActionContext,
        hovered: &mut Option<NodeId>,
        actions: &mut Vec<Action>,
    ) -> bool {
        self.hits.retain(|hit| state.session.scene().contains(hit.object));
        let mut is_open = true;
        let popup = Popup::new(ui.scope_id().with("context menu"), ui.ctx().clone(), self.at, ui.layer_id())
            .kind(egui::PopupKind::Menu)
            .layout(egui::Layout::top_down_justified(egui::Align::Min))
            .style(egui::containers::menu::menu_style)
            .sizing_pass(self.is_new)
            .accessible_name("Under the cursor")
            .open_bool(&mut is_open);
        popup.show(|ui| {
            ui.set_width(250.0);
            theme::space_as_menu(ui);
            if !self.hits.is_empty() {
                egui::Sides::new().height(16.0).show(
                    ui,
                    |ui| ui.label(theme::caption("Under the cursor")),
                    |ui| ui.label(theme::caption("Distance")),
                );
            }
            let row_height = ui.spacing().interact_size.y;
            let list = egui::ScrollArea::vertical().max_height(9.5 * (row_height + 1.0));
            list.show_rows(ui, row_height, self.hits.len(), |ui, rows| {
                for hit in &self.hits[rows] {
                    *hovered = row(ui, hit, state, actions).then_some(hit.object).or(*hovered);
                }
            });
            if !self.hits.is_empty() {
                ui.separator();
            }
            let verbs = if state.session.faces().is_empty() { &VERBS } else { &FACE_VERBS };
            state.menu_sections(ui, verbs, actions);
        });
        std::mem::take(&mut self.is_new) || is_open
    }
}

/// Returns whether it is under the pointer.
fn row(ui: &mut Ui, hit: &Hit, state: &ActionContext, actions: &mut Vec<Action>) -> bool {
    let (scene, selection) = (state.session.scene(), state.session.document().selection());
    let (name, is_locked) = (scene.name(hit.object), scene.placement(hit.object).flags.locked);
    let tint = if selection.contains(hit.object) { theme::ACCENT } else { theme::WEAK };
    let icon = theme::icon(if is_locked { Icon::Lock } else { Icon::Box }).color(tint);
    let button = Button::new((icon, printable(&name).into_owned().atom_shrink(true)))
        .shortcut_text(state.session.lengths().length(hit.distance))
        .truncate();
    let row = ui.add_enabled(!is_locked, button);
    row.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, !is_locked, format!("Select {name}")));
    if row.clicked() {
        let adds = state.settings.multi_select || ui.input(|input| gesture::adds(input.modifiers));
        select(hit.object, adds, actions);
    }
    row.hovered()
}

fn select(object: NodeId, adds: bool, actions: &mut Vec<Action>) {
    let how = if adds { Combine::Add } else { Combine::Replace };
    actions.extend([Action::Select(vec![object], how), Action::Reveal(object)]);
}
