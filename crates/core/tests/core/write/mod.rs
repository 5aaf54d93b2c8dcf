//! Saving and exporting.

mod atomic;
mod glb;
mod incremental;
mod obj;
mod originals;
mod plain_meshes;
mod ply;
mod printing;
mod project;
pub mod random;
mod side_files;

use std::path::Path;
use std::sync::Arc;

use pluck_core::asset::{Material, Shape};
use pluck_core::camera::UpAxis;
use pluck_core::format::{self, ErrorKind, Progress};
use pluck_core::glam::DAffine3;
use pluck_core::model::{Model, Node};
use pluck_core::ops::Solid;

use crate::files::*;
use crate::models::*;
use crate::scenes::solid;

/// The volume that the faces enclose: negative if they look inward.
pub fn volume(shape: &Shape, world: &DAffine3) -> f64 {
    let cones = (0..shape.mesh.triangle_count()).map(|triangle| {
        let [a, b, c] = shape.mesh.primitive_positions(triangle).map(|corner| world.transform_point3(corner));
        a.dot(b.cross(c)) / 6.0
    });
    cones.sum()
}

/// A cube for each material.
pub fn cubes_in(materials: impl IntoIterator<Item = Material>) -> Model {
    let cube = |material| Shape::new(solid(Solid::Cube).mesh, [Arc::new(material)]);
    Model::of(materials.into_iter().map(|material| Node::new("Cube", None, Some(cube(material)))).collect())
}

/// The indices of the nodes that an export holds.
fn visible(model: &Model) -> Vec<usize> {
    let is_shown = |&node: &usize| {
        std::iter::successors(Some(node), |&node| model.nodes[node].parent)
            .all(|node| !model.nodes[node].hidden)
    };
    (0..model.nodes.len()).filter(is_shown).collect()
}

/// Each visible object of `model`, with the one that stands for it in its export `back`.
fn counterparts(model: &Model, back: &Model) -> Vec<(usize, usize)> {
    let objects = |model: &Model| {
        Vec::from_iter(visible(model).into_iter().filter(|&n| model.nodes[n].shape.is_some()))
    };
    assert_eq!(objects(model).len(), objects(back).len());
    objects(model).into_iter().zip(objects(back)).collect()
}

#[test]
fn the_ending_chooses_the_format_in_any_case() {
    let (folder, model) = (Folder::new(), cubes_in([Material::named("Oak")]));
    for (name, start) in [("a.PLUCK", "PK"), ("a.Obj", "# Exported"), ("a.GLB", "glTF")] {
        folder.save(&model, name);
        assert!(std::fs::read(folder.path(name)).unwrap().starts_with(start.as_bytes()));
    }
    for name in ["a.fbx", "a"] {
        let error = try_save(&model, &folder.path(name)).unwrap_err();
        assert_eq!(error.kind, ErrorKind::Unsupported);
        assert!(error.message.contains(".pluck, .glb, .gltf"));
    }
}

#[test]
fn an_export_of_nothing_or_of_unusable_coordinates_is_refused() {
    let folder = Folder::new();
    let (mut hidden, mut far) = (cubes_in([Material::named("")]), cubes_in([Material::named("")]));
    hidden.nodes[0].hidden = true;
    far.nodes[0].local.translation.x = f64::INFINITY;
    for (model, cause) in [(hidden, "no visible geometry"), (far, "Cube lies more than")] {
        for name in ["a.obj", "a.glb"] {
            let error = try_save(&model, &folder.path(name)).unwrap_err();
            assert!(error.message.contains(cause), "{error}");
        }
    }
    assert!(file_names(folder.top()).is_empty());
}

#[test]
fn a_deep_hierarchy_survives_every_format() {
    const DEPTH: usize = 30_000;
    let nested =
        |depth: usize| Node::new("n", depth.checked_sub(1), (depth == DEPTH).then(|| solid(Solid::Cube)));
    let model = Model::of((0..=DEPTH).map(nested).collect());
    for (name, added_root) in [("a.pluck", 0), ("a.obj", 1), ("a.glb", 1)] {
        let back = round_trip(&model, name);
        assert_eq!(back.path(back.nodes.len() - 1).len(), DEPTH + 1 + added_root, "{name}");
    }
}
