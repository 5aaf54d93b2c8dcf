//! What a model needs before it is written as an archive of issues or as a page.

use std::sync::Arc;

use anyhow::Context;

use super::List;
use super::picture::{Photographer, with_pictures};
use crate::camera::Painted;
use crate::colouring::{BY_DEVIATIONS, Colouring};
use crate::document::Document;
use crate::finding::Finding;
use crate::format::Progress;
use crate::model::Model;
use crate::units::Lengths;

/// The formats that hold findings.
pub const ENDINGS: [&str; 2] = ["bcf", "html"];

/// Gives BCF's findings their pictures, and a page's scan the colours of its distances. Returns notes too.
pub fn ready_to_send(
    mut model: Model,
    ending: &str,
    photographer: Option<Photographer>,
    progress: &Progress,
) -> anyhow::Result<(Model, Vec<String>)> {
    if !ENDINGS.contains(&ending) || model.findings().is_empty() {
        return Ok((model, Vec::new()));
    }
    model.assign_ids(model.usable_ids());
    if ending == "html" {
        return Ok((with_painted_scan(model), Vec::new()));
    }
    let lacks_picture = |finding: &Arc<Finding>| match finding.views.first() {
        Some(view) => view.picture.is_none() && view.camera.is_some(),
        None => finding.place.is_some(),
    };
    if !model.findings().iter().flat_map(|(findings, _)| &findings.list).any(lacks_picture) {
        return Ok((model, Vec::new()));
    }
    match photographer.context("nothing here can draw them").and_then(|start| start()) {
        Ok(draw) => Ok((with_pictures(model, progress, draw)?, Vec::new())),
        Err(error) => Ok((model, vec![format!("the topics have no pictures: {error:#}")])),
    }
}

fn with_painted_scan(mut model: Model) -> Model {
    if model.findings().iter().all(|(findings, _)| findings.scan.is_empty()) {
        return model;
    }
    let (up, document) = (model.up_axis(), Document::new(model.clone()));
    let lengths = Lengths::of(&document);
    let colouring =
        Colouring::of_view(BY_DEVIATIONS, &document, &List::all_of(&document, up), up, lengths, None);
    for Painted { object, mesh, .. } in colouring.colours.painted() {
        if let Some(node) = model.nodes.iter_mut().find(|node| node.id == Some(*object)) {
            let white = crate::asset::Material { color: crate::asset::Color::WHITE, ..Default::default() };
            node.shape = Some(crate::asset::Shape::new(mesh.clone(), std::iter::repeat(white.into())));
        }
    }
    model
}
