//! Clashes with their depths, and findings as BCF.

use std::io::Read;
use std::path::Path;

use serde_json::json;

use crate::blocks::{ROOM, block, obj};
use crate::folder::Folder;

/// One pipe is 2 mm into the west wall, and another 30 mm.
fn folder_with_pipes() -> Folder {
    let pipes = [
        block("Thin", [-0.002, 1.0, 1.0], [1.0, 0.1, 0.1]),
        block("<b>&Deep", [-0.03, 2.0, 1.0], [1.0, 0.1, 0.1]),
    ];
    Folder::with(&[("a.obj", &obj(&[&ROOM[..], &pipes].concat(), 0))])
}

fn entries(path: &Path, ending: &str) -> Vec<Vec<u8>> {
    let mut archive = zip::ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap();
    let read = |index| {
        let (mut entry, mut bytes) = (archive.by_index(index).ok()?, Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        Some((entry.enclosed_name().unwrap(), bytes))
    };
    (0..)
        .map_while(read)
        .filter(|(name, _)| name.to_string_lossy().ends_with(ending))
        .map(|(_, bytes)| bytes)
        .collect()
}

#[test]
fn a_clash_has_a_depth_and_a_tolerance_leaves_out_the_shallow() {
    let folder = folder_with_pipes();
    let depths = |options: &str| {
        let found = folder.json(&format!("check a.obj --clash {options}"));
        let details = found["details"].as_array().unwrap().iter();
        let mut depths: Vec<_> =
            details.map(|clash| (clash["depth"].as_f64().unwrap() * 1e4).round() as u32).collect();
        depths.sort();
        depths
    };
    assert_eq!((depths(""), depths("--tolerance 0.01")), (vec![20, 300], vec![300]));
}

#[test]
fn clashes_go_out_as_topics_with_pictures_and_come_back() {
    let folder = folder_with_pipes();
    for name in ["a.bcf", "again.bcf"] {
        let messages = folder.run(&format!("check a.obj --clash -o {name}")).messages;
        assert!(folder.path(name).exists(), "{messages}");
    }
    let pictures = entries(&folder.path("a.bcf"), ".png");
    assert_eq!((pictures.len(), entries(&folder.path("a.bcf"), ".bcfv").len()), (2, 2));
    for picture in pictures {
        let picture = image::load_from_memory(&picture).unwrap().into_rgb8();
        let is_red = |pixel: &&image::Rgb<u8>| u16::from(pixel[0]) > u16::from(pixel[1]) + 50;
        assert!(picture.pixels().filter(is_red).count() > 500);
    }
    let issues = |file: &str| folder.json(&format!("info {file}"))["issues"].clone();
    assert_eq!(issues("a.bcf"), issues("again.bcf"), "the same search must update its topics");
    assert!(issues("a.bcf").to_string().contains("<b>&Deep"));
}

#[test]
fn a_remark_keeps_its_status_and_comment_through_a_project_and_an_archive() {
    let folder = folder_with_pipes();
    let steps = [
        "select column",
        "remark \"Zu schmal ≤ 30\" eye 4,3,2 target 1.6,1.2,1 up 0,0,1 fov 50 section z<2",
        "finding \"Zu schmal ≤ 30\" status Closed",
        "finding \"Zu schmal ≤ 30\" comment \"=1+1 <i>\" by Site",
    ];
    folder.run_steps("edit a.obj -o a.pluck", &steps).assert_success();
    folder.output("convert a.pluck -o a.bcf");
    folder.output("convert a.obj a.bcf -o b.bcf");

    let text = |file: &str, ending| String::from_utf8(entries(&folder.path(file), ending).concat()).unwrap();
    let issue = &folder.json("info b.bcf")["issues"][0];
    assert_eq!((&issue["title"], &issue["status"]), (&json!("Zu schmal ≤ 30"), &json!("Closed")));
    assert!(text("b.bcf", "markup.bcf").contains("=1+1 &lt;i&gt;"));
    let view = text("b.bcf", ".bcfv");
    assert!(view.contains("<ClippingPlane>") && view.contains("a.obj/Column"), "{view}");
    // BCF has Z up, and this file Y.
    assert!(view.contains("<CameraViewPoint><X>4</X><Y>-2</Y><Z>3</Z>"), "{view}");
}
