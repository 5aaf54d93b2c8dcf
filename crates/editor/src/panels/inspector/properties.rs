//! The active node's properties: the single ones, and then each set. An edit applies to all that is selected.

use std::rc::Rc;

use egui::collapsing_header::CollapsingState;
use egui::{Align, AtomExt, Button, Id, Label, Layout, Margin, RichText, Role, Ui, WidgetInfo, vec2};
use pluck_core::component::{Properties, PropertyUnits};
use pluck_core::format::printable;
use pluck_core::list::properties::{self as table, as_text, members};
use pluck_core::scene::NodeId;
use pluck_core::steps::{SetProperty, parse_json};
use pluck_core::text::grouped;
use pluck_core::units::Lengths;
use pluck_core::workspace::Session;
use serde_json::{Map, Value};

use super::mixed::Mixed;
use crate::action::Action;
use crate::input::Owner;
use crate::theme::{self, Icon};
use crate::widgets::{MIXED, Output, at_right_end, left_by, text_field};

pub(super) const LISTED: usize = 300;
/// A longer value, or one of several lines, is shown cut short and can't be edited.
const MAX_EDITED_BYTES: usize = 2000;
const ROW_HEIGHT: f32 = 22.0;

/// A set of more properties than this starts folded.
const UNFOLDED: usize = 8;

pub(super) fn show(ui: &mut Ui, session: &Session, active: NodeId, mixed: &Mixed, out: &mut Output) {
    let (scene, ids) = (session.scene(), session.document().selection().ids());
    let metres_per_unit = session.document().metres_per_unit();
    let (properties, is_alone) = (table::in_unit(scene, active, metres_per_unit), ids.len() == 1);
    let units = scene.component::<PropertyUnits>(active).unwrap_or_default();
    let lengths = Lengths::of(session.document());
    let unit_of = |set: &str, name: &str| match (units.power_of(set, name), lengths.unit) {
        (power @ 1.., Some(unit)) => format!("{}{}", unit.symbol, ["", "²", "³"][power as usize - 1]),
        _ => units.symbol_of(set, name).unwrap_or_default().to_owned(),
    };
    let properties = properties.as_deref();
    ui.add_space(2.0);
    ui.separator();
    ui.horizontal(|ui| {
        ui.label(theme::caption("Properties"));
        if let Some(all) = properties {
            let rows = || {
                if is_alone { table::of_one(all.iter()) } else { table::of_many(scene, ids, metres_per_unit) }
            };
            at_right_end(ui, |ui| copy_button(ui, "properties", rows, out));
        }
    });
    let mut all = properties.into_iter().flat_map(Properties::iter);
    let mut listed: Vec<_> = all.by_ref().take(LISTED).collect();
    listed.sort_by_cached_key(|&(name, _)| (name != "class", name.to_lowercase()));
    for &(name, value) in listed.iter().filter(|(_, value)| members(value).is_none()) {
        let owned = name.to_owned();
        let change = move |value| Action::run(SetProperty { name: owned.clone(), value });
        let is_mixed = mixed.properties.iter().any(|other| other == name);
        ui.horizontal(|ui| {
            Row { set: "", name, value, is_mixed, unit: unit_of("", name) }.show(ui, Some(change), out)
        });
    }
    for (name, members) in listed.iter().filter_map(|&(name, value)| Some((name, members(value)?))) {
        show_set(ui, name, members, mixed, is_alone, &unit_of, out);
    }
    count_unlisted(ui, all.count());
    let hint = theme::hint("Add one: name = value");
    let field = text_field(ui, Id::unique("new property"), "", |field| field.hint_text(hint), add, out);
    field.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, "New property"));
    // People add several in a row, and the letters of the next must not run as shortcuts.
    if left_by(&field, egui::Key::Enter) && out.input.draft_in(field.id).is_some() {
        out.input.claim(Owner::Typing(None), out.actions);
        field.request_focus();
    }
}

fn count_unlisted(ui: &mut Ui, count: usize) {
    if count > 0 {
        ui.weak(format!("and {} more", grouped(count)));
    }
}

