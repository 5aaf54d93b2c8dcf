//! Which instances show the same prims.
//!
//! openusd can name an instance's prototype, but searches all of that prototype's instances each time. So
//! 20,000 instances took as long for that as for all the rest.

use openusd::pcp::{ArcType, LayerId, NodeId, PrimIndex};
use openusd::sdf::Path;
use openusd::usd::Prim;

/// Where an instance's contents come from. Instances with equal prototypes have equal contents.
#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct Prototype(Vec<Site>);

/// A prim that an arc brings in.
#[derive(PartialEq, Eq, Hash)]
struct Site {
    arc: ArcType,
    layer: LayerId,
    /// The prim's path, with the variants that are selected.
    path: Path,
    /// The bits of the offset and the scale.
    timing: [u64; 2],
}

impl Prototype {
    /// `None` for a prim that is no instance.
    pub(super) fn of(prim: &Prim) -> Option<Self> {
        if !prim.is_instance().ok()? {
            return None;
        }
        let (index, mut prototype) = (prim.prim_index().graph().ok()?, Self::default());
        prototype.add_arcs_of_instance(&index, index.root()?);
        Some(prototype)
    }

    /// `site` states the instance itself, and what it says of the instance's contents doesn't count. An
    /// ancestor's reference only leads to another such site.
    fn add_arcs_of_instance(&mut self, index: &PrimIndex, site: NodeId) {
        let depth = index.node(site).path().prim_element_count();
        for &id in index.children(site) {
            let node = index.node(id);
            let is_reference = matches!(node.arc(), ArcType::Reference | ArcType::Payload);
            if node.arc() == ArcType::Root || (is_reference && usize::from(node.namespace_depth()) < depth) {
                self.add_arcs_of_instance(index, id);
            } else {
                self.add_with_all_below(index, id);
            }
        }
    }

    fn add_with_all_below(&mut self, index: &PrimIndex, id: NodeId) {
        let node = index.node(id);
        if !node.is_culled() {
            let time = node.map_to_root().time_offset();
            self.0.push(Site {
                arc: node.arc(),
                layer: node.layer_id(),
                path: node.path().clone(),
                timing: [time.offset, time.scale].map(f64::to_bits),
            });
        }
        for &child in index.children(id) {
            self.add_with_all_below(index, child);
        }
    }
}
