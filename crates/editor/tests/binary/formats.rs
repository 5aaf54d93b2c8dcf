//! Formats with units, archives, and files that would end their reader.

use std::path::Path;

use serde_json::{Value, json};

use crate::folder::Folder;

pub fn sample(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../core/tests/samples").join(name)).unwrap()
}

#[test]
fn a_stated_unit_is_converted_and_a_missing_one_only_when_it_is_given() {
    let folder = Folder::with_squares();
    folder.write("hut.ifc", sample("hut.ifc"));
    let converted = |line: &str| {
        folder.output(line);
        let facts = folder.json(&format!("info {}", line.rsplit(' ').next().unwrap()));
        let rounded = |part: &Value| (part.as_f64().unwrap() * 1000.0).round() / 1000.0;
        json!([
            facts["metres_per_unit"],
            facts["max"].as_array().unwrap().iter().map(rounded).collect::<Vec<_>>()
        ])
    };
    assert_eq!(converted("convert hut.ifc -o b.glb"), json!([1.0, [2.0, 3.0, 0.1]]));
    assert_eq!(converted("convert hut.ifc --z-up-to-y-up -o b.glb"), json!([1.0, [2.0, 3.0, 0.1]]));
    assert_eq!(converted("convert b.glb -o b.3mf"), json!([0.001, [2000.0, 2200.5, 3000.0]]));
    assert_eq!(converted("convert a.obj -o b.3mf"), json!([0.001, [3.0, 3.0, 1.0]]));
    assert_eq!(converted("convert a.obj --unit cm --up y -o b.glb"), json!([1.0, [0.03, 0.03, 0.01]]));

    assert_eq!(converted("convert a.obj -o a.stl"), json!([null, [3.0, 3.0, 1.0]]));
    let printed = folder.run("convert a.stl b.3mf -o c.3mf").messages;
    assert!(printed.contains("a.stl states no unit, and is taken to be in millimetres"), "{printed}");
    folder.output("convert hut.ifc -o c.glb");
    assert_eq!(crate::names(&folder.json("info c.glb --where class:IfcWall --list")["items"]).len(), 1);
}

#[test]
fn a_file_that_lies_far_from_the_others_is_warned_of() {
    let folder = Folder::with_squares();
    folder.write("far.obj", "v 500000 0 0\nv 500002 0 0\nv 500001 1 0\nf 1 2 3\n");
    let ended = folder.run("convert a.obj far.obj -o b.obj");
    ended.assert_says(0, "far.obj lies far").assert_says(0, "move -500001,");
}

#[test]
fn a_usd_file_that_asks_for_all_memory_or_panics_its_reader_is_refused_plainly() {
    let (folder, sound) = (Folder::with(&[]), sample("yard.usdc"));
    folder.write("a.usdc", &sound);
    assert_eq!(folder.json("info a.usdc")["objects"], 5);

    // The table of contents gives each section's name in 16 bytes, and then its place.
    let entry = sound.windows(6).rposition(|name| name == b"PATHS\0").unwrap();
    let paths = u64::from_le_bytes(sound[entry + 16..][..8].try_into().unwrap()) as usize;
    for count in [1_u64 << 55, 1 << 28, 1] {
        let mut bytes = sound.clone();
        bytes[paths..][..8].copy_from_slice(&count.to_le_bytes());
        folder.write("a.usdc", bytes);
        let cause = if count == 1 { "a.usdc: it is damaged" } else { "than the limit" };
        let printed = folder.run("info a.usdc").assert_says(1, cause).messages;
        assert_eq!(printed.lines().count(), 1, "{printed}");
    }
}
