//! The layer of poses: what a clip makes of the nodes at one moment.
//!
//! It lies over the edits as isolation does. Placements and meshes show it, while transforms, components
//! and materials stay as they are saved.

use std::sync::Arc;

use glam::DAffine3;
use pluck_model::asset::{Material, Moment, Owner, Shape, distinct};
use pluck_model::component::{Animation, Light, MorphWeights, Motion, SceneCamera};
use pluck_model::geometry::Aabb;
use pluck_model::model::ListedClip;
use rustc_hash::FxHashMap;

use super::components::{Flags, Local};
use super::{NodeId, Revision, Scene};

/// A moment to show.
#[derive(Clone, Copy)]
pub struct Showing {
    pub moment: Moment,
    /// Whether the next one follows at once. Bounds are then loose, so that no vertex need be visited.
    pub is_moving: bool,
    /// A material as its keyframes have it at a moment. Only its format knows what their properties mean.
    pub material_at: fn(&Material, Moment) -> Material,
}

/// What a clip makes of one node.
#[derive(Clone, PartialEq)]
pub(super) struct Moved {
    pub local: DAffine3,
    pub is_hidden: bool,
    motion: Arc<Motion>,
}

impl Scene {
    /// The moment that is shown, if any clip is.
    pub fn moment(&self) -> Option<Moment> {
        self.showing.map(|showing| showing.moment)
    }

    /// Whether a clip is playing or being scrubbed.
    pub fn is_moving(&self) -> bool {
        self.showing.is_some_and(|showing| showing.is_moving)
    }

    /// As [`Self::revision`], but it stays while a clip plays or the parts are pulled apart. It suits work that takes longer than a frame.
    pub fn settled_revision(&self) -> Revision {
        if self.is_moving() { self.settled_revision } else { self.assembled().revision() }
    }

    /// The ground lies under these. A clip leaves them alone, so that a figure can jump off it.
    pub fn standing_bounds(&self) -> Aabb {
        self.standing.unwrap_or_else(|| self.framed_bounds())
    }

    /// Takes time in line with the animated nodes.
    pub fn clips(&self) -> Vec<ListedClip> {
        let mut query = self.world.query::<(&NodeId, &Arc<Animation>)>();
        let mut animations: Vec<_> = query.iter().collect();
        animations.sort_by_key(|&(id, _)| id);
        let materials = self.animated_materials();
        let of_nodes = distinct(animations.into_iter().map(|(_, own)| own)).flat_map(|own| &own.channels);
        ListedClip::all_of(of_nodes.chain(materials.iter().flat_map(|material| &material.channels)))
    }

    fn animated_materials(&self) -> Vec<Arc<Material>> {
        let mut materials =
            if self.animated_shapes > 0 { self.materials_of(&self.nodes()) } else { Vec::new() };
        materials.retain(|material| !material.channels.is_empty());
        materials
    }

    /// What to draw in place of `material`, if a clip is shown and it has keyframes.
    pub fn shown_material(&self, material: &Material) -> Option<Material> {
        let showing = self.showing.filter(|_| !material.channels.is_empty())?;
        Some((showing.material_at)(material, showing.moment))
    }

    pub fn shown_light(&self, id: NodeId) -> Option<Light> {
        let light = self.component::<Light>(id)?;
        let animated = self.moment().zip(self.component::<Animation>(id));
        let still = || Light::clone(&light);
        Some(animated.map_or_else(still, |(now, own)| own.applied_to(&*light, Owner::Light, now)))
    }

    pub fn shown_camera(&self, id: NodeId) -> Option<SceneCamera> {
        let camera = self.component::<SceneCamera>(id)?;
        let animated = self.moment().zip(self.component::<Animation>(id));
        let still = || SceneCamera::clone(&camera);
        Some(animated.map_or_else(still, |(now, own)| own.applied_to(&*camera, Owner::Camera, now)))
    }

    /// The weights of the node's morph targets. Those past the end are 0.
    pub fn shown_weights(&self, id: NodeId) -> Vec<f32> {
        let own = self.component::<MorphWeights>(id);
        let own = own.as_ref().map_or(&[][..], |own| own.weights());
        self.moved.get(&id).map_or_else(|| own.to_vec(), |moved| moved.motion.weights(own))
    }

    /// Whether the clip that is shown sets the weight of this morph target.
    pub fn clip_sets_weight(&self, id: NodeId, target: usize) -> bool {
        self.moved.get(&id).is_some_and(|moved| moved.motion.weights.iter().any(|&(own, _)| own == target))
    }

    /// Where the node would be without its own keyframes. An edit that gives it another parent keeps this.
    pub fn world_before_motion(&self, id: NodeId) -> DAffine3 {
        let scene = self.assembled();
        if scene.moved.contains_key(&id) {
            scene.world_of(scene.parent(id)) * scene.local(id)
        } else {
            scene.placement(id).world
        }
    }

    /// Takes time in line with the nodes that move. It is not an edit: the document stays as it was saved.
    pub(crate) fn show(&mut self, showing: Option<Showing>) {
        self.assemble();
        let manner = |showing: Option<Showing>| showing.map(|showing| showing.is_moving);
        let mut dirty = Vec::new();
        if manner(self.showing) != manner(showing) {
            dirty.extend(&self.posed);
            self.settled_revision = self.revision();
        }
        self.standing = showing.map(|_| self.standing_bounds());
        self.showing = showing;
        self.move_nodes(&mut dirty);
        self.derive_and_pose(dirty);
    }

    /// Brings the layer up to date, and adds the nodes for which it has changed to `dirty`.
    pub(super) fn move_nodes(&mut self, dirty: &mut Vec<NodeId>) {
        let mut before = std::mem::take(&mut self.moved);
        if let Some(moment) = self.moment() {
            // Duplicates share their keyframes.
            let mut known = FxHashMap::default();
            let mut moved = FxHashMap::with_capacity_and_hasher(before.len(), Default::default());
            for (&id, animation, local, flags) in
                &mut self.world.query::<(&NodeId, &Arc<Animation>, &Local, &Flags)>()
            {
                let motion: &Arc<Motion> = known
                    .entry(Arc::as_ptr(animation))
                    .or_insert_with(|| Arc::new(animation.motion_at(moment)));
                if **motion == Motion::default() {
                    continue;
                }
                let by_file = motion.is_visible.is_some() && self.components(id).is_hidden_by_file();
                let now = Moved {
                    local: motion.local(animation, &local.0).unwrap_or(local.0),
                    is_hidden: motion.is_hidden(flags.hidden, by_file),
                    motion: motion.clone(),
                };
                if before.remove(&id).as_ref() != Some(&now) {
                    dirty.push(id);
                }
                moved.insert(id, now);
            }
            self.moved = moved;
        }
        dirty.extend(before.into_keys());
    }

    /// The nodes whose morph weights the clip sets.
    pub(super) fn morphed_by_clip(&self) -> impl Iterator<Item = NodeId> {
        self.moved.iter().filter(|(_, moved)| !moved.motion.weights.is_empty()).map(|(&id, _)| id)
    }
}

pub(super) fn has_animated_material(shape: &Shape) -> bool {
    shape.materials.iter().any(|material| !material.channels.is_empty())
}
