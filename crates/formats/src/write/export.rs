//! The part of a model that an export holds.

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use pluck_model::asset::{Material, MeshData, Shape, distinct};
use pluck_model::component::{Animation, Component, GltfFile, Skin};
use pluck_model::geometry::Aabb;
use pluck_model::model::{Model, Node, Source};
use pluck_model::node_id::IdSet;

use crate::output::Job;
use crate::{ErrorKind, READ_ENDINGS};

const NOTHING_VISIBLE: &str = "there is no visible geometry to export";
/// See [`Source::change`], which only looks at the start of a file.
const MAX_MARKS: usize = 7_000;

pub(super) struct Export<'a> {
    /// In hierarchy order.
    pub entries: Vec<Entry<'a>>,
    source_marks: Vec<String>,
}

pub(super) struct Entry<'a> {
    pub node: &'a Node,
    /// The node's own, unless it is hidden and is only here for its joints.
    pub shape: Option<&'a Shape>,
    /// An index into the entries.
    pub parent: Option<usize>,
    /// The number of ancestors.
    pub depth: usize,
    pub world: DAffine3,
}

/// For each node, whether it shows, or is hidden in a way that glTF can state.
fn kept_in_gltf(model: &Model) -> Vec<bool> {
    let mut kept: Vec<bool> = Vec::with_capacity(model.nodes.len());
    for node in &model.nodes {
        let is_left_out = node.hidden && !node.components.is_hidden_by_file();
        kept.push(!is_left_out && node.parent.is_none_or(|parent| kept[parent]));
    }
    kept
}

/// How many objects an export leaves out because they are hidden.
pub(super) fn count_hidden(model: &Model, is_gltf: bool) -> usize {
    let left_out = if is_gltf {
        kept_in_gltf(model).into_iter().map(|kept| !kept).collect()
    } else {
        model.inherited_hidden()
    };
    model.nodes.iter().zip(left_out).filter(|(node, is_out)| *is_out && node.shape.is_some()).count()
}

impl<'a> Export<'a> {
    pub(super) fn of_visible(model: &'a Model, job: &Job) -> io::Result<Self> {
        let shown: Vec<_> = model.inherited_hidden().into_iter().map(|hidden| !hidden).collect();
        let export = Self::of(model, &shown, &shown, job)?;
        if export.shapes().next().is_none() {
            return Err(job.refusal(ErrorKind::Invalid, NOTHING_VISIBLE));
        }
        Ok(export)
    }

    /// With what glTF can state as hidden, and with the joints of all skins.
    pub(super) fn for_gltf(model: &'a Model, job: &Job) -> io::Result<Self> {
        let whole = kept_in_gltf(model);
        let kept = model.nodes.iter().zip(&whole).filter(|&(_, &whole)| whole);
        let skins = kept.filter_map(|(node, _)| node.components.get::<Skin>());
        let joints: IdSet = skins.flat_map(Skin::joints).copied().collect();
        let mut needed = whole.clone();
        for (index, node) in model.nodes.iter().enumerate().rev() {
            needed[index] |= node.id.is_some_and(|id| joints.contains(id));
            if let Some(parent) = node.parent {
                needed[parent] |= needed[index];
            }
        }
        let export = Self::of(model, &needed, &whole, job)?;
        let has_a_direction = export.entries.iter().any(|entry| entry.node.components.has_a_direction());
        if export.shapes().next().is_none() && !has_a_direction && !export.has::<Animation>() {
            return Err(job.refusal(ErrorKind::Invalid, NOTHING_VISIBLE));
        }
        Ok(export)
    }

