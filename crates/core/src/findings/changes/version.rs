//! One side of a comparison, and what both sides are able to say.

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use crate::compare::{self, Candidate};
use crate::component::{Light, Properties, SceneCamera};
use crate::findings::frames::{Frame, file_of, shown_shapes};
use crate::geometry::{Aabb, PointGrid};
use crate::measure::PlacedMesh;
use crate::model::{Digest, Model, Node, ProblemKind};
use crate::ops;

/// The formats that hold one object, however many a scene has.
const SINGLE: [&str; 2] = ["stl", "ply"];

/// What one of the formats can't hold is no change. Across formats, a file that has none of something
/// is taken not to hold it, since exporters leave out more than they must.
pub(super) struct Abilities {
    pub is_one_format: bool,
    /// Whether it is a change that a library or a texture has turned up or gone, as it is in a reload.
    pub counts_missing_files: bool,
    pub names: bool,
    pub groups: bool,
    pub materials: bool,
    pub properties: bool,
    /// Lights, cameras and empty nodes.
    markers: bool,
    rooms: bool,
}

pub(super) struct Version {
    pub model: Model,
    /// The index of each candidate's node, in rising order.
    pub nodes: Vec<usize>,
    pub candidates: Vec<Candidate>,
}

/// The ending of the file that it was first read from, in lower case.
fn format_of(model: &Model) -> &'static str {
    let ending = crate::format::READ_ENDINGS.iter().find(|ending| model.is_from(ending));
    match ending.copied().unwrap_or_default() {
        "gltf" => "glb",
        "usda" | "usdc" | "usdz" => "usd",
        "ifczip" => "ifc",
        other => other,
    }
}

/// For each node, a digest of the names below its file's root.
pub(super) fn path_digests(model: &Model) -> Vec<u64> {
    let mut paths: Vec<u64> = Vec::with_capacity(model.nodes.len());
    for node in &model.nodes {
        paths.push(node.parent.map_or(0, |parent| Digest(paths[parent]).add(node.name.as_bytes()).0));
    }
    paths
}

fn is_marker(model: &Model, index: usize) -> bool {
    let Node { shape, components, parent, .. } = &model.nodes[index];
    let is_leaf = model.nodes.get(index + 1).is_none_or(|next| next.parent != Some(index));
    let is_of_a_building =
        components.get::<Properties>().is_some_and(|properties| properties.ifc_class().is_some());
    let is_empty = is_leaf && parent.is_some() && !is_of_a_building && !components.is_annotation();
    shape.is_none() && (is_empty || components.has::<Light>() || components.has::<SceneCamera>())
}

/// Git hands over an old OBJ file without its library.
fn lacks_materials(model: &Model) -> bool {
    model.problems.iter().any(|problem| problem.kind == ProblemKind::MissingFile)
}

impl Abilities {
    pub fn of(models: &[Model; 2], counts_missing_files: bool) -> Self {
        let formats = models.each_ref().map(format_of);
        let is_one_format = formats[0] == formats[1];
        let both_have = |has: &dyn Fn(&Model, usize) -> bool| {
            models.iter().all(|model| (0..model.nodes.len()).any(|index| has(model, index)))
        };
        let holds = |has: &dyn Fn(&Node) -> bool| {
            is_one_format || both_have(&|model, index| has(&model.nodes[index]))
        };
        let is_in_a_group = |model: &Model, index: usize| {
            model.nodes[index].shape.is_some()
                && model.nodes[index].parent.is_some_and(|parent| model.nodes[parent].parent.is_some())
        };
        let is_flat = formats.iter().any(|format| ["obj", "3mf"].contains(format) || SINGLE.contains(format));
        Self {
            is_one_format,
            counts_missing_files,
            names: is_one_format || !formats.iter().any(|format| SINGLE.contains(format)),
            groups: is_one_format || (!is_flat && both_have(&is_in_a_group)),
            materials: (counts_missing_files || !models.iter().any(lacks_materials))
                && holds(&|node| {
                    node.shape
                        .iter()
                        .flat_map(|shape| &shape.materials)
                        .any(|material| !material.name.is_empty() || !material.maps.is_empty())
                }),
            properties: holds(&|node| node.shape.is_some() && node.components.has::<Properties>()),
            markers: is_one_format || both_have(&is_marker),
            rooms: holds(&|node| node.components.is_room()),
        }
    }
}

impl Version {
    /// With notes on what had to be done to compare them.
    pub fn both(mut models: [Model; 2], able: &Abilities) -> ([Self; 2], Vec<String>) {
        let mut notes = Vec::new();
        let objects = |model: &Model| model.nodes.iter().filter(|node| node.shape.is_some()).count();
        for side in (0..2).filter(|_| !able.is_one_format) {
            if SINGLE.contains(&format_of(&models[side]))
                && objects(&models[side]) == 1
                && objects(&models[1 - side]) > 1
            {
                notes.push(format!(
                    "{} holds one object, so the two are compared as wholes",
                    file_of(&models[side])
                ));
                join_all(&mut models[1 - side]);
            }
        }
        let [old, new] = models;
        (rayon::join(|| Self::of(old, able), || Self::of(new, able)).into(), notes)
    }

