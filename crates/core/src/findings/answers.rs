//! Takes in an archive of issues that has come back with answers.

use std::sync::Arc;

use glam::DAffine3;
use rustc_hash::FxHashMap;

use super::{List, world_from_project};
use crate::camera::UpAxis;
use crate::component::Findings;
use crate::document::Document;
use crate::finding::{Age, Detail, Finding};
use crate::geometry::inverse_of;
use crate::model::Model;
use crate::scene::NodeId;

/// Takes the topics that the scene has already out of `archives`, and returns the scene's lists with their answers.
pub(crate) fn take_answers(
    archives: &mut Model,
    document: &Document,
    up: UpAxis,
) -> FxHashMap<NodeId, Findings> {
    let lists = List::all_of(document, up);
    let mut places = FxHashMap::default();
    for list in &lists {
        places.extend(list.findings.list.iter().enumerate().map(|(index, own)| (&*own.id, (list, index))));
    }
    let (mut answered, world_from_project) = (FxHashMap::default(), world_from_project(document, up));
    for node in &mut archives.nodes {
        let Some(mut topics) = node.components.get::<Findings>().cloned() else { continue };
        topics.list.retain(|topic| {
            let Some(&(list @ List { node: Some(id), .. }, index)) = places.get(&*topic.id) else {
                return true;
            };
            let findings = answered.entry(*id).or_insert_with(|| Findings::clone(&list.findings));
            let list_from_project = inverse_of(&list.world).unwrap_or_default() * world_from_project;
            take_answer(Arc::make_mut(&mut findings.list[index]), topic, &list_from_project);
            false
        });
        node.components.insert(topics);
    }
    answered
}

fn take_answer(own: &mut Finding, topic: &Finding, list_from_project: &DAffine3) {
    own.status.clone_from(&topic.status);
    // These were made from the finding and its scene when it was sent, and will be again.
    let ages = [Age::New, Age::Lasting, Age::Resolved].map(Age::word);
    let is_derived = |Detail { name, value }: &Detail| {
        name == "File" || (name == "Labels" && (own.is(value) || ages.contains(&value.as_str())))
    };
    let details: Vec<_> = topic.details.iter().filter(|detail| !is_derived(detail)).cloned().collect();
    own.details.retain(|detail| details.iter().all(|theirs| theirs.name != detail.name));
    own.details.extend(details);
    for comment in &topic.comments {
        match own.comments.iter_mut().find(|known| known.id == comment.id) {
            Some(known) => known.text.clone_from(&comment.text),
            None => own.comments.push(comment.clone()),
        }
    }
    own.comments.sort_by(|one, other| one.date.cmp(&other.date));
    // A finding without a view was sent with one that is made from its place.
    let sent = own.views_in(&DAffine3::IDENTITY, UpAxis::Z);
    let added = topic.views.iter().filter(|view| sent.iter().all(|known| known.id != view.id));
    own.views.extend(added.map(|view| view.transformed(list_from_project)));
}
