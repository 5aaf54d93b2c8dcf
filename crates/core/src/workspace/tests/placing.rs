use glam::DVec3;

use super::Bench;
use crate::geometry::Aabb;

#[track_caller]
fn assert_spans(bounds: Aabb, min: [f64; 3], max: [f64; 3]) {
    assert!(
        bounds.min.abs_diff_eq(min.into(), 1e-9) && bounds.max.abs_diff_eq(max.into(), 1e-9),
        "{bounds:?}"
    );
}

#[test]
fn each_step_puts_things_where_it_says_and_is_one_undo_step() {
    for (steps, name, min, max) in [
        ("select left or wall; align y min", "Left", [-3.5, -1.25, -0.5], [-2.5, -0.25, 0.5]),
        ("select left or wall; align x max", "Left", [0.25, -0.5, -0.5], [1.25, 0.5, 0.5]),
        ("select left or wall; align z center", "Wall", [-1.25, -1.25, -1.325], [1.25, 1.25, -1.225]),
        ("select left or middle or wall; distribute z", "Left", [-3.5, -0.5, -1.5], [-2.5, 0.5, -0.5]),
        ("select left or middle or wall; distribute z gaps", "Left", [-3.5, -0.5, -1.85], [-2.5, 0.5, -0.85]),
        ("select left or wall; mirror x", "Left", [0.25, -0.5, -0.5], [1.25, 0.5, 0.5]),
        ("select left; mirror x about 1,0,0", "Left", [4.5, -0.5, -0.5], [5.5, 0.5, 0.5]),
        ("select wall; center", "Wall", [-1.25, -1.25, -0.05], [1.25, 1.25, 0.05]),
        ("select wall; move-to 1,2,3", "Wall", [-0.25, 0.75, 2.95], [2.25, 3.25, 3.05]),
        ("select wall; resize z 0.3", "Wall", [-1.25, -1.25, -3.15], [1.25, 1.25, -2.85]),
        ("select wall; resize x 5 evenly", "Wall", [-2.5, -2.5, -3.1], [2.5, 2.5, -2.9]),
        ("select left or wall; rotate y 90 each", "Wall", [-0.05, -1.25, -4.25], [0.05, 1.25, -1.75]),
        ("select wall; lay-flat 0,0,1 at 1,1,-2.95 on 4", "Wall", [-1.25, 4.0, -4.25], [1.25, 4.1, -1.75]),
        (
            "select wall; match-points 0,0,0 to 9,9,9 and 1,0,0 to 9,5,7 in-place y-up",
            "Wall",
            [-0.05, -1.25, -4.25],
            [0.05, 1.25, -1.75],
        ),
        ("select left; array 3 0,2,0", "Left 3", [-3.5, 3.5, -0.5], [-2.5, 4.5, 0.5]),
        ("select left; radial-array 4 y", "Left 2", [-0.5, -0.5, 2.5], [0.5, 0.5, 3.5]),
        ("select left; radial-array 2 z over -90", "Left 2", [-0.5, 2.5, -0.5], [0.5, 3.5, 0.5]),
        ("select left; replace Wall", "Wall 2", [-4.25, -0.5, -0.05], [-1.75, 2.0, 0.05]),
    ] {
        let mut bench = Bench::row();
        let before = bench.scene().to_model();
        bench.run(steps);
        assert_spans(bench.bounds(name), min, max);
        bench.workspace.undo();
        assert!(bench.scene().to_model() == before, "{steps}");
    }
}

#[test]
fn a_door_turns_about_its_pivot_and_a_project_keeps_that() {
    let mut bench = Bench::project();
    bench.run("select wall; pivot 1.25,0,-3");
    bench.request(crate::workspace::FileRequest::Save);
    let mut bench = bench.another(&["scene.pluck"]);
    bench.run("select wall; set rotation y 90");
    assert_spans(bench.bounds("Wall"), [1.2, -1.25, -3.0], [1.3, 1.25, -0.5]);
    // Its own X now runs along the world's Z.
    bench.run("pivot bottom; resize x 1; scale 2 each");
    assert_spans(bench.bounds("Wall"), [1.15, -1.25, -2.75], [1.35, 3.75, -0.75]);
}

