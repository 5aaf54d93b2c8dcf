//! Changes, deviations, clashes, faults and remarks: making their lists, and reading those in a scene.

mod answers;
mod changes;
mod deviations;
mod frames;
mod picture;
mod sending;
mod table;

pub(crate) use answers::take_answers;
pub use changes::{Change, Diff, DiffOptions, Value};
pub use deviations::{Deviations, Scale, with_scan};
pub use picture::{Draw, Photographer, Shot, shown_in};
pub use sending::{ENDINGS, ready_to_send};
pub use table::csv;

use std::sync::Arc;

use glam::DAffine3;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::camera::UpAxis;
use crate::component::{FindingKind, Findings, Properties};
use crate::document::Document;
use crate::finding::{Age, Finding, Subject, id_from};
use crate::geometry::Aabb;
use crate::model::Digest;
use crate::scene::{NodeId, Scene};

/// A list of findings at its place in a scene.
#[derive(Clone)]
pub struct List {
    /// `None` for one that is not kept in the scene.
    pub node: Option<NodeId>,
    pub findings: Arc<Findings>,
    /// Takes its places to the world.
    pub world: DAffine3,
}

impl List {
    /// One whose places are the world's.
    pub fn passing(findings: Findings) -> Self {
        Self { node: None, findings: Arc::new(findings), world: DAffine3::IDENTITY }
    }

    /// Those of a scene, in the order in which they came.
    pub fn all_of(document: &Document, up: UpAxis) -> Vec<Self> {
        let scene = document.scene();
        let list_at = |node: NodeId| {
            let findings = scene.component::<Findings>(node)?;
            let world = if findings.is_in_project_space {
                world_from_project(document, up)
            } else {
                scene.placement(node).world
            };
            Some(Self { node: Some(node), findings, world })
        };
        scene.nodes_with::<Findings>().into_iter().filter_map(list_at).collect()
    }

    /// The one that a search of this kind replaces, or that new remarks join.
    pub fn own(document: &Document, up: UpAxis, kind: FindingKind) -> Option<Self> {
        Self::all_of(document, up)
            .into_iter()
            .find(|list| list.findings.kind == kind && !list.findings.is_in_project_space)
    }

    /// What an amount is multiplied by to be in the scene's unit.
    pub fn scale(&self) -> f64 {
        self.world.matrix3.determinant().abs().cbrt()
    }
}

fn world_from_project(document: &Document, up: UpAxis) -> DAffine3 {
    let scene = document.scene();
    let first = crate::building::project_of(scene).map(|id| scene.placement(id).world);
    Findings::world_from_project(first, document.metres_per_unit(), up)
}

pub fn subject_of(scene: &Scene, node: NodeId) -> Subject {
    let path = scene.path(node);
    let mut subject = subject_at(&path, scene.component::<Properties>(node).as_deref());
    subject.node = Some(node);
    subject.stamp = stamp_of(&scene.placement(node).bounds);
    subject
}

fn subject_at(path: &[impl AsRef<str>], properties: Option<&Properties>) -> Subject {
    let names: Vec<_> = path.iter().map(AsRef::as_ref).collect();
    let text =
        |name: &str| properties.and_then(|properties| properties.text(name)).unwrap_or_default().to_owned();
    Subject {
        name: names.last().copied().unwrap_or_default().into(),
        path: names.join("/"),
        ifc_id: text("GlobalId"),
        tool_id: text("Tag"),
        ..Subject::default()
    }
}

fn stamp_of(bounds: &Aabb) -> u32 {
    Digest::of(&[bounds.min, bounds.max]) as u32 | 1
}

/// Notes where each finding's objects are now, for [`is_current`].
pub(crate) fn stamped(mut findings: Findings, scene: &Scene) -> Findings {
    for subject in findings.list.iter_mut().flat_map(|finding| &mut Arc::make_mut(finding).subjects) {
        if let Some(node) = subject.node.filter(|&node| scene.contains(node)) {
            subject.stamp = stamp_of(&scene.placement(node).bounds);
        }
    }
    findings
}

/// Whether none of its objects has gone or been moved since it was found.
pub fn is_current(finding: &Finding, scene: &Scene) -> bool {
    let is_as_it_was = |subject: &Subject| {
        subject.node.is_some_and(|node| {
            scene.contains(node) && stamp_of(&scene.placement(node).bounds) == subject.stamp
        })
    };
    finding.subjects.iter().filter(|subject| subject.stamp != 0).all(is_as_it_was)
}

