//! The hierarchy: the default scene under the file's root, and then each other scene, and the nodes
//! that are in none, in hidden groups.

use glam::{DAffine3, DMat4, DQuat, DVec3};
use pluck_model::asset::MeshData;
use pluck_model::component::{Instancing, NodeTrs, OtherScene};
use pluck_model::json;
use pluck_model::model::{Node, ProblemKind};
use serde_json::Value;

use super::instances::Instances;
use super::meshes::BuiltMesh;
use super::{Gltf, extensions, schema};
use crate::Error;
use crate::read::limits::MAX_NODES;
use crate::read::problems::Problems;
use crate::read::rigging::id_of;

pub(super) struct Hierarchy {
    /// The root first, and all in hierarchy order.
    pub placed: Vec<Placed>,
    /// For each of the file's nodes, its index in `placed`.
    pub places: Vec<Option<usize>>,
}

/// A node that waits for its shape.
pub(super) struct Placed {
    pub node: Node,
    /// The index of a mesh that exists.
    pub mesh: Option<usize>,
    /// Which of the file's nodes it is, unless Pluck made it.
    pub stated: Option<usize>,
    pub instancing: Option<Box<Instancing>>,
}

impl Hierarchy {
    pub(super) fn into_nodes(self, meshes: &[Option<BuiltMesh>]) -> Vec<Node> {
        let finish = |(place, Placed { node, mesh, .. }): (usize, Placed)| Node {
            shape: mesh.and_then(|mesh| Some(meshes[mesh].as_ref()?.shape.clone())),
            id: Some(id_of(place)),
            ..node
        };
        self.placed.into_iter().enumerate().map(finish).collect()
    }
}

pub(super) fn place(file: Gltf, problems: &mut Problems) -> Result<Hierarchy, Error> {
    let document = file.document;
    let mut has_parent = vec![false; document.nodes.len()];
    for &child in document.nodes.iter().flat_map(|node| &node.children) {
        if let Some(has_parent) = has_parent.get_mut(child) {
            *has_parent = true;
        }
    }
    let hierarchy = Hierarchy { placed: Vec::new(), places: vec![None; document.nodes.len()] };
    let mut placer = Placer { file, problems, hierarchy, has_parent };
    placer.add(Node::new(file.source.name(), None, None), None);
    if document.nodes.is_empty() {
        for mesh in 0..document.meshes.len() {
            placer.add(
                Node::new(name_of(file, &schema::Node::default(), Some(mesh), mesh), Some(0), None),
                Some(mesh),
            );
        }
    }
    let (scenes, default) = (json::elements(&document.scenes), default_scene(file));
    let roots = default.map_or_else(|| placer.unplaced_roots(), |default| placer.roots_of(&scenes[default]));
    placer.add_trees(roots, 0)?;
    let others =
        scenes.iter().enumerate().filter(|&(index, _)| default.is_some_and(|default| default != index));
    for (index, scene) in others {
        placer.add_other_scene(scene, index)?;
    }
    let outside = placer.unplaced_roots();
    if !outside.is_empty() {
        let group = placer.add_hidden_group("In no scene", OtherScene { json: None, shared: Vec::new() });
        placer.add_trees(outside, group)?;
    }
    Ok(placer.hierarchy)
}

/// The scene that the file names or, if that is empty, the first that isn't.
pub(super) fn default_scene(file: Gltf) -> Option<usize> {
    let scenes = json::elements(&file.document.scenes);
    let mut candidates = json::index(&file.document.scene).into_iter().chain(0..scenes.len());
    candidates
        .find(|&index| scenes.get(index).is_some_and(|scene| !json::elements(&scene["nodes"]).is_empty()))
}

struct Placer<'a> {
    file: Gltf<'a>,
    problems: &'a mut Problems,
    hierarchy: Hierarchy,
    has_parent: Vec<bool>,
}

/// A node of the file that is still to be placed.
struct Pending {
    index: usize,
    parent: usize,
    parent_world: DAffine3,
}

