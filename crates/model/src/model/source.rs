//! What an import remembers of its file, so that a later version can be told from the user's edits.

use std::fs::{File, Metadata};
use std::hash::{BuildHasher, RandomState};
use std::io::Read;
use std::num::NonZeroU64;
use std::path::Path;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use glam::DAffine3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::fingerprint::{ComponentPrint, mesh_digests};
use super::material_print::MaterialPrint;
use super::{Convention, FileRead, Model, Node, SideFile};
use crate::component::{GltfFile, Properties};
use crate::geometry::Aabb;
use crate::lists::push_indexed;

/// An export's marks are looked for in this many bytes at its start.
const MARKED_HEAD: u64 = 1 << 18;

/// Ties a node to the item of a file that it was imported from.
#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    pub source: Arc<Source>,
    /// An index into [`Source::items`].
    pub item: u32,
}

impl Origin {
    /// The file, as it was when it was read.
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// The node's transform in the file.
    pub fn local(&self) -> DAffine3 {
        self.source.items[self.item as usize].local()
    }

    /// The transform from the node's parent to the world, in the file.
    pub fn parent_world(&self) -> DAffine3 {
        let items = &self.source.items;
        let above = std::iter::successors(items[self.item as usize].parent(), |&item| items[item].parent());
        above.fold(DAffine3::IDENTITY, |below, item| items[item].local() * below)
    }

    /// Whether the node stands for the whole file.
    pub fn is_root(&self) -> bool {
        self.item == 0
    }
}

/// One reading of a file. Importing or reloading the file again makes another.
pub struct Source {
    pub file: FileRead,
    /// Stands for the file in exports. It stays when a project and its sources are moved.
    pub key: u64,
    /// Tells this reading from others.
    pub reading: u64,
    /// Which readers the fingerprints are of. See [`Self::READERS`].
    pub readers: u32,
    /// The unit and the up axis that the items are in.
    pub convention: Option<Convention>,
    /// The file's nodes, in hierarchy order.
    pub items: Vec<Item>,
    pub materials: Vec<MaterialPrint>,
}

impl Source {
    /// Goes up when the readers return something else for the same file. A reload can then tell
    /// that from a change to the file.
    pub const READERS: u32 = 3;

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.file.path
    }

    /// The libraries, textures and buffers that it names.
    pub fn side_files(&self) -> impl Iterator<Item = &Path> {
        self.file.side_files.iter().map(|file| &*file.path)
    }

    /// The version now on disk, if it is worth reloading. If side files have changed, it stands
    /// for them too.
    ///
    /// `None` if the file is unchanged or missing, or is an export of a scene that held this source
    /// and so has the user's edits in it already.
    pub fn change(&self) -> Option<Stamp> {
        let now = Stamp::of(&self.file.path)?;
        let side_changes: Vec<_> = self.file.side_files.iter().filter_map(SideFile::change).collect();
        let is_changed = Some(now) != self.file.stamp || !side_changes.is_empty();
        (is_changed && !self.is_exported_over()).then(|| side_changes.into_iter().fold(now, Stamp::plus))
    }

    /// The text by which an export says that its scene held this source.
    pub fn mark(&self) -> String {
        format!("pluck:holds {:016x}", self.key)
    }

    /// The text by which an export states its length, so that a later edit that leaves its marks in
    /// place is still noticed. It is always equally long.
    pub fn length_mark(bytes: u64) -> String {
        format!("pluck:length {bytes:020}")
    }

    /// Whether the file has since been replaced by an export that bears both marks.
    pub fn is_exported_over(&self) -> bool {
        let Some(now) = Stamp::of(&self.file.path).filter(|&now| Some(now) != self.file.stamp) else {
            return false;
        };
        let mut head = Vec::new();
        File::open(&self.file.path).and_then(|file| file.take(MARKED_HEAD).read_to_end(&mut head)).is_ok()
            && [self.mark(), Self::length_mark(now.bytes)]
                .iter()
                .all(|mark| memchr::memmem::find(&head, mark.as_bytes()).is_some())
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.reading == other.reading
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Source({:?}, {} items)", self.file.path, self.items.len())
    }
}

/// One version of a file: its length and when it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    bytes: u64,
    seconds: u64,
    nanos: u32,
}

