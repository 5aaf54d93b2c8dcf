//! Findings as CSV.

use super::List;
use crate::component::FindingKind;
use crate::finding::{Comment, Finding, Subject};
use crate::list::{csv_of, number_cell};

/// Lists of one kind get that kind's columns first.
pub fn csv(lists: &[List]) -> anyhow::Result<Vec<u8>> {
    let first = lists.first().map(|list| list.findings.kind);
    let kind = first.filter(|&first| lists.iter().all(|list| list.findings.kind == first));
    let ([one, other], amount) = match kind {
        Some(FindingKind::Change) => (["old", "new"], "distance"),
        Some(FindingKind::Clash) => (["first", "second"], "gap"),
        _ => (["first", "second"], "amount"),
    };
    let [paths, ids] = ["path", "id"].map(|what| [one, other].map(|role| format!("{role}_{what}")));
    let mut headings: Vec<_> = [one, other, "kind", amount, "x", "y", "z"].map(String::from).into();
    headings.extend(paths);
    if kind == Some(FindingKind::Clash) {
        headings.push("depth".into());
    }
    headings.extend(ids);
    headings.extend(["title", "description", "status", "age", "comments", "id"].map(String::from));
    let rows =
        lists.iter().flat_map(|list| list.findings.list.iter().map(move |finding| row(finding, list, kind)));
    csv_of(headings, rows)
}

fn row(finding: &Finding, list: &List, kind: Option<FindingKind>) -> Vec<String> {
    let subjects = match list.findings.kind {
        FindingKind::Change => {
            [true, false].map(|is_old| finding.subjects.iter().find(|subject| subject.is_old == is_old))
        }
        _ => [0, 1].map(|index| finding.subjects.get(index)),
    };
    let texts = |text: fn(&Subject) -> &String| {
        subjects.map(|subject| subject.map(text).cloned().unwrap_or_default())
    };
    let amount = finding.amount.map(|amount| amount * list.scale());
    let is_gap = finding.is("near") || finding.is("touches");
    let (amount, depth) = match kind {
        Some(FindingKind::Clash) if is_gap => (amount, Some(0.0)),
        Some(FindingKind::Clash) => (Some(0.0), amount),
        _ => (amount, None),
    };
    let point = finding.place.map(|place| list.world.transform_point3(place.point));
    let numbers = [amount].into_iter().chain((0..3).map(|axis| point.map(|point| point[axis])));
    let signed = |Comment { author, text, .. }: &Comment| {
        if author.is_empty() { text.clone() } else { format!("{author}: {text}") }
    };
    let comments: Vec<_> = finding.comments.iter().map(signed).collect();

    let mut row = Vec::from(texts(|subject| &subject.name));
    row.push(finding.kinds.join(" "));
    row.extend(numbers.map(|number| number.map(number_cell).unwrap_or_default()));
    row.extend(texts(|subject| &subject.path));
    row.extend(depth.map(number_cell));
    row.extend(texts(|subject| &subject.ifc_id));
    let age = finding.age.map_or("", |age| age.word());
    row.extend(
        [&*finding.title, &finding.description, &finding.status, age, &comments.join(" | "), &finding.id]
            .map(String::from),
    );
    row
}
