//! The levels of each large mesh, and their buffers. All users of a mesh share them.

use std::ops::Range;
use std::sync::{Arc, Weak};

use pluck_model::asset::Mesh;
use rustc_hash::FxHashMap;

use super::builder::{self, Builder, Finished, Quality};
use super::cloud::Cloud;
use super::clusters::Cluster;
use crate::Gpu;
use crate::mirror::{Mirror, Page, pages};

/// Triangles of one material, in one of the pages.
pub(super) struct Run {
    pub page: u32,
    pub material_slot: u32,
    pub elements: Range<u32>,
}

pub(super) struct MeshLevels {
    /// Keeps the address, which is the key, from being reused.
    mesh: Weak<Mesh>,
    quality: Option<Quality>,
    /// Its surfaces are places in `surfaces`.
    pub root: Option<Cluster<usize>>,
    pub surfaces: Vec<Vec<Run>>,
    pub cloud: Option<Cloud>,
}

#[derive(Default)]
pub(super) struct Levels {
    pub pages: Vec<Option<Page>>,
    pub revision: u64,
    by_address: FxHashMap<usize, MeshLevels>,
    builder: Builder,
    /// How many of the mirror's objects have been seen, since which packing.
    known_objects: usize,
    packing: u64,
}

impl Levels {
    pub fn of(&self, mesh: &Arc<Mesh>) -> Option<&MeshLevels> {
        self.by_address.get(&Arc::as_ptr(mesh).addr())
    }

    pub fn sync(&mut self, gpu: &Gpu, mirror: &Mirror) {
        if std::mem::replace(&mut self.packing, mirror.packing) != mirror.packing {
            self.known_objects = 0;
        }
        let first_new = std::mem::replace(&mut self.known_objects, mirror.objects.len());
        if first_new < self.known_objects {
            self.by_address.retain(|_, levels| levels.mesh.strong_count() > 0);
            self.free_unused_pages();
            self.request(mirror.objects.iter_from(first_new).map(|object| object.packed_mesh()));
        }
        self.receive(gpu, None);
    }

    /// Starts on those of `meshes` that are new, the largest first.
    pub fn request<'a>(&mut self, meshes: impl Iterator<Item = &'a Arc<Mesh>>) {
        let mut new = Vec::new();
        for mesh in meshes.filter(|mesh| builder::has_levels(mesh)) {
            self.by_address.entry(Arc::as_ptr(mesh).addr()).or_insert_with(|| {
                new.push(mesh);
                let mesh = Arc::downgrade(mesh);
                MeshLevels { mesh, quality: None, root: None, surfaces: Vec::new(), cloud: None }
            });
        }
        new.sort_by_key(|mesh| std::cmp::Reverse(mesh.primitive_count()));
        for mesh in new {
            // The final levels of a huge mesh wait for its rough one, so as not to slow that down.
            let first = if builder::has_rough_level(mesh) { Quality::Rough } else { Quality::Final };
            self.builder.start(mesh, first);
        }
    }

    pub fn wait(&mut self, gpu: &Gpu, quality: Quality) {
        self.receive(gpu, Some(quality));
    }

    fn receive(&mut self, gpu: &Gpu, wait_for: Option<Quality>) {
        let (mut packed, mut owners) = (Vec::new(), Vec::new());
        while let Some(Finished { mesh, quality, root, cloud }) = self.builder.take(wait_for) {
            let address = mesh.as_ptr().addr();
            let (Some(mesh), Some(levels)) = (mesh.upgrade(), self.by_address.get_mut(&address)) else {
                continue;
            };
            if quality == Quality::Rough {
                self.builder.start(&mesh, Quality::Final);
            }
            levels.quality = Some(quality);
            levels.cloud = cloud;
            levels.surfaces = Vec::new();
            let mut set_aside = |surface| {
                packed.push((owners.len() as u32, surface));
                owners.push(Owner { address, quality, surface: levels.surfaces.len() });
                levels.surfaces.push(Vec::new());
                levels.surfaces.len() - 1
            };
            levels.root = root.map(|root| root.map(&mut set_aside));
            self.revision += 1;
        }
        if packed.is_empty() {
            return;
        }

        // A draft can do without levels that the device refuses, so that is no problem to report.
        for placed in pages::upload(gpu, &mut self.pages, &mut Vec::new(), &packed, |_, _| ()) {
            let Owner { address, quality, surface } = owners[placed.slot as usize];
            let levels = self.by_address.get_mut(&address).filter(|levels| levels.quality == Some(quality));
            let Some(levels) = levels else { continue };
            let run =
                Run { page: placed.page, material_slot: placed.part.material, elements: placed.elements };
            levels.surfaces[surface].push(run);
            levels.root.take_if(|_| self.pages[placed.page as usize].is_none());
        }
        self.free_unused_pages();
    }

    fn free_unused_pages(&mut self) {
        let mut is_used = vec![false; self.pages.len()];
        for run in self.by_address.values().flat_map(|levels| &levels.surfaces).flatten() {
            is_used[run.page as usize] = true;
        }
        for (page, is_used) in self.pages.iter_mut().zip(is_used) {
            page.take_if(|_| !is_used);
        }
    }
}

/// Whose surface is being uploaded.
#[derive(Clone, Copy)]
struct Owner {
    address: usize,
    quality: Quality,
    surface: usize,
}
