//! The selection's materials. An edit gives the selected objects a changed copy, and leaves other
//! objects that use the same material alone.

use std::sync::Arc;

use egui::{AtomExt, Color32, Label, RichText, Role, Ui, WidgetInfo, vec2};
use pluck_core::asset::{ColorFactor, MapSlot, Material};
use pluck_core::format::printable;
use pluck_core::scene::Revision;
use pluck_core::step::MaterialName;
use pluck_core::steps::{AssignMaterial, EditFaces, MaterialEdit, MaterialScope};
use pluck_core::text::{bytes_of_colour, grouped, material_label};
use pluck_core::workspace::Session;

use crate::action::{Action, Verb};
use crate::theme::{self, Icon};
use crate::widgets::{NumberField, Output, colour_swatch};

const LISTED: usize = 12;

#[derive(Default)]
pub struct Fields {
    /// Opens the list of materials to assign.
    pub wants_offer: bool,
    /// The selection's materials as they were before any preview, which is what a step must name.
    committed: Vec<Arc<Material>>,
    /// All that the scene has, gathered when the list to assign from is open.
    on_offer: Vec<Arc<Material>>,
    gathered_at: Revision,
}

impl Fields {
    pub fn show(&mut self, ui: &mut Ui, session: &Session, out: &mut Output) {
        let materials = &session.selected().materials;
        if !session.is_previewing() || self.committed.len() != materials.len() {
            self.committed.clone_from(materials);
        }
        let all = (materials.len() > 1).then_some(None);
        for index in all.into_iter().chain((0..materials.len().min(LISTED)).map(Some)) {
            let material = &materials[index.unwrap_or(0)];
            let row = Row {
                id: egui::Id::unique(("material", index)),
                name: index.map_or("All of them".into(), |_| material_label(material)),
                materials: index.map_or(materials, |index| &materials[index..=index]),
                // With one material there is nothing to tell apart, and the step suits more files.
                scope: MaterialScope {
                    everywhere: false,
                    of: index
                        .filter(|_| materials.len() > 1)
                        .map(|index| MaterialName::of(&self.committed[index], &self.committed)),
                },
            };
            ui.push_id(index, |ui| row.show(ui, out));
            let mut maps: Vec<_> = index
                .iter()
                .flat_map(|_| MapSlot::ALL.iter().filter_map(|&slot| material.own_map(slot)))
                .collect();
            maps.dedup_by_key(|map| &map.path);
            for map in maps {
                let (icon, tint) = if map.summary().is_some() {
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
        let buttons = ui.horizontal(|ui| {
            let menu =
                ui.add_sized([ui.available_width() - 70.0, 24.0], egui::Button::new("Assign a material…"));
            let edit = ui.add_sized([ui.available_width(), 24.0], egui::Button::new("Edit…"));
            if edit.on_hover_text("Metal, roughness, textures and the rest, in the materials panel").clicked()
            {
                out.actions.push(Verb::Panel("materials").into());
            }
            menu
        });
        self.offer_from(&buttons.inner, session, out.actions);
    }

    /// The list that drops from a button. Its choice goes to the selected faces, or else the objects.
    pub fn offer_from(&mut self, button: &egui::Response, session: &Session, actions: &mut Vec<Action>) {
        if std::mem::take(&mut self.wants_offer) {
            button.scroll_to_me(None);
            egui::Popup::open_id(&button.ctx, egui::Popup::default_response_id(button));
        }
        egui::Popup::menu(button).width(button.rect.width()).show(|ui| self.offer(ui, session, actions));
    }

    fn offer(&mut self, ui: &mut Ui, session: &Session, actions: &mut Vec<Action>) {
        let scene = session.scene();
        if self.gathered_at != scene.settled_revision() {
            self.gathered_at = scene.settled_revision();
            self.on_offer = scene.materials_of(&scene.nodes());
            self.on_offer.sort_by(|a, b| a.name.cmp(&b.name));
        }
        let (materials, is_for_faces) = (&self.on_offer, !session.faces().is_empty());
        theme::space_as_menu(ui);
        let new = ui.button((theme::icon(Icon::Plus), "New material"));
        new.widget_info(|| WidgetInfo::labeled(Role::Button, true, "New material"));
        if new.clicked() {
            let name = format!("Material {}", materials.len() + 1);
            actions.push(Action::Run(if is_for_faces {
                EditFaces::NewMaterial(name).into()
            } else {
                AssignMaterial::New(name).into()
            }));
        }
        ui.separator();
        let (list, height) = (egui::ScrollArea::vertical().max_height(260.0), ui.spacing().interact_size.y);
        list.show_rows(ui, height, materials.len(), |ui, rows| {
            for material in &materials[rows] {
                let label = material_label(material);
                let gap = theme::icon(Icon::Plus).color(Color32::TRANSPARENT);
                let button = ui.add(egui::Button::new((gap, label.clone().atom_shrink(true))).truncate());
                button.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Assign {label}")));
                let colour = theme::rgb(bytes_of_colour(material.color.srgb()));
                ui.painter().circle(
                    button.rect.left_center() + vec2(14.0, 0.0),
                    6.0,
                    colour,
                    (1.0, theme::FAINT),
                );
                if button.clicked() {
                    let name = MaterialName::of(material, materials);
                    actions.push(Action::Run(if is_for_faces {
                        EditFaces::Material(name).into()
                    } else {
                        AssignMaterial::Existing(name).into()
                    }));
                }
            }
        });
    }
}

/// The colour and the opacity of one material, or of all.
struct Row<'a> {
    id: egui::Id,
    name: String,
    materials: &'a [Arc<Material>],
    scope: MaterialScope,
}

impl Row<'_> {
    fn show(&self, ui: &mut Ui, out: &mut Output) {
        let first = &self.materials[0];
        let left = |ui: &mut Ui| {
            let colour = Some(bytes_of_colour(first.color.srgb())).filter(|&colour| {
                self.materials.iter().all(|other| bytes_of_colour(other.color.srgb()) == colour)
            });
            let picked = colour_swatch(ui, &format!("Colour of {}", self.name), colour);
            ui.add(Label::new(&self.name).truncate());
            picked
        };
        let (picked, (_, rect)) =
            egui::Sides::new().shrink_left().show(ui, left, |ui| ui.allocate_space(vec2(56.0, 22.0)));
        if let Some(srgb) = picked {
            out.actions
                .push(Action::Preview(MaterialEdit::Colour(ColorFactor::Base, srgb).within(&self.scope)));
        }
        let is_mixed = self.materials.iter().any(|other| other.opacity != first.opacity);

        let field = NumberField {
            label: &format!("Opacity of {}", self.name),
            id: self.id,
            value: f64::from(first.opacity * 100.0).round(),
            placeholder: is_mixed.then_some(crate::widgets::MIXED),
            speed: 1.0,
            suffix: "%",
        };
        let edit = |percent: f64| MaterialEdit::Opacity((percent / 100.0).clamp(0.0, 1.0) as f32);
        let scope = self.scope.clone();
        field.show_for_step(ui, rect, move |percent| edit(percent).within(&scope), out);
    }
}
