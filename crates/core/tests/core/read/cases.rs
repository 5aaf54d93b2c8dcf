//! Every folder in `tests/cases` gives what its `expect.json` says.

use std::collections::HashSet;

use pluck_core::asset::ShadedMesh;
use pluck_core::geometry::Aabb;

use super::*;

#[test]
fn every_case_gives_what_it_expects() {
    let folders = fs::read_dir(data_file("cases")).unwrap().map(|entry| entry.unwrap().path());
    let folders: Vec<_> = folders.filter(|path| path.is_dir()).collect();
    assert!(folders.len() >= 39);
    for folder in folders {
        let expected: Value = serde_json::from_slice(&fs::read(folder.join("expect.json")).unwrap()).unwrap();
        let found = facts(try_open(&folder.join("scene.obj")));
        for (key, value) in expected.as_object().unwrap().iter().filter(|(key, _)| *key != "why") {
            assert!(agree(value, &found[key], 1e-8), "{folder:?}: {key} is {}, not {value}", found[key]);
        }
    }
}

fn facts(outcome: Result<Model, Error>) -> Value {
    let Ok(model) = outcome else { return json!({ "outcome": "refused", "objects": 0, "triangles": 0 }) };
    let bounds = shapes(&model).fold(Aabb::EMPTY, |bounds, shape| bounds.union(shape.mesh.bounds()));
    let names = model.nodes.iter().filter(|node| node.shape.is_some()).map(|node| &*node.name);
    let maps = model.materials().flat_map(|material| material.maps.iter());
    let images: HashSet<_> = maps.filter_map(|map| map.image.as_ref().map(Arc::as_ptr)).collect();
    let shaded = ShadedMesh::new(&first_shape(&model).mesh, false).vertices;
    let vertices: HashSet<_> =
        shaded.iter().map(|vertex| (vertex.position, vertex.normal.to_array().map(f32::to_bits))).collect();
    json!({
        "outcome": if model.problems.is_empty() { "opens" } else { "opens_with_warning" },
        "objects": shapes(&model).count(),
        "names": names.collect::<Vec<_>>(),
        "triangles": triangles(&model),
        "area": area(&model),
        "min": bounds.min.to_array(),
        "max": bounds.max.to_array(),
        "textures_found": images.len(),
        "opacity": first_shape(&model).materials[0].opacity,
        "distinct_vertices": vertices.len(),
        "line": model.problems.first().map(|problem| problem.line),
    })
}
