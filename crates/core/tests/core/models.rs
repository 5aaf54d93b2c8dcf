//! Looking into models.

use std::sync::Arc;

use pluck_core::asset::{Image, MapSlot, Material, MeshData, Shape, TextureMap};
use pluck_core::glam::{DAffine3, DVec3};
use pluck_core::model::{Model, Node};

pub fn with_color_map(name: &str, path: &str, image: impl Into<Option<Arc<Image>>>) -> Material {
    Material { maps: vec![TextureMap::new(MapSlot::Color, path, image.into())], ..Material::named(name) }
}

#[track_caller]
pub fn node<'a>(model: &'a Model, name: &str) -> &'a Node {
    let found = model.nodes.iter().find(|node| *node.name == *name);
    found.unwrap_or_else(|| panic!("no {name} in {:?}", outline(model)))
}

#[track_caller]
pub fn shape<'a>(model: &'a Model, name: &str) -> &'a Shape {
    node(model, name).shape.as_ref().unwrap()
}

#[track_caller]
pub fn shape_of(model: &Model, node: usize) -> &Shape {
    model.nodes[node].shape.as_ref().unwrap()
}

pub fn shapes(model: &Model) -> impl Iterator<Item = &Shape> {
    model.nodes.iter().filter_map(|node| node.shape.as_ref())
}

/// Each shape, with its transform to the world.
pub fn placed_shapes(model: &Model) -> impl Iterator<Item = (&Shape, DAffine3)> {
    let placed = model.nodes.iter().zip(model.world_transforms());
    placed.filter_map(|(node, world)| Some((node.shape.as_ref()?, world)))
}

pub fn first_shape(model: &Model) -> &Shape {
    shapes(model).next().unwrap()
}

pub fn first_mesh(model: &Model) -> &MeshData {
    first_shape(model).mesh.data()
}

pub fn triangles(model: &Model) -> u32 {
    shapes(model).map(|shape| shape.mesh.triangle_count()).sum()
}

/// The corners of all primitives, in the world.
pub fn corners_of(shape: &Shape, world: DAffine3) -> impl Iterator<Item = DVec3> {
    let local = (0..shape.mesh.primitive_count()).flat_map(|index| shape.mesh.primitive_positions(index));
    local.map(move |corner| world.transform_point3(corner))
}

/// Each node below the root as `Group/Object`, followed by `:` and its triangles if it has a shape.
pub fn outline(model: &Model) -> Vec<String> {
    let describe = |node: usize| {
        let count = model.nodes[node].shape.as_ref().map(|shape| format!(":{}", shape.mesh.triangle_count()));
        model.path(node)[1..].join("/") + &count.unwrap_or_default()
    };
    (1..model.nodes.len()).map(describe).collect()
}
