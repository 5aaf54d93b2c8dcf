//! Reports what a file has and nothing in it uses, since the scene won't have them.

use pluck_model::json;
use rustc_hash::FxHashSet;

use super::Gltf;
use super::animations::Channels;
use super::buffers::is_data;
use super::colliders::Colliders;
use super::materials::Materials;
use super::nodes::Hierarchy;

pub(super) fn losses(
    file: Gltf,
    hierarchy: &Hierarchy,
    channels: &Channels,
    colliders: &Colliders,
    materials: &mut Materials,
) -> Vec<String> {
    let (document, used_images) = (file.document, &materials.maps.used_images);
    for (index, image) in json::elements(&document.images).iter().enumerate() {
        if let Some(uri) = image["uri"].as_str().filter(|uri| !used_images.contains(&index) && !is_data(uri))
        {
            materials.maps.textures.lookup.note_unused(uri, None);
        }
    }
    let used_cameras = document.nodes.iter().filter_map(|node| node.camera).collect();
    let used_lights = document.nodes.iter().filter_map(super::components::light_index).collect();
    let used_meshes: FxHashSet<_> =
        hierarchy.placed.iter().filter_map(|placed| placed.mesh).chain(colliders.meshes()).collect();
    let unused =
        |count: usize, used: &FxHashSet<usize>| (0..count).filter(|index| !used.contains(index)).count();
    let lights = json::elements(&document.extensions["KHR_lights_punctual"]["lights"]);
    let counts = [
        ("animation channels that change nothing that Pluck knows", channels.without_target),
        ("materials that nothing uses", materials.made.iter().filter(|made| made.is_none()).count()),
        ("meshes that no node uses", unused(document.meshes.len(), &used_meshes)),
        ("cameras that nothing uses", unused(json::elements(&document.cameras).len(), &used_cameras)),
        ("lights that nothing uses", unused(lights.len(), &used_lights)),
        ("images that nothing uses", unused(json::elements(&document.images).len(), used_images)),
    ];
    let lost = counts.into_iter().filter(|&(_, count)| count > 0);
    lost.map(|(things, count)| format!("{things} are left out ({count})")).collect()
}
