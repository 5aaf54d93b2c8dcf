//! Puts a model together for the readers of scene graphs, and holds them to the limits.

use std::path::Path;
use std::sync::Arc;

use glam::DAffine3;
use pluck_model::asset::{
    Array, Attribute, Element, MapSlot, Material, MeshData, Shape, SharedAssets, Storage, TextureMap,
};
use pluck_model::component::{GltfNode, MorphWeights, Properties, Skin};
#[cfg(feature = "usd")]
use pluck_model::component::{Light, SceneCamera};
use pluck_model::json::JsonMap;
use pluck_model::model::{Convention, Model, Node, Problem, ProblemKind};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::SourceFile;
use super::limits::{MAX_PLACED_PRIMITIVES, node_allowance};
use super::polygons::Polygons;
use super::problems::Problems;
use super::rigging::{self, Joint};
use super::textures::{Mention, Textures};
use crate::Error;

/// The node that stands for the file.
pub(super) const ROOT: usize = 0;

/// A mesh that has been added. All are triangulated at the end, in parallel.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct MeshId(u32);

/// A mesh, and a material for each of its slots.
#[derive(Clone)]
pub(super) struct PendingShape {
    pub mesh: MeshId,
    pub materials: SmallVec<[Arc<Material>; 2]>,
}

/// Nodes must be added in hierarchy order.
pub(super) struct ModelBuilder<'a> {
    pub source: &'a SourceFile<'a>,
    pub nodes: Vec<Node>,
    pub problems: Problems,
    pub textures: Textures,
    shapes: Vec<Option<PendingShape>>,
    meshes: Vec<MeshData>,
    placed_primitives: usize,
}

impl<'a> ModelBuilder<'a> {
    pub(super) fn new(source: &'a SourceFile<'a>) -> Self {
        Self {
            source,
            nodes: vec![Node::new(source.name(), None, None)],
            problems: Problems::default(),
            textures: Textures::beside(source),
            shapes: vec![None],
            meshes: Vec::new(),
            placed_primitives: 0,
        }
    }

    pub(super) fn add_node(
        &mut self,
        name: impl Into<Arc<str>>,
        parent: usize,
        local: DAffine3,
    ) -> Result<usize, Error> {
        let (index, allowance) = (self.nodes.len(), node_allowance(self.source.progress.bytes_opened()));
        if index >= allowance {
            return Err(self.source.past_limit(allowance, "objects and groups, with all instances"));
        }
        self.source.check_cancelled()?;
        let mut node = Node::new(name, Some(parent), None);
        if local.is_finite()
            && local.to_cols_array().iter().all(|part| part.abs() <= MeshData::MAX_COORDINATE)
        {
            node.local = local;
        } else {
            self.malformed(Some(index), "a transform has an unusable number; it is ignored");
        }
        self.nodes.push(node);
        self.shapes.push(None);
        Ok(index)
    }

    /// Adds a node again, with its name, shape and components.
    #[cfg(feature = "usd")]
    pub(super) fn copy_node(&mut self, original: usize, parent: usize) -> Result<usize, Error> {
        let copy = self.add_node(self.nodes[original].name.clone(), parent, self.nodes[original].local)?;
        self.nodes[copy] = Node { parent: Some(parent), ..self.nodes[original].clone() };
        self.shapes[original].clone().map_or(Ok(()), |shape| self.set_shape(copy, shape))?;
        Ok(copy)
    }

    /// If the last node is the unmoved only child of a group, the group gets its shape in its place.
    #[cfg(feature = "usd")]
    pub(super) fn take_over_only_child(&mut self, group: usize) {
        let [parent, child] = &mut self.nodes[group..] else { return };
        if self.shapes[group].is_some()
            || self.shapes[group + 1].is_none()
            || child.local != DAffine3::IDENTITY
        {
            return;
        }
        let both = [&*child, &*parent].into_iter().filter_map(|node| node.components.get::<Properties>());
        let properties =
            both.flat_map(Properties::iter).map(|(name, value)| (name.to_owned(), value.clone())).collect();
        parent.hidden |= child.hidden;
        self.set_properties(group, properties);
        self.nodes.pop();
        self.shapes.swap_remove(group);
    }

