//! `pluck deviation`, and fitting a scan to its model.

use glam::{DAffine3, DVec3};

use crate::blocks::{ROOM, block, obj, scan, xyz};
use crate::folder::Folder;

/// The objects that are not as built, with their offsets in whole millimetres.
fn departures(folder: &Folder, scan: &str) -> Vec<String> {
    let found = folder.json(&format!("deviation room.obj {scan} --tolerance 0.01"));
    let items = found["items"].as_array().unwrap().iter().filter(|item| item["verdict"] != "as-built");
    let text = |item: &serde_json::Value| match item["offset"].as_f64() {
        Some(offset) => format!("{} {:.0}", item["name"].as_str().unwrap(), offset.abs() * 1e3),
        None => format!("{} {}", item["name"].as_str().unwrap(), item["verdict"].as_str().unwrap()),
    };
    items.map(text).collect()
}

#[test]
fn a_wall_that_is_off_is_found_and_furniture_is_not() {
    let mut built = ROOM.to_vec();
    built[2] = built[2].moved([0.0, -0.035, 0.0]);
    built.push(block("Cupboard", [0.05, 1.0, 0.0], [0.1, 1.2, 1.9]));
    built.push(block("Rug", [2.5, 1.0, 0.0], [1.5, 1.5, 0.03]));
    let model = [&ROOM[..], &[block("Shed", [9.0, 0.0, 0.0], [1.0; 3])]].concat();
    let folder = Folder::with(&[
        ("room.obj", &obj(&model, 0)),
        ("a.xyz", &xyz(scan(&built))),
        ("a.obj", &obj(&built, 1)),
    ]);
    for scan in ["a.xyz", "a.obj"] {
        assert_eq!(departures(&folder, scan), ["North 35", "Shed unseen"], "{scan}");
    }
    assert_eq!(folder.run("deviation room.obj a.xyz --strict").status, 1);
}

#[test]
fn a_scan_that_is_nowhere_near_gets_a_plain_answer() {
    let far = scan(&ROOM).into_iter().map(|point| point + DVec3::X * 500.0);
    let folder = Folder::with(&[("room.obj", &obj(&ROOM, 0)), ("a.xyz", &xyz(far))]);
    folder.run("deviation room.obj a.xyz --strict").assert_says(1, "nowhere near the model, but 495");
}

#[test]
fn a_rough_placement_is_fitted_to_the_millimetre() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..3 {
        let mut vector = || DVec3::from([(); 3].map(|()| random.f64() * 2.0 - 1.0));
        let misplaced = DAffine3::from_translation(vector() * 0.14)
            * DAffine3::from_axis_angle(vector().normalize(), 2f64.to_radians());
        let points = scan(&ROOM).into_iter().map(|point| misplaced.transform_point3(point));
        let folder = Folder::with(&[("room.obj", &obj(&ROOM, 0)), ("a.xyz", &xyz(points))]);
        let steps = ["select under:a.xyz", "fit-to under:room.obj", "select under:room.obj", "delete"];
        let ended = folder.run_steps("edit room.obj a.xyz -o b.ply", &steps).assert_success();
        let printed = ended.output + &ended.messages;
        assert!(printed.contains("0.001"), "{printed}");
        let found = folder.json("deviation room.obj b.ply --tolerance 0.002");
        let items = found["items"].as_array().unwrap();
        assert!(items.iter().all(|item| item["verdict"] == "as-built"), "{found}");
    }
}

#[test]
fn a_thin_slice_of_a_cloud_goes_into_a_drawing() {
    let points = scan(&ROOM);
    let folder = Folder::with(&[("a.xyz", &xyz(points.clone()))]);
    folder.output("section a.xyz --section z<1.2 -o a.dxf");
    let drawn = folder.text("a.dxf");
    let dots = drawn.lines().filter(|line| line.trim() == "POINT").count();
    assert!(dots > 30 && dots < points.len() / 10, "{dots} of {}", points.len());
}
