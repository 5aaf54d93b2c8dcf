//! The slices of the last section that was asked for. Drawing, picking and snapping share them.

use std::sync::Arc;

use pluck_mesh::slice::Slice;
use pluck_model::camera::Cut;
use pluck_model::geometry::Frustum;
use pluck_model::sync::lock;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{IdSet, NodeId, Revision, Scene};

/// Where a section passes through a scene's visible objects.
#[derive(Clone, Debug)]
pub struct Slices {
    cut: Cut,
    revision: Revision,
    by_object: FxHashMap<NodeId, Vec<Slice>>,
}

impl Slices {
    /// Those of one object: one for each plane that passes through it.
    pub fn of(&self, object: NodeId) -> &[Slice] {
        self.by_object.get(&object).map_or(&[], Vec::as_slice)
    }

    /// The objects that are cut, in id order.
    pub fn objects(&self) -> Vec<NodeId> {
        let mut objects: Vec<_> = self.by_object.keys().copied().collect();
        objects.sort_unstable();
        objects
    }
}

impl Scene {
    /// Where `cut` passes through the visible objects. Asked again for the same cut, it slices only
    /// those that have changed since.
    pub fn slices(&self, cut: &Cut) -> Arc<Slices> {
        // Not locked while it works: a thread that waits for the pool may take on a job that asks too.
        let known = {
            let mut known = lock(&self.slices);
            match &*known {
                Some(slices) if slices.cut == *cut && slices.revision == self.revision() => {
                    return slices.clone();
                }
                _ => known.take().filter(|slices| slices.cut == *cut),
            }
        };
        let mut by_object = FxHashMap::default();
        let mut stale = Vec::new();
        if let Some((changed, known)) =
            known.and_then(|known| Some((self.changes_since(known.revision)?, known)))
        {
            let mut seen = IdSet::default();
            stale.extend(changed.iter().filter(|&&id| seen.insert(id)));
            by_object = Arc::unwrap_or_clone(known).by_object;
            stale.iter().for_each(|id| _ = by_object.remove(id));
        } else {
            self.octree.for_each_in(&Frustum::new(cut.planes()), |id, _| stale.push(id));
        }

        let (mut objects, planes) = (Vec::new(), cut.planes());
        self.for_objects(stale, |id, shape, placement| {
            let (middle, half) = (placement.bounds.center(), placement.bounds.size() * 0.500_001);
            let is_cut = planes.iter().any(|plane| plane.side(middle).abs() <= plane.normal.abs().dot(half));
            if placement.visible && is_cut {
                objects.push((id, shape.mesh.clone(), placement.world));
            }
        });
        let sliced = objects.into_par_iter().map(|(id, mesh, world)| (id, Slice::all_of(&mesh, &world, cut)));
        by_object.par_extend(sliced.filter(|(_, slices)| !slices.is_empty()));

        let slices = Arc::new(Slices { cut: *cut, revision: self.revision(), by_object });
        *lock(&self.slices) = Some(slices.clone());
        slices
    }
}
