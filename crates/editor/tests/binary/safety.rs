//! By default no command destroys a file, leaks one, or passes on a wrong size.

use std::fs;

use serde_json::json;

use super::formats::{attempt, facts, sample};
use super::*;

fn textured_house(texture: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::create_dir_all(at("model")).and_then(|()| fs::create_dir_all(at("photos"))).unwrap();
    fs::write(at("model/house.obj"), format!("mtllib house.mtl\nusemtl m\n{SQUARES}")).unwrap();
    fs::write(at("model/house.mtl"), format!("newmtl m\nmap_Kd {texture}\n")).unwrap();
    fs::copy(sample("../cases/crlf/tile.png"), at("model").join(texture)).unwrap();
    fs::write(at("hide.txt"), "select front\nhide").unwrap();
    fs::write(at("move.txt"), "select *\nmove 1,0,0").unwrap();
    folder
}

#[test]
fn a_file_that_was_read_is_replaced_at_a_loss_only_by_force() {
    let lines = [
        ("render model/house.obj --size 8x8 -o model/../model/house.png", "model/house.png"),
        ("edit model/house.obj --script hide.txt -o model/house.obj", "model/house.obj"),
        ("convert a.stl model/house.obj -o a.stl", "a.stl"),
    ];
    for (line, file) in lines {
        let folder = textured_house("house.png");
        assert_eq!(attempt(folder.path(), "convert model/house.obj -o a.stl").0, Some(0));
        let read = || fs::read(folder.path().join(file)).unwrap();
        let (before, (status, printed)) = (read(), attempt(folder.path(), line));
        assert!(status == Some(1) && printed.contains("--force") && read() == before, "{line}: {printed}");
        assert!(
            attempt(folder.path(), &format!("{line} --force")).0 == Some(0) && read() != before,
            "{line}"
        );
    }
}

#[test]
fn an_edit_in_place_that_loses_nothing_needs_no_flag() {
    let folder = textured_house("house.png");
    fs::write(folder.path().join("a.obj"), "o A\nv 0 0 0\nv 3 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    for name in ["b.glb", "b.gltf", "b.stl", "b.3mf", "b.ply", "b.pluck", "model/house.obj"] {
        if name.starts_with("b.") {
            attempt(folder.path(), &format!("convert a.obj -o {name}"));
        }
        let (status, printed) = attempt(folder.path(), &format!("edit {name} --script move.txt -o {name}"));
        assert_eq!(
            (status, &facts(folder.path(), name)["max"][0]),
            (Some(0), &json!(4.0)),
            "{name}: {printed}"
        );
    }
}

#[test]
fn a_far_image_gets_into_an_export_only_from_a_trusted_folder() {
    let folder = textured_house("../photos/me.png");
    for (command, flags, images) in [
        ("convert", "", 0),
        ("convert", "--trust photos", 1),
        ("edit", "--script move.txt --trust photos", 1),
    ] {
        assert_eq!(attempt(folder.path(), &format!("{command} model/house.obj {flags} -o a.glb")).0, Some(0));
        assert_eq!(facts(folder.path(), "a.glb")["textures_found"], images, "{command} {flags}");
    }
    assert!(
        attempt(folder.path(), "render model/house.obj --size 8x8 -o photos/me.png").1.contains("--force")
    );
}

#[test]
fn the_factor_that_stl_needs_is_applied_once() {
    let folder = folder_with_squares();
    let width = |line: &str| {
        assert_eq!(attempt(folder.path(), line).0, Some(0), "{line}");
        (facts(folder.path(), line.rsplit(' ').next().unwrap())["max"][0].as_f64().unwrap() * 1e3).round()
            / 1e3
    };
    assert_eq!(width("convert a.obj -o a.glb"), 3.0);
    assert_eq!(
        ["--out-unit m ", "--scale 2 ", "--scale 1000 ", ""]
            .map(|flags| width(&format!("convert a.glb {flags}-o a.stl"))),
        [3.0, 6000.0, 3000.0, 3000.0]
    );
    assert_eq!(
        ["", "--scale 0.001 ", "--unit m "].map(|flags| width(&format!("convert a.stl {flags}-o b.glb"))),
        [3.0, 3.0, 3000.0]
    );
    assert_eq!(width("convert a.glb a.stl -o b.glb"), 3.0);
    assert_eq!(width("convert a.obj a.glb -o b.stl"), 3000.0);
    assert_eq!(width("convert a.stl --scale 0.0254 -o b.glb"), 76.2);
    fs::write(folder.path().join("metres.txt"), "select *\nconvert mm to m").unwrap();
    assert_eq!(width("edit a.stl --script metres.txt -o b.glb"), 3.0);
}

#[test]
fn hidden_objects_count_only_on_request_and_never_go_silently() {
    let folder = textured_house("house.png");
    attempt(folder.path(), "edit model/house.obj --script hide.txt -o a.pluck");
    let totals = |flags| {
        ["objects", "hidden_objects", "area"]
            .map(|key| facts(folder.path(), &format!("a.pluck {flags}"))[key].clone())
    };
    assert_eq!(json!([totals(""), totals("--hidden")]), json!([[1, 1, 36.0], [2, 1, 40.0]]));
    let csv = |flags| {
        String::from_utf8(
            pluck(folder.path(), &format!("info a.pluck --csv {flags}")).output().unwrap().stdout,
        )
        .unwrap()
    };
    assert!(!csv("").contains("Front") && csv("--totals material").contains("m,1,2,36,"));
    assert!(
        ["--hidden", "--where is:hidden"]
            .map(csv)
            .iter()
            .all(|csv| csv.contains(",hidden") && csv.contains(",,yes"))
    );
    assert!(attempt(folder.path(), "convert a.pluck -o a.glb").1.contains("1 hidden object left out"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_memory_is_named_and_leaves_no_file_and_many_threads_fit_in_it() {
    let folder = folder_with_squares();
    let limited = |kilobytes: u32, line: &str| {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("ulimit -v {kilobytes}; exec \"$0\" {line}"), PLUCK]).current_dir(&folder);
        let output = shell
            .env("RAYON_NUM_THREADS", if line.starts_with("info") { "32" } else { "2" })
            .output()
            .unwrap();
        (output.status.code(), String::from_utf8_lossy(&output.stderr).into_owned())
    };
    // The first is refused beforehand, and the second runs out on the way.
    for count in [2_000_000, 350_000] {
        let (status, printed) =
            limited(800_000, &format!("edit a.obj -o a.glb --do 'select *' --do 'array {count} 9,0,0'"));
        assert!(
            status == Some(1) && printed.contains("the limit of 0.8 GB"),
            "{count}: {status:?} {printed}"
        );
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
    fs::copy(sample("gate.fbx"), folder.path().join("a.fbx")).unwrap();
    for kilobytes in [2_000_000, 6_000_000] {
        assert_eq!(limited(kilobytes, &format!("info {}", "a.fbx ".repeat(20))), (Some(0), String::new()));
    }
}
