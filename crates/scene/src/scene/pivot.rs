//! The point about which a node turns, and its transform as people edit it.

use glam::DVec3;
use pluck_model::component::{Piece, Pivot, ScaleSigns};
use pluck_model::geometry::{Aabb, Trs, inverse_of};

use super::{NodeId, Scene};

/// These formats give objects no transforms, so an object's origin is merely that of its file.
const WITHOUT_TRANSFORMS: [&str; 5] = ["obj", "stl", "ply", "las", "laz"];

impl Scene {
    /// The point in a node's own space about which it turns: its [`Pivot`]; else its origin, if its
    /// file has put that at or near it, or if it holds no geometry; else the centre of that geometry.
    pub fn pivot(&self, id: NodeId) -> DVec3 {
        if let Some(pivot) = self.component::<Pivot>(id) {
            return pivot.0;
        }
        let bounds = self.local_bounds(id);
        if self.has_pivot_from_file(id, &bounds) { DVec3::ZERO } else { bounds.center() }
    }

    /// Whether the node's pivot was chosen, here or in its file, and is not merely its centre.
    pub fn has_own_pivot(&self, id: NodeId) -> bool {
        self.has::<Pivot>(id) || self.has_pivot_from_file(id, &self.local_bounds(id))
    }

    /// The node's position, rotation and scale in its parent's space.
    pub fn trs(&self, id: NodeId) -> Trs {
        let signs = self.component::<ScaleSigns>(id).map(|signs| signs.signs());
        Trs::with_signs(&self.local(id), self.pivot(id), signs)
    }

    /// An exporter that bakes transforms leaves every origin at the scene's, far from most objects.
    fn has_pivot_from_file(&self, id: NodeId, bounds: &Aabb) -> bool {
        let has_transforms = |ending: &std::ffi::OsStr| {
            !WITHOUT_TRANSFORMS.iter().any(|plain| ending.eq_ignore_ascii_case(plain))
        };
        let is_stated = || {
            self.origin(id)
                .is_some_and(|origin| origin.source().path().extension().is_some_and(has_transforms))
        };
        self.has::<Piece>(id) || (bounds.is_near(DVec3::ZERO) && is_stated())
    }

    /// The box round a node and all that it contains, in the node's own space.
    fn local_bounds(&self, id: NodeId) -> Aabb {
        let mut bounds = self.shape(id).map_or(Aabb::EMPTY, |shape| shape.mesh.bounds());
        let children = self.children(Some(id));
        if !children.is_empty()
            && let Some(local_from_world) = inverse_of(&self.placement(id).world)
        {
            self.for_objects(self.subtrees(&children), |_, shape, placement| {
                bounds = bounds.union(shape.mesh.bounds().transformed(&(local_from_world * placement.world)));
            });
        }
        bounds
    }
}
