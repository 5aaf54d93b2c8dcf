//! Formats with units, archives, and files that would end their reader.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::*;

pub fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../core/tests/samples").join(name)
}

/// The exit status, and what was printed on standard error.
pub fn attempt(folder: &Path, line: &str) -> (Option<i32>, String) {
    let output = pluck(folder, line).output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into_owned())
}

pub fn facts(folder: &Path, file: &str) -> Value {
    serde_json::from_slice(&pluck(folder, &format!("info --json {file}")).output().unwrap().stdout).unwrap()
}

#[test]
fn a_stated_unit_is_converted_and_a_missing_one_only_when_it_is_given() {
    let folder = folder_with_squares();
    std::fs::copy(sample("hut.ifc"), folder.path().join("hut.ifc")).unwrap();
    let converted = |line: &str| {
        assert_eq!(attempt(folder.path(), line).0, Some(0), "{line}");
        let facts = facts(folder.path(), line.rsplit(' ').next().unwrap());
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
    let (_, printed) = attempt(folder.path(), "convert a.stl b.3mf -o c.3mf");
    assert!(printed.contains("a.stl states no unit, and is taken to be in millimetres"), "{printed}");

    let extras = pluck(folder.path(), "convert hut.ifc -o c.glb").status().unwrap().success();
    assert!(
        extras
            && facts(folder.path(), "c.glb --where class:IfcWall --list")["items"].as_array().unwrap().len()
                == 1
    );
}

#[test]
fn a_file_that_lies_far_from_the_others_is_warned_of() {
    let folder = folder_with_squares();
    std::fs::write(folder.path().join("far.obj"), "v 500000 0 0\nv 500002 0 0\nv 500001 1 0\nf 1 2 3\n")
        .unwrap();
    let (status, printed) = attempt(folder.path(), "convert a.obj far.obj -o b.obj");
    assert!(
        status == Some(0) && printed.contains("far.obj lies far") && printed.contains("move -500001,"),
        "{printed}"
    );
}

#[test]
fn a_usd_file_that_asks_for_all_memory_or_panics_its_reader_is_refused_plainly() {
    let folder = tempfile::tempdir().unwrap();
    let sound = std::fs::read(sample("yard.usdc")).unwrap();
    std::fs::write(folder.path().join("a.usdc"), &sound).unwrap();
    assert_eq!(facts(folder.path(), "a.usdc")["objects"], 5);

    // The table of contents gives each section's name in 16 bytes, and then its place.
    let entry = sound.windows(6).rposition(|name| name == b"PATHS\0").unwrap();
    let paths = u64::from_le_bytes(sound[entry + 16..][..8].try_into().unwrap()) as usize;
    for count in [1_u64 << 55, 1 << 28, 1] {
        let mut bytes = sound.clone();
        bytes[paths..][..8].copy_from_slice(&count.to_le_bytes());
        std::fs::write(folder.path().join("a.usdc"), bytes).unwrap();
        let (status, printed) = attempt(folder.path(), "info a.usdc");
        assert!(
            status == Some(1)
                && printed.contains(if count == 1 { "a.usdc: it is damaged" } else { "than the limit" }),
            "{count}: {status:?} {printed}"
        );
        assert_eq!(printed.lines().count(), 1, "{printed}");
    }
}
