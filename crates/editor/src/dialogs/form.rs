//! The rows of a dialog: a label on the left, and its controls on the right.

use egui::{ComboBox, Grid, Ui};
use pluck_core::units::Unit;

pub fn form(ui: &mut Ui, name: &str, label_width: f32, rows: impl FnOnce(&mut Ui)) {
    Grid::new(name).min_col_width(label_width).spacing([16.0, 8.0]).show(ui, rows);
}

/// The controls stand side by side.
pub fn row<R>(ui: &mut Ui, label: &str, controls: impl FnOnce(&mut Ui) -> R) {
    ui.label(label);
    ui.horizontal(controls);
    ui.end_row();
}

pub fn radio_row<T: Copy + PartialEq>(ui: &mut Ui, label: &str, value: &mut T, choices: &[(T, &str)]) {
    row(ui, label, |ui| choices.iter().for_each(|&(choice, name)| _ = ui.radio_value(value, choice, name)));
}

pub fn drop_down_row<T: Copy + PartialEq>(
    ui: &mut Ui,
    label: &str,
    value: &mut T,
    choices: impl IntoIterator<Item = T>,
    name: impl Fn(T) -> String,
) {
    let label = ui.label(label);
    let list = ComboBox::from_id_salt(label.id).width(150.0).selected_text(name(*value)).show_ui(ui, |ui| {
        for choice in choices {
            ui.selectable_value(value, choice, name(choice));
        }
    });
    list.response.labelled_by(label.id);
    ui.end_row();
}

pub fn unit_row(ui: &mut Ui, label: &str, unit: &mut Unit) {
    drop_down_row(ui, label, unit, Unit::ALL, |unit| unit.name.into());
}
