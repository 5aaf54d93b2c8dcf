//! Levels of detail, for drafts of a scene that is too heavy to draw at the pace of a drag.
//!
//! | What | Is drawn as | Made by |
//! |---|---|---|
//! | An object of a few pixels | A box in its mean colour | [`stand_ins`] |
//! | A large mesh | Clusters, simplified as far as their distance allows | [`clusters`] |
//! | Its loose parts that are too small for that | Boxes | [`parts`] |
//! | A large cloud | As many of its points as its pixels can show | [`cloud`] |
//!
//! [`select`] finds the least error that fits a budget of primitives. Boxes and clouds are [`splat`]ted
//! on the CPU, which takes a tenth of what a software adapter would, and can skip what is covered.
//!
//! Levels are built when a draft first needs them, and are not kept between runs. Until one has come, its
//! mesh is drawn in full. Lines are never simplified. A box looks solid even if it stands for glass, and a
//! section takes or leaves all of it.

mod builder;
mod cloud;
mod clusters;
mod collapse;
mod colors;
mod levels;
mod parts;
mod projector;
mod select;
mod simplifier;
mod spatial;
mod splat;
mod stand_ins;

pub(crate) use splat::Splats;

use levels::Levels;
use pluck_scene::scene::Scene;
use stand_ins::StandIns;

use super::{Mirror, Page};
use crate::Gpu;

/// It costs nothing until it is first brought up to date.
#[derive(Default)]
pub(crate) struct Lod {
    stand_ins: StandIns,
    levels: Levels,
}

impl Lod {
    /// Starts on the levels of the scene's largest meshes. The mirror need not have them yet.
    pub fn start_early(&mut self, scene: &Scene) {
        let objects = scene.octree().objects().map(|(id, _)| id);
        let mut meshes = Vec::new();
        scene.for_objects(objects, |_, shape, _| {
            meshes.extend(builder::has_rough_level(&shape.mesh).then(|| shape.mesh.clone()))
        });
        self.levels.request(meshes.iter());
    }

    /// Follows the mirror's edits, and uploads the levels that have been built.
    pub fn sync(&mut self, gpu: &Gpu, mirror: &mut Mirror) {
        self.stand_ins.sync(mirror);
        self.levels.sync(gpu, mirror);
    }

    /// Blocks until each mesh has a level to draw, be it a rough one.
    pub fn wait_for_rough_levels(&mut self, gpu: &Gpu) {
        self.levels.wait(gpu, builder::Quality::Rough);
    }

    /// Blocks until nothing more is being built.
    pub fn wait_for_all_levels(&mut self, gpu: &Gpu) {
        self.levels.wait(gpu, builder::Quality::Final);
    }

    /// Changes whenever new levels have come.
    pub fn revision(&self) -> u64 {
        self.levels.revision
    }

    pub fn page(&self, index: u32) -> Option<&Page> {
        self.levels.pages[index as usize].as_ref()
    }
}
