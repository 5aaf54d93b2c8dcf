//! The panels that can be opened and closed, and where they go.

use std::any::Any;

use egui::{Margin, Ui};
use pluck_render::Gpu;

use super::PANELS;
use crate::action::{Action, ActionContext, Verb};
use crate::theme::{self, Icon};
use crate::widgets::Output;

/// With less room than this, a tab scrolls as a whole. It would otherwise draw over what is below it.
const LEAST_TAB_HEIGHT: f32 = 320.0;

pub trait Panel: Any {
    fn show(&mut self, ui: &mut Ui, state: &ActionContext, out: &mut Output);

    /// Called in each frame in place of `show`, so that the panel can end the work that it asked for.
    fn while_closed(&mut self, _: &ActionContext, _: &mut Vec<Action>) {}
}

pub struct PanelInfo {
    /// In the stored settings, and in [`Verb::Panel`](crate::action::Verb::Panel).
    pub name: &'static str,
    pub label: &'static str,
    pub hint: &'static str,
    /// The title of the menu that lists it: Edit, Place, Object, Mesh or View.
    pub menu: &'static str,
    /// Such as `Shift+F4`.
    pub keys: &'static [&'static str],
    pub place: Place,
    /// Whether it opens again at the next start. One that starts work on every scene should not.
    pub is_remembered: bool,
    /// Called for each scene that is opened.
    pub new: fn(&Gpu) -> Box<dyn Panel>,
}

#[derive(Clone, Copy)]
pub enum Place {
    /// Across the whole window. Panels with the same `area` have one height.
    Bottom {
        area: &'static str,
        height: f32,
    },
    UnderViewport,
    UnderInspector,
    /// In the inspector's place, behind a tab of this title.
    InspectorTab(&'static str),
}

impl Place {
    /// Whether opening a panel here closes one that is `there`. Two at the bottom would leave little
    /// of the viewport.
    pub fn displaces(self, there: Self) -> bool {
        matches!(
            (self, there),
            (Self::Bottom { .. }, Self::Bottom { .. }) | (Self::InspectorTab(_), Self::InspectorTab(_))
        )
    }
}

/// The state of each of [`PANELS`].
pub struct OptionalPanels(Vec<Box<dyn Panel>>);

impl OptionalPanels {
    pub fn new(gpu: &Gpu) -> Self {
        Self(PANELS.iter().map(|info| (info.new)(gpu)).collect())
    }

    pub fn get<P: Panel>(&self) -> Option<&P> {
        self.0.iter().find_map(|panel| (&**panel as &dyn Any).downcast_ref())
    }

    /// Shows the open panels whose place passes `is_here`, and says whether there were any.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        is_here: fn(Place) -> bool,
        state: &ActionContext,
        out: &mut Output,
    ) -> bool {
        let window_height = ui.ctx().content_rect().height();
        let (tallest, mut any) = (window_height * 0.62, false);
        for (info, panel) in PANELS.iter().zip(&mut self.0).filter(|(info, _)| is_here(info.place)) {
            if !state.settings.shows(info.name) {
                panel.while_closed(state, out.actions);
                continue;
            }
            any = true;
            let (area, margin, least, height) = match info.place {
                Place::Bottom { area, height } => {
                    (area, Margin::ZERO, 110.0, height.max(window_height * 0.3))
                }
                Place::UnderViewport => (info.name, Margin::symmetric(10, 4), 80.0, 160.0),
                Place::UnderInspector => (info.name, Margin::symmetric(6, 4), 90.0, 200.0),
                Place::InspectorTab(_) if ui.available_height() < LEAST_TAB_HEIGHT => {
                    let area = egui::ScrollArea::vertical().min_scrolled_height(0.0);
                    let size = egui::vec2(ui.available_width(), LEAST_TAB_HEIGHT);
                    area.id_salt(info.name)
                        .show(ui, |ui| ui.allocate_ui(size, |ui| panel.show(ui, state, out)));
                    continue;
                }
                Place::InspectorTab(_) => {
                    panel.show(ui, state, out);
                    continue;
                }
            };
            egui::Panel::bottom(area)
                .frame(egui::Frame::new().inner_margin(margin))
                .resizable(true)
                .default_size(height)
                .size_range(least..=tallest.max(least))
                .show(ui, |ui| panel.show(ui, state, out));
        }
        any
    }
}

/// The cross in a panel's header. `panel` is the panel's name.
pub(super) fn close_button(ui: &mut egui::Ui, label: &str, panel: &'static str, actions: &mut Vec<Action>) {
    if theme::icon_button(ui, Icon::X, label, false).clicked() {
        actions.push(Verb::Panel(panel).into());
    }
}
