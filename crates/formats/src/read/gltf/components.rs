//! Gives nodes their cameras, lights, skins, keyframes, properties and all else that the file says.

use std::sync::Arc;

use glam::DVec3;
use pluck_model::asset::{Array, MeshData, Owner};
use pluck_model::component::{
    Animation, GltfFile, GltfNode, Light, MorphWeights, NodeTrs, Properties, SceneCamera, Skin,
};
use pluck_model::json::{self, JsonMap};
use pluck_model::model::{Node, ProblemKind};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::accessor::Accessor;
use super::animations::Channels;
use super::colliders::Colliders;
use super::meshes::BuiltMesh;
use super::nodes::{self, Hierarchy, Placed};
use super::{Gltf, extensions, materials, schema};
use crate::read::problems::Problems;
use crate::read::{number, rigging};

pub(super) fn attach(
    file: Gltf,
    hierarchy: &mut Hierarchy,
    meshes: &[Option<BuiltMesh>],
    channels: &Channels,
    colliders: &Colliders,
    problems: &mut Problems,
) {
    let (mut skins, colliders) = (FxHashMap::default(), colliders.read(file));
    for (place, placed) in hierarchy.placed.iter_mut().enumerate() {
        let mut report =
            |message: &str| problems.note(ProblemKind::Malformed, file.source.path, Some(place), message);
        let Some(index) = placed.stated else {
            add_morph_weights(file, placed, &[]);
            continue;
        };
        let stated = &file.document.nodes[index];
        let mesh = stated.mesh.and_then(|mesh| meshes.get(mesh)?.as_ref());
        add_details(file, stated, placed, mesh);
        add_morph_weights(file, placed, &stated.weights);
        add_animation(stated, index, channels, &mut placed.node);
        let components = &mut placed.node.components;
        if !stated.extras.is_null() {
            components.insert(Properties(stated.extras.clone()));
        }
        match colliders.get(&index) {
            Some(Some(collider)) => components.insert_shared(collider.clone()),
            Some(None) => report("a collider is left out, since its mesh has no triangles that can be read"),
            None => {}
        }
        match stated.camera.map(|camera| &file.document.cameras[camera]) {
            Some(camera) if camera.is_object() => components.insert(SceneCamera::from(camera.clone())),
            Some(_) => report("a node names a camera that doesn't exist"),
            None => {}
        }
        let lights = &file.document.extensions["KHR_lights_punctual"]["lights"];
        match light_index(stated).map(|light| &lights[light]) {
            Some(light) if light.is_object() => components.insert(Light::from(light.clone())),
            Some(_) => report("a node names a light that doesn't exist"),
            None => {}
        }
        if let Some(skin) = stated.skin.filter(|_| mesh.is_some() && placed.mesh.is_some()) {
            match skins.entry(skin).or_insert_with(|| read_skin(file, skin, &hierarchy.places)) {
                Ok(skin) => components.insert_shared(Arc::clone(skin)),
                Err(cause) => report(&format!("a skin is left out: {cause}")),
            }
        }
    }
}

pub(super) fn light_index(node: &schema::Node) -> Option<usize> {
    json::index(&node.extensions["KHR_lights_punctual"]["light"])
}

fn add_details(file: Gltf, stated: &schema::Node, placed: &mut Placed, built: Option<&BuiltMesh>) {
    let mut details = GltfNode {
        extensions: extensions::unread(&stated.extensions),
        is_switched_off: stated.extensions["KHR_node_visibility"]["visible"] == false,
        instancing: placed.instancing.take().map(|instancing| *instancing),
        ..GltfNode::default()
    };
    if let Some((built, mesh)) = built.zip(stated.mesh) {
        let mesh = &file.document.meshes[mesh];
        details.mesh = extensions::carried(&mesh.extensions, &mesh.extras);
        if let Some(name) = mesh.name.as_deref().filter(|&name| *name != *placed.node.name) {
            details.mesh.insert("name".into(), name.into());
        }
        details.primitives = built.primitive_json.clone();
    }
    placed.node.hidden = details.is_switched_off;
    if details != GltfNode::default() {
        placed.node.components.insert(details);
    }
}

