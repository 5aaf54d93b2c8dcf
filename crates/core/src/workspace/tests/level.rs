//! Pieces, lights, cameras and colliders, and what an engine gets of them.

use std::fs;

use glam::{DAffine3, DVec3};
use serde_json::{Value, json};

use super::*;
use crate::component::{Collider, Lens, Light, LightKind, SceneCamera};
use crate::format::{self, Engine, ExportOptions, Progress};

/// An empty scene beside a kit: a tile of 2 by 2, and a lamp of two parts whose arm points along X.
fn beside_a_kit() -> Bench {
    let bench = Bench::open(Arc::new(TempDir::new().unwrap()), &[]);
    bench.write("tile.obj", obj(&[("Slab", [0.0, 0.05, 0.0], [2.0, 0.1, 2.0])]));
    let lamp = [("Post", [0.0, 1.5, 0.0], [0.1, 3.0, 0.1]), ("Arm", [0.5, 3.0, 0.0], [1.0, 0.1, 0.1])];
    bench.write("lamp.obj", obj(&lamp));
    bench
}

fn stamp(bench: &mut Bench, file: &str, rest: &str) {
    bench.run(&format!("stamp {} {rest}", bench.quoted(file)));
}

/// Writes level.gltf, and returns its JSON.
fn exported(bench: &Bench, options: ExportOptions) -> Value {
    let path = bench.path("level.gltf");
    format::write(&bench.scene().to_model(), &path, &options, &Progress::default()).unwrap();
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn node<'a>(file: &'a Value, name: &str) -> &'a Value {
    file["nodes"].as_array().unwrap().iter().find(|node| node["name"] == name).unwrap()
}

fn world(bench: &Bench, name: &str) -> DAffine3 {
    bench.scene().placement(bench.id(name)).world
}

fn collider(bench: &Bench) -> Collider {
    Collider::clone(&bench.scene().component(bench.id("Collider")).unwrap())
}

#[track_caller]
fn assert_same_box(first: Aabb, second: Aabb) {
    assert!(
        first.min.abs_diff_eq(second.min, 1e-5) && first.max.abs_diff_eq(second.max, 1e-5),
        "{first:?} {second:?}"
    );
}

#[test]
fn pieces_come_without_wrappers_share_their_meshes_and_are_one_undo_step() {
    let mut bench = beside_a_kit();
    stamp(&mut bench, "tile.obj", "at 2,0,0 row 3 2,0,0");
    stamp(&mut bench, "lamp.obj", "at 0,0,4 turn 90");
    assert_eq!(bench.outline(), "tile, tile 2, tile 3, lamp, .Post, .Arm");
    assert_eq!(world(&bench, "tile 3").translation, DVec3::X * 6.0);
    assert!(bench.bounds("Arm").center().abs_diff_eq(DVec3::new(0.0, 3.0, 3.5), 1e-12));
    bench.workspace.undo();
    assert_eq!(bench.outline(), "tile, tile 2, tile 3");

    bench.save_as("level.pluck");
    let mut later = bench.another(&["level.pluck"]);
    stamp(&mut later, "tile.obj", "at 8,0,0");
    let mesh = |name| later.scene().shape(later.id(name)).unwrap().mesh.clone();
    assert!(Arc::ptr_eq(&mesh("tile"), &mesh("tile 4")), "a project's pieces share with new ones");
    assert_eq!(exported(&later, ExportOptions::default())["meshes"].as_array().unwrap().len(), 1);
}

#[test]
fn pieces_follow_their_file_and_stay_where_they_were_put() {
    let mut bench = beside_a_kit();
    stamp(&mut bench, "tile.obj", "at 2,0,0 row 2 2,0,0");
    stamp(&mut bench, "tile.obj", "at 0,0,6 turn 90");
    bench.write("tile.obj", obj(&[("Slab", [0.0, 0.25, 0.0], [2.0, 0.5, 1.0])]) + "# thicker\n");
    bench.run("reload");
    stamp(&mut bench, "tile.obj", "at 9,0,0");
    assert_eq!(bench.outline(), "tile, tile 2, tile 3, tile 4");
    let around = |centre: [f64; 3], half: [f64; 3]| Aabb::around(centre.into(), half.into());
    assert_same_box(bench.bounds("tile 2"), around([4.0, 0.25, 0.0], [1.0, 0.25, 0.5]));
    assert_same_box(bench.bounds("tile 3"), around([0.0, 0.25, 6.0], [0.5, 0.25, 1.0]));
    assert_eq!(bench.bounds("tile 4").size().y, 0.5);
}

#[test]
fn a_reload_names_the_colliders_that_no_longer_fit() {
    let mut bench = beside_a_kit();
    stamp(&mut bench, "lamp.obj", "at 2,0,0");
    bench.run("collider box");
    stamp(&mut bench, "tile.obj", "at 0,0,0");
    bench.run("collider box");
    bench.write("tile.obj", obj(&[("Slab", [0.0, 0.25, 0.0], [2.0, 0.5, 1.0])]) + "# thicker\n");
    let report = bench.doubts_of_reload();
    assert!(report.contains("tile: its shape has changed") && !report.contains("lamp:"), "{report}");
}

