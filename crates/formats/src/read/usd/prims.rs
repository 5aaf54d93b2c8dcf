//! Walks the stage, and makes a node of each prim that shows something.
//!
//! Without a clip, the scene is as at the stage's start time. In a file from Blender, a transform that holds
//! one mesh becomes one object.

use std::cell::RefCell;
use std::ops::Range;

use glam::DAffine3;
use openusd::sdf::Path;
use openusd::usd::{Stage, TimeCode};
use pluck_model::geometry::inverse_of;
use pluck_model::json::JsonMap;
use pluck_model::model::Convention;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use super::bindings::Bindings;
use super::materials::Materials;
use super::meshes::{self, AddedMesh, MeshKey};
use super::motion::{self, Movers, Role};
use super::prim_at::PrimAt;
use super::prototype::Prototype;
use super::resolver::Layers;
use super::transform::Transform;
use super::values;
use super::{instancer, lights_and_cameras, skinning};
use crate::Error;
use crate::read::builder::{ModelBuilder, ROOT};
use crate::read::limits::MAX_NESTING;

/// Which of an asset's two versions is drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Render,
    Proxy,
}

/// What a prim has from its ancestors.
#[derive(Clone, Default)]
pub(super) struct Inherited {
    pub bindings: Bindings,
    /// The nearest prim with a display colour.
    pub colored_by: Option<Path>,
    /// The nearest prim that is bound to joints.
    pub skinned_by: Option<Path>,
}

impl Inherited {
    /// What is inherited, together with what `prim` adds.
    fn at(&self, prim: &PrimAt) -> Self {
        let mut own = self.clone();
        own.bindings.add(prim);
        if prim.has(meshes::DISPLAY_COLOR) {
            own.colored_by = Some(prim.path().clone());
        }
        if prim.has(skinning::JOINT_INDICES) {
            own.skinned_by = Some(prim.path().clone());
        }
        own
    }
}

/// A prototype, and what its instance hands down.
#[derive(PartialEq, Eq, Hash)]
struct InstanceKey {
    prototype: Prototype,
    /// The bound material, and whether it wins over bindings within the prototype.
    material: Option<(Path, bool)>,
    colored_by: Option<Path>,
    skinned_by: Option<Path>,
}

/// Nodes that further instances copy.
#[derive(Clone)]
pub(super) struct Subtree {
    pub parent: usize,
    pub nodes: Range<usize>,
}

pub(super) struct StageReader<'a> {
    pub builder: ModelBuilder<'a>,
    pub materials: Materials,
    pub meshes: FxHashMap<MeshKey, Option<AddedMesh>>,
    pub movers: Movers,
    top: PrimAt,
    layers: &'a RefCell<Layers>,
    convention: Convention,
    purpose: Purpose,
    instances: FxHashMap<InstanceKey, Subtree>,
    /// The prims that are being added.
    ancestors: FxHashSet<Path>,
    object_count: usize,
    has_skipped_proxies: bool,
}

impl<'a> StageReader<'a> {
    pub(super) fn new(
        stage: &Stage,
        builder: ModelBuilder<'a>,
        layers: &'a RefCell<Layers>,
        time: TimeCode,
        convention: Convention,
        purpose: Purpose,
    ) -> Self {
        Self {
            builder,
            materials: Materials::default(),
            meshes: FxHashMap::default(),
            movers: Movers::default(),
            top: PrimAt::top_of(stage, time),
            layers,
            convention,
            purpose,
            instances: FxHashMap::default(),
            ancestors: FxHashSet::default(),
            object_count: 0,
            has_skipped_proxies: false,
        }
    }

    pub(super) fn add_stage(&mut self) -> Result<(), Error> {
        self.add_children(&self.top.clone(), ROOT, &Inherited::default())
    }

    pub(super) fn has_only_proxies(&self) -> bool {
        self.has_skipped_proxies && self.object_count == 0
    }

    fn add_children(&mut self, prim: &PrimAt, node: usize, inherited: &Inherited) -> Result<(), Error> {
        let (objects_before, mut has_proxy) = (self.object_count, false);
        for child in prim.children() {
            if !child.is_defined() {
                continue;
            }
            match child.text("purpose").as_deref() {
                Some("guide") => self.builder.unsupported(None, "guides are left out"),
                Some("proxy") if self.purpose == Purpose::Render => has_proxy = true,
                _ => self.add_prim(&child, node, inherited)?,
            }
        }
        self.has_skipped_proxies |= has_proxy;
        if has_proxy && self.object_count == objects_before {
            self.builder.unsupported(None, "a proxy that has no render geometry beside it is left out");
        }
        Ok(())
    }

