use std::sync::Arc;

use pluck_core::component::{Animation, GltfFile, Light, Properties, SceneCamera, Skin};
use pluck_core::format::{self, ErrorKind, Progress};
use pluck_core::geometry::Aabb;
use serde_json::json;

use super::*;

#[test]
fn meshes_are_where_their_joints_and_morph_weights_put_them() {
    let model = read(figure());
    assert!(model.problems.is_empty(), "{:?}", model.problems);
    let (body, face) = (Aabb::of_points(corners(&model, "Body")), Aabb::of_points(corners(&model, "Face")));
    assert!(
        body.min.abs_diff_eq(DVec3::ZERO, 1e-9) && body.max.abs_diff_eq(DVec3::new(1.5, 1.5, 0.0), 1e-9),
        "{body:?}"
    );
    assert_eq!(face.max, DVec3::new(-2.0, 2.0, 0.0));
    let has = |name: &str| &node(&model, name).components;
    assert!(has("Eye").get::<SceneCamera>().is_some() && has("Lamp").get::<Light>().is_some());
    assert_eq!(has("Body").get::<Skin>().unwrap().joints().len(), 2);
    assert_eq!(has("Knee").get::<Animation>().unwrap().clip_names(), ["Wave"]);
    assert_eq!(has("Face").get::<Properties>().unwrap().get("FireRating"), Some(&json!("EI60")));
    assert_eq!(has("figure.gltf").get::<GltfFile>().unwrap().copyright(), Some("CC0"));
    assert!(node(&model, "Off").hidden && node(&model, "Wings").hidden);
}

#[test]
fn an_export_says_what_the_file_said_directly_and_by_way_of_a_project() {
    let (model, source) = (read(figure()), figure().json);
    let from_project = round_trip(&model, "a.pluck");
    assert_eq!(from_project.nodes, model.nodes);
    for exported in [Exported::of(&model), Exported::of(&from_project), Exported::of_scene(&document())] {
        assert_eq!(exported.notes, [""; 0]);
        for key in ["materials", "cameras", "samplers", "textures", "extensions", "extensionsUsed", "scenes"]
        {
            let mut expected = source[key].clone();
            if key == "scenes" {
                expected[1]["nodes"] = json!([5, 10]);
            }
            assert_eq!(exported.json[key], expected, "{key}");
        }
        let names = |nodes: &Value| {
            nodes.as_array().unwrap().iter().map(|node| node["name"].clone()).collect::<Vec<_>>()
        };
        assert_eq!(names(&exported.json["nodes"]), names(&source["nodes"]), "no node is added");
        assert_eq!(exported.json["animations"][0]["channels"].as_array().unwrap().len(), 7);
        assert_eq!(exported.json["skins"][0]["skeleton"], 1);

        let back = open(&exported.path());
        assert_eq!(back.nodes.len(), model.nodes.len());
        for (before, after) in model.nodes.iter().zip(&back.nodes) {
            assert!(before.local.abs_diff_eq(after.local, 1e-12), "{}", before.name);
            assert_eq!(
                (before.hidden, &before.components, &before.shape),
                (after.hidden, &after.components, &after.shape)
            );
        }
    }
}

#[test]
fn identical_images_and_materials_of_several_files_are_stored_once() {
    let merged = Model::merged(vec![read(figure()), read(figure())]);
    let mut imported = document();
    imported.execute(imported.plan_import(read(figure()))).unwrap();
    for model in [merged, imported.scene().to_model()] {
        let bodies: Vec<_> =
            model.nodes.iter().filter(|node| &*node.name == "Body").flat_map(|node| &node.shape).collect();
        assert!(Arc::ptr_eq(bodies[0].material(0), bodies[1].material(0)));
        let exported = Exported::of(&model);
        assert_eq!(["images", "materials", "skins"].map(|key| exported.list(key).len()), [1, 2, 2]);
        let [first, second] = [0, 1].map(|skin| index(&exported.json["skins"][skin]["joints"][0]));
        assert!(first != second && exported.name_of(&second.into()) == "Hip");
    }
}

