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
use std::path::Path;
use std::sync::Arc;

use pluck_core::asset::{MeshData, Shape};
use pluck_core::camera::UpAxis;
use pluck_core::format::{self, Error, ErrorKind, Progress};
use pluck_core::glam::DVec3;
use pluck_core::model::{Convention, Model, Node, Problem};
use serde_json::{Value, json};

use crate::files::*;
use crate::models::*;

/// The corners of a rectangle of area 2.
const QUAD: &str = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n";

fn obj(text: impl AsRef<[u8]>) -> Model {
    read_as("scene.obj", text).unwrap()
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

fn property(node: &Node, name: &str) -> Value {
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

/// The colours at some corners of the first mesh.
fn colors_at<const N: usize>(model: &Model, corners: [usize; N]) -> [[f32; 4]; N] {
    let mesh = first_mesh(model);
    corners.map(|corner| mesh.colors[mesh.corners[corner] as usize])
}

/// Whether two values are equal, but for numbers that differ by less than `tolerance`.
fn agree(expected: &Value, found: &Value, tolerance: f64) -> bool {
    match (expected, found) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agree(a, b, tolerance))
        }
        (Value::Number(a), Value::Number(b)) => (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < tolerance,
        _ => expected == found,
    }
}

fn area(model: &Model) -> f64 {
    placed_shapes(model).map(|(shape, world)| shape.mesh.area(&world)).sum()
}

/// Asserts the line and some words of each problem.
#[track_caller]
fn assert_problems(model: &Model, expected: &[(Option<u64>, &str)]) {
    let fits = |(problem, (line, words)): (&Problem, &(Option<u64>, &str))| {
        problem.line == *line && problem.message.contains(words)
    };
    let matches = model.problems.len() == expected.len() && model.problems.iter().zip(expected).all(fits);
    assert!(matches, "expected {expected:?}, found {:#?}", model.problems);
}

/// Asserts some words of any one problem.
#[track_caller]
fn assert_a_problem(model: &Model, words: &str) {
    let has_one = model.problems.iter().any(|problem| problem.message.contains(words));
    assert!(has_one, "expected {words:?}, found {:#?}", model.problems);
}

#[track_caller]
fn assert_refused(outcome: Result<Model, Error>, words: &str) -> Error {
    let error = outcome.map(|model| outline(&model)).unwrap_err();
    assert!(error.message.contains(words), "expected {words:?} in {error}");
    error
}