    pub(super) fn add_prim(
        &mut self,
        prim: &PrimAt,
        parent: usize,
        inherited: &Inherited,
    ) -> Result<(), Error> {
        self.layers.borrow_mut().count_bytes(self.builder.source);
        let (kind, path) = (prim.kind(), prim.path());
        let is_part_of_another = ["Material", "Shader", "NodeGraph", "GeomSubset"].contains(&&*kind);
        if is_part_of_another || !prim.is_active() {
            return Ok(());
        }
        if self.ancestors.len() >= MAX_NESTING {
            return Err(self.builder.source.past_limit(MAX_NESTING, "levels of prims"));
        }
        if !self.ancestors.insert(path.clone()) {
            self.builder
                .malformed(Some(parent), "a point instancer instances itself; that instance is left out");
            return Ok(());
        }

        let inherited = &inherited.at(prim);
        let local = self.local_transform(prim, &kind, parent);
        let node = self.builder.add_node(prim.name(), parent, local)?;
        self.builder.nodes[node].hidden = prim.says("visibility", "invisible");
        let properties = self.properties(prim);
        self.builder.set_properties(node, properties);
        let names = prim.property_names();
        if kind != "SkelAnimation"
            && names.iter().any(|name| motion::is_kept(&kind, name) && prim.is_animated(name))
        {
            self.movers.add(node, prim, Role::Animated(kind.as_str().into()));
        }
        if kind == "Skeleton" {
            let skeleton = skinning::Skeleton::add(prim, node, &mut self.builder)?;
            self.movers.add(node, prim, Role::Skeleton(skeleton.into()));
        }
        if let Some(shape) = meshes::shape_of(prim, &kind, inherited, node, self) {
            self.builder.set_shape(node, shape)?;
            self.object_count += 1;
        }
        lights_and_cameras::attach(prim, &kind, self.convention, node, &mut self.builder);
        self.report_losses(prim, &kind, node);
        if kind == "PointInstancer" {
            // Its children are its prototypes, which show only at its points.
            instancer::add_instances(prim, node, inherited, self)?;
        } else {
            self.add_contents(prim, node, inherited)?;
        }
        // Blender writes an object as a transform round a prim that is named after its mesh.
        let is_blenders = names
            .iter()
            .any(|name| name.ends_with("blender:object_name") || name.ends_with("blenderName:object"));
        if is_blenders
            && !self.movers.has_animated_after(node)
            && prim.composed().is_none_or(|prim| !prim.is_instance().unwrap_or(true))
        {
            self.builder.take_over_only_child(node);
            self.movers.follow_merge(self.builder.nodes.len());
        }
        self.drop_if_empty(node);
        self.ancestors.remove(path);
        Ok(())
    }

    pub(super) fn drop_if_empty(&mut self, node: usize) {
        self.builder.drop_if_empty(node);
        self.movers.truncate(self.builder.nodes.len());
    }

    /// The instances of one prototype are composed once.
    fn add_contents(&mut self, prim: &PrimAt, node: usize, inherited: &Inherited) -> Result<(), Error> {
        let Inherited { bindings, colored_by, skinned_by } = inherited;
        let prototype = prim.composed().filter(|_| !bindings.has_collections()).and_then(Prototype::of);
        let key = prototype.map(|prototype| InstanceKey {
            prototype,
            material: bindings
                .material_of(prim.path())
                .map(|binding| (binding.material.clone(), binding.is_strong)),
            colored_by: colored_by.clone(),
            skinned_by: skinned_by.clone(),
        });
        if let Some(first) = key.as_ref().and_then(|key| self.instances.get(key)) {
            return self.copy(&first.clone(), node);
        }
        self.add_children(prim, node, inherited)?;
        let subtree = Subtree { parent: node, nodes: node + 1..self.builder.nodes.len() };
        self.instances.extend(key.map(|key| (key, subtree)));
        Ok(())
    }

    pub(super) fn copy(&mut self, subtree: &Subtree, parent: usize) -> Result<(), Error> {
        let first_copy = self.builder.nodes.len();
        for original in subtree.nodes.clone() {
            let above = self.builder.nodes[original].parent.filter(|&above| above != subtree.parent);
            self.builder.copy_node(
                original,
                above.map_or(parent, |above| above - subtree.nodes.start + first_copy),
            )?;
        }
        self.movers.copy(&subtree.nodes, first_copy - subtree.nodes.start);
        self.object_count += subtree.nodes.len();
        Ok(())
    }

    fn local_transform(&mut self, prim: &PrimAt, kind: &str, parent: usize) -> DAffine3 {
        let Some(Transform { matrix: local, ignores_parents }) = Transform::of(prim, kind) else {
            self.builder.malformed(Some(self.builder.nodes.len()), "a transform is faulty; it is ignored");
            return DAffine3::IDENTITY;
        };
        if !ignores_parents {
            return local;
        }
        let lineage = std::iter::successors(Some(parent), |&node| self.builder.nodes[node].parent);
        let world = lineage.fold(DAffine3::IDENTITY, |below, node| self.builder.nodes[node].local * below);
        inverse_of(&world).map_or(local, |from_world| from_world * local)
    }

    /// Its custom data, and its custom attributes.
    fn properties(&mut self, prim: &PrimAt) -> JsonMap {
        let data = prim.custom_data().and_then(|data| values::as_json(&data, 0));
        let mut properties = if let Some(Json::Object(members)) = data { members } else { JsonMap::new() };
        let is_own = |name: &&String| !name.starts_with("xformOp") && !name.starts_with("primvars:");
        let is_custom = |name: &&String| prim.is_custom(name);
        for name in prim.property_names().iter().filter(is_own).filter(is_custom) {
            let Some(value) = prim.value(name) else { continue };
            let plain_name = name.strip_prefix("userProperties:").unwrap_or(name);
            match values::as_json(&value, 0) {
                Some(json) => _ = properties.insert(plain_name.to_owned(), json),
                None => self.builder.unsupported(None, "custom attributes with long arrays are left out"),
            }
        }
        properties
    }

    fn report_losses(&mut self, prim: &PrimAt, kind: &str, node: usize) {
        let names = prim.property_names().iter();
        for name in names.filter(|name| !motion::is_kept(kind, name) && prim.is_animated(name)) {
            let message = format!("the animation of {name:.100} is left out; it stays as it starts");
            self.builder.unsupported(None, message);
        }
        let chosen = prim.composed().and_then(|prim| prim.variant_sets().get_all_variant_selections().ok());
        if chosen.is_some_and(|chosen| !chosen.is_empty()) {
            self.builder.unsupported(None, "variants that are not selected are left out");
        }
        if matches!(kind, "NurbsPatch" | "Volume" | "TetMesh" | "GenerativeProcedural" | "SpatialAudio") {
            self.builder.unsupported(Some(node), format!("prims of the type {kind} are left out"));
        }
    }
}
