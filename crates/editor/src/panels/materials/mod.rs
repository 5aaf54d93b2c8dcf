//! The materials panel: a list of all that the scene uses, and an editor for one of them.

mod fields;
mod groups;
mod listing;
mod previews;

use egui::{Align2, ComboBox, FontId, Id, Margin, Rect, ScrollArea, Sense, Ui, vec2};
use fields::Fields;
use groups::GROUPS;
use listing::{Entry, Listing, SlotRef};
use pluck_core::format::printable;
use pluck_core::query::fold;
use pluck_core::step::MaterialName;
use pluck_core::steps::{MaterialEdit, MaterialScope, SelectUsers, Variant};
use pluck_core::text::{counted, grouped, material_label};
use pluck_core::workspace::Session;
use pluck_render::Gpu;
use previews::Previews;

use crate::action::{Action, ActionContext, Verb};
use crate::panels::{Panel, PanelInfo, Place};
use crate::theme::{self, Icon};
use crate::widgets::{Output, confined, scroll_to_row, text_field};

const ROW_HEIGHT: f32 = 30.0;

pub(super) const PANEL: PanelInfo = PanelInfo {
    name: "materials",
    label: "Materials panel",
    hint: "See and edit the scene's materials",
    menu: "Object",
    keys: &["F7"],
    place: Place::InspectorTab("Materials"),
    is_remembered: true,
    new: |gpu| Box::new(MaterialsPanel::new(gpu)),
};

pub struct MaterialsPanel {
    listing: Listing,
    previews: Previews,
    filter: String,
    /// A slot that holds the material that is being edited.
    current: Option<SlotRef>,
    /// Its place in the listing.
    position: Option<usize>,
    scrolls_to_current: bool,
    only_selection: bool,
    /// How steps name it. During a preview, that is by what it was before.
    scope: MaterialScope,
}

impl Panel for MaterialsPanel {
    fn show(&mut self, ui: &mut Ui, state: &ActionContext, out: &mut Output) {
        self.follow(state.session);
        let ui = &mut confined(ui);
        let list_height = (ui.max_rect().height() * 0.26).max(2.5 * ROW_HEIGHT);
        let padded = egui::Frame::new().inner_margin(Margin::symmetric(12, 2));
        if self.listing.entries.is_empty() {
            padded.show(ui, |ui| ui.weak("The scene has no materials yet."));
            return;
        }
        padded.show(ui, |ui| self.header(ui, state, out.actions));
        self.list(ui, list_height);
        ui.add(egui::Separator::default().spacing(0.0));
        if let Some(position) = self.position {
            // What an edit will change stays in sight while the fields scroll.
            padded.show(ui, |ui| self.subject_header(ui, position, out));
            let fields = ScrollArea::vertical().id_salt(("fields", self.current)).auto_shrink(false);
            fields.show(ui, |ui| padded.show(ui, |ui| self.fields(ui, position, out)));
        }
        self.previews.advance(ui.ctx(), !state.session.is_previewing());
    }
}

