//! A page's views and findings.

use glam::{DAffine3, DVec3, DVec4};
use pluck_model::camera::{Camera, Cut, Projection};
use pluck_model::component::{Findings, SavedView};
use pluck_model::finding::{Finding, FindingView, Triangles};
use pluck_model::model::Model;
use serde_json::{Value, json};

use super::tree::Tree;
use super::{Arrays, rounded};

pub(super) struct Notes<'a> {
    pub model: &'a Model,
    pub tree: &'a Tree<'a>,
    pub page_from_world: DAffine3,
}

impl Notes<'_> {
    pub fn views(&self) -> Vec<Value> {
        let placed = self.model.nodes.iter().zip(self.model.world_transforms());
        let saved = placed.filter_map(|(node, world)| {
            Some((node, node.components.get::<SavedView>()?.transformed(&(self.page_from_world * world))))
        });
        let view = |(node, view): (&pluck_model::model::Node, SavedView)| {
            let planes = view.cut.iter().flat_map(Cut::planes);
            let planes: Vec<_> = planes.map(|plane| plane.normal.extend(plane.offset)).collect();
            let hidden: Vec<_> = view.hidden.iter().filter_map(|&node| self.tree.index_of(node)).collect();
            view_json(&node.name, &view.camera, &planes, false, &hidden)
        };
        saved.map(view).collect()
    }

    pub fn lists(&self, arrays: &mut Arrays) -> Vec<Value> {
        let lists =
            self.model.findings().into_iter().filter(|(findings, _)| **findings != Findings::default());
        let list = |(findings, world): (&Findings, DAffine3)| {
            let page_from_list = self.page_from_world * world;
            let found: Vec<_> =
                findings.list.iter().map(|finding| self.finding(finding, &page_from_list, arrays)).collect();
            let kinds = Finding::COLOURS
                .into_iter()
                .filter(|&entry| findings.list.iter().any(|finding| finding.colour() == Some(entry)));
            let legend: Vec<_> =
                findings.legend.iter().map(|(label, colour)| (&**label, *colour)).chain(kinds).collect();
            json!({ "name": findings.kind.plural(), "summary": findings.summary, "legend": legend, "findings": found })
        };
        lists.map(list).collect()
    }

    fn finding(&self, finding: &Finding, page_from_list: &DAffine3, arrays: &mut Arrays) -> Value {
        let views = finding.views_in(page_from_list, self.model.up_axis());
        let view = |view: &FindingView| {
            let planes: Vec<_> =
                view.planes.iter().map(|&[point, normal]| normal.extend(-point.dot(normal))).collect();
            let exceptions = self.tree.indices_of(&view.exceptions);
            let isolates = view.isolates && !exceptions.is_empty();
            Some(view_json("", &view.camera?, &planes, isolates, &exceptions))
        };
        let mut corners = |triangles: &Triangles| {
            arrays.add(&Vec::from_iter(triangles.placed(*page_from_list).flatten().map(DVec3::as_vec3)))
        };
        let (ghost, marks) = (corners(&finding.ghost), corners(&finding.marks));
        let ids = finding.subjects.iter().filter(|subject| !subject.ifc_id.is_empty()).take(4);
        let mut ids: Vec<_> = ids.map(|subject| &subject.ifc_id).collect();
        ids.dedup();
        let comments: Vec<_> =
            finding.comments.iter().map(|comment| [&comment.author, &comment.date, &comment.text]).collect();
        json!({
            "title": finding.title,
            "description": finding.description,
            "status": finding.status,
            "age": finding.age,
            "ids": ids,
            "comments": comments,
            "colour": finding.colour().map(|(_, colour)| colour),
            "nodes": self.tree.indices_of(&finding.subjects),
            "view": views.first().and_then(view),
            "hasOwnView": !finding.views.is_empty(),
            "picture": views.first().and_then(|view| view.picture.as_ref()).map(|picture| arrays.add(&picture.0)),
            "ghost": ghost,
            "marks": marks,
        })
    }
}

fn view_json(name: &str, from: &Camera, planes: &[DVec4], isolates: bool, exceptions: &[usize]) -> Value {
    json!({ "name": name, "camera": camera(from), "planes": planes, "isolates": isolates, "exceptions": exceptions })
}

fn camera(camera: &Camera) -> Value {
    let (degrees, height) = match camera.projection {
        Projection::Perspective { fov_degrees } => (fov_degrees, 0.0),
        Projection::Orthographic { height } => (Camera::DEFAULT_FOV, height),
    };
    json!({ "eye": rounded(camera.eye), "target": rounded(camera.target), "up": rounded(camera.up), "degrees": degrees, "height": height })
}
