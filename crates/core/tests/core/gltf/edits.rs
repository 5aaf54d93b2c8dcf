use fastrand::Rng;
use pluck_core::asset::MaterialChange;
use pluck_core::component::{MorphWeights, Skin};
use pluck_core::document::{Change, Field, MeshOperation, Planned};
use pluck_core::geometry::Axis;
use pluck_core::glam::{DAffine3, DQuat};
use serde_json::json;

use super::*;

fn shown(document: &Document, name: &str) -> Vec<DVec3> {
    corners(&document.scene().to_model(), name)
}

#[test]
fn a_figure_that_is_moved_turned_scaled_or_mirrored_plays_its_animation_there() {
    let at_the_end = corners(&Exported::of_scene(&document()).at_the_end(), "Body");
    let turned = DAffine3::from_scale_rotation_translation(
        DVec3::splat(2.0),
        DQuat::from_rotation_x(1.0),
        DVec3::X * 5.0,
    );
    let mirrored = DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0));
    for name in ["Body", "Hip", "Armature", "figure.gltf"] {
        for delta in [DAffine3::from_translation(DVec3::Y), turned, mirrored] {
            let mut document = document();
            let before = shown(&document, "Body");
            select(&mut document, &[name]);
            document.execute(document.plan_transform("Move", delta)).unwrap();
            let moved = |points: &[DVec3]| {
                points.iter().map(|&point| delta.transform_point3(point)).collect::<Vec<_>>()
            };
            assert_same_points(&shown(&document, "Body"), &moved(&before), 1e-9);

            let exported = Exported::of_scene(&document);
            assert_eq!((exported.list("nodes").len(), &exported.notes[..]), (11, &[][..]));
            assert_same_points(&corners(&open(&exported.path()), "Body"), &moved(&before), 1e-5);
            assert_same_points(&corners(&exported.at_the_end(), "Body"), &moved(&at_the_end), 1e-5);
        }
    }
}

#[test]
fn a_node_that_grows_from_nothing_follows_edits_too() {
    let mut file = figure();
    file.node("Hip")["scale"] = json!([0, 0, 0]);
    let mut document = Document::new(read(file));
    let at_the_end = corners(&Exported::of_scene(&document).at_the_end(), "Body");
    let delta =
        DAffine3::from_scale_rotation_translation(DVec3::splat(2.0), DQuat::from_rotation_y(1.0), DVec3::X);
    select(&mut document, &["Hip"]);
    document.execute(document.plan_transform("Move", delta)).unwrap();
    let exported = Exported::of_scene(&document);
    assert_eq!(exported.node("Hip")["scale"], json!([0.0, 0.0, 0.0]));
    let moved: Vec<_> = at_the_end.iter().map(|&point| delta.transform_point3(point)).collect();
    assert_same_points(&corners(&exported.at_the_end(), "Body"), &moved, 1e-5);
}

