//! Every format with a scene graph can be saved in a project, and reloaded from there.

use pluck_core::glam::DAffine3;

use super::*;

/// `after` differs from `before` in some geometry, but not in its number of objects.
fn follows_the_file(name: &str, before: &[u8], after: &[u8]) {
    let folder = Folder::new().with(name, before).with("tile.png", tile());
    let read = |folder: &Folder| import(&folder.path(name));
    let mut edited = read(&folder);
    edited.transform_roots(DAffine3::from_translation(DVec3::X * 1000.0));
    folder.save(&edited, "a.pluck");
    let project = folder.open("a.pluck");
    assert_eq!((outline(&project), project.convention()), (outline(&edited), edited.convention()), "{name}");
    let source = project.nodes[0].origin.as_ref().unwrap().source();

    let same = crate::reload::with_changes(&project, source, read(&folder));
    assert!([same.added, same.removed, same.changed, same.doubtful].concat().is_empty(), "{name}");

    let fresh = read(&folder.with(name, after));
    let reloaded = crate::reload::with_changes(&project, source, fresh.clone());
    assert!(
        reloaded.added.is_empty() && reloaded.removed.is_empty() && !reloaded.changed.is_empty(),
        "{name}"
    );
    assert!(
        shapes(&reloaded.model)
            .map(|shape| shape.mesh.bounds())
            .eq(shapes(&fresh).map(|shape| shape.mesh.bounds()))
    );
    assert_eq!(reloaded.model.nodes[0].local, edited.nodes[0].local, "{name}");
}

fn with_text_changed(name: &str, old: &str, new: &str) {
    follows_the_file(name, &sample(name), sample_text(name).replace(old, new).as_bytes());
}

#[test]
fn xml_formats_and_archives_are_reloaded() {
    with_text_changed("stall.dae", "2 1 0 0 1 0", "2 1.1 0 0 1 0");
    let tray = sample_text("tray.model");
    follows_the_file(
        "a.3mf",
        &three_mf::package(&tray),
        &three_mf::package(&tray.replace(r#"z="1""#, r#"z="1.1""#)),
    );
    let packed = |text: &str| zipped(&[("a.obj", format!("{text}f 1 2 3\n").as_bytes())]);
    follows_the_file("a.zip", &packed(QUAD), &packed(&QUAD.replace('1', "1.1")));
}

#[cfg(all(feature = "fbx", feature = "ifc", feature = "las", feature = "usd"))]
#[test]
fn the_formats_of_libraries_are_reloaded() {
    with_text_changed("gate.fbx", "2,0,1,0,0,1", "2,0,1.1,0,0,1");
    with_text_changed("hut.ifc", "4000.,200.", "4100.,200.");
    with_text_changed("yard.usda", "(2, 1, 0)", "(2, 1.1, 0)");
    follows_the_file("a.laz", &las::cloud(20, true, "", |_, _| {}), &las::cloud(21, true, "", |_, _| {}));
}

#[cfg(feature = "ifc")]
#[test]
fn ifc_elements_that_swap_places_keep_their_own_edits() {
    let folder = Folder::new().with("a.ifc", sample("hut.ifc"));
    let mut edited = import(&folder.path("a.ifc"));
    edited.nodes.iter_mut().filter(|node| &*node.name == "Stool").for_each(|node| node.name = "Mine".into());
    let project = round_trip(&edited, "a.pluck");

    let swapped =
        sample_text("hut.ifc").replace("#8,#47", "#X,#47").replace("#52,#47", "#8,#47").replace("#X", "#52");
    let fresh = read_as("a.ifc", swapped).unwrap();
    let reloaded =
        crate::reload::with_changes(&project, project.nodes[0].origin.as_ref().unwrap().source(), fresh)
            .model;
    assert_eq!(property(node(&reloaded, "Mine"), "GlobalId"), "0000000000000000000048");
    assert_box(&reloaded, "Mine", [0.9, 1.7995, 0.0], [1.1, 2.2005, 0.45]);
}
