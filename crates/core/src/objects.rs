//! Sets of objects: which of them count, their box and their counts, and a copy for slow work.

use rustc_hash::FxHashMap;

use crate::asset::Shape;
use crate::geometry::Aabb;
use crate::measure::PlacedMesh;
use crate::scene::{IdSet, NodeId, Placement, Scene};

/// With their meshes and places, and without the scene.
#[derive(Default)]
pub struct Objects {
    pub ids: Vec<NodeId>,
    /// One for each id.
    pub meshes: Vec<PlacedMesh>,
}

impl Objects {
    /// Those of `nodes` that are objects.
    pub fn of(scene: &Scene, nodes: impl IntoIterator<Item = NodeId>) -> Self {
        Self::filtered(scene, nodes, |_| true)
    }

    /// Those of `nodes` that are objects and not hidden. What isolation has set aside counts too.
    pub fn unhidden(scene: &Scene, nodes: impl IntoIterator<Item = NodeId>) -> Self {
        Self::filtered(scene, nodes, |placement| !placement.flags.hidden)
    }

    pub fn filtered(
        scene: &Scene,
        nodes: impl IntoIterator<Item = NodeId>,
        keeps: impl Fn(&Placement) -> bool,
    ) -> Self {
        let (scene, nodes) = (scene.assembled(), nodes.into_iter());
        let (count, _) = nodes.size_hint();
        let mut objects = Self { ids: Vec::with_capacity(count), meshes: Vec::with_capacity(count) };
        scene.for_objects(nodes, |id, shape, placement| {
            if keeps(placement) {
                objects.ids.push(id);
                objects.meshes.push(PlacedMesh { mesh: shape.mesh.clone(), world: placement.world });
            }
        });
        objects
    }

    /// The ids for which `answers` says yes.
    pub fn those(&self, answers: &[bool]) -> impl Iterator<Item = NodeId> {
        self.ids.iter().zip(answers).filter(|(_, is_one)| **is_one).map(|(&id, _)| id)
    }
}

/// Each of `nodes` once.
pub fn in_hierarchy_order(scene: &Scene, nodes: &[NodeId]) -> Vec<NodeId> {
    let wanted: IdSet = nodes.iter().copied().collect();
    scene.nodes().into_iter().filter(|&id| wanted.contains(id)).collect()
}

/// The objects that figures are of. Hidden ones, such as coarser levels of detail, count only if
/// nothing else is among `nodes`.
pub fn counted(scene: &Scene, nodes: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
    let (mut counted, mut hidden) = (Vec::new(), Vec::new());
    scene.for_objects(
        nodes,
        |id, _, placement| {
            if placement.flags.hidden { hidden.push(id) } else { counted.push(id) }
        },
    );
    if counted.is_empty() { hidden } else { counted }
}

/// The tightest box round those of `nodes` that are objects. The scene's own boxes are loose round
/// turned ones.
pub fn tight_bounds(scene: &Scene, nodes: impl IntoIterator<Item = NodeId>) -> Aabb {
    let mut bounds = Aabb::EMPTY;
    scene.for_objects(nodes, |_, shape, placement| {
        if !bounds.encloses(&placement.bounds) {
            bounds = bounds.union(shape.mesh.bounds_after(&placement.world));
        }
    });
    bounds
}

/// The tightest box round the objects that count among nodes and all that they contain.
pub fn bounds_of_subtrees(scene: &Scene, nodes: &[NodeId]) -> Aabb {
    tight_bounds(scene, counted(scene, scene.subtrees(nodes)))
}

/// [`bounds_of_subtrees`] for each of `nodes` alone. Those within each other are gone through once.
pub(crate) fn bounds_of_each(scene: &Scene, nodes: &[NodeId]) -> FxHashMap<NodeId, Aabb> {
    // Round what is shown, and round what is hidden.
    let mut boxes = FxHashMap::<NodeId, [Aabb; 2]>::default();
    for id in scene.subtrees(&scene.outermost(&nodes.iter().copied().collect())).into_iter().rev() {
        let mut both = [Aabb::EMPTY; 2];
        if let (Some(shape), placement) = (scene.shape(id), scene.placement(id)) {
            both[usize::from(placement.flags.hidden)] = shape.mesh.bounds_after(&placement.world);
        }
        for child in scene.children(Some(id)).iter() {
            both = [0, 1].map(|kind| both[kind].union(boxes[child][kind]));
        }
        boxes.insert(id, both);
    }
    boxes
        .into_iter()
        .map(|(id, [shown, hidden])| (id, if shown.is_empty() { hidden } else { shown }))
        .collect()
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub objects: usize,
    pub faces: usize,
    pub triangles: usize,
    pub vertices: usize,
    /// Line segments and points.
    pub strokes: usize,
}

impl Counts {
    pub fn of(scene: &Scene, nodes: impl IntoIterator<Item = NodeId>) -> Self {
        let mut counts = Self::default();
        scene.for_objects(nodes, |_, Shape { mesh, .. }, _| {
            counts.objects += 1;
            counts.faces += mesh.data().face_count();
            counts.vertices += mesh.data().positions.len();
            counts.triangles += mesh.triangle_count() as usize;
            counts.strokes += (mesh.primitive_count() - mesh.triangle_count()) as usize;
        });
        counts
    }
}

/// The objects that are drawn.
pub fn visible(scene: &Scene) -> Vec<NodeId> {
    scene.objects_where(scene.nodes(), |_, placement| placement.visible)
}
