//! Static colliders, from `OMI_physics_body` and `OMI_physics_shape`, or from the extras that Pluck writes for
//! engines without those.
//!
//! A file that states anything more with them, such as a trigger or a body that moves, keeps none: a part of
//! its physics would be wrong without the rest. The extensions are then reported as left out.

use std::sync::Arc;

use glam::DVec3;
use pluck_model::component::{Collider, ColliderMesh};
use pluck_model::json;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Gltf;
use super::accessor::Accessor;
use super::schema::GltfJson;

const BODY: &str = "OMI_physics_body";
const SHAPE: &str = "OMI_physics_shape";

enum Shape {
    Plain(Collider),
    /// The convex hull of the mesh with this index.
    Hull(usize),
    Mesh(usize),
}

#[derive(Default)]
pub(super) struct Colliders {
    shapes: Vec<Shape>,
    /// The shape of each of the file's nodes that has one.
    users: FxHashMap<usize, usize>,
}

impl Colliders {
    /// Takes them out of `document`, if all of them are understood.
    pub(super) fn take(document: &mut GltfJson) -> Self {
        let mut colliders = Self::take_extensions(document);
        if crate::is_ours(&document.asset) {
            colliders.take_extras(document);
        }
        colliders
    }

    fn take_extras(&mut self, document: &mut GltfJson) {
        for (index, node) in document.nodes.iter_mut().enumerate() {
            let Ok(collider) = Collider::deserialize(&node.extras["collider"]) else { continue };
            self.users.insert(index, self.shapes.len());
            self.shapes.push(Shape::Plain(collider));
            let others = json::without(&node.extras, &["collider"]);
            node.extras = if others.is_empty() { Value::Null } else { others.into() };
        }
    }

    fn take_extensions(document: &mut GltfJson) -> Self {
        let Some(colliders) = Self::of(document).filter(|found| !found.users.is_empty()) else {
            return Self::default();
        };
        let of_nodes = document.nodes.iter_mut().map(|node| &mut node.extensions);
        for extensions in of_nodes.chain([&mut document.extensions]).filter_map(Value::as_object_mut) {
            extensions.retain(|name, _| name != BODY && name != SHAPE);
        }
        if let Some(required) = document.extensions_required.as_array_mut() {
            required.retain(|name| name != BODY && name != SHAPE);
        }
        colliders
    }

    fn of(document: &GltfJson) -> Option<Self> {
        let shapes: Vec<_> = json::elements(&document.extensions[SHAPE]["shapes"])
            .iter()
            .map(shape_of)
            .collect::<Option<_>>()?;
        let mut users = FxHashMap::default();
        for (index, node) in document.nodes.iter().enumerate() {
            let body = &node.extensions[BODY];
            let is_static = body["motion"].is_null() || body["motion"] == json!({ "type": "static" });
            let is_plain = json::without(body, &["motion", "collider"]).is_empty()
                && json::without(&body["collider"], &["shape"]).is_empty();
            if !(is_static && is_plain && node.extensions[SHAPE].is_null()) {
                return None;
            }
            if let Some(shape) = json::index(&body["collider"]["shape"]) {
                users.insert(index, Some(shape).filter(|&shape| shape < shapes.len())?);
            }
        }
        Some(Self { shapes, users })
    }

    /// The meshes that they are made of.
    pub(super) fn meshes(&self) -> impl Iterator<Item = usize> {
        self.shapes.iter().filter_map(|shape| match *shape {
            Shape::Plain(_) => None,
            Shape::Hull(mesh) | Shape::Mesh(mesh) => Some(mesh),
        })
    }

    /// By the index of their nodes. It is `None` for one whose mesh can't be read.
    pub(super) fn read(&self, file: Gltf) -> FxHashMap<usize, Option<Arc<Collider>>> {
        let read = |shape: &Shape| match *shape {
            Shape::Plain(ref collider) => Some(collider.clone()),
            Shape::Mesh(mesh) => mesh_of(file, mesh).map(Collider::Mesh),
            Shape::Hull(mesh) => mesh_of(file, mesh).map(Collider::Hull),
        };
        let shapes: Vec<_> = self.shapes.iter().map(|shape| read(shape).map(Arc::new)).collect();
        self.users.iter().map(|(&node, &shape)| (node, shapes[shape].clone())).collect()
    }
}

fn shape_of(stated: &Value) -> Option<Shape> {
    let kind = stated["type"].as_str()?;
    let values = &stated[kind];
    let length = |key: &str, usual: f64| {
        values.get(key).map_or(Some(usual), Value::as_f64).filter(|&length| length >= 0.0)
    };
    Some(match kind {
        "box" => {
            let size =
                values.get("size").map_or(Some(DVec3::ONE), |size| serde_json::from_value(size.clone()).ok());
            Shape::Plain(Collider::Box { size: size?.abs() })
        }
        "sphere" => Shape::Plain(Collider::Sphere { radius: length("radius", 0.5)? }),
        // A later draft has a radius for each end, and measures the height in another way.
        "capsule" if json::without(values, &["radius", "height"]).is_empty() => {
            Shape::Plain(Collider::Capsule { radius: length("radius", 0.5)?, height: length("height", 2.0)? })
        }
        "convex" => Shape::Hull(json::index(&values["mesh"])?),
        "trimesh" => Shape::Mesh(json::index(&values["mesh"])?),
        _ => return None,
    })
}

fn mesh_of(file: Gltf, mesh: usize) -> Option<ColliderMesh> {
    let (mut points, mut corners) = (Vec::new(), Vec::new());
    let primitives = &file.document.meshes.get(mesh)?.primitives;
    for primitive in primitives.iter().filter(|own| own.mode.is_none_or(|mode| mode == 4)) {
        let positions = Accessor::new(file, *primitive.attributes.get("POSITION")?, 3).ok()?;
        let indices = primitive.indices.map(|indices| Accessor::new(file, indices, 1)).transpose().ok()?;
        let count = indices.as_ref().map_or(positions.count, |indices| indices.count);
        let index =
            |corner: usize| indices.as_ref().map_or(corner as u32, |indices| indices.get(corner)[0] as u32);
        corners
            .extend((0..count - count % 3).map(|corner| index(corner).saturating_add(points.len() as u32)));
        points.extend((0..positions.count).map(|index| DVec3::from_slice(&positions.get(index)).as_vec3()));
    }
    ColliderMesh::new(points, corners.as_chunks().0.to_vec())
}
