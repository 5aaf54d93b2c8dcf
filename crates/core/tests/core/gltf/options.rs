use std::fs;

use pluck_core::format::{self, ErrorKind, ExportOptions, Progress, TextureFormat, Written};
use pluck_core::ops::Solid;

use super::*;
use crate::write::{file_names, solid};

fn options(change: impl FnOnce(&mut ExportOptions)) -> ExportOptions {
    let mut options = ExportOptions::default();
    change(&mut options);
    options
}

fn export(model: &Model, options: ExportOptions) -> (Written, Model) {
    let folder = TempDir::new().unwrap();
    let written = format::write(model, &folder.path().join("a.glb"), &options, &Progress::default()).unwrap();
    (written, open(&folder.path().join("a.glb")))
}

#[test]
fn a_preview_gives_the_sizes_and_notes_of_the_export_and_writes_nothing() {
    let model = read(figure());
    for name in ["a.glb", "a.gltf", "a.obj"] {
        let folder = TempDir::new().unwrap();
        let preview =
            format::preview(&model, &folder.path().join(name), &options(|_| {}), &Progress::default())
                .unwrap();
        assert!(file_names(folder.path()).is_empty());
        let written = save(&model, &folder.path().join(name));
        let on_disk: u64 =
            fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().metadata().unwrap().len()).sum();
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
    let ((plain, exact), (packed, back)) =
        (export(&model, options(|_| {})), export(&model, options(|options| options.meshopt = true)));
    assert!(packed.sizes.meshes * 2 < plain.sizes.meshes, "{:?} {:?}", packed.sizes, plain.sizes);
    assert!(back.problems.is_empty(), "{:?}", back.problems);
    assert_same_points(&corners(&back, ""), &corners(&model, ""), 2e-4);
    let [exact, rounded] =
        [&exact, &back].map(|model| node(model, "Ball").shape.as_ref().unwrap().mesh.data());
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
    let exported = Exported::of(&export(&read(file), options(|options| options.meshopt = true)).1);
    let animation = &exported.json["animations"][0];
    let channels = animation["channels"].as_array().unwrap();
    let channel = channels.iter().find(|channel| channel["target"]["path"] == "translation").unwrap();
    let sampler = &animation["samplers"][channel["sampler"].as_u64().unwrap() as usize];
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
        let (written, back) = export(
            &model,
            options(|options| (options.max_texture_size, options.texture_format) = (Some(16), format)),
        );
        let map = node(&back, "Body").shape.as_ref().unwrap().material(0).color_map().unwrap();
        assert!(
            map.image.as_ref().unwrap().bytes().starts_with(start)
                && written.notes[0].contains("lose detail")
        );
        assert_eq!(map.decoded().unwrap().size(), (16, 8));
        assert!(map.decoded().unwrap().rgba()[0].abs_diff(200) < 20);
    }
    let refusal = format::write(
        &model,
        Path::new("a.obj"),
        &options(|options| options.meshopt = true),
        &Progress::default(),
    );
    assert_eq!(refusal.unwrap_err().kind, ErrorKind::Unsupported);
}

#[test]
fn a_gltf_replaces_no_side_file_but_the_buffer_of_its_own_last_export() {
    let folder = TempDir::new().unwrap();
    let path = figure().write(folder.path());
    let (model, buffer) = (open(&path), fs::read(folder.path().join("figure.bin")).unwrap());
    for own in ["figure-2.bin", "figure-3.bin", "figure-2.bin"] {
        save(&model, &path);
        assert_eq!(file_names(folder.path()), [own, "figure.bin", "figure.gltf", "skin.png"]);
        assert_same_points(&corners(&open(&path), ""), &corners(&model, ""), 1e-6);
    }
    assert_eq!(fs::read(folder.path().join("figure.bin")).unwrap(), buffer);
}
