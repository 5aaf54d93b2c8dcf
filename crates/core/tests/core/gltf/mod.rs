//! A glTF file comes out with all that it said, whatever is done to it.

mod edits;
mod materials;
mod options;
mod reload;
mod round_trip;
mod to_obj;

use std::path::{Path, PathBuf};

use pluck_core::document::{Combine, Document};
use pluck_core::glam::DVec3;
use pluck_core::model::{Model, Node};
use serde_json::Value;

use crate::figure::{Gltf, figure};
use crate::files::*;
use crate::models::*;
use crate::scenes::find;

fn read(file: Gltf) -> Model {
    open(&file.write(Folder::new().top()))
}

fn document() -> Document {
    Document::new(read(figure()))
}

fn select(document: &mut Document, names: &[&str]) {
    let ids: Vec<_> = names.iter().map(|name| find(document.scene(), name)).collect();
    document.select(ids, Combine::Replace);
}

/// A `.gltf` export, under the name that the figure has.
struct Exported {
    folder: Folder,
    json: Value,
    notes: Vec<String>,
}

impl Exported {
    fn of(model: &Model) -> Self {
        let folder = Folder::new();
        let notes = folder.save(model, "figure.gltf").notes;
        Self { json: json_at(&folder.path("figure.gltf")), folder, notes }
    }

    fn of_scene(document: &Document) -> Self {
        Self::of(&document.scene().visible_part(&document.scene().nodes()))
    }

    fn path(&self) -> PathBuf {
        self.folder.path("figure.gltf")
    }

    fn list(&self, key: &str) -> &[Value] {
        self.json[key].as_array().map_or(&[], Vec::as_slice)
    }

    fn node(&self, name: &str) -> &Value {
        self.list("nodes").iter().find(|node| node["name"] == name).unwrap()
    }

    fn name_of(&self, node: &Value) -> &str {
        self.json["nodes"][index(node)]["name"].as_str().unwrap()
    }

    /// Of an accessor of floats.
    fn last_vector(&self, accessor: &Value, width: usize) -> Value {
        let accessor = &self.json["accessors"][index(accessor)];
        let bytes = std::fs::read(self.folder.path("figure.bin")).unwrap();
        let start = index(&self.json["bufferViews"][index(&accessor["bufferView"])]["byteOffset"])
            + index(&accessor["byteOffset"]);
        let last = &bytes[start + (index(&accessor["count"]) - 1) * width * 4..][..width * 4];
        last.as_chunks().0.iter().map(|&part| f32::from_le_bytes(part)).collect()
    }

    /// The model with every node where its last keyframe puts it.
    fn at_the_end(&self) -> Model {
        let mut json = self.json.clone();
        for animation in self.list("animations") {
            for channel in animation["channels"].as_array().unwrap() {
                let path = channel["target"]["path"].as_str().unwrap();
                let width = match path {
                    "translation" | "scale" => 3,
                    "rotation" => 4,
                    _ => continue,
                };
                let output = &animation["samplers"][index(&channel["sampler"])]["output"];
                json["nodes"][index(&channel["target"]["node"])][path] = self.last_vector(output, width);
            }
        }
        let path = self.folder.path("end.gltf");
        std::fs::write(&path, json.to_string()).unwrap();
        open(&path)
    }
}

fn json_at(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn index(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

/// The corners of the objects whose names start so, in the world.
fn corners(model: &Model, name: &str) -> Vec<DVec3> {
    let placed =
        model.nodes.iter().zip(model.world_transforms()).filter(|(node, _)| node.name.starts_with(name));
    placed.filter_map(|(node, world)| Some(corners_of(node.shape.as_ref()?, world))).flatten().collect()
}

#[track_caller]
fn assert_same_points(found: &[DVec3], expected: &[DVec3], tolerance: f64) {
    assert!(
        found.len() == expected.len() && !found.is_empty(),
        "{} points, not {}",
        found.len(),
        expected.len()
    );
    for (from, to) in [(found, expected), (expected, found)] {
        let stray = from.iter().find(|point| to.iter().all(|other| other.distance(**point) > tolerance));
        assert_eq!(stray, None, "{found:?} is not {expected:?}");
    }
}
