//! What readers left out, and the files that an output must not replace.

use std::fs;

use pluck_core::format::Originals;

use super::*;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3\n";

fn house(extra: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let tile = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/crlf/tile.png");
    fs::write(folder.path().join("house.obj"), format!("mtllib house.mtl\n{TRIANGLE}{extra}")).unwrap();
    fs::write(
        folder.path().join("house.mtl"),
        "newmtl m\nmap_Kd house.png\nnewmtl unused\nmap_Kd spare.png\n",
    )
    .unwrap();
    fs::copy(tile, folder.path().join("house.png")).unwrap();
    for name in ["spare.png", "other.png"] {
        fs::write(folder.path().join(name), "a picture").unwrap();
    }
    folder
}

#[test]
fn side_files_are_never_safe_and_the_model_only_if_nothing_is_lost() {
    let folder = house("");
    let at = |name: &str| folder.path().join(name);
    fs::hard_link(at("house.png"), at("link.png")).unwrap();
    let mut model = open(&at("house.obj"));
    model.remember_source();
    for originals in [
        Originals::of(&model),
        Originals::of(&round_trip(&model, "a.pluck")),
        Originals::of(&open(&at("house.obj"))),
    ] {
        let is_safe = |name| originals.lost_by_replacing(&at(name), Vec::new).is_empty();
        assert_eq!(["house.png", "house.mtl", "spare.png", "link.png"].map(is_safe), [false; 4]);
        assert_eq!(["other.png", "new.png", "house.obj"].map(is_safe), [true; 3]);
        assert_eq!(originals.lost_by_replacing(&at("house.obj"), || vec!["colours".into()]), ["colours"]);
    }

    let losses = || Originals::of(&model).lost_by_replacing(&at("house.obj"), Vec::new);
    save(&model, &at("house.obj"));
    assert_eq!(losses(), [""; 0]);
    fs::write(at("house.obj"), "# Someone's newer work").unwrap();
    assert_eq!(losses(), ["it has changed since it was read"]);
}

#[test]
fn what_a_reader_left_out_is_a_loss_of_every_export_even_from_a_project() {
    let folder = house("f 1 2 9\n");
    let path = folder.path().join("house.obj");
    let mut model = open(&path);
    model.remember_source();
    let loss = format!("house.obj: {}", model.problems[0].message);
    for model in [round_trip(&model, "a.pluck"), model] {
        assert_eq!(Originals::of(&model).lost_by_replacing(&path, Vec::new), [&*loss]);
        for name in ["a.glb", "a.obj", "a.stl", "a.3mf", "a.ply"] {
            assert!(save(&model, &folder.path().join(name)).losses.contains(&loss), "{name}");
        }
    }
}

#[test]
fn an_export_counts_the_hidden_objects_that_it_leaves_out() {
    let (folder, mut model) = (tempfile::tempdir().unwrap(), cubes_in(["a", "b"].map(Material::named)));
    model.nodes[1].hidden = true;
    for (name, hidden) in [("a.glb", 1), ("a.stl", 1), ("a.pluck", 0)] {
        assert_eq!(save(&model, &folder.path().join(name)).hidden_objects, hidden, "{name}");
    }
}
