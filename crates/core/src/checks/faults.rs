//! The faults of many objects.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::asset::Mesh;
use crate::component::{FindingKind, Findings};
use crate::faults::{FaultKind, Faults, LeastWall};
use crate::finding::{Finding, Place};
use crate::findings::{open_finding, subject_of, with_ids, with_surroundings};
use crate::format::Progress;
use crate::geometry::Aabb;
use crate::measure::PlacedMesh;
use crate::objects::Objects;
use crate::scene::{NodeId, Scene};
use crate::text::{counted, grouped};

pub struct KindInfo {
    pub kind: FaultKind,
    /// In JSON and CSV.
    pub key: &'static str,
    pub heading: &'static str,
    /// What is counted.
    pub noun: &'static str,
    pub hint: &'static str,
    /// sRGB, in the viewport.
    pub colour: [u8; 3],
}

pub const KINDS: [KindInfo; 8] = [
    KindInfo {
        kind: FaultKind::Hole,
        key: "holes",
        heading: "Holes",
        noun: "hole",
        hint: "Loops of edges that have only one face",
        colour: [255, 56, 64],
    },
    KindInfo {
        kind: FaultKind::Flipped,
        key: "flipped_faces",
        heading: "Flipped",
        noun: "flipped face",
        hint: "Faces that point into their solid",
        colour: [84, 150, 255],
    },
    KindInfo {
        kind: FaultKind::Duplicate,
        key: "duplicate_faces",
        heading: "Duplicate",
        noun: "duplicate face",
        hint: "Further faces on the same vertices",
        colour: [250, 226, 70],
    },
    KindInfo {
        kind: FaultKind::Degenerate,
        key: "degenerate_faces",
        heading: "Degenerate",
        noun: "degenerate face",
        hint: "Faces without area",
        colour: [70, 226, 226],
    },
    KindInfo {
        kind: FaultKind::NonManifold,
        key: "non_manifold_edges",
        heading: "Non-manifold",
        noun: "non-manifold edge",
        hint: "Edges that have more than two faces",
        colour: [186, 130, 255],
    },
    KindInfo {
        kind: FaultKind::Speck,
        key: "specks",
        heading: "Specks",
        noun: "speck",
        hint: "Tiny parts that touch nothing",
        colour: [110, 236, 110],
    },
    KindInfo {
        kind: FaultKind::Crossing,
        key: "crossing_faces",
        heading: "Crossing",
        noun: "crossing face",
        hint: "Faces that pass through another of the same mesh",
        colour: [255, 110, 200],
    },
    KindInfo {
        kind: FaultKind::Thin,
        key: "thin_faces",
        heading: "Thin",
        noun: "thin face",
        hint: "Faces of walls that are thinner than the size that you set",
        colour: [255, 255, 255],
    },
];

#[derive(Default)]
pub struct FaultReport {
    pub objects: Vec<Checked>,
    /// The indices of those that have a fault.
    pub faulty: Vec<usize>,
    pub watertight: usize,
}

/// All that a mesh's faults depend on: its address, the least wall, and how it is stretched if there is one.
type CheckKey = (usize, Option<(u64, [u32; 9])>);

pub struct Checked {
    pub id: NodeId,
    pub mesh: Arc<Mesh>,
    pub faults: Arc<Faults>,
    key: CheckKey,
    /// For each of [`KINDS`].
    pub counts: [usize; 8],
}

