//! By default no command destroys a file, leaks one, or passes on a wrong size.

use serde_json::json;

use crate::SQUARES;
use crate::folder::Folder;
use crate::formats::sample;

fn textured_house(texture: &str) -> Folder {
    let folder = Folder::with(&[
        ("model/house.obj", &format!("mtllib house.mtl\nusemtl m\n{SQUARES}")),
        ("model/house.mtl", &format!("newmtl m\nmap_Kd {texture}\n")),
        ("hide.txt", "select front\nhide"),
        ("move.txt", "select *\nmove 1,0,0"),
    ]);
    folder.write(&format!("model/{texture}"), sample("../cases/crlf/tile.png"));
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
        folder.output("convert model/house.obj -o a.stl");
        let before = folder.bytes(file);
        folder.run(line).assert_says(1, "--force");
        assert!(folder.bytes(file) == before, "{line}");
        folder.output(&format!("{line} --force"));
        assert!(folder.bytes(file) != before, "{line}");
    }
}

#[test]
fn an_edit_in_place_that_loses_nothing_needs_no_flag() {
    let folder = textured_house("house.png");
    folder.write("a.obj", "o A\nv 0 0 0\nv 3 0 0\nv 0 1 0\nf 1 2 3\n");
    for name in ["b.glb", "b.gltf", "b.stl", "b.3mf", "b.ply", "b.pluck", "model/house.obj"] {
        if name.starts_with("b.") {
            folder.run(&format!("convert a.obj -o {name}"));
        }
        folder.output(&format!("edit {name} --script move.txt -o {name}"));
        assert_eq!(folder.json(&format!("info {name}"))["max"][0], json!(4.0), "{name}");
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
        folder.output(&format!("{command} model/house.obj {flags} -o a.glb"));
        assert_eq!(folder.json("info a.glb")["textures_found"], images, "{command} {flags}");
    }
    folder.run("render model/house.obj --size 8x8 -o photos/me.png").assert_says(1, "--force");
}

#[test]
fn the_factor_that_stl_needs_is_applied_once() {
    let folder = Folder::with_squares();
    let width = |line: &str| {
        folder.output(line);
        let facts = folder.json(&format!("info {}", line.rsplit(' ').next().unwrap()));
        (facts["max"][0].as_f64().unwrap() * 1e3).round() / 1e3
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
    folder.write("metres.txt", "select *\nconvert mm to m");
    assert_eq!(width("edit a.stl --script metres.txt -o b.glb"), 3.0);
}

#[test]
fn hidden_objects_count_only_on_request_and_never_go_silently() {
    let folder = textured_house("house.png");
    folder.run("edit model/house.obj --script hide.txt -o a.pluck");
    let totals = |flags| {
        ["objects", "hidden_objects", "area"]
            .map(|key| folder.json(&format!("info a.pluck {flags}"))[key].clone())
    };
    assert_eq!(json!([totals(""), totals("--hidden")]), json!([[1, 1, 36.0], [2, 1, 40.0]]));
    let csv = |flags| folder.output(&format!("info a.pluck --csv {flags}"));
    assert!(!csv("").contains("Front") && csv("--totals material").contains("m,1,2,36,"));
    assert!(
        ["--hidden", "--where is:hidden"]
            .map(csv)
            .iter()
            .all(|csv| csv.contains(",hidden") && csv.contains(",,yes"))
    );
    folder.run("convert a.pluck -o a.glb").assert_says(0, "1 hidden object left out");
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_memory_is_named_and_leaves_no_file_and_many_threads_fit_in_it() {
    let folder = Folder::with_squares();
    let limited = |kilobytes: u32, line: &str| {
        let script = format!("ulimit -v {kilobytes}; exec \"$0\" {line}");
        let threads = if line.starts_with("info") { "32" } else { "2" };
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, crate::PLUCK]).current_dir(folder.root());
        crate::folder::Ended::of(shell.env("RAYON_NUM_THREADS", threads))
    };
    // The first is refused beforehand, and the second runs out on the way.
    for count in [2_000_000, 350_000] {
        limited(800_000, &format!("edit a.obj -o a.glb --do 'select *' --do 'array {count} 9,0,0'"))
            .assert_says(1, "the limit of 0.8 GB");
        assert_eq!(std::fs::read_dir(folder.root()).unwrap().count(), 1);
    }
    folder.write("a.fbx", sample("gate.fbx"));
    for kilobytes in [2_000_000, 6_000_000] {
        let ended = limited(kilobytes, &format!("info {}", "a.fbx ".repeat(20)));
        assert_eq!(ended.assert_success().messages, "");
    }
}
