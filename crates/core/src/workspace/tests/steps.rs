use glam::DVec3;

use super::Bench;
use crate::blocks::{ROW, obj};

#[test]
fn the_hierarchy_steps_rearrange_and_number() {
    let mut bench = Bench::row();
    bench.run(
        "select name:right or name:left; rename Seat ##; group Dining set; reparent Stack before Behind",
    );
    assert_eq!(
        bench.outline(),
        "scene.obj, .Stack, ..Middle, ..Dining set, ...Seat 01, ...Seat 02, ..Behind, .Wall"
    );
    assert_eq!(bench.bounds("Seat 01").center(), DVec3::new(-3.0, 0.0, 0.0));
    bench.run("ungroup; reparent top; copy; select wall; delete; paste; select-others; select-parent; hide");
    assert_eq!(bench.outline(), "scene.obj, .Stack, ..Middle, ..Behind, Seat 01, Seat 02, Seat 2, Seat 3");
    assert_eq!(bench.scene().octree().len(), 2);
    bench.run("select path:Stack; show");
    assert_eq!(bench.scene().octree().len(), 4);
}

#[test]
fn transforms_are_about_the_tight_box_and_reach_each_object_once() {
    let mut bench = Bench::row();
    bench.run("select path:Stack or middle; move 0,1,0; rotate x 90");
    assert_eq!(bench.bounds("Middle").center(), DVec3::new(0.0, 0.25, 0.25));
    bench.run("add sphere size 2; rotate y 45; move 10,0,0; select sphere or right; scale 2");
    // The spheres's loose box reaches to 11.41, and would put the centre further out.
    assert!((bench.bounds("Right").min.x - -1.75).abs() < 0.02, "{:?}", bench.bounds("Right"));
    bench.run(
        "select wall; set rotation z 90; scale 2,1,1 local about 0,0,-3; adjust position y 1; set scale z 3",
    );
    let wall = bench.bounds("Wall");
    assert!(wall.size().abs_diff_eq(DVec3::new(2.5, 5.0, 0.3), 1e-6) && (wall.center().y - 1.0).abs() < 1e-9);
}

#[test]
fn a_conversion_takes_whole_imports_and_a_drop_lands() {
    let mut bench = Bench::row();
    bench.write("post.obj", obj(&[("Post", [3000.0, 0.0, 3000.0], [100.0, 100.0, 2000.0])]));
    bench.run(&format!("import {}; select post; convert mm z-up to m y-up; drop", bench.quoted("post.obj")));
    assert!(bench.bounds("post.obj").min.abs_diff_eq(DVec3::new(2.95, 0.5, -0.05), 1e-9));
    assert_eq!(bench.bounds("Wall").size().x, 2.5);
}

#[test]
fn materials_are_named_and_told_apart_by_id() {
    let mut bench = Bench::row();
    bench.run("select left or wall; colour #f00 of OAK; opacity 50%");
    assert_eq!(["Left", "Wall"].map(|name| bench.material(name).color.srgb()), [[1.0, 0.0, 0.0], [0.5; 3]]);
    assert_eq!(["Left", "Wall", "Right"].map(|name| bench.material(name).opacity), [0.5, 0.5, 1.0]);

    let refusal = bench.attempt("select middle; material oak");
    let choices: Vec<_> = refusal.trim_end_matches('.').split_once(": ").unwrap().1.split(", ").collect();
    bench.run(&format!("material {}", choices[1]));
    assert_eq!(bench.material("Middle"), bench.material("Right"));
    assert!(bench.attempt("material teak").contains("no material teak"));
    bench.run("new-material Teak; select behind; material teak; select-same-material; join; split; flip");
    assert_eq!(bench.outline(), "scene.obj, .Left, .Stack, ..Behind, ..Behind 2, .Right, .Wall");
}

#[test]
fn a_step_that_cannot_be_carried_out_says_why_and_changes_nothing() {
    let mut bench = Bench::row();
    for (steps, cause) in [
        ("move 1,0,0", "Select something"),
        ("rename a", "Select something"),
        ("hide", "Select something"),
        ("paste", "Copy something"),
        ("select sofa", "finds nothing"),
        ("select left; scale 0", "flatten"),
        ("move 1e300,0,0", "out of range"),
        ("join", "at least two"),
        ("split", "one piece"),
        ("ungroup", "no group"),
        ("drop", "no surface"),
        ("rename \" \"", "empty"),
        ("colour #fff of steel", "no material steel"),
        ("reparent Sofa", "finds nothing"),
        ("reparent top before Wall", "not a child"),
        ("select path:Stack; reparent Middle", "into itself"),
        ("import none.obj", "no such file"),
        ("select left or sofa", "Nothing was found for sofa"),
    ] {
        let complaint = bench.attempt(steps);
        assert!(
            complaint.contains(cause) && !bench.workspace.session.has_unsaved_work(),
            "{steps}: {complaint}"
        );
    }
}

#[test]
fn nothing_moves_reshapes_or_removes_what_is_locked() {
    let mut bench = Bench::row();
    bench.run("select path:Stack; lock");
    let locked = bench.workspace.session.document().state();
    let steps = [
        "delete",
        "join",
        "move 1,0,0",
        "rotate y 9",
        "scale 2",
        "set position x 1",
        "drop",
        "split",
        "flip",
        "ungroup",
    ];
    for selection in ["select middle or left", "select path:Stack"] {
        for step in steps {
            assert!(bench.attempt(&format!("{selection}; {step}")).contains("locked"), "{selection}; {step}");
        }
    }
    assert!(bench.attempt("select path:/; delete").contains("locked"));
    assert_eq!(bench.workspace.session.document().state(), locked);
    bench.run("move 1,0,0; unlock all; select middle; delete");
}

#[test]
fn the_reload_step_follows_every_changed_source() {
    let mut bench = Bench::row();
    bench.write("b.obj", obj(&ROW[..1]));
    bench.run(&format!("import {}", bench.quoted("b.obj")));
    assert!(bench.attempt("reload").contains("No imported file has changed"));
    assert!(bench.attempt("reload c.obj").contains("No imported file is named c.obj"));
    bench.write("scene.obj", obj(&ROW[3..4]));
    std::fs::write(bench.path("b.obj"), obj(&[ROW[0], ("New", [0.0, 9.0, 0.0], [0.3; 3])])).unwrap();
    bench.run("reload");
    assert_eq!(bench.outline(), "scene.obj, .Right, b.obj, .Left, .New");
}