impl Stamp {
    /// The version that is at `path` now, unless no file is. An entry of an archive has the
    /// archive's.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.ancestors().find_map(|path| path.metadata().ok()).filter(Metadata::is_file)?;
        let written = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let written = written.unwrap_or_default();
        Some(Self { bytes: metadata.len(), seconds: written.as_secs(), nanos: written.subsec_nanos() })
    }

    /// One that changes when either does.
    fn plus(self, other: Self) -> Self {
        Self {
            bytes: self.bytes.wrapping_add(other.bytes),
            seconds: self.seconds.wrapping_add(other.seconds),
            nanos: self.nanos.wrapping_add(other.nanos),
        }
    }
}

/// A node as its file stated it.
#[derive(Clone)]
pub struct Item {
    pub name: Arc<str>,
    pub parent: Option<u32>,
    /// `None` for the identity, which most files give every node.
    pub moved: Option<Box<DAffine3>>,
    pub geometry: Option<Geometry>,
    /// For each material slot, an index into [`Source::materials`].
    pub materials: SmallVec<[u32; 4]>,
    pub components: Box<[ComponentPrint]>,
    /// A digest of its IFC GlobalId, which stays from one export to the next.
    pub identity: Option<NonZeroU64>,
}

impl Item {
    pub fn local(&self) -> DAffine3 {
        self.moved.as_deref().copied().unwrap_or(DAffine3::IDENTITY)
    }

    pub(super) fn parent(&self) -> Option<usize> {
        self.parent.map(|parent| parent as usize)
    }

    pub(super) fn digest(&self) -> Option<u64> {
        self.geometry.map(|geometry| geometry.digest)
    }
}

/// Enough of a mesh to know it again.
#[derive(Clone, Copy)]
pub struct Geometry {
    pub digest: u64,
    pub primitives: u32,
    /// In the mesh's own space.
    pub bounds: Aabb,
}

impl Model {
    /// Sets every node's origin to its place in the file from which this model was just read, so that
    /// it can be reloaded. Takes time in line with the size of the model, on all cores.
    pub fn remember_source(&mut self) {
        let file = self.files.0.pop().unwrap_or_default();
        let real_path = file.path.canonicalize().unwrap_or_else(|_| file.path.clone());
        let digests = mesh_digests(self.nodes.iter().flat_map(|node| &node.shape).map(|shape| &shape.mesh));
        let (mut materials, mut numbers) = (Vec::new(), FxHashMap::default());
        // A glTF file may be an export of Pluck's own, which the reload must tell by its geometry.
        let is_gltf = self.nodes.first().is_some_and(|root| root.components.has::<GltfFile>());
        let items = self.nodes.iter().map(|node| {
            let used = node.shape.iter().flat_map(|shape| &shape.materials).map(|material| {
                let add = || push_indexed(&mut materials, material.clone());
                *numbers.entry(Arc::as_ptr(material)).or_insert_with(add)
            });
            Item {
                name: node.name.clone(),
                parent: node.parent.map(|parent| parent as u32),
                moved: (node.local != DAffine3::IDENTITY).then(|| Box::new(node.local)),
                geometry: node.shape.as_ref().map(|shape| Geometry {
                    digest: digests[&Arc::as_ptr(&shape.mesh).addr()],
                    primitives: shape.mesh.primitive_count(),
                    bounds: shape.mesh.at_rest().bounds(),
                }),
                materials: used.collect(),
                components: ComponentPrint::of_all(&node.components),
                identity: node.identity().filter(|_| !is_gltf),
            }
        });
        let source = Arc::new(Source {
            items: items.collect(),
            materials: materials.par_iter().map(|material| MaterialPrint::of(material)).collect(),
            key: xxhash_rust::xxh3::xxh3_64(real_path.as_os_str().as_encoded_bytes()),
            reading: RandomState::new().hash_one(file.stamp),
            file,
            readers: Source::READERS,
            convention: self.convention(),
        });
        for (node, item) in self.nodes.iter_mut().zip(0..) {
            node.origin = Some(Origin { source: source.clone(), item });
        }
    }
}

impl Node {
    /// A digest of its IFC GlobalId.
    pub fn identity(&self) -> Option<NonZeroU64> {
        let id = self.components.get::<Properties>()?.text("GlobalId")?;
        NonZeroU64::new(xxhash_rust::xxh3::xxh3_64(id.as_bytes()))
    }
}
