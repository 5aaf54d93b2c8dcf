//! Playing, posing, and the steps for clips, on an arm whose fingertip has a known path.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3};

use super::*;
use crate::component::{Animation, Collider, Skin};
use crate::workspace::{ExportOptions, Transport};

const ARM: &str = include_str!("../../../tests/samples/arm.fbx");
const COLLADA_ARM: &str = include_str!("../../../tests/samples/arm.dae");

fn arm() -> Bench {
    Bench::of_file("arm.fbx", ARM)
}

fn tip_of(bench: &Bench, name: &str) -> DVec3 {
    let (scene, id) = (bench.scene(), bench.id(name));
    scene.placement(id).world.transform_point3(scene.shape(id).unwrap().mesh.data().positions[2])
}

/// The fingertip after this much of the take.
fn tip_at(share: f64) -> DVec3 {
    DVec3::Y + DQuat::from_rotation_z(share * FRAC_PI_2) * DVec3::Y * (1.0 + share)
}

#[track_caller]
fn assert_tip(bench: &Bench, expected: DVec3) {
    let tip = tip_of(bench, "Arm");
    assert!(tip.abs_diff_eq(expected, 1e-5), "{tip} is not {expected}");
}

fn listed(bench: &Bench) -> Vec<String> {
    bench.scene().clips().iter().map(|clip| format!("{} {:.2}", clip.name, clip.seconds)).collect()
}

/// The arm's skeleton alone, as Mixamo would give it: with a prefix, in centimetres, and with a joint more.
fn write_motion(bench: &Bench) -> PathBuf {
    let text = ARM
        .replace("Model::", "Model::mixamorig:")
        .replace("AnimStack::Bend", "AnimStack::mixamo.com")
        .replace(r#""Number", "",100"#, r#""Number", "",1"#)
        .replace(r#""A",0,1,0"#, r#""A",0,100,0"#)
        .replace("a: 0,90", "a: 0,-90")
        .replace(
            r#"Arm", "Mesh" {
	}"#,
            r#"Tail", "LimbNode" {
	}"#,
        )
        .replace("\tC: \"OO\",10,20\n", "\tC: \"OP\",42,20, \"Lcl Rotation\"\n");
    bench.write("Throw.fbx", text);
    bench.path("Throw.fbx")
}

#[test]
fn time_moves_the_scene_and_is_no_edit() {
    let mut bench = arm();
    let (saved, state) = (bench.scene().to_model(), bench.workspace.session.document().state());
    bench.workspace.transport(Transport::Speed(0.5));
    bench.workspace.transport(Transport::Play(true));
    bench.workspace.advance_playback(2.5);
    assert_tip(&bench, tip_at(0.25));
    bench.workspace.transport(Transport::Step(1));
    assert_tip(&bench, tip_at(8.0 / 30.0));
    bench.workspace.transport(Transport::Loop(false));
    bench.workspace.transport(Transport::Play(true));
    bench.workspace.advance_playback(9.0);
    assert!(!bench.workspace.session.playback().is_playing());
    assert!(bench.bounds("Arm").min.abs_diff_eq(DVec3::new(-2.0, 0.0, 0.0), 1e-5));

    assert!(bench.scene().to_model() == saved && !bench.workspace.session.has_unsaved_work());
    assert_eq!(bench.workspace.session.document().state(), state);
    bench.run("pose none");
    assert_tip(&bench, tip_at(0.0));
}

