//! Projects that are saved as changes.

use std::fs;

use fastrand::Rng;
use pluck_core::document::{Combine, Document, Planned, Select};
use pluck_core::format::IncrementalProject;
use pluck_core::glam::DVec3;

use super::project::unpacked;
use super::*;
use crate::history::random_plan;
use crate::scenes::{leaf, random_model};

fn write(project: &mut IncrementalProject, document: &Document) {
    project.write(document.scene().to_model(), &Progress::default()).unwrap();
}

fn read(folder: &Path) -> Model {
    IncrementalProject::read(folder, &Progress::default()).unwrap()
}

fn nudge(document: &mut Document) {
    document.execute(document.plan_transform("Move", DAffine3::from_translation(DVec3::X))).unwrap();
}

#[test]
fn every_version_of_a_random_history_comes_back() {
    for seed in 0..8 {
        let (folder, mut model) = (Folder::new(), random_model(seed, 10));
        model.remember_source();
        let (mut rng, mut document) = (Rng::with_seed(seed), Document::new(model));
        let mut project = IncrementalProject::new(folder.top());
        for _ in 0..25 {
            let plan = random_plan(&mut rng, &mut document);
            _ = if rng.u8(..4) == 0 { document.undo() } else { document.execute(plan).is_ok() };
            write(&mut project, &document);
            let back = Document::new(read(folder.top()));
            assert!(back.scene().to_model() == document.scene().to_model(), "seed {seed}");
            assert_eq!(back.scene().nodes(), document.scene().nodes());
        }
    }
}

#[test]
fn a_save_writes_only_what_has_changed() {
    let material = Arc::new(leaf());
    let cube = |_| Node::new("Cube", None, Some(Shape::new(solid(Solid::Cube).mesh, [material.clone()])));
    let (folder, mut document) = (Folder::new(), Document::new(Model::of((0..2000).map(cube).collect())));
    let mut project = IncrementalProject::new(folder.top());
    write(&mut project, &document);
    let base = fs::read(folder.path("scene.pluck")).unwrap();
    document.select([document.scene().nodes()[700]], Combine::Replace);
    type Planner<'a> = &'a dyn Fn(&Document) -> Planned;
    let plans: [(Planner, usize); _] = [
        (&|document| document.plan_transform("Move", DAffine3::from_translation(DVec3::X)), 0),
        (&|document| crate::scenes::plan_color(document, [1.0, 0.0, 0.0]), 0),
        (&|document| document.plan_duplicate(), 0),
        (&|document| document.plan_delete(), 0),
        (&|document| document.plan_solid(Solid::Plane, Default::default(), DAffine3::IDENTITY), 1),
        (&|document| document.plan_material(Arc::new(Material::clone(&material))), 0),
    ];
    for (number, (plan, new_assets)) in (1..).zip(plans) {
        document.execute(plan(&document)).unwrap();
        write(&mut project, &document);
        let path = folder.path(&format!("changes-{number}.pluck"));
        assert!(
            fs::metadata(&path).unwrap().len() < 1600 && unpacked(&path).len() == 2 + new_assets,
            "{number}"
        );
    }
    assert!(base.len() > 500_000 && fs::read(folder.path("scene.pluck")).unwrap() == base);
    assert!(read(folder.top()).nodes == document.scene().to_model().nodes);
}

#[test]
fn the_folder_is_tidied_once_the_changes_outweigh_the_project() {
    let (folder, mut document) = (Folder::new(), Document::new(random_model(0, 3000)));
    let mut project = IncrementalProject::new(folder.top());
    document.select(document.found_by(Select::All), Combine::Replace);
    for _ in 0..12 {
        nudge(&mut document);
        write(&mut project, &document);
        assert!(file_names(folder.top()).len() <= 5);
    }
    assert!(read(folder.top()).nodes == document.scene().to_model().nodes);
}

#[test]
fn stale_changes_are_ignored_and_damaged_ones_are_reported() {
    let (folder, mut document) = (Folder::new(), Document::new(random_model(0, 3)));
    let changes = folder.path("changes-1.pluck");
    document.select(document.found_by(Select::All), Combine::Replace);
    let mut save_twice = || {
        let mut project = IncrementalProject::new(folder.top());
        nudge(&mut document);
        write(&mut project, &document);
        let base = document.scene().to_model().nodes;
        nudge(&mut document);
        write(&mut project, &document);
        base
    };
    save_twice();
    let stale = fs::read(&changes).unwrap();
    assert!(try_open(&changes).unwrap_err().message.contains("part of an autosave"));
    let base = save_twice();

    // As after a crash between writing a new base and removing the old changes.
    fs::write(&changes, &stale).unwrap();
    assert!(read(folder.top()).nodes == base && read(folder.top()).problems.is_empty());
    fs::write(&changes, &stale[..100]).unwrap();
    let damaged = read(folder.top());
    assert!(damaged.nodes == base && damaged.problems[0].message.contains("latest changes are left out"));
}

#[test]
fn autosaves_of_both_versions_open() {
    let folder = Folder::new();
    fs::copy(fixture("version-1.pluck"), folder.path("scene.pluck")).unwrap();
    let names = |model: Model| Vec::from_iter(model.nodes.iter().map(|node| node.name.to_string()));
    assert_eq!(names(read(folder.top())), ["room.obj", "Floor", "Wire", "Floor copy"]);
    assert_eq!(names(read(&fixture("autosave-2"))), ["room.obj", "Tiles", "Wire", "Cube"]);
}
