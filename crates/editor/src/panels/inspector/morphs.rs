//! A slider for each morph target of the selected object.

use egui::{Label, RichText, Slider, Ui};
use pluck_core::format::printable;
use pluck_core::scene::{NodeId, Scene};
use pluck_core::steps::{Morph, morph_target_names};
use pluck_core::text::counted;

use super::heading;
use crate::action::Action;

pub(super) fn show(ui: &mut Ui, scene: &Scene, id: NodeId, actions: &mut Vec<Action>) {
    let (names, weights) = (morph_target_names(scene, id), scene.shown_weights(id));
    if names.is_empty() {
        return;
    }
    heading(ui, &counted(names.len(), "morph target"));
    let (name_width, is_locked) = (ui.available_width() * 0.36, scene.placement(id).flags.locked);
    for (index, name) in names.iter().enumerate() {
        let mut weight = weights.get(index).map_or(0.0, |&weight| f64::from(weight));
        ui.horizontal(|ui| {
            let layout = egui::Layout::left_to_right(egui::Align::Center);
            let label = ui.allocate_ui_with_layout(egui::vec2(name_width, 18.0), layout, |ui| {
                ui.set_min_width(name_width);
                ui.add(Label::new(RichText::new(printable(name)).weak()).truncate())
            });
            ui.spacing_mut().slider_width = (ui.available_width() - 58.0).max(30.0);
            let slider =
                Slider::new(&mut weight, 0.0..=1.0).clamping(egui::SliderClamping::Never).fixed_decimals(2);
            let is_set_by_clip = scene.clip_sets_weight(id, index);
            let mut slider =
                ui.add_enabled(!(is_locked || is_set_by_clip), slider).labelled_by(label.inner.id);
            if is_set_by_clip {
                slider = slider.on_disabled_hover_text("The clip that is shown sets it");
            }
            if slider.changed() {
                let is_first_of_its_name = !names[..index].contains(name);
                let target = if is_first_of_its_name { name.clone() } else { index.to_string() };
                actions.push(Action::Preview(Morph { target, weight }.into()));
            }
        });
    }
}