#[test]
fn a_clip_is_trimmed_retimed_renamed_and_deleted_in_one_undo_step_each() {
    let mut bench = arm();
    let before = bench.scene().to_model();
    bench.run("trim-clip bend 0.25 0.75; retime-clip 0 2; rename-clip Bend Slow; pose Slow at 0.5");
    assert_eq!(listed(&bench), ["Slow 2.00"]);
    assert_tip(&bench, tip_at(0.375));
    for (step, cause) in [
        ("trim-clip Slow 3 4", "leaves nothing"),
        ("retime-clip Slow 1e9", "a day"),
        ("rename-clip Slow \" \"", "empty"),
        ("pose Bend", "The scene has \"Slow\""),
    ] {
        assert!(bench.attempt(step).contains(cause), "{step}");
    }
    bench.run("delete-clip Slow");
    assert!(listed(&bench).is_empty() && bench.workspace.session.playback().clip().is_none());
    assert_tip(&bench, tip_at(0.0));
    (0..4).for_each(|_| bench.workspace.undo());
    assert!(bench.scene().to_model() == before);
}

#[test]
fn a_clip_in_place_loses_its_travel_and_keeps_its_rise() {
    let travelling = COLLADA_ARM
        .replace(r#"name="Shoulder" type="JOINT">"#, r#"name="Shoulder"><translate sid="go">0 0 0</translate>"#)
        .replace(
            r#"<source id="grow-values"><float_array>0 1</float_array>"#,
            r#"<source id="grow-values"><float_array>0 0 0 3 1 4</float_array><technique_common><accessor stride="3"/></technique_common>"#,
        )
        .replace("shares(0)", "upper/go");
    let mut bench = Bench::of_file("arm.dae", &travelling);
    bench.run("pose 0 at 1");
    assert_tip(&bench, DVec3::new(2.0, 2.0, 4.0));
    bench.run("clip-in-place 0");
    assert_tip(&bench, DVec3::new(-1.0, 2.0, 0.0));
}

#[test]
fn a_frozen_pose_is_a_plain_mesh_and_the_script_repeats_it() {
    let mut bench = arm();
    bench.run("select name:Arm; duplicate; rename Twin; move 5,0,0; pose Bend at 0.5; select name:Arm; freeze-pose; pose none");
    assert_tip(&bench, tip_at(0.5));
    assert!(bench.scene().component::<Skin>(bench.id("Arm")).is_none());
    bench.run("pose Bend at 1");
    assert_tip(&bench, tip_at(0.5));
    assert!(tip_of(&bench, "Twin").abs_diff_eq(tip_at(1.0) + DVec3::X * 5.0, 1e-5));

    let mut again = arm();
    bench.workspace.session.history().script().lines().skip(1).for_each(|line| again.run(line));
    assert_tip(&again, tip_at(0.5));
}

#[test]
fn a_morph_weight_is_an_edit_that_a_clip_overrides() {
    let mut bench = arm();
    bench.run("select name:Arm; morph long 0.5");
    assert_tip(&bench, DVec3::Y * 2.5);
    bench.run("pose Bend at 1");
    assert_tip(&bench, tip_at(1.0));
    assert!(bench.attempt("morph Short 1").contains("morph target named Short"));
}

#[test]
fn an_export_without_clips_has_the_pose_that_is_shown() {
    let mut bench = arm();
    bench.run("pose Bend at 1");
    for (ending, tip) in [("obj", tip_at(1.0)), ("glb", tip_at(0.0))] {
        let (name, options) = (&*format!("out.{ending}"), ExportOptions { ending, ..Default::default() });
        bench.request(FileRequest::Use(Purpose::Export(options), vec![bench.path(name)]));
        assert_tip(&bench.another(&[name]), tip);
    }
}

#[test]
fn an_imported_motion_joins_by_names_and_outlasts_a_reload() {
    let mut bench = arm();
    let motion = write_motion(&bench);
    let warning = bench.attempt(&format!("import \"{}\"", motion.display()));
    assert!(warning.contains("1 joint of Throw.fbx found no partner: mixamorig:Tail"), "{warning}");
    assert_eq!(listed(&bench), ["Bend 1.00", "Throw 1.00"]);
    assert_eq!(bench.outline(), "arm.fbx, .Arm, .Shoulder, ..Elbow");
    bench.run("pose Throw at 1");
    assert_tip(&bench, DVec3::new(1.0, 1.0, 0.0));

    bench.rewrite("arm.fbx", "a: 0,90", "a: 0,45");
    bench.run("reload");
    assert_tip(&bench, DVec3::new(1.0, 1.0, 0.0));
    bench.run("pose Bend at 1");
    assert_tip(&bench, DVec3::new(-1.0, 1.0, 0.0) * 2_f64.sqrt() + DVec3::Y);
}

#[test]
fn a_motion_that_is_opened_with_its_character_joins_it() {
    let first = arm();
    write_motion(&first);
    for files in [["arm.fbx", "Throw.fbx"], ["Throw.fbx", "arm.fbx"]] {
        let mut bench = first.another(&files);
        assert_eq!(bench.outline(), "arm.fbx, .Arm, .Shoulder, ..Elbow");
        assert_eq!(listed(&bench), ["Bend 1.00", "Throw 1.00"]);
        bench.attempt("pose Throw at 1");
        assert_tip(&bench, DVec3::new(1.0, 1.0, 0.0));
    }
}

#[test]
fn two_motions_that_are_opened_with_their_character_both_join_it() {
    let first = arm();
    let throw = std::fs::read_to_string(write_motion(&first)).unwrap();
    first.write("Wave.fbx", throw.replace("a: 0,-90", "a: 0,-45"));
    for files in [["arm.fbx", "Throw.fbx", "Wave.fbx"], ["Throw.fbx", "arm.fbx", "Wave.fbx"]] {
        let mut bench = first.another(&files);
        assert_eq!(bench.outline(), "arm.fbx, .Arm, .Shoulder, ..Elbow");
        assert_eq!(listed(&bench), ["Bend 1.00", "Throw 1.00", "Wave 1.00"]);
        bench.attempt("pose Throw at 1");
        assert_tip(&bench, DVec3::new(1.0, 1.0, 0.0));
        bench.attempt("pose Wave at 1");
        assert_tip(&bench, DVec3::new(1.0, 1.0, 0.0).normalize() + DVec3::Y);
    }
}

#[test]
fn clips_whose_names_are_taken_are_numbered() {
    let mut bench = arm();
    let (motion, both) = (write_motion(&bench), bench.path("both.glb"));
    bench.attempt(&format!("import \"{}\"", motion.display()));
    crate::format::write(&bench.scene().to_model(), &both, &Default::default(), &Default::default()).unwrap();
    bench.run(&format!("import-clips \"{}\"", both.display()));
    assert_eq!(listed(&bench), ["Bend 1.00", "Throw 1.00", "Bend 2 1.00", "Throw 2 1.00"]);
}

#[test]
fn a_figure_with_its_arms_out_gets_an_upright_capsule() {
    let mut bench = arm();
    bench.run("select name:Arm; select-parent; scale 2.2,1,1; collider capsule");
    let id = bench.id("Collider");
    let Collider::Capsule { height, radius } = *bench.scene().component(id).unwrap() else { panic!() };
    assert!((height - 2.0).abs() < 1e-9 && (0.3..0.4).contains(&radius), "{height} {radius}");
    assert!(bench.scene().placement(id).world.matrix3.y_axis.abs_diff_eq(DVec3::Y, 1e-9));
}

#[test]
fn clips_go_to_the_selected_character_alone() {
    let mut bench = arm();
    let motion = write_motion(&bench);
    bench.run("select name:Arm; duplicate; rename Twin");
    bench.attempt(&format!("import-clips \"{}\"; pose Throw at 1", motion.display()));
    assert_tip(&bench, tip_at(0.0));
    assert!(tip_of(&bench, "Twin").abs_diff_eq(DVec3::new(1.0, 1.0, 0.0), 1e-5));

    let mut blocks = Bench::row();
    assert!(
        blocks.attempt(&format!("import-clips \"{}\"", motion.display())).contains("No joint of the scene")
    );
    assert!(blocks.scene().nodes().into_iter().all(|id| blocks.scene().component::<Animation>(id).is_none()));
}