#[test]
fn a_replacement_takes_the_turn_and_the_row_of_what_it_replaces() {
    let mut bench = Bench::row();
    bench.run("select wall; copy; select behind; rotate y 90; select behind or right; replace");
    assert_eq!(bench.outline(), "scene.obj, .Left, .Stack, ..Middle, ..Wall, .Wall 2, .Wall");
    assert_spans(bench.bounds("Wall"), [-0.05, -0.25, -2.25], [0.05, 2.25, 0.25]);
    let mesh_of = |name| bench.scene().shape(bench.id(name)).unwrap().mesh.clone();
    assert!(std::sync::Arc::ptr_eq(&mesh_of("Wall"), &mesh_of("Wall 2")));
}

#[test]
fn matching_points_finds_any_turn_move_and_scale() {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut vector = |reach: f64| (DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0) * reach;
    for round in 0..30 {
        let (is_upright, scale) = (round % 3 == 0, if round % 2 == 0 { 1.0 } else { 2.5 });
        let turn =
            glam::DQuat::from_scaled_axis(vector(3.0) * if is_upright { DVec3::Y } else { DVec3::ONE });
        let wanted = glam::DAffine3::from_scale_rotation_translation(DVec3::splat(scale), turn, vector(1e5));
        let pair = |_| {
            let (from, text) = (vector(2.0), |at: DVec3| format!("{},{},{}", at.x, at.y, at.z));
            format!("{} to {}", text(from), text(wanted.transform_point3(from)))
        };
        let pairs = Vec::from_iter((0..if is_upright { 2 } else { 3 }).map(pair)).join(" and ");
        let flags =
            [(scale != 1.0).then_some("scaled"), is_upright.then_some("y-up")].map(Option::unwrap_or_default);
        let mut bench = Bench::row();
        bench.run(&format!("select left; match-points {pairs} {}", flags.join(" ")));
        assert!(bench.scene().placement(bench.id("Left")).world.abs_diff_eq(wanted, 1e-7), "round {round}");
    }
}

#[test]
fn what_cannot_be_placed_is_refused_and_changes_nothing() {
    for (steps, cause) in [
        ("select left or right; distribute x", "at least three"),
        ("select left; match-points 0,0,0 to 1,0,0 and 0,0,0 to 2,0,0", "must lie apart"),
        ("select left; match-points 0,0,0 to 0,0,0 and 1,0,0 to 1,0,0 and 2,0,0 to 0,1,0", "one line"),
        ("select left; match-points 0,0,0 to 1,0,0 and 0,1,0 to 1,1,0 y-up", "one above the other"),
        ("select *; array 4000000000 1,0,0", "more than 4,000,000"),
        ("select *; array 1000000 1,0,0", "more than 4,000,000"),
        ("select left; array 3 1e15,0,0", "out of range"),
        ("select left; replace", "Copy something first"),
    ] {
        let mut bench = Bench::row();
        assert!(bench.attempt(steps).contains(cause), "{steps}");
        assert!(!bench.workspace.session.has_unsaved_work());
    }
    let mut bench = Bench::row();
    assert!(bench.attempt("select left or right; lock; align x min").contains("locked"));
}

#[test]
fn the_last_step_can_be_amended_and_stays_one_undo_step() {
    let mut bench = Bench::row();
    bench.run("select left; array 3 0,2,0");
    for (step, objects) in [
        ("array 5 0,2,0", 9),
        ("array 1 0,2,0", 5),
        ("array 2 0,2,0", 6),
        ("array 2 1e16,0,0", 6),
        ("array 4 0,2,0", 8),
    ] {
        bench.workspace.amend(step.parse().unwrap());
        assert_eq!(bench.scene().totals().objects, objects, "{step}");
    }
    assert!(bench.workspace.session.history().script().ends_with("\nselect left\narray 4 0,2,0\n"));
    assert_eq!(bench.workspace.session.document().undo_count(), 1);
}

#[test]
fn the_newest_copy_of_any_window_is_pasted() {
    let mut one = Bench::row();
    let mut other = one.another(&[]);
    one.run("unit m; select oak; copy");
    other.run("unit cm; paste");
    assert_eq!(other.outline(), "Left, Right");
    assert_spans(other.bounds("Left"), [-350.0, -50.0, -50.0], [-250.0, 50.0, 50.0]);
    assert_eq!(&*other.workspace.session.selected().materials[0].name, "oak");

    other.run("add sphere; copy; paste");
    one.run("paste");
    assert!(other.outline().ends_with("Sphere 2") && one.outline().ends_with(", Sphere"));
}
