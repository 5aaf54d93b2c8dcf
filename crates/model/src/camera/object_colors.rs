use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::asset::Mesh;
use crate::node_id::NodeId;

/// An sRGB colour for some objects, which a view shows in place of their materials. It is equal only to
/// its clones, so that the renderer sees at no cost that it is the same.
#[derive(Clone, Debug, Default)]
pub struct ObjectColors {
    colors: Arc<FxHashMap<NodeId, [u8; 3]>>,
    painted: Arc<[Painted]>,
}

/// An object that has a colour for each vertex.
#[derive(Clone, Debug)]
pub struct Painted {
    pub object: NodeId,
    /// It holds only while the object has this mesh.
    pub original: Arc<Mesh>,
    /// The geometry of `original`, with a colour for each vertex.
    pub mesh: Arc<Mesh>,
}

impl ObjectColors {
    pub fn of(&self, object: NodeId) -> Option<[u8; 3]> {
        self.colors.get(&object).copied()
    }

    pub fn painted(&self) -> &[Painted] {
        &self.painted
    }

    pub fn with_painted(self, painted: Vec<Painted>) -> Self {
        Self { painted: painted.into(), ..self }
    }
}

impl FromIterator<(NodeId, [u8; 3])> for ObjectColors {
    fn from_iter<I: IntoIterator<Item = (NodeId, [u8; 3])>>(colors: I) -> Self {
        Self { colors: Arc::new(colors.into_iter().collect()), painted: Arc::default() }
    }
}

impl PartialEq for ObjectColors {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.colors, &other.colors)
    }
}
