//! What readers left out, and the files that an output must not replace.

use std::fs;

use pluck_core::format::Originals;

use super::*;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3\n";

fn house(extra: &str) -> Folder {
    Folder::new()
        .with("house.obj", format!("mtllib house.mtl\n{TRIANGLE}{extra}"))
        .with("house.mtl", "newmtl m\nmap_Kd house.png\nnewmtl unused\nmap_Kd spare.png\n")
        .with("house.png", tile())
        .with("spare.png", "a picture")
        .with("other.png", "a picture")
}

#[test]
fn side_files_are_never_safe_and_the_model_only_if_nothing_is_lost() {
    let folder = house("");
    let at = |name: &str| folder.path(name);
    fs::hard_link(at("house.png"), at("link.png")).unwrap();
    let model = import(&at("house.obj"));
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
    let path = folder.path("house.obj");
    let model = import(&path);
    let loss = format!("house.obj: {}", model.problems[0].message);
    for model in [round_trip(&model, "a.pluck"), model] {
        assert_eq!(Originals::of(&model).lost_by_replacing(&path, Vec::new), [&*loss]);
        for name in ["a.glb", "a.obj", "a.stl", "a.3mf", "a.ply"] {
            assert!(folder.save(&model, name).losses.contains(&loss), "{name}");
        }
    }
}

#[test]
fn an_export_counts_the_hidden_objects_that_it_leaves_out() {
    let (folder, mut model) = (Folder::new(), cubes_in(["a", "b"].map(Material::named)));
    model.nodes[1].hidden = true;
    for (name, hidden) in [("a.glb", 1), ("a.stl", 1), ("a.pluck", 0)] {
        assert_eq!(folder.save(&model, name).hidden_objects, hidden, "{name}");
    }
}
