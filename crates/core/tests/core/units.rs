//! Files in different units and with different up axes, in one scene.

use std::fs;
use std::path::Path;

use pluck_core::camera::UpAxis;
use pluck_core::document::Document;
use pluck_core::glam::DVec3;
use pluck_core::model::{Convention, Model};

use crate::files::{open, round_trip, save};

/// A triangle that is 1, 2 and 3 units long in X, Y and Z.
fn collada(path: &Path, metres: f64, up: &str, scale: f64) -> Model {
    let [x, y, z] = [1.0, 2.0, 3.0].map(|side| side * scale);
    let text = format!(
        r##"<COLLADA><asset><unit meter="{metres}"/><up_axis>{up}_UP</up_axis></asset><library_geometries><geometry id="g"><mesh>
<source id="p"><float_array>{x} 0 0 0 {y} 0 0 0 {z}</float_array></source>
<triangles><input semantic="POSITION" source="#p"/><p>0 1 2</p></triangles></mesh></geometry></library_geometries></COLLADA>"##
    );
    fs::write(path, text).unwrap();
    open(path)
}

#[track_caller]
fn assert_sizes(model: &Model, expected: &[[f64; 3]]) {
    let placed = model.nodes.iter().zip(model.world_transforms());
    let sizes: Vec<_> = placed
        .filter_map(|(node, world)| Some(node.shape.as_ref()?.mesh.bounds_after(&world).size()))
        .collect();
    let is_near =
        |(size, expected): (&DVec3, &[f64; 3])| size.abs_diff_eq((*expected).into(), size.length() * 1e-6);
    assert!(sizes.len() == expected.len() && sizes.iter().zip(expected).all(is_near), "{sizes:?}");
}

#[test]
fn files_meet_in_the_firsts_convention_and_formats_that_fix_one_get_theirs() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.dae");
    let merged = Model::merged(vec![collada(&path, 0.01, "Z", 1.0), collada(&path, 1.0, "Y", 1.0)]);
    assert_sizes(&merged, &[[1.0, 2.0, 3.0], [100.0, 300.0, 200.0]]);
    assert_sizes(&round_trip(&merged, "a.glb"), &[[0.01, 0.03, 0.02], [1.0, 2.0, 3.0]]);
    assert_sizes(&round_trip(&merged, "a.3mf"), &[[10.0, 20.0, 30.0], [1000.0, 3000.0, 2000.0]]);
    assert_sizes(&round_trip(&merged, "a.obj"), &[[1.0, 2.0, 3.0], [100.0, 300.0, 200.0]]);
    assert_eq!(round_trip(&merged, "a.pluck").convention(), Some(Convention::new(0.01, UpAxis::Z)));
}

#[test]
fn a_file_without_a_unit_is_never_scaled_and_both_of_obj_and_gltf_end_upright() {
    let folder = tempfile::tempdir().unwrap();
    let stated = collada(&folder.path().join("a.dae"), 0.001, "Y", 1.0);
    let mut plain = round_trip(&stated, "a.obj");
    plain.up = Some(UpAxis::Z);
    assert_sizes(&Model::merged(vec![stated.clone(), plain.clone()]), &[[1.0, 2.0, 3.0]; 2]);
    assert_sizes(
        &Model::merged(vec![plain.clone(), stated.clone()]),
        &[[1.0, 2.0, 3.0], [0.001, 0.003, 0.002]],
    );

    let merged = Model::merged(vec![plain, round_trip(&stated, "a.glb")]);
    assert_eq!(merged.metres_per_unit, Some(1.0));
    assert_sizes(&round_trip(&merged, "b.glb"), &[[1.0, 3.0, 2.0], [0.001, 0.002, 0.003]]);
}

#[test]
fn a_source_that_is_exported_again_in_another_unit_keeps_its_true_size() {
    let folder = tempfile::tempdir().unwrap();
    let (path, project) = (folder.path().join("a.dae"), folder.path().join("a.pluck"));
    let mut first = collada(&path, 0.01, "Z", 1.0);
    first.remember_source();
    first.convert_to(Convention::GLTF);
    save(&first, &project);

    let mut current = open(&project);
    for (metres, scale) in [(0.001, 20.0), (0.01, 2.0)] {
        let mut fresh = collada(&path, metres, "Z", scale);
        fresh.remember_source();
        let source = current.nodes[0].origin.as_ref().unwrap().source();
        current = crate::reload::with_changes(&current, source, fresh).model;
        assert_sizes(&current, &[[0.02, 0.06, 0.04]]);
    }
}

#[test]
fn the_unit_is_part_of_what_undo_restores() {
    let folder = tempfile::tempdir().unwrap();
    let mut document = Document::default();
    document.execute(document.plan_import(collada(&folder.path().join("a.dae"), 0.01, "Y", 1.0))).unwrap();
    document.execute(document.plan_unit(Some(0.0254))).unwrap();
    assert!(document.execute(document.plan_unit(Some(f64::NAN))).is_err());
    let units = [(); 3].map(|()| (document.metres_per_unit(), document.undo()).0);
    assert_eq!(units, [Some(0.0254), Some(0.01), None]);
}
