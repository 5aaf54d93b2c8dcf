//! Brings a file that is now in another unit, or has another axis up, into those of its last reading.
//!
//! The user's moves, pivots and edited meshes are in the nodes' own spaces. So the change goes into each node
//! and mesh, and not only into the root.

use glam::DAffine3;
use pluck_model::component::{MorphWeights, Skin};
use pluck_model::model::{Model, Node, Source};
use pluck_model::node_id::NodeId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ops;

pub(super) fn follow(fresh: &mut Model, source: &Source) {
    let Some((now, before)) = fresh.convention().zip(source.convention).filter(|(now, before)| now != before)
    else {
        return;
    };
    let reading = fresh.nodes.first().and_then(|node| node.origin.clone()).map(|origin| origin.source);
    fresh.convert_to(before);
    // Release 0.2 left the change in the root.
    if source.items.first().zip(fresh.nodes.first()).is_none_or(|(was, root)| was.local() != root.local) {
        push_down(fresh, now.transform_to(before));
    }
    if let Some(reading) = reading {
        fresh.files.0 = vec![reading.file.clone()];
        fresh.remember_source();
    }
}

/// Moves `change` from the roots' transforms into the meshes. Nothing moves in the world.
fn push_down(model: &mut Model, change: DAffine3) {
    let joints: FxHashSet<NodeId> = model.components::<Skin>().flat_map(Skin::joints).copied().collect();
    let (mut is_changed, mut meshes) = (Vec::<bool>::new(), FxHashMap::default());
    for node in &mut model.nodes {
        let is_reached = node.parent.is_none_or(|parent| is_changed[parent]);
        if is_reached && node.parent.is_some() {
            node.local = change * node.local;
        }
        let is_plain =
            is_reached && !depends_on_its_space(node) && node.id.is_none_or(|id| !joints.contains(&id));
        is_changed.push(is_plain);
        if !is_plain {
            continue;
        }
        node.local *= change.inverse();
        if node.local.abs_diff_eq(DAffine3::IDENTITY, 1e-12) {
            node.local = DAffine3::IDENTITY;
        }
        if let Some(shape) = &mut node.shape {
            // The old mesh is held, so that its address is not used again.
            let (_, mesh) = meshes
                .entry(std::sync::Arc::as_ptr(&shape.mesh))
                .or_insert_with(|| (shape.mesh.clone(), ops::transformed(shape, &change).mesh));
            shape.mesh = mesh.clone();
        }
    }
}

fn depends_on_its_space(Node { components, .. }: &Node) -> bool {
    components.needs_its_origin() || components.has::<MorphWeights>()
}
