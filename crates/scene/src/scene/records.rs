//! Between a scene and plain records.

use std::sync::Arc;

use glam::DAffine3;
use pluck_model::asset::{Image, Material, Shape, distinct};
use pluck_model::component::GltfFile;
use pluck_model::model::{Model, Node, Origin, Source};
use rustc_hash::FxHashSet;

use super::components::{Imported, Links, Local, Name};
use super::{COMPLETE, Flags, IdSet, NodeId, Record, Scene};

impl Scene {
    /// A copy of the whole scene, in the order of [`Scene::nodes`]. Meshes and materials are shared.
    /// It has no clip shown.
    pub fn to_model(&self) -> Model {
        self.model_of(&self.nodes())
    }

    /// A copy of the given nodes and all that they contain, with the joints of any skins among them.
    /// Each becomes a root, and stays where it is.
    pub fn copy(&self, nodes: &[NodeId]) -> Model {
        let tops = self.with_joints(nodes);
        let ids = self.subtrees(&tops);
        let (mut model, copied) = (self.model_of(&ids), ids.iter().copied().collect::<IdSet>());
        for (node, id) in model.nodes.iter_mut().zip(ids).filter(|(node, _)| node.components.is_annotation())
        {
            if let Some(fixed) = self.measurement_without(id, |node| !copied.contains(node)) {
                node.components.insert(fixed);
            }
        }
        let roots = model.nodes.iter_mut().filter(|node| node.parent.is_none());
        for (root, &id) in roots.zip(&tops) {
            if let Some(file) = self.gltf_file_of(id) {
                root.components.insert_shared(file);
            }
        }
        model
    }

    /// The details of the glTF file that the node is part of.
    pub(crate) fn gltf_file_of(&self, id: NodeId) -> Option<Arc<GltfFile>> {
        self.self_and_ancestors(id).find_map(|id| self.component(id))
    }

    /// The distinct materials that `objects` use, in order of first use.
    pub fn materials_of(&self, objects: &[NodeId]) -> Vec<Arc<Material>> {
        let (mut seen, mut materials) = (FxHashSet::default(), Vec::new());
        self.for_objects(objects.iter().copied(), |_, shape, _| {
            let used = shape.mesh.parts().iter().map(|part| shape.material(part.material));
            materials.extend(used.filter(|material| seen.insert(Arc::as_ptr(material))).cloned());
        });
        materials
    }

    /// The distinct files that nodes were imported from.
    pub fn sources(&self) -> Vec<Arc<Source>> {
        let mut origins = self.world.query::<&Imported>();
        distinct(origins.iter().flat_map(|imported| &imported.0).map(Origin::source)).cloned().collect()
    }

    /// The distinct images that follow files of their own.
    pub fn chosen_images(&self) -> Vec<Arc<Image>> {
        let mut shapes = self.world.query::<&Shape>();
        let maps = shapes.iter().flat_map(|shape| &shape.materials).flat_map(|material| &material.maps);
        distinct(maps.flat_map(|map| &map.image).filter(|image| image.file().is_some())).cloned().collect()
    }

    /// All that each of `ids` is.
    pub(crate) fn records(&self, ids: &[NodeId]) -> Vec<Record> {
        let mut records = Vec::with_capacity(ids.len());
        self.for_records(ids, |record| records.push(record));
        records
    }

    /// Calls `visit` with the record of each of `ids`.
    pub(crate) fn for_records(&self, ids: &[NodeId], mut visit: impl FnMut(Record)) {
        let mut query = self.world.query::<(&Links, &Name, &Local, &Flags, &Imported, Option<&Shape>)>();
        let nodes = query.view();
        for &id in ids {
            let (links, name, local, flags, imported, shape) = nodes.get(self.entity(id)).expect(COMPLETE);
            visit(Record {
                id,
                parent: links.parent,
                name: name.0.clone(),
                local: local.0,
                flags: *flags,
                shape: shape.cloned(),
                origin: imported.0.clone(),
                components: self.components(id),
            });
        }
    }

    /// The world transform of a parent, which may be the unseen root.
    pub(crate) fn world_of(&self, parent: Option<NodeId>) -> DAffine3 {
        parent.map_or(DAffine3::IDENTITY, |parent| self.placement(parent).world)
    }

    /// `ids` are in hierarchy order. A node whose parent is not among them becomes a root.
    pub(super) fn model_of(&self, ids: &[NodeId]) -> Model {
        let mut indices = vec![None; self.entities.len()];
        let mut nodes = Vec::with_capacity(ids.len());
        self.for_records(ids, |Record { id, parent, name, local, flags, shape, origin, components }| {
            indices[id.index()] = Some(nodes.len() as u32);
            let parent = parent.and_then(|parent| indices[parent.index()]).map(|index| index as usize);
            let local = if parent.is_some() { local } else { self.world_before_motion(id) };
            let Flags { hidden, locked } = flags;
            nodes.push(Node { name, parent, local, shape, hidden, locked, origin, components, id: Some(id) });
        });
        let mut model = Model::of(nodes);
        if self.moment().is_some() {
            model.pose_meshes();
        }
        model
    }
}

impl Record {
    pub(crate) fn of(node: Node, id: NodeId, parent: Option<NodeId>) -> Self {
        let Node { name, local, shape, hidden, locked, origin, components, parent: _, id: _ } = node;
        Self { id, parent, name, local, flags: Flags { hidden, locked }, shape, origin, components }
    }
}
