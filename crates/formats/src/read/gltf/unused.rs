//! Reports the cameras, lights and images that nothing in a file uses, since the scene won't have them.

use pluck_model::json;
use rustc_hash::FxHashSet;

use super::Gltf;
use super::buffers::is_data;
use crate::read::lookup::Lookup;

/// `used_images` are those that a material of the scene has.
pub(super) fn losses(file: Gltf, used_images: &FxHashSet<usize>, lookup: &mut Lookup) -> Vec<String> {
    let document = file.document;
    for (index, image) in json::elements(&document.images).iter().enumerate() {
        if let Some(uri) = image["uri"].as_str().filter(|uri| !used_images.contains(&index) && !is_data(uri))
        {
            lookup.note_unused(uri, None);
        }
    }
    let used_cameras = document.nodes.iter().filter_map(|node| node.camera).collect();
    let used_lights = document.nodes.iter().filter_map(super::components::light_index).collect();
    let lists = [
        ("cameras", &document.cameras, &used_cameras),
        ("lights", &document.extensions["KHR_lights_punctual"]["lights"], &used_lights),
        ("images", &document.images, used_images),
    ];
    let mut losses = Vec::new();
    for (things, list, used) in lists {
        let count = (0..json::elements(list).len()).filter(|index| !used.contains(index)).count();
        if count > 0 {
            losses.push(format!("{things} that nothing uses are left out ({count})"));
        }
    }
    losses
}
