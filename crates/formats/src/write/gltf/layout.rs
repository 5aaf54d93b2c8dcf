//! Decides what each node of the scene becomes in the file.
//!
//! glTF wants the joints of a skin under one root. If edits have left them none, the file's group stays or a
//! group is added. The group also stays if it has properties, or if shared meshes need it to be precise.
//!
//! Scenes can share only top-level nodes. So a shared node that has been grouped is left out of the other
//! scene, with a note.

use glam::DVec3;
use pluck_model::component::{Comments, Component, GltfFile, OtherScene};
use pluck_model::node_id::NodeId;
use rustc_hash::FxHashMap;

use super::placement::{self, NodePlacement};
use super::{instances, skins};
use crate::output::Job;
use crate::write::export::{Entry, Export};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// A node with this index.
    Node(usize),
    /// A group that stands for a file. Its children are roots.
    FileRoot,
    /// A hidden group whose children are the roots of another scene, or of none.
    OtherScene,
    /// One of the `EXT_mesh_gpu_instancing` instances of its parent.
    Instance,
}

/// Each list has an element for each entry.
pub(super) struct Layout<'a> {
    pub entries: &'a [Entry<'a>],
    pub roles: Vec<Role>,
    pub placements: Vec<NodePlacement>,
    /// Whether it is part of a glTF file.
    pub is_from_gltf: Vec<bool>,
    /// The entries that are the instances of an entry.
    pub instances: FxHashMap<usize, Vec<usize>>,
    /// The entry of each node that has an id, if any component could refer to one.
    pub places: FxHashMap<NodeId, usize>,
    /// What `CESIUM_RTC` adds to all positions.
    pub rtc_center: Option<DVec3>,
}

impl<'a> Layout<'a> {
    pub(super) fn of(export: &'a Export<'a>, job: &mut Job) -> Self {
        let entries = &export.entries[..];
        let mut is_from_gltf: Vec<bool> = Vec::with_capacity(entries.len());
        for entry in entries {
            let is_within_gltf = entry.parent.is_some_and(|parent| is_from_gltf[parent]);
            is_from_gltf.push(is_within_gltf || entry.node.components.has::<GltfFile>());
        }
        let role = |entry: &Entry| match entry.node.components.get::<OtherScene>() {
            Some(_) if entry.node.hidden && entry.shape.is_none() => Role::OtherScene,
            _ => Role::Node(0),
        };
        let mut layout = Self {
            entries,
            roles: entries.iter().map(role).collect(),
            placements: Vec::new(),
            is_from_gltf,
            instances: FxHashMap::default(),
            places: FxHashMap::default(),
            rtc_center: None,
        };
        if entries.iter().any(|entry| !entry.node.components.is_empty()) {
            layout.places =
                entries.iter().zip(0..).filter_map(|(entry, place)| Some((entry.node.id?, place))).collect();
        }
        for root in layout.dropped_roots(export) {
            layout.roles[root] = Role::FileRoot;
        }
        let has_rtc = entries[0].node.components.get::<GltfFile>().is_some_and(|file| file.has_rtc);
        if has_rtc && export.has_file_root() && layout.roles[0] == Role::FileRoot {
            layout.rtc_center = Some(entries[0].world.translation);
        }
        layout.placements = placement::of(&layout, job);
        if job.options.allows("EXT_mesh_gpu_instancing") {
            layout.instances = instances::find(&layout);
        }
        for &instance in layout.instances.values().flatten() {
            layout.roles[instance] = Role::Instance;
        }
        for (role, index) in layout.roles.iter_mut().filter(|role| matches!(role, Role::Node(_))).zip(0..) {
            *role = Role::Node(index);
        }
        layout
    }

    /// The groups that only stand for files. Those of several files stay, to keep the files apart,
    /// unless another scene shares their children and so needs them as roots.
    fn dropped_roots(&self, export: &Export) -> Vec<usize> {
        let mut roots: Vec<_> =
            (0..self.entries.len()).filter(|&entry| self.entries[entry].stands_for_a_file()).collect();
        if export.has_file_root() {
            roots.retain(|_| self.is_from_gltf[0] || !placement::root_gives_precision(self.entries));
        } else {
            let scenes = export.components::<OtherScene>();
            let shared = scenes.flat_map(|scene| &scene.shared).filter_map(|id| self.places.get(id));
            let (parents, is_alone): (Vec<_>, _) =
                (shared.filter_map(|&entry| self.entries[entry].parent).collect(), roots.len() == 1);
            roots.retain(|root| self.is_from_gltf[*root] && (is_alone || parents.contains(root)));
        }
        let needed_by_joints: Vec<_> = skins::common_roots(self).flatten().collect();
        let has_only_file_details = |root: usize| {
            self.entries[root].node.components.keys().all(|key| [GltfFile::KEY, Comments::KEY].contains(&key))
        };
        roots.retain(|&root| has_only_file_details(root) && !needed_by_joints.contains(&root));
        roots
    }

    /// The index of an entry's node.
    pub(super) fn node(&self, entry: usize) -> Option<usize> {
        if let Role::Node(index) = self.roles[entry] { Some(index) } else { None }
    }

    /// An entry, and then the entries that contain it in the file.
    pub(super) fn lineage(&self, entry: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(entry), |&entry| self.entries[entry].parent)
            .take_while(|&entry| self.node(entry).is_some())
    }

    /// The entry whose mesh an entry's node has: its own, or that of its instances.
    pub(super) fn mesh_owner(&self, entry: usize) -> &Entry<'a> {
        &self.entries[self.instances.get(&entry).map_or(entry, |instances| instances[0])]
    }
}
