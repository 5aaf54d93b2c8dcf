//! What the picture of a finding shows: its objects in colours, and what is round them as glass.

use std::sync::Arc;

use anyhow::Context;
use glam::DVec3;

use super::{List, nodes_of};
use crate::asset::{Color, Material, Mesh, MeshData, Shape, Smoothing};
use crate::camera::{Camera, Cut, UpAxis};
use crate::component::{FindingKind, Findings};
use crate::document::Document;
use crate::finding::{Finding, FindingView, Picture, Triangles};
use crate::format::Progress;
use crate::geometry::{Aabb, inverse_of};
use crate::model::{Model, Node};
use crate::scene::{IdSet, NodeId, Scene};

/// The two objects of a clash, or any that have no colour of their kind.
const PAIR: [[u8; 3]; 2] = [[236, 84, 84], [96, 200, 110]];
/// More neighbours, or larger ones, would only take time and cloud the picture.
const MOST_NEIGHBOURS: usize = 40;
const MOST_PRIMITIVES: u32 = 200_000;

/// All that is to be drawn for one picture.
pub struct Shot<'a> {
    pub scene: &'a Scene,
    pub camera: Camera,
    pub cut: Option<Cut>,
    pub up: UpAxis,
    /// They get an outline, which shows through what covers them.
    pub selected: Vec<NodeId>,
}

/// Returns a PNG file.
pub type Draw = Box<dyn FnMut(Shot) -> anyhow::Result<Vec<u8>>>;
/// Starts a renderer on the calling thread.
pub type Photographer = fn() -> anyhow::Result<Draw>;

/// The model, with a view and a picture for each finding that lacks one.
pub(super) fn with_pictures(mut model: Model, progress: &Progress, mut draw: Draw) -> anyhow::Result<Model> {
    let (up, document) = (model.up_axis(), Document::new(model.clone()));
    let lists = List::all_of(&document, up);
    let (total, mut done) = (lists.iter().map(|list| list.findings.list.len()).sum::<usize>(), 0);
    for list in lists {
        let mut findings = Findings::clone(&list.findings);
        let from_world = inverse_of(&list.world).unwrap_or_default();
        for finding in &mut findings.list {
            done += 1;
            progress.advance_to(done as f32 / total as f32).then_some(()).context("cancelled")?;
            let views = finding.views_in(&list.world, up);
            let Some((view, camera)) = views.first().and_then(|view| Some((view, view.camera?))) else {
                continue;
            };
            if view.picture.is_some() || document.scene().bounds().is_empty() {
                continue;
            }
            let staged = (findings.kind != FindingKind::Remark)
                .then(|| Document::new(picture_scene(document.scene(), &list, finding)));
            let isolated = staged.is_none().then(|| as_seen_in(&document, view));
            let scene = staged.as_ref().or(isolated.as_ref()).unwrap_or(&document).scene();
            let selected = if staged.is_some() {
                Vec::new()
            } else {
                scene.subtrees(&nodes_of(scene, &finding.subjects))
            };
            let png = draw(Shot { scene, camera, cut: view.cut(scene.bounds()), up, selected })?;
            let mut views: Vec<_> = views.iter().map(|view| view.transformed(&from_world)).collect();
            views[0].picture = Some(Picture(png.into()));
            Arc::make_mut(finding).views = views;
        }
        if let Some(node) = model.nodes.iter_mut().find(|node| node.id == list.node) {
            node.components.insert(findings);
        }
    }
    Ok(model)
}

/// The document with what the view hides hidden.
fn as_seen_in(document: &Document, view: &FindingView) -> Document {
    let mut copy = document.clone();
    if view.isolates || !view.exceptions.is_empty() {
        let shown = shown_in(document.scene(), view);
        let mut hidden = document.scene().objects();
        hidden.retain(|&id| !shown.contains(id));
        _ = copy.execute(document.plan_hidden(hidden, true));
    }
    copy
}

/// The objects that a view leaves in sight.
pub fn shown_in(scene: &Scene, view: &FindingView) -> IdSet {
    let exceptions: IdSet = scene.subtrees(&nodes_of(scene, &view.exceptions)).into_iter().collect();
    scene.objects().into_iter().filter(|&id| exceptions.contains(id) == view.isolates).collect()
}

/// A small scene of one finding.
fn picture_scene(scene: &Scene, list: &List, finding: &Finding) -> Model {
    let paint = |colour: [u8; 3], opacity: f32| {
        Arc::new(Material {
            color: Color::Srgb(colour.map(|part| f32::from(part) / 255.0)),
            opacity,
            ..Material::default()
        })
    };
    let mut nodes = Vec::new();
    let mut add = |mesh: &Arc<Mesh>, world, material: &Arc<Material>| {
        let shape = Shape::new(mesh.clone(), std::iter::repeat_n(material.clone(), mesh.material_slots()));
        nodes.push(Node { local: world, ..Node::new("", None, Some(shape)) });
    };
    let (subjects, colour) = (nodes_of(scene, &finding.subjects), finding.colour().map(|(_, colour)| colour));
    let size_of = |id| scene.placement(id).bounds.diagonal();
    for (index, &subject) in subjects.iter().enumerate() {
        // The larger of two mostly covers where they meet.
        let covers = list.findings.kind == FindingKind::Clash
            && subjects.iter().any(|&other| size_of(other) < size_of(subject));
        let material = paint(
            colour.unwrap_or(PAIR[index % 2]),
            if covers || !finding.marks.is_empty() { 0.45 } else { 1.0 },
        );
        scene.for_objects(scene.subtrees(&[subject]), |_, shape, placement| {
            add(&shape.mesh, placement.world, &material)
        });
    }
    let pieces =
        [(&finding.ghost, paint(Finding::GHOST, 0.55)), (&finding.marks, paint(Finding::MARKS, 1.0))];
    for (triangles, material) in pieces {
        if let Some(mesh) = mesh_of(triangles) {
            add(&mesh, list.world, &material);
        }
    }

    let around = finding.place.map_or(Aabb::EMPTY, |place| place.bounds().transformed(&list.world));
    let own: IdSet = scene.subtrees(&subjects).into_iter().collect();
    let mut neighbours: Vec<_> =
        scene.octree().objects().filter(|(_, bounds)| bounds.overlaps(&around)).map(|(id, _)| id).collect();
    neighbours.retain(|&id| {
        !own.contains(id)
            && scene
                .shape(id)
                .is_some_and(|shape| (1..MOST_PRIMITIVES).contains(&shape.mesh.triangle_count()))
    });
    let distance = |id| scene.placement(id).bounds.distance_to(around.center());
    neighbours.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)).then(a.cmp(&b)));
    let glass = paint([200, 206, 216], 0.07);
    scene.for_objects(neighbours.into_iter().take(MOST_NEIGHBOURS), |_, shape, placement| {
        add(&shape.mesh, placement.world, &glass)
    });
    Model::of(nodes)
}

fn mesh_of(triangles: &Triangles) -> Option<Arc<Mesh>> {
    let positions: Vec<DVec3> = triangles.placed(glam::DAffine3::IDENTITY).flatten().collect();
    let mut data =
        MeshData { corners: (0..positions.len() as u32).collect(), positions, ..MeshData::default() };
    data.extend_runs(data.face_count() as u32, 0, Smoothing::Off);
    Mesh::new(data).ok().map(Arc::new)
}