/// Its members can be edited only if `is_alone`, since a step replaces the whole set.
fn show_set(
    ui: &mut Ui,
    set: &str,
    members: &Map<String, Value>,
    mixed: &Mixed,
    is_alone: bool,
    unit_of: &dyn Fn(&str, &str) -> String,
    out: &mut Output,
) {
    let id = Id::unique(("property set", set));
    let mut state = CollapsingState::load_with_default_open(ui.ctx(), id, members.len() <= UNFOLDED);
    ui.horizontal(|ui| {
        let icon =
            theme::icon(if state.is_open() { Icon::ChevronDown } else { Icon::ChevronRight }).size(12.0);
        let title =
            Button::new((icon, printable(set).into_owned().atom_shrink(true))).frame(false).truncate();
        let title = ui.scope(|ui| {
            ui.set_max_width(ui.available_width() - 48.0);
            ui.add(title)
        });
        title.inner.widget_info(|| WidgetInfo::labeled(Role::Button, true, printable(set)));
        if title.inner.clicked() {
            state.toggle(ui);
        }
        at_right_end(ui, |ui| {
            if remove_button(ui, set) {
                out.actions.push(Action::run(SetProperty { name: set.into(), value: None }));
            }
            if is_alone {
                let rows = || table::of_one(members.iter().map(|(name, value)| (name.as_str(), value)));
                copy_button(ui, set, rows, out);
            }
        });
    });
    state.store(ui.ctx());
    if !state.is_open() {
        return;
    }
    let shared = Rc::new(members.clone());
    for (name, value) in members.iter().take(LISTED) {
        let (owned_set, owned_name, before) = (set.to_owned(), name.clone(), shared.clone());
        let change = move |value: Option<Value>| {
            let mut members = Map::clone(&before);
            members.remove(&owned_name);
            members.extend(value.map(|value| (owned_name.clone(), value)));
            let value = (!members.is_empty()).then(|| members.into());
            Action::run(SetProperty { name: owned_set.clone(), value })
        };
        let is_mixed = mixed.members.get(set).is_some_and(|names| names.contains(name));
        ui.horizontal(|ui| {
            ui.add_space(10.0);
            let row = Row { set, name, value, is_mixed, unit: unit_of(set, name) };
            row.show(ui, is_alone.then_some(change), out);
        });
    }
    count_unlisted(ui, members.len().saturating_sub(LISTED));
}

fn icon_button(ui: &mut Ui, icon: Icon, label: String, hint: &str) -> bool {
    let button = ui.add(Button::new(theme::icon(icon).size(12.0).color(theme::WEAK)).frame(false));
    button.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
    button.on_hover_text(hint).clicked()
}

fn remove_button(ui: &mut Ui, name: &str) -> bool {
    icon_button(ui, Icon::X, format!("Remove {}", printable(name)), "Remove")
}

fn copy_button(ui: &mut Ui, what: &str, table: impl FnOnce() -> String, out: &mut Output) {
    if icon_button(ui, Icon::Copy, format!("Copy {}", printable(what)), "Copy, as rows for a spreadsheet") {
        out.actions.push(Action::CopyText { text: table(), notice: format!("Copied {what}") });
    }
}

struct Row<'a> {
    /// Empty if it is in none.
    set: &'a str,
    name: &'a str,
    value: &'a Value,
    is_mixed: bool,
    /// Empty if it has none.
    unit: String,
}

impl Row<'_> {
    /// `change` makes the action that sets the value, or with `None` removes it.
    fn show(
        &self,
        ui: &mut Ui,
        change: Option<impl Fn(Option<Value>) -> Action + 'static>,
        out: &mut Output,
    ) {
        let (shown_name, width) = (printable(self.name), ui.available_width() * 0.42);
        let label =
            ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), Layout::left_to_right(Align::Center), |ui| {
                ui.set_width(width);
                ui.add(Label::new(RichText::new(&*shown_name).weak()).truncate())
            });
        let text = if self.is_mixed { String::new() } else { as_text(self.value) };
        let hint = theme::hint(if self.is_mixed { MIXED } else { "" });
        let start = printable(&text[..text.floor_char_boundary(200)]).into_owned();
        let Some(change) = change else {
            let text = if self.is_mixed { hint } else { format!("{start} {}", self.unit).trim_end().into() };
            ui.add(Label::new(text).selectable(true).truncate());
            return;
        };
        at_right_end(ui, |ui| {
            if remove_button(ui, self.name) {
                out.actions.push(change(None));
            }
            if !self.unit.is_empty() {
                ui.weak(printable(&self.unit).chars().take(12).collect::<String>());
            }
            if text.len() > MAX_EDITED_BYTES || printable(&text) != text {
                ui.add(Label::new(start).truncate());
                return;
            }
            // Text stays text, even if it comes to look like a number.
            let is_text = self.value.is_string();
            let apply = move |text: &str| Some(change(Some(if is_text { text.into() } else { typed(text) })));
            let (id, margin) = (Id::unique(("property", self.set, self.name)), Margin::symmetric(6, 3));
            text_field(ui, id, &text, |field| field.hint_text(hint).margin(margin), apply, out)
                .labelled_by(label.inner.id);
        });
    }
}

fn add(text: &str) -> Option<Action> {
    let (name, value) = text.split_once('=').unwrap_or((text, ""));
    Some(Action::run(SetProperty { name: name.trim().into(), value: Some(typed(value.trim())) }))
}

fn typed(text: &str) -> Value {
    parse_json(text).unwrap_or_else(|| text.into())
}