#[test]
fn an_unknown_extension_travels_unless_it_refers_to_the_files_lists() {
    let mut file = figure();
    file.node("Face")["extensions"] = json!({ "TEST_lod": { "ids": [9] }, "TEST_mass": { "kilograms": 3 } });
    file.json["materials"][1]["extensions"] = json!({ "TEST_toon": { "rampTexture": { "index": 0 } } });
    file.json["extensionsRequired"] = json!(["TEST_toon"]);
    let model = read(file);
    assert!(model.problems[0].message.contains("TEST_toon"));
    let exported = Exported::of(&model);
    assert_eq!(exported.node("Face")["extensions"], json!({ "TEST_mass": { "kilograms": 3 } }));
    assert_eq!(
        exported.json["materials"][1]["extensions"]["TEST_toon"]["rampTexture"],
        json!({ "index": 0 })
    );
    assert_eq!(exported.json["extensionsRequired"], json!(["TEST_toon"]));
    assert!(matches!(&exported.notes[..], [_, note] if note.contains("TEST_lod")), "{:?}", exported.notes);
}

#[test]
fn an_extension_that_refers_to_the_list_of_a_lost_one_is_lost_too() {
    let mut file = figure();
    file.json["extensions"]["TEST_shape"] = json!({ "shapes": [{ "mesh": 2 }] });
    file.node("Face")["extensions"] = json!({ "TEST_body": { "collider": { "shape": 0 } } });
    let exported = Exported::of(&read(file));
    assert!(
        exported.notes.len() == 2 && !exported.json.to_string().contains("TEST_body"),
        "{:?}",
        exported.notes
    );
}

#[test]
fn metadata_stays_with_its_owner_when_files_are_merged() {
    let by = |creator: &str| {
        let mut file = figure();
        file.json["extensions"]["KHR_xmp_json_ld"] =
            json!({ "packets": [{ "dc:rights": "CC0" }, { "dc:creator": creator }] });
        file.json["images"][0]["extensions"] = json!({ "KHR_xmp_json_ld": { "packet": 0 } });
        *file.node("Spawn") =
            json!({ "name": creator, "extensions": { "KHR_xmp_json_ld": { "packet": 1 } } });
        read(file)
    };
    let exported = Exported::of(&Model::merged(vec![by("A"), by("B")]));
    let packet = |owner: &Value| {
        &exported.json["extensions"]["KHR_xmp_json_ld"]["packets"]
            [index(&owner["extensions"]["KHR_xmp_json_ld"]["packet"])]
    };
    assert_eq!(["A", "B"].map(|name| &packet(exported.node(name))["dc:creator"]), ["A", "B"]);
    assert_eq!((&packet(&exported.json["images"][0])["dc:rights"], exported.notes.len()), (&json!("CC0"), 0));
}

#[test]
fn a_map_position_stays_in_cesium_rtc() {
    let mut file = figure();
    file.json["extensions"]["CESIUM_RTC"] = json!({ "center": [500_000.25, 4_100_000.5, 12.0] });
    let model = read(file);
    let exported = Exported::of(&model);
    assert_eq!(exported.json["extensions"]["CESIUM_RTC"]["center"], json!([500_000.25, 4_100_000.5, 12.0]));
    assert_eq!(exported.node("Face")["translation"], json!([-3.0, 0.0, 0.0]));
    assert_same_points(&corners(&open(&exported.path()), ""), &corners(&model, ""), 1e-6);
}

#[test]
fn extras_of_any_depth_that_opens_can_be_saved_and_opened_again() {
    let folder = Folder::new();
    let with_depth = |depth: usize| {
        let mut file = figure();
        file.json["materials"][1]["extras"] = (0..depth).fold(json!(1), |inner, _| json!([inner]));
        try_open(&file.write(folder.top()))
    };
    let deepest = with_depth(97).unwrap();
    assert_eq!(round_trip(&deepest, "a.pluck").nodes, deepest.nodes);
    assert_eq!(with_depth(98).unwrap_err().kind, ErrorKind::TooLarge);
}

