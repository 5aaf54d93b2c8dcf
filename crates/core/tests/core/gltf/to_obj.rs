//! OBJ exports, in the forms that other programs read.

use std::fs;
use std::sync::Arc;

use pluck_core::asset::{Image, MapSlot, Shape};
use pluck_core::ops::Solid;

use super::*;
use crate::scenes::solid;

fn fault(path: &str) -> Model {
    open(&data_file("faults").join(path))
}

/// The model read back, and the text of the file with this ending.
fn as_obj(model: &Model, ending: &str) -> (Model, String) {
    let folder = Folder::new();
    folder.save(model, "a.obj");
    (folder.open("a.obj"), fs::read_to_string(folder.path("a").with_extension(ending)).unwrap())
}

#[test]
fn what_obj_cannot_hold_is_listed_and_meshes_keep_their_pose() {
    let (model, folder) = (read(figure()), Folder::new());
    let notes = folder.save(&model, "a.obj").notes.join("\n");
    for loss in [
        "animations",
        "skins",
        "morph targets",
        "cameras",
        "lights",
        "properties",
        "variants",
        "other scenes",
        "copyright",
        "sheen",
    ] {
        assert!(notes.contains(loss), "{loss} is not in {notes}");
    }
    assert_same_points(&corners(&folder.open("a.obj"), "Body"), &corners(&model, "Body"), 1e-9);
}

#[test]
fn maps_have_the_statements_that_other_programs_look_for_and_pluck_reads_them_once() {
    let (back, library) = as_obj(&fault("gltf-to-obj-maps/scene.gltf"), "mtl");
    for statement in [
        "\nmap_Kd ",
        "\nmap_d ",
        "\nmap_Bump ",
        "\nnorm ",
        "\nKe 1 1 1\n",
        "\nmap_Ke ",
        "\nmap_Pm ",
        "\nmap_Pr ",
    ] {
        assert!(library.contains(statement), "{statement} is not in {library}");
    }
    assert!(!library.contains("-clamp"));
    let material = shape_of(&back, 1).material(0);
    assert!(
        material.color_map().unwrap().layout.is_clamped() && material.own_map(MapSlot::Opacity).is_none()
    );
    assert_eq!(as_obj(&back, "mtl").1, library);
}

#[test]
fn every_vertex_has_six_numbers_or_every_vertex_three() {
    for path in ["obj-mixed-colours/scene.obj", "ply-vertex-alpha-to-obj/scene.ply"] {
        let model = fault(path);
        let (back, text) = as_obj(&model, "obj");
        assert!(
            text.lines().filter(|line| line.starts_with("v ")).all(|line| line.split(' ').count() == 7),
            "{text}"
        );
        let colors =
            |model: &Model| shapes(model).map(|shape| shape.mesh.data().colors.clone()).collect::<Vec<_>>();
        assert_eq!(colors(&back), colors(&model));
    }
}

#[test]
fn textures_of_one_name_each_get_a_file_and_a_second_export_finds_them_again() {
    let object = |number: u32| {
        let image = Arc::new(Image::new("diffuse.png", number.to_le_bytes().into()));
        let material = with_color_map(&format!("m{number}"), "", image);
        Node::new("Cube", None, Some(Shape::new(solid(Solid::Cube).mesh, [Arc::new(material)])))
    };
    let folder = Folder::new();
    folder.save(&Model::of((0..30).map(object).collect()), "a.obj");
    folder.save(&Model::of((0..30).rev().map(object).collect()), "a.obj");
    assert_eq!(file_names(folder.top()).len(), 32);
    let back = folder.open("a.obj");
    let image = shape_of(&back, 1).material(0).color_map().unwrap().image.as_ref().unwrap();
    assert_eq!(image.bytes(), 29_u32.to_le_bytes());
}
