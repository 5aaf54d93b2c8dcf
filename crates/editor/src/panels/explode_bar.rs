//! The bar of the exploded view.

use egui::{Slider, Ui};

use crate::action::{Action, ActionContext, Verb};

pub fn explode_bar(ui: &mut Ui, state: &ActionContext, actions: &mut Vec<Action>) {
    let Some(mut amount) = state.session.explosion() else { return };
    ui.horizontal(|ui| {
        let label = ui.label("Exploded view");
        ui.spacing_mut().slider_width = (ui.available_width() - 120.0).clamp(60.0, 420.0);
        let slider = Slider::new(&mut amount, 0.0..=3.0).show_value(false).smart_aim(false);
        if ui.add(slider).labelled_by(label.id).changed() {
            actions.push(Action::Explode(amount));
        }
        state.bind(ui.button("Put together"), Verb::Explode, actions);
    });
}