#[test]
#[cfg(feature = "meshopt")]
fn a_mesh_collider_keeps_to_its_count() {
    let mut bench = beside_a_kit();
    let rails: Vec<_> =
        (0..60).map(|index| ("Rail", [f64::from(index) * 0.2, 0.5, 0.0], [0.05, 1.0, 0.05])).collect();
    bench.write("fence.obj", obj(&rails));
    stamp(&mut bench, "fence.obj", "");
    for most in [500, 100] {
        bench.run(&format!("collider mesh {most}"));
        let Collider::Mesh(mesh) = collider(&bench) else { panic!() };
        assert!((most / 4..=most).contains(&mesh.triangles().len()), "{}", mesh.triangles().len());
    }
}

#[test]
fn a_broken_piece_fails_with_its_cause_and_changes_nothing() {
    let mut bench = beside_a_kit();
    bench.write("bad.glb", "glTF");
    let path = bench.quoted("bad.glb");
    assert!(bench.attempt(&format!("stamp {path}")).contains("bad.glb") && bench.scene().is_empty());
}

#[test]
fn lights_and_cameras_are_added_edited_and_exported_in_gltfs_terms() {
    let mut bench = Bench::row();
    bench.run("add spot-light at 0,4,0 towards 3,0,0; set-light intensity 40; set-light colour #ff0000; set-light cone 60");
    bench.run("set-light range 12; add camera at 0,2,9 towards 0,2,0; set-camera fov 60; set-camera far 80");
    bench.run("add empty at 1,0,2; rename Spawn; property team 2");
    assert!(
        world(&bench, "Spot light")
            .transform_vector3(DVec3::NEG_Z)
            .abs_diff_eq(DVec3::new(0.6, -0.8, 0.0), 1e-12)
    );
    assert!(bench.attempt("set-light intensity 1").contains("no light"));
    assert!(bench.attempt("select is:camera; set-camera near 90").contains("far limit"));

    let file = exported(&bench, ExportOptions::default());
    let light = &file["extensions"]["KHR_lights_punctual"]["lights"][0];
    let number = |value: &Value| value.as_f64().unwrap();
    assert_eq!(
        (number(&light["intensity"]), number(&light["range"]), number(&light["color"][1])),
        (40.0, 12.0, 0.0)
    );
    assert!((number(&light["spot"]["outerConeAngle"]) - 30_f64.to_radians()).abs() < 1e-6);
    assert!(number(&light["spot"]["innerConeAngle"]) < number(&light["spot"]["outerConeAngle"]));
    let lens = &file["cameras"][0]["perspective"];
    assert!((number(&lens["yfov"]) - 60_f64.to_radians()).abs() < 1e-6 && number(&lens["zfar"]) == 80.0);
    assert_eq!(node(&file, "Spawn")["extras"], json!({ "team": 2 }));
}

#[test]
fn an_edited_light_or_camera_outlasts_a_reload_and_an_untouched_one_follows_its_file() {
    let mut first = Bench::row();
    first.run(
        "add point-light intensity 7; rename Mine; add spot-light intensity 9; rename Theirs; add camera",
    );
    exported(&first, ExportOptions::default());
    let mut bench = first.another(&["level.gltf"]);
    bench.run("select path:Mine; set-light intensity 100; select is:camera; set-camera ortho 5");
    first.run("select is:light; set-light intensity 33.5; set-light kind point");
    exported(&first, ExportOptions::default());
    bench.run("reload");
    let light = |name| Light::clone(&bench.scene().component(bench.id(name)).unwrap());
    assert_eq!(
        (light("Mine").intensity, light("Theirs").intensity, light("Theirs").kind),
        (100.0, 33.5, LightKind::Point)
    );
    let camera = SceneCamera::clone(&bench.scene().component(bench.id("Camera")).unwrap());
    assert!(matches!(camera.lens, Lens::Orthographic { .. }));
}

