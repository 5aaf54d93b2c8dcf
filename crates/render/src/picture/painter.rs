use std::sync::Arc;

use glam::DVec3;
use pluck_scene::scene::{Bone, NodeId, Revision};

use super::cached::Cached;
use crate::lighting::LightTextures;
use crate::passes::lines::Sketch;
use crate::passes::outlined::Outlined;
use crate::passes::shadow::ShadowPass;
use crate::{DrawingProblem, Overlays, Work};

/// What pictures of any size share: light, and lines that follow the scene.
#[derive(Default)]
pub(crate) struct Painter {
    /// What its owner has yet to hear of.
    pub problems: Vec<DrawingProblem>,
    /// The counts so far, including those of the painters before it.
    pub work: Work,
    pub(super) light_textures: LightTextures,
    pub(super) shadows: ShadowPass,
    pub(super) selected: Cached<OutlinedKey, Outlined>,
    pub(super) hovered: Cached<OutlinedKey, Outlined>,
    pub(super) boxes: Cached<BoxesKey, Sketch>,
    pub(super) wireframe: Cached<WireframeKey, Sketch>,
    /// By the revisions of the mirror's layout and of its members.
    pub(super) exact_edges: Cached<[u64; 2], Sketch>,
    /// By the mirror's layout.
    pub(super) normals: Cached<u64, Sketch>,
    pub(super) volumes: Cached<VolumesKey, Sketch>,
    /// By the scene's revision and the mirror's origin.
    pub(super) colliders: Cached<(Revision, DVec3), Sketch>,
    /// By the scene's outline.
    pub(super) bones: Cached<Revision, Vec<Bone>>,
}

#[derive(PartialEq)]
pub(super) struct WireframeKey {
    pub layout: u64,
    pub membership: u64,
    pub color: [u8; 4],
}

#[derive(PartialEq)]
pub(super) struct VolumesKey {
    pub revision: Revision,
    pub origin: DVec3,
    pub overlays: Overlays,
}

#[derive(PartialEq)]
pub(super) struct OutlinedKey {
    pub layout: u64,
    pub nodes: Arc<Vec<NodeId>>,
}

#[derive(PartialEq)]
pub(super) struct BoxesKey {
    pub objects: OutlinedKey,
    pub active: Option<NodeId>,
    /// For a box that doesn't follow its objects: the scene's revision and the mirror's origin.
    pub place: Option<(Revision, DVec3)>,
}

impl Painter {
    pub fn new(work: Work) -> Self {
        Self { work, ..Self::default() }
    }
}
