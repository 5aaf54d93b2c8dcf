//! The fields that edit one material.

use egui::{AtomExt, Button, ComboBox, Id, Label, RichText, Role, Ui, WidgetInfo, vec2};
use pluck_core::asset::ImageSummary;
use pluck_core::asset::{AlphaMode, ColorFactor, Factor, MapSlot, Material};
use pluck_core::format::printable;
use pluck_core::steps::{MaterialEdit, MaterialScope};
use pluck_core::syntax;
use pluck_core::text::{bytes_of_colour, grouped};
use pluck_core::workspace::FileRequest;

use super::groups::Row;
use crate::action::Action;
use crate::theme::{self, Icon};
use crate::widgets::{NumberField, Output, colour_swatch, text_field};

const LABEL_WIDTH: f32 = 112.0;
const HEIGHT: f32 = 22.0;

pub(super) struct Fields<'a> {
    pub material: &'a Material,
    pub scope: &'a MaterialScope,
}

/// A number, and how to make an edit of it.
struct Number<Edit> {
    value: f32,
    range: std::ops::RangeInclusive<f32>,
    speed: f32,
    suffix: &'static str,
    edit: Edit,
}

impl Fields<'_> {
    pub fn show(&self, ui: &mut Ui, label: &str, row: Row, out: &mut Output) {
        let Some(label) = self.label(label, row) else { return };
        let (id, material) = (Id::unique(("material field", row)), self.material);
        ui.horizontal(|ui| {
            let (rect, _) = ui.allocate_exact_size(vec2(LABEL_WIDTH, HEIGHT), egui::Sense::hover());
            ui.new_child(egui::UiBuilder::new().max_rect(rect))
                .add(Label::new(RichText::new(label).weak()).truncate());
            match row {
                Row::Colour(which) => self.colour(ui, id, label, which, out),
                Row::Number(factor) => self.factor(ui, id, label, factor, out),
                Row::Texture(slot) => self.texture(ui, slot, out.actions),
                Row::AlphaMode => self.alpha_mode(ui, out.actions),
                Row::Alpha => {
                    let (value, edit): (_, fn(f32) -> _) = match material.alpha_mode {
                        AlphaMode::Cutout(cutoff) => {
                            (cutoff, |cutoff| MaterialEdit::Alpha(AlphaMode::Cutout(cutoff)))
                        }
                        _ => (material.opacity, MaterialEdit::Opacity),
                    };
                    let number = Number { value, range: 0.0..=1.0, speed: 0.005, suffix: "", edit };
                    self.number(ui, id, label, number, out);
                }
                Row::DoubleSided => {
                    self.switch(ui, label, material.is_double_sided, MaterialEdit::DoubleSided, out.actions)
                }
                Row::Unlit => self.switch(ui, label, material.is_unlit, MaterialEdit::Unlit, out.actions),
            }
        });
    }

    /// `None` for a row that this material doesn't have.
    fn label<'l>(&self, usual: &'l str, row: Row) -> Option<&'l str> {
        match row {
            Row::Number(factor) if !self.material.has_factor(factor) => None,
            Row::Texture(MapSlot::Metallic) if !self.material.has_factor(Factor::Metallic) => None,
            Row::Alpha if matches!(self.material.alpha_mode, AlphaMode::Cutout(_)) => Some("Cut off below"),
            _ => Some(usual),
        }
    }

    fn colour(&self, ui: &mut Ui, id: Id, label: &str, which: ColorFactor, out: &mut Output) {
        let colour = bytes_of_colour(self.material.color_of(which).srgb());
        let picked = colour_swatch(ui, &format!("{label} swatch"), Some(colour));
        out.actions
            .extend(picked.map(|srgb| Action::Preview(MaterialEdit::Colour(which, srgb).within(self.scope))));
        let scope = self.scope.clone();
        let apply = move |text: &str| {
            Some(match syntax::colour(text.trim()) {
                Some(srgb) => Action::Run(MaterialEdit::Colour(which, srgb).within(&scope)),
                None => {
                    Action::Notify(format!("{:.40} is not a colour such as #b5651d.", printable(text.trim())))
                }
            })
        };
        let text = syntax::hexadecimal(colour);
        let field = text_field(ui, id, &text, |field| field.margin(vec2(6.0, 3.0)), apply, out);
        if field.accessible_name(format!("{label} in hexadecimal")).gained_focus() {
            crate::widgets::select_all(ui.ctx(), id, &text);
        }
    }

    fn factor(&self, ui: &mut Ui, id: Id, label: &str, factor: Factor, out: &mut Output) {
        let is_film = matches!(factor, Factor::IridescenceThinnest | Factor::IridescenceThickest);
        let (value, range) = (self.material.factor(factor), factor.range());
        let (speed, suffix) = match *range.end() {
            _ if is_film => (2.0, " nm"),
            ..=10.0 => (0.005, ""),
            _ => (0.02, ""),
        };
        let edit = move |value| MaterialEdit::Factor(factor, value);
        self.number(ui, id, label, Number { value, range, speed, suffix, edit }, out);
    }

    fn number(
        &self,
        ui: &mut Ui,
        id: Id,
        label: &str,
        number: Number<impl Fn(f32) -> MaterialEdit + Copy + 'static>,
        out: &mut Output,
    ) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
        let Number { value, range, speed, suffix, edit } = number;
        // Digits that only come of widening the float would show.
        let shown = (f64::from(value) * 1e4).round() / 1e4;
        let label = format!("{label} field");
        let field = NumberField { id, ..NumberField::new(&label, shown, speed.into(), suffix) };
        let (least, most, scope) = (*range.start(), *range.end(), self.scope.clone());
        let step = move |value: f64| edit((value as f32).clamp(least, most)).within(&scope);
        field.show_for_step(ui, rect, step, out);
        if most == 1.0 && value > 0.0 {
            let across = rect.left() + 3.0..=rect.left() + 3.0 + (rect.width() - 6.0) * value.min(1.0);
            ui.painter().hline(across, rect.bottom() - 1.0, (2.0, theme::ACTIVE));
        }
    }

    fn texture(&self, ui: &mut Ui, slot: MapSlot, actions: &mut Vec<Action>) {
        ui.spacing_mut().button_padding.x = 4.0;
        let map = self.material.own_map(slot);
        let file = map.map(|map| printable(map.path.rsplit(['/', '\\']).next().unwrap_or_default()));
        let (icon, colour, hint) = match map.map(|map| map.summary()) {
            None => (Icon::Plus, theme::WEAK, "Choose an image, or drop one on the window".to_owned()),
            Some(None) => {
                (Icon::ImageOff, theme::WARNING, "It is missing or can't be read. Click to relink it".into())
            }
            Some(Some(image)) => {
                let [width, height] = <[u32; 2]>::from(image.size()).map(|side| grouped(side as usize));
                (Icon::Image, theme::TEXT, format!("{width} × {height} pixels. Click to replace it"))
            }
        };
        let width =
            ui.available_width() - if map.is_some() { 22.0 + ui.spacing().item_spacing.x } else { 0.0 };
        let text =
            file.as_deref().map_or("Add…".into(), |file| end_of(file, ((width - 34.0) / 7.0) as usize));
        let text = RichText::new(text).color(colour).atom_shrink(true);
        let summary = map.and_then(|map| map.summary());
        let icon = theme::icon(icon).size(if summary.is_some() { 16.0 } else { 12.0 }).color(colour);
        let button = Button::new((icon, text, egui::Atom::grow())).truncate();
        let hint = file.as_ref().map_or(hint.clone(), |file| format!("{file}\n{hint}"));
        let choose = ui.add_sized([width, HEIGHT], button).on_hover_text(hint);
        if let Some(summary) = summary {
            paint_thumbnail(ui, summary, choose.rect.left_center() + egui::vec2(12.0, 0.0));
        }
        let name_button = |button: &egui::Response, verb: &str| {
            button.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, format!("{verb} the {} texture", slot.name()))
            });
        };
        name_button(&choose, "Choose");
        if choose.clicked() {
            actions.push(Action::File(FileRequest::ChooseTexture(slot, self.scope.clone())));
        }
        if map.is_some() {
            let remove = Button::new(theme::icon(Icon::X).size(12.0)).frame_when_inactive(false);
            let remove = ui.add_sized([22.0, HEIGHT], remove);
            name_button(&remove, "Remove");
            if remove.on_hover_text("Remove").clicked() {
                actions.push(Action::Run(MaterialEdit::Texture(slot, None).within(self.scope)));
            }
        }
    }

    fn alpha_mode(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let name = |mode| match mode {
            AlphaMode::Opaque => "Ignored",
            AlphaMode::Cutout(_) => "Cuts out",
            AlphaMode::Blend => "Blends",
            _ => "As the maps suggest",
        };
        let current = name(self.material.alpha_mode);
        let modes = ComboBox::from_id_salt("alpha mode")
            .width(ui.available_width())
            .selected_text(current)
            .truncate();
        let shown = modes.show_ui(ui, |ui| {
            for mode in [AlphaMode::Automatic, AlphaMode::Opaque, AlphaMode::Cutout(0.5), AlphaMode::Blend] {
                if ui.selectable_label(name(mode) == current, name(mode)).clicked() && name(mode) != current {
                    actions.push(Action::Run(MaterialEdit::Alpha(mode).within(self.scope)));
                }
            }
        });
        shown.response.accessible_name("Alpha mode");
    }

    fn switch(
        &self,
        ui: &mut Ui,
        label: &str,
        mut is_on: bool,
        edit: fn(bool) -> MaterialEdit,
        actions: &mut Vec<Action>,
    ) {
        let tick = ui.checkbox(&mut is_on, "");
        tick.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_on, format!("{label} box")));
        if tick.changed() {
            actions.push(Action::Run(edit(is_on).within(self.scope)));
        }
    }
}

/// A material's files usually differ at the end of their names, before the ending.
fn end_of(file: &str, letters: usize) -> String {
    if file.chars().count() <= letters {
        return file.into();
    }
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    match stem.chars().count().saturating_sub(letters) {
        0 => stem.into(),
        excess => std::iter::once('…').chain(stem.chars().skip(excess + 1)).collect(),
    }
}

/// It is so small that it needs no texture.
fn paint_thumbnail(ui: &Ui, image: &ImageSummary, centre: egui::Pos2) {
    const SIDE: usize = ImageSummary::THUMBNAIL_SIDE;
    let (cell, mut mesh) = (egui::Vec2::splat(18.0 / SIDE as f32), egui::Mesh::default());
    for (index, &[red, green, blue, _]) in image.thumbnail().iter().enumerate() {
        let place = vec2((index % SIDE) as f32, (index / SIDE) as f32) - egui::Vec2::splat(SIDE as f32 / 2.0);
        let texel = egui::Rect::from_min_size(centre + cell * place, cell);
        mesh.add_colored_rect(texel, theme::rgb([red, green, blue]));
    }
    ui.painter().add(mesh);
}
