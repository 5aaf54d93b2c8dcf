//! What a node has beside geometry: a camera, a light, a skin, keyframes, or its file's details.

use egui::Ui;
use pluck_core::component::{Animation, GltfFile, Lens, LightKind, Skin};
use pluck_core::format::printable;
use pluck_core::scene::{NodeId, Scene};
use pluck_core::steps::GoToView;
use pluck_core::text::grouped;

use super::{fact, heading};
use crate::action::Action;

pub(super) fn show(ui: &mut Ui, scene: &Scene, id: NodeId, actions: &mut Vec<Action>) {
    if let Some(camera) = scene.shown_camera(id) {
        heading(ui, "Camera");
        match camera.lens {
            Lens::Perspective { angle, .. } => {
                fact(ui, "Vertical field of view", &format!("{:.1}°", angle.to_degrees()))
            }
            Lens::Orthographic { half_height, .. } => {
                fact(ui, "Orthographic height", &rounded(2.0 * half_height))
            }
        }
        if ui.button("Look through it").clicked() {
            actions.push(Action::run(GoToView(None)));
        }
    }
    if let Some(light) = scene.shown_light(id) {
        heading(ui, "Light");
        let (kind, unit) = match light.kind {
            LightKind::Directional => ("Directional".into(), "lux"),
            LightKind::Spot { outer: angle, .. } => {
                (format!("Spot, {:.0}° wide", 2.0 * angle.to_degrees()), "candela")
            }
            _ => ("Point".into(), "candela"),
        };
        let [red, green, blue] =
            pluck_core::asset::Color::Linear(light.color).srgb().map(|part| (part * 255.0).round() as u8);
        fact(ui, "Kind", &kind);
        fact(ui, "Colour", &format!("#{red:02x}{green:02x}{blue:02x}"));
        fact(ui, "Intensity", &format!("{} {unit}", rounded(light.intensity)));
    }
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

fn rounded(number: f64) -> String {
    ((number * 1000.0).round() / 1000.0).to_string()
}
