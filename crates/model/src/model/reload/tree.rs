//! Turns loose drafts into nodes in hierarchy order.

use glam::DAffine3;

use crate::geometry::inverse_of;
use crate::model::Node;

/// A node of the new scene. Its parent is an index of a draft.
pub(super) struct Draft {
    pub node: Node,
    pub rank: Rank,
    /// Where it must be in the world. Its children stay where they are all the same.
    pub world: Option<DAffine3>,
    /// It goes, unless something that stays is inside it.
    pub is_removed: bool,
}

impl Draft {
    pub(super) fn kept(index: usize, node: &Node) -> Self {
        Self { node: node.clone(), rank: Rank(index + 1, 0), world: None, is_removed: false }
    }
}

/// Orders siblings: by the place of an existing node, and then among those that are put after it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(pub usize, pub usize);

/// The nodes, and the draft that each was made from.
pub(super) fn assemble(mut drafts: Vec<Draft>) -> (Vec<Node>, Vec<usize>) {
    let mut order = hierarchy_order(&drafts);
    for &draft in order.iter().rev() {
        if let Some(parent) = drafts[draft].node.parent.filter(|_| !drafts[draft].is_removed) {
            drafts[parent].is_removed = false;
        }
    }
    order.retain(|&draft| !drafts[draft].is_removed);
    if drafts.iter().any(|draft| draft.world.is_some()) {
        settle_worlds(&mut drafts, &order);
    }
    let mut places = vec![0; drafts.len()];
    let nodes = order.iter().enumerate().map(|(place, &draft)| {
        places[draft] = place;
        let node = &drafts[draft].node;
        Node { parent: node.parent.map(|parent| places[parent]), ..node.clone() }
    });
    (nodes.collect(), order)
}

fn hierarchy_order(drafts: &[Draft]) -> Vec<usize> {
    let mut families: Vec<_> = (0..drafts.len()).collect();
    families.sort_by_key(|&draft| (drafts[draft].node.parent, drafts[draft].rank));
    let children = |parent: Option<usize>| {
        let start = families.partition_point(|&draft| drafts[draft].node.parent < parent);
        let count =
            families[start..].iter().take_while(|&&draft| drafts[draft].node.parent == parent).count();
        families[start..start + count].iter().rev()
    };
    let (mut order, mut pending) = (Vec::new(), Vec::from_iter(children(None).copied()));
    while let Some(draft) = pending.pop() {
        order.push(draft);
        pending.extend(children(Some(draft)));
    }
    order
}

fn settle_worlds(drafts: &mut [Draft], order: &[usize]) {
    // Each draft's world as its local transform had it, and as it ends up.
    let mut worlds = vec![(DAffine3::IDENTITY, DAffine3::IDENTITY); drafts.len()];
    for &index in order {
        let Draft { node, world, .. } = &mut drafts[index];
        let (parent_before, parent_after) = node.parent.map_or(Default::default(), |parent| worlds[parent]);
        let before = parent_before * node.local;
        let after = world.unwrap_or(before);
        if (after != before || parent_after != parent_before)
            && let Some(inverse) = inverse_of(&parent_after)
        {
            node.local = inverse * after;
        }
        worlds[index] = (before, after);
    }
}
