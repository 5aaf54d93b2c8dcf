use std::sync::Arc;

use glam::{DQuat, DVec3};

use crate::asset::Material;
use crate::component::{Piece, Pivot};
use crate::document::Document;
use crate::geometry::{Aabb, Trs};
use crate::objects::{self, Counts};
use crate::scene::{IdSet, NodeId, Revision, Scene};

/// What follows from the selection, worked out when it or the scene changes and not on every frame.
#[derive(Clone, Default)]
pub struct Selected {
    /// The selected objects, with those in selected groups.
    pub objects: Arc<Vec<NodeId>>,
    /// Those of them that its figures are of.
    pub counted: Arc<Vec<NodeId>>,
    pub counts: Counts,
    /// Round those that count. It is loose round turned objects.
    pub bounds: Aabb,
    /// If there is no object, the box round the places of the selected nodes.
    pub origins: Aabb,
    pub materials: Vec<Arc<Material>>,
    /// Whether a selected node is locked, itself or through a parent.
    pub is_locked: bool,
    /// Whether nothing is selected but measurements and views.
    pub is_annotation: bool,
    /// The active node's transform, as the inspector shows it.
    pub parts: Option<Trs>,
    /// Where the gizmo stands, and the active node's axes in the world.
    pub pivot: DVec3,
    pub axes: DQuat,
    /// The active node's pivot in the world, if that was chosen and is not merely its centre.
    pub origin: Option<DVec3>,
    /// Whether the active node was stamped.
    pub is_piece: bool,
    /// The scene's joints, selected or not, with the tips of its bones.
    pub(super) joints: IdSet,
    /// What the lists and counts were made from, and what the places were.
    contents_key: (u64, Revision),
    places_key: (u64, Revision),
}

impl Selected {
    /// The centre of the tightest box round the selection. It visits the vertices of turned objects.
    pub fn centre(&self, scene: &Scene) -> DVec3 {
        let bounds = objects::tight_bounds(scene, self.counted.iter().copied());
        if bounds.is_empty() { self.origins } else { bounds }.center()
    }

    pub(super) fn refresh(&mut self, document: &Document) {
        let (selection, scene) = (document.selection().revision(), document.scene());
        if self.contents_key != (selection, scene.outline_revision()) {
            *self = Self::count(document, &self.objects);
        }
        if self.places_key != (selection, scene.revision()) {
            self.locate(document);
        }
    }

    fn count(document: &Document, before: &Arc<Vec<NodeId>>) -> Self {
        let scene = document.scene();
        let mut new = Self {
            contents_key: (document.selection().revision(), scene.outline_revision()),
            joints: scene.bones().iter().map(|bone| bone.joint).collect(),
            ..Self::default()
        };
        let objects = scene.objects_where(document.selected_subtrees(), |_, _| true);
        let ids = document.selection().ids();
        new.is_annotation =
            !ids.is_empty() && objects.is_empty() && ids.iter().all(|&id| scene.is_annotation(id));
        new.materials = scene.materials_of(&objects);
        // The same `Arc` tells the renderer that its boxes still hold.
        new.objects = if objects == **before { before.clone() } else { Arc::new(objects) };
        new
    }

    fn locate(&mut self, document: &Document) {
        let (scene, selection) = (document.scene(), document.selection());
        self.places_key = (selection.revision(), scene.revision());
        let counted = if scene.totals().objects == scene.octree().len() {
            self.objects.clone()
        } else {
            Arc::new(objects::counted(scene, self.objects.iter().copied()))
        };
        if counted != self.counted {
            self.counts = Counts::of(scene, counted.iter().copied());
            self.counted = counted;
        }
        self.bounds = scene.bounds_of(&self.counted);
        let without_objects = selection.ids().iter().filter(|_| self.objects.is_empty());
        self.origins = Aabb::of_points(without_objects.map(|&id| scene.placement(id).world.translation));
        self.is_locked = scene.is_any_locked(selection.ids());
        if let Some(active) = selection.active() {
            let parts = self.parts.insert(scene.trs(active));
            let in_world = Trs::of(&scene.placement(active).world, parts.pivot());
            self.pivot = if selection.ids().len() == 1 {
                in_world.position
            } else {
                self.bounds.union(self.origins).center()
            };
            self.axes = in_world.rotation();
            self.is_piece = scene.has::<Piece>(active);
            let is_chosen = parts.pivot() == DVec3::ZERO || scene.has::<Pivot>(active);
            self.origin = is_chosen.then_some(in_world.position);
        }
    }
}
