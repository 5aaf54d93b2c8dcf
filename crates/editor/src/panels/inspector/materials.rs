//! The selection's materials. An edit gives the selected objects a changed copy, and leaves other
//! objects that wear the same material alone.

use std::sync::Arc;

use egui::{AtomExt, Color32, Label, RichText, Ui, vec2};
use pluck_core::asset::Material;
use pluck_core::document::Command;
use pluck_core::format::printable;
use pluck_core::scene::Revision;

use crate::action::Action;
use crate::session::Session;
use crate::text::grouped;
use crate::theme::{self, Icon};

const LISTED: usize = 12;

#[derive(Default)]
pub struct Fields {
    /// Opens the list of materials to assign.
    pub wants_offer: bool,
    /// The materials as they were when a drag began, which is what its previews must name.
    before_drag: Option<Vec<Arc<Material>>>,
    /// All that the scene has, gathered when the list to assign from is open.
    on_offer: (Revision, Vec<Arc<Material>>),
}

impl Fields {
    /// Returns whether one was going on.
    pub fn end_drag(&mut self) -> bool {
        self.before_drag.take().is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, actions: &mut Vec<Action>) {
        let materials = &session.selected().materials;
        let all = (materials.len() > 1).then_some(None);
        for index in all.into_iter().chain((0..materials.len().min(LISTED)).map(Some)) {
            let material = &materials[index.unwrap_or(0)];
            let (mut color, mut percent) = (bytes(material), material.opacity * 100.0);
            let name = index.map_or("All of them".into(), |_| name_of(material));
            let (recolored, faded) =
                ui.push_id(index, |ui| row(ui, &name, &mut color, &mut percent, index.is_none())).inner;
            if recolored || faded {
                let before = self.before_drag.get_or_insert_with(|| materials.clone());
                let only = index.and_then(|index| before.get(index)).cloned();
                let color = color.map(|channel| f32::from(channel) / 255.0);
                actions.push(Action::Preview(if recolored {
                    Command::SetColor(only, color)
                } else {
                    Command::SetOpacity(only, percent / 100.0)
                }));
            }
            for map in index.iter().flat_map(|_| {
                material.color_map.iter().chain(&material.opacity_map).chain(&material.normal_map)
            }) {
                let (icon, tint) = if map.pixels().is_some() {
                    (Icon::Image, theme::WEAK)
                } else {
                    (Icon::ImageOff, theme::WARNING)
                };
                ui.horizontal(|ui| {
                    ui.add_space(32.0);
                    ui.label(theme::icon(icon).size(12.0).color(tint));
                    let file = map.path.rsplit(['/', '\\']).next().unwrap_or_default();
                    ui.add(Label::new(RichText::new(printable(file)).small().color(tint)).truncate());
                });
            }
        }
        if materials.len() > LISTED {
            ui.weak(format!("and {} more", grouped(materials.len() - LISTED)));
        }
        ui.add_space(2.0);
        let menu = ui.add_sized([ui.available_width(), 24.0], egui::Button::new("Assign a material…"));
        if std::mem::take(&mut self.wants_offer) {
            menu.scroll_to_me(None);
            egui::Popup::open_id(ui.ctx(), egui::Popup::default_response_id(&menu));
        }
        egui::Popup::menu(&menu).width(menu.rect.width()).show(|ui| self.offer(ui, session, actions));
    }

    fn offer(&mut self, ui: &mut Ui, session: &Session, actions: &mut Vec<Action>) {
        let scene = session.scene();
        if self.on_offer.0 != scene.revision() {
            self.on_offer = (scene.revision(), scene.materials_of(&scene.nodes()));
            self.on_offer.1.sort_by(|a, b| a.name.cmp(&b.name));
        }
        let materials = &self.on_offer.1;
        let mut assign = |material| actions.push(Action::Execute(Command::AssignMaterial(material)));
        theme::space_as_menu(ui);
        if ui.button((theme::icon(Icon::Plus), "New material")).clicked() {
            assign(Arc::new(Material::named(format!("Material {}", materials.len() + 1))));
        }
        ui.separator();
        egui::ScrollArea::vertical().max_height(260.0).show_rows(
            ui,
            ui.spacing().interact_size.y,
            materials.len(),
            |ui, rows| {
                for material in &materials[rows] {
                    let ([r, g, b], gap) =
                        (bytes(material), theme::icon(Icon::Plus).color(Color32::TRANSPARENT));
                    let button =
                        ui.add(egui::Button::new((gap, name_of(material).atom_shrink(true))).truncate());
                    button.widget_info(|| {
                        egui::WidgetInfo::labeled(
                            egui::Role::Button,
                            true,
                            format!("Assign {}", name_of(material)),
                        )
                    });
                    ui.painter().circle(
                        button.rect.left_center() + vec2(14.0, 0.0),
                        6.0,
                        Color32::from_rgb(r, g, b),
                        (1.0, theme::FAINT),
                    );
                    if button.clicked() {
                        assign(material.clone());
                    }
                }
            },
        );
    }
}

/// Returns whether the colour changed, and whether the opacity did.
fn row(
    ui: &mut Ui,
    name: &str,
    color: &mut [u8; 3],
    percent: &mut f32,
    stands_for_many: bool,
) -> (bool, bool) {
    let (old_color, old_percent) = (*color, *percent);
    let left = |ui: &mut Ui| {
        ui.spacing_mut().button_padding.y = 0.0;
        let mut shade = Color32::from_rgb(color[0], color[1], color[2]);
        let swatch = ui
            .add_sized([26.0, 20.0], egui::Button::new("").fill(shade).stroke((1.0, theme::FAINT)))
            .on_hover_text("Colour");
        swatch
            .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Colour of {name}")));
        // Narrow enough to stay over the panel, and leave the object in view.
        egui::Popup::menu(&swatch).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ui.spacing_mut().slider_width = 210.0;
            egui::color_picker::color_picker_color32(ui, &mut shade, egui::color_picker::Alpha::Opaque);
        });
        *color = [shade.r(), shade.g(), shade.b()];
        ui.add(Label::new(name).truncate());
    };
    let right = |ui: &mut Ui| {
        let field = egui::DragValue::new(percent)
            .range(0.0..=100.0)
            .max_decimals(0)
            .suffix("%")
            .update_while_editing(false);
        let field = ui.add_sized([56.0, 22.0], field).on_hover_text("Opacity");
        ui.ctx().accesskit_node_builder(field.id, |node| node.set_label(format!("Opacity of {name}")));
        super::was_entered(&field)
    };
    let ((), entered) = egui::Sides::new().shrink_left().show(ui, left, right);
    (*color != old_color, percent.round() != old_percent.round() || (entered && stands_for_many))
}

fn bytes(material: &Material) -> [u8; 3] {
    material.color.map(|channel| (channel * 255.0).round() as u8)
}

fn name_of(material: &Material) -> String {
    if material.name.is_empty() { "No material".into() } else { printable(&material.name).into_owned() }
}
