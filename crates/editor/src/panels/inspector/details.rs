//! What a node has beside geometry: a skin, keyframes, or its file's details.

use egui::Ui;
use pluck_core::component::{Animation, GltfFile, Skin};
use pluck_core::format::printable;
use pluck_core::scene::{NodeId, Scene};
use pluck_core::text::grouped;

use super::{fact, heading};

pub(super) fn show(ui: &mut Ui, scene: &Scene, id: NodeId) {
    let (skin, animation) = (scene.component::<Skin>(id), scene.component::<Animation>(id));
    if skin.is_some() || animation.is_some() {
        heading(ui, "Animation");
        skin.inspect(|skin| fact(ui, "Joints", &grouped(skin.joints().len())));
        animation.inspect(|animation| fact(ui, "Clips", &printable(&animation.clip_names().join(", "))));
    }
    if let Some(file) = scene.component::<GltfFile>(id) {
        let variants = file.variant_names().collect::<Vec<_>>().join(", ");
        let facts = [("Copyright", file.copyright().unwrap_or_default()), ("Variants", &variants)];
        if facts.iter().any(|(_, value)| !value.is_empty()) {
            heading(ui, "File");
        }
        for (name, value) in facts.into_iter().filter(|(_, value)| !value.is_empty()) {
            fact(ui, name, &printable(value));
        }
    }
}
