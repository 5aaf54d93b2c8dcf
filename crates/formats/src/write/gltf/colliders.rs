//! Colliders: as static bodies of `OMI_physics_body`, or in a node's extras for an engine that doesn't read that.

use std::borrow::Cow;

use glam::{DAffine3, DVec3};
use pluck_model::asset::Array;
use pluck_model::component::{Collider, ColliderMesh};
use pluck_model::geometry::scales_of;
use pluck_model::model::Model;
use serde_json::{Value, json};

use super::buffers::Usage;
use super::document::GltfDocument;
use super::rounding::Rounding;
use crate::write::ExportOptions;

pub(super) fn add(
    collider: &Collider,
    node: &mut Value,
    options: &ExportOptions,
    document: &mut GltfDocument,
) {
    if !options.allows("OMI_physics_body") {
        if !node["extras"].is_object() {
            node["extras"] = json!({});
        }
        node["extras"]["collider"] = json!(collider);
        return;
    }
    let (kind, values) = match collider {
        Collider::Box { size } => ("box", json!({ "size": size })),
        Collider::Sphere { radius } => ("sphere", json!({ "radius": radius })),
        Collider::Capsule { radius, height } => ("capsule", json!({ "radius": radius, "height": height })),
        Collider::Hull(mesh) => ("convex", json!({ "mesh": add_mesh(mesh, document) })),
        Collider::Mesh(mesh) => ("trimesh", json!({ "mesh": add_mesh(mesh, document) })),
    };
    let shape = document.shapes.index_of(json!({ "type": kind, kind: values }));
    node["extensions"]["OMI_physics_body"] =
        json!({ "motion": { "type": "static" }, "collider": { "shape": shape } });
}

/// No node has it as its mesh, so a program that knows no colliders shows nothing of it.
fn add_mesh(mesh: &ColliderMesh, document: &mut GltfDocument) -> usize {
    let points = Array::of_vectors::<3>(mesh.points().iter().copied());
    let positions = document.accessors.add(&points, Usage::Positions, Rounding::None);
    let indices =
        document.accessors.add_indices(mesh.triangles().as_flattened(), points.len(), Usage::Triangles);
    *document.collider_meshes.entry([positions, indices]).or_insert_with(|| {
        let primitive = json!({ "attributes": { "POSITION": positions }, "indices": indices });
        document.meshes.push(&json!({ "name": "Collider", "primitives": [primitive] }))
    })
}

/// Physics engines want shapes at their true size, and not under a scale.
pub(crate) fn unscale_colliders(model: &mut Cow<Model>) {
    if !model.has::<Collider>() {
        return;
    }
    let (worlds, nodes) = (model.world_transforms(), &mut model.to_mut().nodes);
    for (index, world) in worlds.iter().enumerate() {
        let has_children = nodes.get(index + 1).is_some_and(|next| next.parent == Some(index));
        let node = &mut nodes[index];
        let scale = scales_of(&world.matrix3);
        let is_scaled = scale.min_element() > 0.0 && !scale.abs_diff_eq(DVec3::ONE, 1e-9);
        if let Some(collider) =
            node.components.get::<Collider>().filter(|_| is_scaled && !has_children && node.shape.is_none())
        {
            node.components.insert(collider.scaled(scale));
            node.local *= DAffine3::from_scale(scale.recip());
        }
    }
}
