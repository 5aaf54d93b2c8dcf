//! Which fields differ among the selected nodes.

use std::sync::Arc;

use glam::{BVec3, DVec3};
use pluck_core::component::Properties;
use pluck_core::scene::{NodeId, Revision};
use pluck_core::workspace::Session;
use rustc_hash::FxHashMap;

use crate::widgets::common_name;

#[derive(Default)]
pub struct Mixed {
    /// The name that all have, if they have one.
    pub name: Option<Arc<str>>,
    pub position: BVec3,
    pub rotation: BVec3,
    pub scale: BVec3,
    /// The active node's properties that not all have alike.
    pub properties: Vec<String>,
    /// The members that differ within sets of properties, by the set's name.
    pub members: FxHashMap<String, Vec<String>>,
    /// What this was worked out from.
    selection: u64,
    revision: Revision,
}

impl Mixed {
    /// A new selection is always followed, and a changed scene only if `follows_scene`.
    pub fn refresh(&mut self, session: &Session, follows_scene: bool) {
        let (scene, selection) = (session.scene(), session.document().selection());
        if self.selection == selection.revision()
            && (self.revision == scene.settled_revision() || !follows_scene)
        {
            return;
        }
        *self = Self {
            name: common_name(scene, selection.ids()),
            selection: selection.revision(),
            revision: scene.settled_revision(),
            ..Self::default()
        };
        let Some((active, shown)) = selection.active().zip(session.selected().parts) else { return };

        if let Some(shown) = scene.component::<Properties>(active) {
            let differs = |name: &str| {
                let is_alike = |&id: &NodeId| {
                    scene.component::<Properties>(id).is_some_and(|own| own.get(name) == shown.get(name))
                };
                !selection.ids().iter().all(is_alike)
            };
            let names = shown.iter().map(|(name, _)| name).take(super::properties::LISTED);
            self.properties = names.filter(|name| differs(name)).map(str::to_owned).collect();
            for name in &self.properties {
                let differs = |(member, value): &(&String, &serde_json::Value)| {
                    let is_alike = |&id: &NodeId| {
                        let own = scene.component::<Properties>(id);
                        own.is_some_and(|own| own.get(name).and_then(|set| set.get(member)) == Some(value))
                    };
                    !selection.ids().iter().all(is_alike)
                };
                let members = shown.get(name).and_then(|set| set.as_object()).into_iter().flatten();
                let mixed = members.take(super::properties::LISTED).filter(differs);
                self.members.insert(name.clone(), mixed.map(|(member, _)| member.clone()).collect());
            }
        }

        let shown_matrix = scene.local(active).matrix3;
        let noise = session.selected().bounds.diagonal() * 1e-7;
        let differs = |one: DVec3, other: DVec3, noise: f64| (one - other).abs().cmpgt(DVec3::splat(noise));
        // The fields change only the outermost selected nodes.
        for id in session.document().selected_tops() {
            let local = scene.local(id);
            if !self.position.all() {
                self.position |= differs(local.transform_point3(scene.pivot(id)), shown.position, noise);
            }
            if local.matrix3 != shown_matrix && !(self.rotation & self.scale).all() {
                let parts = scene.trs(id);
                self.rotation |= differs(parts.degrees, shown.degrees, 1e-4);
                self.scale |= differs(parts.scale, shown.scale, shown.scale.abs().max_element() * 1e-6);
            }
        }
    }
}
