use std::fs;

use pluck_core::format::{self, ErrorKind, ExportOptions, Progress, TextureFormat, Written};
use pluck_core::ops::Solid;

use super::*;
use crate::scenes::solid;

fn compressed() -> ExportOptions {
    ExportOptions { meshopt: true, ..Default::default() }
}

fn export(model: &Model, options: ExportOptions) -> (Written, Model) {
    let folder = Folder::new();
    let written = format::write(model, &folder.path("a.glb"), &options, &Progress::default()).unwrap();
    (written, folder.open("a.glb"))
}

#[test]
fn a_preview_gives_the_sizes_and_notes_of_the_export_and_writes_nothing() {
    let model = read(figure());
    for name in ["a.glb", "a.gltf", "a.obj"] {
        let folder = Folder::new();
        let preview =
            format::preview(&model, &folder.path(name), &Default::default(), &Progress::default()).unwrap();
        assert!(file_names(folder.top()).is_empty());
        let written = folder.save(&model, name);
        let on_disk: u64 =
            fs::read_dir(folder.top()).unwrap().map(|entry| entry.unwrap().metadata().unwrap().len()).sum();
        assert_eq!(
            (&preview.notes, preview.sizes.meshes, preview.sizes.images),
            (&written.notes, written.sizes.meshes, written.sizes.images)
        );
        assert!(
            preview.sizes.total().abs_diff(on_disk) < 100 && written.sizes.total().abs_diff(on_disk) < 100,
            "{name}"
        );
    }
}

#[test]
fn meshopt_makes_meshes_small_and_moves_no_corner_far() {
    let mut model = read(figure());
    model.nodes.push(Node::new("Ball", None, Some(solid(Solid::Sphere))));
    let ((plain, exact), (packed, back)) = (export(&model, Default::default()), export(&model, compressed()));
    assert!(packed.sizes.meshes * 2 < plain.sizes.meshes, "{:?} {:?}", packed.sizes, plain.sizes);
    assert!(back.problems.is_empty(), "{:?}", back.problems);
    assert_same_points(&corners(&back, ""), &corners(&model, ""), 2e-4);
    let [exact, rounded] = [&exact, &back].map(|model| shape(model, "Ball").mesh.data());
    for (position, normal) in rounded.positions.iter().zip(&rounded.normals) {
        let mut vertices = exact.positions.iter().zip(&exact.normals);
        assert!(
            vertices.any(|(at, along)| at.distance(*position) < 2e-4 && along.distance(*normal) < 0.02),
            "{position} {normal}"
        );
    }
}

#[test]
fn meshopt_keeps_a_small_motion_far_from_the_origin() {
    let mut file = figure();
    file.json["animations"][0]["samplers"][0]["output"] =
        file.floats(&[[5000.0, 0.0, 0.0], [5000.0, 0.1, 0.0]]).into();
    let exported = Exported::of(&export(&read(file), compressed()).1);
    let animation = &exported.json["animations"][0];
    let channels = animation["channels"].as_array().unwrap();
    let channel = channels.iter().find(|channel| channel["target"]["path"] == "translation").unwrap();
    let sampler = &animation["samplers"][index(&channel["sampler"])];
    let last = exported.last_vector(&sampler["output"], 3);
    assert!((last[1].as_f64().unwrap() - 0.1).abs() < 2e-3, "{last}");
}

#[test]
fn images_are_scaled_down_and_encoded_as_asked() {
    let model = read(figure());
    for (format, start) in [
        (TextureFormat::Unchanged, &b"\x89PNG"[..]),
        (TextureFormat::Webp, b"RIFF"),
        (TextureFormat::Jpeg, b"\xff\xd8"),
    ] {
        let options =
            ExportOptions { max_texture_size: Some(16), texture_format: format, ..Default::default() };
        let (written, back) = export(&model, options);
        let map = shape(&back, "Body").material(0).color_map().unwrap();
        assert!(
            map.image.as_ref().unwrap().bytes().starts_with(start)
                && written.notes[0].contains("lose detail")
        );
        assert_eq!(map.decoded().unwrap().size(), (16, 8));
        assert!(map.decoded().unwrap().rgba()[0].abs_diff(200) < 20);
    }
    let refusal = format::write(&model, Path::new("a.obj"), &compressed(), &Progress::default());
    assert_eq!(refusal.unwrap_err().kind, ErrorKind::Unsupported);
}

#[test]
fn a_gltf_replaces_no_side_file_but_the_buffer_of_its_own_last_export() {
    let folder = Folder::new();
    let path = figure().write(folder.top());
    let (model, buffer) = (open(&path), fs::read(folder.path("figure.bin")).unwrap());
    for own in ["figure-2.bin", "figure-3.bin", "figure-2.bin"] {
        save(&model, &path);
        assert_eq!(file_names(folder.top()), [own, "figure.bin", "figure.gltf", "skin.png"]);
        assert_same_points(&corners(&open(&path), ""), &corners(&model, ""), 1e-6);
    }
    assert_eq!(fs::read(folder.path("figure.bin")).unwrap(), buffer);
}
