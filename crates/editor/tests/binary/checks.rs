use serde_json::{Value, json};

use crate::folder::Folder;
use crate::names;

/// Beside the two squares: a cube that both pass through, its double, and a third that touches those.
const STEPS: &str =
    "add cube at 0,0,0.5 size 2\nrename =A\nduplicate\nrename B\nduplicate\nrename C\nmove 0,0,2";

#[test]
fn check_tells_of_faults_and_clashes_in_every_form() {
    let folder = Folder::with_squares();
    folder.run_steps("edit a.obj -o b.obj", &[STEPS]).assert_success();

    let items = &folder.json("check b.obj")["items"];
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
    assert_eq!(statuses.map(|flags| folder.run(&format!("check b.obj {flags}")).status), [0, 1, 0, 0, 2, 1]);
    assert!(folder.run("check b.obj").output.contains("Front: 1 hole\n"));
    assert!(folder.run("check b.obj --csv").output.contains("\n'=A,"));

    let pairs = |flags: &str| {
        let pair = |pair: &Value| {
            format!("{}{}", pair[0]["name"].as_str().unwrap(), pair[1]["name"].as_str().unwrap())
        };
        let found = folder.json(&format!("check b.obj --clash {flags}"));
        Vec::from_iter(found["clashes"].as_array().unwrap().iter().map(pair)).join(" ")
    };
    assert_eq!(pairs(""), "Front=A FrontB Back=A BackB =AB");
    assert_eq!(pairs("--where name:c --with name:b --clearance 0.1"), "CB");
    let capped = folder.run("check b.obj --clash --limit 2 --json").assert_says(0, "There may be more");
    assert!(capped.output.ends_with("\"capped\":true}\n"));
    assert!(folder.run("check b.obj --clash --csv").output.contains("\n'=A,B,overlaps,0,"));

    let found = |query: &str| folder.json(&format!("info b.obj --where {query}"))["items"].clone();
    assert_eq!(["like:c", "like:nobody"].map(|query| names(&found(query)).len()), [3, 0]);
    assert_eq!(names(&found("is:double")), ["B"]);
    let hit =
        &folder.json("pick b.obj --method ray --size 64x64 --eye 0,0,9 --target 0,0,0 --at 30,30")["hits"][0];
    assert_eq!([&hit["face"], &hit["normal"]], [&json!(4), &json!([0.0, 0.0, 1.0])]);
}
