//! Asks for the name of a view.

use egui::Ui;
use pluck_core::views;
use pluck_core::workspace::Session;

use super::modal::confirm_if;
use crate::action::{Action, ActionContext};
use crate::widgets;

pub struct SaveViewDialog {
    name: String,
    is_new: bool,
}

impl SaveViewDialog {
    pub fn new(session: &Session) -> Self {
        let name = (1..)
            .map(|number| format!("View {number}"))
            .find(|name| views::named(session.scene(), name).is_err());
        Self { name: name.unwrap_or_default(), is_new: true }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, state: &ActionContext, actions: &mut Vec<Action>) {
        let (id, scene) = (egui::Id::unique("view name"), state.session.scene());
        if self.is_new && !ui.is_sizing_pass() {
            self.is_new = false;
            ui.memory_mut(|memory| memory.request_focus(id));
            widgets::select_all(ui.ctx(), id, &self.name);
        }
        ui.add(egui::TextEdit::singleline(&mut self.name).id(id).desired_width(f32::INFINITY).margin(5));
        ui.ctx().accesskit_node_builder(id, |node| node.set_label("Name of the view"));
        let name = self.name.trim();
        let is_taken = views::saved(scene).into_iter().any(|id| *scene.name(id) == *name);
        ui.weak(if is_taken {
            "It takes the place of the view of that name."
        } else {
            "It keeps the camera, the section, the view mode and what is hidden."
        });
        if confirm_if(ui, !name.is_empty(), "Save") {
            actions.push(Action::run(state.view_as(name)));
        }
    }
}
