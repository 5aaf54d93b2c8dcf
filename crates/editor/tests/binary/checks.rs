use serde_json::{Value, json};

use crate::command_line::run;
use crate::{folder_with_squares, pluck};

/// Beside the two squares: a cube that both pass through, its double, and a third that touches those.
const STEPS: &str =
    "add cube at 0,0,0.5 size 2\nrename =A\nduplicate\nrename B\nduplicate\nrename C\nmove 0,0,2";

#[test]
fn check_tells_of_faults_and_clashes_in_every_form() {
    let folder = folder_with_squares();
    let mut edit = pluck(folder.path(), "edit a.obj -o b.obj --do");
    edit.arg(STEPS);
    assert_eq!(run(edit).0, 0);
    let output = |line: &str| run(pluck(folder.path(), line));
    let json = |line: &str| serde_json::from_str::<Value>(&output(&format!("{line} --json")).1).unwrap();

    let items = &json("check b.obj")["items"];
    assert_eq!(
        [&items[0]["holes"], &items[0]["watertight"], &items[2]["watertight"]],
        [&json!(1), &json!(false), &json!(true)]
    );
    let statuses = [
        "",
        "--strict",
        "--strict --where name:b",
        "--clash --strict --where name:c",
        "--clearance 1",
        "--clash --where nothing",
    ];
    assert_eq!(statuses.map(|flags| output(&format!("check b.obj {flags}")).0), [0, 1, 0, 0, 2, 1]);
    assert!(
        output("check b.obj").1.contains("Front: 1 hole\n")
            && output("check b.obj --csv").1.contains("\n'=A,")
    );

    let pairs = |flags: &str| {
        let pair = |pair: &Value| {
            format!("{}{}", pair[0]["name"].as_str().unwrap(), pair[1]["name"].as_str().unwrap())
        };
        Vec::from_iter(
            json(&format!("check b.obj --clash {flags}"))["clashes"].as_array().unwrap().iter().map(pair),
        )
        .join(" ")
    };
    assert_eq!(pairs(""), "Front=A FrontB Back=A BackB =AB");
    assert_eq!(pairs("--where name:c --with name:b --clearance 0.1"), "CB");
    let (_, text, warning) = output("check b.obj --clash --limit 2 --json");
    assert!(text.ends_with("\"capped\":true}\n") && warning.contains("There may be more"), "{warning}");
    assert!(output("check b.obj --clash --csv").1.contains("\n'=A,B,overlaps,0,"));

    let found = |query: &str| {
        Vec::from_iter(
            json(&format!("info b.obj --where {query}"))["items"]
                .as_array()
                .unwrap()
                .iter()
                .map(|item| item["name"].clone()),
        )
    };
    assert_eq!([found("like:c").len(), found("like:nobody").len()], [3, 0]);
    assert_eq!(found("is:double"), ["B"]);
    let hit = &json("pick b.obj --method ray --size 64x64 --eye 0,0,9 --target 0,0,0 --at 30,30")["hits"][0];
    assert_eq!([&hit["face"], &hit["normal"]], [&json!(4), &json!([0.0, 0.0, 1.0])]);
}
