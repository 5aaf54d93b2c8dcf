//! Findings over the life of a project.

use super::*;
use crate::component::FindingKind;
use crate::finding::Age;

fn listed(bench: &Bench, kind: FindingKind) -> Vec<(String, String, Option<Age>)> {
    let list = bench.workspace.session.findings_of(kind).into_iter().flat_map(|list| &list.findings.list);
    list.map(|finding| (finding.subjects[0].name.clone(), finding.status.clone(), finding.age)).collect()
}

fn write_pipes(bench: &Bench, depths: [f64; 3]) {
    let pipe = |name, y: f64, depth: f64| (name, [1.5 - depth, y, 0.0], [1.0, 0.1, 0.1]);
    let pipes = [pipe("A", -0.5, depths[0]), pipe("B", 0.0, depths[1]), pipe("C", 0.5, depths[2])];
    let text = obj(&[&pipes[..], &[("Wall", [0.0; 3], [2.0; 3])]].concat());
    bench.write("scene.obj", text);
}

#[test]
fn after_a_reload_each_clash_is_new_lasting_or_resolved_and_all_is_saved() {
    let bench = Bench::row();
    write_pipes(&bench, [0.05, 0.05, -0.5]);
    let mut bench = bench.another(&["scene.obj"]);
    bench.run("find-clashes");
    let id = bench.workspace.session.findings()[0].findings.list[0].id.clone();
    bench.run(&format!("finding {id} status \"In progress\"; finding {id} comment Mine"));
    write_pipes(&bench, [0.06, -0.5, 0.05]);
    bench.run("reload");
    let mut clashes = listed(&bench, FindingKind::Clash);
    clashes.sort_by(|one, other| one.0.cmp(&other.0));
    let ages: Vec<_> = clashes.iter().map(|(_, _, age)| age.unwrap()).collect();
    assert_eq!((ages, &*clashes[0].1), (vec![Age::Lasting, Age::Resolved, Age::New], "In progress"));
    assert_eq!(listed(&bench, FindingKind::Change).len(), 3);

    bench.save_as("scene.pluck");
    let opened = bench.another(&["scene.pluck"]);
    let clashes =
        |bench: &Bench| bench.workspace.session.findings_of(FindingKind::Clash).unwrap().findings.clone();
    assert!(clashes(&opened) == clashes(&bench));
}

#[test]
fn a_query_that_finds_nothing_is_not_no_clashes() {
    let mut bench = Bench::row();
    assert!(bench.attempt("find-clashes nothing-like-it").contains("nothing-like-it"));
    assert!(bench.workspace.session.findings().is_empty());
}

#[test]
fn a_project_is_compared_with_its_changed_source_and_undo_takes_the_list_back() {
    let mut bench = Bench::project();
    bench.rewrite("scene.obj", "o Left", "o First");
    bench.run(&format!("compare-with {} newer", bench.quoted("scene.obj")));
    assert_eq!(listed(&bench, FindingKind::Change), [("First".into(), "Open".into(), None)]);
    bench.workspace.undo();
    bench.settle();
    assert!(bench.workspace.session.findings().is_empty());
}

#[test]
fn a_change_that_is_put_right_is_edited_since_and_then_resolved() {
    let mut bench = Bench::project();
    let compare = format!("compare-with {}", bench.quoted("scene.obj"));
    bench.run(&format!("select Left; move 0,1,0; {compare}; move 0,-1,0"));
    let finding = bench.workspace.session.findings()[0].findings.list[0].clone();
    assert!(!crate::findings::is_current(&finding, bench.scene()));
    bench.run(&compare);
    assert_eq!(
        listed(&bench, FindingKind::Change),
        [("Left".into(), "Resolved".into(), Some(Age::Resolved))]
    );
    assert!(bench.workspace.session.colouring().unwrap().entries.iter().all(|entry| entry.label != "Moved"));
}

#[test]
fn answers_that_come_back_join_their_findings() {
    let mut ours = Bench::project();
    let compare = format!("compare-with {}", ours.quoted("scene.obj"));
    ours.run(&format!("select Left; move 0,1,0; {compare}"));
    let id = ours.workspace.session.findings()[0].findings.list[0].id.clone();
    ours.run(&format!("finding {id} comment Why"));
    let send = |bench: &Bench, name: &str| {
        let model = bench.workspace.session.snapshot();
        crate::format::write(&model, &bench.path(name), &Default::default(), &Default::default()).unwrap();
        format!("import {}", bench.quoted(name))
    };
    let mut theirs = ours.another(&["scene.obj"]);
    theirs.run(&send(&ours, "asked.bcf"));
    theirs.run(&format!("finding {id} status Closed; finding {id} comment Because; remark Theirs"));

    let import = send(&theirs, "answered.bcf");
    ours.run(&format!("{import}; {import}"));
    let lists = ours.workspace.session.findings();
    let findings: Vec<_> = lists.iter().flat_map(|list| &list.findings.list).collect();
    let comments: Vec<_> = findings[0].comments.iter().map(|comment| &*comment.text).collect();
    assert_eq!((&*findings[0].status, comments), ("Closed", vec!["Why", "Because"]));
    assert!(findings[0].detail("Labels").is_none() && findings[0].detail("File").is_none());
    assert!(findings[0].views.is_empty() && lists[0].findings.kind == FindingKind::Change);
    assert_eq!((findings.len(), &*findings[1].title, findings[1].views.len()), (2, "Theirs", 1));
    ours.run(&format!("finding {id} comment Thanks by Reviewer"));
    let table = String::from_utf8(crate::findings::csv(ours.workspace.session.findings()).unwrap()).unwrap();
    assert!(table.contains("Because | Reviewer: Thanks"), "{table}");
}
