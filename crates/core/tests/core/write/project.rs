use std::io::{Cursor, Read, Write};

use pluck_core::asset::{AlphaMode, Color, Factor, Mesh, Primitive, Remainder, Smoothing};
use pluck_core::camera::Viewpoint;
use pluck_core::document::{Combine, Document, Select};
use pluck_core::format::{AssetId, Error, Replace};
use pluck_core::glam::DVec3;
use pluck_core::model::{ProblemKind, Stamp};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::*;

type Entries = Vec<(String, Vec<u8>)>;

pub fn unpacked(path: &Path) -> Entries {
    let mut zip = ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap();
    let names: Vec<_> = zip.file_names().map(|name| name.unwrap().into_owned()).collect();
    let entry = |name: String| {
        let mut bytes = Vec::new();
        zip.by_name(&name).unwrap().read_to_end(&mut bytes).unwrap();
        (name, bytes)
    };
    names.into_iter().map(entry).collect()
}

fn packed(entries: &Entries, method: CompressionMethod) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Why the fixture is refused once `change` has been made to one entry.
fn refusal(entry: &str, change: impl FnOnce(&mut Vec<u8>)) -> Error {
    let mut entries = unpacked(&fixture("version-1.pluck"));
    change(&mut entries.iter_mut().find(|(name, _)| name == entry).unwrap().1);
    read_as("a.pluck", packed(&entries, CompressionMethod::Deflated)).unwrap_err()
}

fn replacing(from: &'static str, to: &'static str) -> impl FnOnce(&mut Vec<u8>) {
    move |bytes| *bytes = str::from_utf8(bytes).unwrap().replacen(from, to, 1).into_bytes()
}

/// For each use of a mesh, material, image or source, the first use of the same one.
fn sharing(model: &Model) -> Vec<usize> {
    let mut addresses = Vec::new();
    for node in &model.nodes {
        addresses.extend(node.origin.iter().map(|origin| Arc::as_ptr(origin.source()).addr()));
        addresses.extend(node.shape.iter().map(|shape| Arc::as_ptr(&shape.mesh).addr()));
        for material in node.shape.iter().flat_map(|shape| &shape.materials) {
            addresses.push(Arc::as_ptr(material).addr());
            addresses.extend(
                material.maps.iter().flat_map(|map| &map.image).map(|image| Arc::as_ptr(image).addr()),
            );
        }
    }
    addresses.iter().map(|address| addresses.iter().position(|other| other == address).unwrap()).collect()
}

#[test]
fn any_model_comes_back_equal_and_shared_alike() {
    for seed in 0..100 {
        let mut model = random::model(seed);
        if seed % 2 == 0 {
            model.remember_source();
        }
        let mut back = round_trip(&model, "a.pluck");
        back.problems.clear();
        assert_eq!(back, model, "seed {seed}");
        assert_eq!(sharing(&back), sharing(&model), "seed {seed}");
    }
}

#[test]
fn an_empty_scene_and_one_of_many_blocks_come_back() {
    assert_eq!(round_trip(&Model::default(), "a.pluck"), Model::default());
    let sphere = solid(Solid::Sphere).mesh;
    let copy = |_| Shape::new(Arc::new(Mesh::new(sphere.data().clone()).unwrap()), []);
    let model = Model::of((0..150).map(copy).map(|shape| Node::new("Ball", None, Some(shape))).collect());
    let folder = Folder::new();
    folder.save(&model, "a.pluck");
    assert!(unpacked(&folder.path("a.pluck")).iter().any(|(name, _)| name == "meshes/2.bin"));
    assert_eq!(folder.open("a.pluck"), model);
}

#[test]
fn numbers_that_json_lacks_do_not_make_a_project_unreadable() {
    let mut material = Material::named("Odd");
    material.color = Color::Srgb([0.8, f32::NAN, 0.8]);
    material.factors[Factor::Roughness] = f32::INFINITY;
    let (mut model, mut viewpoint) = (cubes_in([material]), Viewpoint::default());
    model.nodes[0].local.translation.x = f64::NAN;
    viewpoint.camera.eye.x = f64::NAN;
    model.viewpoint = Some(viewpoint);
    assert_eq!(round_trip(&model, "a.pluck"), cubes_in([Material::named("Odd")]));
}

#[test]
fn a_missing_texture_is_a_problem_again() {
    let material = with_color_map("Oak", "maps/oak.png", None);
    let problems = round_trip(&cubes_in([Material::named("Plain"), material]), "a.pluck").problems;
    assert_eq!(problems.len(), 1);
    assert_eq!((problems[0].kind, problems[0].node), (ProblemKind::MissingTexture, Some(1)));
    assert!(problems[0].message.contains("maps/oak.png"));
}

