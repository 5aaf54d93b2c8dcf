//! Every folder in `tests/faults` gives what its `expect.json` says, and so do its GLB and its project.

use std::collections::HashSet;

use pluck_core::asset::Material;
use pluck_core::document::Document;

use super::*;

fn facts(model: &Model) -> Value {
    let document = Document::new(model.clone());
    let (scene, bounds) = (document.scene(), document.scene().bounds());
    let maps = model.materials().flat_map(|material| material.maps.iter());
    let images: HashSet<_> = maps.filter_map(|map| map.image.as_ref().map(|image| image.bytes())).collect();
    json!({
        "objects": scene.totals().objects,
        "triangles": scene.totals().triangles,
        "names": model.nodes.iter().filter(|node| node.shape.is_some()).map(|node| &*node.name).collect::<Vec<_>>(),
        "min": bounds.min,
        "max": bounds.max,
        "textures_found": images.len(),
        "problems": !model.problems.is_empty(),
    })
}

#[test]
fn every_fault_is_read_and_written_right() {
    let faults = crate::faults::all();
    assert!(faults.len() >= 41);
    for crate::faults::Fault { scene, expected } in faults {
        let model = open(&scene);
        for (copy, is_original) in
            [(round_trip(&model, "a.glb"), false), (round_trip(&model, "a.pluck"), false), (model, true)]
        {
            for (key, found) in
                facts(&copy).as_object().unwrap().iter().filter(|(key, _)| is_original || *key != "problems")
            {
                assert!(
                    expected.get(key).is_none_or(|value| agree(value, found, 1e-3)),
                    "{scene:?}: {key} is {found}"
                );
            }
        }
    }
}

fn material_of(header: &str, library: &str) -> Material {
    let text = format!("{header}mtllib a.mtl\n{QUAD}usemtl glassSG\nf 1 2 3\nusemtl solid\nf 1 3 4\n");
    let folder = Folder::new().with("a.obj", text).with("a.mtl", format!("{library}\nnewmtl solid\n"));
    Material::clone(first_shape(&folder.open("a.obj")).material(0))
}

#[test]
fn blenders_colours_are_linear_and_stay_so_in_every_export() {
    let library = "newmtl glassSG\nKd 0.214 0.214 0.214";
    assert_eq!(material_of("", library).color.srgb()[0], 0.214);
    assert_eq!(
        material_of("# www.blender.org\n", &format!("# Made by hand\n{library}")).color.srgb()[0],
        0.214
    );
    assert!(
        (material_of("", &format!("# Blender 4.2.0 MTL File: 'None'\n{library}")).color.srgb()[0] - 0.5)
            .abs()
            < 1e-3
    );

    let (model, folder) = (open(&data_file("faults/mtl-blender-pbr/scene.obj")), Folder::new());
    folder.save(&round_trip(&model, "a.obj"), "a.gltf");
    let json: Value = serde_json::from_slice(&fs::read(folder.path("a.gltf")).unwrap()).unwrap();
    for (key, value) in [
        ("baseColorFactor", json!([0.214, 0.214, 0.214, 1])),
        ("roughnessFactor", json!(0.5)),
        ("metallicFactor", json!(1)),
    ] {
        assert!(agree(&value, &json["materials"][0]["pbrMetallicRoughness"][key], 1e-3), "{json}");
    }
}

#[test]
fn mayas_transmission_filter_is_its_opacity() {
    for (statements, opacity) in [
        ("illum 4\nTf 0.25 0.25 0.25", 0.25),
        ("illum 4\nTf 1 1 1", 1.0),
        ("illum 4\nTf 0.25 0.25 0.25\nd 1", 1.0),
        ("illum 2\nTf 0 0 0", 1.0),
    ] {
        assert_eq!(
            material_of("", &format!("newmtl glassSG\n{statements}")).opacity,
            opacity,
            "{statements}"
        );
    }
}
