//! The faults of many objects.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::asset::Mesh;
use crate::component::{FindingKind, Findings};
use crate::faults::{FaultKind, Faults};
use crate::finding::{Finding, Place};
use crate::findings::{open_finding, subject_of, with_ids, with_surroundings};
use crate::format::Progress;
use crate::geometry::Aabb;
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

pub const KINDS: [KindInfo; 6] = [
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
];

#[derive(Default)]
pub struct FaultReport {
    pub objects: Vec<Checked>,
    /// The indices of those that have a fault.
    pub faulty: Vec<usize>,
    pub watertight: usize,
}

pub struct Checked {
    pub id: NodeId,
    pub mesh: Arc<Mesh>,
    pub faults: Arc<Faults>,
    /// For each of [`KINDS`].
    pub counts: [usize; 6],
}

impl FaultReport {
    /// Meshes that `before` has are not checked again. `None` if the work was cancelled.
    pub fn of(objects: Objects, before: &Self, progress: &Progress) -> Option<Self> {
        let address = |mesh: &Arc<Mesh>| Arc::as_ptr(mesh).addr();
        let mut known: FxHashMap<_, _> =
            before.objects.iter().map(|object| (address(&object.mesh), object.faults.clone())).collect();
        let meshes = objects.meshes.iter().map(|placed| (address(&placed.mesh), &placed.mesh));
        let new: FxHashMap<_, _> = meshes.filter(|(address, _)| !known.contains_key(address)).collect();
        let (work, done) =
            (new.values().map(|mesh| mesh.primitive_count() as usize).sum::<usize>(), AtomicUsize::new(0));
        let found = new.into_par_iter().map(|(address, mesh)| {
            let goes_on = progress
                .advance_to(done.fetch_add(mesh.primitive_count() as usize, Relaxed) as f32 / work as f32);
            goes_on.then(|| (address, Arc::new(Faults::of(mesh))))
        });
        known.extend(found.collect::<Option<Vec<_>>>()?);

        let mut report = Self::default();
        for (id, placed) in objects.ids.into_iter().zip(objects.meshes) {
            let faults = known[&address(&placed.mesh)].clone();
            if !faults.list.is_empty() {
                report.faulty.push(report.objects.len());
            }
            report.watertight += usize::from(faults.is_watertight);
            report.objects.push(Checked {
                id,
                mesh: placed.mesh,
                counts: KINDS.map(|info| faults.count(info.kind)),
                faults,
            });
        }
        Some(report)
    }

    pub fn faulty_objects(&self) -> impl Iterator<Item = &Checked> {
        self.faulty.iter().map(|&index| &self.objects[index])
    }

    /// One for each faulty object that is still as it was checked. Its place is that of its first fault.
    pub fn findings(&self, scene: &Scene) -> Findings {
        let finding = |checked: &Checked| {
            let kinds: Vec<_> = KINDS
                .iter()
                .zip(checked.counts)
                .filter(|&(_, count)| count > 0)
                .map(|(info, _)| info.key)
                .collect();
            let title = format!("{}: {}", scene.name(checked.id), checked.text());
            let (first, placement) = (&checked.faults.list[0], scene.placement(checked.id));
            let point = placement.world.transform_point3(first.bounds.center());
            let place = Place::new(
                point,
                with_surroundings(placement.bounds, Aabb::EMPTY),
                placement.world.transform_vector3(first.normal),
            );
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

    /// Such as `3 holes, 20 flipped faces`.
    pub fn text(&self) -> String {
        let found = KINDS.iter().zip(self.counts).filter(|&(_, count)| count > 0);
        found.map(|(info, count)| counted(count, info.noun)).collect::<Vec<_>>().join(", ")
    }
}
