//! What the files of a scene said of themselves, put together for one file.

use pluck_model::json::{self, JsonMap};
use serde_json::Value;

use super::document::GltfDocument;
use crate::image_kind::ImageKind;
use crate::output::Job;
use crate::write::export::Export;
use crate::xmp;

/// Comes first, so that the packets of one file keep their numbers.
pub(super) fn add_packets(export: &Export, document: &mut GltfDocument) {
    for extensions in export.gltf_files().iter().filter_map(|file| file.root.get("extensions")) {
        for packet in json::elements(&extensions[xmp::EXTENSION]["packets"]) {
            document.packets.index_of(packet);
        }
    }
}

pub(super) fn add(export: &Export, variants: &[Value], document: &mut GltfDocument, job: &mut Job) {
    let files = export.gltf_files();
    let (mut scene, mut copyrights) = (JsonMap::new(), Vec::new());
    for file in &files {
        copyrights.extend(file.copyright().filter(|copyright| !copyrights.contains(copyright)));
        let mut root = file.root.clone();
        if let Some(Value::Object(extensions)) = root.get_mut("extensions") {
            extensions.remove(xmp::EXTENSION);
        }
        let mut conflicts = merge(&mut document.asset, &file.asset, "copyright");
        conflicts.extend(merge(&mut scene, &file.scene, "name"));
        for key in conflicts {
            job.note(format!("the files disagree on {key}, and only the first one's is kept"));
        }
        for key in merge(&mut document.root, &root, "") {
            job.note(format!("the files disagree on {key}; only the first one's is kept, so whatever refers to another's is wrong"));
        }
        // The export's own images decide whether their extensions are required.
        let required = file.required.iter().filter(|name| !ImageKind::is_extension(name));
        document.required_if_used.extend(required.cloned());
    }
    if copyrights.len() > 1 {
        document.asset.insert("copyright".into(), copyrights.join("; ").into());
    }
    for (key, member) in scene {
        document.scenes[0][key] = member;
    }
    let mut asset = Value::from(std::mem::take(&mut document.asset));
    document.scenes.iter_mut().chain([&mut asset]).for_each(|owner| document.packets.number(owner));
    document.asset = json::without(&asset, &[]);
    if !document.packets.0.is_empty() {
        *document.root_extension(xmp::EXTENSION, "packets") = document.packets.0.clone().into();
    }
    if !variants.is_empty() {
        *document.root_extension("KHR_materials_variants", "variants") = variants.into();
    }
    if let Some(lights) = document.lights.to_json() {
        *document.root_extension("KHR_lights_punctual", "lights") = lights;
    }
    if let Some(shapes) = document.shapes.to_json() {
        *document.root_extension("OMI_physics_shape", "shapes") = shapes;
    }
}

/// Adds the members that `into` lacks. Returns the keys on which the two disagree, but for `ignored`.
fn merge(into: &mut JsonMap, from: &JsonMap, ignored: &str) -> Vec<String> {
    let mut conflicts = Vec::new();
    for (key, member) in from {
        match (into.entry(key).or_insert_with(|| member.clone()), member) {
            (Value::Object(known), Value::Object(more)) if key == "extras" || key == "extensions" => {
                conflicts.extend(merge(known, more, ""))
            }
            (known, _) if known != member && key != ignored => conflicts.push(key.clone()),
            _ => {}
        }
    }
    conflicts
}
