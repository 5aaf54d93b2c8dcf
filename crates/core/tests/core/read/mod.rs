//! Reading files.

#[cfg(all(feature = "fbx", feature = "usd"))]
mod animation;
mod archives;
mod cases;
mod clouds;
mod collada;
mod cut_off;
mod damage;
mod faults;
#[cfg(feature = "fbx")]
mod fbx;
mod gltf;
#[cfg(feature = "ifc")]
mod ifc;
#[cfg(feature = "ifc")]
mod ifc_bodies;
mod images;
#[cfg(feature = "las")]
mod las;
mod looks;
mod materials;
mod obj_geometry;
mod obj_hierarchy;
mod obj_text;
mod ply;
mod properties;
mod reach;
mod refusals;
mod reloading;
mod step;
mod stl;
mod textures;
mod three_mf;
mod up;
#[cfg(feature = "usd")]
mod usd;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pluck_core::asset::{MeshData, Shape};
use pluck_core::format::{self, Error, Progress};
use pluck_core::glam::DVec3;
use pluck_core::model::{Model, Node};

/// The corners of a rectangle of area 2.
const QUAD: &str = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n";

/// A scratch folder.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    fn read(&self, name: &str) -> Result<Model, Error> {
        format::read(&self.path(name), &Progress::default())
    }
}

fn read_as(name: &str, contents: impl AsRef<[u8]>) -> Result<Model, Error> {
    Folder::new().with(name, contents).read(name)
}

fn obj(text: impl AsRef<[u8]>) -> Model {
    read_as("scene.obj", text).unwrap()
}

fn data_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path)
}

fn sample(name: &str) -> Vec<u8> {
    fs::read(data_file("samples").join(name)).unwrap()
}

fn sample_text(name: &str) -> String {
    String::from_utf8(sample(name)).unwrap()
}

/// Reads a sample with `tile.png` beside it.
fn textured(name: &str) -> Model {
    Folder::new().with(name, sample(name)).with("tile.png", tile()).read(name).unwrap()
}

pub fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[track_caller]
fn node<'a>(model: &'a Model, name: &str) -> &'a Node {
    model
        .nodes
        .iter()
        .find(|node| *node.name == *name)
        .unwrap_or_else(|| panic!("no {name} in {:?}", outline(model)))
}

#[track_caller]
fn shape<'a>(model: &'a Model, name: &str) -> &'a Shape {
    node(model, name).shape.as_ref().unwrap()
}

fn property(node: &Node, name: &str) -> serde_json::Value {
    let properties = node.components.get::<pluck_core::component::Properties>();
    properties.and_then(|properties| properties.get(name)).cloned().unwrap_or_default()
}

/// Asserts the box, in the world, round the objects that have `name` in their paths.
#[track_caller]
fn assert_box(model: &Model, name: &str, min: [f64; 3], max: [f64; 3]) {
    let worlds = model.world_transforms();
    let inside = (0..model.nodes.len()).filter(|&node| model.path(node).contains(&name));
    let found: pluck_core::geometry::Aabb = inside
        .filter_map(|node| Some(model.nodes[node].shape.as_ref()?.mesh.bounds_after(&worlds[node])))
        .collect();
    assert!(
        found.min.abs_diff_eq(min.into(), 1e-5) && found.max.abs_diff_eq(max.into(), 1e-5),
        "{name}: {found:?}"
    );
}

/// Where a light or a camera points, in the world.
fn direction(model: &Model, name: &str) -> DVec3 {
    let index = model.nodes.iter().position(|node| *node.name == *name).unwrap();
    model.world_transforms()[index].transform_vector3(DVec3::NEG_Z).normalize()
}

fn has_image(shape: &Shape) -> bool {
    shape.materials.iter().any(|material| material.color_map().is_some_and(|map| map.summary().is_some()))
}

fn tile() -> Vec<u8> {
    fs::read(data_file("cases/crlf/tile.png")).unwrap()
}

fn shapes(model: &Model) -> impl Iterator<Item = &Shape> {
    model.nodes.iter().filter_map(|node| node.shape.as_ref())
}

fn first_shape(model: &Model) -> &Shape {
    shapes(model).next().unwrap()
}

fn first_mesh(model: &Model) -> &MeshData {
    first_shape(model).mesh.data()
}

fn triangles(model: &Model) -> u32 {
    shapes(model).map(|shape| shape.mesh.triangle_count()).sum()
}

fn area(model: &Model) -> f64 {
    let placed = model.nodes.iter().zip(model.world_transforms());
    placed.filter_map(|(node, world)| Some(node.shape.as_ref()?.mesh.area(&world))).sum()
}

/// Each node below the root as `Group/Object`, followed by `:` and its triangles if it has a shape.
fn outline(model: &Model) -> Vec<String> {
    let describe = |node: usize| {
        let count = model.nodes[node].shape.as_ref().map(|shape| format!(":{}", shape.mesh.triangle_count()));
        model.path(node)[1..].join("/") + &count.unwrap_or_default()
    };
    (1..model.nodes.len()).map(describe).collect()
}

/// Asserts the line and some words of each problem.
#[track_caller]
fn assert_problems(model: &Model, expected: &[(Option<u64>, &str)]) {
    let matches = model.problems.len() == expected.len()
        && model
            .problems
            .iter()
            .zip(expected)
            .all(|(problem, (line, words))| problem.line == *line && problem.message.contains(words));
    assert!(matches, "expected {expected:?}, found {:#?}", model.problems);
}

#[track_caller]
fn assert_refused(outcome: Result<Model, Error>, words: &str) -> Error {
    let error = outcome.map(|model| outline(&model)).unwrap_err();
    assert!(error.message.contains(words), "expected {words:?} in {error}");
    error
}