#[test]
fn version_1_opens_whole() {
    let model = open(&fixture("version-1.pluck"));
    let outline: Vec<_> =
        model.nodes.iter().map(|node| (&*node.name, node.parent, node.hidden, node.locked)).collect();
    assert_eq!(
        outline,
        [
            ("room.obj", None, false, false),
            ("Floor", Some(0), false, true),
            ("Wire", Some(0), true, false),
            ("Floor copy", None, false, false)
        ]
    );
    assert_eq!(model.nodes[3].local, DAffine3::from_translation(DVec3::new(0.1, 2.0, -3.0)));
    let viewpoint = model.viewpoint.unwrap();
    assert_eq!((model.up, viewpoint.camera.eye), (Some(UpAxis::Z), DVec3::new(1.0, 2.0, 3.0)));
    assert_eq!(viewpoint.cut.unwrap().section().unwrap().position, 0.5);

    let [floor, wire, copy] = [1, 2, 3].map(|node| shape_of(&model, node));
    assert!(Arc::ptr_eq(&floor.mesh, &copy.mesh));
    let data = floor.mesh.data();
    assert_eq!(data.positions[2], DVec3::new(500_001.001, 4_500_001.0, 0.0));
    assert_eq!((data.face(0), data.face(1), data.face_runs[0].smoothing), (0..4, 4..7, Smoothing::Group(3)));
    assert_eq!((data.corner_uv(2).unwrap().to_array(), data.corner_normal(0).unwrap().z), ([1.0, 0.5], 1.0));
    assert_eq!((wire.mesh.count(Primitive::Line), wire.mesh.count(Primitive::Point)), (2, 1));
    assert_eq!(wire.mesh.data().colors[0], [1.0, 0.0, 0.0, 1.0]);

    let oak = floor.material(0);
    assert_eq!((&*oak.name, oak.color.srgb(), oak.opacity), ("Oak", [0.5, 0.25, 0.125], 0.75));
    assert!(matches!(&oak.remainder, Remainder::Phong(stated) if stated.statements == ["illum 2"]));
    assert_eq!(oak.alpha_mode, AlphaMode::Automatic);
    let map = oak.color_map().unwrap();
    assert_eq!((map.layout.scale.x, map.decoded().unwrap().rgba()), (2.0, &[200, 100, 50, 255][..]));
    assert_eq!(model.problems.len(), 1);
}

#[test]
fn the_fingerprints_of_version_1_still_match_their_file() {
    let model = open(&fixture("version-1.pluck"));
    let source = model.nodes[0].origin.as_ref().unwrap().source();
    assert_eq!(source.path(), std::path::absolute(fixture("room.obj")).unwrap());
    let fresh = import(source.path());
    let reloaded = crate::reload::with_changes(&model, source, fresh);
    assert_eq!(reloaded.kept, [0, 1, 2, 3].map(Some));
    assert_eq!([reloaded.changed, reloaded.doubtful], [[""; 0]; 2]);
    for (before, after) in model.nodes.iter().zip(&reloaded.model.nodes).skip(1) {
        assert!(Arc::ptr_eq(&before.shape.as_ref().unwrap().mesh, &after.shape.as_ref().unwrap().mesh));
    }
}

#[test]
fn a_project_that_another_tool_has_compressed_opens() {
    let path = fixture("version-1.pluck");
    assert_eq!(
        read_as("a.pluck", packed(&unpacked(&path), CompressionMethod::Deflated)).unwrap().nodes,
        open(&path).nodes
    );
}

#[test]
fn refusals_give_the_cause() {
    let huge_count = |at: usize| move |bytes: &mut Vec<u8>| bytes[at..at + 4].fill(0xfe);
    for (error, kind, cause) in [
        (
            refusal("manifest.json", replacing("\"version\":1", "\"version\":99")),
            ErrorKind::Unsupported,
            "newer version",
        ),
        (
            refusal("manifest.json", replacing("pluck-project", "other")),
            ErrorKind::Invalid,
            "not a Pluck project",
        ),
        (
            refusal("scene.json", |text| text.resize(40 << 20, b' ')),
            ErrorKind::TooLarge,
            "unpacks to more than",
        ),
        (refusal("scene.json", replacing("\"parent\":0", "\"parent\":2")), ErrorKind::Invalid, "its parent"),
        (refusal("scene.json", replacing("\"mesh\":0", "\"mesh\":9")), ErrorKind::Invalid, "mesh 9"),
        (refusal("scene.json", replacing("[2]", "[4000000000]")), ErrorKind::Invalid, "not as many"),
        (refusal("scene.json", |text| text.truncate(50)), ErrorKind::Invalid, "scene.json"),
        (refusal("meshes/0.bin", huge_count(0)), ErrorKind::Invalid, "a count is larger"),
        (refusal("sources/0.bin", |bytes| bytes.push(0)), ErrorKind::Invalid, "more data"),
        (refusal("sources/0.bin", huge_count(20)), ErrorKind::Invalid, "a count is larger"),
        (
            read_as("a.pluck", &std::fs::read(fixture("version-1.pluck")).unwrap()[..900]).unwrap_err(),
            ErrorKind::Invalid,
            "cut short",
        ),
    ] {
        assert!(error.kind == kind && error.message.contains(cause), "{cause}: {error:?}");
    }
}