    #[cfg(feature = "usd")]
    pub(super) fn replace_material(
        &mut self,
        nodes: std::ops::Range<usize>,
        old: &Arc<Material>,
        new: &Arc<Material>,
    ) {
        let used = self.shapes[nodes].iter_mut().flatten().flat_map(|shape| &mut shape.materials);
        used.filter(|material| Arc::ptr_eq(material, old)).for_each(|material| *material = new.clone());
    }

    /// Takes back the last node, if it has come to nothing.
    #[cfg(feature = "usd")]
    pub(super) fn drop_if_empty(&mut self, node: usize) {
        let components = &self.nodes[node].components;
        let is_seen = components.has::<Light>() || components.has::<SceneCamera>();
        if node + 1 == self.nodes.len() && self.shapes[node].is_none() && !is_seen {
            self.nodes.pop();
            self.shapes.pop();
        }
    }

    /// `None` if it has nothing sound. `node` is the first to use it.
    pub(super) fn add_polygons(
        &mut self,
        mut polygons: Polygons,
        node: usize,
        line: Option<u64>,
    ) -> Option<MeshId> {
        polygons.faults.extend(polygons.rigging.limit(polygons.positions.len()));
        for fault in std::mem::take(&mut polygons.faults) {
            let problem = Problem::new(ProblemKind::Malformed, self.source.path, line, fault);
            self.problems.add(Problem { node: Some(node), ..problem });
        }
        polygons.into_mesh().map(|data| self.add_mesh(data))
    }

    pub(super) fn add_mesh(&mut self, data: MeshData) -> MeshId {
        self.meshes.push(data);
        MeshId(self.meshes.len() as u32 - 1)
    }

    pub(super) fn mesh(&self, id: MeshId) -> &MeshData {
        &self.meshes[id.0 as usize]
    }

    pub(super) fn set_shape(&mut self, node: usize, shape: PendingShape) -> Result<(), Error> {
        let data = self.mesh(shape.mesh);
        self.placed_primitives += (data.corners.len() - 2 * data.face_count()).max(data.positions.len() / 3);
        if self.placed_primitives > MAX_PLACED_PRIMITIVES {
            return Err(self.source.past_limit(MAX_PLACED_PRIMITIVES, "triangles, with all instances"));
        }
        self.shapes[node] = Some(shape);
        Ok(())
    }

    /// Gives a node all the positions of `data` as points.
    pub(super) fn set_cloud(&mut self, node: usize, mut data: MeshData) -> Result<(), Error> {
        data.points.push(Element { material: 0, positions: (0..data.positions.len() as u32).collect() });
        let mesh = self.add_mesh(data);
        self.set_shape(node, PendingShape { mesh, materials: SmallVec::new() })
    }

    pub(super) fn set_properties(&mut self, node: usize, properties: JsonMap) {
        if !properties.is_empty() {
            self.nodes[node].components.insert(Properties(properties.into()));
        }
    }

    /// `joints` are in the order in which the node's mesh numbers them.
    pub(super) fn set_skin(&mut self, node: usize, joints: &[Joint]) {
        self.nodes[node].components.insert(rigging::skin_of(joints));
    }

    /// Each list has one for each morph target of the node's mesh.
    pub(super) fn set_morphs(&mut self, node: usize, names: Vec<String>, weights: &[f64]) {
        if self.shapes[node].as_ref().is_none_or(|shape| self.mesh(shape.mesh).morph_targets.is_empty()) {
            return;
        }
        let mesh = weights.iter().copied().map(super::number::finite).collect();
        let mut details = GltfNode::default();
        details.name_targets(names);
        self.nodes[node].components.insert(details);
        self.nodes[node].components.insert(MorphWeights { mesh, node: Vec::new() });
    }

