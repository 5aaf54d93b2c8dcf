//! What every component gets from its declaration alone.

use pluck_core::component::{Comments, Pivot};
use pluck_core::document::{Combine, Document};
use pluck_core::format::{self, IncrementalProject, Progress};
use pluck_core::glam::DVec3;
use pluck_core::model::{Model, Node};

use crate::files::round_trip;

fn comment(document: &mut Document, text: Option<&str>) {
    let (nodes, comments) = (document.scene().nodes(), text.map(|text| Comments(vec![text.into()])));
    document.execute(document.plan_component(nodes, comments)).unwrap();
}

fn commented() -> Document {
    let mut document = Document::new(Model::of(vec![Node::new("Mark", None, None)]));
    comment(&mut document, Some("first"));
    document.select(document.scene().nodes(), Combine::Replace);
    document
}

/// As a system would find them.
fn comments(document: &Document) -> Vec<String> {
    let mut found = Vec::new();
    document.scene().for_components(|_, comments: &Comments, _| found.extend(comments.0.clone()));
    found
}

#[test]
fn it_follows_undo_duplicate_paste_and_a_project() {
    let mut document = commented();
    comment(&mut document, None);
    assert_eq!((comments(&document).len(), document.undo_label()), (0, Some("Comments")));
    document.undo();
    document.execute(document.plan_duplicate()).unwrap();
    document.execute(document.plan_paste(document.scene().copy(&document.selected_tops()))).unwrap();
    assert_eq!(comments(&Document::new(round_trip(&document.scene().to_model(), "a.pluck"))), ["first"; 3]);
}

#[test]
fn a_changed_component_is_autosaved() {
    let (folder, mut document, progress) = (tempfile::tempdir().unwrap(), commented(), Progress::default());
    let mut project = IncrementalProject::new(folder.path());
    project.write(document.scene().to_model(), &progress).unwrap();
    comment(&mut document, Some("second"));
    project.write(document.scene().to_model(), &progress).unwrap();
    assert_eq!(
        comments(&Document::new(IncrementalProject::read(folder.path(), &progress).unwrap())),
        ["second"]
    );
}

#[test]
fn a_number_that_json_lacks_fails_the_save_and_not_the_next_opening() {
    let (folder, mut model) = (tempfile::tempdir().unwrap(), commented().scene().to_model());
    model.nodes[0].components.insert(Pivot(DVec3::NAN));
    let path = folder.path().join("a.pluck");
    assert!(
        format::write(&model, &path, &Default::default(), &Progress::default()).is_err() && !path.exists()
    );
}
