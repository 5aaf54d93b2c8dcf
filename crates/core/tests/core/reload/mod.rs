//! Reloading a source that has changed.

mod edits;
mod exports;
mod matching;

use std::path::Path;
use std::sync::Arc;

use pluck_core::asset::{Material, Shape};
use pluck_core::glam::{DAffine3, DVec3};
use pluck_core::model::{Model, Node, Source};
use pluck_core::ops::{self, Solid};

use crate::files::*;
use crate::models::*;
use crate::scenes::solid;

fn shift(x: f64, y: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::new(x, y, 0.0))
}

/// A solid with its place in its coordinates, as OBJ has it.
fn at(kind: Solid, x: f64) -> Shape {
    sized(kind, x, 1.0)
}

fn sized(kind: Solid, x: f64, size: f64) -> Shape {
    ops::join(&[(solid(kind), shift(x, 0.0) * DAffine3::from_scale(DVec3::splat(size)))]).unwrap()
}

fn with_material(shape: Shape, material: Material) -> Shape {
    Shape::new(shape.mesh, [Arc::new(material)])
}

/// A file's nodes under its root. A `/` in a name puts the object in a group.
fn file(objects: &[(&str, Shape)]) -> Model {
    let mut nodes = vec![Node::new("room.obj", None, None)];
    for (path, shape) in objects {
        let (group, name) = path.split_once('/').unwrap_or(("room.obj", path));
        let parent = nodes.iter().position(|node| &*node.name == group).unwrap_or_else(|| {
            nodes.push(Node::new(group, Some(0), None));
            nodes.len() - 1
        });
        let copy = pluck_core::asset::Mesh::new(shape.mesh.data().clone()).unwrap();
        let materials = shape.materials.iter().map(|material| Arc::new(Material::clone(material)));
        nodes.push(Node::new(name, Some(parent), Some(Shape::new(Arc::new(copy), materials))));
    }
    imported(Model::of(nodes))
}

fn source(scene: &Model) -> &Arc<Source> {
    scene.nodes.iter().find_map(|node| node.origin.as_ref()).unwrap().source()
}

/// A reload, with the names of the objects in its list of changes.
pub struct Reloaded {
    pub model: Model,
    pub kept: Vec<Option<usize>>,
    pub doubtful: Vec<String>,
    pub added: Vec<String>,
    pub removed: Vec<String>,
    /// In anything but their names and their groups.
    pub changed: Vec<String>,
}

impl Reloaded {
    pub fn merged(&self) -> pluck_core::model::Reloaded {
        pluck_core::model::Reloaded {
            model: self.model.clone(),
            kept: self.kept.clone(),
            doubtful: Vec::new(),
        }
    }
}

pub fn with_changes(scene: &Model, source: &Arc<Source>, fresh: Model) -> Reloaded {
    let pluck_core::model::Reloaded { model, kept, doubtful } =
        pluck_core::compare::reload(scene, source, fresh);
    let options = pluck_core::findings::DiffOptions::of_reload(&kept);
    let diff =
        pluck_core::findings::Diff::between([scene.clone(), model.clone()], &options, &Default::default())
            .unwrap();
    let names = |kinds: &[&str], side: usize| {
        let changes =
            diff.changes.iter().filter(|change| change.kinds.iter().any(|kind| kinds.contains(kind)));
        let mut nodes: Vec<_> = changes.filter_map(|change| change.nodes[side]).collect();
        nodes.sort();
        nodes.into_iter().map(|node| diff.models()[side].nodes[node].name.to_string()).collect()
    };
    let changed = names(&["moved", "reshaped", "repainted", "properties"], 0);
    Reloaded { added: names(&["added"], 1), removed: names(&["removed"], 0), changed, model, kept, doubtful }
}

fn reload(scene: &Model, fresh: Model) -> Reloaded {
    crate::reload::with_changes(scene, source(scene), fresh)
}

fn paths(model: &Model) -> Vec<String> {
    (0..model.nodes.len()).map(|node| model.path(node).join("/").replace("room.obj/", "")).collect()
}

/// The middle of each object in the world, to three places.
fn centers(model: &Model) -> Vec<[f64; 2]> {
    let centers =
        placed_shapes(model).map(|(shape, world)| world.transform_point3(shape.mesh.bounds().center()));
    centers.map(|center| ((center * 1e3).round() / 1e3).truncate().to_array()).collect()
}

/// What was added, removed, changed and doubtful.
fn summary(reloaded: &Reloaded) -> String {
    let doubtful: Vec<_> = reloaded.doubtful.iter().map(|line| line.split(':').next().unwrap()).collect();
    let [added, removed, changed] =
        [&reloaded.added, &reloaded.removed, &reloaded.changed].map(|names| names.join(","));
    format!("+{added} -{removed} ~{changed} ?{}", doubtful.join(","))
}
