//! What release 0.2 stored: a project with its sources, an autosave, and a script.

use std::fs;

use super::*;
use crate::asset::{Color, Factor, MapSlot};

const SOURCES: [&str; 8] =
    ["twin.obj", "room.obj", "seats.gltf", "pbr.glb", "gate.fbx", "yard.usda", "stall.dae", "hut.ifc"];

fn open(files: &[&str]) -> Bench {
    Bench::of_release("0.2", files)
}

#[track_caller]
fn assert_has_its_edits(bench: &Bench) {
    assert_eq!(
        bench.material("Twin").color,
        Color::Srgb([128, 64, 32].map(|part: u8| f32::from(part) / 255.0))
    );
    assert_eq!(
        [Factor::Roughness, Factor::Transmission].map(|factor| bench.material("Lamp shade").factor(factor)),
        [0.6, 0.5]
    );
    assert_eq!(
        (bench.material("Seat").factor(Factor::Metallic), bench.material("Post").opacity),
        (0.25, 0.5)
    );
    assert_eq!(bench.material("Cushion").name, "Velvet");
    assert!(bench.material("Pane").map(MapSlot::Normal).is_some());
}

#[test]
#[cfg(all(feature = "fbx", feature = "ifc", feature = "usd"))]
fn its_project_opens_whole_and_reloads_with_its_edits() {
    let mut bench = open(&["edited.pluck"]);
    assert_has_its_edits(&bench);
    bench.workspace.take_outcomes();
    bench.start("reload");
    bench.settle();
    // That release read neither the rooms of an IFC file nor the levels of its storeys.
    let changes = &bench.workspace.session.findings()[0].findings;
    assert_eq!(
        changes.list.iter().map(|change| &*change.title).collect::<Vec<_>>(),
        ["Room: added", "Stool: repainted", "Turned stool: repainted", "Erdgeschoß: other properties"]
    );
    assert!(changes.summary.contains("the older Pluck"), "{}", changes.summary);
    assert_has_its_edits(&bench);
}

#[test]
fn a_material_that_it_edited_follows_the_files_new_colour() {
    let mut bench = open(&["edited.pluck"]);
    bench.rewrite("twin.mtl", "Kd ", "Kd 0 1 0 # ");
    bench.attempt("reload twin.obj");
    assert_eq!(bench.material("Lamp shade").color.srgb(), [0.0, 1.0, 0.0]);
    assert_has_its_edits(&bench);
}

#[test]
#[cfg(all(feature = "fbx", feature = "ifc", feature = "usd"))]
fn the_ids_in_its_script_name_the_same_materials() {
    let mut bench = open(&SOURCES);
    let script = fs::read_to_string(bench.path("ids.txt")).unwrap();
    bench.complaints();
    bench.run(&script.trim().replace('\n', ";"));
    let looks = ["Twin", "Wire", "Seat", "Helmet", "Chrome", "Leaf", "Pane"].map(|object| {
        let material = bench.material(object);
        format!("{} {:.1?} {}", material.name, material.color.srgb(), material.opacity)
    });
    let expected = [
        "Oak [0.5, 0.2, 0.1] 0.75",
        "Glass [0.8, 0.8, 0.8] 0.25",
        "Paint [1.0, 0.0, 0.0] 1",
        "Oak [1.0, 1.0, 1.0] 1",
        "Oak [0.9, 0.9, 0.9] 1",
        "Glass [0.0, 0.5, 1.0] 0.25",
        "Paint [1.0, 1.0, 1.0] 1",
    ];
    assert_eq!(looks, expected);
}

#[test]
fn its_autosave_is_offered_and_opens_with_its_last_edit() {
    let mut bench = open(&[]);
    bench.settle();
    bench.answer(Answer::Yes);
    let scene = bench.scene();
    let is_turned = |&object: &_| scene.local(object).matrix3 != glam::DMat3::IDENTITY;
    assert_eq!((scene.totals().objects, scene.nodes().into_iter().filter(is_turned).count()), (4, 2));
}