#[test]
fn a_material_that_needs_tangents_gets_them_along_its_texture() {
    let mut file = figure();
    file.json["materials"][0] =
        json!({ "extensions": { "KHR_materials_clearcoat": { "clearcoatNormalTexture": { "index": 0 } } } });
    file.json["meshes"][0]["primitives"][0]["attributes"].as_object_mut().unwrap().remove("TANGENT");
    let exported = Exported::of(&read(file));
    // The strip's texture is upside down, so its bitangents point against the cross product.
    assert_eq!(
        exported.last_vector(&exported.json["meshes"][0]["primitives"][0]["attributes"]["TANGENT"], 4),
        json!([1.0, 0.0, 0.0, -1.0])
    );
}

#[test]
fn the_version_2_fixture_holds_the_whole_figure() {
    let mut saved = open(&fixture("version-2-figure.pluck"));
    saved.nodes.iter_mut().for_each(|node| node.origin = None);
    // Images are compared by what is said of them, since another PNG encoder may give other bytes.
    assert_eq!(Exported::of(&saved).json, Exported::of(&read(figure())).json);
    assert_same_points(&corners(&saved, ""), &corners(&read(figure()), ""), 1e-9);
}

#[test]
fn joint_weights_are_made_to_add_up_to_one() {
    let mut file = figure();
    file.json["meshes"][0]["primitives"][0]["attributes"]["WEIGHTS_0"] =
        file.floats(&[[0.75, 0.75, 0.0, 0.0]; 12]).into();
    let exported = Exported::of(&read(file));
    let weights = &exported.json["meshes"][0]["primitives"][0]["attributes"]["WEIGHTS_0"];
    assert_eq!(exported.last_vector(weights, 4), json!([0.5, 0.5, 0.0, 0.0]));
}

fn pointers(value: &Value, at: String, found: &mut Vec<String>) {
    for (key, member) in value.as_object().into_iter().flatten() {
        pointers(member, format!("{at}/{key}"), found);
    }
    for (index, element) in value.as_array().into_iter().flatten().enumerate() {
        pointers(element, format!("{at}/{index}"), found);
    }
    found.push(at);
}

#[test]
fn whatever_stands_anywhere_in_the_json_a_file_that_opens_can_be_written_and_opened_again() {
    let odd = [
        json!(null),
        json!(0),
        json!(1),
        json!(2),
        json!(-1),
        json!(0.5),
        json!(1e300),
        json!(5121),
        json!(u64::MAX),
        json!("VEC4"),
        json!([]),
        json!([0]),
        json!({}),
        json!(true),
    ];
    let (folder, mut places, mut opened) = (Folder::new(), Vec::new(), 0);
    pointers(&figure().json, String::new(), &mut places);
    places.pop();
    let compressed = format::ExportOptions { meshopt: true, ..Default::default() };
    for seed in 0..200 {
        let (mut rng, mut file) = (fastrand::Rng::with_seed(seed), figure());
        for _ in 0..3 {
            let place = file.json.pointer_mut(&places[rng.usize(..places.len())]);
            place.into_iter().for_each(|place| *place = odd[rng.usize(..odd.len())].clone());
        }
        let Ok(model) = try_open(&file.write(folder.top())) else { continue };
        let model = Document::new(model).scene().to_model();
        let (name, options) = [
            ("a.glb", Default::default()),
            ("a.glb", compressed),
            ("a.obj", Default::default()),
            ("a.pluck", Default::default()),
        ][seed as usize % 4];
        if format::write(&model, &folder.path(name), &options, &Progress::default()).is_ok() {
            let back = try_open(&folder.path(name));
            assert!(back.is_ok(), "seed {seed}: {back:?}");
            opened += 1;
        }
    }
    assert!(opened > 50, "{opened}");
}
