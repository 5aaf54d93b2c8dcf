//! Asks what an image that was dropped on the window is for. Not every desktop says where it fell.

use std::path::{Path, PathBuf};

use egui::Ui;
use pluck_core::asset::MapSlot;
use pluck_core::steps::{MaterialEdit, MaterialScope};
use pluck_core::text::file_name;
use pluck_core::workspace::{FileRequest, PANORAMA_ENDINGS, Purpose, has_ending};

use super::modal::confirm;
use crate::action::Action;

/// Each with the words in a file's name that point to it.
const SLOTS: [(MapSlot, &str, &[&str]); 7] = [
    (MapSlot::Color, "Colour", &[]),
    (MapSlot::Normal, "Normals or heights", &["normal", "nor", "nrm", "bump", "height"]),
    (MapSlot::Roughness, "Roughness", &["rough"]),
    (MapSlot::Metallic, "Metal", &["metallic", "metalness"]),
    (MapSlot::Occlusion, "Occlusion", &["ao", "occlusion"]),
    (MapSlot::Emission, "Emission", &["emissi", "glow"]),
    (MapSlot::Opacity, "Opacity", &["opacity", "alpha", "mask"]),
];

pub struct DroppedImage {
    path: PathBuf,
    scope: MaterialScope,
    /// The scope, in words.
    subject: String,
    /// `None` for the light.
    slot: Option<MapSlot>,
}

impl DroppedImage {
    pub fn new(path: PathBuf, scope: MaterialScope, subject: String) -> Self {
        let slot = (!has_ending(&path, PANORAMA_ENDINGS)).then(|| likely_slot(&path));
        Self { path, scope, subject, slot }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let question = format!("What does {} hold for {}?", file_name(&self.path), self.subject);
        ui.add(egui::Label::new(question).wrap());
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (slot, name, _) in SLOTS {
                ui.radio_value(&mut self.slot, Some(slot), name);
            }
            if has_ending(&self.path, PANORAMA_ENDINGS) {
                ui.radio_value(&mut self.slot, None, "A panorama that lights the whole scene");
            }
        });
        if confirm(ui, "Use") {
            actions.push(match self.slot {
                Some(slot) => {
                    Action::Run(MaterialEdit::Texture(slot, Some(self.path.clone())).within(&self.scope))
                }
                None => Action::File(FileRequest::Use(Purpose::Environment, vec![self.path.clone()])),
            });
        }
    }
}

/// The last word that says anything counts, as in `rough_wood_normal_2k.png`.
fn likely_slot(path: &Path) -> MapSlot {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let fits = |word: &str, sign: &&str| word == *sign || (sign.len() > 3 && word.contains(sign));
    let mut words = name.rsplit(|letter: char| !letter.is_alphabetic());
    let slot = words.find_map(|word| {
        let is_colour = ["color", "colour", "diff", "albedo"].iter().any(|sign| fits(word, sign));
        let found = SLOTS.iter().find(|(.., signs)| signs.iter().any(|sign| fits(word, sign)));
        is_colour.then_some(MapSlot::Color).or(found.map(|&(slot, ..)| slot))
    });
    slot.unwrap_or(MapSlot::Color)
}
