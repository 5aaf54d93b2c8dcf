//! Clashes with their depths, and findings as BCF.

use std::io::Read;
use std::path::Path;

use serde_json::json;

use crate::blocks::{ROOM, block, folder_with, obj};
use crate::command_line::{answer, run};
use crate::pluck;

/// One pipe is 2 mm into the west wall, and another 30 mm.
fn folder_with_pipes() -> tempfile::TempDir {
    let pipes = [
        block("Thin", [-0.002, 1.0, 1.0], [1.0, 0.1, 0.1]),
        block("<b>&Deep", [-0.03, 2.0, 1.0], [1.0, 0.1, 0.1]),
    ];
    folder_with(&[("a.obj", &obj(&[&ROOM[..], &pipes].concat(), 0))])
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
        let found = answer(folder.path(), &format!("check a.obj --clash {options}"));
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
        let (status, _, messages) = run(pluck(folder.path(), &format!("check a.obj --clash -o {name}")));
        assert!(folder.path().join(name).exists(), "{status}: {messages}");
    }
    let pictures = entries(&folder.path().join("a.bcf"), ".png");
    assert_eq!((pictures.len(), entries(&folder.path().join("a.bcf"), ".bcfv").len()), (2, 2));
    for picture in pictures {
        let picture = image::load_from_memory(&picture).unwrap().into_rgb8();
        let is_red = |pixel: &&image::Rgb<u8>| u16::from(pixel[0]) > u16::from(pixel[1]) + 50;
        assert!(picture.pixels().filter(is_red).count() > 500);
    }
    let issues = |file: &str| answer(folder.path(), &format!("info {file}"))["issues"].clone();
    assert_eq!(issues("a.bcf"), issues("again.bcf"), "the same search must update its topics");
    assert!(issues("a.bcf").to_string().contains("<b>&Deep"));
}

#[test]
fn a_remark_keeps_its_status_and_comment_through_a_project_and_an_archive() {
    let folder = folder_with_pipes();
    let mut command = pluck(folder.path(), "edit a.obj -o a.pluck");
    let steps = [
        "select column",
        "remark \"Zu schmal ≤ 30\" eye 4,3,2 target 1.6,1.2,1 up 0,0,1 fov 50 section z<2",
        "finding \"Zu schmal ≤ 30\" status Closed",
        "finding \"Zu schmal ≤ 30\" comment \"=1+1 <i>\" by Site",
    ];
    command.args(steps.iter().flat_map(|step| ["--do", step]));
    let (status, _, messages) = run(command);
    assert_eq!(status, 0, "{messages}");
    assert_eq!(run(pluck(folder.path(), "convert a.pluck -o a.bcf")).0, 0);
    assert_eq!(run(pluck(folder.path(), "convert a.obj a.bcf -o b.bcf")).0, 0);

    let text =
        |file: &str, ending| String::from_utf8(entries(&folder.path().join(file), ending).concat()).unwrap();
    let issue = &answer(folder.path(), "info b.bcf")["issues"][0];
    assert_eq!((&issue["title"], &issue["status"]), (&json!("Zu schmal ≤ 30"), &json!("Closed")));
    assert!(text("b.bcf", "markup.bcf").contains("=1+1 &lt;i&gt;"));
    let view = text("b.bcf", ".bcfv");
    assert!(view.contains("<ClippingPlane>") && view.contains("a.obj/Column"), "{view}");
    // BCF has Z up, and this file Y.
    assert!(view.contains("<CameraViewPoint><X>4</X><Y>-2</Y><Z>3</Z>"), "{view}");
}