    fn of(model: Model, able: &Abilities) -> Self {
        let (worlds, hidden) = (model.world_transforms(), model.inherited_hidden());
        let paths = path_digests(&model);
        let takes_part = |&index: &usize| match &model.nodes[index] {
            node if node.components.is_room() => node.shape.is_some() && (able.rooms || !hidden[index]),
            node => node.shape.is_some() || (able.markers && is_marker(&model, index)),
        };
        let nodes: Vec<_> = (0..model.nodes.len()).filter(takes_part).collect();
        let candidate = |&index: &usize| {
            let (node, world) = (&model.nodes[index], worlds[index]);
            let mesh = node.shape.as_ref().map(|shape| shape.mesh.clone());
            let bounds =
                mesh.as_ref().map_or(Aabb::of_points([world.translation]), |mesh| mesh.bounds_after(&world));
            let (name, identity) = (node.name.clone(), node.identity());
            Candidate { name, path: paths[index], identity, mesh, world, bounds }
        };
        Self { candidates: nodes.par_iter().map(candidate).collect(), nodes, model }
    }

    pub fn candidate(&self, node: usize) -> Option<&Candidate> {
        Some(&self.candidates[self.nodes.binary_search(&node).ok()?])
    }

    pub fn placed(&self, node: usize) -> Option<PlacedMesh> {
        compare::placed(self.candidate(node)?)
    }

    pub fn bounds(&self) -> Aabb {
        self.candidates.iter().map(|candidate| candidate.bounds).collect()
    }

    /// The box round a node that takes part, or round all that a group holds.
    pub fn bounds_within(&self, node: usize) -> Aabb {
        if let Some(candidate) = self.candidate(node) {
            return candidate.bounds;
        }
        let is_within = |&other: &usize| self.model.nodes[other].parent.is_some_and(|parent| parent >= node);
        let members = (node + 1..self.model.nodes.len()).take_while(is_within);
        members.filter_map(|member| Some(self.candidate(member)?.bounds)).collect()
    }

    /// `transform` keeps the axes upright, so boxes stay tight.
    pub fn transform(&mut self, transform: DAffine3) {
        if transform != DAffine3::IDENTITY {
            self.model.transform_roots(transform);
            for candidate in &mut self.candidates {
                candidate.world = transform * candidate.world;
                candidate.bounds = candidate.bounds.transformed(&transform);
            }
        }
    }

    /// What the files state, unless far more of the objects have the sizes of `fixed`'s in another frame.
    pub fn frame_for(&self, fixed: &Self) -> Frame {
        let stated = Frame::stated(&self.model, &fixed.model);
        let signature = |bounds: Aabb| (bounds.size() + bounds.diagonal() * 0.05).map(f64::ln);
        let whole_misfit = |frame: &Frame| {
            signature(self.bounds().transformed(&frame.transform)).distance(signature(fixed.bounds()))
        };
        if whole_misfit(&stated) < 0.01 {
            return stated;
        }
        let mut sizes = PointGrid::new(0.01);
        for candidate in fixed.candidates.iter().step_by(fixed.candidates.len() / 20_000 + 1) {
            let size = signature(candidate.bounds);
            if size.is_finite() {
                sizes.find_or_push(size);
            }
        }
        let samples = self.candidates.iter().step_by(self.candidates.len() / 200 + 1);
        let samples: Vec<_> = samples.filter(|one| one.bounds.size() != DVec3::ZERO).collect();
        let share = |frame: &Frame| {
            let alike = samples
                .iter()
                .filter(|one| sizes.nearest(signature(one.bounds.transformed(&frame.transform))).is_some());
            alike.count() as f64 / samples.len().max(1) as f64
        };
        let (mut best, mut best_share) = (stated, (2.0 * share(&stated)).max(0.3));
        for guess in stated.guesses().filter(|guess| whole_misfit(guess) < 1.0) {
            // A lone object that is turned or scaled by a round amount has more likely been edited.
            let is_plausible = samples.len() > 1
                || !fixed.model.is_from(format_of(&self.model))
                || guess.factor.ln().abs() > 3.0;
            if is_plausible && share(&guess) > best_share {
                best = guess;
                best_share = share(&guess);
            }
        }
        best
    }
}

/// Leaves one object, which holds all that shows.
fn join_all(model: &mut Model) {
    let parts: Vec<_> = shown_shapes(model).map(|(shape, world)| (shape.clone(), world)).collect();
    if let Some(whole) = ops::join(&parts) {
        let name = model.nodes[0].name.clone();
        model.nodes = vec![Node { id: model.nodes[0].id, ..Node::new(name, None, Some(whole)) }];
    }
}