fn add_morph_weights(file: Gltf, placed: &mut Placed, own: &[f32]) {
    let Some(mesh) = placed.mesh.map(|mesh| &file.document.meshes[mesh]) else { return };
    let usable = |weights: &[f32]| weights.iter().map(|&weight| number::finite(weight.into())).collect();
    if !mesh.weights.is_empty() || !own.is_empty() {
        placed.node.components.insert(MorphWeights { mesh: usable(&mesh.weights), node: usable(own) });
    }
}

fn add_animation(stated: &schema::Node, index: usize, channels: &Channels, node: &mut Node) {
    let owners = [
        (Owner::Node, Some(index)),
        (Owner::Camera, stated.camera),
        (Owner::Light, light_index(stated)),
        (Owner::Mesh, stated.mesh),
    ];
    let mut own = Vec::new();
    for (owner, index) in owners {
        own.extend_from_slice(index.map_or(&[], |index| channels.of(owner, index)));
    }
    if own.is_empty() {
        return;
    }
    own.sort_by_key(|channel| channel.clip.index);
    let as_stated = Some(nodes::trs_of(stated)).filter(|trs| trs.affine() == node.local);
    let rest =
        as_stated.or_else(|| NodeTrs::of(&node.local, None, f64::INFINITY)).unwrap_or(NodeTrs::IDENTITY);
    if as_stated.is_some() {
        node.local = rest.unflattened();
    }
    node.components.insert(Animation { rest, channels: own });
}

fn read_skin(file: Gltf, index: usize, places: &[Option<usize>]) -> Result<Arc<Skin>, &'static str> {
    let stated = &file.document.skins[index];
    let id_of = |node: &Value| Some(rigging::id_of((*places.get(json::index(node)?)?)?));
    let joints: Option<Vec<_>> = json::elements(&stated["joints"]).iter().map(id_of).collect();
    let joints =
        joints.filter(|joints| !joints.is_empty()).ok_or("it, or one of its joints, doesn't exist")?;
    let inverse_binds = match json::index(&stated["inverseBindMatrices"]) {
        Some(accessor) => Accessor::matrices(file, accessor, joints.len())?,
        None => Array::of_floats(16, Vec::new()),
    };
    Ok(Arc::new(Skin {
        joints,
        inverse_binds: Arc::new(inverse_binds),
        skeleton: id_of(&stated["skeleton"]),
        json: extensions::carried_without(stated, &["joints", "inverseBindMatrices", "skeleton"]),
    }))
}

/// Gives the file's root what the file says of itself.
pub(super) fn describe_file(file: Gltf, root: &mut Node) {
    let document = file.document;
    let center = serde_json::from_value::<DVec3>(document.extensions["CESIUM_RTC"]["center"].clone()).ok();
    let center = center.filter(|center| center.abs().max_element() <= MeshData::MAX_COORDINATE);
    root.local.translation = center.unwrap_or_default();
    let scene = nodes::default_scene(file)
        .map(|scene| extensions::carried_without(&document.scenes[scene], &["nodes"]));
    let required = json::elements(&document.extensions_required).iter().filter_map(Value::as_str);
    root.components.insert(GltfFile {
        asset: asset_json(&document.asset),
        root: extensions::carried(&document.extensions, &document.extras),
        scene: scene.unwrap_or_default(),
        variants: materials::variants(file),
        required: required.map(str::to_owned).collect(),
        has_rtc: center.is_some(),
        losses: Vec::new(),
    });
}

/// Without what every export states afresh, such as the marks by which a reload knows it.
fn asset_json(asset: &Value) -> JsonMap {
    let mut members = json::without(asset, &["version", "minVersion", "generator"]);
    if let Some(Value::Object(extras)) = members.get_mut("extras").filter(|_| crate::is_ours(asset)) {
        extras.remove("marks");
        if extras.is_empty() {
            members.remove("extras");
        }
    }
    members
}
