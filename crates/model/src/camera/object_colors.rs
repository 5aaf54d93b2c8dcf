use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::node_id::NodeId;

/// An sRGB colour for some objects, which a view shows in place of their materials. It is equal only to
/// its clones, so that the renderer sees at no cost that it is the same.
#[derive(Clone, Debug, Default)]
pub struct ObjectColors(Arc<FxHashMap<NodeId, [u8; 3]>>);

impl ObjectColors {
    pub fn of(&self, object: NodeId) -> Option<[u8; 3]> {
        self.0.get(&object).copied()
    }
}

impl FromIterator<(NodeId, [u8; 3])> for ObjectColors {
    fn from_iter<I: IntoIterator<Item = (NodeId, [u8; 3])>>(colors: I) -> Self {
        Self(Arc::new(colors.into_iter().collect()))
    }
}

impl PartialEq for ObjectColors {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