#[test]
fn a_scene_keeps_the_nodes_that_it_shares_or_the_export_says_why_not() {
    let mut document = document();
    document.execute(document.plan_import(read(figure()))).unwrap();
    let wings = |exported: &Exported| {
        let nodes = exported.json["scenes"][1]["nodes"].as_array().unwrap();
        nodes.iter().map(|node| exported.name_of(node).to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(wings(&Exported::of_scene(&document)), ["Lamp", "Prop"]);
    select(&mut document, &["Lamp"]);
    document.execute(document.plan_group(None)).unwrap();
    let exported = Exported::of_scene(&document);
    assert!(
        wings(&exported) == ["Prop"] && exported.notes[0].contains("Wings loses Lamp"),
        "{:?}",
        exported.notes
    );
}

#[test]
fn each_piece_of_a_split_keeps_what_the_file_said_of_its_primitive_and_a_join_warns() {
    let mut file = figure();
    let mut second = file.json["meshes"][2]["primitives"][0].clone();
    second["attributes"]["POSITION"] =
        file.floats(&[[5.0, 0.0, 0.0], [6.0, 0.0, 0.0], [5.0, 1.0, 0.0]]).into();
    second["extras"] = json!("second");
    file.json["meshes"][2]["primitives"][0]["extras"] = json!("first");
    file.json["meshes"][2]["primitives"].as_array_mut().unwrap().push(second);
    *file.node("Lamp") = json!({ "name": "Pair", "mesh": 2 });
    let mut document = Document::new(read(file));
    select(&mut document, &["Pair"]);
    document.execute(document.plan_remesh(MeshOperation::SplitLoose)).unwrap();
    let exported = Exported::of_scene(&document);
    let extras = ["Pair", "Pair 2"]
        .map(|name| &exported.json["meshes"][index(&exported.node(name)["mesh"])]["primitives"][0]["extras"]);
    assert_eq!(extras, ["first", "second"]);
    assert_eq!(exported.json["scenes"][1]["nodes"].as_array().unwrap().len(), 3);
    assert!(document.losses_of_join()[0].contains("extras and extensions of the mesh of Pair and 1 more"));
    select(&mut document, &["Body"]);
    assert!(document.losses_of_new_normals()[0].contains("tangents of Body"));
}

#[test]
fn a_typed_position_moves_the_joints_too_and_a_turned_joint_bends_the_mesh() {
    let mut document = document();
    let before = shown(&document, "Body");
    select(&mut document, &["Body"]);
    document.execute(document.plan_adjust(Field::Position, Axis::Z, Change::By(2.0))).unwrap();
    assert_same_points(
        &shown(&document, "Body"),
        &before.iter().map(|&point| point + DVec3::Z * 2.0).collect::<Vec<_>>(),
        1e-9,
    );

    select(&mut document, &["Knee"]);
    document.execute(document.plan_adjust(Field::Rotation, Axis::Z, Change::To(0.0))).unwrap();
    assert!((document.scene().placement(find(document.scene(), "Body")).bounds.max.y - 2.0).abs() < 1e-9);
    assert!(document.undo() && document.undo());
    assert_same_points(&shown(&document, "Body"), &before, 1e-9);
}

#[test]
fn a_copy_of_a_skinned_mesh_has_joints_and_keyframes_of_its_own() {
    for is_pasted in [false, true] {
        let mut document = document();
        let before = shown(&document, "Body");
        select(&mut document, &["Body"]);
        let copy = document.scene().copy(document.selection().ids());
        document
            .execute(if is_pasted { document.plan_paste(copy) } else { document.plan_duplicate() })
            .unwrap();
        document.execute(document.plan_transform("Move", DAffine3::from_translation(DVec3::Z))).unwrap();
        let both: Vec<_> = before.iter().flat_map(|&point| [point, point + DVec3::Z]).collect();
        assert_same_points(&shown(&document, "Body"), &both, 1e-9);

        let exported = Exported::of_scene(&document);
        assert_same_points(&corners(&open(&exported.path()), "Body"), &both, 1e-5);
        assert_eq!((exported.list("skins").len(), exported.list("animations").len()), (2, 1));
        assert_eq!(exported.json["animations"][0]["channels"].as_array().unwrap().len(), 11);
    }
}

#[test]
fn an_edit_says_first_what_it_must_drop_and_undo_brings_that_back() {
    let cases = [
        (&["Knee"][..], "The skin of Body loses a joint"),
        (&["Face", "Body"], "The skin of Body is dropped"),
    ];
    for (names, words) in cases {
        let mut document = document();
        let (before, points) = (document.scene().to_model(), shown(&document, ""));
        select(&mut document, names);
        let (losses, plan) = if names.len() == 1 {
            (document.losses_of_delete(), document.plan_delete())
        } else {
            (document.losses_of_join(), document.plan_join())
        };
        assert!(losses[0].contains(words), "{losses:?}");
        document.execute(plan).unwrap();
        let body = find(document.scene(), "Body");
        assert!(
            document.scene().component::<Skin>(body).is_none()
                && document.scene().component::<MorphWeights>(body).is_none()
        );
        let exported = Exported::of_scene(&document);
        assert!(exported.list("skins").is_empty() && !exported.json.to_string().contains("JOINTS_0"));
        assert_same_points(&corners(&open(&exported.path()), ""), &points, 1e-5);
        assert!(document.undo());
        assert_eq!(document.scene().to_model(), before);
        assert_same_points(&shown(&document, ""), &points, 1e-9);
    }
    let mut document = document();
    select(&mut document, &["Armature"]);
    assert_eq!([document.losses_of_delete().len(), document.losses_of_ungroup().len()], [0, 0]);
}

#[test]
fn a_files_details_stay_when_its_group_goes_and_hidden_joints_still_place_their_mesh() {
    let mut document = document();
    select(&mut document, &["figure.gltf"]);
    document.execute(document.plan_ungroup()).unwrap();
    let hidden = ["Hip", "Lamp"].map(|name| find(document.scene(), name));
    document.execute(document.plan_hidden(hidden.into(), true)).unwrap();
    let exported = Exported::of_scene(&document);
    assert_eq!(exported.json["asset"]["copyright"], "CC0");
    assert_eq!((exported.list("scenes").len(), exported.list("skins").len()), (2, 1));
    assert!(!exported.json.to_string().contains("KHR_lights_punctual"));
    assert_eq!(exported.node("Spawn")["extras"], json!({ "class": "Start" }));
}

#[test]
fn show_all_leaves_other_scenes_and_switched_off_nodes_as_the_file_had_them() {
    let mut document = document();
    let before = document.scene().to_model();
    document.execute(document.plan_hidden(vec![find(document.scene(), "Face")], true)).unwrap();
    document.execute(document.plan_show_all()).unwrap();
    assert_eq!(document.scene().to_model(), before);
}

#[test]
fn an_instance_that_was_given_something_of_its_own_becomes_a_node() {
    let mut document = document();
    select(&mut document, &["Crowd 2"]);
    document.execute(crate::scenes::plan_color(&document, [0.0, 1.0, 0.0])).unwrap();
    let exported = Exported::of_scene(&document);
    let places =
        &exported.node("Crowd")["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"];
    assert_eq!(exported.json["accessors"][index(places)]["count"], 2);
    assert_eq!(exported.name_of(&exported.node("Crowd")["children"][0]), "Crowd 2");
}

#[test]
fn a_new_colour_and_opacity_change_nothing_else_of_a_material() {
    let mut document = document();
    select(&mut document, &["Body"]);
    document.execute(crate::scenes::plan_color(&document, [1.0, 0.0, 0.0])).unwrap();
    document.execute(crate::scenes::plan_look(&document, MaterialChange::Opacity(0.5))).unwrap();
    let mut expected = figure().json["materials"][0].clone();
    expected["pbrMetallicRoughness"]["baseColorFactor"] = json!([1.0, 0.0, 0.0, 0.5]);
    expected["alphaMode"] = json!("BLEND");
    assert_eq!(Exported::of_scene(&document).json["materials"][0], expected);
}

fn random_edit(rng: &mut Rng, document: &mut Document) -> Planned {
    let nodes = document.scene().nodes();
    let picks: Vec<_> = (0..rng.usize(1..3)).map(|_| nodes[rng.usize(..nodes.len())]).collect();
    document.select(picks.clone(), Combine::Replace);
    match rng.u8(..10) {
        0 | 1 => document.plan_transform("Move", crate::scenes::transform(rng, 3.0)),
        2 => document.plan_duplicate(),
        3 if nodes.len() > 12 && !picks.contains(&nodes[0]) => document.plan_delete(),
        4 => document.plan_group(None),
        5 => document.plan_ungroup(),
        6 => document.plan_join(),
        7 => document.plan_paste(document.scene().copy(&picks)),
        8 => document.plan_remesh([MeshOperation::SplitLoose, MeshOperation::FlipFaces][rng.usize(..2)]),
        _ => document.plan_reparent(
            picks,
            Some(nodes[rng.usize(..nodes.len())]).filter(|_| rng.u8(..4) > 0),
            None,
        ),
    }
}

#[test]
fn after_any_edits_an_export_has_nothing_dangling_and_looks_as_the_scene_does() {
    for seed in 0..60 {
        let (mut rng, mut document) = (Rng::with_seed(seed), document());
        let before = document.scene().to_model();
        for _ in 0..8 {
            let plan = random_edit(&mut rng, &mut document);
            _ = document.execute(plan);
        }
        let edited = document.scene().visible_part(&document.scene().nodes());
        let exported = Exported::of(&round_trip(&edited, "a.pluck"));
        let back = open(&exported.path());
        assert!(back.problems.is_empty(), "seed {seed}: {:?}", back.problems);
        let size = corners(&edited, "").iter().map(|corner| corner.length()).fold(1.0, f64::max);
        assert_same_points(&corners(&back, ""), &corners(&edited, ""), 1e-4 * size);
        for channel in
            exported.list("animations").iter().flat_map(|animation| animation["channels"].as_array().unwrap())
        {
            let name = channel["target"].get("node").map(|node| exported.name_of(node));
            assert!(
                name.is_none_or(|name| ["Hip", "Knee", "Face"].iter().any(|known| name.starts_with(known))),
                "seed {seed}: {name:?}"
            );
        }
        while document.undo() {}
        assert_eq!(document.scene().to_model(), before, "seed {seed}");
    }
}
