//! The hierarchy of the default scene.

use glam::{DAffine3, DMat4, DQuat, DVec3};

use super::accessor::Accessor;
use super::{Gltf, document};
use crate::asset::{MeshData, Shape};
use crate::format::Error;
use crate::format::read::limits::MAX_NODES;
use crate::format::read::problems::Problems;
use crate::model::{Node, ProblemKind};

/// A node that waits for its shape.
pub(super) struct Placed {
    node: Node,
    /// The index of a mesh that exists.
    pub(super) mesh: Option<usize>,
}

/// The root and the scene's nodes, in hierarchy order.
pub(super) fn place(file: Gltf, problems: &mut Problems) -> Result<Vec<Placed>, Error> {
    let Gltf { document, source, .. } = file;
    let mut placed = vec![Placed { node: Node::new(source.name(), None, None), mesh: None }];
    if document.nodes.is_empty() {
        let bare = |mesh| Placed {
            node: Node::new(name_of(file, None, Some(mesh), mesh), Some(0), None),
            mesh: Some(mesh),
        };
        placed.extend((0..document.meshes.len()).map(bare));
    }
    let most_nodes = MAX_NODES.min(document.nodes.len() + file.buffers.allowance() / 16);
    let mut visited = vec![false; document.nodes.len()];
    let mut pending: Vec<_> =
        roots(file).into_iter().rev().map(|index| (index, 0, DAffine3::IDENTITY)).collect();
    while let Some((index, parent, parent_world)) = pending.pop() {
        let mut report =
            |node, message: &str| problems.note(ProblemKind::Malformed, source.path, Some(node), message);
        let Some(stated) = document.nodes.get(index) else {
            report(parent, "the hierarchy names a node that doesn't exist");
            continue;
        };
        if std::mem::replace(&mut visited[index], true) {
            report(parent, "a node has several parents or contains itself; it is shown only once");
            continue;
        }
        let here = placed.len();
        let mesh = stated.mesh.filter(|&mesh| mesh < document.meshes.len());
        if mesh != stated.mesh {
            report(here, "a node names a mesh that doesn't exist");
        }
        let mut usable = |local: DAffine3, parent_world: DAffine3| {
            let fits = (parent_world * local)
                .to_cols_array()
                .iter()
                .all(|part| part.abs() <= MeshData::MAX_COORDINATE);
            if !fits {
                report(here, "a node's transform has numbers that are not usable; it is ignored");
            }
            if fits { local } else { DAffine3::IDENTITY }
        };
        let name = name_of(file, stated.name.as_deref(), mesh, index);
        let local = usable(local_of(stated), parent_world);
        let world = parent_world * local;
        placed.push(Placed { node: Node { local, ..Node::new(&*name, Some(parent), None) }, mesh });

        match Instances::of(file, stated) {
            Ok(None) => {}
            Ok(Some(instances)) if instances.count > most_nodes.saturating_sub(here) => {
                return Err(source.past_limit(most_nodes, "nodes and instances for its size"));
            }
            Ok(Some(instances)) => {
                placed[here].mesh = None;
                placed.extend((0..instances.count).map(|instance| {
                    let node = Node::new(format!("{name} {}", instance + 1), Some(here), None);
                    Placed { node: Node { local: usable(instances.local(instance), world), ..node }, mesh }
                }));
            }
            Err(cause) => report(here, &format!("the instances of a node are left out: {cause}")),
        }
        if placed.len() > MAX_NODES {
            return Err(source.past_limit(MAX_NODES, "nodes"));
        }
        pending.extend(stated.children.iter().rev().map(|&child| (child, here, world)));
    }
    Ok(placed)
}