impl MaterialsPanel {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            listing: Listing::default(),
            previews: Previews::new(gpu),
            filter: String::new(),
            current: None,
            position: None,
            scrolls_to_current: false,
            only_selection: false,
            scope: MaterialScope::default(),
        }
    }

    /// What an edit would change now, as a step and in words.
    pub fn subject(&self) -> Option<(MaterialScope, String)> {
        let name = material_label(&self.listing.entries.get(self.position?)?.material);
        let words = if self.scope.everywhere { name } else { format!("{name} on the selection") };
        Some((self.scope.clone(), words))
    }

    /// Keeps to the same material through edits, and goes to the selection's when that changes.
    fn follow(&mut self, session: &Session) {
        let selection_before = self.listing.selection;
        if self.listing.refresh(session) && !session.is_previewing() {
            self.previews.keep_only(&self.listing.materials);
        }
        let (entries, before) = (&self.listing.entries, self.position);
        let position_of = |material| self.listing.position(&material);
        self.position =
            self.current.and_then(|slot_ref| slot_ref.material(session.scene())).and_then(position_of);
        let is_new_selection = self.listing.selection != selection_before;
        if self.position.is_none_or(|position| is_new_selection && entries[position].selected_users == 0) {
            let selected = session.selected().materials.first().cloned().and_then(position_of);
            self.position = selected.or(self.position).or((!entries.is_empty()).then_some(0));
            self.current = None;
        }
        let Some(entry) = self.position.map(|position| &entries[position]) else { return };
        if self.current.is_none() || is_new_selection {
            self.current = Some(entry.slot_ref);
        }
        self.scrolls_to_current |= self.position != before;
        if !session.is_previewing() {
            let everywhere = !self.only_selection || entry.selected_users == 0;
            let of = Some(MaterialName::of(&entry.material, &self.listing.materials));
            self.scope = MaterialScope { everywhere, of };
        }
    }

    fn header(&mut self, ui: &mut Ui, state: &ActionContext, actions: &mut Vec<Action>) {
        if !self.listing.variants.is_empty() {
            ui.horizontal(|ui| {
                let label = ui.weak("Variant");
                let shown = self.listing.shown_variant.as_deref();
                let name = |variant: Option<&str>| printable(variant.unwrap_or("Default")).into_owned();
                let variants = ComboBox::from_id_salt("variant")
                    .width(ui.available_width())
                    .selected_text(name(shown))
                    .truncate();
                let choice = variants.show_ui(ui, |ui| {
                    for variant in std::iter::once(None)
                        .chain(self.listing.variants.iter().map(|name| Some(name.as_str())))
                    {
                        if ui.selectable_label(variant == shown, name(variant)).clicked() {
                            actions.push(Action::run(Variant(variant.map(str::to_owned))));
                        }
                    }
                });
                choice.response.labelled_by(label.id);
            });
        }
        ui.horizontal(|ui| {
            let hint = theme::hint(format!("Search {}", counted(self.listing.entries.len(), "material")));
            let field = egui::TextEdit::singleline(&mut self.filter).hint_text(hint).margin(vec2(6.0, 4.0));
            ui.add(field.desired_width(ui.available_width() - 36.0));
            state.tool_button(ui, Verb::Step("merge-materials"), Icon::Merge, actions);
        });
    }

    fn list(&mut self, ui: &mut Ui, max_height: f32) {
        let (entries, filter) = (&self.listing.entries, fold(self.filter.trim()));
        let is_listed =
            |&index: &usize| filter.is_empty() || fold(&entries[index].material.name).contains(&*filter);
        let listed: Vec<_> = (0..entries.len()).filter(is_listed).collect();
        // As high as the whole list would be, so that the editor stands still during a search.
        let height = (entries.len() as f32 * ROW_HEIGHT).min(max_height);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = ScrollArea::vertical()
                .id_salt("list")
                .max_height(height)
                .min_scrolled_height(height)
                .auto_shrink(false);
            area.show_rows(ui, ROW_HEIGHT, listed.len(), |ui, rows| {
                let current_row = listed.iter().position(|&index| Some(index) == self.position);
                if let Some(row) = current_row.filter(|_| std::mem::take(&mut self.scrolls_to_current)) {
                    scroll_to_row(ui, row, rows.start, ROW_HEIGHT);
                }
                for &index in &listed[rows] {
                    if row(ui, &entries[index], Some(index) == self.position, &mut self.previews).clicked() {
                        self.current = Some(entries[index].slot_ref);
                        ui.ctx().request_repaint();
                    }
                }
            });
        });
    }

    fn subject_header(&mut self, ui: &mut Ui, position: usize, out: &mut Output) {
        let Entry { material, users, selected_users, .. } = &self.listing.entries[position];
        ui.horizontal(|ui| {
            let (_, ball) = ui.allocate_space(vec2(58.0, 58.0));
            self.previews.paint(ui, ball, material);
            ui.vertical(|ui| {
                let (id, scope) = (Id::unique("material name"), self.scope.clone());
                let rename = move |name: &str| {
                    Some(Action::Run(MaterialEdit::Name(name.trim().into()).within(&scope)))
                };
                let (name, hint, margin) = (&material.name, theme::hint("No material"), vec2(6.0, 4.0));
                text_field(ui, id, name, |field| field.hint_text(hint).margin(margin), rename, out)
                    .accessible_name("Material name");
                if ui.button(format!("Select {}", counted(*users, "user"))).clicked() {
                    out.actions.extend(self.scope.of.clone().map(|name| Action::run(SelectUsers(name))));
                }
            });
        });
        ui.horizontal(|ui| {
            ui.weak("Edit");
            let mut only_selection = !self.scope.everywhere;
            let all = ui.radio_value(&mut only_selection, false, "All users");
            let selected = ui.add_enabled_ui(*selected_users > 0, |ui| {
                let label = format!("{} selected", grouped(*selected_users));
                ui.radio_value(&mut only_selection, true, label)
                    .on_hover_text("They get a copy of their own")
                    .on_disabled_hover_text("Nothing in the selection uses it")
            });
            if all.changed() || selected.inner.changed() {
                self.only_selection = only_selection;
                ui.ctx().request_repaint();
            }
        });
    }

    fn fields(&self, ui: &mut Ui, position: usize, out: &mut Output) {
        let material = &self.listing.entries[position].material;
        let fields = Fields { material, scope: &self.scope };
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.spacing_mut().indent = 16.0;
        for group in GROUPS {
            let header =
                egui::CollapsingHeader::new(theme::caption(group.title)).id_salt((group.title, self.current));
            header.default_open((group.is_used)(material)).show_unindented(ui, |ui| {
                group.rows.iter().for_each(|&(label, row)| fields.show(ui, label, row, out));
                ui.add_space(2.0);
            });
        }
    }
}

