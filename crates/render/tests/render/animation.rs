//! Meshes that the GPU deforms, against the same poses as plain meshes.

use fastrand::Rng;
use pluck_core::clips::showing;
use serde_json::json;

use crate::figure::{Gltf, figure};
use crate::picking::assert_methods_agree;
use crate::*;

fn opened(mut file: Gltf) -> Document {
    file.json["materials"][0]["doubleSided"] = true.into();
    file.node("Face")["translation"] = json!([-1, 0, 0]);
    open(&file.write(tempfile::tempdir().unwrap().path()))
}

/// An arm whose fingertip is on both of its joints.
fn arm_with_dual_quaternions() -> Document {
    let text = include_str!("../../../core/tests/samples/arm.fbx")
        .replace("*2 {\n\t\t\ta: 0,1\n", "*3 {\n\t\t\ta: 0,1,2\n")
        .replace("*2 {\n\t\t\ta: 1,1\n", "*3 {\n\t\t\ta: 1,1,1\n")
        .replace("Linear", "DualQuaternion");
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("arm.fbx"), text).unwrap();
    open(&folder.path().join("arm.fbx"))
}

fn show(document: &mut Document, seconds: f64, is_moving: bool) {
    let moment = document.scene().clips()[0].at(seconds);
    document.show(Some(showing(moment, is_moving)));
}

fn view(document: &Document) -> View {
    let camera = Camera::looking_at(DVec3::new(1.5, 2.0, 5.5), DVec3::new(0.3, 1.6, 0.0));
    View::new(camera, SIZE, document.scene().bounds())
}

fn picture(renderer: &mut Renderer, document: &Document, frame: &Frame) -> RgbaImage {
    shot(renderer, document, &view(document), frame)
}

fn differing(one: &RgbaImage, other: &RgbaImage) -> usize {
    let colour = |pixel: &image::Rgba<u8>| [pixel[0], pixel[1], pixel[2]];
    one.pixels().zip(other.pixels()).filter(|(one, other)| !is_near(colour(one), colour(other), 12)).count()
}

#[test]
fn in_mid_clip_the_picture_is_that_of_the_frozen_pose_and_picks_follow_it() {
    for mut document in [opened(figure()), arm_with_dual_quaternions()] {
        let (mut playing, mut rng, mut compared) = (renderer(), Rng::with_seed(3), 0);
        let frame = Frame { shadows: true, ..Frame::default() };
        let mut last = picture(&mut playing, &document, &frame);
        for (seconds, is_moving) in [(0.3, true), (0.6, true), (0.9, false), (0.1, false)] {
            show(&mut document, seconds, is_moving);
            let shown = picture(&mut playing, &document, &frame);
            let mut frozen = document.clone();
            frozen.execute(frozen.plan_freeze()).unwrap();
            frozen.show(None);
            let (wrong, moved) =
                (differing(&shown, &picture(&mut renderer(), &frozen, &frame)), differing(&shown, &last));
            assert!(
                wrong < 15 && moved > 60,
                "at {seconds} s, {wrong} pixels are wrong and {moved} have changed"
            );
            for _ in 0..4 {
                compared += assert_methods_agree(&mut playing, document.scene(), &view(&document), &mut rng);
            }
            last = shown;
        }
        assert!(compared > 10, "only {compared} pixels were compared");
    }
}

#[test]
fn playing_sends_only_joints_and_works_out_no_vertex() {
    let (mut renderer, mut document, frame) = (renderer(), opened(figure()), Frame::default());
    let mut sent_at = |seconds| {
        show(&mut document, seconds, true);
        let before = renderer.work().uploaded_bytes;
        picture(&mut renderer, &document, &frame);
        let has_vertices =
            |name| document.scene().shape(find(document.scene(), name)).unwrap().mesh.has_vertices();
        assert!(!has_vertices("Body") && !has_vertices("Face"));
        renderer.work().uploaded_bytes - before
    };
    sent_at(0.2);
    let sent = sent_at(0.4);
    assert!((1..1000).contains(&sent), "{sent} bytes");
}

#[test]
fn colours_lights_and_visibility_follow_their_pointers() {
    let pointers = [
        ("/materials/1/pbrMetallicRoughness/baseColorFactor", None),
        ("/extensions/KHR_lights_punctual/lights/0/intensity", Some([[0.0], [300.0]])),
        ("/nodes/4/extensions/KHR_node_visibility/visible", Some([[1.0], [0.0]])),
    ];
    for (pointer, numbers) in pointers {
        let mut file = figure();
        file.node("Lamp")["translation"] = json!([-0.7, 0.7, 2]);
        let output = match numbers {
            Some(numbers) => file.floats(&numbers),
            None => file.floats(&[[1.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]]),
        };
        let target =
            json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
        let sampler =
            json!({ "input": file.floats(&[[0.0], [1.0]]), "output": output, "interpolation": "STEP" });
        file.json["animations"] =
            json!([{ "samplers": [sampler], "channels": [{ "sampler": 0, "target": target }] }]);
        let (mut renderer, mut document) = (renderer(), opened(file));
        let [first, held, last] = [0.0, 0.9, 1.0].map(|seconds| {
            show(&mut document, seconds, false);
            picture(&mut renderer, &document, &Frame::default())
        });
        assert!(first == held && differing(&first, &last) > 60, "{pointer}");
    }
}

#[test]
fn the_skeleton_shows_through_its_skin() {
    let (mut renderer, document) = (renderer(), opened(figure()));
    let plain = picture(&mut renderer, &document, &Frame::default());
    assert!(differing(&plain, &picture(&mut renderer, &document, &with_overlay(Overlay::Skeleton))) > 15);
}
