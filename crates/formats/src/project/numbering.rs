//! The numbers by which a project's records refer to its assets.

use std::sync::Arc;

use pluck_model::asset::{Image, Material, Mesh};
use pluck_model::model::Source;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::AssetId;

#[derive(Default)]
pub(super) struct Numbering {
    pub meshes: Numbered<Mesh>,
    pub materials: Numbered<Material>,
    pub images: Numbered<Image>,
    pub sources: Numbered<Source>,
}

impl Numbering {
    /// Goes on to the next file of an incremental project, which can refer to all assets so far.
    pub fn start_next_file(&mut self) {
        self.meshes.start_next_file();
        self.materials.start_next_file();
        self.images.start_next_file();
        self.sources.start_next_file();
    }
}

pub(super) trait Asset: Send + Sync {
    fn id(&self) -> AssetId;

    /// Tells the assets of one file apart. By default, what was shared is shared again, and no more.
    fn sharing_key(&self) -> u64 {
        std::ptr::from_ref(self).addr() as u64
    }
}

impl Asset for Mesh {
    fn id(&self) -> AssetId {
        AssetId::of_mesh(self)
    }
}

impl Asset for Material {
    fn id(&self) -> AssetId {
        AssetId::of_material(self)
    }
}

impl Asset for Image {
    fn id(&self) -> AssetId {
        AssetId::of_image(self)
    }
}

impl Asset for Source {
    fn id(&self) -> AssetId {
        AssetId(self.reading.into())
    }

    fn sharing_key(&self) -> u64 {
        self.reading
    }
}

/// Numbers assets of one type, in the order of first use.
pub(super) struct Numbered<T> {
    /// The assets that the current file must hold.
    pub new: Vec<Arc<T>>,
    by_key: FxHashMap<u64, u32>,
    in_earlier_files: FxHashMap<AssetId, u32>,
    /// The number of the first of `new`.
    first: u32,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self {
            new: Vec::new(),
            by_key: FxHashMap::default(),
            in_earlier_files: FxHashMap::default(),
            first: 0,
        }
    }
}

impl<T: Asset> Numbered<T> {
    pub fn number(&mut self, asset: &Arc<T>) -> u32 {
        *self.by_key.entry(asset.sharing_key()).or_insert_with(|| {
            // An ordinary project has no earlier files, and so takes no digests.
            if self.first > 0
                && let Some(&number) = self.in_earlier_files.get(&asset.id())
            {
                return number;
            }
            self.new.push(asset.clone());
            self.first + self.new.len() as u32 - 1
        })
    }

    fn start_next_file(&mut self) {
        let ids: Vec<_> = std::mem::take(&mut self.new).par_iter().map(|asset| asset.id()).collect();
        let count = ids.len() as u32;
        self.in_earlier_files.extend(ids.into_iter().zip(self.first..));
        self.first += count;
        self.by_key = FxHashMap::default();
    }
}