#[test]
fn a_damaged_archive_is_refused_or_read_as_it_was() {
    let (path, mut rng) = (fixture("version-1.pluck"), fastrand::Rng::with_seed(1));
    let (bytes, whole) = (std::fs::read(&path).unwrap(), open(&path));
    for _ in 0..800 {
        let mut damaged = bytes.clone();
        damaged[rng.usize(..bytes.len())] = rng.u8(..);
        if let Ok(model) = read_as("a.pluck", &damaged) {
            assert_eq!(model.nodes, whole.nodes);
        }
    }
}

#[test]
fn entries_that_lie_behind_sound_checksums_never_panic() {
    let (entries, mut rng) = (unpacked(&fixture("version-1.pluck")), fastrand::Rng::with_seed(2));
    let fresh = import(&fixture("room.obj"));
    let mut refused = 0;
    for _ in 0..800 {
        let mut entries = entries.clone();
        let (name, bytes) = rng.choice(entries.iter_mut()).unwrap();
        let (at, is_text) = (rng.usize(..bytes.len()), name.ends_with(".json"));
        bytes[at] = if is_text { rng.u8(b'0'..=b'9') } else { rng.choice([0, 1, 2, 0x7f, 0xff]).unwrap() };
        match read_as("a.pluck", packed(&entries, CompressionMethod::Stored)) {
            Err(_) => refused += 1,
            Ok(model) => {
                let source = model.nodes.iter().find_map(|node| node.origin.as_ref()).unwrap().source();
                let reloaded = crate::reload::with_changes(&model, source, fresh.clone());
                assert_eq!(reloaded.kept.len(), reloaded.model.nodes.len());
            }
        }
    }
    assert!(refused > 150);
}

fn entry_text(path: &Path, entry: &str) -> String {
    String::from_utf8(unpacked(path).into_iter().find(|(name, _)| name == entry).unwrap().1).unwrap()
}

#[test]
fn version_2_opens_with_its_ids_and_passes_on_components_that_are_unknown() {
    let mut document = Document::new(open(&fixture("version-2.pluck")));
    let ids: Vec<_> = document.scene().nodes().iter().map(|id| id.index()).collect();
    assert_eq!(ids, [1, 7, 8, 3]);
    assert_eq!(document.scene().to_model().nodes[2], open(&fixture("version-1.pluck")).nodes[2]);

    document.select(document.found_by(Select::All), Combine::Replace);
    document.execute(document.plan_duplicate()).unwrap();
    let folder = Folder::new();
    let path = folder.path("a.pluck");
    save(&document.scene().to_model(), &path);
    assert_eq!(
        entry_text(&path, "scene.json").matches(r#""components":{"from_the_future":[1,"a"]}"#).count(),
        2
    );
    assert!(entry_text(&path, "manifest.json").contains("\"version\":3"));
}

#[test]
fn ids_that_no_scene_could_use_are_replaced() {
    for id in ["0", "1", "4294967295"] {
        let mut entries = unpacked(&fixture("version-2.pluck"));
        let text = &mut entries.iter_mut().find(|(name, _)| name == "scene.json").unwrap().1;
        *text = str::from_utf8(text).unwrap().replace("\"id\":7", &format!("\"id\":{id}")).into_bytes();
        let document =
            Document::new(read_as("a.pluck", packed(&entries, CompressionMethod::Stored)).unwrap());
        assert_eq!(Vec::from_iter(document.scene().nodes().iter().map(|id| id.index())), [1, 2, 3, 4]);
    }
}

#[test]
fn a_materials_id_follows_its_content_and_never_changes() {
    let model = open(&fixture("version-1.pluck"));
    let oak = shape_of(&model, 1).material(0);
    let mut other = Material::clone(oak);
    // Scripts name materials by this. A new field must leave it alone while it has its default.
    assert_eq!(AssetId::of_version_2_material(&other).to_string(), "8da6804ba7bcd1b021bc3a0f9cb606ac");
    assert_eq!(AssetId::of_material(&other).to_string(), "7184f3edc76acc339aa10c029fc47224");
    other.maps[0].image =
        Some(random::image(oak.color_map().unwrap().image.as_ref().unwrap().name(), &[[1; 4]]));
    assert_ne!(AssetId::of_material(&other), AssetId::of_material(oak));
}

#[test]
fn a_save_replaces_only_the_version_that_it_knows() {
    let folder = Folder::new();
    let path = folder.path("a.pluck");
    let [ours, theirs] = ["Ours", "Not ours"].map(|name| cubes_in([Material::named(name)]));
    let save_over = |known| format::save_project(&ours, &path, Replace::Only(known), &Progress::default());
    let first = save_over(None).unwrap();
    let second = save_over(first).unwrap();
    assert!(second.is_some() && second == Stamp::of(&path));

    save(&theirs, &path);
    for known in [second, None] {
        assert_eq!(save_over(known).unwrap_err().kind, ErrorKind::Changed);
    }
    assert_eq!((open(&path), file_names(folder.top())), (theirs, vec!["a.pluck".to_owned()]));
    std::fs::remove_file(&path).unwrap();
    assert!(save_over(second).is_ok());
}
