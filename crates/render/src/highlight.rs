use std::sync::Arc;

use glam::DVec3;
use pluck_mesh::face_set::FaceSet;
use pluck_scene::scene::NodeId;

/// Faces, lines and dots in one colour, drawn over the scene.
#[derive(Clone, Debug, Default)]
pub struct Highlight {
    /// The object that it follows, and in whose own space it is. Without one, it is in the world.
    pub object: Option<NodeId>,
    /// sRGB, and the opacity of faces.
    pub color: [u8; 4],
    /// Some of that object's faces and points. A set that doesn't fit its mesh is left out.
    pub faces: Arc<FaceSet>,
    /// Loose triangles, which also show faintly where they are covered.
    pub triangles: Vec<[DVec3; 3]>,
    /// Bold lines, which also show faintly where they are covered.
    pub lines: Vec<[DVec3; 2]>,
    /// Points, drawn as the lines are.
    pub dots: Vec<DVec3>,
}

impl Highlight {
    /// One with nothing in it yet.
    pub fn new(object: Option<NodeId>, color: [u8; 4]) -> Self {
        Self { object, color, ..Self::default() }
    }
}

/// A list that is equal only to its clones, so that the renderer sees at no cost that it is the same.
#[derive(Clone, Debug, Default)]
pub struct Highlights(Arc<[Highlight]>);

impl Highlights {
    /// Its members.
    pub fn as_slice(&self) -> &[Highlight] {
        &self.0
    }
}

impl FromIterator<Highlight> for Highlights {
    fn from_iter<I: IntoIterator<Item = Highlight>>(highlights: I) -> Self {
        Self(Arc::from_iter(highlights))
    }
}

impl PartialEq for Highlights {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.0.is_empty() && other.0.is_empty())
    }
}