impl FaultReport {
    /// Meshes that `before` has are not checked again. `None` if the work was cancelled.
    pub fn of(objects: Objects, least_wall: Option<f64>, before: &Self, progress: &Progress) -> Option<Self> {
        let key_of = |placed: &PlacedMesh| -> CheckKey {
            let stretch = (placed.world.matrix3.transpose() * placed.world.matrix3).as_mat3().to_cols_array();
            let wall = least_wall.map(|wall| (wall.to_bits(), stretch.map(f32::to_bits)));
            (Arc::as_ptr(&placed.mesh).addr(), wall)
        };
        let mut known: FxHashMap<_, _> =
            before.objects.iter().map(|object| (object.key, object.faults.clone())).collect();
        let meshes = objects.meshes.iter().map(|placed| (key_of(placed), placed));
        let new: FxHashMap<_, _> = meshes.filter(|(key, _)| !known.contains_key(key)).collect();
        let size = |placed: &PlacedMesh| placed.mesh.primitive_count() as usize;
        let (work, done) = (new.values().map(|placed| size(placed)).sum::<usize>(), AtomicUsize::new(0));
        let found = new.into_par_iter().map(|(key, placed)| {
            let least = least_wall.map(|thickness| LeastWall { thickness, world: placed.world });
            let goes_on = progress.advance_to(done.fetch_add(size(placed), Relaxed) as f32 / work as f32);
            let faults = goes_on.then(|| Faults::of(&placed.mesh, least, &|| !progress.is_cancelled()))?;
            (!progress.is_cancelled()).then(|| (key, Arc::new(faults)))
        });
        known.extend(found.collect::<Option<Vec<_>>>()?);

        let mut report = Self::default();
        for (id, placed) in objects.ids.into_iter().zip(objects.meshes) {
            let key = key_of(&placed);
            let faults = known[&key].clone();
            if !faults.list.is_empty() {
                report.faulty.push(report.objects.len());
            }
            report.watertight += usize::from(faults.is_watertight);
            let counts = KINDS.map(|info| faults.count(info.kind));
            report.objects.push(Checked { id, mesh: placed.mesh, counts, key, faults });
        }
        Some(report)
    }

    pub fn faulty_objects(&self) -> impl Iterator<Item = &Checked> {
        self.faulty.iter().map(|&index| &self.objects[index])
    }

    /// One for each faulty object that is still as it was checked. Its place is that of its first fault.
    pub fn findings(&self, scene: &Scene) -> Findings {
        let finding = |checked: &Checked| {
            let kinds: Vec<_> = checked.found().map(|(info, _)| info.key).collect();
            let title = format!("{}: {}", scene.name(checked.id), checked.text());
            let (first, placement) = (&checked.faults.list[0], scene.placement(checked.id));
            let point = placement.world.transform_point3(first.bounds.center());
            let facing = placement.world.transform_vector3(first.normal);
            let place = Place::new(point, with_surroundings(placement.bounds, Aabb::EMPTY), facing);
            Finding { place: Some(place), ..open_finding(title, &kinds, vec![subject_of(scene, checked.id)]) }
        };
        let findings =
            self.faulty_objects().filter(|checked| checked.is_current(scene)).map(finding).collect();
        let kind = FindingKind::Fault;
        Findings { kind, summary: self.summary(), list: with_ids(kind, findings), ..Findings::default() }
    }

    pub fn summary(&self) -> String {
        let all = counted(self.objects.len(), "object");
        let watertight = grouped(self.watertight);
        match self.faulty.len() {
            0 => format!("No faults in {all}; {watertight} watertight"),
            faulty => format!("Faults in {} of {all}; {watertight} watertight", grouped(faulty)),
        }
    }
}

impl Checked {
    /// Whether the object still has the mesh that was checked.
    pub fn is_current(&self, scene: &Scene) -> bool {
        scene.contains(self.id)
            && scene.shape(self.id).is_some_and(|shape| Arc::ptr_eq(&shape.mesh, &self.mesh))
    }

    /// The kinds of fault that it has, with their counts.
    fn found(&self) -> impl Iterator<Item = (&'static KindInfo, usize)> {
        KINDS.iter().zip(self.counts).filter(|&(_, count)| count > 0)
    }

    /// Such as `3 holes, 20 flipped faces`.
    pub fn text(&self) -> String {
        self.found().map(|(info, count)| counted(count, info.noun)).collect::<Vec<_>>().join(", ")
    }
}
