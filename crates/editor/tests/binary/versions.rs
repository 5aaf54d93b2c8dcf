//! `pluck diff`.

use serde_json::{Value, json};

use crate::blocks::{Block, ROOM, block, obj};
use crate::folder::Folder;

fn diff(old: &str, new: &str) -> Value {
    Folder::with(&[("a.obj", old), ("b.obj", new)]).json("diff a.obj b.obj")
}

/// Such as `Column moved`.
fn changes(answer: &Value) -> Vec<String> {
    let text = |change: &Value| {
        let name = change["new"]["name"].as_str().or(change["old"]["name"].as_str()).unwrap();
        let kinds: Vec<_> = change["kinds"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        format!("{name} {}", kinds.join(" "))
    };
    answer["changes"].as_array().unwrap().iter().map(text).collect()
}

#[track_caller]
fn assert_near(value: &Value, expected: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() < 1e-6, "{value} is not {expected}");
}

#[test]
fn another_order_and_other_triangles_are_no_change() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..4 {
        let mut shuffled = ROOM;
        random.shuffle(&mut shuffled);
        let found = diff(&obj(&ROOM, 0), &obj(&shuffled, 1));
        assert_eq!(
            (changes(&found).len(), &found["shift"], &found["unchanged"]),
            (0, &Value::Null, &json!(6))
        );
    }
}

#[test]
fn each_kind_of_change_is_told_apart_and_measured() {
    let new = [
        ROOM[0],
        Block { name: "Front", ..ROOM[1] },
        block("North", [0.0, 4.0, 0.0], [5.0, 0.2, 2.6]),
        ROOM[3],
        ROOM[5].moved([0.03, 0.04, 0.0]),
        block("Table", [3.0, 2.0, 0.0], [1.0, 0.6, 0.7]),
    ];
    let found = diff(&obj(&ROOM, 0), &obj(&new, 1));
    let mut listed = changes(&found);
    let at = |text: &str| &found["changes"][listed.iter().position(|one| one == text).unwrap()];
    assert_near(&at("Column moved")["distance"], 0.05);
    assert_near(&at("North reshaped")["apart"], 0.1);
    assert_near(&at("North reshaped")["point"][2], 2.6);
    listed.sort();
    assert_eq!(listed, ["Column moved", "East removed", "Front renamed", "North reshaped", "Table added"]);
}

#[test]
fn a_hole_that_leaves_the_box_the_same_is_a_change() {
    let grid = |gap: Option<(i32, i32)>| {
        let cells = (0..3).flat_map(|x| (0..3).map(move |y| (x, y))).filter(|&cell| Some(cell) != gap);
        let square = |(x, y): (i32, i32)| {
            format!("v {x} {y} 0\nv {0} {y} 0\nv {0} {1} 0\nv {x} {1} 0\nf -4 -3 -2 -1\n", x + 1, y + 1)
        };
        format!("{}o Plate\n{}", obj(&ROOM[1..], 0), cells.map(square).collect::<String>())
    };
    assert_eq!(changes(&diff(&grid(None), &grid(Some((1, 1))))), ["Plate reshaped"]);
}

#[test]
fn a_shift_of_the_whole_is_told_once_and_moves_count_from_it() {
    let mut new = ROOM.map(|block| block.moved([100.0, -20.0, 3.0]));
    new[5] = new[5].moved([0.5, 0.0, 0.0]);
    let found = diff(&obj(&ROOM, 0), &obj(&new, 0));
    assert_eq!(changes(&found), ["Column moved"]);
    assert_near(&found["shift"][0], 100.0);
    assert_near(&found["changes"][0]["distance"], 0.5);
}

#[test]
fn a_scene_equals_its_export_in_every_format() {
    let folder = Folder::with(&[("a.obj", &obj(&ROOM, 0))]);
    for ending in ["glb", "gltf", "3mf", "stl", "ply", "pluck"] {
        folder.output(&format!("convert a.obj -o b.{ending}"));
        folder.output(&format!("diff a.obj b.{ending} --strict"));
    }
}

#[test]
fn colours_and_properties_have_their_old_and_new_values() {
    let folder = Folder::with(&[("a.obj", &obj(&ROOM, 0))]);
    for (file, colour, rating) in [("a.glb", "#ff0000", "EI30"), ("b.glb", "#0000ff", "EI60")] {
        let steps =
            ["select west", &format!("colour {colour}"), "select east", &format!("property Rating {rating}")];
        folder.run_steps(&format!("edit a.obj -o {file}"), &steps).assert_success();
    }
    let found = folder.json("diff a.glb b.glb");
    assert_eq!(changes(&found), ["West repainted", "East properties"]);
    assert_eq!(
        found["changes"][0]["values"],
        json!([{"name": "Colour", "old": "#ff0000", "new": "#0000ff"}])
    );
    assert_eq!(found["changes"][1]["values"], json!([{"name": "Rating", "old": "EI30", "new": "EI60"}]));
}

#[test]
fn other_units_and_unrelated_files_get_a_plain_answer() {
    let in_millimetres = ROOM.map(|own| Block { min: own.min * 1e3, size: own.size * 1e3, ..own });
    let others = [1.0, 2.0, 3.0].map(|x| block("Crate", [x * 2.0, 0.0, 0.0], [x * 0.3, 0.5, 0.9]));
    let found = diff(&obj(&ROOM, 0), &obj(&in_millimetres, 0));
    assert!(changes(&found).is_empty() && found["notes"][0].as_str().unwrap().contains("1000"), "{found}");
    let found = diff(&obj(&ROOM, 0), &obj(&others, 0));
    assert!(found["notes"][0].as_str().unwrap().contains("versions of one scene"), "{found}");
}

#[cfg(unix)]
#[test]
fn git_can_hand_over_a_file_that_is_new() {
    let folder = Folder::with(&[("a.obj", &obj(&ROOM, 0))]);
    let ended = folder.run("diff /dev/null a.obj --strict");
    assert!(ended.status == 1 && ended.output.contains("6 added"), "{}", ended.output);
}
