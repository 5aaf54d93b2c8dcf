//! What release 0.3 stored: a project with its sources, and an autosave. `steps.txt` made the project.

use super::*;
use crate::asset::Factor;
use crate::component::{Collider, Light, LightKind, Piece, SavedView, SceneCamera};

fn count<C: crate::component::Component>(bench: &Bench) -> usize {
    bench.scene().nodes_with::<C>().len()
}

#[track_caller]
fn assert_has_its_edits(bench: &Bench) {
    let (scene, session) = (bench.scene(), &bench.workspace.session);
    let stool = bench.material("Stool");
    assert_eq!((stool.color.srgb(), stool.factor(Factor::Roughness)), ([0.2, 0.4, 0.6], 0.25));
    assert_eq!([count::<Collider>(bench), count::<Piece>(bench), count::<SceneCamera>(bench)], [2, 2, 1]);
    let light = scene.component::<Light>(bench.id("Spot light")).unwrap();
    assert!(light.intensity == 50.0 && matches!(light.kind, LightKind::Spot { .. }));
    assert!(scene.shape(bench.id("pin")).unwrap().mesh.is_exact());
    assert_eq!(session.playback().clips()[0].name, "Wave");

    assert_eq!(session.readings().get(bench.id("Distance")).unwrap().length(), 2.5);
    let view = scene.component::<SavedView>(bench.id("Classes")).unwrap();
    assert_eq!((view.colour_by.as_deref(), view.hidden.len()), (Some("class"), 1));
    let mut findings = session.findings().iter().flat_map(|list| &list.findings.list);
    let remark = findings.find(|finding| finding.title == "Too low").unwrap();
    assert_eq!((&*remark.status, &*remark.comments[0].text), ("resolved", "Raise it"));
}

#[test]
fn its_project_opens_whole() {
    let bench = Bench::of_release("0.3", &["edited.pluck"]);
    assert_has_its_edits(&bench);
    assert_eq!(bench.scene().nodes().len(), 36);
    let lists = bench.workspace.session.findings();
    assert_eq!(lists.iter().map(|list| list.findings.list.len()).collect::<Vec<_>>(), [1, 1, 5]);
}

#[test]
#[cfg(all(feature = "fbx", feature = "ifc"))]
fn its_project_reloads_with_its_edits() {
    let mut bench = Bench::of_release("0.3", &["edited.pluck"]);
    let before = bench.outline();
    bench.attempt("reload");
    assert_has_its_edits(&bench);
    assert_eq!(bench.outline(), before);
}

#[test]
fn its_autosave_is_offered_and_opens_with_its_last_edit() {
    let mut bench = Bench::of_release("0.3", &[]);
    bench.settle();
    bench.answer(Answer::Yes);
    assert_eq!([count::<Collider>(&bench), count::<Light>(&bench)], [2, 1]);
}