#[test]
fn every_collider_holds_its_object_and_comes_back_from_gltf() {
    for kind in ["box", "sphere", "capsule", "hull", "mesh"] {
        let mut bench = beside_a_kit();
        stamp(&mut bench, "lamp.obj", "at 3,0,1 turn 30");
        bench.run(&format!("scale 2,1,1 local each; collider sphere; collider {kind}"));
        assert_eq!(bench.outline(), "lamp, .Post, .Arm, .Collider");
        let (shape, own_from_world) = (collider(&bench), world(&bench, "Collider").inverse());
        let holds = |point: DVec3| match &shape {
            Collider::Box { size } => point.abs().cmple(*size / 2.0 + 1e-5).all(),
            Collider::Sphere { radius } => point.length() <= radius + 1e-5,
            Collider::Capsule { radius, height } => {
                let reach = height / 2.0 - radius;
                point.distance(DVec3::Y * point.y.clamp(-reach, reach)) <= radius + 1e-5
            }
            Collider::Hull(mesh) => mesh.triangles().iter().all(|corners| {
                let [a, b, c] = corners.map(|corner| mesh.points()[corner as usize].as_dvec3());
                (b - a).cross(c - a).normalize().dot(point - a) < 1e-4
            }),
            Collider::Mesh(mesh) => mesh.points().iter().any(|own| own.as_dvec3().distance(point) < 1e-5),
        };
        bench.scene().for_objects(bench.scene().nodes(), |_, shape, placement| {
            let place = own_from_world * placement.world;
            assert!(
                shape.mesh.data().positions.iter().all(|&point| holds(place.transform_point3(point))),
                "{kind}"
            );
        });

        let outline_box = |bench: &Bench| {
            let ends = collider(bench).edges().into_iter().flatten();
            ends.map(|end| Aabb::around(world(bench, "Collider").transform_point3(end), DVec3::ZERO))
                .fold(Aabb::EMPTY, Aabb::union)
        };
        exported(&bench, ExportOptions::for_engine(Engine::Godot));
        let again = bench.another(&["level.gltf"]);
        assert_same_box(outline_box(&again), outline_box(&bench));
        assert_eq!(again.scene().totals().objects, 2, "a collider's mesh is no object");
    }
}

#[test]
fn each_engine_gets_colliders_in_its_own_way() {
    let mut bench = Bench::row();
    bench.run("select wall; scale 2; collider box");
    let godot = exported(&bench, ExportOptions::for_engine(Engine::Godot));
    assert_eq!(node(&godot, "Collider")["extensions"]["OMI_physics_body"]["motion"]["type"], "static");
    let size: DVec3 =
        serde_json::from_value(godot["extensions"]["OMI_physics_shape"]["shapes"][0]["box"]["size"].clone())
            .unwrap();
    assert!(size.abs_diff_eq(DVec3::new(5.0, 5.0, 0.2), 1e-9), "{size}");
    for engine in [Engine::Bevy, Engine::Web] {
        let file = exported(&bench, ExportOptions::for_engine(engine));
        assert!(
            node(&file, "Collider")["extras"]["collider"]["shape"] == "box"
                && !file.to_string().contains("OMI_")
        );
        assert!(ExportOptions { meshopt: true, ..ExportOptions::for_engine(engine) }.conflict().is_some());
    }
    let mut again = bench.another(&["level.gltf"]);
    assert!(matches!(collider(&again), Collider::Box { size: read } if read == size));
    again.run("select wall; collider sphere");
    let refitted = exported(&again, ExportOptions::for_engine(Engine::Godot)).to_string();
    assert!(refitted.contains("sphere") && !refitted.contains("\"box\""), "{refitted}");
    bench.run("collider none");
    assert!(!bench.outline().contains("Collider"));
}

#[test]
fn a_pivot_is_exported_as_the_origin_and_an_emptied_group_stays() {
    let mut bench = Bench::row();
    bench.run("select right; rotate y 30; pivot 3.5,-0.5,0; select path:Stack; move 0,0,7; select middle or behind; delete");
    let before = bench.bounds("Right");
    exported(&bench, ExportOptions::default());
    let again = bench.another(&["level.gltf"]);
    assert!(world(&again, "Right").translation.abs_diff_eq(DVec3::new(3.5, -0.5, 0.0), 1e-6));
    assert_same_box(again.bounds("Right"), before);
    assert_eq!(world(&again, "Stack").translation, DVec3::Z * 7.0);
}

#[test]
fn applying_transforms_moves_nothing_and_keeps_copies_shared() {
    let mut bench = beside_a_kit();
    stamp(&mut bench, "lamp.obj", "at 3,0,1 turn 90 row 2 0,0,5");
    bench.run("scale -2,1,1 local each; collider box; add spot-light at 3,3,0; reparent lamp");
    let (before, light) = (bench.bounds("lamp"), world(&bench, "Spot light"));
    bench.run("select path:lamp or path:\"lamp 2\"; apply-transforms");
    assert!(world(&bench, "lamp").abs_diff_eq(DAffine3::from_translation(DVec3::new(3.0, 0.0, 1.0)), 1e-12));
    assert!(world(&bench, "Spot light").abs_diff_eq(light, 1e-9));
    assert_same_box(bench.bounds("lamp"), before);
    assert_eq!(exported(&bench, ExportOptions::default())["meshes"].as_array().unwrap().len(), 2);
    bench.run("apply-transforms position");
    assert!(world(&bench, "lamp").abs_diff_eq(DAffine3::IDENTITY, 1e-12));
    assert_same_box(bench.bounds("lamp"), before);
}