/// Those of `subjects` that are in the scene, by their nodes, or else by their IFC ids or their paths.
pub fn nodes_of(scene: &Scene, subjects: &[Subject]) -> Vec<NodeId> {
    let own = |subject: &Subject| subject.node.filter(|&node| scene.contains(node));
    let mut nodes: Vec<_> = subjects.iter().filter_map(own).collect();
    // The other version of an object that is here stands for no further one.
    let is_of_two_versions = subjects.iter().any(|subject| subject.is_old) && !nodes.is_empty();
    let lost: Vec<_> =
        subjects.iter().filter(|subject| own(subject).is_none() && !is_of_two_versions).collect();
    let ids: FxHashSet<_> = lost.iter().map(|subject| &*subject.ifc_id).filter(|id| !id.is_empty()).collect();
    if !ids.is_empty() {
        scene.for_components(|id, properties: &Properties, _| {
            if properties.text("GlobalId").is_some_and(|own| ids.contains(own)) {
                nodes.push(id);
            }
        });
    }
    // Pluck's own archives name other objects by their paths.
    let unnamed = lost.iter().filter(|subject| subject.ifc_id.is_empty() && subject.path.is_empty());
    let paths: FxHashSet<_> =
        unnamed.map(|subject| &*subject.tool_id).filter(|id| id.contains('/')).collect();
    if !paths.is_empty() {
        nodes.extend(scene.nodes().into_iter().filter(|&id| paths.contains(&*scene.path(id).join("/"))));
    }
    nodes
}

/// An open finding, whose id is yet to be given.
pub(crate) fn open_finding(title: String, kinds: &[&str], subjects: Vec<Subject>) -> Finding {
    let kinds = kinds.iter().map(|&kind| kind.to_owned()).collect();
    Finding { title, kinds, subjects, status: Finding::STATUSES[0].into(), ..Finding::default() }
}

/// Gives each finding an id that the same search of the same files gives again, so that another program
/// updates its topics and doesn't double them.
pub(crate) fn with_ids(kind: FindingKind, findings: Vec<Finding>) -> Vec<Arc<Finding>> {
    let mut uses = FxHashMap::<String, usize>::default();
    let with_id = |mut finding: Finding| {
        let names = finding
            .subjects
            .iter()
            .map(|subject| if subject.ifc_id.is_empty() { &*subject.path } else { &*subject.ifc_id });
        let seed = format!("{} {}", kind.name(), names.collect::<Vec<_>>().join("\n"));
        let number = uses.entry(seed.clone()).or_default();
        *number += 1;
        finding.id = id_from(&format!("{seed} {number}"));
        Arc::new(finding)
    };
    findings.into_iter().map(with_id).collect()
}

/// A search's list, with the ids, statuses and comments that its findings had `before`. Each is new or
/// lasting. One that is no longer found is resolved, if `could_be_found` or someone has written on it.
pub(crate) fn carried_over(
    mut now: Findings,
    before: &Findings,
    could_be_found: impl Fn(&Finding) -> bool,
) -> Findings {
    let key = |finding: &Finding| {
        let mut nodes: Vec<_> = finding.subjects.iter().filter_map(|subject| subject.node).collect();
        nodes.sort();
        let id = nodes.is_empty().then(|| finding.id.clone());
        (nodes, id)
    };
    let mut known: FxHashMap<_, _> = before.list.iter().map(|finding| (key(finding), finding)).collect();
    let ids: FxHashSet<_> = before.list.iter().map(|finding| &*finding.id).collect();
    let was_found = |finding: &Finding| finding.age != Some(Age::Resolved);
    // Asking again at once changes nothing, and so must not make old news of the last answer.
    let is_repeated = now.list.len() == before.list.iter().filter(|finding| was_found(finding)).count()
        && now.list.iter().all(|finding| known.get(&key(finding)).is_some_and(|old| was_found(old)));
    for finding in &mut now.list {
        let finding = Arc::make_mut(finding);
        let Some(old) = known.remove(&key(finding)) else {
            finding.age = Some(Age::New);
            while ids.contains(&*finding.id) {
                finding.id = id_from(&finding.id);
            }
            continue;
        };
        finding.id = old.id.clone();
        finding.comments = old.comments.clone();
        finding.details = old.details.clone();
        finding.age =
            if is_repeated { old.age } else { Some(if was_found(old) { Age::Lasting } else { Age::New }) };
        if was_found(old) {
            finding.status = old.status.clone();
        }
    }
    let left: FxHashSet<_> = known.into_values().map(Arc::as_ptr).collect();
    for old in before.list.iter().filter(|old| left.contains(&Arc::as_ptr(old))) {
        let is_written_on =
            !old.comments.is_empty() || (was_found(old) && old.status != Finding::STATUSES[0]);
        if could_be_found(old) && (was_found(old) || is_repeated || is_written_on) {
            let status = if old.is_settled() { old.status.clone() } else { "Resolved".into() };
            now.list.push(Arc::new(Finding { age: Some(Age::Resolved), status, ..Finding::clone(old) }));
        } else if is_written_on {
            now.list.push(old.clone());
        }
    }
    now
}

/// Such as `3 new, 12 lasting, 2 resolved`, or nothing after a first search.
pub fn ages(findings: &Findings) -> String {
    let count = |age: Age| findings.list.iter().filter(|finding| finding.age == Some(age)).count();
    let counts = [Age::New, Age::Lasting, Age::Resolved].map(|age| (age, count(age)));
    let parts = counts
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(age, count)| format!("{} {}", crate::text::grouped(*count), age.word()));
    parts.collect::<Vec<_>>().join(", ")
}

/// `bounds` with some of what is round it, which is at least a share of `whole`.
pub(crate) fn with_surroundings(bounds: Aabb, whole: Aabb) -> Aabb {
    bounds.grown((bounds.diagonal() * 0.12).max(whole.diagonal() * 0.05))
}
