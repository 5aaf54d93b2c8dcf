//! The shortcut sheet, made from the table that the menus come from.

use egui::{RichText, Ui};

use crate::action::{MENUS, keys_text, with_local_keys};
use crate::theme;

const MOUSE: [(&str, &str); 13] = [
    ("Select", "Click"),
    ("Next object behind", "Click again, slowly"),
    ("Frame an object", "Double click"),
    ("Add or remove", "Ctrl or Shift+click"),
    ("Box or lasso", "Drag"),
    ("Add a region", "Shift+drag"),
    ("Subtract a region", "Ctrl+drag"),
    ("List what is there", "Right click"),
    ("Orbit", "Right or Alt+drag"),
    ("Pan", "Middle drag"),
    ("Pan", "Shift+right or Shift+Alt+drag"),
    ("Zoom", "Wheel or pinch"),
    ("Fly", "Right+WASD, Q, E"),
];

/// Only macOS tells a trackpad from a wheel.
const TRACKPAD: [(&str, &str); 2] = [("Orbit", "Two fingers"), ("Pan", "Shift+two fingers")];

/// With its gap. It holds the longest row.
const COLUMN_WIDTH: f32 = 232.0;

type Block = (&'static str, Vec<(&'static str, String)>);

pub(super) fn show(ui: &mut Ui) {
    let trackpad = if ui.ctx().os().is_mac() { &TRACKPAD[..] } else { &[] };
    let gestures = MOUSE.iter().chain(trackpad).map(|&(what, how)| (what, with_local_keys(ui.ctx(), how)));
    let mouse = ("Mouse", gestures.collect());
    let menus = MENUS.iter().map(|menu| {
        let mut rows = Vec::new();
        for section in &menu.sections {
            for entry in &section.entries {
                // What has no key is listed by its submenu, if it is in one.
                let name = section.submenu.filter(|_| entry.keys.is_empty()).unwrap_or(entry.label);
                let row = (name.trim_end_matches('…'), keys_text(ui.ctx(), entry.verb));
                if !rows.contains(&row) {
                    rows.push(row);
                }
            }
        }
        (menu.title, rows)
    });
    let blocks: Vec<Block> = std::iter::once(mouse).chain(menus).collect();
    let height = ui.ctx().content_rect().height() - 170.0;
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height.min(560.0)).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(24.0, 2.0);
        ui.spacing_mut().interact_size.y = 18.0;
        ui.set_max_width(ui.available_width() - 8.0);
        let count = (ui.available_width() / COLUMN_WIDTH).max(1.0) as usize;
        ui.columns(count, |columns| {
            let mut filled = vec![0; count];
            for block in &blocks {
                let shortest = (0..filled.len()).min_by_key(|&column| filled[column]).unwrap_or(0);
                filled[shortest] +=
                    4 + block.1.iter().map(|(_, how)| if how.is_empty() { 1 } else { 2 }).sum::<usize>();
                show_block(&mut columns[shortest], block);
            }
        });
    });
    super::modal::close_button(ui);
}

fn show_block(ui: &mut Ui, (title, rows): &Block) {
    ui.label(theme::caption(title).color(theme::ACCENT));
    let (keyless, keyed): (Vec<_>, Vec<_>) = rows.iter().partition(|(_, how)| how.is_empty());
    for (what, how) in keyed {
        let keys = |ui: &mut Ui| ui.label(RichText::new(how).small().color(theme::WEAK));
        egui::Sides::new().spacing(4.0).show(ui, |ui| ui.label(RichText::new(*what).small()), keys);
    }
    if !keyless.is_empty() {
        let names: Vec<_> = keyless.iter().map(|(what, _)| *what).collect();
        let words = RichText::new(format!("By menu: {}", names.join(", "))).size(11.0).color(theme::WEAK);
        ui.vertical(|ui| ui.label(words));
    }
    ui.add_space(12.0);
}
