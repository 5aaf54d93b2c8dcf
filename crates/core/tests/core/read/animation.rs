//! Skins, blend shapes and clips. The three samples are one arm, whose fingertip has a known path.

use std::f64::consts::FRAC_PI_2;

use pluck_core::clips::fix_at;
use pluck_core::component::Animation;
use pluck_core::glam::DQuat;

use super::*;
use crate::figure::figure;

const ARMS: [&str; 3] = ["arm.fbx", "arm.usda", "arm.dae"];

fn changed(name: &str, from: &str, to: &str) -> Model {
    assert!(sample_text(name).contains(from), "{from}");
    read_as(name, sample_text(name).replacen(from, to, 1)).unwrap()
}

/// The arm's third vertex, in the world.
fn tip(model: &Model, seconds: f64) -> DVec3 {
    let mut posed = model.clone();
    fix_at(&mut posed, model.clips()[0].at(seconds));
    let arm = posed.nodes.iter().position(|node| node.shape.is_some()).unwrap();
    posed.world_transforms()[arm].transform_point3(first_mesh(&posed).positions[2])
}

/// `turned` is the share of the elbow's quarter turn.
fn true_tip(turned: f64, seconds: f64) -> DVec3 {
    DVec3::Y + DQuat::from_rotation_z(turned * FRAC_PI_2) * DVec3::Y * (1.0 + seconds)
}

fn times() -> impl Iterator<Item = f64> {
    (0..=37).map(|step| f64::from(step) / 37.0)
}

fn key_counts(model: &Model, name: &str) -> Vec<usize> {
    let channels = &node(model, name).components.get::<Animation>().unwrap().channels;
    channels.iter().map(|channel| channel.times.len()).collect()
}

#[test]
fn each_format_gives_the_same_motion_and_keeps_it_through_a_project_and_a_glb() {
    for name in ARMS {
        let model = read_as(name, sample(name)).unwrap();
        assert_problems(&model, &[]);
        assert_eq!(key_counts(&model, "Elbow"), [2], "{name}: straight keys are kept as they are");
        for model in [&model, &round_trip(&model, "a.pluck"), &round_trip(&model, "a.glb")] {
            assert_eq!(model.clips().iter().map(|clip| clip.seconds).collect::<Vec<_>>(), [1.0], "{name}");
            for seconds in times() {
                assert!(
                    tip(model, seconds).abs_diff_eq(true_tip(seconds, seconds), 1e-5),
                    "{name} at {seconds}"
                );
            }
        }
    }
}

#[test]
fn curves_that_gltf_cannot_hold_are_followed_to_a_thousandth_of_the_size() {
    // A cubic with flat tangents, and a turn that is too long for two quaternions.
    let eased = changed("arm.fbx", "a: 260", "a: 1032");
    let wound = changed("arm.dae", ">0 90<", ">0 630<");
    let limit = 5_f64.sqrt() / 1000.0;
    for seconds in times() {
        let smooth = seconds * seconds * (3.0 - 2.0 * seconds);
        assert!(tip(&eased, seconds).distance(true_tip(smooth, seconds)) < limit, "eased at {seconds}");
        assert!(
            tip(&wound, seconds).distance(true_tip(7.0 * seconds, seconds)) < limit,
            "wound at {seconds}"
        );
    }
    assert!(key_counts(&eased, "Elbow")[0] < 100 && key_counts(&wound, "Elbow")[0] < 100);
}

#[test]
fn a_held_key_jumps() {
    let model = changed("arm.fbx", "a: 260", "a: 2");
    assert!(tip(&model, 0.99).abs_diff_eq(true_tip(0.0, 0.99), 1e-5));
    assert!(tip(&model, 1.0).abs_diff_eq(true_tip(1.0, 1.0), 1e-5));
}

#[test]
fn a_dual_quaternion_skin_keeps_its_volume_and_is_a_loss_in_gltf() {
    // The fingertip is on both joints, so a mixture of matrices would pull it towards the elbow.
    let text = sample_text("arm.fbx")
        .replace("*2 {\n\t\t\ta: 0,1\n", "*3 {\n\t\t\ta: 0,1,2\n")
        .replace("*2 {\n\t\t\ta: 1,1\n", "*3 {\n\t\t\ta: 1,1,1\n");
    let [linear, dual] =
        ["Linear", "DualQuaternion"].map(|kind| read_as("a.fbx", text.replace("Linear", kind)).unwrap());
    assert!(tip(&linear, 1.0).abs_diff_eq(DVec3::new(-1.0, 2.0, 0.0), 1e-5));
    assert!(tip(&dual, 1.0).abs_diff_eq(true_tip(0.5, 1.0), 1e-5));
    let folder = Folder::new();
    let notes = |model| folder.save(model, "a.glb").notes.concat().to_lowercase();
    assert!(notes(&dual).contains("dual quaternion") && !notes(&linear).contains("dual"));
}

#[test]
fn unsound_keys_and_missing_joints_are_problems() {
    for (name, from, to, words) in [
        ("arm.dae", "turn-times\"><float_array>0 1", "turn-times\"><float_array>1 0", "out of order"),
        ("arm.dae", ">0 90<", ">0 NaN<", "not finite"),
        ("arm.dae", "Shoulder Elbow", "Shoulder Knee", "joint"),
        ("arm.fbx", "a: 46186158000,92372316000", "a: 92372316000,46186158000", "out of order"),
        ("arm.fbx", "\tC: \"OO\",22,32\n", "", "joint"),
        ("arm.usda", "40: [(0.70710678,", "40: [(nan,", "not finite"),
        ("arm.usda", "jointIndices = [0, 0, 1]", "jointIndices = [0, 0, 7]", "skeleton"),
    ] {
        let model = changed(name, from, to);
        assert_a_problem(&model, words);
        assert!(times().all(|seconds| tip(&model, seconds).is_finite()), "{name} with {to}");
    }
}

#[test]
fn the_keys_of_a_gltf_file_are_sorted_and_those_that_are_no_numbers_go() {
    let mut file = figure();
    let times = file.floats(&[[1.0], [f32::NAN], [0.0]]);
    let places = file.floats(&[[0.0, 0.0, 2.0], [9.0; 3], [0.0; 3]]);
    file.json["animations"][0]["samplers"][0] = serde_json::json!({ "input": times, "output": places });
    let folder = Folder::new();
    let mut model = open(&file.write(folder.top()));
    assert_a_problem(&model, "out of order");
    let moment = model.clips()[0].at(0.25);
    fix_at(&mut model, moment);
    assert_eq!(node(&model, "Hip").local.translation, DVec3::Z / 2.0);
}