impl Placer<'_> {
    fn add(&mut self, node: Node, mesh: Option<usize>) -> usize {
        self.hierarchy.placed.push(Placed { node, mesh, stated: None, instancing: None });
        self.hierarchy.placed.len() - 1
    }

    fn report(&mut self, place: usize, message: &str) {
        self.problems.note(ProblemKind::Malformed, self.file.source.path, Some(place), message);
    }

    /// Some exporters list children among the roots. They belong under their parents, so go last.
    fn roots_of(&self, scene: &Value) -> Vec<usize> {
        let mut roots: Vec<_> = json::elements(&scene["nodes"])
            .iter()
            .map(|root| json::index(root).unwrap_or(usize::MAX))
            .collect();
        roots.sort_by_key(|&root| self.has_parent.get(root) == Some(&true));
        roots
    }

    fn unplaced_roots(&self) -> Vec<usize> {
        (0..self.has_parent.len())
            .filter(|&index| !self.has_parent[index] && self.hierarchy.places[index].is_none())
            .collect()
    }

    fn add_other_scene(&mut self, scene: &Value, index: usize) -> Result<(), Error> {
        let place_of = |root: usize| self.hierarchy.places.get(root).copied().flatten();
        let mut roots = self.roots_of(scene);
        let shared = roots.iter().filter_map(|&root| place_of(root)).map(id_of).collect();
        roots.retain(|&root| place_of(root).is_none());
        let name = scene["name"]
            .as_str()
            .filter(|name| !name.is_empty())
            .map_or_else(|| format!("Scene {}", index + 1), str::to_owned);
        let json = Some(extensions::carried(&scene["extensions"], &scene["extras"]));
        let group = self.add_hidden_group(&name, OtherScene { json, shared });
        self.add_trees(roots, group)
    }

    fn add_hidden_group(&mut self, name: &str, scene: OtherScene) -> usize {
        let mut group = Node { hidden: true, ..Node::new(name, Some(0), None) };
        group.components.insert(scene);
        self.add(group, None)
    }

    fn add_trees(&mut self, roots: Vec<usize>, parent: usize) -> Result<(), Error> {
        let Gltf { document, source, .. } = self.file;
        let root = |index| Pending { index, parent, parent_world: DAffine3::IDENTITY };
        let mut pending: Vec<_> = roots.into_iter().rev().map(root).collect();
        while let Some(Pending { index, parent, parent_world }) = pending.pop() {
            let Some(stated) = document.nodes.get(index) else {
                self.report(parent, "the hierarchy names a node that doesn't exist");
                continue;
            };
            if self.hierarchy.places[index].is_some() {
                self.report(parent, "a node has several parents or contains itself; it is shown only once");
                continue;
            }
            let here = self.hierarchy.placed.len();
            let mesh = stated.mesh.filter(|&mesh| mesh < document.meshes.len());
            if mesh != stated.mesh {
                self.report(here, "a node names a mesh that doesn't exist");
            }
            let local = self.usable(local_of(stated), &parent_world, here);
            self.add(
                Node { local, ..Node::new(name_of(self.file, stated, mesh, index), Some(parent), None) },
                mesh,
            );
            self.hierarchy.placed[here].stated = Some(index);
            self.hierarchy.places[index] = Some(here);

            let world = parent_world * local;
            match Instances::of(self.file, stated) {
                Ok(Some(instances)) if mesh.is_some() => self.add_instances(&instances, here, &world)?,
                Ok(_) => {}
                Err(cause) => self.report(here, &format!("the instances of a node are left out: {cause}")),
            }
            if self.hierarchy.placed.len() > MAX_NODES {
                return Err(source.past_limit(MAX_NODES, "nodes"));
            }
            pending.extend(stated.children.iter().rev().map(|&index| Pending {
                index,
                parent: here,
                parent_world: world,
            }));
        }
        Ok(())
    }

    fn add_instances(&mut self, instances: &Instances, owner: usize, world: &DAffine3) -> Result<(), Error> {
        let most_nodes = MAX_NODES.min(self.file.document.nodes.len() + self.file.buffers.allowance() / 16);
        if instances.count > most_nodes.saturating_sub(owner) {
            return Err(self.file.source.past_limit(most_nodes, "nodes and instances for its size"));
        }
        let placed = &mut self.hierarchy.placed[owner];
        let (stem, mesh) = (placed.node.name.clone(), placed.mesh.take());
        placed.instancing = Some(Box::new(instances.describe(&stem)));
        for instance in 0..instances.count {
            let local = self.usable(instances.local(instance), world, owner);
            let mut node = Node { local, ..Node::new(format!("{stem} {}", instance + 1), Some(owner), None) };
            if let Some(properties) = instances.properties(instance) {
                node.components.insert(properties);
            }
            self.add(node, mesh);
        }
        Ok(())
    }

    fn usable(&mut self, local: DAffine3, parent_world: &DAffine3, place: usize) -> DAffine3 {
        if (*parent_world * local).to_cols_array().iter().all(|part| part.abs() <= MeshData::MAX_COORDINATE) {
            return local;
        }
        self.report(place, "a node's transform has numbers that are not usable; it is ignored");
        DAffine3::IDENTITY
    }
}

fn name_of(file: Gltf, node: &schema::Node, mesh: Option<usize>, index: usize) -> String {
    let of_mesh = mesh.and_then(|mesh| file.document.meshes[mesh].name.as_deref());
    if let Some(name) = node.name.as_deref().into_iter().chain(of_mesh).find(|name| !name.is_empty()) {
        return name.to_owned();
    }
    let kind = match node {
        _ if mesh.is_some() => "Object",
        _ if !node.children.is_empty() => "Group",
        _ if node.camera.is_some() => "Camera",
        _ if node.extensions.get("KHR_lights_punctual").is_some() => "Light",
        _ => "Empty",
    };
    format!("{kind} {}", index + 1)
}

pub(super) fn trs_of(node: &schema::Node) -> NodeTrs {
    NodeTrs {
        translation: node.translation.map_or(DVec3::ZERO, DVec3::from),
        rotation: node.rotation.map_or(DQuat::IDENTITY, DQuat::from_array),
        scale: node.scale.map_or(DVec3::ONE, DVec3::from),
    }
}

fn local_of(node: &schema::Node) -> DAffine3 {
    // Some exporters write an identity matrix beside the parts.
    let matrix = node.matrix.as_ref().map(|matrix| DAffine3::from_mat4(DMat4::from_cols_array(matrix)));
    matrix.filter(|&matrix| matrix != DAffine3::IDENTITY).unwrap_or_else(|| trs_of(node).affine())
}
