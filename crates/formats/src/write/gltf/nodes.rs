//! Nodes and scenes, with their cameras, lights and colliders.

use pluck_model::asset::Owner;
use pluck_model::component::{
    Animation, Collider, GltfNode, Light, MorphWeights, NodeTrs, OtherScene, Properties, SceneCamera,
};
use serde_json::{Value, json};

use super::animations::keyframes_digest;
use super::document::GltfDocument;
use super::layout::{Layout, Role};
use super::meshes::WrittenMesh;
use super::{colliders, instances, skins};
use crate::material::gltf::Target;
use crate::output::Job;

const VISIBILITY: &str = "KHR_node_visibility";

pub(super) fn add(
    layout: &Layout,
    meshes: &[Option<WrittenMesh>],
    document: &mut GltfDocument,
    job: &mut Job,
) {
    let (mut roots, mut children) = (Vec::new(), vec![Vec::new(); layout.entries.len()]);
    for (entry, node) in (0..layout.entries.len()).filter_map(|entry| Some((entry, layout.node(entry)?))) {
        let parent = layout.entries[entry].parent.filter(|&parent| layout.roles[parent] != Role::FileRoot);
        parent.map_or(&mut roots, |parent| &mut children[parent]).push(node);
    }
    for (entry, index) in (0..layout.entries.len()).filter_map(|entry| Some((entry, layout.node(entry)?))) {
        let mut node = json!({ "name": layout.entries[entry].node.name });
        add_transform(&mut node, &layout.placements[entry].trs);
        if let Some(mesh) = meshes[entry] {
            node["mesh"] = mesh.index.into();
        }
        if !children[entry].is_empty() {
            node["children"] = json!(children[entry]);
        }
        if !layout.entries[entry].node.components.is_empty() {
            add_components(layout, entry, index, meshes[entry], &mut node, document);
            if let Some(collider) = layout.entries[entry].node.components.get::<Collider>() {
                colliders::add(collider, &mut node, &job.options, document);
            }
            document.packets.number(&mut node);
        }
        document.nodes.push(&node);
    }
    if skins::common_roots(layout).any(|root| root.is_none()) {
        job.remark("the joints of a skin must have one root, so a node is put round the scene");
        roots = vec![document.nodes.push(&json!({ "name": "Scene", "children": roots }))];
    }
    add_scenes(layout, roots, &children, document, job);
    if let Some(center) = layout.rtc_center {
        *document.root_extension("CESIUM_RTC", "center") = json!(center);
    }
}

/// Numbers are spelled in full, so that a reader with doubles gets the same values.
fn add_transform(node: &mut Value, trs: &NodeTrs) {
    if trs.translation != NodeTrs::IDENTITY.translation {
        node["translation"] = json!(trs.translation);
    }
    if trs.rotation != NodeTrs::IDENTITY.rotation {
        let is_unit = (trs.rotation.length() - 1.0).abs() < 1e-6
            && trs.rotation.to_array().iter().all(|part| part.abs() <= 1.0);
        node["rotation"] = json!(if is_unit { trs.rotation } else { trs.unit_rotation() });
    }
    if trs.scale != NodeTrs::IDENTITY.scale {
        node["scale"] = json!(trs.scale);
    }
}

fn add_scenes(
    layout: &Layout,
    roots: Vec<usize>,
    children: &[Vec<usize>],
    document: &mut GltfDocument,
    job: &mut Job,
) {
    let scene = |mut json: Value, roots: Vec<usize>| {
        if !roots.is_empty() {
            json["nodes"] = roots.into();
        }
        json
    };
    let has_wrapper =
        document.nodes.count > layout.roles.iter().filter(|role| matches!(role, Role::Node(_))).count();
    document.scenes.push(scene(json!({}), roots));
    let other_scenes =
        layout.entries.iter().enumerate().filter(|&(index, _)| layout.roles[index] == Role::OtherScene);
    for (index, entry) in other_scenes {
        let Some(OtherScene { json: Some(members), shared }) = entry.node.components.get() else { continue };
        let shared = shared.iter().filter_map(|id| layout.places.get(id).copied());
        let (still_roots, nested): (Vec<_>, Vec<_>) =
            shared.partition(|&root| !has_wrapper && layout.lineage(root).count() == 1);
        if let Some(&first) = nested.first() {
            let (scene, name) = (&entry.node.name, &layout.entries[first].node.name);
            job.note(format!(
                "scenes can share only top-level nodes, so {scene} loses {name}, which is now in a group"
            ));
        }
        let still_roots = still_roots.into_iter();
        let mut roots: Vec<_> =
            still_roots.filter_map(|root| layout.node(root)).chain(children[index].iter().copied()).collect();
        roots.sort();
        roots.dedup();
        let mut json = Value::from(members.clone());
        json["name"] = json!(entry.node.name);
        document.scenes.push(scene(json, roots));
    }
}

/// `index` is that of the entry's node.
fn add_components(
    layout: &Layout,
    entry: usize,
    index: usize,
    mesh: Option<WrittenMesh>,
    node: &mut Value,
    document: &mut GltfDocument,
) {
    let stated = layout.entries[entry].node;
    let components = &stated.components;
    let animation = components.get::<Animation>();
    let channels = animation.map_or(&[][..], |animation| &animation.channels);
    let morph_targets = mesh.map_or(0, |mesh| mesh.morph_targets);

    if let Some(details) = components.get::<GltfNode>() {
        for (name, extension) in &details.extensions {
            node["extensions"][name] = extension.clone();
        }
    }
    let is_switched_off = stated.hidden && components.is_hidden_by_file();
    if is_switched_off || channels.iter().any(|channel| channel.property.contains(VISIBILITY)) {
        node["extensions"][VISIBILITY] = json!({ "visible": !is_switched_off });
    }
    if let Some(properties) = components.get::<Properties>() {
        node["extras"] = properties.0.clone();
    }
    if let Some(weights) = components
        .get::<MorphWeights>()
        .filter(|weights| morph_targets > 0 && weights.node.len() == morph_targets)
    {
        node["weights"] = json!(weights.node);
    }
    if let Some(skin) = skins::add(layout, entry, document) {
        node["skin"] = skin.into();
    }
    if let Some(instances) = instances::add(layout, entry, document) {
        node["extensions"]["EXT_mesh_gpu_instancing"] = instances;
    }
    if let Some(animation) = animation {
        document.clips.add_for_node(animation, index, &layout.placements[entry], morph_targets);
    }
    if let Some(camera) = components.get::<SceneCamera>() {
        let digest = keyframes_digest(channels, Owner::Camera);
        let index = document.cameras.index_of_animated(camera.clone().into(), digest);
        document.clips.add(channels, Target { owner: Owner::Camera, index });
        node["camera"] = index.into();
    }
    if let Some(light) = components.get::<Light>() {
        let digest = keyframes_digest(channels, Owner::Light);
        let index = document.lights.index_of_animated(light.clone().into(), digest);
        document.clips.add(channels, Target { owner: Owner::Light, index });
        node["extensions"]["KHR_lights_punctual"] = json!({ "light": index });
    }
}
