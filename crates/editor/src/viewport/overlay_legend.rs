//! Says what the lines of the overlays that are on stand for.

use egui::{Align2, Color32, RichText, Sense, Ui, vec2};
use pluck_render::Overlay;

use crate::action::{ActionContext, Verb};
use crate::theme;
use crate::widgets::float;

pub fn show(ui: &Ui, state: &ActionContext) {
    let shown: Vec<_> =
        state.settings.overlays.iter().filter_map(|overlay| Some((overlay, overlay.color()?))).collect();
    if shown.is_empty() {
        return;
    }
    // Above the section's bar, if that is there.
    let rise = if state.session.viewpoint.cut.is_some() { 56.0 } else { 10.0 };
    float(ui, "overlay legend", Align2::RIGHT_BOTTOM, vec2(-10.0, -rise), |ui| {
        theme::card().inner_margin(egui::Margin::symmetric(8, 6)).show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 16.0;
            egui::Grid::new("overlays").spacing([6.0, 2.0]).min_col_width(0.0).show(ui, |ui| {
                for (overlay, [red, green, blue]) in shown {
                    let swatch = ui.allocate_exact_size(vec2(14.0, 4.0), Sense::hover()).0;
                    ui.painter().rect_filled(swatch, 2.0, Color32::from_rgb(red, green, blue));
                    let name = state.label(Verb::Overlay(overlay));
                    ui.label(RichText::new(format!("{name}: {}", meaning(overlay))).small());
                    ui.end_row();
                }
            });
        });
    });
}

fn meaning(overlay: Overlay) -> &'static str {
    match overlay {
        Overlay::Octree => "the cells that sort objects in space",
        Overlay::Visited => "those that the last click searched",
        Overlay::Ray => "the way of the last click",
        Overlay::Hit => "the surface under the pointer",
        Overlay::Aabb => "boxes along the world's axes",
        Overlay::Obb => "boxes turned to fit",
        Overlay::Normals => "the way that each face looks",
        _ => "bones, from joint to joint",
    }
}