/// Hands out the shapes, and drops the nodes that have none at or below them, such as cameras
/// and joints. Also returns where each placed node went.
pub(super) fn with_shapes(placed: Vec<Placed>, shapes: &[Option<Shape>]) -> (Vec<Node>, Vec<Option<usize>>) {
    let mut needed = vec![false; placed.len()];
    for (index, Placed { node, mesh }) in placed.iter().enumerate().rev() {
        needed[index] |= mesh.is_some_and(|mesh| shapes[mesh].is_some());
        if let Some(parent) = node.parent {
            needed[parent] |= needed[index];
        }
    }
    let (mut nodes, mut new_indices) = (Vec::new(), Vec::<Option<usize>>::with_capacity(placed.len()));
    for (Placed { node, mesh }, needed) in placed.into_iter().zip(needed) {
        new_indices.push(needed.then_some(nodes.len()));
        if needed {
            let parent = node.parent.and_then(|parent| new_indices[parent]);
            nodes.push(Node { parent, shape: mesh.and_then(|mesh| shapes[mesh].clone()), ..node });
        }
    }
    (nodes, new_indices)
}

/// Those of the default scene or, without one, all that have no parent.
fn roots(file: Gltf) -> Vec<usize> {
    let document = file.document;
    let scene = document
        .scenes
        .get(document.scene)
        .into_iter()
        .chain(&document.scenes)
        .find(|scene| !scene.nodes.is_empty());
    let mut is_child = vec![false; document.nodes.len()];
    for &child in
        document.nodes.iter().flat_map(|node| &node.children).filter(|&&child| child < document.nodes.len())
    {
        is_child[child] = true;
    }
    let orphan = |index: &usize| is_child.get(*index) != Some(&true);
    let Some(scene) = scene else { return (0..document.nodes.len()).filter(orphan).collect() };
    // Some exporters list children among the roots. They belong under their parents, so go last.
    let (roots, children): (Vec<_>, Vec<_>) = scene.nodes.iter().partition(|index| orphan(index));
    [roots, children].concat()
}

fn name_of(file: Gltf, own: Option<&str>, mesh: Option<usize>, index: usize) -> String {
    let of_mesh = mesh.and_then(|mesh| file.document.meshes[mesh].name.as_deref());
    let stated = own.into_iter().chain(of_mesh).find(|name| !name.is_empty());
    stated.map_or_else(
        || format!("{} {}", if mesh.is_some() { "Object" } else { "Group" }, index + 1),
        str::to_owned,
    )
}

fn local_of(node: &document::Node) -> DAffine3 {
    let parts = || {
        compose(
            node.scale.unwrap_or([1.0; 3]),
            node.rotation.unwrap_or_default(),
            node.translation.unwrap_or_default(),
        )
    };
    // Some exporters write an identity matrix beside the parts.
    let matrix = node.matrix.map(|matrix| DAffine3::from_mat4(DMat4::from_cols_array(&matrix)));
    matrix.filter(|&matrix| matrix != DAffine3::IDENTITY).unwrap_or_else(parts)
}

fn compose(scale: [f64; 3], rotation: [f64; 4], translation: [f64; 3]) -> DAffine3 {
    let rotation = glam::DVec4::from(rotation).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4);
    DAffine3::from_scale_rotation_translation(scale.into(), rotation, DVec3::from(translation))
}

/// `EXT_mesh_gpu_instancing`. Each instance becomes a child that shares the mesh.
struct Instances<'a> {
    count: usize,
    /// Scales, rotations and translations.
    parts: [Option<Accessor<'a>>; 3],
}

impl<'a> Instances<'a> {
    fn of(file: Gltf<'a>, node: &document::Node) -> Result<Option<Self>, &'static str> {
        let attributes = &node.extensions["EXT_mesh_gpu_instancing"]["attributes"];
        let part = |name: &str| {
            attributes[name].as_u64().map(|index| Accessor::new(file, index as usize, 3)).transpose()
        };
        let parts = [part("SCALE")?, part("ROTATION")?, part("TRANSLATION")?];
        Ok(parts.iter().flatten().map(|part| part.count).min().map(|count| Self { count, parts }))
    }

    fn local(&self, instance: usize) -> DAffine3 {
        let [scale, rotation, translation] =
            self.parts.each_ref().map(|part| Some(part.as_ref()?.get(instance)));
        let three = |[x, y, z, _]: [f64; 4]| [x, y, z];
        compose(
            scale.map_or([1.0; 3], three),
            rotation.unwrap_or_default(),
            translation.map_or([0.0; 3], three),
        )
    }
}
