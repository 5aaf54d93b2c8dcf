//! The exploded view: parts pulled away from the middles of their assemblies.
//!
//! Only placements show it. It keeps the scene as it was before, for all that measures or saves, and any
//! other change of the scene first puts the parts back.

use std::sync::Arc;

use glam::DVec3;
use pluck_model::geometry::Aabb;
use rustc_hash::FxHashMap;

use super::{NodeId, Scene};

/// The parts of a sub-assembly move less, so that they still read as a group.
const INNER_SHARE: f64 = 0.7;

#[derive(Clone)]
pub(super) struct Explosion {
    assembled: Arc<Scene>,
    /// How far each node moves from its parent, in the world, at an amount of 1.
    ways: Arc<FxHashMap<NodeId, DVec3>>,
    amount: f64,
}

impl Explosion {
    pub fn offset_of(&self, id: NodeId) -> DVec3 {
        self.ways.get(&id).map_or(DVec3::ZERO, |way| way * self.amount)
    }
}

impl Scene {
    /// How far the parts are pulled apart. At 1, each is twice as far from the middle of its assembly.
    pub fn explosion(&self) -> f64 {
        self.explosion.as_ref().map_or(0.0, |explosion| explosion.amount)
    }

    /// This scene with its parts where they belong.
    pub fn assembled(&self) -> &Self {
        self.explosion.as_ref().map_or(self, |explosion| &explosion.assembled)
    }

    pub(crate) fn shared_assembled(self: &Arc<Self>) -> Arc<Self> {
        self.explosion.as_ref().map_or(self, |explosion| &explosion.assembled).clone()
    }

    /// Takes time in line with the whole scene.
    pub(crate) fn explode(self: &mut Arc<Self>, amount: f64) {
        if amount == 0.0 {
            return Arc::make_mut(self).assemble();
        }
        let ways = self
            .explosion
            .as_ref()
            .map_or_else(|| Arc::new(self.ways_apart()), |explosion| explosion.ways.clone());
        let explosion = Explosion { assembled: self.shared_assembled(), ways, amount };
        let scene = Arc::make_mut(self);
        scene.explosion = Some(explosion);
        scene.place_all_again();
    }

    pub(super) fn assemble(&mut self) {
        if self.explosion.take().is_some() {
            self.place_all_again();
        }
    }

    pub(super) fn place_all_again(&mut self) {
        let tops = self.children(None).to_vec();
        self.derive(tops);
    }

    fn ways_apart(&self) -> FxHashMap<NodeId, DVec3> {
        // Hidden objects count too, so that hiding one moves no other.
        let mut bounds = FxHashMap::<Option<NodeId>, Aabb>::default();
        for id in self.nodes().into_iter().rev() {
            let whole = bounds.entry(Some(id)).or_insert(Aabb::EMPTY);
            *whole = whole.union(self.placement(id).bounds);
            let (whole, above) = (*whole, bounds.entry(self.parent(id)).or_insert(Aabb::EMPTY));
            *above = above.union(whole);
        }
        let (mut ways, mut pending) = (FxHashMap::default(), vec![(None, 1.0)]);
        while let Some((parent, share)) = pending.pop() {
            let children = self.children(parent);
            let parts: Vec<_> = children
                .iter()
                .map(|&id| (id, bounds[&Some(id)]))
                .filter(|(_, own)| !own.is_empty())
                .collect();
            let is_an_assembly =
                parts.len() + usize::from(parent.is_some_and(|id| self.shape(id).is_some())) > 1;
            if is_an_assembly {
                ways.extend(spread(parts.clone(), bounds[&parent]).map(|(id, way)| (id, way * share)));
            }
            pending.extend(
                parts.iter().map(|&(id, _)| (Some(id), if is_an_assembly { INNER_SHARE } else { share })),
            );
        }
        ways
    }
}

/// Each part's way from the middle of the whole. Parts with one middle, as those of a bearing have, are
/// also drawn out of the largest of them along its axis.
fn spread(mut parts: Vec<(NodeId, Aabb)>, whole: Aabb) -> impl Iterator<Item = (NodeId, DVec3)> {
    parts.sort_by(|(_, one), (_, other)| other.diagonal().total_cmp(&one.diagonal()));
    let (cell, mut rows) = (whole.diagonal().max(f64::MIN_POSITIVE) / 50.0, FxHashMap::default());
    parts.into_iter().map(move |(id, own)| {
        let (way, size) = (own.center() - whole.center(), own.size());
        // Something round has two sizes alike, and its axis is the third.
        let likeness = DVec3::new(size.y - size.z, size.z - size.x, size.x - size.y).abs();
        let (axis, end) =
            rows.entry((way / cell).round().as_ivec3()).or_insert((likeness.min_position(), None));
        let along = end.map_or(0.0, |end: f64| end + size[*axis] * 0.6);
        *end = Some(along + size[*axis] * 0.6);
        (id, way + DVec3::AXES[*axis] * along)
    })
}
