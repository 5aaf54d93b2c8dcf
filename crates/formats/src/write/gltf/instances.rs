//! Gathers the children that were instances into `EXT_mesh_gpu_instancing` again. One that has been
//! renamed, reshaped or given anything of its own stays a node.

use glam::DAffine3;
use pluck_model::asset::Array;
use pluck_model::component::{
    Component, CustomAttribute, GltfNode, Instancing, MorphWeights, NodeTrs, Properties,
};
use pluck_model::json;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::buffers::Usage;
use super::document::GltfDocument;
use super::layout::Layout;
use super::rounding::Rounding;
use crate::write::export::Entry;

/// The instances of each entry that has some.
pub(super) fn find(layout: &Layout) -> FxHashMap<usize, Vec<usize>> {
    let mut found = FxHashMap::<usize, Vec<usize>>::default();
    for (index, entry) in layout.entries.iter().enumerate() {
        let Some(owner) = entry.parent.filter(|&parent| layout.entries[parent].shape.is_none()) else {
            continue;
        };
        let Some(instancing) = instancing_of(&layout.entries[owner]) else { continue };
        let has_children = layout.entries.get(index + 1).is_some_and(|next| next.parent == Some(index));
        if has_children
            || layout.placements[index].baked != DAffine3::IDENTITY
            || !is_plain(entry, instancing)
        {
            continue;
        }
        let instances = found.entry(owner).or_default();
        let first = instances.first().map_or(entry, |&first| &layout.entries[first]);
        if first.shape == entry.shape
            && first.node.components.get::<MorphWeights>() == entry.node.components.get()
        {
            instances.push(index);
        }
    }
    found
}

fn instancing_of<'a>(entry: &Entry<'a>) -> Option<&'a Instancing> {
    entry.node.components.get::<GltfNode>()?.instancing.as_ref()
}

fn is_plain(entry: &Entry, Instancing { stem, attributes }: &Instancing) -> bool {
    let components = &entry.node.components;
    let number = entry.node.name.strip_prefix(stem.as_str()).and_then(|rest| rest.strip_prefix(' '));
    let property_count = components.get::<Properties>().map_or(0, |properties| properties.iter().count());
    entry.shape.is_some()
        && number.is_some_and(|number| number.parse::<u32>().is_ok())
        && components.keys().all(|key| key == Properties::KEY || key == MorphWeights::KEY)
        && property_count == attributes.len()
        && attributes.iter().all(|attribute| value_of(entry, attribute).is_some())
}

fn value_of(entry: &Entry, attribute: &CustomAttribute) -> Option<Vec<f32>> {
    let value = entry.node.components.get::<Properties>()?.get(&attribute.name)?;
    let parts = if value.is_array() { json::elements(value) } else { std::slice::from_ref(value) };
    let numbers: Vec<_> = parts.iter().map(json::number).collect::<Option<_>>()?;
    ((1..=4).contains(&attribute.width) && numbers.len() == attribute.width).then_some(numbers)
}

/// The extension's JSON for an entry that has instances.
pub(super) fn add(layout: &Layout, owner: usize, document: &mut GltfDocument) -> Option<Value> {
    let (instances, instancing) = (layout.instances.get(&owner)?, instancing_of(&layout.entries[owner])?);
    let mut attributes = json!({});
    let mut add = |name: &str, array: Array| {
        attributes[name] = document.accessors.add(&array, Usage::Other, Rounding::None).into();
    };
    let transforms = || instances.iter().map(|&instance| &layout.placements[instance].trs);
    add("TRANSLATION", Array::of_vectors::<3>(transforms().map(|trs| trs.translation.as_vec3())));
    if transforms().any(|trs| trs.rotation != NodeTrs::IDENTITY.rotation) {
        add("ROTATION", Array::of_vectors::<4>(transforms().map(|trs| trs.rotation.as_quat())));
    }
    if transforms().any(|trs| trs.scale != NodeTrs::IDENTITY.scale) {
        add("SCALE", Array::of_vectors::<3>(transforms().map(|trs| trs.scale.as_vec3())));
    }
    for attribute in &instancing.attributes {
        let values =
            instances.iter().filter_map(|&instance| value_of(&layout.entries[instance], attribute)).flatten();
        let mut array = Array::of_floats(attribute.width, values.collect());
        if array.fits(attribute.storage) {
            array.storage = attribute.storage;
        }
        add(&attribute.name, array);
    }
    Some(json!({ "attributes": attributes }))
}