fn row(ui: &mut Ui, entry: &Entry, is_current: bool, previews: &mut Previews) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    let name = material_label(&entry.material);
    response.widget_info(|| {
        egui::WidgetInfo::selected(egui::Role::ListItem, true, is_current, format!("Material {name}"))
    });
    if is_current || response.hovered() {
        ui.painter().rect_filled(rect, 0, if is_current { theme::SELECTED } else { theme::RAISED });
    }
    let ball = Rect::from_center_size(rect.left_center() + vec2(24.0, 0.0), vec2(26.0, 26.0));
    previews.paint(ui, ball, &entry.material);

    let colour = if entry.selected_users > 0 { theme::ACCENT } else { theme::WEAK };
    let (end, font) = (rect.right_center() - vec2(12.0, 0.0), FontId::proportional(12.0));
    let mut taken = ui.painter().text(end, Align2::RIGHT_CENTER, grouped(entry.users), font, colour);
    if entry.material.maps.iter().any(|map| map.image.is_none()) {
        let (at, sign) = (taken.left_center() - vec2(6.0, 0.0), Icon::ImageOff.unicode());
        taken = ui.painter().text(at, Align2::RIGHT_CENTER, sign, theme::icon_font(12.0), theme::WARNING);
    }
    let start = rect.left_center() + vec2(44.0, 0.0);
    let (text, room) = (egui::WidgetText::from(name.as_str()), taken.left() - start.x - 8.0);
    let galley = text.into_galley(ui, Some(egui::TextWrapMode::Truncate), room, egui::TextStyle::Body);
    ui.painter().galley(start - vec2(0.0, galley.size().y / 2.0), galley, theme::TEXT);
    response.on_hover_text(format!("{name}, used by {}", counted(entry.users, "object")))
}
