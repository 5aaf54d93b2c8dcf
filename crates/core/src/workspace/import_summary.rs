//! How an import stands to the scene that it has come into: its likely unit, and how far away it is.

use glam::DVec3;

use super::{Session, has_ending};
use crate::camera::UpAxis;
use crate::geometry::Aabb;
use crate::model::Model;
use crate::scene::NodeId;
use crate::units::{NamedConvention, Unit};

/// An import is far if the gap to the scene is this many times the size of the larger of the two.
const FAR: f64 = 10.0;

/// The import is selected.
#[derive(Clone, Copy, Default)]
pub struct ImportSummary {
    pub into_empty_scene: bool,
    /// For an import that states no unit, its likely one and its likely up axis.
    pub guess: Option<NamedConvention>,
    /// Whether its size depends on taking a scene that stated no unit to be in the one that it now has.
    pub assumes_unit: bool,
    /// If it lies far from the rest, the move that sets it down in the middle of that.
    pub offset_to_scene: Option<DVec3>,
}

impl Session {
    /// The scene's own, or else the one that it is taken to be in.
    pub fn nameable_convention(&self) -> NamedConvention {
        let unit = self.document().metres_per_unit().and_then(Unit::of_length);
        NamedConvention {
            unit: unit.unwrap_or_else(|| Unit::assumed(self.is_from_stl(&self.scene().children(None)))),
            up: self.viewpoint.up,
        }
    }

    fn is_from_stl(&self, nodes: &[NodeId]) -> bool {
        let origin = nodes.first().and_then(|&id| self.scene().origin(id));
        origin.is_some_and(|origin| has_ending(origin.source().path(), &["stl"]))
    }

    /// For the selected import.
    pub(super) fn guess_convention(&self, up: UpAxis) -> NamedConvention {
        let is_stl = self.is_from_stl(self.document().selection().ids());
        NamedConvention { unit: Unit::likely(self.selected().bounds, is_stl), up }
    }

    /// The top-level nodes that lie far from the first.
    pub(super) fn far_roots(&self) -> (Vec<NodeId>, Aabb) {
        let (scene, tops) = (self.scene(), self.scene().children(None));
        let roots = tops.iter().map(|&root| (root, scene.bounds_of(&scene.subtrees(&[root]))));
        let (far, near) = far_among(roots, self.viewpoint.up);
        (far.into_iter().map(|(root, _)| root).collect(), near)
    }
}

/// See [`ImportSummary::offset_to_scene`].
pub(super) fn offset_to_scene(import: Aabb, rest: Aabb, up: UpAxis) -> Option<DVec3> {
    let mut offset = rest.center() - import.center();
    if import.is_empty() || rest.is_empty() || offset.length() <= FAR * import.diagonal().max(rest.diagonal())
    {
        return None;
    }
    let height = up.axis().index();
    offset[height] = rest.min[height] - import.min[height];
    Some(offset)
}

/// The roots that lie far from those before them, each with its way there, and the box of the others.
fn far_among<T>(roots: impl Iterator<Item = (T, Aabb)>, up: UpAxis) -> (Vec<(T, DVec3)>, Aabb) {
    let (mut far, mut near) = (Vec::new(), Aabb::EMPTY);
    for (root, bounds) in roots {
        match offset_to_scene(bounds, near, up) {
            Some(offset) => far.push((root, offset)),
            None => near = near.union(bounds),
        }
    }
    (far, near)
}

/// A warning for each file of a merged model that lies far from those before it.
pub fn far_files(model: &Model) -> Vec<String> {
    let (mut roots, worlds) = (Vec::<(&str, Aabb)>::new(), model.world_transforms());
    for (node, world) in model.nodes.iter().zip(&worlds) {
        if node.parent.is_none() {
            roots.push((&*node.name, Aabb::EMPTY));
        }
        if let (Some(shape), Some((_, bounds))) = (&node.shape, roots.last_mut()) {
            *bounds = bounds.union(shape.mesh.bounds().transformed(world));
        }
    }
    let (far, _) = far_among(roots.into_iter(), model.up_axis());
    far.into_iter().map(|(name, offset)| far_warning(name, offset)).collect()
}

pub fn far_warning(subject: &str, offset: DVec3) -> String {
    let step =
        crate::step::Step::from(crate::steps::Move(offset.map(|part| (part * 1000.0).round() / 1000.0)));
    format!("{subject} lies far from the rest of the scene; the step \"{step}\" brings it near")
}
