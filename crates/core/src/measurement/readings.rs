//! Keeps the readings of a scene's measurements up to date.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use glam::DVec3;

use super::Reading;
use crate::camera::{Cut, View};
use crate::component::{Measurement, MeasurementKind};
use crate::measure::{PlacedMesh, closest_points};
use crate::pick::Picker;
use crate::scene::{NodeId, Revision, Scene};

/// A gap between up to this many primitives is found on the spot.
const QUICK: u32 = 5_000;

#[derive(Default)]
pub struct Readings {
    revision: Revision,
    entries: BTreeMap<NodeId, Entry>,
}

struct Entry {
    reading: Reading,
    /// Whether it and all that it is on are in view.
    is_visible: bool,
    gap: Option<Gap>,
}

#[derive(Clone)]
struct Gap {
    sides: Arc<[Vec<PlacedMesh>; 2]>,
    /// Of the sides' meshes and places.
    digest: u64,
}

pub struct FoundGap {
    digest: u64,
    points: Option<[DVec3; 2]>,
}

impl Readings {
    /// With every gap found, however long that takes.
    pub fn of(scene: &Scene) -> Self {
        let mut readings = Self::default();
        readings.refresh(scene);
        while let Some(search) = readings.next_search() {
            readings.accept(search());
        }
        readings
    }

    pub fn get(&self, id: NodeId) -> Option<&Reading> {
        Some(&self.entries.get(&id)?.reading)
    }

    pub fn all(&self) -> impl Iterator<Item = (NodeId, &Reading)> {
        self.entries.iter().map(|(&id, entry)| (id, &entry.reading))
    }

    /// Those that are neither hidden, nor on something hidden, nor cut away.
    pub fn shown(&self, cut: Option<Cut>) -> impl Iterator<Item = (NodeId, &Reading)> {
        self.all().filter(move |(id, reading)| self.entries[id].is_visible && !reading.is_cut_away(cut))
    }

    /// Those that are [shown](Self::shown), less those that are wholly behind something.
    pub fn seen<'a>(
        &'a self,
        scene: &'a Scene,
        view: &'a View,
    ) -> impl Iterator<Item = (NodeId, &'a Reading)> {
        let is_seen = |&point: &DVec3| {
            !Picker::new(scene, view).is_covered(point, |id| {
                !scene.shape(id).is_some_and(|shape| shape.materials.iter().all(|material| material.blends()))
            })
        };
        self.shown(view.cut())
            .filter(move |(_, reading)| reading.plane.is_some() || reading.probes().iter().any(is_seen))
    }

    /// Leaves a gap between large things pending.
    pub fn refresh(&mut self, scene: &Scene) {
        if std::mem::replace(&mut self.revision, scene.revision()) == scene.revision() {
            return;
        }
        let before = std::mem::take(&mut self.entries);
        // A measurement is of the parts where they belong, and would point at nothing while they are apart.
        let (is_assembled, scene) = (scene.explosion() == 0.0, scene.assembled());
        scene.for_components(|id, measurement: &Measurement, placement| {
            let mut nodes = measurement.anchors.iter().flat_map(|anchor| anchor.node);
            let is_visible = is_assembled
                && placement.visible
                && nodes.all(|node| scene.contains(node) && scene.placement(node).visible);
            let mut reading = Reading::new(measurement.kind, scene.anchor_points(id, measurement));
            reading.offset = placement.world.transform_vector3(measurement.offset);
            let plane = measurement.section.map(|cut| cut.transformed(&placement.world).planes()[0]);
            let mut reading = reading
                .constrained(plane, measurement.along.map(|way| placement.world.transform_vector3(way)));
            let gap = Gap::of(scene, measurement);
            let digest = gap.as_ref().map(|gap| gap.digest);
            match (&gap, before.get(&id).filter(|old| old.gap.as_ref().map(|gap| gap.digest) == digest)) {
                (None, _) => {}
                (_, Some(old)) => reading = Reading { offset: reading.offset, ..old.reading.clone() },
                (Some(gap), _) if gap.is_quick() => {
                    reading.points = gap.find().points.map_or(reading.points, Vec::from);
                    reading.feet.clone_from(&reading.points);
                }
                _ => reading.is_pending = true,
            }
            self.entries.insert(id, Entry { reading, is_visible, gap });
        });
    }

    /// The work of finding a pending gap, for [`Self::accept`].
    pub fn next_search(&self) -> Option<impl FnOnce() -> FoundGap + Send + use<>> {
        let gap = self.entries.values().find(|entry| entry.reading.is_pending)?.gap.clone()?;
        Some(move || gap.find())
    }

    pub fn accept(&mut self, FoundGap { digest, points }: FoundGap) {
        for Entry { reading, gap, .. } in self.entries.values_mut() {
            if gap.as_ref().is_some_and(|gap| gap.digest == digest) {
                reading.points = points.map_or(reading.points.clone(), Vec::from);
                reading.feet.clone_from(&reading.points);
                reading.is_pending = false;
            }
        }
    }
}

impl Gap {
    fn of(scene: &Scene, measurement: &Measurement) -> Option<Self> {
        let ([one, other], MeasurementKind::Gap) = (&measurement.anchors[..], measurement.kind) else {
            return None;
        };
        let nodes = [one.node?, other.node?];
        let sides = nodes
            .iter()
            .all(|&node| scene.contains(node))
            .then(|| nodes.map(|node| placed_meshes(scene, node)))?;
        let mut hasher = DefaultHasher::new();
        sides[0].len().hash(&mut hasher);
        for PlacedMesh { mesh, world } in sides.iter().flatten() {
            (Arc::as_ptr(mesh), world.to_cols_array().map(f64::to_bits)).hash(&mut hasher);
        }
        Some(Self { sides: Arc::new(sides), digest: hasher.finish() })
    }

    fn is_quick(&self) -> bool {
        self.sides.iter().flatten().map(|placed| placed.mesh.primitive_count()).fold(0, u32::saturating_add)
            <= QUICK
    }

    fn find(&self) -> FoundGap {
        FoundGap { digest: self.digest, points: closest_points(&self.sides[0], &self.sides[1]) }
    }
}

/// Those of a node and of all that it contains, as far as they count.
pub fn placed_meshes(scene: &Scene, node: NodeId) -> Vec<PlacedMesh> {
    let mut meshes = Vec::new();
    scene.for_objects(crate::objects::counted(scene, scene.subtrees(&[node])), |_, shape, placement| {
        meshes.push(PlacedMesh { mesh: shape.mesh.clone(), world: placement.world })
    });
    meshes
}
