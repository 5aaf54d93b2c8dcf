use std::fs;

use pluck_core::component::{Light, Properties, Skin};
use pluck_core::document::MeshOperation;
use pluck_core::format;
use pluck_core::glam::DAffine3;
use serde_json::json;

use super::*;

/// Returns what was added, removed, changed and doubtful.
fn reload(document: &mut Document) -> [Vec<String>; 4] {
    let source = document.scene().sources().remove(0);
    let mut reloaded =
        crate::reload::with_changes(&document.scene().to_model(), &source, import(source.path()));
    let lists = [&mut reloaded.added, &mut reloaded.removed, &mut reloaded.changed, &mut reloaded.doubtful]
        .map(std::mem::take);
    document.execute(document.plan_reload(reloaded.merged(), &[source.path().into()])).unwrap();
    lists
}

fn has_changed(document: &Document) -> bool {
    document.scene().sources()[0].change().is_some()
}

#[test]
fn components_follow_the_file_unless_they_were_edited_and_copies_keep_their_own_joints() {
    let folder = Folder::new();
    let mut document = Document::new(import(&figure().write(folder.top())));
    select(&mut document, &["Body"]);
    document.execute(document.plan_duplicate()).unwrap();
    document.execute(document.plan_transform("Move", DAffine3::from_translation(DVec3::Z))).unwrap();
    let [face, spawn, lamp] = ["Face", "Spawn", "Lamp"].map(|name| find(document.scene(), name));
    document.execute(document.plan_property(vec![face], "FireRating", |_| Some(json!("EI90")))).unwrap();
    let before = document.scene().to_model();
    assert_eq!(reload(&mut document), [[""; 0]; 4]);

    let mut file = figure();
    file.node("Face")["extras"]["FireRating"] = json!("EI30");
    file.node("Spawn")["extras"]["class"] = json!("End");
    file.json["extensions"]["KHR_lights_punctual"]["lights"][0]["intensity"] = json!(5);
    // A node in front of the joints, so that the file numbers them differently.
    file.json["nodes"].as_array_mut().unwrap().push(json!({ "name": "First" }));
    file.json["scenes"][0]["nodes"].as_array_mut().unwrap().insert(0, json!(11));
    file.write(folder.top());
    let [_, _, changed, doubtful] = reload(&mut document);
    assert_eq!(changed, ["Lamp", "Spawn"]);
    assert!(matches!(&doubtful[..], [only] if only.starts_with("Face: its properties")), "{doubtful:?}");

    let scene = document.scene();
    assert_eq!(scene.component::<Properties>(face).unwrap().get("FireRating"), Some(&json!("EI90")));
    assert_eq!(scene.component::<Properties>(spawn).unwrap().get("class"), Some(&json!("End")));
    assert_eq!(scene.component::<Light>(lamp).unwrap().intensity, 5.0);
    assert_eq!(scene.component::<Skin>(find(scene, "Body 2")).unwrap().joints()[0], find(scene, "Hip 2"));
    assert_same_points(&corners(&scene.to_model(), ""), &corners(&before, ""), 1e-9);
}

const TWO_PIECES: &str =
    "mtllib a.mtl\nusemtl Oak\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 5 0 0\nv 6 0 0\nv 5 1 0\nf 1 2 3\nf 4 5 6\n";

fn write_texture(path: PathBuf, side: u32) {
    image::RgbImage::new(side, side).save(path).unwrap();
}

#[test]
fn a_library_or_texture_that_changes_or_turns_up_is_noticed_and_reaches_split_pieces() {
    let folder = Folder::new();
    let path = |name: &str| folder.path(name);
    fs::write(path("a.obj"), TWO_PIECES).unwrap();
    let mut document = Document::new(import(&path("a.obj")));
    assert!(!has_changed(&document) && document.problems().len() == 1);
    fs::write(path("a.mtl"), "newmtl Oak\nKd red\nmap_Kd oak.png\n").unwrap();
    assert!(has_changed(&document));
    reload(&mut document);
    assert!(!has_changed(&document) && document.problems().len() == 2, "{:?}", document.problems());

    document.select(document.scene().nodes(), Combine::Replace);
    document.execute(document.plan_remesh(MeshOperation::SplitLoose)).unwrap();
    fs::write(path("a.mtl"), "newmtl Oak\nmap_Kd oak.png\n").unwrap();
    for side in [4, 400] {
        write_texture(path("oak.png"), side);
        // By way of a project, which must remember the side files.
        save(&document.scene().to_model(), &path("a.pluck"));
        assert!(has_changed(&Document::new(open(&path("a.pluck")))));
        assert_eq!(reload(&mut document)[2].len(), 2);
        let materials = document.scene().materials_of(&document.scene().nodes());
        let sizes = materials.iter().map(|material| material.color_map().unwrap().decoded().unwrap().size());
        assert_eq!(Vec::from_iter(sizes), [(side, side)]);
        assert_eq!(document.problems(), []);
    }
}

#[test]
fn a_texture_that_was_located_is_no_problem_after_a_reload() {
    let folder = Folder::new().with("a.obj", TWO_PIECES).with("a.mtl", "newmtl Oak\nmap_Kd oak.png\n");
    let elsewhere = Folder::new();
    write_texture(elsewhere.path("oak.png"), 4);
    let mut document = Document::new(import(&folder.path("a.obj")));
    let found =
        format::locate_textures(&document.scene().materials_of(&document.scene().nodes()), elsewhere.top());
    document.execute(document.plan_found_textures(&found)).unwrap();
    fs::write(folder.path("a.obj"), TWO_PIECES.replace("v 6 0 0", "v 6.5 0 0")).unwrap();
    assert_eq!((reload(&mut document)[2].len(), document.problems()), (1, &[][..]));
}

#[test]
fn a_project_names_no_folder_above_its_own() {
    let folder = Folder::new();
    folder.save(&import(&figure().write(folder.top())), "a.pluck");
    let name = folder.top().file_name().unwrap().as_encoded_bytes();
    assert!(!fs::read(folder.path("a.pluck")).unwrap().windows(name.len()).any(|bytes| bytes == name));
    assert!(!has_changed(&Document::new(folder.open("a.pluck"))));
}

/// The released Pluck made the project from the figure, which it read only the meshes of.
#[test]
fn a_version_1_project_reloads_and_gains_what_it_lacked() {
    let folder = Folder::new();
    fs::copy(fixture("version-1-figure.pluck"), folder.path("a.pluck")).unwrap();
    let mut file = figure();
    file.node("Face")["translation"] = json!([-4, 0, 0]);
    let path = file.write(folder.top());
    let mut document = Document::new(try_open(&folder.path("a.pluck")).unwrap());
    let gained = vec!["Knee", "Lamp", "Eye", "Spawn", "Prop"];
    assert_eq!(reload(&mut document), [gained, vec![], vec!["Body", "Face"], vec![]]);
    assert_same_points(&corners(&document.scene().to_model(), ""), &corners(&open(&path), ""), 1e-9);
    assert_eq!(Exported::of_scene(&document).json["materials"], figure().json["materials"]);
    assert_eq!(reload(&mut document), [[""; 0]; 4]);
}
