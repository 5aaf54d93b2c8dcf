use std::sync::Arc;

use fastrand::Rng;
use glam::{DAffine3, DVec3};

use super::{Query, TERMS, describe};
use crate::asset::{Material, Shape};
use crate::camera::UpAxis;
use crate::document::Document;
use crate::model::{Model, Node};
use crate::ops::Solid;

fn cafe() -> Document {
    let object = |name: &str, parent, solid: Solid, material: &str| {
        let shape = Shape::new(Arc::new(solid.mesh(UpAxis::Y)), [Arc::new(Material::named(material))]);
        Node::new(name, Some(parent), Some(shape))
    };
    let mut nodes = vec![
        Node::new("cafe.obj", None, None),
        Node::new("Dining set", Some(0), None),
        object("Chair 1", 1, Solid::Cube, "Oak"),
        Node::new("Table", Some(1), None),
        object("Top", 3, Solid::Cube, "Grey_Glass"),
        object("Chair 2", 0, Solid::Cube, "Oak"),
        object("Ball", 0, Solid::Sphere, "Steel"),
        object("TU\u{308}R=1", 0, Solid::Plane, "Steel"),
    ];
    nodes[4].local = DAffine3::from_scale(DVec3::new(3.0, 0.1, 1.0));
    nodes[6].local = DAffine3::from_rotation_z(0.8);
    nodes[3].hidden = true;
    nodes[5].locked = true;
    Document::new(Model::of(nodes))
}

fn names(document: &Document, ids: &[crate::scene::NodeId]) -> String {
    ids.iter().map(|&id| document.scene().name(id)).collect::<Vec<_>>().join(", ")
}

#[test]
fn each_term_finds_what_it_says() {
    let document = cafe();
    for (text, expected) in [
        ("CHAIR", "Chair 1, Chair 2"),
        ("glass", "Top"),
        ("* -steel", "Chair 1, Top, Chair 2"),
        ("name:*2", "Chair 2"),
        ("name:chair", ""),
        ("Name:\"chair 1\"", "Chair 1"),
        ("name:c*i*1", "Chair 1"),
        ("material:o", "Chair 1, Chair 2"),
        ("under:\"dining set\"", "Chair 1, Top"),
        ("under:dining", ""),
        ("oak -under:\"Dining set\"", "Chair 2"),
        ("path:table", "Table"),
        ("path:\"Dining set/Table/Top\"", "Top"),
        ("path:able/Top", ""),
        ("path:/Ball", ""),
        ("path:/cafe.obj/Ball", "Ball"),
        ("path:/", "cafe.obj"),
        ("-path:Top under:\"Dining set\"", "Chair 1"),
        ("triangles>12", "Ball"),
        ("triangles <= 12 steel", "TU\u{308}R=1"),
        ("size > 2", "Top"),
        ("size=3", "Top"),
        // The ball's loose box is wider than this, since it is turned.
        ("ball size<1.1", "Ball"),
        ("is:hidden", "Top"),
        ("oak -is:locked", "Chair 1"),
        ("\"tür=1\"", "TU\u{308}R=1"),
        ("=1", "TU\u{308}R=1"),
        ("ball or oak or chair", "Ball, Chair 1, Chair 2"),
        ("or", ""),
        ("* nth:2-3,9", "Top, Chair 2"),
    ] {
        let query: Query = text.parse().unwrap();
        assert_eq!(names(&document, &query.find(&document).nodes), expected, "{text}");
        assert_eq!(query.to_string().parse(), Ok(query), "{text}");
    }
    assert!(TERMS.iter().all(|term| term.example.parse::<Query>().is_ok()));
}

#[test]
fn groups_are_named_but_not_found_and_idle_alternatives_are_listed() {
    let document = cafe();
    let found = "din or ball or sofa".parse::<Query>().unwrap().find(&document);
    assert_eq!([&found.nodes, &found.groups].map(|ids| names(&document, ids)), ["Ball", "Dining set"]);
    assert_eq!(found.misses, ["din", "sofa"]);
    assert!("-ball".parse::<Query>().unwrap().find(&document).groups.is_empty());
}

#[test]
fn an_error_points_at_its_term() {
    for (text, term, advice) in [
        ("chair materal:oak", "materal:oak", "did you mean material:"),
        ("mixamorig:Hips x", "mixamorig:Hips", "in quotes"),
        ("size > big chair", "size > big", "a number"),
        ("size>1,5", "size>1,5", "a number"),
        ("oak triangles<inf", "triangles<inf", "a number"),
        ("oak name:", "name:", "needs a value"),
        ("name=a", "name=a", "did you mean name:"),
        ("is:red", "is:red", "is:hidden"),
        ("a nth:0", "nth:0", "from 1"),
        ("a name:\"b c", "name:\"b c", "closing quote"),
        (" ", "", "expected a query"),
    ] {
        let error = text.parse::<Query>().unwrap_err();
        assert!(&text[error.span.clone()] == term && error.message.contains(advice), "{text}: {error:?}");
    }
}

#[test]
fn a_description_finds_exactly_its_nodes_however_they_are_named() {
    let odd_names = ["a", "A", "b", "a/b", "/", "", "or", "two words", "\"", "*", "\n", "é", "e\u{301}"];
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let (mut nodes, mut lineage) = (Vec::new(), Vec::new());
        for index in 0..rng.usize(1..30) {
            if rng.u8(..3) == 0 {
                lineage.truncate(rng.usize(..=lineage.len()));
            }
            nodes.push(Node::new(odd_names[rng.usize(..odd_names.len())], lineage.last().copied(), None));
            lineage.push(index);
        }
        let document = Document::new(Model::of(nodes));
        let mut ids = document.scene().nodes();
        rng.shuffle(&mut ids);
        ids.truncate(rng.usize(1..=ids.len()));

        let text = describe(document.scene(), &ids);
        let mut found = text.parse::<Query>().unwrap().find(&document).nodes;
        assert_eq!(found.last(), ids.last(), "seed {seed}: {text}");
        found.sort();
        ids.sort();
        assert_eq!(found, ids, "seed {seed}: {text}");
    }
}

#[test]
fn a_description_does_not_depend_on_the_files_name() {
    let document = cafe();
    let ids = document.scene().nodes();
    assert_eq!(
        describe(document.scene(), &[ids[4], ids[6], ids[0]]),
        "path:\"Dining set/Table/Top\" or path:Ball or path:/"
    );
}

#[test]
fn no_text_makes_the_parser_panic() {
    let pieces = [
        "name", "size", "nth", "path", "or", ":", "<", "=", "-", "\"", "“", " ", " ", "1", ",", "é", "*",
        "\u{7}",
    ];
    let (mut rng, document) = (Rng::with_seed(2), cafe());
    for _ in 0..20_000 {
        let text: String = (0..rng.usize(..8)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        match text.parse::<Query>() {
            Ok(query) => {
                let again: Query = query.to_string().parse().unwrap_or_else(|_| panic!("{text} as {query}"));
                assert_eq!(again.find(&document).nodes, query.find(&document).nodes, "{text}");
            }
            Err(error) => assert!(error.excerpt(&text).contains('^')),
        }
    }
}