    /// Each list has an answer for each node.
    fn of(model: &'a Model, is_needed: &[bool], has_shape: &[bool], job: &Job) -> io::Result<Self> {
        let worlds = model.world_transforms();
        let mut places = vec![0; model.nodes.len()];
        let mut entries: Vec<Entry> = Vec::new();
        for (index, node) in model.nodes.iter().enumerate().filter(|&(index, _)| is_needed[index]) {
            let parent = node.parent.map(|parent| places[parent]);
            let depth = parent.map_or(0, |parent: usize| entries[parent].depth + 1);
            places[index] = entries.len();
            let shape = node.shape.as_ref().filter(|_| has_shape[index]);
            entries.push(Entry { node, shape, parent, depth, world: worlds[index] });
        }
        if let Some(entry) = entries.iter().find(|entry| !entry.is_in_range()) {
            let message =
                format!("{} lies more than {:e} from the origin", entry.node.name, MeshData::MAX_COORDINATE);
            return Err(job.refusal(ErrorKind::TooLarge, message));
        }
        let marks: BTreeSet<_> = model.sources().into_iter().map(|source| source.mark()).collect();
        Ok(Self { entries, source_marks: marks.into_iter().take(MAX_MARKS).collect() })
    }

    /// What a file of `length` bytes says at its start, so that it is never reloaded on top of the
    /// edits that it holds. The length doesn't change how much room they take.
    pub(super) fn marks(&self, length: u64) -> Vec<String> {
        let length = (!self.source_marks.is_empty()).then(|| Source::length_mark(length));
        length.into_iter().chain(self.source_marks.iter().cloned()).collect()
    }

    /// Whether everything is in one group that only stands for a file. Written out, it would gain
    /// another such group round it with each export and import.
    pub(super) fn has_file_root(&self) -> bool {
        self.entries[0].stands_for_a_file() && self.entries[1..].iter().all(|entry| entry.parent.is_some())
    }

    pub(super) fn shapes(&self) -> impl Iterator<Item = &'a Shape> {
        self.entries.iter().filter_map(|entry| entry.shape)
    }

    pub(super) fn components<C: Component>(&self) -> impl Iterator<Item = &'a C> {
        self.entries.iter().filter_map(|entry| entry.node.components.get())
    }

    pub(super) fn has<C: Component>(&self) -> bool {
        self.components::<C>().next().is_some()
    }

    /// For each entry, the box round all that it holds. `bounds_of` gives that of one shape in the world.
    pub(super) fn content_bounds(
        entries: &[Entry],
        bounds_of: impl Fn(&Shape, &DAffine3) -> Aabb,
    ) -> Vec<Aabb> {
        let mut contents = vec![Aabb::EMPTY; entries.len()];
        for (index, entry) in entries.iter().enumerate().rev() {
            if let Some(shape) = entry.shape {
                contents[index] = contents[index].union(bounds_of(shape, &entry.world));
            }
            if let Some(parent) = entry.parent {
                contents[parent] = contents[parent].union(contents[index]);
            }
        }
        contents
    }

    /// The distinct glTF files that the nodes came from.
    pub(super) fn gltf_files(&self) -> Vec<&'a GltfFile> {
        let mut files: Vec<&GltfFile> = Vec::new();
        for file in self.components::<GltfFile>() {
            if !files.iter().rev().any(|&known| std::ptr::eq(known, file) || known == file) {
                files.push(file);
            }
        }
        files
    }

    /// The distinct materials that something uses, in the order of first use.
    pub(super) fn materials(&self) -> Vec<&'a Arc<Material>> {
        let used = |shape: &'a Shape| shape.mesh.parts().iter().map(|part| shape.material(part.material));
        distinct(self.shapes().flat_map(used)).collect()
    }
}

impl Entry<'_> {
    pub(super) fn stands_for_a_file(&self) -> bool {
        let ending = || self.node.name.rsplit_once('.').map_or("", |(_, ending)| ending);
        self.parent.is_none()
            && self.node.shape.is_none()
            // Readers name the root of a model after its file.
            && READ_ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(ending()))
    }

    fn is_in_range(&self) -> bool {
        let Some(shape) = self.shape else { return self.world.is_finite() };
        let corners = shape.mesh.bounds().corners().map(|corner| self.world.transform_point3(corner));
        corners.iter().all(|corner| corner.abs().cmple(DVec3::splat(MeshData::MAX_COORDINATE)).all())
    }
}
