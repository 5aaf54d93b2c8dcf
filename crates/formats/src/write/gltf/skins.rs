//! Skins. Their joints must all be in the file, in one tree and in the scene of their mesh.

use pluck_model::asset::{Array, Attribute};
use pluck_model::component::Skin;
use serde_json::Value;

use super::buffers::Usage;
use super::document::GltfDocument;
use super::layout::{Layout, Role};
use super::rounding::Rounding;

/// The skin of an entry and the entries of its joints, if it can be written.
fn usable<'a>(layout: &Layout<'a>, entry: usize) -> Option<(&'a Skin, Vec<usize>)> {
    let skin = layout.entries[entry].node.components.get::<Skin>()?;
    Attribute::find(&layout.entries[entry].shape?.mesh.at_rest().data().attributes, "JOINTS_0")?;
    let joints: Vec<_> =
        skin.joints.iter().map(|id| layout.places.get(id).copied()).collect::<Option<_>>()?;
    let scene_of = |entry: usize| {
        let mut above = std::iter::successors(Some(entry), |&entry| layout.entries[entry].parent);
        above.find(|&entry| layout.roles[entry] == Role::OtherScene)
    };
    // Another scene may share the default scene's joints.
    let is_in_reach = |&joint: &usize| {
        layout.node(joint).is_some() && (scene_of(joint).is_none() || scene_of(entry).is_some())
    };
    (!joints.is_empty() && joints.iter().all(is_in_reach)).then_some((skin, joints))
}

pub(super) fn is_written(layout: &Layout, entry: usize) -> bool {
    usable(layout, entry).is_some()
}

/// For each skin, the lowest entry that contains all its joints in the file, if any does.
pub(super) fn common_roots(layout: &Layout) -> impl Iterator<Item = Option<usize>> {
    (0..layout.entries.len())
        .filter_map(|entry| usable(layout, entry))
        .map(|(_, joints)| common_root(layout, &joints))
}

fn common_root(layout: &Layout, joints: &[usize]) -> Option<usize> {
    // In hierarchy order, what contains the first and the last contains all.
    let (first, last) = (*joints.iter().min()?, *joints.iter().max()?);
    let top = layout.lineage(first).last()?;
    layout.lineage(last).find(|&entry| entry <= first).filter(|&entry| entry >= top)
}

/// Returns the index of the entry's skin.
pub(super) fn add(layout: &Layout, entry: usize, document: &mut GltfDocument) -> Option<usize> {
    let (skin, joints) = usable(layout, entry)?;
    let mut json = Value::from(skin.json.clone());
    json["joints"] = joints.iter().filter_map(|&joint| layout.node(joint)).collect();

    let mut matrices = Vec::with_capacity(16 * joints.len());
    for (number, &joint) in joints.iter().enumerate() {
        let matrix = layout.placements[joint].remainder * skin.inverse_bind(number);
        matrices.extend(glam::DMat4::from(matrix).as_mat4().to_cols_array());
    }
    json["inverseBindMatrices"] =
        document.accessors.add(&Array::of_floats(16, matrices), Usage::Other, Rounding::None).into();

    let skeleton = skin.skeleton.and_then(|id| layout.places.get(&id).copied());
    let holds_all = |&skeleton: &usize| {
        common_root(layout, &joints).is_some_and(|root| layout.lineage(root).any(|above| above == skeleton))
    };
    if let Some(node) = skeleton.filter(holds_all).and_then(|skeleton| layout.node(skeleton)) {
        json["skeleton"] = node.into();
    }
    Some(document.skins.index_of(json))
}
