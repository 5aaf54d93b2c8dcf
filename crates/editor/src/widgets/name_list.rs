//! A long list of names to choose from, with a field that narrows it.

use egui::{Button, Key, Ui};
use pluck_core::format::printable;
use pluck_core::query::fold;

use crate::theme;

const ROW: f32 = 22.0;
const HEIGHT: f32 = 12.0 * ROW;

/// Returns the name that was clicked. Enter takes the first that is left.
pub fn name_list<'a>(
    ui: &mut Ui,
    names: &'a [String],
    filter: &mut String,
    is_ticked: impl Fn(&str) -> bool,
) -> Option<&'a str> {
    let hint = theme::hint("Type a part of a name");
    let field = ui.add(egui::TextEdit::singleline(filter).hint_text(hint).desired_width(f32::INFINITY));
    let field = field.accessible_name("Find a name");
    let is_entered = super::left_by(&field, Key::Enter);
    if !is_entered {
        field.request_focus();
    }
    let wanted = fold(filter.trim());
    let mut left: Vec<_> = names.iter().filter(|name| fold(name).contains(&wanted)).collect();
    left.sort_by_key(|name| fold(name) != wanted);
    let mut chosen = left.first().filter(|_| is_entered && !wanted.is_empty()).map(|name| name.as_str());
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(HEIGHT).max_height(HEIGHT);
    area.show_rows(ui, ROW, left.len(), |ui, rows| {
        for &name in &left[rows] {
            let tick = theme::tick(is_ticked(name));
            let button = Button::new((tick, printable(name).into_owned(), egui::Atom::grow()))
                .frame_when_inactive(false)
                .truncate();
            let response = ui.add_sized([ui.available_width(), ROW], button);
            let spoken = format!("Choose {}", printable(name));
            response.widget_info(|| {
                egui::WidgetInfo::selected(egui::Role::Button, true, is_ticked(name), &spoken)
            });
            if response.clicked() {
                chosen = Some(name);
            }
        }
    });
    chosen
}
