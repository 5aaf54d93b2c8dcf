//! glTF and GLB. Most tests change one thing in `samples/scene.gltf`.

use pluck_core::asset::{AlphaMode, Primitive};
use pluck_core::glam::Vec2;

use super::*;

fn changed(change: impl FnOnce(&mut Value)) -> String {
    let mut document = serde_json::from_slice(&sample("scene.gltf")).unwrap();
    change(&mut document);
    document.to_string()
}

fn read_changed(change: impl FnOnce(&mut Value)) -> Result<Model, Error> {
    read_as("scene.gltf", changed(change))
}

fn primitive(document: &mut Value) -> &mut Value {
    &mut document["meshes"][0]["primitives"][0]
}

#[test]
fn the_hierarchy_keeps_its_transforms_and_shares_its_meshes() {
    let model = read_as("scene.glb", sample("scene.glb")).unwrap();
    assert_eq!(outline(&model), ["Site", "Site/Left:2", "Site/Panel:2", "Camera"]);
    assert_eq!(
        model.world_transforms()[3].transform_point3(DVec3::X),
        DVec3::new(512_343.125, 0.0, 5_412_345.001)
    );
    let meshes: Vec<_> = shapes(&model).map(|shape| &shape.mesh).collect();
    assert!(Arc::ptr_eq(meshes[0], meshes[1]));
    assert_problems(&model, &[]);
    assert_eq!(model.nodes[1..], read_changed(|_| {}).unwrap().nodes[1..]);
}

#[test]
fn colours_become_srgb_and_rows_count_from_the_bottom() {
    let model = read_changed(|_| {}).unwrap();
    let (mesh, material) = (first_mesh(&model), &first_shape(&model).materials[0]);
    assert!((material.color.srgb()[1] - 0.5).abs() < 1e-4 && (mesh.colors[0][1] - 0.5).abs() < 0.01);
    assert_eq!(material.alpha_mode, AlphaMode::Cutout(0.5));
    let map = material.color_map().unwrap();
    assert_eq!((mesh.uvs[3], &*map.path), (Vec2::new(1.0, 0.75), "scene-1.png"));
    // In the file's terms, (1, 0.25) is transformed to (2.5, 1.25).
    assert_eq!(mesh.uvs[3] * map.layout.scale + map.layout.offset, Vec2::new(2.5, 1.0 - 1.25));
    assert!(map.decoded().is_some());
}

#[test]
fn a_turned_texture_keeps_its_turn_but_an_obj_has_it_in_the_coordinates() {
    let model = read_changed(|document| {
        let texture = &mut document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"];
        texture["extensions"]["KHR_texture_transform"] = json!({ "rotation": std::f32::consts::FRAC_PI_2 });
    });
    let model = model.unwrap();
    let map = first_shape(&model).materials[0].color_map().unwrap();
    let turned = Vec2::new(0.0, 2.0);
    assert!(
        map.layout.image_from_mesh().transform_point2(first_mesh(&model).uvs[1]).abs_diff_eq(turned, 1e-6)
    );
    assert!(first_mesh(&round_trip(&model, "a.obj")).uvs[1].abs_diff_eq(turned, 1e-6));
}

#[test]
fn every_mode_gives_its_primitives() {
    use Primitive::{Line, Point, Triangle};
    let modes = [(Point, 4), (Line, 2), (Line, 4), (Line, 3), (Triangle, 1), (Triangle, 2), (Triangle, 2)];
    for (mode, (kind, count)) in modes.into_iter().enumerate() {
        let model = read_changed(|document| primitive(document)["mode"] = mode.into()).unwrap();
        assert_eq!(first_shape(&model).mesh.count(kind), count, "mode {mode}");
    }
    assert_eq!(first_mesh(&read_changed(|_| {}).unwrap()).corners, [0, 1, 2, 1, 3, 2]);
}

#[test]
fn primitives_become_slots_of_one_mesh_and_sparse_values_apply() {
    let second = json!({ "attributes": { "POSITION": 4 }, "mode": 5 });
    let model =
        read_changed(|document| document["meshes"][0]["primitives"].as_array_mut().unwrap().push(second))
            .unwrap();
    assert_eq!(
        first_shape(&model).materials.iter().map(|material| &*material.name).collect::<Vec<_>>(),
        ["Tile", ""]
    );
    assert_eq!(
        (first_mesh(&model).positions[7], first_mesh(&model).colors[7]),
        (DVec3::new(2.0, 3.0, 0.0), MeshData::NO_COLOR)
    );
}

#[test]
fn instances_become_children() {
    let instancing = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0 } } });
    let model = read_changed(|document| document["nodes"][1]["extensions"] = instancing).unwrap();
    assert_eq!(outline(&model)[1..4], ["Site/Left", "Site/Left/Left 1:2", "Site/Left/Left 2:2"]);
    assert_eq!((triangles(&model), model.nodes[4].local.translation), (10, DVec3::new(2.0, 0.0, 0.0)));
}

#[test]
fn files_beside_it_are_read_and_the_network_is_not() {
    let text = changed(|document| {
        document["buffers"][0]["uri"] = "my%20data.bin".into();
        document["images"][0] = json!({ "uri": "https://example.invalid/oak.png" });
    });
    let folder = Folder::new().with("a.gltf", text);
    assert_refused(folder.read("a.gltf"), "my%20data.bin not found");
    let glb = sample("scene.glb");
    let data = &glb[glb.windows(4).position(|word| word == b"BIN\0").unwrap() + 4..];
    let model = folder.with("my data.bin", data).read("a.gltf").unwrap();
    assert_problems(&model, &[(None, "network paths are not opened")]);
    assert_eq!((triangles(&model), model.problems[0].node), (4, Some(2)));
}

#[test]
fn what_is_lacking_is_named() {
    let packed = read_changed(|document| document["extensionsRequired"] = json!(["TEST_packed_meshes"]));
    assert_eq!(assert_refused(packed, "TEST_packed_meshes").kind, ErrorKind::Unsupported);
    assert_refused(read_as("a.gltf", r#"{"asset": {"version": "1.0"}, "nodes": {}}"#), "glTF 1.0");
}

#[test]
fn references_that_lie_cost_only_their_part() {
    let model = read_changed(|document| {
        document["nodes"][1]["children"] = json!([0, 99]);
        document["accessors"][0]["count"] = 3.into();
        document["accessors"][1]["byteOffset"] = u64::MAX.into();
    });
    let model = model.unwrap();
    assert_eq!(outline(&model), ["Camera", "Site", "Site/Left:1", "Site/Panel:1"]);
    let words = ["contains itself", "a node that doesn't exist", "names a vertex", "past the end"];
    assert_problems(&model, &words.map(|words| (None, words)));
}

#[test]
fn a_count_without_data_allocates_nothing() {
    let outcome = read_changed(|document| {
        document["accessors"][2] =
            json!({ "componentType": 5125, "type": "SCALAR", "count": 4_000_000_000_u32 });
    });
    assert_eq!(assert_refused(outcome, "corners").kind, ErrorKind::TooLarge);
}

#[test]
fn a_glb_that_is_cut_off_keeps_what_is_whole() {
    let glb = sample("scene.glb");
    let model = read_as("a.glb", &glb[..glb.len() - 20]).unwrap();
    assert_eq!(triangles(&model), 4);
    assert_problems(&model, &[(None, "cut off")]);
    assert_refused(read_as("a.glb", &glb[..100]), "cut off");
}