    /// A map with the image that `stated` names. `named_in` is the file that states it.
    pub(super) fn map(
        &mut self,
        slot: impl Into<Option<MapSlot>>,
        stated: &str,
        named_in: &Path,
        node: usize,
    ) -> TextureMap {
        let mention = Mention { file: named_in, line: None, node: Some(node) };
        let mut map = TextureMap::new(slot, stated, None);
        self.textures.attach(&mut map, mention, &mut self.problems);
        self.will_draw(&map, node);
        map
    }

    /// Has the map's image decoded at the end.
    pub(super) fn will_draw(&mut self, map: &TextureMap, node: usize) {
        self.textures.will_draw(map, Mention { file: self.source.path, line: None, node: Some(node) });
    }

    pub(super) fn malformed(&mut self, node: Option<usize>, message: impl Into<String>) {
        self.problems.note(ProblemKind::Malformed, self.source.path, node, message);
    }

    /// Reports something that the file has and the scene won't.
    pub(super) fn unsupported(&mut self, node: Option<usize>, message: impl Into<String>) {
        self.problems.note(ProblemKind::Unsupported, self.source.path, node, message);
    }

    /// FBX and COLLADA can't say whether a material uses a mesh's colours, which are often a mask for
    /// a game's shader. Under a material with a look of its own they become a further attribute.
    pub(super) fn set_unused_colors_aside(&mut self) {
        let has_own_look = |material: &Material| {
            let [red, green, blue] = material.color.srgb();
            material.color_map().is_some()
                || red.max(green).max(blue) - red.min(green).min(blue) > 0.02
                || red < 0.4
        };
        for PendingShape { mesh, materials } in self.shapes.iter().flatten() {
            let data = &mut self.meshes[mesh.0 as usize];
            let mut used = data.face_runs.iter().filter_map(|run| materials.get(run.material as usize));
            let is_black = || data.colors.iter().all(|color| color[..3] == [0.0; 3]);
            if !data.colors.is_empty() && (used.any(|material| has_own_look(material)) || is_black()) {
                let values = std::mem::take(&mut data.colors).into_flattened();
                let array = Array { width: 4, storage: Storage::FLOAT, values };
                data.attributes.push(Attribute { name: "_COLOR".into(), array });
            }
        }
    }

    /// `otherwise` says why a sound file has nothing to show.
    pub(super) fn finish(self, convention: Convention, otherwise: &str) -> Result<Model, Error> {
        self.finish_with_clips(convention, otherwise, |_, _| Ok(()))
    }

    /// `add_clips` gets the model once its meshes are in their poses.
    pub(super) fn finish_with_clips(
        mut self,
        convention: Convention,
        otherwise: &str,
        add_clips: impl FnOnce(&mut Model, &mut Problems) -> Result<(), Error>,
    ) -> Result<Model, Error> {
        let source = self.source;
        source.report_progress(0.8)?;
        let meshes: Vec<_> =
            self.meshes.into_par_iter().map(|data| source.mesh(data)).collect::<Result<_, _>>()?;
        for (node, shape) in self.nodes.iter_mut().zip(self.shapes) {
            node.shape =
                shape.map(|shape| Shape::new(meshes[shape.mesh.0 as usize].clone(), shape.materials));
        }
        let mut model = Model::of(self.nodes);
        model.share_assets(&mut SharedAssets::default());
        let worlds = model.world_transforms();
        if !worlds.iter().all(|world| world.to_cols_array().iter().all(|part| part.abs() < 1e30)) {
            return Err(source.invalid("its transforms multiply to numbers that are too large to use"));
        }
        if model.has::<Skin>() {
            for (index, node) in model.nodes.iter_mut().enumerate() {
                node.id = Some(rigging::id_of(index));
            }
        }
        model.pose_meshes();
        add_clips(&mut model, &mut self.problems)?;
        if !model.nodes.iter().any(super::is_worth_opening) {
            return Err(source.nothing_to_show(self.problems, otherwise));
        }
        model.files = self.textures.finish(source, &mut self.problems)?;
        model.problems = self.problems.into_list(source.path);
        for problem in &mut model.problems {
            problem.node = problem.node.filter(|&node| node < model.nodes.len());
        }
        Ok(Model { up: Some(convention.up), metres_per_unit: Some(convention.metres_per_unit), ..model })
    }
}
