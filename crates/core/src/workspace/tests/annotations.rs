use glam::DVec3;

use super::Bench;
use crate::workspace::{FileRequest, Lane};

fn reading(bench: &Bench, name: &str) -> String {
    let session = &bench.workspace.session;
    session.readings().get(bench.id(name)).unwrap().text(session.lengths())
}

#[test]
fn each_kind_reads_right_follows_its_objects_and_is_saved() {
    let mut bench = Bench::project();
    bench.run("unit m; measure distance -3,0,0 on Left to 3,0,0 on Right; measure chain 0,0,0 to 0,4,0 to 3,0,0 on Right");
    bench.run("measure angle 3,0,0 on Right to 0,0,0 to 0,1,0; measure area 0,0,0 to 3,0,0 on Right to 3,2,0 to 1,1,0 to 0,2,0");
    bench.run("select path:Stack or right; measure gap");
    let all = |bench: &Bench| ["Distance", "Chain", "Angle", "Area", "Gap"].map(|name| reading(bench, name));
    assert_eq!(all(&bench), ["6 m", "9 m", "90°", "4.5 m²", "1.75 m"]);

    bench.run("select right; move -3,-8,0");
    let moved = ["8.544 m", "16 m", "180°", "13.5 m²", "6.75 m"];
    assert_eq!(all(&bench), moved);
    bench.request(FileRequest::Save);
    assert_eq!(all(&bench.another(&["scene.pluck"])), moved);
}

#[test]
fn a_gap_between_large_things_is_found_by_a_job_and_not_for_a_scene_that_has_moved_on() {
    let mut bench = Bench::row();
    bench.run("add sphere at 0,5,1; array 8 0,1,0; group Stack2; select path:Stack2 or middle; measure gap");
    assert_eq!(reading(&bench, "Gap"), "3.75");
    bench.start("select middle; move 0,1,0");
    bench.workspace.poll(bench.now);
    assert!(bench.workspace.jobs.run_by_hand(Lane::Analysis));
    bench.start("move 0,1,0");
    bench.workspace.poll(bench.now);
    assert_eq!(reading(&bench, "Gap"), "…");
    bench.settle();
    assert_eq!(reading(&bench, "Gap"), "1.75");
}

#[test]
fn calibrating_scales_the_import_or_only_the_measured_objects() {
    let mut bench = Bench::row();
    bench.run("measure distance -3.5,0,0 on Left to -2.5,0,0 on Left; select is:measurement; calibrate 3");
    assert_eq!((reading(&bench, "Distance"), bench.bounds("Right").size()), ("3".into(), DVec3::splat(3.0)));
    bench.run("calibrate 6 objects");
    assert_eq!((reading(&bench, "Distance"), bench.bounds("Right").size()), ("6".into(), DVec3::splat(3.0)));
    assert!(
        bench
            .attempt("measure distance 0,0,0 to 1,0,0; select path:\"Distance 2\"; calibrate 2")
            .contains("on an object")
    );
}

#[test]
fn a_view_brings_back_its_camera_its_section_and_what_was_hidden() {
    let mut bench = Bench::row();
    bench.run("unit m; select left; hide; save-view Plan eye 0,9,0 target 0,0,0 up 0,0,-1 ortho 12 section y<0.2 mode clay");
    bench.run("show all; select right; hide; view plan");
    let is_hidden = |bench: &Bench| ["Left", "Right"].map(|name| bench.scene().flags(bench.id(name)).hidden);
    let viewpoint = bench.workspace.session.viewpoint;
    assert_eq!(
        (is_hidden(&bench), viewpoint.camera.eye, viewpoint.cut.unwrap().section().unwrap().position),
        ([true, false], DVec3::Y * 9.0, 0.2)
    );
    bench.workspace.undo();
    assert_eq!(is_hidden(&bench), [false, true]);

    // It goes along when the whole scene is converted, although it is not selected.
    bench.run("select *; convert m y-up to cm z-up; view Plan");
    let (viewpoint, metres) =
        (bench.workspace.session.viewpoint, bench.workspace.session.document().metres_per_unit());
    let section = viewpoint.cut.unwrap().section().unwrap();
    assert_eq!((metres, viewpoint.camera.eye, section.axis.index()), (Some(0.01), DVec3::Z * 900.0, 2));
    assert!(
        (section.position - 20.0).abs() < 1e-9 && (viewpoint.camera.height_at(1.0) - 1200.0).abs() < 1e-9
    );

    bench.run("save-view Plan");
    assert!(
        bench.outline().ends_with("Views, .Plan")
            && bench.attempt("view Roof").contains("The scene has \"Plan\"")
    );
}
